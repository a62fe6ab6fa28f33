"""Evaluates probes on a batch of weighted rows, and hashes the results into keys for states.

A probe is something that later steps will read. Under the probe `aim >= 15`, rows with an aim of
3, 9 and 17 are observed as no, no and yes, so the first two get the same key.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np

from tourney import limits
from tourney.analysis.statespace.steps.tabulation import Charge, TabulatingEvaluator
from tourney.engine.columns import numbers
from tourney.engine.columns.batch import NO, PLAYING, YES, ZERO, Batch, how_many
from tourney.engine.columns.byte_strings import digest, is_bytes
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.drivers.sampling import mix
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.endings import by_side
from tourney.engine.instructions.flow import ahead
from tourney.engine.instructions.probes import (
    EVERY_SEAT,
    Among,
    Fails,
    Lacks,
    Lead,
    Leaders,
    Probe,
    Probes,
    Ranks,
    Seats,
)
from tourney.model.expressions import Expr, Party, Read, Who
from tourney.model.keys import Unset, without_mark

WEIGHT = "@weight"
SOURCE = "@source"
"""The state that each row set out from."""
_AT_ONCE = 2_000
_OF_ALL = Lead | Leaders | Ranks


def observe(
    batch: Batch, probes: Iterable[Probe] | Probes, codec: ValueCodec, charge: Charge | None = None
) -> Iterator[Column]:
    """Yields the columns that each probe sees. If `probes` maps each to some seats, only those
    seats' lines are included. With `charge`, long formulas are tabulated."""
    evaluate = (
        TabulatingEvaluator(batch, codec, charge=charge) if charge else Evaluator(batch, codec)
    )
    seats = len(batch.sides)
    wanted = probes if isinstance(probes, dict) else dict.fromkeys(probes, EVERY_SEAT)
    for probe, lines in _in_order(tuple(wanted.items()), seats):
        for column in _columns(probe, evaluate):
            column = digest(column) if is_bytes(column) else column
            if len(lines) == seats:
                yield column
            else:
                yield column[lines] if len(column) > 1 else column.repeat(len(lines), axis=0)


def evaluated(probes: Probes, seats: int) -> tuple[Probe, ...]:
    """Those that `observe` has to work out."""
    return tuple(probe for probe, _ in _in_order(tuple(probes.items()), seats))


def varying(batch: Batch, probes: Probes) -> Probes:
    """The probes that read a column which can differ between rows."""
    names = {name for name, column in batch.columns.items() if column.shape[1] > 1}
    names |= {without_mark(name) for name in names}
    return {probe: seats for probe, seats in probes.items() if not names.isdisjoint(columns(probe))}


@lru_cache(maxsize=4096)
def _in_order(probes: tuple[tuple[Probe, Seats], ...], seats: int) -> list[tuple[Probe, list[int]]]:
    """The probes in a fixed order, each with its seats. A probe such as `aim >= 15` is dropped if
    `aim` itself is observed for every seat."""
    everyone = (1 << seats) - 1
    whole = {
        min(columns(probe)): probe
        for probe, wanted in sorted(probes, key=lambda seen: _spelling(seen[0]))
        if wanted & everyone == everyone and (isinstance(probe, str) or _is_bare(probe))
    }
    found = [
        (probe, [n for n in range(seats) if wanted >> n & 1 or isinstance(probe, _OF_ALL)])
        for probe, wanted in probes
        if isinstance(probe, str | Fails | Among | Lacks)
        or probe in whole.values()
        or not columns(probe) <= whole.keys()
    ]
    # Their order numbers the states, which should not differ from one process to the next.
    return sorted(found, key=lambda seen: _spelling(seen[0]))


def _is_bare(probe: Expr) -> bool:
    if type(probe) is not Read:
        return False
    return probe.who is None or (isinstance(probe.who, Who) and probe.who.party is Party.FOE)


def _spelling(probe: Probe) -> str:
    return probe if isinstance(probe, str) else probe.spelling


def _columns(probe: Probe, evaluate: Evaluator) -> Iterable[Column]:
    batch = evaluate.batch
    match probe:
        case Unset():
            return [batch.missing(probe.source)]
        case str():
            return batch.columns.get(probe, ZERO), batch.missing(probe)
        case Lacks():
            marks = batch.columns | {probe.column: batch.missing(probe.column.source)}
            return [replace(evaluate, batch=replace(batch, columns=marks))(probe, NO)]
        case Fails():
            return _with_faults(probe.value, evaluate)[1:]
        case Among():
            members = batch.columns[PLAYING] & batch.marked(probe.among)
            fewer = replace(batch, columns=batch.columns | {PLAYING: members})
            return _with_faults(probe.value, replace(evaluate, batch=fewer))
        case Lead():
            value = batch.full(evaluate(probe.value, NO)) * batch.marked(probe.among)
            if probe.standing:
                value = by_side(batch, value * evaluate(probe.standing, NO), numbers.add)
            return [numbers.subtract(value, value[:1])]
        case Ranks():
            return [ahead([batch.full(evaluate(probe.value, NO))])]
        case Leaders():
            standing = batch.full(evaluate(probe.standing, NO) & batch.marked(probe.among))
            value = evaluate(probe.value, NO) * (-1 if probe.lowest else 1)
            best = np.where(standing, value, -limits.NUMBER).max(axis=0, keepdims=True)
            leading = standing & (value == best)
            return best, leading & (how_many(leading) == 1) if probe.alone else leading
    return [evaluate(probe, NO)]


def _with_faults(expr: Expr, evaluate: Evaluator) -> tuple[Column, Column]:
    """The value, and a code for each cell: 0 if it is sound, 1 if it found nobody, 2 for any other
    fault. Finding nobody is kept apart because a seat that is run later may still be found."""
    sound, marks = YES, ZERO
    while True:
        try:
            return evaluate(expr, sound), marks
        except Fault as fault:
            sound = sound & ~fault.where
            marks = np.where(fault.where, 1 if fault.code == "nobody" else 2, marks)


def fingerprints(batch: Batch, observed: Iterable[Column]) -> tuple[Column, Column, list[bytes]]:
    """What `classes` returns, plus a key for each kind that can be compared across batches."""
    seen = list(observed)
    rows, kinds = classes(batch.size, seen)
    return rows, kinds, keys_of(batch, seen, rows)


def keys_of(batch: Batch, seen: Sequence[Column], rows: Column) -> list[bytes]:
    """A 128-bit hash of what is seen in each of the rows."""
    heights = [len(column) if len(column) > 1 else len(batch.sides) for column in seen]
    salts = mix(np.ones(1, np.uint64), np.arange(2 * sum(heights), dtype=np.uint64)).reshape(2, -1)
    keys: list[bytes] = []
    for first in range(0, len(rows), _AT_ONCE):
        some = rows[first : first + _AT_ONCE]
        cells, top = np.zeros((len(some), sum(heights))), 0
        for column, height in zip(seen, heights, strict=True):
            cells[:, top : top + height] += (column[:, some] if column.shape[1] > 1 else column).T
            top += height
        halves = mix(salts, cells.view(np.uint64)[:, None]).sum(axis=2)
        keys += halves.view("V16").ravel().tolist()
    return keys


def cells_of(batch: Batch, name: str) -> Column:
    """A column, broadcast to every seat and row."""
    return batch.full(batch.columns[name])


def only(batch: Batch, names: Collection[str]) -> Batch:
    return batch.without({without_mark(name) for name in batch.columns}.difference(names))


def weights(batch: Batch) -> Column:
    return np.broadcast_to(batch.columns[WEIGHT][0], batch.size)
