"""A roll or a choice may read the value that it is about to replace. No shortcut may lose it."""

import pytest

from support.bouts import entrants, written
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact.bout import exact_odds
from tourney.analysis.simulate.bouts import sampled_odds

OPENING = """
counters: {points: 0}
bout:
  spare: {roll: d2}
  opening: {roll: d4, set: {bid: opening}}
"""
AT_ONCE = "  score: {add: {points: bid}}"
IN_ONE_TURN = "  go: {repeat: 2, steps: {score: {add: {points: bid if go == 2 else 0}}}}"
MEANS = {
    "bid: {choose: bid to spare + 4}": 4,
    "call: {choose: {bid: bid to spare + 4, face: 1 to 2}}": 4,
    "bid: {choose: 1 to 6, default: {when: bid > 2, pick: bid + spare}}": 4.25,
    "bid: {choose: 1 to 2, default: {mix: {1: bid, 2: 4 - bid}}, allow: spare > 0}": 1.375,
    "bid: {choose: bid + 1 to 4, if_able: yes, allow: spare > 0}": 3.625,
    "sort: {assign: [bid, low], from: [bid, spare], default: {prefer: highest bid}}": 2.625,
    "bid: {roll: bid + d2}": 4,
    "bid: {roll: d2, advantage: bid > 2}": 1.625,
}


def matchup(step, scoring):
    rules = written(f"{OPENING}  {step}\n{scoring}")
    return Matchup(rules, entrants(rules))


@pytest.mark.parametrize("scoring", [AT_ONCE, IN_ONE_TURN])
@pytest.mark.parametrize(("step", "mean"), MEANS.items())
def test_exact_odds(step, mean, scoring):
    found = exact_odds(matchup(step, scoring)).mean
    assert [each["points"] for each in found.values()] == pytest.approx([mean, mean])


@pytest.mark.parametrize(("step", "mean"), MEANS.items())
def test_a_batch_that_is_cut_down_to_its_situations(step, mean):
    *_, found = sampled_odds(matchup(step, AT_ONCE), 10_000, 1)
    assert [each["points"] for each in found.mean.values()] == pytest.approx([mean, mean], abs=0.05)
