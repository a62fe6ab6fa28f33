"""The driver that takes every roll, draw and choice at once, each with its chance.

When two seats each roll a d2, one row of weight 1 becomes four rows of weight 1/4, with the rolls
(1, 1), (1, 2), (2, 1) and (2, 2). A random choice splits rows in the same way.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

import numpy as np

from tourney.analysis.statespace.budget import OverBudget
from tourney.analysis.statespace.steps.rows import WEIGHT, weights
from tourney.engine.columns import multisets
from tourney.engine.columns.batch import YES, Batch
from tourney.engine.columns.byte_strings import packed
from tourney.engine.columns.grouping import MOST_ROWS, TooManyRows, classes, paired
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.chained_throws import Outcomes
from tourney.engine.dice.distribution import distribution
from tourney.engine.dice.pools import NO_DIE
from tourney.engine.dice.scoring import Handful, Throw
from tourney.engine.drivers.tactics import Policy, policy
from tourney.engine.instructions.instruction import Deal
from tourney.engine.instructions.questions import Question, hand

_LISTING = 50
_NARROW = 16
"""With more entries than this to draw from, a split has room for fewer rows in proportion."""
_NEGLIGIBLE = 1e-18
"""Exploding dice have no highest result. Rows that are less likely than this are dropped."""


@dataclass
class Splitter:
    most_rows: float = MOST_ROWS
    """A split into more raises TooManyRows."""
    spend: Callable[[float], object] = float
    """Called with the cost of listing a throw's outcomes."""
    reduces_dice: bool = True
    _known: dict[tuple[object, ...], Outcomes] = field(default_factory=dict)

    def throw(self, batch: Batch, throw: Throw) -> tuple[Batch, Handful]:
        seats = np.flatnonzero(batch.full(throw.mask).any(axis=1))
        tables, outcomes = [], []
        for seat in seats:
            kinds, found = self._outcomes_by_kind(batch, throw, int(seat))
            counts = np.array([len(chances) for chances, _ in found])
            tables.append((kinds, counts, np.concatenate([chances for chances, _ in found])))
            outcomes.append([cells for _, cells in found])
        height = max(len(cells) for seat in outcomes for cells in seat)
        split, picks = _crossed(batch, tables, self.most_rows / (1 + height // 4))
        if any(modifier.explodes for modifier, _ in throw.modifiers):
            likely = np.flatnonzero(weights(split) > _NEGLIGIBLE * weights(split).max())
            split, picks = split.take(likely), [pick[likely] for pick in picks]
        cells = np.full((height, *split.shape), NO_DIE)
        cells[0] = 0  # Line 0 holds the totals, and the other lines hold single dice.
        for seat, each, pick in zip(seats, outcomes, picks, strict=True):
            cells[:, seat] = np.concatenate([_padded(c, height) for c in each], axis=1)[:, pick]
        return split, Handful(cells[1:], YES[None], cells[1:], YES[None], YES[None], cells[0])

    def _outcomes_by_kind(
        self, batch: Batch, throw: Throw, seat: int
    ) -> tuple[Column, list[Outcomes]]:
        """Groups the rows by the dice that the seat throws. Returns each row's group, and each
        group's outcomes."""
        parts = [throw.mask, throw.count, throw.sides, throw.edge, throw.target, *throw.numbers]
        if throw.held is not None:
            parts.extend(throw.held)
        lines = [None if part is None else part[seat % len(part)][None] for part in parts]
        rows, kinds = classes(batch.size, (line for line in lines if line is not None))
        found = []
        for row in rows:
            setting = [None if line is None else line[0, row % line.size].item() for line in lines]
            found.append(self._outcomes(throw, *setting))
        return kinds, found

    def _outcomes(self, throw: Throw, *setting: float | None) -> Outcomes:
        """`setting` holds one seat's mask, count, sides, edge, target, numbers and held dice."""
        if not setting[0]:
            return np.ones(1), np.zeros((1, 1), np.int64)
        if (key := (throw.step, throw.term, *setting)) not in self._known:
            count, sides, *rest = (np.array([[n]]) for n in setting[1:])
            edge, target = (None if part.item() is None else part for part in rest[:2])
            numbers, held = rest[2:][: len(throw.numbers)], rest[2:][len(throw.numbers) :]
            one = replace(throw, mask=YES, count=count, sides=sides, edge=edge, target=target)
            one = replace(one, numbers=tuple(numbers), held=np.stack(held) if held else None)
            try:
                chances, cells = self._known[key] = distribution(
                    one, len(hand(throw.step)), self.reduces_dice
                )
            except TooManyRows:
                # This one throw is too large, so retrying with a smaller batch would not help.
                raise OverBudget from None
            self.spend(_LISTING * (20 + len(chances) * count.item() + 10 * cells.size))
        return self._known[key]

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        rows, kinds = classes(batch.size, [packed(deal.held)[None], deal.count[None]])
        held, count = deal.held[rows], deal.count[rows]
        most = self.most_rows / (1 + held.shape[1] // _NARROW)
        lists, ways = multisets.sub_lists(held, count, count, most)
        self.spend(ways.size)
        table = kinds, np.bincount(lists), multisets.chances_of_drawing(held, lists, ways)
        split, (picks,) = _crossed(batch, [table], most)
        return split, ways[picks]

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        plan = policy(question)
        if plan.weights is None:
            return batch, plan.pick
        return split_by(batch, batch.full(chances_of(plan, len(plan.weights))), self.most_rows)


def chances_of(plan: Policy, options: int) -> Column:
    certain = np.arange(options)[:, None, None] == plan.pick
    if plan.weights is None:
        return np.asarray(certain * 1.0)
    total = plan.weights.sum(axis=0)
    return np.asarray(np.where(total > 0, plan.weights / (total + (total == 0)), certain))


def split_by(batch: Batch, chances: Column, most: float) -> tuple[Batch, Column]:
    """Splits rows by each seat's chance of each option, and says which option each row took."""
    tables, options = [], []
    seats = np.flatnonzero(chances[1:].any(axis=(0, 2)))
    for seat in seats:
        rows, taken = np.nonzero(chances[:, seat].T)
        counts = np.bincount(rows, minlength=batch.size)
        tables.append((np.arange(batch.size), counts, chances[taken, seat, rows]))
        options.append(taken)
    split, picks = _crossed(batch, tables, most)
    choice = np.zeros(split.shape, np.int64)
    for seat, taken, pick in zip(seats, options, picks, strict=True):
        choice[seat] = taken[pick]
    return split, choice


def _crossed(
    batch: Batch, tables: list[tuple[Column, Column, Column]], most: float
) -> tuple[Batch, list[Column]]:
    """Every row with every outcome for each seat. A table gives kinds, counts and chances."""
    origin, weight, picks = np.arange(batch.size), weights(batch), list[Column]()
    for kinds, counts, chances in tables:
        rows, outcomes = paired(kinds[origin], counts, most)
        origin, weight = origin[rows], weight[rows] * chances[outcomes]
        picks = [*(pick[rows] for pick in picks), outcomes]
    split = (
        batch.take(origin)
        if batch.size > 1
        else Batch(batch.sides, len(origin), dict(batch.columns))
    )
    split.columns[WEIGHT] = weight[None]
    return split, picks


def _padded(cells: Column, height: int) -> Column:
    room = ((0, height - len(cells)), (0, 0))
    return cells if len(cells) == height else np.pad(cells, room, constant_values=NO_DIE)
