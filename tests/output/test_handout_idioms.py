"""The handout says things as a player would, and not as the rule file spells them."""

import pytest

from support.unchecked_rules import source_of
from tourney.loader.reading import read
from tourney.output.handout.sections import handout

HEAD = """
options:
  lucky: {default: [sun], one_of: [sun, moon, star]}
  wind: {default: calm, one_of: [calm, gale]}
contestant: {arm: 1, tired: no}
tables:
  drift: {calm: 0, gale: 2}
  omen: {columns: [sun, moon, star], 1: [1, 2, 3], 2: [4, 5, 6]}
menus:
  runes: {sun: {beats: [moon], copies: 2}, moon: {beats: [star]}, star: {worth: 2}}
counters:
  cuts: 0
  king: {type: contestant, shared: yes}
  bag: {holds: runes, start: all, shared: yes}
  hand: {holds: runes}
"""


def texts(text):
    chapters = handout(read(source_of(f"tourney: 1\n{text}".encode(), "rules.yaml"))).chapters
    return {x.title: " ".join(x.text.split()) for chapter in chapters for x in chapter.items}


def with_step(step, more=""):
    steps = f"r: {{roll: 3d6}}, sign: {{choose: runes}}, s: {step}"
    return texts(f"{HEAD}{more}\nbout:\n  lap: {{repeat: 4, steps: {{{steps}}}}}\n")


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("remainder(lap, 2) == 1", "the Lap number is odd"),
        ("remainder(lap, 2) != 1", "the Lap number is even"),
        ("remainder(arm, 2) != 0", "Arm is not even"),
        ("remainder(lap, 3) == 0", "the Lap number is a multiple of 3"),
        (
            "tired != (arm > 2)",
            "either you are tired and Arm is 2 or less, "
            "or you are not tired and Arm is more than 2",
        ),
        ("sign in lucky", "Sign is sun"),
        ("not (sign in lucky)", "Sign is not sun"),
        ("any(hand in sign.beats)", "your Sign's beats includes any rune in your Hand"),
    ],
)
def test_a_condition_is_put_plainly(condition, words):
    said = with_step(f"{{when: '{condition}', add: {{cuts: 1}}}}")["S"]
    assert said == f"If {words}, add 1 to Cuts."


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("{draw: (arm + 1) from bag}", "Draw as many runes as Arm + 1, at random from the Bag."),
        (
            "{who: gm, draw: everyone, set: {king: s}}",
            "The GM draws a contestant by lot; that contestant becomes the King.",
        ),
        ("{who: gm, set: {bag: none}}", "The GM empties the Bag."),
        (
            "{set: {x: sum(r where r > 3 or arm > 2)}}",
            "X is the total of your R dice whose face is more than 3, "
            "or all of them if Arm is more than 2.",
        ),
        (
            "{set: {x: sum(r where r > 3 and arm > 2)}}",
            "X is the total of your R dice whose face is more than 3, "
            "but none of them if Arm is 2 or less.",
        ),
        ("{add: {cuts: -arm - r}}", "Subtract Arm + R from Cuts."),
        (
            "{roll: 'omen(d2, sign)'}",
            "Roll d2, and look it up under Omen, in the column for Sign.",
        ),
    ],
)
def test_a_step_is_put_plainly(step, words):
    assert with_step(step)["S"] == words


def test_an_option_is_listed_and_a_table_that_only_it_picks_from_is_not():
    said = with_step("{add: {cuts: arm + drift(wind)}}")
    assert (said["Wind"], said["S"]) == ("calm.", "Add Arm to Cuts.")
    assert not {"Drift", "Lucky"} & said.keys()


def test_a_table_that_a_player_looks_up_too_is_kept():
    assert "Drift" in with_step("{choose: [calm, gale], add: {cuts: drift(s) + drift(wind)}}")


def test_a_parameter_of_one_letter_is_called_after_its_menu():
    said = with_step("{add: {cuts: twice(sign)}}", "formulas: {twice(t): 2 * t.worth}")
    assert said["Twice for any Rune"] == "2 × Rune's worth."


def test_what_a_team_shares_is_said_of_teams():
    said = texts(
        "teams: {size: 2}\n"
        "counters: {points: {shared: team}, serve: {shared: team, start: no}}\n"
        "bout:\n"
        "  go: {turns: highest serve, steps: {a: {when: points > max(foes.points), win: yes}}}\n"
    )
    assert "starting with any contestant whose team has “serve”," in said["Go"]
    assert "more than the highest Points of any other team," in said["A"]


def test_a_named_seat_is_called_by_its_name():
    said = texts(
        "seats: [hare, hound]\ncounters: {lead: 0}\nbout:\n"
        "  dash: {who: hound, roll: d6}\n"
        "  gain: {who: hound, when: dash > 3, add: {lead: 1}}\n"
    )
    assert said["Gain"] == "If the hound's Dash is more than 3, add 1 to the hound's Lead."
