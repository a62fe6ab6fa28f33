"""A bout as a card: who is in it, how they stand, and its account a line at a time."""

from collections.abc import Mapping
from itertools import groupby
from operator import itemgetter

from tourney.engine.referee.teams import PARTY
from tourney.model.expressions import Const, Expr
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.values import Kind, Number, Value
from tourney.output.bout.account import account
from tourney.output.bout.aloud import read_aloud
from tourney.output.bout.event_grouping import printed
from tourney.output.bout.verdicts import verdict
from tourney.output.data.bouts import Data
from tourney.output.document import Account, Document
from tourney.output.screens.beats import lines_of
from tourney.output.screens.boards import symbols_in
from tourney.output.tournament.series import after_bout, before_bout, which_bout
from tourney.output.tournament.stage import round_of
from tourney.output.words import meeting, safe, spaced, titled
from tourney.output.writers import html
from tourney.play.table.screen_view import CardView, StoryView
from tourney.play.visibility.counters import Size
from tourney.spelling import series


def told(story: StoryView) -> Data:
    return {
        "beats": [{"html": line.html, "kind": line.kind} for line in lines_of(story)],
        "settled": "".join(html.lines(account(story.settled))),
    }


def aloud(story: StoryView) -> str:
    (retold,) = read_aloud(Document([account(story.events)])).blocks
    assert isinstance(retold, Account)
    return "".join(html.lines(retold))


def card(bout: CardView, emblems: Mapping[str, str]) -> Data:
    rules, won = bout.contest.rules, {seat.entrant.name for seat in bout.ended if seat.won}
    seats: list[Data] = [
        {
            "name": safe(seat.name),
            "emblem": emblems[seat.name],
            "player": "" if seat.player == seat.name else safe(seat.player),
            "points": figure(seat.counters.get(POINTS)),
            "notes": figures(seat.counters, rules, shared=False),
            "state": "won" if seat.name in won else "out" if seat.left else "",
            "asked": seat.asked,
        }
        for seat in bout.seats
    ]
    keys = [seat.team if rules.teams else seat.name for seat in bout.seats]
    if rules.challenge and keys[1:]:
        keys = [PARTY] * len(keys)
    teams = groupby(zip(keys, seats, strict=True), itemgetter(0))
    sides = [{"name": safe(name), "seats": [seat for _, seat in own]} for name, own in teams]
    names = [seat.name for seat in bout.seats] if rules.per_side == 1 else bout.fixture.contestants
    # The GM has everyone's hand, and so needs them short.
    symbols = symbols_in(bout.story.events) if bout.contest.sees_all else {}
    people = [player or "the GM" for player in bout.waiting_for]
    return {
        "id": bout.id,
        "number": bout.contest.numbers[bout.fixture],
        "round": safe(round_of(bout.fixture)),
        "series": _series(bout),
        "billing": safe(series(names) if rules.challenge else meeting(names)),
        "sides": sides,
        "notes": figures(bout.seats[0].counters, rules, shared=True),
        "hands": [
            {"title": safe(f"{seat.name}’s {spaced(name)}"), "things": _things(held, symbols)}
            for seat in bout.seats
            for name, held in seat.hand.items()
            if held != ()
        ],
        "over": not people,
        "begun": bout.begun,
        "waiting": safe(f"Waiting for {series(people)}") if people else "",
        "verdict": safe(str(verdict(bout.ended, rules))) if bout.ended else "",
    }


def _series(card: CardView) -> Data | None:
    """Which bout of its series it is, with the score before it and, once it is over, after it."""
    if not (score := card.fixture.series):
        return None
    before = after = _capitalized(before_bout(card.fixture))
    if over := next((bout for bout in card.contest.bouts if bout.fixture == card.fixture), None):
        after = f"{_capitalized(which_bout(card.fixture))}. {after_bout(over)}"
    return {"bout": score.fought + 1, "before": safe(before), "after": safe(after)}


def _capitalized(text: str) -> str:
    return text[:1].upper() + text[1:]


def _things(held: Value, symbols: Mapping[str, str]) -> list[str]:
    things = held if isinstance(held, tuple) else [held]
    return [safe(symbols.get(str(each)) or printed(each)) for each in things]


def figure(value: Value | Size | None) -> str:
    return str(value.entries) if isinstance(value, Size) else printed(value)


def figures(counters: Mapping[str, Value | Size], rules: Ruleset, shared: bool) -> list[str]:
    """The counters to show besides points.

    One that starts at zero and is still zero is left out.
    """
    counts = rules.counters
    return [
        safe(_noted(name, value))
        for name, value in counters.items()
        if value or (value is not False and not is_nothing(counts[name].start))
        if counts[name].type.kind is not Kind.CONTESTANT or value != "nobody"
        if name != POINTS and (counts[name].shared == "bout") == shared
    ]


def _noted(name: str, value: Value | Size) -> str:
    """`Drugged`, `Wounds 2`, or `Bidder: Ann`."""
    if value is True:
        return titled(name)
    return f"{titled(name)}{'' if isinstance(value, Number | Size) else ':'} {figure(value)}"


def is_nothing(start: Expr) -> bool:
    return isinstance(start, Const) and not start.value
