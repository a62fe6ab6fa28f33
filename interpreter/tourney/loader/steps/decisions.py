"""A step's `choose`, `take` or `assign`, or its choice of dice to throw again."""

import math
from dataclasses import replace

import numpy as np

from tourney import limits
from tourney.engine.dice.scoring import how_many_kept
from tourney.loader.blocks import Block
from tourney.loader.expressions import scope as scopes
from tourney.loader.expressions.binder import Binder, bind, bind_as
from tourney.loader.expressions.operators import resolve_labels_among_numbers
from tourney.loader.expressions.phrases import narration
from tourney.loader.expressions.scope import Scope
from tourney.loader.expressions.type_rules import unify
from tourney.loader.findings import AlreadyReported
from tourney.loader.sections.fields import distinct_labels
from tourney.loader.sections.tactics import DecisionContext, Tactics
from tourney.loader.steps.offers import (
    CHOOSING,
    Choice,
    Offered,
    chosen_names,
    read_offer,
    too_many,
)
from tourney.loader.steps.picks import read_pick
from tourney.loader.steps.rolls import dice_to_pick, picks_dice
from tourney.loader.steps.values import give_value
from tourney.model.actions import Action, Decision, Roll
from tourney.model.expressions import Const, Expr, Logic, Read, Thrown
from tourney.model.keys import CanChoose
from tourney.model.list_actions import Draw
from tourney.model.offers import Offer, Placing
from tourney.model.steps import Step
from tourney.model.tables import NUMBER, POOL, YES_NO, Type
from tourney.problems import error
from tourney.spelling import fold
from tourney.syntax.expression.ast import Span
from tourney.syntax.yaml.tree import Scalar


def decided_names(step: Block) -> list[Scalar]:
    if "assign" in step:
        return step.words("assign")
    return [step.key] if picks_dice(step) else chosen_names(step)


def read_decision(step: Block, roll: Roll | None, scope: Scope, tactics: Tactics) -> list[Action]:
    """The decision and, for a `take`, the removal of what is chosen."""
    words = decided_names(step)
    distinct_labels(words, step.place)
    if step.name in ("about", "before", "after", "remove"):
        message = (
            f"a decision cannot be called '{step.name}', which means something else to a tactic"
        )
        raise error("bad-name", message, step.place)
    offered = _offered(step, words, roll, scope)
    before = replace(scope, symbols=dict(scope.symbols), deciding=True)
    _give_values(offered, words, scope)
    after = replace(scope, deciding=True)
    allow, peek, ask = (step.scalar(key) for key in ("allow", "peek", "ask"))
    attempt = scope.findings.attempt
    decision = Decision(
        tuple(choice.name for choice in offered.choices),
        offered.choices[0].type,
        offered.offer,
        {},
        allow=attempt(bind_as, allow, after, YES_NO) if allow else None,
        peek=attempt(bind_as, peek, replace(before, deciding=False), YES_NO) if peek else None,
        by_gm=_is_ruling(step, scope),
        ask=attempt(narration, ask, before) if ask else None,
    )
    if peek:
        names = {word.text for word in words}
        before, after = (_peeking(each, names, scope) for each in (before, after))
    asked = DecisionContext(
        step, before, after, lambda pick: read_pick(pick, step, decision, before)
    )
    return [replace(decision, plans=tactics.plans(asked)), *offered.taken]


def _offered(step: Block, words: list[Scalar], roll: Roll | None, scope: Scope) -> Offered:
    key = step.one_of(*CHOOSING, "assign")
    if key in CHOOSING:
        step.one_of("roll", "reroll", key)
        return read_offer(step, key, scope)
    type, offer = (
        _placing(step, len(words), roll, scope) if key else (POOL, dice_to_pick(step, scope))
    )
    return Offered(tuple(Choice(word.text, type, offer) for word in words), offer)


def _give_values(offered: Offered, words: list[Scalar], scope: Scope) -> None:
    if offered.script:
        give_value(words[0], offered.script, scope, tuple(c.name for c in offered.choices))
        return
    for word, choice in zip(words, offered.choices, strict=True):
        give_value(word, choice.type, scope)
        if choice.source:
            scope.symbols[word.text] = replace(scope.symbols[word.text], menu=choice.source.menu)


def _peeking(view: Scope, names: set[str], scope: Scope) -> Scope:
    """What a tactic sees if it may have looked at the others' choices."""
    return replace(
        view,
        symbols=view.symbols | {name: scope.symbols[name] for name in names},
        built_in=view.built_in | scopes.PEEKING,
        fresh=view.fresh - names,
        changing=view.changing - names,
        secrets={name: end for name, end in view.secrets.items() if name not in names},
    )


def _is_ruling(step: Block, scope: Scope) -> bool:
    by = step.scalar("by")
    if by and fold(by.text) != "gm":
        hint = "write  by: gm  for a ruling, or delete the line to let each contestant decide"
        hint += f"\nfor another contestant to decide, write  who: {by.text}"
        raise error("bad-value", f"'by' cannot be '{by.text}'", by.place, hint)
    if (by or scope.by_gm) and "default" not in step:
        message = f"the ruling '{step.name}' has no 'default'"
        raise error("missing", message, step.place, "say what holds when the GM is not asked")
    return by is not None or scope.by_gm


def _placing(step: Block, names: int, roll: Roll | None, scope: Scope) -> tuple[Type, Offer]:
    type = NUMBER
    items: list[Expr] = []
    if step.one_of("roll", "from") == "from" and step.items("from"):
        listed = [bind(item, scope) for item in step.items("from")]
        type, items = unify(resolve_labels_among_numbers(listed, Binder(scope)))
        count = len(items)
    elif roll:
        count = _dice_in(roll)
    elif "roll" in step:
        raise AlreadyReported
    else:
        hint = "give it a 'roll', or a list under 'from'"
        raise error("missing", f"'{step.name}' has nothing to assign", step.at("assign"), hint)
    if count < names:
        message = f"'{step.name}' has {names} names to fill, and only {count} to fill them with"
        raise error("conflict", message, step.at("assign"))
    if math.perm(count, names) > limits.OPTIONS_IN_A_DECISION:
        raise too_many(step.at("assign"))
    return type, Placing(count, tuple(items))


def _dice_in(roll: Roll) -> int:
    match roll.total:
        case Thrown(count=Const(value=int(count)), success="") as dice:
            if (kept := how_many_kept(dice, np.array(count))) is not None:
                return int(kept)
    message = "dice that are assigned must be a fixed number of one kind, such as 3d10 or 4d6dl1"
    hint = "add any bonus afterwards, with 'add'"
    raise error("bad-dice", message, roll.total.span.place, hint)


def only_if_able(step: Step, block: Block) -> Step:
    """The step, with having an option as one more condition of taking it."""
    if "draw" in block and step.find(Draw):
        message = f"'if_able' goes with a choice, and '{step.name}' draws at random"
        hint = "to draw only while there is something left, write  when: count(pack) > 0"
        raise error("conflict", message, block.at("if_able"), hint)
    span = Span.of(Scalar("able to choose", block.at("if_able")))
    able: Expr = Read(YES_NO, span, CanChoose(step.name))
    when = Logic(YES_NO, step.when.span, ("and",), (step.when, able)) if step.when else able
    return replace(step, when=when, if_able=True)
