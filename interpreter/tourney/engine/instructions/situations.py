"""Cuts a large batch down before a decision, to one bout for each situation that a seat is in.

If the tactic reads only `coins`, and Bob does not decide in the last two bouts:

                  bout 0  bout 1  bout 2  bout 3
    Ann's coins      5       2       5       5       she is weighed in bouts 1 and 3
    Bob's coins      4       4       7       1       he is weighed in bouts 1 and 3

Each cell then takes the answer of its stand-in: the same seat, in the bout that was weighed.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field

import numpy as np

from tourney.engine.columns.batch import PLAYING, Batch, anyone, only_where, with_marks
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.questions import hand
from tourney.model.actions import Decision
from tourney.model.expressions import TACTIC, Across, Expr, Named, Party, Read, Who, overruled
from tourney.model.steps import Step


@dataclass
class ColumnsRead:
    """The columns that can make a difference to a decision, by whose value is read."""

    own: set[str] = field(default_factory=set)
    foe: set[str] = field(default_factory=set)
    anyones: set[str] = field(default_factory=set)


def read_by_tactic(step: Step, decision: Decision) -> dict[str, ColumnsRead]:
    """What each tactic reads. What is read whatever the tactic is under the empty name."""
    found = {
        tactic: _columns_read((expr for plan in plans for expr in plan.expressions()), decision)
        for tactic, plans in decision.plans.items()
    }
    found[""] = _columns_read(decision.offered(), decision)
    found[""].own |= {TACTIC, *hand(step), *with_marks(decision.rereads)}
    if decision.names_a_contestant:
        found[""].anyones.add(PLAYING)
    return found


def _columns_read(exprs: Iterable[Expr], decision: Decision) -> ColumnsRead:
    read = ColumnsRead()
    for part in (part for expr in exprs for part in expr.walk()):
        match part:
            case Read(who=None) if part.name in decision.names:
                continue
            case Read(who=None | Who(party=Party.ME)):
                read.own.update(with_marks([part.column]))
            case Read(who=Who(party=Party.FOE)):
                read.foe.update(with_marks([part.column]))
            case Read():
                read.anyones.update(with_marks([part.column]))
            case Named():
                read.anyones.update(overruled(part.name))
            case Across():
                read.anyones.add(PLAYING)
    return read


def one_of_each_situation(
    batch: Batch, mask: str, by_tactic: Mapping[str, ColumnsRead], codec: ValueCodec
) -> tuple[Batch, Column | None]:
    """The smaller batch and each cell's row in it, or the same batch if none is smaller."""
    tactics, deciding = batch.columns[TACTIC], batch.columns[mask]
    in_use = [s for t, s in by_tactic.items() if not t or anyone(tactics == codec.label(t))]
    situations = [list(_seen(batch, in_use, seat)) for seat in range(len(batch.sides))]
    if deciding.shape[1] == 1 and not any(situations):
        return batch, None
    found = []
    for seat, lines in enumerate(situations):
        decides = _line(deciding, seat)
        # All who do not decide are in one situation.
        lines = [only_where(decides, line) for line in lines] if anyone(decides) else []
        if lines or decides.size == 1:
            found.append(classes(batch.size, [decides, *lines]))
        else:
            # All that tells these bouts apart is whether the seat decides.
            found.append((np.array([decides.argmin(), decides.argmax()]), decides[0].view(np.int8)))
    rows = np.concatenate([rows for rows, _ in found])
    if len(rows) >= batch.size:
        return batch, None
    stand_ins, start = np.empty(batch.shape, np.int32), 0
    for seat, (own_rows, kinds) in enumerate(found):
        np.add(kinds, np.int32(start), out=stand_ins[seat])
        start += len(own_rows)
    return batch.take(rows), stand_ins


def _seen(batch: Batch, in_use: list[ColumnsRead], seat: int) -> Iterator[Column]:
    """The lines that this seat can read, of those that differ from bout to bout."""
    seats = range(len(batch.sides))
    wanted = set[tuple[str, int]]()
    for read in in_use:
        wanted.update((name, seat) for name in read.own)
        wanted.update((name, seats[-1 - seat]) for name in read.foe)
        wanted.update((name, other) for name in read.anyones for other in seats)
    for name, whose in sorted(wanted):
        if name in batch.columns and batch.columns[name].shape[1] > 1:
            yield _line(batch.columns[name], whose)


def _line(column: Column, seat: int) -> Column:
    return column if len(column) == 1 else column[seat][None]
