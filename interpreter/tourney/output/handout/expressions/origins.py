"""Where each of a ruleset's values comes from, which affects how it is spoken of."""

from collections import Counter
from collections.abc import Iterator

from tourney.model.actions import RollOrChoice
from tourney.model.keys import (
    EntryOf,
    Parameter,
)
from tourney.model.list_actions import Draw
from tourney.model.offers import Parts
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step
from tourney.model.tables import CONTESTANT


def origins_of(rules: Ruleset) -> Iterator[tuple[str, str]]:
    """Each name with the origin of its value. If a name is given twice, the later one is used."""
    for step in rules.every_step():
        worked_out = (a for a in step.actions if not isinstance(a, RollOrChoice))
        yield from ((name, "step") for action in worked_out for name in action.gives())
    yield from ((name, each.shared) for name, each in rules.counters.items())
    makers = Counter(name for step in rules.every_step() for name in step.changes())
    for rule in rules.every_rule():
        if isinstance(rule, Group):
            yield from _of_group(rule)
            continue
        yield from _of_roll_or_choice(rule, rules)
        draws = rule.every(Draw) if rule.shared == "bout" else ()
        yield from ((draw.kept_as, "entry") for draw in draws if makers[draw.kept_as] == 1)
        yield from ((x.name, "parameter") for x in rule.sets if isinstance(x.name, Parameter))


def _of_group(group: Group) -> Iterator[tuple[str, str]]:
    if group.loops:
        yield group.name, "loop"
    if group.through:
        yield EntryOf(group.name), "entry" if group.through.same_for_all else "own entry"


def _of_roll_or_choice(step: Step, rules: Ruleset) -> Iterator[tuple[str, str]]:
    decision = step.decision
    if decision and decision.type == CONTESTANT and _is_for_all(step, rules):
        yield step.name, "entry"
    elif step.rolls_a_value:
        yield step.rolled, "roll"
    elif decision and (decision.names == (step.name,) or isinstance(decision.offer, Parts)):
        yield from ((name, "ruling" if decision.by_gm else "choice") for name in decision.names)


def common_rolls(rules: Ruleset) -> set[str]:
    """The rolls that are nobody's own, since they are made once for all and never changed."""
    common: set[str] = set()
    own: set[str] = set()
    for step in rules.every_step():
        is_common = step.roll and (step.by_gm or (step.shared == "bout" and not step.when))
        common.update([step.rolled] if is_common else [])
        own.update(name for name in step.changes() if not (is_common and name == step.rolled))
    return common - own


def _is_for_all(step: Step, rules: Ruleset) -> bool:
    """Whether everyone in the bout has the same result from it."""
    return step.by_gm or step.shared == "bout" or (step.shared == "team" and rules.challenge)
