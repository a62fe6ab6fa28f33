"""Keeps a pack whole when a ruling changes a hand that is dealt from it.

Say the GM sets Bob's hand to the ace and the king of spades:

                  pack            Bob's hand    Cy's hand
    before        A♥ K♠ 7♣        2♦            A♠
    after         2♦ 7♣           A♠ K♠         A♥

What leaves the hand goes back into the pack. What joins it comes out of the pack or, failing that,
out of an open pile, or else another hand. That hand is dealt a card in its place, and one that the
rules rate the same if any is left. The new card is not saved, so how it is chosen must not change.

A ruling on the pack itself can gather a pile, but takes nothing out of a hand.

A batch may have many bouts, so cards are held as counts, with a row for each bout.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import ZERO, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import Sampler
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.instruction import Deal
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step
from tourney.play.entries.circulation import Circulation, Location, rated_alike
from tourney.problems import Place

_DEALING = Step("@ruling", Place("ruling"))
"""Its name sets these deals apart from every draw of the rules."""


class Holding(NamedTuple):
    """One contestant's hand or card, or one that several share."""

    location: Location
    seats: tuple[int, ...]


class CardTaken(NamedTuple):
    entry: str
    source: Holding | None
    """None if it was in no list, as when it had been played."""
    replaced_by: str = ""


@dataclass
class CardsMoved:
    """What a ruling did besides changing its own list, in the first bout of a batch."""

    pack: Holding
    returned: list[str]
    taken: list[CardTaken]
    lacking: list[str]
    """What it could not be given, since the game has no other copy."""


class RuledCards:
    """The cards of the pack that one seat is dealt from. The batch is changed in place."""

    def __init__(
        self, rules: Ruleset, circulation: Circulation, batch: Batch, codec: ValueCodec, seat: int
    ) -> None:
        self._rules, self._batch, self._codec, self._seat = rules, batch, codec, seat
        self._draw, self._type = circulation.draw, circulation.type
        self._is_fixed = circulation.is_fixed
        self._copies = np.array([self._type.full.count(label) for label in self._type.labels])
        self.pack = self._holding(circulation.pack, seat)
        in_order = sorted(circulation.others, key=lambda location: location.keeps_its_size)
        holdings = (self._holding(each, s) for each in in_order for s in self.pack.seats)
        self.others = list(dict.fromkeys(holdings))
        """In the order in which they are searched for a card."""

    def own(self, name: str) -> Holding:
        named = (each for each in (self.pack, *self.others) if each.location.name == name)
        return next(holding for holding in named if self._seat in holding.seats)

    def counts(self, holding: Holding, batch: Batch | None = None) -> Column:
        """How many it has of each entry, by bout."""
        batch, name, seat = batch or self._batch, holding.location.name, holding.seats[0]
        if name not in batch.columns:
            return np.zeros((batch.size, len(self._type.labels)), np.int64)
        cells, missing = (
            batch.full(batch.columns[name])[seat],
            batch.full(batch.missing(name))[seat],
        )
        if holding.location.is_list:
            held = self._codec.counts(cells, self._type)
        else:
            held = cells[:, None] == self._codec.each_entry(self._type)
        return np.asarray(held * ~missing[:, None], np.int64)

    def follow_change(self, holding: Holding, before: Column) -> CardsMoved:
        """Moves the other cards to suit a holding that has just been changed from `before`."""
        change = self.counts(holding) - before
        returned, gained = np.maximum(-change, 0), np.maximum(change, 0)
        if holding == self.pack:
            return self._gather(gained)
        self._add(self.pack, returned)
        moved = CardsMoved(self.pack, self._entries(returned), [], [])
        # The pack gives what it has first, so that no wanted card is dealt as a replacement.
        from_pack = np.minimum(gained, self.counts(self.pack))
        self._add(self.pack, -from_pack)
        moved.taken += (CardTaken(entry, self.pack) for entry in self._entries(from_pack))
        wanted = gained - from_pack
        for source in (other for other in self.others if other != holding):
            found = np.minimum(wanted, self.counts(source))
            wanted = wanted - found
            moved.taken += self._take(source, found)
        too_many = np.minimum(self._surplus(), wanted)
        self._add(holding, -too_many)
        moved.lacking += self._entries(too_many)
        moved.taken += (CardTaken(entry, None) for entry in self._entries(wanted - too_many))
        return moved

    def set(self, holding: Holding, counts: Column) -> None:
        before = self.counts(holding)
        self._add(holding, counts - before)
        self.follow_change(holding, before)

    def resize(self, holding: Holding, size: int) -> None:
        """Deals to a hand, or returns cards from it, at random."""
        held = self.counts(holding)
        short = size - held.sum(axis=1)
        more = self._dealt(self.counts(self.pack), np.maximum(short, 0))
        self.set(holding, held + more - self._dealt(held, np.maximum(-short, 0)))

    def _gather(self, gained: Column) -> CardsMoved:
        """What the pack has gained is a card that was out of play, or else comes from a pile."""
        moved = CardsMoved(self.pack, [], [], [])
        wanted = np.minimum(self._surplus(), gained)
        for pile in (other for other in self.others if other.location.is_an_open_pile):
            found = np.minimum(wanted, self.counts(pile))
            wanted = wanted - found
            moved.taken += self._take(pile, found)
        self._add(self.pack, -wanted)
        moved.lacking += self._entries(wanted)
        return moved

    def _surplus(self) -> Column:
        """How many more of each entry there are than the game has."""
        everywhere = sum(map(self.counts, self.others), self.counts(self.pack))
        surplus = np.maximum(everywhere - self._copies, 0)
        return np.asarray(surplus if self._is_fixed else np.zeros_like(surplus))

    def _take(self, source: Holding, cards: Column) -> list[CardTaken]:
        taken = []
        for number in np.flatnonzero(cards.any(axis=0)).tolist():
            entry = self._type.labels[number]
            for copy in range(cards[:, number].max()):
                bouts = cards[:, number] > copy
                old, new = np.zeros_like(cards), np.zeros_like(cards)
                old[:, number] = bouts
                if source.location.keeps_its_size:
                    new = self._replacement(entry, bouts)
                self._add(self.pack, -new)
                self._add(source, new - old)
                if bouts[0]:
                    taken.append(CardTaken(entry, source, *self._entries(new)))
        return taken

    def _replacement(self, entry: str, bouts: Column) -> Column:
        left = self.counts(self.pack)
        alike = left * np.isin(self._type.labels, list(rated_alike(self._rules, self._draw, entry)))
        return self._dealt(np.where(alike.any(axis=1, keepdims=True), alike, left), bouts)

    def _dealt(self, held: Column, count: Column) -> Column:
        """That many of `held`, or as many as there are."""
        count = np.minimum(count, held.sum(axis=1))
        if not count.any():
            return np.zeros_like(held)
        # The pack's size tells one such deal from the next.
        loops = (ZERO + self.counts(self.pack).sum(axis=1),)
        deal = Deal(_DEALING, loops, self._seat, self._type, held.astype(np.uint8), count)
        return Sampler().deal(self._batch, deal)[1].astype(np.int64)

    def _add(self, holding: Holding, change: Column) -> None:
        counts, changed = self.counts(holding) + change, np.asarray(change.any(axis=1))
        if holding.location.is_list:
            cells = self._codec.lists(counts.astype(np.uint8), self._type)
        else:
            # A single card cannot be empty, so it stays if there is none to take its place.
            cells = self._codec.each_entry(self._type)[counts.argmax(axis=1)]
            changed = changed & counts.any(axis=1)
        if changed.any():
            seats = np.isin(self._batch.seats, holding.seats)
            self._batch.put(holding.location.name, cells[None], seats & changed)

    def _entries(self, counts: Column) -> list[str]:
        held = zip(self._type.labels, counts[0].tolist(), strict=True)
        return [label for label, copies in held for _ in range(copies)]

    def _holding(self, location: Location, seat: int) -> Holding:
        sides, shared = self._batch.sides, location.shared
        sharers = (s for s, side in enumerate(sides) if shared == "bout" or side == sides[seat])
        return Holding(location, tuple(sharers) if shared else (seat,))
