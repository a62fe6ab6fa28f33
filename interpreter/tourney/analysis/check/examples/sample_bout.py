"""One bout to look at, in which what has just been changed happens if it can."""

from collections.abc import Collection, Sequence
from typing import NamedTuple

import numpy as np

from tourney.analysis.bout_odds import Matchup
from tourney.engine.columns.batch import ROW, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.instructions.instruction import Fire, Instruction
from tourney.engine.referee.arena import Arena, Leg
from tourney.engine.runtime.program import compile_bout

_CANDIDATES = 200


class SampleBout(NamedTuple):
    arena: Arena
    leg: Leg
    shows: Sequence[str]
    """The wanted steps that it was picked for."""


def sample_bout(matchup: Matchup, number: int, wanted: Sequence[str] = ()) -> SampleBout:
    """Each `number` has its own candidates. The first that has most `wanted` steps is taken."""
    dice = keys(np.arange(_CANDIDATES), number, "sample")
    taken = _taken(matchup, dice, wanted) if wanted else {}
    row = int(np.sum([np.zeros(len(dice)), *taken.values()], axis=0).argmax())
    arena, seating = Arena(matchup.rules, matchup.contestants), np.arange(len(matchup.names))
    fought = arena.fight(
        matchup.rules, seating[:, None], matchup.sides, dice[row : row + 1], np.zeros(1, int)
    )
    shows = [name for name, rows in taken.items() if rows[row] and not rows.all()]
    return SampleBout(arena, Leg(fought, 0), shows)


def _taken(matchup: Matchup, dice: Column, wanted: Collection[str]) -> dict[str, Column]:
    """For each step, the bouts in which anybody takes it."""
    found = {name: np.zeros(len(dice), bool) for name in wanted}

    def watch(instruction: Instruction, _: Batch, after: Batch) -> None:
        if isinstance(instruction, Fire) and instruction.rule and instruction.rule.name in found:
            taking = after.full(after.columns[instruction.mask]).any(axis=0)
            found[instruction.rule.name][after.full(after.columns[ROW])[0, taking]] = True

    matchup.machine.run(compile_bout(matchup.rules), matchup.start(dice), Sampler(), watch)
    return found
