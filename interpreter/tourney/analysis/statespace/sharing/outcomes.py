"""Caches a segment's outcomes for each kind of row, and pairs rows with those outcomes.

rows                      outcomes for skill 2           paired
skill points weight       points  weight                 skill points weight
  2     5     0.5           +0     0.6                     2     5     0.3
  2     9     0.5           +1     0.4                     2     6     0.2
                                                           2     9     0.3
                                                           2    10     0.2
"""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tourney.analysis.statespace.budget import TRACING, row_size, size_of
from tourney.analysis.statespace.sharing.segments import Segment
from tourney.analysis.statespace.steps.rows import SOURCE, WEIGHT, cells_of, keys_of, only
from tourney.analysis.statespace.steps.stepping import Split, Stepper
from tourney.analysis.statespace.steps.tallying import Gains
from tourney.engine.columns.batch import ZERO, Batch, anyone, join
from tourney.engine.columns.grouping import classes, paired
from tourney.engine.columns.numbers import Column, add

Trial = Callable[[Segment, Batch], tuple[Batch, Gains]]
"""Runs sample rows to the end of a segment. Returns the resulting rows, whose SOURCE is the number
of their sample, and each sample's expected gains to the tallies."""


class RowKinds(NamedTuple):
    """A batch as a segment sees it."""

    segment: Segment
    blank: Batch
    """The batch, with 0 in each counter that the segment only adds to."""
    seen: list[Column] | None
    """What the segment sees of every row, if that had to be worked out."""
    rows: Column
    """One row of each kind."""
    kinds: Column


class OutcomeCache:
    def __init__(self, stepper: Stepper) -> None:
        self.stepper = stepper
        self._known: dict[Segment, _Outcomes] = {}

    def kinds_for(self, segment: Segment, batch: Batch) -> RowKinds:
        if segment not in self._known:
            self.stepper.budget.spend(TRACING * segment.traced, calls=0)
            self._known[segment] = _Outcomes(segment, self.stepper.fired, batch.sides)
        blank = replace(batch, columns=batch.columns | dict.fromkeys(segment.shifted, ZERO))
        sorter, probes = self.stepper.sorter, segment.live[segment.start]
        if sorter.tabulates(batch):
            return RowKinds(segment, blank, None, *sorter.kinds(blank, probes))
        seen = sorter.seen(blank, probes)
        return RowKinds(segment, blank, seen, *classes(batch.size, seen))

    def keys(self, found: RowKinds) -> list[bytes]:
        """A key for each kind, which is the same in any batch."""
        segment, blank, seen, rows, _ = found
        if seen is None:
            blank, rows = blank.take(rows), np.arange(len(rows))
            seen = self.stepper.sorter.seen(blank, segment.live[segment.start])
        return keys_of(blank, seen, rows)

    def pairing(self, found: RowKinds, batch: Batch, trial: Trial) -> Split:
        """Pairs rows with the outcomes of their kinds. New kinds are tried first."""
        stepper, (segment, blank, _, rows, kinds) = self.stepper, found
        keys = self.keys(found)
        known = self._known[segment]
        if new := [number for number, key in enumerate(keys) if key not in known.kinds]:
            outer, stepper.tallies = stepper.tallies, stepper.tallies.apart()
            tried, gains = trial(segment, blank.take(rows[new]))
            stepper.tallies = outer
            stepper.budget.keep(size_of(only(tried, [*segment.written, WEIGHT])))
            known.extend([keys[number] for number in new], tried, gains)
        kinds = np.array([known.kinds[key] for key in keys])[kinds]
        for counter, gain in known.gains.items():
            stepper.tallies.note(counter, batch, gain[:, kinds])
        size = row_size(batch) + row_size(known.rows)
        stepper.budget.spend(float(known.counts[kinds].sum()) * size / 16, len(batch.columns) // 4)
        return lambda some, room: known.after(batch, kinds, some, room / size)


class _Outcomes:
    def __init__(self, segment: Segment, fired: Sequence[str], sides: tuple[int, ...]) -> None:
        self.segment, self.fired = segment, fired
        self.kinds: dict[bytes, int] = {}
        self.rows, self.counts = Batch(sides, 0, {}), np.zeros(0, int)
        """The columns that the segment writes, kind by kind, and how many rows each kind has."""
        self.gains = Gains()

    def extend(self, keys: Sequence[bytes], tried: Batch, gains: Gains) -> None:
        source = cells_of(tried, SOURCE)[0]
        tried = only(tried, [*self.segment.written, WEIGHT, *self.fired])
        tried = tried.take(source.argsort(kind="stable"))
        self.rows = join([self.rows, tried]) if self.kinds else tried
        self.counts = np.concatenate([self.counts, np.bincount(source, minlength=len(keys))])
        for counter in self.gains | gains:
            old = self.gains.get(counter, np.zeros((len(tried.sides), len(self.kinds))))
            new = gains.get(counter, np.zeros((len(tried.sides), len(keys))))
            self.gains[counter] = np.hstack([old, new])
        self.kinds |= {key: number for number, key in enumerate(keys, len(self.kinds))}

    def after(self, batch: Batch, kinds: Column, rows: Column, most: float) -> Batch:
        """Some rows of `batch`, each with every outcome of its kind."""
        own, outcomes = paired(kinds[rows], self.counts, most)
        segment, new = self.segment, self.rows.take(outcomes)
        whole = batch.without(segment.written.keys() - segment.in_part - segment.shifted)
        whole = whole.take(rows[own])
        old, columns = whole.columns, new.columns
        columns[WEIGHT] = columns[WEIGHT] * old[WEIGHT]
        columns |= {name: columns[name] | old[name] for name in self.fired}
        columns |= {name: add(columns[name], old[name]) for name in segment.shifted}
        for name in segment.in_part:
            lines = new.marked(segment.written[name])
            if name in columns:
                whole.put(name, columns[name], lines)
            if anyone(lacking := lines & new.missing(name)):
                whole.clear(name, lacking)
        whole.columns |= new.without(segment.in_part).columns
        return whole
