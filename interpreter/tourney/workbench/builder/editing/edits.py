"""Takes the edits that the page sends, and writes them into a draft's text."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import MISSING, fields, replace
from typing import Any, NamedTuple

from tourney import limits
from tourney.problems import Place, Problem, TourneyError, warning
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing.actions import (
    AddEdit,
    Edit,
    MoveEdit,
    RemoveEdit,
    RenameEdit,
    SetEdit,
)
from tourney.workbench.builder.editing.card_actions import DuplicateEdit, LineEdit, RestoreEdit
from tourney.workbench.builder.editing.stored_edits import stored_edit
from tourney.workbench.builder.editing.thrown_amounts import RollEdit
from tourney.workbench.builder.patterns.patterns import PatternEdit
from tourney.workbench.builder.whole_rules import Path, whole
from tourney.workbench.builder.writing.house_rules import written
from tourney.workbench.drafts import Draft

ACTIONS: dict[str, type[Edit]] = {
    "set": SetEdit,
    "add": AddEdit,
    "remove": RemoveEdit,
    "move": MoveEdit,
    "rename": RenameEdit,
    "duplicate": DuplicateEdit,
    "restore": RestoreEdit,
    "line": LineEdit,
    "roll": RollEdit,
    "pattern": PatternEdit,
}
"""The fields of each class are the keys of its JSON."""
_PATHS = ("path", "into")
_ANY_DATA = ("value", "blanks")


class Edited(NamedTuple):
    draft: Draft
    refusals: list[Problem]
    made: Path | None
    """The last thing that was added, moved or renamed."""


def edit_of(data: Any) -> Edit:
    """Raises ValueError for anything that the page would not send."""
    if stored := stored_edit(data):
        return stored
    action = ACTIONS.get(str(data.get("action"))) if isinstance(data, dict) else None
    if not action:
        raise ValueError("an edit says what it does")
    given = {key: value for key, value in data.items() if key != "action"}
    known = {each.name: each.default is MISSING for each in fields(action)}
    needed = {name for name, is_needed in known.items() if is_needed}
    if not needed <= given.keys() <= known.keys() or not all(map(_fits, given, given.values())):
        raise ValueError("this is not an edit of the workbench's")
    paths: Any = {key: tuple(map(str, given[key])) for key in _PATHS if key in given}
    return action(**given | paths)


def _fits(key: str, value: Any) -> bool:
    if key in _PATHS:
        is_path = isinstance(value, list) and 0 < len(value) <= limits.NESTING
        return is_path and all(type(each) in (str, int) for each in value)
    if key in _ANY_DATA:
        return _is_data(value, limits.NESTING)
    return isinstance(value, str) or (key == "before" and value is None)


def _is_data(value: Any, depth: int) -> bool:
    if isinstance(value, dict):
        return depth > 0 and all(_is_data(each, depth - 1) for each in value.values())
    if isinstance(value, list):
        return depth > 0 and all(each is not None and _is_data(each, depth - 1) for each in value)
    return value is None or isinstance(value, str)


def edited(draft: Draft, edits: Sequence[Edit]) -> Edited:
    """Raises a TourneyError if the text cannot be read, and the edits must wait for it."""
    typed, refusals, made = draft, [], None
    for edit in edits:
        rules = whole(draft.source)
        if _is_overtaken(edit, typed):
            continue
        try:
            change = edit.change(draft, rules)
            draft, made = written(draft, change), change.made or made
        except CannotEdit as fault:
            refusals.append(_refusal(edit, str(fault) or "it needs changing in the text"))
        except TourneyError as refusal:
            refusals.append(_refusal(edit, refusal.problems[0].message, refusal.problems[0].hint))
    return Edited(draft, refusals, made)


def _refusal(edit: Edit, why: str, hint: str = "") -> Problem:
    return warning("bad-value", f"'{edit.subject}' was not changed: {why}", Place(""), hint)


def _is_overtaken(edit: Edit, typed: Draft) -> bool:
    """Whether the same value has since been changed in the text, which then wins."""
    if not isinstance(edit, SetEdit) or edit.text in ("", typed.text):
        return False
    with suppress(TourneyError):
        then, now = whole(replace(typed, text=edit.text).source), whole(typed.source)
        path = edit.path[:-1] if isinstance(value_in(now, edit.path[:-1]), list) else edit.path
        return bool(value_in(then, path) != value_in(now, path))
    return False
