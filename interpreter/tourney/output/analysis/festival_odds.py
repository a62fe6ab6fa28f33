"""Many simulated festivals, as a document, as JSON data and as CSV."""

from collections.abc import Iterator

from tourney.analysis.simulate.bouts import interval
from tourney.analysis.simulate.festivals import FestivalOdds
from tourney.model.festivals import Festival
from tourney.output.analysis.odds import MARGIN, margin
from tourney.output.data.bouts import Data
from tourney.output.data.festivals import setting
from tourney.output.data.sheets import Rows
from tourney.output.document import Bar, Block, Cell, Gap, Grid, Paragraph, Piece, note
from tourney.output.random_choices import random_choices_note, unguided_choices
from tourney.output.tournament.festivals import title
from tourney.output.words import number, percent, titled
from tourney.spelling import counted


def festival_odds_blocks(found: FestivalOdds, festival: Festival, seed: int) -> Iterator[Block]:
    yield title(festival, f"{counted(found.runs, 'festival')}, seed {seed}")
    for contest in festival.contests:
        usual = [str(contest.rules.columns.tactic.default)]
        steps = unguided_choices(contest.rules, usual)
        yield from random_choices_note(steps, f"In {titled(contest.name)}")
    best = max(found.champion.values()) or 1
    rows: list[list[Cell]] = [["", "Champion", "", "Points", *map(titled, found.wins)]]
    for name in sorted(found.champion, key=lambda name: -found.champion[name]):
        share, wins = found.champion[name], (percent(each[name]) for each in found.wins.values())
        champion = [Piece(f"{percent(share)} "), margin(share, found.runs)]
        rows.append([name, champion, Bar(share / best, 10), number(found.points[name]), *wins])
    yield from (Gap(), Grid(rows, "<><>" + ">" * len(found.wins), headed=True), Gap())
    if (shared := 1 - sum(found.champion.values())) > 1e-9:
        yield Paragraph(f"The title is shared in {percent(shared)} of them.")
    yield from (note("Points are an average. Under each contest is the chance to win it."), MARGIN)


def festival_odds_data(found: FestivalOdds, festival: Festival, seed: int) -> Data:
    intervals = {name: list(interval(p, found.runs)) for name, p in found.champion.items()}
    return setting(festival) | {
        "seed": seed,
        "runs": found.runs,
        "champion": found.champion,
        "points": found.points,
        "wins": found.wins,
        "intervals": {"champion": intervals},
    }


def festival_odds_rows(found: FestivalOdds) -> Rows:
    yield "name", "champion", "champion low", "champion high", "points", *found.wins
    for name, share in found.champion.items():
        wins = (each[name] for each in found.wins.values())
        yield name, share, *interval(share, found.runs), found.points[name], *wins
