"""What must be known of a number before something is added to it, to know a probe afterwards.

    afterwards                 before `add: {points: hit}`
    points > foe.points        points - foe.points     so 7 to 4 and 5 to 2 are alike
    points >= 10               min(points, 11)         if `hit` is never negative
    points * points > 50       points                  nothing less will do

A sum or a difference moves by an amount that does not depend on its parts, so it stands for itself.
A number that only rises need not be followed past the marks that it is compared with.
"""

from functools import lru_cache

from tourney.engine.expressions.evaluator import is_constant
from tourney.engine.instructions.probes import Among, Lead
from tourney.model.expressions import (
    Across,
    Apply,
    Arithmetic,
    Comparison,
    Const,
    Expr,
    Named,
    Read,
    Who,
)
from tourney.model.tables import NUMBER


class _Capped(Apply):
    """`min(number, cap)`, where all values above the cap compare alike."""


@lru_cache(maxsize=4096)
def before_shift(expr: Expr, column: str, rises: bool) -> tuple[Expr, ...]:
    """The expressions to track in place of `expr`, before an addition to `column`.

    Empty if `expr` must be split into its parts.
    """
    if isinstance(expr, Comparison):
        return _compared(expr, column, rises)
    if isinstance(expr, _Capped):
        return (expr,) if rises else ()
    return (expr,) if _linear(expr, column) and not isinstance(expr, Read) else ()


def _reads(expr: Expr, column: str) -> bool:
    return any(isinstance(part, Read) and part.column == column for part in expr.walk())


def _linear(expr: Expr, column: str) -> bool:
    if not _reads(expr, column):
        return True
    match expr:
        case Read():
            return isinstance(expr.who, Who | None)
        case (
            Arithmetic(operators=("+" | "-", *_)) | Apply(function="-") | Lead() | Among() | Named()
        ):
            return all(_linear(part, column) for part in expr.parts())
        case Arithmetic():
            return _linear(expr.operands[0], column) and all(map(is_constant, expr.operands[1:]))
        case Across(function="sum"):
            return _linear(expr.value, column) and not (expr.where and _reads(expr.where, column))
    return False


def _compared(test: Comparison, column: str, rises: bool) -> tuple[Expr, ...]:
    """Numbers that determine the comparison's result, whatever is later added to `column`."""
    if len(test.operands) > 2:
        return ()
    for number, mark in (test.operands, test.operands[::-1]):
        extreme = isinstance(number, Apply) and number.function in ("min", "max")
        numbers = number.parts() if extreme else (number,)
        if rises and isinstance(mark, Const) and all(_is_plain(n, column) for n in numbers):
            beyond = Arithmetic(NUMBER, test.span, ("+",), (mark, Const(NUMBER, test.span, 1)))
            return tuple(_Capped(NUMBER, test.span, "min", (n, beyond)) for n in numbers)
    if any(map(is_constant, test.operands)) or not all(_linear(n, column) for n in test.operands):
        return ()
    return (Arithmetic(NUMBER, test.span, ("-",), test.operands),)


def _is_plain(number: Expr, column: str) -> bool:
    return isinstance(number, Read) and number.type == NUMBER and _linear(number, column)
