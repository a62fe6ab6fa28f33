"""Mixes several versions of some rules, each of which is a house rule already merged into its base.

    base                   one                    other                  mixed
    tilts: 2               tilts: 3               tilts: 2               tilts: 3
    hit: {when: a > 9}     hit: {when: a > 9}     hit: {when: a > 7}     hit: {when: a > 7}
    cap: 10                cap: 15                cap: 12                a `Clash`

What only one of them has changed is taken from that one. What several have changed is mixed in the
same way one level down, as far as `merge.py` would go. Where that is not possible, they clash.
"""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tourney.loader.sections.own_words import PRESENTATION, spelling
from tourney.loader.source.item_kinds import (
    COLLECTIONS,
    HOLDS,
    ONE_LINE,
    ORDERED,
    OWN_RIVALS,
    RIVALS,
    WITH_PARAMETERS,
    formulas_as_set,
    has_ranges,
)
from tourney.loader.source.mix_order import Spot, arranged, spots
from tourney.loader.step_paths import Entries, lines_of
from tourney.loader.steps.procedures import plain_name
from tourney.problems import Place
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.tree import KeyValue, Scalar

_WORDS = ("about", "explain")
_IN_COLLECTIONS = tuple(COLLECTIONS.values())
_TOKEN = re.compile(r"\w+|\S")


@frozen(eq=False)
class Author:
    """One of the house rules, with any beneath it that the others do not share."""

    place: Place
    files: Collection[str]
    touched: Mapping[str, Place]
    spots: Mapping[str, Spot]
    """Each `before` and `after` that it wrote."""


class Version(NamedTuple):
    author: Author
    entry: KeyValue | None

    def place(self, name: str) -> Place:
        """Where its author changed or removed the thing called `name`."""
        if self.entry and self.entry.key.place.file in self.author.files:
            return self.entry.key.place
        return self.author.touched.get(name, self.author.place)


_Deeper = Callable[[Sequence[Version]], Entries | None]
"""Mixes what is inside a thing, or gives None if that can only be taken whole."""


class Clash(NamedTuple):
    key: Scalar
    """Of the version that is kept for now. A file that rewrites or removes it settles the clash."""
    places: tuple[Place, Place]
    fault: str
    """What the two files do, as in "change the option 'tilts' differently"."""
    cure: str


@dataclass
class Mixer:
    unsettled: Collection[Scalar]
    """The keys of clashes in the base. Whoever has rewritten one has changed it."""
    clashes: list[Clash] = field(default_factory=list)

    def mixed(self, file: Scalar, base: Entries, versions: Mapping[Author, Entries]) -> Entries:
        def whole(entries: Entries) -> KeyValue:
            return KeyValue(file, tree.Mapping(entries, file.place))

        each = [Version(author, whole(entries)) for author, entries in versions.items()]
        return self._settings("file", "", whole(base), each)

    def _one(
        self,
        what: str,
        base: KeyValue | None,
        versions: Sequence[Version],
        deeper: _Deeper | None = None,
    ) -> KeyValue | None:
        changed = [each for each in versions if not self._same(base, each.entry)]
        kept = [each for each in changed if each.entry]
        # A clash counts as settled once its key is gone, so keep the version that has the key.
        clashing = {clash.key for clash in self.clashes}
        if not changed:
            return next((v.entry for v in versions if v.entry and v.entry.key in clashing), base)
        if base and len(kept) < len(changed):
            return self._removed_by_some(what, base, changed, deeper)
        kept.sort(key=lambda each: not (each.entry and each.entry.key in clashing))
        return self._kept_by_all(what, kept, deeper)

    def _removed_by_some(
        self, what: str, base: KeyValue, changed: Sequence[Version], deeper: _Deeper | None
    ) -> KeyValue | None:
        # A description that has only gone stale is no reason to keep a thing.
        users = [
            each for each in changed if each.entry and not self._same(base, each.entry, _WORDS)
        ]
        if not users:
            return None
        remover = next(each for each in changed if not each.entry)
        entry = self._one(what, base, users, deeper)
        assert entry
        cure = "remove it, or write it as it is to stay"
        self._clash(entry.key, remover, users[0], f"remove and change {what}", cure, base.key)
        return entry

    def _kept_by_all(self, what: str, kept: Sequence[Version], deeper: _Deeper | None) -> KeyValue:
        first = kept[0].entry
        assert first
        nested = all(each.entry and isinstance(each.entry.value, tree.Mapping) for each in kept)
        if kept[1:] and nested and deeper and (lines := deeper(kept)) is not None:
            return KeyValue(first.key, tree.Mapping(lines, first.value.place))
        for other in (each for each in kept if not self._same(first, each.entry)):
            self._clash(first.key, kept[0], other, f"change {what} differently")
        return first

    def _settings(
        self, kind: str, what: str, base: KeyValue, versions: Sequence[Version]
    ) -> Entries:
        """The settings of an item that the base has."""
        old, new = lines_of(base), {each.author: lines_of(each.entry) for each in versions}
        if any(_has_set_its_formulas(old, lines) for lines in new.values()):
            old = formulas_as_set(old)
            new = {author: formulas_as_set(lines) for author, lines in new.items()}
        for rivals in (*RIVALS, OWN_RIVALS.get(kind, ())):
            new = self._with_one_rival(rivals, what, base.key, old, new)
        keys = dict.fromkeys(key for lines in (old, *new.values()) for key in lines)
        mixed: Entries = {}
        for key in sorted(keys, key="explain".__eq__):
            each = [Version(author, lines.get(key)) for author, lines in new.items()]
            name = f"the '{key}' of {what}" if what else f"'{key}'"
            held = HOLDS.get(kind, {}).get(key)
            if key == "explain":
                # Words are stale unless they were written for the rule as it now stands.
                ignored = (*PRESENTATION, "steps", "first")
                each = [v for v in each if self._same_lines(new[v.author], mixed, ignored)]
                is_true = each and (key not in old or all(v.entry for v in each))
                entry = self._one(name, old.get(key), each) if is_true else None
            elif held or (key in ("choose", "take") and lines_of(old.get(key))):
                entry = self._collection(held or "part", what, name, old.get(key), each)
            else:
                entry = self._line(key, name, old.get(key), each)
            mixed |= {key: entry} if entry else {}
        return mixed

    def _line(
        self, key: str, what: str, base: KeyValue | None, versions: Sequence[Version]
    ) -> KeyValue | None:
        if key == "about":
            # One may have dropped the old description as stale, while another wrote a new one.
            versions = [
                v for v in versions if v.entry and not self._same(base, v.entry)
            ] or versions
        return self._one(what, base, versions)

    def _with_one_rival(
        self,
        rivals: Sequence[str],
        what: str,
        name: Scalar,
        old: Entries,
        new: dict[Author, Entries],
    ) -> dict[Author, Entries]:
        """One cannot end a step with `win` while another ends it with `lose`."""
        given = {
            author: [lines[key] for key in rivals if key in lines]
            for author, lines in new.items()
            if not all(self._same(old.get(key), lines.get(key)) for key in rivals)
        }
        keys = {
            author: [line.key.text for line in lines] for author, lines in given.items() if lines
        }
        first = next(iter(keys), None)
        for author in (author for author in keys if first and keys[author] != keys[first]):
            assert first
            one, other = (Version(each, given[each][0]) for each in (first, author))
            both = f"'{keys[first][0]}' and '{keys[author][0]}'"
            fault = f"give {what} {both}, and it can have only one"
            self._clash(given[first][0].key, one, other, fault, name=name)
            rest = {key: line for key, line in new[author].items() if key not in rivals}
            new = new | {author: rest | {key: old[key] for key in rivals if key in old}}
        return new

    def _twins(self, what: str, versions: Sequence[Version]) -> Entries:
        """The settings of a new item that several have added, which they must agree on."""
        mixed: Entries = {}
        for version in versions:
            mixed = mixed | {k: e for k, e in lines_of(version.entry).items() if k not in mixed}
        for key, line in mixed.items():
            holder = next(each for each in versions if lines_of(each.entry).get(key) is line)
            others = (
                v for v in versions if not self._same(line, lines_of(v.entry).get(key), _WORDS)
            )
            if key not in _WORDS and (other := next(others, None)):
                fault = f"both add {what}, but differ in its '{key}'"
                cure = f"write or remove that '{key}'; if two things are meant, rename one"
                self._clash(line.key, holder, other, fault, cure)
        return mixed

    def _collection(
        self, kind: str, owner: str, what: str, base: KeyValue | None, versions: Sequence[Version]
    ) -> KeyValue | None:
        return self._one(what, base, versions, lambda kept: self._items(kind, owner, base, kept))

    def _items(
        self, kind: str, owner: str, base: KeyValue | None, versions: Sequence[Version]
    ) -> Entries | None:
        old, new = _named(kind, base), {each.author: _named(kind, each.entry) for each in versions}
        if old and any(_replaces_all(kind, old, lines) for lines in new.values()):
            return None
        mixed: Entries = {}
        for name in dict.fromkeys(name for lines in (old, *new.values()) for name in lines):
            each = [Version(author, lines.get(name)) for author, lines in new.items()]
            if entry := self._item(kind, name, owner, old.get(name), each):
                mixed[name] = entry
        order = self._order(kind, old, new, mixed)
        return {mixed[name].key.text: mixed[name] for name in order}

    def _item(
        self, kind: str, name: str, owner: str, base: KeyValue | None, versions: Sequence[Version]
    ) -> KeyValue | None:
        what = f"the {kind} '{name}'"
        if kind == "addition":
            what = f"what {owner} adds to '{name}'"
            adders = [each for each in versions if each.entry]
            if not base and adders[1:] and (first := adders[0].entry):
                # Even two lines that read alike may be two bonuses, so neither is dropped.
                cure = f"write the whole of it, as in  add: {{{name}: ONE + THE_OTHER}}"
                self._clash(first.key, adders[0], adders[1], f"both say {what}", cure)
                return first
        elif kind in (*ONE_LINE, "decision"):
            what += f" of {owner}"
        if kind in ONE_LINE or (name in ("about", "columns") and kind in _IN_COLLECTIONS):
            return self._line(name, what, base, versions)

        def deeper(kept: Sequence[Version]) -> Entries | None:
            signatures = {e.key.text for e in (base, *(each.entry for each in kept)) if e}
            if kind in WITH_PARAMETERS and len(signatures) > 1:
                return None
            if base is None:
                return self._twins(what, kept)
            if held := COLLECTIONS.get(kind):
                return self._items(held, what, base, kept)
            return self._settings(kind, what, base, kept)

        return self._one(what, base, versions, deeper)

    def _order(
        self, kind: str, old: Entries, new: dict[Author, Entries], mixed: Entries
    ) -> list[str]:
        matters = kind in ORDERED
        hung: dict[str, Spot] = {}
        hangers: dict[str, Version] = {}
        cure = "say where it goes, with 'before' or 'after'"
        for author, lines in new.items():
            known = old | lines
            said = {name: spot for name, spot in author.spots.items() if spot.neighbour in known}
            for name, spot in spots(list(old), list(lines), said if matters else {}).items():
                version = Version(author, lines[name])
                first = hangers.setdefault(name, version)
                hung.setdefault(name, spot)
                if not matters or name not in mixed:
                    continue
                what, wish = f"the {kind} '{name}'", said.get(name)
                if wish != first.author.spots.get(name) and spot != hung[name]:
                    self._clash(mixed[name].key, first, version, f"put {what} in two places", cure)
                if wish and wish.neighbour in lines and wish.neighbour not in mixed:
                    remover = next(a for a in new if wish.neighbour not in new[a])
                    fault = f"remove '{wish.neighbour}' and put {what} {wish.side} it"
                    gone = lines[wish.neighbour].key
                    self._clash(mixed[name].key, Version(remover, None), version, fault, cure, gone)
        order = arranged(list(old), hung)
        if circle := sorted(mixed.keys() - set(order)):
            one = hangers[circle[0]]
            other = next((hangers[n] for n in circle if hangers[n].author is not one.author), one)
            if matters:
                fault = f"put the {kind} '{circle[0]}' and its neighbours in different orders"
                self._clash(mixed[circle[0]].key, one, other, fault, cure)
            order = arranged(list(old), {n: s for n, s in hung.items() if n not in circle})
        return [name for name in dict.fromkeys((*order, *circle)) if name in mixed]

    def _clash(
        self,
        key: Scalar,
        one: Version,
        other: Version,
        fault: str,
        cure: str = "write the one that you want",
        name: Scalar | None = None,
    ) -> None:
        called = plain_name((name or key).text)
        self.clashes.append(Clash(key, (one.place(called), other.place(called)), fault, cure))

    def _same(self, old: KeyValue | None, new: KeyValue | None, but: Sequence[str] = ()) -> bool:
        if old is None or new is None or old is new:
            return old is new
        if old.key is not new.key and old.key in self.unsettled:
            return False
        return self._same_nodes(old.value, new.value, but) and (
            "(" not in new.key.text or old.key.text == new.key.text
        )

    def _same_nodes(self, old: tree.Node, new: tree.Node, but: Sequence[str]) -> bool:
        if old is new:
            return True
        if isinstance(old, tree.Mapping) and isinstance(new, tree.Mapping):
            in_order = [[key for key in each.entries if key not in but] for each in (old, new)]
            return in_order[0] == in_order[1] and all(
                self._same(old.entries[key], new.entries[key], but) for key in in_order[0]
            )
        if isinstance(old, tree.Sequence) and isinstance(new, tree.Sequence):
            pairs = zip(old.items, new.items, strict=False)
            return len(old.items) == len(new.items) and all(
                self._same_nodes(one, other, but) for one, other in pairs
            )
        if isinstance(old, Scalar) and isinstance(new, Scalar):
            return _TOKEN.findall(old.text) == _TOKEN.findall(new.text)
        return False

    def _same_lines(self, old: Entries, new: Entries, but: Sequence[str]) -> bool:
        return all(self._same(old.get(key), new.get(key)) for key in old | new if key not in but)


def _named(kind: str, collection: KeyValue | None) -> Entries:
    """Its items, by the names that a house rule reaches them by."""
    if kind in WITH_PARAMETERS:
        return {plain_name(name): entry for name, entry in lines_of(collection).items()}
    return lines_of(collection)


def _replaces_all(kind: str, old: Entries, new: Entries) -> bool:
    """Whether a collection was written afresh, so that no other change to it can be kept."""
    if kind == "row":
        has_new_columns = spelling(old.get("columns")) != spelling(new.get("columns"))
        return has_ranges(old) or has_ranges(new) or has_new_columns
    return kind in ORDERED and bool(new) and old.keys().isdisjoint(new)


def _has_set_its_formulas(old: Entries, new: Entries) -> bool:
    """A house rule may `set` one of a step's formulas, which moves them all under `set`."""
    return not lines_of(old.get("formulas")).keys().isdisjoint(lines_of(new.get("set")))
