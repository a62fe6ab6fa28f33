"""Instructions that keep a digest of all that each contestant has seen, for best play to go by.

Each is dealt a secret card, and then Ann bets in the open:

    after         Ann's SEEN       Bob's SEEN        yet to be shown
    the deal      (king)           (jack)            (king, jack), until the bout ends
    her choice    (king, bet)      (jack)            (bet), until the step ends
    that step     (king, bet)      (jack, bet)

Two bouts look the same to a contestant just when their digests are equal. `runtime/sightings.py`
places these instructions. They do nothing unless the bout is solved, or somebody plays `best`.
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import (
    HOW,
    LEFT,
    NO,
    OUT,
    PLAYING,
    WON,
    YES,
    ZERO,
    Batch,
    anyone,
    unset,
    with_marks,
)
from tourney.engine.columns.byte_strings import digest, is_bytes, unpacked
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.decisions import UNSEEING
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.instruction import Context, Instruction
from tourney.engine.instructions.questions import ask, hand
from tourney.model.actions import Decision
from tourney.model.expressions import PEEKING, Expr
from tourney.model.keys import Key
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen

SEEN = "@seen"


class Unshown(Key):
    """A digest of what both will see when that step ends."""

    pattern = "@unshown until {}"


class AtStart(Key):
    """A column as it stood when the remembering began."""

    pattern = "@at start {}"


class Sight(NamedTuple):
    what: str | Expr
    mask: str = ""
    """If given, only these seats have anything to show."""
    unless: str = ""
    size_only: bool = False

    def reads(self) -> list[str | Expr]:
        return [self.what, *filter(None, (self.mask, self.unless))]

    def seen(self, batch: Batch, context: Context) -> list[Column]:
        shown = batch.columns[self.mask] if self.mask else YES
        shown = shown & ~batch.columns[self.unless] if self.unless else shown
        if isinstance(self.what, str):
            value = batch.columns.get(self.what, ZERO)
        else:
            value = context.evaluator(batch)(self.what, NO) if anyone(shown) else ZERO
        if self.size_only:
            value = unpacked(value).sum(axis=-1)
        return [shown, np.where(shown, _as_number(value), 0)]


def _as_number(column: Column) -> Column:
    return digest(column) if is_bytes(column) else column


def _mixed(columns: Iterable[Column]) -> Column:
    cells = np.stack(np.broadcast_arrays(*map(_as_number, columns)), axis=-1) + 0.0
    return digest(np.ascontiguousarray(cells, float).view(f"S{8 * cells.shape[-1]}")[..., 0])


@frozen(eq=False)
class Remembering(Instruction):
    """It runs in every bout, whoever takes the step, since skipping it would itself be a sign."""

    always = True

    def separable(self, assumed: Assumptions) -> bool:
        return not self.is_wanted(assumed)

    def is_wanted(self, assumed: Assumptions) -> bool:
        best = assumed.rules.best
        return assumed.solving or bool(best and best.name in assumed.tactics)


@frozen(eq=False)
class StartRemembering(Remembering):
    """Clears the digests, and keeps a copy of each column that will change."""

    length: int
    """How many instructions the remembering lasts, counting this one."""
    changing: tuple[str, ...]
    digests: tuple[str, ...]
    counters: tuple[str, ...]

    def run(self, batch: Batch, context: Context) -> Batch:
        if not context.best:
            return batch
        return self.cleared(_copied(batch, {AtStart(name): name for name in self.changing}))

    def cleared(self, batch: Batch) -> Batch:
        batch.columns |= dict.fromkeys(self.digests, np.zeros((1, 1)))
        return batch

    def as_it_began(self, batch: Batch) -> Batch:
        copies: dict[str, str] = {name: AtStart(name) for name in self.changing}
        began = _copied(batch, copies).without({*copies.values(), *self.digests})
        # Every bout has these. A copy is dropped only if its value makes no difference.
        always = (name for name in (*self.counters, HOW, OUT, LEFT, WON) if name in batch.columns)
        began.columns |= {name: batch.columns[name] for name in always if name not in began.columns}
        return began

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        if self.is_wanted(assumed):
            yield Effect(kills=self.digests)
            for name in () if assumed.solving else self.changing:
                yield Effect([name], kills=with_marks([AtStart(name)]))


def _copied(batch: Batch, originals: dict[str, str]) -> Batch:
    after = batch.without(originals)
    for copy, name in originals.items():
        for new, old in ((copy, name), (unset(copy), unset(name))):
            if old in batch.columns:
                after.columns[new] = batch.columns[old]
    return after


@frozen(eq=False)
class Notice(Remembering):
    """Each sees their `own` line of some columns now. Both will see all lines of the `later`."""

    own: tuple[Sight, ...]
    later: tuple[tuple[Unshown, Sight], ...]

    def run(self, batch: Batch, context: Context) -> Batch:
        columns = batch.columns
        if SEEN not in columns:
            return batch
        if own := [column for sight in self.own for column in sight.seen(batch, context)]:
            columns[SEEN] = _mixed([columns[SEEN], YES, *own])
        for key, sight in self.later:
            lines = (line[None] for each in sight.seen(batch, context) for line in batch.full(each))
            columns[key] = _mixed([columns.get(key, ZERO), YES, *lines])
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        if self.is_wanted(assumed):
            for key, sight in (*((SEEN, sight) for sight in self.own), *self.later):
                yield Effect([SEEN, key, *sight.reads()], writes=[key], vital=assumed.solving)


@frozen(eq=False)
class Show(Remembering):
    unshown: Unshown

    def run(self, batch: Batch, context: Context) -> Batch:
        if SEEN in (columns := batch.columns):
            columns[SEEN] = _mixed([columns[SEEN], YES, columns.get(self.unshown, ZERO)])
            columns[self.unshown] = np.zeros((1, 1))
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        if self.is_wanted(assumed):
            both = [SEEN, self.unshown]
            yield Effect(both, writes=both, vital=assumed.solving)


@frozen(eq=False)
class NoticeOptions(Remembering):
    """Whoever is about to choose sees their options and, if they peek, the other's choice."""

    rule: Step
    decision: Decision
    own: tuple[str, ...]
    """For describing the situation: the values of which they can see only their own."""
    common: tuple[str, ...]
    """Likewise, those of which they can see both."""

    def run(self, batch: Batch, context: Context) -> Batch:
        if SEEN not in batch.columns:
            return batch
        mask, offered = batch.columns[self.mask], np.zeros((1, 1), np.uint64)
        if anyone(mask):
            evaluator = context.evaluator(batch)
            question = ask(self.rule, self.decision, (), mask, evaluator, context.most_cells)
            numbers = np.arange(1, len(question.legal) + 1)[:, None, None]
            each = _mixed([numbers, *question.options.values()]).view(np.uint64)
            offered = (each * question.legal).sum(axis=0, dtype=np.uint64) >> np.uint64(12)
        seen = [batch.columns[SEEN], YES, offered]
        for sight in self._peeked:
            seen += [np.where(mask, batch.full(c)[::-1], 0) for c in sight.seen(batch, context)]
        batch.columns[SEEN] = _mixed(seen)
        return batch

    @property
    def _peeked(self) -> list[Sight]:
        return [Sight(name, UNSEEING) for name in self.decision.names if self.mask == PEEKING]

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        if self.is_wanted(assumed):
            peeked = (probe for sight in self._peeked for probe in sight.reads())
            reads = [SEEN, self.mask, PLAYING, *hand(self.rule), *self.decision.offered(), *peeked]
            reads += with_marks(self.decision.rereads)
            yield Effect(reads, writes=[SEEN], supplies=self.decision.names, vital=assumed.solving)
