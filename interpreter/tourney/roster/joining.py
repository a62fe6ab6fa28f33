"""Joins each character file's entrant to the spreadsheet's row of the same name, if there is one.

    alys.json:   Alys, strength 16, dexterity 12
    field.csv:   name,player,strength
                 Alys,Pia,14

make one record: Alys, played by Pia, strength 14, dexterity 12. The row's filled cells win.
"""

import re
from collections.abc import Sequence

from tourney.model.entrants import UNKNOWN, Columns
from tourney.model.values import Kind
from tourney.problems import Place, Problem, TourneyError, warning
from tourney.roster.characters.reading import Character, Listed
from tourney.roster.headings import Headings
from tourney.roster.picking import name_of
from tourney.roster.records import Cell, Record, is_blank, says_nothing, tidy
from tourney.spelling import fold, series

_NAMES_SHOWN = 5


def joined(
    listed: Sequence[Listed], columns: Columns, typed: Sequence[str] = ()
) -> tuple[list[Record], list[Problem]]:
    """If contestants were `typed` on a command line, other characters are read by name only."""
    headings = Headings(columns)
    rows = {fold(name_of(row)): row for row, character in reversed(listed) if not character}
    rows.pop("", None)
    records = {id(record): record for record, _ in listed}
    doubts: dict[tuple[Place, str, str], list[str]] = {}
    bare: set[str] = set()
    for record, character in listed:
        if character is None:
            continue
        name = name_of(record)
        row = rows.pop(fold(name), None)
        settings = _settings(name, typed, headings)
        if typed and settings is None and not (row and "team" in row.cells):
            if row or fold(name) in bare:
                del records[id(record)]
            bare.add(fold(name))
            continue
        merged, warnings = _merged(row or record, character, settings or set(), columns, headings)
        if row:
            del records[id(record)]
        records[id(row or record)] = merged
        for column, reason in warnings.items():
            doubts.setdefault((character.place, column, reason), []).append(name)
    problems = [_doubt(*key, names) for key, names in doubts.items()]
    return list(records.values()), [*problems, *_near_misses(listed, rows)]


def _merged(
    row: Record, character: Character, typed: set[str], columns: Columns, headings: Headings
) -> tuple[Record, dict[str, str]]:
    """`row`, with the character's values in the columns that are neither filled nor `typed`."""
    own = {
        column: cell
        for column, cell in row.cells.items()
        if _has_text(cell) and not is_blank(column, cell, columns)
    }
    cells, warnings = character.cells(headings, {*own, *typed})
    cells = {column: _vetted(column, cell, columns) for column, cell in cells.items()}
    return row._replace(cells=cells | own), warnings


def _vetted(column: str, cell: Cell, columns: Columns) -> Cell:
    """Marks an unusable value from a character file as unknown, so that it gets no default."""
    field = columns.attributes.get(column) or columns.counters.get(column)
    if not field or cell.unknown or field.kind in (Kind.TEXT, Kind.LIST):
        return cell
    try:
        field.read(cell.text, cell.place)
    except TourneyError as refusal:
        if says_nothing(cell):
            return Cell(UNKNOWN, cell.place, unknown="the file does not give it")
        if field.optional or column in columns.counters:
            return Cell(UNKNOWN, cell.place, unknown=refusal.problems[0].message)
    return cell


def _has_text(cell: Cell) -> bool:
    return bool(tidy(cell.text) or cell.fault)


def _settings(name: str, typed: Sequence[str], headings: Headings) -> set[str] | None:
    """The columns that are set wherever `name` is typed, or None if it never is."""
    found = []
    for text in map(tidy, typed):
        ends = [at for at, letter in enumerate(f"{text}:") if letter == ":"]
        for rest in (text[at:] for at in ends if fold(text[:at]) == fold(name)):
            found.append({headings.setting(h) or "" for h in re.findall(r"([^:,=]+)=", rest)})
    return set.intersection(*found) if found else None


def _doubt(place: Place, column: str, reason: str, names: list[str]) -> Problem:
    more = [f"{len(names) - _NAMES_SHOWN:,} more"] if len(names) > _NAMES_SHOWN else []
    whose = series([*names[:_NAMES_SHOWN], *more])
    message = f"{column} is in doubt for {whose}: {reason}"
    hint = f"to correct it, add a --roster with the headings  name,{column}  "
    hint += f"and a row for {names[0]}"
    return warning("missing-value", message, place, hint, page_hint="")


def _near_misses(listed: Sequence[Listed], unmatched: dict[str, Record]) -> list[Problem]:
    """Rows that look meant for a character, as `Randal` is for `Randal (Human Fighter)`."""
    taken = {fold(name_of(record)) for record, character in listed if not character}
    starts: dict[str, Record] = {}
    for record, character in listed:
        if character and (name := fold(name_of(record))) not in taken:
            starts |= {name[: gap.start()]: record for gap in re.finditer("_", name)}
    problems = []
    for start in starts.keys() & unmatched.keys():
        row, record = unmatched[start], starts[start]
        short, full = name_of(row), name_of(record)
        message = f"'{short}' and '{full}' of {record.place.file} enter as two"
        hint = f'if they are one, write  --roster "{record.place.file}:{full} as {short}"'
        problems.append(warning("duplicate-name", message, row.place, hint, page_hint=""))
    return problems
