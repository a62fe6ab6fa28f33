"""Whom a command names, and which bout its entry belongs in."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from tourney.engine.referee.bouts import legs_of
from tourney.engine.tournament.records import Bout, Fixture
from tourney.engine.tournament.single_bout import is_single_bout
from tourney.model.stages import Stage
from tourney.play.entries.entry import END, Entry
from tourney.play.replay.answer_driver import NeedsEntry
from tourney.play.replay.bout_replay import Paused
from tourney.play.replay.position import Position, bouts_in
from tourney.play.visibility.view import Views
from tourney.play.visibility.viewers import Viewer, Who, may_answer, runs_the_game, waiting_for
from tourney.problems import Refused
from tourney.spelling import fold, series, suggest

AnEntry = TypeVar("AnEntry", bound=Entry)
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
                raise Refused(f"'{text}' could be {series(map(_spoken, found[:6]), 'or')}.")
    raise Refused(sentences(f"'{text}' is not {what}", suggest(text, map(_spoken, listed))))


def _spoken(name: str) -> str:
    """A word of the rules has spaces for its underscores. Anyone's own name is left alone."""
    return name.replace("_", " ") if name.islower() else name


def bout_number(text: str) -> int | None:
    return int(text.lstrip("#")) if re.fullmatch(r"#?[0-9]{1,9}", text) else None


@dataclass
class Locator:
    views: Views
    by: Who
    """Whoever gives the command."""
    after: Callable[[Entry], Position]
    """Where the game would stand after one more entry."""

    @property
    def position(self) -> Position:
        """A ruling has to fit the game as it is. A player's command goes by what they know."""
        return self.views.truth if runs_the_game(self.by) else self.views.known_to(self.by)

    @property
    def shared_screen(self) -> bool:
        return self.by is Viewer.TABLE

    @property
    def single_bout(self) -> bool:
        return is_single_bout(self.position.game.rules)

    @property
    def all_over(self) -> str:
        return "The bout is over." if self.single_bout else "Every bout is over."

    @property
    def stage(self) -> tuple[Stage, Sequence[str]]:
        """The stage under way, and its field."""
        assert self.position.stage is not None
        return self.position.stage

    @property
    def paused(self) -> Paused:
        if not self.position.paused:
            raise Refused("No bout is being fought.")
        return self.position.paused

    def coming(self) -> Sequence[Fixture]:
        """This round's bouts that are not over. Raises Refused if the game is."""
        if not self.position.coming:
            raise Refused("No bout is being fought.")
        return self.position.coming

    def asked(self) -> str:
        if not self.paused.wanted.blank.who:
            raise Refused("Nobody is being asked just now, so give a name.")
        return self.paused.wanted.blank.who

    def own_entrant(self) -> str:
        """Who is meant by a command that names nobody, if that is plain."""
        asked = self.position.paused.wanted.blank.who if self.position.paused else ""
        if runs_the_game(self.by) or asked in (own := self.position.played_by(self.by)):
            return asked
        return own[0] if len(own) == 1 else ""

    def theirs(self, who: str, deed: str) -> str:
        """`who`, unless the command comes from a player who does not play them."""
        if not runs_the_game(self.by) and who not in self.position.played_by(self.by):
            raise Refused(f"A player can {deed} only for their own contestant.")
        return who

    def question(self) -> NeedsEntry:
        """What the game waits for, if whoever gives the command may answer it."""
        if not may_answer(self.paused, self.by):
            raise Refused(f"The game is waiting for {waiting_for(self.paused)}.")
        return self.paused.wanted

    def entrant(self, text: str) -> str:
        return picked(text, self.position.game.sides, "an entrant")

    def side(self, text: str) -> str:
        """The side that `text` names. A member's name stands for their team."""
        game = self.position.game
        name = picked(text, [*game.names, *game.sides], "an entrant")
        return name if name in game.names else game.sides[name]

    def seated(self, text: str) -> str:
        return picked(text, self.paused.seating.names, "in this bout")

    def open_bout(self, who: str) -> Paused | None:
        return next((p for _, p in self.position.pauses if who in p.seating.names), None)

    def here(self, entry: AnEntry) -> AnEntry:
        """Places the entry where its bout stands now. By default, it is for whoever is asked."""
        paused = self.open_bout(entry.who) or self.paused
        (step, counts), blank = paused.spot, paused.wanted.blank
        return replace(entry, bout=blank.bout, step=step, counts=counts, who=entry.who or blank.who)

    def meant(self, number: str) -> str:
        """The bout's number as it was typed. Once a single bout is over, it need not be."""
        return number or ("1" if self.single_bout and not self.position.paused else "")

    def finished(self, number: str) -> Bout:
        if self.single_bout and self.position.paused:
            raise Refused("The bout is not over yet.")
        for bout in self.position.bouts:
            if self.position.numbers[bout.fixture] == bout_number(number):
                return bout
        raise Refused(f"No finished bout has the number {number}.", "'bouts' lists them.")

    def to_come(self, text: str) -> Fixture | None:
        """The bout with that number, or None if the text is no number."""
        if (number := bout_number(text)) is None:
            return None
        for fixture in self.position.coming:
            if self.position.numbers[fixture] == number:
                return fixture
        raise Refused(f"No bout of this round that is still to come has the number {text}.")

    def at_the_end(self, entry: AnEntry, bout: Bout) -> AnEntry:
        if not (name := self._leg(entry.who, bout)):
            raise Refused(f"{entry.who} was not in that bout.")
        return replace(entry, bout=name, step=END)

    def latest(self, who: str) -> Bout | None:
        return next((b for b in reversed(self.position.bouts) if self._leg(who, b)), None)

    def latest_of_stage(self, who: str) -> Bout | None:
        bout = self.latest(who)
        return bout if bout and bout.fixture.stage == self.stage[0].name else None

    def is_drawn(self, who: str) -> bool:
        """Whether they have a bout in this round."""
        side = self.position.game.sides[who]
        return any(side in fixture.contestants for fixture in self.position.fixtures)

    def left_in(self, who: str) -> Bout | None:
        bout, arena = self.latest(who), self.position.referee.arena
        seats = (seat for leg in (legs_of(bout) if bout else ()) for seat in arena.seats(leg))
        return bout if any(seat.out and seat.entrant.name == who for seat in seats) else None

    def placed(self, entry: AnEntry, number: str = "", needs_bout: bool = False) -> AnEntry:
        """A ruling goes in the bout named, or this one, or this round's, or else the next."""
        if number := self.meant(number):
            return self.at_the_end(entry, self.finished(number))
        if self.open_bout(entry.who):
            return self.here(entry)
        if needs_bout or not self.position.paused:
            raise Refused(f"{entry.who} is not in a bout now.", NAME_A_BOUT)
        if (bout := self.latest(entry.who)) and bout.fixture in self.position.fixtures:
            return self.at_the_end(entry, bout)
        return replace(entry, from_round=self.position.round.key)

    def from_now(self, entry: AnEntry, lasting: bool = True) -> AnEntry:
        """Places the entry in their current bout, or their next. If `lasting`, later ones too."""
        if not self.position.paused:
            raise Refused(self.all_over)
        placed, paused, now = self.placed(entry), self.open_bout(entry.who), self.position.round.key
        if not (paused and paused.begun):
            return replace(entry, from_round=now.just_after if placed.step == END else now)
        return replace(placed, from_round=now.just_after) if lasting else placed

    def _leg(self, who: str, bout: Bout) -> str:
        """The name of the leg of `bout` that `who` fought in, if any."""
        field, legs = self.position.game.field, bouts_in(bout).items()
        return next((name for name, seats in legs if who in (field[n].name for n in seats)), "")
