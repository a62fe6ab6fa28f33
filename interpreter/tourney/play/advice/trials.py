"""Fights the rest of a bout many times over with other dice, under the rulings given so far."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tourney.engine.executor.batch import KEY, ROW, Batch, join
from tourney.engine.executor.instruction import Context, Driver, Instruction
from tourney.engine.executor.machine import Machine, Watcher
from tourney.engine.executor.numbers import Column
from tourney.engine.executor.program import Program
from tourney.engine.executor.rolls import ThrowDice
from tourney.engine.executor.sampling import Sampler
from tourney.model.entrants import Entrant
from tourney.model.events import RULED
from tourney.model.values import Kind, as_number
from tourney.play.entries import ruled_bout as rulings
from tourney.play.replay import derived_values, modifiers
from tourney.play.replay.bout_replay import Paused, SteppedMachine
from tourney.play.replay.held_rulings import Held, HeldRulings, marked
from tourney.play.visibility.secret_steps import last_in_the_open


class Midway(NamedTuple):
    """A bout at one of its instructions."""

    at: int
    batch: Batch
    held: HeldRulings


def open_midway(paused: Paused, machine: SteppedMachine) -> Midway:
    """The last point at which nothing was secret, with the rulings given since brought forward."""
    number, at, batch = last_in_the_open(paused, machine.program)
    context = machine.context(Sampler())
    for entry in (entry for taken, entry in paused.rulings if taken > number):
        if entry.kind in ("modifier", *rulings.EDGES):
            paused.held.hold(entry, batch)
        elif entry.kind in ("set", "add"):
            ruled = batch.seats == paused.seating.names.index(entry.who)
            for step in rulings.carried_out(entry, batch, ruled, machine, paused.start, False):
                batch = step.run(batch, context)
            if rulings.lasts(entry, machine.rules):
                trail = paused.trail[:number]
                derived_values.rework(
                    batch, entry.what, trail, machine.program, machine.rules, context
                )
    return Midway(at, batch, paused.held)


class TrialMachine(Machine):
    def __init__(self, live: SteppedMachine, entrants: Sequence[Entrant]) -> None:
        super().__init__(live.rules, entrants, lexicon=live.lexicon)
        self.perfect |= live.perfect
        self._live, self._held = live, HeldRulings((), ())

    def from_midway(self, midway: Midway, keys: Column, driver: Driver) -> Batch:
        """One trial for each of `keys`, in their order, at its end."""
        program, trials = self._live.program, replace(midway.batch, size=len(keys), notes={})
        trials.columns = trials.columns | {KEY: keys[None], ROW: np.arange(len(keys))[None]}
        for held in midway.held.in_force(trials):
            if held.entry.kind == "modifier" and held.amount not in trials.columns:
                trials.columns[held.amount] = self._amount(held, trials)
        self._held = midway.held
        try:
            ends = self.drain(program, {midway.at: [trials]}, driver, None)
        finally:
            self._held = HeldRulings((), ())
        done = join(ends[len(program.instructions)])
        return done.take(done.columns[ROW][0].argsort())

    def step(
        self, program: Program, at: int, batch: Batch, context: Context, watch: Watcher | None
    ) -> list[tuple[int, Batch]]:
        if not self._held:
            return super().step(program, at, batch, context, watch)
        instruction = program.instructions[at]
        if isinstance(instruction, ThrowDice) and (edges := self._held.edges(instruction, batch)):
            batch = marked(batch, [(due.entry.value, due.seats) for due in edges])
            return [(at + 1, modifiers.with_edges(instruction).run(batch, context))]
        parts = super().step(program, at, batch, context, watch)
        return [(after, self._modified(part, at, instruction, context)) for after, part in parts]

    def _modified(self, batch: Batch, at: int, done: Instruction, context: Context) -> Batch:
        batch = batch.copy()
        for due in self._held.take(done, self._live.liveness.gives(at), batch):
            if due.entry.kind not in rulings.EDGES:
                batch.columns[RULED] = due.seats & ~batch.missing(due.entry.what)
                batch = modifiers.adding(due.entry.what, due.held.amount).run(batch, context)
        return batch

    def _amount(self, held: Held, trials: Batch) -> Column:
        if not (dice := modifiers.signed_dice(held.entry.value)):
            return self.lexicon.encode([as_number(held.entry.value) or 0], Kind.NUMBER)[None]
        rolled, context = trials.copy(), self.context(Sampler())
        rolled.columns |= {RULED: rolled.seats == 0, modifiers.NUMBERED: np.array([[held.number]])}
        for instruction in modifiers.rolling(held.amount, dice):
            rolled = instruction.run(rolled, context)
        return rolled.columns[held.amount][:1]
