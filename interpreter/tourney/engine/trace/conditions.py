"""Says why a step was taken, with the numbers that its condition met: `7 > 3×2`."""

from collections.abc import Container, Sequence
from itertools import pairwise

from tourney.engine.columns.batch import Batch
from tourney.engine.instructions.flow import Enter, taking
from tourney.engine.runtime.machine import Machine
from tourney.engine.trace.event_cache import EventCache
from tourney.engine.trace.reader import Reader, Spot
from tourney.engine.trace.reasons import deciding
from tourney.engine.trace.usage import Usage
from tourney.model.actions import Marking
from tourney.model.events import Working
from tourney.model.expressions import Expr
from tourney.model.steps import Rule, Step


class Conditions:
    def __init__(self, machine: Machine, usage: Usage, event_cache: EventCache) -> None:
        self._machine, self._usage, self._event_cache = machine, usage, event_cache
        steps = machine.rules.every_step()
        self._grounds: dict[Step, list[Step]] = {step: [step] for step in steps}
        """For each step: the enclosing steps that have no `say`, outermost first, and then itself.
        """
        self._failed: dict[Rule, Expr] = {}
        """For a case with no condition, that of the case before it, which did not hold."""
        for step in steps:
            for case in step.cases if not step.say else ():
                self._grounds[case][:0] = self._grounds[step]
            for before, case in pairwise(step.cases):
                if before.when and not case.when:
                    self._failed[case] = before.when
        cases = (case for step in steps for case in step.cases)
        self.unsaid = {case for case in cases if _only_adds(case, machine.rules.counters)}
        """The cases that would change a counter without a word of why."""
        told = (step for step in steps if step.say or step.ending or step in self.unsaid)
        self._wanted = {rule for step in told for rule in self._grounds[step]}
        self._conditions: dict[Rule, Reader] = {}

    def note(self, enter: Enter, before: Batch, after: Batch) -> None:
        """Keeps the numbers as they stand when the conditions are tested."""
        for rule in enter.rules:
            if rule in self._wanted and (test := rule.when or self._failed.get(rule)):
                self._conditions[rule] = read = Reader(self._machine, before)
                read.work_out(test, after.columns[taking(rule)])

    def why(self, step: Step, spots: Sequence[Spot]) -> list[Working | None]:
        grounds = [ground for rule in self._grounds[step] if (ground := self._ground(rule, step))]

        def told(spot: Spot) -> Working | None:
            reasons = [
                reason
                for read, test, answer in grounds
                # After a secret ruling, the numbers that players know may give a different answer.
                if read.value(test, spot) == answer
                for reason in read.working(spot, self._usage, step).because(test, answer)
            ]
            return Working(text) if (text := deciding(reasons)) else None

        if not grounds:
            return [None] * len(spots)
        topic = step, *(test for _, test, _ in grounds)
        return self._event_cache.each(topic, [read for read, _, _ in grounds], spots, told)

    def _ground(self, rule: Rule, step: Step) -> tuple[Reader, Expr, bool] | None:
        """A condition that can be told, and the answer that led to the step."""
        test = rule.when or self._failed.get(rule)
        if not test or self._usage.reveals_a_secret(test, step):
            return None
        read = self._conditions[rule]
        return (read, test, test is rule.when) if test in read.trace else None


def _only_adds(case: Step, counters: Container[str]) -> bool:
    only_adds = bool(case.adds) and len(case.adds) + len(case.every(Marking)) == len(case.actions)
    return only_adds and not case.quiet and case.adds[0].name in counters
