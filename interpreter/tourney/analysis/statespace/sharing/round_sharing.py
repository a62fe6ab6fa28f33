"""Finds the part of a round that goes the same way whatever has happened in earlier rounds.

    round:
      repeat: forever
      steps:
        hand: {roll: 5d6}                                      from here
        betting: {turns: seat order, steps: …}
        takes: {when: hand > foe.hand, add: {points: 1}}       to here, nothing reads the score
        wins: {when: points == 2, win: yes}

`loop_nesting.py` works that part out once, as it does an inner loop, and not for every score. A
part with no loop in it is left to `segment_sharing.py`.
"""

from collections.abc import Iterator

from tourney.analysis.statespace.plans import BoutPlan
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.flow import Again, Check, Focus
from tourney.engine.instructions.instruction import Begin


def rounds(plan: BoutPlan) -> Iterator[tuple[int, int]]:
    """Where each such part starts and ends."""
    instructions = plan.program.instructions
    for head, past in plan.program.targets.items():
        check = instructions[head]
        if isinstance(check, Check) and check.rule.repeats and head not in plan.program.alone:
            steps = [at for at in range(head, past) if _is_between_steps(plan, head, at)]
            if end := _furthest(plan, head, steps):
                yield steps[0], end


def _is_between_steps(plan: BoutPlan, head: int, at: int) -> bool:
    each = plan.program.instructions[at]
    starts = isinstance(each, Focus) or (
        isinstance(each, Begin | Again) and at not in plan.program.alone
    )
    return starts and not any(head < h <= at < past for h, past in plan.program.targets.items())


def _furthest(plan: BoutPlan, head: int, steps: list[int]) -> int:
    """The last of `steps` before which all that the rounds keep adding to is left unread."""
    liveness, inner = plan.liveness, [h for h in plan.program.targets if h > head]
    effects = (effect for at in range(head, steps[-1]) for effect in liveness.effects[at])
    scores = {name for effect in effects if effect.shifts for name in effect.adds}
    scores &= plan.seen[head + 2]
    end = 0
    for at in range(steps[0], steps[-1] + 1) if scores else ():
        if at in steps and any(h < at for h in inner):
            end = at
        reads = (probe for effect in liveness.effects[at] for probe in effect.reads if probe)
        if at in plan.needed and not scores.isdisjoint(set[str]().union(*map(columns, reads))):
            break
    return end if any(steps[0] <= at < end for at in plan.chances) else 0
