"""How far a change reaches, when its step or its counter is shared.

What a shared step `set`s holds for all who share the step. But a counter that belongs to somebody,
as in `set: {victim.prone: yes}`, stays theirs alone.

All who take a step make its `add`, and the amounts are summed. But what they share is added once:

    step            counter         added
    shared: team    shared: team    once for each team
    shared: team    shared: yes     once for each team
    who: gm         shared: yes     once
    who: gm         shared: team    once for each team, since each has a counter of its own

A shared `draw` counts as the GM's step does. A shared `roll` or `choose` is added by each.
For lists, the loader asks too whether the entries are shared, so that one card is never copied.
"""

from tourney.model.actions import AddToValue, SetValue, Sharing
from tourney.model.expressions import Expr, OtherTeam
from tourney.model.list_actions import Draw
from tourney.model.ruleset import Counter
from tourney.model.steps import Step


def shared_by(change: SetValue | AddToValue, counter: Counter | None) -> Sharing:
    """The group that shares the counter or the value that is changed."""
    return counter.shared if counter else change.shared


def set_for(step: Step, change: SetValue, counter: Counter | None) -> Sharing:
    """The group in which all get the new value."""
    target = shared_by(change, counter)
    if change.who or (step.by_gm and counter):
        return target
    return "bout" if "bout" in (target, step.shared) else target or step.shared


def once_for(source: Sharing, target: Sharing, receiver: Expr | None) -> Sharing:
    """The group that adds once between them, given who shares the amount and who the counter."""
    reaches_every_team = target == "team" and (receiver is None or isinstance(receiver, OtherTeam))
    return "team" if source and reaches_every_team else source


def added_once_for(step: Step, add: AddToValue, counter: Counter | None) -> Sharing:
    """The group that makes this addition once between them. Empty if each makes it."""
    target = shared_by(add, counter)
    if step.by_gm:
        is_one_amount = bool(target or add.who)
    else:
        draws = step.find(Draw) or (step.decision and step.decision.by_lot)
        is_one_amount = bool(target and (step.shared == "team" or draws))
    return once_for(step.shared, target, add.who) if is_one_amount else ""
