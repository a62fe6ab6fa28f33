"""A bout as a card: who is in it, how they stand, and its account a line at a time."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby, pairwise
from operator import itemgetter

from tourney.engine.referee.bouts import legs_of
from tourney.model.events import Event
from tourney.model.expressions import Const, Expr
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.values import Value
from tourney.output.account import account
from tourney.output.aloud import read_aloud
from tourney.output.data.bouts import Data
from tourney.output.document import Account, Document
from tourney.output.stage import round_of
from tourney.output.telling import printed
from tourney.output.verdicts import verdict
from tourney.output.words import meeting, safe, titled
from tourney.output.writers import html
from tourney.play import views
from tourney.play.floor import Staged
from tourney.play.snapshots import Snapshot
from tourney.spelling import series


def told(bout: Snapshot, viewer: views.Who) -> Data:
    """It depends on nothing else, so it can be kept for as long as the snapshot is."""
    found = {
        "beats": list(_beats(views.story(bout, viewer))),
        "settled": "".join(html.lines(account(views.settled(bout, viewer)))),
    }
    if views.sees_all(viewer):
        public = Document([account(views.story(bout, views.Viewer.AUDIENCE))])
        (aloud,) = read_aloud(public).blocks
        assert isinstance(aloud, Account)
        found["aloud"] = "".join(html.lines(aloud))
    return found


def _beats(events: Sequence[Event]) -> Iterator[Data]:
    """The last beat of each turn has the points that the turn led to."""
    starts = [at for at, e in enumerate(events) if e.kind == "turn" and not (e.depth or e.quiet)]
    for start, stop in pairwise([0, *starts, len(events)]):
        lines, scoring = html.lines(account(events[start:stop])), events[start:stop]
        totals = {e.owner: e.total for e in scoring if e.what == POINTS and e.owner}
        points = {safe(who): printed(total) for who, total in totals.items() if total is not None}
        yield from ({"html": line} for line in lines[:-1])
        yield from ({"html": line, "points": points} for line in lines[-1:])


def card(staged: Staged, emblems: Mapping[str, str], viewer: views.Who) -> Data:
    position, bout, rules = staged.position, staged.snapshot, staged.position.game.rules
    hidden = [views.hidden_counters(position, staged.fixture, e.name, viewer) for e in bout.seated]
    ended = position.referee.arena.seats(legs_of(staged.bout)[staged.leg]) if staged.bout else []
    won = {seat.entrant.name for seat in ended if seat.won}
    asked = set(map(views.waiting_for, bout.pauses))
    people = list(dict.fromkeys(views.asked_player(each) or "the GM" for each in bout.pauses))
    seats: list[Data] = [
        {
            "name": safe(entrant.name),
            "emblem": emblems[entrant.name],
            "player": safe(entrant.player),
            "points": printed(counters.get(POINTS)),
            "notes": _figures(counters, unseen, rules, shared=False),
            "state": "won" if entrant.name in won else "out" if left else "",
            "asked": entrant.name in asked,
        }
        for entrant, counters, unseen, left in zip(
            bout.seated, bout.counters, hidden, bout.left, strict=True
        )
    ]
    keys = [e.team if rules.teams else e.name for e in bout.seated]
    teams = groupby(zip(keys, seats, strict=True), itemgetter(0))
    sides = [{"name": safe(name), "seats": [seat for _, seat in own]} for name, own in teams]
    names = [e.name for e in bout.seated] if rules.per_side == 1 else staged.fixture.contestants
    return {
        "id": staged.id,
        "number": position.numbers[staged.fixture],
        "round": safe(round_of(staged.fixture)),
        "billing": safe(meeting(names)),
        "sides": sides,
        "notes": _figures(bout.counters[0], hidden[0], rules, shared=True),
        "over": not bout.pauses,
        "begun": not (bout.pauses and bout.pauses[0].waits),
        "waiting": safe(f"Waiting for {series(people)}") if people else "",
        "verdict": safe(str(verdict(ended, rules))) if ended else "",
    }


def _figures(
    counters: Mapping[str, Value], hidden: set[str], rules: Ruleset, shared: bool
) -> list[str]:
    """The counters besides the points, but for those that are still at a start of nothing."""
    counts = rules.counters
    return [
        safe(titled(name) + ("" if value is True else f" {printed(value)}"))
        for name, value in counters.items()
        if value or (value is not False and not _is_nothing(counts[name].start))
        if name not in (POINTS, *hidden) and (counts[name].shared == "bout") == shared
    ]


def _is_nothing(start: Expr) -> bool:
    return isinstance(start, Const) and not start.value
