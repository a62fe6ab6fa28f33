"""Entries that all share go into a shared list once. Any others go in for each who has them."""

import pytest

from support.bouts import entrants, written
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact.bout import exact_odds

TOP = """
counters:
  points: 0
  next_up: {shared: yes}
  hand: {holds: 1 to 2}
  pile: {holds: 1 to 2, shared: yes}
procedures:
  offer: {steps: {gift: {roll: d1 * seat}, give: {add: {pile: gift}}}}
bout:
"""
PUT = "put: {add: {pile: mine}}"


@pytest.mark.parametrize(
    ("steps", "total"),
    [
        (
            "t: {turns: seat order, steps: {a: {add: {next_up: 1}}, b: {set: {mine: next_up}}}} | "
            + PUT,
            3,
        ),
        ("t: {repeat: 2, until: seat == 1, steps: {b: {set: {mine: t}}}} | " + PUT, 3),
        (
            "t: {repeat: 2, steps: {b: {set: {mine: t}}, c: {when: seat == 1, leave: t}}} | " + PUT,
            3,
        ),
        ("t: {repeat: 2, steps: {b: {set: {mine: t}}}} | " + PUT, 2),
        ("a: {add: {hand: seat}} | b: {who: foe, add: {pile: actor.hand}}", 3),
        ("a: {who: gm, do: offer} | b: {do: offer}", 4),
        (
            "row: {shared: yes, draw: 2 from 1 to 2} | "
            "t: {turns: seat order, steps: {a: {when: seat == 1, set: {row: row - 2}}}} | "
            "b: {when: seat == 2, add: {pile: row}}",
            1,
        ),
    ],
)
def test_what_the_pile_comes_to(steps, total):
    lines = [*steps.split(" | "), "score: {add: {points: sum(pile)}}"]
    rules = written(TOP + "".join(f"  {line}\n" for line in lines))
    odds = exact_odds(Matchup(rules, entrants(rules)))
    assert [own["points"] for own in odds.mean.values()] == pytest.approx([total, total])
