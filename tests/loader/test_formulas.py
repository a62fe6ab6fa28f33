"""Formulas, and labels that name a value."""

import pytest

from support.bouts import fight, refusal, written

SHEET = """
contestant: {strength: 10}
counters: {wounds: 0}
formulas:
  might: strength - wounds
  edge: might - foe.might
  blow: d6 + might
bout:
"""


def test_a_formula_is_worked_out_where_it_is_read():
    steps = """
  before: {set: {fresh: might}}
  hurt: {add: {wounds: seat}}
  after: {set: {tired: might, theirs: foe.might, lead: edge, their_lead: foe.edge}}
"""
    bout = fight(SHEET + steps, {"strength": 15}, {})
    assert (bout["fresh"], bout["tired"], bout["theirs"]) == ([15, 10], [14, 8], [8, 14])
    assert (bout["lead"], bout["their_lead"]) == ([6, -6], [-6, 6])


def test_each_reading_of_a_formula_throws_its_own_dice():
    bout = fight(SHEET + "  twice: {roll: blow + blow}", dice={"twice": [[1, 2], [6, 4]]})
    assert bout["twice"] == [23, 30]


def test_a_steps_formula_is_live_unless_another_step_changes_it():
    text = """
        counters: {wounds: 0}
        bout:
          sheet: {formulas: {live: 9 - wounds, kept: 9 - wounds}}
          hurt: {add: {wounds: 2, kept: 1}}
          look: {set: {a: live, b: kept}}
    """
    assert (fight(text)["a"], fight(text)["b"]) == ([7, 7], [10, 10])


@pytest.mark.parametrize(
    ("formulas", "code", "words"),
    [
        ("{a: b + 1, b: a}", "cycle", "a reads b reads a"),
        ("{a: later}", "not-set-yet", "the formula 'a' reads it"),
        ("{a: latter}", "unknown-name", "'latter'"),
        ("{a: 1 +}", "bad-expression", ""),
        (f"{{a: f0, {', '.join(f'f{n}: f{n + 1}' for n in range(12))}, f12: 1}}", "limit", "10"),
    ],
)
def test_a_faulty_formula_is_reported_once(formulas, code, words):
    text = f"formulas: {formulas}\nbout:\n  use: {{set: {{x: a}}}}\n  later: {{roll: d6}}"
    problem = refusal(written, text)
    assert problem.code == code
    assert words in f"{problem.message} {problem.hint}"


def test_a_cell_can_name_a_roster_column():
    text = """
        contestant: {head_armour: 1, leg_armour: 2}
        tables:
          armour: {head: head_armour, leg: leg_armour}
          location: {1-3: head, 4-6: leg}
        bout:
          spot: {roll: location(d6)}
          soak: {set: {own: 0 + armour(spot), theirs: 0 + foe.armour(spot)}}
    """
    bout = fight(text, {"head_armour": 5}, {"leg_armour": 7}, dice={"spot": [[2], [6]]})
    assert (bout["own"], bout["theirs"]) == ([5, 7], [1, 2])


def test_columns_may_differ_in_type():
    text = """
        tables:
          blow: {columns: [result, penalty], 1-2: [nothing, 0], 3+: [hit, 1]}
        bout:
          tilt: {roll: d6, set: {cost: '2 * blow(tilt, penalty)', what: 'blow(tilt, result)'}}
    """
    bout = fight(text, dice={"tilt": [[2], [3]]})
    assert (bout["cost"], bout.words("what")) == ([0, 2], ["nothing", "hit"])


def test_the_row_00_is_100():
    text = """
        tables:
          gift: {01–98: coin, 99: cup, 00: crown}
        bout:
          x: {roll: d%, set: {prize: gift(x)}}
    """
    assert fight(text, dice={"x": [[100], [1]]}).words("prize") == ["crown", "coin"]


def test_one_of_some_numbers_is_a_number():
    text = "options: {passes: {default: 3, one_of: [3, 6]}}\nbout: {s: {set: {x: passes + 1}}}"
    assert fight(written(text, passes=6))["x"] == [7, 7]
    assert "must be 3 or 6" in refusal(written, text, passes=4).message
