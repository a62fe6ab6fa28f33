"""What a pattern or a new format does unasked, so that the rules are the ones that were meant."""

import pytest

from support.builder_edits import after, set_
from tourney.workbench.builder.showing.wording import Wording
from tourney.workbench.builder.whole_rules import whole
from tourney.workbench.drafts import Draft

PARTY = "tourney: 1\nchallenge: yes\nseats: 3\ncounters: {fire: {shared: yes}}\n"
DUEL = """tourney: 1
counters: {points: 0}
bout:
  cut: {roll: d2}
  lift: {add: {cut: 1}}
  hit: {when: cut > foe.cut, add: {points: 1}}
"""
LEAGUE = "tourney: 1\nextends: foot\n"


def pattern(name, **blanks):
    return {"action": "pattern", "path": ["bout"], "pattern": name, "blanks": blanks}


def draft(text, *edits):
    return Draft("a.yaml", after(text, *edits))


def bout(text, *edits):
    return whole(draft(text, *edits).source)["bout"]


@pytest.mark.slow
def test_the_world_adds_once_however_many_take_part():
    made = draft(
        PARTY + "bout: {start: {say: Fire}}\n",
        pattern("world_changes", amount="1d6"),
        pattern("party_fails", test="fire >= 5"),
        pattern("hold_out"),
    )
    assert made.rules.odds("A", "B", "C").success == pytest.approx(4 / 6)


@pytest.mark.parametrize(
    ("step", "is_said"),
    [
        ("{add: {fire: 1}}", True),
        ("{shared: yes, add: {fire: 1}}", True),
        ("{who: gm, add: {fire: 1}}", False),
    ],
)
def test_a_card_says_when_each_adds_to_a_shared_counter(step, is_said):
    words = Wording(draft(f"{PARTY}bout: {{fan: {step}}}\n")).sentence(["bout", "fan"])
    assert "Fire" in words
    assert words.count("who takes this step") == is_said


@pytest.mark.parametrize(
    ("amount", "roll", "added"),
    [("d4", "d4", "edge"), ("-2d4", "2d4", "-edge"), ("-d4 + 1", "-d4 + 1", "edge")],
)
def test_dice_in_an_amount_become_the_roll(amount, roll, added):
    edge = bout(DUEL, pattern("modifier", amount=amount))["edge"]
    assert (edge["roll"], edge["add"]) == (roll, {"cut": added})


def test_a_bonus_goes_ahead_of_its_first_use_unless_it_needs_a_later_step():
    assert list(bout(DUEL, pattern("modifier"))) == ["cut", "lift", "edge", "hit"]
    assert list(bout(DUEL, pattern("modifier", test="hit")))[-1] == "edge"


@pytest.mark.parametrize(
    ("amount", "added", "wins"), [("1", "1", 3 / 4), ("-1", "-1", 0), ("d2", "d2", 7 / 8)]
)
def test_a_bonus_joins_a_roll_that_is_used_at_once(amount, added, wins):
    text = "tourney: 1\ncounters: {points: 0}\nbout: {cut: {roll: d2, add: {points: cut}}}\n"
    made = draft(text, pattern("modifier", amount=amount, test="seat == 1"))
    assert whole(made.source)["bout"]["cut"]["roll"] == f"d2 + ({added} if seat == 1 else 0)"
    assert made.rules.odds("A", "B").win["A"] == pytest.approx(wins)


def test_only_the_best_fair_try_counts():
    tries = [pattern("best_try", dice="d3", mark="3")] * 2
    odds = draft(DUEL.replace("points: 1", "points: 0"), *tries).rules.odds("A", "B")
    assert odds.win["A"] == pytest.approx(5 / 9 * 4 / 9)


def test_each_move_beats_the_next():
    made = draft(DUEL, pattern("secret_move", one="rock", two="shears", three="paper"))
    beats = {move: x["beats"] for move, x in whole(made.source)["menus"]["moves"].items()}
    assert beats == {"rock": "shears", "shears": "paper", "paper": "rock"}


def test_inherited_settings_go_and_come_back_with_the_format():
    changed = draft(LEAGUE, set_("tournament/lists/format", "knockout"))
    assert whole(changed.source)["tournament"]["lists"] == {"format": "knockout"}
    assert after(changed.text, set_("tournament/lists/format", "round robin")) == LEAGUE


def test_a_setting_that_the_gm_wrote_outlasts_the_format():
    edits = set_("tournament/lists/rank_by", "wins"), set_("tournament/lists/format", "knockout")
    assert "rank_by: wins" in after(LEAGUE, *edits)


def test_a_card_in_a_turn_says_nothing_of_each():
    turn = "bout: {go: {turns: seat order, steps: {fan: {add: {fire: 1}}}}}\n"
    assert Wording(draft(PARTY + turn)).sentence(["bout", "go", "steps", "fan"]) == "Add 1 to Fire."
