"""Puts a bout's states in layers, so that many can be valued at once.

In a race to square 2, a round in which nobody moves comes back to where it began. So each of the
positions 0-0, 0-1, 1-0 and 1-1 is a small cycle, and they make three layers:

    1-1           leads only to itself and to the ends
    0-1, 1-0      neither leads to the other, so they are valued side by side
    0-0
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from tourney.analysis.statespace.markov import LARGEST_CYCLE, Edges, Unsolved, groups
from tourney.engine.columns.numbers import Column

_MOST_CELLS = 1_000_000
"""The most coefficients in the equations of cycles that are solved side by side."""


@dataclass(frozen=True)
class Layer:
    """States that lead only to those of earlier layers, or round their own cycle."""

    states: Column
    """If `loops`, it has a line for each cycle, and they are all of one size."""
    loops: bool


def layers(edges: Edges) -> Iterator[Layer]:
    """The states that have a way out, later ones in the bout first."""
    cycles = {int(group[0]): group for group, loops in groups(edges) if loops}
    # Each cycle shrinks to its first state, which leaves a graph with no cycles.
    first, sizes = np.arange(edges.states), np.zeros(edges.states, int)
    for state, cycle in cycles.items():
        if len(cycle) > LARGEST_CYCLE:
            raise Unsolved([state], endless=False)
        first[cycle], sizes[state] = state, len(cycle)
    sources, targets = first[edges.source], first[edges.target]
    # An edge within a cycle goes to a spare end instead, since the cycle may have no other.
    targets = np.where(sources == targets, edges.states, targets)
    for group, _ in groups(Edges.joined(edges.states + 1, [(sources, targets, edges.chance)])):
        for size in np.unique(sizes[group]).tolist():
            alike = group[sizes[group] == size]
            if not size:
                yield Layer(alike, loops=False)
                continue
            lines = np.array([cycles[state] for state in alike.tolist()])
            at_once = max(1, _MOST_CELLS // size**2)
            for start in range(0, len(lines), at_once):
                yield Layer(lines[start : start + at_once], loops=True)
