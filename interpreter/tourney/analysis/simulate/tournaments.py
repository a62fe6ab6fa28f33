"""Many whole tournaments among one field."""

import gc
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, pairwise

from tourney import limits, parallel
from tourney.engine.drivers.sampling import digest
from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import competitors, eligible
from tourney.engine.referee.field import Refusal
from tourney.engine.tournament.conduct import conduct, count_bouts
from tourney.engine.tournament.records import Fixture, Outcome, Result
from tourney.engine.tournament.runner import Playing
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset

Counts = Counter[tuple[str, object]]

_BOUTS_AT_ONCE = 30_000
_BATCHES_AT_ONCE = 256


@dataclass(frozen=True)
class TournamentOdds:
    """Each entrant's or team's share of the tournaments."""

    entrants: Sequence[Entrant]
    refused: Sequence[Refusal]
    runs: int
    champion: Mapping[str, float]
    cut: Mapping[str, float]
    """The share that reaches the last stage. It is empty if there is only one stage."""
    out: Mapping[str, float]
    bouts: Mapping[int, float]
    """The share of the tournaments that take each number of bouts."""
    leader: float
    """The share that is won by whoever came top of the first stage."""


def seed_of(seed: int, run: int) -> int:
    """With the same entrants, `run` repeats that tournament from this seed."""
    return digest(seed, "tournament", run) % limits.SEED


def sampled_tournaments(
    rules: Ruleset, entrants: Sequence[Entrant], runs: int, seed: int
) -> Iterator[TournamentOdds]:
    """Yields the running figures until `runs` tournaments have been held."""
    field, refused = eligible(rules, entrants)
    names = competitors(rules, field)
    held = partial(_held, rules, field, names, seed)
    # Workers would each have to solve every pairing again.
    solves = rules.best and any(entrant.tactic == rules.best.name for entrant in field)
    counts = Counts()
    for done, more in in_batches(held, runs, count_bouts(rules.stages, len(names)), not solves):
        counts.update(more)
        titles, cuts, outs = (
            {who: counts[what, who] / done for who in names} for what in ("champion", "cut", "out")
        )
        bouts = {
            n: count / done
            for (what, n), count in counts.items()
            if isinstance(n, int) and what == "bouts"
        }
        cuts, leader = cuts if rules.stages[1:] else {}, counts["leader", "wins"] / done
        yield TournamentOdds(field, refused, done, titles, cuts, outs, bouts, leader)


def in_batches(
    held: Callable[[range], Counts], runs: int, bouts: int, shared_out: bool
) -> Iterator[tuple[int, Counts]]:
    """What `held` makes of some runs of that many bouts each, with how many are now done."""
    firsts = chain([0], range(1, runs, max(1, _BOUTS_AT_ONCE // max(1, bouts))), [runs])
    batches = (range(*ends) for ends in pairwise(firsts))
    yield 1, held(next(batches))
    while some := list(islice(batches, _BATCHES_AT_ONCE)):
        tasks = [partial(held, batch) for batch in some]
        found = (
            parallel.results(tasks, first_here=False) if shared_out else (task() for task in tasks)
        )
        yield from zip((batch.stop for batch in some), found, strict=True)


def _held(
    rules: Ruleset, field: Sequence[Entrant], names: Sequence[str], seed: int, runs: range
) -> Counts:
    seeds, counts = [seed_of(seed, run) for run in runs], Counts()
    with collector_paused():
        for _, outcome in side_by_side(
            Referee(rules, field, *seeds), conducted(rules, names, seeds)
        ):
            first = outcome.stages[0].standings
            counts["champion", outcome.champion] += 1
            counts["bouts", sum(len(stage.bouts) for stage in outcome.stages)] += 1
            counts["leader", "wins"] += bool(first) and first[0].name == outcome.champion
            counts.update(("cut", name) for name in outcome.stages[-1].field)
            counts.update(("out", p.name) for p in outcome.places if p.out is not None)
    return counts


@contextmanager
def collector_paused() -> Iterator[None]:
    """The garbage collector would spend over half of the time scanning live records."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


def conducted(rules: Ruleset, names: Sequence[str], seeds: Sequence[int]) -> list[Playing[Outcome]]:
    return [conduct(rules.stages, names, seed) for seed in seeds]


def side_by_side(
    referee: Referee, tournaments: Sequence[Playing[Outcome]]
) -> Iterator[tuple[int, Outcome]]:
    """Runs the tournaments in step, so that each round of them all is one batch."""
    going = dict(enumerate(tournaments))
    answers: dict[int, list[Result]] = {}
    while going:
        asked: dict[int, list[Fixture]] = {}
        for world, rounds in list(going.items()):
            try:
                asked[world] = rounds.send(answers[world]) if world in answers else next(rounds)
            except StopIteration as end:
                del going[world]
                yield world, end.value
        fixtures = [fixture for round in asked.values() for fixture in round]
        results = iter(referee.fight(fixtures, [world for world, r in asked.items() for _ in r]))
        answers = {world: list(islice(results, len(round))) for world, round in asked.items()}
