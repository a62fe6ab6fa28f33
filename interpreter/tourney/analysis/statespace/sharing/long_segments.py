"""Finds how far a segment can go while it still sees only a few kinds of row.

Of 8,000 rows, each with two healths and two stances:

    step                              reads so far         kinds
    aim: {roll: d20 + stance}         stance                   9
    settle: {set: {stance: 0}}        stance                   9
    heal: {when: health < aim, …}     stance, health       8,000      the segment ends before this

It only picks an end. What is shared, and whether that is sound, is settled by `segments.py`.
"""

from tourney.analysis.statespace.plans import BoutPlan
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.grouping import classes
from tourney.engine.dataflow.liveness import values_read
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.endings import Settle
from tourney.engine.instructions.flow import Focus
from tourney.engine.instructions.instruction import Fire

_SHARING = 8
_MOST_REPORTS = 8


def narrow_end(plan: BoutPlan, start: int, end: int, batch: Batch) -> int:
    liveness, instructions = plan.liveness, plan.program.instructions
    varied = {name for name in plan.seen[start] if name in batch.columns}
    varied = {name for name in varied if batch.columns[name].shape[1] > 1}
    lines, made, reports = set[tuple[str, int]](), set[str](), 0
    kinds = batch.seats[:1].repeat(batch.size, axis=1)
    new_seat: int | None = None
    """Where the last seat's own steps began, if it has yet to roll or choose in them."""
    for at in filter(plan.needed.__contains__, range(start, end)):
        if isinstance(instructions[at], Focus):
            new_seat = at
        reports += isinstance(instructions[at], Fire)
        # Once no value made in the segment is live, a longer one only has more outcomes.
        finished = at > start and made.isdisjoint(plan.seen[at])
        if at in plan.chances and (finished or reports > _MOST_REPORTS):
            return at
        if isinstance(instructions[at], Settle):
            return at
        if new := _lines_read(plan, at, varied) - lines:
            seen = (batch.full(batch.columns[name])[seat][None] for name, seat in sorted(new))
            rows, found = classes(batch.size, [kinds, *seen])
            if len(rows) > batch.size / _SHARING:
                return at if new_seat is None or at not in plan.program.alone else new_seat
            lines, kinds = lines | new, found[None]
        new_seat = None if at in plan.chances else new_seat
        made.update(name for name in liveness.gives(at) if name not in liveness.rules.counters)
    return end


def _lines_read(plan: BoutPlan, at: int, wanted: set[str]) -> set[tuple[str, int]]:
    """Each of the wanted columns that the instruction reads, with each seat whose value it is."""
    effects, everyone = plan.liveness.effects[at], range(plan.liveness.assumed.seats)
    own = [plan.program.alone[at]] if at in plan.program.alone else everyone
    names = set[str]().union(*(columns(probe) for e in effects for probe in e.reads if probe))
    of_others = {read.column for effect in effects for read in values_read(effect) if read.who}
    return {(n, seat) for n in names & wanted for seat in (everyone if n in of_others else own)}
