"""What is known of a bout before it is fought, whether exactly or from many trials."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.referee.contest import competitors, lined_up
from tourney.engine.referee.teams import PARTY, side_name
from tourney.engine.runtime.machine import Machine
from tourney.model.actions import Marking, RollOrChoice
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Cases, Group, Step, walk

Shares = Mapping[str, float]
Lineup = Sequence[Entrant]
"""The contestants of one bout, in the order of their seats."""
HAPPENS, AVERAGES = "happens", "averages"


@dataclass(frozen=True)
class BoutOdds:
    contestants: Sequence[Entrant]
    win: Shares
    """By side: a contestant, a team or the party."""
    draw: float
    """The chance that no side wins, which in a challenge is the chance of failure."""
    out: Shares
    mean: Mapping[str, Shares]
    """For each contestant, the counters' averages at the end."""
    points: Mapping[str, Mapping[float, float]]
    loop: str
    """The loop whose turns measure the bout's length, if it has one."""
    mean_length: float
    length: Sequence[float]
    """The chance of 0, 1, 2… turns. Any remainder is the chance of a longer bout."""
    happens: Mapping[str, Shares]
    """For each step or case, each contestant's chance of taking it at least once."""
    happens_at_all: Shares
    runs: int | None = None
    left_out: Sequence[str] = ()
    """Which of `points`, `length`, `happens` and `averages` were too much to work out exactly."""
    challenge: bool = False

    @property
    def success(self) -> float | None:
        return self.win[PARTY] if self.challenge else None

    def score(self, side: int = 0) -> float:
        """A win counts 1, and a draw an equal share. With only one side, a draw counts 0."""
        return score_of(list(self.win.values()), self.draw, side)


class Chances(NamedTuple):
    """Only who wins a bout."""

    win: tuple[float, ...]
    """By side."""
    draw: float
    runs: int | None = None
    """None if they are exact."""

    @property
    def score(self) -> float:
        return score_of(self.win, self.draw)


def seating_of(lineups: Sequence[Lineup]) -> tuple[list[Entrant], Column]:
    """Everyone in the lineups, and which of them has each seat of each bout."""
    entrants = list({id(entrant): entrant for lineup in lineups for entrant in lineup}.values())
    numbers = {id(entrant): number for number, entrant in enumerate(entrants)}
    return entrants, np.array([[numbers[id(each)] for each in lineup] for lineup in lineups]).T


def score_of(wins: Sequence[float], draw: float, side: int = 0) -> float:
    return wins[side] + (draw / len(wins) if len(wins) > 1 else 0)


def _main_loop(rules: Ruleset) -> Group | None:
    """The loop whose turns measure a bout's length.

    One that goes through a list, or lies inside such a loop, is a last resort. One in a procedure
    that has several uses is no measure, since only one use would be counted. A loop that bears on
    the result comes before one that does not, such as a roll-off for who starts.
    """
    loops = [rule for rule in walk(rules.bout) if isinstance(rule, Group) and rule.repeats]
    uses = Counter(loop.name for loop in loops)
    listing = set(walk(loop for loop in loops if loop.through))
    once = (loop for loop in loops if uses[loop.name] == 1)
    judged = {name for wish in rules.winner for name in wish.of.names}

    def is_preliminary(loop: Group) -> bool:
        steps = [step for step in walk(loop.steps) if isinstance(step, Step)]
        ends = any(step.ending and step.ending.kind in ("win", "lose", "out") for step in steps)
        return not ends and judged.isdisjoint(name for step in steps for name in step.changes())

    return min(
        once, key=lambda loop: (loop.quiet, loop in listing, is_preliminary(loop)), default=None
    )


class Matchup:
    """One bout, seated and ready to be forecast."""

    def __init__(self, rules: Ruleset, contestants: Sequence[Entrant]) -> None:
        self.rules, self.contestants = lined_up(rules, contestants)
        self.machine = Machine(self.rules, self.contestants)
        self.names = [entrant.name for entrant in self.contestants]
        self.tactics = frozenset(entrant.tactic for entrant in self.contestants)
        self.side_names = competitors(self.rules, self.contestants)
        self.sides = tuple(
            self.side_names.index(side_name(self.rules, e)) for e in self.contestants
        )
        self.loop = _main_loop(rules)

    def start(self, keys: Column, machine: Machine | None = None) -> Batch:
        seating = np.arange(len(self.names))[:, None]
        return (machine or self.machine).seat(seating, keys, None, self.sides)

    def watched(self) -> list[str]:
        """The steps and cases that may or may not happen, and that the account would mention."""
        steps = [s for s in walk(self.rules.bout + self.rules.afterwards) if isinstance(s, Step)]
        off = Assumptions(self.rules).off
        cases = {case for step in steps for case in step.cases}
        names = (
            step.name
            for step in steps
            if (step.when or step in cases) and step not in off and not step.implied
            if not step.quiet
            if any(not isinstance(a, RollOrChoice | Cases | Marking) for a in step.actions)
        )
        # Each use of a procedure has a copy of its steps. They count as one.
        return list(dict.fromkeys(names))

    def by_side(self, by_seat: Sequence[float] | Column) -> dict[str, float]:
        return {self.side_names[s]: float(n) for s, n in zip(self.sides, by_seat, strict=True)}

    def by_seat(self, figures: Sequence[float] | Column) -> dict[str, float]:
        return dict(zip(self.names, map(float, figures), strict=True))

    def by_contestant(self, figures: Mapping[str, Column]) -> dict[str, dict[str, float]]:
        seats = enumerate(self.names)
        return {who: {name: float(f[seat]) for name, f in figures.items()} for seat, who in seats}
