"""Chances by value, as a chart with a readable number of bars."""

from collections.abc import Mapping

from tourney.model.values import show
from tourney.output.document import Chart
from tourney.output.words import NOTHING

_MOST_BARS = 16


def histogram(
    title: str, across: str, series: Mapping[str, Mapping[float, float]], evenly: bool = False
) -> Chart:
    """Neighbouring values share a bar if there are many.

    `evenly` is for a drawing: no whole number is skipped, and the labels are short.
    """
    values = sorted({v for chances in series.values() for v, p in chances.items() if p > NOTHING})
    if evenly and not any(value % 1 for value in values) and values[-1] - values[0] < _MOST_BARS:
        values = list(range(int(values[0]), int(values[-1]) + 1))
    # A long, thin tail would crowd out the rest.
    tail, common = 0.0, len(values)
    while len(values) > _MOST_BARS and tail < 0.01 and common > 1:
        common -= 1
        tail += max(chances.get(values[common], 0) for chances in series.values())
    step = -(-common // (_MOST_BARS - (common < len(values))))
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
