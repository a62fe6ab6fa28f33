"""The kinds of item in a rule file, and how a house rule may change each.

Merging, mixing and the builder all go by these tables.
"""

from collections.abc import Mapping
from contextlib import suppress

from tourney.loader.blocks import Block
from tourney.loader.sections.fields import field_kind
from tourney.loader.step_paths import Entries, lines_of
from tourney.model.values import Kind, as_range
from tourney.problems import TourneyError
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.tree import KeyValue, Scalar

_STEP = {"steps": "step", "first": "case", "formulas": "value", "set": "value", "add": "addition"}
# For each kind of item, the settings that hold a collection, and the kind of the items in it.
HOLDS: Mapping[str, Mapping[str, str]] = {
    "file": {
        "options": "option",
        "contestant": "column",
        "requirements": "requirement",
        "tables": "table",
        "menus": "menu",
        "counters": "counter",
        "formulas": "formula",
        "procedures": "procedure",
        "bout": "step",
        "afterwards": "step",
        "ceremony": "step",
        "tactics": "tactic",
        "tournament": "stage",
        "contests": "contest",
    },
    "procedure": {"steps": "step"},
    "step": _STEP,
    "case": _STEP,
    "stage": {"options": "stage option"},
    "contest": {"options": "stage option"},
    "decision": {"first": "tactic's case"},
}
# The kinds of item that are themselves a collection, and the kind of the items in it.
COLLECTIONS = {"table": "row", "menu": "menu entry", "tactic": "decision"}
# The setting that a bare value stands for: the option `tilts: 3` is `tilts: {default: 3}`.
SHORTHAND = {
    "option": "default",
    "column": "default",
    "counter": "start",
    "formula": "is",
    "decision": "pick",
    "contest": "rules",
}
# The kinds whose order matters, so that a new one must have a `before` or an `after`.
ORDERED = (
    "step",
    "case",
    "requirement",
    "tactic",
    "stage",
    "menu entry",
    "tactic's case",
    "contest",
)
# Settings that exclude each other. Giving one removes any other that is inherited.
RIVALS = (
    ("win", "lose", "out", "leave", "end"),
    ("roll", "reroll", "draw"),
    ("pick", "prefer", "mix"),
    ("repeat", "turns"),
    ("choose", "take", "draw"),
    ("steps", "do"),
    ("who", "everyone"),
)
OWN_RIVALS = {
    "decision": ("first", "pick", "prefer", "mix"),
    "counter": ("holds", "one_of", "type"),
}
# The kinds whose name may be followed by parameters: `bonus(score)` is the formula `bonus`.
WITH_PARAMETERS = ("formula", "procedure")
# The kinds that are one line, which a house rule replaces whole.
ONE_LINE = ("row", "value", "addition", "stage option", "part")
# The settings that speak to the merge, and are no part of the merged rules.
MERGE_KEYS = ("before", "after", "remove")


def formulas_as_set(step: Entries) -> Entries:
    """A step's settings, with its `formulas` moved under its `set`."""
    if "formulas" not in step:
        return step
    key, value = step["formulas"]
    both = tree.Mapping(lines_of(step["formulas"]) | lines_of(step.get("set")), value.place)
    rest = {name: line for name, line in step.items() if name != "formulas"}
    return rest | {"set": KeyValue(Scalar("set", key.place), both)}


def with_type(declared: Block) -> Entries:
    """A field's settings with its type spelt out, so that a new default cannot change it."""
    with suppress(TourneyError):
        if declared.name != "tactic" and (kind := field_kind(declared)) is not Kind.LABEL:
            stated = KeyValue(Scalar("type", declared.place), Scalar(kind, declared.place))
            return {"type": stated} | declared.entries
    return declared.entries


def has_ranges(rows: Entries) -> bool:
    with suppress(TourneyError):
        return any(as_range(key.text, key.place) for key, _ in rows.values())
    return True
