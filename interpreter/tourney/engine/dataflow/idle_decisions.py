"""Takes out the decisions that nothing depends on.

    hand: {roll: 5d6}
    boast: {choose: [yes, no], default: hand > foe.hand}      nothing reads `boast`
    again: {reroll: hand == 1}

While the decision is there, both hands must be known at once. Without it, each contestant's two
rolls can be worked out alone. A decision that could fault stays, so that the fault is still found.
"""

from collections.abc import Iterable, Iterator

from tourney import limits
from tourney.engine.dataflow.accesses import accesses_of
from tourney.engine.dataflow.overflows import may_overflow
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.probes import hazards
from tourney.engine.passes import Pass
from tourney.engine.runtime.lifetimes import made_by
from tourney.engine.runtime.program import Program, linked
from tourney.model.actions import Decision, Plan
from tourney.model.expressions import Conditional, Const, Expr, natural, pool_of
from tourney.model.offers import Numbers, Placing
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule, Step, taken_by_others, walk
from tourney.model.tables import YES_NO, Menu

_FEW_OPTIONS = 4


def without_idle_decisions(program: Program, assumed: Assumptions) -> Program:
    decisions = [each for each in program.instructions if isinstance(each, Decide)]
    if not decisions:
        return program
    accesses, rules = accesses_of(program, assumed), assumed.rules
    unread = [
        each
        for each in decisions
        if all(accesses[o].reads.isdisjoint(each.decision.names) for o in accesses if o is not each)
    ]
    if not unread:
        return program
    passing, sure = frozenset(made_by(rules.sections)).difference(rules.counters), _sure(rules)
    idle = {
        each
        for each in unread
        if not each.rule.shared
        and _cannot_fault(each.decision, assumed, passing - sure.get(each.rule, frozenset()))
    }
    kept = [each for each in program.instructions if each not in idle]
    return without_idle_decisions(linked(kept), assumed) if idle else program


def is_settled(instruction: Instruction, assumed: Assumptions) -> bool:
    """Whether it is a decision among a few fixed options that no tactic in use leaves to chance."""
    best = assumed.rules.best
    if not isinstance(instruction, Decide) or assumed.solving:
        return False
    if Pass.SETTLED_DECISIONS not in assumed.passes or (best and best.name in assumed.tactics):
        return False
    decision = instruction.decision
    plans = (plan for tactic in assumed.tactics for plan in decision.plans.get(tactic, ()))
    is_small = 0 < len(_fixed_options(decision)) <= _FEW_OPTIONS
    return is_small and all(plan.pick or plan.prefer for plan in plans)


def _cannot_fault(decision: Decision, assumed: Assumptions, maybe_unset: frozenset[str]) -> bool:
    options = _fixed_options(decision)
    if not options or decision.allow or decision.peek:
        return False
    tactics = [plans for tactic in assumed.tactics if (plans := decision.plans.get(tactic))]
    exprs = (expr for plans in tactics for plan in plans for expr in plan.expressions())
    if any(may_overflow(expr, assumed) or any(hazards(expr, maybe_unset)) for expr in exprs):
        return False
    return all(_always_fits(plans[-1], options) for plans in tactics)


def _fixed_options(decision: Decision) -> list[object]:
    """What is offered, if that is the same in every bout."""
    match decision.offer:
        case Menu(entries=entries):
            return [entry.label for entry in entries]
        case Placing(items=items) if len(decision.names) == 1:
            values: list[object] = [item.value for item in items if isinstance(item, Const)]
            return values if len(values) == len(items) else []
        case Numbers(Const(value=int(low)), Const(value=int(high))):
            return [*range(low, high + 1)] if high - low < limits.OPTIONS_IN_A_DECISION else []
    return []


def _always_fits(plan: Plan, options: list[object]) -> bool:
    return not (plan.when or plan.mix) and (not plan.pick or _is_among(plan.pick, options))


def _is_among(pick: Expr, options: list[object]) -> bool:
    if isinstance(pick, Conditional):
        return _is_among(pick.then, options) and _is_among(pick.otherwise, options)
    if isinstance(pick, Const):
        return pick.value in options
    return pick.type == YES_NO and True in options and False in options


def _sure(rules: Ruleset) -> dict[Rule, frozenset[str]]:
    """For each rule of the bout, values that every seat is sure to have by then. They are those
    made by a step that nobody can skip, before any step by which somebody could leave."""
    found: dict[Rule, frozenset[str]] = {}
    cleared = set(made_by(taken_by_others(rules.sections)))
    all_here = True

    def visit(inside: Iterable[Rule], known: frozenset[str], by_all: bool) -> None:
        nonlocal all_here
        for rule in inside:
            found.update(dict.fromkeys(walk([rule]), known))
            plain = by_all and not (rule.when or rule.calling)
            if isinstance(rule, Step):
                if plain and all_here:
                    known = known.union(_made(rule)) - cleared
                all_here &= not any(isinstance(s, Step) and s.ending for s in walk([rule]))
            else:
                same_length = rule.times is None or isinstance(rule.times, Const)
                together = plain and same_length and rule.turns is None and not rule.procedure
                visit(rule.steps, known, together)

    visit(rules.bout, frozenset(), True)
    return found


def _made(step: Step) -> Iterator[str]:
    yield from step.makes()
    yield from (natural(step.rolled), pool_of(step.rolled)) if step.rolls_a_value else ()
