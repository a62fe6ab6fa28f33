"""The fields of an open card, as the page draws them. Each has the path that its edit is to set."""

from collections.abc import Callable
from typing import Any

from tourney.loader.source.item_kinds import SHORTHAND
from tourney.output.words import spaced
from tourney.workbench.builder.editing.card_actions import inherited_value
from tourney.workbench.builder.keys import Control, SchemaKey
from tourney.workbench.builder.showing import tables
from tourney.workbench.builder.showing.wording import Wording
from tourney.workbench.builder.whole_rules import (
    DESCRIPTIONS,
    Path,
    Whole,
    removed,
    standing,
)
from tourney.workbench.drafts import Draft
from tourney.workbench.titles import title_of

Data = dict[str, Any]


class Fields:
    def __init__(
        self, draft: Draft, wording: Wording, holder: Callable[[SchemaKey, Path, Any], Data]
    ) -> None:
        """`holder` gives the cards of a field that holds some."""
        self._draft, self._wording, self._holder = draft, wording, holder

    def of(self, owner: SchemaKey, path: Path, values: Whole) -> list[Data]:
        """A field for each of the owner's settings, whether it is set or not."""
        keys = sorted(owner.settings.values(), key=lambda key: key.name in DESCRIPTIONS)
        shown = (key for key in keys if key.control is not Control.GRID)
        gone = removed(self._draft.source, path)
        return [
            self.field(key, (*path, key.name), values.get(key.name))
            | {"about": owner.in_titles(key.about)}
            | ({"can_put_back": True} if key.name in gone else {})
            for key in shown
        ]

    def field(self, key: SchemaKey, path: Path, value: Any) -> Data:
        """`value` is None if it is not set."""
        control = _control_for(key, value)
        field: Data = {
            "path": path,
            "title": key.title,
            "about": key.about,
            "control": control,
            "common": key.is_common,
            "start": key.start,
            "is_set": value is not None,
            "mark": "" if value is None else mark_of(self._draft, path),
        }
        if field["mark"] == "changed" and control is not Control.CARDS:
            field["can_put_back"] = inherited_value(self._draft, path) is not None
        if control is Control.CARDS:
            return field | self._holder(key, path, value)
        if control is Control.GROUP:
            return field | {"fields": self._group(key, path, value)}
        if control is Control.LINES:
            return field | self._lines(key, path, value or {})
        return field | {
            "value": value or "",
            "choices": key.examples,
            "may_be_list": key.may_be("array"),
            "line_noun": key.member.title.lower() if key.member else "",
            "meaning": self._wording.meaning(path) if value else "",
        }

    def _group(self, key: SchemaKey, path: Path, value: Any) -> list[Data]:
        if isinstance(value, dict) or value is None:
            return self.of(key, path, value or {})
        # A plan that is written short is only its pick.
        short = SHORTHAND["decision"]
        others = (field for field in self.of(key, path, {}) if field["path"][-1] != short)
        return [self.field(key.settings[short], path, value) | {"stays": True}, *others]

    def _lines(self, key: SchemaKey, path: Path, values: Whole) -> Data:
        assert key.member
        lines = [
            self.field(key.settings.get(name, key.member), (*path, name), value)
            | {"name": name, "title": _title_of_line(name)}
            for name, value in values.items()
        ]
        return {"noun": key.member.title.lower(), "lines": lines}

    def grid(self, key: SchemaKey, path: Path, values: Whole) -> Data:
        """A table or a menu. The settings of a row, such as its `about`, are its last cells."""
        assert key.member
        grid = next(each for each in tables.grids(self._draft, ()) if each["path"] == path)
        extras = list(key.member.settings.values())
        columns = [{"title": title_of(each[-1]), "path": each} for each in grid["column_paths"]]
        if grid["columns"] and not columns:
            columns = [{"title": "Value"}]

        def row(heading: Data, *cells: Data) -> Data:
            name = heading["value"]
            own = [_cell(c["path"], c["value"], c["changed"]) for c in cells]
            more = [_cell((*path, name, x.name), values[name].get(x.name, "")) for x in extras]
            return {
                "path": heading["path"],
                "title": title_of(name),
                "changed": heading["changed"],
                "cells": own + more,
            }

        return self._holder(key, path, None) | {
            "columns": columns + [{"title": each.title, "is_wide": True} for each in extras],
            "rows": [row(*cells) for cells in grid["rows"]],
        }


def _title_of_line(name: str) -> str:
    """`foe.points` is "The foe's Points"."""
    owner, dot, thing = name.partition(".")
    is_anothers = dot and owner.isidentifier() and thing.isidentifier() and owner != "me"
    return f"The {spaced(owner)}'s {title_of(thing)}" if is_anothers else title_of(name)


def _cell(path: tuple[str | int, ...], value: Any, changed: bool = False) -> Data:
    text = ", ".join(value) if isinstance(value, list) else value
    return {"path": [*map(str, path)], "value": text, "changed": changed}


def _control_for(key: SchemaKey, value: Any) -> Control:
    """The key's own control, unless that could not show what is written."""
    control = key.control
    if isinstance(value, dict) and control not in (Control.CARDS, Control.GROUP):
        return Control.LINES if key.member else Control.GROUP
    if control is Control.YES_NO and value not in (None, "", "yes", "no"):
        return Control.CHOICE
    return control


def mark_of(draft: Draft, path: Path) -> str:
    """ "changed" or "new", if a house rule has made it so."""
    found = standing(draft.source, path)
    return found if found in ("changed", "new") else ""
