"""A summary of best play, and what it says about the balance of the rules."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from tourney import parallel
from tourney.analysis.solve.reports.situations import (
    SO_FAR,
    DecisionPoint,
    Facts,
    bearing_on_the_result,
    by_own_names,
    decision_points,
    option_name,
    private_facts,
    public_facts,
    shares,
    so_far,
    stand_ins,
    value_types,
)
from tourney.analysis.solve.solution import Solution, solve
from tourney.analysis.statespace.steps.rows import cells_of
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.questions import hand
from tourney.model.actions import RANDOM, Decision
from tourney.model.entrants import Entrant
from tourney.model.keys import source_of_key
from tourney.model.list_actions import Draw
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step, walk
from tourney.model.values import Value
from tourney.problems import TourneyError
from tourney.spelling import fold

_NEVER = 1e-7
_AS_GOOD = 1e-5
_HANDS = 6


@dataclass(frozen=True)
class Habit:
    """What best play does in one situation."""

    facts: Facts
    met: float
    """How often a bout comes to it."""
    options: dict[str, float]


@dataclass(frozen=True)
class Strategy:
    name: str
    step: str
    overall: dict[str, float]
    habits: list[Habit]
    """The commonest first."""
    hands: list[Habit]
    """If the step places dice: a few rolls, from poor to good, in the commonest situation."""
    use: str = ""
    """If the step is in a procedure that is used more than once: the step that uses it."""


@dataclass(frozen=True)
class Balance:
    unused: dict[str, list[str]]
    """For each decision, the options that are always worse than another."""
    always: dict[str, str]
    """For each decision with a real choice, the option that is always better than the rest."""
    given_away: dict[str, float]
    """The score that the first seat loses by always playing each tactic, against the best reply."""


def studied(rules: Ruleset, pair: Sequence[Entrant]) -> tuple[Solution, list[Strategy], Balance]:
    """Solves a duel, and sums it up."""
    free = all(rules.best and entrant.tactic == rules.best.name for entrant in pair)
    # `--bar` restricts only best play, so these tactics would have an unfair advantage.
    unfair = {*map(fold, rules.barred), RANDOM} if rules.barred else ()
    tactics = [tactic for tactic in (*rules.tactics, RANDOM) if free and fold(tactic) not in unfair]
    with parallel.meanwhile([partial(_kept_to, t, rules, pair) for t in tactics]) as scores:
        solution = solve(rules, pair)
        points = list(decision_points(solution))
        plans, (unused, always) = _strategies(solution, points), _worthwhile(points)
        kept = zip(tactics, scores, strict=True) if points else ()
        losses = {t: max(0.0, solution.value - score) for t, score in kept if score is not None}
    return solution, plans, Balance(unused, always, losses)


def _strategies(solution: Solution, points: Sequence[DecisionPoint]) -> list[Strategy]:
    found: dict[tuple[int, Step], list[Habit]] = defaultdict(list)
    rules = solution.matchup.rules
    commonest: dict[tuple[int, Step], DecisionPoint] = {}
    idle: dict[tuple[int, Step], set[str]] = defaultdict(set)
    for point in points:
        view = point.level.view
        key = point.seat, view.step
        if view.remembers:
            read = bearing_on_the_result(solution.graph.explorer.game_plan)[view]
            idle[key] = {name for name in value_types(rules) if source_of_key(name) not in read}
        found[key] += _habits(solution, point)
        commonest[key] = max(commonest.get(key, point), point, key=lambda m: m.met @ m.taken)
    # In a phase with a memory, every open value is seen in full.
    loose = set() if idle else stand_ins(solution)
    return [
        Strategy(
            solution.matchup.names[seat],
            step.name,
            _pooled(habits, {}).options,
            [
                replace(h, facts=by_own_names(h.facts, rules))
                for h in _told_apart(habits, loose, idle[seat, step])
            ],
            list(_hands(solution, commonest[seat, step])),
            _use_of(step, rules),
        )
        for (seat, step), habits in sorted(found.items(), key=lambda item: item[0][0])
        if habits
    ]


def _use_of(step: Step, rules: Ruleset) -> str:
    """Of the groups around a step, the innermost one that is not around another of its name."""
    copies = {each for each in rules.every_step() if each.name == step.name}
    groups = [rule for rule in rules.every_rule() if isinstance(rule, Group)]
    names = Counter(group.name for group in groups)
    own = (g.name for g in reversed(groups) if copies.intersection(walk([g])) == {step})
    return next((name for name in own if names[name] == 1), "") if len(copies) > 1 else ""


def _hands(solution: Solution, point: DecisionPoint) -> Iterator[Habit]:
    level, step = point.level, point.level.view.step
    if not hand(step):
        return
    public = public_facts(solution, solution.graph.games[point.state], point.seat)
    met = np.bincount(level.infosets, point.met * point.taken)
    dice = (cells_of(level.rows, die)[point.seat] for die in hand(step))
    order = np.sum(list(dice), axis=0).argsort(kind="stable")
    marks = (np.arange(_HANDS) + 0.5) / _HANDS * met.sum()
    for infoset in dict.fromkeys(order[np.searchsorted(met[order].cumsum(), marks)].tolist()):
        own = np.flatnonzero(level.infosets == infoset)
        options = {option_name(step, level.values[n]): float(point.taken[n]) for n in own}
        yield Habit(public | private_facts(solution, point, infoset), met[infoset], options)


def _habits(solution: Solution, point: DecisionPoint) -> Iterator[Habit]:
    """One habit for each combination of the phase's choices and draws that the seat can see.
    Unless it goes by its memory, infosets that differ only in their dice are averaged together."""
    level, steps = point.level, solution.matchup.rules.every_step()
    public = public_facts(solution, solution.graph.games[point.state], point.seat)
    view, actions = (
        level.view,
        (a for step in steps for a in step.every(Decision) + step.every(Draw)),
    )
    known = {*view.own, *view.common}
    if view.remembers:
        # The state as the phase began is out of date wherever the phase has changed it.
        made = solution.graph.games[point.state].phase.made
        public = {n: v for n, v in public.items() if n.removeprefix("foe.") not in made}
    else:
        known &= {name for action in actions for name in action.gives()}
    groups: dict[tuple[tuple[str, Value], ...], list[int]] = defaultdict(list)
    for infoset in np.unique(level.infosets[point.met > 0]).tolist():
        seen = private_facts(solution, point, infoset) if known else {}
        key = tuple((n, v) for n, v in seen.items() if n.removeprefix("foe.") in known)
        key += tuple(so_far(solution, point, infoset).items())
        groups[key].append(infoset)
    still_open = _still_open(point)
    for seen_items, infosets in groups.items():
        among = np.isin(level.infosets, infosets) & _is_a_choice(point)
        options, met = shares(point, among), float(point.met @ (point.taken * among))
        if (total := sum(options.values())) > 0 and still_open[among].any():
            yield Habit(public | dict(seen_items), met, {o: n / total for o, n in options.items()})


def _is_a_choice(point: DecisionPoint) -> Column:
    """For each sequence, whether its infoset has another option. A forced move is no preference."""
    return np.asarray(np.diff(point.level.bounds)[point.level.infosets] > 1)


def _still_open(point: DecisionPoint) -> Column:
    """Whether the bout is still undecided. Once it is won or lost, all options are equal."""
    best, worst = point.over_options(np.maximum), point.over_options(np.minimum)
    return (best > _AS_GOOD) & (worst < 1 - _AS_GOOD)


def _pooled(habits: Sequence[Habit], facts: Facts) -> Habit:
    met, options = sum(habit.met for habit in habits), defaultdict[str, float](float)
    for habit in habits:
        for option, share in habit.options.items():
            options[option] += share * habit.met / met
    return Habit(facts, met, dict(sorted(options.items(), key=lambda item: -round(item[1], 9))))


def _told_apart(habits: list[Habit], loose: Collection[str], idle: Collection[str]) -> list[Habit]:
    """Merges habits by dropping each fact that makes no difference to what is done.

    If best play bets at 0-0 and 0-1, and folds at 1-0 and 1-1, the foe's score is dropped and two
    habits are left. The `loose` facts (see `stand_ins`) are tried first, each together with the
    foe's, since one of such a pair means nothing alone. So are the `idle`, which the rules will not
    read again.
    """

    def grouped(names: Collection[str]) -> list[list[Habit]]:
        groups = defaultdict(list)
        for habit in habits:
            groups[tuple(habit.facts.get(name) for name in names)].append(habit)
        return list(groups.values())

    def alike(group: list[Habit]) -> bool:
        options = {option for habit in group for option in habit.options}
        shares = ([h.options.get(option, 0) for h in group] for option in options)
        return all(max(each) - min(each) < 0.005 for each in shares)

    names = list(dict.fromkeys(name for habit in habits for name in habit.facts))
    spare = [{name} for name in reversed(names) if name.removeprefix("foe.") in idle]
    spare += [{SO_FAR}] + [{name, f"foe.{name}"} for name in reversed(names) if name in loose]
    spare += [{name} for name in reversed(names) if name.removeprefix("foe.") not in loose]
    for some in spare:
        fewer = [name for name in names if name not in some]
        if len(grouped(fewer)) == len(grouped(names)) or all(map(alike, grouped(fewer))):
            names = fewer
    pooled = (
        _pooled(g, {n: g[0].facts[n] for n in names if n in g[0].facts}) for g in grouped(names)
    )
    # Situations which are met equally often must come in one order on any machine.
    return sorted(pooled, key=lambda habit: (-round(habit.met, 9), str(habit.facts)))


def _worthwhile(points: Sequence[DecisionPoint]) -> tuple[dict[str, list[str]], dict[str, str]]:
    """The `unused` and `always` of a Balance. An option that ties for best counts as used, since
    the solver's pick among ties is arbitrary."""
    good: dict[str, Counter[str]] = defaultdict(Counter)
    for point in points:
        best = point.over_options(np.maximum)
        matters = _is_a_choice(point) & _still_open(point)
        fine = replace(point, taken=1.0 * (matters & (point.score > best - _AS_GOOD)))
        offered = shares(replace(point, taken=1.0 * matters))
        good[point.level.view.step.name].update(
            {option: share for option, share in shares(fine).items() if offered[option] > 0}
        )
    unused, always = {}, {}
    for step, options in good.items():
        poor = [option for option, share in options.items() if share < _NEVER]
        if poor and len(poor) == len(options) - 1:
            (always[step],) = options.keys() - poor
        elif poor:
            unused[step] = poor
    return unused, always


def _kept_to(tactic: str, rules: Ruleset, pair: Sequence[Entrant]) -> float | None:
    """The first seat's score with this tactic, against the best reply."""
    try:
        return solve(rules, [replace(pair[0], tactic=tactic), *pair[1:]], briefly=True).value
    except TourneyError as refusal:
        # A tactic can look at more of the state than the rules do, or never end the bout.
        if refusal.problems[0].code not in ("too-many-states", "endless"):
            raise
        return None
