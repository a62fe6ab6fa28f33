"""The edits behind a card's Duplicate, Put back and new line. Each comes down to plainer ones."""

from collections.abc import Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from typing import Any

from tourney.problems import TourneyError
from tourney.spelling import fold
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing.actions import AddEdit, Edit, SetEdit
from tourney.workbench.builder.editing.changes import GONE, WholeChange
from tourney.workbench.builder.editing.new_names import free_name, one_word
from tourney.workbench.builder.keys import key_at
from tourney.workbench.builder.whole_rules import (
    STEP_KINDS,
    Path,
    Whole,
    inherited,
    level_at,
    removed,
)
from tourney.workbench.drafts import Draft


@dataclass(frozen=True, kw_only=True)
class DuplicateEdit(Edit):
    """The steps in the copy get names of their own, and read each other and not the originals."""

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        from tourney.workbench.builder.editing.renaming import renamed

        holder, name = self.path[:-1], self.path[-1]
        if (value := value_in(rules, self.path)) is None:
            raise CannotEdit(GONE)
        scratch, new_name = deepcopy(rules), name
        for step in _steps_in(value, self.path):
            free = free_name(draft, scratch, step[:-1], step[-1])
            with suppress(TourneyError):
                scratch = renamed(draft, scratch, step, free)
                new_name = free if step == self.path else name
        names = list(value_in(rules, holder))
        following = names[names.index(name) + 1 :]
        copy, before = value_in(scratch, (*holder, new_name)), next(iter(following), None)
        return AddEdit(path=holder, name=new_name, value=copy, before=before).change(draft, rules)


def _steps_in(value: Any, path: Path) -> Iterator[Path]:
    """The innermost first, so that renaming one leaves the paths of the rest as they are."""
    if isinstance(value, dict):
        for name, inner in value.items():
            yield from _steps_in(inner, (*path, name))
        if level_at(path).kind in STEP_KINDS:
            yield path


def inherited_value(draft: Draft, path: Path) -> Any:
    """What a house rule has removed or changed at `path`, or None."""
    gone = removed(draft.source, path[:-1])
    return gone[path[-1]] if path[-1] in gone else value_in(inherited(draft.source), path)


@dataclass(frozen=True, kw_only=True)
class RestoreEdit(Edit):
    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        holder, name = self.path[:-1], self.path[-1]
        if (value := deepcopy(inherited_value(draft, self.path))) is None:
            raise CannotEdit("the rules beneath it have no such thing")
        kept = value_in(rules, holder) or ()
        if name in kept or not level_at(holder).holds:
            change = SetEdit(path=self.path, value=value).change(draft, rules)
            return replace(change, made=self.path)
        names = list(value_in(inherited(draft.source), holder) or [name])
        before = next((each for each in names[names.index(name) :] if each in kept), None)
        return AddEdit(path=holder, name=name, value=value, before=before).change(draft, rules)


@dataclass(frozen=True, kw_only=True)
class LineEdit(Edit):
    """An empty line, by a name that was picked or typed. A counter that is new is made too."""

    name: str

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        from tourney.workbench.builder.picking.names import in_scope

        picks = (pick for group in in_scope(draft, self.path) for pick in group.picks)
        known = {fold(words): pick.text for pick in picks for words in (pick.label, pick.text)}
        name, key = known.get(fold(self.name), self.name), key_at(self.path)
        if key and key.declares and fold(self.name) not in known and "." not in name:
            name = one_word(name, level_at([key.declares]).holds)
            if name not in (rules.get(key.declares) or ()):
                made = AddEdit(path=(key.declares,), name=name, value="0").change(draft, rules).made
                name = made[-1] if made else name
        line = key_at((*self.path, name))
        empty: Any = {} if line and not line.may_be("string") else ""
        return AddEdit(path=self.path, name=name, value=empty).change(draft, rules)
