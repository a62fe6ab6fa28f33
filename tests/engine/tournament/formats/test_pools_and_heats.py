import pytest

from support.scripted import (
    chance,
    favourites,
    heats,
    hold,
    knockout,
    numbered,
    pools,
    ranks,
    script,
)
from tourney.engine.tournament.conduct import count_bouts
from tourney.engine.tournament.formats.knockout import seeded
from tourney.engine.tournament.records import Decided
from tourney.problems import TourneyError


def members(record):
    return {group.title: " ".join(line.name for line in group.standings) for group in record.groups}


def test_pools_are_dealt_to_and_fro_and_share_each_batch():
    rounds = []
    first, second = hold([pools(), knockout()], numbered(11), favourites, rounds=rounds).stages
    assert members(first) == {"Pool A": "1 6 7", "Pool B": "2 5 8 11", "Pool C": "3 4 9 10"}
    assert [len(bouts) for bouts in rounds[:3]] == [5, 5, 5]
    assert [fixture.title for fixture, _ in rounds[1]][:2] == ["Pool A, round 2", "Pool B, round 2"]
    assert second.field[:3] == ("1", "2", "3")
    assert [line.rank for line in first.standings] == [1, 1, 1, 4, 4, 4, 7, 7, 7, 10, 10]
    pool = {line.name: line.pool for line in first.standings}
    assert all({b.fixture.pool} == {pool[n] for n in b.fixture.contestants} for b in first.bouts)


@pytest.mark.parametrize("size", [*range(5, 41), 200])
def test_pool_winners_are_seeded_first_and_can_meet_their_runners_up_only_in_the_final(size):
    first, second = hold([pools(), knockout()], numbered(size), chance(size, 9, leaving=0)).stages
    slots = seeded(second.field)
    top = slots[: len(slots) // 2]
    for group in first.groups:
        winner, runner_up = (line.name for line in group.standings[:2])
        assert winner in second.field[: len(first.groups)]
        assert (winner in top) != (runner_up in top)


def test_the_pool_winner_with_the_better_record_is_seeded_higher():
    stages = [pools(size=2, advance=1), knockout()]
    assert hold(stages, "ABCD", script("A2 D0, B5 C0")).stages[1].field == ("B", "A")


def test_as_a_last_stage_the_winners_of_pools_make_a_final_pool():
    outcome = hold([pools(size=3)], numbered(9), favourites)
    assert members(outcome.stages[0])["Final pool"] == "1 2 3"
    assert [place.rank for place in outcome.places] == [1, 2, 3, 4, 4, 4, 7, 7, 7]
    assert outcome.stages[0].standings[0].wins == 4


def test_a_note_names_its_pool():
    stages = [pools(size=2, advance=1, deciders=0), knockout()]
    (note,) = hold(stages, "ABCD", script("A2 D0")).stages[0].notes
    assert note.startswith("Pool B: B and C are level for 1st place: lots are drawn, and favour")


def test_heats_go_on_until_one_final():
    outcome = hold([heats(size=5)], numbered(13), favourites)
    (record,) = outcome.stages
    assert [len(bout.fixture.contestants) for bout in record.bouts] == [5, 4, 4, 3, 3, 2]
    assert [bout.fixture.final for bout in record.bouts] == [False] * 5 + [True]
    assert [place.rank for place in outcome.places] == [1, 2, 3, 3, 5, 5, 7, 7, 7, 10, 10, 10, 13]


def test_only_those_level_across_the_line_play_off():
    referee = script("A5 B3 C3 D3", ["B1 C2 D2", "C0 D1"])
    first, second = hold([heats(advance=2), knockout()], "ABCD", referee).stages
    assert ["".join(bout.fixture.contestants) for bout in first.bouts] == ["ABCD", "BCD", "CD"]
    assert ranks(first.standings) == "1A 2D 3C 4B"
    assert [line.points for line in first.standings] == [5, 3, 3, 3]
    assert second.field == ("A", "D")


def test_a_leaver_makes_way_for_the_next_in_the_heat():
    outcome = hold([heats(advance=2), knockout()], "ABCD", script("A9! B3 C2 D1"))
    assert outcome.stages[1].field == ("B", "C")


def test_a_tie_that_cannot_fill_a_bout_goes_to_lots():
    (record,) = hold([heats(fewest=3)], "ABC", script("A2 B2 C1")).stages
    assert [line.decided for line in record.standings] == [Decided.LOTS, Decided.LOTS, None]
    assert "level for the title, and too few for a bout: lots are drawn" in record.notes[0]


def test_a_later_round_that_cannot_be_split_gives_byes():
    (record,) = hold([heats(fewest=4)], numbered(12), favourites).stages
    assert [group.standings[0].name for group in record.groups if not group.bouts] == ["1", "2"]
    assert members(record)["Final"] == "1 2 3 4"


def test_a_short_final_is_filled_with_the_best_of_the_rest():
    (record,) = hold([heats(fewest=4, advance=1)], numbered(12), favourites).stages
    assert members(record)["Final"] in ("1 2 3 4", "1 2 3 5", "1 2 3 6")
    assert "the best placed of the rest: lots are drawn" in record.notes[0]


@pytest.mark.parametrize(("size", "hint"), [(7, "6 or 8"), (3, "4")])
def test_a_field_that_cannot_be_split_is_refused(size, hint):
    with pytest.raises(TourneyError) as refusal:
        count_bouts([heats(fewest=4, size=6)], size)
    (problem,) = refusal.value.problems
    assert problem.message == f"'heats' cannot split the {size} who come to it into heats of 4 to 6"
    assert problem.hint.startswith(f"{hint} would do")
