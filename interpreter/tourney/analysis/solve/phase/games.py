"""Strategies in one phase, given what each of its outcomes is worth to the first seat.

A strategy gives, for each sequence, the chance of taking that option in that infoset.
`trees.py` explains those terms. With "rolled 1" as sequences 1 (bet) and 2 (fold), and "rolled 2"
as 3 (bet) and 4 (fold), the strategy [1, 0.25, 0.75, 1, 0] bluffs on a quarter of its 1s and always
bets on a 2. Sequence 0 always has chance 1.

Many states may have one tree, and differ only in what its outcomes are worth. They are worked on
together, as a stack: the worth and the strategies then have a line for each state.
"""

import math

import numpy as np

from tourney.analysis.solve.phase.linear_program import LinearProgram, SparseProgram
from tourney.analysis.solve.phase.trees import Level, Side, Tree
from tourney.engine.columns.numbers import Column

Pair = tuple[Column, Column]
_TREMBLE = 1e-7
"""The assumed chance of a random move by the foe, so that options they never take get a reply."""
_NEVER = 1e-9
_ROUNDING = 1e-12


def reach(side: Side, strategy: Column) -> Column:
    """For each sequence, the chance that the side's own choices lead to it."""
    found = np.ones(strategy.shape)
    for level in side.levels:
        found[..., level.span] = strategy[..., level.span] * _before(level, found)
    return found


def _before(level: Level, by_sequence: Column) -> Column:
    """For each of the level's sequences, the figure of its parent."""
    return by_sequence.take(level.parents, axis=-1).take(level.infosets, axis=-1)


def _totals(bins: Column, weights: Column, size: int) -> Column:
    """As `np.bincount`, for each line of the weights."""
    if (lines := math.prod(weights.shape[:-1])) > 1:
        bins = (bins + size * np.arange(lines)[:, None]).ravel()
    return np.bincount(bins, weights.ravel(), lines * size).reshape(*weights.shape[:-1], size)


def evenly(side: Side) -> Column:
    return _normalised(side, np.ones(side.size))


def _normalised(side: Side, weights: Column) -> Column:
    """Scales each infoset's weights to add up to 1. If all are 0, its options get equal chances."""
    strategy = np.ones(weights.shape)
    for level in side.levels:
        infosets, size = level.infosets, len(level.keys)
        shares = np.where(weights[..., level.span] > _NEVER, weights[..., level.span], 0)
        shares += (_totals(infosets, shares, size) == 0)[..., infosets]
        strategy[..., level.span] = shares / _totals(infosets, shares, size)[..., infosets]
    return strategy


def _mass(tree: Tree, seat: int, strategy: Column) -> Column:
    """For each leaf, the chance that the seat's own choices lead to it."""
    side = tree.sides[seat]
    by_kind = _totals(side.kinds, side.scales * reach(side, strategy), tree.shape[seat])
    return by_kind.take(tree.leaves[seat], axis=-1)


def flow(tree: Tree, strategies: Pair) -> Column:
    """The chance of each outcome."""
    outcome, chance = tree.leaves[2:]
    chances = chance * _mass(tree, 0, strategies[0]) * _mass(tree, 1, strategies[1])
    return _totals(outcome, chances, tree.outcomes.size)


def best_reply(tree: Tree, seat: int, against: Column, worth: Column) -> tuple[Column, Column]:
    """The seat's best strategy, and the gain from each sequence if it plays on at its best."""
    side, (outcome, chance) = tree.sides[seat], tree.leaves[2:]
    # Each sequence starts with the score at its own leaves, weighted by their chance.
    scores = (1 - worth if seat else worth).take(outcome, axis=-1)
    shares = chance * _mass(tree, 1 - seat, against) * scores
    by_kind = _totals(tree.leaves[seat], shares, tree.shape[seat])
    totals = by_kind.take(side.kinds, axis=-1) * side.scales
    strategy = np.zeros(totals.shape)
    strategy[..., 0] = 1
    for level in reversed(side.levels):
        gains, firsts = totals[..., level.span], level.bounds[:-1] - level.bounds[0]
        highest = np.maximum.reduceat(gains, firsts, axis=-1)
        # Of the options that gain the most, the first is taken.
        numbers = np.arange(*level.bounds[[0, -1]])
        tied = np.where(gains == highest.take(level.infosets, axis=-1), numbers, side.size)
        best = np.minimum.reduceat(tied, firsts, axis=-1)
        strategy[..., level.span] = numbers == best.take(level.infosets, axis=-1)
        np.add.at(totals.T, level.parents, highest.T)
    return strategy, totals


def trembling(side: Side, strategy: Column) -> Column:
    """The strategy, with a tiny chance of a random move mixed in."""
    return np.asarray(strategy + _TREMBLE * (evenly(side) - strategy))


def likelihoods(tree: Tree, seat: int, against: Column) -> Column:
    """For each sequence, the chance that the dice and the foe's choices lead to its infoset."""
    return best_reply(tree, seat, against, np.full(tree.outcomes.size, 1.0 - seat))[1]


def any_equilibria(tree: Tree, worth: Column, before: Pair | None) -> Pair:
    """For a stack. Keeps each line of `before` that is still an equilibrium, which saves solving
    a linear program."""
    found = list(map(np.copy, before)) if before else _at_random(tree, len(worth))
    stale = _regret(tree, worth, before) >= _NEVER if before else np.ones(len(worth), bool)
    if not stale.any():
        return found[0], found[1]
    if all(side.levels for side in tree.sides):
        solved = [_program(tree, line).any_solution() for line in worth[stale]]
        found[0][stale], found[1][stale] = _stacked(tree, solved)
    else:
        seat = 0 if tree.sides[0].levels else 1
        found[seat][stale] = best_reply(tree, seat, found[1 - seat][stale], worth[stale])[0]
    return found[0], found[1]


def equilibria(tree: Tree, worth: Column) -> Pair:
    """For a stack. Of all the equilibria, those that do not depend on the solver's version."""
    found = _at_random(tree, len(worth))
    if all(side.levels for side in tree.sides):
        found = _stacked(tree, [_program(tree, line).usual_solution() for line in worth])
    for seat, side in enumerate(tree.sides):
        if side.levels:
            completed = _completed(tree, seat, found[seat], found[1 - seat], worth)
            found[seat] = _as_usual(tree, seat, completed, worth)
    return found[0], found[1]


def _at_random(tree: Tree, lines: int) -> list[Column]:
    return [evenly(side)[None].repeat(lines, axis=0) for side in tree.sides]


def _stacked(tree: Tree, solutions: list[list[Column]]) -> list[Column]:
    """Each side's strategies, from the solutions of some linear programs."""
    by_side = zip(tree.sides, zip(*solutions, strict=True), strict=True)
    return [_normalised(side, np.array(lines)) for side, lines in by_side]


def _completed(tree: Tree, seat: int, strategy: Column, against: Column, worth: Column) -> Column:
    """Fills in best replies at infosets that play never reaches, unless that helps the foe."""
    side, foe = tree.sides[seat], tree.sides[1 - seat]
    reply = best_reply(tree, seat, trembling(foe, against), worth)[0]
    if not foe.levels:
        return reply
    own, strategy = reach(side, strategy), strategy.copy()
    for level in side.levels:
        np.copyto(strategy[:, level.span], reply[:, level.span], where=_before(level, own) == 0)
    answering = np.where(likelihoods(tree, seat, against) == 0, reply, strategy)
    if (answering == strategy).all():
        return strategy
    # A predictable reply to a foe's deviation can be what makes the deviation profitable.
    gain = _foes_best(tree, seat, answering, worth) - _foes_best(tree, seat, strategy, worth)
    return np.where(gain[:, None] < _ROUNDING, answering, strategy)


def _foes_best(tree: Tree, seat: int, strategy: Column, worth: Column) -> Column:
    return best_reply(tree, 1 - seat, strategy, worth)[1][:, 0]


def _regret(tree: Tree, worth: Column, pair: Pair) -> Column:
    """How much the two sides could gain in all by changing strategy. It is 0 at an equilibrium."""
    return np.asarray(_foes_best(tree, 0, pair[0], worth) + _foes_best(tree, 1, pair[1], worth) - 1)


def _program(tree: Tree, worth: Column) -> LinearProgram:
    if not tree.is_sparse:
        return LinearProgram(tree.sides, _payoffs(tree, worth))
    first, second, outcome, chance = tree.leaves
    return SparseProgram(tree.sides, first, second, chance * worth[outcome])


def _payoffs(tree: Tree, worth: Column) -> Column:
    """The first seat's payoffs, with a row or column for each kind of sequence."""
    (first, second, outcome, chance), (rows, columns) = tree.leaves, tree.shape
    cells = _totals(first * columns + second, chance * worth.take(outcome, axis=-1), rows * columns)
    return cells.reshape(*worth.shape[:-1], rows, columns)


def _as_usual(tree: Tree, seat: int, strategy: Column, worth: Column) -> Column:
    """Takes the default tactic's option wherever it is as good, whatever the foe does."""
    side = tree.sides[seat]
    lines, swaps = np.nonzero(strategy[:, side.swaps[0]] > 0)
    if len(lines) and not tree.is_sparse:
        taken, usual = (each[swaps] for each in side.swaps)
        payoffs = _payoffs(tree, 1 - worth).swapaxes(1, 2) if seat else _payoffs(tree, worth)
        now, instead = (
            payoffs[lines, side.kinds[n]] * side.scales[n, None] for n in (taken, usual)
        )
        safe = (instead >= now * (1 - _ROUNDING)).all(axis=1)
        lines, taken, usual = lines[safe], taken[safe], usual[safe]
        np.add.at(strategy, (lines, usual), strategy[lines, taken])
        strategy[lines, taken] = 0
    return strategy
