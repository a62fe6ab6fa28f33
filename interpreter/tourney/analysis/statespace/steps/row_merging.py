"""Tells rows apart by what the rest of the bout can see of them, and merges those that are alike.

If all that is left to read is `aim >= 15`:

    aim   weight             aim   weight
      3     0.05               3     0.10
      9     0.05     ->       17     0.05
     17     0.05

The row with 3 now stands for the row with 9 too.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator

import numpy as np

from tourney.analysis.statespace.budget import Budget
from tourney.analysis.statespace.steps import tabulation
from tourney.analysis.statespace.steps.expression_costs import effort_of, rate_of
from tourney.analysis.statespace.steps.rows import WEIGHT, evaluated, observe, varying, weights
from tourney.analysis.statespace.steps.tabulation import TableKey, is_overruled, table_key
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.byte_strings import is_bytes
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.probes import Probe, Probes
from tourney.model.expressions import Expr

_LIGHT, _MOST_DROPPED = 1e-16, 1e-12
_FEW_PROBES = 3


class RowSorter:
    def __init__(
        self, changing: Iterable[str], codec: ValueCodec, budget: Budget, seats: int, tables: bool
    ) -> None:
        self.codec, self.budget, self.seats, self.tables = codec, budget, seats, tables
        self.changing = set(changing)
        """The columns that can differ between rows."""

    def seen(self, batch: Batch, probes: Probes) -> list[Column]:
        """What the probes see, leaving out what is the same throughout."""
        changing = {
            p: seats for p, seats in probes.items() if not self.changing.isdisjoint(columns(p))
        }
        tables = self.tabulates(batch)
        found = list(observe(batch, changing, self.codec, self.charge if tables else None))
        effort = effort_of(
            evaluated(changing, len(batch.sides)), len(self.codec.entries), self.seats, tables
        )
        cells = (20 + effort / 2) * batch.size + 4 * sum(column.size for column in found)
        whole = (batch.columns[p] for p in changing if isinstance(p, str) and p in batch.columns)
        rate = 1 if any(map(is_bytes, whole)) else rate_of(evaluated(changing, self.seats))
        self.budget.spend(cells * rate, 5 + len(found) + effort // 4)
        return found

    def tabulates(self, batch: Batch) -> bool:
        return self.tables and batch.size >= tabulation.MANY_ROWS

    def charge(self, expr: Expr, rows: int) -> None:
        effort = effort_of((expr,), len(self.codec.entries), self.seats)
        self.budget.spend(rows * effort, effort // 4)

    def kinds(self, batch: Batch, probes: Probes, roughly: bool = False) -> tuple[Column, Column]:
        """One row of each kind that the probes can tell apart, and the kind of every row.

        `roughly` saves working out long formulas, by also telling apart all that they read.
        """
        if batch.size == 1:
            return np.zeros(1, int), np.zeros(1, int)
        probes = varying(batch, probes)
        if not self.tabulates(batch):
            return classes(batch.size, self.seen(batch, probes))
        groups = defaultdict[TableKey | None, Probes](dict)
        for probe in evaluated(probes, self.seats):
            key = None
            if isinstance(probe, Expr) and not is_overruled(probe, batch):
                key = table_key(probe)
            groups[key][probe] = probes[probe]
        seen, rest = list[Column](), groups.pop(None, {})
        for key, group in groups.items():
            if key and (len(group) > _FEW_PROBES or any(map(_is_long, group))):
                seen += self._own_kinds(batch, key, group, roughly)
            else:
                rest |= group
        return classes(batch.size, [*seen, *self.seen(batch, rest)])

    def _own_kinds(
        self, batch: Batch, key: TableKey, probes: Probes, roughly: bool
    ) -> Iterator[Column]:
        """For each seat, one number that sums up some probes which all read the same columns."""
        of_foe, names = key
        read = {name: batch.columns[name] for name in sorted(names) if name in batch.columns}
        for seat in range(self.seats):
            if own := {probe: 1 << seat for probe, seats in probes.items() if seats >> seat & 1}:
                whose = self.seats - 1 - seat if of_foe else seat
                lines = [column[whose % len(column)][None] for column in read.values()]
                self.budget.spend(2 * sum(line.size for line in lines))
                if roughly:
                    yield from lines
                    continue
                rows, kinds = classes(batch.size, lines)
                few = Batch(batch.sides, batch.size, read).take(rows)
                self.budget.spend(4 * batch.size)
                yield classes(few.size, self.seen(few, own))[1][kinds][None]


def _is_long(probe: Probe) -> bool:
    return isinstance(probe, Expr) and tabulation.has_table(probe)


def merged(batch: Batch, kinds: Column, history: Collection[str]) -> tuple[Batch, Column]:
    """One row for all that are of one kind and agree in the columns `history`, with its kind."""
    rows, same = classes(batch.size, [kinds[None], *(batch.columns[name] for name in history)])
    if len(rows) == batch.size:
        return batch, kinds
    fewer = batch.take(rows)
    fewer.columns[WEIGHT] = np.bincount(same, weights(batch))[None]
    return fewer, kinds[rows]


def without_light_rows(batch: Batch, kinds: Column) -> tuple[Batch, Column]:
    """The tails of several exploding dice together are very long, and weigh almost nothing."""
    weight = weights(batch)
    light = weight < _LIGHT
    if light.sum() > batch.size / 4 and weight[light].sum() < _MOST_DROPPED * weight.sum():
        return batch.take(np.flatnonzero(~light)), kinds[~light]
    return batch, kinds
