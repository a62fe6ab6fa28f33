"""Gives a ruleset the tactic `best`. Nothing is imported or solved until somebody uses it."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from tourney.analysis.solve.phase.barring import decision_labels
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.model.actions import Action, Decision
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Cases, Group, Step
from tourney.problems import Place, error
from tourney.spelling import fold, suggest

if TYPE_CHECKING:
    from tourney.analysis.solve.cache import StrategyCache

R = TypeVar("R", bound=Step | Group)


def with_best(rules: Ruleset, barred: Collection[str] = ()) -> Ruleset:
    """A copy of `rules` with one more tactic, which never takes the options in `barred`."""
    column, decisions = rules.columns.tactic, [s.decision for s in rules.every_step() if s.decision]
    name = "best_play" if "best" in map(fold, column.labels) else "best"
    labels = (label for d in decisions for each in decision_labels(d).values() for label in each)
    offered = {fold(label): label for label in labels}
    for word in barred:
        if fold(word) not in offered:
            message = f"no decision has a choice called '{word}'"
            raise error("unknown-label", message, Place("--bar"), suggest(word, offered.values()))

    def planned(steps: Iterable[R], in_bout: bool) -> tuple[R, ...]:
        return tuple(with_plans(rule, in_bout) for rule in steps)

    def with_plans(rule: Any, in_bout: bool) -> Any:
        """For the GM's choices, and those made after the bout, `best` copies the default tactic."""
        if isinstance(rule, Group):
            return replace(rule, steps=planned(rule.steps, in_bout))
        return replace(rule, actions=tuple(in_action(each, in_bout) for each in rule.actions))

    def in_action(action: Action, in_bout: bool) -> Action:
        if isinstance(action, Cases):
            return Cases(planned(action.cases, in_bout))
        if isinstance(action, Decision) and (action.by_gm or not in_bout):
            return replace(action, plans={**action.plans, name: action.plans[str(column.default)]})
        return action

    plain = replace(
        rules,
        columns=replace(rules.columns, tactic=replace(column, labels=(*column.labels, name))),
        labels=(*rules.labels, name),
        bout=planned(rules.bout, in_bout=True),
        afterwards=planned(rules.afterwards, in_bout=False),
        ceremony=planned(rules.ceremony, in_bout=False),
        by_stage={stage: with_best(own, barred) for stage, own in rules.by_stage.items()},
    )
    return replace(plain, best=_Best(name, [offered[fold(word)] for word in barred], plain))


@dataclass
class _Best:
    name: str
    barred: Collection[str]
    rules: Ruleset

    @cached_property
    def _cache(self) -> "StrategyCache":
        from tourney.analysis.solve.cache import StrategyCache

        return StrategyCache(self.name, self.rules, self.barred)

    @cached_property
    def codec(self) -> ValueCodec:
        return ValueCodec(self.rules.labels)

    def sees(self, step: str) -> Collection[str]:
        return self._cache.sees.get(step, ())

    def weights(self, machine: Any, instruction: Any, question: Any) -> Any:
        return self._cache.weights(machine, instruction, question)
