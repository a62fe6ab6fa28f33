"""The tactics in words."""

from collections.abc import Collection, Iterator, Sequence

from tourney.model.expressions import Const, Party, Preference
from tourney.model.keys import BuiltIn
from tourney.model.ruleset import Ruleset
from tourney.model.steps import RANDOM, Decision, Plan, Rule, Step
from tourney.model.tables import YES_NO
from tourney.output.handout.conditions import operand
from tourney.output.handout.parts import Item, sentence
from tourney.output.handout.prose import Prose
from tourney.output.words import titled
from tourney.spelling import series

_BY_CHANCE = "choose at random"


def tactics(rules: Ruleset, taken: Collection[Rule], prose: Prose) -> Iterator[Item]:
    """`taken` are the rules that are not switched off."""
    steps = (step for step in rules.every_step() if step in taken)
    decisions = {step: step.decision for step in steps if step.decision}
    usual = str(rules.columns.tactic.default)
    for name, tactic in rules.tactics.items():
        own = {step: each for step, each in decisions.items() if step.name in tactic.decisions}
        if own or tactic.about or len(rules.tactics) > 1:
            is_default = name == usual and len(rules.tactics) > 1
            yield _tactic(name, tactic.about, own, " The default." if is_default else "", prose)
    left = (_unmentioned(step, each, rules, prose) for step, each in decisions.items())
    if text := " ".join(filter(None, left)):
        yield Item(BuiltIn("otherwise"), "Where no tactic says", text)


def _tactic(name: str, about: str, own: dict[Step, Decision], note: str, prose: Prose) -> Item:
    """One tactic's item. `own` holds the decisions that it has a plan for."""
    plain = " ".join(_choice(step, each.plans[name], prose) for step, each in own.items())
    text = gist = plain or "Has no ways of its own."
    if about:
        text = sentence(about)
        gist = repr([_spelling(plan) for each in own.values() for plan in each.plans[name]])
    return Item(name, titled(name), text + note, plain=plain + note, gist=gist + note, own=about)


def _spelling(plan: Plan) -> object:
    """The plan as it is written, which does not change when an option does."""
    return [part.span.text for part in plan.expressions()], [wish.lowest for wish in plan.prefer]


def _unmentioned(step: Step, decision: Decision, rules: Ruleset, prose: Prose) -> str:
    """The text for the step's `default`, if any tactic falls back on it."""
    speakers = [name for name, tactic in rules.tactics.items() if step.name in tactic.decisions]
    silent = [name for name in rules.tactics if name not in speakers]
    if decision.by_gm:
        return _choice(step, decision.plans[RANDOM], prose)
    if silent and rules.columns.tactic.default not in speakers:
        return _choice(step, decision.plans[silent[0]], prose)
    return ""


def _choice(step: Step, plans: Sequence[Plan], prose: Prose) -> str:
    cases: list[str] = []
    for plan in plans:
        answer = prose.answer(plan.when) if plan.when else True
        if answer:
            cases.append(f"{'otherwise ' if cases else ''}{_pick(plan, prose)}")
            break
        if plan.when and answer is None:
            cases.append(f"if {prose.condition(prose.fold(plan.when))}, {_pick(plan, prose)}")
    text = "; ".join(cases) or _BY_CHANCE
    if text == _BY_CHANCE and step.decision and _may_be_forced(step.decision):
        text = "take what the step allows, at random if that leaves a choice"
    return f"At {titled(step.name)}, {text}.{prose.asides()}"


def _may_be_forced(decision: Decision) -> bool:
    return decision.allow is not None or isinstance(decision.offer, Party)


def _pick(plan: Plan, prose: Prose) -> str:
    if plan.prefer:
        return f"choose {', then '.join(_wish(wish, prose) for wish in plan.prefer)}"
    if plan.mix:
        shares = ([prose.enclosed(prose.fold(part)) for part in pair] for pair in plan.mix)
        options, weights = zip(*shares, strict=True)
        return f"choose {series(options, 'or')} by chance, in the ratio {' to '.join(weights)}"
    if plan.pick is None:
        return _BY_CHANCE
    pick = prose.fold(plan.pick)
    if pick.type == YES_NO and not isinstance(pick, Const):
        return f"choose yes if {prose.condition(pick)}"
    return f"choose {prose.value(pick)}"


def _wish(wish: Preference, prose: Prose) -> str:
    of = prose.fold(wish.of)
    if of.type == YES_NO:
        return f"so that {prose.condition(of, not wish.lowest)}"
    return f"to make {operand(of, prose)} as {'low' if wish.lowest else 'high'} as it can be"
