"""Rows for a sheet: from a file, from the clipboard, or made up."""

import io
import json
import re
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from tourney import limits
from tourney.api.festivals import Festival
from tourney.api.rules import Rules
from tourney.model.entrants import UNKNOWN, Columns, given
from tourney.model.values import show
from tourney.output.starters import sample_field
from tourney.output.words import spaced
from tourney.play.commands.locator import sentences
from tourney.problems import Place, Problem, TourneyError, error
from tourney.roster.characters.formats import shipped_formats
from tourney.roster.characters.reading import Listed, characters_in
from tourney.roster.contents import contents, is_workbook
from tourney.roster.delimited import delimited_rows, delimiter_of, rows_of
from tourney.roster.files import roster_in, roster_of
from tourney.roster.grid import Row, filled_rows, header_of
from tourney.roster.headings import Headings
from tourney.roster.joining import joined
from tourney.roster.picking import name_of
from tourney.roster.records import tidy
from tourney.roster.workbook import workbook_rows
from tourney.syntax.yaml.reader import check_size
from tourney.workbench import folder
from tourney.workbench.folder import Opened
from tourney.workbench.sheets import SUFFIXES, Cells, Sheet

_UNKNOWNS_TOLD = 5


class Added(NamedTuple):
    """The same sheet with more in it."""

    text: str
    notice: str = ""


def with_records(sheet: Sheet, records: Iterable[Mapping[str, str]], columns: Columns) -> Added:
    """Each goes below the last row, with its cells under their own headings."""
    headings, head = Headings(columns), sheet.head(columns)
    cells = [list(row) for row in sheet.cells] or [["name"]]
    while len(cells) > head + 1 and not any(map(tidy, cells[-1])):
        cells.pop()
    for record in records:
        row = list[str]()
        for heading, text in record.items():
            names = [
                headings.column(h) or headings.setting(h) or h for h in (*cells[head], heading)
            ]
            if (at := names.index(names[-1])) == len(cells[head]):
                cells[head].append(heading)
            row += [""] * (at + 1 - len(row))
            row[at] = text
        cells.append(row)
    return Added(as_text(cells))


def pasted(sheet: Sheet, text: str, rules: Rules, row: int, column: int) -> Added:
    """Characters, and rows with headings, go below the last row. Other rows go at that cell."""
    columns, headings = rules._columns, Headings(rules._columns)
    if found := characters_in("\n".join(text.splitlines()), "what was pasted", shipped_formats()):
        return with_characters(sheet, found, columns)
    lines = io.StringIO(text, newline=None).readlines()
    # Commas separate cells only in a paste into the first column. Elsewhere they belong to a list.
    delimiter = "\t" if "\t" in text or column else delimiter_of(lines, ".csv", headings)
    lines = io.StringIO(_quoted("".join(lines), delimiter)).readlines()
    rows = list(rows_of(lines, delimiter, "what was pasted"))
    header = header_of(filled := filled_rows(rows), headings)
    if header and (len(header.cells) > 1 or header is filled[0]):
        names = {at: cell.text for at, cell in header.cells.items()}
        below = (each.cells for each in filled if each.number > header.number)
        records = ({names.get(at, ""): c.text for at, c in each.items()} for each in below)
        return with_records(sheet, records, columns)
    return _pasted_over(sheet, rows, rules, row, column)


def _pasted_over(sheet: Sheet, rows: Sequence[Row], rules: Rules, row: int, column: int) -> Added:
    """Replaces a block of cells, whose top left corner is at `row` and `column` on the screen."""
    layout = sheet.layout(rules)
    shown, cells = layout["columns"][column:], [list(each) for each in sheet.cells] or [[]]
    if (widest := max((at for each in rows for at in each.cells), default=0)) >= len(shown):
        message = f"that is {widest + 1} columns, and there is room for {len(shown)} from here"
        raise error("bad-roster", message, Place(""), "copy their headings along with them")
    headed = cells[layout["head"]]
    # The screen also shows the rules' columns that the sheet lacks. They are added to it now.
    for each in (each for each in layout["columns"] if "at" not in each):
        _pad(headed, max(map(len, cells)))
        each["at"] = len(headed)
        headed.append(each["name"])
    cells += [[] for _ in range(row + len(rows) - len(cells))]
    for target, each in zip(cells[row:], rows, strict=False):
        _pad(target, len(headed))
        for at in range(widest + 1):
            target[shown[at]["at"]] = each.cells[at].text if at in each.cells else ""
    return Added(as_text(cells))


def _quoted(text: str, delimiter: str) -> str:
    """Adds CSV's quoting to a cell such as  "Mad" Jack,  which a spreadsheet copies unquoted."""
    edge = f"[^{delimiter}\n]"
    return re.sub(
        f'(?<!{edge})(?:"(?:[^"]|"")*"(?!{edge})|("{edge}*))',
        lambda cell: '"{}"'.format(cell[1].replace('"', '""')) if cell[1] else cell[0],
        text,
    )


def with_characters(sheet: Sheet, listed: Sequence[Listed], columns: Columns) -> Added:
    """A figure that a file leaves unknown is a ? on the sheet, and the notice says why."""
    records, doubts = joined(listed, columns)
    texts = ({name: cell.text for name, cell in record.cells.items()} for record in records)
    said = [
        f"{name_of(record)}'s {spaced(column)} is not known: {cell.unknown}"
        for record in records
        for column, cell in record.cells.items()
        if cell.unknown
    ]
    if (more := len(said) - _UNKNOWNS_TOLD) > 0:
        said[_UNKNOWNS_TOLD:] = [f"{more:,} more are marked {UNKNOWN}"]
    notice = sentences(*said, *(doubt.message for doubt in doubts))
    return with_records(sheet, texts, columns)._replace(notice=notice)


def with_samples(sheet: Sheet, rules: Rules) -> Added:
    made = (
        rules._field(None, None, 0) if isinstance(rules, Festival) else sample_field(rules._ruleset)
    )
    taken = {text for row in sheet.cells for text in row}
    records = (
        {"name": e.name, "player": ""}
        | ({"team": e.team} if e.team else {})
        | {n: show(v) for n, v in given(e).items()}
        for e in made
        if e.name not in taken
    )
    return with_records(sheet, records, rules._columns)


def _pad(row: list[str], width: int) -> None:
    row += [""] * (width - len(row))


def opened(name: str, data: bytes | None, current: Sheet, rules: Rules) -> Opened | Added:
    """From the folder, unless its `data` is given. Characters are added to the `current` sheet."""
    version, columns = "", rules._columns
    headings = Headings(columns)
    if data is None:
        data, version = folder.read(
            folder.located(name, (*folder.ROSTERS, ".xlsx", ".ods")), limits.ROSTER_BYTES
        )
    check_size(data, name, limits.ROSTER_BYTES)
    suffix, copy = Path(name).suffix.lower(), Path(name).with_suffix(".csv").as_posix()
    if workbook := is_workbook(data, name):
        rows, problems = workbook_rows(data, name, headings)
        _refuse_faulty_cells(rows, data, name, columns)
    elif suffix in SUFFIXES[:2]:
        rows, problems = delimited_rows(data, name, headings)
    else:
        listed, problems = contents(data, name, columns)
        if any(character for _, character in listed):
            return with_characters(current, listed, columns)
        if any(problem.severity == "error" for problem in problems):
            raise TourneyError(*problems)
        if suffix not in SUFFIXES:
            text = with_characters(Sheet(copy, []), listed, columns).text
            return Opened(copy, text, notice=_copied(name, problems))
        rows, problems = delimited_rows(data, name, headings)
    grid = [list[str]() for _ in range(rows[-1].number if rows else 0)]
    for row in rows:
        grid[row.number - 1] = [
            row.cells[n].text if n in row.cells else "" for n in range(max(row.cells) + 1)
        ]
    if not header_of(rows, headings):
        if rows:
            roster_in(rows, name, columns)
        grid.insert(0, [*[""] * min(rows[0].cells if rows else [0]), "name"])
    if workbook:
        return Opened(copy, as_text(grid), notice=_copied(name, problems))
    return Opened(name, as_text(grid), version, sentences(*(p.message for p in problems)))


def as_text(cells: Cells) -> str:
    """As the page writes them, so that it can tell when nothing has changed."""
    return json.dumps(cells, ensure_ascii=False, separators=(",", ":"))


def _copied(name: str, problems: Iterable[Problem]) -> str:
    return sentences(f"this is a copy of {name}", *(problem.message for problem in problems))


def _refuse_faulty_cells(rows: Sequence[Row], data: bytes, name: str, columns: Columns) -> None:
    """A number that a spreadsheet has turned into a date, say, would pass for text in the grid."""
    faulty = {cell.place for row in rows for cell in row.cells.values() if cell.fault}
    try:
        roster_of(data, name, columns)
    except TourneyError as refusal:
        if faults := [problem for problem in refusal.problems if problem.place in faulty]:
            raise TourneyError(*faults) from None
