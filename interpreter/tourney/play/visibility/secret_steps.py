"""A bout with what its contestants do in secret steps held back, until the rules reveal it."""

from collections.abc import Iterator, Sequence

from tourney.engine.columns.batch import LEFT, Batch
from tourney.engine.drivers.orders import PENDING
from tourney.engine.instructions.instruction import Fire, Reveal
from tourney.engine.runtime.program import Program
from tourney.model.events import RULED, Event
from tourney.model.steps import Step
from tourney.play.replay.bout_replay import Paused


def as_learnt(
    happened: Sequence[Event], own: frozenset[str] | None, over: bool = False
) -> list[Event]:
    """A bout's events for one who sees the secrets of `own`, with the others' where they end."""
    told: list[tuple[int, Event]] = []
    replaced: set[tuple[str | None, str]] = set()
    reached = -1
    for at, reveal in learnt(happened, own, over):
        event = happened[at]
        if reveal and at < reached:
            shared = event.kind == "set" and event.holder != event.who
            if shared and (event.holder, event.what) in replaced:
                # All have seen what it holds now, and would take this for news.
                continue
            told.append((at, event._replace(depth=reveal.depth, late=True)))
            continue
        if not event.secret and not event.quiet:
            reached = max(reached, at)
        if event.afresh:
            replaced.add((event.holder, event.what))
        elif event.secret:
            replaced.discard((event.holder, event.what))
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
    hiding: dict[tuple[str | None, str], set[str]] = {}
    waiting: dict[int, set[str]] = {}
    for at, event in enumerate(happened):
        if event.kind == "reveal":
            for steps in (*hiding.values(), *waiting.values()):
                steps.discard(event.rule)
            yield from ((held, event) for held, steps in waiting.items() if not steps)
            waiting = {held: steps for held, steps in waiting.items() if steps}
            continue
        value = event.holder, event.what
        if event.afresh:
            hiding.pop(value, None)
        unseen = {event.secret} if event.secret and not (own is None or event.who in own) else set()
        if steps := hiding.get(value, set()) | unseen:
            waiting[at] = steps
            if event.what:
                hiding[value] = set(steps)
        else:
            yield at, None
    if over:
        yield from (
            (held, Event("reveal", "", None, depth=happened[held].depth)) for held in waiting
        )


def whole_steps(events: Sequence[Event], paused: Paused) -> list[Event]:
    """Holds back the events of the step that is being asked about, until it is finished."""
    whole = 0 if paused.waits else step_begins(events, paused)
    return [event for at, event in enumerate(events) if at < whole or event.rule == RULED]


def step_begins(events: Sequence[Event], paused: Paused) -> int:
    """Where the events of the step that is being asked about begin."""
    at = len(events)
    while at and events[at - 1].rule in (paused.wanted.step.name, RULED):
        at -= 1
    return at


def last_in_the_open(paused: Paused, program: Program) -> tuple[int, int, Batch]:
    """The last place in its trail at which nothing was secret, that instruction, and the bout."""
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
    """The bout, with each counter that has changed untold as it was before the secret began."""
    now, (*_, then) = paused.wanted.batch.copy(), last_in_the_open(paused, program)
    known = {at for at, _ in learnt(events, frozenset())}
    hidden = [at for at, e in enumerate(events) if at not in known and e.kind != "reveal"]
    for at in range(min(hidden, default=len(events)), len(events)):
        if (event := events[at]).quiet or at not in known:
            name = LEFT if event.kind in ("win", "lose", "out") else event.what
            if name == LEFT or event.owner is not None:
                now.columns[name] = then.columns[name]
    return now
