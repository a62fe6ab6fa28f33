"""A new row, menu entry, case or tactic that starts as a copy of another, and so works at once.

A row of numbers takes them from the rows that had them: a new `20` turns `15 or more` into
`15 to 19`, `20` and `21 or more`. A menu entry is copied in the tables that it is looked up in too.
"""

from collections.abc import Iterator
from copy import deepcopy

from tourney.model.values import Range, as_range
from tourney.problems import Place
from tourney.spelling import fold
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing.actions import AddEdit
from tourney.workbench.builder.editing.changes import with_member
from tourney.workbench.builder.editing.grid_columns import columns_of, rows_of
from tourney.workbench.builder.editing.new_names import unused
from tourney.workbench.builder.whole_rules import Path, Whole
from tourney.workbench.drafts import Draft

_ITS_OWN = ("about", "explain", "say", "also")


def free_rows(names: list[str]) -> list[str]:
    """Just past the highest row, or within it if it has no end."""
    ranges = [each for name in names if (each := _range(name))]
    if not ranges:
        return [unused("another", names)] if names else []
    top = max(each.high if each.high is not None else each.low or 0 for each in ranges) + 1
    return [str(Range(top, top if all(each.high is not None for each in ranges) else None))]


def is_numbered(rules: Whole, table: Path) -> bool:
    return any(map(_range, value_in(rules, table) or ()))


def copied(
    draft: Draft, rules: Whole, holder: Path, copy: Whole, before: str | None
) -> Path | None:
    name, like = copy["name"], copy["like"]
    value = deepcopy(value_in(rules, (*holder, like)))
    if holder[0] == "tables" and _range(like):
        return (*holder, _with_numbered_row(value_in(rules, holder), name, value))
    if isinstance(value, dict):
        value = {key: each for key, each in value.items() if key not in _ITS_OWN}
        value |= copy.get("but", {})
    made = AddEdit(path=holder, name=name, value=value, before=before).change(draft, rules).made
    if made and holder[0] == "menus":
        for table in (rules.get("tables") or {}).values():
            _copy_label(table, like, made[-1])
    return made


def _range(name: str) -> Range | None:
    return as_range(name, Place(""))


def _with_numbered_row(table: Whole, typed: str, value: object) -> str:
    if not (new := _range(typed)):
        raise CannotEdit("its rows are numbers, such as 3, 4 to 7 or 8 or more")
    rows = {str(new): value}
    for name in rows_of(table):
        old, cells = _range(name), table.pop(name)
        parts = list(_without(old, new)) if old else []
        if old and not parts:
            raise CannotEdit(f"that would leave nothing of its row '{name}'")
        names = map(str, parts) if old and parts != [old] else [name]
        rows |= {each: deepcopy(cells) for each in names}
    table |= sorted(rows.items(), key=lambda row: _start(row[0]))
    return str(new)


def _start(name: str) -> float:
    numbers = _range(name)
    return float("-inf") if not numbers or numbers.low is None else float(numbers.low)


def _without(old: Range, new: Range) -> Iterator[Range]:
    """What is left below the new row, and then above it."""
    if new.low is not None and (old.low is None or old.low < new.low):
        yield old if old.high is not None and old.high < new.low else Range(old.low, new.low - 1)
    if new.high is not None and (old.high is None or old.high > new.high):
        yield old if old.low is not None and old.low > new.high else Range(new.high + 1, old.high)


def _copy_label(table: Whole, like: str, name: str) -> None:
    columns, rows = columns_of("tables", table), rows_of(table)
    labels = [fold(each) for each in columns]
    if fold(like) in labels and fold(name) not in labels:
        table["columns"] = [*columns, name]
        for row in rows:
            table[row] = [*table[row], table[row][labels.index(fold(like))]]
    by_label = {fold(row): row for row in rows}
    if fold(like) in by_label and fold(name) not in by_label:
        with_member(table, name, deepcopy(table[by_label[fold(like)]]), None)
