"""Each kind of edit, as a change to the whole rules. None of them knows how a file is written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tourney.loader.source.item_kinds import ORDERED, SHORTHAND
from tourney.loader.steps.procedures import plain_name
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing import grid_columns, leftovers, stage_formats, typed_values
from tourney.workbench.builder.editing.changes import GONE, WholeChange, with_member
from tourney.workbench.builder.editing.new_names import free_name
from tourney.workbench.builder.editing.shown_names import EXPRESSIONS, respelt
from tourney.workbench.builder.keys import key_at
from tourney.workbench.builder.whole_rules import (
    STEP_KINDS,
    Path,
    Whole,
    inherited,
    level_at,
)
from tourney.workbench.drafts import Draft

_UNORDERED_IN_PLAY = ("option", "column", "table", "menu", "counter", "formula", "procedure")
"""Their order matters only where one of them reads another."""


@dataclass(frozen=True, kw_only=True)
class Edit:
    path: Path
    text: str = ""
    """The file's text when the edit was made."""

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        """`rules` is a copy of the whole rules, to change. Raises CannotEdit or a TourneyError."""
        raise NotImplementedError

    @property
    def subject(self) -> str:
        """What a refusal calls the thing."""
        named = (n for n in range(len(self.path), 0, -1) if level_at(self.path[:n]).has_settings)
        return self.path[next(named, len(self.path)) - 1]


@dataclass(frozen=True, kw_only=True)
class SetEdit(Edit):
    value: Any

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        path, short = self.path, SHORTHAND.get(level_at(self.path).kind)
        if short and isinstance(self.value, str | list):
            path = (*path, short)
        value = typed_values.as_meant(draft, rules, path, self.value)
        if isinstance(value, str) and (key := key_at(path)) and key.control in EXPRESSIONS:
            value = respelt(value, rules)
        if value is None:
            if _value_at(rules, path) is not None:
                _remove(rules, path)
            return WholeChange(rules)
        holder, value = _holder(rules, path[:-1]), typed_values.spelt_out(path, value)
        if path[0] == "tournament" and path[2:] == ("format",):
            original = value_in(inherited(draft.source), path[:2]) or {}
            stage_formats.refit(holder, original, str(value))
        if isinstance(holder, list):
            at = _index(holder, path[-1], may_be_new=True)
            holder[at : at + 1] = [value]
        elif path[-1] in holder:
            holder[path[-1]] = value
        else:
            _insert(draft, holder, path, value, None)
        return WholeChange(rules)


@dataclass(frozen=True, kw_only=True)
class AddEdit(Edit):
    name: str
    value: Any = None
    before: str | None = None

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        if grid_columns.are_at(self.path):
            return grid_columns.added(rules, self.path, self.name, self.value, self.before)
        holder, kind = _holder(rules, self.path), level_at(self.path).holds
        if not isinstance(holder, dict):
            raise CannotEdit("it holds no named things")
        path = (*self.path, free_name(draft, rules, self.path, self.name))
        value = typed_values.spelt_out(path, typed_values.as_meant(draft, rules, path, self.value))
        if kind == "contest" and path[-1] != self.name:
            # A contest with no `rules` goes by its name.
            value = {"rules": self.name} | value
        if kind == "row" and not value:
            value = grid_columns.new_row(holder)
        if value is None:
            value = {} if kind == "example" else ""
        if kind == "value":
            # Each line of a `set` can read those above it, so last means last.
            with_member(holder, path[-1], value, self.before)
        else:
            _insert(draft, holder, path, value, self.before)
        return WholeChange(rules, made=path)


@dataclass(frozen=True, kw_only=True)
class RemoveEdit(Edit):
    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        if grid_columns.are_at(self.path[:-1]):
            return grid_columns.removed(rules, self.path)
        if _value_at(rules, self.path) is None:
            raise CannotEdit(GONE)
        if len(self.path) == 2:
            _bring_back_what_it_replaced(draft, rules, *self.path)
        unused = leftovers.left_by(self.path, draft, rules)
        if level_at(self.path).kind in STEP_KINDS:
            _drop_plans(rules, {*_step_names(self.path[-1], value_in(rules, self.path))})
        for path in (self.path, *unused):
            _remove(rules, path)
        emptied = [path[:1] for path in unused if path[0] not in rules]
        return WholeChange(rules, removed=(self.path, *unused, *emptied))


@dataclass(frozen=True, kw_only=True)
class MoveEdit(Edit):
    into: Path
    before: str | None = None

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        if grid_columns.are_at(self.path[:-1]):
            return grid_columns.moved(rules, self.path, self.before)
        source, name, path = (
            value_in(rules, self.path[:-1]),
            self.path[-1],
            (*self.into, self.path[-1]),
        )
        if not isinstance(source, dict) or name not in source:
            raise CannotEdit(GONE)
        kinds = {level_at(self.path).kind, level_at(path).kind}
        if self.into[: len(self.path)] == self.path:
            raise CannotEdit("it cannot go inside itself")
        if path != self.path and (kinds == {""} or (len(kinds) > 1 and kinds != {*STEP_KINDS})):
            raise CannotEdit("it does not belong there")
        target = _holder(rules, self.into)
        if target is not source and name in target:
            raise CannotEdit(f"there is already one called '{name}' there")
        if self.before != name:
            with_member(target, name, source.pop(name), self.before)
        _drop_if_empty(rules, self.path[:-1])
        return WholeChange(rules, made=path, moved={path: self.path})


@dataclass(frozen=True, kw_only=True)
class RenameEdit(Edit):
    name: str

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        from tourney.workbench.builder.editing.renaming import renamed

        is_column = grid_columns.are_at(self.path[:-1])
        path = grid_columns.declared_at(rules, self.path) if is_column else self.path
        wanted = renamed(draft, rules, path, self.name)
        moved = dict(_renamed_keys(rules, wanted, (), ()))
        made = next((new for new, old in moved.items() if old == path), path)
        if is_column:
            made = grid_columns.renamed_to(rules, wanted, self.path)
        for each in moved:
            _settle(draft, wanted, each, moved[each][-1])
        return WholeChange(wanted, made=made, moved=moved)


def _value_at(rules: Whole, path: Path) -> Any:
    holder = value_in(rules, path[:-1])
    if isinstance(holder, list) and path[-1].isdecimal():
        return value_in(holder, [int(path[-1])])
    return value_in(holder, path[-1:])


def _index(items: list[Any], key: str, may_be_new: bool = False) -> int:
    if not key.isdecimal() or int(key) >= len(items) + may_be_new:
        raise CannotEdit("its row has no such cell")
    return int(key)


def _holder(rules: Whole, path: Path) -> Any:
    """The dict or list at `path`. It is made if need be, but no named thing on the way is."""
    holder: Any = rules
    for n, key in enumerate(path, 1):
        if not isinstance(holder, dict):
            raise CannotEdit(GONE)
        level, value = level_at(path[:n]), holder.get(key)
        if value is None and level.kind not in ("", "decision"):
            raise CannotEdit(GONE)
        if key == "default" and level_at(path[: n - 1]).kind in STEP_KINDS and value:
            value = value if isinstance(value, dict) else {SHORTHAND["decision"]: value}
        holder[key] = value or {}
        holder = holder[key]
    if isinstance(holder, str):
        raise CannotEdit("it has one value, and no parts")
    return holder


def _insert(draft: Draft, holder: Whole, path: Path, value: Any, before: str | None) -> None:
    """With no `before`, a thing that a house rule cannot place goes back where it was inherited."""
    names = list(value_in(inherited(draft.source), path[:-1]) or ())
    if before is None and level_at(path).kind not in ORDERED and path[-1] in names:
        members = level_at(path[:-1]).members(holder)
        earlier = set(names[: names.index(path[-1])])
        before = next((name for name in members if name not in earlier), None)
    with_member(holder, path[-1], value, before)


def _remove(rules: Whole, path: Path) -> None:
    holder = value_in(rules, path[:-1])
    del holder[_index(holder, path[-1]) if isinstance(holder, list) else path[-1]]
    _drop_if_empty(rules, path[:-1])


def _bring_back_what_it_replaced(draft: Draft, rules: Whole, section: str, name: str) -> None:
    """A house rule's formula may stand in for an inherited table, or its table for a formula."""
    other = {"formulas": "tables", "tables": "formulas"}.get(section, "")
    for key, value in inherited(draft.source).get(other, {}).items():
        if plain_name(key) == plain_name(name) and key not in rules.get(other, {}):
            _insert(draft, rules.setdefault(other, {}), (other, key), value, None)


def _drop_if_empty(rules: Whole, path: Path) -> None:
    """A holder goes with the last thing in it, unless what it is in would be something else."""
    level, owner = level_at(path), value_in(rules, path[:-1])
    if not level.holds or level.kind or value_in(rules, path) != {}:
        return
    is_loop = (
        not owner.keys().isdisjoint(("repeat", "turns")) or level_at(path[:-1]).kind == "procedure"
    )
    if path not in (("bout",), ("contests",)) and not (path[-1] == "steps" and is_loop):
        del owner[path[-1]]


def _renamed_keys(old: Any, new: Any, was: Path, path: Path) -> Iterator[tuple[Path, Path]]:
    """The new path and the old of each key that has another name in the same place."""
    if not (isinstance(old, dict) and isinstance(new, dict)) or old == new:
        return
    pairs = zip(new, old, strict=False)
    names: dict[Any, Any] = {
        key: before for key, before in pairs if key not in old and before not in new
    }
    for key, value in new.items():
        before: str = names.get(key) or key
        if before != key:
            yield (*path, key), (*was, before)
        yield from _renamed_keys(old.get(before), value, (*was, before), (*path, key))


def _settle(draft: Draft, rules: Whole, path: Path, old_name: str) -> None:
    """A house rule can add an option only last. Keeping its place would copy all that follow."""
    if level_at(path).kind not in _UNORDERED_IN_PLAY:
        return
    holder, base = rules[path[0]], inherited(draft.source).get(path[0], {})
    others = repr([value for name, value in holder.items() if name != path[-1]])
    is_read = path[0] == "counters" and re.search(rf"\b{re.escape(path[-1])}\b", others)
    if (path[-1] in base or old_name in base) and not is_read:
        _insert(draft, holder, path, holder.pop(path[-1]), None)


def _step_names(name: str, step: Any) -> Iterator[str]:
    """Its own, and those of all that lies within it."""
    yield name
    for holder in ("steps", "first"):
        for inner in (value_in(step, [holder]) or {}).items():
            yield from _step_names(*inner)


def _drop_plans(rules: Whole, steps: set[str]) -> None:
    """A tactic's plan for a decision goes with that decision."""
    for tactic in (rules.get("tactics") or {}).values():
        for step in (steps - {"about"}).intersection(tactic or ()):
            del tactic[step]
