"""The odds of a festival's title, from many whole festivals among one roster."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass

from tourney.analysis.simulate.simulator import Simulator
from tourney.engine.referee.festivals import FestivalRecord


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
    names = [entrant.name for entrant in start.roster]
    for tally in Simulator(start).tallies(runs):
        done = tally.runs
        yield FestivalOdds(
            runs=done,
            champion={name: tally.titles[name] / done for name in names},
            points={name: float(tally.points[name] / done) for name in names},
            wins={
                contest.name: {
                    name: tally.contests_won[contest.name, name] / done for name in names
                }
                for contest in start.festival.contests
            },
        )
