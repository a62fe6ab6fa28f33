"""Which of a journal's entries still count."""

from collections.abc import Iterable

from tourney.play.entries.answers import BestChoice, Undo
from tourney.play.entries.entry import Entry
from tourney.play.entries.rulings import Redone


def standing(entries: Iterable[Entry]) -> list[Entry]:
    """The entries that have not been undone."""
    kept: list[Entry] = []
    for entry in entries:
        if isinstance(entry, Undo):
            while kept and isinstance(kept.pop(), BestChoice):
                pass
        else:
            kept.append(entry)
    return kept


def by_bout(entries: Iterable[Entry]) -> dict[str, list[Entry]]:
    """Each bout's entries, from its latest `redo` on."""
    bouts: dict[str, list[Entry]] = {}
    for entry in entries:
        own = bouts.setdefault(entry.bout, [])
        if isinstance(entry, Redone):
            own.clear()
        own.append(entry)
    return bouts
