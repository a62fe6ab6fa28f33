"""Dice that are typed as an amount become a roll, and the rules then do what was typed."""

import pytest

from support.builder_edits import after, set_
from tourney.workbench.drafts import Draft

GAME = """tourney: 1
contestant: {might: 1}
counters: {points: 0, wounds: 0}
bout:
  swing: {roll: d2}
  %s
  tally: {when: wounds > 0, say: Ouch}
"""


def rolled(step, field, amount):
    path = f"bout/{field}"
    return after(GAME % step, set_(path, amount), {"action": "roll", "path": path.split("/")})


@pytest.mark.parametrize(
    ("step", "field", "amount", "written"),
    [
        ("hit: {add: {points: 1}}", "hit/add/points", "-d4", "{roll: d4, add: {points: -hit}}"),
        ("hit: {add: {points: 1}}", "hit/add/points", "-d4 + 1", "roll: -d4 + 1"),
        ("hit: {set: {wounds: 1}}", "hit/set/wounds", "d6 + might", "set: {wounds: hit}"),
        (
            "hit: {first: {hard: {when: swing > 1, add: {foe.wounds: 1}}}}",
            "hit/first/hard/add/foe.wounds",
            "2d6",
            "roll: 2d6, add: {foe.wounds: hard}",
        ),
        (
            "hit: {who: foe, when: swing > 1, roll: d4, add: {points: hit, wounds: 1}}",
            "hit/add/wounds",
            "d6",
            "wounds: wounds_roll}",
        ),
    ],
)
def test_the_rules_are_sound_afterwards(step, field, amount, written):
    text = rolled(step, field, amount)
    assert written in text
    assert Draft("a.yaml", text).rules


def test_the_dice_are_thrown_only_when_the_step_is_taken():
    text = rolled("hit: {when: swing > 1, roll: d4, add: {points: 1}}", "hit/add/points", "d2")
    by_hand = GAME % "harm: {roll: d2}\n  hit: {when: swing > 1, add: {points: harm}}"
    made, meant = (Draft("a.yaml", each).rules.odds("A", "B").data() for each in (text, by_hand))
    assert made["draw"] == meant["draw"] == pytest.approx(1 / 4 + 2 / 16)


@pytest.mark.parametrize("amount", ["might + 2", "1d6 +", "d6 + edge"])
def test_anything_else_stays_as_it_was_typed(amount):
    step = "hit: {set: {edge: 2}, add: {points: 1}}"
    assert rolled(step, "hit/add/points", amount) == GAME % step.replace("1", amount)
