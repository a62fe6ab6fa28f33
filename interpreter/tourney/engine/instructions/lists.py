"""Instructions for `draw`, and for the changes that `add` and `take` make to a list.

`deal: {draw: 2 from pack, add: {hand: deal}}` compiles to two:

    DrawEntries   asks the driver for Ann's two cards and takes them out of the pack; then Bob's
    ChangeList    puts each one's `deal` into their hand
"""

from collections.abc import Iterator

import numpy as np

from tourney.engine.columns import multisets
from tourney.engine.columns.batch import NO, YES, Batch, anyone, both, select, unset
from tourney.engine.columns.byte_strings import EMPTY, blanked, packed, unpacked
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.expressions.list_values import within_limit
from tourney.engine.instructions.changes import store
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect, Reads
from tourney.engine.instructions.instruction import Asking, Context, Deal, Instruction, loop_counts
from tourney.engine.instructions.probes import is_nobody
from tourney.engine.passes import Pass
from tourney.model.expressions import Expr, Read
from tourney.model.list_actions import AddToList, Draw, Holder, ListChange, TakeOut
from tourney.model.steps import Step
from tourney.spelling import counted
from tourney.syntax.frozen import frozen

DRAWN = "@drawn"
"""While a draw goes from seat to seat, what each has drawn so far."""


def _arrived(entries: Column, mask: Column, holder: Holder, evaluate: Evaluator) -> Column:
    """For each list, the bytes of all the entries that those in `mask` put in or take out."""
    batch = evaluate.batch
    sent = unpacked(entries if mask is YES else blanked(entries, mask))
    if not (holder.shared or holder.who):
        return sent
    sent = np.broadcast_to(sent, (len(batch.sides), *sent.shape[1:]))
    if holder.shared == "bout":
        return np.asarray(sent.sum(axis=0, keepdims=True, dtype=np.int16))
    to, lists = evaluate.somebody(holder.who, mask) if holder.who else batch.seats, batch.seats
    if holder.shared == "team":
        to, lists = (np.array(batch.sides)[seats] for seats in (to, lists))
    total = np.zeros((1, 1, 1), np.int16)
    for own, receiver in zip(sent, batch.full(to), strict=True):
        total = total + own * (receiver == lists)[..., None]
    return total


def _changed(
    holder: Holder, entries: Column, like: Expr, sign: int, mask: Column, evaluate: Evaluator
) -> Column:
    """The bytes of the holder's lists after the change. One is negative if too many are taken."""
    arrived = _arrived(entries, mask, holder, evaluate)
    may_lack = evaluate.batch.missing(holder.name) is not NO
    receivers = np.asarray(arrived.any(axis=-1)) if may_lack else NO
    held = unpacked(evaluate(Read(like.type, like.span, holder.name), receivers), arrived.shape[-1])
    if room := held.shape[-1] - arrived.shape[-1]:
        arrived = np.pad(arrived, [(0, 0), (0, 0), (0, room)])
    return np.asarray((np.add if sign > 0 else np.subtract)(held, arrived, dtype=np.int16))


@frozen(eq=False)
class ChangeList(Instruction):
    """Changes that reach one list at once, from several contestants, are all made."""

    rule: Step
    change: ListChange

    @property
    def takes_away(self) -> bool:
        return not isinstance(self.change, AddToList) or self.change.takes_away

    def senders(self, batch: Batch) -> Column:
        """Those whose entries count. Shared entries go to a shared list only once."""
        change, mask = self.change, batch.columns[self.mask]
        group = change.once if isinstance(change, AddToList) else ""
        return batch.first_of_each(group, mask) if group else mask

    def run(self, batch: Batch, context: Context) -> Batch:
        change, evaluate, mask = self.change, context.evaluator(batch), self.senders(batch)
        entries, sign = evaluate(change.entries, mask), -1 if self.takes_away else 1
        counts = _changed(change.holder, entries, change.entries, sign, mask, evaluate)
        if counts.min() < 0 and anyone(short := self._contested(counts, entries, mask, evaluate)):
            message = f"two contestants take the same entry of '{change.holder.name}' at once"
            hint = "let them take one after another, in a group with  turns: seat order"
            raise Fault("shared-clash", message, self.rule.place, short, hint)
        if self.takes_away:
            counts = counts * (counts > 0)
        counts = within_limit(counts, YES, change.entries.span.place)
        batch.columns[change.holder.name] = packed(counts)
        return batch

    def _contested(
        self, left: Column, entries: Column, mask: Column, evaluate: Evaluator
    ) -> Column:
        """The lists from which several take more of an entry than there is."""
        change, lacking = self.change, left < 0
        if isinstance(change, AddToList):
            if not change.moves:
                return NO
            each_once = packed(np.minimum(unpacked(entries), 1))
            takers = _arrived(each_once, mask, change.holder, evaluate)
            wanted = _arrived(entries, mask, change.holder, evaluate)
            left = left[..., : wanted.shape[-1]]
            lacking = (left < 0) & (left + wanted > 0) & (takers > 1)
        return np.asarray(lacking.any(axis=-1))

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        holder, spreads = self.change.holder, not self.separable(assumed)
        extends = not self.takes_away and Pass.LIST_ABSTRACTION in assumed.passes
        reads: Reads = [
            self.mask,
            self.change.entries,
            holder.who,
            None if extends else holder.name,
        ]
        moves = not isinstance(self.change, AddToList) or self.change.moves
        may_clash = spreads and self.takes_away and moves
        yield Effect(
            reads, adds=[holder.name], extends=extends, spreads=spreads, may_fail=may_clash
        )
        if holder.who or holder.name not in assumed.rules.counters:
            risks: Reads = [self.mask, holder.who, is_nobody(holder.who), unset(holder.name)]
            yield Effect(risks, spreads=spreads, may_fail=True)

    def separable(self, assumed: Assumptions) -> bool:
        return not (self.rule.shared or self.change.holder.shared or self.change.holder.who)


@frozen(eq=False)
class DrawEntries(Asking):
    rule: Step
    draw: Draw

    def run(self, batch: Batch, context: Context) -> Batch:
        draw, codec, type = self.draw, context.codec, self.draw.source.type
        batch.columns[DRAWN] = EMPTY
        for seat in np.flatnonzero(batch.full(batch.columns[self.mask]).any(axis=1)).tolist():
            batch, counts = context.driver.deal(batch, self._request(batch, seat, context))
            drawn, own = codec.lists(counts[None], type), self._only(batch, seat)
            batch.columns[DRAWN] = select(own, drawn, batch.columns[DRAWN])
            if draw.holder:
                left = _changed(draw.holder, drawn, draw.source, -1, own, context.evaluator(batch))
                batch.columns[draw.holder.name] = packed(left)
        value = batch.columns.pop(DRAWN)
        if not draw.count:
            value = codec.each_entry(type)[codec.counts(value, type).argmax(axis=-1)]
        store(batch, self.rule, draw.kept_as, value, batch.columns[self.mask])
        return batch

    def _only(self, batch: Batch, seat: int) -> Column:
        return both(batch.columns[self.mask], batch.seats == seat)

    def _request(self, batch: Batch, seat: int, context: Context) -> Deal:
        draw, evaluate, own = self.draw, context.evaluator(batch), self._only(batch, seat)
        wanted = evaluate.whole(draw.count, own, "the number to draw") if draw.count else 1
        count = batch.full(np.maximum(wanted, 0) * own)[seat].astype(np.int64)
        held = context.codec.counts(batch.full(evaluate(draw.source, own))[seat], draw.source.type)
        if anyone(short := count > multisets.sizes(held)):
            row, name = short.argmax(), draw.source.span.text
            message = f"this draws {counted(int(count[row]), 'entry')}, but '{name}' "
            message += f"has only {held[row].sum()}" if held[row].any() else "is empty"
            drew_before = batch.full(batch.columns[self.mask])[:seat, row].any()
            if draw.holder and draw.holder.shared == "bout" and drew_before:
                message += " once the earlier seats have drawn"
            hint = f"skip the step with a 'when' that tests count({name})"
            if draw.holder:
                hint += (
                    f"\nor fill it in an earlier step, as with  set: {{{draw.holder.name}: all}}"
                )
            raise Fault("empty-list", message, draw.source.span.place, own & short, hint)
        return Deal(self.rule, loop_counts(batch, self.loops), seat, draw.source.type, held, count)

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        draw, spreads = self.draw, not self.separable(assumed)
        yield Effect([*self.loop_names, *(draw.ask.expressions() if draw.ask else ())])
        reads: Reads = [self.mask, *draw.terms(), *draw.adds_to()]
        yield Effect(reads, adds=draw.adds_to(), spreads=spreads, may_fail=True)
        yield Effect(reads, gives=[draw.kept_as], spreads=bool(self.rule.shared))
        yield Effect(kills=[DRAWN])

    @property
    def pack(self) -> str:
        """If each contestant draws from the whole of one list that all share, the list's name."""
        holder = self.draw.holder
        is_plain = isinstance(self.draw.source, Read) and not self.rule.shared
        return holder.name if holder and holder.shared == "bout" and is_plain else ""

    def separable(self, assumed: Assumptions) -> bool:
        holder = self.draw.holder
        return not (self.rule.shared or (holder and (holder.shared or holder.who)))


@compile_action.register
def _compile_draw(draw: Draw, site: StepSite) -> Iterator[Instruction]:
    yield DrawEntries(site.step, site.acting, draw, loops=site.loops)


@compile_action.register
def _compile_change(change: ListChange, site: StepSite) -> Iterator[Instruction]:
    yield ChangeList(site.step, site.acting if isinstance(change, TakeOut) else site.mask, change)
