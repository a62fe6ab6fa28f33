"""An entry for a later round stays with that round, when a correction changes the earlier ones."""

import json

import pytest

from support.commands import schema
from support.terminal_game import Evening
from tourney.play.save.migrations import entry_from

RULES = """\
contestant: {might: 0}
counters:
  points: 0
  favour: {start: 0, carry: yes}
bout:
  throw: {roll: d6, add: {points: throw + might}}
winner: highest points
tournament:
"""
KNOCKOUT = RULES + "  main: {format: knockout}\n"
TWO_STAGES = RULES + "  heat: {format: round robin, advance: 2}\n  last: {format: round robin}\n"
EIGHT = "name,player\n" + "".join(f"{name},{name}\n" for name in "ABCDEFGH")
WIN, DRAW = ("6", "1"), ("3", "3")


def last_points(evening, who):
    *_, bout = evening.bouts_of(who).values()
    return bout.result.points[bout.fixture.contestants.index(who)]


def in_the_final():
    evening = Evening(KNOCKOUT, EIGHT)
    evening.type(*WIN * 6)
    assert evening.seated == ["A", "B"]
    return evening


def test_a_decider_that_is_added_does_not_bring_a_ruling_forward():
    evening = in_the_final()
    evening.type("set A might 10", "set H points 6 in 1", *WIN)
    assert evening.seated == ["A", "B"]
    assert last_points(evening, "A") == 6
    evening.resume()
    evening.type(*WIN)
    assert last_points(evening, "A") == 16


def test_a_decider_that_is_taken_away_does_not_put_a_ruling_off():
    evening = Evening(KNOCKOUT, EIGHT)
    evening.type(*DRAW, *WIN * 4, "set A might 10", *WIN)
    assert last_points(evening, "A") == 16
    evening.type("winner A in 1")
    assert last_points(evening, "A") == 16


def test_a_withdrawal_does_not_reach_back_into_a_bout_that_is_over():
    evening = in_the_final()
    evening.type("withdraw B", "set H points 6 in 1", *WIN)
    assert evening.game.champion == "A"
    assert evening.position.bouts[-1].fixture.contestants == ("A", "B")


def test_auto_round_does_not_play_out_a_decider_that_comes_before_it():
    evening = Evening(KNOCKOUT, EIGHT)
    evening.type(*WIN * 4, "auto round", "set H points 6 in 1")
    assert evening.seated == ["A", "H"]


def test_a_play_off_that_is_taken_away_does_not_put_a_ruling_off():
    evening = Evening(TWO_STAGES, "name,player\nA,A\nB,B\nC,C\n")
    while not evening.position.coming[0].decider:
        evening.type("6" if evening.asked[0] == "A" else "3")
    evening.type(*WIN, "set A might 10")
    second = next(name for name in evening.seated if name != "A")
    evening.type(f"set {second} points 4 in {min(evening.bouts_of(second))}", "5", "5")
    assert not any(bout.fixture.decider for bout in evening.position.bouts)
    assert last_points(evening, "A") == 15


@pytest.mark.parametrize("format", [{}, {"format": 3}])
def test_a_ruling_of_an_earlier_release_still_counts_its_rounds(format):
    evening = in_the_final()
    saved = {"kind": "set", "who": "A", "what": "might", "value": "10", "from_round": 2} | format
    evening.journal.entries.append(entry_from(saved))
    evening.resume()
    evening.type("set H points 6 in 1", *WIN)
    assert last_points(evening, "A") == 16


def test_the_round_is_saved_as_the_schema_says():
    evening = in_the_final()
    evening.type("set A might 10")
    saved = json.loads(json.dumps(evening.journal.entries[-1].data()))
    schema("save").validate(saved)
    assert saved["from_round"] == [0, 3, 0]
