"""What each contestant's unknown numbers can be, at one point of a `PartialBout`.

    step                              Bob's power, if his bonus is −1
    charge: {roll: d10, …}            1 to 10
    bonus: {add: {power: bonus}}      0 to 9
    supposing that power > 6          7 to 9

A number with no span here has the wider bounds that hold for the whole bout.
"""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

from tourney.engine.dataflow.intervals import Bounder, Interval, hull, of_value
from tourney.engine.instructions.changes import Add, Set, bounds_of
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.rolls import Total
from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr, Read
from tourney.model.steps import Step
from tourney.model.tables import NUMBER
from tourney.model.values import Number
from tourney.play.teaching.conditions import conjuncts
from tourney.play.teaching.filling import Cell, cell_of
from tourney.play.teaching.partial_bout import PartialBout
from tourney.play.teaching.reach import placed_dice
from tourney.play.visibility.unseen import footprint


@dataclass(frozen=True)
class Spans(Bounder):
    cells: Mapping[Cell, Interval] = field(default_factory=dict)

    def unlimited(self, expr: Expr) -> Interval:
        cell = cell_of(expr)
        return self.cells[cell] if cell and cell in self.cells else super().unlimited(expr)

    def forgotten(self) -> "Spans":
        return replace(self, cells={})

    def supposing(self, condition: Expr) -> "Spans":
        """`condition` is as `solved` gives it."""
        cells = dict(self.cells)
        for test in conjuncts(condition):
            match test:
                case e.Comparison(operators=(sign,), operands=(side, Const(value=int(limit)))):
                    if side.type == NUMBER and (cell := cell_of(side)):
                        cells[cell] = _cut(cells.get(cell) or self(side), sign, limit)
        return replace(self, cells=cells)

    def after(self, done: Instruction, before: PartialBout) -> "Spans":
        touched = footprint(done, before.machine.rules)
        is_for_takers = isinstance(done, Add | Set | Total | Decide)
        seats = before.maybe(done.mask) if is_for_takers else before.everyone
        cells = {
            (name, seat): span
            for (name, seat), span in self.cells.items()
            if name not in touched.spread and not (name in touched.own and seat in seats)
        }
        if isinstance(done, Add):
            cells.update(self._added(done, before, is_spread=done.change.name in touched.spread))
        elif is_for_takers:
            for seat in before.sure(done.mask):
                given = self._given(done, before, seat)
                cells |= {(name, seat): span for name, span in given if name in touched.own}
        return replace(self, cells=cells)

    def _given(
        self, done: Instruction, before: PartialBout, seat: int
    ) -> Iterator[tuple[str, Interval]]:
        filler, counters = before.filler(seat), before.machine.rules.counters
        match done:
            case Set(change=change) if change.value.type == NUMBER and change.name not in counters:
                yield change.name, self(filler.filled(change.value))
            case Total(roll=roll) if roll.kept_as and roll.total.type == NUMBER and not roll.again:
                yield roll.kept_as, self(filler.filled(roll.total))
            case Decide(rule=Step() as step):
                yield from placed_dice(step, self)

    def _added(
        self, add: Add, before: PartialBout, is_spread: bool
    ) -> Iterator[tuple[Cell, Interval]]:
        change = add.change
        counter = before.machine.rules.counters.get(change.name)
        limits = [limit for limit in bounds_of(counter) if limit]
        # A limit that moves can take a counter either way.
        if change.value.type != NUMBER or not all(isinstance(each, Const) for each in limits):
            return
        senders = before.maybe(add.mask)
        amounts = {seat: self(before.filler(seat).filled(change.value)) for seat in senders}
        for seat in before.everyone if is_spread else senders:
            held = before.filler(seat).value(Read(NUMBER, change.value.span, change.name))
            cell = change.name, seat
            span = of_value(held) if isinstance(held, Number) else self.cells.get(cell)
            if not span:
                continue
            if is_spread:
                for amount in amounts.values():
                    span = span.plus(amount.summed(1))
            elif limits or seat not in before.sure(add.mask):
                span = hull([span, span.plus(amounts[seat])])
            else:
                span = span.plus(amounts[seat])
            yield cell, span


def _cut(span: Interval, sign: str, limit: int) -> Interval:
    low = max(span.low, limit) if sign in (">", ">=", "==") else span.low
    high = min(span.high, limit) if sign in ("<", "<=", "==") else span.high
    if span.whole and sign in (">", "!=") and low == limit:
        low += 1
    elif span.whole and sign in ("<", "!=") and high == limit:
        high -= 1
    return Interval(low, high, span.whole) if low <= high else span
