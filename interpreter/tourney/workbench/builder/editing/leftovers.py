"""The dials, columns and counters that a blank contest came with, once no step uses them."""

from functools import cache

from tourney.model.ruleset import POINTS
from tourney.syntax.yaml.editing import value_at, value_in
from tourney.workbench.builder.whole_rules import STEP_KINDS, Path, Whole, level_at
from tourney.workbench.drafts import Draft
from tourney.workbench.start.opening import BLANKS, blank

_SECTIONS = ("options", "contestant", "counters")


def left_by(step: Path, draft: Draft, rules: Whole) -> list[Path]:
    """Those that are used only by this step, or within it."""
    from tourney.workbench.builder.editing.renaming import uses

    if draft.source.parent or level_at(step).kind not in STEP_KINDS:
        return []
    found = []
    for path in _from_a_blank(rules):
        users = uses(draft, rules, path)
        if users and all(tuple(each[: len(step)]) == step for each in users):
            found.append(path)
    return found


def _from_a_blank(rules: Whole) -> list[Path]:
    """A dial may have been turned. Any other change makes a thing the GM's own."""

    def is_untouched(path: Path, given: Whole) -> bool:
        now = value_in(rules, path)
        if path[0] == "options" and isinstance(now, dict):
            now = now | {"default": given["default"]}
        return bool(now == given)

    return [path for path, given in _parts_of_blanks().items() if is_untouched(path, given)]


@cache
def _parts_of_blanks() -> dict[Path, Whole]:
    return {
        (section, name): part
        for rules in (value_at(blank(name), []) for name in BLANKS)
        for section in _SECTIONS
        for name, part in rules[section].items()
        if name != POINTS
    }
