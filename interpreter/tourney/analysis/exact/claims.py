"""Pairs each exact figure of a bout with the same figure from a sample, for `cross_check`."""

from collections.abc import Callable, Iterator, Mapping
from functools import partial

from tourney.analysis.bout_odds import BoutOdds, Matchup
from tourney.analysis.exact.cross_check import Average, Chance, Spread, share, spread_claim
from tourney.analysis.exact.plain_sample import TURNS, Sample, took
from tourney.engine.columns.batch import OUT, by_row
from tourney.model.expressions import VICTOR
from tourney.model.ruleset import POINTS


def counter_of(who: str, counter: str) -> str:
    return f"{who}'s {counter}"


def win_claims(matchup: Matchup, win: Mapping[str, float], sample: Sample) -> Iterator[Chance]:
    for side, name in enumerate(matchup.side_names):
        won = sample.cells(VICTOR)[matchup.sides.index(side)]
        yield share(f"{name}'s chance to win", win[name], won, sample)


def forecast_claims(
    matchup: Matchup,
    odds: BoutOdds,
    spread_of: Callable[[str, int], Spread | None],
    sample: Sample,
) -> Iterator[Chance | Average]:
    """`spread_of` works out the chance of each value of a counter, for a seat."""
    yield from win_claims(matchup, odds.win, sample)
    yield share("the chance of a draw", odds.draw, ~by_row(sample.cells(VICTOR))[0], sample)
    if odds.loop:
        turns, lengths = sample.cells(TURNS)[0], {1.0 * n: p for n, p in enumerate(odds.length)}
        yield spread_claim("the length", lengths, turns, sample.each)
        yield Average("the length", odds.mean_length, turns, sample.each, lambda: lengths)
    for rule, chances in odds.happens.items():
        taken = sample.cells(took(rule))
        yield share(f"the chance of '{rule}'", odds.happens_at_all[rule], by_row(taken)[0], sample)
        for who, own in zip(matchup.names, taken, strict=True):
            yield share(f"{who}'s chance of '{rule}'", chances[who], own, sample)
    for seat, who in enumerate(matchup.names):
        put_out = sample.cells(OUT)[seat] > 0
        yield share(f"{who}'s chance of being put out", odds.out[who], put_out, sample)
        if who in odds.points:
            scores = sample.cells(POINTS)[seat]
            yield spread_claim(counter_of(who, POINTS), odds.points[who], scores, sample.each)
        for counter, mean in odds.mean[who].items():
            listed = counter == POINTS and who in odds.points
            spread = partial(odds.points.get, who) if listed else partial(spread_of, counter, seat)
            values = sample.cells(counter)[seat]
            yield Average(counter_of(who, counter), mean, values, sample.each, spread)
