"""Solved strategies in a lookup table, so that the ordinary executor can play them.

A lookup has two steps. The public state as the phase began (say, a score of 1-0) picks a solved
game. What the seat knows in private (say, a secret roll of 2) picks the infoset within that game.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping

import numpy as np

from tourney.analysis.exact.plain_sample import ABANDONED
from tourney.analysis.solve.explorer import GameExplorer
from tourney.analysis.solve.phase.branching import open_options, places_among, usual_pick
from tourney.analysis.solve.phase.games import Pair
from tourney.analysis.solve.phase.infosets import infoset_keys
from tourney.analysis.solve.phase.phases import GamePlan, Observation, Phase
from tourney.analysis.solve.phase.trees import Side
from tourney.analysis.statespace.steps.rows import fingerprints, observe
from tourney.engine.columns.batch import NO, Batch, anyone, by_row
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.probes import Probes
from tourney.engine.instructions.questions import Question
from tourney.engine.runtime.machine import Machine
from tourney.model.expressions import TACTIC

Solved = tuple[tuple[Side, Side], Pair]
Key = tuple[int, bytes]
"""A phase, by its first instruction, and what can be seen as it starts."""


class Playbook:
    def __init__(self, name: str, plan: GamePlan, barred: Collection[str]) -> None:
        """`name` is that of the tactic that plays from it."""
        self.name, self.barred, self._tidied = name, barred, plan.liveness.tidied
        phases = plan.phases.values()
        self.views = {(v.step, v.mask): (p, v) for p in phases for v in p.views.values()}
        self.public: dict[int, Probes] = {}
        self.strategies: dict[Key, Solved] = {}

    def start_afresh(self, explorer: GameExplorer) -> None:
        """Empties it, and from now on tells states apart as the explorer does."""
        self.strategies = {}
        self.public = {at: explorer.public(phase) for at, phase in explorer.phases.items()}

    def filed(
        self, explorer: GameExplorer, strategies: Mapping[int, Pair]
    ) -> Iterator[tuple[Key, Solved]]:
        """Each state that was solved, under its key."""
        by_batch = defaultdict(list)
        for state, game in explorer.games.items():
            by_batch[id(game.rows)].append((state, game))
        for games in by_batch.values():
            phase, rows = games[0][1].phase, games[0][1].rows
            _, kinds, keys = self.keys(explorer.machine, phase, rows)
            for state, game in games:
                yield keys[kinds[game.number]], (game.tree.sides, strategies[state])

    def keys(
        self, machine: Machine, phase: Phase, batch: Batch
    ) -> tuple[Column, Column, list[Key]]:
        """One row in each state, the state of every row, and each state's key."""
        public = self.public.get(phase.start, {})
        rows, states, keys = fingerprints(batch, observe(batch, public, machine.codec))
        return rows, states, [(phase.start, key) for key in keys]

    def plans(
        self, machine: Machine, phase: Phase, batch: Batch
    ) -> tuple[Column, list[Solved | None]]:
        """Each row's state, and each state's strategies, or None if it has not been solved."""
        _, states, keys = self.keys(machine, phase, batch)
        return states, [self.strategies.get(key) for key in keys]

    def weights(self, machine: Machine, instruction: Instruction, question: Question) -> Column:
        """The chance of each option."""
        batch, codec = question.evaluator.batch, machine.codec
        asked = self.asked(machine, question)
        found = np.zeros((len(question.legal), *batch.shape))
        if not asked.any():
            return found
        phase, view = self.views[question.step, instruction.mask]
        for seat in np.flatnonzero(asked.any(axis=1)).tolist():
            rows = np.flatnonzero(asked[seat])
            some = batch.take(rows) if phase.memory else self._tidied(batch.take(rows))
            began = phase.as_it_began(some)
            states, plans = self.plans(
                machine, phase, self._tidied(began) if phase.memory else began
            )
            infosets, keys = infoset_keys(some, view, seat, codec)
            pairs, kinds = np.unique(states * len(keys) + infosets, return_inverse=True)
            table = np.zeros((len(found), len(pairs)))
            for number, pair in enumerate(pairs.tolist()):
                state, infoset = divmod(pair, len(keys))
                for options, chances in _look_up(plans[state], seat, view, keys[infoset]):
                    table[options, number] = chances
            found[:, seat, rows] = table[:, kinds]
        spare = open_options(question, self.barred) & asked
        # So far the chances are listed by their places among the open options.
        found = np.take_along_axis(found, places_among(spare), axis=0) * spare
        self.note_unanswered(batch, asked & ~found.any(axis=0))
        # Without a memory, an infoset is missing only if a roll makes no difference.
        if phase.memory and anyone(asked & ~found.any(axis=0)):
            # With one, a ruling or a barred option has led off the tree.
            pick = usual_pick(question, str(machine.rules.columns.tactic.default))
            usual = spare & (np.arange(len(spare))[:, None, None] == pick)
            spare = np.where(usual.any(axis=0), usual, spare)
        return np.where(found.any(axis=0), found, spare)

    def note_unanswered(self, batch: Batch, who: Column) -> None:
        """Marks the bouts in which a lookup failed, so that the cross-check leaves them out."""
        if anyone(who):
            batch.columns[ABANDONED] = batch.columns.get(ABANDONED, NO) | by_row(who)

    def asked(self, machine: Machine, question: Question) -> Column:
        """The seats that use the playbook: none, if the decision has its own plan for `best`."""
        batch = question.evaluator.batch
        if self.name in question.decision.plans:
            return batch.full(NO)
        return batch.full(question.mask & (batch.columns[TACTIC] == machine.codec.label(self.name)))


def _look_up(solved: Solved | None, seat: int, view: Observation, key: bytes) -> Iterator[Pair]:
    """The places of the options in the infoset with this key, and their chances."""
    if solved is None:
        return
    sides, strategies = solved
    for level in sides[seat].levels:
        if key in level.index and (level.view.step, level.view.mask) == (view.step, view.mask):
            first, last = level.bounds[level.index[key] : level.index[key] + 2]
            options = level.options[first - level.bounds[0] : last - level.bounds[0]]
            yield options, strategies[seat][first:last]
