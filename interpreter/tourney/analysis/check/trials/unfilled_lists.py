"""Which lists are picked from, and which of those are never filled."""

from collections.abc import Iterator

from tourney.model.expressions import Const
from tourney.model.list_actions import AddToList, Draw, TakeOut
from tourney.model.ruleset import Ruleset
from tourney.problems import Problem, warning


def picked_from(rules: Ruleset) -> set[str]:
    """The lists that a step draws from or takes from."""
    actions = (action for step in rules.every_step() for action in step.actions)
    return {name for a in actions if isinstance(a, Draw | TakeOut) for name in a.adds_to()}


def running_down(rules: Ruleset) -> set[str]:
    """The lists that are picked from, and that no step puts anything into."""
    filled = set[str]()
    for step in rules.every_step():
        filled.update(step.makes())
        filled.update(add.holder.name for add in step.every(AddToList) if not add.takes_away)
    return picked_from(rules) - filled


def never_filled(rules: Ruleset) -> Iterator[Problem]:
    """A list that carries may be filled by the roster, or by another contest."""
    for name in sorted(running_down(rules) & rules.counters.keys()):
        counter = rules.counters[name]
        if isinstance(counter.start, Const) and not (counter.start.value or counter.carry):
            message = f"'{name}' is picked from, but it starts empty and nothing fills it"
            hint = "for it to start full, give it  start: all"
            hint += f"\nor deal into it, as with  deal: {{draw: 2 from …, add: {{{name}: deal}}}}"
            yield warning("empty-list", message, counter.place, hint, [name])
