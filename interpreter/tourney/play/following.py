"""Fights one bout an instruction at a time, with its entries and the GM's rulings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from tourney.engine.executor.batch import KEY, LEFT, OUT, ROW, Batch, anyone
from tourney.engine.executor.changes import Add, Set
from tourney.engine.executor.decisions import Decide
from tourney.engine.executor.effects import Assumptions
from tourney.engine.executor.endings import Judge
from tourney.engine.executor.instruction import Fire, Instruction
from tourney.engine.executor.liveness import Liveness
from tourney.engine.executor.machine import ENTRANT, Machine, Watcher
from tourney.engine.executor.program import Program, compile_bout
from tourney.engine.executor.recorder import Reader, Recorder
from tourney.engine.executor.rolls import ThrowDice, Total
from tourney.model.dice import Dice
from tourney.model.entrants import Entrant
from tourney.model.events import RULED, Event
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step, walk
from tourney.model.values import Kind, Value, as_number, show, typed
from tourney.play import derived, modifiers, rulings
from tourney.play.answers import Answers, NeedsEntry
from tourney.play.entries import END, GO, PLAYED, Entry, Spot
from tourney.play.pace import Seating

_IN_A_BOUT = (*rulings.KINDS, "ask", "skip", "watch")


@dataclass(frozen=True)
class BoutEntries:
    """All that bears on one bout, apart from how it starts."""

    entries: tuple[Entry, ...] = ()
    opening: tuple[Entry, ...] = ()
    """Rulings from outside it, which are carried out as it starts."""
    asks: bool = False
    waits: bool = False
    """Whether it stops before its first roll or choice."""


@dataclass
class Paused(Exception):
    """A bout that waits for an entry."""

    wanted: NeedsEntry
    start: Batch
    seating: Seating
    rolls: Mapping[str, Entry]
    trail: derived.Trail
    spot: Spot
    """Where a ruling that is given now comes in."""
    begun: bool
    """Whether anything had been rolled or chosen before that."""
    beside: Sequence["Paused"] = ()
    """Where teams fight in pairs, the later pairs that have begun and are waiting too."""

    @property
    def bout(self) -> str:
        return self.wanted.blank.bout

    @property
    def waits(self) -> bool:
        """Whether it is only waiting for the GM to let it begin."""
        return self.wanted.blank.kind == GO and not self.begun

    @property
    def seated(self) -> Sequence[Entrant]:
        return self.seating.seated


def name_of(key: int) -> str:
    return f"{key:016x}"


class SteppedMachine(Machine):
    """Knows its program well enough to stop anywhere in it."""

    def __init__(self, rules: Ruleset, entrants: Sequence[Entrant], solving: set[str]) -> None:
        """`solving` are those who will be given the tactic `best` along the way."""
        lexicon = rules.best.lexicon if rules.best and solving else None
        super().__init__(rules, entrants, lexicon=lexicon)
        self.perfect |= solving
        self.program = compile_bout(rules)
        self.liveness = Liveness(self.program, Assumptions(rules))
        self.loops = {
            each.rule: each.loops
            for each in self.program.instructions
            if isinstance(each, ThrowDice | Decide)
        }
        """For each step with a roll or a choice, the loops around it."""


class Follower:
    def __init__(
        self, machine: SteppedMachine, start: Batch, script: BoutEntries, watch: Watcher | None
    ) -> None:
        self.machine, self.start, self.script, self.watch = machine, start, script, watch
        rules, numbers = machine.rules, start.full(start.columns[ENTRANT])[:, 0]
        self.seating = Seating(machine.entrants[number] for number in numbers)
        best = machine.lexicon.label(rules.best.name) if rules.best and machine.perfect else None
        bout = name_of(start.columns[KEY].item())
        self.answers = Answers(bout, self.seating, script.entries, script.asks, best)
        self.context, self.batch = machine.context(self.answers), start
        pardons = rulings.pardons((*script.opening, *script.entries))
        self.pardoned = {id(put_out) for put_out, _ in pardons}
        # A bout that was forfeited before it began is fought after all.
        void = {id(entry) for pair in pardons if not pair[0].bout for entry in pair}
        self.opening = [entry for entry in script.opening if id(entry) not in void]
        own = (e for e in script.entries if e.kind in _IN_A_BOUT and id(e) not in void)
        self.pending = [entry for entry in own if entry.who in ("", *self.seating.names)]
        self.held: list[Entry] = []
        """Modifiers and advantage, until their roll comes."""
        self.passed = {entry.spot for entry in script.entries if entry.kind in PLAYED}
        self.trail: list[tuple[int, Batch]] = []
        self.spot: Spot = "", ()
        self.begun = self.watched = False

    def run(self) -> Batch:
        """The bout at its end. Raises Paused if it cannot get there."""
        at, instructions, asked = 0, self.machine.program.instructions, False
        try:
            for entry in self.opening:
                self._rule(entry, fresh=True)
            while at < len(instructions):
                instruction, stopping = instructions[at], False
                if spot := self._spot(instruction):
                    self.spot, self.begun = spot, asked
                    self._take_entries()
                    stopping = instruction.rule in self.machine.loops and self._taken(instruction)
                self.trail.append((at, self.batch))
                if stopping:
                    self._stop_if_wanted(instruction)
                    asked = True
                at = self._advance(at)
        except NeedsEntry as wanted:
            raise self._paused(wanted.with_traceback(None)) from None
        return self.batch

    def _paused(self, wanted: NeedsEntry) -> Paused:
        place = [*self.trail], self.spot, self.begun
        return Paused(wanted, self.start, self.seating, dict(self.answers.rolls), *place)

    def _spot(self, instruction: Instruction) -> Spot | None:
        """Where a ruling can come in: as a step with a roll or a choice begins, or at the end."""
        if isinstance(instruction, Fire) and isinstance(step := instruction.rule, Step):
            loops = self.machine.loops.get(step, ())
            return step.name, tuple(self.batch.columns[loop].item() for loop in loops)
        return (END, ()) if isinstance(instruction, Judge) else None

    def _taken(self, instruction: Instruction) -> bool:
        return anyone(self.batch.columns[instruction.mask])

    def _takers(self, instruction: Instruction) -> dict[str, int]:
        seats = np.flatnonzero(self.batch.full(self.batch.columns[instruction.mask])).tolist()
        return {self.seating.names[seat]: seat for seat in seats}

    def _take_entries(self) -> None:
        # A correction can end the bout short of a ruling's step. The ruling still holds.
        late = walk(self.machine.rules.afterwards) if self.spot[0] == END else None
        to_come = late and {rule.name for rule in late}
        for entry in list(self.pending):
            if entry.spot == self.spot or (to_come is not None and entry.step not in to_come):
                self.pending.remove(entry)
                if entry.kind in ("modifier", *rulings.EDGES):
                    self.held.append(entry)
                elif entry.kind == "skip":
                    self.answers.skipping[entry.who] = entry.value
                elif entry.kind == "watch":
                    self.watched = True
                else:
                    self._rule(entry)

    def _stop_if_wanted(self, fire: Instruction) -> None:
        """Before a bout that waits for the GM, and at each step of one that is being watched."""
        step = fire.rule
        if not (self.script.asks and isinstance(step, Step)) or self.spot in self.passed:
            return
        seats = self._takers(fire).values()
        unasked = not any(self.answers.will_ask(seat, not step.decision) for seat in seats)
        if self.script.waits or (self.watched and unasked):
            raise NeedsEntry(Entry(GO, self.answers.bout, *self.spot), step, min(seats), self.batch)

    def _advance(self, at: int) -> int:
        program, before = self.machine.program, self.batch
        instruction, edges = program.instructions[at], list[Entry]()
        if self.held and isinstance(instruction, ThrowDice | Total):
            edges = self._due(rulings.EDGES, ["", instruction.rule.name], instruction)
        if edges and isinstance(instruction, ThrowDice):
            self._give(edges, instruction)
            after = at + 1
        else:
            ((after, self.batch),) = self.machine.advance(
                program, at, before, self.context, self.watch
            )
        if self.answers.skipping and self._counted(instruction, before):
            self.answers.skipping = {}
        if self.held and (made := self.machine.liveness.gives(at)):
            for entry in self._due(["modifier"], made, instruction):
                self.held.remove(entry)
                self._modify(entry, instruction)
        if isinstance(instruction, Total):
            for entry in edges:
                self.held.remove(entry)
                rolled = instruction.rule.rolled
                self._tell(replace(entry, what=rolled), what=rolled * entry.secret)
        return after

    def _due(self, kinds: Sequence[str], names: Sequence[str], at: Instruction) -> list[Entry]:
        fitting = [e for e in self.held if e.kind in kinds and e.what in names]
        return [entry for entry in fitting if entry.who in self._takers(at)]

    def _counted(self, instruction: Instruction, before: Batch) -> bool:
        """Whether it changed a counter, which is what it means for something to happen."""
        if not isinstance(instruction, Set | Add):
            return False
        name = instruction.change.name
        return name in self.context.counters and anyone(
            before.columns[name] != self.batch.columns[name]
        )

    def _marks(self, names: Iterable[str]) -> np.ndarray:
        return np.isin(self.seating.names, list(names))[:, None]

    def _give(self, edges: Sequence[Entry], throw: ThrowDice) -> None:
        self.batch = self.batch.copy()
        for edge in rulings.EDGES:
            marks = self._marks(entry.who for entry in edges if entry.kind == edge)
            self.batch.columns[modifiers.marking(edge)] = marks
        self.answers.unseen = [self.seating.names.index(e.who) for e in edges if e.secret]
        self._carry_out(modifiers.with_edges(throw), self.watch)
        self.answers.unseen = ()

    def _carry_out(self, instruction: Instruction, watch: Watcher | None = None) -> None:
        alone = Program((instruction,), {})
        ((_, self.batch),) = self.machine.advance(alone, 0, self.batch, self.context, watch)

    def _modify(self, entry: Entry, at: Instruction) -> None:
        added = Event("add", at.rule.name if at.rule else "", entry.who, entry.what)
        added = added._replace(value=as_number(entry.value), covert=entry.secret)
        if dice := modifiers.signed_dice(entry.value):
            roll = self._rolled(entry, dice)
            working = roll.working and roll.working._replace(brief=roll.working.text)
            added = added._replace(value=roll.value, working=working, dice=roll.dice)
        self._apply(replace(entry, value=typed(added.value)))
        now = self._value(entry.what, entry.who)
        if now is not None and isinstance(self.watch, Recorder):
            self.watch.note(self.batch, added._replace(total=now), added.rule)
        self._tell(entry)

    def _rolled(self, entry: Entry, dice: Dice) -> Event:
        """A modifier's dice. They are typed in like any others, unless it is a secret."""
        modifying = (each for each in self.script.entries if each.kind == "modifier")
        number = next(n for n, each in enumerate(modifying) if each is entry)
        self.batch, row = self.batch.copy(), self.batch.columns[ROW].item()
        self.batch.columns[modifiers.NUMBERED] = np.array([[number]])
        self.batch.columns[RULED] = self._marks([entry.who])
        answers, recorder = self.answers, Recorder(self.machine, row + 1)
        asks, rolls = answers.asks, dict(answers.rolls)
        answers.asks = asks and not entry.secret
        for instruction in modifiers.rolling(f"{entry.what} modifier", dice):
            self._carry_out(instruction, recorder)
        answers.asks, answers.rolls = asks, rolls
        return recorder.events(row)[0]

    def _value(self, name: str, who: str, kind: Kind = Kind.NUMBER) -> Value | None:
        spot, read = (self.seating.names.index(who), 0), Reader(self.machine, self.batch)
        missing = read.cell(self.batch.missing(name), spot)
        return None if missing else read.decode(self.batch.columns[name], kind, spot)

    def _rule(self, entry: Entry, fresh: bool = False) -> None:
        self.seating.take(entry)
        if entry.kind == "ask":
            return
        rules = self.machine.rules
        self._apply(entry, fresh)
        lasting = rulings.lasts(entry, rules)
        if lasting and entry.format and not fresh:
            program = self.machine.program
            derived.rework(self.batch, entry.what, self.trail, program, rules, self.context)
        hides = derived.telling(rules, entry.what) if lasting and entry.secret else frozenset()
        if entry.kind != "orders" and (hides or not (lasting and fresh)):
            self._tell(entry, hides=hides, quiet=lasting and fresh)

    def _apply(self, entry: Entry, fresh: bool = False) -> None:
        stands = entry.step == END and (entry.kind == "withdraw" or id(entry) in self.pardoned)
        self.batch, start = self.batch.copy(), None if fresh else self.start
        ruled, columns = self._marks([entry.who]), self.batch.columns
        if entry.kind == "withdraw" and entry.value == rulings.LAST:
            ruled, stands = ruled | ((columns[OUT] > 0) & (columns[LEFT] == 0)), False
        for step in rulings.carried_out(entry, self.batch, ruled, self.machine, start, stands):
            self.batch = step.run(self.batch, self.context)

    def _tell(
        self, entry: Entry, what: str = "", hides: frozenset[str] = frozenset(), quiet: bool = False
    ) -> None:
        if not isinstance(self.watch, Recorder):
            return
        counter, now = self.machine.rules.counters.get(entry.what), entry.value
        if counter and (counter.least or counter.most):
            now = show(self._value(entry.what, entry.who, counter.type.kind) or 0)
        text = f"{'Secret ruling' if entry.secret else 'Ruling'}: {rulings.describe(entry)}"
        text += "" if now == entry.value else f" (now {now})"
        told = Event("say", RULED, entry.who, what, text=text, quiet=quiet)
        self.watch.note(self.batch, told._replace(covert=entry.secret, hides=hides), self.spot[0])
