"""The driver that takes players' dice and choices from the journal, and stops where it has none.

Say Ann, who has a player, must roll `attack`. If the journal has her `TypedDice` for that step and
turn, its faces are used. If not, `NeedsEntry` is raised with a blank entry for the table to fill
in. Bob has no player, so his dice come from the seed and his choices from his tactic.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import NO, ZERO, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Handful, Throw, cannot_show, score
from tourney.engine.drivers.orders import Option, legal_options, obeyed, ordered, spelt
from tourney.engine.drivers.sampling import Sampler
from tourney.engine.instructions.instruction import Deal
from tourney.engine.instructions.questions import Question
from tourney.engine.runtime.machine import Machine
from tourney.model.expressions import TACTIC
from tourney.model.list_actions import Draw
from tourney.model.orders import as_order
from tourney.model.steps import Step
from tourney.play.entries.answers import Answer, BestChoice, TypedChoice, TypedDice, TypedDraw
from tourney.play.entries.entry import Entry, Spot
from tourney.play.entries.rulings import Quirk, Rerolled, RollModifier
from tourney.play.replay import dealing
from tourney.play.replay.pace import Seating
from tourney.play.replay.whereabouts import CardSwap

_REROLLED = 1_000_003
"""Added to a draw's number for each reroll, so that the dice fall afresh."""


@dataclass
class NeedsEntry(Exception):
    """The bout cannot go on until somebody types something."""

    blank: Answer
    """The entry that would answer it, with `value` left empty."""
    step: Step
    seat: int
    batch: Batch
    refusal: str = ""
    """Why the entry already in the journal is invalid, if there is one."""
    dice: str = ""
    faces: range = range(0)
    count: int = 0
    """What each of those dice can show, and how many may be typed at once."""
    modifier: RollModifier | None = None
    """The ruling that the dice are for, if they are not the rules' own."""
    draw: Draw | None = None
    """If entries are wanted, and not dice. `count` is then how many."""
    beside: Sequence[str] = ()
    """What others have typed for the same draw from the same list."""
    barred_by: str = ""
    """A contestant whose hidden cards rule out typing real ones. See `dealing.py`."""
    question: Question | None = None
    options: Sequence[Option] = ()
    usual: str = ""
    """What the tactic would choose."""
    typed: bool = False
    """Whether they rolled this step's dice themselves, and so need not be told them."""
    last: str = ""
    """Their latest choice at this step of this bout, as an order."""
    on_enter: str = ""
    """What Enter stands for, where the tactic would really choose something other than `usual`."""

    @property
    def by_gm(self) -> bool:
        """Whether it is a choice, a roll or a draw of the GM's own."""
        if self.question:
            return self.question.decision.by_gm
        return isinstance(self.blank, TypedDice | TypedDraw) and not self.blank.who


class Dealt(NamedTuple):
    entries: Column
    swaps: Sequence[CardSwap] = ()
    """What it took for the pack to hold them."""
    by_seed: bool = False


def _stop(wanted: NeedsEntry) -> None:
    raise wanted


@dataclass
class _Hand:
    """One contestant's typed dice for one step."""

    faces: list[int] = field(default_factory=list)
    entries: int = 0
    automatic: bool = False


class Answers:
    """The driver for one bout. Without `asks`, it never stops for an entry."""

    def __init__(
        self,
        bout: str,
        seating: Seating,
        entries: Sequence[Entry],
        asks: bool,
        machine: Machine,
        dealer: dealing.Dealer,
    ) -> None:
        self.dealer = dealer
        self.bout, self.seating, self.asks, self.machine = bout, seating, asks, machine
        best = machine.rules.best
        self.best = machine.codec.label(best.name) if best and machine.perfect else None
        """The codec's number for the tactic `best`, or None if nobody can have that tactic."""
        self.missing: Callable[[NeedsEntry], None] = _stop
        """Called when an entry is lacking. If it returns, the seed or the tactic answers."""
        self.favouring_low: Column = NO
        """The seats for which keeping the lower of this roll's two throws is called advantage."""
        self.modifier: RollModifier | None = None
        """The ruling whose dice are being rolled, if any."""
        self.repeating = False
        """Whether this throw was asked for already, and takes the same faces without asking."""
        self._faces: dict[tuple[object, ...], list[int]] = {}
        self.dealt: dict[tuple[Spot, int], Dealt] = {}
        """What each seat has drawn. Another bout's may be put here, to be dealt again."""
        self._last: dict[tuple[str, int], str] = {}
        self.solved: list[Entry] = []
        """Choices of the tactic `best` that were not in the journal."""
        self._given: dict[Answer, tuple[int, Answer]] = {}
        self._rerolls: dict[tuple[object, str], list[int]] = defaultdict(list)
        for at, entry in enumerate(entries):
            if isinstance(entry, Answer):
                self._given[replace(entry, value="", note="")] = at, entry
            elif isinstance(entry, Rerolled):
                self._rerolls[entry.spot, entry.who].append(at)
        self._hands: dict[tuple[object, str], _Hand] = defaultdict(_Hand)
        self._entries, self._void = entries, 0
        """The index of the latest reroll so far. Choices entered before it are ignored."""
        self._hidden_void: dict[tuple[str, str], int] = {}
        """The same for a reroll that only one contestant knows of, by secret step and name."""
        self.rolls: dict[str, Spot] = {}
        """Where each contestant made their latest roll."""

    def _entry(self, blank: Answer, since: int) -> Answer | None:
        at, entry = self._given.get(blank, (0, None))
        return entry if at >= since else None

    def _note_rerolls(self, who: str, step: Step, again: Sequence[int]) -> None:
        for at in again:
            entry = self._entries[at]
            asks_all = isinstance(entry, Rerolled) and Quirk.REROLL_ASKS_ALL in entry.quirks
            if entry.secret and step.secret_until and not asks_all:
                self._hidden_void[step.name, who] = at
            else:
                self._void = max(self._void, at)

    def reveal(self, step: Step) -> None:
        """Once a step is revealed, a secret reroll in it voids everyone's earlier choices."""
        shown = [key for key in self._hidden_void if key[0] == step.name]
        self._void = max([self._void, *map(self._hidden_void.pop, shown)])

    def _void_for(self, who: str, question: Question) -> int:
        peeks = bool(question.decision.peek)
        known = (at for (_, whose), at in self._hidden_void.items() if whose == who or peeks)
        return max([self._void, *known])

    def will_ask(self, seat: int, rolls: bool = False) -> bool:
        asked = (
            self.seating.asks(seat, rolls) and self.seating.names[seat] not in self.seating.skipping
        )
        return self.asks and asked

    def _will_ask_for_dice(self, who: str, seat: int) -> bool:
        """Those of the GM's own steps are nobody's."""
        return self.will_ask(seat, rolls=True) if who else self.asks and self.seating.asks_gm

    def _in_turn(self, mask: Column) -> list[int]:
        """The GM's own seats come first, so that they cannot answer what a player has done."""
        seats: list[int] = np.flatnonzero(mask).tolist()
        return sorted(seats, key=lambda seat: bool(self.seating.seated[seat].player))

    def throw(self, batch: Batch, throw: Throw) -> tuple[Batch, Handful]:
        spot = throw.step.name, tuple(count.item() for count in throw.loops)

        names = [""] * len(batch.sides) if throw.step.by_gm else self.seating.names

        def draw(number: int, mask: Column) -> Column:
            wanted, faces = batch.full(mask), np.ones((len(mask), *batch.shape), np.int64)
            for seat in self._in_turn(wanted.sum(axis=(0, 2))):
                who, count = names[seat], int(wanted[:, seat].sum())
                again = self._rerolls[spot, who]
                self._note_rerolls(who, throw.step, again)
                drawn = Sampler().draw(batch, throw, number + _REROLLED * len(again), mask)
                faces[:, seat] = batch.full(drawn)[:, seat]
                blank = TypedDice(bout=self.bout, step=spot[0], counts=spot[1], who=who)
                handful = spot, seat, throw.index, number
                if not self.repeating:
                    called = as_called(throw, self.favouring_low)
                    self._faces[handful] = self._typed(blank, batch, called, seat, count, number)
                if typed := self._faces.get(handful):
                    faces[wanted[:, seat, 0], seat, 0] = np.array(typed) - throw.shift
                if who and self.seating.asks(seat):
                    self.rolls[who] = spot
            return faces

        handful = score(throw, draw)
        for seat in np.flatnonzero(batch.full(throw.mask)).tolist():
            if who := names[seat]:
                self.rolls[who] = spot
        return batch, handful

    def _typed(
        self, blank: TypedDice, batch: Batch, throw: Throw, seat: int, count: int, number: int
    ) -> list[int]:
        hand, sides = self._hands[blank.spot, blank.who], int(batch.full(throw.sides)[seat, 0])
        if not hand.faces and not hand.automatic:
            blank = replace(blank, throw=hand.entries)
            since = max(self._rerolls[blank.spot, blank.who], default=0)
            entry, refusal = self._entry(blank, since), ""
            # With advantage or disadvantage, both throws may be typed on one line.
            twice = _has_more(throw, batch, seat, number)
            if entry:
                hand.faces = [int(face) for face in re.findall(r"-?[0-9]{1,9}", entry.value)]
                refusal = _refusal(throw, hand.faces, count, sides, twice)
            if self._will_ask_for_dice(blank.who, seat) and (refusal or not entry):
                dice = _described(throw, batch, seat, count, sides, number)
                shows = range(1 + throw.shift, 1 + throw.shift + sides)
                most = 2 * count if twice else count
                wanted = NeedsEntry(blank, throw.step, seat, batch, refusal, dice, shows, most)
                self.missing(replace(wanted, modifier=self.modifier))
            hand.entries += 1
            hand.automatic = bool(refusal) or not hand.faces
        faces, hand.faces = hand.faces[:count], hand.faces[count:]
        return [] if hand.automatic else faces

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        """Nobody is asked for lots."""
        step, seat = deal.rule, deal.seat
        if not (isinstance(step, Step) and (draw := step.find(Draw)) and deal.count.any()):
            return Sampler().deal(batch, deal)
        spot = step.name, tuple(count.item() for count in deal.loops)
        is_repeated = (spot, seat) in self.dealt
        if not is_repeated:
            self.dealt[spot, seat] = self._drawn(batch, deal, step, draw, spot)
        drawn, swaps, by_seed = self.dealt[spot, seat]
        if by_seed and self.seating.seated[seat].player and not dealing.is_the_gms(step):
            self.dealer.note_unseen(step, draw, spot, seat)
        # A swap that only a secret ruling called for is no part of the players' version.
        lacking = dealing.as_entries(dealing.less(drawn, deal.held), deal) if swaps else ()
        for swap in (swap for swap in swaps if swap.old in lacking):
            self.dealer.make(swap, batch, deal)
        if is_repeated:
            self.dealer.make_room(batch, deal, draw, drawn)
        return batch, drawn

    def _drawn(self, batch: Batch, deal: Deal, step: Step, draw: Draw, spot: Spot) -> Dealt:
        """What was typed or, failing that, what the seed deals from the rest."""
        seat, count = deal.seat, deal.count.item()
        names = [""] * len(batch.sides) if dealing.is_the_gms(step) else self.seating.names
        who, again = names[seat], self._rerolls[spot, names[seat]]
        self._note_rerolls(who, step, again)
        blanks = [TypedDraw(bout=self.bout, step=spot[0], counts=spot[1], who=n) for n in names]
        given = [self._entry(b, max(self._rerolls[spot, b.who], default=0)) for b in blanks]
        typed = [entry.entries if isinstance(entry, TypedDraw) else [] for entry in given]
        sharing = draw.holder.shared if draw.holder and who else ""
        sharers = [
            other
            for other, side in enumerate(batch.sides)
            if other != seat and (sharing == "bout" or (sharing and side == batch.sides[seat]))
        ]
        later = [entry for other in sharers if other > seat for entry in typed[other]]
        drawn, dealt, refusal = dealing.as_counts(typed[seat], deal), None, ""
        # A correction to an earlier step can change how many are drawn, and what is left.
        if drawn.sum() == count == len(typed[seat]):
            try:
                dealt = Dealt(drawn, self.dealer.swaps_for(batch, deal, step, draw, drawn, later))
            except dealing.NoneLeft as why:
                refusal = str(why)
        left_to_the_seed = given[seat] and not typed[seat]
        if not (dealt or left_to_the_seed) and self._will_ask_for_dice(who, seat):
            beside = [entry for other in sharers for entry in typed[other]]
            wanted = NeedsEntry(blanks[seat], step, seat, batch, refusal, count=count, draw=draw)
            player = self.seating.seated[seat].player if who else ""
            holders = (self.seating.seated[n] for n in self.dealer.at_risk(step, draw, spot))
            barred_by = next((each.name for each in holders if each.player != player), "")
            self.missing(replace(wanted, beside=beside, barred_by=barred_by))
        if who:
            self.rolls[who] = spot
        if dealt:
            return dealt
        deal = dealing.around(deal, dealing.as_counts(later, deal))
        afresh = (ZERO + _REROLLED * len(again),) if again else ()
        _, drawn = Sampler().deal(batch, replace(deal, loops=(*deal.loops, *afresh)))
        return Dealt(drawn, by_seed=True)

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        step, counts = question.step.name, tuple(count.item() for count in question.loops)
        picks = self._by_tactic(
            batch, question, BestChoice(bout=self.bout, step=step, counts=counts)
        )
        for seat in self._in_turn(batch.full(question.mask)):
            blank = TypedChoice(
                bout=self.bout, step=step, counts=counts, who=self.seating.names[seat]
            )
            if entry := self._entry(blank, self._void_for(blank.who, question)):
                texts = {option.text: option.number for option in legal_options(question, seat)}
                picks[seat] = texts.get(entry.value, picks[seat])
                entry = entry if not entry.value or entry.value in texts else None
            if not (entry or obeyed(batch, question, picks, seat)):
                self._unanswered(blank, batch, question, picks, seat)
            if self.seating.asks(seat):
                self._last[step, seat] = spelt(question, seat)[picks[seat, 0]]
        return batch, picks

    def _unanswered(
        self, blank: Answer, batch: Batch, question: Question, picks: Column, seat: int
    ) -> None:
        step, by_gm = question.step, question.decision.by_gm
        if question.decision.by_lot:
            return
        is_asked = (self.asks and self.seating.attended) if by_gm else self.will_ask(seat)
        if not is_asked:
            order = "" if by_gm else self.seating.skipping.get(blank.who)
            if order and (pick := ordered(order, question, seat)) is not None:
                picks[seat] = pick
        elif len(options := legal_options(question, seat)) > 1:
            usual, hand = spelt(question, seat)[picks[seat, 0]], self._hands[blank.spot, blank.who]
            wanted = NeedsEntry(blank, step, seat, batch, question=question, usual=usual)
            wanted.options, wanted.typed = options, bool(hand.entries) and not hand.automatic
            last = self._last.get((step.name, seat))
            wanted.last = as_order(last, step) if last else ""
            self.missing(wanted)

    def _by_tactic(self, batch: Batch, question: Question, blank: Answer) -> Column:
        kept, unsolved = {}, {}
        for seat in self._in_turn(batch.full(question.mask & (batch.columns[TACTIC] == self.best))):
            who = self.seating.names[seat]
            entry = self._entry(replace(blank, who=who), self._void_for(who, question))
            texts = {option.text: option.number for option in legal_options(question, seat)}
            if entry and entry.value in texts:
                kept[seat] = texts[entry.value]
            else:
                unsolved[seat] = replace(blank, who=who)
        asked = question if unsolved else replace(question, best=None)
        picks = batch.full(Sampler().decide(batch, asked)[1]).copy()
        for seat, number in kept.items():
            picks[seat] = number
        for seat, entry in unsolved.items():
            self.solved.append(replace(entry, value=spelt(question, seat)[picks[seat, 0]]))
        return picks


def as_called(throw: Throw, favouring_low: Column) -> Throw:
    """The throw as it is described: `edge` is 1 for advantage, even if the lower is kept."""
    if throw.edge is None:
        return throw
    return replace(throw, edge=np.where(favouring_low, -throw.edge, throw.edge))


def _edge(throw: Throw, batch: Batch, seat: int) -> int:
    return 0 if throw.edge is None else int(batch.full(throw.edge)[seat, 0])


def _has_more(throw: Throw, batch: Batch, seat: int, number: int) -> bool:
    """Whether the second throw of advantage may be typed along with the first."""
    plain = not any(modifier.explodes or modifier.rerolls for modifier, _ in throw.modifiers)
    return plain and not number and bool(_edge(throw, batch, seat))


def _refusal(throw: Throw, faces: list[int], count: int, sides: int, twice: bool) -> str:
    most = 2 * count if twice else count
    if faces and len(faces) not in (count, most):
        given = f"{len(faces)} {'die' if len(faces) == 1 else 'dice'}"
        return f"That is {given}, and the roll takes {most}."
    if 0 in faces and sides in (10, 100):
        return f"A d{sides} cannot show 0. If that is its highest face, it counts as {sides}."
    return next((f"A {why}." for face in faces if (why := cannot_show(throw, sides, face))), "")


def _described(throw: Throw, batch: Batch, seat: int, count: int, sides: int, number: int) -> str:
    dice = f"{count if count > 1 else ''}d{'F' if throw.term.fate else sides}"
    edge = _edge(throw, batch, seat)
    if number > 1 or (throw.held is not None and not edge):
        return f"{dice} again"
    if edge:
        why = "advantage" if edge > 0 else "disadvantage"
        if number:
            times = "a second time"
        elif _has_more(throw, batch, seat, number):
            times = "twice"
        else:
            times = "a first time"
        return f"{dice} {times}, for {why}"
    return dice
