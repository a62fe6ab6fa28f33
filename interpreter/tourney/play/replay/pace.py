"""Where a game stops: which bouts wait for the GM, and who in them is asked for what."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from tourney.model.entrants import Entrant
from tourney.model.expressions import PLAYER
from tourney.play.entries.entry import Entry
from tourney.play.entries.pacing import (
    Ask,
    AskedFor,
    AskGm,
    AutoAll,
    AutoBout,
    AutoRound,
    LookBack,
    Pause,
    SideBySide,
    Skip,
    Watch,
)
from tourney.play.entries.rounds import Round, RoundName
from tourney.play.entries.rulings import Redone, Rerolled, ValueSet


class Stops:
    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self._all = 0
        self._rounds: dict[RoundName | None, int] = {}
        self._bouts: dict[str, tuple[int, bool]] = {}
        """These three hold positions in the journal, so that the latest entry overrides others."""
        self.pauses: list[Pause] = []
        self.side_by_side = False
        self._looked_back_to: RoundName | None = None
        self._too_late: dict[int, set[str]] = {}
        """By the id of each `AskGm`, the bouts that had been begun before it."""
        begun = set[str]()
        for at, entry in enumerate(entries, 1):
            if entry.begins_bout:
                begun.add(entry.bout)
            elif isinstance(entry, Redone):
                begun.discard(entry.bout)
            match entry:
                case AskGm():
                    self._too_late[id(entry)] = set(begun)
                case AutoAll():
                    self._all = at
                case AutoRound():
                    self._rounds[entry.from_round] = at
                case AutoBout():
                    self._bouts[entry.bout] = at, False
                case Redone() | Rerolled():
                    self._bouts[entry.bout] = at, True
                case Pause():
                    self.pauses = [] if entry.off else [*self.pauses, entry]
                case SideBySide():
                    self.side_by_side = True
                case LookBack():
                    self._looked_back_to = entry.from_round
                    self.pauses.append(Pause(from_round=entry.from_round))

    def go_on(self, last: Round, round: Round) -> None:
        """`round` has the next bouts of the `last` one's series, so an `auto round` holds on."""
        self._rounds[round.key] = max(self._played_out(last), self._played_out(round))

    def _played_out(self, round: Round) -> int:
        """The position in the journal of its latest `auto round`, or 0."""
        return max(self._rounds.get(round.key, 0), self._rounds.get(round.number, 0))

    def asks(self, bout: str, round: Round) -> bool:
        """Whether that bout may stop at all."""
        if round.is_called(self._looked_back_to):
            return True
        at, asks = self._bouts.get(bout, (0, True))
        return asks and at >= max(self._all, self._played_out(round))

    def comes_too_late(self, entry: Entry, bout: str) -> bool:
        """Whether, from the start of that bout, it would ask again for dice that have been seen."""
        return bout in self._too_late.get(id(entry), ())

    def waits(self, names: set[str], round: Round) -> bool:
        """Whether a bout among these stops before it begins."""
        in_force = (pause for pause in self.pauses if round.has_reached(pause.from_round))
        return any(not pause.who or pause.who in names for pause in in_force)


class Seating:
    """The contestants in one bout, their current players, and what each is asked for."""

    def __init__(self, seated: Iterable[Entrant], entries: Iterable[Entry] = ()) -> None:
        self.seated = list(seated)
        self.asked = [_usually_asked(entrant.player) for entrant in self.seated]
        self.names: Sequence[str] = [entrant.name for entrant in self.seated]
        self.skipping: dict[str, str] = {}
        """Who is not asked for now, each with the order that they keep to, if any."""
        self.watched = False
        """Whether the bout stops before each step that has a roll or a choice."""
        self._gm_rolls = False
        for entry in entries:
            self.take(entry)

    def take(self, entry: Entry) -> None:
        match entry:
            case Ask(who=""):
                self.asked = [
                    AskedFor.CHOICES if each is AskedFor.EVERYTHING else each for each in self.asked
                ]
            case Ask():
                self.asked[self.names.index(entry.who)] = entry.asked_for
            case ValueSet() if entry.name == PLAYER:
                seat = self.names.index(entry.who)
                self.seated[seat] = replace(self.seated[seat], player=entry.value)
                self.asked[seat] = _usually_asked(entry.value)
            case Skip():
                self.skipping[entry.who] = entry.order
            case AskGm():
                self._gm_rolls = not entry.off
            case Watch():
                self.watched = True

    def asks(self, seat: int, rolls: bool = False) -> bool:
        asked = self.asked[seat]
        return asked is AskedFor.EVERYTHING or (asked is AskedFor.CHOICES and not rolls)

    @property
    def asks_gm(self) -> bool:
        """Whether the GM types their own dice. A bout that fights itself does not stop for them."""
        return self._gm_rolls and (self.attended or self.watched) and "" not in self.skipping

    @property
    def attended(self) -> bool:
        return set(self.asked) != {AskedFor.NOTHING}


def _usually_asked(player: str) -> AskedFor:
    return AskedFor.EVERYTHING if player else AskedFor.NOTHING
