import random
from collections import Counter
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from support.scripted import chance, favourites, hold, numbered, ranks, script, swiss
from tourney.engine.tournament.conduct import count_bouts
from tourney.engine.tournament.formats import matching
from tourney.problems import TourneyError


def every_pairing(names):
    if not names:
        yield []
    for at in range(1, len(names)):
        for rest in every_pairing(names[1:at] + names[at + 1 :]):
            yield [(names[0], names[at]), *rest]


def with_bye(names):
    return [*names, None][: len(names) + len(names) % 2]


@given(st.integers(2, 9), st.integers(0, 2**32), st.sampled_from([0, 0.05, 0.15]))
def test_every_round_has_the_fewest_repeats_and_notes_each(size, seed, leaving):
    staying, rounds, met, repeats = numbered(size), [], set(), 0
    stage = swiss(rounds=size - 1, deciders=0)
    (record,) = hold([stage], staying, chance(seed, leaving=leaving), seed, rounds).stages
    for bouts in rounds:
        pairs = [fixture.contestants for fixture, _ in bouts]
        idle = [(name, None) for name in staying if not any(name in pair for pair in pairs)]
        assert len(idle) == len(staying) % 2
        again = sum(frozenset(pair) in met for pair in pairs + idle)
        options = every_pairing(with_bye(staying))
        assert again == min(sum(frozenset(pair) in met for pair in each) for each in options)
        repeats += again
        met.update(map(frozenset, pairs + idle))
        out = {n for f, r in bouts for n, why in zip(f.contestants, r.out, strict=True) if why}
        staying = [name for name in staying if name not in out]
    assert sum("no pairing has fewer repeats" in note for note in record.notes) == repeats


@pytest.mark.parametrize("block", [2, 4, 20])
def test_pairing_in_blocks_hides_no_better_pairing(block, monkeypatch):
    monkeypatch.setattr(matching, "_BLOCK", block)
    dice, forced = random.Random(block), 0
    for _ in range(60):
        names = numbered(dice.randint(2, 8))
        levels = dict(zip(names, sorted(dice.randint(0, 3) for _ in names), strict=True))
        met = Counter()
        for a, b in combinations(with_bye(names), 2):
            met[a, b] = met[b, a] = dice.choice([0, 1, 2])

        def cost(pairs, met=met, levels=levels | {None: levels[names[-1]] + 1}):
            gaps = sum((levels[a] - levels[b]) ** 2 for a, b in pairs)
            return sum(met[p] > 0 for p in pairs), sum(met[p] for p in pairs), gaps * (block == 20)

        pairs = matching.pair_off(levels, met)
        assert Counter(name for pair in pairs for name in pair) == Counter(with_bye(names))
        assert cost(pairs) == min(map(cost, every_pairing(with_bye(names))))
        forced += cost(pairs)[0] > 0
    assert 0 < forced < 60


def test_high_seeds_meet_low_and_then_like_meets_like():
    (record,) = hold([swiss()], numbered(8), favourites).stages
    met = ["".join(sorted(bout.fixture.contestants)) for bout in record.bouts]
    assert met[:9] == ["15", "26", "37", "48", "13", "24", "57", "68", "12"]
    assert [line.wins for line in record.standings] == [3, 2, 2, 2, 1, 1, 1, 0]
    assert [bout.fixture.final for bout in record.bouts] == [False] * 8 + [True] + [False] * 3


def test_a_bye_is_a_win_and_goes_to_the_lowest():
    (record,) = hold([swiss(rounds=1, walkover_points=2)], "ABC", script("A3 B1")).stages
    assert [line[:4] for line in record.standings] == [
        (1, "A", 3, 1),
        (2, "C", 2, 1),
        (3, "B", 1, 0),
    ]
    assert record.notes == ("Byes, each a win worth 2 points, go to C.",)


def test_a_leavers_results_stand():
    (record,) = hold([swiss()], "ABCD", script("A1 C0!, B1 D0, A1 B0")).stages
    assert ranks(record.standings) == "1A 2B 3D -C"
    assert record.standings[0].wins == 2


def test_a_thousand_are_paired_without_a_rematch():
    (record,) = hold([swiss(deciders=0)], numbered(1001), chance(1, leaving=0)).stages
    assert len({frozenset(bout.fixture.contestants) for bout in record.bouts}) == 10 * 500
    assert not any("repeats" in note for note in record.notes)


def test_more_rounds_than_opponents_are_refused():
    assert count_bouts([swiss(rounds=5)], 6) == 15
    with pytest.raises(TourneyError, match="6 rounds, but in a field of 6 each has only 5 opp"):
        count_bouts([swiss(rounds=6)], 6)


def test_rounds_past_the_limit_are_refused_before_any_is_paired():
    assert count_bouts([swiss(rounds=20)], 100) == 1000
    with pytest.raises(TourneyError, match="21 rounds, past the limit of 20"):
        count_bouts([swiss(rounds=21)], 100)


def test_the_short_search_finds_the_very_pairs_that_a_full_matching_does():
    draw, found = random.Random(1), 0
    for _ in range(150):
        size = draw.choice([2, 4, 6, 8, 12, 20])
        block = list(zip(numbered(size), sorted(draw.choices(range(4), k=size)), strict=True))
        share, met = draw.random() * 0.7, Counter()
        for (a, _), (b, _) in combinations(block, 2):
            met[a, b] = met[b, a] = int(draw.random() < share)
        if pairs := matching._searched(block, met):
            assert pairs == matching._matched(block, met)
            found += 1
    assert found > 100
