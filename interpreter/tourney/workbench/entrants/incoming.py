"""What a file that is given to the roster holds. A paste is read as a file of text."""

import json
import mimetypes
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tourney import limits
from tourney.disk.protection import RULE_FILE, SAVE, kind_in
from tourney.model.entrants import Columns, check_count
from tourney.model.values import as_number
from tourney.problems import Place, Problem, TourneyError, error
from tourney.roster.characters.formats import is_format, shipped_formats
from tourney.roster.characters.reading import Listed, characters_in, resembling, unknown_format
from tourney.roster.contents import contents, is_workbook
from tourney.roster.delimited import delimited_rows, delimiter_of, rows_of, sheet_text
from tourney.roster.files import roster_of
from tourney.roster.grid import Row, filled_rows, header_of, too_long
from tourney.roster.headings import Headings
from tourney.roster.records import tidy
from tourney.roster.workbook import workbook_rows
from tourney.syntax.yaml.reader import check_size, decode
from tourney.workbench.entrants.sheets import SUFFIXES

PASTED = "what was pasted"
_MEDIA = {"image": "a picture", "audio": "a sound", "video": "a film"}
_MARKUP = re.compile(rb"(?i)\W{0,3}\s*<(!doctype|html|svg|\?xml)\b")
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"')
_YAML = re.compile(r"(?m)^(entrants: *| *- +\{?name:.*)$")


class Spreadsheet(NamedTuple):
    rows: Sequence[Row]
    warnings: Sequence[Problem] = ()
    lenient: bool = False
    """Whether it is text that a command would refuse to split like this."""


class Records(NamedTuple):
    """Characters, or the entrants of a roster in YAML or JSON."""

    listed: Sequence[Listed]
    warnings: Sequence[Problem] = ()


class RuleFile(NamedTuple):
    name: str
    text: str


def found_in(name: str, data: bytes, columns: Columns) -> Spreadsheet | Records | RuleFile:
    """Raises a TourneyError, which says what the file is, if it is none of these."""
    check_size(data, name, limits.ROSTER_BYTES)
    headings, suffix = Headings(columns), Path(name).suffix.lower()
    _refuse_other_kinds(name, data)
    if is_workbook(data, name):
        rows, warnings = workbook_rows(data, name, headings)
        _refuse_faulty_cells(rows, data, name, columns)
        return Spreadsheet(rows, warnings)
    if _kind(name, data) == RULE_FILE:
        check_size(data, name, limits.FILE_BYTES)
        return RuleFile("pasted.yaml" if name == PASTED else name, decode(data, name).text)
    if suffix not in (*SUFFIXES, ""):
        return _records(name, data, columns)
    text, formats = sheet_text(data, name)[0], shipped_formats()
    if suffix in SUFFIXES[:2]:
        return _spreadsheet(name, data, headings)
    if _JSON.match(text) or _YAML.search(text):
        return _records(name + (".json" if _JSON.match(text) else ".yaml"), data, columns)
    if characters_in("\n".join(text.splitlines()), name, formats):
        return _records(name, data, columns)
    found = _spreadsheet(name, data, headings)
    is_like_a_character = any(each.contains for each in resembling(text, formats))
    if is_like_a_character and not header_of(found.rows, headings):
        raise unknown_format(name, formats)
    return found


def _kind(name: str, data: bytes) -> str:
    opening = data[: limits.FILE_BYTES]
    return kind_in(opening.decode(json.detect_encoding(data), "replace"), Path(name).suffix)


def _refuse_other_kinds(name: str, data: bytes) -> None:
    medium = (mimetypes.guess_type(name)[0] or "").partition("/")[0]
    hint = "the roster takes spreadsheets, character files and lists of names"
    if _kind(name, data) == SAVE:
        kind, hint = SAVE, "once it is among your files, you can resume it under Play it"
    elif is_format(data, name):
        kind, hint = "a description of character files", "only a command can use one"
    elif medium in _MEDIA:
        kind = _MEDIA[medium]
    elif _MARKUP.match(data):
        kind = "a web page, or like one"
    else:
        return
    raise error("unknown-format", f"this is {kind}, and not a roster", Place(name), hint)


def _refuse_faulty_cells(rows: Sequence[Row], data: bytes, name: str, columns: Columns) -> None:
    """A number that a spreadsheet has turned into a date, say, would pass for text in the grid."""
    faulty = {cell.place for row in rows for cell in row.cells.values() if cell.fault}
    try:
        if faulty:
            roster_of(data, name, columns)
    except TourneyError as refusal:
        if faults := [problem for problem in refusal.problems if problem.place in faulty]:
            raise TourneyError(*faults) from None


def _records(name: str, data: bytes, columns: Columns) -> Records:
    listed, problems = contents(data, name, columns)
    has_characters = any(character for _, character in listed)
    if not has_characters and any(problem.severity == "error" for problem in problems):
        raise TourneyError(*problems)
    return Records(listed, problems)


def _spreadsheet(name: str, data: bytes, headings: Headings) -> Spreadsheet:
    text = sheet_text(data, name)[0]
    try:
        found = Spreadsheet(*delimited_rows(data, name, headings))
    except TourneyError:
        delimiter = delimiter_of(text.splitlines(), name, headings)
        found = Spreadsheet(filled_rows(split(text, delimiter, name)), lenient=True)
    header = header_of(found.rows, headings)
    if _is_one_column(text, found.rows, header):
        found = found._replace(rows=filled_rows(split(text, "\t", name)), lenient=True)
        header = header_of(found.rows, headings)
    body = [row for row in found.rows if not header or row.number > header.number]
    check_count(len(body), name)
    for row in body:
        if header and (problem := too_long(row, header)):
            raise TourneyError(problem)
    return found


def _is_one_column(text: str, rows: Sequence[Row], header: Row | None) -> bool:
    """Whether its commas are part of the names, as in  Aldo, the Bold."""
    if (header and header.width > 1) or re.search(r"\S\t+\S|,\S|[;|]", text):
        return False
    later = [cell.text for row in rows for at, cell in row.cells.items() if at]
    return bool(later) and all(as_number(tidy(text)) is None for text in later)


def split(text: str, delimiter: str, name: str) -> list[Row]:
    """Takes a cell such as  "Mad" Jack,  which a spreadsheet copies without CSV's quoting."""
    edge = f"[^{delimiter}\n]"
    quoted = re.sub(
        f'(?<!{edge})(?:"(?:[^"]|"")*" *(?!{edge})|("{edge}*))',
        lambda cell: '"{}"'.format(cell[1].replace('"', '""')) if cell[1] else cell[0],
        re.sub("\r\n?", "\n", text),
    )
    return list(rows_of(re.findall(".*\n|.+", quoted), delimiter, name))
