"""A festival as a function of its set-up and its entries: each contest is replayed in turn."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from copy import copy
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from tourney.engine.referee.festivals import as_entered, begun
from tourney.model.entrants import Entrant
from tourney.model.festivals import Contest, Festival
from tourney.play.entries.entry import Entry
from tourney.play.entries.history import standing
from tourney.play.entries.pacing import AutoAll, Pause
from tourney.play.entries.ruled_bout import PLACE, field_for
from tourney.play.entries.rulings import LateEntry, ValueSet
from tourney.play.replay.contest_replay import Replayer
from tourney.play.replay.position import Position
from tourney.play.replay.roster_rows import entrants_of
from tourney.problems import TourneyError


class _Replayed(NamedTuple):
    game: Replayer
    entries: tuple[list[Entry], list[Entry]]
    position: Position


class FestivalReplayer:
    def __init__(self, festival: Festival, entrants: Sequence[Entrant], seed: int) -> None:
        self.start = begun(festival, entrants, seed)
        self._latest: dict[Contest, _Replayed] = {}

    def replay(self, journal: Sequence[Entry], inherited: Sequence[Entry] = ()) -> Position:
        record, kept, reached = self.start, standing(journal), list[Position]()
        for contest in record.festival.contests:
            entrants, last = record.entering(contest), self._latest.get(contest)
            last = last if last and last.game.start.roster == entrants else None
            try:
                seed, read = record.seed_for(contest), partial(self._arriving, contest)
                game = last.game if last else Replayer(contest.rules, entrants, seed, read)
            except TourneyError as refusal:
                reached[-1].festival = record = record.without(contest, refusal)
                continue
            own = (e for e in kept if e.contest == contest.name or isinstance(e, AutoAll))
            entries = (
                [replace(e, contest="") for e in own],
                [*inherited, *_holding(reached, contest)],
            )
            if not last or last.entries != entries:
                last = self._latest[contest] = _Replayed(game, entries, game.replay(*entries))
            arrivals = (entry for entry in entries[0] if isinstance(entry, LateEntry))
            if late := [entrant for entry in arrivals for entrant in self._late(entry)]:
                record = record.joined(late, contest)
            position, record = copy(last.position), record.after(contest, last.position.record)
            position.contest, position.festival, position.earlier = contest, record, (*reached,)
            solved = (replace(entry, contest=contest.name) for entry in position.solved)
            position.solved = (*(reached[-1].solved if reached else ()), *solved)
            reached.append(position)
            if position.paused:
                break
        return reached[-1]

    def _late(self, entry: LateEntry) -> list[Entrant]:
        return entrants_of(map(dict, entry.rows), self.start.festival.columns, PLACE)

    def _arriving(self, contest: Contest, entry: LateEntry) -> list[Entrant]:
        late, names = self._late(entry), contest.rules.columns.counters
        return [
            replace(own, counters={n: v for n, v in whole.counters.items() if n in names})
            for own, whole in zip(as_entered(contest, late), late, strict=True)
        ]


def _holding(earlier: Sequence[Position], contest: Contest) -> Iterator[Entry]:
    """What was said to last in earlier contests, as far as this one's rules can take it."""
    for position in earlier:
        for entry in position.entries:
            lasts = entry.lasts(position.game.rules) and entry.lasts(contest.rules)
            if isinstance(entry, Pause) or (lasts and _fits(entry, contest)):
                yield replace(entry, bout="", step="", counts=(), from_round=0)


def _fits(entry: Entry, contest: Contest) -> bool:
    """A column may have another range there, and a tactic may be unknown."""
    if not isinstance(entry, ValueSet):
        return True
    with suppress(TourneyError):
        if field := field_for(contest.rules, entry.name):
            field.read(entry.value, PLACE)
            return True
    return False
