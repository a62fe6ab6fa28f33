"""Solves one duel: explores its states, values them from the end backward, and checks the answer.

`explorer.py` finds the states, `values.py` values them, and `games.py` solves the phase in each.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact.claims import win_claims
from tourney.analysis.exact.cross_check import Chance, cross_check, share
from tourney.analysis.exact.plain_sample import PlainBouts, Sample
from tourney.analysis.solve.explorer import GameExplorer
from tourney.analysis.solve.phase.phases import game_plan
from tourney.analysis.solve.playbook import Playbook
from tourney.analysis.solve.values import StateGraph, StateValues
from tourney.analysis.statespace.budget import WORK, Budget
from tourney.analysis.statespace.refusals import BEST_PLAY, explored, refusing
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.overflows import BoundExceeded, overflows_of
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.model.entrants import Entrant
from tourney.model.expressions import NAME, SEAT, VICTOR
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group
from tourney.model.values import Kind
from tourney.problems import TourneyError, error


@dataclass(frozen=True)
class Solution:
    matchup: Matchup
    free: tuple[bool, ...]
    graph: StateGraph
    play: StateValues

    @property
    def value(self) -> float:
        """The first seat's score: a win counts 1, and a draw one half."""
        return float(self.play.worth[0])

    @cached_property
    def visits(self) -> Column:
        with refusing(self.graph.explorer, BEST_PLAY):
            return self.graph.visits(self.play.strategies)

    @property
    def win(self) -> list[float]:
        return list(map(float, self.graph.victors @ self.visits[self.graph.ends]))

    @property
    def symmetric(self) -> bool:
        """Whether either seat's strategy would serve the other."""
        explorer, (first, second) = self.graph.explorer, self.matchup.contestants
        read = {n for probes in explorer.plan.live for p in probes for n in columns(p)}
        rules = self.matchup.rules.every_rule()
        return (
            replace(first, name=second.name) == second
            and abs(self.value - 0.5) < 1e-6
            and read.isdisjoint([SEAT, NAME])
            and not self.matchup.rules.seat_names
            and not any(isinstance(rule, Group) and rule.turns is not None for rule in rules)
            # A tie between two contestants is broken by seat.
            and not any(rule.calling for rule in rules)
            and all(
                t.kind is not Kind.CONTESTANT for t in self.matchup.rules.value_types().values()
            )
        )

    def playbook(self) -> Playbook:
        """The strategies as a lookup table. States that would share a key are left out."""
        explorer, rules = self.graph.explorer, self.matchup.rules
        book = Playbook(rules.best.name if rules.best else "", explorer.game_plan, rules.barred)
        book.start_afresh(explorer)
        filed = list(book.filed(explorer, self.play.strategies))
        counts = Counter(key for key, _ in filed)
        book.strategies = {key: solved for key, solved in filed if counts[key] == 1}
        return book

    @cached_property
    def exploitability(self) -> float:
        """The most that either side could gain by knowing the other's whole strategy."""
        strategies, seats = self.play.strategies, [seat for seat in (0, 1) if self.free[seat]]
        gains = (
            (self.graph.answered(strategies, seat) - self.value) * (1 - 2 * seat) for seat in seats
        )
        return max([0.0, *gains])


def check_duel(rules: Ruleset, seats: int) -> None:
    if seats != 2 or rules.challenge:
        message = f"best play can be worked out only for a bout of two, and this has {seats}"
        if rules.challenge:
            message = "best play can be worked out only between two rivals, and this is a challenge"
        hint = "'tourney simulate' compares tactics in any bout"
        page_hint = "write each way of playing as a tactic; the full comparison tries them out"
        raise error("unsolvable", message, rules.place, hint, page_hint=page_hint)


def solve(
    rules: Ruleset,
    contestants: Sequence[Entrant],
    passes: Pass = ALL_PASSES,
    briefly: bool = False,
    work: float = WORK,
) -> Solution:
    """Finds best play for whoever has the tactic `best`, and checks it against a sample. With
    `briefly`, only the score is checked. It gives up after so much `work`."""
    matchup = Matchup(rules, contestants)
    check_duel(rules, len(matchup.names))
    machine, rules, budget = matchup.machine, matchup.rules, Budget(work)
    free = tuple(bool(rules.best and e.tactic == rules.best.name) for e in matchup.contestants)
    start = matchup.start(np.zeros(1, np.uint64))

    overflows = overflows_of(rules, start, machine.codec)

    def explorer_for(uneven: frozenset[str]) -> GameExplorer:
        plan = game_plan(rules, frozenset(matchup.tactics), uneven, passes, overflows)
        return GameExplorer(machine, plan, np.array(free)[:, None], rules.barred, budget)

    try:
        explorer = explored(explorer_for, start, BEST_PLAY, set())
    except BoundExceeded:
        overflows = overflows_of(rules, start, machine.codec, presuming=False)
        explorer = explored(explorer_for, start, BEST_PLAY, set())
    with refusing(explorer, BEST_PLAY):
        graph = StateGraph(explorer)
        solution = Solution(matchup, free, graph, graph.equilibrium(counted=True))
    # To look up a strategy costs about as much again as to take the step.
    spent = (work - budget.work) / 2
    best = partial(solution.playbook().weights, machine)
    cross_check(
        PlainBouts(machine, start, best=best),
        partial(_claims, solution, briefly),
        spent,
        briefly,
    )
    return solution


def _claims(solution: Solution, score_only: bool, sample: Sample) -> Iterator[Chance]:
    names, (first, second) = solution.matchup.names, sample.cells(VICTOR)
    yield share(f"{names[0]}'s score", solution.value, (1.0 + first - second) / 2, sample)
    if score_only:
        return
    try:
        win = dict(zip(names, solution.win, strict=True))
    except TourneyError:
        # A bout that best play would stall for ever has a score, but no chances to win.
        return
    yield from win_claims(solution.matchup, win, sample)


def tidy_share(chance: float) -> float:
    """Rounds off the solver's numerical noise, which can put a chance outside 0 to 1."""
    return min(1.0, max(0.0, round(chance, 6)))
