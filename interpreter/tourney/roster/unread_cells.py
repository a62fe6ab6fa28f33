"""Tells a mistyped figure from a note, under a heading that may be left empty.

A roster may have a column of notes that happens to be headed like a counter, an optional column or
orders. A note is passed over with a warning. Any other cell that gives no value is an error:

    fouls           fouls               fouls
    1               none yet   note     1
    l    error      2x         note     warned at Ashford    note
    two  error      several    note     0
    0               0
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.model.entrants import Columns
from tourney.problems import Problem
from tourney.roster.records import Record, UnreadCell, says_nothing, unknown_in
from tourney.spelling import closest

_IGNORED = "the cell is ignored; correct it, or rename the column if it is only for notes"
_MISTYPED = "correct it or empty it; if the column is only for notes, rename it"


def problems_of(
    unread: Sequence[UnreadCell], records: Sequence[Record], columns: Columns
) -> Iterator[Problem]:
    by_column = defaultdict[tuple[str, str], list[UnreadCell]](list)
    for each in unread:
        by_column[each.cell.place.file, each.column].append(each)
    filled = _filled_cells(records, columns) if unread else Counter()
    for column, cells in by_column.items():
        is_for_notes = _is_for_notes(cells, filled[column] - len(cells), columns)
        for each in cells:
            is_note = is_for_notes or len(_words(each, columns)) > 1
            for problem in each.problems:
                hint = f"{problem.hint}\n{_IGNORED if is_note else _MISTYPED}".lstrip()
                yield replace(problem, hint=hint, severity="warning" if is_note else "error")


def _filled_cells(records: Sequence[Record], columns: Columns) -> Counter[tuple[str, str]]:
    """How many there are in each column of each file."""
    found = Counter[tuple[str, str]]()
    for record in records:
        unknown = unknown_in(record.cells, columns)
        for column, cell in record.cells.items():
            found[cell.place.file, column] += not (column in unknown or says_nothing(cell))
    return found


def _is_for_notes(unread: Sequence[UnreadCell], values: int, columns: Columns) -> bool:
    """Whether a column has words as often as values, or else several cells and no value at all."""
    in_words = sum(bool(_words(each, columns)) for each in unread)
    return in_words >= max(values, 1) or (values <= 0 and len(unread) > 1)


def _words(unread: UnreadCell, columns: Columns) -> list[str]:
    """A near miss of one of the column's own choices has none."""
    field = columns.attributes.get(unread.column) or columns.counters.get(unread.column)
    if field and closest(unread.cell.text, field.labels):
        return []
    return re.findall(r"[^\W\d_]{2,}", unread.cell.text)
