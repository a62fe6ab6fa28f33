"""What the room's stage has on it: tokens, the lines to read, scores and the verdict."""

import re

import pytest

import tourney
from support.screens import GM, command, do
from support.table_server import questions
from support.twin_games import WatchedTable
from tourney import Viewer

ROOM = Viewer.AUDIENCE
SHOVING = """counters: {lives: 3}
bout:
  round:
    repeat: 4
    steps:
      turn:
        turns: seat order
        steps:
          shove: {roll: d6}
          brace: {who: foe, roll: d6}
          fall: {when: shove == 6, add: {lives: -1}}
winner: highest shove
"""
CARDS = """seats: 2 to 3
counters:
  hand: {holds: [ace, king, queen], secret: yes}
  pack: {holds: [ace, king, queen], start: all, shared: yes}
bout:
  deal: {draw: pack, add: {hand: deal}}
  boast: {choose: [yes, no], default: no}
  cut: {roll: d6}
winner: highest cut
"""


@pytest.fixture
def begin(tmp_path):
    def begun(text, names=("Ann", "Bo")):
        (file := tmp_path / "rules.yaml").write_text(f"tourney: 1\n{text}", "utf-8")
        rules = tourney.load(file)
        return WatchedTable(rules.play([rules.entrant(n, player=n) for n in names], seed=1))

    return begun


def scene_after(night, *lines):
    """The last that is on stage, once those answers have been told."""
    for line in lines:
        ticket = questions(night.table.screen(GM))[0]["ticket"]
        assert "said" in do(night.table, ticket=ticket, line=line)
    screens = [each[-1] for each in night.all_that_is_sent([ROOM], ()) if each[1] == "screen"]
    return [screen[id] for screen in screens for id in screen["show"]["cards"]][-1]


def seats(scene):
    return [seat for side in scene["sides"] for seat in side["seats"]]


def laid(scene):
    return [[(t["label"], t["past"]) for t in seat["tokens"]] for seat in seats(scene)]


def read(scene):
    return [re.sub("<.*?>", "", b["html"]).strip() for b in scene["beats"] if not b.get("unread")]


def test_a_turn_s_dice_take_the_place_of_the_last_turn_s(begin):
    night = begin(SHOVING)
    assert laid(scene_after(night, "6", "2")) == [[("Shove", False)], [("Brace", False)]]
    assert laid(scene_after(night, "3")) == [[("Shove", True)], [("Shove", False)]]
    assert laid(scene_after(night, "4")) == [[("Brace", False)], [("Shove", False)]]


def test_their_only_stock_is_their_score_and_rounds_with_nothing_to_read_are_left_out(begin):
    scene = scene_after(begin(SHOVING), *"61111111")
    assert [(seat["points"], seat["along"]) for seat in seats(scene)] == [("2", None), ("3", None)]
    assert read(scene) == ["Round 3", f"Turn: {seats(scene)[0]['name']}"]


def test_hands_lie_face_down_and_are_turned_up_at_the_end_with_no_recap(begin):
    night = begin(CARDS)
    scene = scene_after(night, "", "", "yes", "no")
    assert [[t.get("answer") or t["cards"] for t in seat["tokens"]] for seat in seats(scene)] == [
        [[""], "yes"],
        [[""], "no"],
    ]
    (card,) = (night.table.screen(GM)[id] for id in night.table.screen(GM)["bouts"])
    scene = scene_after(night, "6", "1")
    hands = [[t["cards"] for t in seat["tokens"] if t["cards"]] for seat in seats(scene)]
    assert hands == [[hand["things"]] for hand in card["hands"]]
    assert (read(scene), [seat["notes"] for seat in seats(scene)]) == ([], [[], []])


def test_a_verdict_does_not_list_many_scores_and_only_the_latest_heats_have_tables(begin):
    text = "seats: 2 to 4\nbout:\n  dash: {roll: d20}\nwinner: highest dash\n"
    text += "tournament: {races: {format: heats, size: 4}}\n"
    night = begin(text, [f"Runner number {n}" for n in range(8)])
    assert "heat 2" in night.table.screen(ROOM)["latest"]
    assert "said" in command(night.table, "auto all")
    assert scene_after(night)["headline"] == f"{night.table.game.champion} wins."
    assert "heat 2" not in night.table.screen(ROOM)["latest"]
    assert "heat 2" in night.table.screen(GM)["stage"]


def test_the_room_s_bracket_drops_the_rounds_that_are_over(begin):
    night = begin("bout:\n  dash: {roll: d100}\nwinner: highest dash\n", "ABCDEFGH")
    assert "Quarter-final" in night.table.screen(ROOM)["latest"]
    scene_after(night, *"12345678")
    assert re.findall("<h4>(.*?)</h4>", night.table.screen(ROOM)["latest"]) == [
        "Semi-final",
        "Final",
    ]


CUPS = """counters: {dice: 2}
bout:
  round:
    repeat: 2
    steps:
      cup: {secret: until boasting, roll: (dice)d6}
      peep: {when: seat == 1, secret: until boasting, roll: d6}
      boasting: {turns: seat order, steps: {boast: {choose: [yes, no]}}}
      cut: {roll: d4}
winner: highest cut
"""


def test_dice_that_all_keep_hidden_lie_face_down_until_they_are_shown(begin):
    def cups(scene):
        laid = ([t for t in seat["tokens"] if t["dice"]] for seat in seats(scene))
        return [{t["label"]: t["dice"] for t in own if t["label"] != "Cut"} for own in laid]

    night = begin(CUPS)
    assert cups(scene_after(night, "1 2", "3 4", "5")) == [{"Cup": ["", ""]}] * 2
    assert cups(scene_after(night, "yes", "no"))[1] == {"Cup": ["3", "4"]}
    assert cups(scene_after(night, "1", "2"))[1] == {"Cup": ["3", "4"]}
    assert cups(scene_after(night, "1 2", "5 6", "5", "no"))[1] == {"Cup": ["", ""]}
