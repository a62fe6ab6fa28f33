"""Rules that run, but probably play another game, get a warning. Their sound cousins get none."""

import pytest

from support.rule_problems import problems, told

SCORE = "counters: {points: 0}"
HEALTH = "counters: {points: 0, hp: 9}"
CUT = "a: {roll: d6, add: {foe.hp: -a, points: 1}}"
CLASH = "a: {roll: d6}, b: {when: a > foe.a, add: {points: 1}}"
RUN = "a: {roll: d6, add: {points: a}}"
FIELD = "seats: 2 or more | counters: {points: 0, falls: 0}"
DRINK = "a: {roll: d6, add: {points: 1}}, b: {when: a < 5, add: {falls: 1}}"
DRINK += ", c: {when: falls == 3, lose: yes}"


def loop(steps, until=""):
    return f"r: {{repeat: 30, {until and f'until: {until}, '}steps: {{{steps}}}}}"


def turns(steps):
    return loop(f"t: {{turns: seat order, steps: {{{steps}}}}}")


ALONE = [
    (loop(CUT + ", b: {when: foe.hp <= 0, leave: r}"), HEALTH),
    (turns(CUT + ", b: {when: foe.hp <= 0, leave: r}"), HEALTH),
    (loop(CUT + ", b: {when: down, leave: r}"), HEALTH + " | formulas: {down: foe.hp <= 0}"),
    (loop(CUT + ", b: {when: hp <= 0, leave: r}"), HEALTH),
    (loop(RUN + ", b: {when: points > max(foes.points) + 5, leave: r}"), SCORE + " | seats: 3"),
]


@pytest.mark.parametrize(("steps", "top"), ALONE, ids=range(len(ALONE)))
def test_a_leave_that_lets_a_rival_go_on_is_offered_end(steps, top):
    (problem,) = problems(steps, top)
    assert (problem.code, problem.severity) == ("goes-on-alone", "warning")
    assert "end: r" in problem.hint
    assert problems(steps.replace("leave:", "end:"), top) == ()


@pytest.mark.parametrize(
    ("steps", "until", "top"), [(CLASH, "points >= 3", SCORE), (CUT, "hp <= 0", HEALTH)]
)
def test_an_until_that_stops_only_one_is_offered_a_step(steps, until, top):
    (problem,) = problems(loop(steps, until), top)
    assert problem.code == "goes-on-alone"
    step = problem.hint.splitlines()[0].rpartition("  ")[2]
    assert problems(loop(f"{steps}, {step}"), top) == ()


@pytest.mark.parametrize(
    "steps",
    [
        loop(DRINK, "any(everyone.points >= 8)"),
        loop(DRINK + ", w: {when: points >= 8, win: yes}"),
        loop(DRINK + ", w: {when: points >= 25, win: yes}"),
        loop(DRINK + ", w: {when: points >= 8, end: bout}"),
    ],
    ids=range(4),
)
def test_a_goal_that_the_last_one_need_not_reach_is_offered_both_readings(steps):
    (problem,) = problems(steps, FIELD)
    assert (problem.code, problem.severity) == ("survivor-wins", "warning")
    for line in problem.hint.splitlines():
        assert problems(steps, f"{FIELD} | {line.rpartition('  ')[2]}") == ()


SOUND = {
    "pushing one's luck": (loop(RUN + ", b: {when: a == 1, leave: r}"), SCORE),
    "standing on 17": (loop(RUN, "points >= 17"), SCORE),
    "both stop together": (loop(CLASH, "points >= 3 or foe.points >= 3"), SCORE),
    "until a tie is broken": (loop(CLASH, "a != foe.a"), SCORE),
    "a lost turn": (turns("s: {when: hp < 5, leave: t}, " + CUT), HEALTH),
    "said to be meant": (
        loop(CUT + ", s: {when: foe.hp <= 0, set: {done: yes}}, b: {when: done, leave: r}"),
        "counters: {points: 0, hp: 9, done: no}",
    ),
    "last one standing": (loop(DRINK), FIELD),
    "a duel with a goal": (
        loop(DRINK + ", w: {when: points >= 8, win: yes}"),
        "counters: {points: 0, falls: 0}",
    ),
    "a goal that is switched off": (
        loop(DRINK + ", w: {when: race and points >= 8, win: yes}"),
        FIELD + " | options: {race: no}",
    ),
    "exploding and summing": ("a: {roll: 3d6! + 4d6kh3}", "winner: highest a"),
    "a total compared": ("a: {roll: 3d6! > 4}", "winner: a"),
    "tens and units": ("a: {roll: 10 * d6 + d6}", "winner: highest a"),
    "a table that leads to a menu": (
        "a: {roll: d6, set: {hit: blow(a), cost: hit.penalty}}",
        "menus: {blows: {graze: {penalty: 0}, cut: {penalty: 1}}}"
        " | tables: {blow: {1-2: graze, 3+: cut}} | winner: lowest cost",
    ),
}


@pytest.mark.parametrize("name", SOUND)
def test_sound_rules_get_no_warning(name):
    assert problems(*SOUND[name]) == ()


def test_ranking_a_yes_or_no_is_suspect():
    found = problems("a: {roll: 3d6!>4}", "winner: highest a")
    assert [problem.code for problem in found] == ["ranks-yes-or-no", "explodes-on"]


def test_a_table_of_tens_and_units_is_not_told_to_grow():
    rows = ", ".join(f"{tens}1-{tens}6: {tens}" for tens in range(1, 7))
    steps, top = "a: {roll: %s, set: {x: omen(a)}}", f"tables: {{omen: {{{rows}}}}}"
    found = problems(steps % "d66", top)
    assert [problem.code for problem in found] == ["d66", "no-row"]
    assert all("(10 * d6 + d6)" in told(p) and "add a row" not in told(p) for p in found)
    assert problems(steps % "(10 * d6 + d6)", top) == ()
