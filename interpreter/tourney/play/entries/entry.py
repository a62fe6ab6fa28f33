"""One thing that was typed at the table. `schemas/save.schema.json` describes each kind."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import Any

FORMAT = 4
"""Of a save. `migrations` reads the earlier ones."""
ANSWERS = ("roll", "choice")
GO = "go"
"""Leave to go on, where the game had stopped only to be watched."""
PLAYED = (*ANSWERS, GO, "watch", "skip", "auto")
"""Those that show that a bout has been begun."""
BEST = "best"
"""A choice of the tactic `best`. It is saved because another solver may break ties differently."""
END = "@end"
"""In place of a step: once the bout's steps are over, and before it is judged."""
CUT = "@cut"
"""In place of a step: between the last bout of the stage `what`, and the next stage."""
HIGHER, LOWER = "higher", "lower"
"""Which of two throws an advantage or a disadvantage keeps."""
_RULINGS = (
    *("winner", "yield", "disqualify", "withdraw", "reinstate", "set", "add", "modifier"),
    *("advantage", "disadvantage", "reroll", "redo", "meet", "enter"),
)

Spot = tuple[str, tuple[int, ...]]
"""A step, and the iteration of each loop around it."""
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


@dataclass(frozen=True)
class Entry:
    kind: str
    bout: str = ""
    """The bout's dice key in hex. It stays the same when other bouts are corrected."""
    step: str = ""
    counts: tuple[int, ...] = ()
    """The iteration of each loop around the step."""
    who: str = ""
    number: int = 0
    """Which of the contestant's rolls at this step it is."""
    what: str = ""
    value: str = ""
    """As it would be typed. For a roll or a choice, empty means that Enter was pressed."""
    from_round: int = -1
    """For a ruling that waits for its contestant's next bout, the first round that may be."""
    note: str = ""
    contest: str = ""
    """In a festival, the contest that it was typed in."""
    secret: bool = False
    rows: tuple[SheetRow, ...] = ()
    """Those who enter late."""
    quirks: frozenset[Quirk] = frozenset()

    @property
    def is_ruling(self) -> bool:
        return self.kind in _RULINGS

    @property
    def favours_low(self) -> bool:
        """Whether it is an advantage or a disadvantage on a roll where low is good."""
        return (self.kind, self.value) in (("advantage", LOWER), ("disadvantage", HIGHER))

    @property
    def spot(self) -> Spot:
        return self.step, self.counts

    @property
    def orders(self) -> tuple[str, ...]:
        return tuple(filter(None, self.value.split(", ")))

    def data(self) -> dict[str, Any]:
        blank = vars(Entry(""))
        given = {key: value for key, value in vars(self).items() if value != blank[key]}
        given |= {"format": FORMAT} if self.is_ruling else {}
        return given | ({"rows": list(map(dict, self.rows))} if self.rows else {})

    @classmethod
    def of(cls, data: dict[str, Any]) -> "Entry":
        rows = tuple(tuple(row.items()) for row in data.get("rows", ()))
        known = {key: value for key, value in data.items() if key != "format"}
        return replace(cls(**known), counts=tuple(data.get("counts", ())), rows=rows)


def standing(entries: Iterable[Entry]) -> list[Entry]:
    """The entries that have not been undone."""
    kept: list[Entry] = []
    for entry in entries:
        if entry.kind == "undo":
            while kept and kept.pop().kind == BEST:
                pass
        else:
            kept.append(entry)
    return kept


def by_bout(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Each bout's entries, from its latest `redo` on."""
    bouts: dict[str, list[Entry]] = {}
    for entry in entries:
        own = bouts.setdefault(entry.bout, [])
        if entry.kind == "redo":
            own.clear()
        own.append(entry)
    return bouts
