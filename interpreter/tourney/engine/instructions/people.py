"""Instructions that reach other contestants: `who`, a `set` of another's counter, and lots.

In Ann's turn, a step with `who: foe` begins with a `CallOthers`:

            the turn's mask    the step's mask    actor
    Ann     yes                no
    Bob     no                 yes                Ann
"""

from collections.abc import Iterator

import numpy as np

from tourney.engine.columns import multisets
from tourney.engine.columns.batch import (
    NO,
    PLAYING,
    YES,
    ZERO,
    Batch,
    anyone,
    first_yes,
    how_many,
    select,
)
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import at_seats, members
from tourney.engine.instructions.changes import Set, bounds_of, store, within_bounds
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect, Reads
from tourney.engine.instructions.instruction import Asking, Context, Deal, Instruction, loop_counts
from tourney.model.actions import SetValue, Swap
from tourney.model.expressions import CROWDS, Expr, Who
from tourney.model.keys import ActorOf, LotOf, Widened
from tourney.model.sharing import set_for
from tourney.model.steps import Calling, Group, Rule, Step
from tourney.model.tables import Type
from tourney.model.values import Kind
from tourney.syntax.frozen import frozen


def _from_first(named: Column, values: Column) -> tuple[Column, Column]:
    """For each seat, the value of the first who named it, and whether another's differs.

    `named` has the shape (those named, those who name, bouts).
    """
    first = at_seats(values, first_yes(named.swapaxes(0, 1)))
    return first, np.asarray((named & (values != first[:, None])).any(axis=1))


@frozen(eq=False)
class CallOthers(Instruction):
    """Marks those whom a rule's `who` names, and tells them who the actor is."""

    rule: Rule
    calling: Calling
    reads_actor: bool

    always = True

    @property
    def column(self) -> str:
        return Widened(self.rule.name)

    def run(self, batch: Batch, context: Context) -> Batch:
        mask, who = batch.full(batch.columns[self.mask]), self.calling.who
        if not anyone(mask):
            batch.columns[self.column] = NO
            batch.put(ActorOf(self.rule.name), ZERO, YES)
            return batch
        evaluate, seats = context.evaluator(batch), batch.seats[:, :, None]
        if isinstance(who, Who) and who.party in CROWDS:
            named = mask & members(batch, who.party, seats)
        else:
            named = mask & (evaluate(who, mask) == seats) & at_seats(batch.columns[PLAYING], seats)
        named = np.broadcast_to(named, (len(seats), *batch.shape))
        actor, unclear = _from_first(named, batch.full(evaluate(self.calling.actor, mask)))
        if not self.calling.same_for_all:
            unclear = named.sum(axis=1) > 1
        if (self.reads_actor or not self.calling.same_for_all) and unclear.any():
            message = f"several contestants call on the same one to take '{self.rule.name}' at once"
            hint = "let them do so one after another, in a group with  turns: seat order"
            raise Fault("shared-clash", message, who.span.place, unclear, hint)
        called = np.asarray(named.any(axis=1))
        batch.columns[self.column] = called
        batch.put(ActorOf(self.rule.name), actor * called, YES)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        reads: Reads = [self.mask, PLAYING, self.calling.who, self.calling.actor]
        yield Effect(reads, kills=[self.column, ActorOf(self.rule.name)], may_fail=True)


@frozen(eq=False)
class SetAnother(Instruction):
    rule: Step
    change: SetValue
    who: Expr

    def run(self, batch: Batch, context: Context) -> Batch:
        evaluate, mask = context.evaluator(batch), batch.full(batch.columns[self.mask])
        counter = context.counters[self.change.name]
        named = mask & (evaluate.somebody(self.who, mask) == batch.seats[:, :, None])
        value, differs = _from_first(named, batch.full(evaluate(self.change.value, mask)))
        if differs.any():
            message = f"two contestants give the same '{counter.name}' different values at once"
            hint = "pick one of them with a 'when', or let them take turns"
            raise Fault("shared-clash", message, self.rule.place, differs, hint)
        reached = np.asarray(named.any(axis=1))
        value = within_bounds(value, counter, evaluate, reached)
        store(
            batch, self.rule, counter.name, value, reached, set_for(self.rule, self.change, counter)
        )
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        name = self.change.name
        limits = bounds_of(assumed.rules.counters[name])
        reads = [self.mask, self.change.value, self.who, name, *limits]
        yield Effect(reads, gives=[name], spreads=True, may_fail=True)


@frozen(eq=False)
class OneAtATime(Instruction):
    """Faults if two contestants would swap at once, since each might get the same thing."""

    rule: Step

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.full(batch.columns[self.mask])
        if (second := mask & ~batch.first_of_each("bout", mask)).any():
            message = "several contestants would swap at once"
            hint = "let them do so one after another, in a group with  turns: seat order"
            hint += (
                "\nfor everyone to pass theirs on together, write it like  set: {hand: next.hand}"
            )
            raise Fault("shared-clash", message, self.rule.place, second, hint)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask], may_fail=True)


@frozen(eq=False)
class DrawLots(Asking):
    """For `turns: random`: each of those in the mask draws a different place, from 1 up."""

    rule: Group

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        lots, places = LotOf(self.rule.name), np.arange(1, len(batch.sides) + 1)
        type = Type(Kind.MULTISET, tuple(map(str, places)), of_numbers=True)
        batch.put(lots, ZERO, YES)
        for seat in np.flatnonzero(batch.full(batch.columns[self.mask]).any(axis=1)).tolist():
            mask, drawn = (batch.full(batch.columns[name]) for name in (self.mask, lots))
            each = places[:, None]
            left = ((each <= how_many(mask)) & (drawn[:, None] != each).all(axis=0)).T
            loops = loop_counts(batch, self.loops)
            deal = Deal(self.rule, loops, seat, type, left.astype(np.uint8), mask[seat] * 1)
            batch, counts = context.driver.deal(batch, deal)
            place = multisets.weighed(counts, places)[None]
            batch.columns[lots] = select(batch.seats == seat, place, batch.columns[lots])
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect(self.loop_names)
        yield Effect([self.mask], kills=[LotOf(self.rule.name)])


@compile_action.register
def _compile_swap(action: Swap, site: StepSite) -> Iterator[Instruction]:
    if action.alone:
        yield OneAtATime(site.step, site.mask)
    for half in action.halves:
        yield from compile_action(half, site)


@compile_action.register
def _compile_set(action: SetValue, site: StepSite) -> Iterator[Instruction]:
    if action.who:
        yield SetAnother(site.step, site.mask, action, action.who)
    else:
        yield Set(site.step, site.mask, action)
