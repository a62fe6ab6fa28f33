"""Finds each problem's place in the builder, where there are cards and no lines."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import value_in
from tourney.workbench.builder.editing.thrown_amounts import can_be_rolled
from tourney.workbench.builder.keys import Control, keys_along, rule_file
from tourney.workbench.builder.whole_rules import STEP_KINDS, Path, level_at, whole
from tourney.workbench.drafts import Draft
from tourney.workbench.titles import title_of

_OF_THE_TEXT = re.compile(r"\bindent|margin|\bquotes\b|  \w+: |\w: [\[{]|'\w+:'|'before'")
_OF_SPELLING = re.compile("^did you mean|^nothing here is called")
_NOT_INHERITED = "the rules that this file extends have no"
_LINE_NUMBER = re.compile(r",? at \S+:\d+(:\d+)?")
_CUT_SHORT = re.compile(r"([-+*/<>=(,.$]|\(\)|\b(and|or|not|if|else|in|from|of|to))\s*$")
_Spot = tuple[str, tuple[int, int], Path]
"""A file, a line and column in it, and the path of what is written there."""


def placed(draft: Draft, problems: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    """The problems of a reply. Each gains a `card`, which is None if it lies in no card."""
    if not problems:
        return []
    rules, places = whole(draft.source), list(_places(draft.source.top.entries, ()))
    found = []
    for problem in problems:
        path, is_exact = _written_at(places, problem)
        if "rule" in problem and (path[:1] == ("extends",) or not is_exact):
            # The change has no field of its own to mark, so the rule that it breaks is marked.
            path = _written_at(places, problem["rule"])[0] or path
        if not keys_along(path) and problem["code"] == "missing" and not rules.get("bout"):
            path = ("bout",)
        found.append(problem | {"card": _card(rules, path, problem) if keys_along(path) else None})
    return found


def _written_at(places: Sequence[_Spot], place: dict[str, Any]) -> tuple[Path, bool]:
    """The last thing to begin at or before that place, and whether it begins just there."""
    file, at = place["file"], (place["line"], place["column"])
    earlier = [(start, path) for name, start, path in places if name == file and start <= at]
    start, path = max(earlier, key=lambda each: (each[0], len(each[1])), default=(None, ()))
    return path, start == at


def _places(entries: Any, path: Path) -> Iterator[_Spot]:
    for name, (key, node) in entries.items():
        inner = (*path, name)
        nodes = [(inner, key)] if isinstance(node, tree.Mapping) else [(inner, key), (inner, node)]
        if isinstance(node, tree.Sequence):
            nodes += (((*inner, str(n)), item) for n, item in enumerate(node.items))
        for at, each in nodes:
            yield each.place.file, (each.place.line, each.place.column), at
        if isinstance(node, tree.Mapping):
            yield from _places(node.entries, inner)


def _card(rules: Any, path: Path, problem: dict[str, Any]) -> dict[str, Any]:
    keys = keys_along(path)
    names = [n for n, key in enumerate(keys[:-1], 1) if key.control is Control.CARDS]
    value = value_in(rules, path)
    is_begun = isinstance(value, str) and (not value or bool(_CUT_SHORT.search(value)))
    is_lacking = problem["code"] == "missing" or _is_blank(value)
    is_unfinished = problem["severity"] == "error" and (is_begun or is_lacking)
    owner = keys[names[-1]] if names else rule_file()
    cards = [path[n] for n in names]

    def in_cards_words(words: str) -> str:
        """A word that is unknown, or is offered in its place, stays as it is typed."""
        if _OF_SPELLING.search(words):
            return words
        for name in cards:
            words = words.replace(f"'{name}'", f"“{title_of(name)}”")
        return owner.in_titles(words)

    message = in_cards_words(problem["message"])
    hints = [in_cards_words(x) for x in problem["hint"].split("\n") if not _OF_THE_TEXT.search(x)]
    if names == [1] and message.startswith(_NOT_INHERITED):
        # The loader takes it for a slip of the pen, until a rule reads it.
        message, is_unfinished = f"still to use: no rule reads this {owner.title.lower()} yet", True
        hints = [line for line in hints if line.startswith("did you mean")]
    elif problem["code"] == "dice-outside-roll" and can_be_rolled(rules, path):
        message, hints, is_unfinished = "press Enter in its box to make these dice a roll", [], True
    elif problem["code"] == "dice-outside-roll" and names:
        hints = _way_to_roll(path[: names[-1] + 1]) or hints
    elif is_unfinished:
        message, hints = ("still to fill in" if is_begun else f"still to fill in: {message}"), []
    return {
        "path": path,
        "part": keys[0].part,
        "title": title_of(path[names[-1]]) if names else keys[0].title,
        "message": _LINE_NUMBER.sub("", message),
        "hint": "\n".join(hints),
        "is_unfinished": is_unfinished,
    }


def _way_to_roll(card: Path) -> list[str]:
    """What to press, for dice that are typed in a field of a step or a case."""
    kind = level_at(card).kind
    if kind not in STEP_KINDS:
        return []
    press = "press “Add one above…”, make a step" if kind == "step" else "add an earlier step"
    return [f"{press} with a “Roll” and put the dice there; then pick that step here instead"]


def _is_blank(value: Any) -> bool:
    return all(map(_is_blank, value.values())) if isinstance(value, dict) else value in ("", [])
