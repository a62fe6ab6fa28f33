"""Real cards beside those that tourney deals, and the GM's own dice and cards."""

import json
from collections import Counter
from random import Random

import pytest

import tourney
from support.card_games import TRICKS, begun, entered, hands
from support.commands import schema
from support.table_server import questions
from support.terminal_game import Evening
from support.twin_games import Twins
from tourney import Refused, Viewer
from tourney.api.game import Game
from tourney.api.table import Table
from tourney.engine.trace.reader import Reader
from tourney.play.replay.card_moves import counted_entries

HOUSE = """tourney: 1
counters:
  pack: {holds: standard pack, start: all, shared: yes}
  hand: {holds: standard pack, secret: yes}
  hole: {holds: standard pack, secret: yes, shared: yes}
bout:
  house: {who: gm, draw: pack, add: {hole: house}}
  deal: {draw: 2 from pack, add: {hand: deal}}
  worth: {set: {declared: sum(hand.value)}}
  card: {draw: pack, add: {hand: card}}
  wind: {who: gm, roll: d20}
  last: {roll: d6}
winner: highest sum(hand.value) + last
"""
CARDS = """tourney: 1
menus:
  cards:
    dragon: {value: 3}
    wizard: {value: 3}
    knight: {value: 2, copies: 3}
    peasant: {value: 1, copies: 4}
    fool: {value: 0, copies: 3}
counters:
  pack: {holds: cards, start: all, shared: yes}
  hand: {holds: cards, secret: yes}
  pile: {holds: cards, shared: yes}
  kitty: {holds: cards, secret: yes, shared: yes}
winner: highest sum(hand.value)
bout:
"""
PASSING = """\
  burn: {draw: pack, shared: yes, add: {kitty: burn}}
  deal: {draw: pack, add: {hand: deal}}
  round:
    repeat: 2
    steps:
      card: {draw: pack, add: {hand: card}}
      gift: {take: hand, add: {next.hand: gift}}
      lead: {take: hand, add: {pile: lead}}
  last: {roll: d6}
"""
RETURNING = """\
  deal: {draw: 2 from pack, add: {hand: deal}}
  round:
    repeat: 2
    steps:
      back: {secret: until bout, take: hand, add: {pack: back}}
      card: {draw: 2 from pack, add: {hand: card}}
      lead: {take: hand, add: {pile: lead}}
      gather: {who: gm, add: {pack: pile}, set: {gathered: yes}}
      clear: {set: {pile: none}}
  last: {roll: d6}
"""
STEALING = """\
  deal: {draw: 2 from pack, add: {hand: deal}}
  turn:
    turns: seat order
    steps:
      theft: {draw: next.hand, add: {hand: theft}}
      up: {draw: pack, add: {pile: up}}
  last: {roll: d6}
"""
STUD = """tourney: 1
counters:
  pack: {holds: 1 to 12, start: all, shared: yes}
bout:
  down: {secret: until flop, draw: pack}
  under: {secret: until last, draw: pack}
  flop: {who: gm, draw: 2 from pack}
  river: {draw: pack}
  last: {roll: d6}
winner: highest down + under + river
"""
TEAMS = CARDS.replace("secret: yes}", "secret: yes, shared: team}") + (
    """\
  round:
    repeat: 2
    steps:
      card: {draw: pack, add: {hand: card}}
  up: {who: gm, draw: 2 from pack, add: {pile: up}}
  last: {roll: d6}
teams: {size: 2, fight: together}
"""
)
THREE = "Bob:player=", "Ann", "Cy"
GAMES = {
    "passing": (f"{CARDS}{PASSING}seats: 3\n", THREE),
    "returning": (f"{CARDS}{RETURNING}seats: 3\n", THREE),
    "stealing": (f"{CARDS}{STEALING}seats: 3\n", THREE),
    "stud": (f"{STUD}seats: 3\n", THREE),
    "teams": (TEAMS, ("Ann:team=Owls", "Al:team=Owls", "Cy:team=Larks", "Di:team=Larks")),
}
QUICK = {"stealing": 5, "stud": 5, "teams": 0}
SWAPPING = QUICK | {"passing": 4, "returning": 5}
"""For each game, a seed with which a card is dealt afresh."""
CASES = [
    pytest.param(name, seed, marks=() if QUICK.get(name) == seed else pytest.mark.slow)
    for name in GAMES
    for seed in range(8)
]
NPC = "Bob:player="


def every_card(game):
    """All that the counters hold or, in a game with no hands, the values too."""
    position = game._position
    rules, batch = position.machine.rules, position.paused.trail[-1][1]
    read, found = Reader(position.machine, batch), Counter()
    shared = {name: counter.shared for name, counter in rules.counters.items()}
    if "hand" not in shared:
        shared |= {"down": "", "under": "", "flop": "bout", "river": ""}
    for name, sharing in shared.items():
        one_of_each = {side: seat for seat, side in enumerate(batch.sides)}.values()
        for seat in [0] if sharing == "bout" else one_of_each:
            if name in batch.columns and not read.cell(batch.missing(name), (seat, 0)):
                kind = rules.value_types()[name].kind
                found += counted_entries(read.decode(batch.columns[name], kind, (seat, 0)))
    return found


def told(game, viewer):
    """The events of the steps that are over."""
    view = game._view(viewer)
    return Counter(e for e in view.under_way(view.coming[0]).story if not e.late)


def a_line(game, random):
    """Enter, or any cards that are on offer."""
    asked = game._view(Viewer.GM).prompt
    if not asked.drawable or random.random() < 0.1:
        return ""
    return ", ".join(random.sample([*Counter(asked.drawable).elements()], asked.count))


@pytest.mark.parametrize(("name", "seed"), CASES)
def test_the_pack_is_conserved_and_nothing_that_was_told_changes(tmp_path, name, seed):
    (text, names), random = GAMES[name], Random(seed)
    game = begun(tmp_path, text, *names, seed=seed)
    if name in ("passing", "stud", "teams"):
        game.enter("ask gm")
    whole, swaps = Counter(game._position.machine.rules.counters["pack"].type.full), 0
    while game.prompt().data()["step"] != "last":
        before = {viewer: told(game, viewer) for viewer in (Viewer.AUDIENCE, "Ann", Viewer.GM)}
        view = game.view()
        game.enter(line := a_line(game, random))
        assert every_card(game) == whole
        assert all(events <= told(game, viewer) for viewer, events in before.items())
        if len(game._position.paused.swaps) > swaps:
            swaps, after = len(game._position.paused.swaps), game.view()
            assert Game(game._journal).view() == after
            assert game.enter("undo").data() == view
            assert game.enter(line).data() == after
    assert swaps or seed != SWAPPING[name]


def swapped(game, viewer):
    return "real card" in game.report(viewer).text() + game.report(viewer).render("json")


def hole_card(game):
    position = game._position
    batch = position.paused.trail[-1][1]
    kind = position.machine.rules.counters["hole"].type.kind
    return Reader(position.machine, batch).decode(batch.columns["hole"], kind, (0, 0))[0]


@pytest.mark.slow
@pytest.mark.parametrize("taken", ["Bob's", "the hole card"])
def test_a_game_in_which_a_card_is_dealt_afresh_looks_like_one_in_which_none_is(tmp_path, taken):
    text = HOUSE.replace("  worth: {set: {declared: sum(hand.value)}}\n", "").replace("d20", "d1")
    games = [begun(tmp_path, text, "Ann", NPC, seed=seed) for seed in (1, 2)]
    twins = Twins(games, ["Ann", Viewer.AUDIENCE], screens=True)
    twins.enter("2C 3C")
    twins.assert_alike()
    twins.enter(hands(games[1])["Bob"]["hand"][0] if taken == "Bob's" else hole_card(games[1]))
    twins.assert_alike(asking=("odds", "bouts"))
    assert [swapped(game, Viewer.GM) for game in games] == [False, True]
    assert twins.compared == 2


def test_the_holder_gets_a_card_of_the_same_worth_and_only_they_and_the_gm_are_told(tmp_path):
    game = begun(tmp_path, HOUSE, "Ann", "Bob")
    entered(game, "2C 3C", "AS KH")
    card, other = hands(game)["Bob"]["hand"]
    entered(game, card, "4C")
    (new,) = set(hands(game, "Bob")["Bob"]["hand"]) - {other, "four_of_clubs"}
    assert new != card
    assert new.split("_")[0] == card.split("_")[0]
    viewers = "Bob", Viewer.GM, "Ann", Viewer.TABLE, Viewer.AUDIENCE
    assert [swapped(game, viewer) for viewer in viewers] == [True, True, False, False, False]
    assert "start of the bout" not in entered(game, "odds", by="Bob") + entered(game, "odds")
    entered(game, "", "")
    assert swapped(game, Viewer.AUDIENCE)


def test_no_hidden_card_is_typed_while_another_player_holds_what_tourney_dealt(tmp_path):
    """A swap would tell Bob what Ann had drawn."""
    game = begun(tmp_path, HOUSE, "Ann", "Bob")
    entered(game, "2C 3C", "")
    for card in hands(game)["Bob"]["hand"][0], "4C":
        with pytest.raises(Refused, match="has dealt Bob hidden cards"):
            game.enter(card)
    assert [each["groups"] for each in questions(Table(game).screen("Ann"))] == [[]]
    assert all(each["groups"] for each in questions(Table(game).screen("Bob")))


def test_an_open_card_may_be_typed_while_a_player_holds_what_tourney_dealt(tmp_path):
    text = HOUSE.replace("card: {draw: pack, add: {hand: card}}", "card: {draw: pack}")
    game = begun(tmp_path, text, "Ann", "Bob")
    entered(game, "2C 3C", "")
    entered(game, card := hands(game)["Bob"]["hand"][0], "")
    assert card not in hands(game, "Bob")["Bob"]["hand"]


def test_what_was_worked_out_from_a_card_stands(tmp_path):
    text = STUD.replace("  under:", "  worth: {set: {doubled: 2 * down}}\n  under:")
    game = begun(tmp_path, text.replace("down + under + river", "doubled"), "Ann", "Bob")
    entered(game, "1", "12", "12", "", "", "", "", "")
    assert "Bob's 12 is drawn as a real card" in game.report().text()
    assert game.winner == "Bob"


@pytest.mark.parametrize(
    "showing",
    [
        "{take: hand}",
        "{say: $name has $hand}",
        "{set: {shown: hand}}",
        "{take: hand, add: {foe.hand: show}}",
    ],
)
def test_a_card_that_was_dealt_unseen_and_then_shown_is_refused(tmp_path, showing):
    steps = f"  deal: {{draw: pack, add: {{hand: deal}}}}\n  show: {showing}\n"
    steps += "  clear: {set: {hand: none}}\n  card: {draw: pack}\n"
    game = begun(tmp_path, CARDS + steps, "Ann", "Bob")
    entered(game, "fool", "dragon")
    with pytest.raises(Refused, match="no dragon left"):
        game.enter("dragon")
    assert game._view("Ann").prompt.drawable == {"wizard": 1, "knight": 3, "peasant": 4, "fool": 2}


def test_a_card_that_went_back_unseen_may_be_drawn_whichever_it_was(tmp_path):
    offers = []
    for returned in ("dragon", "wizard"):
        game = begun(tmp_path, CARDS + RETURNING, "Ann", "Bob")
        entered(game, "fool knight", "dragon wizard", "fool", returned)
        offers.append(game._view("Ann").prompt.drawable)
    assert offers == [{"dragon": 1, "wizard": 1, "knight": 2, "peasant": 4, "fool": 3}] * 2


def test_a_card_in_plain_view_is_refused_even_after_a_ruling_on_the_pack(tmp_path):
    game = begun(tmp_path, CARDS + STEALING, "Ann", "Bob")
    entered(game, "fool fool", "knight knight", "knight", "dragon", "add ann pack fool", "fool")
    with pytest.raises(Refused, match="no dragon left"):
        game.enter("dragon")


def test_under_a_secret_ruling_the_holder_is_shown_their_true_new_card(tmp_path):
    game = begun(tmp_path, HOUSE, "Ann", "Bob")
    entered(game, "2C 3C", "AS KS", "secretly set ann pack 7h 8h 9h", "AS", "")
    assert hands(game, "Bob")["Bob"] == hands(game)["Bob"]
    assert "ace_of_spades" not in hands(game)["Bob"]["hand"]


def test_the_gm_types_a_hole_card_and_a_roll(tmp_path):
    save = tmp_path / "house.save"
    with begun(tmp_path, HOUSE, "Ann", NPC, save=save) as game:
        assert "'auto gm' turns that off" in entered(game, "ask gm")
        assert game.prompt(Viewer.TABLE).line == "GM, house: draw 1 (hidden)"
        assert game.prompt("Ann") is None
        assert not questions(Table(game).screen("Ann"))
        assert [each["who"] for each in questions(Table(game).screen(Viewer.GM))] == ["The GM"]
        with pytest.raises(Refused, match="waiting for the GM"):
            game.enter("AS", "Ann")
        entered(game, "QH", "2C 3C", "4C")
        assert game.prompt(Viewer.TABLE).line == "GM, wind: roll d20"
        with pytest.raises(Refused, match="cannot show 21"):
            game.enter("21")
        assert "17" in entered(game, "17")
    for line in save.read_text("utf-8").splitlines():
        schema("save").validate(json.loads(line))
    with tourney.resume(save) as game:
        assert hole_card(game) == "queen_of_hearts"
        assert "hearts" not in game.report("Ann").render("json")
        assert "Undone: the GM's roll at wind." in entered(game, "undo")
        entered(game, "auto gm")
        assert game.prompt().line == "Ann, last: roll d6"


def test_enter_gives_the_gm_the_dice_of_the_seed(tmp_path):
    asked, unasked = (begun(tmp_path, HOUSE, "Ann", NPC) for _ in range(2))
    entered(asked, "ask gm", *[""] * 5)
    entered(unasked, *[""] * 3)
    assert asked.finished
    assert asked.report().data() == unasked.report().data()


def test_asking_the_gm_reopens_no_bout_and_holds_for_those_to_come():
    rules = "bout:\n  wind: {who: gm, roll: d20}\n  shot: {roll: d6}\n  gust: {who: gm, roll: d4}\n"
    rules += "winner: highest shot\ntournament:\n  main: {format: round robin}\n"
    evening = Evening(rules, "name,player\nA,Ann\nB,Bo\nC,Cy\nD,Di\nE,\nF,\n")
    evening.type("", "")
    assert (len(evening.position.bouts), evening.position.round.number) == (1, 0)
    assert evening.type("ask gm").count("GM, wind: roll d20")
    assert len(evening.position.bouts) == 1
    evening.type("auto gm", "", "")
    assert "GM," not in evening.shown


def test_only_the_gm_may_ask_and_only_where_there_is_something_to_type(tmp_path):
    with pytest.raises(Refused, match="Only the GM"):
        begun(tmp_path, HOUSE, "Ann", NPC).enter("ask gm", "Ann")
    with pytest.raises(Refused, match="nothing to roll or draw"):
        begun(tmp_path, CARDS + STEALING, "Ann", NPC).enter("ask gm")


@pytest.mark.parametrize("ruling", ["set bob hand QH", "add bob hand QH"])
def test_only_the_gm_is_told_the_entries_of_a_ruling_on_a_hand(tmp_path, ruling):
    game = begun(tmp_path, TRICKS, "Ann", NPC)
    assert "queen of hearts" in entered(game, ruling)
    assert "queen of hearts" in game.view()["rulings"][0]["text"]
    assert "queen of hearts" in entered(game, "undo")
    assert "queen" not in entered(game, ruling, by=Viewer.TABLE)
    assert "queen" not in game.report("Ann").render("json")
    assert "queen" not in entered(game, "undo", by=Viewer.TABLE)
