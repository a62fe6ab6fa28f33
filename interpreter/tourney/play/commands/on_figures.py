"""Rulings that change a counter, a value or an entrant's sheet: `set` and `add`."""

from collections import Counter
from dataclasses import dataclass
from typing import Self, TypeVar

from tourney.engine.trace.reader import Reader
from tourney.model.expressions import PLAYER, TACTIC
from tourney.model.fields import Field
from tourney.model.steps import Step, walk
from tourney.model.typed_choices import Unreadable, read_entries_typed
from tourney.model.values import KINDS, Kind, typed
from tourney.play.commands.command import (
    REOPENS,
    Form,
    FormGroup,
    PickList,
    RulingCommand,
    blank,
    in_bout,
)
from tourney.play.commands.locator import Locator, picked, sentences
from tourney.play.entries.ruled_bout import PLACE, field_for
from tourney.play.entries.rulings import (
    EntriesAdded,
    EntriesTakenAway,
    FigureRuling,
    Ruling,
    ValueAdded,
    ValueSet,
)
from tourney.play.replay.card_rulings import cards_moved_by
from tourney.play.replay.derived_values import derived
from tourney.play.replay.next_roll import step_start
from tourney.play.visibility.secret_steps import unrevealed
from tourney.problems import Refused, TourneyError
from tourney.roster.headings import Headings
from tourney.roster.records import names_no_player, tidy
from tourney.spelling import fold, series, suggest

OnAFigure = TypeVar("OnAFigure", bound=FigureRuling)
_BUILT_IN = {"player": PLAYER, "tactic": TACTIC}
_MOST_WORDS = 29


@dataclass(frozen=True, kw_only=True)
class SetFigure(RulingCommand):
    verb, help = "set", "Change a counter, a column, player or tactic"
    form = Form("set", FormGroup.IN_BOUT, "Set a counter")

    who: str = blank("Who", PickList.SEATED, usage="NAME")
    what: str = blank("Counter", PickList.COUNTERS, usage="THING")
    value: str = blank("To", usage="VALUE")
    bout: str = in_bout()

    @classmethod
    def parse_words(cls, text: str, game: Locator) -> Self | None:
        parts = _split(text.split(), game)
        if not parts:
            return None
        who, what, value = parts
        # A player's name may be typed in quotation marks.
        return cls(
            who=who, what=what, value=value.strip('"“”') if fold(what) == "player" else value
        )

    def ruling(self, game: Locator) -> Ruling:
        name, field = _figure(self.what, game, setting=True)
        who = game.entrant(self.who)
        unseen = _is_unseen(name, who, game)
        if field.kind is Kind.MULTISET:
            value = typed(_entries(name, self.value, game))
        elif field.kind is Kind.CONTESTANT:
            value = _contestant(self.value, who, game)
        else:
            value = _read(field, self.value, self.secret or unseen, game)
        value = _player(value, game) if name == PLAYER else value
        entry = ValueSet(who=who, name=name, value=value, unseen=unseen)
        if not entry.lasts(game.position.machine.rules):
            return _placed(entry, self.bout, game)
        if self.bout:
            raise Refused("A roster column changes from now on, not in an earlier bout.")
        return game.from_now(entry)


@dataclass(frozen=True, kw_only=True)
class SetColumn(SetFigure):
    form = Form(
        "column",
        FormGroup.ENTRANT,
        "Change a figure",
        "Changes a roster column from their next roll on.",
    )

    who: str = blank("Who", PickList.ENTRANTS)
    what: str = blank("Column", PickList.COLUMNS)


@dataclass(frozen=True, kw_only=True)
class SetCarried(SetFigure):
    form = Form("carried", FormGroup.ENTRANT, "Set a counter that carries")

    who: str = blank("Who", PickList.ENTRANTS)
    what: str = blank("Counter", PickList.CARRIED)


@dataclass(frozen=True, kw_only=True)
class HandOver(SetFigure):
    form = Form(
        "player",
        FormGroup.ENTRANT,
        "Hand to a player",
        "A new player gets a link of their own. The word “none” takes the entrant back.",
    )

    who: str = blank("Who", PickList.ENTRANTS)
    what: str = PLAYER
    value: str = blank("Player")


@dataclass(frozen=True, kw_only=True)
class SetTactic(SetFigure):
    form = Form(
        "tactic",
        FormGroup.ENTRANT,
        "Change a tactic",
        "Unless it is kept from them, the players are told which it is.",
    )

    who: str = blank("Who", PickList.ENTRANTS)
    what: str = TACTIC
    value: str = blank("Tactic", PickList.TACTICS)


@dataclass(frozen=True, kw_only=True)
class CorrectCounter(SetFigure):
    form = Form("correct", FormGroup.BOUT_OVER, "Correct a counter", REOPENS)

    who: str = blank("Who", PickList.ENTRANTS)
    bout: str = blank("Number of the bout")


@dataclass(frozen=True, kw_only=True)
class AddToFigure(RulingCommand):
    verb, help = "add", "Add to points, a counter or a list"
    form = Form("add", FormGroup.IN_BOUT, "Add to a counter")

    who: str = blank("Who", PickList.SEATED, usage="NAME")
    what: str = blank("Counter", PickList.COUNTERS, usage="THING")
    amount: str = blank("Amount", example="+2, or -ace for a list", usage="+2")
    bout: str = in_bout()

    @classmethod
    def parse_words(cls, text: str, game: Locator) -> Self | None:
        parts = _split(text.split(), game)
        return parts and cls(who=parts[0], what=parts[1], amount=parts[2])

    def ruling(self, game: Locator) -> Ruling:
        name, field = _figure(self.what, game, setting=False)
        who, is_column = game.entrant(self.who), ValueSet(name=name).lasts(game.position.game.rules)
        unseen = _is_unseen(name, who, game)
        if field.kind is Kind.MULTISET and name in game.position.machine.rules.counters:
            kind = EntriesTakenAway if self.amount.startswith(("-", "−")) else EntriesAdded
            if not (entries := _entries(name, self.amount.lstrip("+-−"), game)):
                raise Refused("Name what is to be put in or, after a minus sign, taken away.")
            moved = _placed(
                kind(who=who, name=name, entries=entries, unseen=unseen), self.bout, game
            )
            if moved.away and not self.bout and not (unseen and game.shared_screen):
                _check_held(moved, game)
            return moved
        if is_column or field.kind is not Kind.NUMBER:
            raise Refused("That can be set, but not added to.", f"Use 'set' to change {self.what}.")
        amount = _read(field, self.amount, self.secret or unseen, game)
        return _placed(
            ValueAdded(who=who, name=name, amount=amount, unseen=unseen), self.bout, game
        )


def _is_unseen(name: str, who: str, game: Locator) -> bool:
    """Whether it is a pack, a secret counter, or a value that is not revealed yet."""
    machine = game.position.machine
    if counter := machine.rules.counters.get(name):
        return counter.secret or name in machine.rules.packs
    paused = game.open_bout(who)
    hidden = walk(list(unrevealed(paused, machine.program))) if paused else ()
    return any(isinstance(step, Step) and name in step.makes() for step in hidden)


def _entries(name: str, text: str, game: Locator) -> tuple[str, ...]:
    rules = game.position.machine.rules
    type, counter = rules.value_types()[name], rules.counters.get(name)
    if fold(text) == "all" and "all" not in type.spellings:
        return type.full
    try:
        return read_entries_typed(text, type.labels, counter.menu if counter else None)
    except Unreadable as why:
        raise Refused(f"Name what {name.replace('_', ' ')} can hold. {why}") from None


def _check_held(entry: EntriesAdded, game: Locator) -> None:
    if paused := game.open_bout(entry.who):
        read = Reader(game.position.machine, step_start(paused, game.position.machine.program)[1])
        spot = paused.seating.names.index(entry.who), 0
        held = read.decode(read.batch.columns[entry.name], Kind.MULTISET, spot)
        assert isinstance(held, tuple)
        if lacking := Counter(entry.entries) - Counter(held):
            what = series([each.replace("_", " ") for each in lacking], "or")
            raise Refused(f"{entry.who}'s {entry.spoken_name} has no {what} to take away.")


def _contestant(text: str, who: str, game: Locator) -> str:
    """Someone in the same bout as `who`, or nobody."""
    paused = game.open_bout(who)
    names = paused.seating.names if paused else list(game.position.game.sides)
    return picked("nobody" if fold(text) == "none" else text, [*names, "nobody"], "in this bout")


def _split(words: list[str], game: Locator) -> tuple[str, str, str] | None:
    """Who, what and the value, each of which may be several words."""
    if len(words) < 3:
        return None
    for start in range(1, len(words)) if len(words) <= _MOST_WORDS else ():
        for stop in range(len(words) - 1, start, -1):
            if _named(what := " ".join(words[start:stop]), game, setting=True):
                return " ".join(words[:start]), what, " ".join(words[stop:])
    return " ".join(words[:-2]), words[-2], words[-1]


def _named(phrase: str, game: Locator, setting: bool) -> str:
    """The name that the rules keep it under. Empty if there is no such figure."""
    rules = game.position.machine.rules
    if phrase in _BUILT_IN.values():
        return phrase
    name = (_BUILT_IN | {fold(each): each for each in rules.value_types()}).get(fold(phrase), "")
    column = rules.columns.attributes.get(Headings(rules.columns).column(phrase) or "")
    # Of a column and a value that is made from it, both called AC, the column is meant.
    if column and (not name or (setting and name in derived(rules, column.key))):
        name = column.key
    return name if field_for(rules, name) else ""


def _figure(phrase: str, game: Locator, setting: bool) -> tuple[str, Field]:
    rules, name = game.position.machine.rules, _named(phrase, game, setting)
    if field := field_for(rules, name):
        if field.kind in (Kind.POOL, Kind.RANKING):
            raise Refused(f"{phrase} is {KINDS[field.kind].said}, which no ruling can change.")
        return name, field
    if (formula := rules.formulas.get(fold(phrase.partition("(")[0]))) and formula.parameters:
        raise Refused(f"{formula.name} is worked out wherever it is used. Change what it is given.")
    if fold(phrase) in ("name", "team"):
        raise Refused(f"A game keeps each entrant's {phrase}.")
    hint = suggest(phrase, [*rules.counters, *rules.columns.attributes, *_BUILT_IN])
    shown = "that" if any(map(str.isdigit, phrase)) else f"'{phrase}'"
    raise Refused(sentences(f"{shown} is no counter or roster column", hint))


def _read(field: Field, text: str, secret: bool, game: Locator) -> str:
    try:
        return typed(field.read(text, PLACE))
    except TourneyError as fault:
        said = sentences(fault.problems[0].message, fault.problems[0].hint)
    if secret and game.shared_screen and field.kind is Kind.NUMBER:
        said = sentences(f"{field.name} must be {field.range or 'a number'}, not …")
    # What was typed is quoted as it was. The rules' own words lose their underscores.
    raise Refused(f"'{text}'".join(part.replace("_", " ") for part in said.split(f"'{text}'")))


def _player(name: str, game: Locator) -> str:
    """A player's name, in its existing spelling if they are already playing."""
    known = {fold(entrant.player): entrant.player for entrant in game.position.entrants()}
    return "" if names_no_player(name) else known.get(fold(name), tidy(name))


def _placed(entry: OnAFigure, number: str, game: Locator) -> OnAFigure:
    counter = game.position.machine.rules.counters.get(entry.name)
    entry = game.placed(entry, number, needs_bout=not (counter and counter.carry))
    if not counter and (number or not _holds(entry, game)):
        reason = f"{entry.spoken_name} has no value just now."
        raise Refused(reason, "'modifier' changes one that is to come.")
    if entry.unseen and not game.shared_screen:
        _check_no_rival_holds(entry, game)
    return entry


def _check_no_rival_holds(entry: FigureRuling, game: Locator) -> None:
    """A player who lost a card to a ruling on another's hand would know who had it.

    At a shared screen nothing is refused, since that would tell the room what the player holds.
    """
    paused = game.open_bout(entry.who)
    if not (paused and (moved := cards_moved_by(entry, paused, game.position.machine))):
        return
    own = paused.seated[paused.seating.names.index(entry.who)].player
    for card, source, _ in moved.taken:
        if not source or source == moved.pack:
            continue
        if source.location.hidden_by and source.location.shared != "bout":
            holders = (paused.seated[seat] for seat in source.seats)
            if rival := next((e.name for e in holders if e.player not in ("", own)), None):
                reason = f"{rival} holds the {card.replace('_', ' ')}, and would know who got it."
                raise Refused(reason, f"To move it all the same, take it from {rival} first.")


def _holds(entry: FigureRuling, game: Locator) -> bool:
    paused = game.open_bout(entry.who) or game.paused
    _, batch = step_start(paused, game.position.machine.program)
    return not batch.full(batch.missing(entry.name))[paused.seating.names.index(entry.who), 0]
