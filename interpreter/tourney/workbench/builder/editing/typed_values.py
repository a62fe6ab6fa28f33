"""What was put into a control, as the whole rules would have it.

A dial's "2,5" is 2.5, a cell's "red, blue" is a list, and a counter's "0" is `{start: 0}`. Anything
else stays as it was typed.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from tourney.loader.expressions.scope import Scope
from tourney.loader.festivals import contest_blocks, contest_source
from tourney.loader.findings import Findings
from tourney.loader.sections.fields import read_options
from tourney.loader.source.files import Source
from tourney.loader.source.item_kinds import SHORTHAND
from tourney.model.fields import Field
from tourney.model.values import Value, as_number, show
from tourney.problems import TourneyError
from tourney.syntax.yaml.editing import value_in
from tourney.workbench import folder
from tourney.workbench.builder.editing.grid_columns import rows_of
from tourney.workbench.builder.keys import Control, key_at
from tourney.workbench.builder.whole_rules import Path, Whole, inherited, level_at
from tourney.workbench.drafts import Draft

_DECIMAL_COMMA = re.compile(r"[-+−]?(0,\d+|\d+,(\d\d?|\d{4,}))")
"""Not 1,000, which may be a thousand."""
_LABELS = re.compile(r"(?!\w+ (of|from) |up to )\w[\w -]*(, *\w[\w -]*)+")
"""Such as "high, low". Not "3 of actions, in order"."""
_WORD_AND_COMMA = re.compile(r"[^\d\s] *,")


def option_fields(source: Source | None) -> Mapping[str, Field]:
    """An option that is faulty is left out."""
    return read_options(source.top, {}, Scope(Findings()))[0] if source else {}


def spelt(value: Value) -> str:
    """A third stays a fraction, and a half is a decimal."""
    inexact = isinstance(value, Fraction) and as_number(show(value)) != value
    return str(value) if inexact else show(value)


def as_meant(draft: Draft, rules: Whole, path: Path, typed: Any) -> Any:
    """None if the key is to be taken out."""
    value = _in_long_form(path, typed)
    match path, value:
        case ("extends",), [str(only)]:
            return only
        case ("options", name, "default"), str():
            field = option_fields(draft.source).get(name) or option_fields(draft.unchanged).get(
                name
            )
            return _dial(field, value, value_in(inherited(draft.source), path))
        case ("contests", contest, "options", name), str():
            return _contests_dial(draft, contest, name, value)
        case ("tables", _, row, *_), str() if row not in ("about", "columns"):
            return _cell(rules, path, value.strip())
        case ("menus", _, _, column), str() if column != "about":
            return _cell(rules, path, value.strip()) or None
        case (
            (
                ("tournament" | "examples", _, "options", _)
                | ("contestant", _, "default")
                | ("counters", _, "start" | "min" | "max")
                | (*_, "place_points", _)
            ),
            str(),
        ):
            return value if value_in(rules, (*path[:-1], "type")) == "text" else _number(value)
        case _, str() if _LABELS.fullmatch(value) and _is_a_list(path):
            return [label.strip() for label in value.split(",")]
    return value


def _is_a_list(path: Path) -> bool:
    key = key_at(path)
    return key is not None and key.control is Control.LIST


def _in_long_form(path: Path, value: Any) -> Any:
    if isinstance(value, list):
        return [_in_long_form((), item) for item in value]
    if isinstance(value, str):
        return re.sub("\r\n?", "\n", value).rstrip("\n")
    if not isinstance(value, dict):
        return value
    inner = ((key, (*path, key), each) for key, each in value.items() if each is not None)
    return {key: spelt_out(at, _in_long_form(at, each)) for key, at, each in inner}


def spelt_out(path: Path, value: Any) -> Any:
    """`{start: 0}`, for a counter that is only `0`."""
    level = level_at(path)
    if isinstance(value, dict) or not level.has_settings:
        return value
    if value in (None, ""):
        return {}
    return {SHORTHAND[level.kind]: value} if level.kind in SHORTHAND else value


def _number(typed: str) -> str:
    return typed.strip().replace(",", ".") if _DECIMAL_COMMA.fullmatch(typed.strip()) else typed


def meaning(field: Field | None, written: Any) -> Value | None:
    with suppress(TourneyError):
        if field and written is not None:
            return field.read(
                written if isinstance(written, str) else ", ".join(written), field.place
            )
    return None


def _dial(field: Field | None, typed: str, usual: Any) -> Any:
    """A value that means what the `usual` one does is spelt as that is."""
    meant = meaning(field, typed.strip())
    if meant is None:
        return _number(typed.strip())
    if meant == meaning(field, usual):
        return usual
    return list(meant) if isinstance(meant, tuple) else spelt(meant)


def _contests_dial(draft: Draft, contest: str, name: str, typed: str) -> Any:
    """A dial that is put back to the contest's own value is taken out, unless it is set beneath."""
    field, beneath = None, value_in(inherited(draft.source), ("contests", contest, "options", name))
    for block in (each for each in contest_blocks(draft.source) if each.name == contest):
        with suppress(TourneyError):
            field = option_fields(contest_source(block, folder.FENCE)).get(name)
    if field and beneath is None and meaning(field, typed.strip()) == field.default:
        return None
    return _dial(field, typed, beneath)


def _cell(rules: Whole, path: Path, typed: str) -> Any:
    grid = value_in(rules, path[:2]) or {}
    column = [int(key) if path[0] == "tables" and key.isdecimal() else key for key in path[3:]]
    is_list = isinstance(value_in(grid, [path[2], *column]), list)
    if is_list or _WORD_AND_COMMA.search(typed):
        return [part.strip() for part in typed.split(",") if part.strip()]
    others = [value_in(grid, [row, *column]) for row in rows_of(grid)]
    return typed if any(isinstance(each, list) for each in others) else _number(typed)
