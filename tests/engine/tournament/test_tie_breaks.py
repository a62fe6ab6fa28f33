from collections import Counter

import pytest

from support.commands import call, data, printed, schema
from support.scripted import chance, hold, numbered, ranks, round_robin, script, swiss
from tourney.model.stages import DRAWS, Measure

GAME = """\
tourney: 1
counters: {{{counters}}}
bout:
  throw: {{roll: d3, add: {{{adds}}}}}
winner: highest throw
tournament:
  main: {{format: swiss, rounds: 3, tie_breaks: [{tie_break}]}}
"""


@pytest.fixture
def rules(tmp_path):
    def write(tie_break, counter="points"):
        text = GAME.format(tie_break=tie_break, counters=f"{counter}: 0", adds=f"{counter}: 7")
        (path := tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
        return path

    return write


@pytest.mark.parametrize("word", ["buchholz", "Buchholz", "opponents' wins", "opponents’ wins"])
def test_buchholz_adds_up_the_wins_of_those_met(rules, word):
    result = data("run", rules(word), "--seed", 2, "--fill", 9)
    schema("run").validate(result)
    (stage,) = result["stages"]
    wins, expected = {line["name"]: line["wins"] for line in stage["standings"]}, Counter()
    for a, b in (bout["contestants"] for bout in stage["bouts"] if bout["in_standings"]):
        expected.update({a: wins[b], b: wins[a]})
    keys = [(line["wins"], line["figures"]["opponents' wins"]) for line in stage["standings"]]
    assert keys == sorted(keys, reverse=True)
    assert keys == [(wins[name], expected[name]) for name in wins]
    assert "Opponents' wins" in printed("run", rules(word), "--seed", 2)


@pytest.mark.parametrize(("fewest", "order"), [(False, "1A 2B 3C"), (True, "1B 2A 3C")])
def test_draws_part_those_level_on_wins(fewest, order):
    stage = round_robin(rank_by=Measure("wins"), tie_breaks=(Measure(DRAWS, fewest),))
    results = script("A1 B0,A0 C0,B1 C0")
    standings = hold([stage], "ABC", results).stages[0].standings
    assert ranks(standings) == order


@pytest.mark.parametrize("name", ["draws", "buchholz"])
def test_a_counter_of_the_same_name_comes_first(rules, name):
    (stage,) = data("run", rules(name, counter=name), "--seed", 1)["stages"]
    assert {line["figures"][name] for line in stage["standings"]} == {21}


def test_the_table_shows_draws(rules):
    (stage,) = data("run", rules("draws"), "--seed", 1)["stages"]
    assert all(line["figures"]["draws"] == line["draws"] for line in stage["standings"])
    assert "Draws" in printed("run", rules("draws"), "--seed", 1)


def test_head_to_head_is_offered_a_spelling_that_is_accepted(rules):
    assert "[wins among tied]" in call("check", rules("head to head")).output
    assert call("check", rules("wins among tied")).exit_code == 0


def test_only_winner_stays_on_has_a_holder(rules):
    assert "goes with winner stays on" in call("check", rules("last holder")).output


@pytest.mark.parametrize("size", [3, 5, 7, 11])
@pytest.mark.parametrize("seed", range(5))
def test_an_odd_swiss_can_give_everyone_one_bye(size, seed):
    (stage,) = hold([swiss(rounds=size)], numbered(size), chance(seed, leaving=0)).stages
    met = [frozenset(bout.fixture.contestants) for bout in stage.bouts if bout.counts]
    assert len(met) == len(set(met)) == size * (size - 1) // 2
    assert {line.wins + line.draws + line.losses for line in stage.standings} == {size}
