"""The characters in a file, and their values as a roster's cells."""

import json
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tourney import limits
from tourney.model.entrants import UNKNOWN, check_count
from tourney.problems import Place, TourneyError, error
from tourney.roster.characters.formats import CharacterFormat
from tourney.roster.characters.queries import NotKnown, QueryRunner
from tourney.roster.headings import Headings
from tourney.roster.records import Cell, Record, tidy
from tourney.spelling import series
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.reader import read_bytes


@dataclass(frozen=True)
class Character:
    format: CharacterFormat
    data: Any
    place: Place

    def cells(
        self, headings: Headings, given: Collection[str]
    ) -> tuple[dict[str, Cell], dict[str, str]]:
        """The contest's columns that are not `given`, and the warning that any comes with."""
        wanted = {
            names: column
            for names in self.format.columns
            if (column := next(filter(None, map(headings.setting, names)), None))
        }

        def spellings(columns: Collection[str]) -> list[str]:
            """A query knows a column by the format's headings, which may not be the contest's."""
            theirs = (name for names, c in wanted.items() if c in columns for name in names)
            return list(dict.fromkeys([*columns, *theirs]))

        known = {"given": spellings(given), "optional": spellings(headings.optional)}
        runner = QueryRunner(self.data, self.format.let, **known)
        cells: dict[str, Cell] = {}
        warnings: dict[str, str] = {}
        for names, column in wanted.items():
            if column in given:
                continue
            try:
                if runner.failure:
                    raise runner.failure
                value = runner.answer(self.format.columns[names])
                if isinstance(value, dict) and value.keys() == {"value", "warning"}:
                    value, warnings[column] = value["value"], _text(value["warning"])
                if value is not None:
                    cells[column] = _cell(value, self.place)
            except NotKnown as fault:
                reason = _text(fault) or "the file does not give it"
                if column in headings.figures:
                    cells[column] = Cell(UNKNOWN, self.place, unknown=reason)
                else:
                    warnings[column] = reason
        return cells, warnings

    def name(self) -> str:
        query = next(query for names, query in self.format.columns.items() if "name" in names)
        with suppress(NotKnown):
            let = (
                self.format.let if any(f"${name}" in query.text for name in self.format.let) else {}
            )
            return tidy(_cell(QueryRunner(self.data, let).answer(query) or "", self.place).text)
        return ""


Listed = tuple[Record, Character | None]
"""A roster's row, or a character under a record that holds only its name."""


def characters_in(text: str, file: str, formats: Sequence[CharacterFormat]) -> list[Listed]:
    """By the first format that finds any."""
    for each in resembling(text, formats):
        assert each.characters
        with suppress(NotKnown):
            if subject := text if each.reads == "text" else _data(text, file):
                found = QueryRunner(subject, {}).answer(each.characters)
                items = found if isinstance(found, list) else [found]
                check_count(len(items), file)
                if listed := _named([Character(each, i, Place(file)) for i in items if i], file):
                    return listed
    return []


def resembling(text: str, formats: Sequence[CharacterFormat]) -> list[CharacterFormat]:
    return [each for each in formats if not each.contains or each.contains.search(text)]


def unknown_format(file: str, formats: Sequence[CharacterFormat]) -> TourneyError:
    known = f"these can be read: {series(each.title for each in formats)}\n"
    page_hint = known + "type the figures into the grid"
    hint = (
        known + "type the figures into a spreadsheet ('tourney new RULES roster.csv' starts one), "
    )
    hint += "or describe this kind of file in a format of your own, as docs/characters.md shows"
    message = "this is neither a roster nor a character file of a known kind"
    return error("unknown-format", message, Place(file), hint, page_hint=page_hint)


def _named(characters: list[Character], file: str) -> list[Listed]:
    untitled = Path(file).stem if len(characters) == 1 else ""
    return [
        (Record({"name": Cell(each.name() or untitled, each.place)}, each.place, f"#{n}"), each)
        for n, each in enumerate(characters, 1)
    ]


def _cell(value: Any, place: Place) -> Cell:
    if isinstance(value, list):
        return Cell("\n".join(_cell(item, place).text for item in value), place, is_list=True)
    if isinstance(value, bool):
        return Cell("yes" if value else "no", place)
    if isinstance(value, str | int | float):
        return Cell(_printable(value), place)
    raise NotKnown("its query finds further entries, where a value is due")


def _text(reason: object) -> str:
    return tidy(_printable(reason))


def _printable(value: object) -> str:
    """JSON can hold half of a surrogate pair, which nothing could print."""
    return str(value).encode(errors="replace").decode()


def _data(text: str, file: str) -> Any:
    """JSON or YAML. Keys with null are dropped, so queries need only test for a missing key."""
    if file.lower().endswith((".yaml", ".yml")):
        return _typed(read_bytes(text.encode(), file, limits.ROSTER_BYTES).root)
    with suppress(ValueError, RecursionError):  # The reader of ordinary rosters says what is wrong.
        return json.loads(text, strict=False, object_hook=_without_nulls, parse_float=_number)
    return None


def _number(text: str) -> float:
    """3.0 becomes 3, since JSONata's ranges take only integers."""
    number = float(text)
    return int(number) if number.is_integer() else number


def _without_nulls(entries: dict[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in entries.items() if value is not None}


def _typed(node: tree.Node) -> Any:
    if isinstance(node, tree.Mapping):
        return _without_nulls({key: _typed(entry.value) for key, entry in node.entries.items()})
    if isinstance(node, tree.Sequence):
        return [_typed(item) for item in node.items]
    with suppress(ValueError, RecursionError):
        return node.text if node.quoted else json.loads(node.text or "null")
    return node.text
