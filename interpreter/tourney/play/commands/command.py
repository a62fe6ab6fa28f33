"""What every command is. Its help and its form are made from its fields.

    @dataclass(frozen=True, kw_only=True)
    class Reinstate(RulingCommand):
        verb, help = "reinstate", "Let one who is out back in"
        form = Form("reinstate", FormGroup.ENTRANT, "Reinstate")

        who: str = blank("Who", PickList.ENTRANTS, usage="NAME")

That is `reinstate NAME` in the terminal's help, and a form with one list to pick from. The typed
line `reinstate job` and the form both make `Reinstate(who="job")`, with the text as it was given.
Its `validate` then finds who is meant, and gives the entry for the journal or raises `Refused`.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import Enum, StrEnum
from typing import Any, ClassVar, NamedTuple, Self

from tourney.engine.tournament.formats.single_bout import is_single_bout
from tourney.model.ruleset import Ruleset
from tourney.play.commands.locator import Locator
from tourney.play.entries.entry import Entry
from tourney.play.entries.rulings import Ruling
from tourney.problems import Refused

REOPENS = "Only the bouts that depended on it are reopened."


class PickList(StrEnum):
    """The list that a form's blank is chosen from."""

    TYPED = ""
    SEATED = "seated"
    ENTRANTS = "entrants"
    EVERYONE = "everyone"
    """The entrants, with those of a festival's other contests."""
    CONTESTS = "contests"
    SIDES = "sides"
    NUMBERS = "numbers"
    ROLLS = "rolls"
    THROWS = "throws"
    COUNTERS = "counters"
    CARRIED = "carried"
    COLUMNS = "columns"
    TACTICS = "tactics"
    ASKING = "asking"


class FormGroup(Enum):
    """Where a form is offered: its menu, and its heading there."""

    IN_BOUT = "Rulings", "In this bout"
    ENTRANT = "Rulings", "An entrant"
    BOUT_OVER = "Rulings", "A bout that is over"
    PACE = "Pace", ""
    LOOK_UP = "Look up", ""


class Form(NamedTuple):
    name: str
    group: FormGroup
    label: str
    about: str = ""


class Blank(NamedTuple):
    label: str
    """Its label in a form. With none, the field is only typed in the terminal."""
    among: PickList = PickList.TYPED
    example: str = ""
    optional: bool = False
    usage: str = ""
    """What stands for it in the terminal's help."""

    @property
    def may_be_left_untyped(self) -> bool:
        """As in any usage line, square brackets mark what is optional."""
        return self.usage.startswith("[")


IN_BOUT = Blank("", usage="[in BOUT]")


def in_bout() -> str:
    """Declares the field `bout`, for a command that may end with `in 3` to mean an earlier bout."""
    return field(default="", metadata={"blank": IN_BOUT})


def blank(
    label: str = "",
    among: PickList = PickList.TYPED,
    *,
    example: str = "",
    optional: bool = False,
    usage: str = "",
) -> str:
    """Declares a field of a command."""
    return field(default="", metadata={"blank": Blank(label, among, example, optional, usage)})


@dataclass(frozen=True, kw_only=True)
class Command:
    verb: ClassVar[str] = ""
    """How it begins when it is typed. A class with no `verb` of its own is only a form."""
    also: ClassVar[tuple[str, ...]] = ()
    help: ClassVar[str] = ""
    form: ClassVar[Form | None] = None
    for_players: ClassVar[bool] = False
    """Whether a player may give it, for their own contestants."""
    needs_tournament: ClassVar[bool] = False
    """Whether it is refused, and left out of the help and the forms, in a single bout."""

    @classmethod
    def parse(cls, text: str, game: Locator) -> "Command | None":
        """Reads the text after the verb. None if that is not of the right shape.

        Unless a class says otherwise, the text is its first field.
        """
        if names := [name for name, each in cls._blanks().items() if each.usage]:
            given: dict[str, Any] = {names[0]: text}
            return cls(**given) if text or cls._blanks()[names[0]].may_be_left_untyped else None
        return None if text else cls()

    def validate(self, game: Locator) -> "Entry | Query":
        """Makes the command's entry, placed in the game. Raises Refused if it cannot."""
        raise NotImplementedError

    @classmethod
    def usage(cls) -> str:
        return " ".join([cls.verb, *(each.usage for each in cls._blanks().values() if each.usage)])

    @classmethod
    def help_for(cls, rules: Ruleset) -> str:
        return cls.help

    @classmethod
    def blanks(cls, rules: Ruleset) -> dict[str, Blank]:
        """The blanks of its form, by name. A bout's number comes first."""
        labelled = ((name, each) for name, each in cls._blanks().items() if each.label)
        return dict(sorted(labelled, key=lambda pair: pair[0] != "bout"))

    @classmethod
    def fits(cls, rules: Ruleset) -> bool:
        """Whether it can be given in a game under these rules."""
        return not (cls.needs_tournament and is_single_bout(rules))

    @classmethod
    def is_offered(cls, rules: Ruleset) -> bool:
        """Whether its form is of any use under these rules."""
        return True

    @classmethod
    def filled_in(cls, values: Mapping[str, str], rules: Ruleset) -> Self:
        """`values` has the text of each of the form's blanks."""
        given: dict[str, Any] = dict(values)
        return cls(**given)

    @classmethod
    def _blanks(cls) -> dict[str, Blank]:
        return {each.name: each.metadata["blank"] for each in fields(cls) if each.metadata}


class Query(Command):
    """A command that changes nothing. Validating it puts in the full names of those it is about."""

    for_players = True

    def validate(self, game: Locator) -> "Query":
        return self


@dataclass(frozen=True, kw_only=True)
class RulingCommand(Command):
    """It may end with a note, and begin with `secretly`."""

    note_blank: ClassVar[Blank] = Blank("Why", optional=True)

    note: str = ""
    secret: bool = False

    @classmethod
    def parse(cls, text: str, game: Locator) -> Self | None:
        words, _, note = (part.strip() for part in text.partition(": " if ": " in text else ":"))
        numbered = re.fullmatch(r"(.*?)\s+in\s+(?:bout\s+)?#?([0-9]{1,9})", words, re.IGNORECASE)
        if numbered and IN_BOUT not in cls._blanks().values():
            raise Refused(f"'{cls.verb}' takes no bout number.")
        more: dict[str, Any] = {"note": note} | ({"bout": numbered[2]} if numbered else {})
        command = cls.parse_words(numbered[1] if numbered else words, game)
        return command and replace(command, **more)

    @classmethod
    def parse_words(cls, text: str, game: Locator) -> Self | None:
        """Reads the text, once its note and any `in BOUT` have been taken off."""
        command = super().parse(text, game)
        return command if isinstance(command, cls) else None

    def validate(self, game: Locator) -> Entry:
        return replace(self.ruling(game), note=self.note, secret=self.secret)

    def ruling(self, game: Locator) -> Ruling:
        raise NotImplementedError


def misread(command: type[Command]) -> Refused:
    noted = ": a note" if issubclass(command, RulingCommand) else ""
    return Refused(advice=f"Type it as: {command.usage()}{noted}")
