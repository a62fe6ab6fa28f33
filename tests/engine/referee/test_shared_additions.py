"""What several contestants share is added once, and reaches every team alike."""

import pytest

from support.bouts import entrants, written
from support.rule_problems import problems_of
from support.unchecked_rules import as_rules
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact.bout import exact_odds
from tourney.engine.referee.contest import lined_up

TOP = """
teams: {size: 2}
menus: {cards: {coin: {value: 3, copies: 9}}}
counters:
  points: 0
  goals: {shared: team}
  hand: {holds: cards}
  bag: {holds: cards, shared: team}
  pile: {holds: cards, shared: yes}
bout:
"""


def text(steps, counted):
    lines = [*steps.split(" | "), f"score: {{add: {{points: {counted}}}}}"]
    return TOP + "".join(f"  {line}\n" for line in lines)


@pytest.mark.parametrize(
    ("steps", "counted", "each"),
    [
        ("flip: {shared: yes, draw: cards, add: {goals: flip.value}}", "goals", 3),
        ("flip: {shared: yes, draw: cards, add: {foe.goals: flip.value}}", "goals", 3),
        ("flip: {who: gm, draw: cards, add: {goals: flip.value}}", "goals", 3),
        ("flip: {shared: yes, draw: cards, add: {bag: flip}}", "count(bag)", 1),
        ("flip: {shared: yes, draw: cards, first: {a: {add: {pile: flip}}}}", "count(pile)", 1),
        ("flip: {shared: team, draw: cards, first: {a: {add: {bag: flip}}}}", "count(bag)", 1),
        ("flip: {shared: team, draw: cards} | keep: {add: {bag: flip}}", "count(bag)", 1),
        ("flip: {shared: team, draw: cards} | keep: {add: {pile: flip}}", "count(pile)", 2),
        ("flip: {shared: team, draw: cards} | keep: {add: {pile: foe.flip}}", "count(pile)", 2),
        ("flip: {draw: cards} | keep: {add: {bag: flip}}", "count(bag)", 2),
        ("keep: {add: {bag: coin}}", "count(bag)", 2),
        ("ante: {who: gm, roll: d1 + 1} | pay: {add: {pile: ante * coin}}", "count(pile)", 8),
        ("lot: {shared: yes, draw: everyone, add: {goals: 1}}", "goals", 1),
        (
            "lot: {who: gm, draw: everyone} | "
            "flip: {shared: yes, draw: cards, add: {lot.hand: flip}}",
            "count(hand)",
            1 / 4,
        ),
        (
            "lot: {shared: team, draw: team} | flip: {shared: team, draw: cards} | "
            "give: {add: {lot.hand: flip}}",
            "count(hand)",
            1 / 2,
        ),
    ],
)
def test_how_much_arrives(steps, counted, each):
    rules = written(text(steps, counted))
    odds = exact_odds(Matchup(*lined_up(rules, entrants(rules, {}, {}, {}, {}))))
    assert [own["points"] for own in odds.mean.values()] == pytest.approx([each] * 4)


def test_the_account_tells_a_shared_draw_as_each_teams():
    rules = written(text("flip: {shared: yes, draw: cards, add: {goals: flip.value}}", "0"))
    told = as_rules(rules).bout("A", "B", "C", "D", seed=1).text()
    assert [line.split()[:2] for line in told.splitlines() if "Goals +3" in line] == [
        ["Team", "Red"],
        ["Team", "Blue"],
    ]


@pytest.mark.parametrize(
    ("case", "is_warned"),
    [
        ("when: kick > 3, add: {goals: 1}", True),
        ("when: kick > 3, shared: team, add: {goals: 1}", False),
        ("when: kick > seat, add: {goals: 1}", False),
        ("when: kick > 3, add: {goals: 1, points: -1}", False),
    ],
)
def test_a_case_of_a_teams_step_that_each_member_adds(case, is_warned):
    steps = f"kick: {{shared: team, roll: d6, first: {{goal: {{{case}}}}}}}"
    found = problems_of("tourney: 1" + text(steps, "goals"))
    assert ("added-for-each" in [problem.code for problem in found]) == is_warned
