"""The parts that a condition is worded from: a subject, and what is said of it."""

from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import NamedTuple, Protocol

from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr, Party
from tourney.model.keys import PoolOf
from tourney.model.lists import EachEntry
from tourney.model.tables import CONTESTANT, Menu
from tourney.model.values import Kind
from tourney.output.handout.expressions.english import is_plural
from tourney.output.handout.expressions.viewpoint import Viewpoint, takes_plural
from tourney.problems import Place

_AGAINST_A_FIGURE = {
    "==": "{}",
    "!=": "not {}",
    "<": "less than {}",
    "<=": "{} or less",
    ">": "more than {}",
    ">=": "{} or more",
}
_AGAINST_A_VALUE = _AGAINST_A_FIGURE | {
    "==": "the same as {}",
    "!=": "not the same as {}",
    "<=": "at most {}",
    ">=": "at least {}",
}
_AGAINST_A_RANKING = {
    "==": "level with {}",
    "!=": "not level with {}",
    "<": "lower than {}",
    "<=": "no higher than {}",
    ">": "higher than {}",
    ">=": "at least as high as {}",
}
TOTALS = {
    "sum": "total",
    "min": "lowest",
    "max": "highest",
    "with_lowest": "lowest",
    "with_highest": "highest",
}
OF_NOBODY = ("bout", "loop", "entry", "parameter", "option")
"""The origins of values that are never said to be somebody's."""


class Members(NamedTuple):
    """The words for what an aggregate goes through: a crowd, a list, or the dice of a roll."""

    one: str
    all: str
    """Such as "the foes", or "the cards in your Hand"."""
    that: str
    """Each of them in turn, such as "that foe"."""
    within: str = ""
    """Where they are, such as " in your Hand". A crowd is nowhere."""


class ProseProtocol(Protocol):
    """The part of `Prose` that its helper modules use. Importing it would be a cycle."""

    @property
    def origins(self) -> Mapping[str, str]: ...
    @property
    def last_turns(self) -> Mapping[Place, tuple[str, ...]]: ...
    @property
    def view(self) -> Viewpoint: ...
    @property
    def menus(self) -> Mapping[str, Menu]: ...

    @property
    def fold(self) -> Callable[[Expr], Expr]: ...

    def seen_from(self, view: Viewpoint) -> AbstractContextManager[None]: ...

    def team_of(self, owner: str) -> str: ...
    def crowd(self, party: Party) -> Members: ...
    def going_through(self, each: EachEntry) -> AbstractContextManager[Members]: ...
    def given(self, use: e.NamedWith) -> str: ...
    def called(self, name: str) -> str: ...
    def value(self, expr: Expr) -> str: ...

    def condition(self, expr: Expr, holds: bool = True) -> str: ...
    def enclosed(self, expr: Expr) -> str: ...
    def bracketed(self, text: str, what: str = "amount") -> str: ...


class Claim(NamedTuple):
    subject: str
    """Empty if there is no subject that the next claim could share."""
    rest: str

    def __str__(self) -> str:
        return " ".join(filter(None, self))


def measure(sign: str, against: Expr, words: ProseProtocol) -> str:
    """`55 or less`, `at least the foe's Guard`."""
    plain = isinstance(against, Const) or against.type == CONTESTANT
    forms = _AGAINST_A_FIGURE if plain else _AGAINST_A_VALUE
    if against.type.kind is Kind.RANKING:
        forms = _AGAINST_A_RANKING
    return forms[sign].format(operand(against, words))


def wanted(sign: str, against: Expr, words: ProseProtocol) -> str:
    """What dice must show."""
    if sign in ("==", "!="):
        return f"{'anything but ' if sign == '!=' else ''}{operand(against, words)}"
    return measure(sign, against, words)


def to_be(subject: Expr, text: str) -> str:
    """`is` or `are`, after the `text` for `subject`."""
    counted = isinstance(subject, e.Read | e.Named) and subject.type.kind is Kind.NUMBER
    named = counted and "times through" not in text and not isinstance(subject, e.NamedWith)
    return "are" if takes_plural(text) or (named and is_plural(text)) else "is"


def origin_of(read: e.Read | e.Named, words: ProseProtocol) -> str:
    """The dice of a roll have the origin of the roll."""
    return words.origins.get(read.name.source if isinstance(read.name, PoolOf) else read.name, "")


def throws(expr: Expr) -> list[str]:
    """The column key of each dice term in the expression."""
    return [part.column for part in expr.walk() if isinstance(part, e.Thrown)]


def operand(expr: Expr, words: ProseProtocol) -> str:
    return words.value(expr) if isinstance(expr, e.Arithmetic) else words.enclosed(expr)


def owned(expr: Expr, after: Expr, words: ProseProtocol) -> Expr:
    """Says "your" where a bare name, coming after another's value, would seem to be theirs."""
    theirs = isinstance(after, e.Read | e.Named) and after.who is not None
    if theirs and isinstance(expr, e.Arithmetic):
        return replace(expr, operands=(owned(expr.operands[0], after, words), *expr.operands[1:]))
    if not (theirs and isinstance(expr, e.Read | e.Named) and expr.who is None):
        return expr
    if words.origins.get(expr.name) in OF_NOBODY or isinstance(expr, e.NamedWith):
        return expr
    return replace(expr, who=e.Who(CONTESTANT, expr.span, Party.ME))
