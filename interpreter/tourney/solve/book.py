"""Best play for every state met so far. A state that is not in the book is solved when met."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager

import numpy as np

from tourney.executor.batch import YES, Batch
from tourney.executor.instruction import Instruction
from tourney.executor.machine import Machine
from tourney.executor.numbers import Column
from tourney.executor.program import compile_bout
from tourney.executor.questions import Question
from tourney.model.expressions import TACTIC, VICTOR
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group
from tourney.odds.probes import Probe, Sight
from tourney.odds.refusals import explored, refusing
from tourney.odds.rows import fingerprints, observe
from tourney.solve.best import usual_tactic
from tourney.solve.games import Pair
from tourney.solve.solution import AIM, check_duel
from tourney.solve.stages import Stage, View, find_stages, solver_sight
from tourney.solve.surveying import GameExplorer
from tourney.solve.trees import Side, filed_under, open_options
from tourney.solve.values import Board


class Book:
    def __init__(
        self,
        name: str,
        rules: Ruleset,
        barred: Collection[str],
        waiting: Callable[[], AbstractContextManager[object]],
    ) -> None:
        self.name, self.rules, self.barred, self.waiting = name, rules, barred, waiting
        self.program, self.uneven = compile_bout(rules), set[str]()
        self._sights: dict[frozenset[str], Sight] = {}
        self._public: dict[int, list[Probe]] = {}
        self._pages: dict[tuple[int, bytes], tuple[tuple[Side, Side], Pair]] = {}
        cautious = self._sight({r.name for r in rules.every_rule() if isinstance(r, Group)})
        live, stages = cautious.live([VICTOR]), find_stages(cautious).values()
        self._views = {
            (v.step, v.mask): (stage, v) for stage in stages for v in stage.views.values()
        }
        self.sees: dict[str, set[str]] = {}
        for stage, view in self._views.values():
            state = set().union(*map(cautious.columns, live[stage.start])) - stage.made
            self.sees.setdefault(view.step.name, state).update(view.columns(cautious))

    def weights(self, machine: Machine, instruction: Instruction, question: Question) -> Column:
        batch, lexicon = question.evaluator.batch, machine.lexicon
        asked = batch.full(question.mask & (batch.columns[TACTIC] == lexicon.label(self.name)))
        found = np.zeros((len(question.legal), *batch.shape))
        if self.name in question.decision.plans or not asked.any():
            return found
        check_duel(self.rules, len(batch.sides))
        stage, view = self._views[question.step, instruction.mask]
        for seat in range(2):
            rows = np.flatnonzero(asked[seat])
            if len(rows):
                found[:, seat, rows] = self._looked_up(
                    machine, stage, view, seat, batch.take(rows), len(found)
                )
        # It can meet a roll that it never reckoned with only if the roll makes no difference.
        return np.where(found.any(axis=0), found, open_options(question, self.barred) & asked)

    def _looked_up(
        self, machine: Machine, stage: Stage, view: View, seat: int, batch: Batch, options: int
    ) -> Column:
        while True:
            public = self._public.get(stage.start, [])
            rows, states, keys = fingerprints(batch, observe(batch, public, machine.lexicon))
            new = next(
                (
                    row
                    for row, key in zip(rows, keys, strict=True)
                    if (stage.start, key) not in self._pages
                ),
                None,
            )
            if new is None:
                break
            self._solve(machine, stage, batch.take(new[None]).without(stage.made))
        seen = filed_under(batch, view, seat, machine.lexicon)
        _, infosets, views = fingerprints(batch, seen)
        pairs, kinds = np.unique(states * len(views) + infosets, return_inverse=True)
        table = np.zeros((options, len(pairs)))
        for number, pair in enumerate(pairs.tolist()):
            sides, strategies = self._pages[stage.start, keys[pair // len(views)]]
            for level in sides[seat].levels:
                infoset = level.index.get(views[pair % len(views)])
                if infoset is not None and (level.view.step, level.view.mask) == (
                    view.step,
                    view.mask,
                ):
                    first, last = level.bounds[infoset : infoset + 2]
                    taken = level.options[first - level.bounds[0] : last - level.bounds[0]]
                    table[taken, number] = strategies[seat][first:last]
        return table[:, kinds]

    def _sight(self, uneven: set[str]) -> Sight:
        key = frozenset(uneven)
        if key not in self._sights:
            self._sights[key] = solver_sight(self.rules, self.program, [self.name], key)
        return self._sights[key]

    def _solve(self, machine: Machine, stage: Stage, row: Batch) -> None:
        """Both sides are taken to play their best, whatever the foe's tactic really is."""
        known = len(self.uneven)

        def explorer_for(uneven: set[str]) -> GameExplorer:
            free, usual = YES.repeat(2, axis=0), usual_tactic(self.rules)
            return GameExplorer(machine, self._sight(uneven), free, self.barred, usual)

        with self.waiting():
            explorer = explored(explorer_for, row, AIM, stage.start, self.uneven)
            with refusing(explorer, AIM):
                strategies = Board(explorer).equilibrium().strategies
        if len(self.uneven) > known or not self._public:
            # The states are now told apart in another way, so the old keys mean nothing.
            self._pages = {}
            self._public = {at: explorer.public(each) for at, each in explorer.stages.items()}
        for state, game in explorer.games.items():
            seen = observe(game.row, self._public[game.stage.start], machine.lexicon)
            (key,) = fingerprints(game.row, seen)[2]
            self._pages.setdefault((game.stage.start, key), (game.tree.sides, strategies[state]))
