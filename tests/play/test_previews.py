"""What a phone says that an answer would mean, and afterwards why."""

import re
from collections import Counter

import pytest

import tourney
from support.checked_previews import check_previews
from support.commands import ROOT
from support.phones import CONTESTS, Phone, loaded
from tourney import Viewer

GM, ROOM = Viewer.GM, Viewer.AUDIENCE
COOKBOOK = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
RECIPES = {
    part.split("\n")[0]: re.search(r"```yaml\n(.*?)```", part, re.DOTALL)[1]
    for part in COOKBOOK.split("\n## ")[1:]
}


def bout_of(rules, seed):
    """Ann and Bob have players. Any other seats are the GM's."""
    return rules.play_bout("Ann", "Bob", seed=seed, fill=True)


@pytest.mark.sweep(every=30)
@pytest.mark.parametrize("name", CONTESTS)
def test_a_preview_agrees_with_what_then_happens(name):
    rules = tourney.load(CONTESTS[name])
    checked = sum((check_previews(bout_of(rules, seed), seed, 25) for seed in (1, 2)), Counter())
    assert checked["Fork"] + checked["Adds"] + checked["Says"] > 0


@pytest.mark.slow
@pytest.mark.parametrize("name", RECIPES)
def test_so_does_one_in_each_recipe(name, tmp_path):
    checked = check_previews(bout_of(loaded(tmp_path, RECIPES[name]), 3), 3, 20)
    assert checked.total() > 0


def test_a_placing_says_what_the_force_must_beat():
    (phone := Phone("joust")).answer("9 7 2")
    assert phone.preview("9 7 2") == [
        "Hit: shield, for Accuracy 9.",
        "If Bob's Horsemanship is 2 or less: Ann unhorses Bob. Points +10.",
        "Or else, if 3 or less: Ann shatters a lance on Bob's shield. Points +4.",
        "Or else, if 6 or less: Ann breaks a lance on Bob's shield. Points +3.",
        "Otherwise: Ann's lance holds on Bob's shield. Points +1.",
        "If Bob's Force is 7 or more, unless Bob's Hit is foul or miss: Bob unhorses Ann. "
        "Bob's Points +10.",
    ]
    assert phone.preview("9 7 2", by=GM) == phone.preview("9 7 2")
    assert phone.preview("9 9 9") == []


def test_it_leaves_out_what_no_die_can_bring_about():
    (phone := Phone("joust")).answer("9 8 2")
    assert phone.preview("9 2 8")[1:] == [
        "If Bob's Horsemanship is 1 or less: Ann breaks a lance on Bob's shield. Points +3.",
        "Otherwise: Ann's lance holds on Bob's shield. Points +1.",
        "If Bob's Force is 9 or more, unless Bob's Hit is foul or miss: "
        "Bob breaks a lance on Ann's body or shield.",
    ]


CLIMB = """tourney: 1
counters: {height: %d}
bout:
  pitch:
    repeat: 9
    steps:
      way: {choose: [left, right], say: $name goes $way}
      reach: {roll: d4}
      %s
      climb: {add: {height: reach}}
      top: {when: height >= 10, say: $name is up, win: yes}
winner: highest height
"""


@pytest.mark.parametrize(
    ("height", "more", "may_get_up"),
    [
        (5, "", False),
        (6, "", True),
        (4, "push: {add: {reach: 1}}", False),
        (5, "push: {add: {reach: 1}}", True),
        (3, "push: {repeat: 3, steps: {heave: {add: {reach: 1}}}}", True),
        (5, "push: {add: {foe.height: 1}}", True),
        (2, "push: {set: {reach: reach * 2}}", True),
    ],
)
def test_an_ending_is_told_only_once_it_is_within_reach(tmp_path, height, more, may_get_up):
    lines = Phone(loaded(tmp_path, CLIMB % (height, more))).preview("left")
    assert any("Ann is up" in line for line in lines) == may_get_up


def test_a_clash_names_its_value_once_and_has_no_needless_unless(tmp_path):
    steps = """bout:
  push: {roll: d20}
  clash:
    first:
      level: {when: push == foe.push, say: Level}
      flat: {when: push < foe.push / 2 and push < foe.push, lose: flat}
      ahead: {when: push > foe.push, say: $name gains}
winner: highest push
"""
    lines = Phone(loaded(tmp_path, f"tourney: 1\n{steps}")).preview()
    assert "If your Push is the same as Bob's: Level." in lines
    assert "If Bob's Push is less than half of yours: Bob loses the bout (flat)." in lines


def test_a_second_foul_is_told_first_and_as_soon_as_the_die_is_placed():
    (phone := Phone("joust")).answer("9 7 2")
    assert not any("marshal" in line for line in phone.preview("2 ? ?"))
    phone.answer("2 7 9", "9 7 2")
    out, foul, hit = phone.preview("2 ? ?")
    assert out.startswith("The marshal sends Ann from the lists. You lose the bout and leave")
    assert foul.endswith("Fouls +1, to 2.")
    assert hit == "Hit: foul, for Accuracy 2."


def test_a_roll_says_what_it_must_reach_unless_a_ruling_will_change_it():
    (phone := Phone("skill-challenge")).answer("lore", "yes")
    assert phone.preview()[0] == "Check: roll d20 − 4."
    assert phone.preview()[1].startswith("If your Check is 10 or more (14 or more on the d20):")
    phone.rule("/modifier Ann check +2")
    assert phone.preview()[0].startswith("If your Check is 10 or more: ")


def test_a_question_with_no_words_of_its_own_has_the_handouts():
    assert "give one of the dice to each of Swing" in Phone("melee").question()["about"][0]


def test_afterwards_it_says_why_beside_their_own_dice():
    (phone := Phone("joust", player="Bob")).answer("9 6 2", "9 6 2")
    phone.answer("4 5 2", who="Bob")
    assert phone.why() == {"why": []}
    phone.answer("4 5 2", who="Bob")
    (told,) = phone.why()["why"]
    assert [(each["name"], each["value"]) for each in told["own"]] == [
        ("Accuracy", "9"),
        ("Force", "6"),
        ("Horsemanship", "2"),
    ]
    assert told["reasons"] == [
        {
            "what": "Ann shatters a lance on Bob's shield",
            "because": "because your Force 6 is more than 2 × Bob's Horsemanship 2.",
        }
    ]
    (theirs,) = phone.why("Bob")["why"]
    assert theirs["reasons"][0]["because"] == "because the Location for your Accuracy 4 is miss."
    assert phone.why(GM)["why"] == [told, theirs]


def test_why_waits_for_the_room():
    (phone := Phone("joust")).answer("9 6 2")
    with phone.table.room.watched_by(ROOM):
        phone.answer("9 6 2")
        assert phone.why() == {}
        assert phone.why(GM)["why"]
        phone.table.room.direct("hurry the room", {})
        assert phone.why()["why"]


def test_nobody_else_can_ask_about_a_question():
    (phone := Phone("joust", player="Bob")).answer("9 6 2")
    assert phone.preview("9 6 2")
    assert phone.preview("9 6 2", by="Bob") == []
    assert "refusal" in phone.why(ROOM)


TWINS = {
    "joust": (["9 6 2"], ["9 9 1", "9 9 1"], ["3 4 8", "3 4 8"]),
    "joust-5e": ([], ["aggressive"], ["defensive"]),
    "foot": ([], ["d8 d10 d12"], ["d12 d10 d8"]),
    "liars-dice": (["2 3 3"], ["1 1 1"], ["4 5 6"]),
    "twenty-one": (["2h 3h"], ["ks qs"], ["2s 4s"]),
}
"""Ann's lines, and Bob's in each of two games."""


@pytest.mark.sweep(every=5)
@pytest.mark.parametrize("name", TWINS)
def test_no_secret_seed_or_tactic_changes_what_a_player_is_told(name):
    anns, *bobs = TWINS[name]
    learnt = []
    for seed, lines, tactic in zip((1, 2), bobs, ("steady", None), strict=True):
        rules = tourney.load(CONTESTS[name])
        phone = Phone(rules, seed, player="Bob", tactic=tactic or list(rules._ruleset.tactics)[2])
        phone.answer(*anns)
        phone.answer(*lines, who="Bob")
        learnt.append(phone.all_it_can_learn())
    assert learnt[0] == learnt[1]
    assert "If " in learnt[0]


def test_nor_does_a_secret_ruling():
    phones = Phone("joust"), Phone("joust")
    phones[1].rule("/secretly set Ann fouls 1")
    for phone in phones:
        phone.answer("9 7 2")
    assert phones[0].all_it_can_learn() == phones[1].all_it_can_learn()
    assert phones[1].preview("2 7 9", by=GM) == phones[0].preview("2 7 9")


QUIET = """tourney: 1
name: Odd Cups
counters: {points: 0}
bout:
  cup: {secret: until guess, roll: d6}
  size: {quiet: yes, set: {half: floor(cup / 2)}}
  lucky: {quiet: yes, when: cup > 3, add: {half: 1}}
  guess: {choose: 0 to 4}
  right: {when: guess == foe.half, add: {points: 1}, say: $name guesses right}
winner: highest points
"""


def test_nor_does_a_value_that_quietly_comes_from_a_secret(tmp_path):
    learnt = []
    for cup in "1", "6":
        (phone := Phone(loaded(tmp_path, QUIET), player="Bob")).answer("2")
        phone.answer(cup, who="Bob")
        learnt.append(phone.all_it_can_learn())
    assert learnt[0] == learnt[1]
    assert phone.preview("3")[0] == "If Bob's Half is 3: Ann guesses right. Points +1."


def test_a_card_says_what_would_take_the_trick(tmp_path):
    phone = Phone(loaded(tmp_path, RECIPES["To take tricks"]))
    phone.answer("kc 2h")
    assert any(
        line.endswith("suit is clubs) is you: Points +1.")
        for line in phone.preview("king_of_clubs")
    )
