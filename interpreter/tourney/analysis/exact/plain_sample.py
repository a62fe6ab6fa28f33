"""A quick, seeded sample of bouts from the plain executor, with every optimisation pass off."""

import math
from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from tourney import progress
from tourney.engine.columns.batch import KEY, NO, REPETITIONS, ROW, ZERO, Batch, join
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.instructions.flow import Turn
from tourney.engine.instructions.instruction import Fire, Instruction, Mark
from tourney.engine.instructions.questions import Question
from tourney.engine.runtime.machine import Machine, Queues
from tourney.engine.runtime.program import Program, compile_bout
from tourney.model.steps import Group

TURNS = "@turns"
ABANDONED = "@abandoned"
"""A driver sets this for a bout that it cannot play as it should. The bout is then unfinished."""
_AT_ONCE = 8_000
"""The most contestants in one batch, over all its bouts."""
_STRAGGLERS = 1 / 50
"""A turn costs as much for a few bouts as for a thousand, so this share may be left unfinished."""


def took(rule: str) -> str:
    """The column that marks who has taken a rule."""
    return f"@took {rule}"


@dataclass(frozen=True)
class Sample:
    ends: Batch
    """The bouts that finished. ROW says which row of the start each came from."""
    each: int
    """How many set out from each row."""

    def cells(self, name: str) -> Column:
        return self.ends.full(self.ends.columns.get(name, NO))


@dataclass(frozen=True)
class PlainBouts:
    machine: Machine
    start: Batch
    at: int = 0
    """The instruction that they have come to."""
    watched: Collection[str] = ()
    timed: Group | None = None
    """The loop whose turns are counted, in the column TURNS."""
    best: Callable[[Instruction, Question], Column] | None = None
    """If given, it plays for those who have the tactic `best`."""

    @cached_property
    def program(self) -> Program:
        return compile_bout(self.machine.rules)

    def sample(self, runs: int, steps: int, seed: int) -> Sample:
        """Runs about `runs` bouts. A batch starts no new turn after `steps` instructions."""
        each = math.ceil(runs / self.start.size)
        numbers = np.arange(each * self.start.size)
        batches = math.ceil(len(numbers) * len(self.start.sides) / _AT_ONCE)
        ends = []
        for some in np.array_split(numbers, batches):
            rows = some % self.start.size
            batch = self.start.without([REPETITIONS]).take(rows)
            batch.columns |= {KEY: keys(some, seed, "cross-check")[None], ROW: rows[None]}
            batch.columns |= dict.fromkeys([ABANDONED, *map(took, self.watched)], NO)
            batch.columns[TURNS] = ZERO
            ends += self._fought(batch, steps)
        done = join(ends) if ends else batch.take(numbers[:0])
        abandoned = done.full(done.columns[ABANDONED]).any(axis=0)
        return Sample(done.take(np.flatnonzero(~abandoned)) if abandoned.any() else done, each)

    def _fought(self, batch: Batch, steps: int) -> list[Batch]:
        machine, instructions = self.machine, self.program.instructions
        context = machine.context(Sampler())
        context = replace(context, best=self.best) if self.best else context
        queues: Queues = {self.at: [batch]}
        spare = _STRAGGLERS * batch.size
        while queues and (at := min(queues)) < len(instructions):
            batch, instruction = join(queues.pop(at)), instructions[at]
            rule = instruction.rule
            if isinstance(instruction, Turn):
                progress.tick()
                if steps < 0 or batch.size < spare:
                    spare -= batch.size
                    continue
                if rule is self.timed:
                    batch.columns[TURNS] = batch.columns[TURNS] + 1
            elif isinstance(instruction, Fire) and rule and rule.name in self.watched:
                column = took(rule.name)
                batch.columns[column] = batch.columns[column] | batch.columns[instruction.mask]
            if isinstance(instruction, Mark):
                queues.setdefault(at + 1, []).append(batch)
                continue
            steps -= 1
            for target, part in machine.advance(self.program, at, batch, context, None):
                queues.setdefault(target, []).append(part)
        return queues.get(len(instructions), [])
