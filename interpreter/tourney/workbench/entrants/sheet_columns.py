"""Changes to a sheet that go by its columns: saying what one is, and adding another's rows.

No cell is ever dropped. One that has to make way is kept in a column that is left out.
"""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import zip_longest

from tourney.model.entrants import Columns
from tourney.model.values import Kind
from tourney.problems import Place, error
from tourney.roster.characters.notes import with_note_read
from tourney.roster.characters.queries import NotKnown
from tourney.roster.headings import Headings
from tourney.roster.records import tidy
from tourney.spelling import fold
from tourney.workbench.entrants.sheets import LEFT_OUT, Cells, Sheet, column_of, filled

_NOTE = re.compile(r" *[(\[]([^()\[\]]+)[)\]]")


@dataclass(eq=False)
class _Column:
    heading: str
    texts: list[str]
    meaning: str = ""
    """The rules' column that its heading stands for."""
    counts: bool = False
    """Whether it is the first to be read, of those with that meaning."""


def _columns_of(sheet: Sheet, columns: Columns) -> list[_Column]:
    head, headings = sheet.head(columns), Headings(columns)
    body, counting = list(sheet.cells[head + 1 :]), sheet.counting(columns)
    while body and not filled(body[-1]):
        body.pop()
    return [
        _Column(heading, column_of(body, at), meaning, counting.get(meaning) == at)
        for at, heading in enumerate(sheet.headings(columns))
        for meaning in [headings.column(heading) or headings.setting(heading) or ""]
    ]


def _cells(sheet: Sheet, columns: Columns, found: Sequence[_Column]) -> Cells:
    """With the title that the sheet has above its headings."""
    rows = zip_longest(*([column.heading, *column.texts] for column in found), fillvalue="")
    return [*sheet.cells[: sheet.head(columns)], *map(list, rows)]


def appended(sheet: Sheet, more: Sheet, columns: Columns) -> Cells:
    """The rows of `more` go below the last, each cell under the heading that means the same."""
    if not any(map(filled, sheet.cells)):
        return more.cells
    own = _columns_of(sheet, columns)
    new = [each for each in _columns_of(more, columns) if tidy(each.heading) or filled(each.texts)]
    height = max(len(column.texts) for column in own)
    targets = _targets(own, new)
    for column in new:
        if column not in targets:
            own.append(_Column(column.heading, [""] * height + column.texts))
            continue
        target = targets[column]
        if fold(target.heading) != fold(column.heading):
            _move_note_into_cells(target, columns)
            _move_note_into_cells(column, columns)
        target.texts += column.texts
    return _cells(sheet, columns, own)


def _targets(own: Sequence[_Column], new: Sequence[_Column]) -> dict[_Column, _Column]:
    """Two new columns never share a target, so `Str` beside `Strength` stays a column apart."""
    targets: dict[_Column, _Column] = {}

    def place(column: _Column, fitting: Sequence[_Column]) -> None:
        free = [each for each in fitting if each not in targets.values()]
        if free and column not in targets:
            targets[column] = free[0]

    for column in new:
        is_alone = column.counts and sum(each.meaning == column.meaning for each in new) == 1
        if tidy(column.heading) and not is_alone:
            place(column, [each for each in own if fold(each.heading) == fold(column.heading)])
    for column in (each for each in new if each.counts):
        place(column, [each for each in own if each.counts and each.meaning == column.meaning])
    return targets


def _move_note_into_cells(column: _Column, columns: Columns) -> None:
    """A heading such as `AC (with shield)` bears on its own figures, and must on no others."""
    field, note = columns.attributes.get(column.meaning), _NOTE.search(column.heading)
    if not (note and field and field.kind is Kind.NUMBER):
        return

    def figure(text: str, heading: str) -> str | None:
        with suppress(NotKnown):
            return with_note_read(text, heading, column.meaning, columns)
        return None

    for at, text in enumerate(map(tidy, column.texts)):
        bare = _NOTE.sub("", text)
        if figure(text, column.heading) not in (bare, figure(text, "")):
            column.texts[at] = f"{bare} ({', '.join([*_NOTE.findall(text), note[1]])})"
    column.heading = _NOTE.sub("", column.heading)


def with_meaning(sheet: Sheet, at: int, name: str, columns: Columns) -> tuple[Cells, bool]:
    """Makes a column the rules' column `name`, or with no name leaves it out.

    Also gives whether cells that were under that name have had to make way.
    """
    found = _columns_of(sheet, columns)
    if at >= len(found):
        raise error("bad-roster", "that column is no longer there", Place(sheet.name))
    column, displaced = found[at], False
    rivals = [each for each in found if name and each.meaning == name and each is not column]
    for rival in rivals:
        pairs = list(zip(map(tidy, column.texts), map(tidy, rival.texts), strict=True))
        clashes = any(own and other and own != other for own, other in pairs)
        # Rows that came with another heading for this column keep their cells.
        if not clashes or column.meaning in ("", name):
            _move_note_into_cells(rival, columns)
            _fill_gaps(column, rival)
        if clashes:
            rival.heading, displaced = LEFT_OUT + rival.heading, True
        else:
            found.remove(rival)
    if not name:
        column.heading = LEFT_OUT + column.heading.removeprefix(LEFT_OUT)
    elif column.meaning != name:
        column.heading = name
    if not any(Headings(columns).column(each.heading) == "name" for each in found):
        found.insert(0, _Column("name", []))
    return _cells(sheet, columns, found), displaced


def _fill_gaps(column: _Column, other: _Column) -> None:
    pairs = zip(column.texts, other.texts, strict=True)
    column.texts = [own if tidy(own) else text for own, text in pairs]
