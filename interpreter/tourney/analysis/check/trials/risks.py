"""Whether some values flow into an operation that faults on certain numbers.

If a step sets `reach: height + 1` and another works out `10 / reach`, then `height` flows into a
division. Trial bouts use this to decide whether extreme values of `height` are worth trying.
"""

from collections.abc import Collection, Iterator

from tourney.engine.dataflow.liveness import declared, values_read
from tourney.engine.expressions.functions import FUNCTIONS
from tourney.engine.instructions.effects import Effect
from tourney.model.expressions import (
    EXTREMES,
    Across,
    Apply,
    Arithmetic,
    EachDie,
    Expr,
    Lookup,
    Thrown,
)
from tourney.model.list_actions import AddToList, Draw
from tourney.model.lists import Copies, EachEntry, Nth
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group


def can_fault(rules: Ruleset, names: Collection[str]) -> bool:
    """Whether any of them, or a value made from them, is looked up, divided by or the like."""
    if not names:
        return False
    tainted, known = set(names), 0

    def touches(effect: Effect) -> bool:
        return any(read.name in tainted for read in values_read(effect))

    effects = [effect for _, effect in declared(rules) if effect.gives or effect.adds]
    effects += [Effect([counter.start], gives=[name]) for name, counter in rules.counters.items()]
    while known < len(tainted):
        known = len(tainted)
        tainted |= {name for effect in effects if touches(effect) for name in effect.changes}
    return touches(Effect(list(_risky_expressions(rules))))


def _risky_expressions(rules: Ruleset) -> Iterator[Expr]:
    """The expressions for which some values are a fault: divisors, table keys, dice counts."""
    exprs = [preference.of for preference in rules.winner]
    for rule in rules.every_rule():
        exprs += rule.expressions()
        if isinstance(rule, Group):
            if rule.times:
                yield rule.times
            continue
        yield from (term for draw in rule.every(Draw) for term in draw.terms())
        yield from (add.entries for add in rule.every(AddToList))
        if rule.decision:
            yield from rule.decision.offered()
            yield from (p.pick for plans in rule.decision.plans.values() for p in plans if p.pick)
    for part in (part for expr in exprs for part in expr.walk()):
        match part:
            case Lookup() | Thrown() | Nth() | Copies():
                yield from part.parts()
            case Across() | EachEntry() if part.function in EXTREMES:
                yield from part.parts()
            case EachDie(most=Expr() as most):
                yield most
            case Apply() if FUNCTIONS[part.function].guard:
                yield from part.parts()
            case Arithmetic():
                pairs = zip(part.operators, part.operands[1:], strict=True)
                yield from (operand for operator, operand in pairs if operator == "/")
