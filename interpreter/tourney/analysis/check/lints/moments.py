"""Refuses a `moment` that would give away a secret.

    peek: {when: ace in hand, moment: An ace!}

tells the room what is in a secret hand. A `say` may do that, since best play and the live odds
take a sentence into account. A moment is only show, so it may add nothing to what is known.
"""

from collections.abc import Iterator, Sequence

from tourney.engine.trace.usage import Usage
from tourney.model.actions import Marking, present
from tourney.model.expressions import Expr
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step
from tourney.problems import Problem


def telling_moments(rules: Ruleset) -> Iterator[Problem]:
    if not any(step.find(Marking) for step in rules.every_step()):
        return
    usage = Usage(rules)
    for step, conditions in _with_conditions(rules.sections, []):
        if not (marking := step.find(Marking)):
            continue
        said = {expr.span.text for expr in step.say.expressions()} if step.say else set()
        for expr in marking.expressions():
            if expr.span.text not in said and usage.reveals_a_secret(expr, step):
                message = f"'{expr.span.text}' is secret here, so a moment cannot show it"
                hint = "leave it out, or show it in this step's 'say' too"
                yield Problem("secret", message, expr.span.place, hint)
        if not step.say and any(usage.reveals_a_secret(test, step) for test in conditions):
            message = f"a secret decides who takes '{step.name}', and this would give that away"
            hint = "if the room is meant to know, give the step a 'say'"
            yield Problem("secret", message, marking.words.span.place, hint)


def _with_conditions(
    rules: Sequence[Rule], outer: list[Expr], are_cases: bool = False
) -> Iterator[tuple[Step, list[Expr]]]:
    """Each step, with all that decides who takes it."""
    for rule in rules:
        own = outer + present(rule.when, rule.calling.who if rule.calling else None)
        if isinstance(rule, Group):
            yield from _with_conditions(rule.steps, own + rule.expressions())
            continue
        yield rule, own
        yield from _with_conditions(rule.cases, own, are_cases=True)
        outer = own if are_cases else outer
