"""A step of the GM's, or a shared one, changes the counters that it names and no others."""

import pytest

import tourney
from support.bouts import entrants, written
from support.rule_problems import problems_of
from support.unchecked_rules import source_of
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact.bout import exact_odds

TOP = """
tourney: 1
seats: 3
counters:
  points: 0
  pot: {shared: yes}
  mood: {one_of: [calm, cross, wild]}
  hand: {holds: 1 to 2, start: all}
  low: {type: contestant, shared: yes}
bout:
  start: {add: {points: seat}}
  least: {who: gm, set: {low: with_lowest(everyone.points)}}
"""
MOODS = "score: {set: {points: 1 if mood == cross else 0}}"
IN_TURNS = "turn: {{turns: seat order, steps: {{a: {}}}}}"


def text(steps):
    return TOP + "".join(f"  {line}\n" for line in steps.split(" | "))


def loaded(steps):
    return written(text(steps).replace("tourney: 1\n", ""))


@pytest.mark.parametrize(
    ("steps", "points"),
    [
        ("a: {who: gm, set: {low.points: 9}}", [9, 2, 3]),
        ("a: {who: gm, draw: everyone, set: {a.points: 0}}", [2 / 3, 4 / 3, 2]),
        ("a: {shared: yes, when: seat == 1, choose: others, set: {a.points: 0}}", [1, 1, 1.5]),
        ("a: {who: gm, set: {points: points * 2}}", [2, 4, 6]),
        ("a: {who: gm, when: points > 1, set: {points: 0}}", [1, 0, 0]),
        ("a: {who: gm, swap: [low.points, low.next.points]}", [2, 1, 3]),
        (f"a: {{who: gm, add: {{low.mood: 1}}}} | {MOODS}", [1, 0, 0]),
        (
            "a: {when: seat == 1, add: {mood: 1}} | b: {who: gm, add: {mood: 1}} | " + MOODS,
            [0, 1, 1],
        ),
        (IN_TURNS.format("{who: gm, set: {points: points + turn}}"), [2, 4, 6]),
        (
            "tide: {who: gm, roll: d1} | "
            + IN_TURNS.format("{who: gm, add: {tide: 1}}")
            + " | score: {set: {points: tide}}",
            [4, 4, 4],
        ),
        # A contestant's own counter, named plainly, is still set for all by a shared step.
        ("a: {shared: yes, when: seat == 1, roll: d1, set: {points: a}}", [1, 1, 1]),
    ],
)
def test_who_is_changed(steps, points):
    rules = loaded(steps)
    odds = exact_odds(Matchup(rules, entrants(rules, {}, {}, {})))
    assert [own["points"] for own in odds.mean.values()] == pytest.approx(points)


@pytest.mark.parametrize(
    ("steps", "whose"),
    [
        ("a: {who: gm, add: {points: 7}}", "everyone's"),
        ("a: {who: gm, when: points > 1, add: {points: 7}}", "your"),
        (IN_TURNS.format("{who: gm, add: {points: 7}}"), "your"),
    ],
)
def test_the_handout_says_whose_counter_it_is(steps, whose):
    rules = tourney.Rules(source_of(text(steps).encode(), "rules.yaml"), {})
    assert f"adds 7 to {whose} Points" in rules.explain().text(width=200)


@pytest.mark.parametrize(
    ("steps", "is_warned"),
    [
        ("a: {who: gm, roll: d6 + points}", True),
        ("a: {who: gm, draw: hand}", True),
        ("a: {roll: d6} | b: {who: gm, add: {pot: a}}", True),
        ("a: {who: gm, roll: d6 + low.points + pot + sum(everyone.points)}", False),
        ("a: {who: gm, add: {points: points}}", False),
        (IN_TURNS.format("{who: gm, roll: d6 + points}"), False),
    ],
)
def test_a_value_that_is_nobodys_in_particular(steps, is_warned):
    assert ("whose-value" in [problem.code for problem in problems_of(text(steps))]) == is_warned
