"""Part of a game, to be reported by itself: one bout, one round, or what is new."""

from collections.abc import Container, Mapping, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from tourney.engine.tournament.records import Bout, Fixture
from tourney.model.events import Event
from tourney.play.commands.locator import picked
from tourney.play.entries.entry import Entry
from tourney.play.replay.position import RulingMade
from tourney.play.visibility.view import View
from tourney.problems import Refused
from tourney.spelling import fold


class Excerpt(NamedTuple):
    """The part of one contest that is to be reported."""

    view: View
    bouts: Sequence[Bout]
    coming: Sequence[Fixture]
    rulings: Sequence[RulingMade]
    table: bool = True
    told: Mapping[Fixture, Sequence[Event]] = {}
    """For a bout that was under way, what had been told of it already."""
    corrected: Container[Fixture] = ()
    undone: Sequence[Fixture | Entry] = ()
    """Results and rulings that were told before, and no longer stand."""

    def untold(self, fixture: Fixture, events: Sequence[Event]) -> Sequence[Event]:
        """The events from the start of the first turn that has something new in it."""
        known = [event for event in self.told.get(fixture, ()) if event.kind != "reveal"]
        events = [event for event in events if event.kind != "reveal"]
        same = sum(takewhile(bool, map(eq, known, events)))
        turns = (n for n, e in enumerate(events[: same + 1]) if e.kind == "turn" and not e.depth)
        return events[max(turns, default=0) :]


def whole(view: View) -> Excerpt:
    return Excerpt(view, view.bouts, view.coming, view.rulings)


def in_contest(view: View, name: str | None) -> View:
    if name is None:
        return view
    if not view.festival:
        raise Refused("this game is one contest, and not a festival of several")
    begun = [(each.contest, each) for each in view.reached if each.contest]
    names = {fold(contest.name) for contest, _ in begun}
    titled = {c.rules.name: each for c, each in begun if fold(c.rules.name) not in names}
    reached = titled | {contest.name: each for contest, each in begun}
    return reached[picked(name, reached, "a contest that has begun")]


def _among(view: View, fixtures: set[Fixture]) -> Excerpt:
    return Excerpt(
        view,
        [bout for bout in view.bouts if bout.fixture in fixtures],
        [fixture for fixture in view.coming if fixture in fixtures],
        [ruling for ruling in view.rulings if ruling.fixture in fixtures],
    )


def one_bout(view: View, number: int) -> Excerpt:
    fixtures = {fixture for fixture, own in view.numbers.items() if own == number}
    if not fixtures:
        raise Refused(f"there is no bout {number}: so far they run from 1 to {len(view.numbers)}")
    return _among(view, fixtures)._replace(table=False)


def one_round(view: View, round: int | str) -> Excerpt:
    """By its number in the whole contest, by its title, or `last` for the latest that is over."""
    rounds: dict[tuple[str, int], set[Fixture]] = {}
    for fixture in view.numbers:
        rounds.setdefault((fixture.stage, fixture.round), set()).add(fixture)
    listed = list(rounds.values())
    over = [each for each in listed if each.isdisjoint(view.coming)]
    named = {fold(f.title): each for each in listed for f in each} | {"last": (over or listed)[-1]}
    named |= {str(number): each for number, each in enumerate(listed, 1)}
    key = fold(str(round))
    if key not in named and key.isalpha():
        # The start of a title will do, such as `semi`.
        key = next((title for title in named if title.startswith(key)), key)
    if (fixtures := named.get(key)) is None:
        titles = f"a number up to {len(listed)}, a title such as '{min(listed[-1]).title}', or last"
        raise Refused(f"there is no round '{round}' so far: give {titles}")
    # The standings are the current ones, so they are left out under an earlier round.
    return _among(view, fixtures)._replace(table=fixtures in (*over[-1:], listed[-1]))


def since(view: View, then: View | None) -> list[Excerpt]:
    """What is new since `then`, for each contest in which the viewer can see a change."""
    before = {each.contest: each for each in then.reached} if then else {}
    found = []
    for now in view.reached:
        if not (old := before.get(now.contest)):
            found.append(whole(now))
            continue
        had, have, told, telling = old.results, now.results, _begun(old), _begun(now)
        known, rulings = old.rulings, now.rulings
        pairs = zip(known, rulings, strict=False)
        same = sum(takewhile(bool, (was.entry == ruling.entry for was, ruling in pairs)))
        undone: list[Fixture | Entry] = [fixture for fixture in had if fixture not in have]
        undone += [ruling.entry for ruling in known[same:]]
        bouts = [bout for bout in now.bouts if had.get(bout.fixture) != have[bout.fixture]]
        if bouts or rulings[same:] or undone or told != telling:
            changed = had != have
            found.append(
                Excerpt(now, bouts, now.coming, rulings[same:], changed, told, had, undone)
            )
    return found


def _begun(view: View) -> dict[Fixture, Sequence[Event]]:
    under_way = {fixture: view.under_way(fixture) for fixture in view.open_fixtures}
    return {fixture: bout.events for fixture, bout in under_way.items() if not bout.waits}
