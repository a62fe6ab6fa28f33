"""Finds the states whose phases would grow the same tree, so that it is grown only once.

In shut-the-box each player picks tiles that add up to their throw. The step reads all their tiles,
so every state looks different to it. Yet whoever has thrown a 3 and still has the 1, 2 and 3 is
offered the same two options, whatever else they have. To find that out, the phase is run for all
the states in one batch, which costs about as much as growing a few trees.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tourney.analysis.solve.phase.branching import OPTION, USUAL, Brancher
from tourney.analysis.solve.phase.infosets import seen_by
from tourney.analysis.solve.phase.phases import Phase
from tourney.analysis.statespace.budget import BATCH_BYTES, row_size
from tourney.analysis.statespace.sharing.segments import Segment
from tourney.analysis.statespace.steps.rows import SOURCE, WEIGHT, cells_of, keys_of, observe
from tourney.analysis.statespace.steps.stepping import Stepper
from tourney.engine.columns.batch import ZERO, Batch
from tourney.engine.columns.grouping import TooManyRows, classes
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import mix

_PATH = "@path"
"""The column with a digest of all that has been seen and chosen on the way to a leaf."""
_MOST_LEAVES = 200
"""For each state, on average. Larger trees are as quick to grow as to try."""
_AT_ONCE = 2_000


def tree_digests(stepper: Stepper, phase: Phase, states: Batch, segment: Segment) -> Column | None:
    """A number for each state, equal for those with equal trees. None if the trees are large."""
    rows = np.arange(states.size)
    try:
        # One state goes first, to find out cheaply whether they are.
        parts = np.split(rows, range(1, states.size, _AT_ONCE))
        return np.concatenate([_digests(stepper, phase, states.take(p), segment) for p in parts])
    except TooManyRows:
        return None


def _digests(stepper: Stepper, phase: Phase, states: Batch, segment: Segment) -> Column:
    leaves = _leaves(stepper, phase, states, segment.end)
    written = observe(leaves, [WEIGHT, *segment.written], stepper.machine.codec)
    paths = _followed_by(leaves, list(written))[0].view(np.uint64)
    # Which leaves have the same outcome is part of the tree, and can depend on the state.
    sources = cells_of(leaves, SOURCE)[0]
    kinds = stepper.sorter.kinds(leaves, segment.live[segment.end])[1]
    rows, outcomes = classes(leaves.size, [sources[None], kinds[None]])
    return _summed(sources[rows], _summed(outcomes, paths))


def _leaves(stepper: Stepper, phase: Phase, states: Batch, end: int) -> Batch:
    """Takes every roll and choice, as `tree_builder.py` does."""
    assert isinstance(stepper.driver, Brancher)
    driver, codec = replace(stepper.driver, in_phase=True), stepper.machine.codec
    context = replace(stepper.context, driver=driver, most_cells=BATCH_BYTES / 4)
    batch = stepper.setting_out(states, np.arange(states.size))
    batch.columns[_PATH] = np.zeros((1, 1), np.int64)
    for at in range(phase.start, end):
        driver.most_rows = min(_MOST_LEAVES * states.size, BATCH_BYTES / row_size(batch))
        if not (view := phase.views.get(at)):
            ((_, batch),) = stepper.step(at, batch, context)
            continue
        for seat, asks in enumerate(batch.full(batch.columns[view.mask] & driver.free)):
            seen = seen_by(batch, view, seat, codec)
            batch.columns[_PATH] = _followed_by(batch, [asks * each for each in seen])
        ((_, batch),) = stepper.step(at, batch, context)
        assert view.step.decision is not None
        asked = batch.full(batch.columns[view.mask] & driver.free)
        chosen = [batch.columns.get(name, ZERO) for name in (OPTION, USUAL)]
        chosen += observe(batch, view.step.decision.names, codec)
        batch.columns[_PATH] = _followed_by(batch, [asked, *(asked * each for each in chosen)])
    return batch


def _followed_by(batch: Batch, seen: Sequence[Column]) -> Column:
    """Each row's path, with something more that it has seen."""
    rows, kinds = classes(batch.size, seen)
    digests = np.frombuffer(b"".join(keys_of(batch, [ZERO, *seen], rows)), np.uint64)[::2]
    return np.asarray(mix(batch.columns[_PATH].view(np.uint64), digests[kinds])).view(np.int64)


def _summed(groups: Column, digests: Column) -> Column:
    """One digest for each group, in which the order of its members does not matter."""
    totals = np.zeros(groups.max() + 1, np.uint64)
    np.add.at(totals, groups, digests)
    return np.asarray(mix(totals, np.ones(1, np.uint64)))
