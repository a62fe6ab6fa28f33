"""Rules that run, but miss a loop's early turns, are for nobody, or are written out of order."""

import pytest

from support.rule_problems import problems

ROUND = "round: | " + " | ".join(
    ["  {loop}", "  steps:", "    aim: {{roll: d6}}", "    hit: {{when: aim > 4{then}}}"]
)
PRIZE = "prize: {when: hit, say: well done}"


def codes(steps, top=""):
    return [problem.code for problem in problems(steps, top)]


def looped(loop="repeat: 3", then=""):
    return ROUND.format(loop=loop, then=then)


@pytest.mark.parametrize(
    ("steps", "top"),
    [
        (f"{looped()} | {PRIZE}", ""),
        (f"{looped()} | prize: {{when: not foe.hit, say: missed}}", ""),
        (looped(), f"afterwards: {{{PRIZE}}}"),
        (looped(), "winner: highest (1 if hit else 0)"),
        (
            f"{looped('turns: seat order', ', everyone: yes')} | {PRIZE}".replace(
                "aim > 4", "seat == turn"
            ).replace("round", "turn"),
            "",
        ),
    ],
)
def test_a_step_that_is_read_after_its_loop_is_reported(steps, top):
    assert codes(steps, top) == ["last-turn-only"]


@pytest.mark.parametrize(
    "steps",
    [
        f"{looped()} |     {PRIZE}",
        f"{looped('repeat: 1')} | {PRIZE}",
        f"{looped('turns: seat order')} | {PRIZE}",
        f"{looped(then=', end: round')} | {PRIZE}",
        f"{looped(then=', leave: round')} | {PRIZE}",
        f"{looped()} |   until: hit | {PRIZE}",
        f"{looped()} |     over: {{when: hit, end: round}} | {PRIZE}",
        f"{looped().replace('aim > 4', 'round > 1')} | {PRIZE}",
    ],
)
def test_it_is_not_reported_if_no_turn_can_undo_it(steps):
    assert codes(steps) == []


def test_the_counter_in_the_hint_mends_it():
    (problem,) = problems(f"{looped()} | {PRIZE}")
    assert "took_hit: no" in problem.hint
    assert "set: {took_hit: yes}" in problem.hint
    steps = f"{looped(then=', set: {took_hit: yes}')} | {PRIZE.replace('hit', 'took_hit')}"
    assert codes(steps, "counters: {took_hit: no}") == []


BOSS = "counters: {boss: {type: contestant, shared: yes}}"
ORDER = "order: {who: boss, say: $name gives an order}"
VOTE = "vote: {who: gm, draw: everyone, set: {boss: vote}}"


@pytest.mark.parametrize(
    "steps",
    [
        ORDER,
        "order: {who: boss, set: {boss: foe}}",
        "order: {when: boss == me, set: {boss: foe}}",
        f"{ORDER} | {VOTE}",
        "day: {repeat: 2, steps: {order: {who: boss, set: {boss: foe}}}}",
    ],
)
def test_a_step_for_nobody_is_reported_with_a_step_that_mends_it(steps):
    (problem,) = problems(steps, BOSS)
    assert problem.code == "never-happens"
    assert codes(f"{problem.hint.splitlines()[-1]} | {steps}", BOSS) == []


@pytest.mark.parametrize(
    "steps", [f"{VOTE} | {ORDER}", f"day: {{repeat: 2, steps: {{{ORDER}, {VOTE}}}}}"]
)
def test_a_counter_that_may_be_set_by_then_is_let_be(steps):
    assert codes(steps, BOSS) == []


@pytest.mark.parametrize(
    ("parts", "matters"),
    [
        ("end: bout, say: over", False),
        ("say: $name swings, roll: d6", False),
        ("add: {points: 1}, set: {best: 2}", False),
        ("add: {points: 1}, when: best == 0", False),
        ("say: $foe.points, add: {points: 1}", False),
        ("say: $points, add: {points: 1}", True),
        ("add: {points: 1}, set: {best: points}", True),
        ("add: {points: 1}, set: {points: 2}", True),
        ("add: {points: best}, set: {best: 2}", True),
        ("add: {points: 1}, set: {cap: 2}", True),
        ("add: {points: 1}, when: points == 0", True),
        ("add: {points: 1}, say: hm, roll: d6 + points", True),
        ("say: first, first: {only: {say: second}}", True),
        ("first: {only: {when: best == 0, say: none}}, add: {best: 1}", True),
        ("roll: d6, when: s > 3", True),
    ],
)
def test_the_order_of_parts_is_reported_only_where_it_matters(parts, matters):
    found = codes(f"s: {{{parts}}}", "counters: {best: 0, cap: 9, points: {max: cap}}")
    assert ("step-order" in found) == matters
    assert matters or set(found) <= {"unused"}
