"""Finds the states that go on in the same way, so that only one of each kind need be valued.

Say a wrestler rolls a d20 against the foe's d20, and then chooses whether to go for the pin. If the
explorer cannot prove that the two rolls are finished with, each score makes 400 states. Yet all 400
offer the same game, and its outcomes lead to the same places. They are alike, and then so are any
states that differed only in which of the 400 they led to.
"""

from collections.abc import Mapping
from hashlib import blake2b

import numpy as np

from tourney.analysis.solve.explorer import Subgame
from tourney.analysis.solve.phase.trees import Tree
from tourney.analysis.statespace.markov import Edges
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import mix

_WORTHWHILE = 0.9
"""The search ends when a round of it would leave more than this share of the kinds."""


def like_states(by_dice: Edges, games: Mapping[int, Subgame]) -> Column:
    """For each state, the first that is like it. One with no way out is like no other."""
    sources, targets, labels = _ways_out(by_dice, games)
    like, kinds = np.arange(by_dice.states), by_dice.states
    moving = np.flatnonzero(np.bincount(sources))
    while True:
        # A state's digest is the sum of those of its ways out, so their order does not matter.
        digests = np.zeros(by_dice.states, np.uint64)
        np.add.at(digests, sources, mix(labels, like[targets]))
        _, firsts, same = np.unique(digests[moving], return_index=True, return_inverse=True)
        fewer = len(firsts) + by_dice.states - len(moving)
        if fewer > _WORTHWHILE * kinds:
            return like
        like[moving], kinds = moving[firsts][same], fewer


def _ways_out(by_dice: Edges, games: Mapping[int, Subgame]) -> tuple[Column, Column, Column]:
    """Each one's source, its target, and a digest of its chance or of its tree and outcome."""
    trees = {game.tree for game in games.values()}
    outcomes = {tree: mix(_digest(tree), np.arange(tree.outcomes.size)) for tree in trees}
    choosing = np.repeat(np.fromiter(games, int), [len(game.targets) for game in games.values()])
    chances = mix(by_dice.chance.astype(float).view(np.uint64), np.zeros(1, int))
    return (
        np.concatenate([by_dice.source, choosing]),
        np.concatenate([by_dice.target, *(game.targets for game in games.values())]),
        np.concatenate([chances, *(outcomes[game.tree] for game in games.values())]),
    )


def _digest(tree: Tree) -> Column:
    """Of all that strategies depend on. Trees grown from different states may still share it."""
    found = blake2b(digest_size=8)
    parts = list(tree.leaves)
    for side in tree.sides:
        parts += [np.array(len(side.levels)), side.kinds, side.scales]
        parts += [part for each in side.levels for part in (each.bounds, each.parents, each.usual)]
    for part in parts:
        found.update(repr((part.shape, part.dtype.str)).encode())
        found.update(part.tobytes())
    return np.frombuffer(found.digest(), np.uint64)
