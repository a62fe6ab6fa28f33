"""Solves one phase as a sequence-form linear program, giving the chance of each sequence.

In matching pennies, let Ann show heads with chance h and tails with chance t, and let v be the
score that she can guarantee. She wins on a match. Her program is:

    maximize v, where   v <= h   (Bob shows heads)
                        v <= t   (Bob shows tails)
                        h + t = 1,  h >= 0,  t >= 0

The answer is h = t = v = 1/2. Bob's strategy is read from the dual values of the first two rows.
Dominated options are removed first, which often leaves nothing for the solver to do.
"""

import sys
from concurrent.futures import ThreadPoolExecutor, wait

import highspy
import numpy as np

from tourney import progress
from tourney.analysis.solve.phase.trees import Side
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import mix

_ROUNDING = 1e-12
_BINDING = 1e-9
_SLACK = 1e-6
_MOST_COMPARED = 30_000_000
_DENSE = 100_000
"""With more coefficients than this, the interior point method is the quicker."""


class SolverFailed(Exception):
    """HiGHS did not reach an optimum. The argument is its status."""


class LinearProgram:
    def __init__(self, sides: tuple[Side, Side], payoffs: Column) -> None:
        """`payoffs` are the first seat's, with a row or column for each kind of sequence."""
        payoffs = payoffs / max(payoffs.max(), 1e-300)
        self.sides, self.payoffs = sides, (payoffs, -payoffs.T)
        self.open = [np.ones(side.size, bool) for side in sides]
        """For each seat, marks the sequences that have not been removed as dominated."""
        while any([self._prune(0), self._prune(1)]):
            pass

    def _prune(self, seat: int) -> bool:
        """Closes each sequence that a rival always equals or beats. Returns whether any was."""
        side, foe, is_open = self.sides[seat], self.sides[1 - seat], self.open[seat]
        one, other = (each[is_open[side.rivals].all(axis=0)] for each in side.rivals)
        against = self.payoffs[seat][:, np.unique(foe.kinds[self.open[1 - seat]])]
        if not 0 < len(one) * against.shape[1] <= _MOST_COMPARED:
            return False
        # Many pairs of rivals have the same kinds and scales, so compare each such pair once.
        pairs = np.array(
            [
                side.kinds[one],
                side.kinds[other],
                side.scales[other] / np.maximum(side.scales[one], 1e-300),
            ]
        )
        rows, same = classes(len(one), [pairs])
        mine, theirs = (
            against[side.kinds[n[rows]]] * side.scales[n[rows], None] for n in (one, other)
        )
        slack = _ROUNDING * side.scales[one[rows], None]
        as_good = (mine >= theirs - slack).all(axis=1)[same]
        as_bad = (theirs >= mine - slack).all(axis=1)[same]
        # Where the two are equally good, `one` is kept.
        is_open[other[as_good]] = False
        is_open[one[as_bad & ~as_good]] = False
        return bool((as_good | as_bad).any())

    def _forced(self) -> list[Column] | None:
        """The answer, if pruning has left nothing to choose."""
        for side, is_open in zip(self.sides, self.open, strict=True):
            if any(is_open[level.span].sum() > len(level.keys) for level in side.levels):
                return None
        return [is_open * 1.0 for is_open in self.open]

    def any_solution(self) -> list[Column]:
        if forced := self._forced():
            return forced
        solution = self._solved(0, self.open[0]).getSolution()
        mine, theirs = (side.size for side in self.sides)
        return [np.array(solution.col_value[:mine]), -np.array(solution.row_dual[:theirs])]

    def usual_solution(self) -> list[Column]:
        """One optimal strategy for each side. Ties are broken in a fixed way, which favours the
        default tactic, so that the answer does not depend on the solver's version."""
        if forced := self._forced():
            return forced
        solver = self._solved(0, self.open[0])
        # Seat 1's optimal strategies use only best replies to seat 0's, so leave out the rest.
        replies = np.array(solver.getSolution().row_value[: self.sides[1].size]) > -_SLACK
        return [
            self._preferred(0, solver),
            self._preferred(1, self._solved(1, self.open[1] & replies)),
        ]

    def _preferred(self, seat: int, solver: highspy.Highs) -> Column:
        """Solves again over the optimal strategies only, with the tie-break as the objective."""
        side = self.sides[seat]
        solution, own = solver.getSolution(), np.arange(side.size)
        # Complementary slackness: every optimal strategy has 0 for each variable with a reduced
        # cost, and meets with equality each constraint that has a dual value.
        costly = np.flatnonzero(np.abs(solution.col_dual[: side.size]) > _BINDING)
        binding = np.flatnonzero(np.abs(solution.row_dual[: self.sides[1 - seat].size]) > _BINDING)
        solver.changeColsBounds(len(costly), costly, *np.zeros((2, len(costly))))
        for row in binding.tolist():
            solver.changeRowBounds(row, 0, 0)
        merit = mix(own.astype(np.uint64), np.ones(1, np.uint64)) / 2.0**64 + side.usual
        solver.changeColsCost(side.size, own, -merit)
        _run(solver)
        return np.array(solver.getSolution().col_value[: side.size])

    def _entries(self, seat: int, kinds: Column, foes: Column) -> tuple[Column, Column, Column]:
        """The seat's payoffs that are not 0: each one's place in `kinds` and `foes`, and size."""
        payoffs = self.payoffs[seat][np.ix_(kinds, foes)]
        rows, columns = np.nonzero(payoffs)
        return rows, columns, payoffs[rows, columns]

    def _model(self, seat: int, mine: Column) -> tuple[highspy.HighsLp, int]:
        """The seat's program over the sequences marked in `mine`, and its count of coefficients."""
        one, other = self.sides[seat], self.sides[1 - seat]
        theirs = self.open[1 - seat]
        flows, replies = one.structure, other.structure
        (kinds, kind_of), (foes, foe_of) = (
            _renumbered(side.kinds, is_open) for side, is_open in ((one, mine), (other, theirs))
        )
        row_of, column_of, payoffs = self._entries(seat, kinds, foes)
        # The variables come in four blocks, which start at 0, `mass`, `given` and `held`:
        # the chance of each of this side's sequences; their total for each kind; the payoff
        # against each of the foe's kinds; and the score guaranteed at each of the foe's infosets.
        mass, given, held = np.cumsum([one.size, len(kinds), len(foes)])
        count = held + replies[0].max() + 1
        rows = np.cumsum([other.size, flows[0].max() + 1, len(kinds), len(foes)])
        by_kind, by_foe = np.arange(len(kinds)), np.arange(len(foes))
        # Each block is the rows, columns and values of some coefficients.
        blocks = [
            # No sequence of the foe's scores less for this side than is guaranteed.
            (replies[1], held + replies[0], replies[2]),
            (np.arange(other.size), given + foe_of, -other.scales * theirs),
            # This side's chances form a valid strategy.
            (rows[0] + flows[0], flows[1], flows[2]),
            # These define the total for each kind.
            (rows[1] + kind_of, np.arange(one.size), one.scales * mine),
            (rows[1] + by_kind, mass + by_kind, -np.ones(len(kinds))),
            # These define the payoff against each of the foe's kinds.
            (rows[2] + column_of, mass + row_of, payoffs),
            (rows[2] + by_foe, given + by_foe, -np.ones(len(foes))),
        ]
        row, column, value = map(np.concatenate, zip(*blocks, strict=True))
        order = np.flatnonzero(value)[column[value != 0].argsort(kind="stable")]
        equal = np.eye(1, rows[-1], rows[0])[0]
        model = highspy.HighsLp()
        model.num_col_, model.num_row_ = count, rows[-1]
        model.col_cost_ = -np.eye(1, count, held)[0]
        model.col_lower_ = np.where(np.arange(count) < mass, 0, -np.inf)
        model.col_upper_ = np.concatenate(
            [np.where(mine, np.inf, 0), np.full(count - mass, np.inf)]
        )
        model.row_lower_ = np.where(np.arange(rows[-1]) < rows[0], -np.inf, equal)
        model.row_upper_ = np.concatenate([np.where(theirs, 0, np.inf), equal[rows[0] :]])
        model.a_matrix_.start_ = np.searchsorted(column[order], np.arange(count + 1))
        model.a_matrix_.index_, model.a_matrix_.value_ = row[order], value[order]
        return model, len(order)

    def _solved(self, seat: int, mine: Column) -> highspy.Highs:
        model, coefficients = self._model(seat, mine)
        solver = highspy.Highs()  # type: ignore[no-untyped-call]
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("threads", 1)
        solver.HandleUserInterrupt = True
        solver.passModel(model)
        if coefficients > _DENSE:
            # Presolve cannot be interrupted, and takes a second or more on a model this large.
            solver.setOptionValue("presolve", "off")
            solver.setOptionValue("solver", "ipm")
        _run(solver)
        solver.setOptionValue("solver", "simplex")
        return solver


class SparseProgram(LinearProgram):
    """For a long game, in which few of one side's sequences can meet any one of the other's."""

    def __init__(self, sides: tuple[Side, Side], first: Column, second: Column, payoffs: Column):
        """Each of the first seat's `payoffs` is for a kind of sequence from each side."""
        cells, same = classes(len(payoffs), [first[None], second[None]])
        totals = np.bincount(same, payoffs)
        self.sides, self.open = sides, [np.ones(side.size, bool) for side in sides]
        self._kinds = first[cells], second[cells]
        self._totals = totals / max(totals.max(), 1e-300)

    def _entries(self, seat: int, kinds: Column, foes: Column) -> tuple[Column, Column, Column]:
        mine, theirs = self._kinds[seat], self._kinds[1 - seat]
        kept = np.isin(mine, kinds) & np.isin(theirs, foes)
        places = np.searchsorted(kinds, mine[kept]), np.searchsorted(foes, theirs[kept])
        return *places, self._totals[kept] * (1 - 2 * seat)


def _renumbered(kinds: Column, is_open: Column) -> tuple[Column, Column]:
    """The kinds that are still open, and each sequence's place among them."""
    left = np.unique(kinds[is_open])
    return left, np.minimum(np.searchsorted(left, kinds), len(left) - 1)


def _run(solver: highspy.Highs) -> None:
    if sys.platform == "emscripten":
        solver.run()
    else:
        _run_in_a_thread(solver)
    if (status := solver.getModelStatus()) != highspy.HighsModelStatus.kOptimal:
        raise SolverFailed(solver.modelStatusToString(status))


def _run_in_a_thread(solver: highspy.Highs) -> None:
    """Keeps the main thread free to handle Ctrl-C and show progress. Pyodide has no threads."""
    with ThreadPoolExecutor(1) as thread:
        try:
            running = thread.submit(solver.run)
            while not wait([running], timeout=0.1).done:
                progress.tick()
        except BaseException:
            solver.cancelSolve()  # type: ignore[no-untyped-call]
            raise
    running.result()
