import pytest

from support.scripted import PLACE, favourites, hold, knockout, numbered, ranks, round_robin, script
from tourney.engine.tournament.records import Decided
from tourney.problems import TourneyError

# First rounds as brackets-manager 1.11.1 gives them (inner_outer); None is a bye.
REFERENCE = {
    2: [(1, 2)],
    3: [(1, None), (2, 3)],
    5: [(1, None), (4, 5), (2, None), (3, None)],
    6: [(1, None), (4, 5), (2, None), (3, 6)],
    8: [(1, 8), (4, 5), (2, 7), (3, 6)],
    16: [(1, 16), (8, 9), (4, 13), (5, 12), (2, 15), (7, 10), (3, 14), (6, 11)],
}


def listed(record):
    return ["".join(bout.fixture.contestants) for bout in record.bouts]


@pytest.mark.parametrize("size", REFERENCE)
def test_the_first_round_agrees_with_the_reference(size):
    rounds = []
    (record,) = hold([knockout()], numbered(size), favourites, rounds=rounds).stages
    expected = [tuple(seed and str(seed) for seed in pair) for pair in REFERENCE[size]]
    assert [match.sides for match in record.bracket[0].matches] == expected
    assert [fixture.contestants for fixture, _ in rounds[0]] == list(filter(all, expected))
    assert len(record.bouts) == size - 1


def test_places_and_titles():
    outcome = hold([knockout()], numbered(9), favourites)
    assert [place.rank for place in outcome.places] == [1, 2, 3, 3, 5, 5, 5, 5, 9]
    assert [place.name for place in outcome.places] == numbered(9)
    assert [(bout.fixture.title, bout.fixture.final) for bout in outcome.stages[0].bouts] == [
        ("Round of 16", False),
        *[("Quarter-final", False)] * 4,
        *[("Semi-final", False)] * 2,
        ("Final", True),
    ]


def test_a_drawn_bout_is_fought_again_and_listed_in_bracket_order():
    (record,) = hold([knockout()], "ABCD", script("B1 C0, D1 B0", ["", "D1 A0"])).stages
    assert listed(record) == ["AD", "AD", "AD", "BC", "DB"]
    assert [(bout.fixture.round, *bout.fixture[3:6]) for bout in record.bouts[:3]] == [
        (1, 0, False, "Semi-final"),
        (1, 1, True, "Semi-final, fought again"),
        (1, 2, True, "Semi-final, fought again"),
    ]
    assert ranks(record.standings) == "1D 2B 3A 3C"


@pytest.mark.parametrize(("deciders", "times"), [(0, "once"), (10, "11 times")])
def test_lots_follow_the_last_decider(deciders, times):
    champions = set()
    for seed in range(12):
        outcome = hold([knockout(deciders=deciders)], "AB", script(""), seed)
        (record,) = outcome.stages
        assert listed(record) == ["AB"] * (deciders + 1)
        assert record.notes == (
            f"Final: A and B draw {times}; lots are drawn, and favour {outcome.champion}.",
        )
        assert hold([knockout(deciders=deciders)], "BA", script(""), seed).places == outcome.places
        champions.add(outcome.champion)
    assert champions == {"A", "B"}


def test_a_leaver_is_unranked_and_their_place_stays_empty():
    outcome = hold([knockout()], "ABCD", script("A1 D0, B1 C0, A9! B0"))
    assert (outcome.champion, ranks(outcome.places)) == ("B", "1B 3C 3D -A")
    assert outcome.places[-1].out == "disqualified"


def test_when_both_leave_their_next_opponent_walks_over():
    outcome = hold([knockout()], "ABCD", script("A0! D0!, C1 B0"))
    (record,) = outcome.stages
    assert (outcome.champion, listed(record)) == ("C", ["AD", "BC"])
    assert record.bracket[1].matches == (((None, "C"), (), "C", Decided.WALKOVER),)
    assert record.notes == (
        "Semi-final: A and D both leave the tournament.",
        "Final: C has no opponent left, and walks over.",
    )


def test_the_last_two_fight_for_the_title_whatever_the_round():
    referee = script("A0! H0!, D0! E0!, B1 G0, C1 F0, B1 C0")
    (record,) = hold([knockout()], "ABCDEFGH", referee).stages
    assert [bout.fixture.title for bout in record.bouts if bout.fixture.final] == ["Semi-final"]
    assert ranks(record.standings[:4]) == "1B 3C 5F 5G"


def test_when_both_finalists_leave_there_is_no_champion():
    outcome = hold([knockout()], "ABCD", script("A1 D0, B1 C0, A0! B0!"))
    assert (outcome.champion, ranks(outcome.places)) == (None, "3C 3D -B -A")


def test_a_winner_who_leaves_gives_way_to_the_loser():
    outcome = hold(
        [knockout()], "AB", lambda fixture: script("A1 B0")(fixture)._replace(out=("hurt", None))
    )
    assert ranks(outcome.places) == "1B -A"
    assert outcome.stages[0].notes == (
        "Final: A wins but leaves the tournament, so B takes their place.",
    )


def test_it_stops_when_those_who_advance_are_left():
    first, second = hold([knockout(advance=4), round_robin()], numbered(11), favourites).stages
    assert [each.title for each in first.bracket] == ["Round 1", "Round 2"]
    assert [line.rank for line in first.standings] == [1] * 4 + [5] * 4 + [9] * 3
    assert second.field == ("1", "2", "3", "4")


def test_with_no_cut_everyone_goes_on_in_order_of_place():
    referee = script("D1 A0, B1 C0, D1 B0")
    first, second = hold([knockout("first"), knockout()], "ABCD", referee).stages
    assert second.field == ("D", "B", "A", "C")
    assert not any(bout.fixture.final for bout in first.bouts)


def test_a_field_within_the_cut_goes_on_without_a_bout():
    first, second = hold([knockout("first", advance=6), knockout()], "12345", favourites).stages
    assert (first.bouts, second.field) == ((), tuple("12345"))


def test_it_refuses_a_cut_that_halving_cannot_give():
    rounds = []
    stages = [round_robin(), knockout("first", advance=6), knockout()]
    with pytest.raises(TourneyError) as refusal:
        hold(stages, numbered(12), favourites, rounds=rounds)
    (problem,) = refusal.value.problems
    assert (problem.code, problem.place, rounds) == ("bad-stage", PLACE, [])
    assert problem.hint == "write advance: 4 or 8"
