"""A bout that has come full circle is stopped at once, and no other is."""

import pytest

from support.bouts import entrants, hold_tournament, refusal, written
from tourney.engine.referee.contest import hold_bout

STARING = """
bout:
  round:
    repeat: forever
    steps:
      move: {choose: [stare, blink]}
      blinks: {when: move == blink, lose: blinked}
tactics:
  proud: {move: stare}
"""


@pytest.mark.parametrize("hold", [hold_bout, hold_tournament])
def test_it_says_what_the_tactics_keep_choosing(hold):
    rules = written(STARING)
    problem = refusal(hold, rules, entrants(rules), 1)
    assert problem.code == "endless"
    assert "back where it was" in problem.message
    assert "stare for 'move'" in problem.hint


def test_orders_that_will_end_it_are_waited_for():
    rules = written(STARING)
    orders = ", ".join(["stare"] * 40 + ["blink"])
    record = hold_bout(rules, entrants(rules, {"orders": orders}, {}), 1)
    assert record.bout.winner == "Bob"


def test_a_long_run_of_bad_luck_is_waited_for():
    rules = written(
        """
        bout:
          round:
            repeat: forever
            steps:
              luck: {roll: d200, set: {lucky: luck == 1}}
              strikes: {when: lucky, win: yes}
        """
    )
    record = hold_bout(rules, entrants(rules), 2)
    assert len(record.events) > 300
    assert record.bout.winner
