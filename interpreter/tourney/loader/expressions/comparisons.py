"""Binds comparisons, such as `aim == head` and `1 < aim <= 5`, and tests with `in`."""

from collections.abc import Sequence
from dataclasses import replace

from tourney.loader.expressions import (
    aggregates,
    names,
    ordered_labels,
    people,
)
from tourney.loader.expressions.arguments import with_labels_in_common
from tourney.loader.expressions.dice import (
    check_threshold,
)
from tourney.loader.expressions.scope import BinderProtocol
from tourney.loader.expressions.type_rules import SAID, WORDS, label_in, mismatch, require
from tourney.model.expressions import (
    CROWDS,
    Apply,
    Comparison,
    Const,
    Expr,
    Logic,
    Who,
)
from tourney.model.tables import CONTESTANT, NUMBER, RANKING, TEXT, YES_NO, Type
from tourney.model.values import Kind, as_number, show
from tourney.problems import TourneyError, error
from tourney.spelling import fold, series
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax


def bind_comparison(node: ast.Operation, binder: BinderProtocol) -> Expr:
    check_threshold(node, binder)
    return _compared(node.span, node.operators, bind_alike(node.operands, binder), binder)


def equals(span: Span, left: Expr, right: Expr, binder: BinderProtocol) -> Expr:
    if left.type.labels and isinstance(right, Const) and right.type.kind not in WORDS:
        # A list of dice holds them as labels.
        right = Const(TEXT, right.span, show(right.value))
    return _compared(span, ("==",), [left, right], binder)


def bind_alike(
    nodes: Sequence[Syntax],
    binder: BinderProtocol,
    expected: Type | None = None,
    any_labels: bool = False,
) -> list[Expr]:
    """Binds expressions that should be of one type, such as the two sides of `==`.

    The least ambiguous is bound first, and its type is expected of the others. Their labels
    must be among its labels too, unless `any_labels` is set.
    """
    leader = min(nodes, key=lambda node: names.ambiguity(node, binder.scope))
    first = binder.bind(leader, expected)
    has_parameter = any(node.span.text in binder.scope.arguments for node in nodes)
    if has_parameter and first.type.kind is Kind.LABEL and not any_labels:
        sides = [first if node is leader else _any_label(node, first, binder) for node in nodes]
        return with_labels_in_common(sides, first)
    if expected is None or expected.kind is not first.type.kind:
        expected = Type(first.type.kind) if any_labels else first.type
    return [first if node is leader else binder.bind(node, expected) for node in nodes]


def _any_label(node: Syntax, beside: Expr, binder: BinderProtocol) -> Expr:
    """`node`, which may be one of the labels of `beside`, or any other that the file has."""
    own, scope = beside.type.labels, binder.scope
    others = (word for word in scope.labels.values() if not label_in(word, beside.type))
    free = (word for word in others if not scope.find(fold(word)))
    return binder.bind(node, replace(beside.type, labels=(*own, *free)))


def bind_in(node: ast.Within, binder: BinderProtocol) -> Expr:
    """After `in` may come values in brackets, a loop, a crowd, a list or a list of labels."""
    if isinstance(node.among, ast.Listed):
        return _among_values(node, node.among, binder)
    return (
        _in_loop(node, binder)
        or _in_crowd(node, binder)
        or aggregates.includes(node, binder)
        or _among_labels(node, binder)
    )


def _among_values(node: ast.Within, among: ast.Listed, binder: BinderProtocol) -> Expr:
    item, *listed = bind_alike([node.item, *among.items], binder)
    tests = tuple(_compared(node.span, ("==",), [item, each], binder) for each in listed)
    if len(tests) == 1:
        return tests[0]
    return Logic(YES_NO, node.span, ("or",) * (len(tests) - 1), tests)


def _in_loop(node: ast.Within, binder: BinderProtocol) -> Expr | None:
    if not (isinstance(node.among, ast.Name) and node.among.word in binder.scope.loops):
        return None
    tried = binder.attempt(node.item)
    if not (tried and tried.type == CONTESTANT):
        return None
    who = binder.bind(node.item, names.OWNER)
    return people.still_in(node.among.word, who, node.span, binder.scope)


def _in_crowd(node: ast.Within, binder: BinderProtocol) -> Expr | None:
    crowd = names.party(node.among, binder.scope, whole=True)
    if not crowd or crowd not in CROWDS or crowd in binder.crowds:
        return None
    who = require(binder.bind(node.item, names.OWNER), Kind.CONTESTANT)
    members = binder.among(crowd).bind(node.among, names.OWNER)
    assert isinstance(members, Who)
    return people.in_crowd(who, members, node.span)


def _among_labels(node: ast.Within, binder: BinderProtocol) -> Expr:
    among = require(binder.bind(node.among, Type(Kind.LIST)), Kind.LIST)
    try:
        item = binder.bind(node.item, Type(Kind.LABEL, among.type.labels))
    except TourneyError as refusal:
        hint = f"if '{among.span.text}' can hold it, list it in its 'default' or 'one_of'"
        raise TourneyError(*(replace(p, hint=p.hint or hint) for p in refusal.problems)) from None
    return Apply(YES_NO, node.span, "in", (require(item, Kind.TEXT), among))


def _compared(
    span: Span, operators: tuple[str, ...], operands: list[Expr], binder: BinderProtocol
) -> Expr:
    if all(operand.type == RANKING for operand in operands):
        return Comparison(YES_NO, span, operators, tuple(operands))
    ordered = any(operator not in ("==", "!=") for operator in operators)
    if ordered or any(operand.type == NUMBER for operand in operands):
        operands = [_as_number(binder.resolve_label(each, Kind.NUMBER)) for each in operands]
    menus = binder.scope.menus.values()
    if ordered and (by_order := ordered_labels.compared(span, operators, operands, menus)):
        return by_order
    return _checked_comparison(span, operators, operands)


def _as_number(expr: Expr) -> Expr:
    """Text such as "3" as a number, for comparing with one. Anything else is unchanged."""
    if not (isinstance(expr, Const) and isinstance(expr.value, str)):
        return expr
    number = as_number(expr.value)
    return expr if number is None else Const(NUMBER, expr.span, number)


def _checked_comparison(span: Span, operators: tuple[str, ...], operands: list[Expr]) -> Expr:
    for operator, left, right in zip(operators, operands, operands[1:], strict=False):
        kinds = left.type.kind, right.type.kind
        if operator not in ("==", "!=") or Kind.NUMBER in kinds:
            for operand in (left, right):
                if operand.type.kind is not Kind.NUMBER:
                    raise mismatch(operand, Kind.NUMBER)
        elif kinds[0] is not kinds[1] and not set(kinds) <= set(WORDS):
            sides = (f"'{side.span.text}' is {SAID[side.type.kind]}" for side in (left, right))
            raise error("wrong-type", f"{series(sides)}: they cannot be compared", span.place)
        elif set(kinds) <= set(WORDS):
            _check_label_exists(left, right)
            _check_label_exists(right, left)
    return Comparison(YES_NO, span, operators, tuple(operands))


def _check_label_exists(known: Expr, other: Expr) -> None:
    """Refuses to compare a label with a word that it can never be."""
    if known.type.kind is Kind.LABEL and isinstance(other, Const) and not other.option:
        word = str(other.value)
        if not label_in(word, known.type):
            raise names.no_such_label(word, other.span, known.type)
