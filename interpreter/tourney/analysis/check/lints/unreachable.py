"""Finds steps and cases that nobody can ever take. It reports only what it has proved.

Say `die` is rolled on a d6, and a `first` has the cases `when: die >= 3` and then `when: die == 6`.
The second needs `die >= 3` to be false and `die == 6` to be true. Each value from 1 to 6 is tried,
and none gives both, so that case is reported. A test whose values cannot be listed is assumed to
be able to go either way.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import pairwise

import numpy as np

from tourney.analysis.check.lints.domains import BOTH, Domains, Unknown, key, rewritten, variables
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.liveness import declared
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.model.actions import Plan
from tourney.model.expressions import Across, Apply, Comparison, Const, Expr, Logic, Read
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.tables import YES_NO
from tourney.model.values import Kind, show
from tourney.problems import Problem, warning
from tourney.spelling import series

Fact = tuple[Expr, bool]
"""A condition, and the answer that it gives."""


def unreachable(rules: Ruleset, taken: Container[str]) -> Iterator[Problem]:
    """`taken` names the rules that are known to be reachable."""
    prover = _Prover(Domains(rules), taken)
    yield from prover.rules(rules.sections, [], rivals=False)


class _Prover:
    def __init__(self, domains: Domains, taken: Container[str]) -> None:
        self.domains, self.taken = domains, taken
        self.dead: set[Rule] = set()
        self._changes: dict[Rule | None, set[str]] = defaultdict(set)
        for instruction, effect in declared(domains.rules):
            self._changes[instruction.rule].update(effect.gives, effect.adds)

    def _changed(self, rules: Iterable[Rule]) -> set[str]:
        return {name for rule in rules for name in self._changes[rule]}

    def rules(self, rules: Sequence[Rule], around: list[Fact], rivals: bool) -> Iterator[Problem]:
        shared = self._changed(walk(rules)) if rivals else set()
        for number, rule in enumerate(rules):
            above = rules[:number] if rivals else ()
            # What is known of the one whose turn it is says nothing of those who are called on.
            is_called = rule.calling or (isinstance(rule, Step) and rule.everyone)
            facts = [] if is_called else around
            if rule.name not in self.taken and (problem := self._never_happens(rule, above, facts)):
                self.dead.update(walk([rule]))
                yield problem
                continue
            # While one contestant takes a case, another's case can change the first's counters.
            own = [rule] if isinstance(rule, Step) else walk([rule])
            changed = shared if rivals else self._changed(own)
            known = [*facts, *_passed(above), *([(rule.when, True)] if rule.when else [])]
            lasting = [fact for fact in known if not _reads(fact[0], changed)]
            if isinstance(rule, Group):
                yield from self.rules(rule.steps, lasting, rivals=False)
                if rule.repeats and not rule.times and not self._can_end(rule):
                    hint = "every 'until', 'win', 'lose', 'end' and 'leave' in it is out of reach"
                    message = f"nothing can ever end '{rule.name}'"
                    yield Problem("endless", message, rule.place, hint)
            else:
                yield from self.rules(rule.cases, lasting, rivals=True)
                yield from self._plans(rule)

    def _can_end(self, loop: Group) -> bool:
        reachable = (step for step in loop.exits() if step not in self.dead)
        return any(reachable) or bool(loop.until and self._possible([(loop.until, True)]))

    def _plans(self, step: Step) -> Iterator[Problem]:
        """Finds a tactic's cases that come after one that always decides."""
        for plans in step.decision.plans.values() if step.decision else ():
            for upper, lower in pairwise(plans):
                if upper.when is None and not (upper.pick or upper.mix):
                    yield _hidden(lower, [upper], "")

    def _never_happens(
        self, rule: Rule, above: Sequence[Rule], facts: list[Fact]
    ) -> Problem | None:
        own: list[Fact] = [(rule.when, True)] if rule.when else []
        if catch_all := [case for case in above if case.when is None]:
            return _hidden(rule, catch_all[:1], "")
        for context, where in (([], ""), (facts, " here")):
            if rule.when and not self._possible([*context, *own]):
                span, about = rule.when.span, [rule.name, *rule.when.names]
                message = f"'{rule.name}' can never happen: '{span.text}' never holds{where}"
                hint = (
                    "a 'when' around it rules it out" if where else self._describe_ranges(rule.when)
                )
                return warning("never-happens", message, span.place, hint, about)
        if above and not self._possible([*facts, *_passed(above), *own]):
            alone = [c for c in above if not self._possible([*_passed([c]), *own])]
            rivals = alone[:1] or above
            conditions = [case.when for case in (*rivals, rule) if case.when]
            return _hidden(rule, rivals, _options(conditions))
        return None

    def _possible(self, facts: list[Fact]) -> bool:
        with suppress(Unknown, Fault):
            tests = [test for condition, _ in facts for test in _tests(condition)]
            axes: dict[str, Column] = {}
            free: dict[Expr, Expr] = {}
            for test in tests:
                try:
                    if _is_switch(test):
                        raise Unknown
                    axes |= {key(v): self._values_to_try(v, tests) for v in variables(test)}
                except Unknown:
                    free[test] = Read(YES_NO, test.span, test.span.text)
                    axes[key(free[test])] = BOTH
            answers = self.domains.on_grid([rewritten(c, free) for c, _ in facts], axes)
            met = (found == wanted for found, (_, wanted) in zip(answers, facts, strict=True))
            return bool(reduce(np.logical_and, met).any())
        return True

    def _values_to_try(self, variable: Expr, tests: list[Expr]) -> Column:
        """The values to try for a variable.

        If they cannot be listed, but it is only compared with constants, a few samples are enough:
        each constant, a point between each two, and a point beyond each end.
        """
        with suppress(Unknown):
            return self.domains.of(variable)
        if variable.type.kind is not Kind.NUMBER:
            raise Unknown
        low, high = self.domains.bounds(variable)
        marks = {0.0, *(end for end in (low, high) if np.isfinite(end))}
        for test in tests:
            if key(variable) in map(key, variables(test)):
                others = [
                    p for p in test.parts() if not (p in variables(p) and key(p) == key(variable))
                ]
                if not isinstance(test, Comparison) or not all(map(is_constant, others)):
                    raise Unknown
                marks |= {float(constant(other)) for other in others}  # type: ignore[arg-type]
        points = np.array(sorted(marks))
        between, beyond = (points[1:] + points[:-1]) / 2, [points[0] - 1, points[-1] + 1]
        points = np.concatenate([points, between, beyond])
        return points[(points >= low) & (points <= high)]

    def _describe_ranges(self, condition: Expr) -> str:
        found = {}
        for variable in variables(condition):
            low, high = self.domains.bounds(variable)
            if variable.type.kind is Kind.NUMBER:
                with suppress(Unknown):
                    values = self.domains.of(variable)
                    low, high = float(values.min()), float(values.max())
                limits = ("at least", low), ("at most", high)
                if ends := [f"{word} {show(end)}" for word, end in limits if np.isfinite(end)]:
                    found[variable.span.text] = " and ".join(ends)
        told = "; ".join(f"{name} is {ends}" for name, ends in found.items())
        return "\n".join(filter(None, [told, _options([condition])]))


def _hidden(rule: Rule | Plan, rivals: Sequence[Rule | Plan], cause: str) -> Problem:
    names = series((f"'{case.name}'" for case in rivals), "or")
    message = f"'{rule.name}' can never happen, because {names} above it is always taken first"
    hint = f"{cause}\nonly the first case that holds is taken: put the rarer case higher".lstrip()
    tests = (name for case in (*rivals, rule) if case.when for name in case.when.names)
    about = [rule.name, *(case.name for case in rivals), *tests]
    return warning("never-happens", message, rule.place, hint, about)


def _options(conditions: list[Expr]) -> str:
    parts = (part for condition in conditions for part in condition.walk())
    options = {p.option: show(p.value) for p in parts if isinstance(p, Const) and p.option}
    return series(f"{name} is {value}" for name, value in options.items())


def _passed(cases: Sequence[Rule]) -> list[Fact]:
    return [(case.when, False) for case in cases if case.when]


def _tests(condition: Expr) -> Iterator[Expr]:
    """The parts that `and`, `or` and `not` join."""
    negation = isinstance(condition, Apply) and condition.function == "not"
    if negation or isinstance(condition, Logic):
        for part in condition.parts():
            yield from _tests(part)
    else:
        yield condition


def _is_switch(test: Expr) -> bool:
    """Whether options alone can settle it. A rule that is switched off is not a mistake."""
    sides = list(test.parts()) if isinstance(test, Comparison) else [test, test]
    return any(
        is_constant(left) and is_constant(right) and _options([left, right])
        for left, right in pairwise(sides)
    )


def _reads(condition: Expr, names: Container[str]) -> bool:
    """Whether it reads any of `names`, or an aggregate, which changes when someone leaves."""
    return any(
        isinstance(part, Across) or (isinstance(part, Read) and part.name in names)
        for part in condition.walk()
    )
