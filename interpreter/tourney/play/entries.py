"""One thing that was typed at the table. `schemas/save.schema.json` describes each kind."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any

FORMAT = 3
"""Of a save. Earlier formats are read too, and replay by the meanings that they had."""
ANSWERS = ("roll", "choice")
BEST = "best"
"""A choice of the tactic `best`. It is saved because another solver may break ties differently."""
END = "@end"
"""In place of a step: once the bout's steps are over, and before it is judged."""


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

    @property
    def spot(self) -> tuple[str, tuple[int, ...]]:
        return self.step, self.counts

    def data(self) -> dict[str, Any]:
        blank = asdict(Entry(""))
        return {key: value for key, value in asdict(self).items() if value != blank[key]}

    @classmethod
    def of(cls, data: dict[str, Any]) -> "Entry":
        return replace(cls(**data), counts=tuple(data.get("counts", ())))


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


def asking(entries: Iterable[Entry]) -> tuple[bool, dict[str, bool]]:
    """Whether players are asked for their dice and choices, and the bouts where that differs."""
    usually, bouts = True, dict[str, bool]()
    for entry in entries:
        if entry.kind == "auto all":
            usually, bouts = False, {}
        elif entry.kind in ("auto", "redo", "reroll"):
            bouts[entry.bout] = entry.kind != "auto"
    return usually, bouts
