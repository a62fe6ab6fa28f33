"""Lays a house rule over the rules that it extends."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.findings import Findings
from tourney.loader.sections.fields import field_kind
from tourney.loader.sections.own_words import without_stale_words
from tourney.loader.source.descriptions import without_stale_descriptions
from tourney.loader.steps.steps import every_block, given_names
from tourney.model.entrants import BUILT_IN_COLUMNS
from tourney.model.values import Kind, as_range, as_yes_no
from tourney.problems import Place, TourneyError, error
from tourney.spelling import closest, fold, suggest
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.tree import KeyValue, Scalar, Sequence

_STEP = {"steps": "step", "first": "case", "formulas": "value", "set": "value", "add": "addition"}
# For each kind of thing, the settings that hold named things, and of what kind those are.
HOLDS: Mapping[str, Mapping[str, str]] = {
    "file": {
        "options": "option",
        "contestant": "column",
        "requirements": "requirement",
        "tables": "table",
        "menus": "menu",
        "counters": "counter",
        "formulas": "formula",
        "bout": "step",
        "afterwards": "step",
        "ceremony": "step",
        "tactics": "tactic",
        "tournament": "stage",
        "contests": "contest",
    },
    "step": _STEP,
    "case": _STEP,
    "stage": {"options": "stage option"},
    "contest": {"options": "stage option"},
    "decision": {"first": "tactic's case"},
}
# The kinds whose own lines are named things.
_LINES = {"table": "row", "menu": "menu entry", "tactic": "decision"}
SHORTHAND = {
    "option": "default",
    "column": "default",
    "counter": "start",
    "formula": "is",
    "decision": "pick",
    "contest": "rules",
}
_PLACED = (
    "step",
    "case",
    "requirement",
    "tactic",
    "stage",
    "menu entry",
    "tactic's case",
    "contest",
)
_RIVALS = (
    ("win", "lose", "out", "leave", "end"),
    ("roll", "reroll"),
    ("pick", "prefer", "mix"),
    ("repeat", "turns"),
)
_DECLARED = ("option", "column", "counter", "table", "menu", "formula")
_SECTIONS = ("bout", "afterwards", "ceremony")
_DIRECTIONS = ("before", "after", "remove")

Entries = dict[str, KeyValue]


class Newcomer(NamedTuple):
    """A name that a house rule brings in. If nothing uses it, it was a slip for one of `others`."""

    key: Scalar
    kind: str
    use: str
    others: tuple[str, ...]


@dataclass
class Merger:
    findings: Findings
    base: Entries
    newcomers: list[Newcomer] = field(default_factory=list)
    touched: dict[str, Place] = field(default_factory=dict)
    """Each name that the house rule changes or takes away, and where it does so."""

    def merged(self, house: Block) -> Entries:
        entries = self._thing("file", self.base, house)
        entries = without_stale_words(self.base, entries, self.findings)
        return without_stale_descriptions(self.base, entries)

    def _without(self, old: Entries, new: Block) -> Entries:
        entries = dict(old)
        for word in new.words("remove"):
            if word.text in ("about", "explain") and word.text not in entries:
                # Such words go by themselves when they are stale, so they may be gone already.
                continue
            with self.findings.noting():
                if word.text in entries or (as_yes_no(word.text) is None and word.text):
                    self._drop(entries, word.text, word.place, f"'{new.name}' has no")
                elif as_yes_no(word.text):
                    hint = f"list what is to go, as in  remove: {next(iter(old), 'its_name')}"
                    raise error("bad-value", "this does not say what to remove", word.place, hint)
        return entries

    def _thing(self, kind: str, old: Entries, new: Block) -> Entries:
        entries = self._without(_as_values(old, new) if kind in ("step", "case") else old, new)
        given = {key: entry for key, entry in new.entries.items() if key not in _DIRECTIONS}
        rows = given.keys() - {"about"} if kind == "table" else ()
        if rows and (_has_ranges(old) or _has_ranges(given) or "columns" in given):
            entries = {key: entry for key, entry in entries.items() if key == "about"}
        for rivals in (*_RIVALS, *[("first", "pick", "prefer", "mix")] * (kind == "decision")):
            if kind not in _LINES and not given.keys().isdisjoint(rivals):
                entries = {
                    k: entry for k, entry in entries.items() if k in given or k not in rivals
                }
        if kind in ("step", "case") and _drops_its_roll(old, entries | given):
            # What the table was to be asked for was that roll.
            entries.pop("ask", None)
        if kind in _LINES:
            about = {key: given.pop(key) for key in ("about", "columns") if key in given}
            return self._named(_LINES[kind], entries, given, new.name) | about
        for key, entry in given.items():
            if held := HOLDS.get(kind, {}).get(key):
                kept = self._without(_lines(entries.get(key)), Block(entry.key, _lines(entry)))
                changes = {name: line for name, line in _lines(entry).items() if name != "remove"}
                lines = self._named(held, kept, changes, new.name)
                entry = KeyValue(entry.key, tree.Mapping(lines, entry.value.place))
            entries[key] = entry
        return entries

    def _named(self, kind: str, old: Entries, new: Entries, owner: str) -> Entries:
        entries, fresh = dict(old), False
        labels = {fold(n): n for n in old} if kind in ("row", "menu entry", "tactic") else {}
        for entry in new.values():
            fresh = fresh or entries.keys() <= {"about"}
            block = Block.of(entry, SHORTHAND.get(kind, ""))
            name = labels.get(fold(block.name), block.name)
            with self.findings.noting(block.name):
                entries = self._one(kind, entries, name, entry, fresh)
                if self.base and name in entries:
                    self.newcomers += self._brought_in(kind, block, old, owner, name in old)
        return entries

    def _one(self, kind: str, entries: Entries, name: str, entry: KeyValue, fresh: bool) -> Entries:
        """`entries` with one of them changed, removed, moved or put in."""
        block = Block.of(entry, SHORTHAND.get(kind, ""))
        side, old = block.one_of("before", "after"), entries.get(name)
        if as_yes_no(block.text("remove")):
            self._drop(entries, name, block.place, f"there is no {kind}")
            return entries
        if old is None and not fresh and kind in _PLACED and not side:
            raise self._unknown(block, kind, entries)
        self.touched.setdefault(name, block.place)
        value = entry.value
        if kind not in ("row", "value", "addition", "stage option"):
            before = Block.of(old, SHORTHAND.get(kind, "")) if old else Block(block.key, {})
            parts = self._thing(
                kind, with_type(before) if kind in ("option", "column") else before.entries, block
            )
            if kind in ("option", "column") and "one_of" in block and "type" not in block:
                parts.pop("type", None)
            value = tree.Mapping(parts, value.place)
        entries[name] = KeyValue(Scalar(name, block.place), value)
        return _moved(entries, name, side, block.need(side, name), kind) if side else entries

    def _brought_in(
        self, kind: str, new: Block, entries: Entries, owner: str, known: bool
    ) -> Iterator[Newcomer]:
        name, fresh = new.name, entries.keys() <= {"about"}
        if kind == "menu entry" and not fresh:
            data = {key: None for entry in entries.values() for key in _lines(entry)}
            for key, _ in new.entries.values():
                if key.text not in (*data, *_DIRECTIONS, "also", "about"):
                    yield Newcomer(key, "menu setting", f"{owner}.{key.text}", (*data, "also"))
        elif kind == "row" and not fresh and not known:
            yield Newcomer(new.key, kind, f"{owner}.{fold(name)}", tuple(entries))
        elif kind == "value" and name not in self._values:
            yield Newcomer(new.key, kind, name, self._values)
        elif kind in _DECLARED and not known and name not in BUILT_IN_COLUMNS:
            yield Newcomer(new.key, kind, name, (*entries, *["tactic"] * (kind == "column")))

    @cached_property
    def _values(self) -> tuple[str, ...]:
        """The names that `set` can change without making a new one."""
        top = Block(Scalar("", Place("")), self.base)
        steps = every_block([step for section in _SECTIONS for step in top.blocks(section)])
        made = (name.text for step in steps for name in given_names(step))
        return (*_lines(self.base.get("counters")), *made)

    def _drop(self, entries: Entries, name: str, place: Place, lack: str) -> None:
        name = name if name in entries else {fold(n): n for n in entries}.get(fold(name), name)
        if name not in entries:
            hint = self._elsewhere(name) or suggest(name, entries)
            raise error("unknown-name", f"{lack} '{name}' to remove", place, hint)
        self.touched |= dict.fromkeys(_words(entries.pop(name)), place)

    def _unknown(self, block: Block, kind: str, entries: Entries) -> TourneyError:
        last = [name for name in entries if name != "about"][-1]
        hint = f"if it is a new {kind}, say where it goes, as in  after: {last}"
        if meant := closest(block.name, entries):
            hint = f"did you mean '{meant}'?\n{hint}"
        message = f"the rules that this file extends have no {kind} called '{block.name}' here"
        return error("unknown-name", message, block.place, self._elsewhere(block.name) or hint)

    def _elsewhere(self, name: str) -> str:
        path = next((path for path in _paths(self.base) if path[-1] == name), None)
        return (
            f"there is one under {' > '.join(path[:-1])}: indent it in the same way" if path else ""
        )


def _moved(entries: Entries, name: str, side: str, anchor: Scalar, kind: str) -> Entries:
    order = [other for other in entries if other != name]
    if anchor.text not in order:
        message = f"there is no {kind} called '{anchor.text}' here for '{name}' to go {side}"
        raise error("unknown-name", message, anchor.place, suggest(anchor.text, order))
    order.insert(order.index(anchor.text) + (side == "after"), name)
    return {other: entries[other] for other in order}


def _drops_its_roll(old: Entries, new: Entries) -> bool:
    return "roll" in old and new.keys().isdisjoint(("roll", "reroll", "choose", "assign"))


def _as_values(old: Entries, new: Block) -> Entries:
    """A house rule may treat a step's formulas as lines of its `set`. They are then just that."""
    lines = _lines(new.entries.get("set"))
    named = {*lines, *(word.text for word in Block(new.key, lines).words("remove"))}
    formulas = _lines(old.get("formulas"))
    if not formulas or (
        named.isdisjoint(formulas) and "set" not in (w.text for w in new.words("remove"))
    ):
        return old
    key, value = old["formulas"]
    both = tree.Mapping(formulas | _lines(old.get("set")), value.place)
    rest = {name: entry for name, entry in old.items() if name != "formulas"}
    return rest | {"set": KeyValue(Scalar("set", key.place), both)}


def with_type(declared: Block) -> Entries:
    """A field's settings with its type spelt out, so that a new default cannot change it."""
    with suppress(TourneyError):
        if declared.name != "tactic" and (kind := field_kind(declared)) is not Kind.LABEL:
            stated = KeyValue(Scalar("type", declared.place), Scalar(kind, declared.place))
            return {"type": stated} | declared.entries
    return declared.entries


def _lines(entry: KeyValue | None) -> Entries:
    return entry.value.entries if entry and isinstance(entry.value, tree.Mapping) else {}


def _has_ranges(rows: Entries) -> bool:
    with suppress(TourneyError):
        return any(as_range(key.text, key.place) for key, _ in rows.values())
    return True


def _paths(entries: Entries, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The way to every step and case."""
    for name, entry in entries.items():
        if len(above) % 2 == 0 and name not in (*_SECTIONS, "steps", "first"):
            continue
        if len(above) % 2:
            yield (*above, name)
        yield from _paths(_lines(entry), (*above, name))


def _words(entry: KeyValue) -> Iterator[str]:
    """The names and labels that may have been declared in it."""
    key, value = entry
    yield key.text
    if isinstance(value, Sequence):
        yield from (item.text for item in value.items if isinstance(item, Scalar))
    for line in _lines(entry).values():
        yield from _words(line)
