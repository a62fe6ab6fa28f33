"""Keeps the roster's cells in step with labels that are renamed in the rules.

The page remembers each rename, such as ("reckless", "bold"). A cell is changed only if its label
is not in the rules and the other one is. So the roster follows an Undo of the rename too, and
takes no notice of a rename that was refused, or was of something else.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from tourney.api.rules import Rules
from tourney.model.entrants import Columns
from tourney.model.orders import ORDERS
from tourney.model.typed_choices import menu_of
from tourney.model.values import Kind
from tourney.output.words import spaced
from tourney.spelling import fold, series
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.results.odds import SeatChoice

Renames = Sequence[Sequence[str]]
"""Each old name and its new one, the earliest first."""
_BETWEEN_ITEMS = re.compile(r"(?i)(\s*(?:[,;\n→>]|\bthen\b|(?:\bx|[×*]) ?\d+\b)\s*)")
"""What parts the items of a list, or orders such as: charge x2, then guard."""


def relabelled(
    sheet: Sheet, seats: Sequence[SeatChoice], rules: Rules, renames: Renames
) -> tuple[Sheet, dict[str, Any]]:
    """The sheet, and what the page needs in order to change its own and the odds' contestants."""
    relabelling = _Relabelling(rules._columns, renames)
    sheet = relabelling.of_sheet(sheet)
    reply: dict[str, Any] = {"cells": sheet.cells, "notice": relabelling.notice}
    return sheet, reply | {"figures": [relabelling.of_figures(seat.values) for seat in seats]}


class _Relabelling:
    def __init__(self, columns: Columns, renames: Renames) -> None:
        self._columns = columns
        self._renames = [(fold(old), fold(new)) for old, new in renames]
        self._labels = {
            column: {fold(label): label for label in labels}
            for column, labels in _labels_by_column(columns)
        }
        self._followed: dict[str, str] = {}

    def of_sheet(self, sheet: Sheet) -> Sheet:
        cells = [list(row) for row in sheet.cells]
        body = cells[sheet.head(self._columns) + 1 :]
        for column, at in sheet.counting(self._columns).items():
            for row in (row for row in body if at < len(row)):
                row[at] = self._cell(column, row[at])
        return sheet._replace(cells=cells)

    def of_figures(self, figures: Mapping[str, str]) -> dict[str, str]:
        """For one of the contestants whom the odds are for."""
        return {column: self._cell(column, text) for column, text in figures.items()}

    @property
    def notice(self) -> str:
        """What has been changed so far."""
        changes = [f"“{new}” for “{old}”" for old, new in self._followed.items()]
        return f"The roster now has {series(changes)}, as the rules do." if changes else ""

    def _cell(self, column: str, text: str) -> str:
        labels = self._labels.get(column)
        if not labels or fold(text) in labels:
            return text
        return "".join(self._item(part, labels) for part in _BETWEEN_ITEMS.split(text))

    def _item(self, text: str, labels: Mapping[str, str]) -> str:
        if not fold(text) or fold(text) in labels:
            return text
        undone = [(new, old) for old, new in reversed(self._renames)]
        for renames in (self._renames, undone):
            if known := [name for name in _names_after(fold(text), renames) if name in labels]:
                self._followed[spaced(text.strip())] = spaced(labels[known[-1]])
                return labels[known[-1]]
        return text


def _names_after(name: str, renames: Renames) -> Iterator[str]:
    for old, new in renames:
        if old == name:
            name = new
            yield name


def _labels_by_column(columns: Columns) -> Iterator[tuple[str, Sequence[str]]]:
    yield "tactic", columns.tactic.labels
    for name, field in (*columns.attributes.items(), *columns.counters.items()):
        yield name, () if field.kind is Kind.NUMBER else field.labels
    if columns.takes_orders:
        orders = list(columns.tactic.labels)
        for decision in columns.decisions:
            orders += decision.type.labels
            if menu := menu_of(decision.offer):
                orders += (word for entry in menu.entries for word in entry.also)
        yield ORDERS, orders
