"""Runs that go side by side share results and fixtures. Each must still be the one `run` holds."""

from collections import Counter

import pytest

import tourney
from support.bouts import hold_tournament, written
from tourney.analysis.simulate.festivals import sampled_festivals
from tourney.analysis.simulate.simulator import hold_side_by_side, seed_of
from tourney.engine.referee.bouts import Referee
from tourney.engine.referee.contest import eligible
from tourney.engine.referee.festivals import begun, filled, hold
from tourney.engine.referee.field import fill

# Points are fractions, and a purse outgrows 16 bits.
BRAWL = """
counters: {points: 0, wounds: {carry: yes}, purse: {start: 3000, carry: yes}}
bout:
  blow: {roll: d6 - wounds, add: {points: blow / 3}}
  wager: {when: blow > 3, add: {purse: purse}}
  hurt: {when: natural(blow) == 1, add: {wounds: 1}}
  carried_off: {when: wounds == 2, out: yes}
"""


def figures(outcome):
    """All of an outcome but what is needed to tell its bouts."""
    return outcome.places, [
        (
            stage.standings,
            stage.notes,
            [(bout.fixture, bout.result._replace(account=None)) for bout in stage.bouts],
        )
        for stage in outcome.stages
    ]


@pytest.mark.parametrize(
    "more",
    [
        "tournament: {all: {format: round robin, tie_breaks: [purse], advance: 3}, "
        "last: {format: knockout, best_of: 3}}",
        "tournament: {all: {format: swiss, best_of: 3}}",
        "tournament: {all: {format: heats}}\nseats: 2 to 4",
        "tournament: {all: {format: round robin}}\nteams: {size: 3, fight: in pairs}",
        "tournament: {all: {format: round robin}}\nteams: {size: 3, fight: together}",
    ],
)
def test_every_bout_and_table_is_the_same_as_alone(more):
    rules, seeds = written(BRAWL + more), range(8)
    field = eligible(rules, fill(rules, None, 9, 1)).field
    referee = Referee(rules, field, *seeds)
    together = dict(hold_side_by_side(referee, seeds))
    for seed in seeds:
        alone = hold_tournament(rules, field, seed)
        assert figures(together[seed]) == figures(alone.outcome)
        assert referee.arena.lasting(seed) == alone.referee.arena.lasting()


@pytest.mark.parametrize(
    ("more", "independent"),
    [
        ("counters: {points: 0}", True),
        ("counters: {points: 0}\nteams: {size: 2, fight: in pairs}", True),
        ("counters: {points: {carry: yes}}", False),
        ("counters: {points: 0}\nafterwards: {sulks: {when: points == 1, out: yes}}", False),
    ],
)
def test_rounds_are_fought_at_once_only_if_no_bout_affects_another(more, independent, monkeypatch):
    monkeypatch.setattr("tourney.engine.referee.bouts._BOUTS_AT_ONCE", 25)
    rules, seeds = written("bout: {blow: {roll: d4, add: {points: blow}}}\n" + more), range(6)
    field = eligible(rules, fill(rules, None, 6, 1)).field
    referee = Referee(rules, field, *seeds)
    assert referee.arena.bouts_are_independent() == independent
    for seed, together in hold_side_by_side(referee, seeds):
        assert figures(together) == figures(hold_tournament(rules, field, seed).outcome)


def test_each_run_of_a_festival_has_closing_steps_of_its_own(tmp_path):
    (tmp_path / "day.yaml").write_text(
        "tourney: 1\nname: Day\ncounters: {points: 0, luck: {carry: yes}}\n"
        "bout: {blow: {roll: d6 + luck, add: {points: blow}}}\n"
        "tournament: {all: {format: knockout}}\n"
        "ceremony:\n  feast: {roll: d20 + rank, add: {luck: feast}}\n"
        "  proud: {when: champion, add: {luck: -9}}\n"
    )
    (tmp_path / "fair.yaml").write_text(
        "tourney: 1\nname: Fair\ncontests: {one: {rules: day.yaml}, two: {rules: day.yaml}}\n"
        "place_points: {1: 5, 2: 3, 3: 1}\n"
    )
    festival, runs = tourney.load(tmp_path / "fair.yaml")._festival, 16
    roster, points = filled(festival, None, 5, 1), Counter()
    for run in range(runs):
        held = hold(festival, roster, seed_of(3, run))
        points.update({line.name: line.points / runs for line in held.ranking})
    *_, found = sampled_festivals(begun(festival, roster, 3), runs)
    assert found.points == points
