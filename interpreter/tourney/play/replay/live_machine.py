"""Fights each bout with its entries from the journal, and caches the result.

Say a round has four bouts, and only Ann's has a player in it. The other three have no script, so
they are fought at full speed. Hers is fought an instruction at a time by a `BoutReplay`, which
raises `Paused` at her first roll. Once she has typed it, the tournament is replayed: bouts whose
inputs are unchanged come from the cache, and hers is fought again with one more entry.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from weakref import proxy

import numpy as np

from tourney.engine.columns.batch import KEY, ROW, Batch, join
from tourney.engine.drivers.orders import PENDING
from tourney.engine.instructions.instruction import Driver
from tourney.engine.runtime.machine import ENTRANT, Watcher
from tourney.engine.runtime.program import Program
from tourney.engine.trace.recorder import Recorder
from tourney.model.entrants import Entrant
from tourney.model.events import Event
from tourney.model.expressions import RANK
from tourney.model.ruleset import Ruleset
from tourney.play.entries.entry import Entry, Spot
from tourney.play.entries.rounds import BEFORE_THE_FIRST, Round
from tourney.play.entries.rulings import Leaving, Quirk
from tourney.play.replay.bout_replay import BoutEntries, BoutReplay, Paused, SteppedMachine, name_of
from tourney.play.replay.pace import Seating, Stops

_Ended = tuple[Batch, Sequence[Entry]]
"""Bouts at their end, and the choices of `best` in them that were not in the journal."""


class NotBegun(Exception):
    """A bout with no entries, whose turn has not come."""


@dataclass
class ReplayState:
    """The entries as they bear on the bouts, kept up to date while the tournament is replayed."""

    by_bout: dict[str, list[Entry]] = field(default_factory=dict)
    waiting: list[Entry] = field(default_factory=list)
    """Rulings for somebody's next bout or, if they last, for every later one."""
    stops: Stops = field(default_factory=Stops)
    round: Round = BEFORE_THE_FIRST
    looking_ahead: bool = False
    """Whether a bout is waiting already, so that no other is begun that would wait too."""
    scripts: dict[str, BoutEntries | None] = field(default_factory=dict)
    attended: set[str] = field(default_factory=set)
    """The bouts that may stop for an entry."""
    starts: dict[str, tuple[Batch, int]] = field(default_factory=dict)
    """The batch that each bout began in, and its row there."""
    machines: dict[str, "LiveMachine"] = field(default_factory=dict)
    """The one that fought each bout. It is held weakly, because it holds this state in turn."""
    solved: list[Entry] = field(default_factory=list)
    """Choices of the tactic `best` that are not in the journal yet."""
    ceremony: Batch | None = None
    """The entrants as they came to the ceremony, if it was held."""


class LiveMachine(SteppedMachine):
    """Caches bouts' results by their inputs, so that a replay fights only what changed."""

    def __init__(self, rules: Ruleset, entrants: Sequence[Entrant], solving: set[str]) -> None:
        super().__init__(rules, entrants, solving)
        self.state = ReplayState()
        carried = (name for name, counter in rules.counters.items() if counter.carry)
        self._inputs = KEY, ENTRANT, PENDING, *carried
        self._ends: dict[object, _Ended] = {}
        self._stopped: dict[object, tuple[object, Paused, Sequence[Entry]]] = {}
        """Where each bout last waited. A pause is large, so only that one is kept."""

    def run(
        self, program: Program, batch: Batch, driver: Driver, watch: Watcher | None = None
    ) -> Batch:
        if RANK in batch.columns:
            self.state.ceremony = batch
            return self.ceremony(program, batch, driver, watch)
        state = self.state
        names = [name_of(key) for key in batch.full(batch.columns[KEY])[0].tolist()]
        scripts = tuple(self.script_for(name, batch, row) for row, name in enumerate(names))
        unbegun = not watch and state.by_bout.keys().isdisjoint(names)
        if state.looking_ahead and unbegun and not state.attended.isdisjoint(names):
            raise NotBegun
        state.starts |= {name: (batch, row) for row, name in enumerate(names)}
        state.machines |= dict.fromkeys(names, proxy(self))
        end, solved = self._fight_cached(batch, scripts, driver, watch)
        state.solved += solved
        return end

    def ceremony(
        self, program: Program, batch: Batch, driver: Driver, watch: Watcher | None
    ) -> Batch:
        return super().run(program, batch, driver, watch)

    def _fight_cached(
        self,
        batch: Batch,
        scripts: tuple[BoutEntries | None, ...],
        driver: Driver,
        watch: Watcher | None,
    ) -> _Ended:
        known = self._causes(batch, scripts)
        if not watch and known in self._ends:
            return self._ends[known]
        if not any(scripts):
            ended: _Ended = super().run(self.program, batch, driver, watch), ()
        elif len(scripts) == 1 and scripts[0]:
            ended = self._fight_scripted(batch, scripts[0], watch, known)
        else:
            ended = self._one_by_one(batch, scripts, driver, watch)
        self._ends[known] = ended
        return ended

    def _causes(self, batch: Batch, scripts: tuple[BoutEntries | None, ...]) -> object:
        return scripts, *(batch.full(batch.columns[name]).tobytes() for name in self._inputs)

    def _fight_scripted(
        self, batch: Batch, script: BoutEntries, watch: Watcher | None, known: object
    ) -> _Ended:
        key = batch.columns[KEY].item(), type(script)
        if watch or key not in self._stopped or self._stopped[key][0] != known:
            follower = script.follower(self, batch, watch)
            try:
                end = follower.run()
            except Paused as paused:
                # A copy has no traceback, which would keep this whole replay alive.
                self._stopped[key] = known, replace(paused), follower.answers.solved
            else:
                self._stopped.pop(key, None)
                return end, follower.answers.solved
        _, waiting, solved = self._stopped[key]
        self.state.solved += solved
        raise replace(waiting)

    def _one_by_one(
        self,
        batch: Batch,
        scripts: tuple[BoutEntries | None, ...],
        driver: Driver,
        watch: Watcher | None,
    ) -> _Ended:
        plain = [row for row, script in enumerate(scripts) if not script]
        ends, solved, waiting = [], list[Entry](), list[Paused]()
        # The bouts with no script are fought together, and then each of the others by itself.
        groups = [plain] if plain else []
        groups += [[row] for row, script in enumerate(scripts) if script]
        for rows in groups:
            own = tuple(scripts[row] for row in rows)
            if waiting and not (self.state.stops.side_by_side or (own[0] and own[0].entries)):
                continue
            try:
                end, more = self._fight_cached(batch.take(np.array(rows)), own, driver, watch)
            except Paused as paused:
                waiting.append(replace(paused))
                continue
            ends.append(end.copy())
            ends[-1].columns[ROW] = np.array([rows])
            solved += more
        if waiting:
            raise replace(waiting[0], beside=waiting[1:])
        done = join(ends)
        return done.take(done.columns[ROW][0].argsort()), solved

    def script_for(self, bout: str, batch: Batch, row: int) -> BoutEntries | None:
        """The entries and stops that apply to the bout in that row. None if there are none."""
        scripts = self.state.scripts
        if bout not in scripts:
            seating = batch.full(batch.columns[ENTRANT])[:, row].tolist()
            scripts[bout] = self._new_script(bout, [self.entrants[number] for number in seating])
        return scripts[bout]

    def _new_script(self, bout: str, seated: list[Entrant]) -> BoutEntries | None:
        state = self.state
        names = {entrant.name for entrant in seated}
        entries = state.by_bout.get(bout, [])
        waiting = self._take_waiting_rulings(names)
        opening = [entry for entry in waiting if not state.stops.comes_too_late(entry, bout)]
        asks = state.stops.asks(bout, state.round)
        waits = asks and state.stops.waits(names, state.round)
        ruled = any(entry.who for entry in opening)
        played = ruled or any(entrant.player for entrant in seated)
        attended = waits or (asks and played and Seating(seated, opening).attended)
        if attended and not _forfeited_at_once(opening):
            state.attended.add(bout)
        if not (entries or ruled or attended or names & self.perfect):
            return None
        # A pause does not hold up a bout that has already begun.
        waits = waits and not any(entry.begins_bout for entry in entries)
        return BoutEntries(tuple(entries), tuple(opening), asks, waits)

    def _take_waiting_rulings(self, names: set[str]) -> list[Entry]:
        """The waiting rulings for a bout between `names`. Those that do not last are used up."""
        state = self.state
        due = (entry for entry in state.waiting if state.round.has_reached(entry.from_round))
        opening = [entry for entry in due if not entry.who or entry.who in names]
        spent = [id(entry) for entry in opening if not entry.lasts(self.rules)]
        if spent:
            state.waiting = [entry for entry in state.waiting if id(entry) not in spent]
        return opening

    def start_of(self, bout: str) -> tuple["LiveMachine", Batch, BoutEntries]:
        """What is needed to fight it again by itself."""
        batch, row = self.state.starts[bout]
        start, script = batch.take(np.array([row])), self.state.scripts[bout] or BoutEntries()
        start.columns[ROW] = np.zeros((1, 1), np.int64)
        return self.state.machines[bout], start, script

    def causes_of(self, bout: str) -> object:
        """The bout's cache key: its script, dice seed, entrants and carried counters."""
        _, start, script = self.start_of(bout)
        return self._causes(start, (script,))

    def legs_with(self, bout: str) -> list[str]:
        """A bout that waits, with the other pairs of its teams if they fight in pairs."""
        batch, _ = self.state.starts[bout]
        return [name_of(key) for key in batch.full(batch.columns[KEY])[0].tolist()]

    def follower(self, bout: str, watch: Watcher | None = None) -> BoutReplay:
        machine, start, script = self.start_of(bout)
        return script.follower(machine, start, watch)

    def events(self, bout: str) -> tuple[Event, ...]:
        """The bout's events so far, including the secret ones."""
        recorder = Recorder(self.state.machines[bout], 1)
        with suppress(Paused):
            self.follower(bout, recorder).run()
        return recorder.events(0)

    def is_over(self, bout: str) -> bool:
        """Whether the bout reached its end. False if a ruling has put it off or cancelled it."""
        with suppress(Paused):
            return bout in self.state.starts and bool(self.follower(bout).run())
        return False

    def last_rolls(self, bout: str) -> Mapping[str, Spot]:
        """Where each contestant made their last roll in a finished bout."""
        follower = self.follower(bout)
        follower.run()
        return follower.answers.rolls


def _forfeited_at_once(opening: Sequence[Entry]) -> bool:
    """Whether someone leaves as the bout starts, so that it need not wait its turn."""
    leaving = (entry for entry in opening if isinstance(entry, Leaving))
    return any(Quirk.FORFEIT_WAITS not in entry.quirks for entry in leaving)
