"""Wrong games in turns, lists that run out, and things built by hand."""

import pytest

import tourney
from support.rule_problems import problems, told

PACK = "counters: {pack: {holds: 1 to %d, start: all, shared: yes}}"


def codes(steps, top=""):
    return [problem.code for problem in problems(steps, top)]


def in_turns(*steps):
    return " | ".join(["t:", "  turns: seat order", "  steps:", *(f"    {s}" for s in steps)])


BLOW = "blow: {when: seat == 1, roll: d6, otherwise: 0}"


@pytest.mark.parametrize(
    ("step", "found"),
    [
        ("who: everyone, when: seat == 2, add: {hurt: foe.blow}", ["lands-twice"]),
        ("everyone: yes, when: seat == 2 and foe.blow > 3, add: {hurt: 1}", ["lands-twice"]),
        ("who: foe, add: {hurt: actor.blow}", []),
        ("when: seat == 2, add: {hurt: foe.blow}", []),
    ],
)
def test_a_blow_that_lands_twice(step, found):
    assert codes(in_turns(BLOW, f"hit: {{{step}}}"), "counters: {hurt: 0}") == found


@pytest.mark.parametrize(
    ("roll", "found"),
    [
        ("(2d6 + arm) - (2d6 + foe.arm)", ["opposed-roll"]),
        ("d20 + 1 >= d20 + 3", ["opposed-roll"]),
        ("'d20 + arm > d20 + foe.arm', ask: for both", []),
        ("d20 + arm > 10 + foe.arm", []),
        ("d20 + arm > d6", []),
    ],
)
def test_both_sides_dice_in_one_roll(roll, found):
    assert codes(in_turns(f"a: {{roll: {roll}}}"), "contestant: {arm: 1}") == found


@pytest.mark.parametrize(
    ("order", "found"),
    [("lowest a", ["tied-order"]), ("[lowest a, lowest seat]", []), ("reverse of one", [])],
)
def test_a_reversed_order_that_keeps_its_ties(order, found):
    steps = "a: {roll: d6} | one: {turns: highest a, steps: {b: {}}}"
    assert codes(f"{steps} | two: {{turns: {order}, steps: {{c: {{}}}}}}") == found


@pytest.mark.parametrize(
    ("rest", "found"),
    [
        ("roll: d6, add: {pot: a}", ["added-for-each"]),
        ("roll: d6, add: {pot: a, points: -a}", []),
        ("roll: d6, set: {pot: pot + a}", []),
        ("when: seat == 1, roll: d6, add: {pot: a}", []),
        ("draw: 1 to 6, add: {pot: a}", []),
    ],
)
def test_a_shared_roll_added_for_each(rest, found):
    top = "counters: {points: 0, pot: {shared: yes}}"
    assert codes(f"a: {{shared: yes, {rest}}}", top) == found


@pytest.mark.parametrize(
    ("step", "severity"),
    [
        ("draw: bag", "error"),
        ("take: bag", "error"),
        ("when: count(bag) > 0, draw: bag", "warning"),
    ],
)
def test_a_list_that_nothing_fills_is_told_once(step, severity):
    (problem,) = problems(f"a: {{{step}}}", "counters: {bag: {holds: [red, blue]}}")
    assert (problem.severity, "start: all" in problem.hint) == (severity, True)


@pytest.mark.parametrize(("seats", "severity"), [("2 to 9", "error"), ("2 or more", "warning")])
def test_a_pack_that_runs_out_with_the_most_seats(seats, severity):
    (problem,) = problems("a: {draw: 5 from pack}", f"seats: {seats} | {PACK % 40}")
    assert (problem.code, problem.severity) == ("empty-list", severity)
    assert "the number of seats is" in problem.hint
    assert not problems("a: {draw: 5 from pack}", f"seats: 2 to 8 | {PACK % 40}")


def test_a_pack_that_runs_out_only_in_a_rare_long_bout():
    loop = (
        "r: {repeat: forever, until: b == 1, steps: {a: {draw: pack}, b: {roll: d4, shared: yes}}}"
    )
    assert codes(loop, PACK % 20) == ["empty-list"]


@pytest.mark.parametrize(
    ("steps", "code"),
    [
        ("a: {take: pack}", "shared-clash"),
        ("a: {set: {b: boss.seat}}", "nobody"),
        ("a: {choose: others} | b: {who: a, roll: d6}", "shared-clash"),
        ("r: {repeat: 90, steps: {a: {add: {pack: all}}}}", "limit"),
    ],
)
def test_bad_input_is_foreseen(steps, code):
    top = "seats: 3 | counters: | " + "  boss: {type: contestant} | "
    found = problems(steps, top + "  pack: {holds: 1 to 3, start: all, shared: yes}")
    assert [p.code for p in found if p.severity == "error"] == [code]


def test_the_actors_condition_says_nothing_of_those_who_are_called_on():
    group = "g: {when: seat == 1, steps: {a: {who: foe, when: seat == 2, roll: d6}}}"
    assert codes(f"{in_turns(group)} | z: {{roll: d6 + slip}}") == ["unknown-name"]


def test_a_turn_that_has_not_come_is_named_as_the_cause():
    (early,) = problems(in_turns("a: {roll: d6}", "b: {when: a > foe.a, win: yes}"))
    (same,) = problems(in_turns("a: {choose: [x, y], allow: a != foe.a}"))
    assert "turn has not come" in early.message
    assert "turn has not come" in same.message
    assert "take: left" in told(same)


FLAGS = ", ".join(f"{name}_used: no" for name in "abce")
SETS = ", ".join(f"{name}_used: {name}_used or pick == {name}" for name in "abce")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (
            f"counters: {{{FLAGS}}}\nbout: {{pick: {{choose: [a, b, c, e], set: {{{SETS}}}}}}}",
            "holds",
        ),
        (
            "counters: {boss: 0}\nbout: {a: {set: {boss: seat}}, b: {when: boss == seat}}",
            "type: contestant",
        ),
        ("bout: {a: {roll: d100}, t: {turns: lowest a, steps: {b: {}}}}", "turns: random"),
        ("bout: {a: {roll: 2d54kh1}}", "with jokers"),
    ],
)
def test_what_is_built_by_hand_gets_a_note_that_fails_nothing(tmp_path, text, words):
    (path := tmp_path / "rules.yaml").write_text(f"tourney: 1\n{text}\n")
    found = tourney.check(path, strict=True)
    (note,) = found.problems
    assert (found.ok, note.severity, words in note.hint) == (True, "note", True)
    assert not tourney.load(path).warnings


def test_a_shared_step_with_no_roll_that_each_adds_by_is_told_so(tmp_path):
    (path := tmp_path / "boat.yaml").write_text(
        "tourney: 1\ncounters: {water: {shared: yes}}\nwinner: highest bail\nbout:\n"
        "  rise: {shared: yes, add: {water: 1}}\n  bail: {roll: d20 - water}\n"
    )
    rules = tourney.load(path)
    assert [problem.code for problem in rules.warnings] == ["added-for-each"]
    assert "Rise: For each contestant who takes this step, add 1" in rules.explain().text()
