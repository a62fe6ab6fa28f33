"""One phase as a game: every roll and choice in it, and the outcome that each leads to.

The tree is stored in sequence form. Say Ann secretly rolls a d2, and then bets or folds:

    infoset (what she knows)    sequences (an infoset and an option)
    nothing chosen yet          0
    she rolled 1                1: bet    2: fold
    she rolled 2                3: bet    4: fold

That decision is one `Level`, with `bounds` [1, 3, 5] and `parents` [0, 0]. All her levels make her
`Side`. A leaf of the `Tree` joins a sequence from each side to an outcome and its chance.

Sequences that lead to the same outcomes are of one "kind", and leaves are stored once per kind.
"""

from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from tourney.analysis.solve.phase.phases import Observation
from tourney.engine.columns.batch import ZERO, Batch
from tourney.engine.columns.grouping import paired
from tourney.engine.columns.numbers import Column
from tourney.model.values import Value

SEQUENCE = "@sequence"
"""The column with each seat's last sequence."""
_MOST_RIVALS = 1_000_000
_MOST_PAYOFFS = 1_500_000


@dataclass(frozen=True, eq=False)
class Level:
    """One contestant's decision. An infoset is one thing that they may know when they make it.

    A sequence is an infoset with one of its options; sequence 0 is having chosen nothing yet.
    """

    view: Observation
    keys: list[bytes]
    rows: Batch
    """For each infoset, a row in which it arises."""
    parents: Column
    """For each infoset, the contestant's last sequence before it."""
    bounds: Column
    """Infoset `i` has the sequences from `bounds[i]` up to `bounds[i + 1]`."""
    options: Column
    values: list[tuple[Value, ...]]
    """For each sequence, the option's place among those that are open, and its values."""
    usual: Column
    """For each sequence, whether the default tactic takes it."""
    number: int
    """Of the two sides' levels, one that comes later has a higher number."""

    @property
    def span(self) -> slice:
        return slice(self.bounds[0], self.bounds[-1])

    @cached_property
    def index(self) -> dict[bytes, int]:
        return {key: infoset for infoset, key in enumerate(self.keys)}

    @cached_property
    def infosets(self) -> Column:
        return np.repeat(np.arange(len(self.keys)), np.diff(self.bounds))


@dataclass
class Side:
    levels: list[Level] = field(default_factory=list)
    size: int = 1
    kinds: Column = field(default_factory=lambda: ZERO)
    scales: Column = field(default_factory=lambda: ZERO)
    """Sequences of one kind lead to the same outcomes, and differ only in how likely they are."""
    examples: Column | None = None
    """For each kind, the one sequence whose leaves are stored."""

    def choices_up_to(self, sequence: int) -> Iterator[tuple[Level, int]]:
        """The choices in a sequence, latest first: each one's level, and its place in that."""
        while sequence:
            level = self.levels[bisect_right(self.levels, sequence, key=lambda n: n.bounds[0]) - 1]
            yield level, (place := sequence - level.bounds[0])
            sequence = level.parents[level.infosets[place]]

    @cached_property
    def usual(self) -> Column:
        """For each sequence, whether the default tactic takes it."""
        return np.concatenate([[False], *(level.usual for level in self.levels)])

    @cached_property
    def _last(self) -> Column:
        """For each sequence, whether no choice of the side's own can follow it."""
        last = np.ones(self.size, bool)
        for level in self.levels:
            last[level.parents] = False
        return last

    @cached_property
    def rivals(self) -> Column:
        """Every pair of final sequences in one infoset. The default tactic's option comes first in
        its pair, or else the earlier option does."""
        found = [np.zeros((2, 0), int)]
        for level in self.levels:
            counts = np.diff(level.bounds)
            if np.square(counts).sum() <= _MOST_RIVALS:
                pairs = np.array(paired(level.infosets, counts)) + level.bounds[0]
                found.append(pairs[:, (pairs[0] < pairs[1]) & self._last[pairs].all(axis=0)])
        pairs = np.hstack(found)
        return np.where(self.usual[pairs[1]], pairs[::-1], pairs)

    @cached_property
    def swaps(self) -> tuple[Column, Column]:
        """Last sequences that the default tactic does not take, and the ones it takes instead."""
        usual = np.zeros(self.size, int)
        for level in self.levels:
            picks = np.zeros(len(level.keys), int)
            picks[level.infosets[level.usual]] = level.bounds[0] + np.flatnonzero(level.usual)
            usual[level.span] = picks[level.infosets]
        others = np.flatnonzero((usual > 0) & ~self.usual & self._last & self._last[usual])
        return others, usual[others]

    @cached_property
    def structure(self) -> tuple[Column, Column, Column]:
        """A sparse matrix (rows, columns, values) of the constraints on a strategy: sequence 0 has
        chance 1, and the chances of an infoset's sequences add up to that of its parent."""
        rows, columns, values = [np.zeros(1, int)], [np.zeros(1, int)], [np.ones(1)]
        first = 1
        for level in self.levels:
            rows += [first + level.infosets, first + np.arange(len(level.parents))]
            columns += [np.arange(level.bounds[0], level.bounds[-1]), level.parents]
            values += [np.ones(len(level.infosets)), -np.ones(len(level.parents))]
            first += len(level.parents)
        return np.concatenate(rows), np.concatenate(columns), np.concatenate(values)


@dataclass(eq=False)
class Tree:
    sides: tuple[Side, Side]
    outcomes: Batch
    """The columns that the phase writes, a row for each outcome."""
    leaves: tuple[Column, Column, Column, Column]
    """A kind of sequence for each side, the outcome, and the chance of the dice that give it."""

    @cached_property
    def shape(self) -> tuple[int, int]:
        """How many kinds of sequence each side has."""
        return int(self.sides[0].kinds.max()) + 1, int(self.sides[1].kinds.max()) + 1

    @property
    def is_sparse(self) -> bool:
        """Whether a table of every kind against every other would be too large."""
        return self.shape[0] * self.shape[1] > _MOST_PAYOFFS
