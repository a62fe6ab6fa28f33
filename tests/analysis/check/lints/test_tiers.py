"""Steps that look like the tiers of one result, but add up."""

import pytest

from support.rule_problems import problems

TOP = "options: {mark: 9} | contestant: {big: no} | counters: {points: 0}"


def warnings(*steps):
    lines = [f"s{n}: {{{step}}}" for n, step in enumerate(steps)]
    found = problems(" | ".join(["e: {roll: d20}", *lines]), TOP)
    assert all(problem.severity == "warning" for problem in found)
    return [problem for problem in found if problem.code == "stacked-steps"]


def tier(when, amount, more="", counter="points"):
    return f"when: {when}, add: {{{counter}: {amount}}}{more}"


@pytest.mark.parametrize(
    ("steps", "order"),
    [
        ([tier("e > 9", 1), tier("e > 14", 2), tier("e > 19", 3)], "s2, s1, s0"),
        ([tier("e > 19", 1), tier("14 <= e", 2), "say: hush", tier("e > mark", 3)], "s0, s1, s3"),
        ([tier("e <= 10", 1), tier("e < 3", 5)], "s1, s0"),
        ([tier("e > foe.e", 1), tier("e - foe.e >= 5", 2)], "s1, s0"),
        ([tier("big and e > 9", 1), tier("e > mark + 5 and big", 2)], "s1, s0"),
        (
            [tier("e > 9", -1, counter="foe.points"), tier("e > 14", -3, counter="foe.points")],
            "s1, s0",
        ),
    ],
)
def test_tiers_are_offered_first_with_the_hardest_on_top(steps, order):
    (problem,) = warnings(*steps)
    assert f"in the order {order}\n" in problem.hint


@pytest.mark.parametrize(
    "steps",
    [
        [tier("e > 9", 1), tier("e > 14", 2, ", stacks: yes"), tier("e > 19", 3, ", stacks: yes")],
        [tier("e > 9", 1), tier("e > 14", 1), tier("e > 19", 1)],
        [tier("e > 9", 3), tier("e > 19", 1)],
        [tier("e > 9", 1), tier("e < 4", 2)],
        [tier("9 < e <= 14", 1), tier("e > 14", 2)],
        [tier("e > 9 and e <= 14", 1), tier("e > 14", 2)],
        [tier("e > 9", 1), tier("big and e > 14", 2)],
        [tier("e > 9", 1), tier("e > 14", 2, counter="foe.points")],
        [tier("e > 9", 1), "reroll: e", tier("e > 14", 2)],
        [tier("e > 14", 2, ", win: yes"), tier("e > 9", 1)],
    ],
)
def test_steps_that_plainly_add_up_or_exclude_each_other_pass(steps):
    assert warnings(*steps) == []


def test_tiers_are_found_inside_a_loop():
    inside = f"e: {{roll: d20}}, a: {{{tier('e > 9', 1)}}}, b: {{{tier('e > 14', 2)}}}"
    (problem,) = problems(f"r: {{repeat: 2, steps: {{{inside}}}}}", "counters: {points: 0}")
    assert problem.code == "stacked-steps"
