"""A step's `roll` or `reroll`."""

import re
from dataclasses import replace

from tourney.loader.blocks import Block
from tourney.loader.expressions import pools
from tourney.loader.expressions.binder import Binder, bind, bind_as
from tourney.loader.expressions.dice import thrown
from tourney.loader.expressions.phrases import narration
from tourney.loader.expressions.scope import Scope
from tourney.loader.steps.sources import Phrase, read_sizes
from tourney.loader.steps.values import give_value
from tourney.model.actions import Roll
from tourney.model.expressions import Const, EachDie, Expr, Read, Thrown
from tourney.model.lists import PickedUp
from tourney.model.offers import Entries, Numbers
from tourney.model.tables import DICE, NUMBER, POOL, YES_NO
from tourney.model.values import Kind
from tourney.problems import Problem, TourneyError, error
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import Scalar


def picks_dice(block: Block) -> bool:
    """Whether it is a `reroll: any of hand`, for which the contestant chooses the dice."""
    return bool(re.search(r"(?i)\w\s+(of|from)\s+[\w.]+$", block.text("reroll")))


def dice_to_pick(block: Block, scope: Scope) -> Entries:
    phrase, binder = Phrase.of(block.need("reroll", "any of hand")), Binder(scope)
    assert phrase.how_many is not None
    sizes, named = read_sizes(phrase.how_many, scope), _own_roll(parse(phrase.what), binder)
    if most := block.scalar("up_to"):
        sizes = Numbers(sizes.low, bind_as(most, scope, NUMBER))
    return Entries(pools.pool(named, binder), sizes)


def read_roll(block: Block, scope: Scope) -> Roll | None:
    """The step's roll, if it has one. Later steps can then read it."""
    up, down = _edge(block, "advantage", scope), _edge(block, "disadvantage", scope)
    decides = any(key in block for key in ("choose", "take", "assign")) or picks_dice(block)
    words, ask = block.scalar("ask"), None
    if words and not decides:
        ask = scope.findings.attempt(narration, words, scope)
    if "roll" in block and "reroll" in block:
        message = f"'{block.name}' has 'roll' and 'reroll', and can have only one of them"
        hint = f"give 'reroll' a later step of its own, as in  again: {{reroll: {block.name} == 1}}"
        hint += "\nor reroll a face at once, as in 2d6ro1"
        raise error("conflict", message, block.at("reroll"), hint)
    if "reroll" in block:
        block.one_of("reroll", "choose", "take", "assign")
        if picks_dice(block):
            roll = _chosen_again(block, scope)
        else:
            roll = _again(block.need("reroll", "attack"), block.scalar("up_to"), scope)
        up, down = up or roll.advantage, down or roll.disadvantage
        scope.rerolls[block.name] = roll.again
        return replace(roll, advantage=up, disadvantage=down, ask=ask)
    if not (dice := block.scalar("roll")):
        return None
    total = bind(dice, scope, NUMBER, rolling=True)
    if not _throws(total):
        total = Binder(scope).resolve_label(total, Kind.DICE)
        total = thrown(total, "") if total.type == DICE else total
    if not _throws(total):
        hint = "write dice like d20 or 3d6; for a value without dice, use 'set'"
        raise error("bad-dice", f"there are no dice in '{total.span.text}'", dice.place, hint)
    roll = Roll(total, "" if decides else block.name, up, down, ask=ask)
    if roll.kept_as:
        give_value(block.key, total.type, scope)
        scope.rolls[block.name] = roll
    return roll


def _edge(block: Block, key: str, scope: Scope) -> Expr | None:
    condition = block.scalar(key)
    return scope.findings.attempt(bind_as, condition, scope, YES_NO) if condition else None


def _throws(expr: Expr) -> bool:
    return any(isinstance(part, Thrown) for part in expr.walk())


def _ways_to_reroll(problem: Problem, scope: Scope) -> Problem:
    last = next(reversed(scope.rolls), None)
    if not last or (problem.hint and problem.code != "bad-call"):
        return problem
    hint = f"for the whole roll, write  reroll: {last}\nfor its 1s, write  reroll: {last} == 1"
    return replace(problem, hint=f"{hint}\nfor its lowest die alone, add  up_to: 1")


def _own_roll(node: Syntax, binder: Binder) -> ast.Name:
    """The name of the first roll in `node`."""
    try:
        named = pools.first_roll(node, binder)
    except TourneyError as refusal:
        raise TourneyError(*(_ways_to_reroll(p, binder.scope) for p in refusal.problems)) from None
    if not isinstance(named, ast.Name):
        message = f"a step can reroll only a contestant's own dice, not '{named.span.text}'"
        hint = "let the other contestant reroll them, in a step with 'who'"
        raise error("read-only", message, named.span.place, hint)
    return named


def _chosen_again(block: Block, scope: Scope) -> Roll:
    pool = dice_to_pick(block, scope).source
    picked = PickedUp(POOL, pool.span, pool, Read(POOL, pool.span, block.name))
    return replace(scope.rolls[pool.span.text], again=pool.span.text, picked=picked, otherwise=None)


def _again(which: Scalar, most: Scalar | None, scope: Scope) -> Roll:
    """`which` is an earlier roll's name, or a condition that picks some of its dice."""
    binder, node = Binder(scope), parse(Span.of(which))
    named = _own_roll(node, binder)
    roll = replace(scope.rolls[named.word], again=named.word)
    if named is node and not most:
        return roll
    picks: Expr = Const(YES_NO, node.span, True)
    if named is not node:
        picks = binder.for_each_die(named.word).condition(node)
    limit = bind_as(most, scope, NUMBER) if most else None
    pool = pools.pool(named, binder)
    picked = EachDie(POOL, node.span, "pick up", pool, picks, limit, variable=binder.die_variable)
    return replace(roll, picked=picked)
