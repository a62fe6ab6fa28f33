"""Entries and several choices, as somebody types them in answer to a question or as an order.

For `choose: {quantity: 1 to 9, face: 1 to 6}`, each of `3 5`, `3, 5s` and `face 5 quantity 3` is
read as (("3",), ("5",)). A word goes to the part that was just named, or else to the first part
that can still take it. So parts of different kinds may come in any order.
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from tourney.model.actions import Decision
from tourney.model.lists import spellings_of
from tourney.model.offers import Entries, Offer, Parts
from tourney.model.tables import Menu
from tourney.model.values import EMPTY_WORDS, Kind, as_number, show
from tourney.spelling import fold, series

Way = tuple[tuple[str, ...], ...]
"""One answer: for each part, what is chosen. Only a part that is a list has more than one word."""
_LONGEST_NAME = 9
"""The most words that an entry's name can have."""


class Unreadable(Exception):
    """Its message says why, to whoever typed it."""


class Vocabulary(NamedTuple):
    """What one part of an answer can take."""

    name: str
    spellings: Mapping[str, str]
    """What it can take, by each folded spelling."""
    is_list: bool = False
    takes_numbers: bool = False

    def exactly(self, phrase: str) -> set[str]:
        if phrase in self.spellings:
            return {self.spellings[phrase]}
        number = as_number(re.sub(r"(?<=\d)'?s$", "", phrase.replace("_", "-", 1)))
        is_number = self.takes_numbers and number is not None and "_" not in phrase[1:]
        return {show(number or 0)} if is_number else set()

    def begun_by(self, phrase: str) -> set[str]:
        """The entries with a word that begins so. A number is never the start of anything."""
        if as_number(phrase) is not None:
            return set()
        named = self.spellings.items()
        begun = {entry for name, entry in named if name.startswith(phrase)}
        return begun or {entry for name, entry in named if f"_{phrase}" in name}


def is_several(decision: Decision) -> bool:
    """Whether it has parts, or its answer is a list."""
    return isinstance(decision.offer, Parts) or _is_list(decision.offer)


def _is_list(offer: Offer) -> bool:
    return isinstance(offer, Entries) and offer.sizes is not None


def menu_of(offer: Offer) -> Menu | None:
    if isinstance(offer, Entries):
        return offer.menu
    return offer if isinstance(offer, Menu) else None


def vocabularies_of(decision: Decision, ways: Sequence[Way] | None = None) -> list[Vocabulary]:
    """They take what is in any of `ways` or, with none, whatever the rules have a name for."""
    parts, offered = [], zip(decision.gives().items(), decision.offers, strict=True)
    for at, ((name, type), offer) in enumerate(offered):
        words: Iterable[str] = ("yes", "no") if type.kind is Kind.YES_NO else type.labels
        if ways is not None:
            words = (word for way in ways for word in way[at])
        numbers = type.of_numbers or type.kind in (Kind.NUMBER, Kind.POOL)
        parts.append(
            Vocabulary(name, spellings_of(words, menu_of(offer)), _is_list(offer), numbers)
        )
    return parts


def read_way(text: str, parts: Sequence[Vocabulary]) -> Way:
    """Raises Unreadable."""
    words = [fold(word) for word in re.findall(r"[^\s,;+=:]+", text)]
    chosen: list[list[str]] = [[] for _ in parts]
    names = {fold(part.name): at for at, part in enumerate(parts)} if parts[1:] else {}
    named: int | None = None
    while words:
        free = [at for at, part in enumerate(parts) if part.is_list or not chosen[at]]
        wanted = [named] if named in free else free
        if found := _next_entry(words, {at: parts[at] for at in wanted}, exact=True):
            length, at, entry = found
        elif name := next((p for _, p in _phrases(words) if p in names), ""):
            words, named = words[_length_of(name, words) :], names[name]
            continue
        elif words[0] in ("and", "then", "x", "×", *EMPTY_WORDS):
            words = words[1:]
            continue
        elif found := _next_entry(words, {at: parts[at] for at in wanted}, exact=False):
            length, at, entry = found
        else:
            why = "is not among them" if free else "is one too many"
            raise Unreadable(f"'{_spoken(words[0])}' {why}.")
        chosen[at].append(entry)
        words = words[length:]
    pairs = zip(parts, chosen, strict=True)
    if lacking := [_spoken(part.name) for part, own in pairs if not (own or part.is_list)]:
        raise Unreadable(f"Give {series(lacking)} too.")
    return tuple(map(tuple, chosen))


def read_entries_typed(text: str, entries: Iterable[str], menu: Menu | None) -> tuple[str, ...]:
    """Any number of `entries`, each by a name or its beginning. Raises Unreadable."""
    return read_way(text, [Vocabulary("", spellings_of(entries, menu), is_list=True)])[0]


def is_same(one: Way, other: Way) -> bool:
    """The order within a list does not matter."""
    return list(map(sorted, one)) == list(map(sorted, other))


def _phrases(words: Sequence[str]) -> list[tuple[int, str]]:
    """What the first few words spell together, longest first, each with its length."""
    lengths = range(min(len(words), _LONGEST_NAME), 0, -1)
    return [(length, "_".join(words[:length])) for length in lengths]


def _length_of(phrase: str, words: Sequence[str]) -> int:
    return next(length for length, each in _phrases(words) if each == phrase)


def _next_entry(
    words: Sequence[str], parts: Mapping[int, Vocabulary], exact: bool
) -> tuple[int, int, str] | None:
    """How many words name the next entry, the part that takes it, and the entry."""
    for length, phrase in _phrases(words):
        for at, part in parts.items():
            found = part.exactly(phrase) if exact else part.begun_by(phrase)
            if len(found) > 1:
                could_be = series(sorted(map(_spoken, found))[:6], "or")
                raise Unreadable(f"'{_spoken(phrase)}' could be {could_be}.")
            if found:
                return length, at, found.pop()
    return None


def _spoken(word: str) -> str:
    return re.sub("^_", "-", word).replace("_", " ")
