"""A draft's tables and menus as grids of controls, and the edit to its text that each makes.

A control's id is its section, its table, its row's number, and its column or `HEADING`. In

    tables:
      armour:
        columns: [weight, guard]
        mail: [2, 5]

the 5 is `["tables", "armour", 0, 1]`, and the word `mail` is `["tables", "armour", 0, HEADING]`.
A column is a number in a table with `columns`, None in one without, and a key in a menu.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.source.files import Source
from tourney.model.values import as_range
from tourney.output.words import titled
from tourney.problems import Place, Problem
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import CannotEdit, value_at, value_in, with_key, with_value
from tourney.syntax.yaml.schema import as_plain
from tourney.workbench.drafts import Draft

HEADING = -1
_NOT_ROWS = ("about", "columns")


Column = str | int | None


class _Table(NamedTuple):
    section: str
    name: str
    entries: dict[str, Any]
    """The table in force, with what the file inherits."""
    inherited: dict[str, Any]
    """The same table in the rules that the file extends."""

    @property
    def path(self) -> list[str]:
        return [self.section, self.name]

    @property
    def replaced_whole(self) -> bool:
        return self.section == "tables" and _by_number(self.entries)


def problem_at(node: tree.Node | None, problems: Sequence[Problem]) -> str:
    """The message of the first problem that is placed on that value."""
    if not node:
        return ""
    for problem in problems:
        at, own = problem.place, node.place
        if (at.file, at.line) == (own.file, own.line) and 0 <= at.column - own.column < own.width:
            return problem.message
    return ""


def _plain(source: Source | None, section: str, name: str) -> dict[str, Any]:
    found = (
        value_in(as_plain(node), [name]) if source and (node := source.top.node(section)) else None
    )
    return found if isinstance(found, dict) else {}


def _rows(table: dict[str, Any]) -> list[str]:
    return [key for key in table if key not in _NOT_ROWS]


def _by_number(table: dict[str, Any]) -> bool:
    """Whether rows are headed by numbers. Only then can they be added and renamed."""
    return any(as_range(key, Place("")) for key in _rows(table))


def _columns(block: Block, section: str) -> dict[str | int | None, str]:
    """The title of each column, by its position or key within a row."""
    if section == "menus":
        keys = (key for line in block.entries.values() for key in Block.of(line).entries)
        return {key: titled(key) for key in keys if key not in ("also", "about")}
    return {n: titled(word.text) for n, word in enumerate(block.words("columns"))} or {None: ""}


def _text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")


def grids(draft: Draft, problems: Sequence[Problem]) -> Iterator[dict[str, Any]]:
    for section in ("tables", "menus"):
        for block in draft.source.top.blocks(section):
            table, usual = (_plain(s, section, block.name) for s in (draft.source, draft.unchanged))
            columns, free = _columns(block, section), section == "tables" and _by_number(table)
            rows = []
            for number, key in enumerate(_rows(table)):
                heading, node = block.entries[key]
                cells = [_cell([section, block.name, number, HEADING], key, heading, problems)]
                cells[0] |= {"fixed": not free, "changed": bool(usual) and key not in usual}
                for column in columns:
                    path = [key] if column is None else [key, column]
                    value, part = _text(value_in(table, path)), _part(node, column)
                    cells.append(
                        _cell([section, block.name, number, column], value, part, problems)
                    )
                    cells[-1]["changed"] = bool(usual) and value != _text(value_in(usual, path))
                rows.append(cells)
            more = [
                json.dumps([section, block.name, len(rows), c]) for c in (HEADING, *columns) if free
            ]
            about = " ".join(block.text("about").split())
            if columns:
                told = {"title": titled(block.name), "about": about, "columns": [*columns.values()]}
                yield told | {"rows": rows, "more": more}


def _part(row: tree.Node, column: str | int | None) -> tree.Node | None:
    if isinstance(column, int):
        return row.items[column] if isinstance(row, tree.Sequence) and row.items[column:] else None
    return row.get(column) if column and isinstance(row, tree.Mapping) else row


def _cell(
    path: list[Any], value: str, node: tree.Node | None, problems: Sequence[Problem]
) -> dict[str, Any]:
    return {"id": json.dumps(path), "value": value, "problem": problem_at(node, problems)}


def edited(draft: Draft, text: str, control: list[Any], typed: str) -> str:
    """The file's `text`, after `typed` is put into the control with that id."""
    if len(control) != 4:
        raise CannotEdit("it is no longer there")
    section, name, number, column = control
    entries = _plain(draft.source, section, name)
    table = _Table(section, name, entries, _plain(draft.source.parent, section, name))
    rows = _rows(entries)
    is_new_row = column == HEADING and number == len(rows)
    if not rows or (number >= len(rows) and not is_new_row):
        raise CannotEdit("it is no longer there")
    key = rows[-1] if is_new_row else rows[number]
    cells = entries[key] if isinstance(entries[key], list) else []
    if isinstance(column, int) and column != HEADING and column not in range(len(cells)):
        raise CannotEdit("its row has no such cell")
    text = _with_inherited_rows(text, table, key)
    if column == HEADING:
        text = _with_heading(text, table, key, typed, is_new_row)
    else:
        text = _with_cell(text, table, key, column, typed)
    return _without_repetition(text, table, key, column)


def _with_inherited_rows(text: str, table: _Table, key: str) -> str:
    """A house rule replaces a table's row, or the whole table, so that is first copied into it."""
    if table.section == "menus":
        return text
    keys = [each for each in table.entries if each != "about"] if table.replaced_whole else [key]
    for each in keys:
        if value_at(text, [*table.path, each]) is None:
            text = with_value(text, [*table.path, each], table.entries[each])
    return text


def _with_cell(text: str, table: _Table, key: str, column: Column, typed: str) -> str:
    cell = [key] if column is None else [key, column]
    value: str | list[str] | None = typed
    # A comma after a word makes a list. After a digit, it may be a decimal comma.
    if isinstance(value_in(table.entries, cell), list) or re.search(r"[^\d\s] *,", typed):
        value = [part.strip() for part in typed.split(",") if part.strip()]
    elif table.section == "menus" and not typed:
        # Removing the key would bring back the inherited value.
        value = None if value_in(table.inherited, cell) is None else "0"
    return with_value(text, [*table.path, *cell], value)


def _with_heading(text: str, table: _Table, key: str, typed: str, is_new_row: bool) -> str:
    """Renames the row `key`, removes it if nothing is typed, or adds a copy of it."""
    if typed in table.entries and (typed != key or is_new_row):
        raise CannotEdit(f"it has a row '{typed}' already")
    if is_new_row:
        return with_value(text, [*table.path, typed], table.entries[key]) if typed else text
    if typed:
        return with_key(text, [*table.path, key], typed)
    return with_value(text, [*table.path, key], None)


def _without_repetition(text: str, table: _Table, key: str, column: Column) -> str:
    """Removes the edited part if it now equals what is inherited, unless a comment would go too."""
    part: list[Any]
    if table.replaced_whole:
        part = []
    elif table.section == "tables":
        part = [key]
    else:
        part = [key, column]
    path = [*table.path, *part]
    with suppress(CannotEdit):
        if table.inherited and _same(value_at(text, path), value_in(table.inherited, part)):
            return with_value(text, path, None)
    return text


def _same(own: Any, usual: Any) -> bool:
    if isinstance(own, dict) and isinstance(usual, dict):
        return own == {key: value for key, value in usual.items() if key != "about" or key in own}
    return bool(own == usual)
