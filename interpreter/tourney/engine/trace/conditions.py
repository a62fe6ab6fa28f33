"""Says why a step was taken, with the numbers that its condition met: `7 > 3×2`."""

from collections.abc import Callable
from itertools import pairwise

from tourney.engine.columns.batch import Batch
from tourney.engine.instructions.flow import Enter, taking
from tourney.engine.runtime.machine import Machine
from tourney.engine.trace.reader import Reader, Spot
from tourney.engine.trace.reasons import Reason, deciding
from tourney.engine.trace.usage import Usage
from tourney.model.events import (
    Working,
)
from tourney.model.expressions import Expr
from tourney.model.steps import Rule, Step


class Conditions:
    def __init__(self, machine: Machine, usage: Usage) -> None:
        self._machine, self._usage = machine, usage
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
        told = (step for step in steps if step.say or step.ending)
        self._wanted = {rule for step in told for rule in self._grounds[step]}
        self._conditions: dict[Rule, Reader] = {}

    def note(self, enter: Enter, before: Batch, after: Batch) -> None:
        """Keeps the numbers as they stand when the conditions are tested."""
        for rule in enter.rules:
            if rule in self._wanted and (test := rule.when or self._failed.get(rule)):
                self._conditions[rule] = read = Reader(self._machine, before)
                read.work_out(test, after.columns[taking(rule)])

    def why(self, step: Step) -> Callable[[Spot], Working | None]:
        grounds = [why for rule in self._grounds[step] if (why := self._because(rule, step))]

        def told(spot: Spot) -> Working | None:
            text = deciding([reason for why in grounds for reason in why(spot)])
            return Working(text) if text else None

        return told

    def _because(self, rule: Rule, step: Step) -> Callable[[Spot], list[Reason]] | None:
        if not (test := rule.when or self._failed.get(rule)) or self._usage.reveals_a_secret(
            test, step
        ):
            return None
        read, answer = self._conditions[rule], test is rule.when
        if test not in read.trace:
            return None

        def reasons(spot: Spot) -> list[Reason]:
            # After a secret ruling, the numbers that players know may give a different answer.
            if read.value(test, spot) != answer:
                return []
            return read.working(spot, self._usage, step).because(test, answer)

        return read.once(test, reasons)
