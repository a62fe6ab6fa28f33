"""What the builder looks up only when a GM reaches for it: picks, patterns, and a thing's uses."""

from collections.abc import Iterable
from contextlib import suppress
from typing import Any

from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.workbench.builder.editing import grid_columns, leftovers
from tourney.workbench.builder.editing.renaming import uses
from tourney.workbench.builder.keys import Control, key_at, keys_along
from tourney.workbench.builder.patterns.patterns import offered
from tourney.workbench.builder.picking.names import Picks, in_scope
from tourney.workbench.builder.picking.picks import HAPPENED, Pick
from tourney.workbench.builder.whole_rules import Path, Whole, whole
from tourney.workbench.builder.writing.steps import StepIndex
from tourney.workbench.drafts import Draft
from tourney.workbench.titles import title_of, with_initials

_DICE, _COMPARISONS, _JOINING = "Dice", "Comparisons", "Joining words"
_SELDOM_WANTED = (HAPPENED, "Yes or no", "Functions", _JOINING, _COMPARISONS)
_OF_A_NAME = ("natural", "took", "given", "highest_die", "lowest_die")
_OF_NUMBERS = ("floor", "ceil", "round", "abs", "clamp", "remainder", "average")
_LEAVES = {_JOINING: _OF_A_NAME, _COMPARISONS: (*_OF_A_NAME, *_OF_NUMBERS)}


def picks_for(draft: Draft, path: Path) -> list[dict[str, Any]]:
    """What is in scope, after any of the schema's examples that are not among it.

    A group that `joins` goes between two values. One that `follows` is what is likely after one.
    It `leaves` the brackets of the functions that could not hold it.
    """
    key, groups = key_at(path), _in_scope(draft, path)
    control = key.control if key else None
    groups.sort(key=lambda group: (group.title != _DICE, group.title in _SELDOM_WANTED))
    known = {pick.text for group in groups for pick in group.picks}
    examples = key.examples if key and control is not Control.FILE else ()
    groups.insert(0, _named("Such as", (each for each in examples if each not in known)))
    return [
        {
            "title": title,
            "picks": [(with_initials(label), text, about) for label, text, about in picks],
            "joins": title in (_COMPARISONS, _JOINING),
            "leaves": _LEAVES.get(title, ()),
            "follows": title == _JOINING or (title, control) == (_COMPARISONS, Control.CONDITION),
        }
        for title, picks in groups
        if picks
    ]


def _in_scope(draft: Draft, path: Path) -> list[Picks]:
    """With the names that are no part of any rule, and so are not the loader's to judge."""
    match path:
        case ("contests",):
            files = in_scope(draft, (*path, "", "rules"))
            return [each for each in files if each.title != "Add-ons"]
        case ("examples", _, "expect" | "chances"):
            return [
                _named("Those who are given", value_in(whole(draft.source), (*path[:2], "given")))
            ]
        case ("examples", _, "given" | "expect" | "chances", _):
            return _of_a_contestant(whole(draft.source), path[2])
    return in_scope(draft, path)


def _of_a_contestant(rules: Whole, key: str) -> list[Picks]:
    """What an example can give a contestant, or expect of one."""
    steps = _named("Steps", (path[-1] for path in StepIndex(rules).at))
    counters = _named("Counters", rules.get("counters"))
    if key == "given":
        return [steps, _named("Columns", rules.get("contestant")), counters]
    endings = (
        ("won", "drew", "out", "place") if key == "expect" else ("won", "lost", "drawn", "out")
    )
    return [_named("How it ends", endings), steps, *([counters] if key == "expect" else [])]


def _named(title: str, names: Iterable[str] | None) -> Picks:
    return Picks(title, [Pick(title_of(name), name) for name in names or ()])


def patterns_for(draft: Draft, path: Path, before: str | None) -> list[dict[str, Any]]:
    """Those that can work in the holder at `path`, in titled groups."""
    groups: dict[str, list[dict[str, Any]]] = {}
    for each in offered(draft, path, before):
        blanks = [blank._asdict() for blank in each.blanks]
        groups.setdefault(each.group, []).append(each._asdict() | {"blanks": blanks})
    return [{"title": title, "choices": choices} for title, choices in groups.items()]


def users_of(draft: Draft, path: Path) -> list[str]:
    """Each use in words, such as: The step “Brace”."""
    rules = whole(draft.source)
    if grid_columns.are_at(path[:-1]):
        with suppress(CannotEdit):
            path = grid_columns.declared_at(rules, path)
    return list(dict.fromkeys(_in_words(tuple(each)) for each in uses(draft, rules, path)))


def leftovers_of(draft: Draft, path: Path) -> list[str]:
    """The titles of what would be removed along with it."""
    return [title_of(each[-1]) for each in leftovers.left_by(path, draft, whole(draft.source))]


def _in_words(path: Path) -> str:
    keys = keys_along(path)
    cards = [n for n, key in enumerate(keys[:-1], 1) if key.control is Control.CARDS]
    if not cards:
        return keys[0].title
    card = keys[cards[-1]]
    return f"The {card.title.lower()} “{title_of(path[cards[-1]])}”"
