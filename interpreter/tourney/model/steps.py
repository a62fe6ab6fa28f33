"""The steps of a bout."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Literal

from tourney.model.expressions import Expr, Narration, Party, Preference
from tourney.model.tables import Menu, Type
from tourney.problems import Place

RANDOM = "random"

Sharing = Literal["", "bout", "team"]
"""Who has one value between them."""


@dataclass(frozen=True)
class Roll:
    total: Expr
    advantage: Expr | None = None
    disadvantage: Expr | None = None
    again: str = ""
    """For a reroll, the earlier step whose roll this is."""
    picked: Expr | None = None
    """If only some dice are rerolled: that step's pool, with those picked up."""
    ask: Narration | None = None
    """What a player is told that they are rolling for."""


@dataclass(frozen=True)
class Numbers:
    low: Expr
    high: Expr


@dataclass(frozen=True)
class Placing:
    """One item each to the decision's names. With no `items`, they are the step's dice."""

    count: int
    items: tuple[Expr, ...] = ()


Offer = Menu | Numbers | Party | Placing


@dataclass(frozen=True, eq=False)
class Plan:
    """One case of a tactic. With none of `pick`, `prefer` and `mix`, it chooses at random."""

    place: Place
    name: str = ""
    when: Expr | None = None
    pick: Expr | None = None
    prefer: tuple[Preference, ...] = ()
    mix: tuple[tuple[Expr, Expr], ...] = ()
    """Options with their weights."""

    def expressions(self) -> list[Expr]:
        mixed = [part for pair in self.mix for part in pair]
        found = [self.when, self.pick, *(wish.of for wish in self.prefer), *mixed]
        return [part for part in found if part]


@dataclass(frozen=True, eq=False)
class Decision:
    names: tuple[str, ...]
    """The values that it makes: the step's own name, or the names under `assign`."""
    type: Type
    offer: Offer
    plans: Mapping[str, tuple[Plan, ...]]
    """For every tactic, its cases in order."""
    allow: Expr | None = None
    peek: Expr | None = None
    by_gm: bool = False
    ask: Narration | None = None

    def offered(self) -> list[Expr]:
        """The expressions that settle what may be chosen."""
        found = [self.allow] if self.allow else []
        match self.offer:
            case Numbers(low, high):
                found += [low, high]
            case Placing(_, items):
                found += items
        return found


@dataclass(frozen=True)
class Change:
    """One line of `set` or `add`."""

    name: str
    value: Expr
    who: Expr | None = None
    formula: bool = False
    """Whether later steps work it out afresh, and do not read what is set here."""


@dataclass(frozen=True)
class Ending:
    kind: Literal["win", "lose", "out", "leave", "end"]
    detail: str = ""
    """The reason given, or the loop that is left or ended. With no loop, `end` ends the bout."""

    @property
    def skips(self) -> bool:
        """Whether it only skips steps, and settles no result."""
        return self.kind in ("leave", "end")


@dataclass(frozen=True, eq=False)
class Step:
    """A step, or a case under a step's `first`. The fields take effect in this order."""

    name: str
    place: Place
    when: Expr | None = None
    roll: Roll | None = None
    decision: Decision | None = None
    sets: tuple[Change, ...] = ()
    adds: tuple[Change, ...] = ()
    cases: tuple["Step", ...] = ()
    say: Narration | None = None
    ending: Ending | None = None
    secret_until: str = ""
    otherwise: Expr | None = None
    """What its roll or choice comes to for those who fail its `when`."""
    shared: Sharing = ""
    everyone: bool = False
    """Whether all who are still in take it, whoever takes the group around it."""
    quiet: bool = False
    about: str = ""
    explain: str = ""
    """The GM's own words for the handout, with their figures filled in."""

    @property
    def rolls_a_value(self) -> bool:
        """Whether the roll is kept under the step's name, and not placed die by die."""
        return self.roll is not None and self.decision is None

    @property
    def rolled(self) -> str:
        """The name that its roll is kept under."""
        return self.roll.again or self.name if self.roll else self.name

    def makes(self) -> list[str]:
        """The names that the step itself gives a value to, its cases aside."""
        rolled = [self.rolled] if self.rolls_a_value else []
        chosen = self.decision.names if self.decision else ()
        return [*rolled, *chosen, *(change.name for change in self.sets)]

    def expressions(self) -> list[Expr]:
        """Every expression in the step itself, those of tactics among them."""
        found = [self.when, self.otherwise]
        if roll := self.roll:
            found += [roll.total, roll.advantage, roll.disadvantage, roll.picked]
            found += roll.ask.expressions() if roll.ask else []
        if decision := self.decision:
            plans = dict.fromkeys(plan for plans in decision.plans.values() for plan in plans)
            found += [decision.peek, *decision.offered()]
            found += [expr for plan in plans for expr in plan.expressions()]
            found += decision.ask.expressions() if decision.ask else []
        found += [part for change in self.sets + self.adds for part in (change.value, change.who)]
        found += self.say.expressions() if self.say else []
        return [expr for expr in found if expr]


@dataclass(frozen=True, eq=False)
class Group:
    """Steps under one `when`, once, repeated, or taken by each contestant in turn."""

    name: str
    place: Place
    steps: tuple["Step | Group", ...]
    when: Expr | None = None
    repeats: bool = False
    times: Expr | None = None
    until: Expr | None = None
    turns: tuple[Preference, ...] | None = None
    """The turn order; seat order breaks ties."""
    quiet: bool = False
    about: str = ""
    explain: str = ""
    """The GM's own words for the handout, with their figures filled in."""

    @property
    def loops(self) -> bool:
        return self.repeats or self.turns is not None

    def exits(self) -> list[Step]:
        """The steps inside whose endings take a contestant out of this group."""
        inner = {rule.name for rule in walk(self.steps)}
        steps = (step for step in walk(self.steps) if isinstance(step, Step))
        return [
            s for s in steps if s.ending and (not s.ending.skips or s.ending.detail not in inner)
        ]

    def expressions(self) -> list[Expr]:
        order = [preference.of for preference in self.turns or ()]
        return [expr for expr in (self.when, self.times, *order, self.until) if expr]


Rule = Step | Group


def walk(rules: Iterable[Rule]) -> Iterator[Rule]:
    """Every step, group and case, in the order written."""
    for rule in rules:
        yield rule
        yield from walk(rule.steps if isinstance(rule, Group) else rule.cases)
