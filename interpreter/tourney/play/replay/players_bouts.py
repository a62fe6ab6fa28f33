"""How many of a tournament's bouts a player will be in."""

from contextlib import suppress

from tourney.engine.tournament.conduct import conduct
from tourney.engine.tournament.records import Fixture, Result
from tourney.engine.tournament.rounds import play_out
from tourney.play.replay.live_field import LiveField
from tourney.problems import TourneyError


def players_bouts(game: LiveField) -> tuple[int, int]:
    """How many bouts involve a player if the players lose them all, and if they win them all."""

    def count(players_win: bool) -> int:
        order = sorted(game.starters, key=lambda name: (name in game.players) != players_win)
        rank, found = {name: at for at, name in enumerate(order)}, 0

        def fight(fixtures: list[Fixture]) -> list[Result]:
            nonlocal found
            planned = (fixture for fixture in fixtures if not fixture.decider)
            found += sum(not game.players.isdisjoint(f.contestants) for f in planned)
            return [_by_rank(fixture, rank, game) for fixture in fixtures]

        with suppress(TourneyError):
            play_out(conduct(game.rules.stages, game.starters, game.seed), fight)
        return found

    few, many = sorted((count(False), count(True)))
    return few, many


def _by_rank(fixture: Fixture, rank: dict[str, int], game: LiveField) -> Result:
    """A made-up result, in which the contestants finish in the order of their ranks."""
    ranks = [rank[name] for name in fixture.contestants]
    places = tuple(sorted(ranks).index(own) + 1 for own in ranks)
    # One who plays alone is first whatever they do, so their score must tell them apart.
    points = tuple(int(place == 1) for place in places) if ranks[1:] else (-ranks[0],)
    measures = (m.of for stage in game.rules.stages for m in (stage.rank_by, *stage.tie_breaks))
    tallies = dict.fromkeys(measures, points)
    return Result(places, places.index(1), points, tallies, (None,) * len(ranks))
