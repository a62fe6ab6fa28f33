"""The name that a new thing gets, from the one that was typed: "Low blow" is `low_blow`."""

import re
from collections.abc import Iterable
from itertools import count

from tourney.loader.expressions.scope import check_name
from tourney.loader.source.item_kinds import WITH_PARAMETERS
from tourney.loader.steps.procedures import plain_name
from tourney.problems import Place, TourneyError
from tourney.spelling import fold
from tourney.syntax.yaml.editing import CannotEdit, value_in
from tourney.syntax.yaml.tree import Scalar
from tourney.workbench.builder.whole_rules import STEP_KINDS, Path, Whole, inherited, level_at
from tourney.workbench.builder.writing.steps import StepIndex
from tourney.workbench.drafts import Draft

_RESERVED = ("about", "before", "after", "remove", "columns")
_READ_BY_RULES = {
    "options": "option",
    "contestant": "column",
    "counters": "counter",
    "tables": "table",
    "menus": "menu",
    "formulas": "formula",
}
"""These share their names with each other, and with the steps."""
_NAMED_AFTER_ANOTHER = ("", "decision", "stage option", "addition")
"""Such a name points at something else, so no other name would do."""


def free_name(draft: Draft, rules: Whole, holder: Path, typed: str) -> str:
    kind, name = level_at(holder).holds, " ".join(typed.split())
    taken = [*(value_in(rules, holder) or ()), *_RESERVED]
    is_label = kind == "row" and name[:1].isalpha()
    if (
        kind in _NAMED_AFTER_ANOTHER
        or (kind == "row" and not is_label)
        or (kind == "value" and "." in name)
    ):
        if not name:
            raise CannotEdit("it needs a name")
        if name in taken:
            raise CannotEdit(f"it has a {'row' if kind == 'row' else 'line'} '{name}' already")
        return name
    if is_label or (kind == "menu entry" and name[:1].isdigit()):
        return unused(name, taken)
    is_put_back = name in (value_in(inherited(draft.source), holder) or ())
    if kind in (*STEP_KINDS, *_READ_BY_RULES.values()) and not is_put_back:
        taken += (path[-1] for path in StepIndex(rules).at)
        taken += (each for section in _READ_BY_RULES for each in rules.get(section) or ())
    word = plain_name(name) if kind in WITH_PARAMETERS else name
    parameters = name[len(word) :].strip()
    return (
        unused(word if is_put_back else one_word(word, kind), map(plain_name, taken)) + parameters
    )


def one_word(typed: str, kind: str) -> str:
    """The name of its `kind` stands in for a name that is missing, and mends one that cannot be."""
    name = typed.strip()
    if not re.fullmatch(r"\w+", name) or name.istitle():
        name = "_".join(re.findall(r"\w+", re.sub("['’]", "", name.lower())))
    try:
        check_name(Scalar(name, Place("")))
    except TourneyError:
        return f"{kind.split()[-1]}_{name}".rstrip("_")
    return name


def unused(name: str, taken: Iterable[str]) -> str:
    folded = set(map(fold, taken))
    numbered = (f"{name}_{n}" if n > 1 else name for n in count(1))
    return next(each for each in numbered if fold(each) not in folded)
