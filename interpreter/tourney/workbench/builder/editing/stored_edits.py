"""An edit that release 1f337ce left waiting in a browser's storage, in today's form.

{"id": '["options", "tilts"]', "value": "3", "text": …}
{"id": '["tables", "bonus", 4, null]', "value": "+3", "text": …}     a row, and a column
"""

from dataclasses import dataclass
from typing import Any

from tourney.json_input import parse_json
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing.actions import AddEdit, Edit, RemoveEdit, RenameEdit, SetEdit
from tourney.workbench.builder.editing.changes import GONE, WholeChange
from tourney.workbench.builder.editing.grid_columns import rows_of
from tourney.workbench.builder.whole_rules import Whole
from tourney.workbench.drafts import Draft

_HEADING = -1


@dataclass(frozen=True, kw_only=True)
class _CellEdit(Edit):
    row: int
    column: str | int | None
    value: str

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        rows = rows_of(value_in(rules, self.path) or {})
        if self.row == len(rows) and self.column == _HEADING:
            return AddEdit(path=self.path, name=self.value).change(draft, rules)
        if self.row >= len(rows):
            raise CannotEdit(GONE)
        row = (*self.path, rows[self.row])
        if self.column != _HEADING:
            cell = row if self.column is None else (*row, str(self.column))
            return SetEdit(path=cell, value=self.value).change(draft, rules)
        edit = RenameEdit(path=row, name=self.value) if self.value else RemoveEdit(path=row)
        return edit.change(draft, rules)


def stored_edit(data: Any) -> Edit | None:
    match data:
        case {"id": str(control), "value": str(value), "text": str(text)}:
            match parse_json(control):
                case (["options", str()] | ["contests", str(), "options", str()]) as path:
                    return SetEdit(path=tuple(path), value=value, text=text)
                case ["tables" | "menus" as section, str(name), int(row), column] if row >= 0:
                    return _CellEdit(path=(section, name), row=row, column=column, value=value)
    return None
