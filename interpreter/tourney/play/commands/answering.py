"""Answering what the game waits for, and taking an answer back."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from operator import or_

from tourney.engine.drivers.orders import Option
from tourney.model.actions import Decision
from tourney.model.dice import read_faces
from tourney.model.list_actions import Draw
from tourney.model.typed_choices import (
    Unreadable,
    Way,
    is_same,
    is_several,
    read_entries_typed,
    read_way,
    vocabularies_of,
)
from tourney.model.values import as_number, show
from tourney.play.commands.command import Command, blank
from tourney.play.commands.locator import Locator, picked, sentences
from tourney.play.entries.answers import Go, Undo
from tourney.play.entries.entry import Entry
from tourney.play.replay.repeating import last_choice, same_choice
from tourney.play.visibility.packs import could_be_drawn
from tourney.play.visibility.prompts import form_of
from tourney.play.visibility.viewers import Viewer
from tourney.problems import Refused
from tourney.spelling import fold, series

_MOST_LISTED = 8


@dataclass(frozen=True, kw_only=True)
class GiveAnswer(Command):
    """Any line that is no other command: dice, entries, a choice, or nothing at all."""

    help, for_players = "Have it rolled or dealt, or take the tactic's choice", True

    text: str = blank()

    @classmethod
    def usage(cls) -> str:
        return "Enter"

    def validate(self, game: Locator) -> Entry:
        wanted = game.question()
        if isinstance(wanted.blank, Go):
            if self.text.lower() not in ("", "go"):
                raise Refused(advice="Press Enter to go on. 'help' lists the rest.")
            return wanted.blank
        if wanted.draw:
            return replace(wanted.blank, value=self.text and _entries(self.text, wanted.draw, game))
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
        raise Refused(
            "Give the faces alone, such as 9 2 5.", "Enter has them rolled. 'help' lists the rest."
        )
    return " ".join(map(str, faces))


def _entries(text: str, draw: Draw, game: Locator) -> str:
    """It is refused only for what the one who draws has seen for themselves."""
    known, count = game.views.known_to(Viewer.AUDIENCE), game.paused.wanted.count
    if holder := game.paused.wanted.barred_by:
        raise Refused(
            f"tourney has dealt {holder} hidden cards in this bout, so it must deal these too.",
            "Press Enter. For a real pack, undo that deal, and type everyone's cards.",
        )
    try:
        entries = read_entries_typed(text, draw.source.type.labels, draw.menu)
    except Unreadable as why:
        raise Refused(str(why), "Type what was drawn, or press Enter.") from None
    if len(entries) != count:
        raise Refused(f"That is {len(entries)}, and the draw takes {count}.")
    left = could_be_drawn(known.machine, known.paused or game.paused, draw)
    for entry, copies in Counter(entries).items():
        if copies > left[entry]:
            how_many = f"only {left[entry]}" if left[entry] else "no"
            raise Refused(f"There can be {how_many} {_spoken(entry)} left to draw.")
    return ", ".join(sorted(entries, key=draw.source.type.labels.index))


def _spoken(word: str) -> str:
    return word.replace("_", " ")


def _several(text: str, decision: Decision, options: Sequence[Option]) -> str:
    ways = [option.way for option in options]
    if fold(text) == "all" and form_of(decision) == "some" and "all" not in decision.type.labels:
        text = " ".join(reduce(or_, (Counter(way[0]) for way in ways)).elements())
    try:
        way = read_way(text, vocabularies_of(decision, ways))
    except Unreadable as why:
        raise Refused(str(why)) from None
    if option := next((option for option in options if is_same(option.way, way)), None):
        return option.text
    raise Refused(_why_not(way, decision, ways))


def _why_not(way: Way, decision: Decision, ways: Sequence[Way]) -> str:
    """Names the first part that does not go with those before it."""
    at = next(
        n for n in range(len(way)) if not any(is_same(w[: n + 1], way[: n + 1]) for w in ways)
    )
    left = [other[at] for other in ways if is_same(other[:at], way[:at])]
    names = list(map(_spoken, decision.names))
    if not vocabularies_of(decision)[at].is_list:
        given = [
            f"{name} {_spoken(' '.join(part))}" for name, part in zip(names, way[:at], strict=False)
        ]
        could_be = list(dict.fromkeys(_spoken(word) for (word,) in left))
        could_be[3:-1] = ["…"] if len(could_be) > _MOST_LISTED else could_be[3:-1]
        why = f"{names[at]} must be {series(could_be, 'or')}"
        return sentences(f"with {series(given)}, {why}" if given else why)
    if len(way[at]) not in (sizes := sorted(set(map(len, left)))):
        return (
            f"That is {len(way[at])}, and {names[at]} takes {series(list(map(str, sizes)), 'or')}."
        )
    if spare := Counter(way[at]) - reduce(or_, map(Counter, left)):
        return f"That is more of {_spoken(next(iter(spare)))} than can be chosen."
    return "The rules do not allow those together."


def _on_enter(game: Locator) -> str:
    """Enter takes the choice that was offered, even if a secret would sway the tactic."""
    shown, asked = game.views.known_to(game.by).paused, game.views.of(game.by).prompt
    return shown.wanted.on_enter if shown and asked and not asked.private else ""


def _choice(text: str, decision: Decision, options: Sequence[Option]) -> str:
    if is_several(decision):
        return _several(text, decision, options)
    spellings = {word: option.text for option in options for word in (option.text, *option.also)}
    if text in spellings:
        return spellings[text]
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
