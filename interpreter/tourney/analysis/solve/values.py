"""Works backward through a bout's states, finding what each is worth to the first seat.

An end is worth 1 for a win, 1/2 for a draw and 0 for a loss. A state whose dice lead to a win with
chance 0.6 and to a draw with chance 0.4 is worth 0.8. A state in which a phase begins is worth the
value of its game, whose payoffs are the worth of the states that it leads to.

States in a cycle depend on each other. There, two steps alternate until the values settle: choose
strategies from the current values, then solve for the values under those strategies.

States are taken a layer at a time (`layers.py`), and those of a layer that have one tree are solved
as a stack (`games.py`). So thousands of small games cost little more than their arithmetic.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from tourney import parallel, progress
from tourney.analysis.solve.explorer import GameExplorer, Subgame
from tourney.analysis.solve.layers import Layer, layers
from tourney.analysis.solve.like_states import like_states
from tourney.analysis.solve.phase import games
from tourney.analysis.solve.phase.games import Pair
from tourney.analysis.solve.phase.linear_program import SolverFailed
from tourney.analysis.solve.phase.trees import Tree
from tourney.analysis.statespace.markov import Edges, Unsolved, visits
from tourney.analysis.statespace.refusals import BEST_PLAY
from tourney.analysis.statespace.steps.rows import SOURCE, cells_of
from tourney.engine.columns.batch import join
from tourney.engine.columns.numbers import Column
from tourney.model.expressions import VICTOR
from tourney.problems import error

Chooser = Callable[[Sequence[int], Column, Mapping[int, Pair], bool], Mapping[int, Pair]]
"""Returns both sides' strategies for some states. Its arguments are those states, the worth of
every state, the strategies chosen so far, and whether that worth is final."""

_LEAK = 2**-33
"""The assumed chance that a step round a loop ends in a draw, so stalling for ever is worth 1/2."""
_HASTE = 1e-5
"""The leak while strategies are chosen. With less, a win now would not beat a win later."""
_SETTLED = 1e-9
_MOST_ROUNDS = 200
_TALLEST_STACK, _STACK_CELLS = 100, 50_000
"""A stack stays small enough for the processor's cache, and leaves work for the other cores."""


@dataclass(frozen=True)
class StateValues:
    worth: Column
    strategies: Mapping[int, Pair]


@dataclass(frozen=True)
class _Moves:
    """How states lead to others: by dice alone, or by the outcomes of a game."""

    by_dice: Edges
    games: Mapping[int, Subgame]

    def choosing(self, states: Column) -> list[int]:
        """Those in which a phase begins."""
        return [state for state in states.ravel().tolist() if state in self.games]

    def stacks(self, states: Iterable[int]) -> Iterator[tuple[Tree, list[int]]]:
        """The states, in stacks that have one tree."""
        by_tree = defaultdict(list)
        for state in states:
            by_tree[self.games[state].tree].append(state)
        for tree, own in by_tree.items():
            cells = len(tree.leaves[0]) + math.prod(tree.shape) + sum(s.size for s in tree.sides)
            height = min(_TALLEST_STACK, max(1, _STACK_CELLS // cells))
            yield from ((tree, own[at : at + height]) for at in range(0, len(own), height))

    def targets(self, stack: Sequence[int]) -> Column:
        """For each state, the one that each of its outcomes leads to."""
        return np.array([self.games[state].targets for state in stack])

    def leaving(
        self, states: Column, strategies: Mapping[int, Pair]
    ) -> tuple[Column, Column, Column]:
        """Each way out of the states: its source, its target and its chance."""
        dice, (out, _) = self.by_dice, self.by_dice.leaving(states)
        sources, targets, chances = [dice.source[out]], [dice.target[out]], [dice.chance[out]]
        # Many states have the same tree, and the very same strategies.
        alike = defaultdict(list)
        for state in self.choosing(states):
            alike[self.games[state].tree, id(strategies[state])].append(state)
        by_first = {each[0]: each for each in alike.values()}
        for tree, firsts in self.stacks(by_first):
            flows = games.flow(tree, _stacked(strategies, firsts))
            every = [state for first in firsts for state in by_first[first]]
            sources.append(np.repeat(every, tree.outcomes.size))
            targets.append(self.targets(every).ravel())
            chances.append(flows.repeat([len(by_first[n]) for n in firsts], axis=0).ravel())
        return np.concatenate(sources), np.concatenate(targets), np.concatenate(chances)

    def among(self, like: Column) -> "_Moves":
        """Those of one state of each kind, which now lead only to each other."""
        edges = self.by_dice.only(like[self.by_dice.source] == self.by_dice.source)
        kept = (item for item in self.games.items() if like[item[0]] == item[0])
        return _Moves(
            replace(edges, target=like[edges.target]),
            {state: replace(game, targets=like[game.targets]) for state, game in kept},
        )


class StateGraph:
    """The states of an explored bout."""

    def __init__(self, explorer: GameExplorer) -> None:
        self.explorer, self.games, self.by_dice = explorer, explorer.games, explorer.edges()
        if not explorer.ends:
            raise Unsolved([len(explorer.places) - 1], endless=True)
        ends = join(explorer.ends)
        self.ends, self.victors = cells_of(ends, SOURCE)[0], cells_of(ends, VICTOR)
        self.like = like_states(self.by_dice, self.games)
        """For each state, the one that is valued in its place, and whose strategies it takes."""
        self._all = _Moves(self.by_dice, self.games)
        self._distinct = self._all.among(self.like)

    def edges(self, strategies: Mapping[int, Pair]) -> Edges:
        states = np.arange(self.by_dice.states)
        sources, targets, chances = self._all.leaving(states, strategies)
        taken = chances > 0
        return Edges.joined(len(states), [(sources[taken], targets[taken], chances[taken])])

    def visits(self, strategies: Mapping[int, Pair], leaking: bool = False) -> Column:
        """The expected visits to each state. A loop that never ends raises Unsolved, unless
        `leaking`, which stops 5% of the bouts at every step."""
        edges = self.edges(strategies)
        return visits(replace(edges, chance=edges.chance * 0.95) if leaking else edges)

    @cached_property
    def at_random(self) -> dict[int, Pair]:
        trees = {game.tree for game in self.games.values()}
        even = {tree: (games.evenly(tree.sides[0]), games.evenly(tree.sides[1])) for tree in trees}
        return {state: even[game.tree] for state, game in self.games.items()}

    @cached_property
    def _layers(self) -> list[Layer]:
        moves = self._distinct
        parts = [(moves.by_dice.source, moves.by_dice.target, moves.by_dice.chance)]
        for tree, stack in moves.stacks(moves.games):
            targets = moves.targets(stack).ravel()
            parts.append((np.repeat(stack, tree.outcomes.size), targets, np.ones(len(targets))))
        return list(layers(Edges.joined(self.by_dice.states, parts)))

    def valued(self, choose: Chooser, leak: float = _LEAK) -> StateValues:
        worth, strategies = np.full(self.by_dice.states, 0.5), dict[int, Pair]()
        worth[self.ends] += (1.0 * self.victors[0] - self.victors[1]) / 2

        def chosen(states: Column, for_good: bool) -> None:
            if choosing := self._distinct.choosing(states):
                strategies.update(choose(choosing, worth, strategies, for_good))

        for layer in self._layers:
            states = layer.states
            if not layer.loops:
                chosen(states, for_good=True)
                sources, targets, chances = self._distinct.leaving(states, strategies)
                rows = np.searchsorted(states, sources)
                worth[states] = np.bincount(rows, worth[targets] * chances, len(states))
                continue
            unsettled = states[np.isin(states, self._distinct.choosing(states)).any(axis=1)]
            for attempt in range(_MOST_ROUNDS):
                if not len(unsettled):
                    break
                chosen(unsettled, for_good=False)
                moved = self._solved(unsettled, worth, strategies, leak) - worth[unsettled]
                # Best replies to each other can oscillate; halving the step damps that.
                worth[unsettled] += moved if attempt < 20 else moved / 2
                unsettled = unsettled[np.abs(moved).max(axis=1) >= _SETTLED]
            chosen(states, for_good=True)
            worth[states] = self._solved(states, worth, strategies, _LEAK)
        like = self.like.tolist()
        return StateValues(worth[like], {state: strategies[like[state]] for state in self.games})

    def _solved(
        self, cycles: Column, worth: Column, strategies: Mapping[int, Pair], leak: float
    ) -> Column:
        """What the states are worth under the strategies. They have a line for each cycle."""
        states, (count, size) = cycles.ravel(), cycles.shape
        sources, targets, chances = self._distinct.leaving(states, strategies)
        order, chances = states.argsort(), chances * (1 - leak)
        rows, spots = (order[np.searchsorted(states[order[:-1]], n)] for n in (sources, targets))
        inside, systems = states[spots] == targets, np.tile(np.eye(size), (count, 1))
        np.subtract.at(systems, (rows[inside], spots[inside] % size), chances[inside])
        outside = np.bincount(rows, worth[targets] * chances * ~inside) + leak / 2
        shape = count, size, -1
        return np.linalg.solve(systems.reshape(shape), outside.reshape(shape))[..., 0]

    def equilibrium(self, counted: bool = False) -> StateValues:
        """Best play for both sides. If `counted`, progress is shown as the games solved so far."""
        known: dict[object, Pair] = {}
        moves, total = self._distinct, len(self._distinct.games)

        def choose(
            states: Sequence[int], worth: Column, before: Mapping[int, Pair], for_good: bool
        ) -> dict[int, Pair]:
            keys, new, outcomes = {}, dict[object, int](), {}
            for tree, stack in moves.stacks(states):
                lines = worth[moves.targets(stack)].round(12).clip(0, 1)
                for state, line in zip(stack, lines, strict=True):
                    key = keys[state] = tree, line.tobytes(), for_good
                    if key not in known and key not in new:
                        new[key], outcomes[state] = state, line
            stacks = [stack for _, stack in moves.stacks(new.values())]
            tasks = [
                partial(
                    _solved,
                    self.games[stack[0]],
                    np.array([outcomes[state] for state in stack]),
                    _stacked(before, stack) if stack[0] in before and not for_good else None,
                    for_good,
                )
                for stack in stacks
            ]
            done = len(before)
            for stack, pair in zip(stacks, parallel.results(tasks), strict=True):
                known.update((keys[state], own) for state, own in _unstacked(stack, pair))
                done += len(stack)
                progress.tick(min(done, total) if counted else None, total)
            return {state: known[key] for state, key in keys.items()}

        return self.valued(choose, _HASTE)

    def answered(self, strategies: Mapping[int, Pair], seat: int) -> float:
        """What the bout is worth if `seat` makes the best reply to the other's whole strategy."""

        def replies(states: Sequence[int], worth: Column, *_: object) -> dict[int, Pair]:
            found: dict[int, Pair] = {}
            for tree, stack in self._distinct.stacks(states):
                progress.tick()
                against = np.array([strategies[state][1 - seat] for state in stack])
                own = games.best_reply(tree, seat, against, worth[self._distinct.targets(stack)])[0]
                found.update(_unstacked(stack, (against, own) if seat else (own, against)))
            return found

        return float(self.valued(replies).worth[0])


def _stacked(strategies: Mapping[int, Pair], stack: Sequence[int]) -> Pair:
    first, second = zip(*(strategies[state] for state in stack), strict=True)
    return np.array(first), np.array(second)


def _unstacked(stack: Sequence[int], pair: Pair) -> Iterator[tuple[int, Pair]]:
    return zip(stack, zip(*pair, strict=True), strict=True)


def _solved(game: Subgame, worth: Column, before: Pair | None, for_good: bool) -> Pair:
    """For a stack of games like this one."""
    progress.tick()
    try:
        if for_good:
            return games.equilibria(game.tree, worth)
        return games.any_equilibria(game.tree, worth, before)
    except SolverFailed as status:
        step = next(iter(game.phase.views.values())).step
        message = f"the solver found no best play at '{step.name}': {status}"
        raise error("unsolvable", message, step.place, BEST_PLAY.instead) from None
