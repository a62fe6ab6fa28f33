"""Finds a step of the GM's that reads a contestant's own value without saying whose.

    storm: {who: gm, roll: d6 + wounds}

The die is thrown once, so it has the first seat's wounds added for everybody. In a turn, or under a
`when`, the step may be meant for one contestant, so nothing is said there.
"""

from collections.abc import Iterator

from tourney.model.actions import AddToValue, RollOrChoice
from tourney.model.expressions import Expr, Read
from tourney.model.list_actions import AddToList
from tourney.model.ruleset import Ruleset
from tourney.model.sharing import added_once_for
from tourney.model.steps import Step, taken_by_some, walk
from tourney.problems import Problem, warning


def unowned_reads(rules: Ruleset) -> Iterator[Problem]:
    steps = [rule for rule in walk((*rules.bout, *rules.afterwards)) if isinstance(rule, Step)]
    if not any(step.by_gm for step in steps) or (rules.seats.high == 1 and rules.per_side == 1):
        return
    personal, narrowed = _personal_names(rules), taken_by_some(rules.sections)
    for step in (step for step in steps if step.by_gm and step not in narrowed):
        parts = (part for expr in _worked_out_once(step, rules) for part in expr.walk())
        reads = (part for part in parts if isinstance(part, Read) and not part.who)
        if read := next((read for read in reads if read.name in personal), None):
            name = read.span.text
            message = f"the GM has no '{name}', so '{step.name}' would use the first contestant's"
            hint = f"say whose is meant, as in  victim.{name}"
            hint += "  after  victim: {who: gm, draw: everyone}"
            hint += "\nfor each contestant's own, put the step in a group with  turns: seat order"
            yield warning("whose-value", message, read.span.place, hint, [step.name])


def _personal_names(rules: Ruleset) -> set[str]:
    """The columns, counters, rolls and choices of which each contestant has their own."""
    common = ("bout", "team") if rules.challenge else ("bout",)
    names = {field.key for field in rules.columns.attributes.values()}
    names.update(name for name, each in rules.counters.items() if each.shared not in common)
    for step in (step for step in rules.every_step() if step.shared not in common):
        asking = (action for action in step.actions if isinstance(action, RollOrChoice))
        names.update(name for action in asking for name in action.gives())
    return names


def _worked_out_once(step: Step, rules: Ruleset) -> Iterator[Expr]:
    for action in step.actions:
        match action:
            case RollOrChoice():
                yield from action.terms()
            case AddToList(once="bout"):
                yield from action.expressions()
            case AddToValue() if (
                added_once_for(step, action, rules.counters.get(action.name)) == "bout"
            ):
                yield from action.expressions()
