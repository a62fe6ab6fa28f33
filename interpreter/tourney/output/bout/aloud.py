"""A bout told in plain sentences, with no arithmetic, to be read aloud."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from tourney.model.events import RULED, Event
from tourney.model.ruleset import POINTS
from tourney.model.values import Number
from tourney.output.bout.event_grouping import deeds, ending, heading, is_reroll, mentions, printed
from tourney.output.document import Account, Block, Document, OnPage, Section, Sentence, Subheading
from tourney.output.words import spaced
from tourney.spelling import series


def read_aloud(document: Document) -> Document:
    """The document, with every account in it retold."""
    appendix = (each._replace(blocks=_retold(each.blocks)) for each in document.appendix)
    return document._replace(blocks=_retold(document.blocks), appendix=appendix)


def _retold(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        match block:
            case Account():
                yield block._replace(lines=list(_lines(block.events)))
            case Section():
                yield block._replace(blocks=_retold(block.blocks))
            case OnPage(page, otherwise):
                yield OnPage(_retold(page), _retold(otherwise))
            case _:
                yield block


def _lines(events: Sequence[Event]) -> Iterator[Sentence | Subheading]:
    starts = [at for at, event in enumerate(events) if event.kind == "turn" and not event.quiet]
    for start, stop in zip([0, *starts], [*starts, len(events)], strict=True):
        steps = [list(step) for _, step in groupby(deeds(events[start:stop]), lambda d: d[0].rule)]
        # The rule file's own sentences stand for the dice that led up to them.
        last = max((at for at, step in enumerate(steps) if any(map(_said, step))), default=-1)
        for at, step in enumerate(steps):
            yield from _step(step, narrated=at <= last)


def _said(deed: list[Event]) -> bool:
    return any(event.kind == "say" and event.rule != RULED for event in deed)


def _step(step: list[list[Event]], narrated: bool) -> Iterator[Sentence | Subheading]:
    first = step[0][0]
    if first.kind == "turn":
        yield from (heading(turn) for deed in step for turn in deed if not turn.quiet)
        return
    alike = {tuple((e.kind, e.what, e.value, e.forced) for e in deed) for deed in step}
    if len(step) > 1 and alike == {(("choice", first.what, first.value, False),)}:
        texts = [_choice(first, [deed[0].who or "" for deed in step])]
    else:
        texts = [text for deed in step for text in _sentences(deed, narrated) if text]
    # Everyone takes a step, but what is said of them all need be said only once.
    for text in dict.fromkeys(texts):
        stop = "." if text.rstrip("\"'”’)")[-1:] not in ".!?…:" else ""
        yield Sentence(text + stop, first.depth)


def _sentences(deed: list[Event], narrated: bool) -> Iterator[str]:
    """What one rule did for one contestant: the choice or roll, its own words, what came of it."""
    said = [event.text.strip() for event in deed if event.kind == "say"]
    placed = [event for event in deed if event.kind == "choice" and event.what != event.rule]
    # A counter that changes without a word is accounted for by its roll.
    scoring = not said and any(event.owner is not None and event.value for event in deed)
    for event in deed:
        # No sentence stands for dice that are looked at again, or that were hidden until now.
        wanted = scoring or not narrated or event.pool or event.late
        if event.kind == "roll" and wanted and not is_reroll(event):
            yield _roll(event)
        elif event.kind == "choice" and not placed:
            named = any(mentions(text, printed(event.value)) for text in said)
            yield "" if named else _choice(event, [event.who or "The GM"])
    if placed and not narrated:
        where = series([f"{printed(each.value)} on {spaced(each.what)}" for each in placed])
        yield f"{placed[0].who or 'The GM'} puts {where}"
    yield from said
    for event in deed:
        counted = event.owner is not None
        match event.kind:
            case "roll" if is_reroll(event):
                yield _roll(event)
            case "add" if event.value and counted:
                yield _gain(event)
            case "add" if event.value and not narrated:
                yield f"That brings {_whose(event)} to {printed(event.total)}"
            case "set" if (counted and not said) or not narrated:
                yield _value(event)
            case "leave" if not said:
                yield f"{event.who} stops"
            # The verdict tells of a plain win.
            case "win" | "lose" | "out" | "end" if not said:
                yield ending(event) if event.text or event.kind != "win" else ""


def _whose(event: Event) -> str:
    what = spaced(event.what)
    return f"{event.holder}'s {what}" if event.holder else f"the {what}"


def _is(event: Event) -> str:
    what = spaced(event.what)
    plural = what.endswith("s") and not what.endswith(("ss", "us", "is"))
    subject = _whose(event) if event.holder else f"The {what}"
    return f"{subject} {'are' if plural else 'is'} {printed(event.value)}"


def _roll(event: Event) -> str:
    who, what, value = event.who or "The GM", spaced(event.what), event.value
    if value is None:
        return ""
    result = series(list(map(printed, event.pool))) if event.pool else printed(value)
    opening = f"{who} rolls {'again ' if is_reroll(event) else ''}for {what}"
    if isinstance(value, bool) and not event.pool:
        return f"{opening}, and {'succeeds' if value else 'fails'}"
    summed = event.pool and event.summed and type(value) is not bool and result != printed(value)
    total = f", making {printed(value)}" if summed else ""
    if is_reroll(event) or not isinstance(value, Number):
        return f"{opening}, and {'has' if event.pool else 'gets'} {result}{total}"
    return f"{who} rolls {result} for {what}{total}"


def _choice(event: Event, choosers: list[str]) -> str:
    who, what, value = series(choosers), spaced(event.what), printed(event.value)
    alone = len(choosers) == 1
    if isinstance(event.value, bool):
        verb = "has to decide" if event.forced else "decides" if alone else "each decide"
        return f"{who} {verb} {'for' if event.value else 'against'} “{what}”"
    if event.forced:
        return _is(event)
    return f"{who} {'chooses' if alone else 'each choose'} {value} as the {what}"


def _gain(event: Event) -> str:
    if event.secret and event.what == POINTS:
        # The total may hold what another has added in the same secret step.
        event = event._replace(total=None, capped=False)
    assert isinstance(event.value, Number)
    amount, total, up = printed(event.value).lstrip("−"), printed(event.total), event.value > 0
    own_points = event.what == POINTS and event.owner == (event.to or event.who)
    if event.total is None and not own_points:
        whose = _whose(event)
        return f"{event.who} {f'adds {amount} to' if up else f'takes {amount} from'} {whose}"
    if event.what != POINTS or not event.owner:
        if event.capped:
            return f"That leaves {_whose(event)} at {total}"
        return f"That brings {_whose(event)} {'to' if up else 'down to'} {total}"
    points = f"{amount} point{'' if amount == '1' else 's'}"
    now = "" if event.total in (None, event.value) else f", and has {total}"
    now = f", but can go no {'higher' if up else 'lower'} than {total}" if event.capped else now
    return f"{event.owner} {'scores' if up else 'loses'} {points}{now}"


def _value(event: Event) -> str:
    who, what = event.holder, spaced(event.what)
    if not isinstance(event.value, bool):
        if event.owner is not None and isinstance(event.value, Number):
            return f"That leaves {_whose(event)} at {printed(event.value)}"
        return _is(event)
    if event.value:
        return f"{who or 'The bout'} now counts as “{what}”"
    return "" if event.owner is None else f"{who or 'The bout'} no longer counts as “{what}”"
