"""One contest as a function of its set-up and its entries. Nothing else is ever stored.

Say that Ann has a player, and the journal holds her dice for round 1 and no more. The replay fights
all of round 1, taking her dice from the journal. In round 2 her bout raises `Paused` at its first
roll, and so has no result. That stops the format, and the `Position` says what is being waited for.
"""

from collections.abc import Callable, Sequence
from copy import copy
from enum import IntEnum
from functools import partial

from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import TournamentRecord
from tourney.engine.tournament.conduct import conduct
from tourney.engine.tournament.formats import FORMATS
from tourney.engine.tournament.records import Bout, Fixture, Result
from tourney.engine.tournament.rounds import play_out
from tourney.engine.tournament.runner import StageRunner
from tourney.model.entrants import Entrant
from tourney.model.expressions import TACTIC
from tourney.model.ruleset import Ruleset
from tourney.play.entries.answers import BestChoice
from tourney.play.entries.entry import Entry
from tourney.play.entries.history import by_bout
from tourney.play.entries.pacing import NextBout
from tourney.play.entries.rulings import LateEntry, Leaving, ValueSet
from tourney.play.replay.bout_replay import Paused
from tourney.play.replay.draws import draw_by
from tourney.play.replay.live_field import LiveField
from tourney.play.replay.live_machine import NotBegun, ReplayState
from tourney.play.replay.pace import Stops
from tourney.play.replay.position import Position, bouts_in

Arrivals = Callable[[LateEntry], Sequence[Entrant]]
"""Reads the entrants that a late entry brings."""


class _Priority(IntEnum):
    """The order in which a round's bouts are numbered and fought.

    It goes by who had a player at the start, so handing an entrant over renumbers nothing.
    """

    NO_PLAYER = 0
    PLAYER = 1
    LATE_ENTRANT = 2


class ContestReplayer:
    def __init__(
        self, rules: Ruleset, entrants: Sequence[Entrant], seed: int, read: Arrivals
    ) -> None:
        self.start = LiveField(rules, entrants, seed)
        self._read = read
        self._games: dict[tuple[object, ...], LiveField] = {((), frozenset()): self.start}
        self._rounds = 0
        """How many rounds were over in the last replay."""

    def replay(self, kept: Sequence[Entry], inherited: Sequence[Entry]) -> Position:
        """`kept` has no undone entries. `inherited` hold from the set-up or earlier contests."""
        entries = [entry for entry in kept if not isinstance(entry, BestChoice)]
        holding, draw = [*inherited, *entries], draw_by(entries)
        game = self._entered(holding)
        waiting = [e for e in holding if e.from_round is not None and e.is_carried_out]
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

        tournament = conduct(rules.stages, game.starters, game.seed, begin)
        outcome = play_out(tournament, partial(self._fight_round, position))
        ceremony = referee.ceremony(outcome) if outcome.finished else ()
        if not outcome.finished:
            *done, stage = outcome.stages
            as_fought = tuple(sorted(stage.bouts, key=lambda bout: position.numbers[bout.fixture]))
            outcome = outcome._replace(stages=(*done, stage._replace(bouts=as_fought)))
        position.record = TournamentRecord(referee, tuple(game.refused), outcome, ceremony)
        position.solved = tuple(dict.fromkeys(state.solved))
        self._rounds = position.round.number + (not position.open)
        return position

    def _entered(self, entries: Sequence[Entry]) -> LiveField:
        """The field with its late entrants. It is kept, since its machines are slow to make."""
        best = self.start.rules.best
        late = tuple(entry for entry in entries if isinstance(entry, LateEntry))
        tactics = (e for e in entries if isinstance(e, ValueSet) and e.name == TACTIC)
        solving = {entry.who for entry in tactics if best and entry.value == best.name}
        if (key := (tuple(e.rows for e in late), frozenset(solving))) not in self._games:
            self._games[key] = self.start.amended(
                [e for each in late for e in self._read(each)], solving
            )
        return self._games[key]

    def _fight_round(self, position: Position, fixtures: list[Fixture]) -> list[Result | None]:
        """Takes each bout as far as its entries go. One that is not over has no result."""
        _begin_round(position, fixtures)
        priorities = _priorities(position.game, fixtures)
        order = sorted(fixtures, key=priorities.__getitem__)
        position.numbers.update((f, n) for n, f in enumerate(order, len(position.numbers) + 1))
        position.drawn_in |= dict.fromkeys(order, position.round)
        this_round = _RoundReplay(position, order)

        # One batch is far quicker than many, so first try as much as is likely to be over.
        if position.round.number < self._rounds:
            this_round.fight_together(order)
        if not this_round.results:
            this_round.fight_together([f for f in order if priorities[f] is _Priority.NO_PLAYER])
        this_round.fight_the_rest()

        over = {f: self._with_walkover(bout, position) for f, bout in this_round.bouts().items()}
        position.bouts += over.values()
        if position.open:
            position.coming, position.fixtures = this_round.coming(), fixtures
        return [over[fixture].result if fixture in over else None for fixture in fixtures]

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


def _begin_round(position: Position, fixtures: Sequence[Fixture]) -> None:
    state, last = position.machine.state, position.round
    stage = [each.name for each in position.game.rules.stages].index(fixtures[0].stage)
    position.round = state.round = last.followed_by(stage, fixtures[0].round)
    if any(fixture.series and fixture.series.fought for fixture in fixtures):
        state.stops.go_on(last, position.round)


def _priorities(game: LiveField, fixtures: Sequence[Fixture]) -> dict[Fixture, _Priority]:
    late = set(game.names[len(game.starters) :])

    def priority(fixture: Fixture) -> _Priority:
        if not late.isdisjoint(fixture.contestants):
            return _Priority.LATE_ENTRANT
        if not game.players.isdisjoint(fixture.contestants):
            return _Priority.PLAYER
        return _Priority.NO_PLAYER

    return {fixture: priority(fixture) for fixture in fixtures}


class _RoundReplay:
    """One round's bouts. Each ends with a result, waits in `position.open`, or has not begun."""

    def __init__(self, position: Position, order: list[Fixture]) -> None:
        self.position, self.order = position, order
        self.results: dict[Fixture, Result] = {}
        calls = [
            entry.who
            for entry in position.entries
            if isinstance(entry, NextBout) and position.round.is_called(entry.from_round)
        ]
        self.called = {
            fixture: number
            for number, who in enumerate(calls, 1)
            for fixture in order
            if who in fixture.contestants
        }
        """The bouts that the GM has called out of turn. The latest call has the highest number."""

    def fight_together(self, group: list[Fixture]) -> None:
        """Keeps their results only if all of them are over."""
        if len(group) > 1:
            self._fight(group)

    def fight_the_rest(self) -> None:
        for fixture in self.order:
            if fixture not in self.results:
                self._fight([fixture])

    def bouts(self) -> dict[Fixture, Bout]:
        """Those that are over, in the order of their numbers."""
        return {f: Bout(f, self.results[f]) for f in self.order if f in self.results}

    def coming(self) -> list[Fixture]:
        """Those that are not over, beginning with the one that is up now."""
        now = max(self.position.open, key=lambda fixture: self.called.get(fixture, 0))
        return [now, *(f for f in self.order if f not in self.results and f != now)]

    def _fight(self, group: list[Fixture]) -> None:
        position, state = self.position, self.position.machine.state
        waits_its_turn = not state.stops.side_by_side and group[0] not in self.called
        state.looking_ahead = waits_its_turn and bool(position.open)
        try:
            with position.referee.arena.all_or_nothing():
                self.results.update(zip(group, position.referee.fight(group), strict=True))
        except Paused as paused:
            if len(group) == 1:
                # A traceback would make a reference cycle, and collecting many delays a prompt.
                position.open[group[0]] = paused.with_traceback(None)
        except NotBegun:
            pass
