"""Sums, products and functions in words.

blow - 2 * armour          Blow − 2 × Armour
floor((blow + 1) / 2)      Blow + 1, halved and rounded down
"""

from collections.abc import Iterator
from itertools import pairwise

from tourney.engine.expressions.functions import FUNCTIONS
from tourney.engine.tournament.wording import ordinal
from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr
from tourney.model.lists import (
    EachEntry,
)
from tourney.output.handout.expressions.claims import ProseProtocol, operand, owned
from tourney.output.handout.expressions.shapes import (
    open_ended,
    stands_alone,
)
from tourney.spelling import series

_SIGNS = {"*": "×", "/": "÷", "-": "−"}
_SPELT = {"+": "plus", "-": "minus"}


def terms(run: e.Arithmetic, words: ProseProtocol) -> Iterator[str]:
    adding = run.operators[0] in "+-"
    signs = ("", *run.operators)
    # After a first term with brackets of its own, "then minus" does the work of more brackets.
    spelt = False
    for number, (sign, part) in enumerate(zip(signs, _owned(run, words), strict=True), 1):
        match part:
            case e.Arithmetic(operators=("*" | "/", *_)) if adding and not open_ended(
                part.operands[-1]
            ):
                text = words.value(part)
            case e.Conditional(otherwise=Const(value=0)) if adding:
                then = operand(part.then, words)
                text = f"{then} if {words.condition(part.condition)}"
                text = words.bracketed(f"{text}, otherwise 0" if "(" in text else text)
            case _ if number == 1 and adding and "(" in (first := _lead(part, words)):
                text, spelt = f"{first}, then", True
            case _ if open_ended(part) and number < len(run.operands):
                text = words.value(part)
                is_a_name = isinstance(part, e.Indirect) and not text.startswith("the ")
                text = text if is_a_name else words.bracketed(text)
            case _:
                text = words.enclosed(part)
        if sign == "+" and text.startswith("−"):
            sign, text = "-", text[1:]
        yield f" {(_SPELT if spelt else _SIGNS).get(sign, sign)} {text}" if sign else text


def _owned(run: e.Arithmetic, words: ProseProtocol) -> list[Expr]:
    later = (owned(part, after, words) for after, part in pairwise(run.operands))
    return [run.operands[0], *later]


def _lead(part: Expr, words: ProseProtocol) -> str:
    """The first term of a sum, if it would need brackets and "then plus" can close it."""
    return "" if stands_alone(part) or isinstance(part, e.Conditional) else words.value(part)


def applied(call: e.Apply, words: ProseProtocol) -> str:
    row, arguments = FUNCTIONS[call.function], call.arguments
    match call.function, arguments:
        case "abs", [e.Arithmetic(operators=("-",)) as gap]:
            return f"the gap between {' and '.join(map(words.enclosed, _owned(gap, words)))}"
        case "floor" | "ceil", [
            e.Arithmetic(operators=("/",), operands=(e.Arithmetic() as whole, Const() as by))
        ]:
            divided = "halved" if by.value == 2 else f"all divided by {words.value(by)}"
            return row.wording.replace(",", " and").format(f"{words.value(whole)}, {divided}")
        case "different", [
            EachEntry(function="as dice", value=e.Element() | e.Lookup(keys=(e.Element(),))) as each
        ] if " for each " not in words.value(each):
            return f"the number of different {words.value(each).removeprefix('the ')}"
    if call.function in ("min", "max") and len(arguments) == 2:
        value, limit = sorted(arguments, key=lambda each: isinstance(each, Const))
        if isinstance(limit, Const):
            bound = "at most" if call.function == "min" else "at least"
            return f"{operand(value, words)}, but {bound} {words.value(limit)}"
    parts = [operand(arguments[0], words) if "{}," in row.wording else words.enclosed(arguments[0])]
    parts += map(words.enclosed, arguments[1:])
    place = arguments[-1].value if isinstance(arguments[-1], Const) else None
    nth = f"{ordinal(place)} " if isinstance(place, int) else f"{parts[-1]}-th "
    more = {"all": series(parts), "er": "est" if parts[2:] else "er"}
    return row.wording.format(*parts, **more, nth="" if place == 1 else nth)
