"""A summary of best play, and what it says about the balance of the rules."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tourney.model.steps import RANDOM
from tourney.solve.situations import Facts, Moment, moments, private_facts, public_facts, shares
from tourney.solve.solution import Solution, solve
from tourney.spelling import fold

_NEVER = 1e-7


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


@dataclass(frozen=True)
class Findings:
    unused: dict[str, list[str]]
    """For each decision, the options that best play never takes."""
    always: dict[str, str]
    """For each decision with a real choice, the option that best play always takes."""
    given_away: dict[str, float]
    """The score that the first seat loses by keeping to each tactic, against the best reply."""


def strategies(solution: Solution) -> list[Strategy]:
    found: dict[tuple[int, str], list[Habit]] = defaultdict(list)
    for moment in moments(solution):
        found[moment.seat, moment.level.view.step.name] += _habits(solution, moment)
    listed = []
    for (seat, step), habits in sorted(found.items(), key=lambda item: item[0][0]):
        if habits:
            overall = _pooled(habits, {}).options
            listed.append(
                Strategy(solution.matchup.names[seat], step, overall, _told_apart(habits))
            )
    return listed


def _habits(solution: Solution, moment: Moment) -> Iterator[Habit]:
    """One for each thing that the seat has chosen or been shown in the stage. Dice are pooled."""
    level, public = (
        moment.level,
        public_facts(solution, solution.board.games[moment.state], moment.seat),
    )
    choices = {
        n for s in solution.matchup.rules.every_step() if s.decision for n in s.decision.names
    }
    groups: dict[tuple[object, ...], list[int]] = defaultdict(list)
    for infoset in range(len(level.keys)):
        known = choices.intersection(level.view.own + level.view.common)
        seen = private_facts(solution, moment, infoset) if known else {}
        groups[tuple((n, v) for n, v in seen.items() if n.removeprefix("foe.") in known)].append(
            infoset
        )
    for seen_items, infosets in groups.items():
        among = np.isin(level.infosets, infosets)
        options, met = shares(moment, among), float(moment.met @ (moment.taken * among))
        if (total := sum(options.values())) > 0:
            yield Habit(public | dict(seen_items), met, {o: n / total for o, n in options.items()})  # type: ignore[arg-type]


def _pooled(habits: Sequence[Habit], facts: Facts) -> Habit:
    met, options = sum(habit.met for habit in habits), defaultdict[str, float](float)
    for habit in habits:
        for option, share in habit.options.items():
            options[option] += share * habit.met / met
    return Habit(facts, met, dict(sorted(options.items(), key=lambda item: -item[1])))


def _told_apart(habits: list[Habit]) -> list[Habit]:
    """Leaves out each fact that makes no difference to what is done."""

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
    for name in reversed(names.copy()):
        fewer = [other for other in names if other != name]
        if len(grouped(fewer)) == len(grouped(names)) or all(map(alike, grouped(fewer))):
            names = fewer
    pooled = (
        _pooled(g, {n: g[0].facts[n] for n in names if n in g[0].facts}) for g in grouped(names)
    )
    return sorted(pooled, key=lambda habit: -habit.met)


def findings(
    solution: Solution,
    barred: Collection[str],
    track: Callable[[Sequence[str]], Iterable[str]] = iter,
) -> Findings:
    used: dict[str, Counter[str]] = defaultdict(Counter)
    beaten: dict[str, set[str]] = defaultdict(set)
    for moment in moments(solution):
        step, level = moment.level.view.step, moment.level
        best = np.maximum.reduceat(moment.score, level.bounds[:-1] - level.bounds[0])[
            level.infosets
        ]
        used[step.name].update(shares(moment))
        worse = replace(moment, taken=(moment.score < best - 1e-5) * 1.0)
        beaten[step.name] |= {option for option, share in shares(worse).items() if share > _NEVER}
    unused = {
        step: [o for o, share in each.items() if share < _NEVER] for step, each in used.items()
    }
    taken = {
        step: [o for o, share in each.items() if share >= _NEVER] for step, each in used.items()
    }
    always = {
        step: options[0] for step, options in taken.items() if len(options) == 1 and beaten[step]
    }
    unused = {step: options for step, options in unused.items() if step not in always}
    rules, (first, second) = solution.matchup.rules, solution.matchup.contestants
    tactics = [*rules.tactics, RANDOM] if all(solution.free) and solution.board.games else []
    tactics = [tactic for tactic in tactics if fold(tactic) not in map(fold, barred)]
    lost = {
        tactic: max(
            0.0,
            solution.value - solve(rules, [replace(first, tactic=tactic), second], barred).value,
        )
        for tactic in track(tactics)
    }
    return Findings({step: options for step, options in unused.items() if options}, always, lost)
