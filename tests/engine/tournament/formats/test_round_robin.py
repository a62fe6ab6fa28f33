from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from support.scripted import (
    WITH_FOULS,
    favourites,
    hold,
    knockout,
    numbered,
    ranks,
    result,
    round_robin,
    script,
)
from tourney.engine.tournament.ranking import total
from tourney.engine.tournament.records import Decided
from tourney.model.stages import Measure

CIRCLE = "A1 B0, B1 C0, C1 A0"


def table(names, referee, seed=1, **settings):
    """The record of a round robin that is not the last stage."""
    stages = [round_robin(**settings), round_robin("after", deciders=0)]

    def first_stage_only(fixture):
        return referee(fixture) if fixture.stage == "lists" else result(fixture, {})

    return hold(stages, names, first_stage_only, seed).stages[0]


def advanced(record):
    return "".join(line.name for line in record.standings if line.advanced)


def deciders(record):
    fixtures = [bout.fixture for bout in record.bouts if bout.fixture.decider]
    return sorted(f"{each.attempt}{''.join(sorted(each.contestants))}" for each in fixtures)


def leaves_in(number, name, points):
    def referee(fixture):
        return result(fixture, points, out=[name] if fixture.round == number else [])

    return referee


@pytest.mark.parametrize(("size", "rounds"), [(2, 1), (3, 3), (4, 3), (7, 7), (12, 11)])
def test_everyone_meets_once_and_a_rest_earns_nothing(size, rounds):
    names = numbered(size)
    (record,) = hold([round_robin()], names, favourites).stages
    met = Counter(frozenset(bout.fixture.contestants) for bout in record.bouts)
    assert met == Counter(map(frozenset, combinations(names, 2)))
    assert {bout.fixture.title for bout in record.bouts} == {f"Round {n}" for n in numbered(rounds)}
    assert [line[:6] for line in record.standings] == [
        (rank, str(rank), size - rank, size - rank, 0, rank - 1) for rank in range(1, size + 1)
    ]


@pytest.mark.parametrize(("size", "shares"), [(7, {3}), (12, {5, 6})])
def test_the_first_seat_is_shared_out(size, shares):
    (record,) = hold([round_robin()], numbered(size), favourites).stages
    assert set(Counter(bout.fixture.contestants[0] for bout in record.bouts).values()) == shares


def test_points_come_before_wins():
    assert ranks(table("ABC", script("A1 B0, A1 C0, B9 C8")).standings) == "1B 2C 3A"


def test_wins_among_the_tied_come_before_all_wins():
    record = table("ABCD", script("A3 B2, A3 C4, A0 D1, B2 C0, B2 D0"))
    assert [line[1:4] for line in record.standings[:2]] == [("A", 6, 1), ("B", 6, 2)]
    assert [line.tie_breaks for line in record.standings] == [(1, 1), (0, 2), (None, 1), (None, 1)]


def test_a_draw_is_no_win():
    record = table("ABC", script("A1 B1, A1 C1, B1 C0"))
    assert [line[:6] for line in record.standings[:2]] == [
        (1, "B", 2, 1, 1, 0),
        (2, "A", 2, 0, 2, 0),
    ]


def test_each_test_applies_once_to_the_whole_group():
    # All wins part C from the circle; that A beat B is not then looked at again.
    record = table("ABCD", script(f"{CIRCLE}, A1 D0, B1 D0, C1 D1"))
    assert ranks(record.standings) == "1A 1B 3C 4D"


def test_the_tied_are_all_who_are_level_on_points():
    tie_breaks = (Measure("wins"), Measure("wins", among_tied=True))
    record = table("ABCD", script(f"{CIRCLE}, A1 D0, B1 D0, C1 D1"), tie_breaks=tie_breaks)
    assert ranks(record.standings) == "1A 1B 3C 4D"


def test_fewer_fouls_break_a_tie():
    record = table("ABC", script("A1f B0, B1f C0, C1 A0f"), tie_breaks=WITH_FOULS)
    assert [(line.name, line.tallies["fouls"]) for line in record.standings] == [
        ("C", 0),
        ("B", 1),
        ("A", 2),
    ]


@pytest.mark.parametrize(
    ("measure", "expected"),
    [
        (Measure("wins"), "1A 2B 3C"),
        (Measure("points", fewest=True), "1A 2C 3B"),
        (Measure("fouls"), "1C 2A 3B"),
    ],
)
def test_ranking_by_another_measure(measure, expected):
    record = table("ABC", script("A1 B0, A1 C0f, B9 C8"), rank_by=measure)
    assert ranks(record.standings) == expected


def test_other_ties_share_a_rank_without_a_play_off():
    record = table("DCBA", script("A1 B0, A1 C0, A1 D0, B1 D0, C1 D0"), advance=3)
    assert (ranks(record.standings), advanced(record)) == ("1A 2B 2C 4D", "ABC")
    assert (deciders(record), record.notes) == ([], ())


def test_lots_order_a_shared_rank_for_seeding():
    orders = set()
    for seed in range(12):
        stages = [round_robin(), knockout()]
        lists, finals = hold(stages, "ABC", script("A1 B0, A1 C0"), seed).stages
        _, second, third = finals.field
        assert ranks(lists.standings) == f"1A 2{second} 2{third}"
        assert lists.notes == (
            f"{second} and {third} share 2nd place: lots seed them in that order.",
        )
        orders.add(second + third)
    assert orders == {"BC", "CB"}


def test_a_tie_across_the_cut_is_played_off_outside_the_table():
    record = table("ABC", script("A1 B0, A1 C0", ["C9 B2"]), advance=2)
    assert [(*line[:6], line.decided) for line in record.standings] == [
        (1, "A", 2, 2, 0, 0, None),
        (2, "C", 0, 0, 1, 1, Decided.PLAY_OFF),
        (3, "B", 0, 0, 1, 1, Decided.PLAY_OFF),
    ]
    fixture, _, counts = record.bouts[-1]
    assert (fixture.round, *fixture[3:7], counts) == (
        4,
        1,
        True,
        "Play-off for 2nd place",
        False,
        False,
    )
    assert record.notes == ("B and C are level for 2nd place, and play off.",)


def test_only_those_still_tied_across_the_line_go_again():
    record = table("ABCD", script("", ["D1 A0, D1 B0, D1 C0, B1 A0, C1 A0", "C1 B0"]), advance=2)
    assert (ranks(record.standings), advanced(record)) == ("1D 2C 3B 4A", "DC")
    assert deciders(record) == ["1AB", "1AC", "1AD", "1BC", "1BD", "1CD", "2BC"]


def test_a_play_off_for_the_title_leaves_the_rest_level():
    outcome = hold([round_robin()], "ABC", script(CIRCLE, ["C1 A0, C1 B0"]))
    assert (outcome.champion, ranks(outcome.places)) == ("C", "1C 2A 2B")
    assert [bout.fixture.final for bout in outcome.stages[0].bouts] == [False] * 3 + [True] * 3
    assert outcome.stages[0].bouts[-1].fixture.title == "Play-off for the title"


@pytest.mark.parametrize("tries", [0, 1, 3])
def test_lots_follow_the_last_play_off(tries):
    champions = set()
    for seed in range(12):
        outcome = hold([round_robin(deciders=tries)], "AB", script(""), seed)
        (record,) = outcome.stages
        assert deciders(record) == [f"{attempt}AB" for attempt in numbered(tries)]
        assert record.notes[-1].endswith(f"lots are drawn, and favour {outcome.champion}.")
        assert [(line.rank, line.decided) for line in record.standings] == [
            (1, Decided.LOTS),
            (2, Decided.LOTS),
        ]
        champions.add(outcome.champion)
    assert champions == {"A", "B"}


def test_a_leavers_bouts_stay_on_record_but_count_for_nobody():
    referee = leaves_in(2, "A", {"A": 9, "B": 3, "C": 2, "D": 1})
    record = table("ABCD", referee, advance=2)
    assert [(*line[:6], line.out) for line in record.standings] == [
        (1, "B", 6, 2, 0, 0, None),
        (2, "C", 4, 1, 0, 1, None),
        (3, "D", 2, 0, 0, 2, None),
        (None, "A", 0, 0, 0, 0, "disqualified"),
    ]
    assert advanced(record) == "BC"
    struck = [bout.fixture for bout in record.bouts if not bout.counts]
    assert [(each.round, "A" in each.contestants) for each in struck] == [(1, True), (2, True)]
    assert record.notes == ("The bouts of A stay on record but count for nobody.",)


def test_results_may_stand_with_walkovers_for_later_opponents():
    referee = leaves_in(2, "A", {"A": 50, "B": 1, "C": 1, "D": 1})
    record = table("ABCD", referee, leavers_count=True, walkover_points=10)
    beaten, fouled = (
        next(name for name in bout.fixture.contestants if name != "A")
        for bout in record.bouts
        if "A" in bout.fixture.contestants
    )
    (spared,) = set("BCD") - {beaten, fouled}
    assert [line[:6] for line in record.standings] == [
        (1, spared, 12, 1, 2, 0),
        (2, fouled, 3, 1, 2, 0),
        (3, beaten, 3, 0, 2, 1),
        (None, "A", 100, 1, 0, 1),
    ]
    assert [bout.counts for bout in record.bouts] == [True] * 5
    assert record.notes == (f"Walkovers, each a win worth 10 points, go to {spared}.",)


def test_a_leaver_in_a_play_off_is_struck_from_the_table_too():
    record = table("ABCD", script("A3 D0, B3 C0, C2 A0", ["A0! B0"]), advance=1)
    assert [line[:3] for line in record.standings] == [
        (1, "B", 3),
        (2, "C", 0),
        (2, "D", 0),
        (None, "A", 0),
    ]
    assert record.notes[-1] == "With A gone, the play-off is void and the table ranked afresh."


def test_the_next_tie_gets_its_own_play_offs_when_all_above_it_leave():
    referee = script("A1 C0, A1 D0, B1 C0, B1 D0", ["A0! B0!", "D1 C0"])
    record = table("ABCD", referee, advance=1, deciders=1, leavers_count=True)
    assert ranks(record.standings[:2]) == "1D 2C"
    assert deciders(record) == ["1AB", "2CD"]


@pytest.mark.parametrize("leavers_count", [False, True])
@pytest.mark.parametrize(("bout", "champion"), [("A9! B0", "B"), ("A9! B0!", None)])
def test_a_sole_survivor_is_champion_and_with_none_there_is_none(bout, champion, leavers_count):
    stages = [round_robin(leavers_count=leavers_count)]
    assert hold(stages, "AB", script(bout)).champion == champion


def test_sums_are_as_on_paper():
    assert total([0.1, 0.2]) == total([0.3]) == total([Fraction(3, 10)]) == 0.3
    assert total([1e15, 0.1, -1e15]) == total([0.1, 1e15, -1e15]) == 0.1
    assert total([1 / 3, Fraction(1, 3), 1 / 3]) == 1


def test_rounding_breaks_no_tie():
    points = {"AC": {"A": 0.1}, "AD": {"A": 0.2}, "BC": {"B": 0.15}, "BD": {"B": 0.15}}

    def referee(fixture):
        return result(fixture, points.get("".join(sorted(fixture.contestants)), {}))

    assert ranks(table("ABCD", referee).standings) == "1A 1B 3C 3D"
