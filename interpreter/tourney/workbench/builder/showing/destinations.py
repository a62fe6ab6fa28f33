"""Where a step or a case can be moved to, other than up and down."""

from collections.abc import Iterator
from typing import Any

from tourney.syntax.yaml.editing import value_in
from tourney.workbench.builder.keys import key_at, rule_file
from tourney.workbench.builder.whole_rules import STEP_KINDS, Path, Whole, level_at
from tourney.workbench.titles import title_of


def destinations(rules: Whole, path: Path) -> list[dict[str, Any]]:
    """Each has a title, and a move's `into` and `before`. The step lands near where it was."""
    if level_at(path).kind not in STEP_KINDS:
        return []
    found, is_later = [], False
    for holder in _holders(rules, ()):
        if holder[: len(path)] == path:
            is_later = True
        elif holder != path[:-1] and _is_a_holder(rules, holder):
            found.append(_destination(rules, path, holder, is_later))
    return sorted(found, key=lambda each: not each["is_outward"])


def _holders(values: Any, path: Path) -> Iterator[Path]:
    """Every place that could hold steps or cases, in the order of the rules."""
    level = level_at(path)
    if level.holds in STEP_KINDS:
        yield path
    keys = list(values or ())
    if level.kind in (*STEP_KINDS, "procedure"):
        keys = ["first", "steps"]
    elif level.kind == "file":
        keys = ["bout", "afterwards", "ceremony", "procedures"]
    for key in keys:
        yield from _holders((values or {}).get(key), (*path, key))


def _is_a_holder(rules: Whole, path: Path) -> bool:
    if not (owner := key_at(path[:-1])):
        return True
    return any(key.name == path[-1] for key in owner.holders(value_in(rules, path[:-1]) or {}))


def _destination(rules: Whole, path: Path, holder: Path, is_later: bool) -> dict[str, Any]:
    names, is_outward = list(value_in(rules, holder) or ()), path[: len(holder)] == holder
    if is_outward:
        around = path[len(holder)]
        title, following = f"Out of {title_of(around)}", names[names.index(around) + 1 :]
    else:
        title, following = _title(holder), names if is_later else []
    before = following[0] if following else None
    return {"title": title, "into": holder, "before": before, "is_outward": is_outward}


def _title(holder: Path) -> str:
    if len(holder) == 1:
        return rule_file().settings[holder[0]].title
    owner = title_of(holder[-2])
    return f"Among the cases of {owner}" if holder[-1] == "first" else f"Into {owner}"
