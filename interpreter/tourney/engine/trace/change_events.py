"""The events of values and counters that were set or added to."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from tourney.engine.columns.batch import NO
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.changes import Add, Otherwise
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.instruction import Instruction
from tourney.engine.trace.owners import for_their_owners, owners_of, secret_of
from tourney.engine.trace.reader import Spot
from tourney.engine.trace.step_run import Seen, StepRun
from tourney.model.actions import SetValue
from tourney.model.events import AmountAdded, ValueGiven, Working
from tourney.model.expressions import Expr
from tourney.model.keys import source_of_key
from tourney.model.steps import Step
from tourney.model.values import Kind, Number, Value, show

_ROUNDING = 1e-9


def declared(run: StepRun, done: Instruction) -> Seen:
    """For any other instruction: the new value of everything that it declares as changed."""
    rules, spots = run.read.machine.rules, run.spots()
    for effect in done.effects(Assumptions(rules, as_written=True)):
        for name in (*effect.gives, *effect.adds):
            values = run.new_values(name, rules.value_types()[name].kind, spots)
            owners = owners_of(run, name, spots)
            yield from run.events(ValueGiven, spots, what=name, value=values, owner=owners)


def skipped(run: StepRun, done: Otherwise) -> Seen:
    read, kind = run.read, done.value.type.kind
    if kind in (Kind.LABEL, Kind.CONTESTANT):
        return ()
    lines = [
        (spot, name, value)
        for spot in read.spots(run.mask & ~read.batch.columns[done.taken])
        for name in done.names
        if (value := read.decode(run.after.columns[name], kind, spot))
    ]
    return run.events(
        ValueGiven,
        [spot for spot, _, _ in lines],
        what=[name for _, name, _ in lines],
        value=[value for _, _, value in lines],
        working=[Working(show(value).replace("-", "−"), brief="skipped") for _, _, value in lines],
    )


def entered(run: StepRun, change: SetValue) -> Seen:
    """The entry that each has come to, in a loop through their own list."""
    hidden = run.usage.hidden_by(change.name, run.step)
    counter = run.read.machine.rules.counters.get(hidden)
    if run.is_pack(hidden) or (counter and counter.shared == "bout"):
        return ()
    if not hidden:
        return given(run, change)
    # Nobody may see a secret entry, if the loop goes through another's list.
    is_theirs = not run.usage.is_of_anothers_list(run.step)
    return [
        (spot, replace(event, secret=hidden, who=run.read.name(spot) if is_theirs else None))
        for spot, event in given(run, change)
    ]


def given(run: StepRun, change: SetValue) -> Seen:
    read, name, expr = run.read, change.name, change.value
    read.work_out(expr, run.mask)
    if not (spots := run.spots()):
        return ()
    landings, receivers = _receivers(run, change.who, spots)
    values = run.new_values(name, expr.type.kind, landings)
    unworked = run.step.implied or isinstance(values[0], tuple)
    workings: list[Working | None] = [None] * len(spots) if unworked else run.workings(expr, spots)
    capped = [False] * len(spots)
    for at, (value, meant) in enumerate(zip(values, read.values(expr, spots), strict=True)):
        if value != meant and isinstance(value, Number):
            capped[at], workings[at] = True, workings[at] or Working(show(meant))
    # Of a pack, only the size is told.
    sizes = [len(v) for v in values if isinstance(v, tuple)] if run.is_pack(name) else None
    secret = secret_of(run, name)
    events = run.events(
        ValueGiven,
        spots,
        idle=run.step.quiet or _idle(run, change, landings, values, workings),
        secret=secret,
        what=source_of_key(name),
        value=None if sizes else values,
        size=sizes or None,
        working=workings,
        to=receivers,
        owner=owners_of(run, name, landings),
        capped=capped,
        afresh=not run.secret and not run.usage.reveals_a_secret(expr, run.step),
    )
    return for_their_owners(events) if secret else events


def _idle(
    run: StepRun,
    change: SetValue,
    landings: Sequence[Spot],
    values: Sequence[Value],
    workings: Sequence[Working | None],
) -> list[bool]:
    """For each new value, whether there is nothing to tell of it."""
    name, expr = change.name, change.value
    counter = run.read.machine.rules.counters.get(name)
    always_told = run.step.implied or bool(counter and (counter.secret or run.is_pack(name)))
    # What has just been drawn, rolled or chosen is news, even if the counter already had it.
    is_news = expr.type.kind in (Kind.LABEL, Kind.NUMBER) and run.usage.is_fresh(expr)
    is_news = is_news and name not in expr.names

    def is_idle(value: Value, working: Working | None, same: bool | None) -> bool:
        if working:
            return False
        if same is None:
            return not always_told and run.is_idle(name, value)
        is_old = counter is not None and not (is_news and value)
        return same and (is_old or run.is_idle(name, value))

    return list(map(is_idle, values, workings, _unchanged(run, name, landings)))


def _unchanged(run: StepRun, name: str, spots: Sequence[Spot]) -> Sequence[bool | None]:
    """Whether each one's value is as it was. None if there was none, or it must not be said."""
    read, before = run.read, run.read.batch.columns.get(name)
    # Omitting the event because nothing changed would reveal a secret old value.
    if before is None or run.usage.is_secret(name, run.step):
        return [None] * len(spots)
    columns = read.batch.missing(name), before, run.after.columns[name]
    lines = zip(*(read.cells(column, spots) for column in columns), strict=True)
    return [None if unset else old == new for unset, old, new in lines]


def _receivers(
    run: StepRun, who: Expr | None, spots: list[Spot]
) -> tuple[list[Spot], list[str] | None]:
    """Where each one's change lands and, if the step says whose it is, their name."""
    if not who:
        return spots, None
    seats = run.read.cells(run.read.work_out(who, run.mask), spots)
    landings = [(seat, row) for seat, (_, row) in zip(seats, spots, strict=True)]
    return landings, run.read.names(landings)


def added(run: StepRun, add: Add) -> Seen:
    read, step, name, expr = run.read, run.step, add.change.name, add.change.value
    amounts = read.work_out(expr, run.mask)
    spots, secret = run.spots(), secret_of(run, name)
    landings, receivers = _receivers(run, add.change.who, spots)
    seats = read.trace[add.change.who] if add.change.who else read.batch.seats
    values = read.values(expr, spots)
    workings = run.worked(
        expr, spots, lambda spot: read.working(spot, run.usage, step).of_part(expr)
    )
    if step in run.conditions.unsaid and add.change is step.adds[0] and not run.secret:
        lines = zip(values, workings, run.conditions.why(step, spots), strict=True)
        workings = [_with_reason(step, *line) for line in lines]
    # The total would give away what a quiet step has added from a secret.
    is_hidden = name in run.usage.from_secrets and run.usage.is_secret(name, step)
    is_hidden = is_hidden and name in read.machine.rules.counters
    events = run.events(
        AmountAdded,
        spots,
        secret=secret,
        what=name,
        value=values,
        working=workings,
        to=receivers,
        total=None if is_hidden else run.new_values(name, Kind.NUMBER, landings),
        capped=False if is_hidden else read.cells(_capped(run, add, amounts, seats), landings),
        owner=owners_of(run, name, landings),
    )
    return for_their_owners(events) if secret else events


def _with_reason(
    step: Step, amount: Value, working: Working | None, why: Working | None
) -> Working:
    """`2×3, for “near miss”: 11 > 10`. Its brief form is the amount alone."""
    reason = f"for “{step.name.replace('_', ' ').strip()}”{f': {why.text}' if why else ''}"
    if not working:
        return Working(reason, ",", show(amount).replace("-", "−"))
    return Working(f"{working.text}, {reason}", ",", working.brief or f"({working.text})")


def _capped(run: StepRun, add: Add, amounts: Column, receivers: Column) -> Column:
    """Whose counter hit its min or max.

    The bound applies to the sum of simultaneous additions.
    """
    batch, name = run.read.batch, add.change.name
    counter = run.read.machine.rules.counters.get(name)
    if not (counter and (counter.least or counter.most)):
        return NO
    arrived = batch.full(amounts * run.mask)
    if add.change.who:
        arrived = (arrived * (receivers == batch.seats[..., None])).sum(axis=1)
    if counter.shared:
        circles = batch.circles(counter.shared)
        arrived = np.asarray(sum((arrived * c).sum(axis=0) * c for c in circles))
    return np.asarray(abs(run.after.columns[name] - batch.columns[name] - arrived) > _ROUNDING)
