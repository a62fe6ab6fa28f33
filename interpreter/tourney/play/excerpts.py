"""Part of a game, to be reported by itself: one bout, one round, or what is new."""

from collections.abc import Container, Mapping, Sequence
from itertools import takewhile
from operator import eq
from typing import NamedTuple

from tourney.engine.tournament.records import Bout, Fixture
from tourney.model.events import Event
from tourney.play import views
from tourney.play.entries import Entry
from tourney.play.locating import picked
from tourney.play.position import Position, Ruling, results
from tourney.problems import Refused
from tourney.spelling import fold


class Excerpt(NamedTuple):
    """Of one contest."""

    position: Position
    bouts: Sequence[Bout]
    coming: Sequence[Fixture]
    rulings: Sequence[Ruling]
    table: bool = True
    told: Mapping[Fixture, Sequence[Event]] = {}
    """For a bout that was under way, what had been told of it already."""
    corrected: Container[Fixture] = ()
    undone: Sequence[Fixture | Entry] = ()
    """Results and rulings that were told before, and no longer stand."""

    def untold(self, fixture: Fixture, events: Sequence[Event]) -> Sequence[Event]:
        """From the heading of the turn in which something new begins."""
        known = [event for event in self.told.get(fixture, ()) if event.kind != "reveal"]
        events = [event for event in events if event.kind != "reveal"]
        same = sum(takewhile(bool, map(eq, known, events)))
        turns = (n for n, e in enumerate(events[: same + 1]) if e.kind == "turn" and not e.depth)
        return events[max(turns, default=0) :]


def whole(position: Position, viewer: views.Who) -> Excerpt:
    return Excerpt(position, position.bouts, position.coming, views.rulings(position, viewer))


def in_contest(position: Position, name: str | None) -> Position:
    if name is None:
        return position
    if not position.festival:
        raise Refused("this game is one contest, and not a festival of several")
    begun = [(p.contest, p) for p in (*position.earlier, position) if p.contest]
    reached = {c.rules.name: p for c, p in begun} | {c.name: p for c, p in begun}
    return reached[picked(name, reached, "a contest that has begun")]


def _among(position: Position, fixtures: set[Fixture], viewer: views.Who) -> Excerpt:
    return Excerpt(
        position,
        [bout for bout in position.bouts if bout.fixture in fixtures],
        [fixture for fixture in position.coming if fixture in fixtures],
        [ruling for ruling in views.rulings(position, viewer) if ruling.fixture in fixtures],
    )


def one_bout(position: Position, number: int, viewer: views.Who) -> Excerpt:
    fixtures = {fixture for fixture, own in position.numbers.items() if own == number}
    if not fixtures:
        raise Refused(
            f"there is no bout {number}: so far they run from 1 to {len(position.numbers)}"
        )
    return _among(position, fixtures, viewer)._replace(table=False)


def one_round(position: Position, round: int | str, viewer: views.Who) -> Excerpt:
    """By its number in the whole contest, by its title, or `last` for the latest that is over."""
    rounds: dict[tuple[str, int], set[Fixture]] = {}
    for fixture in position.numbers:
        rounds.setdefault((fixture.stage, fixture.round), set()).add(fixture)
    listed = list(rounds.values())
    over = [each for each in listed if each.isdisjoint(position.coming)]
    named = {fold(f.title): each for each in listed for f in each} | {"last": (over or listed)[-1]}
    named |= {str(number): each for number, each in enumerate(listed, 1)}
    key = fold(str(round))
    begun = [title for title in named if title.startswith(key)][:1] if key.isalpha() else []
    if (fixtures := named.get(begun[0] if begun and key not in named else key)) is None:
        titles = f"a number up to {len(listed)}, a title such as '{min(listed[-1]).title}', or last"
        raise Refused(f"there is no round '{round}' so far: give {titles}")
    # The table is that of now, and would be out of place under an older round.
    return _among(position, fixtures, viewer)._replace(table=fixtures in (*over[-1:], listed[-1]))


def since(position: Position, then: Position | None, viewer: views.Who) -> list[Excerpt]:
    """For each contest in which the viewer can see any change."""
    before = {p.contest: p for p in (*then.earlier, then)} if then else {}
    found = []
    for now in (*position.earlier, position):
        if not (old := before.get(now.contest)):
            found.append(whole(now, viewer))
            continue
        had, have = results(old), results(now)
        told, telling = (
            {f: views.events(p, paused, viewer) for f, paused in p.open.items() if not paused.waits}
            for p in (old, now)
        )
        known, rulings = views.rulings(old, viewer), views.rulings(now, viewer)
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
