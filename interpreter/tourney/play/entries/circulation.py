"""Where the cards of a pack can come to rest, as far as the rules' steps show.

    deal: {draw: 3 from pack, add: {hand: deal}}     pack -> deal -> hand
    hole: {who: gm, secret: yes, draw: pack}         pack -> hole
    lead: {take: hand, add: {pile: lead}}            hand -> lead -> pile

Here they rest in `hand`, `hole` and `pile`. The values `deal` and `lead` only pass them on.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from tourney.model.expressions import Const, Expr, Lookup, Read
from tourney.model.list_actions import AddToList, Draw, TakeOut
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Sharing, Step, walk
from tourney.model.tables import Type
from tourney.model.values import Kind


class Location(NamedTuple):
    """A counter or a value that holds cards."""

    name: str
    shared: Sharing
    is_list: bool
    is_counter: bool
    hidden_by: str
    """The secret counter or step that keeps it from the room, if any."""
    is_face_down: bool = False
    """Whether it is drawn from, so that not even its owner sees its cards."""

    @property
    def keeps_its_size(self) -> bool:
        """A hand or a drawn card does, when a ruling takes from it. An open pile does not."""
        return bool(self.hidden_by) or not self.is_counter

    @property
    def is_an_open_pile(self) -> bool:
        return not (self.keeps_its_size or self.is_face_down)


class Circulation(NamedTuple):
    draw: Draw
    """The first draw from the pack."""
    type: Type
    """That of a list which can hold any of the cards."""
    pack: Location
    others: tuple[Location, ...]
    is_fixed: bool
    """Whether the game has just the cards of the pack's menu. A bag that grows has more."""


def circulation_of(rules: Ruleset, name: str) -> Circulation | None:
    """None unless `name` holds cards that are dealt from a pack, or is a fixed pack itself."""
    draws = [draw for step in rules.every_step() for draw in step.every(Draw) if draw.holder]
    if not draws:
        return None
    onward = _routes(rules)
    packs = _packs(rules, draws, onward)
    feeding = [name] if name in packs else [p for p in packs if name in _reached(p, onward)]
    if not feeding or (name in packs and not _is_fixed(rules, name)):
        return None
    reached = {each for pack in feeding for each in _reached(pack, onward)}
    locations = {
        each: location
        for each in rules.value_types()
        if each in reached and (location := _location(rules, each, each in onward))
    }
    if name not in locations:
        return None
    types = (rules.counters[each].type for each in locations if each in rules.counters)
    widest = max(types, key=lambda type: len(type.labels))
    pack = locations.pop(feeding[0])
    others, is_fixed = tuple(locations.values()), _is_fixed(rules, pack.name)
    return Circulation(packs[pack.name], widest, pack, others, is_fixed)


def goes_on_to(rules: Ruleset, name: str) -> set[str]:
    """Every counter and value that the cards in `name` may come to be in."""
    return _reached(name, _routes(rules))


def rated_alike(rules: Ruleset, draw: Draw, entry: str) -> set[str]:
    """The entries that agree with one in every column of their menu that the rules look up."""
    if not draw.menu:
        return set()
    parts = (p for step in rules.every_step() for expr in step.expressions() for p in expr.walk())
    read = {part.table for part in parts if isinstance(part, Lookup)}
    columns = [table.cells for table in draw.menu.data.values() if table in read]
    ratings = {e.label: [cells[n] for cells in columns] for n, e in enumerate(draw.menu.entries)}
    return {label for label, rating in ratings.items() if rating == ratings.get(entry)}


def _routes(rules: Ruleset) -> dict[str, set[str]]:
    """For each counter or value, those that its cards may go to next."""
    onward = defaultdict[str, set[str]](set)
    for step in rules.every_step():
        for source, target in _routes_in(step, rules):
            onward[source].add(target)
    return dict(onward)


def _routes_in(step: Step, rules: Ruleset) -> Iterator[tuple[str, str]]:
    for draw in step.every(Draw):
        if draw.holder:
            yield draw.holder.name, draw.kept_as
    for take in step.every(TakeOut):
        yield from ((take.holder.name, name) for name in _cards_in(take.entries))
    for added in step.every(AddToList):
        if not added.takes_away:
            yield from ((name, added.holder.name) for name in _cards_in(added.entries))
    for change in step.sets:
        if change.name in rules.counters and change.value.type.kind is Kind.MULTISET:
            # To set one counter from another makes a copy, and moves nothing.
            values = (name for name in _cards_in(change.value) if name not in rules.counters)
            yield from ((name, change.name) for name in values)


def _cards_in(value: Expr) -> Iterator[str]:
    """The names whose cards it holds. `card` holds one, and `card.suit` and `card + 1` do not."""
    if isinstance(value, Read):
        yield value.name
    elif value.type.kind in (Kind.MULTISET, Kind.LABEL) and not isinstance(value, Lookup):
        for part in value.parts():
            yield from _cards_in(part)


def _reached(start: str, onward: Mapping[str, set[str]]) -> set[str]:
    found = {start}
    while more := {target for name in found for target in onward.get(name, ())} - found:
        found |= more
    return found


def _packs(rules: Ruleset, draws: list[Draw], onward: Mapping[str, set[str]]) -> dict[str, Draw]:
    """The counters that are drawn from, less any hand that is dealt from an earlier one."""
    packs, dealt = dict[str, Draw](), set[str]()
    for draw in draws:
        name = draw.holder.name if draw.holder else ""
        if name in rules.counters and name not in dealt:
            packs[name] = draw
            dealt |= _reached(name, onward)
    return packs


def _is_fixed(rules: Ruleset, pack: str) -> bool:
    """Whether it starts whole, and the rules put nothing into it but cards from elsewhere."""
    counter, start = rules.counters[pack], rules.counters[pack].start
    starts_whole = isinstance(start, Const) and start.value == counter.type.full
    changes = (change for step in rules.every_step() for change in step.every(AddToList))
    added = (c.entries for c in changes if c.holder.name == pack and not c.takes_away)
    return starts_whole and all(any(_cards_in(entries)) for entries in added)


def _location(rules: Ruleset, name: str, passes_on: bool) -> Location | None:
    """None for a value that only passes cards on, or records one that was played openly."""
    is_list = rules.value_types()[name].kind is Kind.MULTISET
    if counter := rules.counters.get(name):
        hidden_by = name if counter.secret else ""
        return Location(name, counter.shared, is_list, True, hidden_by, name in rules.packs)
    step = next(step for step in rules.every_step() if name in step.makes())
    secrets = (each for each in rules.every_step() if each.secret_until)
    hidden_by = next((each.name for each in secrets if step in walk([each])), "")
    if passes_on or not (hidden_by or step.find(Draw)):
        return None
    return Location(name, step.shared, is_list, False, hidden_by)
