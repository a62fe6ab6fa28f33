"""Solves a Markov chain: how often each state is reached, and how long the bout lasts.

Say the start leads to a turn, which repeats with chance 1/2 and otherwise ends the bout. A "mass"
(a probability) of 1 is put on the start and pushed along the edges. The turn gets 1 + 1/2 + 1/4 +
... = 2 visits, and the end gets 1. For an end state, the visits are its chance.

A "question" is one such calculation with some kinds of edge closed. Closing the edges on which a
rule fires gives the chance that it never does. Arrays have a line for each question.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from tourney import progress
from tourney.analysis.statespace.budget import Budget
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column

LARGEST_CYCLE = 2_000
TAIL = 1e-9
_SETTLED = 1e-14
_NOTHING = 1e-22
_MOST_WORK = 300_000_000
"""The work allowed for pushing mass step by step, in cells. It takes two or three seconds."""
_ROUND = 10_000
_MOST_ROUNDS, _FEW_EDGES = 2_000, 20_000
_FEW_STATES, _MOST_FOR_LAPS, _MOST_LAPS = 60, 1_000_000, 10_000
"""For solving by laps: the most heads, cells and laps. More heads would wake BLAS's threads."""
_AT_ONCE = 50_000
_MOST_CELLS = 4_000_000
_EQUATION_SPEED = 400
"""Solving n equations at once costs as much as n³ cells, divided by this."""
_MANY_EDGES, _PASSES = 50_000, 2
"""A chain this large is swept, once pushing has been over all its edges this many times."""
_SWEEPING, _MOST_SWEEPING = 0.5, 250_000_000
"""The work for each edge in a sweep, and the most for all sweeps."""
_MOST_EDGES = 400_000
"""The largest chain that may be solved cycle by cycle."""


@dataclass(frozen=True)
class Edges:
    """The transitions between states, sorted by source."""

    states: int
    source: Column
    target: Column
    chance: Column
    kind: Column
    """Which rules fire on the way, as a number."""

    @classmethod
    def joined(cls, states: int, parts: Sequence[tuple[Column, ...]]) -> "Edges":
        """Each part has some sources, their targets, their chances and perhaps their kinds."""
        parts = [(*part, np.zeros(len(part[0]), np.int32))[:4] for part in parts]
        parts = parts or [(np.zeros(0, int),) * 4]
        order = np.concatenate([part[0] for part in parts]).argsort(kind="stable")
        return cls(states, *(np.concatenate(each)[order] for each in zip(*parts, strict=True)))

    def only(self, marked: Column) -> "Edges":
        parts = self.source, self.target, self.chance, self.kind
        return self if marked.all() else Edges(self.states, *(part[marked] for part in parts))

    @cached_property
    def starts(self) -> Column:
        """For each state, where its edges begin."""
        return np.searchsorted(self.source, np.arange(self.states + 1))

    @cached_property
    def heads(self) -> Column:
        """States of which every cycle has one: it must somewhere lead back to an earlier state."""
        led_back_to = np.bincount(self.target[self.target <= self.source], minlength=self.states)
        return np.flatnonzero((led_back_to > 0) & (np.diff(self.starts) > 0))

    def leaving(self, states: Column) -> tuple[Column, Column]:
        """The edges that leave these states, and for each, which of them it leaves."""
        firsts = self.starts[states]
        counts = self.starts[states + 1] - firsts
        which = np.repeat(np.arange(len(states)), counts)
        return np.arange(len(which)) + (firsts - counts.cumsum() + counts)[which], which

    def pushed(
        self, states: Column, mass: Column, open_to: Column | None = None
    ) -> tuple[Column, Column, int]:
        """Where the mass on some states is one step later, and the work that it took.

        The mass has a line for each question, and `open_to` the kinds of edge that each follows.
        """
        progress.tick()
        out, which = self.leaving(states)
        if not len(out):
            return out, mass[:, :0], 0
        targets, chances, kinds = self.target[out], self.chance[out], self.kind[out]
        rows, spots = classes(len(out), [targets[None]])
        moved, at_once = np.empty((len(mass), len(rows))), max(1, _AT_ONCE // len(out))
        for first in range(0, len(mass), at_once):
            some = slice(first, first + at_once)
            flow = mass[some].take(which, axis=1) * chances
            flow = flow if open_to is None else flow * open_to[some].take(kinds, axis=1)
            cells = spots + len(rows) * np.arange(len(flow))[:, None] if at_once > 1 else spots
            moved[some] = np.bincount(cells.ravel(), flow.ravel()).reshape(len(flow), -1)
        kept = moved.max(axis=0) > _NOTHING
        return targets[rows[kept]], moved[:, kept], (len(mass) + 4) * len(out) + _ROUND


class Unsolved(Exception):
    def __init__(self, states: list[int], endless: bool) -> None:
        self.states, self.endless = states, endless


def visits(edges: Edges, budget: Budget | None = None) -> Column:
    """The expected visits to each state, from state 0."""
    budget = budget or Budget(solving=np.inf)
    return np.asarray(_visits(edges, None, np.arange(edges.states), budget)[0])


def chances_of_avoiding(edges: Edges, closed: Column, ends: Column, budget: Budget) -> Column:
    """For each row of `closed`, the chance of reaching `ends` by no kind of edge it marks."""
    numbers = dict[bytes, int]()
    which = [numbers.setdefault(np.packbits(row).tobytes(), len(numbers)) for row in closed]
    questions = closed[np.unique(which, return_index=True)[1]]
    at_once = max(1, _MOST_CELLS // edges.states)
    found = [
        _visits(edges, ~questions[first : first + at_once], ends, budget).sum(axis=1)
        for first in range(0, len(questions), at_once)
    ]
    return np.asarray(np.concatenate(found)[which])


def _visits(edges: Edges, open_to: Column | None, wanted: Column, budget: Budget) -> Column:
    """The visits to the `wanted` states, for each question.

    States before any cycle take one pass. For the rest it tries, in order: laps, if all cycles pass
    through a few states; pushing the mass step by step, or in sweeps; and equations for each cycle,
    if the mass drains too slowly.
    """
    budget.solve(len(edges.source) * (1 if open_to is None else len(open_to)))
    start = np.eye(1, edges.states).repeat(1 if open_to is None else len(open_to), axis=0)
    mass, cyclic = _up_to_cycles(edges, open_to, start)
    places = np.full(edges.states, -1)
    places[wanted] = np.arange(len(wanted))
    found = mass[:, wanted] * ~cyclic[wanted]
    states = np.flatnonzero(cyclic & mass.any(axis=0))
    if len(states) and len(edges.source) < _FEW_EDGES:
        settled = _by_laps(edges.only(cyclic[edges.source]), open_to, mass * cyclic, budget)
        if settled is not None:
            return np.where(cyclic, settled, mass)[:, wanted]
    mass, work = mass[:, states], 0
    while work < _MOST_WORK:
        seen = np.flatnonzero(places[states] >= 0)
        found[:, places[states[seen]]] += mass[:, seen]
        if mass.sum(axis=1).max() < _SETTLED:
            return found
        if len(edges.source) > _MANY_EDGES and work > _PASSES * (len(mass) + 4) * len(edges.source):
            rest = np.zeros((len(mass), edges.states))
            rest[:, states] = mass
            with suppress(_NotConverged):
                return np.asarray(found + (_swept(edges, open_to, rest, budget) - rest)[:, wanted])
            break
        states, mass, cells = edges.pushed(states, mass, open_to)
        budget.solve(cells)
        # A small chain is cheap to solve by equations, so it gets only _MOST_ROUNDS steps here.
        work += cells + (_MOST_WORK // _MOST_ROUNDS if len(edges.source) < _FEW_EDGES else 0)
    if len(edges.source) > _MOST_EDGES:
        raise Unsolved([int(states[mass.max(axis=0).argmax()])], endless=False)
    open_to = np.ones((1, edges.kind.max() + 1), bool) if open_to is None else open_to
    return np.asarray(_cycle_by_cycle(edges, open_to, budget)[:, wanted])


class _NotConverged(Exception):
    """The mass drains too slowly to be pushed to the end."""


def _swept(edges: Edges, open_to: Column | None, entering: Column, budget: Budget) -> Column:
    """The visits to each state, from the mass `entering` it, by Gauss and Seidel's method.

    It goes through the edges in their order, a block at a time, which needs no searching. What one
    block pushes on is moved again by a later block in the same sweep.
    """
    size = max(_AT_ONCE, 2 * edges.states)
    cuts = np.unique([0, *edges.source[size::size], edges.states]).tolist()
    counts, found, work = np.diff(edges.starts), np.zeros_like(entering), 0.0
    for line, mass in enumerate(entering.copy()):
        chances = edges.chance if open_to is None else edges.chance * open_to[line, edges.kind]
        while mass.sum() > _SETTLED:
            progress.tick()
            for low, high in pairwise(cuts):
                if (moving := mass[low:high].copy()).max() > _NOTHING:
                    out = slice(edges.starts[low], edges.starts[high])
                    found[line, low:high] += moving
                    mass[low:high] = 0
                    flow = np.repeat(moving, counts[low:high]) * chances[out]
                    mass += np.bincount(edges.target[out], flow, edges.states)
                    budget.solve(cells := _SWEEPING * (len(flow) + edges.states))
                    work += cells
            if work > _MOST_SWEEPING:
                raise _NotConverged
    return found


def _by_laps(
    edges: Edges, open_to: Column | None, entering: Column, budget: Budget
) -> Column | None:
    """The visits to each state from the mass `entering` it, if all cycles pass through a few heads.

    One lap from each head shows where it leads, and a small set of equations then says how many
    laps set out from each. It is None if the heads are many, or are left too slowly to be sure.
    """
    heads = edges.heads
    lines, count = len(entering) * (len(heads) + 1), len(heads)
    if count > _FEW_STATES or lines * len(edges.source) > _MOST_FOR_LAPS:
        return None
    budget.solve(lines * len(edges.source))
    laps, arrivals = _laps(edges, open_to, entering, heads)
    # A mass of 1 on every head is tried too, to show that no cycle holds on to it.
    masses = np.stack([arrivals[:, 0], np.ones_like(arrivals[:, 0])], axis=-1)
    try:
        solved = np.linalg.solve(np.eye(count) - arrivals[:, 1:].transpose(0, 2, 1), masses)
    except np.linalg.LinAlgError:
        return None
    if not np.abs(solved[..., 1]).max(initial=0) < _MOST_LAPS:
        return None
    return np.asarray(laps[:, 0] + np.einsum("qh,qhs->qs", solved[..., 0], laps[:, 1:]))


def _laps(
    edges: Edges, open_to: Column | None, entering: Column, heads: Column
) -> tuple[Column, Column]:
    """Follows mass until it arrives at one of the `heads`, through which every cycle must pass.

    Returns the visits on the way, and the arrivals at each head. For each question, both have a
    line for the mass `entering`, and then one for a mass of 1 on each head.
    """
    states, count = edges.states, len(heads)
    # An edge to a head is led to a new state, which has no way out.
    numbers = np.arange(states)
    numbers[heads] = states + np.arange(count)
    cut = replace(edges, states=states + count, target=numbers[edges.target])
    mass = np.zeros((len(entering), 1 + count, cut.states))
    mass[:, 0, :states] = entering
    mass[:, 1 + np.arange(count), heads] = 1
    for_each = None if open_to is None else open_to.repeat(1 + count, axis=0)
    found = _up_to_cycles(cut, for_each, mass.reshape(-1, cut.states))[0].reshape(mass.shape)
    return found[..., :states], found[..., states:]


def _up_to_cycles(edges: Edges, open_to: Column | None, mass: Column) -> tuple[Column, Column]:
    """Pushes `mass` on in place. Returns it, and a mask of the states in or after a cycle.

    For an unmarked state, the mass is its visits. For a marked one, it is what enters from unmarked
    states. An edge from a state to itself is summed as a geometric series, and is not a cycle here.
    """
    back = edges.source == edges.target
    back &= np.bincount(edges.source, edges.chance * back)[edges.source] < 1 - TAIL
    returning, onward = edges.only(back), edges.only(~back)
    ways = np.ones((1, len(returning.kind))) if open_to is None else open_to[:, returning.kind]
    leaving = 1 - np.array(
        [np.bincount(returning.source, returning.chance * line, edges.states) for line in ways]
    )
    unknown = np.bincount(onward.target, minlength=edges.states)
    layer = np.flatnonzero(unknown == 0)
    while len(layer):
        mass[:, layer] /= leaving[:, layer]
        targets, moved, _ = onward.pushed(layer, mass[:, layer], open_to)
        mass[:, targets] += moved
        later, counts = np.unique(onward.target[onward.leaving(layer)[0]], return_counts=True)
        unknown[later] -= counts
        layer = later[unknown[later] == 0]
    return mass, unknown > 0


def _cycle_by_cycle(edges: Edges, open_to: Column, budget: Budget) -> Column:
    found = np.zeros((edges.states, len(open_to)))
    found[0] = 1
    for cycle, loops in reversed(list(groups(edges))):
        progress.tick()
        out = edges.leaving(cycle)[0]
        sources, targets = edges.source[out], edges.target[out]
        flow = edges.chance[out, None] * open_to.T[edges.kind[out]]
        inside = np.isin(targets, cycle)
        if not found[cycle].any():
            continue
        if loops and (inside.all() or len(cycle) > LARGEST_CYCLE):
            raise Unsolved(cycle.tolist(), bool(inside.all()))
        if inside.any():
            spots = tuple(np.searchsorted(cycle, ends[inside]) for ends in (targets, sources))
            found[cycle] = _circulated(found[cycle], spots, flow[inside], budget)
        np.add.at(found, targets[~inside], (found[sources] * flow)[~inside])
    return found.T


def _circulated(
    entering: Column, spots: tuple[Column, ...], flow: Column, budget: Budget
) -> Column:
    """Visits within one cycle. Questions that follow the same edges share a system of equations."""
    found = np.empty_like(entering)
    _, kinds = np.unique(flow > 0, axis=1, return_inverse=True)
    for kind in range(kinds.max() + 1):
        budget.solve(len(entering) ** 3 / _EQUATION_SPEED)
        system, alike = np.eye(len(entering)), np.flatnonzero(kinds.ravel() == kind)
        np.subtract.at(system, spots, flow[:, alike[0]])
        found[:, alike] = np.linalg.solve(system, entering[:, alike])
    return found


def groups(edges: Edges) -> Iterator[tuple[Column, bool]]:
    """The states that have outgoing edges, in groups, later ones first, each with whether it is a
    cycle. In a cycle all states reach each other. In any other group, none leads to another."""
    back = Edges.joined(edges.states, [(edges.target, edges.source, edges.chance)])
    unknown = np.diff(edges.starts)
    layer = np.flatnonzero(unknown == 0)
    while len(layer):
        earlier, counts = np.unique(back.target[back.leaving(layer)[0]], return_counts=True)
        unknown[earlier] -= counts
        layer = earlier[unknown[earlier] == 0]
        if len(layer):
            yield layer, False
    if unknown.any():
        yield from _components(edges, unknown > 0)


def _components(edges: Edges, remaining: Column) -> Iterator[tuple[Column, bool]]:
    """Groups the states marked in `remaining` by their strongly connected components."""
    # networkx is slow to import, and many bouts do not need it.
    import networkx as nx

    inner = remaining[edges.target]
    pairs = np.unique(edges.source[inner].astype(np.int64) * edges.states + edges.target[inner])
    sources, targets = np.divmod(pairs, edges.states)
    linked = nx.condensation(nx.DiGraph(zip(sources.tolist(), targets.tolist(), strict=True)))
    returning = set(sources[sources == targets].tolist())
    for generation in reversed(list(nx.topological_generations(linked))):
        cycles, plain = [], []
        for group in generation:
            members = sorted(linked.nodes[group]["members"])
            if len(members) > 1 or members[0] in returning:
                cycles.append(members)
            else:
                plain.append(members[0])
        if plain:
            yield np.sort(plain), False
        for members in cycles:
            yield np.array(members), True


def lengths(edges: Edges, counted: Column) -> list[float]:
    """The chance of passing 0, 1, 2… of the states marked in `counted`, as far as it matters."""
    ending = np.diff(edges.starts) == 0
    lines = 1 + int(counted.sum())
    is_small = lines <= _FEW_STATES and lines * len(edges.source) < _MOST_FOR_LAPS
    if is_small and counted[edges.heads].all():
        return _lengths_by_laps(edges, counted, ending)
    found, work = list[float](), 0
    states, mass = np.zeros(1, int), np.ones((1, 1))
    while mass.sum() > TAIL and work < _MOST_WORK:
        next_turn, ended = np.zeros(edges.states), 0.0
        while mass.sum() > _SETTLED and work < _MOST_WORK:
            states, mass, cells = edges.pushed(states, mass)
            ended, work = ended + mass[0, ending[states]].sum(), work + 3 * cells
            next_turn[states] += mass[0] * counted[states]
            going = ~(counted[states] | ending[states])
            states, mass = states[going], mass[:, going]
        if mass.sum() > _SETTLED:
            # The work ran out in mid-turn, so only a part of this chance is known.
            break
        found.append(float(ended))
        states = np.flatnonzero(next_turn)
        mass, work = next_turn[None, states], work + edges.states // 4
    return found


def _lengths_by_laps(edges: Edges, counted: Column, ending: Column) -> list[float]:
    """As `lengths`, where every cycle passes through a counted state."""
    laps, arrivals = _laps(edges, None, np.eye(1, edges.states), np.flatnonzero(counted))
    # A state that was never followed up has no way out, so it ends the bout as it is reached.
    ends = laps[0] @ (ending & ~counted) + arrivals[0] @ ending[counted]
    found, mass = [float(ends[0])], arrivals[0, 0]
    while mass.sum() > TAIL and len(found) < _MOST_WORK / (3 * _ROUND):
        found.append(float(mass @ ends[1:]))
        mass = mass @ arrivals[0, 1:]
    return found
