"""The ways that a bout may stand, for all that one viewer knows.

Say Ann holds a king, and Bob has drawn one card unseen and then stuck. The bout is fought again
many times, side by side, along the path that it took. What Ann has seen is put in as it was, and
the rest is dealt, rolled and chosen afresh:

    trial    Ann     Bob                   he went bust, which she would have seen
    1        king    nine, and sticks      no
    2        king    queen, and sticks     yes, so a copy of another trial takes its place

Nothing that she has not seen goes into a trial, so none can give it away. A choice that she
has seen is taken to say nothing of a hand, except that the hand held what was played from it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from tourney.engine.columns.batch import KEY, NO, ROW, YES, Batch
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.orders import PENDING
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.instructions.changes import Add, Set
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.flow import Again, Enter, Open, taking
from tourney.engine.instructions.instruction import Deal, Fire, Reveal
from tourney.engine.instructions.lists import ChangeList, DrawEntries
from tourney.engine.instructions.people import DrawLots
from tourney.engine.instructions.questions import ask, hand
from tourney.engine.instructions.rolls import Total
from tourney.engine.trace.reader import Reader
from tourney.model.expressions import natural, pool_of
from tourney.model.keys import LotOf, RuleMask
from tourney.model.list_actions import AddToList, TakeOut
from tourney.model.steps import THE_END, Rule, Step, walk
from tourney.model.tables import Type
from tourney.play.advice.trials import Midway, TrialMachine
from tourney.play.entries.circulation import Circulation, circulation_of, goes_on_to
from tourney.play.entries.ruled_bout import RuledBout
from tourney.play.entries.ruled_cards import RuledCards
from tourney.play.entries.rulings import FigureRuling, RollRuling, Ruling
from tourney.play.replay import dealing
from tourney.play.replay.bout_replay import Paused, SteppedMachine
from tourney.play.replay.card_moves import counted_entries
from tourney.play.replay.held_rulings import is_held
from tourney.play.visibility.secret_steps import unrevealed
from tourney.problems import TourneyError


def has_lasting_secrets(paused: Paused, machine: SteppedMachine) -> bool:
    """Whether going back to the last point with no secrets could lose the whole bout."""
    hands = any(counter.secret for counter in machine.rules.counters.values())
    return hands or any(s.secret_until == THE_END for s in unrevealed(paused, machine.program))


def guessed(
    paused: Paused, machine: SteppedMachine, own: frozenset[str] | None, trials: int
) -> Midway | None:
    """At the start of the step under way, for a viewer who sees the secrets of `own`.

    None if no trial can be made to fit what they have seen.
    """
    try:
        return _Guesses(paused, machine, own).midway(trials)
    except (_NoneFits, Fault, TourneyError):
        return None


class _NoneFits(Exception):
    pass


class _Guesses(Sampler):
    def __init__(self, paused: Paused, machine: SteppedMachine, own: frozenset[str] | None) -> None:
        self.paused, self.live, self.program = paused, machine, machine.program
        self.trail, self.sees_all = paused.trail, own is None
        self.own = np.array([[own is None or name in own] for name in paused.seating.names])
        self.done = [self.program.instructions[at] for at, _ in self.trail]
        fired = (n for n, done in enumerate(self.done) if isinstance(done, Fire))
        self.last, self.now = max(fired), 0
        """Places in the trail: where the step under way began, and how far the trials have come."""
        self._revealed = {d.rule: n for n, d in enumerate(self.done) if isinstance(d, Reveal)}
        secrets = (step for step in machine.rules.every_step() if step.secret_until)
        self._hiding = {part: step for step in secrets for part in walk([step])}
        self._drawn = self._known_draws()
        self._swaps = [
            swap
            for swap in paused.swaps
            if not swap.in_same_draw
            if self.sees_all or (swap.holder and self.own[swap.holder.seats, 0].any())
        ]
        """The cards that the viewer knows to have been dealt afresh."""

    def midway(self, trials: int) -> Midway:
        machine = TrialMachine(self.live, self.live.entrants)
        self.context = machine.context(self)
        batch = self._copies(self.trail[0][1].without({PENDING}), trials)
        while self.now < self.last:
            at, onward = self.trail[self.now][0], self.trail[self.now + 1][0]
            batch = self._able_to_choose(self._ruled(batch))
            parts = dict(machine.step(self.program, at, batch, self.context, None))
            if onward not in parts:
                raise _NoneFits
            batch = self._as_seen(parts[onward].copy())
            if batch.size < trials:
                batch = self._copies(batch, trials)
            self.now += 1
        batch, (at, truth) = self._ruled(batch), self.trail[self.last]
        batch.columns |= {name: cells for name, cells in truth.columns.items() if is_held(name)}
        return Midway(at, batch, self.paused.held, self.paused)

    def _copies(self, batch: Batch, trials: int) -> Batch:
        """Its trials over and over, each with dice of its own from here on."""
        rows = np.arange(trials)
        batch = batch.take(rows % batch.size)
        batch.columns |= {KEY: keys(rows, "guesses", self.now)[None], ROW: rows[None]}
        return batch

    def _ruled(self, batch: Batch) -> Batch:
        for entry in (entry for number, entry in self.paused.rulings if number == self.now):
            if not isinstance(entry, Ruling) or isinstance(entry, RollRuling):
                continue
            seat = self.paused.seating.names.index(entry.who)
            seats, circulation = batch.seats == seat, None
            if isinstance(entry, FigureRuling):
                circulation = circulation_of(self.live.rules, entry.name)
                seats = seats & self._sees_hidden(entry.name) if entry.unseen else seats
            if seats.any():
                batch = batch.copy()
                entry.apply(RuledBout(self.live.rules, self.context, batch, seats, batch))
            if circulation:
                batch = self._with_cards_moved(batch.copy(), circulation, seat)
        for swap in (swap for swap in self._swaps if swap.moment == self.now):
            dealing.exchange(self.live, batch := batch.copy(), swap)
        return batch

    def _with_cards_moved(self, batch: Batch, circulation: Circulation, seat: int) -> Batch:
        """After a ruling on a hand: the cards that the viewer sees, and the others' number."""
        cards = RuledCards(self.live.rules, circulation, batch, self.live.codec, seat)
        for holding in cards.others:
            name, true_cards = holding.location.name, cards.counts(holding, self.trail[self.now][1])
            is_hidden = holding.location.hidden_by or holding.location.is_face_down
            if not is_hidden or batch.full(self._sees_hidden(name))[holding.seats[0], 0]:
                cards.set(holding, true_cards)
            elif holding.location.is_list:
                cards.resize(holding, int(true_cards.sum()))
        return batch

    def _sees_hidden(self, name: str) -> Column:
        """The seats whose secret counter or value of that name the viewer knows."""
        if name in self.live.rules.counters:
            return self._sees_counter(name)
        fired = (n for n in reversed(range(self.now)) if isinstance(self.done[n], Fire))
        for number in fired:
            if isinstance(step := self.done[number].rule, Step) and name in step.makes():
                return self._sees(number)
        return NO

    def _sees(self, number: int) -> Column:
        """The seats whose part in that instruction the viewer knows."""
        rule = self.done[number].rule
        secret = self._hiding.get(rule) if rule else None
        if self.sees_all or not secret or self._revealed.get(secret, -1) > number:
            return YES
        if secret.shared == "bout":
            return NO
        receivers = self._receivers(number)
        return self.own if receivers is None else self.own | self.own[receivers]

    def _receivers(self, number: int) -> list[int] | None:
        """If all that is drawn or chosen there goes into a secret counter: whose, for each seat."""
        done, counters = self.done[number], self.live.rules.counters
        if not isinstance(done, DrawEntries | Decide):
            return None
        for added in done.rule.every(AddToList):
            holder, counter = added.holder, counters.get(added.holder.name)
            is_all = set(_made_by(done)) == set(added.entries.names)
            if is_all and counter and counter.secret and not (added.takes_away or holder.shared):
                after, mask = self.trail[number + 1][1], self.trail[number][1].columns[done.mask]
                to = Evaluator(after, self.live.codec)(holder.who, mask) if holder.who else NO
                seats = np.where(mask & bool(holder.who), to, after.seats)
                return list(after.full(seats)[:, 0].tolist())
        return None

    def _sees_counter(self, name: str) -> Column:
        counter, sides = self.live.rules.counters[name], np.array(self.paused.start.sides)
        if self.sees_all:
            return YES
        if not counter.secret or counter.shared == "bout":
            return NO
        return np.isin(sides, sides[self.own[:, 0]])[:, None] if counter.shared else self.own

    def _known_draws(self) -> dict[tuple[int, int], Counter[str]]:
        """By place in the trail and seat: each draw that was seen, or what it must have held.

        An entry that is played from a hand is put down to the latest unseen draw for a hand that
        has room.
        """
        found = defaultdict[tuple[int, int], Counter[str]](Counter)
        room, in_hand = dict[tuple[int, int], int](), defaultdict[int, Counter[str]](Counter)
        for number, done in enumerate(self.done[: self.last]):
            if not isinstance(done, DrawEntries | Decide):
                continue
            for seat, entries, is_seen in self._entries_at(number, done):
                if not is_seen:
                    if isinstance(done, DrawEntries) and self._goes_to_a_hand(done):
                        room[number, seat] = entries.total()
                    continue
                if isinstance(done, DrawEntries):
                    found[number, seat] = entries
                elif self._plays_from_a_hand(done.rule):
                    for entry in (entries - in_hand[seat]).elements():
                        draws = (key for key in reversed(room) if key[1] == seat and room[key])
                        if key := next(draws, None):
                            found[key][entry] += 1
                            room[key] -= 1
                    in_hand[seat] -= entries
                if receivers := self._receivers(number):
                    in_hand[receivers[seat]] += entries
        return found

    def _entries_at(
        self, number: int, done: DrawEntries | Decide
    ) -> Iterator[tuple[int, Counter[str], bool]]:
        """Each seat that drew or chose there, what, and whether the viewer saw it."""
        after, made = Reader(self.live, self.trail[number + 1][1]), _made_by(done)
        for spot in after.spots(self.trail[number][1].columns[done.mask]):
            values = (after.decode(after.batch.columns[n], made[n].kind, spot) for n in made)
            entries = sum(map(counted_entries, values), Counter[str]())
            yield spot[0], entries, after.cell(self._sees(number), spot)

    def _goes_to_a_hand(self, done: DrawEntries) -> bool:
        rules = self.live.rules
        reached = goes_on_to(rules, done.draw.kept_as)
        return any(counter.secret for name, counter in rules.counters.items() if name in reached)

    def _plays_from_a_hand(self, step: Step) -> bool:
        holders, counters = (each.holder for each in step.every(TakeOut)), self.live.rules.counters
        return any(not h.who and h.name in counters and counters[h.name].secret for h in holders)

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        if not isinstance(deal.rule, Step):
            return super().deal(batch, deal)
        now = self.now, deal.seat
        certain = dealing.as_counts([*self._drawn[now].elements()], deal)
        fits = (certain <= deal.held).all(axis=1) & (certain.sum() <= deal.count)
        if not fits.all():
            batch, rows = _only(batch, fits), np.flatnonzero(fits)
            deal = replace(deal, held=deal.held[rows], count=deal.count[rows], loops=())
        later = [
            entry for key, drawn in self._drawn.items() if key > now for entry in drawn.elements()
        ]
        later += [swap.new for swap in self._swaps if swap.moment > self.now]
        rest = replace(deal, held=deal.held - certain, count=deal.count - int(certain.sum()))
        rest = dealing.around(rest, dealing.as_counts(later, deal))
        return batch, certain + super().deal(batch, rest)[1]

    def _able_to_choose(self, batch: Batch) -> Batch:
        """The trials in which a choice that was seen is on offer."""
        done, truth = self.done[self.now], self.trail[self.now + 1][1]
        if not isinstance(done, Decide):
            return batch
        seen = self.trail[self.now][1].columns[done.mask] & self._sees(self.now)
        if not seen.any():
            return batch
        evaluator = Evaluator(batch, self.live.codec)
        question = ask(done.rule, done.decision, (), batch.columns[done.mask], evaluator)
        same = (values == truth.columns[name] for name, values in question.options.items())
        offered = reduce(np.logical_and, same, question.legal).any(axis=0)
        return _only(batch, batch.full(offered | ~seen).all(axis=0))

    def _as_seen(self, batch: Batch) -> Batch:
        """Puts in what the viewer saw an instruction do."""
        done, truth = self.done[self.now], self.trail[self.now + 1][1]
        seen = self._sees(self.now)
        if isinstance(done, DrawLots):
            return _copied(batch, truth, [LotOf(done.rule.name)], YES)
        if isinstance(done, Total | Decide):
            takers = self.trail[self.now][1].columns[done.mask]
            if isinstance(done, Decide):
                names: Sequence[str] = done.decision.names
            else:
                rolled = done.rule.rolled
                names = [rolled, natural(rolled), pool_of(rolled), *hand(done.rule)]
            return _copied(batch, truth, names, seen if done.rule.shared else seen & takers)
        if isinstance(done, Enter):
            return _agreeing(batch, truth, map(taking, filter(self._shows, done.rules)), seen)
        if isinstance(done, Open | Again):
            masks = (name for name in truth.columns if isinstance(name, RuleMask))
            return _agreeing(batch, truth, (m for m in masks if m.source == done.rule.name), YES)
        if isinstance(done, Set | Add | ChangeList):
            name = done.change.holder.name if isinstance(done, ChangeList) else done.change.name
            if (counter := self.live.rules.counters.get(name)) and counter.secret:
                return _agreeing(batch, truth, [name], self._sees_counter(name))
            if name not in self.live.rules.packs and seen.all() and not done.rule.quiet:
                return self._with_open_value(batch, truth, name)
        return batch

    def _shows(self, rule: Rule) -> bool:
        """Whether all can see who takes it. A quiet change, or a secret one, leaves no trace."""
        counters = self.live.rules.counters
        secret = {name for name, counter in counters.items() if counter.secret}
        for each in walk([rule]):
            if not isinstance(each, Step):
                shows = each.loops
            else:
                is_told = not each.quiet and (each.say or not secret.issuperset(each.changes()))
                shows = bool(is_told or each.ending or each in self.live.loops)
            if shows:
                return True
        return self.sees_all

    def _with_open_value(self, batch: Batch, truth: Batch, name: str) -> Batch:
        """Unless a secret step has had a hand in it too."""
        hidden = (
            step
            for number, done in enumerate(self.done[: self.now])
            if isinstance(done, Fire)
            if isinstance(step := done.rule, Step) and not self._sees(number).all()
        )
        if any(name in step.changes() for step in hidden):
            return batch
        return _agreeing(batch, truth, [name], YES)


def _made_by(done: DrawEntries | Decide) -> Mapping[str, Type]:
    return (done.draw if isinstance(done, DrawEntries) else done.decision).gives()


def _only(batch: Batch, rows: Column | np.bool) -> Batch:
    if not rows.any():
        raise _NoneFits
    return batch if rows.all() else batch.take(np.flatnonzero(rows))


def _copied(batch: Batch, truth: Batch, names: Iterable[str], seats: Column) -> Batch:
    for name in (name for name in names if name in truth.columns and name in batch.columns):
        batch.columns[name] = np.where(seats, truth.columns[name], batch.columns[name])
    return batch


def _agreeing(batch: Batch, truth: Batch, names: Iterable[str], seats: Column) -> Batch:
    """The trials that agree with the truth for those seats. If none does, all are made to."""
    for name in [name for name in names if name in truth.columns and name in batch.columns]:
        watched = seats & ~truth.missing(name)
        same = batch.full((batch.columns[name] == truth.columns[name]) | ~watched).all(axis=0)
        batch = _only(batch, same) if same.any() else _copied(batch, truth, [name], watched)
    return batch
