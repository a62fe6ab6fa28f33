"""What the page sends: all that a job needs, so that the server need keep nothing."""

import base64
import json
from dataclasses import dataclass, field, fields
from pathlib import PurePath
from typing import Any

from jsonschema import Draft7Validator

from tourney.api.basics import parse_json
from tourney.workbench.builder.editing.edits import Edited, edit_of, edited
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.results.odds import SeatChoice

_TEXT = {"type": "string"}
_INDEX = {"type": "integer", "minimum": 0, "maximum": 100_000}


def _list(item: Any) -> Any:
    return {"type": "array", "items": item}


def _record(**parts: Any) -> Any:
    return {"type": "object", "properties": parts, "additionalProperties": False}


_SHAPES = {
    "edits": _list({"type": "object"}),
    "seats": _list(
        _record(who=_TEXT, values={"type": "object", "additionalProperties": _TEXT})
        | {"minProperties": 2}
    ),
    "path": _list(_TEXT),
    "paths": _list(_list(_TEXT)),
    "renames": _list(_list(_TEXT) | {"minItems": 2, "maxItems": 2}),
    "row": _INDEX,
    "column": _INDEX,
}


@dataclass(frozen=True)
class Request:
    tab: str = ""
    """A tab's newer request for odds or a page cancels only its own older one."""
    name: str = ""
    """The rule file in the editor, as a path within the folder. It need not exist."""
    text: str = ""
    opened: str = ""
    """Its text when it was last saved or, if it never was, opened."""
    edits: list[dict[str, Any]] = field(default_factory=list)
    """What has been changed in the builder, and is not yet in the text."""
    path: list[str] = field(default_factory=list)
    """The thing in the whole rules that the builder asks about."""
    paths: list[list[str]] = field(default_factory=list)
    """The builder's open cards."""
    roster_name: str = ""
    roster: str = "[]"
    """Its rows of cells, as JSON."""
    renames: list[list[str]] = field(default_factory=list)
    """Each old name and its new one, of what has been renamed in the builder."""
    seats: list[dict[str, Any]] = field(default_factory=list)
    fill: str = ""
    seed: str = ""
    how: str = ""
    """Which kind of page, or of file to open."""
    file: str = ""
    upload: str = ""
    """That file's bytes in base 64, if it does not come from the folder."""
    value: str = ""
    """What was pasted at `row` and `column`; or the text after the cursor."""
    row: int = 0
    column: int = 0
    version: str = ""
    """A hash of the file that a save may replace."""

    @classmethod
    def of(cls, data: Any) -> "Request":
        """Raises ValueError for anything that the page would not send."""
        shape = _record(**{each.name: _SHAPES.get(each.name, _TEXT) for each in fields(cls)})
        if not Draft7Validator(shape).is_valid(data):
            raise ValueError("this is not a request of the workbench's")
        request = cls(**_whole(data))
        if not isinstance(request.row, int) or not isinstance(request.column, int):
            raise ValueError("a row or a column is a whole number")
        rows = parse_json(request.roster)
        if not isinstance(rows, list) or not all(map(_is_list_of_text, rows)):
            raise ValueError("a roster is rows of text")
        for edit in request.edits:
            edit_of(edit)
        base64.b64decode(request.upload)
        if request.how == "upload" and not PurePath(request.file).name:
            raise ValueError("an upload has a name")
        return request

    @property
    def typed(self) -> Draft:
        return Draft(self.name, self.text, self.opened)

    @property
    def edited(self) -> Edited:
        return edited(self.typed, [edit_of(edit) for edit in self.edits])

    @property
    def draft(self) -> Draft:
        return self.edited.draft

    @property
    def sheet(self) -> Sheet:
        return Sheet(self.roster_name, _whole(json.loads(self.roster)))

    @property
    def seated(self) -> list[SeatChoice]:
        return [SeatChoice(**seat) for seat in self.seats]


def _is_list_of_text(data: Any) -> bool:
    return isinstance(data, list) and all(isinstance(item, str) for item in data)


def _whole(data: Any) -> Any:
    """Replaces lone surrogates, which a browser's text can hold and a file cannot."""
    return json.loads(json.dumps(data, ensure_ascii=False).encode(errors="replace"))
