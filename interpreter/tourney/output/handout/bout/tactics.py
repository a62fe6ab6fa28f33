"""The tactics in words."""

from collections.abc import Collection, Iterator, Sequence

from tourney.model.actions import RANDOM, Decision, Plan
from tourney.model.expressions import Comparison, Const, Expr, Logic, Preference, Read
from tourney.model.keys import BuiltIn
from tourney.model.offers import Entries, Parts
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule, Step
from tourney.model.tables import NUMBER, POOL, YES_NO
from tourney.output.handout.expressions.claims import operand
from tourney.output.handout.expressions.english import deed
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.parts import Item, sentence
from tourney.output.random_choices import at_random, unguided_choices
from tourney.output.words import spaced, titled
from tourney.spelling import series


def tactics(rules: Ruleset, taken: Collection[Rule], prose: Prose) -> Iterator[Item]:
    """`taken` are the rules that are not switched off."""
    # The copies of a procedure's step have one name, and share each tactic's line.
    steps = {step.name: step for step in rules.every_step() if step in taken}
    decisions = {step: step.decision for step in steps.values() if step.decision}
    decisions = {
        step: each for step, each in decisions.items() if not (each.by_lot or step.implied)
    }
    usual = str(rules.columns.tactic.default)
    for name, tactic in rules.tactics.items():
        own = {step: each for step, each in decisions.items() if step.name in tactic.decisions}
        if own or tactic.about or len(rules.tactics) > 1:
            is_default = name == usual and len(rules.tactics) > 1
            yield _tactic(name, tactic.about, own, " The default." if is_default else "", prose)
    choices = {step: each for step, each in decisions.items() if not each.by_gm}
    left = (_unmentioned(step, each, rules, prose) for step, each in choices.items())
    if text := " ".join(filter(None, left)):
        yield Item(BuiltIn("otherwise"), "Unless a tactic says otherwise", text)
    if text := at_random(unguided_choices(rules, [usual]), "In odds, and for those with no player"):
        yield Item(BuiltIn("unguided"), "Left to chance", text)
    rulings = {step: each for step, each in decisions.items() if each.by_gm}
    if text := " ".join(
        plans_in_words(step, each.plans[RANDOM], prose) for step, each in rulings.items()
    ):
        yield Item(BuiltIn("rulings"), "The GM's rulings, when no GM is asked", text)


def _tactic(name: str, about: str, own: dict[Step, Decision], note: str, prose: Prose) -> Item:
    """One tactic's item. `own` holds the decisions that it has a plan for."""
    plain = " ".join(plans_in_words(step, each.plans[name], prose) for step, each in own.items())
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
    if silent and rules.columns.tactic.default not in speakers:
        return plans_in_words(step, decision.plans[silent[0]], prose)
    return ""


def plans_in_words(step: Step, plans: Sequence[Plan], prose: Prose) -> str:
    cases: list[str] = []
    for plan in plans:
        answer = prose.answer(plan.when) if plan.when else True
        if answer:
            cases.append(f"{'otherwise ' if cases else ''}{_pick(step, plan, prose, not cases)}")
            break
        if plan.when and answer is None:
            condition = prose.condition(prose.fold(plan.when))
            cases.append(f"if {condition}, {_pick(step, plan, prose)}")
    return sentence("; ".join(cases) or f"{_deciding(step)} at random") + prose.asides()


def _deciding(step: Step) -> str:
    """`choose your Stance`, to be followed by how."""
    assert step.decision
    offer = step.decision.offer
    if isinstance(offer, Entries) and step.decision.type == POOL:
        return f"choose the dice for {titled(step.name)}"
    if isinstance(offer, Parts):
        return f"choose {_what(step) if offer.script else series(map(titled, step.decision.names))}"
    if step.decision.names != (step.name,):
        return f"share out {series(map(titled, step.decision.names))}"
    if step.decision.type == YES_NO:
        return f"decide whether to {_act(step)}"
    return f"choose {_what(step)}"


def _what(step: Step) -> str:
    return f"{'the' if step.decision and step.decision.by_gm else 'your'} {titled(step.name)}"


def _act(step: Step) -> str:
    """What it is to say yes."""
    if step.decision and step.decision.by_gm:
        return f"rule “{spaced(step.name)}”"
    return deed(step.name) or f"say yes to {titled(step.name)}"


def _pick(step: Step, plan: Plan, prose: Prose, always: bool = False) -> str:
    if plan.prefer:
        return _preferring(step, plan.prefer, prose)
    if plan.mix:
        options = [_option(step, option, prose) for option, _ in plan.mix]
        ratio = " to ".join(prose.enclosed(prose.fold(weight)) for _, weight in plan.mix)
        return f"{_deciding(step)} by chance: {series(options, 'or')}, in the ratio {ratio}"
    if plan.pick is None:
        return f"{_deciding(step)} at random"
    assert step.decision
    if isinstance(step.decision.offer, Parts):
        script = f"as {_what(step)}, " if step.decision.offer.script else ""
        return f"{script}choose {_parts(step.decision, plan.pick, prose)}"
    pick = prose.fold(plan.pick)
    if step.decision.type == POOL:
        return f"at {titled(step.name)}, reroll {prose.value(pick)}"
    if not isinstance(pick, Const):
        if pick.type == YES_NO:
            return f"{_act(step)} if {prose.condition(pick)}"
        return f"as {_what(step)}, choose {prose.value(pick)}"
    if pick.value is False:
        return f"{'never' if always else 'do not'} {_act(step)}"
    text = _act(step) if pick.value is True else f"choose {prose.value(pick)} as {_what(step)}"
    return f"always {text}" if always else text


def _option(step: Step, option: Expr, prose: Prose) -> str:
    if step.decision and isinstance(step.decision.offer, Parts):
        return prose.bracketed(_parts(step.decision, option, prose))
    return prose.enclosed(prose.fold(option))


def _parts(decision: Decision, pick: Expr, prose: Prose) -> str:
    """`pick` says what some of the parts equal. Any other takes its earliest option."""
    picked = {}
    for test in pick.operands if isinstance(pick, Logic) else (pick,):
        assert isinstance(test, Comparison)
        part, value = test.operands
        assert isinstance(part, Read)
        picked[part.name] = prose.enclosed(prose.fold(value))
    is_script = isinstance(decision.offer, Parts) and decision.offer.script
    if is_script and len(picked) == len(decision.names):
        return ", then ".join(picked.values())
    rest = ["the first allowed for the rest"] if len(picked) < len(decision.names) else []
    return series([*(f"{option} as {titled(name)}" for name, option in picked.items()), *rest])


def _preferring(step: Step, wishes: Sequence[Preference], prose: Prose) -> str:
    options = [_option_wanted(step, wish) for wish in wishes]
    if all(options):
        order = ", or failing that ".join(prose.value(each) for each in options if each)
        return f"as {_what(step)}, choose {order} if you can"
    match wishes:
        case [Preference(of=Read(name=step.name, who=None)) as wish] if wish.of.type == NUMBER:
            most = "lowest" if wish.lowest else "highest"
            return f"choose the {most} {titled(step.name)} allowed"
    return f"{_deciding(step)} {', then '.join(_wish(wish, prose) for wish in wishes)}"


def _option_wanted(step: Step, wish: Preference) -> Const | None:
    """The `lunge` of `prefer: move == lunge`."""
    match wish.of:
        case Comparison(
            operators=("==",), operands=(Read(name=step.name, who=None), Const() as option)
        ) if not wish.lowest:
            return option
    return None


def _wish(wish: Preference, prose: Prose) -> str:
    of = prose.fold(wish.of)
    if of.type == YES_NO:
        return f"so that {prose.condition(of, not wish.lowest)}"
    return f"to make {operand(of, prose)} as {'low' if wish.lowest else 'high'} as it can be"
