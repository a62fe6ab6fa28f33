import pytest

from support.scripted import hold, ranks, script, winner_stays_on
from tourney.model.stages import LAST_HOLDER, Measure


def held(results, names="ABCD", deciders=(), **settings):
    outcome = hold([winner_stays_on(**settings)], names, script(results, deciders))
    (stage,) = outcome.stages
    return stage, " ".join("".join(bout.fixture.contestants) for bout in stage.bouts)


def test_the_holder_meets_each_challenger_and_most_wins_takes_the_prize():
    stage, order = held("A1 B0,A1 C0,A0 D1")
    assert order == "AB AC AD"
    assert ranks(stage.standings) == "1A 2D 3B 3C"
    assert stage.notes == ("D holds the field at the end.",)


def test_the_last_holder_can_be_champion():
    stage, _ = held("A1 B0,A1 C0,A0 D1", rank_by=Measure(LAST_HOLDER))
    assert ranks(stage.standings) == "1D 2A 3B 3C"


def test_the_later_holder_is_ahead_among_equals():
    stage, order = held("A1 B0,A0 C1,C0 D1")
    assert order == "AB AC CD"
    assert ranks(stage.standings) == "1D 2C 3A 4B"
    assert [line.tie_breaks[0] for line in stage.standings] == [3, 2, 1, 0]


def test_a_draw_leaves_the_holder_in_place_without_a_win():
    stage, order = held("")
    assert order == "AB AC AD"
    assert stage.standings[0][:6] == (1, "A", 0, 0, 3, 0)


def test_the_beaten_go_to_the_back_of_the_line():
    _, order = held("A0 B1,B1 C0,B0 D1,D1 A0,D0 C1", rounds=2)
    assert order == "AB BC BD DA DC CB"


@pytest.mark.parametrize(
    ("results", "expected", "places"),
    [
        ("A1! B0,B1 C0,B1 D0", "AB BC BD", "1B 2C 2D -A"),
        ("A0! B0!,C1 D0", "AB CD", "1C 2D -B -A"),
        ("A1 B0,A1 C0,A0! D0!", "AB AC AD CB", "1B 2C -D -A"),
    ],
)
def test_a_leaver_gives_up_the_field(results, expected, places):
    stage, order = held(results, deciders=["B1 C0"])
    assert (order, ranks(stage.standings)) == (expected, places)


def test_a_leaver_does_not_challenge_again():
    assert held("A1 B0!,A1 C0", "ABC", rounds=2)[1] == "AB AC AC"
