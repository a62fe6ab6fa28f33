"""Chances by value, as a chart with a readable number of bars."""

import math
from collections.abc import Mapping, Sequence

from tourney.model.values import show
from tourney.output.document import Chart
from tourney.output.words import NOTHING

_MOST_BARS = 16


def histogram(
    title: str, across: str, series: Mapping[str, Mapping[float, float]], evenly: bool = False
) -> Chart:
    """A bar for each value, or for each run of neighbouring values if there are too many.

    The values 1 to 40 might have the bars "1 to 2", "3 to 4" and so on, and last "21 or more".
    `evenly` is for a drawing: no whole number is skipped, and the labels are short.
    """
    values = sorted({v for chances in series.values() for v, p in chances.items() if p > NOTHING})
    if evenly and not any(value % 1 for value in values) and values[-1] - values[0] < _MOST_BARS:
        values = list(range(int(values[0]), int(values[-1]) + 1))
    common = _tail_start(values, series)
    bars_before_tail = _MOST_BARS - 1 if common < len(values) else _MOST_BARS
    step = math.ceil(common / bars_before_tail)
    bins = [values[at : min(at + step, common)] for at in range(0, common, step)]
    to, or_more = ("–", "+") if evenly else (" to ", " or more")
    labels = [to.join(dict.fromkeys(map(show, (part[0], part[-1])))) for part in bins]
    if common < len(values):
        bins, labels = [*bins, values[common:]], [*labels, f"{show(values[common])}{or_more}"]
    heights = {
        name: [sum(chances.get(value, 0) for value in part) for part in bins]
        for name, chances in series.items()
    }
    return Chart("columns", title, across, [label.replace("-", "−") for label in labels], heights)


def _tail_start(values: Sequence[float], series: Mapping[str, Mapping[float, float]]) -> int:
    """Where the highest 1% begins. Such a tail gets one bar, or it would crowd out the rest."""
    start = len(values)
    if start <= _MOST_BARS:
        return start
    tail = 0.0
    while tail < 0.01 and start > 1:
        start -= 1
        tail += max(chances.get(values[start], 0) for chances in series.values())
    return start
