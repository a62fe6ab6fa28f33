"""Several choices in one question, `who`, procedures and their rulings, in a live game."""

import pytest

from support.card_games import BIDS, VAULT, begun, entered
from support.table_server import questions
from tourney import Refused, Viewer
from tourney.api.table import Table

AMBUSH = """tourney: 1
seats: 3
formulas:
  twice(n): 2 * n
bout:
  round:
    repeat: 3
    steps:
      attack: {choose: {target: foes, weapon: [long_bow, axe]}}
      luck: {roll: d6 + twice(1)}
winner: highest luck
"""


def choices(game, who="Ann"):
    view = game.view()
    events = (view["under_way"] or game.report().data()["stages"][0]["bouts"][0])["events"]
    return [e.get("value") for e in events if (e["kind"], e["who"]) == ("choice", who)]


@pytest.fixture
def bidding(tmp_path):
    game = begun(tmp_path, BIDS, "Ann", "Bob")
    entered(game, "2 2 5", "1 3 6", "none", "none")
    return game


@pytest.mark.parametrize("line", ["2 5", "2, 5s", "face 5 quantity 2", "face=5 2", "2 x 5"])
def test_parts_are_typed_in_order_or_by_name(bidding, line):
    entered(bidding, line)
    assert choices(bidding)[-2:] == [2, 5]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("2 4", "With quantity 2, face must be 5 or 6"),
        ("1 6", "Quantity must be 2, 3, 4, 5 or 6"),
        ("3", "Give face too"),
        ("3 3 3", "'3' is one too many"),
    ],
)
def test_a_refusal_names_the_part_that_is_wrong(bidding, line, why):
    entered(bidding, "2 4", "no")
    with pytest.raises(Refused, match=why):
        bidding.enter(line)


def test_parts_are_listed_one_by_one_beside_ones_own_dice(bidding):
    assert [line.strip() for line in bidding.prompt("Ann").text().splitlines()] == [
        "Ann's cup: 5, 2, 2.",
        "For quantity, choose from 1 to 6",
        "For face, choose from 1 to 6",
    ]


def test_one_who_is_called_on_is_asked_and_told_why(bidding):
    entered(bidding, "2 4")
    assert bidding.prompt("Ann") is None
    assert bidding.prompt("Bob").line.startswith("Bob, in Ann's turn, doubt")
    (asked,) = questions(Table(bidding).screen("Bob"))
    assert asked["about"] == ["In Ann’s turn.", "Choose whether to doubt."]


def test_dice_to_throw_again_are_typed_by_their_faces(tmp_path):
    game = begun(tmp_path, BIDS, "Ann", "Bob:player=")
    entered(game, "2 5 2")
    with pytest.raises(Refused, match="more of 5"):
        game.enter("5 5")
    entered(game, "2 5")
    assert game.prompt().line.endswith("roll 2d6 again")
    entered(game, "6 6")
    assert game.prompt().data()["hand"] == {"cup": ["6", "6", "2"]}
    entered(game, "undo", "undo", "all")
    assert game.prompt().line.endswith("roll 3d6 again")


def test_a_list_is_in_any_order_and_a_script_in_its_own(tmp_path):
    game = begun(tmp_path, VAULT, "Ann")
    with pytest.raises(Refused, match="That is 1, and kit takes 2"):
        game.enter("spell")
    entered(game, "spell and crow", "pull, then push")
    assert choices(game) == [["crowbar", "spell"], ["pull", "push"]]


def test_orders_again_and_skip_take_several_choices(tmp_path):
    game = begun(tmp_path, VAULT, "Ann")
    entered(game, "orders ann spell pick, pull pull")
    assert choices(game) == [["pick", "spell"], ["pull", "pull"]]
    game = begun(tmp_path, AMBUSH, "Ann", "Old Bob:player=", "Cy:player=")
    entered(game, "long bow, bob", "1", "again", "1", "skip axe cy")
    assert choices(game) == ["Old Bob", "long_bow"] * 2 + ["Cy", "axe"]


def test_each_use_of_a_procedure_is_asked_for_told_and_ruled_on_by_itself(tmp_path):
    game = begun(tmp_path, VAULT, "Ann", "Bob")
    assert "Effort 3" in entered(game, "", "", "3")
    assert "Effort 16" in entered(game, "modifier effort +2", "odds", "14")
    entered(game, "reroll ann")
    assert game.prompt().line == "Ann, effort: roll d20"
    entered(game, "7")
    events = game.view()["under_way"]["events"]
    assert [e["value"] for e in events if e["kind"] == "roll"] == [3, 7]
    entered(game, "auto", "redo", "", "")
    assert game.prompt().line == "Ann, effort: roll d20"


def test_a_ruling_fails_a_challenge_under_way_or_won(tmp_path):
    game = begun(tmp_path, VAULT, "Ann", "Bob")
    entered(game, "fail: the roof falls")
    assert game.success is False
    entered(game, "undo", "", "", "20", "20", "", "", "20", "1")
    assert game.success is True
    entered(game, "fail")
    assert game.success is False


def test_a_counter_that_holds_a_contestant_is_set_by_name(bidding):
    def notes():
        screen = table.screen(Viewer.AUDIENCE)
        return screen[screen["bouts"][0]]["notes"]

    entered(bidding, "2 4", "no", "3 1", "set ann bidder an")
    with pytest.raises(Refused, match="'cy' is not in this bout"):
        bidding.enter("set ann bidder cy")
    with pytest.raises(Refused, match="Use 'set'"):
        bidding.enter("add ann bidder bob")
    entered(bidding, "no")
    table = Table(bidding)
    assert "Bidder: Ann" in notes()


def test_what_cannot_be_ruled_on_says_so(tmp_path):
    game = begun(tmp_path, AMBUSH, "Ann", "Bob", "Cy")
    with pytest.raises(Refused, match="twice is worked out wherever it is used"):
        game.enter("set ann twice 3")
    with pytest.raises(Refused, match="Only a challenge"):
        game.enter("fail")
    assert "round" not in entered(game, "help")


def test_a_hint_goes_by_ones_own_hidden_dice(tmp_path):
    game = begun(tmp_path, BIDS, "Ann", "Bob")
    entered(game, "1 1 1", "4 4 4", "none", "none", "3 4")
    rows = [line.split()[:2] for line in entered(game, "hint", by="Bob").splitlines()]
    assert ["yes", "0%"] in rows
