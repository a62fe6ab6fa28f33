"""Many whole festivals among one roster."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial

from tourney.analysis.simulate.tournaments import (
    Counts,
    collector_paused,
    conducted,
    in_batches,
    seed_of,
    side_by_side,
)
from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import competitors, eligible
from tourney.engine.referee.festivals import FestivalRecord
from tourney.engine.tournament.conduct import count_bouts
from tourney.model.festivals import Contest
from tourney.problems import TourneyError


@dataclass(frozen=True)
class FestivalOdds:
    """Each entrant's share of the festivals."""

    runs: int
    champion: Mapping[str, float]
    points: Mapping[str, float]
    """Their average."""
    wins: Mapping[str, Mapping[str, float]]
    """For each contest, how often they or their team come first."""


def sampled_festivals(start: FestivalRecord, runs: int) -> Iterator[FestivalOdds]:
    """Yields the running figures until `runs` festivals have been held."""
    contests, counts = start.festival.contests, Counts()
    fields = [(c.rules, eligible(c.rules, start.entering(c))[0]) for c in contests]
    bouts = sum(count_bouts(r.stages, len(competitors(r, field))) for r, field in fields)
    solves = any(r.best and e.tactic == r.best.name for r, field in fields for e in field)
    for done, more in in_batches(partial(_held, start), runs, bouts, not solves):
        counts.update(more)
        champion, points, *wins = (
            {e.name: float(counts[what, e.name] / done) for e in start.roster}
            for what in ("@champion", "@points", *(contest.name for contest in contests))
        )
        named = zip((contest.name for contest in contests), wins, strict=True)
        yield FestivalOdds(done, champion, points, dict(named))


def _held(start: FestivalRecord, runs: range) -> Counts:
    records, counts = [replace(start, seed=seed_of(start.seed, run)) for run in runs], Counts()
    with collector_paused():
        for contest in start.festival.contests:
            for some in _alike(contest, records):
                held = _after(contest, [records[number] for number in some])
                for number, record in zip(some, held, strict=True):
                    records[number] = record
    for record in records:
        counts["@champion", record.champion] += 1
        for line in record.ranking:
            counts["@points", line.name] += line.points  # type: ignore[assignment]
            counts.update((name, line.name) for name, rank in line.places.items() if rank == 1)
    return counts


def _alike(contest: Contest, records: Sequence[FestivalRecord]) -> list[list[int]]:
    """The festivals in groups, each of which lets the same entrants in to this contest."""
    asked = {name for each in contest.rules.requirements for name in each.need.names}
    read = sorted(asked & contest.rules.columns.counters.keys())
    groups = defaultdict(list)
    for number, record in enumerate(records):
        groups[tuple(own.get(n) for own in record.carried.values() for n in read)].append(number)
    return list(groups.values())


def _after(contest: Contest, records: list[FestivalRecord]) -> list[FestivalRecord]:
    rules, seeds = contest.rules, [record.seed_for(contest) for record in records]
    try:
        field = eligible(rules, records[0].entering(contest))[0]
    except TourneyError as refusal:
        return [record.without(contest, refusal) for record in records]
    referee = Referee(rules, [replace(entrant, counters={}) for entrant in field], *seeds)
    referee.arena.bring([record.carried for record in records])
    for world, outcome in side_by_side(referee, conducted(rules, competitors(rules, field), seeds)):
        if contest is not records[0].festival.contests[-1]:
            referee.ceremony(outcome, world)
        records[world] = records[world].scored(contest, referee, outcome, world)
    return records
