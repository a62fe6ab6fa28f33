"""Parses JSON that comes from outside: a request, a link, or a line of a save."""

import json
import math
import re
from itertools import accumulate
from typing import Any, NoReturn

from tourney import limits

_DEEPEST = 2 * limits.NESTING
"""A save holds a whole rule file, a few levels down."""
_STRING = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"?', re.DOTALL)
_BRACKET = re.compile(r"[\[\]{}]")


def parse_json(data: bytes | str) -> Any:
    """Raises ValueError, and nothing else, for what is malformed, too deep or too large a number.

    What it gives is safe to hand to anything that recurses, such as a schema's validator.
    """
    text = data if isinstance(data, str) else data.decode(json.detect_encoding(data))
    brackets = _BRACKET.findall(_STRING.sub("", text))
    depths = accumulate(1 if bracket in "[{" else -1 for bracket in brackets)
    if any(depth > _DEEPEST for depth in depths):
        raise ValueError(f"it is nested more than {_DEEPEST} deep")
    return json.loads(text, parse_float=_finite, parse_constant=_no_number)


def _finite(text: str) -> float:
    number = float(text)
    return number if math.isfinite(number) else _no_number(text)


def _no_number(text: str) -> NoReturn:
    raise ValueError(f"{text[:20]} is no number that can be used")
