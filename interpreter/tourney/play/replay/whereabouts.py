"""Follows each card through a bout: where it is, and who has seen it.

The engine keeps a list as a count of each entry, so it cannot say where a card has gone. This reads
that from the bout's trail. Say Bob is dealt the ace, passes it to Cy, and Cy plays it:

    after                        the ace is in              seen by
    the start                    pack                       nobody
    deal: {draw: pack}           Bob's deal                 Bob
    add: {hand: deal}            Bob's deal and hand        Bob
    gift: {take: hand}           Bob's gift                 Bob
    add: {next.hand: gift}       Bob's gift, Cy's hand      Bob, Cy
    lead: {take: hand}           Cy's lead                  the room

Until the last of those, Ann may type the ace as a card that she has drawn. `dealing.py` then swaps
it for another, in the places that hold it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import dataclass, field
from itertools import chain, pairwise
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import Batch, anyone
from tourney.engine.expressions.evaluator import is_constant
from tourney.engine.instructions.changes import Set
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.instruction import Instruction, Reveal
from tourney.engine.instructions.lists import ChangeList, DrawEntries
from tourney.engine.instructions.people import SetAnother
from tourney.engine.instructions.saying import Say
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import Program
from tourney.engine.trace.reader import Reader
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step, walk
from tourney.play.replay.card_moves import CardPlace, CardPlaces, counted_entries, names_cards
from tourney.play.replay.derived_values import Trail

ROOM = -1
"""In place of a seat: one who sees only what everybody sees."""
Seats = frozenset[int]
_NOBODY = Seats()


class Onlookers(NamedTuple):
    """Who can see into a place."""

    seats: Seats
    hidden_by: str = ""
    """The secret step or the counter that keeps it from the others."""


_UNSEEN = Onlookers(_NOBODY)
_NO_HOME = CardPlace("", ())
"""For a card that was still out when its pack was filled afresh, or for a mere record of one."""


@dataclass(eq=False)
class Card:
    """One copy of an entry."""

    entry: str
    home: CardPlace
    """Where it came into the bout."""
    places: dict[CardPlace, Onlookers] = field(default_factory=dict)
    """What holds it now, with the latest last. There are none once it is thrown away."""
    seen_by: Seats = _NOBODY
    last_moved: Onlookers = _UNSEEN
    """Who saw where it went last."""

    @property
    def latest(self) -> CardPlace | None:
        return next(reversed(self.places), None)


@dataclass(frozen=True)
class CardSwap:
    """A card that was out unseen goes back into a pack, and another takes its place."""

    moment: int
    """The index in the trail of the draw that wanted it."""
    step: str
    pack: CardPlace
    drawer: int
    old: str
    new: str
    places: tuple[CardPlace, ...] = ()
    holder: CardPlace | None = None
    """Whose card it is, unless it is nobody's or has been thrown away."""
    hidden_by: str = ""
    in_same_draw: bool = False
    """Whether an earlier seat has only just drawn it."""


class CardTracker:
    """Follows one bout's trail as it grows, so that no stretch of it is read twice."""

    def __init__(self) -> None:
        self._cards: Whereabouts | None = None

    def after(
        self, machine: Machine, program: Program, trail: Trail, swaps: Sequence[CardSwap]
    ) -> "Whereabouts":
        """Where the cards are at the end of `trail`, until this is next called."""
        cards = self._cards
        if not cards or cards.program is not program or cards.moment >= len(trail):
            cards = Whereabouts(machine, program, trail[0][1])
        cards.go_along(trail, swaps)
        self._cards, now = cards, cards.copy()
        for swap in (swap for swap in swaps if swap.moment >= cards.moment):
            now.swap(swap)
        return now


class Whereabouts:
    def __init__(self, machine: Machine, program: Program, start: Batch) -> None:
        rules, self.program = machine.rules, program
        self.moment = 0
        """How far along the trail it has come."""
        self._machine, self._counters, self._packs = machine, rules.counters, rules.packs
        self.places = CardPlaces(machine, start.sides)
        self._everyone = Seats((ROOM, *range(len(start.sides))))
        secrets = [step for step in rules.every_step() if step.secret_until]
        self._hiding = {part: step for step in reversed(secrets) for part in walk([step])}
        self._has_secrets = has_secrets(rules)
        self._followed = set(self.places.lists)
        """The lists, and each other value that a card has been in."""

        self._cards = defaultdict[str, list[Card]](list)
        self._held = defaultdict[CardPlace, list[Card]](list)
        self._homes = defaultdict[CardPlace, set[CardPlace]](set)
        """For each place, the homes of the cards that have been in it."""
        self._topped_up: set[CardPlace] = set()
        """The lists that cards have been moved into since they were last filled."""
        self._uncounted: set[CardPlace] = set()
        """The homes of which a player cannot know what cards there are."""
        self._unrevealed = defaultdict[str, list[Card]](list)
        """By secret step, the cards that it will show."""

        self._begin(Reader(machine, start))

    def go_along(self, trail: Trail, swaps: Sequence[CardSwap]) -> None:
        """To its end, but short of the swaps for the draw that it ends in."""
        for (at, before), (_, after) in pairwise(trail[self.moment :]):
            for swap in (swap for swap in swaps if swap.moment == self.moment):
                self.swap(swap)
            self._follow(self.program.instructions[at], before, after)
            self.moment += 1

    def copy(self) -> "Whereabouts":
        """One in which cards can be swapped. It is not for going further along."""
        twin, twins = copy(self), dict[Card, Card]()
        for card in chain(*self._cards.values(), *self._held.values()):
            twins[card] = Card(card.entry, card.home, card.places, card.seen_by, card.last_moved)
        twin._cards, twin._held = defaultdict(list), defaultdict(list)
        twin._cards.update((e, [twins[c] for c in cards]) for e, cards in self._cards.items())
        twin._held.update((p, [twins[c] for c in cards]) for p, cards in self._held.items())
        return twin

    def held(self, place: CardPlace) -> Counter[str]:
        return Counter(card.entry for card in self._held[place])

    def could_hold(self, pack: CardPlace, seat: int) -> Counter[str] | None:
        """What it may hold for all that a seat has seen. None if they cannot count its cards."""
        if seat in self._counter_sight(pack).seats and pack.name in self._counters:
            return self.held(pack)
        if self._homes[pack] & self._uncounted or pack in self._uncounted:
            return None
        unseen = (card for entry in self._cards for card in self.out_unseen(entry, pack, seat))
        return self.held(pack) + Counter(card.entry for card in unseen)

    def out(self, entry: str, pack: CardPlace) -> list[Card]:
        """The copies of an entry that belong with a pack's cards, and are not in it."""
        homes = self._homes[pack]
        return [c for c in self._cards[entry] if c.home in homes and pack not in c.places]

    def out_unseen(self, entry: str, pack: CardPlace, seat: int) -> list[Card]:
        """Those of them that could be in it, for all that a seat has seen.

        They come in the order in which a swap does the least harm: first those that were thrown
        away, and then those that the fewest have seen.
        """

        def could_be_in(card: Card) -> bool:
            counters = (sight for p, sight in card.places.items() if p.name in self._counters)
            in_view = any(seat in sight.seats for sight in (card.last_moved, *counters))
            return seat not in card.seen_by or (pack in self._topped_up and not in_view)

        found = filter(could_be_in, self.out(entry, pack))
        return sorted(found, key=lambda card: (bool(card.places), len(card.seen_by)))

    def swap(self, swap: CardSwap) -> None:
        wanted = self.out_unseen(swap.old, swap.pack, swap.drawer)
        spare = [card for card in self._held[swap.pack] if card.entry == swap.new]
        if wanted and spare and not swap.in_same_draw:
            for card, entry in (wanted[0], swap.new), (spare[0], swap.old):
                self._cards[card.entry].remove(card)
                self._cards[entry].append(card)
                card.entry = entry

    def _begin(self, read: Reader) -> None:
        for name in (name for name in self.places.lists if name in self._counters):
            counter = self._counters[name]
            for place in self.places.called(name):
                if counter.secret and not is_constant(counter.start):
                    self._uncounted.add(place)
                sight = self._counter_sight(place)
                for entry in self.places.contents(place, read).elements():
                    self._put(self._new_card(entry, place), place, sight, moved=True)

    def _follow(self, done: Instruction, before: Batch, after: Batch) -> None:
        if isinstance(done, Reveal) and done.rule and anyone(before.columns[done.mask]):
            self._reveal(done.rule.name)
        elif isinstance(done, Say) and anyone(before.columns[done.mask]):
            self._say(done, before)
        routes = self.places.routes(done, before)
        self._followed.update(place.name for place in routes)
        changed = sorted(name for name in self._followed if _differs(name, before, after))
        if not changed:
            return
        read, places = Reader(self._machine, after), self.places
        now = {p: places.contents(p, read) for name in changed for p in places.called(name)}
        for place in (place for place in now if place in routes):
            self._make_way(done, place)
        # Any other change is a ruling, or a value that is forgotten.
        by = dict.fromkeys(chain(routes, *routes.values()), done)
        gained = {place: entries - self.held(place) for place, entries in now.items()}
        lost = {place: self.held(place) - entries for place, entries in now.items()}
        # A card reaches its new place before it leaves the old one, so that it can be traced.
        for place, entries in gained.items():
            for entry in entries.elements():
                moved_by_ruling = {other for other in lost if lost[other][entry]}
                self._gain(entry, place, by.get(place), routes.get(place, moved_by_ruling))
        for place, entries in lost.items():
            for entry in entries.elements():
                self._lose(entry, place, by.get(place), routes.get(place, {*routes} or {*gained}))

    def _make_way(self, done: Instruction, place: CardPlace) -> None:
        """A new draw or a refill brings other cards, even if they are of the same entries."""
        if isinstance(done, Set) and is_constant(done.change.value):
            self._empty(place, done)
        elif isinstance(done, DrawEntries | Decide):
            for card in self._held.pop(place, ()):
                del card.places[place]

    def _empty(self, place: CardPlace, by: Set) -> None:
        for card in list(self._held[place]):
            self._lose(card.entry, place, by, set())
        if place in self._homes.pop(place, ()):
            for cards in self._cards.values():
                cards[:] = [card for card in cards if card.places or card.home != place]
                for card in (card for card in cards if card.home == place):
                    card.home = _NO_HOME
        self._topped_up.discard(place)
        self._uncounted.discard(place)

    def _gain(
        self, entry: str, place: CardPlace, by: Instruction | None, sources: set[CardPlace]
    ) -> None:
        """Of several copies, it is one that has not moved on yet, and the one most seen."""
        found = [c for c in self._cards[entry] if sources & {*c.places} and place not in c.places]
        if found:
            card = max(found, key=lambda card: (card.latest in sources, len(card.seen_by)))
            self._topped_up.add(place)
        elif place.name in self.places.lists or isinstance(by, DrawEntries):
            card = self._new_card(entry, place)
            if not self._is_plain_to_all(by):
                self._uncounted.add(place)
        else:
            return
        self._put(card, place, self._sight(place, by), moved=not isinstance(by, Set | SetAnother))

    def _lose(
        self, entry: str, place: CardPlace, by: Instruction | None, also_in: set[CardPlace]
    ) -> None:
        """Of several copies, it is the one that the instruction has, `also_in` another place."""
        copies = (card for card in self._held[place] if card.entry == entry)
        card = max(copies, key=lambda card: bool(also_in & (card.places.keys() - {place})))
        if card.latest == place and place.name in self._packs:
            if isinstance(by, ChangeList | Set) and self._is_plain_to_all(by):
                card.seen_by, card.last_moved = self._everyone, Onlookers(self._everyone)
            elif not by:
                self._uncounted.add(place)
        places = list(card.places)
        earlier = places[: places.index(place)] if place.name in self._counters else []
        del card.places[place]
        self._held[place].remove(card)
        # The values that brought it to a counter are now only a record of where it has been.
        for value in (each for each in earlier if each.name not in self._counters):
            self._held[value].remove(card)
            self._held[value].append(Card(entry, _NO_HOME, {value: card.places.pop(value)}))

    def _new_card(self, entry: str, home: CardPlace) -> Card:
        self._cards[entry].append(card := Card(entry, home))
        return card

    def _put(self, card: Card, place: CardPlace, sight: Onlookers, moved: bool) -> None:
        card.places[place] = sight
        card.last_moved = sight if moved else card.last_moved
        self._held[place].append(card)
        self._homes[place].add(card.home)
        self._show(card, sight)

    def _show(self, card: Card, sight: Onlookers) -> None:
        card.seen_by |= sight.seats
        if sight.hidden_by and sight.hidden_by not in self._counters:
            self._unrevealed[sight.hidden_by].append(card)

    def _reveal(self, step: str) -> None:
        shown = Onlookers(self._everyone)
        for card in self._unrevealed.pop(step, ()):
            card.seen_by = self._everyone
            card.places |= {p: shown for p, sight in card.places.items() if sight.hidden_by == step}
            if card.last_moved.hidden_by == step:
                card.last_moved = shown

    def _say(self, say: Say, batch: Batch) -> None:
        """A sentence shows the cards that it names."""
        read, mask = Reader(self._machine, batch), batch.columns[say.mask]
        for words in filter(names_cards, say.words.expressions()):
            if self._followed.isdisjoint(words.names):
                continue
            read.work_out(words, mask)
            for seat, row in read.spots(mask):
                places = self.places.read_by(words, batch, seat)
                cards = dict.fromkeys(card for place in places for card in self._held[place])
                for entry, copies in counted_entries(read.value(words, (seat, row))).items():
                    for card in [card for card in cards if card.entry == entry][:copies]:
                        self._show(card, self._step_sight(say.rule, (seat,)))

    def _sight(self, place: CardPlace, by: Instruction | None) -> Onlookers:
        counter, step = self._counters.get(place.name), by.rule if by else None
        if counter and (counter.secret or place.name in self._packs or not step):
            return self._counter_sight(place)
        is_a_formula = isinstance(by, Set) and by.change.formula
        if not isinstance(step, Step) or step.implied or is_a_formula:
            return _UNSEEN
        if isinstance(by, ChangeList) and step not in self._hiding:
            # What is added to a value that is still secret is shown no sooner than that is.
            beside = (card.places[place] for card in self._held[place])
            if hidden := next((sight for sight in beside if sight.hidden_by), None):
                return hidden
        return self._step_sight(step, place.seats if not counter else ())

    def _step_sight(self, step: Step, seats: Iterable[int]) -> Onlookers:
        if not (secret := self._hiding.get(step)):
            return Onlookers(self._everyone)
        return Onlookers(_NOBODY if secret.shared == "bout" else Seats(seats), secret.name)

    def _counter_sight(self, place: CardPlace) -> Onlookers:
        counter = self._counters.get(place.name)
        if counter and counter.secret and counter.shared != "bout":
            return Onlookers(Seats(place.seats), place.name)
        if counter and (counter.secret or place.name in self._packs):
            return Onlookers(_NOBODY, place.name)
        return Onlookers(self._everyone)

    def _is_plain_to_all(self, by: Instruction | None) -> bool:
        """Whether everyone can work out which cards a change brings in or takes away."""
        if by is None or not self._has_secrets:
            return by is not None
        if by.rule in self._hiding:
            return False
        if isinstance(by, ChangeList):
            return is_constant(by.change.entries)
        return isinstance(by, Set) and is_constant(by.change.value)


def has_secrets(rules: Ruleset) -> bool:
    in_steps = any(step.secret_until for step in rules.every_step())
    return in_steps or any(counter.secret for counter in rules.counters.values())


def _differs(name: str, before: Batch, after: Batch) -> bool:
    if before.columns.get(name) is not after.columns.get(name):
        return True
    return name in after.columns and not np.array_equal(before.missing(name), after.missing(name))
