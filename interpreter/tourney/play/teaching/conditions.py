"""What is left of a condition, put as plainly as it can be.

left by a `Filler`                     solved
7 > 3 * Bob.guard                      Bob.guard <= 2
Bob.power > 14                         no, if his power is one d10
push < Bob.push and push < Bob.push/2  push < Bob.push/2, if push cannot be negative
"""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction

import numpy as np

from tourney.engine.columns.numbers import COMPARISONS
from tourney.engine.dataflow.intervals import Bounder, Interval
from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr
from tourney.model.tables import NUMBER, YES_NO
from tourney.model.values import Number
from tourney.play.teaching.filling import gist, joined

_MIRRORED = {"<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!="}
_OPPOSITE = {"<": ">=", "<=": ">", ">": "<=", ">=": "<", "==": "!=", "!=": "=="}
SideTest = Callable[[Expr], bool]


def solved(condition: Expr, bound: Bounder, in_range: bool) -> Expr:
    """Each comparison of an unknown with a number, with the unknown alone on its left.

    With `in_range`, one that its bounds settle becomes yes or no.
    """
    match condition:
        case e.Logic():
            whole = joined(condition, [solved(x, bound, in_range) for x in condition.operands])
            return without_the_weaker(whole, lambda side: in_range and bound(side).low >= 0)
        case e.Apply(function="not", arguments=(inner,)):
            return solved(flipped, bound, in_range) if (flipped := _flipped(inner)) else condition
        case e.Comparison(operators=(sign,), operands=(left, right)) if left.type == NUMBER:
            if isinstance(left, Const):
                left, sign, right = right, _MIRRORED[sign], left
            if isinstance(right, Const) and isinstance(right.value, Number):
                alone = _isolated(left, sign, Fraction(right.value))
                return _against_a_number(condition, *alone, bound, in_range)
            gap = bound(left).plus(bound(right).negated())
            if in_range and (answer := _settled(gap, sign, 0)) is not None:
                return Const(YES_NO, condition.span, answer)
    return condition


def negated(condition: Expr) -> Expr:
    return _flipped(condition) or e.Apply(YES_NO, condition.span, "not", (condition,))


def _flipped(condition: Expr) -> Expr | None:
    """Its opposite, if that needs no `not` in front."""
    match condition:
        case e.Comparison(operators=(sign,)):
            return replace(condition, operators=(_OPPOSITE[sign],))
        case e.Apply(function="not", arguments=(inner,)):
            return inner
        case e.Logic(operators=words):
            other = ("and" if words[0] == "or" else "or",) * len(words)
            operands = tuple(map(negated, condition.operands))
            return replace(condition, operators=other, operands=operands)
    return None


def conjuncts(condition: Expr) -> Iterator[Expr]:
    if isinstance(condition, e.Logic) and condition.operators[0] == "and":
        for part in condition.operands:
            yield from conjuncts(part)
    else:
        yield condition


def without_the_weaker(condition: Expr, is_never_negative: SideTest) -> Expr:
    """`a < b / 2` makes `a < b` needless beside it, unless `a` is negative."""
    if not (isinstance(condition, e.Logic) and condition.operators[0] == "and"):
        return condition
    implied = {_by_a_share(test, is_never_negative) for test in condition.operands} - {None}
    return joined(condition, [test for test in condition.operands if _order(test) not in implied])


def rules_out(condition: Expr, other: Expr, is_never_negative: SideTest) -> bool:
    """Whether `condition` says that one thing is less than another, and `other` that it is not."""
    for test in conjuncts(condition):
        order = _by_a_share(test, is_never_negative) or _order(test)
        if order and isinstance(other, e.Comparison):
            is_level = other.operators == ("==",) and set(map(gist, other.operands)) == set(order)
            if is_level or order[::-1] in (_order(other), _by_a_share(other, is_never_negative)):
                return True
    return False


def _order(test: Expr) -> tuple[str, str] | None:
    """The gists of the lesser side and of the greater."""
    match test:
        case e.Comparison(operators=("<",), operands=(lesser, greater)):
            return gist(lesser), gist(greater)
        case e.Comparison(operators=(">",), operands=(greater, lesser)):
            return gist(lesser), gist(greater)
    return None


def _by_a_share(test: Expr, is_never_negative: SideTest) -> tuple[str, str] | None:
    """For `a < b / 2`, the order of `a` and `b`."""
    match test:
        case e.Comparison(
            operators=("<",),
            operands=(
                lesser,
                e.Arithmetic(operators=("/",), operands=(whole, Const(value=int(n)))),
            ),
        ) if n >= 1 and is_never_negative(lesser):
            return gist(lesser), gist(whole)
    return None


def _settled(span: Interval, sign: str, limit: float) -> bool | None:
    """The answer, if it is the same for every number in the span."""
    ends = {bool(COMPARISONS[sign](np.array(end), np.array(limit))) for end in span[:2]}
    may_turn = sign in ("==", "!=") and span.low < limit < span.high
    return ends.pop() if len(ends) == 1 and not may_turn else None


def _isolated(side: Expr, sign: str, limit: Fraction) -> tuple[Expr, str, Fraction]:
    match side:
        case e.Arithmetic(operators=(op,), operands=(inner, Const(value=n))):
            pass
        case e.Arithmetic(operators=("+" | "*" as op,), operands=(Const(value=n), inner)):
            pass
        case _:
            return side, sign, limit
    assert isinstance(n, Number)
    if op in "+-":
        return _isolated(inner, sign, limit - n if op == "+" else limit + n)
    if op in "*/" and n > 0:
        return _isolated(inner, sign, limit / n if op == "*" else limit * n)
    return side, sign, limit


def _against_a_number(
    written: e.Comparison, side: Expr, sign: str, limit: Fraction, bound: Bounder, in_range: bool
) -> Expr:
    span = bound(side)
    if span.whole and sign in ("<", "<="):
        sign, limit = "<=", Fraction(math.ceil(limit) - 1 if sign == "<" else math.floor(limit))
    elif span.whole and sign in (">", ">="):
        sign, limit = ">=", Fraction(math.floor(limit) + 1 if sign == ">" else math.ceil(limit))
    if in_range and (answer := _settled(span, sign, float(limit))) is not None:
        return Const(YES_NO, written.span, answer)
    if limit.denominator > 1:
        return written
    return replace(
        written, operators=(sign,), operands=(side, Const(NUMBER, side.span, int(limit)))
    )
