"""Finds where a number or a list could grow past its limit, so that exact odds keep it in view.

In `repeat: forever`, with `add: {notes: die}`, nothing may ever read `notes`. But a bout stops if
that list passes 250 entries, so its size must tell the rows apart. Nearly all additions and
expressions are shown by `value_ranges.py` to stay within their limits, and those cost nothing.

No bound is found for a number that feeds back on itself, as in `add: {paid: bet - paid}`. It is
presumed to stay modest, so that a pot which it is paid into need not be kept too. Each change to it
is checked, and the bout is explored again without that presumption if it fails.
"""

from collections.abc import Container, Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from tourney import limits
from tourney.engine.columns import numbers
from tourney.engine.columns.batch import Batch
from tourney.engine.dataflow.intervals import Bounder, limit_of
from tourney.engine.dataflow.transfer_functions import Seen, columns, party_read
from tourney.engine.dataflow.value_ranges import ValueRanges
from tourney.engine.expressions.evaluator import is_constant
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.changes import Add
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.lists import ChangeList
from tourney.engine.instructions.probes import EVERY_SEAT, Probe
from tourney.model.actions import Action, AddToValue, present
from tourney.model.expressions import (
    Across,
    Apply,
    Arithmetic,
    EachDie,
    Element,
    Expr,
    Party,
    Read,
    Thrown,
)
from tourney.model.list_actions import AddToList
from tourney.model.lists import Copies, EachEntry, ListOf, Shifted
from tourney.model.modifiers import MODIFIERS
from tourney.model.ruleset import Ruleset
from tourney.model.steps import walk
from tourney.model.tables import NUMBER
from tourney.model.values import Kind

MODEST = 100_000


class Overflows(NamedTuple):
    risky: frozenset[Expr | Action] = frozenset()
    """The expressions and additions that may pass a limit."""
    modest: frozenset[str] = frozenset()
    """The numbers that are presumed to stay within MODEST."""

    def added_to(self, assumed: Assumptions) -> Assumptions:
        return replace(assumed, overflows=self.risky, modest=self.modest)


NO_OVERFLOWS = Overflows()


class BoundExceeded(Exception):
    """A number that was presumed to be modest is not. Explore again, without `presuming`."""


def overflows_of(
    rules: Ruleset, start: Batch, codec: ValueCodec, presuming: bool = True
) -> Overflows:
    """For any bout from `start`."""
    ranges = ValueRanges(rules, start, codec)
    if modest := ranges.feeding_back() if presuming else []:
        ranges.presume(modest, MODEST)
    return Overflows(_risky(ranges), frozenset(modest))


def check_modest(names: Iterable[str], batch: Batch) -> None:
    if any(numbers.size(batch.columns[name]) > MODEST for name in names if name in batch.columns):
        raise BoundExceeded


def _risky(ranges: ValueRanges) -> frozenset[Expr | Action]:
    rules, found = ranges.rules, set[Expr | Action]()
    for name, additions in ranges.additions.items():
        for addition in additions:
            if isinstance(action := addition.action, AddToValue | AddToList):
                type = (action.value if isinstance(action, AddToValue) else action.entries).type
                if ranges.of(name, type).plus(ranges.amount(addition)).size > limit_of(type):
                    found.add(action)
    exprs = [expr for rule in walk((*rules.bout, *rules.afterwards)) for expr in rule.expressions()]
    exprs += [wish.of for wish in rules.winner]
    exprs += [end for each in rules.counters.values() for end in present(each.least, each.most)]
    return frozenset(found.union(_overflowing(exprs, ranges.bound, set())))


def _overflowing(exprs: Iterable[Expr], bound: Bounder, done: set[Expr]) -> Iterator[Expr]:
    for expr in exprs:
        if (parts := expr.parts()) and expr not in done:
            done.add(expr)
            if _is_risky(expr, bound):
                yield expr
            if isinstance(expr, EachEntry | EachDie):
                yield from _overflowing(parts, bound.inside(expr), set())
            else:
                yield from _overflowing(parts, bound, done)


def _is_risky(expr: Expr, bound: Bounder) -> bool:
    match expr:
        case Arithmetic():
            return any(each.size > limits.NUMBER for each in bound.partial_results(expr))
        case Across(function="sum") | EachEntry(function="sum") | ListOf() | Copies():
            return bound.unlimited(expr).size > limit_of(expr.type)
        case Shifted():
            return not bound(expr.places).whole
        case Apply(function="average"):
            return bound(expr).size > limits.SIDES
        case Thrown():
            # A throw that varies from bout to bout is always made, to see whether it faults.
            return all(map(is_constant, (expr.count, expr.sides))) and not _is_plain(expr, bound)
    return False


def _is_plain(dice: Thrown, bound: Bounder) -> bool:
    """Whether they are within the limits, and sure to stop rolling."""
    count, sides = bound(dice.count), bound(dice.sides)
    rows = (MODIFIERS[each.name] for each in dice.modifiers)
    return (
        all(each.whole for each in (count, sides, *(bound(m.number) for m in dice.modifiers)))
        and 0 <= count.low <= count.high <= limits.DICE
        and 1 <= sides.low <= sides.high <= limits.SIDES
        and not any(row.explodes or row.persists for row in rows)
    )


def guarded_effects(instruction: Instruction, assumed: Assumptions) -> list[Effect]:
    """Its effects. An addition that may overflow also reads how much is there already."""
    effects = list(instruction.effects(assumed))
    if assumed.modest:
        effects = [_checked(e) if e.changes & assumed.modest else e for e in effects]
    if isinstance(instruction, Add) and instruction.change in assumed.overflows:
        return [_checked(effect) if effect.adds else effect for effect in effects]
    if isinstance(instruction, ChangeList) and instruction.change in assumed.overflows:
        holder, entries = instruction.change.holder, instruction.change.entries
        counter = assumed.rules.counters.get(holder.name)
        held = Read(
            counter.type if counter else entries.type, entries.span, holder.name, holder.who
        )
        reads = [instruction.mask, holder.who, size_of(held), size_of(entries)]
        effects.append(Effect(reads, spreads=not instruction.separable(assumed), may_fail=True))
    return effects


def _checked(change: Effect) -> Effect:
    """So that it is always carried out, and on the true values."""
    if not (change.gives or change.adds):
        return change
    return replace(change, reads=[*change.reads, *change.adds], shifts="", may_fail=True)


def overflow_probes(exprs: Iterable[Expr], supplied: Container[str]) -> Iterator[Seen]:
    """All that they read. Bit 0 of a mask means the seat that takes the step."""
    for expr in exprs:
        seats = 1 if party_read(expr) is Party.ME else EVERY_SEAT
        yield from ((name, seats) for name in columns(expr) if name not in supplied)


def may_overflow(expr: Expr, assumed: Assumptions) -> bool:
    return bool(assumed.overflows) and not assumed.overflows.isdisjoint(expr.walk())


@lru_cache(maxsize=4096)
def size_of(entries: Expr) -> Expr:
    entry = Element(entries.type.entry, entries.span)
    return EachEntry(NUMBER, entries.span, "count", entries, entry)


def for_sizes(effect: Effect, probes: Iterable[Probe]) -> Effect:
    """If the probes only count a list that the effect extends, it need only count what it adds."""
    if not (effect.extends and all(map(_is_size, probes))):
        return effect
    reads = [
        size_of(read) if isinstance(read, Expr) and read.type.kind is Kind.MULTISET else read
        for read in effect.reads
    ]
    return replace(effect, reads=reads)


def _is_size(probe: Probe) -> bool:
    match probe:
        case EachEntry(function="count", source=Read(), where=None):
            return True
    return False
