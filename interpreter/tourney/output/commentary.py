"""Tells a live game to one viewer as it goes: at each position, only what is new since the last."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field

from tourney.engine.tournament.records import Fixture
from tourney.model.events import Event
from tourney.output.account import account
from tourney.output.document import Block, Section
from tourney.output.game import closing_blocks, contest_opening, result_line
from tourney.output.stage import round_of
from tourney.output.tournament import own_options
from tourney.output.words import meeting
from tourney.play import views
from tourney.play.entries import Entry
from tourney.play.following import Paused
from tourney.play.position import Position, results
from tourney.play.secrecy import as_learnt
from tourney.spelling import series


@dataclass
class Commentary:
    """No field is changed in place, so a copy can be tried on a position and thrown away."""

    viewer: views.Who
    heard: int
    """How much of the journal has been told."""
    announced: Mapping[Fixture, object]
    contest: int = 0
    """In a festival, how many contests came before the one that is being told."""
    watching: str = ""
    """The bout whose account has been begun."""
    told: Counter[Event] = field(default_factory=Counter)
    round: str = ""
    confidants: frozenset[str] | None = None
    """Whose secrets the viewer sees in that bout."""

    def news(self, position: Position, journal: Sequence[Entry]) -> Iterator[Block]:
        reached = [*position.earlier, position]
        if self.contest >= len(reached):
            self._turn_to(len(reached) - 1, results(position))
            yield from contest_opening(position, going_on=True)
        for number in range(self.contest, len(reached)):
            if number > self.contest:
                self._turn_to(number, {})
                yield from contest_opening(reached[number])
            yield from self._news(reached[number], journal)

    def _turn_to(self, contest: int, announced: Mapping[Fixture, object]) -> None:
        self.contest, self.announced, self.watching, self.round = contest, announced, "", ""

    def _news(self, position: Position, journal: Sequence[Entry]) -> Iterator[Block]:
        """After an undo, reroll or redo, the bout is told again from its latest heading."""
        rewound = any(entry.kind in ("undo", "reroll", "redo") for entry in journal[self.heard :])
        paused, machine, self.heard = position.paused, position.machine, len(journal)
        now, over = paused.bout if paused else "", results(position)
        if self.watching != now and not rewound and machine.is_over(self.watching):
            happened = views.happened(position, self.watching, self.viewer)
            yield self._account(as_learnt(happened, self.confidants, over=True))
        for bout in position.bouts:
            if self.announced.get(bout.fixture) != over[bout.fixture]:
                yield from self._round_heading(bout.fixture, position)
                yield result_line(bout, position)
        self.announced, before, self.watching = over, self.watching, now
        if not paused:
            yield from closing_blocks(position, self.viewer)
            return
        self.confidants = views.confidants(paused, self.viewer)
        known = as_learnt(views.happened(position, now, self.viewer), self.confidants)
        events = views.whole_steps(known, paused)
        if now != before:
            yield from self._round_heading(position.coming[0], position)
            yield Section(_billing(paused, position.referee.rules.per_side > 1), ())
        if now != before or rewound:
            turns = (n for n, e in enumerate(events) if e.kind == "turn" and not e.depth)
            self.told = Counter(map(_unplaced, events[: max(turns, default=0)] if rewound else ()))
        yield self._account(events)

    def _round_heading(self, fixture: Fixture, position: Position) -> Iterator[Block]:
        if self.round != round_of(fixture):
            self.round = round_of(fixture)
            yield Section(self.round, (), own_options(position.referee.rules, fixture.stage))

    def _account(self, events: Iterable[Event]) -> Block:
        """The account of the events that have not been told yet."""
        seen, fresh = Counter[Event](), []
        for event in events:
            seen[key := _unplaced(event)] += 1
            if seen[key] > self.told[key]:
                fresh.append(event)
        self.told = self.told | seen
        return account(fresh)


def _unplaced(event: Event) -> Event:
    """What happened, wherever in the account it is told."""
    return event._replace(depth=0, late=False)


def _billing(paused: Paused, in_teams: bool) -> str:
    sides: dict[str, list[str]] = {}
    for e in paused.seated:
        side = sides.setdefault(e.team if in_teams else "", [])
        side.append(f"{e.name} ({e.player})" if e.player else e.name)
    names = sides.get("") or [f"{team}: {series(own)}," for team, own in sides.items()]
    return meeting(names).rstrip(",")
