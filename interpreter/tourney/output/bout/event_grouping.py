"""What both forms of an account share: which events are told, under whose name, in what words."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import groupby
from operator import attrgetter
from typing import TypeVar

from tourney.model.events import (
    AmountAdded,
    EndingTaken,
    EntriesMoved,
    Event,
    LotsDrawn,
    Said,
    TurnBegan,
    ValueChanged,
    ValueGiven,
)
from tourney.model.values import Value, show
from tourney.output.document import Figures, Sentence, Subheading
from tourney.output.words import spaced, titled
from tourney.spelling import series

_ENDINGS = {"win": "wins", "lose": "is beaten", "out": "is out"}
_IN_A_CHALLENGE = {"win": "succeeds", "lose": "drops out", "out": "is out"}
_WHO, _STEP = attrgetter("who"), attrgetter("rule", "use")
_NOT_ALWAYS_TOLD = {EntriesMoved, EndingTaken}
"""Any other kind of event is told unless it is quiet."""
_Line = TypeVar("_Line", bound=Figures | Sentence | Subheading)


def grouped_events(events: Sequence[Event]) -> Iterator[list[Event]]:
    """What each rule did for each contestant or team, leaving out what is quiet."""
    told = [e for e in events if (type(e) not in _NOT_ALWAYS_TOLD and not e.quiet) or _is_told(e)]
    for _, run in groupby(told, _STEP):
        step = list(run)
        if _needs_retelling(step):
            step = list(map(_with_capital, _by_team(_totalled_once(_set_once(step)))))
        last = step[-1]
        if type(last) is EndingTaken and last.in_challenge:
            step = _succeeding_once(step)
        if len(step) == 1:
            yield step
        else:
            for _, deed in groupby(step, _WHO):
                yield list(deed)


def _needs_retelling(step: list[Event]) -> bool:
    """Most steps are told as they happened: each changes only their own values, and once."""
    changed = set()
    for event in step:
        if event.team:
            return True
        if isinstance(event, ValueChanged):
            if (owner := event.owner) is not None:
                if owner != event.receiver or (owner, event.what) in changed:
                    return True
                changed.add((owner, event.what))
        elif isinstance(event, Said) and event.needs_capital:
            return True
    return False


def _with_capital(event: Event) -> Event:
    if isinstance(event, Said) and event.needs_capital:
        return replace(event, text=event.text[:1].upper() + event.text[1:])
    return event


def _is_told(event: Event) -> bool:
    if event.quiet:
        return isinstance(event, TurnBegan)
    if isinstance(event, EntriesMoved):
        # All can follow what leaves an open list, but a hand is worth showing again.
        return not event.chosen or event.secret == event.what
    # The headings show that a loop has ended, so that needs a line only to say why.
    if isinstance(event, EndingTaken) and event.how == "end" and event.text:
        return bool(event.working)
    return True


def _set_once(step: list[Event]) -> list[Event]:
    """A shared counter that several set alike is told once, under no name."""
    sets = [event for event in step if isinstance(event, ValueGiven) and event.owner == ""]
    if len(sets) < 2 or any(isinstance(event, Said) for event in step):
        return step
    names = [event.what for event in sets]
    alike = [event for event in sets if names.count(event.what) > 1]
    once = {event.what: replace(event, who=None, to=None) for event in alike}
    return [*(event for event in step if event not in alike), *once.values()]


def _succeeding_once(step: list[Event]) -> list[Event]:
    """Members who win a challenge for the very same reason are told once, under no name."""
    wins = [event for event in step if isinstance(event, EndingTaken) and event.how == "win"]
    if len(wins) < 2 or len({win.working for win in wins}) > 1:
        return step
    if any(isinstance(event, Said) for event in step):
        return step
    return [*(event for event in step if event not in wins), replace(wins[0], who=None)]


def _totalled_once(step: list[Event]) -> Iterator[Event]:
    """When several additions reach one counter in a step, only the last shows the total."""
    counters = {
        at: (event.owner, event.what, bool(event.to))
        for at, event in enumerate(step)
        if isinstance(event, AmountAdded) and event.owner is not None and event.value
    }
    last = {counter: at for at, counter in counters.items()}
    for at, event in enumerate(step):
        if isinstance(event, AmountAdded) and at in counters and at != last[counters[at]]:
            event = replace(event, total=None, capped=False)
        yield event


def _by_team(step: Iterator[Event]) -> Iterator[Event]:
    """A team's value goes under its name, once, after whatever its members added to it."""
    totals: dict[tuple[str, str], Event] = {}
    for event in step:
        if event.team:
            yield replace(
                _to_owner(event) if isinstance(event, AmountAdded) else event, who=event.team
            )
        elif not (isinstance(event, ValueChanged) and event.owner) or event.owner == event.receiver:
            yield event
        elif not isinstance(event, AmountAdded):
            totals[event.owner, event.what] = replace(event, who=event.owner, team=event.owner)
        elif event.value:
            yield replace(_to_owner(event), total=None, capped=False)
            if event.total is None:
                continue
            totals[event.owner, event.what] = ValueGiven(
                rule=event.rule,
                who=event.owner,
                team=event.owner,
                owner=event.owner,
                depth=event.depth,
                what=event.what,
                value=event.total,
                capped=event.capped,
            )
    yield from totals.values()


def _to_owner(gain: AmountAdded) -> AmountAdded:
    """Shows an addition to another contestant's shared counter as going to the counter's owner."""
    return replace(gain, to=gain.owner) if gain.to else gain


def heading(turn: TurnBegan) -> Subheading:
    return _heading(turn.rule, turn.who or printed(turn.entry), turn.number, turn.depth)


@lru_cache(maxsize=1024)
def _heading(loop: str, named: str, number: int, depth: int) -> Subheading:
    return Subheading(titled(loop) + (f": {named}" if named else f" {number}"), depth)


def _dispensable(events: Sequence[Event]) -> Iterator[TurnBegan]:
    """Each contestant's turn, and each turn but the first in which an `end` stops its loop."""
    latest: dict[str, TurnBegan] = {}
    for event in events:
        if type(event) is TurnBegan:
            latest[event.rule] = event
            if event.who:
                yield event
        elif type(event) is EndingTaken and event.how == "end":
            turn = latest.get(event.text)
            if turn and turn.number > 1:
                yield turn


def without_empty_turns(lines: Iterable[_Line], events: Sequence[Event], over: bool) -> list[_Line]:
    """Leaves out the heading of a contestant's turn, or one cut short, in which nothing is told.

    Until the bout is `over`, the last turn may yet have something.
    """
    turns = set(map(heading, _dispensable(events)))
    if not turns:
        return list(lines)
    kept: list[_Line] = []

    def close(depth: int) -> None:
        while kept and isinstance(kept[-1], Subheading) and kept[-1].depth >= depth:
            if kept[-1] not in turns:
                return
            kept.pop()

    for line in lines:
        close(line.depth)
        kept.append(line)
    if over:
        close(0)
    return kept


def lots(event: LotsDrawn) -> str:
    opening = "Ties go by lot" if event.breaks_ties else "Order by lot"
    return f"{opening}: {series(event.order, 'then')}"


def ending(event: EndingTaken) -> str:
    """For a `win`, `lose`, `out` or `end` that has no sentence of its own."""
    if event.how == "end":
        return f"“{titled(event.text)}” ends for everyone" if event.text else "The bout ends"
    if event.how == "win" and event.text and not event.in_challenge:
        return f"{event.who} wins by “{event.text}”"
    reason = f": {event.text}" if event.text not in ("", "out") else ""
    verbs = _IN_A_CHALLENGE if event.in_challenge else _ENDINGS
    return f"{event.who or 'The challenge'} {verbs[event.how]}{reason}"


def mentions(sentence: str, words: str) -> bool:
    return words in sentence and bool(_as_whole_words(words).search(sentence))


@lru_cache(maxsize=4096)
def _as_whole_words(words: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(words)}(?!\w)")


def names_it(sentence: str, value: Value | None) -> bool:
    """Whether the sentence has the value, perhaps with a capital because it comes first."""
    words = printed(value)
    return mentions(sentence, words) or mentions(sentence, titled(words))


def briefly(value: Value | None, symbols: Mapping[str, str] | None) -> str:
    """As `printed`, with a symbol for each entry that has one: `Q♥ 10♠`."""
    if not (symbols and isinstance(value, str | tuple) and value != ()):
        return printed(value)
    entries = (value,) if isinstance(value, str) else value
    gap = " " if all(entry in symbols for entry in entries) else ", "
    return gap.join(symbols.get(entry) or spaced(entry) for entry in entries)


def printed(value: Value | None) -> str:
    if type(value) is int:
        return str(value).replace("-", "−")
    if isinstance(value, str | tuple):
        return "nothing" if value == () else spaced(show(value))
    return "" if value is None else show(value).replace("-", "−")
