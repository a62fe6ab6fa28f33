"""Binds arithmetic, `and`, `or`, `not` and `if … else`. Comparisons have a module of their own."""

from tourney.engine.expressions.evaluator import constant
from tourney.loader.expressions import (
    lists,
    ranges,
)
from tourney.loader.expressions.comparisons import bind_alike, bind_comparison
from tourney.loader.expressions.dice import (
    check_dropping,
    constant_dice_sum,
    thrown,
)
from tourney.loader.expressions.scope import BinderProtocol, Scope
from tourney.loader.expressions.type_rules import require, unify
from tourney.model.expressions import (
    Apply,
    Arithmetic,
    Conditional,
    Const,
    Expr,
    Logic,
)
from tourney.model.tables import DICE, NUMBER, YES_NO, Type
from tourney.model.values import Kind
from tourney.problems import warning
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax


def bind_operation(node: ast.Operation, binder: BinderProtocol) -> Expr:
    if node.operators[0] in ("and", "or"):
        ranges.check_or_more(node, binder.scope)
        return Logic(YES_NO, node.span, node.operators, tuple(map(binder.condition, node.operands)))
    if node.operators[0] in ("+", "-", "*", "/"):
        return _arithmetic(node, binder)
    return bind_comparison(node, binder)


def bind_prefix(node: ast.Prefix, binder: BinderProtocol) -> Expr:
    if node.operator == "not":
        return Apply(YES_NO, node.span, "not", (binder.condition(node.operand),))
    operand = binder.number(node.operand)
    if node.operator == "+":
        return operand
    negative = Apply(NUMBER, node.span, "-", (operand,))
    plain = isinstance(operand, Const) and not operand.option
    return Const(NUMBER, node.span, constant(negative)) if plain else negative


def bind_if_else(node: ast.IfElse, binder: BinderProtocol, expected: Type | None) -> Expr:
    _warn_of_loose_if(node, binder.scope)
    branches = bind_alike([node.then, node.otherwise], binder, expected, any_labels=True)
    type, (then, otherwise) = unify(resolve_labels_among_numbers(branches, binder))
    return Conditional(type, node.span, binder.condition(node.condition), then, otherwise)


def resolve_labels_among_numbers(exprs: list[Expr], binder: BinderProtocol) -> list[Expr]:
    """If one of several alternatives is a number, resolves the labels among the others."""
    if not any(expr.type == NUMBER for expr in exprs):
        return exprs
    return [_as_numeric(e, binder) if e.type.kind is Kind.LABEL else e for e in exprs]


def numeric(node: Syntax, binder: BinderProtocol) -> Expr:
    """A number, or dice that are to be added to."""
    return _as_numeric(binder.bind(node, NUMBER), binder)


def _as_numeric(expr: Expr, binder: BinderProtocol) -> Expr:
    expr = binder.resolve_label(expr, Kind.NUMBER)
    return thrown(expr, binder.site) if binder.rolling and expr.type == DICE else expr


def _arithmetic(node: ast.Operation, binder: BinderProtocol) -> Expr:
    check_dropping(node, binder.scope)
    operands = [numeric(operand, binder) for operand in node.operands]
    if listed := [each.type for each in operands if each.type.kind is Kind.MULTISET]:
        return lists.bind_built(node, binder, listed[0])
    if dice := constant_dice_sum(node, operands):
        return dice
    # The first is checked last, so that `2d6 + yes` is refused for the `yes`, not the dice.
    rest = [require(operand, Kind.NUMBER) for operand in operands[1:]]
    first = require(operands[0], Kind.NUMBER)
    return Arithmetic(NUMBER, node.span, node.operators, (first, *rest))


def _warn_of_loose_if(node: ast.IfElse, scope: Scope) -> None:
    """Warns of `a + b if c else 0`, which nearly always means `a + (b if c else 0)`."""
    then, otherwise = node.then, node.otherwise
    if not (isinstance(then, ast.Operation) and isinstance(otherwise, ast.Number)):
        return
    if then.operators[0] in "+-":
        last = Span(node.span.source, then.operands[-1].span.start, node.span.end)
        whole, value = then.span.text, otherwise.span.text
        message = f"this 'if' covers all of '{whole}', which is otherwise just {value}"
        hint = f"for the last part alone, write ({last.text})\nfor all of it, write ({whole})"
        scope.findings.problems.append(warning("needs-brackets", message, then.span.place, hint))
