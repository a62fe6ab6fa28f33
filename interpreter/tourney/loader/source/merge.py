"""Merges a house rule into the rules that it extends.

    base                          house rule                     merged
    bout:                         bout:                          bout:
      swing: {roll: d20, ask: x}    swing: {roll: 2d10}            swing: {roll: 2d10, ask: x}
      hit: {when: swing > 9}        rest: {after: swing}           rest: {}
      taunt: {say: Ha}              taunt: {remove: yes}           hit: {when: swing > 9}

A file alternates between two levels. An item, such as a step, has settings with fixed keys, which
`_merge_item` merges. Some settings hold a collection of items with names of the writer's own, which
`_merge_collection` merges. `item_kinds.py` says which settings those are.

A step that is not where the house rule writes it is found by `by_name.py`.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from tourney.loader.blocks import Block
from tourney.loader.findings import Findings
from tourney.loader.sections.own_words import without_stale_words
from tourney.loader.source import by_name
from tourney.loader.source.added_names import AddedName, AddedNames
from tourney.loader.source.descriptions import without_stale_descriptions
from tourney.loader.source.item_kinds import (
    COLLECTIONS,
    HOLDS,
    MERGE_KEYS,
    ONE_LINE,
    ORDERED,
    OWN_RIVALS,
    RIVALS,
    SHORTHAND,
    WITH_PARAMETERS,
    formulas_as_set,
    has_ranges,
    with_type,
)
from tourney.loader.source.lookups import with_lookups_replaced
from tourney.loader.step_paths import Entries, lines_at, lines_of, with_lines_at
from tourney.loader.steps.procedures import plain_name
from tourney.model.values import as_yes_no
from tourney.problems import Place, TourneyError, error
from tourney.spelling import closest, fold, suggest
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.tree import KeyValue, Scalar, Sequence

_DESCRIPTIONS = ("about", "explain")


@dataclass
class Merger:
    findings: Findings
    base: Entries
    newcomers: list[AddedName] = field(default_factory=list)
    touched: dict[str, Place] = field(default_factory=dict)
    """Each name that the house rule changes or takes away, and where it does so."""
    _section: str = ""
    """The section of the house rule that is being merged."""
    _deferred: list[by_name.Deferred] = field(default_factory=list)
    _relocated: set[str] = field(default_factory=set)
    """The steps that have moved from one list to another."""

    @cached_property
    def _added(self) -> AddedNames:
        return AddedNames(self.base)

    def merged(self, house: Block) -> Entries:
        entries = self._merge_item("file", self.base, house)
        waiting, self._deferred = self._deferred, []
        while waiting:
            line = by_name.take_next(waiting, entries)
            with self.findings.collecting(line.block.name):
                entries = self._merge_by_name(entries, line)
            # Lines beneath that one may have been deferred in their turn.
            waiting, self._deferred = self._deferred + waiting, []
        entries = with_lookups_replaced(entries, house)
        before = by_name.realigned(self.base, entries, self._relocated)
        entries = without_stale_words(before, entries, self.findings)
        return without_stale_descriptions(self.base, entries)

    def _merge_by_name(self, file: Entries, deferred: by_name.Deferred) -> Entries:
        self._section, key = deferred.section, deferred.line.key
        source, target = deferred.route(file, self.base)
        steps, kind = lines_at(file, target), by_name.kind_in(target)
        if source != target:
            left = dict(lines_at(file, source))
            step = left.pop(key.text)
            file = with_lines_at(file, source, left, key)
            steps = lines_at(file, target) | {key.text: step}
            self._relocated.add(key.text)
        steps = self._merge_member(kind, dict(steps), key.text, deferred.line, False)
        if kind == "case" and key.text in steps:
            steps[key.text] = by_name.as_a_case(steps[key.text], self.findings)
        return with_lines_at(file, target, steps, key)

    def _merge_steps(self, kind: str, old: Entries, new: Block, owner: str) -> Entries:
        """Merges a list of steps or cases, as far as its lines speak of that list alone."""
        lines = [line for name, line in new.entries.items() if name != "remove"]
        listed = [word for word in new.words("remove") if as_yes_no(word.text) is None]
        listed = [word for word in listed if word.text in old or word.text not in _DESCRIPTIONS]
        if old and any(by_name.reaches_beyond(_removal(word), old) for word in listed):
            entries, lines = dict(old), [*map(_removal, listed), *lines]
        else:
            entries = self._apply_removals(old, new)
        inherits_nothing = False
        for at, line in enumerate(lines):
            inherits_nothing = inherits_nothing or entries.keys() <= {"about"}
            if not inherits_nothing and by_name.reaches_beyond(line, entries):
                where = self._section, owner, new.name
                self._deferred += (by_name.Deferred(rest, *where) for rest in lines[at:])
                break
            with self.findings.collecting(line.key.text):
                entries = self._merge_member(kind, entries, line.key.text, line, inherits_nothing)
        return entries

    def _apply_removals(self, old: Entries, new: Block) -> Entries:
        """`old`, less the keys that `new` lists under `remove`."""
        entries = dict(old)
        for word in new.words("remove"):
            if word.text in _DESCRIPTIONS and word.text not in entries:
                # Stale descriptions are dropped automatically, so this one may be gone already.
                continue
            with self.findings.collecting():
                if word.text in entries or (as_yes_no(word.text) is None and word.text):
                    is_signed = HOLDS["file"].get(new.name) in WITH_PARAMETERS
                    name = _key_of(word.text, entries) if is_signed else word.text
                    self._drop(entries, name, word.place, f"'{new.name}' has no")
                elif as_yes_no(word.text):
                    hint = f"list what is to go, as in  remove: {next(iter(old), 'its_name')}"
                    raise error("bad-value", "this does not say what to remove", word.place, hint)
        return entries

    def _merge_item(self, kind: str, old: Entries, new: Block) -> Entries:
        """The settings of one item: those of `old`, overridden by those of `new`."""
        is_step = kind in ("step", "case")
        entries = self._apply_removals(_ready_for_set(old, new) if is_step else old, new)
        given = {key: entry for key, entry in new.entries.items() if key not in MERGE_KEYS}
        if kind == "table" and _replaces_all_rows(old, given):
            entries = {key: entry for key, entry in entries.items() if key == "about"}
        if kind not in COLLECTIONS:
            entries = _without_rivals(kind, entries, given)
        if is_step and _drops_its_roll(old, entries | given):
            # `ask` is the prompt for the roll, so it goes with it.
            entries.pop("ask", None)
        if kind in COLLECTIONS:
            about = {key: given.pop(key) for key in ("about", "columns") if key in given}
            return self._merge_collection(COLLECTIONS[kind], entries, given, new.name) | about
        for key, entry in given.items():
            if kind == "file":
                self._section = key
            entries[key] = self._merge_setting(kind, key, entries.get(key), entry, new.name)
        return entries

    def _merge_setting(
        self, kind: str, key: str, old: KeyValue | None, new: KeyValue, owner: str
    ) -> KeyValue:
        """A setting that holds a collection is merged item by item. Any other is replaced."""
        inherited, given = lines_of(old), Block(new.key, lines_of(new))
        held = HOLDS.get(kind, {}).get(key)
        if kind in ("step", "case") and key in ("choose", "take") and inherited and given.entries:
            held = "part"
        if not held:
            return new
        if held in ("step", "case"):
            lines = self._merge_steps(held, inherited, given, owner)
        else:
            kept = self._apply_removals(inherited, given)
            changes = {name: line for name, line in given.entries.items() if name != "remove"}
            lines = self._merge_collection(held, kept, changes, owner)
        return KeyValue(new.key, tree.Mapping(lines, new.value.place))

    def _merge_collection(self, kind: str, old: Entries, new: Entries, owner: str) -> Entries:
        """The items of `old`, with each item of `new` merged in. All are of this `kind`."""
        entries, inherits_nothing = dict(old), False
        labels = {fold(n): n for n in old} if kind in ("row", "menu entry", "tactic") else {}
        for entry in new.values():
            inherits_nothing = inherits_nothing or entries.keys() <= {"about"}
            block = Block.of(entry, SHORTHAND.get(kind, ""))
            name = labels.get(fold(block.name), block.name)
            known = name in old
            if kind in WITH_PARAMETERS and (inherited := _key_of(name, old)) in entries:
                known, name = True, name if "(" in name else inherited
                entries = {name if key == inherited else key: e for key, e in entries.items()}
            with self.findings.collecting(block.name):
                entries = self._merge_member(kind, entries, name, entry, inherits_nothing)
                if self.base and name in entries:
                    self.newcomers += self._added.of_item(kind, block, old, owner, known)
        return entries

    def _merge_member(
        self, kind: str, entries: Entries, name: str, entry: KeyValue, inherits_nothing: bool
    ) -> Entries:
        """`entries` with the item `name` changed, removed, moved or added.

        If the collection `inherits_nothing`, a new item need not say where it goes.
        """
        block = Block.of(entry, SHORTHAND.get(kind, ""))
        side, old = block.one_of("before", "after"), entries.get(name)
        if as_yes_no(block.text("remove")):
            self._drop(entries, name, block.place, f"there is no {kind}")
            return entries
        if old is None and not inherits_nothing and kind in ORDERED and not side:
            raise self._unknown(block, kind, entries)
        self.touched.setdefault(plain_name(name) if kind in WITH_PARAMETERS else name, block.place)
        value = entry.value
        if kind not in ONE_LINE:
            before = Block.of(old, SHORTHAND.get(kind, "")) if old else Block(block.key, {})
            is_field = kind in ("option", "column")
            parts = self._merge_item(kind, with_type(before) if is_field else before.entries, block)
            if is_field and "one_of" in block and "type" not in block:
                parts.pop("type", None)
            value = tree.Mapping(parts, value.place)
        entries[name] = KeyValue(Scalar(name, block.place), value)
        return _moved(entries, name, side, block.need(side, name), kind) if side else entries

    def _drop(self, entries: Entries, name: str, place: Place, lack: str) -> None:
        name = name if name in entries else {fold(n): n for n in entries}.get(fold(name), name)
        if name not in entries:
            hint = suggest(name, entries)
            if not self.base:
                hint = "'remove' is for house rules, which take rules away"
                hint += f"\nto take an entry out of a list, write  add: {{hand: -{name}}}"
            raise error("unknown-name", f"{lack} '{name}' to remove", place, hint)
        self.touched |= dict.fromkeys([plain_name(name), *_words(entries.pop(name))], place)

    def _unknown(self, block: Block, kind: str, entries: Entries) -> TourneyError:
        last = [name for name in entries if name != "about"][-1]
        hint = f"if it is a new {kind}, say where it goes, as in  after: {last}"
        if meant := closest(block.name, entries):
            hint = f"did you mean '{meant}'?\n{hint}"
        message = f"the rules that this file extends have no {kind} called '{block.name}' here"
        return error("unknown-name", message, block.place, hint)


def _removal(name: Scalar) -> KeyValue:
    """`name: {remove: yes}`."""
    line = KeyValue(Scalar("remove", name.place), Scalar("yes", name.place))
    return KeyValue(name, tree.Mapping({"remove": line}, name.place))


def _key_of(name: str, entries: Entries) -> str:
    """The key of the formula or procedure that is meant, whatever its parameters are called."""
    return next((key for key in entries if plain_name(key) == plain_name(name)), name)


def _moved(entries: Entries, name: str, side: str, anchor: Scalar, kind: str) -> Entries:
    order = [other for other in entries if other != name]
    if anchor.text not in order:
        message = f"there is no {kind} called '{anchor.text}' here for '{name}' to go {side}"
        raise error("unknown-name", message, anchor.place, suggest(anchor.text, order))
    at = order.index(anchor.text)
    order.insert(at + 1 if side == "after" else at, name)
    return {other: entries[other] for other in order}


def _replaces_all_rows(old: Entries, given: Entries) -> bool:
    """Only rows with labels merge one by one. Ranges could overlap, and columns could differ."""
    if given.keys() <= {"about"}:
        return False
    return has_ranges(old) or has_ranges(given) or "columns" in given


def _without_rivals(kind: str, inherited: Entries, given: Entries) -> Entries:
    """`inherited`, less the settings that cannot stand beside one that is `given`."""
    groups = (*RIVALS, OWN_RIVALS.get(kind, ()))
    excluded = {key for group in groups if not given.keys().isdisjoint(group) for key in group}
    return {key: entry for key, entry in inherited.items() if key in given or key not in excluded}


def _drops_its_roll(old: Entries, new: Entries) -> bool:
    asking = ("roll", "reroll", "draw", "choose", "take", "assign")
    return not old.keys().isdisjoint(("roll", "draw")) and new.keys().isdisjoint(asking)


def _ready_for_set(old: Entries, new: Block) -> Entries:
    """`old`, with its `formulas` moved under `set` if the house rule looks for one there."""
    lines = lines_of(new.entries.get("set"))
    named = {*lines, *(word.text for word in Block(new.key, lines).words("remove"))}
    formulas = lines_of(old.get("formulas"))
    if not formulas or (
        named.isdisjoint(formulas) and "set" not in (w.text for w in new.words("remove"))
    ):
        return old
    return formulas_as_set(old)


def _words(entry: KeyValue) -> Iterator[str]:
    """Every key and list item in `entry`: the names and labels that it may declare."""
    key, value = entry
    yield key.text
    if isinstance(value, Sequence):
        yield from (item.text for item in value.items if isinstance(item, Scalar))
    for line in lines_of(entry).values():
        yield from _words(line)
