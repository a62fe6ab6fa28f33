"""The names that a house rule adds, so that one which nothing uses can be reported as a typo."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.source.item_kinds import MERGE_KEYS, WITH_PARAMETERS
from tourney.loader.step_paths import SECTIONS, Entries, lines_of
from tourney.loader.steps.procedures import group_name, plain_name
from tourney.loader.steps.verbs import every_block, given_names
from tourney.model.entrants import BUILT_IN_COLUMNS
from tourney.problems import Place
from tourney.spelling import fold
from tourney.syntax.yaml.tree import Scalar

_DECLARED = ("option", "column", "counter", "table", "menu")


class AddedName(NamedTuple):
    """A name that a house rule adds. If nothing uses it, it may be a typo for one of `others`."""

    key: Scalar
    kind: str
    use: str
    """What `Scope.used` holds if a rule uses it."""
    others: tuple[str, ...]
    is_described: bool = False
    """Whether it has an `about`, as a thing that is meant to be new has."""


class AddedNames:
    def __init__(self, base: Entries) -> None:
        self._base = base

    def of_item(
        self, kind: str, new: Block, entries: Entries, owner: str, known: bool
    ) -> Iterator[AddedName]:
        """The names that the item `new` adds to the inherited `entries`."""
        name, inherits_nothing = new.name, entries.keys() <= {"about"}
        if kind == "menu entry" and not inherits_nothing:
            data = {key: None for entry in entries.values() for key in lines_of(entry)}
            for key, _ in new.entries.values():
                if key.text not in (*data, *MERGE_KEYS, "also", "about", "copies"):
                    yield AddedName(key, "menu setting", f"{owner}.{key.text}", (*data, "also"))
        elif kind == "row" and not inherits_nothing and not known:
            yield AddedName(new.key, kind, f"{owner}.{fold(name)}", tuple(entries))
        elif kind == "value" and name not in self._values:
            yield AddedName(new.key, kind, name, self._values)
        elif kind in WITH_PARAMETERS and not known:
            name = plain_name(name)
            use = group_name(name) if kind == "procedure" else name
            others = tuple(map(plain_name, entries))
            yield AddedName(Scalar(name, new.place), kind, use, others, "about" in new)
        elif kind in _DECLARED and not known and name not in BUILT_IN_COLUMNS:
            others = (*entries, "tactic") if kind == "column" else tuple(entries)
            yield AddedName(new.key, kind, name, others, "about" in new)

    @cached_property
    def _values(self) -> tuple[str, ...]:
        """The counters and values of the base rules, which a `set` can change."""
        top = Block(Scalar("", Place("")), self._base)
        steps = every_block(
            [b for section in (*SECTIONS, "procedures") for b in top.blocks(section)]
        )
        made = (name.text for step in steps for name in given_names(step))
        return (*lines_of(self._base.get("counters")), *made)
