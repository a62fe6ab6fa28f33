"""A tournament as a function of its set-up and its entries. Nothing else is ever stored."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from tourney.model.stages import Format, Stage
from tourney.play.bouts import LiveMachine, Orders, Paused, name_of
from tourney.play.entries import Entry, by_bout, standing
from tourney.play.setup import Setup
from tourney.referee.bouts import Referee, legs_of
from tourney.referee.contest import TournamentRecord, competitors, eligible
from tourney.tournament.conduct import conduct
from tourney.tournament.records import Bout, Fixture, Outcome, Result, StageRecord
from tourney.tournament.table import Table, ranked


@dataclass
class Position:
    """Where the game stands."""

    referee: Referee
    entries: list[Entry]
    bouts: list[Bout] = field(default_factory=list)
    """Those that are over, in the order fought. A bout's number counts from 1."""
    stages: list[StageRecord] = field(default_factory=list)
    stage: tuple[Stage, Sequence[str]] | None = None
    """The latest stage to begin, and its field."""
    round: int = 0
    fixtures: list[Fixture] = field(default_factory=list)
    """All of this round's."""
    coming: list[Fixture] = field(default_factory=list)
    """Those of them that are not over. The first is being fought."""
    paused: Paused | None = None
    outcome: Outcome | None = None


class Game:
    def __init__(self, setup: Setup) -> None:
        self.setup, self.rules = setup, setup.rules
        self.field, self.refused = eligible(setup.rules, setup.entrants)
        self.names = competitors(self.rules, self.field)
        self.machine = LiveMachine(self.rules, self.field)
        self.players = {e.team if self.rules.teams else e.name for e in self.field if e.player}

    def replay(self, journal: Sequence[Entry]) -> Position:
        entries = standing(journal)
        asks = all(entry.kind != "auto all" for entry in entries)
        orders = Orders(by_bout(entries), [entry for entry in entries if entry.round >= 0], asks)
        position = Position(Referee(self.rules, self.field, self.setup.seed), entries)
        position.referee.arena.machine, self.machine.orders = self.machine, orders

        def begin(stage: Stage, field: Sequence[str], done: Sequence[StageRecord]) -> Sequence[str]:
            for entry in entries:
                if entry.kind == "meet" and entry.what == stage.name:
                    field = self._drawn(stage, field, entry.who, entry.value)
            position.stage, position.stages = (stage, field), list(done)
            return field

        rounds = conduct(self.rules.stages, self.names, self.setup.seed, begin)
        try:
            fixtures = next(rounds)
            while True:
                orders.round = position.round
                fixtures = rounds.send(self._fight(position, fixtures, asks))
                position.round += 1
        except StopIteration as end:
            position.outcome, position.stages, position.fixtures = (
                end.value,
                list(end.value.stages),
                [],
            )
        except Paused as paused:
            position.paused = paused
        return position

    def _fight(self, position: Position, fixtures: list[Fixture], asks: bool) -> list[Result]:
        """The GM's entrants go first, all at once."""
        awaited = [f for f in fixtures if asks and not self.players.isdisjoint(f.contestants)]
        others = [fixture for fixture in fixtures if fixture not in awaited]
        position.fixtures, position.coming = fixtures, awaited.copy()
        results: dict[Fixture, Result] = {}
        for group in filter(None, (others, *([fixture] for fixture in awaited))):
            results |= dict(zip(group, position.referee.fight(group), strict=True))
            position.bouts += [Bout(fixture, results[fixture]) for fixture in group]
            position.coming = [fixture for fixture in position.coming if fixture not in group]
        return [results[fixture] for fixture in fixtures]

    def _drawn(self, stage: Stage, field: Sequence[str], one: str, other: str) -> Sequence[str]:
        """The seeding, with as few swaps as make the two meet at once."""
        if one not in field or other not in field:
            return field
        first = [f.contestants for f in next(conduct([stage], field, self.setup.seed), [])]
        bout = next(
            (b for name in (one, other) for b in first if name in b), first[0] if first else ()
        )
        spare, order = [name for name in bout if name not in (one, other)], list(field)
        for name, place in zip((n for n in (one, other) if n not in bout), spare, strict=False):
            a, b = order.index(name), order.index(place)
            order[a], order[b] = order[b], order[a]
        return order

    def record(self, position: Position) -> TournamentRecord:
        """The game as far as it has come, in the form that `run` gives."""
        if outcome := position.outcome:
            return TournamentRecord(
                position.referee, tuple(self.refused), outcome, position.referee.ceremony(outcome)
            )
        stages = (*position.stages, self.so_far(position))
        return TournamentRecord(
            position.referee, tuple(self.refused), Outcome(stages, None, ()), (), finished=False
        )

    def so_far(self, position: Position) -> StageRecord:
        """The stage in progress, as a plain table."""
        assert position.stage is not None
        stage, field = position.stage
        bouts = [bout for bout in position.bouts if bout.fixture.stage == stage.name]
        out = {
            n: why
            for b in bouts
            for n, why in zip(b.fixture.contestants, b.result.out, strict=True)
            if why
        }
        struck = (
            out.keys()
            if stage.format in (Format.ROUND_ROBIN, Format.POOLS) and not stage.leavers_count
            else set[str]()
        )
        bouts = [
            b._replace(counts=not b.fixture.decider and struck.isdisjoint(b.fixture.contestants))
            for b in bouts
        ]
        if stage.format in (Format.KNOCKOUT, Format.DOUBLE_ELIMINATION, Format.HEATS):
            stage = replace(stage, rank_by=replace(stage.rank_by, of="wins"), tie_breaks=())
        table = Table(stage, field, [bout for bout in bouts if bout.counts])
        standings = table.standings(ranked(table.rank([n for n in field if n not in out])), out, 0)
        return StageRecord(stage, tuple(field), False, tuple(bouts), tuple(standings), ())


def bouts_in(bout: Bout) -> dict[str, list[int]]:
    """The name of each bout that a fixture came to, and who sat in it."""
    return {name_of(int(s.keys[row])): s.seating[:, row].tolist() for s, row in legs_of(bout)}
