"""A tournament or a bout as JSON data. `schemas/` describes each shape."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

from tourney.engine.referee.arena import Leg, Seat
from tourney.engine.referee.bouts import Referee, legs_of, success_of
from tourney.engine.referee.contest import BoutRecord, TournamentRecord
from tourney.engine.referee.field import Refusal
from tourney.engine.tournament.formats.registry import FORMATS
from tourney.engine.tournament.records import Bout, Fixture, StageRecord, Standing
from tourney.engine.tournament.series import Series, series_in, taken_by
from tourney.model.entrants import Entrant
from tourney.model.events import (
    Event,
)
from tourney.model.ruleset import Ruleset
from tourney.model.stages import Stage
from tourney.model.values import Value, plain, show
from tourney.output.batched import Batched
from tourney.output.data.events import EventList
from tourney.output.data.sheets import Rows

Data = dict[str, Any]


def tournament_data(record: TournamentRecord) -> Data:
    outcome = record.outcome
    return {
        **setting(record.referee.rules),
        "seed": record.referee.seed,
        "finished": outcome.finished,
        "champion": outcome.champion,
        **({"success": record.success} if record.referee.rules.challenge else {}),
        "refused": refused_data(record.refused),
        "entrants": _entrants(record.referee),
        "stages": [_stage(stage, record.referee) for stage in outcome.stages],
        "ranking": [{"rank": p.rank, "name": p.name, "out": p.out} for p in outcome.places],
        "ceremony": EventList(record.ceremony),
    }


def bout_data(record: BoutRecord) -> Data:
    referee, told = record.referee, {legs_of(record.bout)[0]: record.events}
    opening = setting(referee.rules) | {"seed": referee.seed, "entrants": _entrants(referee)}
    return opening | _bout(record.bout, told, referee)


def plain_values(values: Mapping[str, Value]) -> Data:
    return {name: plain(value) for name, value in values.items()}


def points_data(bout: Bout) -> Data:
    return dict(zip(bout.fixture.contestants, map(plain, bout.result.points), strict=True))


def setting(rules: Ruleset) -> Data:
    return {
        "rules": rules.name,
        "options": plain_values(rules.settings),
        "barred": list(rules.barred),
    }


def refused_data(refused: Sequence[Refusal]) -> list[Data]:
    return [{"name": refusal.name, "reasons": list(refusal.reasons)} for refusal in refused]


def read_data(entrant: Entrant) -> Data:
    unknown = {column: why.reason for column, why in entrant.unknown.items()}
    read = entrant_data(entrant) | {"defaults": list(entrant.defaults)}
    return read | ({"unknown": unknown} if unknown else {})


def entrant_data(entrant: Entrant) -> Data:
    return {
        "name": entrant.name,
        "player": entrant.player or None,
        "team": entrant.team or None,
        "tactic": entrant.tactic,
        "attributes": plain_values(entrant.attributes),
    } | ({"starting": plain_values(entrant.counters)} if entrant.counters else {})


def _entrants(referee: Referee) -> list[Data]:
    lasting, reports = referee.arena.lasting(), referee.arena.reports()
    return [
        {
            **entrant_data(entrant),
            "carried": plain_values(lasting[entrant.name]),
            "reports": reports.get(entrant.name, []),
        }
        for entrant in referee.entrants
    ]


def _stage_bouts(bouts: Sequence[Bout], referee: Referee) -> Iterator[Data]:
    told = referee.tell(bouts)
    for bout in bouts:
        yield {
            "round": bout.fixture.round,
            "title": bout.fixture.title,
            "pool": bout.fixture.pool or None,
            "decider": bout.fixture.decider,
            "in_standings": bout.counts,
            **place_in_series(bout.fixture),
            **_bout(bout, told, referee),
        }


def _stage(stage: StageRecord, referee: Referee) -> Data:
    return {
        "name": stage.stage.name,
        "format": stage.stage.format,
        "options": plain_values(referee.rules.in_stage(stage.stage.name).settings),
        "bouts": Batched(stage.bouts, lambda some: _stage_bouts(some, referee)),
        "standings": standings_data(stage),
        "notes": list(stage.notes),
    } | _all_series(stage)


def _all_series(stage: StageRecord) -> Data:
    if stage.stage.best_of == 1:
        return {}
    return {"best_of": stage.stage.best_of, "series": list(map(_series, series_in(stage.bouts)))}


def _series(series: Series) -> Data:
    fixture, wins = series.fixture, series.wins
    return {
        "round": fixture.round,
        "title": fixture.title,
        "pool": fixture.pool or None,
        "decider": fixture.decider,
        "contestants": list(fixture.contestants),
        "wins": wins,
        "draws": len(series.bouts) - sum(wins.values()),
        "finished": series.is_over,
        "winner": taken_by(series.bouts[-1]) if series.is_over else None,
    }


def place_in_series(fixture: Fixture) -> Data:
    """Nothing, for a bout that is no part of one."""
    if not (score := fixture.series):
        return {}
    wins = dict(zip(fixture.contestants, score.wins, strict=True))
    return {"series": {"bout": score.fought + 1, "best_of": score.best_of, "wins_before": wins}}


def standings_data(stage: StageRecord) -> list[Data]:
    return [
        {
            "rank": line.rank,
            "name": line.name,
            "points": plain(line.points),
            "pool": line.pool or None,
            "wins": line.wins,
            "draws": line.draws,
            "losses": line.losses,
            "out": line.out,
            "advanced": line.advanced,
            "decided_by": line.decided.value if line.decided else None,
            "figures": _figures(line, stage.stage),
        }
        for line in stage.standings
    ]


def _figures(line: Standing, stage: Stage) -> Data:
    if not FORMATS[stage.format].tabled:
        return {}
    figures = line.total(stage.rank_by.of), *line.tie_breaks
    pairs = zip((stage.rank_by, *stage.tie_breaks), figures, strict=True)
    return {measure.name: None if figure is None else plain(figure) for measure, figure in pairs}


def _bout(bout: Bout, told: Mapping[Leg, Sequence[Event]], referee: Referee) -> Data:
    """Between teams, the members' bouts are under `legs`."""
    legs = [_leg(referee.arena.seats(leg)) for leg in legs_of(bout)]
    events = {"events": EventList(chain.from_iterable(map(told.__getitem__, legs_of(bout))))}
    if not referee.teams:
        return legs[0] | events
    if (success := success_of(bout, referee.rules)) is not None:
        return legs[0] | events | {"winner": None, "success": success}
    names, result = bout.fixture.contestants, bout.result
    return {
        "contestants": list(names),
        "winner": bout.winner,
        "points": points_data(bout),
        "places": dict(zip(names, result.places, strict=True)),
        "endings": {},
        "out": {name: why for name, why in zip(names, result.out, strict=True) if why},
        **events,
        "legs": legs,
    }


def _leg(seats: Sequence[Seat]) -> Data:
    named = {seat.entrant.name: seat for seat in seats}
    winners = [name for name, seat in named.items() if seat.won]
    alone = len(seats) == len({seat.side for seat in seats})
    return {
        "contestants": list(named),
        "winner": winners[0] if winners and alone else None,
        "points": {name: plain(seat.points) for name, seat in named.items()},
        "places": {name: seat.place for name, seat in named.items()},
        "endings": {name: seat.ending for name, seat in named.items() if seat.ending},
        "out": {name: seat.out for name, seat in named.items() if seat.out},
    }


def party_rows(record: TournamentRecord) -> Rows:
    """How a challenge came out for each member, once it is over."""
    yield "name", "success", "points", "ending", "out"
    for bout in record.outcome.stages[-1].bouts:
        for seat in record.referee.arena.seats(legs_of(bout)[0]):
            yield seat.entrant.name, show(seat.won), show(seat.points), seat.ending, seat.out


def standings_rows(record: TournamentRecord) -> Rows:
    yield "stage", "pool", "rank", "name", "points", "wins", "draws", "losses", "out"
    for stage in record.outcome.stages:
        for line in stage.standings:
            figures = show(line.points), line.wins, line.draws, line.losses
            yield stage.stage.name, line.pool, line.rank or "", line.name, *figures, line.out or ""
