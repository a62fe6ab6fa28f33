"""Parses an expression with `grammar.lark`, and turns Lark's tree into that of `ast.py`.

    2d6 + foe.size    gives    Operation(("+",), (DiceTerm(2, "6"), Dotted(Name, Name)))

If the text does not parse, `mistakes.py` words the error.
"""

import re
from fractions import Fraction
from functools import cache, lru_cache
from importlib.resources import files
from importlib.util import cache_from_source
from itertools import accumulate
from typing import Any

from lark import Lark, Token, Tree, UnexpectedCharacters, UnexpectedToken

from tourney import limits
from tourney.problems import error
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax
from tourney.syntax.expression.mistakes import explain

# Each character is replaced by exactly one, so that offsets into the text do not shift.
_TYPOGRAPHY = str.maketrans("“”„‘’×·÷−–—", '"""\'\'**/---')
_COMPARISONS = {"≠": "!=", "≤": "<=", "≥": ">="}
# Each pair of brackets can hold a few levels of operators.
_DEPTH = 3 * limits.NESTING


def grammar() -> str:
    return files("tourney.syntax.expression").joinpath("grammar.lark").read_text(encoding="utf-8")


@cache
def _lark() -> Lark:
    # The contextual lexer would read "hit order" as "hit or der".
    # Lark keeps its tables beside Python's bytecode, and builds them afresh if it cannot.
    tables = f"{cache_from_source(__file__)}.lark"
    return Lark(grammar(), parser="lalr", lexer="basic", cache=tables)


@lru_cache(maxsize=4096)
def parse(span: Span) -> Syntax:
    """The syntax tree of an expression. Raises a located TourneyError."""
    text = span.source.text[span.start : span.end].translate(_TYPOGRAPHY)
    if not text.strip():
        raise error("missing", "a value is missing here", span.source.place)
    if len(text) > limits.EXPRESSION_CHARACTERS:
        message = f"an expression is limited to {limits.EXPRESSION_CHARACTERS:,} characters"
        raise error("limit", message, span.source.place, "work it out in parts, with 'set'")
    depth = max(accumulate((letter in "([") - (letter in ")]") for letter in text))
    if depth > limits.NESTING:
        raise _too_deep(span)
    if isinstance(tree := _parsed(text), range):
        raise explain(span, text, tree.start, len(tree), _error_offset)
    return _build(tree, span, 0)


def _parsed(text: str) -> Tree[Token] | range:
    """The tree, or the part of the text at which it stops making sense."""
    try:
        return _lark().parse(text)
    except UnexpectedCharacters as stop:
        at, length = stop.pos_in_stream or 0, 1
    except UnexpectedToken as stop:
        at = len(text) if stop.token.type == "$END" else stop.token.start_pos
        length = max(1, len(stop.token))
    return range(at, at + length)


def _error_offset(text: str) -> int | None:
    return found.start if isinstance(found := _parsed(text), range) else None


def _too_deep(span: Span) -> Exception:
    message = f"this expression is nested past the limit of {limits.NESTING} levels"
    return error("limit", message, span.source.place, "work it out in parts, with 'set'")


def _build(tree: Tree[Token], whole: Span, depth: int) -> Syntax:
    if depth > _DEPTH:
        raise _too_deep(whole)

    def span_of(part: Token | Syntax) -> Span:
        if isinstance(part, Syntax):
            return part.span
        start = whole.start + (part.start_pos or 0)
        return Span(whole.source, start, start + len(part))

    def child(part: Any) -> Any:
        if not isinstance(part, Tree):
            return part
        if part.data == "items":
            return tuple(_build(item, whole, depth + 1) for item in part.children)
        return _build(part, whole, depth + 1)

    def name(token: Token) -> ast.Name:
        return ast.Name(span_of(token), str(token))

    parts = [child(part) for part in tree.children]
    span = Span(whole.source, span_of(parts[0] or parts[1]).start, span_of(parts[-1]).end)
    match tree.data, parts:
        case "number", [digits]:
            return ast.Number(span, Fraction(digits))
        case "text", _:
            return ast.Text(span, whole.source.text[span.start + 1 : span.end - 1])
        case "name", [word]:
            return name(word)
        case "dotted", [owner, word]:
            return ast.Dotted(span, owner, name(word))
        case "call", [word, arguments, where, _]:
            return ast.Call(span, name(word), arguments, where)
        case "listed", [_, items, _]:
            return ast.Listed(span, items)
        case "brackets", [_, inner, _]:
            return ast.Brackets(span, inner)
        case "prefix", [operator, operand]:
            return ast.Prefix(span, operator.lower(), operand)
        case "within", [item, _, among]:
            return ast.Within(span, item, among)
        case "without", [item, _, _, among]:
            return ast.Prefix(span, "not", ast.Within(span, item, among))
        case "choice", [then, condition, otherwise]:
            return ast.IfElse(span, then, condition, otherwise)
        case "look_up", [owner, word, arguments, _]:
            return ast.Call(span, name(word), arguments, None, owner)
        case "dice", [computed, token, *bracket]:
            return _dice(span, computed, token.lower(), bracket, span_of(token).end)
        case "modified", [dice, token, *bracket]:
            return _modified(span, dice, token.lower(), bracket)
    operators = tuple(_COMPARISONS.get(word, word.lower()) for word in parts[1::2])
    return ast.Operation(span, operators, tuple(parts[::2]))


def _dice(span: Span, computed: Syntax | None, token: str, bracket: list[Any], end: int) -> Syntax:
    """A term such as `4d6kh3`, `(n)d6` or `2d(size)`.

    `computed` is a bracketed number of dice. `token` is the dice token, which ends at the offset
    `end`. If it ends by opening a bracket, `bracket` is the test, the expression and the `)`.
    """
    count, sides, letters = re.split(r"d(\d+|[%f(])", token, maxsplit=1)
    if computed and count:
        message = f"'{span.text}' gives the number of dice twice"
        many = computed.span.text
        rest = span.text[len(many) :].lstrip().removeprefix(count)
        hint = f"for more dice, write ({count} * {many}){rest}"
        hint += f"\nto multiply the total, write {count} * {many}{rest}"
        raise error("bad-dice", message, span.place, hint)
    if sides == "(":
        if bracket[0]:
            raise error("bad-dice", f"'{bracket[0]}' cannot stand in a die's size", span.place)
        return ast.DiceTerm(span, computed or int(count or 1), bracket[1])
    bare = Span(span.source, span.start, end - len(letters))
    dice = ast.DiceTerm(bare, computed or int(count or 1), sides)
    return _modified(span, dice, letters, bracket) if letters else dice


def _modified(span: Span, dice: Syntax, letters: str, bracket: list[Any]) -> Syntax:
    test, number, _ = bracket or (None, None, None)
    return ast.Modified(span, dice, letters + _COMPARISONS.get(test or "", test or ""), number)
