"""A wrong exact figure is caught by the sample, and a right one never is."""

import math
from dataclasses import replace

import numpy as np
import pytest

from support.bouts import entrants, refusal, written
from support.commands import call
from support.planted_faults import copying_all_seats_counts, losing_gains
from support.unchecked_rules import as_rules
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact import bout as exact
from tourney.analysis.exact import cross_check
from tourney.analysis.exact.cross_check import Chance
from tourney.analysis.exact.plain_sample import PlainBouts
from tourney.analysis.solve.phase import games

SKIPPING = """
tourney: 1
options: {edge: 0}
seats: 2 to 3
bout:
  arm: {roll: d6 + edge}
  skip: {repeat: arm, steps: {splash: {roll: d4, say: $name splashes $splash}}}
winner: highest skip
"""
FAIR = """
    counters: {points: 0, herbs: 0}
    bout:
      gather: {roll: d6, add: {herbs: gather}}
      tithe: {when: herbs > foe.herbs, add: {herbs: -1}}
      round:
        repeat: 3
        until: brew > 8
        steps:
          brew: {roll: d6 + gather, add: {points: brew}}
      spill: {when: brew == 7, out: yes}
"""


def matchup(text):
    rules = written(text)
    return Matchup(rules, entrants(rules))


@pytest.fixture
def samples(monkeypatch):
    """How many bouts each sample had."""
    sizes, sample = [], PlainBouts.sample

    def counted(self, runs, *rest, **named):
        sizes.append(runs)
        return sample(self, runs, *rest, **named)

    monkeypatch.setattr(PlainBouts, "sample", counted)
    return sizes


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "command",
    [
        *(f"odds RULES A B C --format {kind}" for kind in ("text", "json", "csv", "html")),
        "odds RULES --roster ROSTER",
        "solve RULES A B",
        "solve RULES A B --format json",
        "compare RULES --set edge=1 --contestant A --contestant B --contestant C",
    ],
)
def test_a_planted_fault_is_owned_and_no_figure_is_shown(command, tmp_path, monkeypatch):
    (rules := tmp_path / "rules.yaml").write_text(SKIPPING, encoding="utf-8")
    (roster := tmp_path / "three.csv").write_text("name\nAnn\nBob\nCat\n", encoding="utf-8")
    words = [{"RULES": rules, "ROSTER": roster}.get(word, word) for word in command.split()]
    assert call(*words).exit_code == 0
    copying_all_seats_counts(monkeypatch)
    result = call(*words)
    assert (result.exit_code, result.stdout) == (1, "")
    assert "tourney is at fault" in result.stderr
    assert "[own-fault]" in result.stderr


def test_the_library_and_a_live_game_own_it_too(monkeypatch):
    copying_all_seats_counts(monkeypatch)
    bout = matchup(SKIPPING.replace("tourney: 1", ""))
    assert refusal(as_rules(bout.rules).odds, "A", "B", "C").code == "own-fault"
    start = bout.start(np.zeros(1, np.uint64))
    assert refusal(exact.chances_from, bout.machine, bout, 0, start).code == "own-fault"


def test_a_wrong_average_is_caught(monkeypatch):
    losing_gains(monkeypatch)
    text = """
        counters: {points: 0, eggs: 0}
        bout:
          lay: {roll: d8, add: {eggs: lay}}
          fox: {when: eggs > foe.eggs, add: {eggs: -2}}
          sell: {roll: d4 + lay, add: {points: sell}}
    """
    problem = refusal(exact.exact_odds, matchup(text))
    assert "the average of Ann's eggs as" in problem.message


def shifted(shares, key, by=0.15):
    return {**shares, key: shares[key] + by}


SPOILT = {
    "Bob's chance to win": lambda o: {"win": shifted(o.win, "Bob")},
    "a draw": lambda o: {"draw": o.draw + 0.15},
    "Ann's chance of being put out": lambda o: {"out": shifted(o.out, "Ann")},
    "spread of Bob's points": lambda o: {
        "points": {**o.points, "Bob": {n + 3: p for n, p in o.points["Bob"].items()}}
    },
    "average of Bob's points": lambda o: {
        "mean": {**o.mean, "Bob": shifted(o.mean["Bob"], "points", 3)}
    },
    "spread of the length": lambda o: {"length": [0, *o.length]},
    "average of the length": lambda o: {"mean_length": o.mean_length + 0.5},
    "Bob's chance of 'tithe'": lambda o: {
        "happens": {**o.happens, "tithe": shifted(o.happens["tithe"], "Bob")}
    },
    "the chance of 'spill'": lambda o: {"happens_at_all": shifted(o.happens_at_all, "spill")},
    "Ann's chance to win": lambda o: {"win": shifted(o.win, "Ann", math.nan)},
}


@pytest.mark.parametrize("figure", SPOILT)
def test_every_kind_of_figure_is_checked(figure, monkeypatch):
    worked_out = exact._worked_out

    def spoilt(*given):
        odds, work = worked_out(*given)
        return replace(odds, **SPOILT[figure](odds)), work

    monkeypatch.setattr(exact, "_worked_out", spoilt)
    problem = refusal(exact.exact_odds, matchup(FAIR))
    assert problem.code == "own-fault"
    assert figure in problem.message


def test_best_play_is_checked_by_playing_it(monkeypatch):
    text = """
        bout:
          aim: {choose: [1, 2, 3]}
          shot: {roll: d3}
        winner: highest aim * shot
    """
    rules = as_rules(written(text))
    flow = games.flow
    monkeypatch.setattr(games, "flow", lambda *given: np.roll(flow(*given), 1))
    assert refusal(rules.solve, "A", "B").code == "own-fault"


def test_a_right_answer_takes_one_small_sample(samples):
    exact.exact_odds(matchup(FAIR))
    assert len(samples) == 1
    assert samples[0] < 5_000


@pytest.mark.parametrize("prize", ["1000000000", "-1000000000"])
def test_a_prize_too_rare_to_be_sampled_raises_no_alarm(prize, samples):
    text = f"""
        counters: {{gold: 0}}
        bout:
          wage: {{roll: d6, add: {{gold: wage}}}}
          one: {{roll: d1000}}
          two: {{roll: d1000}}
          lucky: {{when: one == 1 and two == 1, add: {{gold: {prize}}}}}
    """
    odds = exact.exact_odds(matchup(text))
    assert odds.mean["Ann"]["gold"] == pytest.approx(3.5 + int(prize) / 1e6)
    assert len(samples) == 1


def test_bouts_too_long_to_wait_for_raise_no_alarm():
    text = """
        counters: {days: 0}
        bout:
          day:
            repeat: forever
            steps:
              dig: {roll: d200, add: {days: 1}}
              strike: {when: dig == 1, win: yes}
    """
    odds = exact.exact_odds(matchup(text))
    assert odds.mean["Ann"]["days"] == pytest.approx(1 / (1 - 0.995**2))


@pytest.mark.slow
def test_nor_does_a_sample_in_which_no_bout_ends():
    text = """
        counters: {points: 0}
        bout:
          day: {repeat: 300, steps: {dig: {roll: d2}, rest: {when: dig == 1, say: $name rests}}}
          find: {roll: d2, add: {points: find}}
    """
    assert exact.exact_odds(matchup(text)).draw == pytest.approx(0.5)


def test_an_average_in_doubt_that_cannot_be_settled_is_left_out(monkeypatch):
    monkeypatch.setattr(exact, "_spread", lambda *_: None)
    text = """
        counters: {gold: 0, steps: 0}
        bout:
          one: {roll: d10000, add: {steps: 1}}
          two: {roll: d10000}
          lucky: {when: one == 1 and two == 1, add: {gold: 1000000000}}
    """
    odds = exact.exact_odds(matchup(text))
    assert (odds.mean["Ann"], odds.left_out) == (pytest.approx({"steps": 1}), ["averages"])


@pytest.mark.parametrize("chance", [0, 1e-5, 0.003, 0.2, 0.5, 0.999, 1])
@pytest.mark.parametrize("luck", [1e-3, 1e-12])
def test_luck_fails_a_right_chance_no_more_often_than_is_claimed(chance, luck):
    """The binomial's own terms are summed over every count that would be called wrong."""
    runs, alarms = 300, 0
    for hits in range(runs + 1):
        if cross_check._beyond_luck([Chance("it", chance, hits, runs, runs)], luck):
            alarms += math.comb(runs, hits) * chance**hits * (1 - chance) ** (runs - hits)
    assert alarms < luck
    assert cross_check._beyond_luck([Chance("it", chance, runs * (chance < 0.5), runs, runs)], luck)
