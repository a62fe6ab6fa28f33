"""The patterns that new things start from. They are data, in `rules/patterns/`.

    offered(draft, ("bout",))                      each pattern that can work there, with its blanks
    applied(draft, rules, ("bout",), None, "target", {"mark": "15"})       the rules with it put in

`pattern_files.py` has the format, `surroundings.py` what is known of a place in the rules, and
`fragments.py` fits the one to the other.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from tourney.problems import TourneyError
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing.actions import AddEdit, Edit, SetEdit
from tourney.workbench.builder.editing.changes import WholeChange
from tourney.workbench.builder.patterns import neighbours
from tourney.workbench.builder.patterns.brackets import bracketed
from tourney.workbench.builder.patterns.fragments import Fragment, Misfit, PatternBlank
from tourney.workbench.builder.patterns.pattern_files import patterns
from tourney.workbench.builder.patterns.surroundings import (
    first_use,
    place_before,
    surroundings,
    used_where_rolled,
)
from tourney.workbench.builder.whole_rules import Path, Whole, inherited, level_at, whole
from tourney.workbench.drafts import Draft


class OfferedPattern(NamedTuple):
    name: str
    """What a `pattern` edit calls it."""
    group: str
    title: str
    about: str
    link: str
    """The address of its recipe in the manual, if it has one."""
    blanks: list[PatternBlank]


def offered(draft: Draft, path: Path, before: str | None = None) -> list[OfferedPattern]:
    """For the holder at `path`, ahead of `before`. In order, and group by group."""
    with suppress(TourneyError):
        return [
            OfferedPattern(x.name, x.group, x.title, x.about, x.pattern.link, x.blanks)
            for x in _fitting(draft, whole(draft.source), tuple(path), before)
        ]
    return []


def applied(
    draft: Draft,
    rules: Whole,
    path: Path,
    before: str | None,
    pattern: str,
    blanks: Mapping[str, Any],
) -> Whole:
    """A blank that is left out takes its default. Raises CannotEdit."""
    edit = PatternEdit(path=tuple(path), before=before, pattern=pattern, blanks=blanks)
    return edit.change(draft, deepcopy(rules)).wanted


@dataclass(frozen=True, kw_only=True)
class PatternEdit(Edit):
    pattern: str
    before: str | None = None
    blanks: Any = field(default_factory=dict)

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        fitting = _fitting(draft, rules, self.path, self.before)
        fragment = next((each for each in fitting if each.name == self.pattern), None)
        if not fragment or not isinstance(self.blanks, Mapping):
            raise CannotEdit("that pattern cannot work there")
        filled = fragment.filled(self.blanks)
        before = place_before(rules, self.path, self.before)
        if fragment.pattern.goes_first and self.before is None:
            before = next(iter(value_in(rules, self.path) or ()), None)
        if fragment.pattern.goes_before_use and before is None:
            if rolled := used_where_rolled(rules, *filled.put.values()):
                return _added_to_the_roll(draft, rules, rolled, filled.put)
            before = first_use(rules, self.path, *filled.put.values())
        made = _added(draft, rules, self.path, filled.put, before)
        if filled.copy:
            made = neighbours.copied(draft, rules, self.path, filled.copy, before)
        first = next(iter(value_in(rules, self.path) or ()), None)
        _added(draft, rules, self.path, filled.ahead, first)
        _added(draft, rules, ("bout",), filled.opening, next(iter(rules.get("bout") or ()), None))
        for section, things in filled.sections.items():
            if level_at((section,)).holds:
                _added(draft, rules, (section,), things, None)
            else:
                SetEdit(path=(section,), value=things).change(draft, rules)
        return WholeChange(rules, made=made)


def _added_to_the_roll(draft: Draft, rules: Whole, rolled: Path, put: Whole) -> WholeChange:
    """`{when: tired, add: {pace: -2}}` becomes `+ (-2 if tired else 0)` in the roll of `pace`."""
    ((name, step),) = put.items()
    (amount,) = step["add"].values()
    if dice := step.get("roll"):
        amount = amount.replace(name, bracketed(amount.partition(name)[0], dice, ""))
    test = bracketed("if ", step["when"], " else")
    roll = bracketed("", value_in(rules, (*rolled, "roll")), " +")
    roll += f" + ({bracketed('', amount, ' if')} if {test} else 0)"
    changed = SetEdit(path=(*rolled, "roll"), value=roll).change(draft, rules)
    return WholeChange(changed.wanted, made=rolled)


def _added(
    draft: Draft, rules: Whole, holder: Path, things: Whole, before: str | None
) -> Path | None:
    """Returns the path of the first of them."""
    edits = (
        AddEdit(path=holder, name=n, value=value, before=before) for n, value in things.items()
    )
    made = [edit.change(draft, rules).made for edit in edits]
    return made[0] if made else None


def _fitting(draft: Draft, rules: Whole, path: Path, before: str | None) -> Iterator[Fragment]:
    candidates = [each for each in patterns() if each.holder == level_at(path).holds]
    if not candidates:
        return
    around = surroundings(rules, inherited(draft.source), path, before)
    for pattern in candidates:
        for each in around.decisions if pattern.for_each_decision else [around]:
            with suppress(Misfit):
                yield Fragment(pattern, each)
