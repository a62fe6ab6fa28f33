"""Rows for a sheet: from a file, from the clipboard, or made up."""

import json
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
from tourney.problems import Place, error
from tourney.roster.contents import is_workbook
from tourney.roster.grid import Row, header_of
from tourney.roster.headings import Headings
from tourney.roster.joining import joined
from tourney.roster.picking import name_of
from tourney.workbench import folder
from tourney.workbench.entrants import guessed_headings
from tourney.workbench.entrants.incoming import (
    PASTED,
    Records,
    RuleFile,
    Spreadsheet,
    found_in,
    split,
)
from tourney.workbench.entrants.sheet_columns import appended, with_meaning
from tourney.workbench.entrants.sheets import SUFFIXES, Cells, Sheet, filled
from tourney.workbench.folder import Opened
from tourney.workbench.titles import title_of

_UNKNOWNS_TOLD = 5


class Changed(NamedTuple):
    """The sheet as it now is."""

    text: str
    notice: str = ""
    added: int = 0
    """How many rows it has gained."""
    name: str = ""
    """If they came as a whole roster, which might replace this one, what to save that as."""


def uploaded(name: str, data: bytes, sheet: Sheet, rules: Rules) -> Changed | RuleFile:
    """Whoever is in the file goes below the last row."""
    found = found_in(name, data, rules._columns)
    return found if isinstance(found, RuleFile) else _added(name, data, found, sheet, rules)


def pasted(sheet: Sheet, text: str, rules: Rules, row: int, column: int) -> Changed | RuleFile:
    """As an upload, unless it is cells with no headings and that place is not a new entrant's."""
    data = text.encode()
    found = found_in(PASTED, data, rules._columns)
    if isinstance(found, RuleFile):
        return found
    is_new_entrant = column == 0 and not any(map(filled, sheet.cells[row:]))
    if isinstance(found, Spreadsheet) and not is_new_entrant and not _is_headed(found, rules):
        # Commas separate cells only in the first column. Elsewhere they belong to a list.
        rows = split(text, "\t", PASTED) if column else found.rows
        return _pasted_over(sheet, _grid(rows), rules, row, column)
    return _added(PASTED, data, found, sheet, rules)._replace(name="")


def opened(name: str, sheet: Sheet, rules: Rules) -> Opened | Changed | RuleFile:
    """A roster from the folder. Characters are added to the `sheet`."""
    path = folder.located(name, (*folder.ROSTERS, ".xlsx", ".ods"))
    data, version = folder.read(path, limits.ROSTER_BYTES)
    found = found_in(name, data, rules._columns)
    if isinstance(found, RuleFile):
        return found
    if _has_characters(found):
        return _added(name, data, found, sheet, rules)
    alone = _added(name, data, found, Sheet(name, []), rules)
    if alone.name != name:
        return Opened(
            alone.name, alone.text, "", sentences(f"it is a copy of {name}", alone.notice)
        )
    # With a version it counts as saved, so a command must read the file as the grid shows it.
    is_as_shown = isinstance(found, Spreadsheet) and _needs_no_guess(found, rules._columns)
    return Opened(name, alone.text, version if is_as_shown else "", alone.notice)


def with_samples(sheet: Sheet, rules: Rules) -> Changed:
    made = (
        rules._field(None, None, 0) if isinstance(rules, Festival) else sample_field(rules._ruleset)
    )
    taken = {text for row in sheet.cells for text in row}
    records = [
        {"name": e.name, "player": ""}
        | ({"team": e.team} if e.team else {})
        | {n: show(v) for n, v in given(e).items()}
        for e in made
        if e.name not in taken
    ]
    more = Sheet("", _under_headings(records))
    return Changed(as_text(appended(sheet, more, rules._columns)), added=len(records))


def with_heading(sheet: Sheet, at: int, name: str, rules: Rules) -> Changed:
    """The GM says that the column `at` is the rules' column `name`, or with none leaves it out."""
    cells, displaced = with_meaning(sheet, at, name, rules._columns)
    done = f"that column is now {title_of(name)}" if name else "that column is kept, but left out"
    other = f"the other {title_of(name)} is kept, but left out" if displaced else ""
    return Changed(as_text(cells), sentences(done, other))


def as_text(cells: Cells) -> str:
    """As the page writes them, so that it can tell when nothing has changed."""
    return json.dumps(cells, ensure_ascii=False, separators=(",", ":"))


def _added(
    name: str, data: bytes, found: Spreadsheet | Records, sheet: Sheet, rules: Rules
) -> Changed:
    columns = rules._columns
    if isinstance(found, Records):
        cells, said = _from_records(found, columns)
    else:
        cells, said = _from_spreadsheet(name, found, sheet, rules)
    more = Sheet(name, cells)
    count = sum(1 for row in cells[more.head(columns) + 1 :] if filled(row))
    notice = sentences(*said, *(warning.message for warning in found.warnings))
    changed = Changed(as_text(appended(sheet, more, columns)), notice, count)
    if _has_characters(found):
        return changed
    is_text = Path(name).suffix.lower() in SUFFIXES and not is_workbook(data, name)
    keeps_its_name = is_text and isinstance(found, Spreadsheet)
    return changed._replace(
        name=name if keeps_its_name else Path(name).with_suffix(".csv").as_posix()
    )


def _has_characters(found: Spreadsheet | Records) -> bool:
    return isinstance(found, Records) and any(character for _, character in found.listed)


def _is_headed(found: Spreadsheet, rules: Rules) -> bool:
    if header := header_of(found.rows, Headings(rules._columns)):
        return len(header.cells) > 1 or header is found.rows[0]
    return guessed_headings.heading_row(_grid(found.rows), rules._columns) is not None


def _needs_no_guess(found: Spreadsheet, columns: Columns) -> bool:
    is_only_names = len({at for row in found.rows for at in row.cells}) <= 1
    return not found.lenient and (is_only_names or bool(header_of(found.rows, Headings(columns))))


def _from_spreadsheet(
    name: str, found: Spreadsheet, sheet: Sheet, rules: Rules
) -> tuple[Cells, list[str]]:
    """Its cells, with a row of headings that has `name`; and what had to be guessed."""
    cells, columns = _grid(found.rows), rules._columns
    if not cells:
        return [["name"]], [f"{name} has nobody in it"]
    if header_of(found.rows, Headings(columns)):
        return cells, []
    if (head := guessed_headings.heading_row(cells, columns)) is None:
        shown = [column["name"] for column in sheet.layout(rules)["columns"]]
        headed, said = guessed_headings.with_headings(cells, shown)
    else:
        headed, said = guessed_headings.with_names_found(cells, head, columns)
    return headed, [said]


def _from_records(found: Records, columns: Columns) -> tuple[Cells, list[str]]:
    """A figure that a file leaves unknown is a ? on the sheet, and the notice says why."""
    records, doubts = joined(found.listed, columns)
    said = [
        f"{name_of(record)}'s {spaced(column)} is not known: {cell.unknown}"
        for record in records
        for column, cell in record.cells.items()
        if cell.unknown
    ]
    if (more := len(said) - _UNKNOWNS_TOLD) > 0:
        said[_UNKNOWNS_TOLD:] = [f"{more:,} more are marked {UNKNOWN}"]
    texts = [{name: cell.text for name, cell in record.cells.items()} for record in records]
    return _under_headings(texts), [*said, *(doubt.message for doubt in doubts)]


def _under_headings(records: Sequence[Mapping[str, str]]) -> Cells:
    headings = list(dict.fromkeys(["name", *(key for record in records for key in record)]))
    return [headings, *([record.get(key, "") for key in headings] for record in records)]


def _grid(rows: Iterable[Row]) -> Cells:
    """Each cell is in the row and the column that it came from."""
    grid: list[list[str]] = []
    for row in rows:
        grid += [[] for _ in range(row.number - 1 - len(grid))]
        width = max(row.cells, default=-1) + 1
        grid.append([row.cells[n].text.strip() if n in row.cells else "" for n in range(width)])
    return grid


def _pasted_over(sheet: Sheet, block: Cells, rules: Rules, row: int, column: int) -> Changed:
    """Replaces a block of cells, whose top left corner is at `row` and `column` on the screen."""
    layout, width = sheet.layout(rules), max(map(len, block), default=0)
    shown, cells = layout["columns"][column:], [list(each) for each in sheet.cells] or [[]]
    if width > len(shown):
        message = f"that is {width} columns, and there is room for {len(shown)} from here"
        raise error("bad-roster", message, Place(""), "copy their headings along with them")
    headed = cells[layout["head"]]
    # The screen also shows the rules' columns that the sheet lacks. They are added to it now.
    for each in (each for each in layout["columns"] if "at" not in each):
        _pad(headed, max(map(len, cells)))
        each["at"] = len(headed)
        headed.append(each["name"])
    cells += [[] for _ in range(row + len(block) - len(cells))]
    for target, texts in zip(cells[row:], block, strict=False):
        _pad(target, max(each["at"] for each in shown) + 1)
        for at in range(width):
            target[shown[at]["at"]] = "".join(texts[at : at + 1])
    return Changed(as_text(cells), "Pasted into the cells from there on.")


def _pad(row: list[str], width: int) -> None:
    row += [""] * (width - len(row))
