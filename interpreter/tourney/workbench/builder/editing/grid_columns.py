"""Edits to a column of a table or a menu, which is in every row.

A column's path is such as `["tables", "armour", "columns", "weight"]`. A menu has no `columns` of
its own, but its data are reached in the same way.
"""

from typing import Any

from tourney.spelling import fold
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing.changes import GONE, WholeChange, with_member
from tourney.workbench.builder.editing.new_names import one_word, unused
from tourney.workbench.builder.whole_rules import Path, Whole

NOT_ROWS = ("about", "columns")
_NOT_DATA = ("also", "about")
_UNNAMED = "value"
"""The name that a table's only column gets when it is given a second."""


def are_at(path: Path) -> bool:
    return len(path) == 3 and path[0] in ("tables", "menus") and path[2] == "columns"


def rows_of(grid: Whole) -> list[str]:
    return [key for key in grid if key not in NOT_ROWS]


def columns_of(section: str, grid: Whole) -> list[str]:
    """Empty for a table with one value in each row."""
    if section == "menus":
        keys = (key for row in rows_of(grid) for key in grid[row] or ())
        return [key for key in dict.fromkeys(keys) if key not in _NOT_DATA]
    names = grid.get("columns", [])
    return [*filter(None, map(str.strip, names.split(",")))] if isinstance(names, str) else names[:]


def new_row(table: Whole) -> Any:
    """A copy of the last, so that each cell is of the right kind."""
    if rows := rows_of(table):
        return table[rows[-1]]
    return ["0" for _ in columns_of("tables", table)] or "0"


def added(rules: Whole, path: Path, name: str, value: Any, before: str | None) -> WholeChange:
    """`value` goes in every row. It is 0 if none is given."""
    grid, value = _grid(rules, path), value or "0"
    names = columns_of(path[0], grid)
    if path[0] == "tables" and not names:
        names = [_UNNAMED] if rows_of(grid) else []
        grid |= {row: [grid[row]] for row in rows_of(grid)}
    elif not rows_of(grid) and path[0] == "menus":
        raise CannotEdit("give it an entry first")
    name = unused(one_word(name, "column"), [*names, *_NOT_DATA, "before", "after", "remove"])
    _arrange(path[0], grid, names, _placed(names, name, before), {name: value})
    return WholeChange(rules, made=(*path, name))


def removed(rules: Whole, path: Path) -> WholeChange:
    grid = _grid(rules, path)
    names, name = _named(grid, path)
    if path[0] == "tables" and len(names) == 1:
        raise CannotEdit("a table needs a column")
    _arrange(path[0], grid, names, [each for each in names if each != name], {})
    return WholeChange(rules)


def moved(rules: Whole, path: Path, before: str | None) -> WholeChange:
    grid = _grid(rules, path)
    names, name = _named(grid, path)
    if before != name:
        _arrange(path[0], grid, names, _placed(names, name, before), {})
    return WholeChange(rules, made=(*path[:-1], name))


def declared_at(rules: Whole, path: Path) -> Path:
    """Where the whole rules give the column's name."""
    grid = _grid(rules, path)
    name = _named(grid, path)[1]
    if path[0] == "tables":
        return (*path[:-1], name)
    return (*path[:2], next(row for row in rows_of(grid) if name in grid[row]), name)


def renamed_to(old: Whole, new: Whole, path: Path) -> Path:
    names, name = _named(_grid(old, path), path)
    return (*path[:-1], columns_of(path[0], _grid(new, path))[names.index(name)])


def _grid(rules: Whole, path: Path) -> Whole:
    if not isinstance(grid := value_in(rules, path[:2]), dict):
        raise CannotEdit(GONE)
    return grid


def _named(grid: Whole, path: Path) -> tuple[list[str], str]:
    """All the columns, and the one that the path gives by its name or its number."""
    names = columns_of(path[0], grid)
    spelt = {str(n): name for n, name in enumerate(names)} | {fold(name): name for name in names}
    if fold(path[-1]) not in spelt:
        raise CannotEdit(GONE)
    return names, spelt[fold(path[-1])]


def _placed(names: list[str], name: str, before: str | None) -> list[str]:
    order = dict.fromkeys(each for each in names if each != name)
    with_member(order, name, None, before)
    return list(order)


def _arrange(section: str, grid: Whole, old: list[str], new: list[str], filling: Whole) -> None:
    for row in rows_of(grid):
        if section == "menus":
            cells = grid[row] | filling
            data = iter([name for name in new if name in cells])
            keys = [key for key in cells if key in new or key in _NOT_DATA]
            order = [key if key in _NOT_DATA else next(data) for key in keys]
            grid[row] = {key: cells[key] for key in order}
            continue
        values = grid[row] if isinstance(grid[row], list) else [grid[row]]
        if len(values) > len(old):
            raise CannotEdit(f"its row '{row}' has more cells than there are columns")
        cells = dict(zip(old, values, strict=False)) | filling
        grid[row] = [cells.get(name, "") for name in new]
    if section == "tables":
        grid["columns"] = new
