"""Explores a bout whose contestants are free to choose: each phase's start is a state.

Say each round both choose a stance, and the first to 2 hits wins. The scores 0-0, 1-0, 0-1 and 1-1
are four states. Each is a `Subgame`: a tree of the round's choices and dice, and the state that
each outcome leads to. States that the round's steps cannot tell apart share one tree, as do
those in which they turn out to do the same (`like_trees.py`).
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from tourney.analysis.solve.phase.branching import Brancher
from tourney.analysis.solve.phase.like_trees import tree_digests
from tourney.analysis.solve.phase.phases import GamePlan, Phase
from tourney.analysis.solve.phase.refusals import too_long
from tourney.analysis.solve.phase.tree_builder import NoLastTurn, grow, grow_remembered
from tourney.analysis.solve.phase.trees import Tree
from tourney.analysis.statespace.budget import (
    BATCH_BYTES,
    WORK,
    Budget,
    OverBudget,
    row_size,
    size_of,
)
from tourney.analysis.statespace.explorer import Explorer
from tourney.analysis.statespace.sharing.segment_sharing import segment_ends, stepper_for
from tourney.analysis.statespace.sharing.segments import Segment
from tourney.analysis.statespace.steps.rows import SOURCE, cells_of, fingerprints
from tourney.analysis.statespace.steps.stepping import TooManyStates
from tourney.engine.columns.batch import Batch, join
from tourney.engine.columns.grouping import TooManyRows, paired
from tourney.engine.columns.numbers import Column
from tourney.engine.passes import Pass
from tourney.engine.runtime.machine import Machine, Queues

_GAME = 100_000
"""The work of solving a game, apart from that of its leaves."""
_SOLVING = 8 * WORK
"""The budget for solving all the games. It can be large, because their cost is estimated before any
is solved, so a refusal still comes quickly."""
_FEW_TREES, _MANY_TREES = 10, 100
"""A few are grown without more ado. With many, it is worth ending them at the last choice."""


class _Kinds(NamedTuple):
    """One state of each kind, the kind of every state, and a key for each kind."""

    rows: Column
    kinds: Column
    keys: list[bytes]


@dataclass(frozen=True, eq=False)
class Subgame:
    """A state in which a phase begins."""

    phase: Phase
    rows: Batch
    number: int
    """Which of `rows` it is."""
    tree: Tree
    targets: Column
    """The state that each outcome leads to."""

    @property
    def row(self) -> Batch:
        return self.rows.take(np.array([self.number]))


class GameExplorer(Explorer):
    least_to_pause = math.inf

    def __init__(
        self,
        machine: Machine,
        plan: GamePlan,
        free: Column,
        barred: Collection[str],
        budget: Budget,
    ) -> None:
        usual = str(plan.liveness.rules.columns.tactic.default)
        self.driver = Brancher(free=free, barred=barred, usual=usual)
        super().__init__(stepper_for(machine, plan, self.driver, budget))
        self.stepper.context = replace(self.stepper.context, best=None)
        self.game_plan, self.phases, self.public = plan, plan.phases, plan.public
        self.rests |= self.phases.keys()
        self.games: dict[int, Subgame] = {}
        self._solving = Budget(_SOLVING)
        self._trees: dict[tuple[int, int, bytes], Tree] = {}

    def underrated(self) -> bool:
        """Every choice counts as certain, so no state's chance has been put too low."""
        return False

    def wave(self, queues: Queues) -> Queues:
        for at in queues.keys() & self.phases.keys():
            batch = join(queues.pop(at))
            if self.phases[at].memory:
                self._open_remembered(self.phases[at], batch)
                continue
            try:
                self._open(self.phases[at], batch)
            except (TooManyRows, OverBudget):
                raise TooManyStates(at, batch) from None
        return super().wave(queues)

    def _open_remembered(self, phase: Phase, batch: Batch) -> None:
        """As `_open`, but each state has a tree of its own."""
        try:
            for row, number in enumerate(cells_of(batch, SOURCE)[0].tolist()):
                tree = grow_remembered(self.stepper, phase, batch.take(np.array([row])))
                sequences = sum(side.size for side in tree.sides)
                self._solving.spend(_GAME + 10 * len(tree.leaves[0]) + 2 * sequences**2)
                levels = (level for side in tree.sides for level in side.levels)
                kept = sum(size_of(level.rows) for level in levels) + size_of(tree.outcomes)
                self.budget.keep(kept + sum(part.nbytes for part in tree.leaves))
                targets = self.numbered(phase.end, tree.outcomes, likely=1)
                self.games[number] = Subgame(phase, batch, row, tree, targets)
        except (TooManyRows, OverBudget):
            raise too_long(self.program, phase, self.liveness.rules) from None
        except NoLastTurn as endless:
            raise too_long(self.program, phase, self.liveness.rules, endless.loop) from None

    def _segment_for(self, phase: Phase, batch: Batch) -> Segment:
        """The instructions that the phase's tree covers."""
        # Including the dice-free steps after the last choice leaves fewer outcomes.
        plan, end = self.plan, phase.end
        limit = min(n for n in (*plan.breaks, *plan.chances, *self.rests) if n >= end)
        end = max([end, *segment_ends(plan, end, limit, batch.without(phase.made))])
        segment = plan.segment(phase.start, end, self.live[end])
        if segment.in_part or segment.shifted:
            # A tree's outcomes are copied to each state whole, so they must be whole columns.
            return plan.segment(phase.start, phase.end, self.live[phase.end])
        return segment

    def _open(self, phase: Phase, batch: Batch) -> None:
        """Makes a Subgame of each row, and numbers the states that its outcomes lead to."""
        segment, (rows, kinds, keys) = self._sorted(phase, batch)
        self.budget.keep(size_of(batch))
        trees = []
        for row, key, states in zip(rows, keys, np.bincount(kinds).tolist(), strict=True):
            if (tree := self._trees.get((phase.start, segment.end, key))) is None:
                tree = grow(self.stepper, phase, batch.take(np.array([row])), segment)
                self._trees[phase.start, segment.end, key] = tree
                self.budget.keep(sum(part.nbytes for part in tree.leaves) + size_of(tree.outcomes))
            size, payoffs = tree.outcomes.size, math.prod(tree.shape)
            self._solving.spend(states * (_GAME + 10 * len(tree.leaves[0]) + 100 * payoffs))
            self.budget.spend(states * 20 * size)
            self.budget.keep(states * (500 + 8 * (size + sum(s.size for s in tree.sides))))
            if tree.is_sparse:
                raise TooManyRows
            trees.append(tree)
        outcomes = join([tree.outcomes for tree in trees])
        sizes = np.array([tree.outcomes.size for tree in trees])
        row_bytes = row_size(batch) + row_size(outcomes)
        at_once = max(1, BATCH_BYTES // 4 // (int(sizes.max()) * row_bytes))
        for some in np.split(kinds.argsort(kind="stable"), range(at_once, batch.size, at_once)):
            states, ways = paired(kinds[some], sizes)
            whole = batch.without(segment.written).take(some[states])
            whole.columns |= outcomes.take(ways).columns
            targets = self.numbered(segment.end, whole, likely=1)
            numbers = cells_of(batch, SOURCE)[0, some].tolist()
            by_state = np.split(targets, sizes[kinds[some]].cumsum()[:-1])
            for number, row, leads_to in zip(numbers, some.tolist(), by_state, strict=True):
                self.games[number] = Subgame(phase, batch, row, trees[kinds[row]], leads_to)

    def _sorted(self, phase: Phase, batch: Batch) -> tuple[Segment, _Kinds]:
        """The instructions that the trees are to cover, and the states that can share a tree."""
        segment = self._segment_for(phase, batch)
        found = self._kinds(phase, batch, segment)
        if len(found.keys) > _MANY_TREES and segment.end > phase.end:
            # What is done with a choice, such as taking it from a list, can tell more states apart.
            shorter = self.plan.segment(phase.start, phase.end, self.live[phase.end])
            if 2 * len((fewer := self._kinds(phase, batch, shorter)).keys) < len(found.keys):
                return shorter, fewer
        return segment, found

    def _kinds(self, phase: Phase, batch: Batch, segment: Segment) -> _Kinds:
        """States are of one kind if the segment cannot tell them apart, or does alike in both."""
        seen = self.stepper.sorter.seen(batch, segment.live[phase.start])
        if Pass.SEGMENT_SHARING not in self.plan.passes:
            return _Kinds(*fingerprints(batch, [*seen, batch.columns[SOURCE]]))
        rows, kinds, keys = fingerprints(batch, seen)
        if sum((phase.start, segment.end, key) not in self._trees for key in keys) > _FEW_TREES:
            digests = tree_digests(self.stepper, phase, batch.take(rows), segment)
            if digests is not None:
                distinct, firsts, same = np.unique(digests, return_index=True, return_inverse=True)
                return _Kinds(rows[firsts], same[kinds], [each.tobytes() for each in distinct])
        return _Kinds(rows, kinds, keys)
