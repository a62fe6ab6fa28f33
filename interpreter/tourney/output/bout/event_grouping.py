"""What both forms of an account share: which events are told, under whose name, in what words."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby

from tourney.model.events import Event
from tourney.model.values import Value, show
from tourney.output.document import Subheading
from tourney.output.words import spaced, titled

_ENDINGS = {"win": "wins", "lose": "is beaten", "out": "is out"}


def deeds(events: Sequence[Event]) -> Iterator[list[Event]]:
    """What each rule did for each contestant or team, leaving out what is quiet."""
    shown = (event for event in events if not event.quiet or event.kind == "turn")
    for _, step in groupby(shown, lambda event: event.rule):
        for _, run in groupby(_by_team(_totalled_once(list(step))), lambda event: event.who):
            yield list(run)


def _totalled_once(step: list[Event]) -> Iterator[Event]:
    """Additions that reach one counter together have one total, which goes with the last."""
    adds = {at: (e.owner, e.what, bool(e.to)) for at, e in enumerate(step) if _is_gain(e)}
    last = {counter: at for at, counter in adds.items()}
    for at, event in enumerate(step):
        early = at in adds and at != last[adds[at]]
        yield event._replace(total=None, capped=False) if early else event


def _is_gain(event: Event) -> bool:
    return event.kind == "add" and event.owner is not None and bool(event.value)


def _by_team(step: Iterator[Event]) -> Iterator[Event]:
    """A team's value goes under its name, once, after whatever its members added to it."""
    totals: dict[tuple[str, str], Event] = {}
    for event in step:
        if event.team:
            yield event._replace(who=event.team, to=event.to and event.owner)
        elif not event.owner or event.owner == (event.to or event.who):
            yield event
        elif event.kind == "set":
            totals[event.owner, event.what] = event._replace(who=event.owner, team=event.owner)
        elif event.value:
            yield event._replace(total=None, capped=False, to=event.to and event.owner)
            totals[event.owner, event.what] = event._replace(
                kind="set",
                who=event.owner,
                team=event.owner,
                value=event.total,
                working=None,
                to=None,
            )
    yield from totals.values()


def heading(turn: Event) -> Subheading:
    which = f": {turn.who}" if turn.who else f" {turn.value}"
    return Subheading(titled(turn.rule) + which, turn.depth)


def ending(event: Event) -> str:
    """For a `win`, `lose`, `out` or `end` that has no sentence of its own."""
    if event.kind == "end":
        return f"“{titled(event.text)}” ends for everyone" if event.text else "The bout ends"
    if event.kind == "win" and event.text:
        return f"{event.who} wins by “{event.text}”"
    reason = f": {event.text}" if event.text not in ("", "out") else ""
    return f"{event.who} {_ENDINGS[event.kind]}{reason}"


def is_reroll(event: Event) -> bool:
    return event.kind == "roll" and event.what != event.rule


def mentions(sentence: str, words: str) -> bool:
    return bool(re.search(rf"(?<!\w){re.escape(words)}(?!\w)", sentence))


def printed(value: Value | None) -> str:
    if isinstance(value, str | tuple):
        return spaced(show(value))
    return "" if value is None else show(value).replace("-", "−")
