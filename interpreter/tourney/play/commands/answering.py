"""Answering what the game waits for, and taking an answer back."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from tourney.engine.drivers.orders import Option
from tourney.model.dice import read_faces
from tourney.model.steps import Decision
from tourney.model.values import as_number, show
from tourney.play.commands.command import Command, blank
from tourney.play.commands.locator import Locator, picked
from tourney.play.entries.answers import Go, Undo
from tourney.play.entries.entry import Entry
from tourney.play.replay.repeating import last_choice, same_choice
from tourney.play.visibility.prompts import form_of
from tourney.play.visibility.viewers import is_private
from tourney.problems import Refused
from tourney.spelling import series


@dataclass(frozen=True, kw_only=True)
class GiveAnswer(Command):
    """Any line that is no other command: dice, a choice, or nothing at all."""

    help, for_players = "Have the dice rolled, or take the tactic's choice", True

    text: str = blank()

    @classmethod
    def usage(cls) -> str:
        return "Enter"

    def validate(self, game: Locator) -> Entry:
        wanted = game.question()
        if isinstance(wanted.blank, Go):
            if self.text.lower() not in ("", "go"):
                raise Refused("Press Enter to go on. 'help' lists the rest.")
            return wanted.blank
        if not wanted.question:
            return replace(wanted.blank, value=_faces(self.text, wanted.dice))
        if not self.text:
            return replace(wanted.blank, value=_on_enter(game))
        return replace(
            wanted.blank, value=_choice(self.text, wanted.question.decision, wanted.options)
        )


class ChooseAgain(Command):
    verb, also = "again", ("same",)
    help, for_players = "Make the same choice as last time", True

    def validate(self, game: Locator) -> Entry:
        if not (wanted := game.question()).question:
            raise Refused("There is nothing to choose just now.")
        if not last_choice(game.position):
            raise Refused(f"{wanted.blank.who} has made no such choice yet.")
        if (choice := same_choice(game.position)) is None:
            raise Refused("The last choice cannot be made this time.")
        return replace(wanted.blank, value=choice)


class TakeBack(Command):
    verb, help = "undo", "Take back the last entry; again for the one before"

    def validate(self, game: Locator) -> Entry:
        if not game.position.latest:
            raise Refused("There is nothing to undo.")
        return Undo()


def _faces(text: str, dice: str) -> str:
    faces = read_faces(text)
    if faces is None or (text and not faces) or ("dF" not in dice and "+" in text):
        raise Refused("Type the faces alone, such as 9 2 5, or press Enter. 'help' lists the rest.")
    return " ".join(map(str, faces))


def _on_enter(game: Locator) -> str:
    """Enter takes the choice that was offered, even if a secret would sway the tactic."""
    shown = game.views.known_to(game.by).paused
    return shown.wanted.on_enter if shown and not is_private(shown, game.by) else ""


def _choice(text: str, decision: Decision, options: Sequence[Option]) -> str:
    spellings = {word: option.text for option in options for word in (option.text, *option.also)}
    if form_of(decision) == "number":
        if (number := as_number(text)) is None or show(number) not in spellings:
            raise Refused(f"'{text}' is not one of the numbers that may be chosen.")
        return show(number)
    words, placing = " ".join(text.replace(",", " ").split()), form_of(decision) == "placing"
    for spelling, option in spellings.items():
        # The dice of a placing may be named by their sides alone.
        short = re.sub(r"\bd(?=\d)", "", spelling) if placing else spelling
        if words.lower() in (spelling.lower(), short):
            return option
    if re.fullmatch(r"[0-9]{1,4}", words):
        if not 1 <= int(words) <= len(options):
            raise Refused(f"The options are numbered from 1 to {len(options)}.")
        return options[int(words) - 1].text
    if placing:
        places = series(name.replace("_", " ") for name in decision.names)
        raise Refused(f"That is not a way to place them. Give one each for {places}, in order.")
    return spellings[picked(words, spellings, "one of the options")]
