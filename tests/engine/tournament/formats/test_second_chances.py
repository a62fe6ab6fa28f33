"""Double elimination, and the bout for third place."""

import pytest

from support.scripted import (
    double_elimination,
    favourites,
    hold,
    knockout,
    numbered,
    ranks,
    result,
    round_robin,
    script,
)
from support.stage_text import stage_lines


def in_turn(*winners):
    queue = iter(winners)
    return lambda fixture: result(fixture, {next(queue): 1})


@pytest.mark.parametrize(
    ("reset", "winners", "titles"),
    [
        (True, "AA", ["Final"]),
        (True, "ABA", ["Final", "Second final"]),
        (True, "ABB", ["Final", "Second final"]),
        (False, "AB", ["Final"]),
    ],
)
def test_the_final_is_reset_only_if_the_unbeaten_finalist_loses(reset, winners, titles):
    outcome = hold([double_elimination(reset=reset)], "AB", in_turn(*winners))
    assert [bout.fixture.title for bout in outcome.stages[0].bouts if bout.fixture.final] == titles
    assert outcome.champion == winners[-1]


def test_a_finalist_who_leaves_gets_no_second_final():
    def referee(fixture):
        return result(fixture, {"A": 1}, "A" * fixture.final)

    outcome = hold([double_elimination()], "AB", referee)
    assert (ranks(outcome.places), len(outcome.stages[0].bouts)) == ("1B -A", 2)


@pytest.mark.parametrize("size", [8, 13, 16, 32])
def test_nobody_meets_again_before_the_last_four(size):
    outcome = hold([double_elimination()], numbered(size), favourites)
    early = [frozenset(bout.fixture.contestants) for bout in outcome.stages[0].bouts[:-4]]
    assert len(early) == len(set(early))
    assert [place.rank for place in outcome.places][:8] == [1, 2, 3, 4, 5, 5, 7, 7]


def test_a_double_elimination_that_stops_early_seeds_the_unbeaten_first():
    first, _ = hold([double_elimination(advance=4), round_robin()], numbered(8), favourites).stages
    assert ranks(line for line in first.standings if line.advanced) == "11 12 33 34"


def test_a_double_elimination_is_told_in_the_order_of_play():
    referee = script("B2 C2, A4 B1", ["B3 C0"])
    (record,) = hold([double_elimination()], "ABC", referee).stages
    assert "\n".join(stage_lines(record, verbose=False, notes=True)) == (
        """\
A first defeat leads to the losers' bracket. Whoever loses there is out.
Round 1, winners' bracket
  B beats C, 3 to 0 (after 1 draw)
  Unopposed: A
Round 2, winners' bracket
  A beats B, 4 to 1
Round 2, losers' bracket
  Unopposed: C
Round 3, losers' bracket
  B beats C, 3 to 0 (after 1 draw)
Final
  A beats B, 4 to 1

#  Name  Points  W-D-L
──────────────────────
1  A          8  2-0-0
2  B         12  2-2-2
3  C          4  0-2-2"""
    )


@pytest.mark.parametrize(
    ("names", "bouts", "places", "count"),
    [
        ("ABCD", "A1 D0, B1 C0, A1 B0, D1 C0", "1A 2B 3D 4C", 4),
        ("ABCD", "A1 D0!, B1 C0, A1 B0", "1A 2B 3C -D", 3),
        ("ABC", "B1 C0, A1 B0", "1A 2B 3C", 2),
    ],
)
def test_the_beaten_semi_finalists_fight_for_third(names, bouts, places, count):
    outcome = hold([knockout(third_place=True)], names, script(bouts))
    assert ranks(outcome.places) == places
    assert [bout.fixture.final for bout in outcome.stages[0].bouts] == [False] * (count - 1) + [
        True
    ]


def test_a_bout_for_third_lets_three_go_on():
    stages = [knockout(third_place=True, advance=3), round_robin()]
    assert hold(stages, numbered(8), favourites).stages[1].field == ("1", "2", "3")
