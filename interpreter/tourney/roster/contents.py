"""What kind of file a roster is, and who is in it."""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tourney import limits
from tourney.model.entrants import Columns
from tourney.problems import Place, Problem, TourneyError, error
from tourney.roster.characters.formats import CharacterFormat, shipped_formats
from tourney.roster.characters.reading import Listed, characters_in, resembling, unknown_format
from tourney.roster.delimited import delimited_rows, guessed_accents, sheet_text
from tourney.roster.grid import grid_records, header_of
from tourney.roster.headings import Headings
from tourney.roster.nested import hinting_at_dashes, json_as_yaml, nested_records
from tourney.roster.records import Record
from tourney.roster.workbook import workbook_rows
from tourney.spelling import fold
from tourney.syntax.yaml.reader import decode, read_bytes
from tourney.syntax.yaml.tree import Mapping, Node, Scalar

NESTED = (".yaml", ".yml", ".json")
# How a zip archive (.xlsx, .ods) and an old Office file (.xls) begin, whatever they are called.
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt")
_MANY_KEYS = 5


def is_workbook(data: bytes, file: str) -> bool:
    return data.startswith(_WORKBOOK_STARTS) or file.lower().endswith((".xlsx", ".xls", ".ods"))


def contents(
    data: bytes, file: str, columns: Columns, own: Sequence[CharacterFormat] = ()
) -> tuple[list[Listed], list[Problem]]:
    """The GM's `own` formats are tried before the shipped ones."""
    headings, suffix = Headings(columns), Path(file).suffix.lower()
    if suffix in _DOCUMENTS:
        raise unknown_format(file, [*own, *shipped_formats()])
    if is_workbook(data, file):
        rows, warnings = workbook_rows(data, file, headings)
        records, problems = grid_records(rows, file, headings)
        problems += warnings
    elif suffix in (".csv", ".tsv"):
        rows, warnings = delimited_rows(data, file, headings)
        records, problems = grid_records(rows, file, headings)
        problems += warnings
    else:
        formats = [*own, *shipped_formats()]
        text, guessed = (
            (decode(data, file).text, False) if suffix in NESTED else sheet_text(data, file)
        )
        # A YAML roster with a line "ac: 15" would pass for a stat block.
        shipped = (f for f in shipped_formats() if f.reads == "data" or suffix not in NESTED)
        fitting = [*own, *shipped]
        if found := characters_in("\n".join(text.splitlines()), file, fitting):
            return found, _doubtful_name(found, file) if guessed else []
        suspect = any(each.contains for each in resembling(text, fitting))
        read = (_nested if suffix in NESTED else _text)(data, file, headings, suspect)
        if read is None and suspect and suffix == ".json":
            _check_json(text, file)
        if read is None:
            raise unknown_format(file, formats)
        records, problems = read
    problems += [*headings.problems, *headings.warnings()]
    return [(record, None) for record in records], problems


def _doubtful_name(characters: list[Listed], file: str) -> list[Problem]:
    """Warns of a name with accents. A wrong guess at the encoding cannot change the figures."""
    names = (record.cells["name"].text for record, _ in characters)
    if name := next((name for name in names if not name.isascii()), None):
        hint = "in your editor, choose Save As, then the encoding UTF-8"
        return [replace(guessed_accents(name, Place(file)), hint=hint)]
    return []


def _nested(
    data: bytes, file: str, headings: Headings, suspect: bool
) -> tuple[list[Record], list[Problem]] | None:
    """None for what some other program wrote. `suspect` is as for `_text`."""
    is_json = file.lower().endswith(".json")
    with hinting_at_dashes(headings):
        document = read_bytes(json_as_yaml(data) if is_json else data, file, limits.ROSTER_BYTES)
    root = document.root
    if _is_rule_file(root):
        message = "this is a rule file, and not a roster or a character file"
        hint = "name the rules first, and then the entrants:  tourney run RULES --roster FILE"
        page_hint = "type the figures into the grid"
        raise error("unknown-format", message, Place(file), hint, page_hint=page_hint)
    records, problems = nested_records(root, headings)
    if _is_only_a_name(root, records, is_json):
        return None
    if suspect and _depth(root) > 2 and not any(map(_has_a_value, records)):
        return None
    if is_json and _is_foreign(root, records, problems, len(headings.ignored)):
        return None
    return records, [*document.warnings, *problems]


def _check_json(text: str, file: str) -> None:
    """Reports broken JSON in a character file as such, and not as an unknown format."""
    try:
        json.loads(text, strict=False)
    except json.JSONDecodeError as fault:
        message = f"this looks like a character file, but its JSON is broken: {fault.msg.lower()}"
        place = Place(file, fault.lineno, fault.colno)
        raise error("bad-roster", message, place, "export it again, or mend it here") from None


def _has_a_value(record: Record) -> bool:
    return any(column != "name" and not cell.unknown for column, cell in record.cells.items())


def _is_rule_file(root: Node) -> bool:
    entries = root.entries.values() if isinstance(root, Mapping) else ()
    versions = (value for key, value in entries if fold(key.text) == "tourney")
    return any(isinstance(version, Scalar) and version.text.isdigit() for version in versions)


def _is_only_a_name(root: Node, records: list[Record], is_json: bool) -> bool:
    """Whether it is one character in an unknown format, of which only the name can be read."""
    if not (isinstance(root, Mapping) and "name" in root and len(records) == 1):
        return False
    has_unknown = any(cell.unknown for cell in records[0].cells.values())
    return not _has_a_value(records[0]) and (has_unknown or (is_json and _depth(root) > 1))


def _is_foreign(root: Node, records: list[Record], problems: list[Problem], ignored: int) -> bool:
    """Whether JSON is another program's data. A faulty roster is shallower, with known keys."""
    misshapen = sum(problem.code == "bad-roster" for problem in problems)
    misfits = misshapen + sum(
        "name" not in record.cells or any(cell.fault for cell in record.cells.values())
        for record in records
    )
    is_wrapped = isinstance(root, Mapping) and "entrants" in root
    deep = _depth(root) > (3 if is_wrapped else 2)
    if misfits:
        return deep or ignored >= _MANY_KEYS or misshapen > len(records)
    only_names = all(record.cells.keys() == {"name"} for record in records)
    is_one = isinstance(root, Mapping) and "name" in root
    return deep and only_names and (is_one or ignored >= _MANY_KEYS)


def _depth(node: Node) -> int:
    """How many mappings lie one inside another."""
    if isinstance(node, Scalar):
        return 0
    if isinstance(node, Mapping):
        return 1 + max((_depth(entry.value) for entry in node.entries.values()), default=0)
    return max(map(_depth, node.items), default=0)


def _text(
    data: bytes, file: str, headings: Headings, suspect: bool
) -> tuple[list[Record], list[Problem]] | None:
    """None for prose. `suspect` is whether it has the look of a character, but is not one."""
    try:
        rows, warnings = delimited_rows(data, file, headings)
        if suspect and not header_of(rows, headings):
            return None
        records, problems = grid_records(rows, file, headings)
        return records, [*warnings, *problems]
    except TourneyError as refusal:
        is_prose = suspect or Path(file).suffix.lower() not in (".txt", "")
        if is_prose and refusal.problems[0].code == "bad-roster":
            return None
        raise
