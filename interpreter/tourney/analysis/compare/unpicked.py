"""Finds the new or changed options that a bout's odds cannot show, since nobody picks them."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.compare.changes import RuleChanges
from tourney.analysis.compare.figures import Playtest
from tourney.analysis.compare.usage import BOUTS, BoutUsage, DecisionOption, listed_in, slots_of
from tourney.model.actions import Decision, Plan
from tourney.model.expressions import Const
from tourney.model.offers import Parts
from tourney.model.steps import Step, walk
from tourney.model.values import Kind, typed
from tourney.problems import TourneyError
from tourney.spelling import fold

_OFTEN = BOUTS // 20
"""A number that is offered less often may have been missed, by luck, under the earlier rules."""
_BOUTS_FOR_A_TACTIC = 100


@dataclass(frozen=True)
class Unpicked:
    """Options of one part of a decision, which are passed over for the same reason."""

    options: tuple[DecisionOption, ...]
    offered: bool
    """Whether those seated were ever allowed them."""
    tactics: tuple[str, ...]
    """The tactics that do pick them, if only against other contestants."""
    sampled: bool
    """Whether some tactic works out its pick, so that only trial bouts say what it passes over."""


class ChangeTrial:
    """Some rules, what has changed in them, and what is used in bouts of the same contestants."""

    def __init__(self, before: Playtest | None, after: Playtest) -> None:
        self.before, self.after = before, after
        self.changes = RuleChanges(before.rules if before else None, after.rules)
        self.matchup = Matchup(after.rules, after.contestants)

    @cached_property
    def usage(self) -> BoutUsage:
        return BoutUsage(self.matchup)

    @cached_property
    def earlier(self) -> BoutUsage | None:
        before = self.before
        return BoutUsage(Matchup(before.rules, before.contestants)) if before else None


def decisions_in(playtest: Playtest) -> dict[str, Step]:
    """The steps of a bout at which a tactic picks among options."""
    steps = (rule for rule in walk(playtest.rules.bout) if isinstance(rule, Step))
    return {step.name: step for step in steps if any(slots_of(step))}


def unpicked(trial: ChangeTrial) -> list[Unpicked]:
    steps = decisions_in(trial.after)
    if not steps or not trial.changes.parts:
        return []
    passed_over = [
        option
        for step in steps.values()
        if step.name in trial.usage.taken
        for option in options_of(step, trial.usage)
        if option not in trial.usage.picked and _is_news(option, step, trial)
    ]
    pickers = _Pickers(trial)
    groups: dict[tuple[str, str, Unpicked], list[DecisionOption]] = {}
    for option in passed_over:
        step = steps[option.step]
        tactics = tuple(t for t in trial.after.rules.tactics if pickers.picks(t, step, option))
        sampled = not all(_is_fixed(step, t) for t in trial.after.rules.tactics)
        reason = Unpicked((), option in trial.usage.offered, tactics, sampled)
        groups.setdefault((option.step, option.part, reason), []).append(option)
    return [replace(reason, options=tuple(some)) for (_, _, reason), some in groups.items()]


def left_to_chance(trial: ChangeTrial) -> Iterator[list[DecisionOption]]:
    """The options of each part of each new decision that all make at random."""
    tactics = trial.after.rules.tactics.values()
    for name, step in decisions_in(trial.after).items():
        is_new = trial.before and trial.changes.is_new(("step", name))
        if not is_new or any(name in tactic.decisions for tactic in tactics):
            continue
        if all(_is_random(plan) for plans in _decision(step).plans.values() for plan in plans):
            offered = [option for option in trial.usage.offered if option.step == name]
            for part in dict.fromkeys(option.part for option in offered):
                yield [option for option in offered if option.part == part]


def options_of(step: Step, usage: BoutUsage) -> list[DecisionOption]:
    """Those that the step lists, and any others that were offered."""
    return [*dict.fromkeys([*_listed(step), *(o for o in usage.offered if o.step == step.name)])]


def _listed(step: Step) -> list[DecisionOption]:
    listed = ((slot.part, value) for slot in slots_of(step) for value in listed_in(slot.offer))
    return [DecisionOption(step.name, part, value) for part, value in listed]


def _is_news(option: DecisionOption, step: Step, trial: ChangeTrial) -> bool:
    changes, word = trial.changes, fold(option.value)
    if not trial.before or not trial.earlier or word in changes.rows:
        return True
    idle = (name for name in changes.named("step") if name not in trial.usage.taken)
    if any({word, fold(option.part)} <= changes.words_in(("step", name), "when") for name in idle):
        return True
    old = decisions_in(trial.before).get(step.name)
    if option in _listed(step) and (old is None or option not in _listed(old)):
        return True
    return option not in trial.earlier.offered and trial.usage.offered[option] >= _OFTEN


class _Pickers:
    """A tactic that names its picks is only read. Any other is tried against those seated."""

    def __init__(self, trial: ChangeTrial) -> None:
        self.trial = trial
        self._tried: dict[str, set[DecisionOption]] = {}

    def picks(self, tactic: str, step: Step, option: DecisionOption) -> bool:
        plans = _decision(step).plans[tactic]
        if option.value in (value for plan in plans for value in _named(plan)):
            return True
        return not _is_fixed(step, tactic) and option in self._picked_by(tactic)

    def _picked_by(self, tactic: str) -> set[DecisionOption]:
        if tactic not in self._tried:
            after = self.trial.after
            # Best play would have to be worked out afresh against each tactic.
            usual = [e if e.tactic in after.rules.tactics else None for e in after.contestants]
            alike = [replace(e, tactic=tactic) for e in after.contestants]
            mixed = [
                own if seat < after.first_side else usual[seat] or own
                for seat, own in enumerate(alike)
            ]
            self._tried[tactic] = set()
            # A tactic that cannot finish this bout is no reason to hold back the odds of others.
            with suppress(TourneyError):
                usage = BoutUsage(self.trial.matchup, [mixed, alike], _BOUTS_FOR_A_TACTIC)
                self._tried[tactic] = usage.picked
        return self._tried[tactic]


def _decision(step: Step) -> Decision:
    assert step.decision
    return step.decision


def _is_random(plan: Plan) -> bool:
    return not (plan.pick or plan.prefer or plan.mix)


def _named(plan: Plan) -> list[str]:
    """The single options that a plan picks by name."""
    picks = (plan.pick, *(pick for pick, _ in plan.mix))
    named = (pick for pick in picks if isinstance(pick, Const))
    return [typed(pick.value) for pick in named if pick.type.kind is not Kind.MULTISET]


def _is_fixed(step: Step, tactic: str) -> bool:
    """Whether all that the tactic can pick is named in it."""
    decision = _decision(step)
    plans = decision.plans[tactic]
    is_named = (len(_named(plan)) == (len(plan.mix) or 1) for plan in plans)
    return not isinstance(decision.offer, Parts) and all(is_named)
