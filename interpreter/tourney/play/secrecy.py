"""A bout's events with contestants' secrets held back, and the GM's taken out."""

from collections.abc import Iterable, Iterator, Sequence

from tourney.engine.executor.instruction import Fire, Reveal
from tourney.engine.executor.program import Program
from tourney.engine.referee.arena import Leg
from tourney.engine.referee.bouts import Referee
from tourney.engine.tournament.records import Bout
from tourney.model.events import Event
from tourney.model.steps import Step
from tourney.model.values import Number, Value
from tourney.play.derived import Trail, setting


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


def last_in_the_open(trail: Trail, program: Program) -> int:
    """The last place in the trail at which nothing was secret."""
    found, hidden = 0, set[str]()
    for number, (at, batch) in enumerate(trail):
        instruction, rule = program.instructions[at], program.instructions[at].rule
        if isinstance(instruction, Reveal) and rule:
            hidden.discard(rule.name)
        elif isinstance(instruction, Fire) and isinstance(rule, Step):
            # Rulings come in just before this instruction, and must be counted.
            found = found if hidden else number
            if rule.secret_until and batch.columns[instruction.mask].any():
                hidden.add(rule.name)
    return found


def discreet(events: Iterable[Event]) -> tuple[Event, ...]:
    """A figure that a secret ruling changed is given as it ended up, with no arithmetic."""
    told, hidden = list[Event](), set[str]()
    for event in events:
        hidden |= event.hides
        bonus = event.kind == "add" and event.owner is None and not event.to
        if event.covert or (bonus and event.rule in hidden):
            _fold(event, told)
        elif not (event.kind == "set" and setting(event.what) in hidden):
            told.append(_bare(event) if event.rule in hidden else event)
    return tuple(told)


def _fold(event: Event, told: list[Event]) -> None:
    """Puts what the event adds into the figure that it adds to."""
    for at in reversed(range(len(told))) if event.what else ():
        if ((earlier := told[at]).who, earlier.what) != (event.who, event.what):
            continue
        if earlier.kind == "add":
            told[at] = earlier._replace(total=_plus(earlier.total, event.value))
            continue
        value = _plus(earlier.value, event.value)
        bare = earlier._replace(working=None, dice=(), pool=(), summed=True)
        told[at] = bare._replace(value=value, quiet=earlier.quiet or value is None)
        return


def _bare(event: Event) -> Event:
    """Dice that are placed, or looked at again, are figures in themselves."""
    shown = event.kind == "roll" and (event.value is None or not event.summed)
    return event if shown else event._replace(working=None, dice=(), pool=())


def _plus(figure: Value | None, more: Value | None) -> Value | None:
    return figure + more if isinstance(figure, Number) and isinstance(more, Number) else figure


class DiscreetReferee(Referee):
    candid = False
    """Whether it tells secret rulings after all."""

    def tell(self, bouts: Sequence[Bout]) -> dict[Leg, tuple[Event, ...]]:
        told = super().tell(bouts)
        return told if self.candid else {leg: discreet(events) for leg, events in told.items()}
