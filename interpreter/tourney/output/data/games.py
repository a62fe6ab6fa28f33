"""A live game as JSON data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from tourney.engine.tournament.records import Fixture
from tourney.model.values import Value, plain, show
from tourney.output.data.bouts import Data, place_in_series, points_data, standings_data
from tourney.output.data.events import event_data
from tourney.output.data.festivals import ranking_data
from tourney.output.data.records import record_data
from tourney.output.data.sheets import Rows
from tourney.play.excerpts import Excerpt, whole
from tourney.play.visibility.prompts import PromptView
from tourney.play.visibility.view import View


def report_data(parts: Sequence[Excerpt], now: View) -> Data:
    """As for `run`, with only the bouts of `parts`."""
    picked = {part.view.contest: part for part in parts}
    reached = [picked.get(view.contest, Excerpt(view, (), (), ())) for view in now.reached]
    report = record_data(now.whole)
    for part, own in zip(reached, report["contests"] if now.festival else [report], strict=True):
        own |= _saved(part)
        wanted = {bout.fixture for bout in part.bouts}
        for stage, told in zip(part.view.record.outcome.stages, own["stages"], strict=True):
            bouts = [bout for bout in stage.bouts if bout.fixture in wanted]
            told["bouts"] = replace(told["bouts"], items=bouts)
        if now.seed is None:
            # The view hides these behind placeholders. In JSON they are null.
            report["seed"] = own["seed"] = None
            own["entrants"] = [entrant | {"tactic": None} for entrant in own["entrants"]]
    return report


def _saved(part: Excerpt) -> Data:
    view, under_way = part.view, None
    made = [
        {
            "kind": e.kind,
            "who": e.who or None,
            "text": e.told(),
            "note": e.note,
            "bout": _fixture(fixture) if fixture else None,
            "stands": stands,
        }
        | ({"secret": True} if e.secret else {})
        for e, fixture, stands in part.rulings
    ]
    if fixture := next((each for each in part.coming if each in view.open_fixtures), None):
        bout = view.under_way(fixture)
        under_way = _fixture(fixture) | {"events": list(map(event_data, view.on_record(bout)))}
        if bout.hands:
            under_way["hands"] = {who: _hand(hand) for who, hand in bout.hands.items()}
    orders = {who: list(left) for who, left in view.orders.items()}
    saved: Data = {"rulings": made, "under_way": under_way} | ({"orders": orders} if orders else {})
    saved |= {"success": view.success} if view.rules.challenge else {}
    return saved | ({"winner": view.winner} if view.single_bout else {})


def single_bout_rows(view: View) -> Rows:
    """A row for each side. Until the bout is over, it has only the name."""
    yield "name", "place", "points", "won", "out"
    if not view.finished:
        yield from ((name, "", "", "", "") for name in view.names)
    for fixture, result, _ in view.bouts:
        for side, name in enumerate(fixture.contestants):
            won = "yes" if side == result.winner else "no"
            yield name, result.places[side], show(result.points[side]), won, result.out[side] or ""


def view_data(view: View) -> Data:
    outcome, asked = view.record.outcome, view.prompt

    def numbered(fixture: Fixture) -> Data:
        return _fixture(fixture) | {"number": view.numbers[fixture]}

    bouts = [
        numbered(bout.fixture) | {"winner": bout.winner, "points": points_data(bout)}
        for bout in view.bouts
    ]
    standing = {
        "rules": view.rules.name,
        "seed": view.seed,
        "finished": outcome.finished,
        "champion": view.champion,
        "bouts": bouts,
        "coming": list(map(numbered, view.coming[1:])),
        "standings": standings_data(outcome.stages[-1]),
        "waiting_for": view.waiting_for,
        "prompt": prompt_data(asked) if asked else None,
    }
    if view.contest and view.festival:
        standing |= {"contest": view.contest.name, "ranking": ranking_data(view.festival)}
    return _saved(whole(view)) | standing


def prompt_data(asked: PromptView) -> Data:
    known: Data = {"who": asked.who or None, "step": asked.step.name, "private": asked.private}
    known |= {"actor": asked.actor} if asked.actor else {}
    known |= {"hand": _hand(asked.hand)} if asked.hand else {}
    if asked.drawable is not None:
        draw = {"count": asked.count, "among": list(asked.drawable), "question": asked.question}
        return known | {"kind": "draw"} | draw
    if asked.parts:
        known["parts"] = [
            {"name": part.name, "among": list(part.things), "sizes": list(part.sizes) or None}
            for part in asked.parts
        ]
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


def _hand(hand: Mapping[str, Value]) -> Data:
    return {name: plain(held) for name, held in hand.items()}


def _fixture(fixture: Fixture) -> Data:
    named = {"stage": fixture.stage, "round": fixture.round, "contestants": [*fixture.contestants]}
    return named | place_in_series(fixture)
