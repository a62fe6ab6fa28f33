"""The odds that the GM puts on the room's screen. They are slow, so a worker process finds them.

They are worked out for one edition of the game, and are shown only when the room has been told it.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from enum import StrEnum
from typing import NamedTuple

from tourney.api.table.editions import ROOM, Data, Edition
from tourney.output.screens import odds
from tourney.play.advice.room_odds import RoomOdds
from tourney.play.table.screen_view import ScreenViews
from tourney.play.table.telling import ShowScript, Telling
from tourney.problems import TourneyError


class OddsOf(StrEnum):
    NOTHING = ""
    BOUTS = "bouts"
    TITLE = "title"


class Quoted(NamedTuple):
    name: str
    """The bout's id, or `title`."""
    basis: Sequence[ShowScript]
    """The bouts under way, as they stood. The room must have been told that far."""
    data: Data


class OddsOnShow:
    def __init__(self, of: OddsOf = OddsOf.NOTHING) -> None:
        self.of = of
        self._tried: dict[str, Sequence[ShowScript]] = {}
        self._waiting: list[Quoted] = []
        self._shown: dict[str, Quoted] = {}

    def wanted(self, edition: Edition) -> dict[str, Sequence[ShowScript]]:
        """The odds that have to be worked out afresh, each with its basis."""
        under_way = [script for script in edition.scripts if not script.over]
        needed: dict[str, Sequence[ShowScript]] = {}
        if self.of is OddsOf.BOUTS:
            needed = {script.id: [script] for script in under_way}
        elif self.of is OddsOf.TITLE and under_way:
            needed = {OddsOf.TITLE: under_way}
        return {name: basis for name, basis in needed.items() if self._tried.get(name) != basis}

    def take(self, wanted: Mapping[str, Sequence[ShowScript]], found: Mapping[str, Data]) -> None:
        """What could not be worked out is not tried again until the game moves."""
        self._tried |= wanted
        self._waiting += [
            Quoted(name, wanted[name], found[name]) for name in wanted if name in found
        ]

    def part(self, telling: Telling[Edition]) -> Data:
        """Odds stand until newer ones may be shown, the round ends, or their basis is undone."""
        waiting, self._waiting = self._waiting, []
        for quoted in waiting:
            if _is_due(quoted, telling):
                self._shown[quoted.name] = quoted
                self._waiting = [each for each in self._waiting if each.name != quoted.name]
            elif quoted.basis[0].scene >= telling.scene:
                self._waiting.append(quoted)
        decided = {id for id, p in telling.progress.items() if p.script.over and p.is_whole}
        return {
            name: quoted.data
            for name, quoted in self._shown.items()
            if name not in decided and _is_reached(quoted, telling)
        }


def _is_reached(quoted: Quoted, telling: Telling[Edition]) -> bool:
    """It goes by the number of beats, since a last line may have grown since."""
    told = {id: progress.told for id, progress in telling.progress.items()}
    return all(s.scene == telling.scene and told.get(s.id, 0) >= len(s.beats) for s in quoted.basis)


def _is_due(quoted: Quoted, telling: Telling[Edition]) -> bool:
    """The title's odds count every result, and so wait for the tables too."""
    still_open = {script.id for script in telling.tables.scripts if not script.over}
    counted = quoted.name != OddsOf.TITLE or still_open <= {script.id for script in quoted.basis}
    return counted and _is_reached(quoted, telling)


def worked_out(shown: ScreenViews, names: Sequence[str]) -> Data:
    view, found = shown.views.of(ROOM), {}
    under_way = {bout.id: bout for bout in shown.floor(ROOM).open if bout.snapshot.pauses}
    for name in names:
        # A fault that other dice would run into may never come up in the game itself.
        with suppress(TourneyError):
            if name == OddsOf.TITLE:
                found[name] = odds.of_title(RoomOdds(shown.views.known_to(ROOM)).title(), view)
            elif bout := under_way.get(name):
                there = bout.position.at(bout.fixture, bout.snapshot.pauses[0])
                found[name] = odds.of_bout(RoomOdds(there).bout(bout.fixture.contestants), view)
    return found
