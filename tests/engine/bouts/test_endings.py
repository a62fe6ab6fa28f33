"""Loops that end for one or for all, survivors, skipped steps and a team's values."""

import pytest

from support.bouts import agrees, fight, sample, written
from support.unchecked_rules import as_rules
from tourney.model.expressions import VICTOR

FIRST_SIX = """
bout:
  attempt:
    repeat: forever
    until: throw == 6
    steps:
      throw: {roll: d6}
winner: fewest attempt
"""
ON_FOOT = """
counters: {wounds: 6, points: 0}
bout:
  on_foot:
    repeat: forever
    steps:
      turn:
        turns: seat order
        steps:
          cut: {roll: d6, add: {foe.wounds: -cut}}
          yields: {when: foe.wounds <= 0, add: {points: 3}, end: %s}
  salute: {add: {points: 1}}
"""
DRINKING = """
counters: {points: 0}
bout:
  round:
    repeat: forever
    steps:
      drink: {roll: d6, add: {points: 2}}
      under: {when: drink == 1, lose: passed out}
      champion: {when: points >= 6, win: yes}
"""


def test_after_a_loop_its_count_is_each_contestants_own():
    assert fight(FIRST_SIX, dice={"throw": [[2, 3, 6], [6]]}).winner == "Bob"
    assert agrees(~sample(FIRST_SIX)(VICTOR).any(axis=0), 1 / 11)


@pytest.mark.parametrize(("what", "points"), [("on_foot", [4, 1]), ("bout", [3, 0])])
def test_end_stops_everyone(what, points):
    bout = fight(ON_FOOT % what, dice={"cut": [[2, 5], [4]]})
    assert (bout["points"], bout.winner) == (points, "Ann")


@pytest.mark.parametrize(
    ("settings", "drinks", "winner"),
    [
        ("", [3], "Ann"),
        ("survivor: plays on", [3, 3, 3], "Ann"),
        ("survivor: plays on", [3, 1], None),
        ("winner: nobody", [3], None),
    ],
)
def test_the_last_one_upright(settings, drinks, winner):
    assert fight(DRINKING + settings, dice={"drink": [drinks, [1]]}).winner == winner


def test_those_who_skip_a_step_get_its_otherwise():
    text = """
        bout:
          dare: {when: seat == 1, choose: [yes, no], default: yes, otherwise: no}
          leap: {when: dare, roll: 2d6, otherwise: -1}
          count: {set: {sixes: successes(leap == 6)}}
    """
    bout = fight(text, dice={"leap": [[6, 2], []]})
    assert (bout["dare"], bout["leap"], bout["sixes"]) == ([True, False], [8, -1], [1, 0])


def test_a_team_has_one_value():
    text = """
        teams: {size: 2}
        contestant: {pull: 1}
        counters: {points: {shared: team}}
        bout:
          heave: {shared: team, roll: d1 + sum(team.pull), add: {points: heave}}
          cheer: {add: {points: 1}}
    """
    rules = as_rules(written(text))
    field = [
        rules.entrant(n, pull=p, team=t)
        for n, p, t in zip("ABCD", (1, 2, 3, 4), "XXYY", strict=True)
    ]
    bout = rules.bout(*field, seed=1)
    assert bout.data()["points"] == {"X": 6, "Y": 10}
    assert "10 to 6" in bout.text()


def test_a_lone_archer_is_scored():
    text = "seats: 1 or more\ncounters: {points: 0}\nbout: {shot: {roll: d6, add: {points: shot}}}"
    assert as_rules(written(text)).odds("A").data()["mean"]["A"]["points"] == pytest.approx(3.5)
