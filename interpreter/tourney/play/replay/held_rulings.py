"""Modifiers and advantage, from when the GM gives them until their roll is final.

Each has a column of the batch that says where it stands, so that one bout and a thousand trials
of it are ruled alike. Say the GM gives Ann +3 to `test`, and the rules reroll a test below 10:

                                             the ruling is then
    it is given                              waiting
    test is rolled, 2, and becomes 5         on `test`
    test is rerolled, 10, and becomes 13     on `test`
    the next round's test is rolled          spent
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import NO, YES, Batch, anyone, by_row
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.changes import Otherwise
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.rolls import ThrowDice, Total
from tourney.model.keys import Key
from tourney.model.steps import Step
from tourney.play.entries.entry import Entry
from tourney.play.entries.rulings import FigureRuling, Keep, Quirk, ThrowTwice
from tourney.play.replay import modifiers

_SPENT, _WAITING = 0, -1
"""Any other number in a ruling's column stands for the name of the value that it is on."""


class _State(Key):
    pattern = "@ruling {}"


class _Amount(Key):
    pattern = "@ruling {} adds"


class Held(NamedTuple):
    entry: FigureRuling
    number: int

    @property
    def column(self) -> str:
        return _State(str(self.number))

    @property
    def amount(self) -> str:
        """The column for what a modifier adds, once any dice in it are rolled."""
        return _Amount(str(self.number))


class Due(NamedTuple):
    """A ruling that bears on an instruction."""

    held: Held
    seats: Column
    """Whose roll or value it changes, in each bout."""
    again: bool
    """Whether it was on this roll already, and the rules are rerolling that."""

    @property
    def entry(self) -> FigureRuling:
        return self.held.entry


class HeldRulings:
    def __init__(self, names: Iterable[str], given: Sequence[Entry]) -> None:
        """`names` are the contestants in seat order, and `given` all that the bout may be given."""
        self._seats = {name: seat for seat, name in enumerate(names)}
        self._given, self._held, self._values = given, list[Held](), list[str]()

    def __bool__(self) -> bool:
        return bool(self._held)

    def hold(
        self, entry: FigureRuling, batch: Batch, made: bool = False, bouts: Column = YES
    ) -> Held:
        """If it is `made`, it has been added to its value already, and waits only for a reroll."""
        # Two rulings can be equal, and both count.
        held = Held(entry, next(n for n, each in enumerate(self._given) if each is entry))
        if all(other.number != held.number for other in self._held):
            self._held.append(held)
        state = self._on(entry, entry.name) if made else _WAITING
        self._move(held, batch, bouts, state)
        return held

    def in_force(self, batch: Batch) -> list[Held]:
        return [held for held in self._held if anyone(self._state(held, batch) != _SPENT)]

    def edges(self, roll: ThrowDice | Total, batch: Batch) -> list[Due]:
        """The advantages and disadvantages on the roll that is being made."""
        step, found = roll.rule, list[Due]()
        for held in (held for held in self._held if isinstance(held.entry, ThrowTwice)):
            # A reroll also goes by the name of the roll that it replaces.
            also = step.name if Quirk.LOST_ON_REROLL in held.entry.quirks else step.rolled
            is_next = not (held.entry.name or step.by_gm)
            found += self._due(held, roll, batch, is_next or held.entry.name in (step.name, also))
        return found

    def take(self, done: Instruction, made: Collection[str], batch: Batch) -> list[Due]:
        """The rulings on the values that an instruction has `made`, which are then moved on."""
        if isinstance(done, ThrowDice):
            # A modifier goes on the total, which a later instruction makes from these dice.
            return []
        found, rerolled = list[Due](), isinstance(done, Total) and bool(done.roll.again)
        for held in (held for held in self._held if not isinstance(held.entry, ThrowTwice)):
            skipped = isinstance(done, Otherwise)
            skipped &= Quirk.SPENT_ON_OTHERWISE not in held.entry.quirks
            found += self._due(held, done, batch, held.entry.name in made and not skipped)
        if isinstance(done, Total):
            found += self.edges(done, batch)
        if not rerolled and not isinstance(done, Otherwise):
            self._spend_replaced(done, made, batch)
        for held, seats, _ in found:
            name = done.rule.rolled if isinstance(done, Total) else held.entry.name
            self._move(held, batch, by_row(seats), self._on(held.entry, name))
        return found

    def _spend_replaced(self, done: Instruction, made: Collection[str], batch: Batch) -> None:
        """A ruling is spent once the value that it was on has been made afresh."""
        for held in self._held:
            replaced = np.isin(self._state(held, batch), [self._code(name) for name in made])
            self._move(held, batch, replaced & by_row(self._seats_of(held, done, batch)), _SPENT)

    def _due(self, held: Held, at: Instruction, batch: Batch, named: bool) -> Iterator[Due]:
        state, seats = self._state(held, batch), self._seats_of(held, at, batch)
        if named and anyone(waiting := seats & (state == _WAITING)):
            yield Due(held, waiting, again=False)
        replaced = at.roll.again if isinstance(at, ThrowDice | Total) else ""
        if replaced and anyone(on_it := seats & (state == self._code(replaced))):
            yield Due(held, on_it, again=True)

    def _seats_of(self, held: Held, at: Instruction, batch: Batch) -> Column:
        """The contestant, or all who share the step with them, in each bout where it is taken."""
        seat, sides = self._seats[held.entry.who], np.array(batch.sides)[:, None]
        sharing = at.rule.shared if isinstance(at.rule, Step) else ""
        if not sharing or Quirk.OWN_THROW_ONLY in held.entry.quirks:
            theirs = batch.seats == seat
        else:
            theirs = (sides == sides[seat]) | (sharing == "bout")
        return np.asarray(theirs & by_row(theirs & batch.columns[at.mask]))

    def _on(self, entry: FigureRuling, name: str) -> int:
        return _SPENT if Quirk.LOST_ON_REROLL in entry.quirks else self._code(name)

    def _code(self, name: str) -> int:
        if name not in self._values:
            self._values.append(name)
        return self._values.index(name) + 1

    def _state(self, held: Held, batch: Batch) -> Column:
        return batch.columns.get(held.column, np.array([[_SPENT]]))

    def _move(self, held: Held, batch: Batch, bouts: Column, state: int) -> None:
        if anyone(bouts):
            batch.columns[held.column] = np.where(bouts, state, self._state(held, batch))


def is_held(column: str) -> bool:
    return isinstance(column, _State | _Amount)


def kept_by(edges: Iterable[Due]) -> list[tuple[Keep, Column]]:
    return [(due.entry.kept, due.seats) for due in edges if isinstance(due.entry, ThrowTwice)]


def marked(batch: Batch, edges: Iterable[tuple[Keep, Column]]) -> Batch:
    """For `modifiers.with_edges`: each of `edges` is the throw that is kept, and by whom."""
    batch = batch.copy()
    batch.columns |= dict.fromkeys(modifiers.KEEPING.values(), NO)
    for kept, seats in edges:
        batch.columns[modifiers.KEEPING[kept]] = batch.columns[modifiers.KEEPING[kept]] | seats
    return batch
