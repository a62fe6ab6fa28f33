"""The one telling that a table's screens share, and the GM's controls over it.

While no screen shows it, there is no telling, and so nothing is held back or even worked out.
"""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from math import inf

from tourney.api.table.actions import Action, touches_nothing_untold
from tourney.api.table.editions import ROOM, Data, Edition, player_screen, room_screen, show
from tourney.api.table.room_odds import OddsOf, OddsOnShow
from tourney.play.table.telling import Clock, Telling
from tourney.play.visibility.view import View
from tourney.play.visibility.viewers import Who, sees_all
from tourney.problems import Refused

GRACE = 3.0
"""A screen still counts as watching for this long, since it asks again after each piece of news."""
_HURRY, _ODDS = "hurry the room", "odds for the room"


class Room:
    FORMS = (_HURRY, _ODDS)
    latest: Edition

    def __init__(self, clock: Clock) -> None:
        self._clock, self.odds = clock, OddsOnShow()
        self._telling: Telling[Edition] | None = None
        self._watchers, self._last_watched = 0, -inf
        self._drawn: dict[object, Data] = {}
        self._drawn_for: object = None

    @contextmanager
    def watched_by(self, viewer: Who, with_show: bool = False) -> Iterator[None]:
        """Around a screen's wait for news. It counts only if it shows the telling."""
        if sees_all(viewer) or not (viewer is ROOM or with_show):
            yield
            return
        self._telling = self._current() or Telling(self.latest, self._clock)
        self._watchers += 1
        try:
            yield
        finally:
            self._watchers, self._last_watched = self._watchers - 1, self._clock()

    def _current(self) -> Telling[Edition] | None:
        if not self._watchers and self._clock() >= self._last_watched + GRACE:
            self._telling = None
        if self._telling:
            self._telling.advance()
        return self._telling

    def follow(self, edition: Edition) -> None:
        if telling := self._current():
            edition.take_over_from(self.latest)
            telling.follow(edition)
        self.latest = edition

    def seconds_to_next(self) -> float:
        """Until a screen may change with no new entry."""
        if not self._telling:
            return inf
        deserted = inf if self._watchers else max(0, self._last_watched + GRACE - self._clock())
        return min(self._telling.seconds_to_next(), deserted)

    def screen(self, viewer: Who, hints: bool, with_show: bool) -> Data:
        current = self._current()
        if sees_all(viewer) or not (current or viewer is ROOM or with_show):
            return self.latest.screen(viewer, hints)
        telling = current or Telling(self.latest, self._clock)
        told = [(each.told, each.done) for each in telling.progress.values()]
        if self._drawn_for != (now := (self.latest, telling.tables, told)):
            self._drawn_for, self._drawn = now, {}
        if (key := (viewer, hints)) not in self._drawn:
            is_room = viewer is ROOM
            own = room_screen(telling) if is_room else player_screen(telling, viewer, hints)
            self._drawn[key] = own
        if viewer is ROOM:
            return self._drawn[key] | {"odds": self.odds.part(telling)}
        if not with_show:
            return self._drawn[key]
        if "show" not in self._drawn:
            self._drawn["show"] = show(telling, "scene ")
        return self._drawn[key] | self._drawn["show"] | {"odds": self.odds.part(telling)}

    def lets_through(self, action: Action, by: Who, hints: bool) -> bool:
        """Whether the game itself may reply to it, without giving away what is still to be told."""
        telling = None if sees_all(by) else self._current()
        if not (telling and telling.is_behind):
            return True
        return touches_nothing_untold(action, self.screen(by, hints, with_show=False), telling)

    def as_told(self, viewer: Who) -> View:
        """The game as the tables on their screen have it."""
        telling = None if sees_all(viewer) else self._current()
        return (telling.tables if telling else self.latest).shown.views.of(viewer)

    def controls(self) -> Data:
        """For the GM."""
        telling = self._current()
        choices = {OddsOf.NOTHING: "No odds", OddsOf.BOUTS: "Odds of each bout"}
        if not self.latest.shown.views.of(ROOM).single_bout:
            choices[OddsOf.TITLE] = "Odds of the title"
        return {
            "watched": bool(telling),
            "hurry": {"form": _HURRY, "behind": bool(telling and telling.is_behind)},
            "odds": {"form": _ODDS, "of": self.odds.of, "choices": list(choices.items())},
        }

    def direct(self, form: str, values: Mapping[str, str]) -> Data:
        """Takes one of the `FORMS` from the GM. It is no entry, and is not saved."""
        if form == _HURRY:
            if telling := self._current():
                telling.hurry()
        elif values.get("of") in dict(self.controls()["odds"]["choices"]):
            self.odds = OddsOnShow(OddsOf(values["of"]))
        else:
            raise Refused("The room cannot be shown the odds of that.")
        return {"said": ""}
