"""Seats entrants in a batch of bouts, and runs a program over it.

    machine = Machine(rules, [ann, bob])
    start = machine.seat(np.array([[0], [1]]), keys)      # one bout for each key
    end = machine.run(compile_bout(rules), start, Sampler())

A loop can split the batch: bouts that leave it wait at the next instruction for the others, and
small parts are joined there.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

import numpy as np

from tourney.engine.columns import batch as columns
from tourney.engine.columns.batch import NO, PLAYING, ROW, YES, Batch, anyone, gathered, join
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.orders import PENDING
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.faults_in_play import FaultInPlay
from tourney.engine.instructions.changes import within_bounds
from tourney.engine.instructions.flow import Branch, Turn
from tourney.engine.instructions.instruction import Context, Driver, Instruction, Mark
from tourney.engine.runtime.program import Program
from tourney.model import expressions
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.model.values import Kind, Value
from tourney.spelling import series

ENTRANT = "@entrant"
"""Who sits in each seat, as a number in the machine's list of entrants."""

Queues = dict[int, list[Batch]]
"""The waiting batches, by the index of the instruction that each runs next."""
Watcher = Callable[[Instruction, Batch, Batch], None]
"""Called after each instruction that anyone took, with the batch before it and after it."""


class Machine:
    """One ruleset and one field of entrants."""

    def __init__(
        self,
        rules: Ruleset,
        entrants: Sequence[Entrant],
        short: bool = False,
        codec: ValueCodec | None = None,
    ) -> None:
        """With `short`, small numbers are stored in 16 bits, unless the tactic `best` is in use."""
        self.rules, self.entrants = rules, entrants
        self.perfect = {e.name for e in entrants if rules.best and e.tactic == rules.best.name}
        """The names of the entrants who use the tactic `best`."""
        self.codec: ValueCodec = codec or (
            rules.best.codec if rules.best and self.perfect else ValueCodec(rules.labels, short)
        )
        for counter in rules.counters.values():
            if counter.type.kind is Kind.MULTISET:
                # A list is told in the order in which the codec met its entries.
                self.codec.slots(counter.type.labels)
        sheets: dict[str, tuple[Kind, list[Value]]] = {
            field.key: (field.kind, [e.attributes.get(name, field.default) for e in entrants])
            for name, field in rules.columns.attributes.items()
        }
        sheets |= {
            expressions.given(field.key): (Kind.YES_NO, [name in e.attributes for e in entrants])
            for name, field in rules.columns.attributes.items()
            if field.optional
        }
        sheets |= {
            expressions.NAME: (Kind.TEXT, [entrant.name for entrant in entrants]),
            expressions.PLAYER: (Kind.TEXT, [entrant.player for entrant in entrants]),
            expressions.TEAM: (Kind.TEXT, [entrant.team for entrant in entrants]),
            expressions.TACTIC: (Kind.LABEL, [entrant.tactic for entrant in entrants]),
            expressions.IS_PLAYER: (Kind.YES_NO, [bool(entrant.player) for entrant in entrants]),
        }
        self._sheets = {
            name: self.codec.encode(values[:1] if len(set(values)) == 1 else values, kind)
            for name, (kind, values) in sheets.items()
        }

    def seat(
        self,
        seating: Column,
        keys: Column,
        carried: Mapping[str, Column] | None = None,
        sides: tuple[int, ...] = (),
    ) -> Batch:
        """Bouts about to start: one for each of `keys`, between the entrants in `seating`."""
        batch = Batch(sides or tuple(range(len(seating))), len(keys), {})
        batch.columns = {
            name: sheet[seating] if len(sheet) > 1 else sheet[None]
            for name, sheet in self._sheets.items()
        }
        batch.columns |= {
            ENTRANT: seating,
            ROW: np.arange(len(keys))[None],
            columns.KEY: keys[None],
            expressions.SEAT: batch.seats + 1,
            PLAYING: YES,
            columns.WON: NO,
        }
        zeroes = columns.LEFT, columns.OUT, columns.HOW, columns.REPETITIONS
        batch.columns |= dict.fromkeys(zeroes, self.codec.zero)
        if carried and PENDING in carried:
            batch.columns[PENDING] = carried[PENDING]
        evaluate = Evaluator(batch, self.codec)
        for name, counter in self.rules.counters.items():
            with self.blaming(name, batch):
                start = (
                    carried[name] if carried and name in carried else self._start(name, evaluate)
                )
                batch.columns[name] = within_bounds(start, counter, evaluate, YES)
        return batch

    def _start(self, name: str, evaluate: Evaluator) -> Column:
        counter, seating = self.rules.counters[name], evaluate.batch.columns[ENTRANT]
        brought = {n: e.counters[name] for n, e in enumerate(self.entrants) if name in e.counters}
        if not brought:
            return evaluate(counter.start, YES)
        values = self.codec.encode(list(brought.values()), counter.type.kind)
        given = np.isin(seating, list(brought))
        places = np.searchsorted(list(brought), seating)
        return np.where(given, values.take(places, mode="clip"), evaluate(counter.start, ~given))

    def alone(self, keys: Column, carried: Mapping[str, Column] | None = None) -> Batch:
        """A batch with one single-seat bout for each entrant."""
        return self.seat(np.arange(len(self.entrants))[None], keys, carried)

    def context(self, driver: Driver) -> Context:
        best = self.rules.best
        oracle = partial(best.weights, self) if best and self.perfect else None
        return Context(self.codec, self.rules.counters, driver, oracle, self.rules.plays_on)

    def run(
        self, program: Program, batch: Batch, driver: Driver, watch: Watcher | None = None
    ) -> Batch:
        """Runs the program, and returns the finished bouts in their original order."""
        queues = self.drain(program, {0: [batch]}, driver, watch)
        done = join(queues[len(program.instructions)])
        order = done.columns[ROW][0]
        return done if (order[1:] >= order[:-1]).all() else done.take(order.argsort(kind="stable"))

    def drain(
        self, program: Program, queues: Queues, driver: Driver, watch: Watcher | None, few: int = 0
    ) -> Queues:
        """Runs the queued bouts to their end.

        A batch of fewer than `few` bouts is stopped at the start of a loop's turn.
        """
        context, stopped = replace(self.context(driver), folds=True), Queues()
        while queues:
            # Taking the earliest instruction first makes bouts that leave a loop wait for the rest.
            batches = queues.pop(at := min(queues))
            if at == len(program.instructions) or (
                isinstance(program.instructions[at], Turn) and sum(b.size for b in batches) < few
            ):
                stopped.setdefault(at, []).extend(batches)
                continue
            waiting = min(queues, default=len(program.instructions))
            for batch in gathered(batches):
                parts = [(at, batch)]
                # Run straight on until a branch, or an instruction at which other bouts wait.
                for here in range(at, waiting):
                    parts = self.advance(program, here, parts[0][1], context, watch)
                    if here in program.targets:
                        break
                for target, part in parts:
                    queues.setdefault(target, []).append(part)
        return stopped

    def advance(
        self, program: Program, at: int, batch: Batch, context: Context, watch: Watcher | None
    ) -> list[tuple[int, Batch]]:
        """Calls `step`, and turns any fault into an error that names the rule and contestants."""
        try:
            return self.step(program, at, batch, context, watch)
        except Fault:
            rule = program.instructions[at].rule
            with self.blaming(rule.name if rule else "winner", batch):
                raise

    def step(
        self, program: Program, at: int, batch: Batch, context: Context, watch: Watcher | None
    ) -> list[tuple[int, Batch]]:
        """Carry out one instruction, and say where each part of the batch goes next."""
        instruction = program.instructions[at]
        unseen = not (watch or context.narrates) and isinstance(instruction, Mark)
        if unseen or not (instruction.always or anyone(batch.columns[instruction.mask])):
            return [(at + 1, batch)]
        after = instruction.run(batch.copy(), context)
        if watch:
            watch(instruction, batch, after)
        if not isinstance(instruction, Branch) or not (jumps := instruction.jumps(after)).any():
            return [(at + 1, after)]
        if jumps.all():
            return [(program.targets[at], instruction.jumping(after))]
        parts = (
            (at + 1, instruction.going_on(after), ~jumps),
            (program.targets[at], instruction.jumping(after), jumps),
        )
        return [
            (target, whole.part(rows) if context.folds else whole.take(np.flatnonzero(rows)))
            for target, whole, rows in parts
        ]

    @contextmanager
    def blaming(self, rule: str, batch: Batch) -> Iterator[None]:
        """Turns a fault into an error that names the rule and the contestants."""
        try:
            yield
        except Fault as fault:
            seating = batch.full(batch.columns[ENTRANT])
            culprit = self.entrants[int(fault.cell(seating))].name
            others = [self.entrants[int(fault.cell(seat[None]))].name for seat in seating]
            others.remove(culprit)
            who = f"{culprit} against {series(others)}" if others else culprit
            message = f"{fault.message} (in '{fault.rule or rule}', for {who})"
            raise FaultInPlay(replace(fault.problem, message=message)) from fault
