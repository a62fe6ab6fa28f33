"""A festival as JSON data and as CSV."""

from tourney.engine.referee.festivals import FestivalRecord
from tourney.model.festivals import Festival
from tourney.model.values import plain, show
from tourney.output.data.bouts import Data, plain_values, tournament_data
from tourney.output.data.sheets import Rows


def setting(festival: Festival) -> Data:
    return {"rules": festival.name, "options": dict(festival.settings)}


def festival_data(record: FestivalRecord) -> Data:
    reports = record.reports()
    return setting(record.festival) | {
        "seed": record.seed,
        "finished": record.finished,
        "champion": record.champion,
        "ranking": ranking_data(record),
        "entrants": [
            {
                "name": entrant.name,
                "player": entrant.player or None,
                "carried": plain_values(record.carried[entrant.name]),
                "reports": reports.get(entrant.name, []),
            }
            for entrant in record.roster
        ],
        "contests": [
            {"contest": c.name} | tournament_data(held) for c, held in record.records.items()
        ],
        "not_held": {contest.name: why for contest, why in record.not_held.items()},
    }


def ranking_data(record: FestivalRecord) -> list[Data]:
    return [
        {"rank": rank, "name": name, "points": plain(points), "places": dict(places)}
        for rank, name, points, places in record.ranking
    ]


def ranking_rows(record: FestivalRecord) -> Rows:
    held = [contest.name for contest in record.places]
    yield "rank", "name", "points", *held
    for rank, name, points, places in record.ranking:
        cells = {contest: place or "out" for contest, place in places.items()}
        yield rank, name, show(points), *(cells.get(contest, "") for contest in held)
