"""Looking again at the dice that an earlier step rolled."""

from collections.abc import Iterator
from dataclasses import replace

from tourney.engine.expressions.functions import FUNCTIONS
from tourney.loader.expressions.dice import each_term, is_dice, thrown
from tourney.loader.expressions.scope import Binding, Scope
from tourney.model.expressions import EachDie, Expr, Read, pool_of
from tourney.model.tables import DICE, NUMBER, POOL
from tourney.model.values import Kind
from tourney.problems import TourneyError, error
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Syntax


def roll_named(node: Syntax, scope: Scope) -> str:
    """The step with a roll that `riding` or `foe.riding` names, if it names one."""
    match node:
        case ast.Name(word=word) | ast.Dotted(name=ast.Name(word=word)) if word in scope.rolls:
            return word if word in scope.symbols else ""
    return ""


def pool(node: Syntax, binder: Binding) -> Expr:
    read = binder.for_each_die("").unthrown(node, NUMBER)
    if not (isinstance(read, Read) and roll_named(node, binder.scope)):
        raise _no_roll(node)
    return replace(read, type=POOL, name=pool_of(read.name))


def _no_roll(node: Syntax) -> TourneyError:
    message = f"'{node.span.text}' names no earlier roll whose dice can be looked at"
    hint = "roll the dice in a step of their own, and use that step's name here"
    return error("bad-call", message, node.span.place, hint)


def first_roll(condition: Syntax, binder: Binding) -> Syntax:
    """The part of a condition that stands for each die."""
    found = next(_rolls(condition, binder.scope), None)
    if found is None:
        if not any(map(is_dice, condition.walk())):
            binder.bind(condition)
        raise _no_roll(condition)
    return found


def _rolls(node: Syntax, scope: Scope) -> Iterator[Syntax]:
    whole = [name for name, row in FUNCTIONS.items() if Kind.POOL in (row.takes or ())]
    if roll_named(node, scope):
        yield node
    elif not (
        isinstance(node, ast.Call) and node.function.word in (*whole, "natural", "successes")
    ):
        for part in node.parts():
            yield from _rolls(part, scope)


def successes(call: ast.Call, binder: Binding) -> Expr:
    """Counts among dice that are thrown here and now, or else among those of an earlier roll."""
    (condition,) = call.arguments
    match condition:
        case ast.Operation(operators=[test], operands=[dice, target]) if (
            binder.rolling and test[-1] in "=<>" and (fresh := _fresh(dice, binder))
        ):
            return each_term(fresh, success=test, target=binder.number(target))
    roll = first_roll(condition, binder)
    passes = binder.for_each_die(roll.span.text).condition(condition)
    return EachDie(NUMBER, call.span, "count", pool(roll, binder), passes)


def _fresh(node: Syntax, binder: Binding) -> Expr | None:
    """Dice, or several kinds added together, as they are thrown."""
    if isinstance(node, ast.Brackets):
        return _fresh(node.inner, binder)
    if isinstance(node, ast.Operation) and set(node.operators) == {"+"}:
        return binder.bind(node) if all(_fresh(p, binder) for p in node.operands) else None
    expr = binder.standing_for(binder.unthrown(node, DICE), Kind.DICE)
    return thrown(expr, binder.site) if expr.type == DICE else expr if is_dice(node) else None
