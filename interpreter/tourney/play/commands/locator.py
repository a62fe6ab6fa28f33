"""Whom a typed line names, and which bout it belongs in."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from tourney.engine.referee.bouts import legs_of
from tourney.engine.tournament.records import Bout, Fixture
from tourney.play.entries.entry import END, Entry
from tourney.play.replay.bout_replay import Paused
from tourney.play.replay.position import Position, bouts_in
from tourney.problems import Refused
from tourney.spelling import fold, series, suggest

NAME_A_BOUT = "End with 'in' and a number from 'bouts'."
AGAINST = r"(?i)\s+(?:against|and|vs?\.?)\s+|\s*,\s*"


def sentences(*parts: str) -> str:
    ended = (part if part[-1] in ".?" else f"{part}." for part in parts if part)
    return " ".join(part[0].upper() + part[1:] for part in ended)


def picked(text: str, names: Iterable[str], what: str) -> str:
    """The one name that `text` is, starts, or starts a word of."""
    listed, key = list(dict.fromkeys(names)), fold(text)
    for typed in dict.fromkeys((key, key.strip("\"'“”‘"))):
        for test in (str.__eq__, str.startswith, lambda name, key: f"_{key}" in name):
            found = [name for name in listed if typed and test(fold(name), typed)]
            if len(found) == 1:
                return found[0]
            if found:
                raise Refused(f"'{text}' could be {series(found[:6], 'or')}.")
    raise Refused(sentences(f"'{text}' is not {what}", suggest(text, listed)))


@dataclass
class Locator:
    position: Position
    after: Callable[[Entry], Position]
    """Where the game would stand after one more entry."""

    @property
    def paused(self) -> Paused:
        if not self.position.paused:
            raise Refused("No bout is being fought.")
        return self.position.paused

    def entrant(self, text: str) -> str:
        return picked(text, self.position.game.sides, "an entrant")

    def side(self, text: str) -> str:
        """A team may go by one of its members."""
        game = self.position.game
        name = picked(text, [*game.names, *game.sides], "an entrant")
        return name if name in game.names else game.sides[name]

    def seated(self, text: str) -> str:
        return picked(text, self.paused.seating.names, "in this bout")

    def open_bout(self, who: str) -> Paused | None:
        return next((p for _, p in self.position.pauses if who in p.seating.names), None)

    def here(self, entry: Entry) -> Entry:
        """At the point that their bout has come to. With no name, it is for the one being asked."""
        paused = self.open_bout(entry.who) or self.paused
        (step, counts), blank = paused.spot, paused.wanted.blank
        return replace(entry, bout=blank.bout, step=step, counts=counts, who=entry.who or blank.who)

    def finished(self, number: str) -> Bout:
        for bout in self.position.bouts:
            if self.position.numbers[bout.fixture] == int(number):
                return bout
        raise Refused(f"No finished bout has the number {number}.", "'bouts' lists them.")

    def to_come(self, text: str) -> Fixture | None:
        """The bout with that number, or None if the text is no number."""
        if not re.fullmatch(r"#?[0-9]{1,9}", text):
            return None
        for fixture in self.position.coming:
            if self.position.numbers[fixture] == int(text.lstrip("#")):
                return fixture
        raise Refused(f"No bout of this round that is still to come has the number {text}.")

    def at_the_end(self, entry: Entry, bout: Bout) -> Entry:
        if not (name := self._leg(entry.who, bout)):
            raise Refused(f"{entry.who} was not in that bout.")
        return replace(entry, bout=name, step=END)

    def latest(self, who: str) -> Bout | None:
        return next((b for b in reversed(self.position.bouts) if self._leg(who, b)), None)

    def left_in(self, who: str) -> Bout | None:
        bout, arena = self.latest(who), self.position.referee.arena
        seats = (seat for leg in (legs_of(bout) if bout else ()) for seat in arena.seats(leg))
        return bout if any(seat.out and seat.entrant.name == who for seat in seats) else None

    def placed(self, entry: Entry, number: str = "", needs_bout: bool = False) -> Entry:
        """A ruling goes in the bout named, or this one, or this round's, or else the next."""
        if number:
            return self.at_the_end(entry, self.finished(number))
        if self.open_bout(entry.who):
            return self.here(entry)
        if needs_bout or not self.position.paused:
            raise Refused(f"{entry.who} is not in a bout now.", NAME_A_BOUT)
        if (bout := self.latest(entry.who)) and bout.fixture in self.position.fixtures:
            return self.at_the_end(entry, bout)
        return replace(entry, from_round=self.position.round)

    def from_now(self, entry: Entry, lasting: bool = True) -> Entry:
        """From this point of their bout, or from their next. If `lasting`, for all after it too."""
        if not self.position.paused:
            raise Refused("Every bout is over.")
        placed, paused, round = self.placed(entry), self.open_bout(entry.who), self.position.round
        if not (paused and paused.begun):
            return replace(entry, from_round=round + (placed.step == END))
        return replace(placed, from_round=round + 1) if lasting else placed

    def _leg(self, who: str, bout: Bout) -> str:
        """The name of the leg of `bout` that `who` fought in, if any."""
        field, legs = self.position.game.field, bouts_in(bout).items()
        return next((name for name, seats in legs if who in (field[n].name for n in seats)), "")
