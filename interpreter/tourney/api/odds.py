"""Odds and simulations as results."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from tourney import progress
from tourney.analysis.bout_odds import BoutOdds, Matchup
from tourney.analysis.exact.pairings import Pairing, pairs_in
from tourney.analysis.odds import (
    SEED,
    chances_of,
    odds_of,
    strictly_exact_chances,
    strictly_exact_odds,
)
from tourney.analysis.simulate.bouts import sampled_odds
from tourney.analysis.simulate.festivals import FestivalOdds, sampled_festivals
from tourney.analysis.simulate.tournaments import TournamentOdds, sampled_tournaments
from tourney.api.results import Interrupted, Odds, Result
from tourney.engine.referee.festivals import begun
from tourney.model.entrants import Entrant
from tourney.model.festivals import Festival
from tourney.model.ruleset import Ruleset
from tourney.output.analysis import festival_odds
from tourney.output.analysis import odds as blocks
from tourney.output.data import figures

Found = TypeVar("Found", BoutOdds, TournamentOdds, FestivalOdds)


def one_bout(rules: Ruleset, contestants: Sequence[Entrant], exact: bool) -> Odds:
    matchup = Matchup(rules, contestants)
    found = strictly_exact_odds(matchup) if exact else odds_of(matchup)
    return _of_bout(found, rules, SEED, exact_wanted=True)


def every_pairing(rules: Ruleset, field: Sequence[Entrant], exact: bool) -> Result:
    lineups = pairs_in(rules, field)
    like = Matchup(rules, lineups[0])
    found = strictly_exact_chances(like, lineups) if exact else chances_of(like, lineups)
    pairs = [Pairing((a.name, b.name), *each) for (a, b), each in zip(lineups, found, strict=True)]
    return Result(
        lambda _: blocks.pairing_blocks(pairs, rules, field),
        lambda: figures.pairings_data(pairs, rules, SEED),
        lambda: figures.pairings_rows(pairs),
    )


def many_bouts(rules: Ruleset, contestants: Sequence[Entrant], runs: int, seed: int) -> Odds:
    so_far = sampled_odds(Matchup(rules, contestants), runs, seed)
    return _last(so_far, runs, lambda found: _of_bout(found, rules, seed))


def many_games(rules: Ruleset | Festival, field: Sequence[Entrant], runs: int, seed: int) -> Odds:
    """One simulator holds both kinds of game, but each has figures of its own to show."""
    if isinstance(rules, Festival):
        return _many_festivals(rules, field, runs, seed)
    return _many_tournaments(rules, field, runs, seed)


def _many_tournaments(rules: Ruleset, field: Sequence[Entrant], runs: int, seed: int) -> Odds:
    def result(found: TournamentOdds) -> Odds:
        odds = Odds(
            lambda _: blocks.tournament_odds_blocks(found, rules, seed),
            lambda: figures.prospects_data(found, rules, seed),
            lambda: figures.prospects_rows(found),
        )
        return _of_title(odds, found)

    return _last(sampled_tournaments(rules, field, runs, seed), runs, result)


def _many_festivals(festival: Festival, field: Sequence[Entrant], runs: int, seed: int) -> Odds:
    def result(found: FestivalOdds) -> Odds:
        odds = Odds(
            lambda _: festival_odds.festival_odds_blocks(found, festival, seed),
            lambda: festival_odds.festival_odds_data(found, festival, seed),
            lambda: festival_odds.festival_odds_rows(found),
        )
        return _of_title(odds, found)

    return _last(sampled_festivals(begun(festival, field, seed), runs), runs, result)


def _of_title(odds: Odds, found: TournamentOdds | FestivalOdds) -> Odds:
    odds.win, odds.runs = dict(found.champion), found.runs
    odds.draw = max(0.0, round(1 - sum(found.champion.values()), 12))
    return odds


def _of_bout(found: BoutOdds, rules: Ruleset, seed: int, exact_wanted: bool = False) -> Odds:
    odds = Odds(
        lambda _: blocks.bout_odds_blocks(found, rules, seed, exact_wanted),
        lambda: figures.forecast_data(found, rules, seed),
        lambda: figures.forecast_rows(found),
    )
    odds.win, odds.success, odds.runs = dict(found.win), found.success, found.runs
    odds.draw = 0.0 if found.challenge else found.draw
    return odds


def _last(so_far: Iterator[Found], runs: int, result: Callable[[Found], Odds]) -> Odds:
    """Runs a simulation to its end. Ctrl-C raises Interrupted, with the figures so far."""
    latest = next(so_far)
    try:
        progress.tick(latest.runs, runs)
        for latest in so_far:
            progress.tick(latest.runs, runs)
    except KeyboardInterrupt:
        raise Interrupted(result(latest), runs) from None
    return result(latest)
