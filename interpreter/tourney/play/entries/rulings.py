"""The GM's rulings: what each does to a bout, and how it is told."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from typing import Any, ClassVar

from tourney.engine.columns.batch import HOW, LEFT, OUT, WON
from tourney.engine.instructions.changes import Add, Set
from tourney.model.actions import Ending
from tourney.model.expressions import PLAYER, TACTIC
from tourney.model.list_actions import Holder
from tourney.model.ruleset import Ruleset
from tourney.play.entries.entry import END, FORMAT, Entry, Recorded, saved_as, saved_word
from tourney.play.entries.ruled_bout import RuledBout
from tourney.spelling import counted

SheetRow = tuple[tuple[str, str], ...]


class Quirk(Enum):
    """A way in which a ruling in an older save worked differently, and so still does."""

    COLUMN_ALONE = auto()
    """A changed column leaves alone the values that were worked out from it."""
    FORFEIT_WAITS = auto()
    """A player's bout waits its turn, even if somebody in it has left."""
    LOST_ON_REROLL = auto()
    """What was added to a roll, or its advantage, is lost if the rules reroll it."""
    SPENT_ON_OTHERWISE = auto()
    """A modifier is used up by a step's `otherwise`, even for one who takes the step."""
    OWN_THROW_ONLY = auto()
    """It does not reach a shared roll that another contestant throws."""
    ASKS_ONE_THROW = auto()
    """With a secret advantage, a player types one throw even if the rules ask for two."""
    REROLL_ASKS_ALL = auto()
    """A secret reroll of a hidden roll has everyone's later choices asked for again."""


class Keep(StrEnum):
    """Which of two throws counts."""

    HIGHER = "higher"
    LOWER = "lower"


@dataclass(frozen=True, kw_only=True)
class Ruling(Recorded):
    is_carried_out = True

    quirks: frozenset[Quirk] = saved_as("", frozenset())

    @property
    def changes_a_figure(self) -> bool:
        """Whether it changes a number, a column or a tactic, and settles no result by itself.

        If it does and is secret, the players' game goes on as if it had not been given.
        """
        return True

    def data(self) -> dict[str, Any]:
        return super().data() | {"format": FORMAT}


class VisibleRuling(Ruling):
    """One whose effect cannot be hidden, such as who wins. If it is secret, it is only not told."""

    @property
    def changes_a_figure(self) -> bool:
        return False


class NamedWinner(VisibleRuling):
    kind = "winner"

    def apply(self, bout: RuledBout) -> None:
        bout.let_back_in()
        bout.clear_result()
        bout.end(Ending("win", "" if self.secret else "by the GM's ruling"))

    def told(self) -> str:
        return f"{self.who} is named the winner"


class Failed(VisibleRuling):
    """Its `who` is any member of the party."""

    kind = "fail"

    def apply(self, bout: RuledBout) -> None:
        columns = bout.batch.columns
        columns[WON], bout.seats = columns[WON] & False, bout.batch.full(columns[LEFT] == 0)
        bout.end(Ending("lose", "" if self.secret else "by the GM's ruling"))

    def told(self) -> str:
        return "the challenge fails"


class Yielded(VisibleRuling):
    kind = "yield"

    def apply(self, bout: RuledBout) -> None:
        bout.end(Ending("lose", "yielded"))

    def told(self) -> str:
        return f"{self.who} yields"


@dataclass(frozen=True, kw_only=True)
class Leaving(VisibleRuling):
    reason: ClassVar[str]

    stage: str = saved_as("what", "")
    """If they leave at a cut, the stage that ends there."""

    def apply(self, bout: RuledBout) -> None:
        if self.step == END and bout.pardoned:
            bout.leave_afterwards(self.reason)
        else:
            bout.end(Ending("out", self.reason))


class Disqualified(Leaving):
    kind, reason = "disqualify", "disqualified"

    def told(self) -> str:
        return f"{self.who} is disqualified"


@dataclass(frozen=True, kw_only=True)
class Withdrawn(Leaving):
    kind, reason = "withdraw", "withdrawn"

    leaves_nobody: bool = saved_word("value", "last")
    """Whether nobody is left to go through from their bout, which then has no winner."""
    all_contests: bool = False
    """Whether they leave a festival's later contests too."""

    def apply(self, bout: RuledBout) -> None:
        if self.leaves_nobody:
            columns = bout.batch.columns
            bout.seats = bout.seats | ((columns[OUT] > 0) & (columns[LEFT] == 0))
        if self.step == END and not self.leaves_nobody:
            bout.leave_afterwards(self.reason)
        else:
            bout.end(Ending("out", self.reason))

    def told(self) -> str:
        return f"{self.who} withdraws{' from every contest' if self.all_contests else ''}"


class WithdrawnFromLater(VisibleRuling):
    """For one who has no bout left in the contest under way, and so keeps their place in it."""

    kind = "withdraw later"
    is_carried_out = False

    def told(self) -> str:
        return f"{self.who} withdraws from the contests still to come"


@dataclass(frozen=True, kw_only=True)
class Reinstated(VisibleRuling):
    kind = "reinstate"

    stage: str = saved_as("what", "")
    """If they left at a cut, the stage that ends there."""

    def apply(self, bout: RuledBout) -> None:
        bout.let_back_in()
        bout.put(HOW, "put out, and reinstated")

    def told(self) -> str:
        return f"{self.who} is reinstated"


def pardons(entries: Iterable[Entry]) -> list[tuple[Leaving, Reinstated]]:
    """Each ruling that put someone out of one bout, with the reinstatement that followed it."""
    gone, found = dict[str, list[Leaving]](), []
    for entry in entries:
        if isinstance(entry, Leaving):
            gone.setdefault(entry.who, []).append(entry)
        elif isinstance(entry, Reinstated) and gone.get(entry.who):
            found.append((gone[entry.who].pop(0), entry))
    return found


@dataclass(frozen=True, kw_only=True)
class FigureRuling(Ruling):
    name: str = saved_as("what", "")
    """The column, counter, value or roll that it is about."""
    unseen: bool = False
    """Whether that is a secret counter or a pack, so that all are told only that it changed."""
    shared: str = ""
    """For a counter that is not `who`'s alone: "bout" or "team"."""

    @property
    def changes_a_figure(self) -> bool:
        return self.name != PLAYER

    @property
    def figure(self) -> str:
        """`Ann's points`, or `The shared water`."""
        whose = {"": f"{self.who}'s", "team": f"{self.who}'s team's", "bout": "The shared"}
        return f"{whose[self.shared]} {self.spoken_name}"

    @property
    def spoken_name(self) -> str:
        built_in = {str(key): key.source for key in (PLAYER, TACTIC)}
        return built_in.get(self.name, self.name).replace("_", " ")


@dataclass(frozen=True, kw_only=True)
class ValueSet(FigureRuling):
    """Its `name` may also be `PLAYER` or `TACTIC`."""

    kind = "set"

    value: str = ""

    def lasts(self, rules: Ruleset) -> bool:
        return self.name in (PLAYER, TACTIC) or self.name in rules.columns.by_key

    def apply(self, bout: RuledBout) -> None:
        if self.lasts(bout.rules):
            bout.set_column(self.name, self.value)
        else:
            bout.change(Set, self.name, self.value)

    def told(self) -> str:
        if self.name == PLAYER:
            return f"{self.who} is played by {self.value or 'the GM'}"
        if self.unseen:
            return f"{self.figure} is changed"
        return f"{self.figure} is set to {_spoken(self.value)}"


def _spoken(value: str) -> str:
    """An empty list is saved as a lone comma."""
    return "nothing" if value == "," else value.replace("_", " ")


@dataclass(frozen=True, kw_only=True)
class ValueAdded(FigureRuling):
    kind = "add"

    amount: str = saved_as("value", "")

    def apply(self, bout: RuledBout) -> None:
        bout.change(Add, self.name, self.amount)

    def told(self) -> str:
        if self.unseen:
            return f"{self.figure} is changed"
        if self.shared:
            return f"{self.figure} gets {_signed(self.amount)}"
        return f"{self.who} gets {_signed(self.amount)} {self.spoken_name}"


@dataclass(frozen=True, kw_only=True)
class EntriesAdded(FigureRuling):
    kind = "put"
    away: ClassVar[bool] = False

    entries: tuple[str, ...] = saved_as("value", (), ", ".join, lambda t: tuple(t.split(", ")))

    def apply(self, bout: RuledBout) -> None:
        if counter := bout.rules.counters.get(self.name):
            holder = Holder(self.name, shared=counter.shared)
            bout.move(holder, counter.type, self.entries, self.away)

    def told(self) -> str:
        listed = ", ".join(self.entries).replace("_", " ")
        what = counted(len(self.entries), "entry") if self.unseen else listed
        return f"{self.figure} {'loses' if self.away else 'gains'} {what}"


class EntriesTakenAway(EntriesAdded):
    kind, away = "take away", True


class RollRuling(FigureRuling):
    """It waits for a roll or a value that is still to come: see `replay/held_rulings.py`."""


@dataclass(frozen=True, kw_only=True)
class RollModifier(RollRuling):
    kind = "modifier"

    amount: str = saved_as("value", "")
    """A number, or dice."""

    def told(self) -> str:
        return f"{self.who} gets {_signed(self.amount)} to {self.spoken_name}"

    def as_asked(self) -> str:
        """For whoever rolls its dice: `Bane (-d4 to attack)`."""
        what = f"{_signed(self.amount)} to {self.spoken_name}"
        return f"{self.note} ({what})" if self.note else what


def _signed(amount: str) -> str:
    return amount if amount.startswith("-") else f"+{amount}"


@dataclass(frozen=True, kw_only=True)
class ThrowTwice(RollRuling):
    """With no `name`, it is for their next roll."""

    usual: ClassVar[Keep]
    """The throw that is kept where a high roll is good."""

    keep: Keep | None = saved_as("value", None, str, Keep)

    @property
    def kept(self) -> Keep:
        return self.keep or self.usual

    @property
    def favours_low(self) -> bool:
        return self.kept is not self.usual

    def told(self) -> str:
        how = f", keeping the {self.kept}" if self.favours_low else ""
        return f"{self.who} has {self.kind} on {self.spoken_name or 'their next roll'}{how}"


class Advantage(ThrowTwice):
    kind, usual = "advantage", Keep.HIGHER


class Disadvantage(ThrowTwice):
    kind, usual = "disadvantage", Keep.LOWER


class Rerolled(VisibleRuling):
    """The dice of its `spot` fall afresh, and what was typed for them is forgotten."""

    kind = "reroll"
    is_carried_out = False

    def told(self) -> str:
        return f"{self.who} rolls {self.step.replace('_', ' ')} again"


@dataclass(frozen=True, kw_only=True)
class Redone(VisibleRuling):
    """Its bout's earlier entries are forgotten."""

    kind = "redo"
    is_carried_out = False

    title: str = saved_as("what", "")
    """What the bout was called at the time, such as `bout 4`."""

    def told(self) -> str:
        return f"{self.title} is fought again"


@dataclass(frozen=True, kw_only=True)
class DrawnTogether(VisibleRuling):
    kind = "meet"
    is_carried_out = False

    stage: str = saved_as("what", "")
    rival: str = saved_as("value", "")

    def told(self) -> str:
        return f"{self.who} is drawn against {self.rival} in {self.stage.replace('_', ' ')}"


@dataclass(frozen=True, kw_only=True)
class LateEntry(VisibleRuling):
    kind = "enter"
    is_carried_out = False

    stage: str = saved_as("what", "")
    after_round: int = saved_as("number", 0)
    """The round of the stage that was under way. It is 0 if they are in the stage's draw."""
    rows: tuple[SheetRow, ...] = saved_as(
        "rows",
        (),
        lambda rows: [dict(row) for row in rows],
        lambda rows: tuple(tuple(row.items()) for row in rows),
    )
    """Each late entrant, with the columns that were given."""
    one_contest: bool = False
    """Whether they stay out of a festival's later contests."""

    def told(self) -> str:
        return f"{self.who} enters late, in {self.stage.replace('_', ' ')}"
