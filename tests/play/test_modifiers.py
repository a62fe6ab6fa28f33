"""Advantage, extra dice and changed columns, on rolls of any kind."""

import pytest

from support.evening import Evening

SHEET = """contestant: {skill: 0, armour: 10}
counters: {points: 0, stamina: skill}
bout:
  sheet: {set: {bonus: skill * 2}}
  round:
    repeat: 3
    steps:
      guard: {set: {AC: armour + bonus}}
      toss: {roll: d20 + bonus}
      margin: {set: {over: toss - foe.AC}}
      follow: {roll: d6, add: {points: over}}
"""


def rolling(roll):
    return Evening(
        f"bout:\n  throw:\n    roll: {roll}\n  toss: {{roll: d6}}\n  last: {{roll: d6}}\n"
    )


def values(evening, who, what):
    return [e.value for e in evening.events() if (e.who, e.what) == (who, what) and e.kind != "add"]


@pytest.mark.parametrize(
    ("roll", "lines", "total"),
    [
        ("d20 + 1", ["advantage", "4 17"], 18),
        ("d20 + d4", ["disadvantage on throw", "4 17", "3"], 7),
        ("2d6", ["advantage job", "6 1 4 4"], 8),
        ("d6!", ["advantage", "5", "6", "1"], 7),
        ("d20", ["advantage", "advantage", "4 17"], 17),
        ("d20", ["advantage", "disadvantage", "4"], 4),
        ("d20\n    disadvantage: yes", ["advantage", "4"], 4),
        ("d20\n    disadvantage: yes\n    advantage: yes", ["advantage", "4"], 4),
    ],
)
def test_advantage_counts_once_and_cancels_as_in_the_rules(roll, lines, total):
    evening = rolling(roll)
    assert evening.type(*lines).endswith("Job, toss: roll d6 >")
    assert values(evening, "Job", "throw") == [total]


def test_advantage_waits_for_the_roll_that_is_named_and_is_theirs_alone():
    evening, plain = rolling("d20"), rolling("d20")
    assert "toss: roll d6 twice" in evening.type("advantage toss", "5")
    evening.type("2 5")
    plain.type("5", "5")
    assert [e for e in evening.events() if e.who == "Betyn"] == [
        e for e in plain.events() if e.who == "Betyn"
    ]


@pytest.mark.parametrize(
    ("amount", "dice", "total"),
    [
        ("+d4", ["3"], 13),
        ("-d4", ["3"], 7),
        ("1d4", ["3"], 13),
        ("job +d4 to throw", ["3"], 13),
        ("+ 2d6-1", ["2 6"], 17),
    ],
)
def test_a_player_rolls_the_dice_of_a_modifier(amount, dice, total):
    evening = rolling("d20")
    assert "throw modifier: roll" in evening.type(f"modifier {amount}: bless", "10")
    assert "cannot show 7" in evening.refusal(dice[0][:-1] + "7")
    evening.type(*dice)
    assert f"Job Throw {total} (d20[10]" in " ".join(evening.game.text().split())


def test_each_modifier_has_dice_of_its_own_which_a_replay_repeats():
    evening = rolling("d20")
    evening.type(*["modifier betyn +d1000"] * 3, "")
    added = [event.value for event in evening.events() if event.kind == "add"]
    evening.resume()
    assert len(set(added)) == 3
    assert [event.value for event in evening.events() if event.kind == "add"] == added


def test_what_was_worked_out_from_a_column_follows_it_from_the_next_roll():
    evening = Evening(SHEET)
    evening.type("10", "set job skill 5", "set betyn armour 0", "1", "set betyn armour 3", "10")
    assert values(evening, "Job", "toss") == [10, 20]
    assert values(evening, "Job", "over") == [0, 17]
    assert evening.position.paused.wanted.batch.columns["points"][0, 0] == 0


@pytest.mark.parametrize(("before", "stamina"), [([], 5), (["10"], 0)])
def test_a_counter_starts_from_a_changed_column_only_if_the_bout_has_not_begun(before, stamina):
    evening = Evening(SHEET)
    evening.type(*before, "set job skill 5")
    assert evening.position.paused.wanted.batch.columns["stamina"][0, 0] == stamina


def test_armor_class_is_the_column_and_not_one_passs_value():
    evening = Evening("joust-5e")
    evening.type("normal", "set job strength 20", "set job ac 25")
    assert "Job Attack 17 " in evening.type("10")
    evening.until(lambda: evening.asked[1] == "choice")
    assert "Job Maneuver normal AC 27" in evening.type("normal")
