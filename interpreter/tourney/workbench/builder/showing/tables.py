"""A draft's tables and menus as grids of controls. Each has the path that its edit is to change.

    tables:
      armour:
        columns: [weight, guard]
        mail: [2, 5]

The 5 is `["tables", "armour", "mail", 1]`. A row's first control is its heading, whose path is the
row's. A menu's cell has its column's name in place of a number. In a table without `columns`, the
one cell has the path of its row.
"""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from tourney.loader.source.files import Source
from tourney.output.words import titled
from tourney.problems import Problem
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import KeyPath, value_in
from tourney.workbench.builder.editing.grid_columns import columns_of, rows_of
from tourney.workbench.builder.whole_rules import Whole, entry_at, node_at, whole
from tourney.workbench.drafts import Draft


def problem_at(node: tree.Node | None, problems: Sequence[Problem]) -> str:
    """The message of the first problem that is placed on that value."""
    if not node:
        return ""
    for problem in problems:
        at, own = problem.place, node.place
        if (at.file, at.line) == (own.file, own.line) and 0 <= at.column - own.column < own.width:
            return problem.message
    return ""


def grids(draft: Draft, problems: Sequence[Problem]) -> Iterator[dict[str, Any]]:
    rules, unchanged = whole(draft.source), whole(draft.unchanged) if draft.unchanged else {}
    for section in ("tables", "menus"):
        for name, grid in rules.get(section, {}).items():
            path, names = (section, name), columns_of(section, grid)
            usual = value_in(unchanged, path)
            yield {
                "path": path,
                "title": titled(name),
                "about": " ".join(grid.get("about", "").split()),
                "columns": [*map(titled, names)] or ([""] if section == "tables" else []),
                "column_paths": [(*path, "columns", each) for each in names],
                "rows": [
                    _row(draft.source, (*path, row), grid, usual, problems) for row in rows_of(grid)
                ],
            }


def _row(
    source: Source, path: tuple[str, str, str], grid: Whole, usual: Any, problems: Sequence[Problem]
) -> list[dict[str, Any]]:
    section, _, row = path
    entry = entry_at(source, path)
    heading = {
        "id": json.dumps([*path, None]),
        "path": path,
        "value": row,
        "problem": problem_at(entry.key if entry else None, problems),
        "changed": bool(usual) and row not in usual,
    }
    was, cells = _cells(section, usual or {}, row), [heading]
    for name, (column, value) in _cells(section, grid, row).items():
        cells.append(
            {
                "id": json.dumps([*path, *column]),
                "path": (*path, *column),
                "value": value,
                "problem": problem_at(node_at(source, (*path, *column)), problems),
                "changed": bool(usual) and (name not in was or was[name][1] != value),
            }
        )
    return cells


def _cells(section: str, grid: Whole, row: str) -> dict[str, tuple[KeyPath, str]]:
    """By its column's name, the way to each cell from its row, and its text."""
    names = columns_of(section, grid)
    columns: dict[str, KeyPath] = {name: [name] for name in names}
    if section == "tables":
        columns = {name: [number] for number, name in enumerate(names)} or {"": []}
    return {name: (way, _text(value_in(grid, [row, *way]))) for name, way in columns.items()}


def _text(value: Any) -> str:
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
