"""Builds a phase's tree by running it.

It starts from one row, and takes every roll and every option. If both seats roll a d2 and then bet
or fold, the row becomes 4 rows and then 16. At the decision, rows that look the same to a seat form
one infoset, so each seat has 2 infosets and 4 new sequences. Every row records the last sequence of
each seat, and the rows at the end are the tree's leaves.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from tourney.analysis.solve.phase.branching import OPTION, USUAL, Brancher
from tourney.analysis.solve.phase.infosets import infoset_keys, private_view
from tourney.analysis.solve.phase.phases import Observation, Phase
from tourney.analysis.solve.phase.trees import SEQUENCE, Level, Side, Tree
from tourney.analysis.statespace.budget import BATCH_BYTES, row_size
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.sharing.segments import Segment
from tourney.analysis.statespace.steps.rows import WEIGHT, cells_of, only, weights
from tourney.analysis.statespace.steps.stepping import Stepper
from tourney.engine.columns.batch import NO, ZERO, Batch, join, unset
from tourney.engine.columns.grouping import TooManyRows, classes
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.seat_serialization import taken_alone
from tourney.engine.drivers.sampling import mix
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.flow import FOCUS, Branch
from tourney.engine.instructions.probes import Probes
from tourney.engine.passes import Pass
from tourney.engine.runtime.program import Program
from tourney.model.steps import Group

_INFOSET = "@infoset"
_MOST_TURNS, _MOST_LEAVES, _MOST_SEQUENCES = 100, 500_000, 75_000


class NoLastTurn(Exception):
    """A loop seems able to go round for ever, so its tree has no end."""

    def __init__(self, loop: Group) -> None:
        self.loop = loop


def grow(stepper: Stepper, phase: Phase, row: Batch, segment: Segment) -> Tree:
    sides, plan, end = (Side(), Side()), stepper.plan, segment.end
    batch = stepper.setting_out(row, np.zeros(1, int))
    batch.columns[SEQUENCE] = ZERO
    at, alone = _own_part(plan, phase, end)
    if alone:
        batch = _side_by_side(
            stepper, phase, sides, batch, plan.segment(phase.start, at, segment.live[at]), alone
        )
    batch = _branched(stepper, phase, sides, batch, range(at, end), plan.program)
    tree = _finished(stepper, sides, batch, segment.live[end])
    return replace(tree, outcomes=only(tree.outcomes, segment.written))


def grow_remembered(stepper: Stepper, phase: Phase, row: Batch) -> Tree:
    """For a phase with a memory, which may have loops. Its outcomes are whole rows."""
    assert phase.memory is not None
    sides, program = (Side(), Side()), stepper.plan.program
    batch = phase.memory.cleared(stepper.setting_out(row, np.zeros(1, int)))
    batch.columns[SEQUENCE] = ZERO
    queues = {phase.start + 1: [batch]}
    while (at := min(queues)) < phase.end:
        batch, each = join(queues.pop(at)), program.instructions[at]
        if isinstance(each, Branch):
            if batch.columns[each.rule.name].max() > _MOST_TURNS and not each.rule.times:
                raise NoLastTurn(each.rule)
            parts = stepper.step(at, batch)
        else:
            parts = [(at + 1, _branched(stepper, phase, sides, batch, range(at, at + 1), program))]
        for target, part in parts:
            queues.setdefault(target, []).append(part)
        leaves = sum(part.size for waiting in queues.values() for part in waiting)
        if leaves > _MOST_LEAVES or sides[0].size + sides[1].size > _MOST_SEQUENCES:
            raise TooManyRows
    tree = _finished(stepper, sides, join(queues[at]), stepper.plan.live[at])
    return replace(tree, outcomes=tree.outcomes.without({SEQUENCE, *phase.memory.digests}))


def _finished(stepper: Stepper, sides: tuple[Side, Side], batch: Batch, live: Probes) -> Tree:
    rows, outcome = stepper.sorter.kinds(batch, live)
    lines, chance = list(cells_of(batch, SEQUENCE)), weights(batch)
    for seat, side in enumerate(sides):
        kept = _condensed(side, lines[seat], lines[1 - seat], outcome, chance)
        lines = [
            side.kinds[line[kept]] if n == seat else line[kept] for n, line in enumerate(lines)
        ]
        outcome, chance = outcome[kept], chance[kept]
    return Tree(sides, batch.take(rows), (lines[0], lines[1], outcome, chance))


@lru_cache(maxsize=256)
def _own_part(plan: BoutPlan, phase: Phase, end: int) -> tuple[int, Program | None]:
    """If neither side sees anything of the other in the phase, each can be run alone. Returns the
    instruction at which that stops and the program to run, or else the phase's start and None."""
    sees_other = any(view.common or view.peeks or view.told for view in phase.views.values())
    if sees_other or Pass.SEAT_SERIALIZATION not in plan.passes:
        return phase.start, None
    stop, program = taken_alone(plan.program, Assumptions(plan.liveness.rules), phase.start, end)
    return (stop, program) if stop >= phase.end else (phase.start, None)


def _side_by_side(
    stepper: Stepper,
    phase: Phase,
    sides: tuple[Side, Side],
    row: Batch,
    segment: Segment,
    program: Program,
) -> Batch:
    """Runs each side alone, merges its rows that end alike, and then pairs the two sides' rows."""
    found, mask = [], stepper.plan.program.instructions[phase.start].mask
    for seat, side in enumerate(sides):
        batch = replace(row, columns=row.columns | {FOCUS: row.columns[mask] & (row.seats == seat)})
        batch = _branched(stepper, phase, sides, batch, range(phase.start, segment.end), program)
        probes = stepper.plan.liveness.affected(
            segment.live[segment.end], segment.written, 1 << seat
        )
        own, outcome = cells_of(batch, SEQUENCE)[seat], stepper.sorter.kinds(batch, probes)[1]
        kept = np.flatnonzero(_condensed(side, own, 0 * own, outcome, weights(batch)))
        rows, same = classes(len(kept), [own[None, kept], outcome[None, kept]])
        found.append(batch.without(stepper.plan.spent[segment.end]).take(kept[rows]))
        found[-1].columns[WEIGHT] = np.bincount(same, weights(batch)[kept])[None]
    return _crossed(row.without(segment.written), found, {SEQUENCE, *segment.written})


def _crossed(row: Batch, parts: list[Batch], names: set[str]) -> Batch:
    """Every row of one seat's part with every row of the other's, for the columns in `names`."""
    names = names & (parts[0].columns.keys() | parts[1].columns.keys())
    if parts[0].size * parts[1].size * 16 * (len(names) + 1) > BATCH_BYTES:
        raise TooManyRows
    picks = np.indices([part.size for part in parts]).reshape(2, -1)
    both = Batch(row.sides, picks.shape[1], row.columns)
    both.columns[WEIGHT] = np.outer(*map(weights, parts)).reshape(1, -1)

    def stacked(columns: list[Column]) -> Column:
        return np.stack([parts[seat].full(columns[seat])[seat, picks[seat]] for seat in (0, 1)])

    for name in names:
        both.columns[name] = stacked([part.columns.get(name, NO) for part in parts])
        if (marks := stacked([part.missing(name) for part in parts])).any():
            both.columns[unset(name)] = marks
    return both


def _branched(
    stepper: Stepper,
    phase: Phase,
    sides: tuple[Side, Side],
    batch: Batch,
    steps: range,
    program: Program,
) -> Batch:
    """Takes every roll and choice, and gives the sides a level for each decision."""
    assert isinstance(stepper.driver, Brancher)
    driver, codec = replace(stepper.driver, in_phase=True), stepper.machine.codec
    context = replace(stepper.context, driver=driver, most_cells=BATCH_BYTES / 4)
    for at in steps:
        view, driver.most_rows = phase.views.get(at), BATCH_BYTES / row_size(batch)
        mask = program.instructions[at].mask
        asked = batch.full(batch.columns[mask] & driver.free) if view else NO
        if not view or not asked.any():
            ((_, batch),) = stepper.step(at, batch, context, program)
            continue
        found = [_infosets(batch, view, seat, asked[seat], codec) for seat in range(2)]
        batch.columns[_INFOSET] = np.stack([numbers for numbers, _ in found])
        ((_, batch),) = stepper.step(at, batch, context, program)
        number = sides[0].size + sides[1].size
        lines = [
            _add_level(sides[n], batch, view, n, found[n][1], stepper, number) for n in range(2)
        ]
        batch.columns[SEQUENCE] = np.stack(lines)
        batch = batch.without([_INFOSET, OPTION, USUAL])
    return batch


def _infosets(
    batch: Batch, view: Observation, seat: int, asked: Column, codec: ValueCodec
) -> tuple[Column, Batch]:
    """Each row's infoset, or -1 if the seat is not asked; and a row for each infoset."""
    numbers, some = np.full(batch.size, -1), batch.take(np.flatnonzero(asked))
    if not some.size:
        return numbers, some
    seen = [*private_view(some, view, seat, codec), cells_of(some, SEQUENCE)[seat][None]]
    rows, numbers[asked] = classes(some.size, seen)
    return numbers, some.take(rows)


def _add_level(
    side: Side,
    batch: Batch,
    view: Observation,
    seat: int,
    each: Batch,
    stepper: Stepper,
    number: int,
) -> Column:
    """Numbers the seat's new sequences, and returns each row's. `each` has a row per infoset."""
    before, codec = cells_of(batch, SEQUENCE)[seat], stepper.machine.codec
    if not each.size:
        return np.asarray(before)
    infoset, option, usual = (cells_of(batch, name)[seat] for name in (_INFOSET, OPTION, USUAL))
    alike, distinct = infoset_keys(each, view, seat, codec)
    keys = [distinct[kind] for kind in alike]
    decision = view.step.decision
    assert decision is not None
    rows, kinds = classes(batch.size, [infoset[None], (option * (infoset >= 0))[None]])
    unasked = int(infoset[rows[0]] < 0)
    rows = rows[unasked:]
    stepper.budget.spend(1_000 * len(rows) * len(decision.names), calls=40)
    lines = (
        [codec.decode(cell, type.kind) for cell in cells_of(batch, name)[seat, rows].tolist()]
        for name, type in decision.gives().items()
    )
    values = list(zip(*lines, strict=True))
    bounds = side.size + np.searchsorted(infoset[rows], np.arange(len(keys) + 1))
    parents = cells_of(each, SEQUENCE)[seat]
    level = Level(
        view, keys, each, parents, bounds, option[rows], values, (option == usual)[rows], number
    )
    side.levels.append(level)
    side.size += len(rows)
    return np.asarray(np.where(infoset < 0, before, kinds - unasked + bounds[0]))


def _condensed(side: Side, own: Column, other: Column, outcome: Column, chance: Column) -> Column:
    """Groups a side's sequences into kinds, merging any kinds that it has already. Returns a mask
    of the leaves to keep, which are those of one sequence of each kind."""
    totals = np.bincount(own, chance, side.size)
    # Two sequences are alike if they agree on two random averages over their leaves.
    noise = mix(other.astype(np.uint64) << np.uint64(32), outcome).view(np.uint32).reshape(-1, 2)
    divisor = np.where(totals, totals, 1)
    marks = [np.bincount(own, chance * line, side.size) / divisor for line in noise.T]
    firsts, kinds = classes(side.size, [np.round(np.array(marks), 1), totals[None] > 0])
    scales = totals / np.where(totals, totals[firsts][kinds], 1)
    if side.examples is not None:
        stand_ins = side.examples[side.kinds]
        kinds, scales = kinds[stand_ins], side.scales * scales[stand_ins]
    side.kinds, side.scales, side.examples = kinds, scales, firsts
    return np.isin(own, firsts)
