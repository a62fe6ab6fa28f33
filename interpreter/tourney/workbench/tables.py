"""A draft's tables and menus as grids of controls, and the edit to its text that each makes.

A control is known by its section, its table, its row's number, and its column or `HEADING`.
"""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from tourney.loader.blocks import Block
from tourney.loader.source.files import Source
from tourney.model.values import as_range
from tourney.output.words import titled
from tourney.problems import Place, Problem
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import CannotEdit, dug, value_at, with_key, with_value
from tourney.syntax.yaml.schema import as_plain
from tourney.workbench.drafts import Draft

HEADING = -1
_NOT_ROWS = ("about", "columns")


def problem_at(node: tree.Node | None, problems: Sequence[Problem]) -> str:
    """The message of the first that is placed on that value."""
    for problem in problems if node else ():
        assert node is not None
        at, own = problem.place, node.place
        if (at.file, at.line) == (own.file, own.line) and 0 <= at.column - own.column < own.width:
            return problem.message
    return ""


def _plain(source: Source | None, section: str, name: str) -> dict[str, Any]:
    found = dug(as_plain(node), [name]) if source and (node := source.top.node(section)) else None
    return found if isinstance(found, dict) else {}


def _rows(table: dict[str, Any]) -> list[str]:
    return [key for key in table if key not in _NOT_ROWS]


def _by_number(table: dict[str, Any]) -> bool:
    """Such a table is replaced whole by a house rule, so its rows can be added and renamed."""
    return any(as_range(key, Place("")) for key in _rows(table))


def _columns(block: Block, section: str) -> dict[str | int | None, str]:
    """Each one's title, by where a row keeps it."""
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
                    value, part = _text(dug(table, path)), _part(node, column)
                    cells.append(
                        _cell([section, block.name, number, column], value, part, problems)
                    )
                    cells[-1]["changed"] = bool(usual) and value != _text(dug(usual, path))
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
    """A heading that is emptied takes its row out, and one past the last row adds a row."""
    if len(control) != 4:
        raise CannotEdit("it is no longer there")
    section, name, number, column = control
    sources = draft.source, draft.source.parent
    table, usual = (_plain(source, str(section), str(name)) for source in sources)
    rows, where = _rows(table), [section, name]
    if not rows or number >= len(rows) + (column == HEADING):
        raise CannotEdit("it is no longer there")
    key, whole = rows[min(number, len(rows) - 1)], section == "tables" and _by_number(table)
    cells = table[key] if isinstance(table[key], list) else []
    if isinstance(column, int) and column != HEADING and column not in range(len(cells)):
        raise CannotEdit("its row has no such cell")
    for each in [k for k in table if k != "about"] if whole else [key] * (section == "tables"):
        if value_at(text, [*where, each]) is None:
            text = with_value(text, [*where, each], table[each])
    if column != HEADING:
        path = [key] if column is None else [key, column]
        value: str | list[str] | None = typed
        if isinstance(dug(table, path), list) or re.search(r"[^\d\s] *,", typed):
            value = [part.strip() for part in typed.split(",") if part.strip()]
        elif section == "menus" and not typed:
            # Leaving it out would bring back what is inherited.
            value = None if dug(usual, path) is None else "0"
        text = with_value(text, [*where, *path], value)
    elif typed in table and (typed != key or number == len(rows)):
        raise CannotEdit(f"it has a row '{typed}' already")
    elif number == len(rows):
        text = with_value(text, [*where, typed], table[key]) if typed else text
    else:
        text = (
            with_key(text, [*where, key], typed) if typed else with_value(text, [*where, key], None)
        )
    # What the file only repeats is taken out again, unless a comment would go with it.
    kept = [] if whole else [key] if section == "tables" else [key, column]
    with suppress(CannotEdit):
        if usual and _same(value_at(text, [*where, *kept]), dug(usual, kept)):
            text = with_value(text, [*where, *kept], None)
    return text


def _same(own: Any, usual: Any) -> bool:
    if isinstance(own, dict) and isinstance(usual, dict):
        return own == {key: value for key, value in usual.items() if key != "about" or key in own}
    return bool(own == usual)
