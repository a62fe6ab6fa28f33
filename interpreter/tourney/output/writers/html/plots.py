"""Where the marks of a chart go. `charts.html` draws them."""

import math
from dataclasses import dataclass
from functools import cached_property

from tourney.output.document import Chart
from tourney.output.words import figure

_LEFT, _RIGHT, _TOP, _BOTTOM = 46, 352, 10, 150
_LABEL_LETTERS = 40
"""About how many fit along the foot of a chart."""


@dataclass(frozen=True)
class Plot:
    chart: Chart

    def said(self, value: float) -> str:
        return figure(value, self.chart.is_chance)

    @property
    def slot(self) -> float:
        """The width that each label has."""
        return (_RIGHT - _LEFT) / len(self.chart.labels)

    def x(self, index: int) -> float:
        return round(_LEFT + self.slot * (index + 0.5), 1)

    def y(self, value: float) -> float:
        low, *_, high = self.ticks
        return round(_BOTTOM - (_BOTTOM - _TOP) * (value - low) / (high - low), 1)

    @cached_property
    def ticks(self) -> list[float]:
        """Round values for the vertical axis, which span 0 and every figure."""
        values = [0, *(value for each in self.chart.series.values() for value in each)]
        low, high = min(values), max(values)
        rough = (high - low) / 4 or 1
        unit = 10.0 ** math.floor(math.log10(rough))
        step = next(unit * times for times in (1, 2, 5, 10, 20) if unit * times >= rough)
        first = math.floor(low / step)
        return [n * step for n in range(first, max(math.ceil(high / step - 1e-9), first + 1) + 1)]

    def tick_label(self, value: float) -> str:
        return (f"{100 * value:g}%" if self.chart.is_chance else f"{value:,g}").replace("-", "−")

    @property
    def every(self) -> int:
        """The step between the labels that are drawn, so that they do not overlap."""
        labels = self.chart.labels
        return math.ceil(len(labels) * (max(map(len, labels)) + 1) / _LABEL_LETTERS)
