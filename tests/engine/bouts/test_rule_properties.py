"""What holds for any seed, any field and any rule file."""

from collections import Counter
from itertools import combinations
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tourney
from support.bouts import hold_tournament, sample, shipped
from support.random_rule_files import KEYS, outcome, rule_file
from tourney.engine.referee.bouts import legs_of
from tourney.engine.referee.field import fill

SCORES = st.integers(3, 18)
KNIGHTS = st.fixed_dictionaries(
    {
        "strength": SCORES,
        "dexterity": SCORES,
        "tactic": st.sampled_from(["steady", "marksman", "reckless", "cautious", "random"]),
    }
)


@settings(max_examples=15)
@given(KNIGHTS, KNIGHTS, st.integers(1, 25), st.integers(1, 5))
def test_the_cap_always_holds(ann, bob, cap, tilts):
    rules = shipped("joust", points_cap=cap, tilts=tilts)
    assert sample(rules, ann, bob, bouts=300)("points").max() <= cap


@settings(max_examples=15)
@given(st.lists(KNIGHTS, min_size=2, max_size=10), st.integers(0, 10**6))
def test_every_pair_meets_once_and_nobody_disqualified_fights_again(sheets, seed):
    rules = tourney.load("joust")
    knights = [rules.entrant(f"Knight {n}", **sheet) for n, sheet in enumerate(sheets)]
    stages = hold_tournament(rules._ruleset, knights, seed).outcome.stages
    gone = set()
    for bout in (bout for stage in stages for bout in stage.bouts):
        names = bout.fixture.contestants
        assert gone.isdisjoint(names)
        gone |= {name for name, why in zip(names, bout.result.out, strict=True) if why}
    fixtures = [bout.fixture for bout in stages[0].bouts if not bout.fixture.decider]
    met = Counter(frozenset(fixture.contestants) for fixture in fixtures)
    for pair in map(frozenset, combinations(stages[0].field, 2)):
        assert met[pair] == 1 or (met[pair] == 0 and pair & gone)


@pytest.mark.parametrize("name", ["joust", "foot", "joust-5e"])
def test_the_account_of_each_bout_ends_as_its_result_says(name):
    rules = tourney.load(name)._ruleset
    held = hold_tournament(rules, fill(rules, None, 8, 3), 3)
    bouts = [bout for stage in held.outcome.stages for bout in stage.bouts]
    told = held.referee.tell(bouts)
    for bout, events in ((bout, told[legs_of(bout)[0]]) for bout in bouts):
        assert bout.winner not in {e.who for e in events if e.kind in ("lose", "out")}
        assert {e.who for e in events if e.kind == "win"} <= {bout.winner}


WORDS = st.sampled_from([*KEYS, ": ", ":\n  ", "\n", "\n    ", "- ", "{", "}", "[", "]", "d6"])


@settings(max_examples=100)
@given(st.sampled_from(["", "tourney: 1\n"]), st.lists(WORDS | st.text(max_size=4)))
def test_any_text_runs_or_gives_a_located_error(start, words):
    assert outcome(start + "".join(words))


@pytest.mark.slow
def test_made_up_rule_files_run_or_give_a_located_error():
    outcomes = Counter(outcome(rule_file(Random(seed), slips=seed % 3)) for seed in range(60))
    assert outcomes["ran"] >= 10
    assert len(outcomes) >= 6
