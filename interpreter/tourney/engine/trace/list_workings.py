"""The working of what is read from a list, given each entry that counted and its figure.

sum(hand.value)                           10+7
max(hand.value)                           higher of 10 and 7
count(hand where hand.suit == clubs)      1 entry[K♣]
largest_set(hand.suit)                    largest set[clubs clubs]
"""

from collections.abc import Mapping, Sequence
from itertools import zip_longest
from typing import Any

from tourney.engine.trace.faces import singled_out
from tourney.model.events import Working
from tourney.model.values import Value, show
from tourney.spelling import series

Counted = list[tuple[Value, Any]]
"""Each entry that met the `where`, with its figure."""

_LONGEST = 12
"""A working with more entries than this would be no help."""


def over_entries(function: str, counted: Counted, symbols: Mapping[str, str]) -> Working | None:
    """None if there is nothing to add to the result."""
    figures = [figure for _, figure in counted]
    if not 0 < len(counted) <= _LONGEST:
        return None
    if function == "count":
        how_many = "1 entry" if len(counted) == 1 else f"{len(counted)} entries"
        return _bracketed(how_many, [entry for entry, _ in counted], symbols)
    if function == "sum" and len(terms := [_word(figure) for figure in figures if figure]) > 1:
        return Working("+".join(terms).replace("+−", "−"), "+")
    if function in ("min", "max") and len(figures) > 1:
        which = ("low" if function == "min" else "high") + ("er" if len(figures) == 2 else "est")
        return Working(f"{which} of {series(map(_word, figures))}", ",")
    return None


def as_dice(
    function: str, counted: Counted, given: Sequence[Any], result: int, symbols: Mapping[str, str]
) -> Working | None:
    """For a function of dice, such as `longest_run`, that was given a list."""
    figures = singled_out(function, [figure for _, figure in counted], given, result)
    if not 0 < len(figures) <= _LONGEST:
        return None
    return _bracketed(function.replace("_", " "), figures, symbols)


def compared(rankings: Sequence[tuple[str, ...]]) -> list[str]:
    """Each ranking as far as the figure that decides: `ranking[2 6]` against `ranking[2 5]`."""
    places = list(zip_longest(*rankings))
    differing = (at for at, figures in enumerate(places, 1) if len(set(figures)) == len(figures))
    length = next(differing, len(places))
    return [f"ranking[{' '.join(each[:length])}]".replace("-", "−") for each in rankings]


def _bracketed(name: str, values: Sequence[Value], symbols: Mapping[str, str]) -> Working:
    words = [symbols.get(show(value)) or _word(value) for value in values]
    gap = ", " if any(" " in word for word in words) else " "
    return Working(f"{name}[{gap.join(words)}]")


def _word(value: Value) -> str:
    if isinstance(value, str):
        return value.replace("_", " ").strip()
    return show(value).replace("-", "−")
