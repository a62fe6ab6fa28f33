"""What a preview is made of: facts, which are certain, and forks, which have conditions."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from tourney.model.expressions import Conditional, Const, Expr, Named, Read
from tourney.model.steps import Rule, Step
from tourney.model.values import Value


@dataclass(frozen=True)
class Fact:
    at: int
    """Its instruction."""
    seat: int
    step: Step


@dataclass(frozen=True)
class Says(Fact):
    words: Sequence[str | Expr]


@dataclass(frozen=True)
class Sets(Fact):
    name: str
    value: Value
    keys: Sequence[tuple[str, Value]] = ()
    """If it is from a table, the values that were looked up."""
    copied: Read | Named | None = None
    """Another value of theirs, if it is just a copy of that."""


@dataclass(frozen=True)
class Adds(Fact):
    to: Read
    amount: Expr
    total: Value | None


@dataclass(frozen=True)
class Rolls(Fact):
    dice: Expr


class Chooses(Fact):
    """They are asked again, at this step."""


class Ends(Fact):
    """The step's ending."""


@dataclass(frozen=True)
class ForkBranch:
    rule: Rule
    when: Expr | None
    """It is taken if this holds and no earlier branch is taken. None always holds."""
    items: Sequence["Fact | Fork"] = ()


@dataclass(frozen=True)
class Fork:
    at: int
    seat: int
    branches: Sequence[ForkBranch]
    unless: Sequence[Expr] = ()
    """The conditions of earlier cases, which have no bearing on the question."""
    meanings: Sequence[tuple[str, Expr]] = ()
    """The values that the step works out for its conditions."""
    bears: bool = True
    """Whether a condition reads something that comes from the answer."""


Item = Fact | Fork


@dataclass(frozen=True)
class Preview:
    seat: int
    names: Sequence[str]
    """Who sits in each seat."""
    items: Sequence[Item]
    standing: Mapping[str, Value]
    """Their formulas that a condition reads, as they are now. They will have changed by then."""
    is_last: bool
    """Whether the bout is then sure to be judged, with no more turns of any loop."""


def amounts_of(amount: Expr) -> list[Value]:
    """Each number that it can be, if it is known or is a choice between known numbers."""
    if isinstance(amount, Conditional):
        then, otherwise = amounts_of(amount.then), amounts_of(amount.otherwise)
        return list(dict.fromkeys([*otherwise, *then])) if then and otherwise else []
    return [amount.value] if isinstance(amount, Const) else []


def within(fork: Fork) -> Iterator[Item]:
    for item in (item for branch in fork.branches for item in branch.items):
        yield item
        yield from within(item) if isinstance(item, Fork) else ()
