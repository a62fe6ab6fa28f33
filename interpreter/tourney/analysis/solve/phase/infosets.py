"""What a contestant knows when they choose."""

from collections.abc import Iterator

import numpy as np

from tourney.analysis.solve.phase.phases import Observation
from tourney.analysis.statespace.steps.rows import cells_of, fingerprints, observe
from tourney.engine.columns.batch import NO, ZERO, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.memory import SEEN
from tourney.model.steps import Step


def peeked_choices(
    batch: Batch, view: Observation, seat: int, codec: ValueCodec
) -> Iterator[tuple[str, Column]]:
    """Each earlier choice that could be peeked at, and the rows in which the seat did."""
    for peek in view.peeks:
        assert isinstance(peek.rule, Step)
        assert peek.rule.decision is not None
        mask = cells_of(batch, peek.mask)
        waited = mask & (next(observe(batch, [peek.condition], codec)) != 0)
        saw = waited[seat] & (mask & ~waited)[1 - seat]
        yield from ((name, saw) for name in peek.rule.decision.names)


def infoset_keys(
    batch: Batch, view: Observation, seat: int, codec: ValueCodec
) -> tuple[Column, list[bytes]]:
    """Each row's infoset, and a key for each that is valid outside the tree."""
    return fingerprints(batch, seen_by(batch, view, seat, codec))[1:]


def seen_by(batch: Batch, view: Observation, seat: int, codec: ValueCodec) -> list[Column]:
    """Outside the tree no sequence records an earlier peek, so this includes what it showed."""
    peeks = list(peeked_choices(batch, view, seat, codec))
    seen = private_view(batch, view, seat, codec)
    for name, saw in peeks:
        seen.append(np.where(saw, batch.full(batch.columns.get(name, ZERO))[1 - seat], 0)[None])
    return [*seen, *(saw[None] for _, saw in peeks)]


def private_view(batch: Batch, view: Observation, seat: int, codec: ValueCodec) -> list[Column]:
    if view.remembers:
        return [cells_of(batch, SEEN)[seat][None]]
    own = (batch.full(column)[seat][None] for column in observe(batch, view.own, codec))
    seen = [*own, *observe(batch, view.common, codec)]
    for told in view.told:
        said = batch.columns.get(told.mask, NO)
        seen += [said, *(np.where(said, value, 0) for value in observe(batch, told.values, codec))]
    return seen
