"""What a line typed at a live game asks for, and whether the one who typed it may ask."""

import re
from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

from tourney.model.dice import read_faces
from tourney.model.values import as_number, show
from tourney.play.commands.locator import AGAINST, Locator, picked
from tourney.play.commands.on_rolls import USAGE, RulingReader
from tourney.play.commands.pacing import StagingReader
from tourney.play.entries.entry import GO, Entry
from tourney.play.replay.answer_driver import NeedsEntry
from tourney.play.replay.position import Position
from tourney.play.visibility import viewers
from tourney.play.visibility.prompts import form_of
from tourney.play.visibility.view import Views
from tourney.play.visibility.viewers import Who
from tourney.problems import Refused
from tourney.spelling import closest, fold, series

SECRETLY = "secretly"
_FOR_THE_GM = (*USAGE, SECRETLY, "undo", "pause", "next", "watch")
_VERBS = (*_FOR_THE_GM, "orders", "odds", "standings", "bracket", "bouts", "again", "skip", "auto")
_ALSO = {"order": "orders", "secret": SECRETLY, "adv": "advantage", "disadv": "disadvantage"}
_SET_ORDERS = re.compile(r"(?i)(.+?) orders(?: |$)(.*)")


class Query(NamedTuple):
    """A line that changes nothing."""

    verb: str
    names: tuple[str, ...] = ()


def is_secret(line: str) -> bool:
    """Whether a shared screen must not keep it."""
    return bool(re.search(r"(?i)^\s*/?(secr|orders?\b|set\s.*\sorders\b)|\bsecretly\b", line))


def _verb(line: str) -> tuple[str, str]:
    verb, _, rest = " ".join(line.split()).partition(" ")
    verb, rest = (verb[:-1].lower(), f": {rest}") if verb.endswith(":") else (verb.lower(), rest)
    return _ALSO.get(verb, verb), rest


def read_line(
    line: str, by: Who, views: Views, after: Callable[[Entry], Position]
) -> Entry | Query:
    # A ruling has to fit the game as it is. A player's line is read by what the player knows.
    position = views.truth if viewers.runs_the_game(by) else views.known_to(by)
    paused, line = position.paused, line.strip()
    rulings, staging = RulingReader(position, after), StagingReader(position, after)
    theirs = bool(paused and viewers.may_answer(paused, by))
    verb, rest = _verb(line.removeprefix("/"))
    if paused and theirs and line[:1] != "/" and _names_an_option(line, paused.wanted):
        verb = ""
    if verb in _FOR_THE_GM and not viewers.runs_the_game(by):
        raise Refused(f"Only the GM can use '{verb}'.")
    if secret := verb == SECRETLY:
        verb, rest = _verb(rest.lstrip(":, "))
        if verb not in (*USAGE, "yield", "orders"):
            raise Refused("Put a ruling after it, as in: secretly modifier +2: a note")
    as_column = verb == "set" and position.game.rules.columns.takes_orders
    if found := as_column and _SET_ORDERS.fullmatch(rest):
        verb, rest = "orders", f"{found[1]}: {found[2]}"
    own = _own_entrant(position, by)
    match verb, rest.lower():
        case ("quit" | "exit", ""):
            return Query("quit")
        case ("help" | "?", _):
            return Query("help")
        case ("standings" | "bracket" | "bouts", _):
            return Query(verb, (rulings.side(rest),) if rest else ())
        case ("odds", _):
            return _odds(rest, rulings)
        case ("orders", "" | "all"):
            return Query(verb, tuple(views.of(by).order_counts()))
        case ("orders", _):
            who, entry = staging.orders(rest)
            _check_theirs(who, by, position, "give or see orders")
            return entry or Query(verb, (who,))
        case ("auto" | "ask", _):
            entry = staging.auto(rest, own) if verb == "auto" else staging.ask(rest, own)
            _check_theirs(entry.who, by, position, f"use '{verb}'")
            return entry
        case _ if verb in USAGE or verb == "yield":
            entry = rulings.read(verb, rest, secret)
            _check_theirs(entry.who, by, position, "yield")
            return entry
        case ("pause", _):
            return staging.pause(rest)
        case ("next", _):
            return staging.next(rest)
        case ("watch", ""):
            return staging.watch()
        case _ if paused and not theirs:
            raise Refused(f"The game is waiting for {viewers.waiting_for(paused)}.")
        case ("hint", ""):
            if not rulings.paused.wanted.question:
                raise Refused("There is nothing to choose just now.")
            return Query(verb)
        case ("undo", ""):
            if not position.latest:
                raise Refused("There is nothing to undo.")
            return Entry("undo")
        case ("again" | "same", ""):
            return staging.again()
        case ("skip", _):
            return staging.skip(rest)
        case _ if paused:
            try:
                return _answer(line or _on_enter(views, by), paused.wanted)
            except Refused as refusal:
                if len(verb) < 4 or not (meant := closest(verb, _VERBS, likeness=0.8)):
                    raise
                raise Refused(f"{refusal} Or did you mean '{meant}'?") from None
    if line:
        raise Refused("Every bout is over. 'help' lists what can still be done.")
    return Query("quit")


def _own_entrant(position: Position, by: Who) -> str:
    """Who is meant by a line that names nobody, if that is plain."""
    asked = position.paused.wanted.blank.who if position.paused else ""
    if viewers.runs_the_game(by) or asked in (own := position.played_by(by)):
        return asked
    return own[0] if len(own) == 1 else ""


def _on_enter(views: Views, by: Who) -> str:
    """Enter takes the choice that was offered, even if a secret would sway the tactic."""
    shown = views.known_to(by).paused
    return shown.wanted.on_enter if shown and not viewers.is_private(shown, by) else ""


def _check_theirs(who: str, by: Who, position: Position, deed: str) -> None:
    if not viewers.runs_the_game(by) and who not in position.played_by(by):
        raise Refused(f"A player can {deed} only for their own contestant.")


def _odds(rest: str, locator: Locator) -> Query:
    game, coming = locator.position.game, locator.position.coming
    if rest.lower() in ("", "title", "round") and locator.paused:
        return Query(f"odds {rest.lower()}".strip())
    if rest not in game.names and (numbered := locator.to_come(rest)):
        return Query("odds", numbered.contestants)
    sides = tuple(map(locator.side, [rest] if rest in game.names else re.split(AGAINST, rest)))
    if len(set(sides)) < len(sides):
        raise Refused("Name different entrants.")
    drawn = (f.contestants for f in coming if set(sides) <= set(f.contestants))
    sides = next((each for each in drawn if len(sides) in (1, len(each))), sides)
    if not sides[1:] and game.rules.seats.low != 1:
        raise Refused(
            f"{sides[0]} has no bout to come in this round.", "Try: odds NAME against NAME"
        )
    return Query("odds", sides)


def _names_an_option(line: str, wanted: NeedsEntry) -> bool:
    return any(fold(line) in map(fold, (option.text, *option.also)) for option in wanted.options)


def _answer(line: str, wanted: NeedsEntry) -> Entry:
    """The line as the roll or the choice that is wanted."""
    words = " ".join(line.replace(",", " ").split())
    if wanted.blank.kind == GO:
        if line.lower() not in ("", "go"):
            raise Refused("Press Enter to go on. 'help' lists the rest.")
        return wanted.blank
    if wanted.question is None:
        faces = read_faces(line)
        if faces is None or (line and not faces) or ("dF" not in wanted.dice and "+" in line):
            raise Refused(
                "Type the faces alone, such as 9 2 5, or press Enter. 'help' lists the rest."
            )
        return replace(wanted.blank, value=" ".join(map(str, faces)))
    if not line:
        return wanted.blank
    decision, options = wanted.question.decision, wanted.options
    spellings = {word: option.text for option in options for word in (option.text, *option.also)}
    form = form_of(decision)
    several = form == "placing"
    if form == "number":
        if (number := as_number(line)) is None or show(number) not in spellings:
            raise Refused(f"'{line}' is not one of the numbers that may be chosen.")
        return replace(wanted.blank, value=show(number))
    # The dice of a placing may be named by their sides alone.
    for word, text in spellings.items():
        if words.lower() in (word.lower(), re.sub(r"\bd(?=\d)", "", word) if several else word):
            return replace(wanted.blank, value=text)
    if re.fullmatch(r"[0-9]{1,4}", words):
        if not 1 <= int(words) <= len(options):
            raise Refused(f"The options are numbered from 1 to {len(options)}.")
        return replace(wanted.blank, value=options[int(words) - 1].text)
    if several:
        places = series(name.replace("_", " ") for name in decision.names)
        raise Refused(f"That is not a way to place them. Give one each for {places}, in order.")
    return replace(wanted.blank, value=spellings[picked(words, spellings, "one of the options")])
