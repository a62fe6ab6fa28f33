"""Nothing that a player is sent, or can ask for, is ahead of the room."""

import json

import pytest

import tourney
from support.screens import GM, command, do
from support.table_server import questions
from support.twin_games import WatchedTable
from tourney import Viewer
from tourney.api.table import Action

SWORDS = """tourney: 1
counters: {points: 0}
bout:
  stance: {choose: [high, low], default: high}
  blow: {roll: d6}
  hit: {when: blow > 3, add: {points: blow}, say: $name strikes}
  proud: {when: stance == high, add: {points: 1}, say: $name stands tall}
winner: [highest points, highest blow]
"""


def watched(tmp_path, text, field, **setup):
    (file := tmp_path / "swords.yaml").write_text(text, "utf-8")
    rules = tourney.load(file)
    entrants = [rules.entrant(name, **columns) for name, columns in field.items()]
    return WatchedTable(rules.play(entrants, seed=3, **setup))


def screens(night, viewer):
    """At each beat, until all is told."""
    sent = night.all_that_is_sent([viewer], odds=())
    return (each[-1] for each in sent if each[1] == "screen")


def after_the_semi_finals(tmp_path):
    """Both are over, and the room has not been told. It gives the finalists and the losers."""
    players = {"Job": "Maya", "Ivo": "Tom", "Cai": "Priya", "Dag": "Jonas"}
    night = watched(tmp_path, SWORDS, {name: {"player": p} for name, p in players.items()})
    table = night.table
    winners = {table.screen(GM)[id]["sides"][0]["name"] for id in table.screen(GM)["bouts"]}
    for _ in range(8):
        asked = questions(table.screen(GM))[0]
        line = "high" if asked["kind"] == "pick" else "6" if asked["who"] in winners else "1"
        assert "said" in do(table, ticket=asked["ticket"], line=line)
    losers = [player for name, player in players.items() if name not in winners]
    return night, {name: players[name] for name in winners}, losers


def test_a_question_that_is_not_shown_yet_has_no_preview_and_no_hint(tmp_path):
    night, finalists, _ = after_the_semi_finals(tmp_path)
    table, asked = night.table, questions(night.table.screen(GM))[0]
    player = finalists[asked["who"]]
    for ticket in (asked["ticket"], table.screen(player)["ticket"]):
        assert do(table, player, ticket=ticket, line="high", report="preview") == {"lines": []}
        assert (
            "wait for the room" in table.act(Action(ticket, "/hint"), player, hints=True)["refusal"]
        )
    list(screens(night, player))
    assert do(table, player, ticket=asked["ticket"], line="high", report="preview")["lines"]


def test_a_bout_that_has_dropped_off_the_screen_untold_has_no_why(tmp_path):
    night = watched(tmp_path, SWORDS, {"Job": {"player": "Maya"}}, fill=8)
    table = night.table
    for line in ("add job points 9", "auto", "add job points 9", "auto", "auto"):
        assert "said" in command(table, line)
    gms = table.screen(GM)
    hers = [id for id in gms["bouts"] if "Job" in gms[id]["billing"]]
    assert len(hers) == 3
    assert [do(table, "Maya", report="why", line=id) for id in hers] == [{}] * 3


def test_a_ruling_in_the_next_round_does_not_say_who_has_gone_through(tmp_path):
    night, finalists, losers = after_the_semi_finals(tmp_path)
    assert "said" in command(night.table, f"add {min(finalists)} points 7")
    for screen in screens(night, losers[0]):
        has_heard = "+7" in json.dumps(screen)
        assert not has_heard or screen["head"]["round"].endswith(": Final")
    assert has_heard


@pytest.mark.slow
def test_a_verdict_and_the_score_of_a_series_wait_for_every_pair(tmp_path):
    text = f"{SWORDS}teams: {{size: 2, fight: in pairs}}\n"
    text += "tournament: {cup: {format: knockout, best_of: 3}}\n"
    field = {name: {"team": name[0] + "s", "player": name} for name in ("Al", "Ann", "Bo", "Bea")}
    night = watched(tmp_path, text, field)
    table = night.table
    first, second = table.screen(GM)["bouts"]
    for id in (first, second):
        for line in ("high", "high", "6", "1"):
            do(table, ticket=table.screen(GM)[id]["questions"][0]["ticket"], line=line)
        if id == first:
            list(screens(night, Viewer.AUDIENCE))
    seen = [
        (
            screen[first]["series"]["after"] != screen[first]["series"]["before"],
            bool(screen[first]["verdict"]),
            screen[second]["over"],
        )
        for screen in screens(night, Viewer.AUDIENCE)
    ]
    assert {*seen} == {(False, False, False), (True, True, True)}
