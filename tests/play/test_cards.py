"""Draws and secret hands in a live game."""

import json

import pytest

import tourney
from support.card_games import TRICKS, begun, entered, hands
from support.commands import schema
from support.table_server import questions
from support.twin_games import Twins
from tourney import Refused, Viewer
from tourney.api.table import Table

TEAMS = """tourney: 1
teams: {size: 2, fight: together}
counters:
  pack: {holds: standard pack, start: all, shared: yes}
  stash: {holds: standard pack, secret: yes, shared: team}
bout:
  find: {draw: pack, add: {stash: find}}
  wait: {roll: d6}
winner: highest wait
"""
TURNED_UP = """tourney: 1
counters:
  pack: {holds: 1 to 4, start: all, shared: yes}
bout:
  round:
    repeat: 2
    steps:
      turn:
        turns: random
        steps:
          heave: {roll: d1}
      card: {draw: pack}
winner: highest card
"""
NPC = "Bob:player="


def held(game, who):
    return hands(game)[who]["hand"]


def seat_notes(game, viewer):
    screen = Table(game).screen(viewer)
    card = screen[screen["bouts"][0]]
    return [seat["notes"] for side in card["sides"] for seat in side["seats"]], card["notes"]


@pytest.mark.parametrize(
    "line",
    ["AS KC 10h", "ten of hearts, king of clubs and A♠", "king of c; ace of sp; 10 of hearts"],
)
def test_real_cards_are_typed_in_any_form_and_order(tmp_path, line):
    game = begun(tmp_path, TRICKS, "Ann", NPC)
    assert game.prompt().line == "Ann, deal: draw 3"
    entered(game, line)
    assert held(game, "Ann") == ["king_of_clubs", "ten_of_hearts", "ace_of_spades"]


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("AS KC", "That is 2, and the draw takes 3"),
        ("AS AS KC", "only 1 ace of spades"),
        ("queen 2c 3c", "could be queen of clubs"),
        ("AS KC wombat", "'wombat' is not among them"),
    ],
)
def test_a_draw_that_cannot_be_is_refused(tmp_path, line, why):
    with pytest.raises(Refused, match=why):
        begun(tmp_path, TRICKS, "Ann", NPC).enter(line)


def test_enter_deals_as_bout_does(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", "Bob")
    while not game.finished:
        game.enter("")
    alone = tourney.load(tmp_path / "game.yaml").bout("Ann", "Bob", seed=1).data()
    assert game.report().data()["stages"][0]["bouts"][0]["events"] == alone["events"]


def test_the_seed_deals_around_cards_that_are_typed_in_the_same_step(tmp_path):
    game = begun(tmp_path, TRICKS, NPC, "Ann")
    entered(game, "")
    bobs = held(game, "Bob")
    entered(game, "undo", ", ".join(bobs))
    assert held(game, "Ann") == bobs
    assert not set(held(game, "Bob")) & set(bobs)


def test_a_card_that_another_has_typed_unseen_counts_and_theirs_is_dealt_afresh(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", "Bob")
    entered(game, "AS KS QS")
    assert len(game.prompt("Bob").data()["among"]) == 52
    entered(game, "AS 2C 3C", by="Bob")
    assert "ace_of_spades" in set(held(game, "Bob")) - set(held(game, "Ann"))
    assert "Ann's ace of spades is drawn as a real card" in game.report("Ann").text()
    assert seat_notes(game, Viewer.AUDIENCE) == ([[], []], ["Pack 45", "Kitty 1"])
    assert seat_notes(game, "Ann")[0] == [["Hand 3"]] * 2


def test_what_all_saw_leave_the_pack_is_refused_and_lots_are_not_asked_for(tmp_path):
    game = begun(tmp_path, TURNED_UP, "Ann", "Bob")
    entered(game, "1", "1", "4")
    with pytest.raises(Refused, match="no 4 left"):
        game.enter("4")
    entered(game, "2", "1", "1")
    assert game.prompt().data()["among"] == ["1", "3"]


def test_a_game_with_cards_is_saved_resumed_and_undone(tmp_path):
    save = tmp_path / "cards.save"
    with begun(tmp_path, TRICKS, "Ann", NPC, save=save) as game:
        entered(game, "AS KC 10H", "add ann hand 2d", "add ann hand -KC", "set bob hand 3c 4c 5c")
        before = game.view()
    records = [json.loads(line) for line in save.read_text("utf-8").splitlines()]
    schema("save").validate(records[1])
    assert records[1]["value"] == "king_of_clubs, ten_of_hearts, ace_of_spades"
    with tourney.resume(save) as game:
        assert game.view() == before
        assert held(game, "Ann") == ["two_of_diamonds", "ten_of_hearts", "ace_of_spades"]
        with pytest.raises(Refused, match="has no king of clubs"):
            game.enter("add ann hand -KC")
        entered(game, *["undo"] * 4)
        assert game.prompt().data()["kind"] == "draw"


def test_a_reroll_deals_afresh(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", NPC)
    entered(game, "")
    first = held(game, "Ann")
    entered(game, "reroll ann", "")
    assert held(game, "Ann") != first


def test_a_secret_ruling_on_the_pack_leaves_the_players_their_true_cards(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", NPC)
    entered(game, "secretly set ann pack 2c 3c 4c 5c 6c 7c 8c", "")
    assert hands(game, "Ann") == {"Ann": hands(game)["Ann"]}
    assert all("clubs" in card for card in held(game, "Ann"))


def test_one_who_is_passed_a_card_sees_it_and_the_giver_sees_no_more(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", "Bob")
    entered(game, "AS KS QS", "2C 3C 4C", "queen", "2c")
    anns, bobs, rooms = (game.report(v).text() for v in ("Ann", "Bob", Viewer.AUDIENCE))
    assert "Ann's hand: two of clubs, ace of spades, king of spades." in anns
    assert "queen of spades" in bobs
    assert not any(each in anns + game.report("Ann").render("json") for each in ("three_", "3♣"))
    assert "Bob draws 3, face down" in anns
    assert "Bob's hand gains 1, face down" in rooms
    assert not any(each in rooms for each in (" of ", "♠", "♣"))


def test_a_hand_is_shown_with_each_choice_and_wiped_from_a_shared_screen(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", "Bob")
    entered(game, "AS KS QS", "2C 3C 4C", "queen", "2c")
    prompt = game.prompt(Viewer.TABLE)
    assert prompt.private
    assert "Ann's hand: two of clubs, ace of spades, king of spades." in prompt.text()
    shared = prompt.line + game.news(Viewer.TABLE).text()
    assert not any(each in shared for each in ("spades", "♠"))


def test_a_teams_secret_is_seen_by_each_member(tmp_path):
    names = "Ann:team=Owls", "Al:team=Owls", "Bob:team=Larks", "Bea:team=Larks"
    game = begun(tmp_path, TEAMS, *names)
    entered(game, "AS", "KS", "2C", "3C")
    assert hands(game, "Al") == {"Al": {"stash": ["ace_of_spades", "king_of_spades"]}}
    assert "ace_of_spades" in json.dumps(game.view("Al")["under_way"]["events"])
    assert "spades" not in game.report("Bob").render("json")


@pytest.mark.slow
@pytest.mark.parametrize("viewer", ["Ann", Viewer.AUDIENCE])
def test_games_that_differ_only_in_anothers_hand_and_the_pack_look_the_same(tmp_path, viewer):
    games = [begun(tmp_path, TRICKS, "Bob", "Ann", seed=seed) for seed in (1, 2)]
    twins = Twins(games, [viewer], screens=True)
    script = [
        ("2C 9D KH", "2C 9D 3S"),
        "AS 4D 7C",
        "2c",
        "4d",
        "9d",
        ("set bob kitty AH", "set bob kitty 5H"),
    ]
    for step, lines in enumerate(script):
        for game, line in zip(games, [lines] * 2 if isinstance(lines, str) else lines, strict=True):
            game.enter(line)
        twins.redraw()
        if step in (0, 4, 5):
            twins.assert_alike(asking=("odds", "hint", "KH", "bouts") if step == 4 else ())
    assert twins.compared >= 2


def chances(reply):
    return [float(word.strip("%<>")) for word in reply.split() if word.endswith("%")]


@pytest.mark.slow
def test_odds_and_hints_go_by_ones_own_hand(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", "Bob")
    entered(game, "AS AH AD", "2C 3C 4C", "AD", "2c")
    # The others cannot know that Ann was passed a two, nor Bob that she holds two more aces.
    ann, room = (chances(entered(game, "odds", by=v))[0] for v in ("Ann", Viewer.TABLE))
    assert 30 < room < 60
    assert ann != room
    entered(game, "2c", "AD")
    assert chances(entered(game, "odds", by="Ann"))[0] > 70
    public, true = entered(game, "odds").split("Secret: with all that you know")
    assert (chances(public)[0] < 50, chances(true)[0]) == (True, 100)
    assert "ace of hearts" in entered(game, "hint", by="Ann")


def test_the_picker_has_a_group_for_each_suit(tmp_path):
    (asked,) = questions(Table(begun(tmp_path, TRICKS, "Ann", NPC)).screen("Ann"))
    assert [len(group) for group in asked["groups"]] == [13] * 4
    assert [card["label"] for card in asked["groups"][3][:2]] == ["A♠", "2♠"]


BLUFF = """tourney: 1
counters:
  pack: {holds: 1 to 6, start: all, shared: yes}
  hand: {holds: 1 to 6, secret: yes}
  edge: {secret: yes}
bout:
  open: {roll: d1}
  deal: {draw: pack, add: {hand: deal}}
  lucky: {when: 6 in hand, add: {edge: 3}}
  last: {roll: d6}
winner: highest last + edge + sum(hand)
"""


@pytest.mark.parametrize(
    ("one", "other"),
    [
        (["1", "1", "3", "6"], ["1", "1", "3", "2"]),
        (["set bob edge 9"], ["set bob edge 1"]),
        (["1", "1", "3", "5", "set bob hand 1"], ["1", "1", "3", "5", "set bob hand 6"]),
    ],
)
def test_a_secret_counter_leaves_no_trace_in_odds_or_on_a_screen(tmp_path, one, other):
    games = [begun(tmp_path, BLUFF, "Ann", "Bob") for _ in range(2)]
    entered(games[0], *one)
    entered(games[1], *other)
    Twins(games, ["Ann"], screens=True).assert_alike(asking=["odds"])
    assert hands(games[0]) != hands(games[1])


def test_odds_with_a_hidden_hand_agree_with_counting(tmp_path):
    game = begun(tmp_path, BLUFF, "Ann", "Bob")
    entered(game, "1", "1", "3", "6")
    ways = [(3 + a, card + b) for card in (1, 2, 4, 5, 9) for a in range(6) for b in range(6)]
    expected = 100 * sum(ann > bob for ann, bob in ways) / len(ways)
    assert chances(entered(game, "odds", by="Ann"))[0] == pytest.approx(expected, abs=2.5)


def test_hands_are_shown_when_the_bout_is_over(tmp_path):
    game = begun(tmp_path, BLUFF, "Ann", "Bob")
    entered(game, "1", "1", "3", "6", "2")
    assert "Edge" not in game.news("Ann").text()
    entered(game, "2")
    assert "Edge +3" in game.news("Ann").text().partition("What was hidden:")[2]
