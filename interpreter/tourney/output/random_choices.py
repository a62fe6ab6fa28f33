"""Says which choices are made at random only because the rules give no other way to make them."""

from collections.abc import Collection, Iterable, Iterator

from tourney.engine.instructions.effects import Assumptions
from tourney.model.actions import RANDOM
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step
from tourney.output.document import Block, Paragraph
from tourney.spelling import series

_IN_FIGURES = "In these figures"


def unguided_choices(rules: Ruleset, tactics: Collection[str]) -> list[str]:
    """The steps at which one of these tactics has no plan, and no `default` to fall back on."""
    # Where there are other tactics, `random` has been asked for.
    followed = set(tactics) - {RANDOM} if rules.tactics else set(tactics)
    steps = [step for step in rules.every_step() if _is_unguided(step, followed)]
    off = Assumptions(rules).off if steps else ()
    return list(dict.fromkeys(step.name for step in steps if step not in off))


def _is_unguided(step: Step, tactics: Collection[str]) -> bool:
    decision = step.decision
    if not decision or decision.by_lot or decision.by_gm or step.implied:
        return False
    # Every plan that a file gives has a name. The last resort has none.
    return any(not plans[0].name for name, plans in decision.plans.items() if name in tactics)


def at_random(steps: Collection[str], where: str = _IN_FIGURES) -> str:
    """Empty if there are no `steps`."""
    if not steps:
        return ""
    names = series(f"'{name}'" for name in steps)
    verb, which = ("is", "that step") if len(steps) == 1 else ("are", "each of those steps")
    return f"{where}, {names} {verb} chosen at random. To change that, give {which} a 'default'."


def choices_of(contestants: Iterable[Entrant], *rulesets: Ruleset) -> list[str]:
    tactics = {each.tactic for each in contestants}
    return list(dict.fromkeys(name for r in rulesets for name in unguided_choices(r, tactics)))


def random_choices_note(steps: Collection[str], where: str = _IN_FIGURES) -> Iterator[Block]:
    if steps:
        yield Paragraph(at_random(steps, where), hang=0)
