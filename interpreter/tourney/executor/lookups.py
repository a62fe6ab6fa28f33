"""Reading a table."""

import math

import numpy as np

from tourney.executor.lexicon import Lexicon
from tourney.executor.numbers import Column, is_whole
from tourney.model.tables import Axis
from tourney.model.values import Range
from tourney.spelling import fold

_DENSE = 20_000


def position(axis: Axis, keys: Column, lexicon: Lexicon) -> Column:
    """The row (or column) for each key, and -1 where there is none."""
    ranges = [key for key in axis.keys if isinstance(key, Range)]
    if not ranges:
        return lexicon.each(axis, lambda word: axis.rows.get(fold(str(word)), -1), keys)
    low, high = lexicon.kept((axis, "ends"), lambda: _beyond(ranges)).tolist()
    if not is_whole(keys) or high - low > _DENSE:
        return _search(ranges, keys)
    dense = lexicon.kept(axis, lambda: _search(ranges, np.arange(low, high + 1)))
    return np.asarray(dense.take(keys - low, mode="clip"))


def _beyond(ranges: list[Range]) -> Column:
    """A whole number below every end of the ranges, and one above."""
    ends = [end for span in ranges for end in (span.low, span.high) if end is not None]
    return np.array([math.floor(min(ends)) - 1, math.ceil(max(ends)) + 1])


def _search(ranges: list[Range], keys: Column) -> Column:
    found = np.full(keys.shape, -1)
    for row, span in enumerate(ranges):
        low = -np.inf if span.low is None else float(span.low)
        high = np.inf if span.high is None else float(span.high)
        found[(keys >= low) & (keys <= high)] = row
    return found
