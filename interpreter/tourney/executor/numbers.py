"""Arithmetic as on paper, over columns.

Whole numbers are 64-bit integers. A fraction is held as the float nearest to it, and each
operation recovers the fractions, works on those, and rounds once. So equal values are equal
floats, and comparing or flooring them needs no tolerance.
"""

from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

Column = NDArray[Any]


@lru_cache(maxsize=65536)
def fraction(number: float) -> Fraction:
    """The simplest fraction that this float stands for."""
    exact = Fraction(number)
    for bound in (10**2, 10**4, 10**6, 10**8):
        simple = exact.limit_denominator(bound)
        if float(simple) == number:
            return simple
    return exact


def is_whole(column: Column) -> bool:
    return column.dtype.kind != "f"


def _ratio(column: Column) -> tuple[Column, Column | float]:
    if is_whole(column):
        return column.astype(float), 1.0
    distinct, index = np.unique(column, return_inverse=True)
    parts = [fraction(number) for number in distinct.tolist()]
    # What no simple fraction fits is left as it is, good to fifteen digits.
    pairs = [p.as_integer_ratio() if p.denominator <= 10**8 else (float(p), 1) for p in parts]
    table = np.array(pairs, dtype=float)[index.reshape(column.shape)]
    return table[..., 0], table[..., 1]


def add(left: Column, right: Column) -> Column:
    if is_whole(left) and is_whole(right):
        return np.asarray(left + right)
    (a, b), (c, d) = _ratio(left), _ratio(right)
    return np.asarray((a * d + c * b) / (b * d))


def subtract(left: Column, right: Column) -> Column:
    return add(left, -right)


def multiply(left: Column, right: Column) -> Column:
    if is_whole(left) and is_whole(right) and size(left) * size(right) < 2**62:
        return np.asarray(left * right)
    (a, b), (c, d) = _ratio(left), _ratio(right)
    return np.asarray((a * c) / (b * d))


def divide(left: Column, right: Column) -> Column:
    """`right` must hold no zero."""
    (a, b), (c, d) = _ratio(left), _ratio(right)
    with np.errstate(over="ignore"):
        return np.asarray((a * d) / (b * c))


def floor(column: Column) -> Column:
    return column if is_whole(column) else np.floor(column).astype(np.int64)


def ceil(column: Column) -> Column:
    return -floor(-column)


def nearest(column: Column) -> Column:
    """Halves go up."""
    below = floor(column)
    return np.asarray(below + (column - below >= 0.5))


def remainder(left: Column, right: Column) -> Column:
    if is_whole(left) and is_whole(right):
        return np.asarray(left % right)
    (a, b), (c, d) = _ratio(left), _ratio(right)
    return np.asarray((a * d) % (c * b) / (b * d))


def size(column: Column) -> float:
    return float(max(column.max(), -column.min()))
