"""A ruling on a hand takes its cards from where they are, and puts the old ones back."""

import re
from collections import Counter
from random import Random

import pytest

import tourney
from support.card_games import TRICKS, VAULT, begun, entered, hands
from support.twin_games import Twins
from tourney import Refused, Viewer
from tourney.api.game import Game
from tourney.engine.trace.reader import Reader
from tourney.play.replay.card_moves import counted_entries

GAME = """tourney: 1
counters:
  pack: {holds: 1 to 20, start: all, shared: yes}
  hand: {holds: 1 to 20, secret: yes}
  pile: {holds: 1 to 20, shared: yes}
seats: 2 to 3
bout:
  deal: {draw: 2 from pack, add: {hand: deal}}
  down: {secret: until bout, draw: pack}
  lead: {take: hand, add: {pile: lead}}
  wait: {roll: d1}
  card: {draw: pack, add: {hand: card}}
  last: {roll: d1}
winner: highest sum(hand) + down
"""
TO_THE_WAIT = "1 2", "3 4", "5", "6", "1", "3"
"""Ann then holds 2, with 5 face down, and Bob 4 and 6. The pile has 1 and 3."""
WHOLE = Counter(str(number) for number in range(1, 21))


def cards(game, name, seat=0):
    machine, batch = game._position.machine, game._position.paused.trail[-1][1]
    if name not in batch.columns:
        return Counter()
    kind = machine.rules.value_types()[name].kind
    return counted_entries(Reader(machine, batch).decode(batch.columns[name], kind, (seat, 0)))


def every_card(game):
    seats = range(len(game._position.paused.seated))
    own = (cards(game, name, seat) for name in ("hand", "down") for seat in seats)
    return sum(own, cards(game, "pack") + cards(game, "pile"))


@pytest.fixture
def game(tmp_path):
    game = begun(tmp_path, GAME, "Ann", "Bob")
    entered(game, *TO_THE_WAIT)
    return game


@pytest.mark.parametrize(
    ("ruling", "hand", "said"),
    [
        ("add bob hand 9", "4 9", "Out of the pack: 9."),
        ("set bob hand 9 10", "9 10", "Out of the pack: 9 and 10. Back in the pack: 4."),
        ("add bob hand -4", "", "Back in the pack: 4."),
        ("add bob hand 1", "1 4", "Out of the pile: 1."),
        ("add bob hand 6", "4 6", "Out of Bob's down: 6, for which it is dealt the 12."),
        ("add bob hand 4", "4", "There is no spare 4."),
        ("add bob pack 9", "4", "There is no spare 9."),
        ("set bob pack all", "4", "Out of the pile: 3. There is no spare 2, 4, 5 or 6."),
        ("set bob down 9", "4", "Out of the pack: 9. Back in the pack: 6."),
        ("add bob pile 9", "4", "Out of the pack: 9."),
    ],
)
def test_cards_come_from_where_they_are_and_go_back_to_the_pack(game, ruling, hand, said):
    before = game.view()
    assert said in " ".join(entered(game, ruling).split())
    assert cards(game, "hand", 1) == Counter(hand.split())
    assert every_card(game) == WHOLE
    assert Game(game._journal).view() == game.view()
    assert game.enter("undo").data() == before


def test_a_card_that_was_given_cannot_be_dealt_as_well(tmp_path):
    game = begun(
        tmp_path, TRICKS.replace("hand: deal}}", "hand: deal}}\n  wait: {roll: d1}"), "A", "B"
    )
    entered(game, "2C 3C 4C", "5C 6C 7C", "set a pack AS KS", "add a hand AS", "1", "1")
    assert cards(game, "kitty") == {"king_of_spades": 1}


def test_each_has_a_pack_of_their_own_in_twenty_one():
    game = tourney.load("twenty-one").play_bout("Ann", "Bob", seed=1)
    entered(game, "2C 3C", "AS 4C", "set ann hand AS")
    assert hands(game)["Bob"]["hand"] == ["four_of_clubs", "ace_of_spades"]
    assert cards(game, "pack") + cards(game, "hand") == cards(game, "pack", 1) + cards(
        game, "hand", 1
    )


def test_a_card_out_of_a_second_pack_is_not_named(tmp_path):
    text = GAME.replace("  hand:", "  spare: {holds: 1 to 20, start: all, shared: yes}\n  hand:", 1)
    text = text.replace("card: {draw: pack", "card: {draw: spare")
    game = begun(tmp_path, text, "Ann", "Bob")
    entered(game, *TO_THE_WAIT, "add ann pack -19", "add bob hand 19")
    assert not cards(game, "spare")["19"]
    assert "19" not in game.report("Ann").text()


def test_a_list_that_is_worked_out_from_cards_holds_none_of_them(tmp_path):
    text = GAME.replace("  hand:", "  marks: {holds: 1 to 30}\n  hand:", 1)
    text = text.replace("{pile: lead}", "{pile: lead, marks: lead + 1}")
    game = begun(tmp_path, text, "Ann", "Bob")
    entered(game, *TO_THE_WAIT, "set ann marks 9")
    assert every_card(game) == WHOLE


@pytest.mark.parametrize(
    "bag",
    [
        ("1 to 20, start: all", "1 to 20, start: [1, 2, 3, 4, 5, 6, 7, 8, 9, 9, 10, 11]"),
        ("d1}", "d1, add: {pack: 9}}"),
    ],
)
def test_a_bag_with_copies_of_its_own_can_be_given_more(tmp_path, bag):
    game = begun(tmp_path, GAME.replace(*bag), "Ann", "Bob")
    before = cards(game, "pack")
    entered(game, "add ann pack 9")
    assert cards(game, "pack") - before == {"9": 1}


def test_a_list_that_is_not_dealt_changes_alone(tmp_path):
    game = begun(tmp_path, VAULT, "Ann", "Bob")
    assert "pack" not in entered(game, "add ann tools pick")
    assert (cards(game, "tools")["pick"], cards(game, "tools", 1)["pick"]) == (2, 1)


def test_the_gms_own_entrant_is_dealt_a_card_of_the_same_worth(tmp_path):
    game = begun(tmp_path, TRICKS, "Ann", "Bob:player=")
    entered(game, "2C 3C 4C")
    card, *others = hands(game)["Bob"]["hand"]
    assert "Out of Bob's hand" in entered(game, f"add ann hand {card}")
    (new,) = set(hands(game)["Bob"]["hand"]) - set(others)
    assert new != card
    assert new.split("_")[0] == card.split("_")[0]
    assert "loses" not in game.report("Ann").text()


def test_the_gm_is_stopped_from_showing_a_player_where_their_card_went(game):
    with pytest.raises(Refused, match="Ann holds the 2"):
        game.enter("add bob hand 2")
    entered(game, "add ann hand -2", "add bob hand 2")
    assert every_card(game) == WHOLE


def test_at_a_shared_screen_only_the_holder_learns_that_they_held_it(tmp_path):
    games = [begun(tmp_path, GAME, "Ann", "Bob", "Cy") for _ in range(2)]
    for game in games:
        entered(game, "1 2", "3 4", "5 6", "7", "8", "9", "1", "3", "5")
    said = [
        entered(g, f"add cy hand {n}", by=Viewer.TABLE) for g, n in zip(games, (4, 20), strict=True)
    ]
    assert said[0] == said[1]
    assert "Bob's hand loses the 4, and gains" in games[0].report("Bob").text()
    assert every_card(games[0]) == WHOLE
    for viewer in "Ann", Viewer.AUDIENCE:
        assert games[0].report(viewer).data() == games[1].report(viewer).data()


@pytest.mark.slow
@pytest.mark.parametrize(
    "rulings",
    [
        ("set bob hand 19 20", "set bob hand 4 6"),
        ("add bob hand 20", "add bob hand 7"),
        ("set bob down 20", "set bob down 4"),
        ("secretly set bob hand 7 8", "secretly set bob hand 9"),
    ],
)
def test_a_rival_cannot_tell_which_cards_were_given(tmp_path, rulings):
    games = [begun(tmp_path, GAME, "Ann", "Bob") for _ in range(2)]
    for game, ruling in zip(games, rulings, strict=True):
        entered(game, *TO_THE_WAIT, ruling, "1", "1")
    twins = Twins(games, ["Ann", Viewer.AUDIENCE])
    twins.enter("7")
    twins.assert_alike(asking=["odds"])
    assert twins.compared == 1


def test_a_real_card_that_a_secret_ruling_gave_away_leaves_no_trace(game):
    entered(game, "secretly add bob hand 7", "1", "1", "7", "8")
    assert every_card(game) == WHOLE
    assert "real card" in game.report(Viewer.GM).text()
    assert "real card" not in game.report("Bob").text()


@pytest.mark.slow
def test_a_players_odds_count_the_cards_that_a_rival_is_given(game):
    entered(game, "set bob hand 7 8 9 10 11 12 13 14")
    assert re.search(r"Bob wins +(100|>99|99)", entered(game, "odds", by="Ann"))


def test_a_ruling_on_a_card_that_is_face_down_does_not_name_it(game):
    entered(game, "set bob down 19")
    assert "Bob's down is changed" in game.report("Ann").text()
    assert "19" not in game.report("Ann").text()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(5))
def test_the_pack_stays_whole_through_rulings_and_real_cards(tmp_path, seed):
    game, random = (
        begun(tmp_path, GAME, "Ann", "Bob:player=", "Cy:player=", seed=seed),
        Random(seed),
    )
    entered(game, "", "")
    while game.prompt().data()["step"] != "last":
        who, some = random.choice(["ann", "bob", "cy"]), random.sample([*WHOLE], 2)
        asked = game._view(Viewer.GM).prompt
        lines = [
            f"set {who} hand {' '.join(some)}",
            f"secretly add {who} hand {some[0]}",
            f"set {who} down {some[0]}",
            f"add {who} pile {some[0]}",
            random.choice([*(asked.drawable or [""])]),
        ]
        game.enter(random.choice(lines) if cards(game, "pack").total() > 5 else "", Viewer.TABLE)
        assert every_card(game) == WHOLE
    assert Game(game._journal).view("Ann") == game.view("Ann")
