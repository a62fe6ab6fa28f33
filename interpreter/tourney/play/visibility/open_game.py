"""The whole game as the players know it: a `Position` in which no secret ruling was ever given.

Its draw and its winners are the true ones. Its bouts are fought again by `open_bout`, each from
the counters that the players believe its contestants to carry, and `open_standings` ranks them.

Say that the GM secretly gives Ann a wound, and she then loses to Bob by 3 points to 5. The players'
game has the same dice and the same winner, but Ann carries no wound in it.
"""

from collections.abc import Iterable, Sequence
from copy import copy
from dataclasses import replace
from itertools import groupby

import numpy as np

from tourney.engine.columns.batch import ROW, Batch, join
from tourney.engine.drivers.orders import PENDING
from tourney.engine.instructions.instruction import Driver
from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.referee.festivals import Carried
from tourney.engine.referee.field import Refusal, admit
from tourney.engine.runtime.machine import Watcher
from tourney.engine.runtime.program import Program
from tourney.engine.tournament.records import Bout
from tourney.model.entrants import Entrant
from tourney.model.expressions import PLAYER
from tourney.model.values import Kind
from tourney.play.entries.entry import CUT, Entry
from tourney.play.entries.rulings import DrawnTogether, LateEntry, Redone, Ruling, ValueSet
from tourney.play.replay.bout_replay import BoutEntries, Paused
from tourney.play.replay.live_field import LiveField
from tourney.play.replay.live_machine import LiveMachine, ReplayState
from tourney.play.replay.position import Position
from tourney.play.visibility.open_bout import OpenEntries
from tourney.play.visibility.open_standings import open_standings


def has_secret_rulings(position: Position) -> bool:
    return any(_is_secret_ruling(e) for each in (*position.earlier, position) for e in each.entries)


def open_position(truth: Position) -> Position:
    """It still holds the contestants' own secrets and orders, which a `View` holds back."""
    if not any(e.secret for each in (*truth.earlier, truth) for e in each.entries):
        return truth
    reached = list[Position]()
    carried: Carried = {}
    for contest in (*truth.earlier, truth):
        known = _without_secret_entries(contest)
        known.earlier = (*reached,)
        if has_secret_rulings(contest):
            _fight_again(known, contest, carried)
        brought = {entrant.name: entrant.counters for entrant in contest.whole.roster}
        carried = _carried_on(known, {**brought, **carried})
        records = [each.record for each in (*reached, known)]
        by_contest = dict(zip(contest.whole.records, records, strict=True))
        known.whole = replace(contest.whole, records=by_contest, carried=carried)
        reached.append(known)
    return reached[-1]


def _is_secret_ruling(entry: Entry) -> bool:
    return entry.secret and isinstance(entry, Ruling)


def _without_secret_entries(truth: Position) -> Position:
    begun = {stage.stage.name for stage in truth.record.outcome.stages}

    def shows(entry: Entry) -> bool:
        """Whether all can see what it has done to the field, the draw or the order of play."""
        match entry:
            case LateEntry() | Redone():
                return True
            case DrawnTogether():
                return entry.stage in begun
            case ValueSet():
                return entry.name == PLAYER
        return entry.step == CUT

    def kept(entries: Iterable[Entry]) -> list[Entry]:
        return [replace(e, note="") if e.secret else e for e in entries if not e.secret or shows(e)]

    # A copy would bring along what `truth` has worked out and cached.
    known = replace(truth, entries=kept(truth.entries), inherited=kept(truth.inherited))
    known.record, known.whole = truth.record, truth.whole
    known.waiting = {
        who: [entry for entry in entries if not _is_secret_ruling(entry)]
        for who, entries in truth.waiting.items()
    }
    return known


def _carried_on(known: Position, carried: Carried) -> Carried:
    """What a festival's entrants take from this contest, once it is over, into the next."""
    lasting = known.referee.arena.lasting() if known.record.outcome.finished else {}
    return {name: {**own, **lasting.get(name, {})} for name, own in carried.items()}


def _fight_again(known: Position, truth: Position, carried: Carried) -> None:
    real_state = truth.machine.state
    game = known.game = _entered(truth.game, carried)
    state = ReplayState(by_bout=real_state.by_bout, stops=real_state.stops)
    machines = {
        rules: OpenMachine(machine, game.field, state, real_state)
        for rules, machine in game.machines.items()
    }
    referee = known.referee = Referee(
        game.rules, game.field, game.seed, machine_for=machines.__getitem__
    )
    known.machine, known.bouts, known.open = machines[truth.machine.rules], [], {}
    for _, in_round in groupby(truth.bouts, lambda bout: truth.rounds[bout.fixture]):
        bouts = list(in_round)
        for (fixture, real, _), result in zip(
            bouts, referee.fight([bout.fixture for bout in bouts]), strict=True
        ):
            if real.forfeited:
                result = result._replace(points=real.points, forfeited=True)
            # Between teams in pairs, points can settle who wins.
            result = result._replace(places=real.places, winner=real.winner)
            known.bouts.append(Bout(fixture, result))
    for fixture in truth.open:
        try:
            with referee.arena.all_or_nothing():
                referee.fight([fixture])
        except Paused as paused:
            known.open[fixture] = paused.with_traceback(None)
    outcome, known.deciding = open_standings(truth, {b.fixture: b.result for b in known.bouts})
    ceremony = referee.ceremony(truth.record.outcome) if outcome.finished else ()
    known.record = TournamentRecord(referee, tuple(game.refused), outcome, ceremony)


def _entered(truth: LiveField, carried: Carried) -> LiveField:
    """With the counters that the players believe each entrant to have brought."""

    def as_known(entrants: Sequence[Entrant]) -> list[Entrant]:
        return [
            replace(e, counters={n: carried.get(e.name, e.counters)[n] for n in e.counters})
            for e in entrants
        ]

    game = copy(truth)
    game.roster, game.field = as_known(truth.roster), as_known(truth.field)
    if game.roster != truth.roster and truth.refused:
        expected = {each.name: each for each in admit(game.rules, game.roster)[1]}
        game.refused = [
            expected.get(each.name) or Refusal(each.name, ("is not let in",))
            for each in truth.refused
        ]
    return game


class OpenMachine(LiveMachine):
    """Fights the players' version of each bout, unless that is the true one."""

    def __init__(
        self, live: LiveMachine, entrants: Sequence[Entrant], state: ReplayState, truth: ReplayState
    ) -> None:
        # It shares the live machine's program, codes and remembered results.
        vars(self).update(vars(live))
        self.entrants, self.state, self._truth = entrants, state, truth
        carried = (name for name, counter in self.rules.counters.items() if counter.carry)
        self._brought = {*carried, *self.rules.columns.counters}

    def script_for(self, bout: str, batch: Batch, row: int) -> BoutEntries | None:
        if bout not in self.state.scripts:
            script = self._truth.scripts[bout]
            entries = (*script.opening, *script.entries) if script else ()
            real, real_row = self._truth.starts[bout]
            if any(map(_is_secret_ruling, entries)) or self._differ(batch, row, real, real_row):
                script = self._open_entries(script or BoutEntries(), real, real_row, row=0)
            self.state.scripts[bout] = script
        return self.state.scripts[bout]

    def ceremony(
        self, program: Program, batch: Batch, driver: Driver, watch: Watcher | None
    ) -> Batch:
        real = self._truth.ceremony
        assert real is not None
        differing = [row for row in range(batch.size) if self._differ(batch, row, real, row)]
        alike = [row for row in range(batch.size) if row not in differing]
        ends = (
            [super().ceremony(program, batch.take(np.array(alike)), driver, watch)] if alike else []
        )
        for row in differing:
            script = self._open_entries(BoutEntries(), real, row, row)
            # Orders are for bouts alone.
            script.true_start.columns[PENDING] = self.codec.encode([""], Kind.LIST)[None]
            follower = script.follower(self, batch.take(np.array([row])), watch)
            follower.program = program
            ends.append(follower.run())
        done = join(ends)
        return done.take(done.columns[ROW][0].argsort())

    def _differ(self, batch: Batch, row: int, real: Batch, real_row: int) -> bool:
        return any(
            (batch.full(batch.columns[n])[:, row] != real.full(real.columns[n])[:, real_row]).any()
            for n in self._brought
        )

    def _open_entries(
        self, script: BoutEntries, real: Batch, real_row: int, row: int
    ) -> OpenEntries:
        start = real.take(np.array([real_row]))
        start.columns[ROW] = np.array([[row]])
        inputs = tuple(start.full(start.columns[name]).tobytes() for name in sorted(self._brought))
        return OpenEntries(**vars(script), true_start=start, true_inputs=inputs)
