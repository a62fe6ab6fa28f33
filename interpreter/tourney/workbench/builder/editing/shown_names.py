"""Cards show `saving_roll` as "Saving roll", so that is how a GM may type it."""

import re
from collections.abc import Iterator

from tourney.loader.steps.procedures import plain_name
from tourney.workbench.builder.whole_rules import Whole
from tourney.workbench.builder.writing.steps import StepIndex
from tourney.workbench.titles import title_of

EXPRESSIONS = ("dice", "amount", "condition")
"""The controls whose text can read names."""
_SECTIONS = ("options", "contestant", "counters", "formulas", "tables", "menus")
_QUOTED = r"""'[^']*'|"[^"]*\""""


def respelt(expression: str, rules: Whole) -> str:
    """With each name as the rules spell it: "d20 + Armor class" is `d20 + armor_class`."""
    names = set(_names(rules))
    meant = {title: name for name in sorted(names) if (title := title_of(name)) not in names}
    if not meant:
        return expression
    titles = "|".join(map(re.escape, sorted(meant, key=len, reverse=True)))
    return re.sub(rf"{_QUOTED}|\b(?:{titles})\b", lambda x: meant.get(x[0], x[0]), expression)


def _names(rules: Whole) -> Iterator[str]:
    for section in _SECTIONS:
        yield from map(plain_name, rules.get(section) or ())
    for path, step in StepIndex(rules).at.items():
        yield path[-1]
        for key in ("set", "assign"):
            if isinstance(step, dict) and isinstance(step.get(key), dict | list):
                yield from (each for each in step[key] if isinstance(each, str))
