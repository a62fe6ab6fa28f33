"""How many trial bouts can be fought in a second or two, judged from a few that go first.

Their work is counted, not timed, so a sample has the same size on every machine. If 64 bouts
take 3,200,000 units, then one takes 50,000, and the allowance pays for 24,000 of them.
"""

from collections.abc import Collection

from tourney.analysis.statespace.steps.expression_costs import effort_of
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Throw
from tourney.engine.drivers.sampling import Sampler
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.instruction import Deal, Instruction, Mark
from tourney.engine.instructions.lists import ChangeList, DrawEntries
from tourney.engine.instructions.questions import Question
from tourney.engine.runtime.machine import Machine

PILOT = 64
"""How many bouts are fought to find what one costs."""
ALLOWANCE = 1_200_000_000
"""A unit is one operation for one contestant, which takes about a nanosecond."""
FEWEST_RUNS = 20
_AT_ONCE = 20_000_000
"""The most work for one instruction in one batch. That bounds the batch's memory."""
_DIE, _ENTRY, _OPTION = 5, 4, 1 / 4
"""Rolling a die, passing over an entry of a list, and weighing an option, each in operations."""


class Meter(Sampler):
    """A driver, and a watcher, that count the work of fighting so many `bouts`."""

    def __init__(self, machine: Machine, tactics: Collection[str], bouts: int = PILOT) -> None:
        self._codec, self._bouts = machine.codec, bouts
        self._assumed = Assumptions(machine.rules, tactics, as_written=True)
        self._work = self._dearest = 1.0
        # What the instruction in hand has asked of the driver:
        self._asked, self._options = 0.0, 0

    def draw(self, batch: Batch, throw: Throw, number: int, mask: Column) -> Column:
        self._asked += _DIE * len(mask) * len(batch.sides)
        return super().draw(batch, throw, number, mask)

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        self._asked += _ENTRY * deal.held.shape[1] * (1 + int(deal.count.max()))
        return super().deal(batch, deal)

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        self._options += len(question.legal)
        return super().decide(batch, question)

    def watch(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        if isinstance(instruction, Mark):
            return
        entries = len(self._codec.entries)
        reads = (probe for effect in instruction.effects(self._assumed) for probe in effect.reads)
        effort = (1 + effort_of(tuple(reads), entries)) * (1 + _OPTION * self._options)
        if isinstance(instruction, DrawEntries | ChangeList):
            effort += _ENTRY * (10 + entries)
        each_bout = effort * len(before.sides) + self._asked
        self._work += each_bout * before.size
        self._dearest = max(self._dearest, each_bout)
        self._asked, self._options = 0.0, 0

    def affordable(self, most: int, samples: int = 1) -> int:
        """A round number of bouts, up to `most`, for each of the samples that share the work."""
        runs = int(ALLOWANCE / (self._work / self._bouts) / samples)
        step: int = 10 ** max(1, len(str(runs)) - 2)
        return min(most, max(FEWEST_RUNS, runs // step * step))

    @property
    def batch_size(self) -> int:
        return max(1, int(_AT_ONCE / self._dearest))
