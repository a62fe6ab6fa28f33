"""Finds a rule that asks, after a loop, whether a step in it was taken, and misses the early turns.

Say `fell: {when: foe.unhorsed}` follows a loop of two tilts. In some trial a knight takes
`unhorsed` in the first tilt and not in the second, so `fell` is reported. If a fall ended the loop,
no trial could show that, and nothing would be reported.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from tourney.engine.columns.batch import NO, ROW, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.flow import Again, Turn
from tourney.engine.instructions.instruction import Instruction
from tourney.model.last_turns import TakenReading, taken_readings
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group
from tourney.problems import Problem, warning


class ForgottenSteps:
    """Watches trial bouts for one who had taken such a step before a turn, and has not after."""

    def __init__(self, rules: Ruleset) -> None:
        self._suspects: dict[Group, list[TakenReading]] = defaultdict(list)
        for reading in taken_readings(rules):
            for loop in reading.loops:
                self._suspects[loop].append(reading)
        self._had_taken: dict[tuple[Group, TakenReading], Column] = {}
        self._seen: dict[TakenReading, Group] = {}

    def watch(self, instruction: Instruction, after: Batch) -> None:
        if not isinstance(instruction, Turn | Again):
            return
        loop = instruction.rule
        for reading in self._suspects.get(loop, ()):
            taken = after.full(after.columns.get(reading.read.name, NO))
            # A number for each seat of each bout, which holds however the batch is split.
            cells = after.full(after.columns[ROW].astype(int) * len(after.sides) + after.seats)
            if isinstance(instruction, Turn):
                self._had_taken[loop, reading] = cells[taken]
            elif np.isin(cells[~taken], self._had_taken[loop, reading]).any():
                self._seen.setdefault(reading, loop)

    def problems(self) -> Iterator[Problem]:
        found = {each.read.span.place: _last_only(each, loop) for each, loop in self._seen.items()}
        yield from found.values()


def _last_only(reading: TakenReading, loop: Group) -> Problem:
    step, span = reading.step.name, reading.read.span
    counter = f"took_{step}"
    message = f"this sees '{step}' only if it was taken the last time through '{loop.name}'"
    hint = (
        f"to see it whenever it was taken, add the counter  {counter}: no"
        f"\nthen put  set: {{{counter}: yes}}  in '{step}', and read {counter} here"
        f"\nif only the last time is meant, also begin '{loop.name}' with a step that sets it to no"
    )
    return warning("last-turn-only", message, span.place, hint, [step, loop.name])
