"""What one instruction does to one contestant, as a fact that a preview can tell."""

from collections.abc import Iterator
from dataclasses import replace

from tourney import limits
from tourney.engine.dataflow.intervals import ANYTHING, Bounder
from tourney.engine.instructions.changes import Add, Set
from tourney.engine.instructions.endings import End
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.instructions.rolls import Total
from tourney.engine.instructions.saying import Say
from tourney.model.actions import Ending
from tourney.model.expressions import (
    Apply,
    Conditional,
    Const,
    Expr,
    Lookup,
    Named,
    NamedWith,
    Read,
)
from tourney.model.steps import Step
from tourney.model.values import Kind, Value
from tourney.play.teaching.consequences import (
    Adds,
    Ends,
    Fact,
    Rolls,
    Says,
    Sets,
)
from tourney.play.teaching.filling import Filler, is_a_code


def fact_of(at: int, done: Instruction, before: Filler, after: Filler, asked: int) -> Fact | None:
    """`asked` is the seat of whoever is told. None if it is nothing to them."""
    if not isinstance(step := done.rule, Step) or step.implied:
        return None
    seat, is_own = before.seat, before.seat == asked
    match done:
        case Say() if done.words is step.say and not step.quiet:
            return Says(at, seat, step, list(before.words(done.words)))
        case End() if not done.ending.skips or (is_own and not (step.say or step.quiet)):
            return Ends(at, seat, step)
        case End() if before.machine.rules.challenge and done.ending == Ending("end"):
            return Ends(at, seat, step)
        case Total() if is_own and step.rolls_a_value:
            return Rolls(at, seat, step, _without_idle_limit(before.filled(done.roll.total)))
        case Set(change=change) if is_own and not change.who:
            read = Read(change.value.type, change.value.span, change.name)
            value = after.value(read)
            is_plain = change.value.type.kind in (Kind.NUMBER, Kind.LABEL, Kind.DICE)
            is_a_counter = change.name in before.machine.rules.counters
            is_bookkeeping = is_a_counter and (step.quiet or value == before.value(read))
            if value is not None and is_plain and not (is_bookkeeping or is_a_code(value)):
                keys, copied = [*_keys(change.value, before)], _copied(change.value, before)
                return Sets(at, seat, step, change.name, value, keys, copied)
        case Add(change=change):
            amount = before.filled(change.value)
            if not (isinstance(amount, Const) and amount.value == 0):
                to = Read(change.value.type, change.value.span, change.name, change.who)
                return Adds(
                    at, seat, step, replace(to, who=before.owned(to).who), amount, after.value(to)
                )
    return None


def _without_idle_limit(dice: Expr) -> Expr:
    """`max(d12, 0)` is just `d12`."""
    match dice:
        case Apply(
            function="max",
            arguments=(inner, Const(value=int(least))) | (Const(value=int(least)), inner),
        ):
            if Bounder(lambda *_: ANYTHING, limits.SEATS)(inner).low >= least:
                return inner
    return dice


def _copied(expr: Expr, filler: Filler) -> Read | Named | None:
    match expr:
        case Conditional() if (answer := filler.value(expr.condition)) is not None:
            return _copied(expr.then if answer else expr.otherwise, filler)
        case Read(who=None) | Named(who=None) if type(expr) is not NamedWith:
            return filler.owned(expr)
    return None


def _keys(expr: Expr, filler: Filler) -> Iterator[tuple[str, Value]]:
    for key in expr.keys if isinstance(expr, Lookup) else ():
        if isinstance(key, Read) and not key.who and (value := filler.value(key)) is not None:
            yield key.name, value
