"""Everything that a rule file says."""

from collections.abc import Mapping
from dataclasses import dataclass

from tourney.model.entrants import Columns
from tourney.model.expressions import Expr, Narration, Preference
from tourney.model.fields import Field
from tourney.model.stages import Stage
from tourney.model.steps import Rule, Step, walk
from tourney.model.tables import Menu, Table, Type
from tourney.model.values import Range, Value
from tourney.problems import Place, Problem

POINTS = "points"
"""The counter that is a bout's score. Without it, a win is worth one point."""


@dataclass(frozen=True)
class Counter:
    name: str
    place: Place
    type: Type
    start: Expr
    least: Expr | None = None
    most: Expr | None = None
    carry: bool = False
    shared: bool = False
    report: Narration | None = None
    about: str = ""


@dataclass(frozen=True)
class Requirement:
    name: str
    need: Expr
    otherwise: Narration


@dataclass(frozen=True)
class Teams:
    size: int
    together: bool
    """Whether whole teams meet in one bout, and not member against member."""
    place: Place


@dataclass(frozen=True, eq=False)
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
    tactics: Mapping[str, str]
    """What each tactic is about."""
    stages: tuple[Stage, ...]
    warnings: tuple[Problem, ...] = ()

    @property
    def per_side(self) -> int:
        """How many contestants each side of a bout has."""
        return self.teams.size if self.teams and self.teams.together else 1

    @property
    def sections(self) -> tuple[Rule, ...]:
        """The outermost steps of the bout, of what follows it and of the ceremony."""
        return self.bout + self.afterwards + self.ceremony

    def every_rule(self) -> list[Rule]:
        return list(walk(self.sections))

    def every_step(self) -> list[Step]:
        return [rule for rule in walk(self.sections) if isinstance(rule, Step)]
