"""Fights one bout an instruction at a time, with its entries and the GM's rulings.

Say the entries are Ann's `attack` roll of 12, and a ruling that was given at her `damage` step.
The replay answers `attack` with the 12, and carries out the ruling as `damage` begins. No entry
gives the damage dice, so it raises `Paused`, which says what the table must be asked for.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tourney.engine.columns.batch import KEY, Batch, anyone
from tourney.engine.dataflow.liveness import Liveness
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.endings import Judge
from tourney.engine.instructions.instruction import Asking, Fire, Instruction, Reveal, loop_counts
from tourney.engine.instructions.rolls import ThrowDice
from tourney.engine.runtime.machine import ENTRANT, Machine, Watcher
from tourney.engine.runtime.program import compile_bout
from tourney.engine.trace.recorder import Recorder
from tourney.model.entrants import Entrant
from tourney.model.events import RulingAnnounced
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step, walk
from tourney.model.values import as_number, show
from tourney.play.entries.answers import Go
from tourney.play.entries.entry import END, Entry, Spot
from tourney.play.entries.ruled_bout import RuledBout
from tourney.play.entries.rulings import (
    Quirk,
    RollRuling,
    Ruling,
    ThrowTwice,
    ValueAdded,
    ValueSet,
    pardons,
)
from tourney.play.replay import derived_values
from tourney.play.replay.answer_driver import Answers, NeedsEntry
from tourney.play.replay.dealing import Dealer, cards_lost, tell_swap
from tourney.play.replay.derived_values import rework
from tourney.play.replay.held_rulings import Due, HeldRulings
from tourney.play.replay.pace import Seating
from tourney.play.replay.ruled_rolls import RuledRolls
from tourney.play.replay.whereabouts import CardSwap, CardTracker


@dataclass(frozen=True)
class BoutEntries:
    """The script of one bout: its entries, and where it stops to ask for more."""

    entries: tuple[Entry, ...] = ()
    opening: tuple[Entry, ...] = ()
    """Rulings from outside it, which are carried out as it starts."""
    asks: bool = False
    waits: bool = False
    """Whether it stops before its first roll or choice."""

    def follower(
        self, machine: "SteppedMachine", start: Batch, watch: Watcher | None
    ) -> "BoutReplay":
        return BoutReplay(machine, start, self, watch)


@dataclass
class Paused(Exception):
    """A bout that waits for an entry."""

    wanted: NeedsEntry
    start: Batch
    seating: Seating
    rolls: Mapping[str, Spot]
    trail: derived_values.Trail
    spot: Spot
    """Where a ruling that is given now comes in."""
    begun: bool
    """Whether anything had been rolled or chosen before that."""
    held: HeldRulings
    rulings: Sequence[tuple[int, Entry]]
    """Those given in it so far, each with the place in `trail` at which it came in."""
    swaps: Sequence[CardSwap]
    """The cards that have made way for real ones."""
    cards: CardTracker
    use: int
    """If the step that is asked about is in a procedure, the number of that use."""
    beside: Sequence["Paused"] = ()
    """Where teams fight in pairs, the later pairs that have begun and are waiting too."""

    @property
    def bout(self) -> str:
        return self.wanted.blank.bout

    @property
    def waits(self) -> bool:
        """Whether it is only waiting for the GM to let it begin."""
        return isinstance(self.wanted.blank, Go) and not self.begun

    @property
    def seated(self) -> Sequence[Entrant]:
        return self.seating.seated


def name_of(key: int) -> str:
    return f"{key:016x}"


class SteppedMachine(Machine):
    """A machine with the facts about its program that are needed to pause and resume a bout."""

    def __init__(self, rules: Ruleset, entrants: Sequence[Entrant], solving: set[str]) -> None:
        """`solving` are those who will be given the tactic `best` along the way."""
        codec = rules.best.codec if rules.best and solving else None
        super().__init__(rules, entrants, codec=codec)
        self.perfect |= solving
        self.program = compile_bout(rules)
        self.liveness = Liveness(self.program, Assumptions(rules))
        self.loops = {
            each.rule: each.loops for each in self.program.instructions if isinstance(each, Asking)
        }
        """For each step with a roll, a draw or a choice, the loops around it."""


class BoutReplay:
    discreet = False
    """Whether its account leaves out secret rulings."""

    def __init__(
        self, machine: SteppedMachine, start: Batch, script: BoutEntries, watch: Watcher | None
    ) -> None:
        self.machine, self.start, self.script, self.watch = machine, start, script, watch
        self.program = machine.program
        numbers = start.full(start.columns[ENTRANT])[:, 0]
        self.seating = Seating(machine.entrants[number] for number in numbers)
        bout = name_of(start.columns[KEY].item())
        self.trail: list[tuple[int, Batch]] = []
        dealer = Dealer(machine, self.program, self.trail)
        self.answers = Answers(bout, self.seating, script.entries, script.asks, machine, dealer)
        self.context, self.batch = machine.context(self.answers), start
        self.ruled_rolls = RuledRolls(
            machine, self.context, self.answers, script.entries, start, watch
        )
        # Entries go by their `id` here, since two can be equal and both count.
        reinstated = pardons((*script.opening, *script.entries))
        self.pardoned = {id(put_out) for put_out, _ in reinstated}
        cancelled = set[int]()
        for put_out, let_back in reinstated:
            if not put_out.bout:
                # A bout that was forfeited before it began is fought after all.
                cancelled |= {id(put_out), id(let_back)}
        self.opening = [entry for entry in script.opening if id(entry) not in cancelled]
        own = (e for e in script.entries if e.is_carried_out and id(e) not in cancelled)
        self.pending = [entry for entry in own if entry.who in ("", *self.seating.names)]
        """Those that are still to come in, each at its step."""
        self.held = HeldRulings(self.seating.names, script.entries)
        self.rulings: list[tuple[int, Entry]] = []
        self.passed = {entry.spot for entry in script.entries if entry.begins_bout}
        self.spot: Spot = "", ()
        self.begun = False

    def run(self, goes_on: Callable[[Instruction], bool] = lambda _: True) -> Batch:
        """The bout at its end. Raises Paused if it cannot get there."""
        at, instructions, asked = 0, self.program.instructions, False
        try:
            self.begin()
            while at < len(instructions) and goes_on(instruction := instructions[at]):
                if self.arrive(at):
                    self.begun = asked
                    if instruction.rule in self.machine.loops and self._taken(instruction):
                        self._stop_if_wanted(instruction)
                        asked = True
                at = self.advance(at)
        except NeedsEntry as wanted:
            raise self.paused(wanted.with_traceback(None)) from None
        return self.batch

    @property
    def known_trail(self) -> derived_values.Trail:
        """The trail of the bout whose account this gives."""
        return self.trail

    def begin(self) -> None:
        for entry in self.opening:
            self._take(entry, opening=True)

    def arrive(self, at: int) -> bool:
        """Takes in the rulings that come before an instruction. True if any could."""
        if spot := self._spot(self.program.instructions[at]):
            self.spot = spot
            self._take_entries()
        self.trail.append((at, self.batch))
        return bool(spot)

    def advance(self, at: int) -> int:
        """Carries out an instruction and the rulings on it, and says which comes next."""
        after = self.carry_out(at)
        self.apply(at, self.due(at))
        return after

    def paused(self, wanted: NeedsEntry) -> Paused:
        uses = [n for n in self.machine.loops.get(wanted.step, ()) if isinstance(n, int)]
        return Paused(
            wanted=wanted,
            start=self.start,
            seating=self.seating,
            rolls=dict(self.answers.rolls),
            trail=list(self.trail),
            spot=self.spot,
            begun=self.begun,
            held=self.held,
            rulings=list(self.rulings),
            swaps=self.answers.dealer.finished_swaps(),
            cards=self.answers.dealer.cards,
            use=uses[-1] if uses else 0,
        )

    def _spot(self, instruction: Instruction) -> Spot | None:
        """Where a ruling can come in: as a step with a roll or a choice begins, or at the end."""
        if isinstance(instruction, Fire) and isinstance(step := instruction.rule, Step):
            counts = loop_counts(self.batch, self.machine.loops.get(step, ()))
            return step.name, tuple(count.item() for count in counts)
        return (END, ()) if isinstance(instruction, Judge) else None

    def _taken(self, instruction: Instruction) -> bool:
        return anyone(self.batch.columns[instruction.mask])

    def _takers(self, instruction: Instruction) -> list[int]:
        taking = self.batch.full(self.batch.columns[instruction.mask])
        return np.flatnonzero(taking).tolist()

    def _take_entries(self) -> None:
        # A correction can end the bout short of a ruling's step. The ruling still holds.
        at_end = self.spot[0] == END
        to_come = {rule.name for rule in walk(self.machine.rules.afterwards)} if at_end else set()
        for entry in list(self.pending):
            if entry.spot == self.spot or (at_end and entry.step not in to_come):
                self.pending.remove(entry)
                self.rulings.append((len(self.trail), entry))
                self._take(entry)

    def _stop_if_wanted(self, fire: Instruction) -> None:
        """Pauses before a bout that waits for the GM, and at each step of a watched one."""
        step = fire.rule
        if not (self.script.asks and isinstance(step, Step)) or self.spot in self.passed:
            return
        seats = self._takers(fire)
        unasked = not any(self.answers.will_ask(seat, not step.decision) for seat in seats)
        if self.script.waits or (self.seating.watched and unasked):
            raise NeedsEntry(
                Go(bout=self.answers.bout, step=step.name, counts=self.spot[1]),
                step,
                min(seats),
                self.batch,
            )

    def carry_out(self, at: int) -> int:
        instruction, before = self.program.instructions[at], self.batch
        if isinstance(instruction, ThrowDice) and (edges := self.held.edges(instruction, before)):
            self.batch = self.ruled_rolls.throw_twice(before, edges, instruction)
            return at + 1
        ((after, self.batch),) = self.machine.advance(
            self.program, at, before, self.context, self.watch and self._watch_with_swaps
        )
        if isinstance(instruction, Reveal) and isinstance(instruction.rule, Step):
            self.answers.reveal(instruction.rule)
        if self.seating.skipping and self._has_changed_a_counter(before):
            self.seating.skipping = {}
        return after

    def _watch_with_swaps(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        """Swaps are told before their draw. In its midst, they would regroup what others see."""
        assert self.watch is not None
        for swap in self.answers.dealer.swaps:
            if swap.moment == len(self.trail) - 1 and isinstance(self.watch, Recorder):
                tell_swap(self.watch, before, self.seating.seated, swap)
        self.watch(instruction, before, after)

    def due(self, at: int) -> list[Due]:
        """The rulings on what an instruction has just made."""
        if not self.held:
            return []
        self.batch, made = self.batch.copy(), self.machine.liveness.gives(at)
        return self.held.take(self.program.instructions[at], made, self.batch)

    def apply(self, at: int, rulings_due: Sequence[Due]) -> None:
        step = self.program.instructions[at].rule
        for due in rulings_due:
            assert isinstance(step, Step)
            if not isinstance(entry := due.entry, ThrowTwice):
                self.batch = self.ruled_rolls.modify(self.batch, due, step)
            if not due.again:
                self._tell(
                    replace(entry, name=step.rolled) if isinstance(entry, ThrowTwice) else entry
                )

    def _has_changed_a_counter(self, before: Batch) -> bool:
        """Whether a counter has changed since `before`. That ends any skipping.

        A secret counter is left out, since being asked again would tell of its change.
        """
        was, now = before.columns, self.batch.columns
        replaced = (
            n for n, c in self.context.counters.items() if was[n] is not now[n] and not c.secret
        )
        return any(anyone(was[name] != now[name]) for name in replaced)

    def _take(self, entry: Entry, opening: bool = False) -> None:
        """Carries out an entry. One that is `opening` came from outside the bout."""
        self.seating.take(entry)
        if not entry.who:
            return
        rules, self.batch = self.machine.rules, self.batch.copy()
        seats = np.asarray(self.batch.seats == self.seating.names.index(entry.who))
        bout = RuledBout(rules, self.context, self.batch, seats, None if opening else self.start)
        bout.pardoned = id(entry) in self.pardoned
        entry.apply(bout)
        match entry:
            case RollRuling():
                self.held.hold(entry, self.batch)
                return
            case ValueAdded() if entry.name not in rules.counters:
                held = self.held.hold(entry, self.batch, made=True)
                self.ruled_rolls.keep_amount(self.batch, held, as_number(entry.amount))
            case ValueSet() if entry.lasts(rules) and not opening:
                if Quirk.COLUMN_ALONE not in entry.quirks:
                    rework(self.batch, entry.name, self.trail, self.program, rules, self.context)
        if isinstance(entry, Ruling) and not (opening and entry.lasts(rules)):
            self._tell(entry)
        if bout.cards_moved and isinstance(self.watch, Recorder):
            for said in cards_lost(bout.cards_moved, self.seating.seated):
                self.watch.note(self.batch, said, self.spot[0])

    def _tell(self, entry: Ruling) -> None:
        if not isinstance(self.watch, Recorder) or (entry.secret and self.discreet):
            return
        text = f"{'Secret ruling' if entry.secret else 'Ruling'}: {entry.describe()}"
        if isinstance(entry, ValueSet | ValueAdded) and (now := self._brought_within_bounds(entry)):
            text += f" (now {now})"
        self.watch.note(self.batch, RulingAnnounced(who=entry.who, text=text), self.spot[0])

    def _brought_within_bounds(self, entry: ValueSet | ValueAdded) -> str:
        """What a counter with a `min` or `max` has come to, unless that is just what was typed."""
        counter = self.machine.rules.counters.get(entry.name)
        if entry.unseen or not (counter and (counter.least or counter.most)):
            return ""
        value = self.ruled_rolls.value(self.batch, entry.name, entry.who, counter.type.kind)
        now = show(value or 0)
        return "" if now == (entry.value if isinstance(entry, ValueSet) else entry.amount) else now
