"""A live game as JSON data."""

from collections.abc import Sequence
from dataclasses import replace

from tourney.engine.tournament.records import Fixture
from tourney.output.data.bouts import Data, event_data, points_data, standings_data, tournament_data
from tourney.output.data.festivals import festival_data, ranking_data
from tourney.play import rulings, views
from tourney.play.excerpts import Excerpt, whole
from tourney.play.position import Position


def report_data(parts: Sequence[Excerpt], now: Position, viewer: views.Who, seeded: bool) -> Data:
    """As for `run`, with only the bouts of `parts`. `seeded` gives anyone the seed."""
    picked = {part.position.contest: part for part in parts}
    reached = [picked.get(p.contest, Excerpt(p, (), (), ())) for p in (*now.earlier, now)]
    festival = views.festival(now, viewer)
    report = festival_data(festival) if festival else tournament_data(views.record(now, viewer))
    for part, own in zip(reached, report["contests"] if festival else [report], strict=True):
        own |= _saved(part, viewer)
        wanted = {bout.fixture for bout in part.bouts}
        for stage, told in zip(part.position.record.outcome.stages, own["stages"], strict=True):
            pairs = zip(stage.bouts, told["bouts"], strict=True)
            told["bouts"] = [data for bout, data in pairs if bout.fixture in wanted]
        if not seeded and views.seed(now, viewer) is None:
            report["seed"] = own["seed"] = None
            own["entrants"] = [entrant | {"tactic": None} for entrant in own["entrants"]]
    return report


def _saved(part: Excerpt, viewer: views.Who) -> Data:
    position, under_way = part.position, None
    made = [
        {
            "kind": e.kind,
            "who": e.who or None,
            "text": rulings.describe(replace(e, note="")),
            "note": e.note,
            "bout": fixture and _fixture(fixture),
            "stands": stands,
        }
        | ({"secret": True} if e.secret else {})
        for e, fixture, stands in part.rulings
    ]
    for fixture in [fixture for fixture in part.coming if fixture in position.open][:1]:
        events = views.events(position, position.open[fixture], viewer)
        under_way = _fixture(fixture) | {"events": list(map(event_data, events))}
    orders = {who: list(left) for who, left in views.orders(position, viewer).items()}
    return {"rulings": made, "under_way": under_way} | ({"orders": orders} if orders else {})


def view_data(position: Position, viewer: views.Who) -> Data:
    outcome, asked = position.record.outcome, views.asking(position, viewer)

    def numbered(fixture: Fixture) -> Data:
        return _fixture(fixture) | {"number": position.numbers[fixture]}

    bouts = [
        numbered(bout.fixture) | {"winner": bout.winner, "points": points_data(bout)}
        for bout in position.bouts
    ]
    return (
        _saved(whole(position, viewer), viewer)
        | {
            "rules": position.referee.rules.name,
            "seed": views.seed(position, viewer),
            "finished": outcome.finished,
            "champion": outcome.champion,
            "bouts": bouts,
            "coming": list(map(numbered, position.coming[1:])),
            "standings": standings_data(outcome.stages[-1]),
            "waiting_for": position.paused and views.waiting_for(position.paused),
            "prompt": asked and prompt_data(asked),
        }
        | _overall(position)
    )


def _overall(position: Position) -> Data:
    if not (position.contest and (record := position.festival)):
        return {}
    return {
        "contest": position.contest.name,
        "champion": record.champion,
        "ranking": ranking_data(record),
    }


def prompt_data(asked: views.Asking) -> Data:
    known = {"who": asked.who or None, "step": asked.step, "private": asked.private}
    if asked.stop:
        return known | {"kind": "go", "before": asked.stop}
    if asked.dice:
        return known | {"kind": "roll", "dice": asked.dice, "question": asked.question}
    return known | {
        "kind": "choice",
        "form": asked.form,
        "names": list(asked.names),
        "by_gm": asked.by_gm,
        "question": asked.question,
        "peeked": dict(asked.peeked),
        "rolled": [] if asked.typed else list(asked.rolled),
        "options": [option.text for option in asked.options],
        "default": asked.default or None,
    }


def _fixture(fixture: Fixture) -> Data:
    return {"stage": fixture.stage, "round": fixture.round, "contestants": [*fixture.contestants]}
