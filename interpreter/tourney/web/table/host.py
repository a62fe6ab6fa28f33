"""One game, shared among the threads that serve its screens. One entry is made at a time."""

import gc
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Collection
from functools import lru_cache
from pathlib import Path

import segno

from tourney import Refused, Viewer
from tourney.api.basics import limits, safe
from tourney.api.table import Action, Digests, Table, changes, practice
from tourney.web.lanes import Lane, LazyLane, Reply
from tourney.web.serving import LOOPBACK
from tourney.web.table.keys import Keys, Who, label
from tourney.web.table.network import Reach
from tourney.web.table.odds_worker import OddsWorker
from tourney.web.table.practice_worker import PracticeWorker

WAITING = 80
"""How many requests may wait for a change. Any more are answered at once, and soon ask again."""
_WAITING_EACH = 4
_WAIT_SECONDS = 10
_ABSENT_SECONDS = 25
_NAMES = {Viewer.GM: "The GM’s screen", Viewer.AUDIENCE: "The room’s screen"}


class UnknownKey(Exception):
    pass


class Host:
    def __init__(self, table: Table, keys: Keys, lane: Lane, reach: Reach) -> None:
        self._table, self._keys, self._lane, self._reach = table, keys, lane, reach
        self._changed, self._closed = threading.Condition(), False
        self._waiting, self._seen = Counter[Who](), dict[Who, float]()
        self._viewers: list[Who] = []
        self._odds = OddsWorker(table, self._changed)
        self._practice = PracticeWorker()
        # Phones ask for previews after every tap, so those must not queue behind a slow hint.
        self._teaching = LazyLane("tourney.api.table.teaching", limits.WORK_SECONDS)
        self._digests = defaultdict[tuple[Who, bool], Digests](dict)
        # The command collects garbage seldom, and one such pause would hold up a tap for 30 ms.
        gc.set_threshold(2000, 2, 1000)
        self._note_change()

    @property
    def save(self) -> str:
        return str(self._table.game.file)

    def link(self, viewer: Who, page: str = "") -> str:
        """A browser sends what follows the # to no server, so it is in no log or referrer."""
        page = page or f"http://{LOOPBACK}:{self._keys.port}/"
        return f"{page}#{self._keys.of(viewer)}"

    def holder(self, key: str) -> Who | None:
        return self._keys.holder(key, self._viewers)

    def _viewer(self, key: str) -> Who:
        if (viewer := self.holder(key)) is None:
            raise UnknownKey
        return viewer

    def watch(self, key: str, have: Collection[str], with_show: bool = False) -> Reply:
        """A long poll, which ends when this viewer's screen changes. A secret does not end it."""
        with self._changed:
            viewer, until = self._viewer(key), time.monotonic() + _WAIT_SECONDS
            arrived, self._seen[viewer] = not self._is_here(viewer), time.monotonic()
            if arrived:
                self._changed.notify_all()
            may_wait = self._waiting[viewer] < _WAITING_EACH and self._waiting.total() < WAITING
            room = self._table.room
            self._waiting[viewer] += 1
            try:
                with room.watched_by(viewer, with_show):
                    while True:
                        reply = self._news(self._viewer(key), have, with_show)
                        same = {*reply["digests"].values()} == {*have}
                        if not (same and may_wait) or self._closed or time.monotonic() >= until:
                            return reply
                        self._changed.wait(min(until - time.monotonic(), room.seconds_to_next()))
            finally:
                self._waiting[viewer] -= 1

    def act(self, key: str, action: Action) -> Reply:
        """Only an entry is worked out under the lock, or wakes the screens that wait."""
        with self._changed:
            viewer, hints = self._viewer(key), self._keys.hints
            lesson = self._table.lesson_to_find(action, viewer, hints)
            reply = lesson or self._table.act(action, viewer, hints)
            if not callable(reply):
                if not action.report:
                    self._note_change()
                return reply
        if lesson:
            return self._teaching.run(lesson)
        return self._lane.run(reply, limits.WORK_SECONDS, viewer)

    def practise(self, key: str, sealed: str, entrant: str, action: Action) -> Reply:
        """Goes on with the `sealed` bout or, if there is none, begins one as `entrant`."""
        player = self._viewer(key)
        try:
            if sealed:
                bout = self._practice.unsealed(sealed, player)
            else:
                with self._changed:
                    bout = practice.begin(self._table, player, entrant)
        except Refused as refusal:
            return {"refusal": str(refusal)}
        work = practice.turn(self._table, bout, action, player, self._keys.hints)
        return self._practice.run(work, player)

    def arrange(self, key: str, hints: bool | None, replaced: str | None) -> Reply:
        """The GM allows hints, or replaces the key of the viewer with that label."""
        with self._changed:
            if self._viewer(key) is not Viewer.GM:
                return {"refusal": "Only the GM can do that."}
            self._keys.hints = self._keys.hints if hints is None else hints
            for viewer in (each for each in self._viewers if label(each) == replaced):
                self._keys.replace(viewer)
                self._seen.pop(viewer, None)
            self._note_change()
            return {"key": self._keys.of(Viewer.GM)}

    def close(self) -> None:
        with self._changed:
            self._closed = True
            self._changed.notify_all()
        self._odds.stop()
        self._practice.stop()
        self._teaching.stop()

    def _note_change(self) -> None:
        viewers: list[Who] = [Viewer.GM, Viewer.AUDIENCE, *self._table.game.players]
        for viewer in viewers:
            self._keys.of(viewer)
        self._viewers = viewers
        with self._changed:
            self._changed.notify_all()
            self._odds.nudge()
        self._keys.write(self.save)

    def _is_here(self, viewer: Who) -> bool:
        return viewer in self._seen and time.monotonic() - self._seen[viewer] < _ABSENT_SECONDS

    def _news(self, viewer: Who, have: Collection[str], with_show: bool) -> Reply:
        screen = self._table.screen(viewer, self._keys.hints, with_show) | {"closed": self._closed}
        if self._reach.public:
            screen["distant"] = True
        if viewer is Viewer.GM:
            screen |= self._for_the_gm()
        return changes(screen, have, self._digests[viewer, with_show])

    def _for_the_gm(self) -> Reply:
        pages, guests = self._reach.pages(self._keys.port), self._viewers[1:]
        links = [
            {
                "id": label(viewer),
                "name": safe(viewer) if isinstance(viewer, str) else _NAMES[viewer],
                "here": self._is_here(viewer),
                "links": [
                    _scannable(self.link(viewer, page))
                    for page in pages
                    if not (viewer is Viewer.GM and self._reach.public)
                ],
                "local": self.link(viewer),
            }
            for viewer in (*guests, Viewer.GM)
        ]
        save = safe(Path(self.save).name)
        return {
            "links": links,
            "host": {"hints": self._keys.hints, "save": save},
            "room": self._table.room.controls(),
        }


@lru_cache(200)
def _scannable(link: str) -> Reply:
    code = segno.make_qr(link, error="m")
    return {"link": link, "code": code.svg_data_uri(light="white", omitsize=True)}
