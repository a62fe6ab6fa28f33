"""Carries out the GM's modifiers and advantage in a live bout, once their roll has come.

Say Ann was given `+d4` to her attack. When the rules have rolled `attack`, she is asked for the d4,
and it is added. `held_rulings.py` says when that is due.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from tourney.engine.columns.batch import NO, ROW, Batch, either
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.changes import Add
from tourney.engine.instructions.instruction import Context, Instruction
from tourney.engine.instructions.rolls import ThrowDice
from tourney.engine.runtime.machine import Machine, Watcher
from tourney.engine.runtime.program import Program
from tourney.engine.trace.reader import Reader
from tourney.engine.trace.recorder import Recorder
from tourney.model.dice import Dice
from tourney.model.events import AmountAdded, DiceRolled
from tourney.model.steps import Step
from tourney.model.values import Kind, Value, as_number, typed
from tourney.play.entries.entry import Entry
from tourney.play.entries.ruled_bout import RULED, RuledBout
from tourney.play.entries.rulings import Keep, Quirk, RollModifier, ThrowTwice
from tourney.play.replay import modifiers
from tourney.play.replay.answer_driver import Answers, as_called
from tourney.play.replay.held_rulings import Due, Held, kept_by, marked


@dataclass
class RuledRolls:
    machine: Machine
    context: Context
    answers: Answers
    entries: Sequence[Entry]
    """All those of the bout."""
    start: Batch
    watch: Watcher | None

    def throw_twice(self, before: Batch, edges: Sequence[Due], throw: ThrowDice) -> Batch:
        """Players are asked for the dice that they expect. Any more are rolled unseen."""
        told = [due for due in edges if not due.entry.secret]
        if len(told) < len(edges):
            expected = kept_by(told)
            for due in edges:
                if due.entry.secret and Quirk.ASKS_ONE_THROW in due.entry.quirks:
                    # The two cancel out, which leaves one throw.
                    expected += [(Keep.HIGHER, due.seats), (Keep.LOWER, due.seats)]
            self._throw(marked(before, expected), throw, told)
            self.answers.repeating = True
        after = self._throw(marked(before, kept_by(edges)), throw, edges)
        self.answers.repeating = False
        return after

    def modify(self, batch: Batch, due: Due, step: Step) -> Batch:
        """Adds a ruling's amount to the value that `step` has just made."""
        entry, batch = due.entry, batch.copy()
        added = AmountAdded(rule=step.name, who=entry.who, what=entry.name, value=None)
        if isinstance(entry, RollModifier) and not due.again:
            added = replace(added, value=as_number(entry.amount))
            if dice := modifiers.signed_dice(entry.amount):
                batch, roll = self._roll(batch, entry, dice)
                working = roll.working._replace(brief=roll.working.text) if roll.working else None
                added = replace(added, value=roll.value, working=working, dice=roll.dice)
            self.keep_amount(batch, due.held, added.value)
        if self.value(batch, entry.name, entry.who) is None:
            return batch
        amount = self.value(batch, due.held.amount, entry.who)
        bout = RuledBout(self.machine.rules, self.context, batch, due.seats, self.start)
        bout.change(Add, entry.name, typed(amount))
        if isinstance(self.watch, Recorder):
            total = self.value(batch, entry.name, entry.who)
            self.watch.note(batch, replace(added, value=amount, total=total), step.name)
        return batch

    def keep_amount(self, batch: Batch, held: Held, amount: Value | None) -> None:
        """So that it can be added again, if the rules reroll."""
        batch.columns[held.amount] = self.machine.codec.encode([amount or 0], Kind.NUMBER)[None]

    def value(self, batch: Batch, name: str, who: str, kind: Kind = Kind.NUMBER) -> Value | None:
        spot, read = (self.answers.seating.names.index(who), 0), Reader(self.machine, batch)
        missing = read.cell(batch.missing(name), spot)
        return None if missing else read.decode(batch.columns[name], kind, spot)

    def _throw(self, batch: Batch, throw: ThrowDice, edges: Sequence[Due]) -> Batch:
        low: Column = reduce(either, (due.seats for due in edges if _favours_low(due)), NO)
        self.answers.favouring_low = low
        batch = self._run(batch, modifiers.with_edges(throw))
        self.answers.favouring_low = NO
        notes = batch.notes.get(throw.term.column, [])
        notes[:] = [(sign, as_called(each, low), dice) for sign, each, dice in notes]
        return batch

    def _roll(self, batch: Batch, entry: RollModifier, dice: Dice) -> tuple[Batch, DiceRolled]:
        """A modifier's dice. They are typed in like any others, unless it is a secret."""
        modifying = (each for each in self.entries if isinstance(each, RollModifier))
        number = next(n for n, each in enumerate(modifying) if each is entry)
        answers, row = self.answers, batch.columns[ROW].item()
        batch.columns[modifiers.NUMBERED] = np.array([[number]])
        batch.columns[RULED] = np.asarray(batch.seats == answers.seating.names.index(entry.who))
        recorder = Recorder(self.machine, row + 1)
        # These dice are not the contestant's "last roll", which `reroll` would make again.
        asks, rolls = answers.asks, dict(answers.rolls)
        answers.asks, answers.modifier = asks and not entry.secret, entry
        for instruction in modifiers.rolling(f"{entry.name} modifier", dice):
            batch = self._run(batch, instruction, recorder)
        answers.asks, answers.rolls, answers.modifier = asks, rolls, None
        (roll,) = recorder.events(row)
        assert isinstance(roll, DiceRolled)
        return batch, roll

    def _run(self, batch: Batch, instruction: Instruction, watch: Watcher | None = None) -> Batch:
        alone = Program((instruction,), {})
        ((_, after),) = self.machine.advance(alone, 0, batch, self.context, watch)
        return after


def _favours_low(due: Due) -> bool:
    return isinstance(due.entry, ThrowTwice) and due.entry.favours_low
