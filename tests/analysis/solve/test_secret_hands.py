"""Best play with lists, people, parts and procedures, and with secrets that last."""

from pathlib import Path
from random import Random

import pytest

from support.card_duels import Duel
from support.commands import call, data, printed, schema
from support.odds_comparisons import AGREES, SWITCHES, compare_solving
from support.unchecked_rules import as_rules, load_bytes
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.solve.best import with_best
from tourney.analysis.solve.solution import solve

DUELS = Path(__file__).parents[2] / "data" / "duels"
BEST = "A:tactic=best", "B:tactic=best"


def seated(text, tactic=None):
    rules = load_bytes(text.encode(), "rules.yaml")
    rules = with_best(rules) if tactic else rules
    sheet = {"tactic": tactic} if tactic else {}
    return rules, [as_rules(rules).entrant(name, **sheet) for name in "AB"]


def value(text):
    solution = solve(*seated(text, "best"))
    assert solution.exploitability < 1e-6
    return solution.value


def duel(name):
    return (DUELS / f"{name}.yaml").read_text(encoding="utf-8")


@pytest.fixture
def write(tmp_path):
    def written(text):
        (path := tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
        return path

    return written


@pytest.mark.sweep(every=12)
@pytest.mark.parametrize("seed", range(60))
def test_a_made_up_duel_has_the_value_of_its_own_game_tree(seed):
    made = Duel.made_up(Random(seed))
    assert value(made.text()) == pytest.approx(made.value(), abs=1e-6), made


@pytest.mark.sweep(every=20)
@pytest.mark.parametrize("seed", range(20))
def test_the_plans_of_a_made_up_duel_agree_with_enumeration(seed):
    bout = Matchup(*seated(Duel.made_up(Random(seed)).text()))
    assert compare_solving(bout) == AGREES
    assert compare_solving(bout, SWITCHES[1 + seed % (len(SWITCHES) - 1)]) == AGREES


def test_kuhn_poker():
    found = data("solve", DUELS / "kuhn.yaml")
    schema("solve").validate(found)
    assert found["value"]["A"] == pytest.approx(1 / 2 - 1 / 18 / 4, abs=1e-6)
    (plan,) = (p for p in found["strategies"] if (p["contestant"], p["step"]) == ("B", "move"))
    bets = {s["facts"]["hand"][0]: s["shares"].get("bet", 0) for s in plan["situations"]}
    assert bets == pytest.approx({"king": 1, "queen": 0, "jack": 1 / 3}, abs=1e-5)
    assert "With king in hand: bet" in printed("solve", DUELS / "kuhn.yaml")


def test_a_long_game_has_the_same_value_with_sparse_payoffs(monkeypatch):
    monkeypatch.setattr("tourney.analysis.solve.phase.trees._MOST_PAYOFFS", 1)
    assert value(duel("kuhn")) == pytest.approx(35 / 72)


def test_advice_goes_by_a_hand_and_never_by_the_foes():
    advice = data("solve", DUELS / "kuhn.yaml", "--advise", "hand=king, foe.stake=2")["advice"]
    assert [(c["choice"], c["value"]) for c in advice["choices"]] == [("call", 1), ("fold", 0.25)]
    assert not {"foe.hand", "foe.deal", "pack"} & advice["facts"].keys()
    assert call("solve", DUELS / "kuhn.yaml", "--advise", "foe.hand=king").exit_code == 1


def test_best_plays_a_secret_hand_in_every_command(tmp_path):
    path, score = DUELS / "kuhn.yaml", 35 / 72
    assert data("odds", path, *BEST)["win"]["A"] == pytest.approx(score)
    assert data("odds", path, BEST[0], "B:tactic=random")["win"]["A"] >= score
    sampled = data("simulate", path, *BEST, "--runs", 40_000, "--seed", 1)
    assert sampled["win"]["A"] == pytest.approx(score, abs=0.008)
    assert "wins" in printed("bout", path, *BEST, "--seed", 1)
    roster = tmp_path / "roster.csv"
    roster.write_text("name,tactic\nAnn,best\nBob,best\nCat,best\nDan,\n", encoding="utf-8")
    assert "Cat" in printed("run", path, "--roster", roster, "--seed", 1)


@pytest.mark.parametrize(
    ("faces", "gain"), [(3, 1 / 9), (4, 1 / 16), pytest.param(5, 1 / 125, marks=pytest.mark.slow)]
)
def test_liars_dice_with_one_die_each(faces, gain):
    text = duel("liar").replace("faces: 3", f"faces: {faces}")
    assert value(text) == pytest.approx((1 + gain) / 2, abs=1e-6)


@pytest.mark.parametrize("name", ["liar", "keep", "script", "small-21", "two-rounds"])
@pytest.mark.sweep(every=3)
def test_the_plans_agree_with_enumeration(name):
    assert compare_solving(Matchup(*seated(duel(name)))) == AGREES


def test_best_starts_its_memory_afresh_with_each_rounds_secret():
    path = DUELS / "two-rounds.yaml"
    sampled = data("simulate", path, *BEST, "--runs", 20_000, "--seed", 1)
    assert sampled["win"]["A"] == pytest.approx(value(duel("two-rounds")), abs=0.012)


GOOFSPIEL = """
tourney: 1
counters:
  points: 0
  prizes: {holds: 1 to 3, start: all, shared: yes}
  bids: {holds: 1 to 3, start: all, secret: no}
bout:
  round:
    repeat: 3
    steps:
      prize: {draw: prizes, shared: yes}
      bid: {take: bids, secret: yes}
      takes: {when: bid > foe.bid or (bid == foe.bid and seat * prize == 1), add: {points: prize}}
"""


def test_a_secret_hand_that_can_be_worked_out_changes_nothing():
    open_hands = value(GOOFSPIEL)
    assert open_hands > 0.51
    assert value(GOOFSPIEL.replace("secret: no", "secret: yes")) == pytest.approx(open_hands)


DRAFT = """
tourney: 1
counters:
  loot: {holds: 1 to 5, start: all, shared: yes}
  points: 0
bout:
  round:
    repeat: forever
    steps:
      turn:
        turns: seat order
        steps:
          grab: {take: 1 to 2 from loot}
          last: {when: count(loot) == 0, win: yes}
"""


def test_nim_as_a_draft():
    assert [value(DRAFT.replace("to 5", f"to {n}")) for n in (3, 4, 5)] == pytest.approx([0, 1, 1])
    assert value(DRAFT.replace("seat order", "random").replace("to 5", "to 2")) == pytest.approx(
        0.5
    )


def test_an_entry_can_be_barred(write):
    for path, entry in ((write(DRAFT), "1"), (DUELS / "script.yaml", "rock")):
        plan = data("solve", path, "--bar", entry)["strategies"][0]
        assert plan["shares"]
        assert not any(entry in option for option in plan["situations"][0]["shares"])


def test_a_script_keeps_its_order():
    # Whoever knows that the foe plays rock and then scissors wins both.
    text = duel("script").replace('scissors]"}', 'scissors]", default: [rock, scissors]}')
    rules, (first, second) = seated(text, "best")
    rigid = as_rules(rules).entrant("B")
    assert solve(rules, [first, rigid]).value == pytest.approx(1)
    assert solve(rules, [first, second]).value == pytest.approx(0.5)


TWICE = """
tourney: 1
counters:
  points: 0
  caller: {type: contestant, shared: yes}
procedures:
  dare(prize):
    steps:
      pose: {choose: [high, low], secret: until guess}
      guess: {choose: [high, low]}
      right: {when: guess == foe.pose, add: {points: prize if guess == high else seat}}
bout:
  first_dare: {do: dare(1)}
  second_dare: {do: dare(3)}
"""
WRITTEN_OUT = """
tourney: 1
counters: {points: 0}
bout:
  pose: {choose: [high, low], secret: until guess}
  guess: {choose: [high, low]}
  right: {when: guess == foe.pose, add: {points: 1 if guess == high else seat}}
  pose2: {choose: [high, low], secret: until guess2}
  guess2: {choose: [high, low]}
  right2: {when: guess2 == foe.pose2, add: {points: 3 if guess2 == high else seat}}
"""


def test_a_procedure_used_twice_is_the_game_written_out(write):
    assert value(TWICE) == pytest.approx(value(WRITTEN_OUT))
    assert compare_solving(Matchup(*seated(TWICE))) == AGREES
    assert "A, at guess in second dare" in printed("solve", write(TWICE))


FOLLOW = """
tourney: 1
counters:
  leader: {type: contestant, shared: yes}
  follower: {type: contestant, shared: yes}
procedures:
  posing:
    steps:
      pose: {choose: [crane, tiger, snake]}
bout:
  lot: {roll: d3, shared: yes}
  named: {when: (lot == 1) == (seat == 1), set: {leader: me, follower: foe}}
  leads: {who: leader, do: posing}
  follows: {who: follower, do: posing}
winner: highest (1 if (pose == foe.pose) == (me == follower) else 0)
"""


def test_it_remembers_the_foes_use_of_the_same_procedure():
    assert value(FOLLOW) == pytest.approx(2 / 3)
    assert compare_solving(Matchup(*seated(FOLLOW))) == AGREES


GUESSING = """
tourney: 1
counters:
  pack: {holds: 1 to 3, start: all, shared: yes}
  hole: {holds: 1 to 3, secret: yes, shared: yes}
bout:
  card: {draw: pack, shared: yes, add: {hole: card}}
  BETWEEN
  guess: {when: seat == 1, choose: 1 to 3, otherwise: 0}
  right: {when: guess in hole, win: yes}
  wrong: {when: seat == 2, win: yes}
"""


@pytest.mark.parametrize(
    ("between", "score"),
    [
        ("", 1 / 3),
        ("other: {draw: pack, shared: yes}", 1 / 2),
        ("clue: {set: {low: 1 in hole}}", 2 / 3),
        ("clue: {when: 1 in hole, say: it is low}", 2 / 3),
        ("clue: {secret: until bout, when: seat == 2, set: {low: 1 in hole}}", 1 / 3),
        ("clue: {secret: until bout, when: seat == 1, set: {low: 1 in hole}}", 2 / 3),
        ("clue: {say: it is $hole}", 1),
        ("back: {when: seat == 2, add: {pack: hole}}", 1 / 3),
    ],
)
def test_a_hole_card_is_known_only_by_what_is_shown(between, score):
    assert value(GUESSING.replace("BETWEEN", between)) == pytest.approx(score)


REROLLED = """
tourney: 1
bout:
  cup: {secret: until guess, roll: d2}
  again: {reroll: any of cup}
  guess: {choose: 1 to 2}
  right: {when: seat == 1 and guess == foe.cup, win: yes}
  wrong: {when: seat == 2, win: yes}
"""


def test_a_secret_die_that_is_thrown_again_stays_secret():
    assert value(REROLLED) == pytest.approx(1 / 2)


ENDLESS = """
tourney: 1
bout:
  card: {secret: until bout, roll: d2}
  wait:
    repeat: forever
    steps:
      coin: {roll: d2, shared: yes}
      heads: {when: coin == 1, end: wait}
  bet: {choose: 0 to 1}
winner: highest card * bet
"""


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ENDLESS, "'wait' can go round for ever while 'card' stays secret"),
        (
            duel("small-21").replace("shared: yes", "carry: yes"),
            "'pack' is hidden and is carried from one bout to the next",
        ),
        (
            duel("small-21").replace("1 to 3", "1 to 50"),
            "'hand' stays secret through too many rolls, draws and choices",
        ),
    ],
    ids=["endless", "carried", "vast"],
)
def test_a_refusal_names_the_secret(write, text, words):
    result = call("solve", write(text), *BEST)
    assert (result.exit_code, words in " ".join(result.stderr.split())) == (1, True), result.stderr
