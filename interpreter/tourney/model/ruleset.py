"""Everything that a rule file says."""

from collections.abc import Collection, Mapping
from dataclasses import field
from functools import cached_property
from typing import Any, Protocol

from tourney.model.actions import Sharing
from tourney.model.entrants import Columns
from tourney.model.expressions import Expr, Narration, Preference
from tourney.model.fields import Field
from tourney.model.list_actions import Draw
from tourney.model.origins import Origin, Outline
from tourney.model.stages import Stage
from tourney.model.steps import Rule, Step, walk
from tourney.model.tables import Menu, Table, Type
from tourney.model.values import Range, Value
from tourney.problems import Place, Problem
from tourney.syntax.frozen import frozen

POINTS = "points"
"""The counter that is a bout's score. Without it, a win is worth one point."""


@frozen()
class Counter:
    name: str
    place: Place
    type: Type
    start: Expr
    least: Expr | None = None
    most: Expr | None = None
    carry: bool = False
    shared: Sharing = ""
    report: Narration | None = None
    about: str = ""
    secret: bool = False
    """Whether only its owner sees it. Nobody sees one that the whole bout shares."""
    menu: Menu | None = None
    """For a list, the menu of its entries, if they have one."""

    @property
    def field(self) -> Field:
        """For reading a value that is typed for it."""
        return Field(
            self.name, self.type.kind, "", self.place, labels=self.type.labels, menu=self.menu
        )


@frozen()
class Formula:
    name: str
    value: Expr
    about: str = ""
    explain: str = ""
    parameters: tuple[str, ...] = ()
    """With any, `value` reads them by name, and serves only for the handout."""


@frozen()
class Requirement:
    name: str
    need: Expr
    otherwise: Narration
    explain: str = ""


@frozen()
class Tactic:
    about: str
    decisions: tuple[str, ...]
    """The decisions that it has a plan for. For the rest, the default tactic's plan is used."""


@frozen()
class Teams:
    size: int
    together: bool
    """Whether whole teams meet in one bout, and not member against member."""
    place: Place


class BestPlay(Protocol):
    """The tactic that is worked out from the rules, and not written in them."""

    name: str
    barred: Collection[str]

    @property
    def codec(self) -> Any:
        """The codec for all bouts with this tactic, since strategies are stored by its codes."""
        ...

    def sees(self, step: str) -> Collection[str]:
        """The columns that its choice at a step can depend on."""
        ...

    def weights(self, machine: Any, instruction: Any, question: Any) -> Any:
        """Each option's chance, for everyone who is asked and has this tactic."""
        ...


@frozen(eq=False)
class Ruleset:
    """A checked contest, with its options settled."""

    name: str
    place: Place
    about: str
    credit: str
    options: Mapping[str, Field]
    settings: Mapping[str, Value]
    """Each option's value in force."""
    columns: Columns
    npc_name: str
    npc_rolls: tuple[Step, ...]
    requirements: tuple[Requirement, ...]
    tables: Mapping[str, Table]
    menus: Mapping[str, Menu]
    labels: tuple[str, ...]
    counters: Mapping[str, Counter]
    seats: Range
    """How many sides a bout takes."""
    teams: Teams | None
    bout: tuple[Rule, ...]
    winner: tuple[Preference, ...]
    afterwards: tuple[Rule, ...]
    ceremony: tuple[Rule, ...]
    tactics: Mapping[str, Tactic]
    stages: tuple[Stage, ...]
    formulas: Mapping[str, Formula] = field(default_factory=dict)
    plays_on: bool = False
    """Whether the last one left in a bout goes on taking its steps."""
    must_win: bool = False
    """Whether only a `win` wins a bout, so that otherwise nobody does."""
    challenge: bool = False
    """Whether all the seats are one side, the party. `seats` then counts its members."""
    seat_names: tuple[str, ...] = ()
    """The part that each seat plays, such as pursuer and quarry, if they differ."""
    warnings: tuple[Problem, ...] = ()
    best: BestPlay | None = None
    by_stage: Mapping[str, "Ruleset"] = field(default_factory=dict)
    """The rules for the bouts of each stage whose options differ from these."""
    origin: Origin = field(default_factory=Origin)
    outline: Outline = field(default_factory=dict)

    @property
    def title(self) -> str:
        """What a reader is told that it is called. Programs are given its `name`."""
        return self.origin.title or self.name

    def in_stage(self, name: str) -> "Ruleset":
        return self.by_stage.get(name, self)

    @property
    def per_side(self) -> int:
        """How many contestants each side of a bout has."""
        return self.teams.size if self.teams and self.teams.together else 1

    @property
    def sections(self) -> tuple[Rule, ...]:
        """The outermost steps of the bout, of what follows it and of the ceremony."""
        return self.bout + self.afterwards + self.ceremony

    @property
    def barred(self) -> Collection[str]:
        """The choices that best play never takes."""
        return self.best.barred if self.best else ()

    @cached_property
    def packs(self) -> frozenset[str]:
        """The open counters that are drawn from. An account gives their size, not their entries."""
        draws = (draw for step in self.every_step() for draw in step.every(Draw))
        names = {name for draw in draws for name in draw.adds_to()}
        return frozenset(n for n, c in self.counters.items() if n in names and not c.secret)

    def every_rule(self) -> list[Rule]:
        return list(walk(self.sections))

    def value_types(self) -> dict[str, Type]:
        """The type of each counter, and of each value that a step makes."""
        types = {name: counter.type for name, counter in self.counters.items()}
        for step in self.every_step():
            for action in step.actions:
                types |= {name: type for name, type in action.gives().items() if name not in types}
        return types

    def every_step(self) -> list[Step]:
        return [rule for rule in walk(self.sections) if isinstance(rule, Step)]
