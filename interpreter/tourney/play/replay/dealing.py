"""Real cards beside those that the seed deals.

Say the seed has dealt Bob the ace of spades unseen, and Ann then draws it from a real pack. To
refuse it would tell her what Bob holds, and to change it would not be her card. So it is swapped:

                    pack           Bob's hand    Ann
    before          A♥ 7♣ 9♦       A♠
    the swap        A♠ 7♣ 9♦       A♥
    her draw        7♣ 9♦          A♥            A♠

Bob gets a card that the rules rate the same, if one is left, so that what he has decided still
makes sense. Nothing earlier in the bout is fought again, so nothing that was shown can change.

If Bob is a player and Ann draws in secret, the swap would tell him her card. So once the seed has
dealt him hidden cards, she cannot type any hidden ones from that pack, whichever they are.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tourney.engine.columns.batch import ZERO, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import Sampler
from tourney.engine.instructions.instruction import Deal
from tourney.engine.instructions.lists import DRAWN
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import Program
from tourney.engine.trace.recorder import Recorder
from tourney.model.entrants import Entrant
from tourney.model.events import Said
from tourney.model.list_actions import Draw
from tourney.model.steps import Step, walk
from tourney.model.values import Kind, as_number
from tourney.play.entries.circulation import rated_alike
from tourney.play.entries.entry import Spot
from tourney.play.entries.ruled_cards import CardsMoved
from tourney.play.replay.card_moves import CardPlace
from tourney.play.replay.derived_values import Trail
from tourney.play.replay.whereabouts import ROOM, CardSwap, CardTracker

_AFRESH = 2_000_003
"""Added to a swap's number, so that its card has nothing to do with any draw."""


def as_counts(entries: Sequence[str], deal: Deal) -> Column:
    return np.array([[entries.count(label) for label in deal.type.labels]], np.uint8)


def as_entries(counts: Column, deal: Deal) -> tuple[str, ...]:
    held = zip(deal.type.labels, counts[0].tolist(), strict=True)
    return tuple(label for label, copies in held for _ in range(copies))


def less(counts: Column, taken: Column) -> Column:
    return np.asarray(counts - np.minimum(counts, taken))


def around(deal: Deal, spoken_for: Column) -> Deal:
    """The deal without some entries, in each bout where enough others are left."""
    rest = less(deal.held, spoken_for)
    return replace(deal, held=np.where((rest.sum(axis=1) >= deal.count)[:, None], rest, deal.held))


def is_the_gms(step: Step) -> bool:
    """Whether no contestant may make its roll or draw."""
    return step.by_gm or bool(step.find(Draw) and step.secret_until and step.shared == "bout")


class NoneLeft(Exception):
    """The one who draws has seen every copy of an entry elsewhere."""

    def __init__(self, entry: str) -> None:
        super().__init__(f"There can be no {entry.replace('_', ' ')} left to draw.")


class Dealer:
    """Sees that one bout's packs hold the real cards that are drawn from them."""

    def __init__(self, machine: Machine, program: Program, trail: Trail) -> None:
        self._machine, self._program, self._trail = machine, program, trail
        self.cards = CardTracker()
        self.swaps: list[CardSwap] = []
        """Those that have been made."""
        self._unseen: list[tuple[str, Spot, int]] = []
        """The pack, the place and the seat of each hidden deal that the seed made to a player."""

    def note_unseen(self, step: Step, draw: Draw, spot: Spot, seat: int) -> None:
        if pack := self._hidden_from(step, draw):
            self._unseen.append((pack, spot, seat))

    def at_risk(self, step: Step, draw: Draw, spot: Spot) -> list[int]:
        """The seats that would learn a real card of this draw, if theirs were swapped for it."""
        pack = self._hidden_from(step, draw)
        return [seat for own, earlier, seat in self._unseen if own == pack and earlier != spot]

    def _hidden_from(self, step: Step, draw: Draw) -> str:
        """The shared list that a draw takes from, if it does so in secret."""
        secrets = (each for each in self._machine.rules.every_step() if each.secret_until)
        if draw.holder and draw.holder.shared and step in walk(list(secrets)):
            return draw.holder.name
        return ""

    def swaps_for(
        self, batch: Batch, deal: Deal, step: Step, draw: Draw, drawn: Column, later: Sequence[str]
    ) -> list[CardSwap]:
        """What it takes for the pack to hold what is `drawn`. Raises NoneLeft if nothing will.

        `later` is what later seats have typed for the same draw, which is left for them.
        """
        if not (draw.holder and less(drawn, deal.held).any()):
            return []
        cards = self.cards.after(self._machine, self._program, self._trail, self.swaps)
        pack = cards.places.drawn_from(draw.holder, batch, deal.seat)
        drawer, moment = ROOM if is_the_gms(step) else deal.seat, len(self._trail) - 1
        held, wanted = self._in(batch, pack, deal), Counter(as_entries(drawn, deal))
        spare, found = held - wanted, list[CardSwap]()
        others = (
            s for s in range(deal.seat) if cards.places.drawn_from(draw.holder, batch, s) == pack
        )
        just_drawn = {p: self._in(batch, p, deal) for p in (CardPlace(DRAWN, (s,)) for s in others)}
        for old in (wanted - held).elements():
            free = spare - Counter(later) or spare
            new = self._replacement(batch, deal, draw, old, free, len(found))
            swap = CardSwap(moment, step.name, pack, drawer, old, new, hidden_by=pack.name)
            beside = next((place for place in just_drawn if just_drawn[place][old]), None)
            if unseen := cards.out_unseen(old, pack, drawer):
                hidden = {p: s for p, s in unseen[0].places.items() if drawer not in s.seats}
                swap = replace(swap, places=tuple(hidden))
                for place, sight in hidden.items():
                    if sight.hidden_by:
                        owner = place if sight.seats else None
                        swap = replace(swap, holder=owner, hidden_by=sight.hidden_by)
            elif beside and step.secret_until:
                just_drawn[beside][old] -= 1
                swap = replace(swap, places=(beside,), holder=beside, hidden_by=step.name)
                swap = replace(swap, in_same_draw=True)
            elif beside or cards.out(old, pack):
                raise NoneLeft(old)
            spare[new] -= 1
            cards.swap(swap)
            found.append(swap)
        return found

    def finished_swaps(self) -> list[CardSwap]:
        """Without those of a draw that is under way, which a later seat's entry may yet change."""
        return [swap for swap in self.swaps if swap.moment < len(self._trail) - 1]

    def make(self, swap: CardSwap, batch: Batch, deal: Deal) -> None:
        exchange(self._machine, batch, swap, deal)
        self.swaps.append(swap)

    def make_room(self, batch: Batch, deal: Deal, draw: Draw, drawn: Column) -> None:
        """For the players' version of a bout, whose pack a secret ruling has not changed.

        What is `drawn` takes the place of other cards in it, so that it keeps its size.
        """
        if not (draw.holder and less(drawn, deal.held).any()):
            return
        cards = self.cards.after(self._machine, self._program, self._trail, self.swaps)
        pack = cards.places.drawn_from(draw.holder, batch, deal.seat)
        held, wanted = self._in(batch, pack, deal), Counter(as_entries(drawn, deal))
        for old, new in zip((wanted - held).elements(), (held - wanted).elements(), strict=False):
            exchange(self._machine, batch, CardSwap(0, deal.rule.name, pack, ROOM, old, new))

    def _in(self, batch: Batch, place: CardPlace, deal: Deal) -> Counter[str]:
        lists = batch.full(batch.columns[place.name])[place.seats[0]]
        return Counter(as_entries(self._machine.codec.counts(lists, deal.type), deal))

    def _replacement(
        self, batch: Batch, deal: Deal, draw: Draw, old: str, spare: Counter[str], number: int
    ) -> str:
        left = list(spare.elements())
        alike = rated_alike(self._machine.rules, draw, old)
        held = as_counts([entry for entry in left if entry in alike] or left, deal)
        loops = (*deal.loops, ZERO + _AFRESH + number)
        one = replace(deal, held=held, count=np.ones(1, np.int64), loops=loops)
        return as_entries(Sampler().deal(batch, one)[1], deal)[0]


def exchange(machine: Machine, batch: Batch, swap: CardSwap, deal: Deal | None = None) -> None:
    """Makes a swap in every bout of a batch. One `in_same_draw` needs the `deal`."""
    codec, types = machine.codec, machine.rules.value_types()
    types |= {DRAWN: deal.type} if deal else {}
    changes = [(place, swap.old, swap.new) for place in swap.places]
    for place, old, new in (*changes, (swap.pack, swap.new, swap.old)):
        if place.name not in batch.columns:
            continue
        column, type = batch.full(batch.columns[place.name]), types[place.name]
        seats = np.isin(batch.seats, place.seats)
        if type.kind is not Kind.MULTISET:
            values = [(as_number(e) or 0) if type.kind is Kind.NUMBER else e for e in (old, new)]
            was, now = codec.encode(values, type.kind)
            batch.columns[place.name] = np.where(seats & (column == was), now, column)
        elif {old, new} <= set(type.labels):
            counts = codec.counts(column, type).copy()
            holds = seats & (counts[..., type.labels.index(old)] > 0)
            counts[..., type.labels.index(old)] -= holds
            counts[..., type.labels.index(new)] += holds
            batch.columns[place.name] = codec.lists(counts, type)


def owner(seats: Sequence[int], seated: Sequence[Entrant]) -> str:
    """The contestant in one seat, or the team in several."""
    first = seated[seats[0]]
    return first.team if seats[1:] else first.name


def cards_lost(moved: CardsMoved, seated: Sequence[Entrant]) -> Iterator[Said]:
    """For each hand that a ruling has taken a card from. It does not say where the card went."""
    for entry, source, replaced_by in moved.taken:
        if not source or source == moved.pack or source.location.is_face_down:
            continue
        location = source.location
        who = None if location.shared == "bout" else owner(source.seats, seated)
        name, old, new = (word.replace("_", " ") for word in (location.name, entry, replaced_by))
        whose = f"{who}'s" if who else "The"
        text = f"{whose} {name} loses the {old}{f', and gains the {new}' if new else ''}"
        yield Said(rule="", who=who, secret=location.hidden_by, text=text)


def tell_swap(recorder: Recorder, bout: Batch, seated: Sequence[Entrant], swap: CardSwap) -> None:
    """It is as secret as the card was, and does not say who has drawn that."""

    def tell(who: str | None, secret: str, text: str) -> None:
        recorder.note(bout, Said(rule=swap.step, who=who, secret=secret, text=text), swap.step)

    old, new, pack = (word.replace("_", " ") for word in (swap.old, swap.new, swap.pack.name))
    who = owner(swap.holder.seats, seated) if swap.holder else None
    whose = f"{who}'s" if who else "The unseen"
    tell(who, swap.hidden_by, f"{whose} {old} is drawn as a real card, and so becomes the {new}")
    counter = recorder.machine.rules.counters.get(swap.pack.name)
    if counter and counter.secret and counter.shared != "bout":
        # The draw is from a hand, whose owner knows what was in it.
        who = owner(swap.pack.seats, seated)
        tell(who, swap.pack.name, f"The {old} is drawn from {who}'s {pack} in place of the {new}")
