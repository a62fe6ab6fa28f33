"""A tournament as a function of its set-up and its entries. Nothing else is ever stored."""

from collections.abc import Callable, Sequence
from copy import copy

from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.tournament.conduct import conduct
from tourney.engine.tournament.formats import FORMATS
from tourney.engine.tournament.records import Bout, Fixture, Outcome, Result
from tourney.engine.tournament.runner import StageRunner
from tourney.model.entrants import Entrant
from tourney.model.expressions import TACTIC
from tourney.model.ruleset import Ruleset
from tourney.play.entries.answers import BestChoice
from tourney.play.entries.entry import Entry
from tourney.play.entries.history import by_bout, standing
from tourney.play.entries.pacing import NextBout
from tourney.play.entries.ruled_bout import PLACE
from tourney.play.entries.rulings import LateEntry, Leaving, ValueSet
from tourney.play.replay.bout_replay import Paused
from tourney.play.replay.draws import draw_by
from tourney.play.replay.live_field import LiveField
from tourney.play.replay.live_machine import NotBegun, ReplayState
from tourney.play.replay.pace import Stops
from tourney.play.replay.position import Position, bouts_in
from tourney.play.replay.roster_rows import entrants_of

Arrivals = Callable[[LateEntry], Sequence[Entrant]]
"""Reads the entrants of an `enter`."""


class Replayer:
    def __init__(
        self, rules: Ruleset, entrants: Sequence[Entrant], seed: int, read: Arrivals | None = None
    ) -> None:
        self.start = LiveField(rules, entrants, seed)
        self._read = read or (lambda e: entrants_of(map(dict, e.rows), rules.columns, PLACE))
        self._games: dict[tuple[object, ...], LiveField] = {((), frozenset()): self.start}
        self._rounds = 0
        """How many were over in the last replay."""

    def replay(self, journal: Sequence[Entry], inherited: Sequence[Entry] = ()) -> Position:
        kept = standing(journal)
        entries = [entry for entry in kept if not isinstance(entry, BestChoice)]
        holding, draw = [*inherited, *entries], draw_by(entries)
        game = self._entered(holding)
        waiting = [e for e in holding if e.from_round >= 0 and e.is_carried_out]
        state = ReplayState(by_bout(kept), waiting, Stops(holding))
        machines = {rules: copy(machine) for rules, machine in game.machines.items()}
        for machine in machines.values():
            machine.state = state
        rules = game.rules
        referee = Referee(rules, game.field, game.seed, machine_for=machines.__getitem__)
        position = Position(game, referee, machines[rules], entries, inherited)

        def begin(runner: StageRunner, field: Sequence[str]) -> Sequence[str]:
            position.stage = runner.stage, draw(runner, field)
            position.machine = machines[rules.in_stage(runner.stage.name)]
            return position.stage[1]

        rounds = conduct(rules.stages, game.starters, game.seed, begin)
        try:
            fixtures = next(rounds)
            while True:
                state.round = position.round
                results = self._fight(position, fixtures)
                position.round += not position.coming
                fixtures = rounds.send(results)
        except StopIteration as end:
            outcome: Outcome = end.value
        ceremony = referee.ceremony(outcome) if outcome.finished else ()
        if not outcome.finished:
            *done, stage = outcome.stages
            as_fought = tuple(sorted(stage.bouts, key=lambda bout: position.numbers[bout.fixture]))
            outcome = outcome._replace(stages=(*done, stage._replace(bouts=as_fought)))
        position.record = TournamentRecord(referee, tuple(game.refused), outcome, ceremony)
        position.solved, self._rounds = tuple(dict.fromkeys(state.solved)), position.round
        return position

    def _entered(self, entries: Sequence[Entry]) -> LiveField:
        best = self.start.rules.best
        late = tuple(entry for entry in entries if isinstance(entry, LateEntry))
        tactics = (e for e in entries if isinstance(e, ValueSet) and e.name == TACTIC)
        solving = {entry.who for entry in tactics if best and entry.value == best.name}
        if (key := (tuple(e.rows for e in late), frozenset(solving))) not in self._games:
            self._games[key] = self.start.amended(
                [e for each in late for e in self._read(each)], solving
            )
        return self._games[key]

    def _fight(self, position: Position, fixtures: list[Fixture]) -> list[Result | None]:
        """A bout that is not over has no result."""
        game, state = position.game, position.machine.state
        late, results = set(game.names[len(game.starters) :]), dict[Fixture, Result]()
        # Who plays whom may change, but a bout's number must not.
        kinds = {
            f: 2 if late.intersection(f.contestants) else not game.players.isdisjoint(f.contestants)
            for f in fixtures
        }
        order = sorted(fixtures, key=kinds.__getitem__)
        position.numbers.update((f, n) for n, f in enumerate(order, len(position.numbers) + 1))
        position.rounds |= dict.fromkeys(order, position.round)
        calls = [
            e.who
            for e in position.entries
            if isinstance(e, NextBout) and e.from_round == state.round
        ]
        called = {f: n for n, who in enumerate(calls, 1) for f in order if who in f.contestants}

        def fight(group: list[Fixture]) -> bool:
            in_turn = not state.stops.side_by_side and group[0] not in called
            state.looking_ahead = in_turn and bool(position.open)
            try:
                with position.referee.arena.all_or_nothing():
                    results.update(zip(group, position.referee.fight(group), strict=True))
            except Paused as paused:
                if not group[1:]:
                    # A traceback would make a reference cycle, and collecting many delays a prompt.
                    position.open[group[0]] = paused.with_traceback(None)
            except NotBegun:
                pass
            return group[0] in results

        # One batch is far quicker than many, so first try as much as is likely to be over.
        unplayed = [fixture for fixture in order if not kinds[fixture]]
        if not (position.round < self._rounds and order[1:] and fight(order)) and unplayed[1:]:
            fight(unplayed)
        for fixture in order:
            if fixture not in results:
                fight([fixture])
        over = [self._with_walkover(Bout(f, results[f]), position) for f in order if f in results]
        position.bouts += over
        if position.open:
            now = max(position.open, key=lambda fixture: called.get(fixture, 0))
            position.coming = [now, *(f for f in order if f not in results and f != now)]
            position.fixtures = fixtures
        return list(map({bout.fixture: bout.result for bout in over}.get, fixtures))

    def _with_walkover(self, bout: Bout, position: Position) -> Bout:
        """Gives walkover points if an entrant left after being drawn for this bout."""
        assert position.stage is not None
        stage, result = position.stage[0], bout.result
        if not (any(result.out) and FORMATS[stage.format].tabled and stage.leavers_count):
            return bout
        scripts = filter(None, map(position.machine.state.scripts.get, bouts_in(bout)))
        if not any(isinstance(e, Leaving) for script in scripts for e in script.opening):
            return bout
        points = tuple(0 if out else stage.walkover_points for out in result.out)
        return bout._replace(result=result._replace(points=points, forfeited=True))
