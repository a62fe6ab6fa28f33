"""Gives a spreadsheet that has no column headed `name` the headings that it most likely means.

    Knight  Strength     has headings, since the rules know one of them; Knight becomes name
    Aldo    12

    Aldo    12           has none, so it gets those of the roster's columns, in their order

Each guess comes with a sentence for the GM, who can then change any heading.
"""

import re
from collections.abc import Sequence

from tourney.model.entrants import UNKNOWN, Columns
from tourney.model.values import Kind
from tourney.roster.grid import ROWS_TO_A_HEADER
from tourney.roster.headings import Headings
from tourney.roster.records import tidy
from tourney.spelling import series
from tourney.workbench.entrants.sheets import Cells, column_of, filled
from tourney.workbench.titles import title_of

_FIGURE = re.compile(r"[-+−]?\d+([.,]\d+)?( ?[(\[].*)?")
_OVER_NAMES = re.compile(r"name|character|\bwho\b", re.IGNORECASE)
_NO_NAME = re.compile(r"^\d+[-/.:]\d|\w@\w")
"""A date or an address, with which the answers to a form begin."""


def heading_row(cells: Cells, columns: Columns) -> int | None:
    """The first row of several cells, if it reads as headings. Any above it are a title."""
    top = [at for at, row in enumerate(cells) if filled(row)][:ROWS_TO_A_HEADER]
    head = next((at for at in top if len(filled(cells[at])) > 1), None)
    if head is None or any(map(_FIGURE.fullmatch, filled(cells[head]))):
        return None
    headings, body = Headings(columns), cells[head + 1 :]
    for at, heading in enumerate(cells[head]):
        below = filled(column_of(body, at))
        name = headings.column(heading) or headings.slip_for(heading)
        field = columns.attributes.get(name or "")
        # A first entrant who is called Dex has names beneath, and not figures.
        is_over_names = field and field.kind is Kind.NUMBER and below and not _has_figures(below)
        is_word_over_figures = tidy(heading)[:1].isalpha() and len(below) > 1 and _is_figures(below)
        if (name and not is_over_names) or is_word_over_figures:
            return head
    return None


def with_names_found(cells: Cells, head: int, columns: Columns) -> tuple[Cells, str]:
    headings, body, row = Headings(columns), cells[head + 1 :], list(cells[head])
    row += [""] * (max(map(len, cells[head:])) - len(row))
    unknown = [
        at
        for at, heading in enumerate(row)
        if not (headings.setting(heading) or headings.slip_for(heading))
        and _is_words(filled(column_of(body, at)))
    ]
    if unknown:
        headed = [at for at in unknown if _OVER_NAMES.search(row[at])]
        plain = [at for at in unknown if not any(map(_NO_NAME.search, column_of(body, at)))]
        at = (headed or plain or unknown)[0]
        which = f"the column '{tidy(row[at])}'" if tidy(row[at]) else "the column with no heading"
        row[at], said = "name", f"{which} is taken for the names"
    else:
        row, said = [*row, "name"], "no column seems to hold names"
    return [*cells[:head], row, *body], said


def with_headings(cells: Cells, shown: Sequence[str]) -> tuple[Cells, str]:
    """`shown` has the headings of the roster's columns, from that of the names onwards."""
    texts = [filled(column_of(cells, at)) for at in range(max(map(len, cells)))]
    used = [at for at, column in enumerate(texts) if column]
    names = next((at for at in used if _is_words(texts[at])), used[0])
    row, waiting = [*[""] * names, "name"], list(shown[1:])
    for column in texts[names + 1 :]:
        while waiting[:1] == ["player"] and _is_figures(column):
            waiting.pop(0)
        row.append(waiting.pop(0) if waiting else "")
    if len(used) == 1:
        said = f"there was no heading, so each row is taken for a name, from '{texts[names][0]}' on"
    else:
        taken = series(title_of(heading) for heading in row if heading)
        said = f"there were no headings, so the columns are taken for {taken}"
    return [row, *cells], said


def _has_figures(texts: Sequence[str]) -> bool:
    return any(map(_FIGURE.fullmatch, texts))


def _is_figures(texts: Sequence[str]) -> bool:
    return _has_figures(texts) and all(t == UNKNOWN or _FIGURE.fullmatch(t) for t in texts)


def _is_words(texts: Sequence[str]) -> bool:
    return bool(texts) and not _is_figures(texts)
