"""Runs steps that see little of the state once for each kind of row that they can tell apart.

Say there are 400 rows, one for each pair of scores, and next comes `aim: {roll: d20}` with
`hit: {when: aim >= 15, add: {points: 1}}`. Splitting them would make 8,000 rows for one seat. But
neither step reads a score, so they are run on one row. That comes to two outcomes, +0 and +1, and
pairing each row with those makes 800.
"""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from tourney.analysis.statespace.budget import WORK, Budget
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.sharing.long_segments import narrow_end
from tourney.analysis.statespace.sharing.outcomes import OutcomeCache
from tourney.analysis.statespace.sharing.segments import Segment
from tourney.analysis.statespace.steps.splitting import Splitter
from tourney.analysis.statespace.steps.stepping import Live, Split, Stepper
from tourney.analysis.statespace.steps.tallying import Gains
from tourney.engine.columns.batch import Batch, everyone
from tourney.engine.dataflow.liveness import values_read
from tourney.engine.instructions.endings import Settle
from tourney.engine.instructions.flow import Focus
from tourney.engine.instructions.instruction import Fire
from tourney.engine.passes import Pass
from tourney.engine.runtime.machine import Machine
from tourney.model.expressions import Across, Expr

_SHARING = 4
"""A segment is long enough once each kind is shared by this many rows."""
_FEW_KINDS = 32
"""Up to this many kinds are cached for later turns, even if no rows share them yet."""
_MANY_ROWS = 200
_HARD_WORK = WORK / 30
"""Long segments cost an easy bout more than they save, so they wait until this much is spent."""
_MOST_TRIES = 2
_MOST_REPORTS = 5
"""Each step that is reported on can double the outcomes of a segment."""


def stepper_for(machine: Machine, plan: BoutPlan, driver: Splitter, allowed: Budget) -> Stepper:
    kind = SharingStepper if Pass.SEGMENT_SHARING in plan.passes else Stepper
    return kind(machine, plan, driver, allowed)


class SharingStepper(Stepper):
    def __init__(self, machine: Machine, plan: BoutPlan, driver: Splitter, allowed: Budget) -> None:
        super().__init__(machine, plan, driver, allowed)
        self._outcomes = OutcomeCache(self)
        self._running: set[tuple[int, int]] = set()
        """The segments that are being tried, one inside another."""

    def split_from(self, start: int, end: int, batch: Batch, live: Live) -> tuple[int, Split]:
        found = None
        few = 0 if self._running else _FEW_KINDS
        if batch.size == 1 and self._running:
            return super().split_from(start, end, batch, live)
        long_way = self._long_way(start, end, batch)
        for stop in (*long_way, *segment_ends(self.plan, start, end, batch)):
            if (start, stop) not in self._running:
                segment = self.plan.segment(start, stop, live[stop], blind=stop in long_way)
                found = self._outcomes.kinds_for(segment, batch)
                if len(found.rows) <= max(few, batch.size / _SHARING):
                    break
        if not found or len(found.rows) > max(few, batch.size / 2):
            return super().split_from(start, end, batch, live)
        return found.segment.end, self._outcomes.pairing(found, batch, self._tried)

    def _long_way(self, start: int, end: int, batch: Batch) -> list[int]:
        """An end beyond the usual ones, if the rows are many and the steps read little of them."""
        is_hard = batch.size >= _MANY_ROWS and self.budget.spent >= _HARD_WORK
        if not is_hard or Pass.LONG_SEGMENTS not in self.plan.passes:
            return []
        self.budget.spend(20 * batch.size)
        stop = narrow_end(self.plan, start, end, batch)
        return [stop] if stop > _furthest(self.plan, start, end, batch) else []

    def _tried(self, segment: Segment, samples: Batch) -> tuple[Batch, Gains]:
        self._running.add((segment.start, segment.end))
        numbers = np.arange(samples.size)
        tried = self.run(
            segment.start, segment.end, self.setting_out(samples, numbers), segment.live
        )
        self._running.remove((segment.start, segment.end))
        return tried, self.tallies.totals(np.ones(samples.size), numbers)


def segment_ends(plan: BoutPlan, start: int, end: int, batch: Batch) -> list[int]:
    """Where a segment from `start` might end, the furthest first."""
    instructions, alone = plan.program.instructions, plan.program.alone
    end = _furthest(plan, start, end, batch)
    found = set()
    if start in alone:
        seat = alone[start]
        past_seat, past_side = _ends_of_seat_and_side(plan, start, end, batch)
        found = {past_seat, past_side}
        # Finish one team before starting the next, so that its rows are merged first.
        if batch.sides.index(batch.sides[seat]) < seat and past_side in alone:
            end = past_side
    ahead = [at for at in sorted(plan.chances) if start <= at < end]
    # The first roll or choice of each later step.
    steps = [b for a, b in pairwise(ahead) if instructions[a].rule is not instructions[b].rule]
    found |= {end, *steps[:1], *[at for at in steps if not alone.get(at)][-_MOST_TRIES:]}
    return sorted(found - {start}, reverse=True)


def _ends_of_seat_and_side(plan: BoutPlan, start: int, end: int, batch: Batch) -> tuple[int, int]:
    """One seat runs `start` alone. Returns where its instructions end, and where its team's do."""
    instructions, alone = plan.program.instructions, plan.program.alone
    side, rest = batch.sides[alone[start]], range(start + 1, end)
    other_seats = (n for n in rest if n not in alone or isinstance(instructions[n], Focus))
    other_sides = (n for n in rest if n not in alone or batch.sides[alone[n]] != side)
    return next(other_seats, end), next(other_sides, end)


def _furthest(plan: BoutPlan, start: int, end: int, batch: Batch) -> int:
    """The first instruction that a segment from `start` should not include, or else `end`.

    A segment that changed a value which the rows already hold would have to be run for each such
    value, and little would be shared. A "shift" is an addition that does not read its counter.
    """
    liveness, instructions = plan.liveness, plan.program.instructions
    held, reports = plan.seen[start] & batch.columns.keys(), 0
    made, shifted, read = set[str](), set[str](), set[str]()
    for at in range(start, end):
        if at not in plan.needed:
            continue
        shifts, changes = _shifts_and_changes(plan, at)
        read.update(value.name for effect in liveness.effects[at] for value in values_read(effect))
        if isinstance(instructions[at], Fire):
            reports += 1
        if (
            _holds_any(batch, changes & held, plan.program.alone.get(at))
            or changes & liveness.rules.counters.keys()
            or (shifted | shifts) & read
            or (shifts and not _worth_shifting(plan, made, at, end))
            or (at in plan.chances and reports > _MOST_REPORTS)
        ):
            return at
        made.update(liveness.gives(at))
        shifted |= shifts
    return end


def _shifts_and_changes(plan: BoutPlan, at: int) -> tuple[set[str], set[str]]:
    """The counters that the instruction shifts, and the columns that it changes in other ways."""
    effects = plan.liveness.effects[at]
    shifts = {name for effect in effects if effect.shifts for name in effect.adds}
    changes = {name for effect in effects for name in (*effect.gives, *effect.adds)} - shifts
    if isinstance(plan.program.instructions[at], Settle):
        changes |= plan.liveness.changes(at)
    return shifts, changes


def _holds_any(batch: Batch, names: Iterable[str], seat: int | None) -> bool:
    """Whether any row has a value in one of these columns, for `seat` or, if None, any seat."""
    for name in names:
        missing = batch.missing(name)
        if not everyone(missing if seat is None else missing[seat % len(missing)]):
            return True
    return False


def _worth_shifting(plan: BoutPlan, made: set[str], at: int, end: int) -> bool:
    """Whether to extend a segment past a shift: yes if the shift reads across all the seats, or if
    values that the segment has `made` are still needed later."""
    probes = (probe for effect in plan.liveness.effects[at] for probe in effect.reads)
    parts = (part for probe in probes if isinstance(probe, Expr) for part in probe.walk())
    return any(isinstance(part, Across) for part in parts) or _outlive(plan, made, at, end)


def _outlive(plan: BoutPlan, values: set[str], at: int, end: int) -> bool:
    """Whether any of them is still wanted at the next roll or choice."""
    later = min((n for n in plan.chances if at < n < end), default=None)
    return later is not None and bool(
        plan.liveness.affected(plan.live[later], values, plan.liveness.doers(at))
    )
