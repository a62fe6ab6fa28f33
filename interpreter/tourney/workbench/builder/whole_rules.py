"""The whole rules: a file laid over all that it extends, as dicts, lists and text.

    extends: joust               whole(source)["options"]["tilts"] == {"default": "3", "range": ...}
    options: {tilts: 3}          standing(source, ["options", "tilts"]) == "changed"

A path is the keys down to a thing. Everything is in its long form and in order, and has no
`before`, `after` or `remove`.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, Literal, NamedTuple

from tourney.loader.source.files import Source
from tourney.loader.source.item_kinds import COLLECTIONS, HOLDS
from tourney.loader.step_paths import Entries, step_paths
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import value_in

Path = tuple[str, ...]
Whole = dict[str, Any]
Standing = Literal["inherited", "changed", "new", "own"]

DESCRIPTIONS = ("about", "explain")
"""The merge drops an inherited one that a house rule may have made untrue."""
STEP_KINDS = ("step", "case")
OF_AN_ADD_ON = ("for", "name", "about", "credit")
_PLAIN_KINDS = ("row", "value", "addition", "stage option", "part", "example")
"""These have no settings to merge: a house rule replaces one whole."""
_UNORDERED = ("decision", "stage option")


class PathLevel(NamedTuple):
    """What lies at a path. A table is both an item and a holder; a single setting is neither."""

    kind: str
    """The kind of named thing that it is, such as "step", as `item_kinds.py` calls it."""
    holds: str
    """The kind of the named things in it."""

    @property
    def has_settings(self) -> bool:
        return bool(self.kind) and self.kind not in _PLAIN_KINDS

    @property
    def is_ordered(self) -> bool:
        """Whether the order of its keys is part of the rules."""
        return self.kind == "menu entry" or (bool(self.holds) and self.holds not in _UNORDERED)

    def members(self, data: Whole) -> list[str]:
        """The keys of `data`, which lies at this level, less those that describe the holder."""
        return [key for key in data if not (self.kind and key in ("about", "columns"))]


def level_at(path: Sequence[str]) -> PathLevel:
    level = PathLevel("file", "")
    for key in path:
        is_own_setting = level.kind in COLLECTIONS and key in ("about", "columns")
        if level.holds and not is_own_setting:
            level = PathLevel(level.holds, COLLECTIONS.get(level.holds, ""))
        elif level.kind in STEP_KINDS and key in ("choose", "take"):
            level = PathLevel("", "part")
        elif level.kind == "file" and key == "examples":
            level = PathLevel("", "example")
        else:
            level = PathLevel("", HOLDS.get(level.kind, {}).get(key, ""))
    return level


def whole(source: Source) -> Whole:
    """A fresh copy, which the caller may change."""
    return {key: _plain(entry.value) for key, entry in _entries(source).items()}


def inherited(source: Source) -> Whole:
    """The whole rules that it would have if it said nothing. Empty for a contest of its own."""
    if not source.parent:
        return {}
    own = ("tourney", "extends", "name", "examples", *(OF_AN_ADD_ON if is_add_on(source) else ()))
    return {key: value for key, value in whole(source.parent).items() if key not in own}


def is_add_on(source: Source) -> bool:
    return bool(source.own and source.own.own)


def _entries(source: Source) -> Entries:
    """An add-on shows what it says of itself, which the merge leaves out."""
    if not (source.own and (add_on := source.own.own)):
        return source.top.entries
    rules = source.top.entries.items()
    kept = {key: entry for key, entry in rules if key not in ("extends", *OF_AN_ADD_ON)}
    return {key: entry for key, entry in add_on.top.entries.items() if key in OF_AN_ADD_ON} | kept


def _plain(node: tree.Node) -> Any:
    if isinstance(node, tree.Mapping):
        entries = node.entries.items()
        return {key: _plain(entry.value) for key, entry in entries if not _is_implied(entry)}
    if isinstance(node, tree.Sequence):
        return [_plain(item) for item in node.items]
    return node.text.rstrip("\n")


def _is_implied(entry: tree.KeyValue) -> bool:
    """The merge spells out the `type` of an option or a column, where nobody wrote one."""
    return entry.key.text == "type" and entry.key.place is entry.value.place


def entry_at(source: Source, path: Sequence[str | int]) -> tree.KeyValue | None:
    """The key and the node at `path`, which know their file and line."""
    found = tree.KeyValue(source.top.key, tree.Mapping(_entries(source), source.top.place))
    for key in path:
        node = found.value
        if isinstance(node, tree.Mapping) and str(key) in node:
            found = node.entries[str(key)]
        elif isinstance(node, tree.Sequence) and isinstance(key, int) and node.items[key:]:
            found = tree.KeyValue(tree.Scalar(str(key), node.items[key].place), node.items[key])
        else:
            return None
    return found


def node_at(source: Source, path: Sequence[str | int]) -> tree.Node | None:
    entry = entry_at(source, path)
    return entry.value if entry else None


def standing(source: Source, path: Sequence[str]) -> Standing:
    """How the thing at `path` compares with what is inherited, or "own" if nothing is."""
    if not source.parent:
        return "own"
    now, base, moved = _compared(source)
    path = was_at = tuple(path)
    if step := next((path[:n] for n in range(len(path), 0, -1) if path[:n] in moved), None):
        was_at = (*moved[step], *path[len(step) :])
    was, value = value_in(base, was_at), value_in(now, path)
    if was is None:
        return "inherited" if value is None else "new"
    has_moved = path in moved and moved[path][-3:-1] != path[-3:-1]
    return "inherited" if same(value, was, path) and not has_moved else "changed"


def removed(source: Source, path: Sequence[str]) -> Whole:
    """The inherited things that a house rule has taken out of the holder at `path`, by name.

    Adding one again, with that value, puts it back.
    """
    now, base, moved = _compared(source)
    path = tuple(path)
    was_at = (*moved[path[:-1]], path[-1]) if path[:-1] in moved else path
    was, kept, elsewhere = value_in(base, was_at), value_in(now, path) or {}, set(moved.values())
    return {
        name: value
        for name, value in (was.items() if isinstance(was, dict) else ())
        if name not in kept and name not in DESCRIPTIONS and (*was_at, name) not in elsewhere
    }


def renamed_away(source: Source, path: Sequence[str]) -> set[str]:
    """Those of `removed` that are still in the holder, under a new name.

    The file says only that one is removed and another added, so they are known by being alike.
    """
    if not (gone := removed(source, path)):
        return set()
    held = value_in(_compared(source)[0], path) or {}
    new = [name for name in held if standing(source, (*path, name)) == "new"]

    def is_renamed(old: str, name: str) -> bool:
        either = re.compile(rf"\b({re.escape(old)}|{re.escape(name)})\b")
        was, now = (_without(either, each) for each in (gone[old], held[name]))
        return same(was, now, (*path, name))

    return {old for old in gone if any(is_renamed(old, name) for name in new)}


def _without(words: re.Pattern[str], data: Any) -> Any:
    if isinstance(data, dict):
        return {words.sub("", key): _without(words, value) for key, value in data.items()}
    return [_without(words, x) for x in data] if isinstance(data, list) else words.sub("", data)


@lru_cache(maxsize=2)
def _compared(source: Source) -> tuple[Whole, Whole, dict[Path, Path]]:
    """The whole rules, those inherited, and the inherited path of each step that has moved."""
    before = set(step_paths(source.parent.top.entries)) if source.parent else set()
    after = set(step_paths(source.top.entries))
    left = {path[-1]: path for path in sorted(before - after)}
    moved = {path: left[path[-1]] for path in after - before if path[-1] in left}
    return whole(source), inherited(source), moved


def same(found: Any, wanted: Any, path: Path = ()) -> bool:
    """Whether `found`, at `path`, says what `wanted` does.

    The order of settings does not count, nor does an empty holder, nor an `about` or `explain` that
    only one of them has.
    """
    if not (isinstance(found, dict) and isinstance(wanted, dict)):
        return bool(found == wanted) or (found in ("", {}) and wanted in ("", {}))
    level = level_at(path)
    keys = _telling_keys(found, level)
    if keys != _telling_keys(wanted, level):
        return False
    if level.is_ordered and level.members(found) != level.members(wanted):
        return False
    keys |= found.keys() & wanted.keys()
    return all(same(found[key], wanted[key], (*path, key)) for key in keys)


def _telling_keys(data: Whole, level: PathLevel) -> set[str]:
    empty = (key for key in HOLDS.get(level.kind, ()) if data.get(key) in ("", {}))
    return data.keys() - {*empty, *(DESCRIPTIONS if level.kind else ())}


def identical(one: Any, other: Any) -> bool:
    """Equal, and with their keys in the same order."""
    return bool(one == other) and repr(one) == repr(other)
