"""Works out a long formula once for each set of values that it reads, not once for each row.

Two hands of five dice make 63,504 rows, but `strength(hand)` has only 252 answers. So in
`strength > foe.strength`, each side is worked out on 252 rows, and the rest look theirs up.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import Batch, with_marks
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.transfer_functions import columns, party_read
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.instructions.instruction import Context
from tourney.model.expressions import Expr, Iteration, Party, overruled
from tourney.model.keys import without_mark
from tourney.model.lists import PickedUp
from tourney.syntax.frozen import frozen

MANY_ROWS = 2_000
LONG = 24
"""The least effort of an expression that is worth a table."""
LOOKING_UP = 4
"""The effort of looking one up."""

Charge = Callable[[Expr, int], object]
"""Called with each expression that has a table, and the number of rows that it is worked out on."""


TableKey = tuple[bool, frozenset[str]]
"""Whether it is the foe's columns that are read, and their names."""


@lru_cache(maxsize=4096)
def table_key(expr: Expr) -> TableKey | None:
    """None unless it reads just one contestant."""
    if not (party := party_read(expr)):
        return None
    return party is Party.FOE, frozenset(with_marks([without_mark(n) for n in columns(expr)]))


@lru_cache(maxsize=4096)
def has_table(expr: Expr) -> bool:
    is_long = expr.effort >= LONG or any(
        isinstance(part, PickedUp | Iteration) for part in expr.walk()
    )
    return is_long and table_key(expr) is not None


def is_overruled(expr: Expr, batch: Batch) -> bool:
    """Whether a ruling has replaced one of its formulas, by columns that no table would have."""
    return any(overruled(name)[0] in batch.columns for name in expr.names)


class _Table(NamedTuple):
    rows: Column
    """For each seat in turn, one row of each kind."""
    cells: Column
    """For each cell of the batch, its place in a flattened column of those rows."""


@dataclass
class TabulatingEvaluator(Evaluator):
    charge: Charge = field(default=lambda expr, rows: None, kw_only=True)
    _tables: dict[tuple[int, ...], tuple[_Table, list[Column]]] = field(default_factory=dict)
    """By the identities of the columns read, which are kept so that none is used again."""

    def __call__(self, expr: Expr, mask: Column) -> Column:
        if mask.ndim > 2 or not self._suits(expr):
            return super().__call__(expr, mask)
        few, table = self._reduced(expr, [mask] if mask.shape[1] > 1 else [])
        try:
            found = few(expr, mask[:, table.rows] if mask.shape[1] > 1 else mask)
        except Fault:
            # Meet it again in the whole batch, where it can be traced to its own rows.
            self.charge(expr, self.batch.size)
            return Evaluator(self.batch, self.codec)(expr, mask)
        return few.batch.full(found).take(table.cells)

    def _suits(self, expr: Expr) -> bool:
        if self.batch.size < MANY_ROWS or self.supposing or self.items or self.crowds:
            return False
        return has_table(expr) and not is_overruled(expr, self.batch)

    def _reduced(self, expr: Expr, masks: list[Column]) -> tuple[Evaluator, _Table]:
        batch, key = self.batch, table_key(expr)
        assert key
        of_foe, names = key
        read = {name: batch.columns[name] for name in sorted(names) if name in batch.columns}
        varied = [column for column in read.values() if column.shape[1] > 1]
        if (known := (of_foe, len(masks), *map(id, varied + masks))) not in self._tables:
            seen = [column[::-1] if of_foe else column for column in varied] + masks
            self._tables[known] = _table_of(batch, seen), varied + masks
        table = self._tables[known][0]
        self.charge(expr, len(table.rows))
        return Evaluator(Batch(batch.sides, batch.size, read).take(table.rows), self.codec), table


def _table_of(batch: Batch, seen: list[Column]) -> _Table:
    lines = (
        [batch.full(column)[seat][None] for column in seen] for seat in range(len(batch.sides))
    )
    examples, kinds = zip(*(classes(batch.size, each) for each in lines), strict=True)
    rows, starts = np.concatenate(examples), np.cumsum([0, *map(len, examples[:-1])])
    return _Table(rows, np.stack(kinds) + starts[:, None] + batch.seats * len(rows))


@frozen(eq=False)
class TabulatingContext(Context):
    charge: Charge = field(default=lambda expr, rows: None, kw_only=True)

    @classmethod
    def like(cls, context: Context, charge: Charge) -> "TabulatingContext":
        return replace(cls(**vars(context)), charge=charge)

    def evaluator(self, batch: Batch) -> Evaluator:
        return TabulatingEvaluator(batch, self.codec, charge=self.charge)
