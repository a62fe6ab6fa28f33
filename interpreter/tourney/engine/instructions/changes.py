"""Instructions for `set` and `add`."""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from tourney.engine.columns import numbers
from tourney.engine.columns.batch import (
    NO,
    YES,
    ZERO,
    Batch,
    both,
    by_row,
    either,
    first_seat,
    select,
    unset,
)
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import Evaluator, bounded
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect, Reads
from tourney.engine.instructions.instruction import Context, Instruction
from tourney.engine.instructions.probes import is_nobody
from tourney.model.actions import AddToValue, Roll, SetValue, Sharing
from tourney.model.expressions import (
    Apply,
    Conditional,
    Const,
    Expr,
    Party,
    Read,
    Who,
    natural,
    pool_of,
)
from tourney.model.ruleset import Counter
from tourney.model.sharing import added_once_for, set_for, shared_by
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen


def store(
    batch: Batch, step: Step, name: str, value: Column, mask: Column, sharing: Sharing | None = None
) -> None:
    """Gives a value to those in `mask`, and to all who share it: by default, who share the step."""
    sharing = step.shared if sharing is None else sharing
    if not sharing:
        batch.put(name, value, mask)
    for circle in batch.circles(sharing) if sharing else ():
        givers = both(mask, circle)
        common, first = value[:1], first_seat(givers)
        for seat in range(1, min(len(value), len(givers))):
            common = select(first[seat][None], value[seat][None], common)
        if (differs := givers & (value != common)).any():
            message = f"'{name}' is shared, but two contestants give it different values at once"
            hint = "pick one of them with a 'when', or use 'add'"
            raise Fault("shared-clash", message, step.place, differs, hint)
        batch.put(name, common, both(by_row(givers), circle))


def within_bounds(value: Column, counter: Counter, evaluate: Evaluator, mask: Column) -> Column:
    if counter.least:
        value = numbers.higher(value, evaluate(counter.least, mask))
    return numbers.lower(value, evaluate(counter.most, mask)) if counter.most else value


def bounds_of(counter: Counter | None) -> tuple[Expr | None, ...]:
    return (counter.least, counter.most) if counter else ()


@frozen(eq=False)
class Remember(Instruction):
    """Copies a value before a step changes it, so that the others read the old one."""

    read: Read

    def run(self, batch: Batch, context: Context) -> Batch:
        kept, name = self.read.column, self.read.name
        for copy, original in ((kept, name), (unset(kept), unset(name))):
            batch.columns.pop(copy, None)
            if original in batch.columns:
                batch.columns[copy] = batch.columns[original]
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.read.name], kills=[self.read.column])
        yield Effect([unset(self.read.name)], kills=[unset(self.read.column)])


@frozen(eq=False)
class Set(Instruction):
    rule: Step
    change: SetValue

    def run(self, batch: Batch, context: Context) -> Batch:
        evaluate, mask, name = context.evaluator(batch), batch.columns[self.mask], self.change.name
        value = evaluate(self.change.value, mask)
        if counter := context.counters.get(name):
            value = within_bounds(value, counter, evaluate, mask)
        store(batch, self.rule, name, value, mask, set_for(self.rule, self.change, counter))
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        name, spreads = self.change.name, not self.separable(assumed)
        counter = assumed.rules.counters.get(name)
        # A shared value is written for other seats too, so its old value counts as read.
        reads = [self.mask, self.change.value, *bounds_of(counter), name if spreads else None]
        yield Effect(reads, gives=[name], spreads=spreads)
        if spreads:
            yield Effect(reads[:-1], spreads=True, may_fail=True)

    def separable(self, assumed: Assumptions) -> bool:
        counter = assumed.rules.counters.get(self.change.name)
        return not (self.rule.shared or shared_by(self.change, counter))


@frozen(eq=False)
class Otherwise(Instruction):
    """Gives a step's `otherwise` value to those who skip its roll or choice."""

    rule: Step
    names: tuple[str, ...]
    value: Expr
    taken: str
    """The column that marks who takes the step."""
    zeroes: tuple[str, ...]
    """The columns for the dice of a roll, which are left empty."""
    # It runs even if the options switch its step off.
    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = both(batch.columns[self.mask], ~batch.columns[self.taken])
        value = context.evaluator(batch)(self.value, mask)
        for name in (*self.names, *self.zeroes):
            batch.put(name, value if name in self.names else context.codec.zero, mask)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask, self.taken, self.value], gives=self.names)
        yield Effect([self.mask, self.taken], gives=self.zeroes)
        yield Effect([self.mask, self.taken], writes=[*map(unset, self.names + self.zeroes)])

    def separable(self, assumed: Assumptions) -> bool:
        return True


@frozen(eq=False)
class Add(Instruction):
    """Additions that reach one counter at once, from several contestants, are summed."""

    rule: Step
    change: AddToValue

    def run(self, batch: Batch, context: Context) -> Batch:
        evaluate, mask, change = context.evaluator(batch), batch.columns[self.mask], self.change
        counter = context.counters.get(change.name)
        amount = evaluate(change.value, mask)
        mask = self.adders(batch, counter)
        amount = amount if mask is YES else amount * mask
        sharing = shared_by(change, counter)
        if sharing == "bout":
            amount, mask = _gathered(batch, amount, ZERO, ZERO), by_row(mask)
        elif isinstance(change.who, Who) and change.who.party is Party.FOE:
            amount, mask = amount[::-1], mask[::-1]
        elif change.who:
            to = evaluate.somebody(change.who, mask)
            amount = _gathered(batch, amount, to, batch.seats)
            mask = _reached(batch, mask, to, batch.seats)
        if sharing == "team":
            sides = np.array(batch.sides)[:, None]
            amount = _gathered(batch, amount, sides, sides)
            mask = _reached(batch, mask, sides, sides)
        had = evaluate(Read(change.value.type, change.value.span, change.name), mask)
        total = bounded(numbers.add(had, amount), mask, change.value)
        if counter:
            total = within_bounds(total, counter, evaluate, mask)
        # Those who add nothing keep what they had, unless a bound has moved since.
        steady = all(bound is None or isinstance(bound, Const) for bound in bounds_of(counter))
        batch.put(change.name, total, YES if steady and batch.missing(change.name) is NO else mask)
        return batch

    def adders(self, batch: Batch, counter: Counter | None) -> Column:
        """Those whose amounts are added."""
        mask, group = batch.columns[self.mask], added_once_for(self.rule, self.change, counter)
        return batch.first_of_each(group, mask) if group else mask

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        name = self.change.name
        counter = assumed.rules.counters.get(name)
        reads: Reads = [self.mask, self.change.value, self.change.who]
        spreads = bool(self.change.who or shared_by(self.change, counter))
        yield Effect(reads, vital=name in assumed.tallies, spreads=spreads)
        if nobody := is_nobody(self.change.who):
            yield Effect([self.mask, nobody], may_fail=True)
        if not counter:
            yield Effect([self.mask, self.change.who, unset(name)], spreads=spreads, may_fail=True)
        if counter and not any(bounds_of(counter)):
            rises = _never_negative(self.change.value)
            yield Effect(
                reads, adds=[name], spreads=spreads, shifts="up" if rises else "either way"
            )
        else:
            yield Effect([*reads, *bounds_of(counter), name], adds=[name], spreads=spreads)

    def separable(self, assumed: Assumptions) -> bool:
        """Not if seats add to a bounded counter of others: the bound applies to their sum."""
        last = [*self.effects(assumed)][-1]
        return not self.rule.shared and bool(last.shifts or not last.spreads)


def _never_negative(amount: Expr) -> bool:
    match amount:
        case Const(value=int(number)):
            return number >= 0
        case Conditional():
            return _never_negative(amount.then) and _never_negative(amount.otherwise)
        case Apply(function="max"):
            return any(map(_never_negative, amount.arguments))
    return False


def _gathered(batch: Batch, amounts: Column, to: Column, receivers: Column) -> Column:
    """For each receiver, the sum of the amounts that are sent to it."""
    sent = zip(batch.full(amounts), batch.full(to), strict=True)
    return reduce(numbers.add, (amount * (receiver == receivers) for amount, receiver in sent))


def _reached(batch: Batch, senders: Column, to: Column, receivers: Column) -> Column:
    sent = zip(batch.full(senders), batch.full(to), strict=True)
    return reduce(either, (both(sends[None], receiver == receivers) for sends, receiver in sent))


@compile_action.register
def _compile_add(action: AddToValue, site: StepSite) -> Iterator[Instruction]:
    yield Add(site.step, site.mask, action)


def compile_skipping(
    step: Step, reached: str, taken: str, pooled: set[str]
) -> Iterator[Instruction]:
    """Compiles the `otherwise` values, for those who have `reached` the step but not `taken` it."""
    for action in step.actions:
        if values := action.if_skipped():
            zeroes: tuple[str, ...] = ()
            if isinstance(action, Roll):
                zeroes = (natural(action.kept_as), *pooled & {pool_of(action.kept_as)})
            value = next(iter(values.values()))
            yield Otherwise(step, reached, tuple(values), value, taken, zeroes)
