"""Rows as CSV, safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Callable, Iterable, Sequence

from tourney.model.values import as_number
from tourney.output.words import safe

Rows = Iterable[Sequence[object]]


def csv_text(rows: Rows, printable: Callable[[str], str] = safe, delimiter: str = ",") -> str:
    sheet = io.StringIO()
    csv.writer(sheet, delimiter=delimiter, lineterminator="\n").writerows(
        [_cell(value, printable) for value in row] for row in rows
    )
    return sheet.getvalue()


def _cell(value: object, printable: Callable[[str], str]) -> object:
    if isinstance(value, float):
        return f"{value:z.12f}".rstrip("0").rstrip(".")
    if not isinstance(value, str):
        return value
    # A spreadsheet would take these for formulas.
    formula = value.lstrip().startswith(tuple("=+-@")) and as_number(value) is None
    return f"'{printable(value)}" if formula else printable(value)
