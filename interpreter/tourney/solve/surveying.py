"""Explores a bout whose contestants are free to choose: each stage's start is a state."""

import math
from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from tourney.executor.batch import Batch, join
from tourney.executor.machine import Machine
from tourney.executor.numbers import Column
from tourney.model.expressions import VICTOR
from tourney.odds.exploring import SOURCE, Crowded, Explorer
from tourney.odds.probes import Probe, Sight
from tourney.odds.rows import MOST_ROWS, TooMany, fingerprints, observe
from tourney.solve.stages import Stage, find_stages
from tourney.solve.trees import Brancher, Tree, grow

_MOST_GAMES = 5_000
_MOST_LEAVES = 30_000_000
"""Over all the states in which both sides choose. It bounds the time that solving can take."""


@dataclass(frozen=True, eq=False)
class Game:
    """A state in which a stage begins."""

    stage: Stage
    row: Batch
    tree: Tree
    targets: Column
    """The state that each outcome leads to."""


class GameExplorer(Explorer):
    def __init__(
        self, machine: Machine, sight: Sight, free: Column, barred: Collection[str], usual: str
    ) -> None:
        driver = Brancher(free=free, barred=barred, usual=usual)
        super().__init__(machine, sight, [VICTOR], driver)
        self.context = replace(self.context, best=None)
        self.stages = find_stages(sight)
        self.rests |= self.stages.keys()
        self.games: dict[int, Game] = {}
        self._trees: dict[tuple[int, int, bytes], Tree] = {}
        self._probes: dict[tuple[int, int], list[Probe]] = {}
        self._leaves = 0

    def public(self, stage: Stage) -> list[Probe]:
        """The probes that tell a stage's states apart, and that the stage leaves as they are."""
        return [p for p in self.live[stage.start] if stage.made.isdisjoint(self.sight.columns(p))]

    def wave(self, queues: dict[int, list[Batch]]) -> dict[int, list[Batch]]:
        for at in queues.keys() & self.stages.keys():
            batch = join(queues.pop(at))
            try:
                self._open(self.stages[at], batch)
            except TooMany:
                raise Crowded(at, batch) from None
        return super().wave(queues)

    def _open(self, stage: Stage, batch: Batch) -> None:
        # What follows the last choice without dice is taken in too, which leaves fewer outcomes.
        end, after = stage.end, set[str]()
        if end not in self.rests:
            end, after = self.reach(stage.end, batch.without(stage.made), one_step=True)
        written = stage.made | after
        live = self.live_within(stage.start, end, written)[stage.start]
        probes = self._probes.setdefault((stage.start, end), list(live))
        rows, kinds, keys = fingerprints(batch, observe(batch, probes, self.machine.lexicon))
        for kind, key in enumerate(keys):
            if (stage.start, end, key) not in self._trees:
                tree = grow(self, stage, batch.take(rows[[kind]]), end, written)
                self._trees[stage.start, end, key] = tree
            tree, states = self._trees[stage.start, end, key], np.flatnonzero(kinds == kind)
            size = tree.outcomes.size
            self._leaves += len(tree.leaves[0]) * len(states)
            if (
                len(self.games) + len(states) > _MOST_GAMES
                or max(self._leaves, math.prod(tree.shape)) > _MOST_LEAVES
                or size * len(states) > MOST_ROWS
            ):
                raise TooMany
            whole = batch.without(written).take(states.repeat(size))
            whole.columns |= tree.outcomes.take(np.tile(np.arange(size), len(states))).columns
            targets = self.numbered(end, whole).reshape(len(states), size)
            for row, leads_to in zip(states, targets, strict=True):
                number = int(batch.full(batch.columns[SOURCE])[0, row])
                self.games[number] = Game(stage, batch.take(np.array([row])), tree, leads_to)
