"""Says why a phase in which the contestants go by their memory cannot be solved."""

from tourney.analysis.solve.phase.phases import Phase
from tourney.analysis.statespace.refusals import BEST_PLAY
from tourney.engine.runtime.program import Program
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step
from tourney.problems import TourneyError, error

_ON_PAGE = "write each way of playing as a tactic, and the full comparison tries them out"


def too_long(
    program: Program, phase: Phase, rules: Ruleset, endless: Group | None = None
) -> TourneyError:
    taken = [each.rule for each in program.instructions[phase.start : phase.end] if each.rule]
    counters = [c for name, c in rules.counters.items() if c.secret and name in phase.made]
    steps = [rule for rule in taken if isinstance(rule, Step) and rule.secret_until]
    secret = counters[0] if counters else steps[0] if steps else None
    if not secret:
        message = f"'{taken[0].name}' can be rolled and chosen in too many ways for best play"
        return error(
            "too-many-states", message, taken[0].place, BEST_PLAY.instead, page_hint=_ON_PAGE
        )
    if endless:
        message = f"best play cannot be worked out, because '{endless.name}' can go round for ever"
        message += f" while '{secret.name}' stays secret"
        hint = f"limit its turns, as with  repeat: 5\nor else {BEST_PLAY.instead}"
        return error("unsolvable", message, endless.place, hint, page_hint=_ON_PAGE)
    message = f"'{secret.name}' stays secret through too many rolls, draws and choices for best"
    message += " play, which must weigh every way that they can go"
    hint = f"try it with fewer cards, dice or turns\nor else {BEST_PLAY.instead}"
    return error("too-many-states", message, secret.place, hint, page_hint=_ON_PAGE)
