"""A rule that cannot be carried out in some bout."""

from collections.abc import Callable, Sequence

import numpy as np

from tourney.engine.columns.numbers import Column
from tourney.problems import Place, Problem

Cell = Callable[[Column], float]
"""Reads a column's value at the cell where the fault is."""


class Fault(Exception):
    """Raised for the first cell of `where`. The machine adds the rule and the contestants."""

    def __init__(
        self,
        code: str,
        message: str | Callable[[Cell], str],
        place: Place,
        where: Column,
        hint: str = "",
        about: Sequence[str] = (),
    ) -> None:
        spot = np.unravel_index(int(where.argmax()), where.shape)

        def cell(column: Column) -> float:
            padded = (0,) * (column.ndim - len(spot)) + spot[-column.ndim :]
            at = tuple(min(int(i), n - 1) for i, n in zip(padded, column.shape, strict=True))
            number: float = column[at].item()
            return number

        self.code, self.place, self.hint, self.cell = code, place, hint, cell
        self.where, self.rule, self.about = where, "", tuple(about)
        self.in_all = ""
        """The message for every cell of `where` together, if that says more."""
        self.message = message if isinstance(message, str) else message(cell)
        super().__init__(self.message)

    @property
    def problem(self) -> Problem:
        return Problem(self.code, self.message, self.place, self.hint, "error", self.about)

    @property
    def spot(self) -> Column:
        """A mask of the one contestant whom the message is about."""
        cells = self.where.reshape(-1, *self.where.shape[-2:])
        first = np.arange(cells.size).reshape(cells.shape) == cells.argmax()
        return np.asarray(first.any(axis=0))
