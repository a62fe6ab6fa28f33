"""The steps that are rare, and those on which bouts turn, as trial bouts show them.

In the joust, the cases of `strike` come out about like this:

                    of all that is told    its taker wins more often by
    lance_whole     17%                    −0.25     too common
    lance_shattered 4%                     0.35      another case matters far more
    unhorsed        2%                     0.55      decisive

A step is judged against the rest of its contest, since in a long game no one step settles much.
"""

from collections.abc import Iterable, Iterator, Mapping
from math import sqrt
from typing import NamedTuple

import numpy as np

from tourney.analysis.moments.trial_bouts import TrialBouts, main_loop
from tourney.model.actions import RollOrChoice, present
from tourney.model.expressions import Logic, natural, pool_of
from tourney.model.list_actions import Draw
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step, walk

_RARE = 1 / 15
"""Of the times that it could be taken."""
_ENOUGH = 150
"""A step that could be taken fewer times than this is not known to be rare."""
_ENOUGH_TO_SAY = 20
_SELDOM = 1 / 14
"""Of all that is told."""
_UPSET = 1 / 3
"""Of the times that it could be taken. What a long secret decides need not be an upset."""
_SEVERAL = 3
"""A step that is taken this often in most bouts is routine, whatever hangs on it."""
_LEAST_EFFECT, _OF_THE_LARGEST, _OF_THE_BEST_CASE = 0.2, 0.5, 0.75
_BEYOND_LUCK = 3
"""In standard errors."""


class StepRecord(NamedTuple):
    reached: int
    taken: int
    effect: float
    """How much more or less often those who take it win. It is 0 if luck could explain it."""
    is_routine: bool


_NEVER = StepRecord(0, 0, 0.0, False)


def step_records(trials: TrialBouts) -> dict[str, StepRecord]:
    """For each step or case that has a condition, or follows one that has."""
    records = {}
    for name, tests in trials.tests.items():
        numbers, reached, taken = (np.concatenate(p, axis=-1) for p in zip(*tests, strict=True))
        won, finished = trials.won[:, numbers], trials.finished[numbers]
        takers, others = won[taken & finished], won[reached & ~taken & finished]
        effect = 0.0
        if len(takers) and len(others):
            gap = abs(float(takers.mean() - others.mean()))
            error = sqrt(1 / len(takers) + 1 / len(others)) / 2
            effect = gap if gap > _BEYOND_LUCK * error else 0.0
        by_bout = np.bincount(numbers, taken.sum(axis=0), len(trials.finished))
        is_routine = bool(np.median(by_bout) >= _SEVERAL)
        records[name] = StepRecord(int(reached.sum()), int(taken.sum()), effect, is_routine)
    return records


def turning_steps(rules: Ruleset, records: Mapping[str, StepRecord], told: int) -> set[str]:
    """A step that ends the bout is not among them, since it is a moment in any case."""
    unforeseen = _following_from(rules, [*_by_chance(rules), *_chosen_in_secret(rules)])
    long_hidden = _following_from(rules, _long_secrets(rules))
    effects = {}
    for step, read in _told_steps(rules).items():
        reached, taken, effect, _ = records.get(step.name, _NEVER)
        is_an_upset = taken <= reached * _UPSET and bool(step.changes() or step.ending)
        is_a_showdown = not long_hidden.isdisjoint(read)
        is_seldom = taken <= told * _SELDOM and (is_an_upset or is_a_showdown)
        if is_seldom and not unforeseen.isdisjoint(read) and not ends_a_part(step):
            effects[step.name] = effect
    least = max(_LEAST_EFFECT, max(effects.values(), default=0) * _OF_THE_LARGEST)
    found = {name for name, effect in effects.items() if effect >= least}
    found -= {name for name, record in records.items() if record.is_routine}
    for step in rules.every_step():
        cases = {case.name: records.get(case.name, _NEVER).effect for case in step.cases}
        least = max(cases.values(), default=0) * _OF_THE_BEST_CASE
        found -= {name for name, effect in cases.items() if effect < least}
    return found | _closing_steps(rules)


def _closing_steps(rules: Ruleset) -> set[str]:
    """Those whose `when` is also a reason for the main loop to stop, and that say something."""
    if not ((loop := main_loop(rules)) and loop.until):
        return set()
    is_either = isinstance(loop.until, Logic) and "or" in loop.until.operators
    reasons = {each.span.text for each in (loop.until.parts() if is_either else [loop.until])}
    steps = (step for step in walk(loop.steps) if isinstance(step, Step) and step.say)
    return {step.name for step in steps if step.when and step.when.span.text in reasons}


def rare_steps(rules: Ruleset, records: Mapping[str, StepRecord]) -> dict[str, int | None]:
    """Each with its N, of "1 in N", if it was taken often enough to say.

    Dice or cards must decide it. How often a choice is made says more of a tactic than of rules.
    """
    lucky, found = _following_from(rules, _by_chance(rules)), dict[str, int | None]()
    for step, read in _told_steps(rules).items():
        reached, taken, _, is_routine = records.get(step.name, _NEVER)
        # One that was never taken may be for a kind of entrant that the trials did not have.
        is_luck = not lucky.isdisjoint(read) and (taken or lucky >= read)
        if is_luck and reached >= _ENOUGH and taken <= reached * _RARE and not is_routine:
            found[step.name] = round(reached / taken) if taken >= _ENOUGH_TO_SAY else None
    return found


def better_low(trials: TrialBouts) -> set[str]:
    """The steps whose roll is plainly better for being low."""
    found = set()
    for name, rolls in trials.rolls.items():
        numbers, rolling, totals = (np.concatenate(p, axis=-1) for p in zip(*rolls, strict=True))
        rolling = rolling & trials.finished[numbers]
        totals, won = totals[rolling].astype(float), trials.won[:, numbers][rolling]
        if len(totals) and totals.std() and won.std():
            correlation = np.corrcoef(totals, won)[0, 1]
            if correlation * sqrt(len(totals)) < -_BEYOND_LUCK:
                found.add(name)
    return found


def ends_a_part(step: Step) -> bool:
    """Whether it ends the bout, or somebody's part in it."""
    ending = step.ending
    return bool(ending and (not ending.skips or (ending.kind, ending.detail) == ("end", "")))


def _told_steps(rules: Ruleset) -> dict[Step, set[str]]:
    """Those that say something or change a counter, each with the values that decide it."""
    steps = rules.every_step()
    conditions = {step: present(step.when) for step in steps}
    for step in steps:
        for at, case in enumerate(step.cases):
            conditions[case] = present(*(each.when for each in step.cases[: at + 1]))
    return {
        step: {name for test in tests for name in test.names}
        for step, tests in conditions.items()
        if not step.quiet and (step.say or any(add.name in rules.counters for add in step.adds))
    }


def _following_from(rules: Ruleset, names: Iterable[str]) -> set[str]:
    """Those values, and all that is worked out from them."""
    steps, found, known = rules.every_step(), set(names), 0
    actions = [action for step in steps for action in step.actions if action is not step.decision]
    while known < len(found):
        known = len(found)
        for action in actions:
            if any(not found.isdisjoint(expr.names) for expr in action.expressions()):
                found.update(action.gives(), action.adds_to())
    return found


def _by_chance(rules: Ruleset) -> Iterator[str]:
    for step in rules.every_step():
        if step.roll or step.find(Draw):
            yield from _results(step)


def _chosen_in_secret(rules: Ruleset) -> Iterator[str]:
    for step in rules.every_step():
        if step.secret_until and step.decision:
            yield from step.decision.names


def _long_secrets(rules: Ruleset) -> Iterator[str]:
    """Those that outlast their own step, as a hand of cards or a cup of dice does."""
    for step in rules.every_step():
        if step.secret_until not in ("", step.name):
            yield from _results(step)


def _results(step: Step) -> list[str]:
    """What it rolls, draws or chooses, in every form that a condition can read."""
    made = [name for a in step.actions if isinstance(a, RollOrChoice) for name in a.gives()]
    return [*made, natural(step.rolled), pool_of(step.rolled)]
