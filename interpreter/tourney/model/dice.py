"""Dice kept as a value, unthrown: `d8`, `2d6+3`, `d8!`, `1d8+1d6+3`.

`2d6+3` is `Dice(count=2, sides=6, bonus=3)`. `1d8+1d6+3` has two kinds of die, so it is
`Dice(count=0, sides=1, bonus=3, mixed=(Term(1, 8), Term(1, 6)))`.
"""

import re
from dataclasses import dataclass
from typing import NamedTuple

from tourney import limits
from tourney.model.modifiers import Suffix, read_modifiers
from tourney.problems import Place, TourneyError, error

DICE_BONUS = 10**6
"""A bonus stays below this, so that dice pack into one whole number."""

_TERM = re.compile(r"([+-])(?:(\d{0,9})d(\d{1,9}|%|f)([a-z!][^+-]*)?|(-?\d{1,6}))(?=[+-]|$)")


class Term(NamedTuple):
    """Dice of one kind."""

    count: int  # type: ignore[assignment]
    sides: int
    modifiers: tuple[Suffix, ...] = ()
    fate: bool = False
    sign: str = "+"

    def __str__(self) -> str:
        dice = f"{'' if self.count == 1 else self.count}d{'F' if self.fate else self.sides}"
        return self.sign + dice + "".join(map(str, self.modifiers))


@dataclass(frozen=True, slots=True)
class Dice:
    count: int
    sides: int
    bonus: int = 0
    mixed: tuple[Term, ...] = ()
    """The terms of any dice but plain ones of a single size. If it is used, `count` is 0."""

    @classmethod
    def of(cls, terms: tuple[Term, ...], bonus: int, place: Place) -> "Dice":
        if len(terms) > limits.KINDS_OF_DICE:
            message = f"dice kept as a value are limited to {limits.KINDS_OF_DICE} terms"
            raise error("limit", message, place)
        bonus = as_flat_dice(bonus, place).bonus
        if len(terms) == 1 and terms[0] == Term(*terms[0][:2]):
            return cls(terms[0].count, terms[0].sides, bonus)
        return cls(0, 1, bonus, terms)

    @property
    def terms(self) -> tuple[Term, ...]:
        return (Term(self.count, self.sides),) if self.count else self.mixed

    def __str__(self) -> str:
        if not self.terms:
            return str(self.bonus)
        return "".join(map(str, self.terms)).lstrip("+") + (f"{self.bonus:+}" if self.bonus else "")


def as_dice(text: str, place: Place) -> Dice | None:
    """None if the text is not dice."""
    tidy = "+" + re.sub(r"\s*([+-])\s*", r"\1", re.sub("[−–—]", "-", text).lower().strip())
    parts = list(_TERM.finditer(tidy))
    if "".join(part[0] for part in parts) != tidy or not any(part[3] for part in parts):
        return None
    terms, bonus = [], 0
    for sign, many, size, letters, number in (part.groups("") for part in parts):
        if number:
            bonus += int(number) * (-1 if sign == "-" else 1)
            continue
        try:
            modifiers = tuple(read_modifiers(letters, place, ""))
        except TourneyError:
            return None
        # A bare "df" is more likely a label, and `d6!>4` has two readings.
        if (
            (size, many) == ("f", "")
            or re.search("![<>=]", letters)
            or letters.count("(") != letters.count(")")
        ):
            return None
        count, sides = int(many or 1), sides_of(size)
        check_dice(count, sides, place)
        terms.append(Term(count, sides, modifiers, size == "f", sign))
    return Dice.of(tuple(terms), bonus, place)


def sides_of(size: str) -> int:
    """The number of sides, given the text after the `d`: digits, `%` or `f`."""
    return {"%": 100, "f": 3}.get(size) or int(size)


def check_dice(count: int, sides: int, place: Place) -> None:
    if count > limits.DICE or sides > limits.SIDES:
        limit = f"{limits.DICE:,} dice of {limits.SIDES:,} sides"
        raise error("limit", f"{count}d{sides} is past the limit of {limit}", place)
    if sides < 1:
        raise error("bad-dice", "a die needs at least one side", place)


def as_flat_dice(number: int, place: Place) -> Dice:
    """A plain number as a `Dice` value: no dice, and the number as the bonus."""
    if abs(number) >= DICE_BONUS:
        message = f"among dice, a number is limited to {DICE_BONUS - 1:,}"
        raise error("limit", message, place)
    return Dice(0, 1, number)


def read_faces(text: str) -> list[int] | None:
    """The faces that somebody typed, or None. `00` is 100, and a Fate die may be `+` or `-`."""
    spaced = re.sub(r"(?<![1-9])(?=[+-])|(?<=[+-])(?=0)|,", " ", re.sub("[−–—]", "-", text))
    known = {"+": 1, "+1": 1, "-": -1, "-1": -1, "00": 100}
    if not all(word in known or re.fullmatch("[0-9]{1,9}", word) for word in spaced.split()):
        return None
    return [known[word] if word in known else int(word) for word in spaced.split()]
