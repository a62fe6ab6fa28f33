"""Turns the solver's arrays into named facts and options, such as `points=4` and `bet`."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from tourney.analysis.solve.explorer import Subgame
from tourney.analysis.solve.phase import games
from tourney.analysis.solve.phase.infosets import peeked_choices
from tourney.analysis.solve.phase.phases import GamePlan, Observation
from tourney.analysis.solve.phase.trees import SEQUENCE, Level
from tourney.analysis.solve.solution import Solution
from tourney.analysis.statespace.steps.rows import cells_of
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.liveness import Liveness
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.dice.pools import NO_DIE
from tourney.engine.instructions.questions import hand
from tourney.model.expressions import VICTOR, Read, pool_of
from tourney.model.keys import EntryOf, Parameter, source_of_key
from tourney.model.list_actions import Draw
from tourney.model.offers import Parts
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step
from tourney.model.tables import NUMBER, Type
from tourney.model.values import NOBODY, Kind, Value, show
from tourney.spelling import series

Facts = Mapping[str, Value]
"""`points`, `foe.points`, and a loop's name for its count."""
SO_FAR = "so far"
"""The fact that lists the open choices made since a lasting secret began."""
PEOPLE = "me", "foe", "nobody"


class Order(str):
    """An option that places dice, as its names from the highest die down: `a > b > c`."""

    highest: str

    @classmethod
    def of(cls, names: list[str]) -> "Order":
        order = cls(" > ".join(names))
        order.highest = names[0]
        return order


@dataclass(frozen=True)
class DecisionPoint:
    """One seat's decision in one state. Arrays have an item for each of the level's sequences."""

    state: int
    seat: int
    level: Level
    met: Column
    """How often a bout of best play comes to the sequence's infoset."""
    possible: Column
    """As `met`, but with rare random moves by both sides, so it is 0 only for the impossible."""
    taken: Column
    score: Column
    """The seat's score if it takes the option, and both play their best from then on."""

    def over_options(self, pick: np.ufunc) -> Column:
        """For each sequence, the highest or lowest score in its infoset."""
        firsts = self.level.bounds[:-1] - self.level.bounds[0]
        return np.asarray(pick.reduceat(self.score, firsts)[self.level.infosets])


def decision_points(solution: Solution, everywhere: bool = False) -> Iterator[DecisionPoint]:
    """The decisions that best play reaches or, if `everywhere`, all of them."""
    graph, play = solution.graph, solution.play
    by_chance = (
        graph.visits(graph.at_random, leaking=True) + 1e-30 if everywhere else solution.visits
    )
    for state, game in graph.games.items():
        if by_chance[state] <= 0:
            continue
        tree, pair = game.tree, play.strategies[state]
        for seat, side in enumerate(tree.sides):
            if not side.levels:
                continue
            against = games.trembling(tree.sides[1 - seat], pair[1 - seat])
            gains = games.best_reply(tree, seat, against, play.worth[game.targets])[1]
            likely = games.likelihoods(tree, seat, against)
            exact = games.likelihoods(tree, seat, pair[1 - seat])
            own = games.reach(side, pair[seat])
            for level in side.levels:
                chance, before = likely[level.span], own[level.parents][level.infosets]
                met = solution.visits[state] * before * exact[level.span]
                possible = met + 1e-9 * by_chance[state] * chance
                score = gains[level.span] / np.where(chance, chance, 1)
                taken = pair[seat][level.span]
                yield DecisionPoint(state, seat, level, met, possible, taken, score)


@lru_cache(maxsize=8)
def value_types(rules: Ruleset) -> dict[str, Type]:
    """The rules' own values, and each loop's count."""
    loops = {r.name: NUMBER for r in rules.every_rule() if isinstance(r, Group) and r.loops}
    return loops | rules.value_types()


def is_common(rules: Ruleset, name: str) -> bool:
    """Whether both seats share the value: it is a loop's count or a shared counter."""
    counter = rules.counters.get(name)
    return counter.shared == "bout" if counter else name not in _own_values(rules)


@lru_cache(maxsize=8)
def _own_values(rules: Ruleset) -> frozenset[str]:
    shared = (step for step in rules.every_step() if step.shared == "bout")
    once = {name for step in shared if step.implied or step.find(Draw) for name in step.makes()}
    return frozenset(rules.value_types().keys() - once)


def person(value: Value, seat: int) -> str:
    """A value that is a contestant, as that seat would say it."""
    return PEOPLE[2 if value == NOBODY else int(value != seat)]


def _facts(
    solution: Solution, row: Batch, names: Mapping[str, bool], seat: int, at: int = 0
) -> dict[str, Value]:
    """The values in row `at` as the seat sees them. `names` maps each visible name to whether the
    foe's value is visible too."""
    found: dict[str, Value] = {}
    codec, rules = solution.matchup.machine.codec, solution.matchup.rules
    for name, type in value_types(rules).items():
        seen = names.get(name, names.get(pool_of(name)))
        if seen is None or name not in row.columns:
            continue
        cells, missing = cells_of(row, name)[:, at].tolist(), row.full(row.missing(name))[:, at]
        owners = [("", seat)]
        if seen and not is_common(rules, name):
            owners.append(("foe.", 1 - seat))
        for prefix, whose in owners:
            if not missing[whose]:
                value = codec.decode(cells[whose], type.kind)
                if type.kind is Kind.CONTESTANT:
                    value = person(value, seat)
                found[prefix + name] = value
            if not missing[whose] and pool_of(name) in names:
                faces = codec.pools.faces(cells_of(row, pool_of(name))[whose, [at]])[0]
                found[prefix + name] = " ".join(map(str, faces[faces != NO_DIE])) or "no dice"
    return found


def public_facts(solution: Solution, game: Subgame, seat: int) -> dict[str, Value]:
    explorer = solution.graph.explorer
    seen = set().union(*map(columns, explorer.public(game.phase)))
    return _facts(solution, game.row, dict.fromkeys(seen, True), seat)


def stand_ins(solution: Solution) -> set[str]:
    """The numbers that matter only through an expression, as two scores do through the lead."""
    explorer = solution.graph.explorer
    probes = [probe for phase in explorer.phases.values() for probe in explorer.public(phase)]
    partly = set[str]().union(*(columns(p) for p in probes if not isinstance(p, str | Read)))
    types = value_types(solution.matchup.rules)
    return {name for name in partly & types.keys() if types[name].kind is Kind.NUMBER}


def private_facts(solution: Solution, point: DecisionPoint, infoset: int) -> dict[str, Value]:
    level, view = point.level, point.level.view
    names = dict.fromkeys(view.own, False) | dict.fromkeys(view.common, True)
    if view.remembers:
        made = solution.graph.games[point.state].phase.made
        loops = (rule for rule in solution.matchup.rules.every_rule() if isinstance(rule, Group))
        names |= {loop.name: True for loop in loops if loop.name in made}
    earlier = peeked_choices(level.rows, view, point.seat, solution.matchup.machine.codec)
    names |= {name: True for name, saw in earlier if saw[infoset]}
    found = _facts(solution, level.rows, names, point.seat, infoset)
    if dice := hand(view.step):
        faces = (cells_of(level.rows, die)[point.seat, infoset] for die in dice)
        found[view.step.name] = " ".join(map(str, faces))
    return found


@lru_cache(maxsize=8)
def bearing_on_the_result(plan: GamePlan) -> dict[Observation, set[str]]:
    """At each decision, the columns that the rules will still read, memory apart."""
    assumed = replace(plan.liveness.assumed, solving=False, tactics=())
    live = Liveness(plan.program, assumed).live([VICTOR])
    views = (item for phase in plan.phases.values() for item in phase.views.items())
    return {
        view: {source_of_key(name) for probe in live[at] for name in columns(probe)}
        for at, view in views
    }


def so_far(solution: Solution, point: DecisionPoint, infoset: int) -> dict[str, Value]:
    """The open choices that led to an infoset, where they may be all that tells it from another."""
    view = point.level.view
    if not (view.remembers and all(solution.free)):
        return {}
    last, made = cells_of(point.level.rows, SEQUENCE)[:, infoset], []
    sides = solution.graph.games[point.state].tree.sides
    for seat, side in enumerate(sides):
        for level, place in side.choices_up_to(last[seat]):
            step, is_forced = level.view.step, np.diff(level.bounds)[level.infosets[place]] == 1
            assert step.decision is not None
            if step.decision.names[0] in view.common and not is_forced:
                who = "I" if seat == point.seat else "foe"
                made.append((level.number, f"{who}: {option_name(step, level.values[place])}"))
    return {SO_FAR: tuple(text for _, text in sorted(made))}


def by_own_names(facts: Facts, rules: Ruleset) -> Facts:
    """Gives a loop's entry, and a procedure's parameter, the name that it has in the rule file."""
    keys = [name for name in value_types(rules) if isinstance(name, EntryOf | Parameter)]
    names = {whose + key: whose + key.source for key in keys for whose in ("", "foe.")}
    renamed = {names[name]: value for name, value in facts.items() if name in names}
    return {name: value for name, value in facts.items() if name not in names} | renamed


def option_name(step: Step, values: tuple[Value, ...]) -> str:
    decision = step.decision
    assert decision is not None
    types = decision.gives().values()
    shown = [_option_part(value, type.kind) for value, type in zip(values, types, strict=True)]
    if len(shown) == 1:
        return shown[0]
    if isinstance(decision.offer, Parts) and decision.offer.script:
        return ", ".join(shown)
    return ", ".join(f"{name} {value}" for name, value in zip(decision.names, shown, strict=True))


def _option_part(value: Value, kind: Kind) -> str:
    if kind is Kind.CONTESTANT:
        return f"seat {int(str(value)) + 1}"
    if kind is Kind.POOL and isinstance(value, tuple):
        return f"throw {' '.join(value)} again" if value else "keep all"
    return series(value) or "none" if isinstance(value, tuple) else show(value)


def shares(point: DecisionPoint, among: Column | None = None) -> dict[str, float]:
    """How often a bout sees each option taken. For dice, an option is an order of the names."""
    names, numbers = _options(point.level)
    weights = point.met * point.taken * (1 if among is None else among)
    return dict(zip(names, np.bincount(numbers, weights, len(names) + 1)[1:].tolist(), strict=True))


@lru_cache(maxsize=256)
def _options(level: Level) -> tuple[list[str], Column]:
    """The options' names, and each sequence's number among them, from 1."""
    step, found, numbers = level.view.step, dict[str, int](), []
    assert step.decision is not None
    places_dice = bool(hand(step)) and len(step.decision.names) > 1
    for values in level.values:
        if not places_dice:
            numbers.append(found.setdefault(option_name(step, values), len(found) + 1))
        elif len(set(values)) < len(values):
            # Equal dice say nothing about the order.
            numbers.append(0)
        else:
            order = sorted(zip(values, step.decision.names, strict=True), reverse=True)
            numbers.append(found.setdefault(Order.of([name for _, name in order]), len(found) + 1))
    return list(found), np.array(numbers)
