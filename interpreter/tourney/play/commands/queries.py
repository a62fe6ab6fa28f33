"""Commands that change nothing. `api/game_queries.py` answers them."""

import re
from dataclasses import dataclass, replace

from tourney.engine.tournament.formats.single_bout import is_single_bout
from tourney.model.ruleset import Ruleset
from tourney.play.commands.command import Command, Form, FormGroup, PickList, Query, blank
from tourney.play.commands.locator import AGAINST, Locator
from tourney.problems import Refused


class ListCommands(Query):
    verb, also = "help", ("?",)

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        return cls()


class Quit(Query):
    verb, also, help = "quit", ("exit",), "Stop for now. Every entry is saved already"


@dataclass(frozen=True, kw_only=True)
class _AboutASide(Query):
    who: str = ""

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        return cls(who=text)

    def validate(self, game: Locator) -> Query:
        return replace(self, who=self.who and game.side(self.who))


class TimeLeft(Query):
    verb, help = "time", "How long the rest will take"
    needs_tournament = True


class ShowStandings(_AboutASide):
    verb, help = "standings", "The table so far"
    needs_tournament = True


class ShowBracket(_AboutASide):
    verb, help = "bracket", "The knockout so far, or this round's bouts"
    needs_tournament = True


@dataclass(frozen=True, kw_only=True)
class ListBouts(_AboutASide):
    verb, help = "bouts", "The bouts, with their numbers"
    form = Form("bouts", FormGroup.LOOK_UP, "List the bouts")

    who: str = blank("Whose", PickList.SIDES, example="Everyone’s", optional=True, usage="[NAME]")


@dataclass(frozen=True, kw_only=True)
class ListOrders(Query):
    who: str = ""
    """Empty for everyone's."""

    def validate(self, game: Locator) -> Query:
        if self.who:
            game.theirs(self.who, "give or see orders")
        return self


class Hint(Query):
    verb, help = "hint", "At a choice: each option with its chance"

    def validate(self, game: Locator) -> Query:
        if not game.question().question:
            raise Refused("There is nothing to choose just now.")
        return self


@dataclass(frozen=True, kw_only=True)
class OddsOfBouts(Query):
    verb, help = "odds", "Of this bout; or odds round, odds title, odds A against B"

    bouts: tuple[tuple[str, ...], ...] = ()
    """The sides in each. With none, it is the bout that is up."""

    @classmethod
    def help_for(cls, rules: Ruleset) -> str:
        return "Of this bout, from where it stands" if is_single_bout(rules) else cls.help

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        if text in game.position.game.names:
            return cls(bouts=((text,),))
        if numbered := game.to_come(text):
            return cls(bouts=(numbered.contestants,))
        return cls(bouts=(tuple(re.split(AGAINST, text)),) if text else ())

    def validate(self, game: Locator) -> Query:
        if not self.bouts:
            return OddsOfBouts(bouts=(game.coming()[0].contestants,))
        return OddsOfBouts(bouts=tuple(_bout_among(names, game) for names in self.bouts))


class OddsOfRound(Query):
    verb = "odds round"
    needs_tournament = True
    form = Form("odds round", FormGroup.LOOK_UP, "Odds of this round")

    def validate(self, game: Locator) -> Query:
        return OddsOfBouts(bouts=tuple(fixture.contestants for fixture in game.coming()))


class OddsOfTitle(Query):
    verb = "odds title"
    needs_tournament = True
    form = Form("odds title", FormGroup.LOOK_UP, "Odds of the title")

    def validate(self, game: Locator) -> Query:
        game.coming()
        return self


@dataclass(frozen=True, kw_only=True)
class OddsOfPairing(Query):
    form = Form("odds", FormGroup.LOOK_UP, "Odds of any pairing")
    needs_tournament = True

    who: str = blank("One side", PickList.SIDES)
    other: str = blank("The other", PickList.SIDES)

    def validate(self, game: Locator) -> Query:
        return OddsOfBouts(bouts=(_bout_among((self.who, self.other), game),))


def _bout_among(names: tuple[str, ...], game: Locator) -> tuple[str, ...]:
    """The sides of a bout, in drawn order if it is drawn. One name gives their whole bout."""
    sides = tuple(map(game.side, names))
    if len(set(sides)) < len(sides):
        raise Refused("Name different entrants.")
    drawn = (f.contestants for f in game.position.coming if set(sides) <= set(f.contestants))
    sides = next((each for each in drawn if len(sides) in (1, len(each))), sides)
    if len(sides) == 1 and game.position.game.rules.seats.low != 1:
        advice = "Try: odds NAME against NAME"
        raise Refused(f"{sides[0]} has no bout to come in this round.", advice)
    return sides
