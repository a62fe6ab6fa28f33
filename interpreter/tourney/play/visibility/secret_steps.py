"""A bout with what its contestants do in secret steps held back, until the rules reveal it.

Say Ann and Bob each choose an aim in secret, Ann first. Bob's account has his own aim at once, and
hers only when the step is revealed. The public account has neither until then.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.engine.columns.batch import LEFT, Batch
from tourney.engine.drivers.orders import PENDING
from tourney.engine.instructions.instruction import Fire, Reveal
from tourney.engine.runtime.program import Program
from tourney.model.events import (
    EndingTaken,
    Event,
    Revealed,
    RulingAnnounced,
    ValueChanged,
    ValueEvent,
    ValueGiven,
)
from tourney.model.steps import Step
from tourney.play.replay.bout_replay import Paused

_Subject = tuple[str | None, str] | None
"""Whose value an event is about, and its name. None if it is about no value."""


def _about(event: Event) -> _Subject:
    return (event.holder, event.what) if isinstance(event, ValueEvent) else None


def as_learnt(
    happened: Sequence[Event], own: frozenset[str] | None, over: bool = False
) -> list[Event]:
    """A bout's events, in the order that a viewer who sees the secrets of `own` learns them."""
    told: list[tuple[int, Event]] = []
    replaced: set[_Subject] = set()
    reached = -1
    for at, reveal in learnt(happened, own, over):
        event = happened[at]
        if reveal and at < reached:
            shared = isinstance(event, ValueGiven) and event.holder != event.who
            if shared and _about(event) in replaced:
                # The shared value has since been set again, so this old value would mislead.
                continue
            told.append((at, replace(event, depth=reveal.depth, late=True)))
            continue
        if not event.secret and not event.quiet:
            reached = max(reached, at)
        if isinstance(event, ValueGiven) and event.afresh:
            replaced.add(_about(event))
        elif event.secret:
            replaced.discard(_about(event))
        # Where nothing open has been told since, it can keep its own place.
        place = len(told)
        while place and told[place - 1][0] > at:
            place -= 1
        told.insert(place, (at, event))
    return [event for _, event in told]


def learnt(
    happened: Sequence[Event], own: frozenset[str] | None, over: bool = False
) -> Iterator[tuple[int, Event | None]]:
    """The index of each event as it comes to be known, with the reveal that it had to wait for.

    Even an open step has to wait if it rerolls or adds to a value that is still secret.
    """
    hiding: dict[_Subject, set[str]] = {}
    waiting: dict[int, set[str]] = {}
    for at, event in enumerate(happened):
        if isinstance(event, Revealed):
            for steps in (*hiding.values(), *waiting.values()):
                steps.discard(event.rule)
            yield from ((held, event) for held, steps in waiting.items() if not steps)
            waiting = {held: steps for held, steps in waiting.items() if steps}
            continue
        value = _about(event)
        if isinstance(event, ValueGiven) and event.afresh:
            hiding.pop(value, None)
        unseen = {event.secret} if event.secret and not (own is None or event.who in own) else set()
        if steps := hiding.get(value, set()) | unseen:
            waiting[at] = steps
            if value:
                hiding[value] = set(steps)
        else:
            yield at, None
    if over:
        yield from ((held, Revealed(rule="", depth=happened[held].depth)) for held in waiting)


def whole_steps(events: Sequence[Event], paused: Paused) -> list[Event]:
    """Holds back the events of the step that is being asked about, until it is finished."""
    whole = 0 if paused.waits else step_begins(events, paused)
    return [
        event for at, event in enumerate(events) if at < whole or isinstance(event, RulingAnnounced)
    ]


def step_begins(events: Sequence[Event], paused: Paused) -> int:
    """Where the events of the step that is being asked about begin."""
    at = len(events)
    for event in reversed(events):
        if event.rule != paused.wanted.step.name and not isinstance(event, RulingAnnounced):
            break
        at -= 1
    return at


def last_in_the_open(paused: Paused, program: Program) -> tuple[int, int, Batch]:
    """The last point with no secrets: its index in the trail, its instruction and its batch."""
    found, hidden = 0, set[str]()
    for number, (at, batch) in enumerate(paused.trail):
        instruction, rule = program.instructions[at], program.instructions[at].rule
        if isinstance(instruction, Reveal) and rule:
            hidden.discard(rule.name)
        elif isinstance(instruction, Fire) and isinstance(rule, Step):
            # Rulings come in just before this instruction, and must be counted.
            found = found if hidden else number
            if rule.secret_until and batch.columns[instruction.mask].any():
                hidden.add(rule.name)
    at, batch = paused.trail[found]
    return found, at, batch.without({PENDING})


def open_counters(events: Sequence[Event], paused: Paused, program: Program) -> Batch:
    """The bout, with each secretly changed counter put back to its last public value."""
    now = paused.wanted.batch.copy()
    _, _, then = last_in_the_open(paused, program)
    known = {at for at, _ in learnt(events, frozenset())}
    hidden = [at for at, e in enumerate(events) if at not in known and not isinstance(e, Revealed)]
    for at in range(min(hidden, default=len(events)), len(events)):
        if (event := events[at]).quiet or at not in known:
            if isinstance(event, EndingTaken) and event.how in ("win", "lose", "out"):
                now.columns[LEFT] = then.columns[LEFT]
            elif isinstance(event, ValueChanged) and event.owner is not None:
                now.columns[event.what] = then.columns[event.what]
    return now
