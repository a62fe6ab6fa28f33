"""The meaning of the expressions in `model/lists.py`.

To go through a list, its entries are put along a new leading axis, so that the part inside is
evaluated once for them all. For `sum(hand.value)`, where a hand can hold an ace, a king or a queen:

    entry    hand.value    copies for Ann    copies for Bob
    ace      11            2                 0
    king     10            0                 1
    queen    10            1                 1                 the sums are 32 and 20
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import Protocol

import numpy as np

from tourney import limits
from tourney.engine.columns import multisets, numbers
from tourney.engine.columns.batch import YES, anyone, both, select
from tourney.engine.columns.byte_strings import is_bytes, packed
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.dice import pools
from tourney.engine.expressions import rankings
from tourney.engine.expressions.value_codec import ValueCodec, Word
from tourney.model.actions import present
from tourney.model.expressions import (
    EXTREMES,
    SINGLING_OUT,
    Across,
    Element,
    Expr,
    Iteration,
    Read,
    Thrown,
    Who,
)
from tourney.model.lists import Copies, EachEntry, ListOf, Nth, OnlyEntry, Script, Shifted
from tourney.model.tables import Type
from tourney.model.values import Kind, show
from tourney.problems import Place
from tourney.spelling import fold

_MANY_ENTRIES = 12
"""If a list can hold more different entries, only those that it does hold are gone through."""
Totals = dict[Hashable, tuple[Column, Column]]
"""A column of lists and its totals. It is kept here so that no other column can get its `id`."""


class EvaluatorProtocol(Protocol):
    """The part of `Evaluator` that is used here. Importing it would be a cycle."""

    @property
    def codec(self) -> ValueCodec: ...
    @property
    def axes(self) -> int: ...
    @property
    def totals(self) -> Totals: ...
    def __call__(self, expr: Expr, mask: Column) -> Column: ...
    def whole(self, expr: Expr, mask: Column, what: str) -> Column: ...
    def for_each(self, variable: str, items: Column) -> "EvaluatorProtocol": ...


def within_limit(counts: Column, mask: Column, place: Place) -> Column:
    """Returns `counts`, or raises a Fault if a list is past `limits.LIST` where `mask` holds."""
    if int(counts.max()) * counts.shape[-1] <= limits.LIST:
        return counts
    vast = multisets.sizes(counts) > limits.LIST
    if not anyone(vast):
        return counts
    if anyone(wanted := mask & vast):
        raise Fault("limit", f"a list is limited to {limits.LIST} entries", place, wanted)
    return np.asarray(counts * ~vast[..., None])


def list_of(expr: ListOf, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    total = np.zeros((1, 1, len(evaluate.codec.each_entry(expr.type))), np.int16)
    for item in expr.items:
        total = total + _counts_of(item, expr.type, evaluate, mask)
    return evaluate.codec.lists(within_limit(total, mask, expr.span.place), expr.type)


def _counts_of(item: Expr, type: Type, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    codec, value = evaluate.codec, evaluate(item, mask)
    if item.type.kind is Kind.MULTISET:
        return codec.counts(value, type)
    if item.type.kind is Kind.LIST:
        return _written_counts(value, type, codec)
    if item.type.kind is Kind.POOL:
        return _faces_as_counts(item, codec.pools.faces(value), codec.each_entry(type), mask)
    entry = value if type.of_numbers else codec.counted_as(value)
    counts = np.asarray(entry[..., None] == codec.each_entry(type))
    if type.of_numbers and anyone(strange := mask & ~counts.any(axis=-1)):
        raise Fault(
            "bad-value",
            lambda cell: f"'{item.span.text}' is {show(cell(value))}, which this list cannot hold",
            item.span.place,
            strange,
            "add that number to what the list 'holds'",
        )
    return counts


def _faces_as_counts(dice: Expr, faces: Column, entries: Column, mask: Column) -> Column:
    counts = np.asarray((faces[..., None] == entries).sum(axis=-2))
    if anyone(strange := mask & (multisets.sizes(counts) < (faces != pools.NO_DIE).sum(axis=-1))):
        message = f"a die of '{dice.span.text}' shows a number that this list cannot hold"
        hint = "add that number to what the list 'holds'"
        raise Fault("bad-value", message, dice.span.place, strange, hint)
    return counts


def _written_counts(lists: Column, type: Type, codec: ValueCodec) -> Column:
    """For each of the type's entries, how often the lists of a roster or a table name it."""
    slots = codec.slots(type.labels)
    cells = np.zeros((*lists.shape, max(slots) + 1), np.int16)
    for entry, slot in zip(map(fold, type.labels), slots, strict=True):

        def copies(word: Word, entry: str = entry) -> int:
            return [*map(fold, word)].count(entry) if isinstance(word, tuple) else 0

        cells[..., slot] += codec.each(("copies", entry), copies, lists)
    return codec.counts(packed(np.minimum(cells, limits.LIST + 1)), type)


def copies(expr: Copies, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    times = np.clip(evaluate.whole(expr.times, mask, "the number of copies"), 0, limits.LIST + 1)
    counts = evaluate.codec.counts(evaluate(expr.source, mask), expr.type)
    total = within_limit(counts * times[..., None].astype(np.int32), mask, expr.span.place)
    return evaluate.codec.lists(total, expr.type)


def nth(expr: Nth, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    source, codec = expr.source, evaluate.codec
    position = evaluate.whole(expr.position, mask, "the place in a list")
    if isinstance(source, Script):
        found, size = codec.zero, np.array([[len(source.items)]])
        for number, item in enumerate(source.items, 1):
            found = select(position == number, evaluate(item, mask), found)
    else:
        counts = codec.counts(evaluate(source, mask), source.type)
        totals = multisets.running_totals(counts[(None,) * (position.ndim + 1 - counts.ndim)])
        found = codec.each_entry(source.type)[multisets.entry_at(totals, position - 1)]
        size = multisets.sizes(counts)
    if anyone(beyond := mask & ((position < 1) | (position > size))):
        raise Fault(
            "bad-value",
            lambda cell: f"this asks for number {cell(position)}, of only {cell(size)}",
            expr.span.place,
            beyond,
        )
    return found


def only_entry(expr: OnlyEntry, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    source, codec = expr.source, evaluate.codec
    counts = codec.counts(evaluate(source, mask), source.type)
    size = multisets.sizes(counts)
    if anyone(wrong := mask & (size != 1)):
        raise Fault(
            "wrong-type",
            lambda cell: f"'{source.span.text}' holds {cell(size)} entries here, and not just one",
            expr.span.place,
            wrong,
            f"put it inside sum, count, min, max, any or all, as in sum({expr.span.text})",
        )
    return np.asarray(codec.each_entry(source.type)[counts.argmax(axis=-1)])


def index_of(label: Expr, order: Type, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    labels = evaluate.codec.each_entry(order)
    return np.asarray((evaluate(label, mask)[..., None] == labels).argmax(axis=-1), np.int64)


def shifted(expr: Shifted, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    labels = evaluate.codec.each_entry(expr.type)
    place = index_of(expr.label, expr.type, evaluate, mask)
    places = evaluate.whole(expr.places, mask, "the number of places")
    return np.asarray(labels.take(place + places, mode="clip"))


def each_entry(expr: EachEntry, evaluate: EvaluatorProtocol, mask: Column) -> Column:
    codec, source = evaluate.codec, evaluate(expr.source, mask)
    if expr.source.type.kind is Kind.POOL:
        entries = pools.faces_of(codec.pools.cells(source))
        counts = (entries != pools.NO_DIE).astype(np.uint8)
    else:
        entries, counts = codec.each_entry(expr.source.type), codec.counts(source, expr.source.type)
    if expr.function == "count" and not expr.where:
        return codec.fitted(multisets.sizes(counts))
    if expr.source.type.kind is Kind.MULTISET:
        if (found := _by_table(expr, source, entries, counts, evaluate)) is not None:
            return found
        if len(entries) > _MANY_ENTRIES and expr.function != "those":
            which, counts = multisets.held_first(counts)
            entries = entries[which]
    axes = max(evaluate.axes, mask.ndim, source.ndim)
    entries, counts = _entries_first(entries, axes), _entries_first(counts, axes)
    try:
        inner = evaluate.for_each(expr.variable, entries)
        if expr.where:
            counts = counts * inner(expr.where, both(mask, counts > 0))
        values = inner(expr.value, both(mask, counts > 0))
    except Fault as fault:
        if fault.where.ndim > axes:
            fault.where = np.asarray(fault.where.any(axis=0))
        raise
    if expr.function in EXTREMES:
        return _extreme(expr, entries, values, counts > 0, mask)
    return _combined(expr, source, values, counts, codec, mask)


@lru_cache(maxsize=4096)
def asks_only_entry(expr: EachEntry) -> bool:
    """Whether what it works out for an entry is the same for all contestants in all bouts."""
    parts = [part for inner in present(expr.value, expr.where) for part in inner.walk()]
    outside = (p for p in parts if not (isinstance(p, Element) and p.variable == expr.variable))
    return not any(
        isinstance(p, Read | Who | Thrown | Across | Element | Iteration) for p in outside
    )


def _by_table(
    expr: EachEntry, source: Column, entries: Column, counts: Column, evaluate: EvaluatorProtocol
) -> Column | None:
    """A quick way, for when one whole number for each entry serves every list. Otherwise None."""
    if expr.function in EXTREMES or not asks_only_entry(expr):
        return None
    codec, inner = evaluate.codec, evaluate.for_each(expr.variable, entries[:, None, None])
    try:
        kept = inner(expr.where, YES) if expr.where else YES
        values = inner(expr.value, kept)
    except Fault:
        # It is a true fault only if that entry is held.
        return None
    # A ruling on a formula can make it differ among contestants after all.
    if not numbers.is_whole(values) or any(c.shape[-2:] != (1, 1) for c in (kept, values)):
        return None
    kept, values = (np.broadcast_to(column.ravel(), len(entries)) for column in (kept, values))

    def total(weights: Column) -> Column:
        if (key := (id(source), expr.source.type, *weights.tolist())) not in evaluate.totals:
            evaluate.totals[key] = source, multisets.weighed(counts, weights)
        return evaluate.totals[key][1]

    match expr.function:
        case "count":
            return codec.fitted(total(kept))
        case "sum":
            return codec.fitted(total(kept * values))
        case "any":
            return np.asarray(total(kept & values) > 0)
        case "all":
            return np.asarray(total(kept & ~values) == 0)
        case "those":
            return codec.lists(counts * kept, expr.type)
    if not kept.all() or values.min() < 0 or values.max() > limits.SIDES:
        return None
    cells = np.append(pools.cells_of(values, 0), 0)
    return codec.pools.code(cells[multisets.spelt_out(counts)])


def _entries_first(column: Column, axes: int) -> Column:
    """Moves the last axis to the front, with `axes` axes after it."""
    return np.ascontiguousarray(np.moveaxis(column[(None,) * (axes + 1 - column.ndim)], -1, 0))


def _combined(
    expr: EachEntry, source: Column, values: Column, counts: Column, codec: ValueCodec, mask: Column
) -> Column:
    match expr.function:
        case "count":
            return codec.fitted(counts.sum(axis=0, dtype=np.int64))
        case "any":
            return np.asarray((values & (counts > 0)).any(axis=0))
        case "all":
            return np.asarray((values | (counts == 0)).all(axis=0))
        case "sum":
            return codec.fitted(_sum(values, counts))
        case "those" if expr.type.kind is Kind.POOL:
            return codec.pools.code(codec.pools.cells(source) * np.moveaxis(counts, 0, -1))
        case "those":
            return codec.lists(np.moveaxis(counts, 0, -1), expr.type)
    return _as_dice(expr, values, counts, codec, mask)


def _sum(values: Column, counts: Column) -> Column:
    if numbers.is_whole(values):
        return np.asarray(
            np.einsum("i...,i...->...", counts, values.astype(np.int64)[_front(values, counts)])
        )
    total = np.zeros((1, 1), np.int64)
    for value, held in zip(*np.broadcast_arrays(values, counts), strict=True):
        total = numbers.add(total, numbers.multiply(value, held.astype(np.int64)))
    return total


def _front(values: Column, like: Column) -> tuple[None, ...]:
    """An index that gives `values` as many axes as `like` has."""
    return (None,) * (like.ndim - values.ndim)


def _extreme(
    expr: EachEntry, entries: Column, values: Column, held: Column, mask: Column
) -> Column:
    if anyone(empty := mask & ~held.any(axis=0)):
        message = f"there is nothing for '{expr.span.text}' to look at"
        hint = f"test count({expr.source.span.text}{' …' if expr.where else ''}) > 0 first"
        raise Fault("empty-list", message, expr.span.place, empty, hint)
    merits = rankings.places(values) if is_bytes(values) else values
    merits = -merits if expr.function in ("min", "with_lowest") else merits
    best = np.where(held, merits, -np.inf).argmax(axis=0, keepdims=True)
    answers = entries if expr.function in SINGLING_OUT else values
    answers = np.broadcast_to(answers, (len(held), *best.shape[1:]))
    return np.asarray(np.take_along_axis(answers, best, axis=0)[0])


def _as_dice(
    expr: EachEntry, values: Column, counts: Column, codec: ValueCodec, mask: Column
) -> Column:
    unfit = (values < 0) | (values > limits.SIDES) | (values % 1 != 0)
    if anyone(wanted := mask & (unfit & (counts > 0)).any(axis=0)):
        message = f"'{expr.value.span.text}' must be whole numbers from 0 to {limits.SIDES:,} here"
        raise Fault("bad-value", message, expr.value.span.place, wanted)
    faces, counts = (np.moveaxis(c, 0, -1) for c in np.broadcast_arrays(values * ~unfit, counts))
    held = multisets.spelt_out(counts)
    dice = np.where(held < 0, pools.NO_DIE, np.take_along_axis(faces, held, axis=-1))
    return codec.pools.code(pools.cells_of(dice, 0))
