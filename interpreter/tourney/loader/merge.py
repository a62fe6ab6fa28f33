"""Lays a house rule over the rules that it extends."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from typing import NamedTuple

from tourney.document import tree
from tourney.document.tree import Entry, Scalar, Sequence
from tourney.loader.blocks import Block
from tourney.loader.fields import field_kind
from tourney.loader.findings import Findings
from tourney.model.values import Kind, as_range, as_yes_no
from tourney.problems import Place, TourneyError, error
from tourney.spelling import closest, fold, suggest

_STEP = {"steps": "step", "first": "case", "set": "value", "add": "addition"}
# For each kind of thing, the settings that hold named things, and of what kind those are.
_HOLDS: Mapping[str, Mapping[str, str]] = {
    "file": {
        "options": "option",
        "contestant": "column",
        "requirements": "requirement",
        "tables": "table",
        "menus": "menu",
        "counters": "counter",
        "bout": "step",
        "afterwards": "step",
        "ceremony": "step",
        "tactics": "tactic",
        "tournament": "stage",
    },
    "step": _STEP,
    "case": _STEP,
    "decision": {"first": "tactic's case"},
}
# The kinds whose own lines are named things.
_LINES = {"table": "row", "menu": "menu entry", "tactic": "decision"}
_SHORTHAND = {"option": "default", "column": "default", "counter": "start", "decision": "pick"}
_PLACED = ("step", "case", "requirement", "tactic", "stage", "menu entry", "tactic's case")
_RIVALS = (("win", "lose", "out", "leave"), ("pick", "prefer", "mix"), ("repeat", "turns"))
_DIRECTIONS = ("before", "after", "remove")

Entries = dict[str, Entry]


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
        return self._thing("file", self.base, house)

    def _thing(self, kind: str, old: Entries, new: Block) -> Entries:
        entries = dict(old)
        for word in new.words("remove"):
            with self.findings.noting():
                if as_yes_no(word.text) is None:
                    self._drop(entries, word.text, word.place, f"'{new.name}' has no")
        given = {key: entry for key, entry in new.entries.items() if key not in _DIRECTIONS}
        if kind == "table" and (_has_ranges(old) or _has_ranges(given) or "columns" in given):
            entries = {key: entry for key, entry in entries.items() if key == "about"}
        for rivals in (*_RIVALS, *[("first", "pick", "prefer", "mix")] * (kind == "decision")):
            if kind not in _LINES and not given.keys().isdisjoint(rivals):
                entries = {
                    k: entry for k, entry in entries.items() if k in given or k not in rivals
                }
        if kind in _LINES:
            about = {key: given.pop(key) for key in ("about", "columns") if key in given}
            return self._named(_LINES[kind], entries, given, new.name) | about
        for key, entry in given.items():
            if held := _HOLDS.get(kind, {}).get(key):
                lines = self._named(held, _lines(entries.get(key)), _lines(entry), new.name)
                entry = Entry(entry.key, tree.Mapping(lines, entry.value.place))
            entries[key] = entry
        return entries

    def _named(self, kind: str, old: Entries, new: Entries, owner: str) -> Entries:
        entries = dict(old)
        for entry in new.values():
            with self.findings.noting(entry.key.text):
                entries = self._one(kind, entries, entry, owner, fresh=not old.keys() - {"about"})
        return entries

    def _one(self, kind: str, entries: Entries, entry: Entry, owner: str, fresh: bool) -> Entries:
        """`entries` with one of them changed, removed, moved or put in."""
        block = Block.of(entry, _SHORTHAND.get(kind, ""))
        labelled = kind in ("row", "menu entry", "tactic")
        name = next((n for n in entries if labelled and fold(n) == fold(block.name)), block.name)
        side, old = block.one_of("before", "after"), entries.get(name)
        if as_yes_no(block.text("remove")):
            self._drop(entries, name, block.place, f"there is no {kind}")
            return entries
        if old is None and not fresh:
            if kind in _PLACED and not side:
                raise self._unknown(block, kind, entries)
            if kind in ("option", "column", "counter", "table", "menu", "row", "value"):
                use = f"{owner}.{fold(name)}" if kind == "row" else name
                self.newcomers.append(Newcomer(block.key, kind, use, tuple(entries)))
        self.touched.setdefault(name, block.place)
        value = entry.value
        if kind not in ("row", "value", "addition"):
            before = Block.of(old, _SHORTHAND.get(kind, "")) if old else Block(block.key, {})
            parts = self._thing(
                kind, _typed(before) if kind in ("option", "column") else before.entries, block
            )
            if kind in ("option", "column") and "one_of" in block and "type" not in block:
                parts.pop("type", None)
            value = tree.Mapping(parts, value.place)
        entries = entries | {name: Entry(Scalar(name, block.place), value)}
        return _moved(entries, name, side, block.need(side, name), kind) if side else entries

    def _drop(self, entries: Entries, name: str, place: Place, lack: str) -> None:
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


def _typed(declared: Block) -> Entries:
    """A field's settings with its type spelt out, so that a new default cannot change it."""
    with suppress(TourneyError):
        if declared.name != "tactic" and (kind := field_kind(declared)) is not Kind.LABEL:
            stated = Entry(Scalar("type", declared.place), Scalar(kind, declared.place))
            return {"type": stated} | declared.entries
    return declared.entries


def _lines(entry: Entry | None) -> Entries:
    return entry.value.entries if entry and isinstance(entry.value, tree.Mapping) else {}


def _has_ranges(rows: Entries) -> bool:
    with suppress(TourneyError):
        return any(as_range(key.text, key.place) for key, _ in rows.values())
    return True


def _paths(entries: Entries, above: tuple[str, ...] = ()) -> Iterator[tuple[str, ...]]:
    """The way to every step and case."""
    for name, entry in entries.items():
        if len(above) % 2 == 0 and name not in ("bout", "afterwards", "ceremony", "steps", "first"):
            continue
        if len(above) % 2:
            yield (*above, name)
        yield from _paths(_lines(entry), (*above, name))


def _words(entry: Entry) -> Iterator[str]:
    """The names and labels that may have been declared in it."""
    key, value = entry
    yield key.text
    if isinstance(value, Sequence):
        yield from (item.text for item in value.items if isinstance(item, Scalar))
    for line in _lines(entry).values():
        yield from _words(line)
