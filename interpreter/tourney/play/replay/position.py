"""Where a game stands, and the rulings that brought it there."""

from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

from tourney.engine.referee.bouts import Referee, legs_of
from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.referee.festivals import FestivalRecord
from tourney.engine.tournament.records import Bout, Fixture, Result
from tourney.model.entrants import Entrant
from tourney.model.expressions import PLAYER, TACTIC
from tourney.model.festivals import Contest
from tourney.model.fields import Field
from tourney.model.stages import Stage
from tourney.play.entries.entry import Entry, Recorded
from tourney.play.entries.history import by_bout
from tourney.play.entries.pacing import AutoRound
from tourney.play.entries.rounds import BEFORE_THE_FIRST, Round
from tourney.play.entries.ruled_bout import PLACE
from tourney.play.entries.rulings import (
    Reinstated,
    Ruling,
    ValueSet,
    Withdrawn,
    WithdrawnFromLater,
)
from tourney.play.replay.bout_replay import Paused, name_of
from tourney.play.replay.live_field import LiveField
from tourney.play.replay.live_machine import LiveMachine


@dataclass
class Position:
    game: LiveField
    referee: Referee
    machine: LiveMachine
    """The machine of the latest stage to begin."""
    entries: list[Entry]
    inherited: Sequence[Entry] = ()
    """What holds from the set-up, or from a festival's earlier contests."""
    bouts: list[Bout] = field(default_factory=list)
    """The finished bouts, in the order of their numbers."""
    numbers: dict[Fixture, int] = field(default_factory=dict)
    """Each bout is given its number as its round is drawn."""
    drawn_in: dict[Fixture, Round] = field(default_factory=dict)
    stage: tuple[Stage, Sequence[str]] | None = None
    """The latest stage to begin, and its field."""
    round: Round = BEFORE_THE_FIRST
    """The latest to be drawn."""
    fixtures: list[Fixture] = field(default_factory=list)
    """All the bouts of the round that is waiting."""
    coming: list[Fixture] = field(default_factory=list)
    """The `fixtures` that are not over. The first is being fought."""
    open: dict[Fixture, Paused] = field(default_factory=dict)
    """The bouts in `coming` that have been started, and are waiting for an entry."""
    solved: Sequence[Entry] = ()
    """The choices of `best` that are to be added to the journal."""
    record: TournamentRecord = field(init=False)
    """This contest as far as it has come, in the form that `run` gives."""
    whole: FestivalRecord = field(init=False)
    """The whole game up to here. The rest of the position is that of one contest."""
    earlier: Sequence["Position"] = ()
    """Where each earlier contest ended."""

    @property
    def festival(self) -> FestivalRecord | None:
        """The whole game, if it is to be presented as a festival."""
        return None if self.whole.lone else self.whole

    @property
    def contest(self) -> Contest | None:
        """Which of a festival's contests this is."""
        return None if self.whole.lone else list(self.whole.records)[-1]

    @cached_property
    def rounds(self) -> dict[Fixture, int]:
        """The number of each bout's round."""
        return {fixture: round.number for fixture, round in self.drawn_in.items()}

    @property
    def paused(self) -> Paused | None:
        return self.open[self.coming[0]] if self.coming else None

    @property
    def pauses(self) -> list[tuple[Fixture, Paused]]:
        """Every bout that waits, each pair of a team's among them."""
        return [(f, each) for f, first in self.open.items() for each in (first, *first.beside)]

    def at(self, fixture: Fixture, paused: Paused) -> "Position":
        """The same game, with that as the bout and the question that are up now."""
        there, others = copy(self), (p for f, p in self.pauses if f == fixture)
        beside = [other for other in others if other.bout != paused.bout]
        there.coming = [fixture, *(other for other in self.coming if other != fixture)]
        there.open = self.open | {fixture: replace(paused, beside=beside)}
        return there

    @property
    def latest(self) -> Entry | None:
        """The entry that an undo would take back."""
        return next((p.entries[-1] for p in (self, *self.earlier[::-1]) if p.entries), None)

    def played(self) -> set[Fixture]:
        """The bouts that had a player or an entry, or were in a round handed over with `auto`."""
        begun = {entry.bout for entry in self.entries if entry.begins_bout}
        rounds = {entry.from_round for entry in self.entries if isinstance(entry, AutoRound)}
        players = self.game.players | {self.game.sides[e.name] for e in self.entrants() if e.player}
        over = (bout.fixture for bout in self.bouts)
        followed = {
            fixture
            for fixture in over
            if any(map(self.drawn_in[fixture].is_called, rounds))
            or players & {*fixture.contestants}
        }
        entered = {fixture for name, fixture in self.fixtures_by_leg().items() if name in begun}
        return followed | entered

    def fixtures_by_leg(self) -> dict[str, Fixture]:
        return self._fought | {paused.bout: f for f, paused in self.pauses}

    @cached_property
    def _fought(self) -> dict[str, Fixture]:
        return {name: bout.fixture for bout in self.bouts for name in bouts_in(bout)}

    @cached_property
    def deciding(self) -> Mapping[Fixture, Result]:
        """Results from which the formats would make this same draw again."""
        return {bout.fixture: bout.result for bout in self.bouts}

    @cached_property
    def standing(self) -> object:
        """All that the tables of results are drawn up from."""
        earlier = [each.standing for each in self.earlier]
        carried = self.referee.arena.lasting()
        ruled = [entry for entry in self.entries if isinstance(entry, Ruling)]
        return earlier, self.contest, self.game.field, results(self), self.fixtures, carried, ruled

    def entrants(self, columns: bool = True) -> list[Entrant]:
        """The field with each one's player, tactic and `columns` as the GM has last set them."""
        changed = self.game.rules.columns.by_key if columns else {}
        return recast(self.game.field, (*self.inherited, *self.entries), changed)

    def roster(self) -> list[Entrant]:
        """Everyone who was entered, with each one's player and tactic as they are now."""
        entries = (entry for each in (*self.earlier, self) for entry in each.entries)
        return recast(self.whole.roster, entries, {})

    def with_columns_set(self, entrants: list[Entrant]) -> list[Entrant]:
        """With every change of a roster column, in this contest or an earlier one."""
        for each in (*self.earlier, self):
            columns = each.game.rules.columns.by_key
            entrants = recast(
                entrants, (e for e in _settings(each.entries) if e.name in columns), columns
            )
        return entrants

    def players(self) -> list[str]:
        """Everyone who plays, or has played, any entrant."""
        roster = self.festival.roster if self.festival else self.game.field
        entries = (entry for each in (*self.earlier, self) for entry in each.entries)
        handed = (entry.value for entry in _settings(entries) if entry.name == PLAYER)
        return list(filter(None, dict.fromkeys([*(entrant.player for entrant in roster), *handed])))

    def played_by(self, player: object) -> list[str]:
        return [name for name, own in self._players.items() if own == player]

    @cached_property
    def _players(self) -> dict[str, str]:
        return {entrant.name: entrant.player for entrant in self.entrants(columns=False)}

    @cached_property
    def waiting(self) -> Mapping[str, Sequence[Entry]]:
        """By entrant, the rulings that are to be carried out once, in a bout still to come."""
        state, found = self.machine.state, dict[str, list[Entry]]()
        opened = {name: s.opening for name, s in state.scripts.items() if s and s.opening}
        fought = self.fixtures_by_leg() if opened else {}
        unfought = (e for name, opening in opened.items() if name not in fought for e in opening)
        for entry in (*unfought, *state.waiting):
            if not entry.lasts(self.game.rules):
                found.setdefault(entry.who, []).append(entry)
        return found


def _settings(entries: Iterable[Entry]) -> list[ValueSet]:
    return [entry for entry in entries if isinstance(entry, ValueSet)]


def recast(
    entrants: Iterable[Entrant], entries: Iterable[Entry], columns: Mapping[str, Field]
) -> list[Entrant]:
    """The entrants after each `set` of a player, a tactic or one of `columns`."""
    found = {entrant.name: entrant for entrant in entrants}
    for e in (entry for entry in _settings(entries) if entry.who in found):
        old = found[e.who]
        if e.name == PLAYER:
            found[e.who] = replace(old, player=e.value)
        elif e.name == TACTIC:
            defaults = {name: value for name, value in old.defaults.items() if name != "tactic"}
            found[e.who] = replace(old, tactic=e.value, defaults=defaults)
        elif column := columns.get(e.name):
            new = {column.name: column.read(e.value, PLACE)}
            found[e.who] = replace(old, attributes={**old.attributes, **new})
    return list(found.values())


def results(position: Position) -> dict[Fixture, object]:
    """Each finished bout's result, in a form that can be compared between replays."""
    return {bout.fixture: bout.result[:5] for bout in position.bouts}


def bouts_in(bout: Bout) -> dict[str, list[int]]:
    """The name of each leg of a fixture, with the numbers of the entrants in it."""
    return {name_of(int(s.keys[row])): s.seating[:, row].tolist() for s, row in legs_of(bout)}


class RulingMade(NamedTuple):
    entry: Recorded
    fixture: Fixture | None
    """The bout that it was made in, if that is still part of the game."""
    stands: bool


def rulings_made(position: Position) -> list[RulingMade]:
    """Every ruling that has not been undone, secret ones included."""
    made = [entry for entry in position.entries if isinstance(entry, Recorded)]
    if not made:
        return []
    fixtures = position.fixtures_by_leg()
    kept = {id(entry) for entries in by_bout(position.entries).values() for entry in entries}
    return [
        RulingMade(e, fixtures.get(e.bout), id(e) in kept and (not e.bout or e.bout in fixtures))
        for e in made
    ]


def gone_for_good(position: Position) -> list[str]:
    """Who has withdrawn, during this contest, from a festival's later ones."""
    gone = dict[str, bool]()
    for entry in position.entries:
        for_good = isinstance(entry, Withdrawn) and entry.all_contests
        if for_good or isinstance(entry, WithdrawnFromLater | Reinstated):
            gone[entry.who] = not isinstance(entry, Reinstated)
    return [who for who, is_gone in gone.items() if is_gone]
