"""Fights the bouts of a single tournament, and stops at once if one can be seen never to end."""

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Throw
from tourney.engine.drivers.orders import OrdersDriver
from tourney.engine.instructions.flow import Turn
from tourney.engine.instructions.instruction import Deal, Instruction
from tourney.engine.instructions.questions import Question
from tourney.engine.runtime.cycle_detection import CycleDetector
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import Program


class LoopWatcher(OrdersDriver):
    """A driver that tells a `CycleDetector` of every die, draw, decision and turn."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.cycles = machine, CycleDetector(machine.rules, tallies=())

    def run(self, program: Program, start: Batch) -> Batch:
        # Whatever was noted of earlier bouts is thrown away.
        self.cycles.left_to_chance()
        watch = self._watch if self.cycles.is_possible else None
        return self.machine.run(program, start, self, watch)

    def draw(self, batch: Batch, throw: Throw, number: int, mask: Column) -> Column:
        self.cycles.left_to_chance()
        return super().draw(batch, throw, number, mask)

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        self.cycles.left_to_chance()
        return super().deal(batch, deal)

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        self.cycles.asked(batch, question)
        return super().decide(batch, question)

    def _watch(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        if isinstance(instruction, Turn):
            self.cycles.turned(instruction.rule, after)
