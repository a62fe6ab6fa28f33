"""Where a game stops: which bouts wait for the GM, and who in them is asked for what."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tourney.model.entrants import Entrant
from tourney.model.expressions import PLAYER
from tourney.play.entries.entry import Entry

EVERYTHING, CHOICES, NOTHING = "everything", "choices", "nothing"
SIDE_BY_SIDE = Entry("side by side")
"""Begins all the bouts of a round together. It changes no result, and is never saved."""


class Stops:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._all = 0
        self._rounds: dict[int, int] = {}
        self._bouts: dict[str, tuple[int, bool]] = {}
        """Each of these goes by its place among the entries, so that the latest word holds."""
        self.pauses: list[Entry] = []
        self.side_by_side = False
        for at, entry in enumerate(entries, 1):
            if entry.kind == "auto all":
                self._all = at
            elif entry.kind == "auto round":
                self._rounds[entry.from_round] = at
            elif entry.kind in ("auto", "redo", "reroll"):
                self._bouts[entry.bout] = at, entry.kind != "auto"
            elif entry.kind == "pause":
                self.pauses = [] if entry.value == "off" else [*self.pauses, entry]
            elif entry is SIDE_BY_SIDE:
                self.side_by_side = True

    def asks(self, bout: str, round: int) -> bool:
        """Whether that bout may stop at all."""
        at, asks = self._bouts.get(bout, (0, True))
        return asks and at >= max(self._all, self._rounds.get(round, 0))

    def waits(self, names: set[str], round: int) -> bool:
        """Whether a bout among these stops before it begins."""
        return any(e.from_round <= round and (not e.who or e.who in names) for e in self.pauses)


class Seating:
    """Those in one bout, with who plays each as of now, and what each is asked for."""

    def __init__(self, seated: Iterable[Entrant], entries: Iterable[Entry] = ()) -> None:
        self.seated = list(seated)
        self.asked = [EVERYTHING if entrant.player else NOTHING for entrant in self.seated]
        self.names: Sequence[str] = [entrant.name for entrant in self.seated]
        for entry in entries:
            self.take(entry)

    def take(self, entry: Entry) -> None:
        if entry.kind == "ask" and not entry.who:
            self.asked = [CHOICES if each == EVERYTHING else each for each in self.asked]
        elif entry.kind == "ask":
            self.asked[self.names.index(entry.who)] = entry.value
        elif entry.kind == "set" and entry.what == PLAYER:
            seat = self.names.index(entry.who)
            self.seated[seat] = replace(self.seated[seat], player=entry.value)
            self.asked[seat] = EVERYTHING if entry.value else NOTHING

    def asks(self, seat: int, rolls: bool = False) -> bool:
        return self.asked[seat] == EVERYTHING or (self.asked[seat] == CHOICES and not rolls)

    @property
    def attended(self) -> bool:
        return set(self.asked) != {NOTHING}
