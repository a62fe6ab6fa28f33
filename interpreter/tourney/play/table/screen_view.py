"""A table's bouts as one viewer knows them, for those who have a screen to themselves."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import NamedTuple

from tourney.engine.referee.arena import Seat
from tourney.engine.tournament.records import Fixture
from tourney.model.events import (
    ChoiceMade,
    DiceRolled,
    Event,
)
from tourney.model.values import Value
from tourney.play.table.changes import Change, changes_in
from tourney.play.table.snapshots import Snapshot, Snapshots
from tourney.play.table.table_state import QuestionView, TableState, VisibleBout
from tourney.play.table.telling import Scene
from tourney.play.visibility import viewers
from tourney.play.visibility.counters import Size
from tourney.play.visibility.secret_steps import as_learnt, step_begins, whole_steps
from tourney.play.visibility.view import View, Views
from tourney.play.visibility.viewers import Viewer, Who

_MOST_CHANGES = 3


class SeatView(NamedTuple):
    name: str
    player: str
    team: str
    counters: Mapping[str, Value | Size]
    left: bool
    asked: bool
    hand: Mapping[str, Value]
    """What they hold in secret, if the viewer may see it."""


@dataclass(frozen=True, eq=False)
class StoryView:
    """A bout's account. It is the same object for as long as the bout does not change."""

    events: Sequence[Event]
    """The events of its finished steps."""
    settled: Sequence[Event]
    """The rolls and choices of the viewer's contestants, in a step that waits for others."""


@dataclass(frozen=True)
class CardView:
    """A bout or, where teams fight in pairs, one pair's.

    Cards are compared without the two fields that every entry in the game changes.
    """

    id: str
    contest: View = field(compare=False)
    fixture: Fixture
    scene: Scene
    seats: Sequence[SeatView]
    story: StoryView
    ended: Sequence[Seat]
    """How it went for each, once the whole fixture is over."""
    waiting_for: Sequence[str]
    """Players' names, with an empty one for the GM. There are none once it is over."""
    begun: bool
    questions: Sequence[QuestionView]
    ticket: str
    strict_ticket: str = field(compare=False)
    to_read_aloud: StoryView | None = None
    """Only the GM has these two. The story is the one that the players know."""
    changes: Sequence[Change] = ()
    """Only a player has these."""


class ScreenView(NamedTuple):
    view: View
    cards: Sequence[CardView]
    ticket: str
    strict_ticket: str


class ScreenViews:
    """One moment of a game at the table. It has the GM's state and the players' state."""

    def __init__(self, views: Views, cache: Snapshots) -> None:
        self.views, journal = views, views.journal
        self._true = self._known = TableState(views.truth, journal, cache)
        if (known := views.known_to(Viewer.AUDIENCE)) is not views.truth:
            self._known = TableState(known, journal, cache)
        cache.keep([*self._true.snapshots, *self._known.snapshots])

    def floor(self, viewer: Who) -> TableState:
        return self._true if viewers.sees_all(viewer) else self._known

    def of(self, viewer: Who) -> ScreenView:
        view, floor = self.views.of(viewer), self.floor(viewer)
        cards = [_card(floor, staged, view) for staged in _on_show(floor, view)]
        if not view.sees_all:
            return ScreenView(view, cards, floor.ticket(viewer), "")
        public = {each.id: each.snapshot for each in (*self._known.over, *self._known.open)}
        cards = [
            replace(card, to_read_aloud=_story(public[card.id], Viewer.AUDIENCE))
            if card.id in public
            else card
            for card in cards
        ]
        return ScreenView(view, cards, floor.ticket(viewer), floor.strict_ticket())

    def on_show(self, viewer: Who) -> list[str]:
        """The ids of the cards that `of` would give."""
        return [each.id for each in _on_show(self.floor(viewer), self.views.of(viewer))]

    def card(self, id: str, viewer: Who) -> CardView:
        floor = self.floor(viewer)
        staged = next(each for each in (*floor.over, *floor.open) if each.id == id)
        return _card(floor, staged, self.views.of(viewer))

    def redeem(self, ticket: str, viewer: Who) -> Views | None:
        """The game with the ticket's bout or question up, if the ticket is still good."""
        if not (there := self.floor(viewer).redeem(ticket, viewer)):
            return None
        if not there.paused:
            return self.views
        wanted = there.paused.wanted.blank
        return self.views.at(self._true.at(wanted), self._known.at(wanted))


def _on_show(floor: TableState, view: View) -> list[VisibleBout]:
    """A player has their own bouts, and the last of them that is over."""
    if isinstance(view.viewer, Viewer):
        return [*floor.over, *floor.open]
    over, under_way = (
        [each for each in listed if any(e.player == view.viewer for e in each.snapshot.seated)]
        for listed in (floor.over, floor.open)
    )
    return [*over[-len(view.own) :], *under_way]


def _card(floor: TableState, staged: VisibleBout, view: View) -> CardView:
    bout, viewer, position = staged.snapshot, view.viewer, staged.position
    is_a_player = isinstance(viewer, str)
    changes = changes_in(staged, floor.position, floor.journal, view.own) if is_a_player else ()
    contests = [each.contest for each in view.reached]
    contest = contests.index(position.contest)
    return CardView(
        id=staged.id,
        contest=view.reached[contest],
        fixture=staged.fixture,
        scene=Scene(contest, position.rounds[staged.fixture]),
        seats=_seats(bout, viewer),
        story=_story(bout, viewer),
        ended=staged.ended,
        waiting_for=list(dict.fromkeys(map(viewers.asked_player, bout.pauses))),
        begun=not (bout.pauses and bout.pauses[0].waits),
        questions=[asked for asked, _ in floor.questions(staged, viewer)],
        ticket=floor.ticket(viewer, staged) if bout.pauses else "",
        strict_ticket=floor.strict_ticket(staged) if view.sees_all else "",
        changes=list(islice(changes, _MOST_CHANGES))[::-1],
    )


def _seats(bout: Snapshot, viewer: Who) -> list[SeatView]:
    if viewer not in bout.seats:
        asked, sees_all = set(map(viewers.waiting_for, bout.pauses)), viewers.sees_all(viewer)
        bout.seats[viewer] = [
            SeatView(
                e.name,
                e.player,
                e.team,
                {**bout.counters[seat], **(bout.unseen if sees_all else {})},
                bout.left[seat],
                e.name in asked,
                bout.hands[seat] if sees_all or e.player == viewer else {},
            )
            for seat, e in enumerate(bout.seated)
        ]
    seats: list[SeatView] = bout.seats[viewer]
    return seats


def _story(bout: Snapshot, viewer: Who) -> StoryView:
    if viewer not in bout.stories:
        own = viewers.with_teams(e for e in bout.seated if e.player == viewer)
        confidants = None if viewers.sees_all(viewer) else own
        finished = whole_steps(bout.events, bout.pauses[0]) if bout.pauses else bout.events
        events = as_learnt(finished, confidants, over=not bout.pauses)
        bout.stories[viewer] = StoryView(events, _settled(bout, confidants))
    story: StoryView = bout.stories[viewer]
    return story


def _settled(bout: Snapshot, own: frozenset[str] | None) -> list[Event]:
    if not bout.pauses or (first := bout.pauses[0]).wanted.step.shared:
        return []
    done = {*(first.seating.names if own is None else own)}
    done -= {paused.seating.names[paused.wanted.seat] for paused in bout.pauses}
    return [
        replace(event, depth=0, quiet=event.quiet and isinstance(event, DiceRolled))
        for event in bout.ahead[step_begins(bout.ahead, first) :]
        if isinstance(event, DiceRolled | ChoiceMade) and event.who in done
    ]
