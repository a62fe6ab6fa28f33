"""Works out what a file must say, for all but its steps: the reverse of `merge.py`.

    base     {range: 1 to 9, default: 2, about: Tilts}       what is inherited
    own      {about: Runs}                                   what the file says
    old      {range: 1 to 9, default: 2, about: Runs}        the whole rules
    new      {default: 3, about: Runs}                       the whole rules that are wanted
    gives    {remove: [range], default: 3, about: Runs}

Only a key that differs between `old` and `new` is looked at, so all else stays as it was written.
A contest of its own is a house rule with an empty `base`.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tourney.loader.source import item_kinds
from tourney.loader.steps.procedures import plain_name
from tourney.model.values import as_yes_no
from tourney.problems import Place
from tourney.spelling import fold
from tourney.syntax.yaml.tree import KeyValue, Scalar
from tourney.workbench.builder.editing.changes import Freedom, WholeChange
from tourney.workbench.builder.whole_rules import (
    DESCRIPTIONS,
    STEP_KINDS,
    Path,
    PathLevel,
    Whole,
    identical,
    level_at,
    same,
)
from tourney.workbench.builder.writing import placing
from tourney.workbench.builder.writing.usual_order import schema_at, with_setting

_ASKING = ("roll", "reroll", "draw", "choose", "take", "assign")


class Versions(NamedTuple):
    """One thing, as in the example above. Each is None where it is not there."""

    own: Any
    base: Any
    old: Any
    new: Any


def as_dict(value: Any) -> Whole:
    return value if isinstance(value, dict) else {}


def is_removal(line: Any) -> bool:
    word = as_dict(line).get("remove")
    return isinstance(word, str) and bool(as_yes_no(word))


def listed_removals(lines: Any) -> list[str]:
    words = as_dict(lines).get("remove", [])
    if isinstance(words, str):
        parts = (part.strip() for part in words.split(","))
        return [part for part in parts if part and as_yes_no(part) is None]
    return [word for word in words if isinstance(word, str)]


def identity(level: PathLevel, name: str) -> str:
    """What the merge knows a name by, in a holder at that level."""
    if level.holds in item_kinds.WITH_PARAMETERS:
        return plain_name(name)
    return fold(name) if level.holds in ("row", "menu entry", "tactic") else name


@dataclass
class OwnLines:
    change: WholeChange
    freedom: Freedom
    origins: dict[Path, Path] = field(default_factory=dict)
    """Where the file had each key that is renamed or moved, by where it now has it."""

    def of(self, path: Path, versions: Versions, afresh: bool = False) -> Any:
        """What the file must say at `path`, or None. With `afresh`, every key is looked at."""
        own, base, old, new = versions
        level = level_at(path)
        if level.holds in STEP_KINDS:
            return own if own is not None or base is not None else {}
        if not isinstance(new, dict) or not (level.has_settings or level.holds):
            return None if identical(new, base) else new
        short = item_kinds.SHORTHAND.get(level.kind)
        is_short = not isinstance(own, dict)
        if short and is_short and own not in (None, ""):
            own = {short: own}
        afresh = afresh or not isinstance(old, dict)
        lines = _Lines(self, path, level, Versions(own, base, old, new), afresh).written()
        if not lines and isinstance(base, dict):
            return None
        if short and is_short and lines.keys() == {short} and _can_be_short(path, lines[short]):
            return lines[short]
        return lines


def _can_be_short(path: Path, value: Any) -> bool:
    return isinstance(value, str) or (isinstance(value, list) and "items" in schema_at(path))


class _Lines:
    """The lines of one thing, or of one holder of things."""

    def __init__(
        self, writer: OwnLines, path: Path, level: PathLevel, versions: Versions, afresh: bool
    ) -> None:
        self.writer, self.path, self.level, self.afresh = writer, path, level, afresh
        self.own, self.base, self.old, self.new = (dict(as_dict(each)) for each in versions)
        self.listed = listed_removals(self.own)
        self.changed: set[str] = set()
        self.moved: set[str] = set()
        self.is_placeable = level.holds in item_kinds.ORDERED

    def written(self) -> Whole:
        listed = list(self.listed)
        self._follow_renames()
        if self.level.kind == "table":
            self._replace_rows_if_need_be()
        self.inherited = {identity(self.level, name) for name in self.base}
        if self.afresh:
            self.listed = [n for n in self.listed if identity(self.level, n) in self.inherited]
        self.keys: dict[str, str] = {
            identity(self.level, key): key for key in self.own if key != "remove"
        }
        self.was_replaced = {
            key for key in self.old if self._is_listed(key) and self._key(key) in self.own
        }
        self.replaced = self._replaced()
        for key in self._keys_to_look_at():
            self._write(key)
        if self.level.has_settings:
            self._mind_what_the_merge_drops()
        if self.level.is_ordered and (self.afresh or self._order_has_changed()):
            self._put_in_order()
        if self.listed != listed:
            self.own = with_setting(self.path, self.own, "remove", self.listed)
            self.own = {k: v for k, v in self.own.items() if k != "remove" or self.listed}
        return self.own

    def _key(self, name: str) -> str:
        """As the file spells it."""
        return self.keys.get(identity(self.level, name), name)

    def _is_listed(self, name: str) -> bool:
        wanted = identity(self.level, name)
        return any(identity(self.level, each) == wanted for each in self.listed)

    def _set_listed(self, name: str, is_listed: bool) -> None:
        wanted = identity(self.level, name)
        if not is_listed:
            self.listed = [each for each in self.listed if identity(self.level, each) != wanted]
        elif not self._is_listed(name):
            self.listed.append(
                plain_name(name) if self.level.holds in item_kinds.WITH_PARAMETERS else name
            )

    def _follow_renames(self) -> None:
        """A renamed thing starts from the lines that it had."""
        self.renamed: dict[str, Any] = {}
        change = self.writer.change
        for path, was in change.moved.items():
            if path[:-1] != self.path:
                continue
            self.moved.add(path[-1])
            self.writer.origins[path] = was
            if was[:-1] == self.path and was != path and was[-1] in self.old:
                self.renamed[path[-1]] = self.old[was[-1]]
                was_called = identity(self.level, was[-1])
                self.own = {
                    path[-1] if identity(self.level, key) == was_called else key: line
                    for key, line in self.own.items()
                    if key != path[-1]
                }

    def _replace_rows_if_need_be(self) -> None:
        """The merge takes all of a table's rows from the house rule, or merges them one by one."""
        base, new = self.base, self.new
        keeps_columns = "columns" in self.own and self.old.get("columns") == new.get("columns")
        has_columns = "columns" in new and (keeps_columns or new["columns"] != base.get("columns"))
        rows = self.level.members(new)
        is_inherited = _same_cells(base, new)
        is_whole = has_columns or (bool(rows) and (_has_ranges(base) or _has_ranges(new)))
        # The file may have had to give every row before, or may have to now.
        was_whole = "columns" in self.own or _has_ranges(self.old)
        self.afresh |= (is_whole or was_whole) and not _same_cells(self.old, new)
        if is_whole and not is_inherited:
            self.base = {key: value for key, value in base.items() if key == "about"}

    def _replaced(self) -> set[str]:
        """The inherited things that must be listed under `remove`, and then written out."""
        base, new, level = self.base, self.new, self.level
        found = {
            key
            for key in self.was_replaced
            if key in base and key in new and not same(new[key], base[key], (*self.path, key))
        }
        # One that is spelt another way, or has other parameters, would keep the old spelling.
        found |= {key for key in new if key not in base and identity(level, key) in self.inherited}
        if not self.path and self.writer.freedom is Freedom.REPLACE:
            changed = (key for key in new if not identical(new[key], self.old.get(key)))
            found |= {key for key in changed if isinstance(base.get(key), dict)}
        if not level.is_ordered:
            return found
        names = level.members(new)
        if self.is_placeable and any(name in base and name not in found for name in names):
            return found
        # What is added can only go last, so all that is to come after it is added again.
        rank, last = {name: n for n, name in enumerate(base)}, -1
        for n, name in enumerate(names):
            if name in found or rank.get(name, -1) <= last:
                return found | {each for each in names[n:] if each in base}
            last = rank[name]
        return found

    def _keys_to_look_at(self) -> list[str]:
        removals = (key for key, line in self.own.items() if self.afresh and is_removal(line))
        keys = list(dict.fromkeys([*self.old, *self.base, *self.new, *removals]))
        self.changed = {key for key in keys if not identical(self.old.get(key), self.new.get(key))}
        self.changed |= self.replaced ^ self.was_replaced
        for group in self._groups() if self.base else ():
            if not self.changed.isdisjoint(group):
                self.changed.update(group)
        # Removals come first, so that a name is free by the time that it is used again.
        ordered = [*(key for key in keys if key not in self.new), *self.new]
        return [key for key in ordered if self.afresh or key in self.changed]

    def _rivals(self) -> list[Collection[str]]:
        if not self.level.has_settings or self.level.holds or self.level.kind == "file":
            return []
        return [*item_kinds.RIVALS, item_kinds.OWN_RIVALS.get(self.level.kind, ())]

    def _groups(self) -> list[Collection[str]]:
        """Settings of which one bears on how the others are merged."""
        if not (rivals := self._rivals()):
            return []
        return [*rivals, (*_ASKING, "ask"), ("one_of", "type")]

    def _write(self, name: str) -> None:
        key, path = self._key(name), (*self.path, name)
        if name in DESCRIPTIONS and self.level.kind:
            self._describe(name)
        elif name not in self.new:
            self._remove(name)
        else:
            own, is_replaced = self.own.get(key), name in self.replaced
            own = None if is_removal(own) else own
            base = None if is_replaced else self.base.get(name)
            old = self.renamed.get(name, self.old.get(name))
            afresh = (
                self.afresh or name in self.renamed or is_replaced != (name in self.was_replaced)
            )
            line = self.writer.of(path, Versions(own, base, old, self.new[name]), afresh)
            self._set_listed(name, is_replaced)
            self._put(name if is_replaced and key not in self.own else key, line)

    def _put(self, key: str, line: Any) -> None:
        if line is None:
            self.own.pop(key, None)
        elif key in self.own or (self.level.holds and key not in ("about", "columns")):
            self.own[key] = line
        else:
            self.own = with_setting(self.path, self.own, key, line)

    def _remove(self, name: str) -> None:
        key, wanted = self._key(name), identity(self.level, name)
        has_a_line = self.level.holds and level_at((*self.path, name)).has_settings
        is_respelt = any(identity(self.level, each) == wanted for each in self.new if each != name)
        if is_respelt:
            return
        if wanted not in self.inherited:
            self.own.pop(key, None)
        elif is_removal(self.own.get(key)):
            return
        elif has_a_line and not self._is_listed(name) and self._keeps_some():
            self.own[key] = {"remove": "yes"}
        elif name == "set" and "formulas" in self.base and not self.level.holds:
            # To the merge, a step's formulas are part of its `set`.
            self._put(name, {"remove": list(as_dict(self.base[name]))})
        else:
            self.own.pop(key, None)
            self._set_listed(name, True)

    def _keeps_some(self) -> bool:
        """If not, the removals must come first, so that what is new need not say where it goes."""
        names = self.level.members(self.new)
        kept = (name for name in names if name in self.base and name not in self.replaced)
        return not self.is_placeable or not names or any(kept)

    def _describe(self, key: str) -> None:
        """An inherited description that is missing may have been dropped by the merge."""
        base, old, new = self.base.get(key), self.old.get(key), self.new.get(key)
        if new is None:
            self.own.pop(key, None)
            if old is not None:
                self._set_listed(key, base is not None)
            return
        was_dropped = old is None and bool(self.old) and not self._is_listed(key)
        is_kept = key in self.own and old == new and not self.afresh
        self._put(key, new if new != base or was_dropped or is_kept else None)
        self._set_listed(key, False)

    def _mind_what_the_merge_drops(self) -> None:
        """Says again what it would drop, and does not remove what it drops anyway."""
        if not self.base or not self._rivals():
            return
        dropped = {key for group in self._rivals() if self.own.keys() & group for key in group}
        if self.base.keys() & {"roll", "draw"} and self.new.keys().isdisjoint(_ASKING):
            dropped.add("ask")
        if self.level.kind in ("option", "column") and "one_of" in self.own:
            dropped.add("type")
        for key in sorted(dropped - self.own.keys()):
            if key in self.new:
                holds_steps = level_at((*self.path, key)).holds in STEP_KINDS
                self._put(key, {} if holds_steps else self.new[key])
            elif key in self.changed or self.afresh:
                self._set_listed(key, False)

    def _order_has_changed(self) -> bool:
        members = self.level.members
        return members(self.old) != members(self.new) or self.replaced != self.was_replaced

    def _put_in_order(self) -> None:
        names = self.level.members(self.new)
        inherited = [name for name in self.level.members(self.base) if name not in self.replaced]
        if self.is_placeable and not self.new.keys().isdisjoint(inherited):
            self._place(names, inherited)
            return
        added = [
            self._key(name) for name in names if name not in self.base or name in self.replaced
        ]
        if self.is_placeable:
            self.own |= {
                key: placing.with_placement(self.own[key], {})
                for key in added
                if placing.placement_in(self.own[key])
            }
            removals = {key: line for key, line in self.own.items() if is_removal(line)}
            self.own = removals | self.own
        # Only these lines change places, and among themselves.
        is_added, in_order = set(added), iter(added)
        keys = [next(in_order) if key in is_added else key for key in self.own]
        self.own = {key: self.own[key] for key in keys}

    def _place(self, names: list[str], inherited: list[str]) -> None:
        written = {name: placing.placement_in(self.own.get(self._key(name))) for name in names}
        moved = self.moved | {name for name in names if written[name]}
        wanted = placing.placements(names, placing.unmoved(inherited, names, moved), written)
        keeps = self.writer.freedom is Freedom.KEEP
        for name in names:
            placement, key = wanted.get(name, {}), self._key(name)
            is_new = name in self.moved or name not in self.old
            is_anchored = all(each in self.new for each in written[name].values())
            says_enough = written[name] or name not in self.base
            if placement and keeps and is_anchored and says_enough and not is_new:
                continue
            if placement or written[name]:
                line = (
                    self.own.pop(key, {})
                    if placement and (is_new or not keeps)
                    else self.own.get(key, {})
                )
                self._put_placed(name, line, placement)

    def _put_placed(self, name: str, line: Any, placement: placing.Placement) -> None:
        short = item_kinds.SHORTHAND.get(self.level.holds, "")
        long = {short: line} if line and not isinstance(line, dict) else as_dict(line)
        placed = placing.with_placement(long, placement)
        is_needed = placed or name not in self.base or name in self.replaced
        self._put(self._key(name), placed if is_needed else None)


def _same_cells(table: Whole, other: Whole) -> bool:
    return same(table | {"about": ""}, other | {"about": ""}, ("tables", ""))


def _has_ranges(table: Whole) -> bool:
    keys = (Scalar(key, Place("")) for key in table)
    return item_kinds.has_ranges({key.text: KeyValue(key, key) for key in keys})
