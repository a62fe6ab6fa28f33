"""Takes weighted rows through straight runs of instructions. Each roll or choice splits them.

For `aim: {roll: d20}` and then `hit: {when: aim >= 15, ...}`, one seat's row of weight 1 splits
into 20 rows of weight 0.05. Before the next roll, rows that no later step can tell apart are
merged. If `aim` is not read again, that leaves a miss of weight 0.7 and a hit of weight 0.3.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tourney.analysis.statespace import budget
from tourney.analysis.statespace.budget import Budget, OverBudget, fitting, row_size
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.steps.expression_costs import effort_of, rate_of
from tourney.analysis.statespace.steps.row_merging import RowSorter, merged, without_light_rows
from tourney.analysis.statespace.steps.rows import SOURCE, WEIGHT
from tourney.analysis.statespace.steps.splitting import Splitter
from tourney.analysis.statespace.steps.tabulation import TabulatingContext
from tourney.analysis.statespace.steps.tallying import Tallies
from tourney.engine.columns.batch import ROW, ZERO, Batch, anyone, everyone, join
from tourney.engine.columns.grouping import TooManyRows, classes
from tourney.engine.columns.numbers import Column, subtract
from tourney.engine.dataflow.overflows import check_modest
from tourney.engine.instructions.changes import Add
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.flow import Turn, taking
from tourney.engine.instructions.instruction import Context, Fire
from tourney.engine.instructions.lists import ChangeList, DrawEntries
from tourney.engine.instructions.probes import Probe, Probes
from tourney.engine.passes import Pass
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import Program
from tourney.model.steps import Group

Pause = Callable[[int, Batch, Column], Batch]
"""Takes an instruction's index, merged rows and each row's kind. Returns the rows to continue."""
Split = Callable[[Column, float], Batch]
"""Splits some of the rows, or raises TooManyRows if they would take more than so many bytes."""
Live = Sequence[Probes] | Mapping[int, Probes]

_BITS = 30


class UnevenLoop(Exception):
    """Someone sat out a turn of a loop in which everyone was assumed to take every turn."""


class TooManyStates(Exception):
    def __init__(self, at: int, batch: Batch) -> None:
        self.at, self.batch = at, batch


class Stepper:
    def __init__(self, machine: Machine, plan: BoutPlan, driver: Splitter, allowed: Budget) -> None:
        self.machine, self.plan, self.driver, self.budget = machine, plan, driver, allowed
        self.context = replace(machine.context(driver), narrates=True)
        driver.spend = allowed.spend
        watched = plan.liveness.assumed.watched
        self.bits = {rule: divmod(n, _BITS) for n, rule in enumerate(watched)}
        self.fired = [f"@fired {word}" for word in range(len(self.bits) // _BITS + 1)]
        """The columns with a bit for each rule that a seat has taken since it set out."""
        tables = Pass.TABULATION in plan.passes
        self.sorter = RowSorter(
            plan.changing, machine.codec, allowed, plan.liveness.assumed.seats, tables
        )
        if tables:
            self.context = TabulatingContext.like(self.context, self.sorter.charge)
        self.tallies = Tallies(allowed)
        self.largest = 0
        """The most bytes that a batch has taken, since an explorer last set this to 0."""
        self.cut_short = False
        """Whether an explorer has left some states as too unlikely to follow up."""

    def setting_out(self, batch: Batch, numbers: Column) -> Batch:
        """Resets the rows to weight 1 with no rules fired, and makes `numbers` their sources."""
        batch.columns |= {WEIGHT: np.ones((1, 1)), SOURCE: numbers[None], ROW: ZERO}
        batch.columns |= dict.fromkeys(self.fired, np.zeros((1, 1), np.int32))
        return batch

    def step(
        self, at: int, batch: Batch, context: Context | None = None, program: Program | None = None
    ) -> list[tuple[int, Batch]]:
        """One instruction, and where each part of the batch goes next."""
        program, assumed = program or self.plan.program, self.plan.liveness.assumed
        if at not in self.plan.needed:
            return [(at + 1, batch)]
        instruction = program.instructions[at]
        parts = self.machine.advance(program, at, batch, context or self.context, None)
        after = fitting(parts[0][1])
        if after is not batch and not isinstance(instruction, Fire):
            effort = self._effort(at, self.sorter.tabulates(batch))
            rate = 1 if at in self.plan.chances else rate_of(self._reads(at))
            self.budget.spend(after.size * len(after.sides) * effort * rate, effort)
        if assumed.modest:
            check_modest(assumed.modest & self.plan.liveness.changes(at), after)
        match instruction:
            case Fire(rule=rule) if rule and rule.name in self.bits:
                word, bit = self.bits[rule.name]
                took = batch.columns[instruction.mask] * np.int32(1 << bit)
                after.columns[self.fired[word]] = after.columns[self.fired[word]] | took
            case Add(change=change) if change.name in assumed.tallies and after is not batch:
                gain = subtract(after.columns[change.name], batch.columns[change.name])
                self.tallies.note(change.name, batch, gain)
            case Turn(rule=Group() as loop) if assumed.is_even(loop):
                if at not in program.alone and not everyone(after.columns[taking(loop)]):
                    raise UnevenLoop(loop.name)
        return parts

    def _reads(self, at: int) -> tuple[Probe | None, ...]:
        return tuple(probe for effect in self.plan.liveness.effects[at] for probe in effect.reads)

    def _effort(self, at: int, tables: bool) -> int:
        # What is worked out for each option of a decision has no table.
        tables &= not isinstance(self.plan.program.instructions[at], Decide)
        entries = len(self.machine.codec.entries)
        moves = isinstance(self.plan.program.instructions[at], DrawEntries | ChangeList)
        return (
            1
            + moves * (10 + entries)
            + effort_of(self._reads(at), entries, self.plan.liveness.assumed.seats, tables)
        )

    def run(
        self,
        at: int,
        end: int,
        batch: Batch,
        live: Live,
        pause: Pause | None = None,
        roughly: bool = False,
    ) -> Batch:
        """From `at` up to `end`, with no branch between. Raises TooManyStates.

        `roughly` is for rows that will be merged again, and is as for `RowSorter.kinds`.
        """
        # An explorer's rows are merged before their next roll, so only new rows need it here.
        untidy = not pause
        try:
            while at < end and batch.size:
                if not self._by_chance(at, batch):
                    ((at, batch),) = self.step(at, batch)
                elif (batch := self._merged(at, batch, live[at], pause)).size:
                    after, split = self.split_from(at, end, batch, live)
                    untidy = True
                    at, batch, whole = self._taken(split, batch, after, end, live)
                    self.largest = max(self.largest, budget.size_of(batch))
                    if at == end and not whole:
                        return batch
            return (
                self._merged(end, batch, live[end], None, roughly)
                if batch.size and untidy
                else batch
            )
        except (TooManyRows, OverBudget):
            raise TooManyStates(min(at, end - 1), batch) from None

    def _by_chance(self, at: int, batch: Batch) -> bool:
        instruction = self.plan.program.instructions[at]
        return at in self.plan.chances and anyone(batch.columns[instruction.mask])

    def _merged(
        self, at: int, batch: Batch, probes: Probes, pause: Pause | None, roughly: bool = False
    ) -> Batch:
        if batch.size == 1:
            return batch
        batch = batch.without(self.plan.spent[at])
        kinds = self.sorter.kinds(batch, probes, roughly)[1]
        if Pass.ROW_MERGING in self.plan.passes:
            batch, kinds = merged(batch, kinds, [SOURCE, *self.fired])
        if Pass.LIGHT_ROW_REMOVAL in self.plan.passes:
            batch, kinds = without_light_rows(batch, kinds)
        return pause(at, batch, kinds) if pause else batch

    def split_from(self, start: int, end: int, batch: Batch, live: Live) -> tuple[int, Split]:
        """How to take the roll or choice at `start`, and where the rows will then stand."""
        return start + 1, partial(self._each, start, batch)

    def taken(self, split: Split, batch: Batch, end: int, live: Live) -> tuple[int, Batch]:
        """Applies a split after which the rows stand at `end`."""
        return self._taken(split, batch, end, end, live)[:2]

    def _taken(
        self, split: Split, batch: Batch, at: int, end: int, live: Live
    ) -> tuple[int, Batch, bool]:
        """Applies a split. Returns the next instruction, the rows, and whether they were split all
        at once. If too large, each part is run on to the next roll, and merged there."""
        parts = _in_parts(batch, split)
        first = next(parts)
        if first.whole:
            return at, first.batch, True
        stop = min((n for n in self.plan.chances if at <= n < end), default=end)
        # Rows from different sources never merge, so such parts have little in common.
        apart = len(classes(batch.size, [batch.columns[SOURCE]])[0]) > batch.size / 2 > 1
        found = self.run(at, stop, first.batch, live, roughly=not apart)
        waiting: list[Batch] = []
        for part in parts:
            waiting.append(self.run(at, stop, part.batch, live, roughly=not apart))
            if apart:
                _check_room([found, *waiting])
            elif sum(each.size for each in waiting) > found.size:
                found = self._merged(stop, _joined([found, *waiting]), live[stop], None, True)
                waiting = []
        found = _joined([found, *waiting])
        if stop == end and not apart:
            found = self._merged(stop, found, live[stop], None)
        return stop, found, False

    def _each(self, at: int, batch: Batch, rows: Column, room: float) -> Batch:
        self.driver.most_rows = room / row_size(batch)
        some = batch if len(rows) == batch.size else batch.take(rows)
        return self.step(at, some, replace(self.context, most_cells=room / 8))[0][1]


class _Part(NamedTuple):
    batch: Batch
    whole: bool


def _in_parts(batch: Batch, split: Split) -> Iterator[_Part]:
    pending = [np.arange(batch.size)]
    while pending:
        rows = pending.pop()
        room = budget.batch_bytes() if len(rows) == 1 else budget.COMFORTABLE_BYTES
        try:
            part = split(rows, room)
        except TooManyRows:
            if len(rows) == 1:
                raise
            pending += np.array_split(rows, 2)[::-1]
        else:
            yield _Part(part, len(rows) == batch.size)


def _check_room(batches: Sequence[Batch]) -> None:
    if sum(map(budget.size_of, batches)) > budget.batch_bytes():
        raise TooManyRows


def _joined(batches: Sequence[Batch]) -> Batch:
    _check_room(batches)
    return join(batches)
