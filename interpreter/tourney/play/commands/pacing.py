"""Commands that set the order and the pace of the evening, and orders for later."""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import ClassVar

from tourney.model.list_actions import Draw
from tourney.model.orders import TARGET, is_for, read_orders
from tourney.model.ruleset import Ruleset
from tourney.model.typed_choices import is_several
from tourney.play.commands.command import Command, Form, FormGroup, PickList, blank
from tourney.play.commands.locator import Locator, picked
from tourney.play.commands.queries import ListOrders
from tourney.play.entries.answers import Go
from tourney.play.entries.entry import Entry
from tourney.play.entries.history import by_bout
from tourney.play.entries.pacing import (
    Ask,
    AskedFor,
    AskGm,
    AutoAll,
    AutoBout,
    AutoRound,
    NextBout,
    Orders,
    Pause,
    Skip,
    Watch,
)
from tourney.play.entries.rounds import RoundKey
from tourney.play.entries.ruled_bout import PLACE
from tourney.play.replay.dealing import is_the_gms
from tourney.play.replay.repeating import last_choice
from tourney.play.visibility.viewers import runs_the_game
from tourney.problems import Refused
from tourney.spelling import fold

_LONGEST_NAME = 9
"""The most words that a name can have."""


@dataclass(frozen=True, kw_only=True)
class TakeOver(Command):
    form = Form(
        "take over",
        FormGroup.PACE,
        "Roll and choose for an entrant myself",
        "From now on, their bouts wait for you to give their dice and choices on this screen. "
        "If they have a player, either of you can answer.",
    )

    who: str = blank("Who", PickList.ENTRANTS)

    def validate(self, game: Locator) -> Entry:
        return AskFor(who=game.entrant(self.who)).validate(game)


@dataclass(frozen=True, kw_only=True)
class AskFor(Command):
    verb, help, for_players = "ask", "Be asked for their dice and choices from now on; or gm", True
    form = Form("ask", FormGroup.PACE, "Set how an entrant is played", "It holds from now on.")

    who: str = blank("Who", PickList.ENTRANTS, usage="[NAME]")
    how: str = blank("How", PickList.ASKING)

    def validate(self, game: Locator) -> Entry:
        if _means_the_gm(self.who, game):
            is_asked = self.how in ("", AskedFor.EVERYTHING)
            return (AskTheGm() if is_asked else RollForTheGm()).validate(game)
        if not (who := game.entrant(self.who) if self.who else game.own_entrant()):
            raise Refused(advice="Type it as: ask NAME")
        how = AskedFor(picked(self.how or AskedFor.EVERYTHING, AskedFor, "what can be asked for"))
        verb = "ask" if how is AskedFor.EVERYTHING else "auto"
        return game.from_now(Ask(who=game.theirs(who, f"use '{verb}'"), asked_for=how))


class AskTheGm(Command):
    form = Form(
        "ask gm",
        FormGroup.PACE,
        "Use real dice and cards for the GM’s own",
        "You are asked for the rolls and draws that are no contestant’s, such as a hole card.",
    )
    off: ClassVar[bool] = False

    @classmethod
    def is_offered(cls, rules: Ruleset) -> bool:
        return any(is_the_gms(s) and (s.roll or s.find(Draw)) for s in rules.every_step())

    def validate(self, game: Locator) -> Entry:
        if not runs_the_game(game.by):
            raise Refused("Only the GM can say how the GM's dice are rolled.")
        if game.position.whole.lone and not self.is_offered(game.position.game.rules):
            raise Refused("The GM has nothing to roll or draw under these rules.")
        entry = AskGm(off=self.off, from_round=_round_under_way(game))
        bout, (step, counts) = game.paused.bout, game.paused.spot
        if any(each.begins_bout for each in by_bout(game.position.entries).get(bout, ())):
            return replace(entry, bout=bout, step=step, counts=counts)
        return entry


class RollForTheGm(AskTheGm):
    form = Form("auto gm", FormGroup.PACE, "Have the GM’s dice rolled", "Cards are dealt, too.")
    off = True


def _means_the_gm(text: str, game: Locator) -> bool:
    """An entrant who is called GM keeps the name."""
    if not text:
        paused = game.position.paused if runs_the_game(game.by) else None
        return bool(paused and paused.wanted.by_gm and not paused.wanted.question)
    return fold(text) in ("gm", "the_gm") and fold(text) not in map(fold, game.position.game.sides)


class RollFor(Command):
    verb, help, for_players = "auto dice", "Have their dice rolled from now on; or all", True

    @classmethod
    def usage(cls) -> str:
        return "auto dice [NAME]"

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        if text.lower() == "all" or not (text or game.own_entrant() or _means_the_gm("", game)):
            return RollForAll()
        return AskFor(who=text, how=AskedFor.CHOICES)


class RollForAll(Command):
    form = Form(
        "auto dice",
        FormGroup.PACE,
        "Roll everyone’s dice",
        "Players are still asked for their choices.",
    )

    def validate(self, game: Locator) -> Entry:
        return Ask(asked_for=AskedFor.CHOICES, from_round=_round_under_way(game))


class PlayOut(Command):
    verb, help = "auto", "Play out this bout; with a NAME, play them by tactic from now on"

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        return AskFor(who=text, how=AskedFor.NOTHING) if text else cls()

    def validate(self, game: Locator) -> Entry:
        return AutoBout(bout=game.paused.bout)


class PlayOutRound(Command):
    verb, help = "auto round", "Play out this round"
    needs_tournament = True
    form = Form("auto round", FormGroup.PACE, help, "Dice are rolled, and tactics choose.")

    def validate(self, game: Locator) -> Entry:
        return AutoRound(from_round=_round_under_way(game))


class PlayOutAll(Command):
    verb, help = "auto all", "Play out everything"
    form = Form("auto all", FormGroup.PACE, help, "Dice are rolled, and tactics choose.")

    def validate(self, game: Locator) -> Entry:
        _round_under_way(game)
        return AutoAll()


@dataclass(frozen=True, kw_only=True)
class StopBeforeBouts(Command):
    verb, help = "pause", "Stop before every bout, or theirs; pause off ends that"
    needs_tournament = True
    form = Form(
        "pause",
        FormGroup.PACE,
        "Stop before bouts",
        "From the next round, each waits for you, so that players can bet.",
    )

    who: str = blank(
        "Whose", PickList.ENTRANTS, example="Everyone’s", optional=True, usage="[NAME]"
    )

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        if text.lower() == "off":
            return StopNoLonger()
        return cls(who="" if text.lower() in ("all", "on") else text)

    def validate(self, game: Locator) -> Entry:
        # The GM's own bouts of this round have been told already.
        next_round = _round_under_way(game).just_after
        return Pause(who=self.who and game.entrant(self.who), from_round=next_round)


class StopNoLonger(Command):
    form = Form("pause off", FormGroup.PACE, "No longer stop before bouts")
    needs_tournament = True

    def validate(self, game: Locator) -> Entry:
        _round_under_way(game)
        return Pause(off=True)


@dataclass(frozen=True, kw_only=True)
class TakeNext(Command):
    verb, help = "next", "Take their bout of this round now"
    needs_tournament = True

    who: str = blank(usage="NAME")

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        if not text:
            raise Refused(advice="Type it as: next NAME, or next and a number from 'bouts'.")
        return cls(who=text)

    def validate(self, game: Locator) -> Entry:
        position = game.position
        numbered = None if self.who in position.game.names else game.to_come(self.who)
        side = numbered.contestants[0] if numbered else game.side(self.who)
        if not any(side in fixture.contestants for fixture in position.coming):
            raise Refused(f"{side} has no bout still to come in this round.")
        if side in position.coming[0].contestants:
            raise Refused("That bout is the one that is up now.")
        return NextBout(who=side, from_round=position.round.key)


class StepThrough(Command):
    verb, help = "watch", "Go through this bout a step at a time"

    def validate(self, game: Locator) -> Entry:
        step, counts = game.paused.spot
        return Watch(bout=game.paused.bout, step=step, counts=counts)


@dataclass(frozen=True, kw_only=True)
class SkipAhead(Command):
    verb, help, for_players = "skip", "Play on unasked until something happens", True

    choice: str = blank(usage="[CHOICE]")

    def validate(self, game: Locator) -> Entry:
        wanted = game.question()
        if isinstance(wanted.blank, Go):
            raise Refused("Nobody is being asked just now.", "'auto' plays out this bout.")
        if self.choice.lower() not in ("again", "same"):
            orders = _orders(self.choice, game)
        elif not (orders := (last_choice(game.position),))[0]:
            raise Refused(f"{wanted.blank.who} has made no such choice yet.")
        if len(orders) > 1:
            raise Refused("Give one choice to keep to.", "'orders' takes several.")
        return game.here(Skip(order="".join(orders)))


@dataclass(frozen=True, kw_only=True)
class GiveOrders(Command):
    verb, also = "orders", ("order",)
    help, for_players = "Give their next choices, in secret", True
    form = Form(
        "orders",
        FormGroup.PACE,
        "Give orders",
        "The next choices, in secret, with commas between them. The word “none” clears them.",
    )

    who: str = blank("Who", PickList.ENTRANTS, usage="NAME")
    value: str = blank("Orders", usage="A, B")
    note: str = ""

    @classmethod
    def parse(cls, text: str, game: Locator) -> Command:
        if text.lower() in ("", "all"):
            return ListOrders()
        who, rest = _name_first(text.split(), game)
        orders, _, note = rest.lstrip(": ").partition(": ")
        return cls(who=who, value=orders, note=note) if orders else ListOrders(who=who)

    @classmethod
    def is_offered(cls, rules: Ruleset) -> bool:
        return bool(rules.columns.decisions)

    def validate(self, game: Locator) -> Entry:
        who = game.theirs(game.entrant(self.who), "give or see orders")
        decisions = game.position.game.rules.columns.decisions
        is_a_choice = any(is_for(self.value, decision) for decision in decisions)
        cleared = fold(self.value) in ("none", "clear") and not is_a_choice
        orders = () if cleared else _orders(self.value, game)
        entry = Orders(who=who, orders=orders, note=self.note, secret=True)
        return game.from_now(entry, lasting=False)


def _round_under_way(game: Locator) -> RoundKey:
    if not game.position.paused:
        raise Refused(game.all_over)
    return game.position.round.key


def _name_first(words: list[str], game: Locator) -> tuple[str, str]:
    """The entrant whom the first words name, and the words that are left."""
    for end in range(min(len(words), _LONGEST_NAME), 1, -1):
        with suppress(Refused):
            return game.entrant(" ".join(words[:end]).rstrip(":")), " ".join(words[end:])
    return game.entrant(words[0].rstrip(":")), " ".join(words[1:])


def _orders(text: str, game: Locator) -> tuple[str, ...]:
    decisions = game.position.game.rules.columns.decisions
    if text and not decisions:
        raise Refused("Nobody has anything to choose under these rules.")
    orders = read_orders(text, decisions, PLACE)
    for order in (order for order in orders if order.startswith(TARGET)):
        # In an order with parts, the name is among other words.
        if not any(decision.names_a_contestant and is_several(decision) for decision in decisions):
            picked(order.removeprefix(TARGET), game.position.game.sides, "a choice or an entrant")
    return orders
