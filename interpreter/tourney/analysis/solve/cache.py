"""Best play for every state met so far. A state that is not in the cache is solved when met."""

from collections.abc import Collection
from functools import partial

from tourney.analysis.solve.explorer import GameExplorer
from tourney.analysis.solve.phase.phases import Phase, game_plan
from tourney.analysis.solve.playbook import Playbook, Solved
from tourney.analysis.solve.solution import check_duel
from tourney.analysis.solve.values import StateGraph
from tourney.analysis.statespace.budget import WORK, Budget
from tourney.analysis.statespace.refusals import BEST_PLAY, explored, refusing
from tourney.engine.columns.batch import YES, Batch, with_marks
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.memory import AtStart
from tourney.engine.runtime.machine import Machine
from tourney.model.keys import without_mark
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group


class StrategyCache(Playbook):
    def __init__(self, name: str, rules: Ruleset, barred: Collection[str]) -> None:
        self.rules, self.uneven = rules, set[str]()
        self._plan = partial(game_plan, rules, frozenset([name]))
        self._at_once = 1
        """How many new states to solve together. It grows while the budget has room."""
        groups = frozenset(rule.name for rule in rules.every_rule() if isinstance(rule, Group))
        # Assuming that a seat may skip turns of any loop gives the most that a choice can see.
        cautious = self._plan(groups)
        super().__init__(name, cautious, barred)
        self.sees: dict[str, set[str]] = {}
        for phase, view in self.views.values():
            state = set().union(*map(columns, cautious.live[phase.start])) - phase.replaced
            if phase.carried:
                state.add(phase.takers)
            if phase.memory:
                copied = state.intersection(with_marks(phase.memory.changing))
                state = state - copied | {AtStart(without_mark(name)) for name in copied}
            # Each use of a procedure has a step of this name.
            self.sees.setdefault(view.step.name, set()).update(state, view.columns())

    def plans(
        self, machine: Machine, phase: Phase, batch: Batch
    ) -> tuple[Column, list[Solved | None]]:
        check_duel(self.rules, len(batch.sides))
        while True:
            rows, states, keys = self.keys(machine, phase, batch)
            new = [n for n, key in enumerate(keys) if key not in self.strategies]
            if not new:
                return states, [self.strategies[key] for key in keys]
            self._solve(machine, phase, batch.take(rows[new[: self._at_once]]))

    def note_unanswered(self, batch: Batch, who: Column) -> None:
        """Does nothing: missing states are solved on demand, and a real bout is never abandoned."""

    def _solve(self, machine: Machine, phase: Phase, rows: Batch) -> None:
        """Both sides are taken to play their best, whatever the foe's tactic really is."""
        known, budget = len(self.uneven), Budget()

        def explorer_for(uneven: frozenset[str]) -> GameExplorer:
            both = YES.repeat(2, axis=0)
            return GameExplorer(machine, self._plan(uneven), both, self.barred, budget)

        explorer = explored(explorer_for, rows, BEST_PLAY, self.uneven, phase.start)
        with refusing(explorer, BEST_PLAY):
            strategies = StateGraph(explorer).equilibrium().strategies
        self._at_once = max(1, int(rows.size * min(4, WORK / 5 / (WORK - budget.work))))
        if len(self.uneven) > known or not self.public:
            # The states are now told apart in another way, so the old keys mean nothing.
            self.start_afresh(explorer)
        for key, solved in self.filed(explorer, strategies):
            self.strategies.setdefault(key, solved)
