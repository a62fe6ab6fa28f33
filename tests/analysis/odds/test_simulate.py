"""Many bouts and many tournaments."""

import csv
import json
import os
import signal
import subprocess
from collections import Counter

import pytest

import tourney
from support.bouts import entrants, hold_tournament, shipped, written
from support.commands import COMMAND, ROOT, call, data, printed, schema, widest
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.simulate import bouts, simulator, tournaments
from tourney.cli import progress
from tourney.engine.dice.pools import Pools
from tourney.engine.referee.field import fill
from tourney.output.words import percent

MELEE, RACE = (ROOT / "examples" / f"{name}.yaml" for name in ("melee", "race"))
SCRAP = """
seats: 2 to 4
counters: {points: 0, wounds: {carry: yes}}
bout:
  blow: {roll: d6 - wounds, add: {points: blow}}
  hurt: {when: natural(blow) == 1, add: {wounds: 1}}
  carried_off: {when: wounds == 2, out: yes}
"""


@pytest.mark.parametrize("rules", ["foot", "joust-5e"])
def test_a_seed_gives_the_same_bouts_however_they_are_batched(rules, monkeypatch):
    def last(seed):
        return [*bouts.sampled_odds(bout, 300, seed)][-1]

    bout = Matchup(rules := shipped(rules), entrants(rules))
    whole, other = last(1), last(2)
    monkeypatch.setattr(bouts, "_CELLS", 100)
    assert last(1) == whole != other
    assert whole.runs == 300
    assert sum(whole.length) == pytest.approx(1)


@pytest.mark.parametrize("step", ["roll: 80d6", "choose: 1 to 80"])
def test_many_dice_or_options_make_smaller_batches(step, monkeypatch):
    def second_report(step):
        rules = written(f"counters: {{points: 0}}\nbout: {{x: {{{step}, add: {{points: x}}}}}}")
        first, second, *_ = bouts.sampled_odds(Matchup(rules, entrants(rules)), 2000, 1)
        return second.runs - first.runs

    monkeypatch.setattr(bouts, "_CELLS", 2000)
    assert (second_report("roll: d6"), second_report(step)) == (1000, 100)


def assert_same_as_run(rules, size, monkeypatch, runs=6):
    field = fill(rules, None, size, 1)
    held = [hold_tournament(rules, field, simulator.seed_of(5, run)).outcome for run in range(runs)]
    *_, found = tournaments.sampled_tournaments(rules, field, runs, 5)
    expected = {
        "champion": [outcome.champion for outcome in held if outcome.champion],
        "cut": [name for outcome in held if rules.stages[1:] for name in outcome.stages[-1].field],
        "out": [place.name for outcome in held for place in outcome.places if place.out],
    }
    for key, names in expected.items():
        counted = {name: round(share * runs) for name, share in getattr(found, key).items()}
        assert Counter(counted) == Counter(names)
    monkeypatch.setattr(simulator, "_BOUTS_AT_ONCE", 1)
    assert [*tournaments.sampled_tournaments(rules, field, runs, 5)][-1] == found


@pytest.mark.parametrize(
    "stages",
    [
        "all: {format: round robin, advance: 4}, last: {format: knockout}",
        "all: {format: swiss}",
        "all: {format: double elimination}",
        "all: {format: pools, size: 4, advance: 2}, last: {format: knockout}",
        "all: {format: heats}",
    ],
)
def test_a_simulated_tournament_is_the_one_that_run_holds(stages, monkeypatch):
    assert_same_as_run(written(f"{SCRAP}tournament: {{{stages}}}"), 8, monkeypatch)


def test_so_is_one_between_teams(monkeypatch):
    assert_same_as_run(tourney.load(MELEE)._ruleset, 9, monkeypatch, runs=3)


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "what", [("joust", "A", "B"), (MELEE, "A"), (RACE, *"ABCDE"), ("joust",), (MELEE,)], ids=str
)
def test_text_json_and_csv(what):
    command = "simulate", *what, "--runs", 40, "--seed", 2
    found, key = data(*command), "win" if what[1:] else "champion"
    schema("simulate").validate(found)
    assert found["runs"] == 40
    assert sum(found[key].values()) + found.get("draw", 0) == pytest.approx(1)
    text, sheet = printed(*command), printed(*command, "--format", "csv")
    for name, share in found[key].items():
        low, high = found["intervals"][key][name]
        assert low <= share <= high
        assert any(name in line and percent(share) in line for line in text.splitlines())
        assert name in sheet
    assert widest(text) <= 80


def test_a_spreadsheet_takes_no_name_for_a_formula(tmp_path):
    (roster := tmp_path / "field.csv").write_text("name\n=1+1\n@home\n")
    sheet = printed("simulate", "foot", "--roster", roster, "--runs", 5, "--format", "csv")
    assert [row[0] for row in csv.reader(sheet.splitlines())] == ["name", "'=1+1", "'@home"]


def test_the_interval_is_wilsons():
    assert bouts.interval(0.5, 100) == pytest.approx((0.4038, 0.5962), abs=1e-4)
    assert bouts.interval(0, 100) == pytest.approx((0, 0.0370), abs=1e-4)


def test_no_bar_is_drawn_into_a_pipe(monkeypatch):
    monkeypatch.setattr(progress, "_PATIENCE", -1)
    result = call("simulate", "joust", "A", "B", "--runs", 100)
    assert (result.exit_code, result.stderr) == (0, "")


@pytest.mark.parametrize("names", [["A", "B"], []])
@pytest.mark.slow
def test_a_terminal_gets_a_bar_and_ctrl_c_prints_the_figures_so_far(names):
    screen, terminal = pytest.importorskip("pty").openpty()
    with subprocess.Popen(
        [*COMMAND, "simulate", "joust", *names, "--runs", "100000000", "--format", "json"],
        stdout=subprocess.PIPE,
        stderr=terminal,
        env=os.environ | {"TERM": "xterm", "TTY_COMPATIBLE": "1"},
        # A shell leaves Ctrl-C ignored in whatever it runs in the background.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(terminal)
        shown = b""
        try:
            while b"Simulating" not in shown:
                shown += os.read(screen, 4096)
            process.send_signal(signal.SIGINT)
            while b"Stopped after" not in shown:
                shown += os.read(screen, 4096)
            found = json.loads(process.communicate(timeout=60)[0])
        finally:
            process.kill()
            os.close(screen)
    assert process.returncode == 130
    assert 0 < found["runs"] < 100_000_000
    schema("simulate").validate(found)


def test_kept_dice_are_not_remembered_from_batch_to_batch(tmp_path, monkeypatch):
    (path := tmp_path / "rules.yaml").write_text(
        "tourney: 1\nbout: {hand: {roll: 12d100}}\nwinner: highest longest_run(hand)"
    )
    whole, sizes, code = data("simulate", path, "A", "--runs", 3000, "--seed", 1), [], Pools.code
    monkeypatch.setattr("tourney.analysis.simulate.bouts._MOST_POOLS", 500)
    monkeypatch.setattr(Pools, "code", lambda own, c: [code(own, c), sizes.append(len(own))][0])
    assert data("simulate", path, "A", "--runs", 3000, "--seed", 1) == whole
    assert max(sizes[-5:]) < 1000
