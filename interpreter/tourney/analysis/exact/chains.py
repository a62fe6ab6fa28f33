"""A bout as a Markov chain: it is explored for the figures that are wanted, and then solved.

`BoutChain(bouts, Wanted(), Budget())` tracks only who wins and who is put out. With
`Wanted(watched=("hit",))`, its edges also record who took `hit`, and `happenings()` gives the
chance of that. The less that is wanted, the more rows can be merged.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tourney.analysis.exact.stand_ins import with_stand_ins
from tourney.analysis.statespace.budget import KEPT_BYTES, MOST_TRACING, Budget, stretch
from tourney.analysis.statespace.explorer import Explorer
from tourney.analysis.statespace.like_teammates import has_like_teammates, team_averages
from tourney.analysis.statespace.markov import TAIL, chances_of_avoiding, lengths, visits
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.refusals import EXACT_ODDS, explored, planning, refusing
from tourney.analysis.statespace.sharing.loop_nesting import NestingExplorer
from tourney.analysis.statespace.sharing.segment_sharing import stepper_for
from tourney.analysis.statespace.steps.rows import SOURCE, cells_of, observe
from tourney.analysis.statespace.steps.splitting import Splitter
from tourney.analysis.statespace.steps.tallying import has_sure_mean
from tourney.engine.columns.batch import OUT, Batch, join
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.liveness import Liveness
from tourney.engine.dataflow.overflows import NO_OVERFLOWS, BoundExceeded, Overflows, overflows_of
from tourney.engine.dataflow.rewriting import rewritten
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.flow import Turn
from tourney.engine.instructions.probes import EVERY_SEAT, Seats
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import Program, compile_bout
from tourney.model.expressions import VICTOR, own_count
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group

RESULTS = (VICTOR, EVERY_SEAT), (OUT, EVERY_SEAT)


@dataclass(frozen=True)
class Wanted:
    at_end: tuple[tuple[str, Seats], ...] = RESULTS
    watched: tuple[str, ...] = ()
    tallies: tuple[str, ...] = ()
    timed: Group | None = None
    """The loop whose turns are counted, which the seats must therefore take together."""
    faults_known: bool = False
    start: int = 0
    """The instruction to start from, as an index into the program before any pass rewrites it."""

    @property
    def is_of_teams(self) -> bool:
        """Whether all that is wanted can be had without following any one contestant."""
        return set(self.at_end) <= set(RESULTS) and not (self.watched or self.start)


class Setting(NamedTuple):
    """All that a plan depends on, apart from what is wanted."""

    rules: Ruleset
    tactics: frozenset[str]
    seats: int
    passes: Pass
    most_tracing: float
    overflows: Overflows


@lru_cache(maxsize=8)
def _compiled(setting: Setting) -> tuple[Program, Assumptions]:
    rules, tactics, seats, passes, most_tracing, overflows = setting
    assumed = Assumptions(rules, tactics, seats=seats, passes=passes, most_tracing=most_tracing)
    return compile_bout(rules), overflows.added_to(assumed)


@lru_cache(maxsize=16)
def program_for(setting: Setting, timed: Group | None, start: int) -> tuple[Program, int]:
    """The program as the passes rewrite it, with the place in it of the instruction `start`."""
    whole, assumed = _compiled(setting)
    with planning(setting.rules, EXACT_ODDS):
        program = rewritten(whole, assumed, timed, start)
    if start == 0:
        return program, 0
    return program, program.instructions.index(whole.instructions[start])


@lru_cache(maxsize=32)
def plan_for(setting: Setting, wanted: Wanted, uneven: frozenset[str]) -> BoutPlan:
    assumed = Assumptions(
        setting.rules,
        setting.tactics,
        wanted.watched,
        wanted.tallies,
        uneven,
        seats=setting.seats,
        passes=setting.passes,
        most_tracing=setting.most_tracing,
        faults_known=wanted.faults_known,
    )
    if not wanted.faults_known:
        assumed = setting.overflows.added_to(assumed)
    liveness = Liveness(program_for(setting, wanted.timed, wanted.start)[0], assumed)
    with planning(setting.rules, EXACT_ODDS):
        return BoutPlan(liveness, {name: some & liveness.everyone for name, some in wanted.at_end})


@dataclass
class Bouts:
    """Some bouts about to start, or one under way, and what explorations of them have in common."""

    machine: Machine
    start: Batch
    tactics: frozenset[str]
    passes: Pass = ALL_PASSES
    splitter: Splitter = field(default_factory=Splitter)
    uneven: set[str] = field(default_factory=set)
    cut_short: bool = False
    """Whether any exploration has left some states as too unlikely to follow up."""
    overflows: Overflows | None = None
    """A copy for some of these bouts keeps it, so that it shares their plans."""

    def __post_init__(self) -> None:
        self.splitter.reduces_dice = Pass.DICE_REDUCTION in self.passes
        if self.overflows is None:
            self.overflows = overflows_of(self.machine.rules, self.start, self.machine.codec)
        if Pass.LIKE_ENTRIES in self.passes:
            self.machine, self.start = with_stand_ins(self.machine, self.start, self.tactics)

    @property
    def setting(self) -> Setting:
        seats, most_tracing = len(self.start.sides), MOST_TRACING * stretch()
        rules, overflows = self.machine.rules, self.overflows or NO_OVERFLOWS
        return Setting(rules, self.tactics, seats, self.passes, most_tracing, overflows)


class BoutChain:
    def __init__(self, bouts: Bouts, wanted: Wanted, budget: Budget) -> None:
        """Raises a TourneyError if it does not fit the budget, or if a bout can fault."""
        self.start, self.budget, allowed = bouts.start, budget, budget.work

        def explorer_for(uneven: frozenset[str]) -> Explorer:
            budget.kept = KEPT_BYTES
            plan = plan_for(bouts.setting, wanted, uneven)
            budget.work -= plan.work / stretch()
            stepper = stepper_for(bouts.machine, plan, bouts.splitter, budget)
            nests = Pass.LOOP_NESTING in bouts.passes
            explorer = NestingExplorer(stepper, wanted.timed) if nests else Explorer(stepper)
            if Pass.LIKE_TEAMMATES in bouts.passes and wanted.is_of_teams:
                explorer.sorts_teammates = has_like_teammates(plan, self.start)
            return explorer

        def explore() -> Explorer:
            at = program_for(bouts.setting, wanted.timed, wanted.start)[1]
            return explored(explorer_for, self.start, EXACT_ODDS, bouts.uneven, at)

        try:
            self.explorer = explore()
        except BoundExceeded:
            rules, codec = bouts.machine.rules, bouts.machine.codec
            bouts.overflows = overflows_of(rules, self.start, codec, presuming=False)
            self.explorer = explore()
        self.cut_short = self.explorer.stepper.cut_short
        bouts.cut_short |= self.cut_short
        self.edges = self.explorer.edges()
        with refusing(self.explorer, EXACT_ODDS):
            self.reached = visits(self.edges, budget)
        self.work = (allowed - budget.work) * stretch()
        self.ends = join(self.explorer.ends)
        self.chances = self.reached[cells_of(self.ends, SOURCE)[0]]

    def mean(self, column: Column) -> Column:
        return self._by_seat(self.ends.full(column) @ self.chances)

    def _by_seat(self, figures: Column) -> Column:
        sorted_seats = self.explorer.sorts_teammates
        return team_averages(figures, self.start.sides) if sorted_seats else figures

    def averages(self, counters: Sequence[str]) -> dict[str, Column]:
        """Each counter's average at the end, for each seat, unless its tail was cut short."""
        tallies, found = self.explorer.stepper.tallies, {}
        gains = tallies.totals(self.reached, np.zeros(len(self.reached), int))
        for name in counters:
            if name in self.explorer.liveness.assumed.tallies:
                mean = self._by_seat((cells_of(self.start, name) + gains.get(name, 0.0))[:, 0])
                sure = name not in tallies.unsure
            else:
                mean = self.mean(self.ends.columns[name])
                sure = has_sure_mean(cells_of(self.ends, name), self.chances)
            if sure or not self.cut_short:
                found[name] = mean
        return found

    def spread(self, counter: str, seat: int) -> dict[float, float]:
        """The chance of each value that the seat's counter can end on."""
        scores, same = np.unique(cells_of(self.ends, counter)[seat], return_inverse=True)
        return dict(
            zip(scores.tolist(), tidy(np.bincount(same, self.chances)).tolist(), strict=True)
        )

    def alike(self, seat: int) -> list[int]:
        """The seats with the same starting values as `seat`, for which this chain holds too. It is
        empty unless the chain ran only that seat's own steps."""
        plan, start = self.explorer.plan, self.start
        if Pass.LIKE_CONTESTANTS not in plan.passes:
            return []
        if any(plan.program.alone.get(at) != seat for at in plan.needed):
            return []
        seen = map(start.full, observe(start, list(plan.live[0]), self.explorer.machine.codec))
        lines = np.hstack(list(seen))
        return [other for other, line in enumerate(lines) if (line == lines[seat]).all()]

    def length(self, loop: Group) -> tuple[float, list[float]]:
        """The mean number of turns, and the chance of each number."""
        instructions = self.explorer.program.instructions
        heads = [
            at + 1 for at, i in enumerate(instructions) if isinstance(i, Turn) and i.rule is loop
        ]
        turns = np.isin(self.explorer.places, heads)
        turns[self.explorer.pauses] = False
        return float(self.reached[turns].sum()), tidy(np.array(lengths(self.edges, turns))).tolist()

    def longest(self, loop: Group) -> tuple[float, list[float]]:
        """As `length`, for a loop that each seat ran alone: it lasts as long as the longest run."""
        turns = cells_of(self.ends, own_count(loop.name)).max(axis=0)
        chances = np.bincount(turns, self.chances)
        matter = chances[::-1].cumsum()[::-1] > TAIL
        return float(turns @ self.chances), tidy(chances[matter]).tolist()

    def happenings(self) -> dict[str, Column]:
        """For each rule, each seat's chance of taking it at least once, and then anyone's."""
        stepper, seats = self.explorer.stepper, len(self.start.sides)
        if not stepper.bits:
            return {}
        fired = np.frombuffer(b"".join(self.explorer.firings), np.int32)
        fired = fired.reshape(-1, len(stepper.fired), seats).transpose(1, 2, 0)
        took = (fired[word] >> bit & 1 > 0 for word, bit in stepper.bits.values())
        with refusing(self.explorer, EXACT_ODDS):
            self.budget.keep(2 * len(stepper.bits) * (seats + 1) * len(self.explorer.firings))
            closed = np.array([line for lines in took for line in (*lines, lines.any(axis=0))])
            ends = cells_of(self.ends, SOURCE)[0]
            never = chances_of_avoiding(self.edges, closed, ends, self.budget)
        chances = tidy(self.chances.sum() - never) * closed.any(axis=1)
        return dict(zip(stepper.bits, chances.reshape(-1, seats + 1), strict=True))


def tidy(chances: Column) -> Column:
    """Clips to 0..1, since rounding error can take a chance just outside."""
    return np.asarray(np.clip(chances, 0, 1))
