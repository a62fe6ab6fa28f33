"""Dice as players type them, against plain enumeration."""

from collections import Counter
from itertools import product

import numpy as np
import pytest

from support.bouts import fight, refusal, sample, shipped, written


def rolling(dice, *settings):
    return "\n    ".join(["bout:\n  n: {set: {two: 2}}\n  throw:", f"roll: {dice}", *settings])


def assert_distributed(rules, sides, total):
    """`total` gives the result from one face of each of the dice in `sides`."""
    exact = Counter(total(*faces) for faces in product(*(range(1, n + 1) for n in sides)))
    seen = Counter(sample(rules)("throw").ravel().tolist())
    assert set(seen) <= set(exact)
    for result, ways in exact.items():
        expected = seen.total() * ways / exact.total()
        assert abs(seen[result] - expected) <= 4.5 * expected**0.5, result


@pytest.mark.parametrize(
    ("dice", "sides", "total"),
    [
        ("d20", [20], lambda a: a),
        ("3D10", [10] * 3, lambda *faces: sum(faces)),
        ("d%", [100], lambda a: a),
        ("2d20kh1", [20, 20], max),
        ("2d20kl", [20, 20], min),
        ("4d6k3", [6] * 4, lambda *faces: sum(faces) - min(faces)),
        ("4d6dl1", [6] * 4, lambda *faces: sum(faces) - min(faces)),
        ("3d4dh1", [4] * 3, lambda *faces: sum(faces) - max(faces)),
        ("2d4kh9", [4, 4], lambda a, b: a + b),
        ("1d20+-5", [20], lambda a: a - 5),
        ("1d4 − 1", [4], lambda a: a - 1),
        ("d6 - d6", [6, 6], lambda a, b: a - b),
        ("2 * d6", [6], lambda a: 2 * a),
        ("d6ro1ro2", [6, 6], lambda a, b: a if a > 2 else b),
        ("d6rr1rr2", [4], lambda a: a + 2),
        ("min(1d4!, 9)", [4, 4], lambda a, b: a if a < 4 else 4 + b if b < 4 else 9),
        ("(two)d6", [6, 6], lambda a, b: a + b),
        ("2d(two + 1)", [3, 3], lambda a, b: a + b),
        ("(d3 - 1)d4", [3, 4, 4], lambda n, *faces: sum(faces[: n - 1])),
        ("3d6 <= 12", [6] * 3, lambda *faces: sum(faces) <= 12),
        ("d6 in [1, 2]", [6], lambda a: a <= 2),
        ("successes(3d10 >= 8)", [10] * 3, lambda *faces: sum(face >= 8 for face in faces)),
        ("successes(3d4kl2 == two)", [4] * 3, lambda *faces: sorted(faces)[:2].count(2)),
        ("d4 if d2 == 1 else d6 + 10", [2, 4, 6], lambda a, b, c: b if a == 1 else c + 10),
    ],
)
def test_each_spelling_has_its_distribution(dice, sides, total):
    assert_distributed(rolling(dice), sides, total)


@pytest.mark.parametrize(
    ("settings", "pick"),
    [
        (["advantage: yes"], max),
        (["disadvantage: yes"], min),
        (["advantage: yes", "disadvantage: yes"], lambda a, b: a),
    ],
)
def test_advantage_is_on_the_first_dice_only_and_cancels(settings, pick):
    assert_distributed(rolling("d6 + d4", *settings), [6, 6, 4], lambda a, b, c: pick(a, b) + c)


def test_the_natural_face_is_the_one_that_counted():
    rules = rolling("d20 + d4 + 5", "advantage: seat == 1", "set: {face: natural(throw)}")
    fought = fight(rules, dice={"throw": ([3, 20, 1], [7, 2])})
    assert (fought["face"], fought["throw"]) == ([20, 7], [26, 14])


def test_each_contestant_throws_their_own_number_of_dice():
    fought = fight(rolling("(seat * 2 - 2)d(seat * 4)"), dice={"throw": ([], [8, 3])})
    assert fought["throw"] == [0, 11]


def test_dice_kept_as_a_value_can_be_averaged_in_a_roll():
    assert fight(rolling("d1 + average(2d6 + 1)"))["throw"] == [9, 9]


@pytest.mark.parametrize(
    ("dice", "words"),
    [
        ("2d6r1", "to reroll once, write 2d6ro1"),
        ("5d10cs8", "successes(5d10 == 8)"),
        ("d6x", "write d6!"),
        ("(two)2d6", "the number of dice twice"),
        ("d0", "at least one side"),
        ("1001d6", "limit of 1,000 dice"),
        ("d10001", "10,000 sides"),
        ("7", "there are no dice"),
    ],
)
def test_doubtful_dice_are_refused(dice, words):
    problem = refusal(written, rolling(dice))
    assert words in f"{problem.message} {problem.hint}"


def test_seats_turns_and_steps_get_unrelated_dice():
    end = sample(
        """
        counters: {last: 0, earlier: 0}
        bout:
          twice: {repeat: 2, steps: {a: {roll: d20, set: {earlier: last, last: a}}}}
          b: {roll: d20}
        """
    )
    rows = np.concatenate([end("earlier"), end("last"), end("b"), np.roll(end("b"), 1, axis=1)])
    assert np.abs(np.corrcoef(rows) - np.eye(8)).max() < 0.03


UNEVEN = """
    counters: {points: 0}
    bout:
      outer:
        repeat: 3
        steps:
          size: {roll: d3 - 1}
          middle:
            repeat: size
            steps:
              inner:
                repeat: 2
                steps:
                  bid: {choose: 0 to size, peek: seat == 1, default: {when: peeking, pick: 0}}
                  pool:
                    roll: (size)d4!ro1kh2 + bid + inner
                    advantage: bid == 1
                    add: {points: pool}
    """


@pytest.mark.parametrize(
    ("rules", "column"),
    [
        (written(UNEVEN), "points"),
        (shipped("foot"), "effort"),
        (shipped("joust-5e"), "damage_taken"),
    ],
    ids=["uneven", "foot", "joust-5e"],
)
def test_a_bout_falls_out_the_same_in_any_batch(rules, column):
    together = sample(rules, bouts=60)(column)
    parts = [(0, 1), (1, 1), (2, 2), (4, 3), (7, 3), (10, 50)]
    apart = [sample(rules, first=first, bouts=size)(column) for first, size in parts]
    assert (np.concatenate(apart, axis=1) == together).all()
