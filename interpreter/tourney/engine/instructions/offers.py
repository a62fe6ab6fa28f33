"""Lists the options of each kind of offer, along a leading axis.

Contestants can have different options under the same number. For `take: hand`:

    option    Ann      Bob      offered to Ann    offered to Bob
    0         ace      king     yes               yes
    1         queen    (any)    yes               no
"""

import math
from dataclasses import replace
from itertools import permutations

import numpy as np

from tourney import limits
from tourney.engine.columns import multisets
from tourney.engine.columns.batch import NO, YES, both
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.grouping import TooManyRows, classes
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import Evaluator, members
from tourney.model.expressions import Party
from tourney.model.offers import Entries, Numbers, Offer, Parts, Placing
from tourney.model.steps import Step
from tourney.model.tables import Menu
from tourney.model.values import Kind
from tourney.problems import Place
from tourney.syntax.frozen import frozen

Options = tuple[list[Column], Column]
"""For each name, its value under each option. Then which options are offered to whom."""


def die_in_hand(number: int) -> str:
    return f"@hand {number}"


@frozen(eq=False)
class OptionLister:
    step: Step
    names: int
    """How many values the decision makes."""
    mask: Column
    evaluator: Evaluator
    room: float
    """More options than this raise TooManyRows."""

    def of(self, offer: Offer) -> Options:
        batch, codec = self.evaluator.batch, self.evaluator.codec
        match offer:
            case Menu(entries=entries):
                labels = codec.encode([entry.label for entry in entries], Kind.LABEL)
                return [labels[:, None, None]], YES
            case Party() as crowd:
                seats = batch.seats[:, :, None]
                return [seats], members(batch, crowd, seats)
            case Numbers():
                return self._numbers(offer)
            case Placing():
                return self._placings(offer)
            case Entries(sizes=Numbers() as sizes):
                return self._sub_lists(offer, sizes)
            case Entries(source):
                counts = codec.counts(self.evaluator(source, self.mask), source.type)
                which, held = (np.moveaxis(c, -1, 0) for c in multisets.held_first(counts))
                return [codec.each_entry(source.type)[which]], held > 0
            case Parts():
                return self._combinations(offer)

    def _check_how_many(self, options: Column, place: Place) -> None:
        if (vast := self.mask & (options > limits.OPTIONS_IN_A_DECISION)).any():
            raise self._too_many(vast, place)
        if options.max() > self.room:
            raise TooManyRows

    def _too_many(self, where: Column, place: Place) -> Fault:
        message = f"a decision is limited to {limits.OPTIONS_IN_A_DECISION:,} options"
        return Fault("limit", message, place, where)

    def _numbers(self, offer: Numbers) -> Options:
        first = self.evaluator.whole(offer.low, self.mask, "the lowest choice")
        last = self.evaluator.whole(offer.high, self.mask, "the highest choice")
        spread = (last - first + 1) * self.mask
        self._check_how_many(spread, offer.high.span.place)
        offsets = np.arange(max(1, spread.max()))[:, None, None]
        return [first + offsets], offsets < spread

    def _placings(self, offer: Placing) -> Options:
        held = [self.evaluator(item, self.mask) for item in offer.items]
        held = held or [self.evaluator.batch.columns[die_in_hand(n)] for n in range(offer.count)]
        orders = np.array(list(permutations(range(offer.count), self.names)))
        if len(orders) > self.room:
            raise TooManyRows
        stacked = np.stack(np.broadcast_arrays(*held))
        return [stacked[order] for order in orders.T], YES

    def _combinations(self, offer: Parts) -> Options:
        """Every option of each part with every option of the others. The last varies fastest."""
        parts = [replace(self, names=1).of(each) for each in offer.offers]
        lengths = [len(values) for (values,), _ in parts]
        self._check_how_many(YES * min(math.prod(lengths), 2**62), self.step.place)
        chosen, offered = [], YES
        for ((values,), open_to), picks in zip(parts, np.indices(lengths), strict=True):
            chosen.append(values[picks.ravel()])
            offered = both(offered, open_to if open_to.ndim == 2 else open_to[picks.ravel()])
        return chosen, offered

    def _sub_lists(self, offer: Entries, sizes: Numbers) -> Options:
        """Each list that is offered is worked on once, however many contestants hold it."""
        evaluate, mask, codec = self.evaluator, self.mask, self.evaluator.codec
        fewest = evaluate.whole(sizes.low, mask, "the number to choose") * mask
        most = evaluate.whole(sizes.high, mask, "the number to choose") * mask
        columns = np.broadcast_arrays(evaluate(offer.source, mask), fewest, most)
        shape = columns[0].shape
        distinct, kinds = classes(math.prod(shape), (column.reshape(1, -1) for column in columns))
        lists, fewest, most = (column.ravel()[distinct] for column in columns)
        is_pool = offer.source.type.kind is Kind.POOL
        if is_pool:
            dice = codec.pools.cells(lists)
            counts = _counted_once(dice)
        else:
            counts = codec.counts(lists, offer.source.type)
        owners, ways = self._ways(counts, fewest, most, kinds.reshape(shape))
        if len(ways) == 0:
            return [columns[0][None]], NO
        if is_pool:
            values = codec.pools.code(_dice_taken(dice[owners], ways))
        else:
            values = codec.lists(ways, offer.source.type)
        how_many = np.bincount(owners, minlength=len(lists))
        options, first = (each[kinds].reshape(shape) for each in (how_many, how_many.cumsum()))
        self._check_how_many(options, self.step.place)
        offsets = np.arange(max(1, options.max()))[:, None, None]
        return [values.take(first - options + offsets, mode="clip")], offsets < options

    def _ways(
        self, counts: Column, fewest: Column, most: Column, kinds: Column
    ) -> tuple[Column, Column]:
        """As `sub_lists`, with each list's shortest ways first."""
        try:
            room = len(counts) * limits.OPTIONS_IN_A_DECISION
            owners, ways = multisets.sub_lists(counts, fewest, most, room)
        except TooManyRows:
            variety = np.count_nonzero(counts, axis=1)[kinds] * self.mask
            raise self._too_many(variety == variety.max(), self.step.place) from None
        order = np.lexsort((multisets.sizes(ways), owners))
        return owners[order], ways[order]


def _counted_once(dice: Column) -> Column:
    """A pool's cells as counts: the first of several like dice counts them all, the rest none."""
    alike = dice[:, :, None] == dice[:, None, :]
    is_first = (dice > 0) & ~np.tril(alike, -1).any(axis=-1)
    return np.asarray(alike.sum(axis=-1) * is_first, np.uint8)


def _dice_taken(dice: Column, ways: Column) -> Column:
    """The cells of the dice that each way takes, where `ways` are counts as `_counted_once` has."""
    alike = dice[:, :, None] == dice[:, None, :]
    wanted = (alike * ways[:, None, :]).sum(axis=-1)
    return np.asarray(dice * (np.tril(alike, -1).sum(axis=-1) < wanted))
