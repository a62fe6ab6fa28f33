"""Puts one expression inside another, with brackets only where its meaning needs them.

"2 * "  "skill + 1"  ""         (skill + 1)
"d20 + "  "skill + 1"  ""       skill + 1
""  "skill"  "d6"               (skill)
"""

import re

from tourney.problems import Place
from tourney.syntax.expression import ast
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import Scalar

_LOOSEST_FIRST = (
    ("if", "else"),
    ("or",),
    ("and",),
    ("not",),
    ("==", "!=", "<=", ">=", "<", ">", "in"),
    ("+", "-"),
    ("*", "/"),
)
_RANKS = {word: rank for rank, words in enumerate(_LOOSEST_FIRST) for word in words}
_WHOLE = len(_LOOSEST_FIRST)
_IN_ANY_GROUPING = ("or", "and", "+", "*")
"""`a + (b - c)` is `a + b - c`, but `a - (b - c)` is not `a - b - c`."""
_TOKEN = r"[=!<>]=|\w+|\S"


def bracketed(before: str, text: str, after: str) -> str:
    """`text` as it must be written between the other two. Raises a TourneyError if it is faulty."""
    node = parse(ast.Span.of(Scalar(text, Place(""))))
    if re.search(r"\w$", before) or re.match(r"[\w!]", after):
        # It is part of a dice term, as in 3d6 or d8!
        is_plain = text.isdecimal() or (isinstance(node, ast.DiceTerm) and after.startswith("!"))
        return text if is_plain else f"({text})"
    left = "".join(re.findall(_TOKEN, before)[-1:])
    right = "".join(re.findall(_TOKEN, after)[:1])
    rank = _rank(node)
    is_tighter = max(_RANKS.get(left, -1), _RANKS.get(right, -1)) > rank
    is_level_left = _RANKS.get(left) == rank and left not in _IN_ANY_GROUPING
    is_level_right = _RANKS.get(right) == rank and right not in (*_IN_ANY_GROUPING, "-", "/")
    return f"({text})" if is_tighter or is_level_left or is_level_right else text


def _rank(node: ast.Syntax) -> int:
    match node:
        case ast.IfElse():
            return _RANKS["if"]
        case ast.Within():
            return _RANKS["in"]
        case ast.Operation(operators=(operator, *_)) | ast.Prefix(operator=operator):
            return _RANKS[operator.lower()]
    return _WHOLE
