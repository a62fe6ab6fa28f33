"""A roster's column for a counter that carries."""

import json

import pytest

from support.commands import call

RULES = """
tourney: 1
contestant:
  stamina: 5
counters:
  old_wounds: {start: 1, min: 0, max: stamina, carry: yes}
  lame: {start: no, carry: yes}
  mood: {one_of: [calm, grim], carry: yes}
  blows: 0
bout:
  blow: {roll: d6 + old_wounds + (1 if lame or mood == grim else 0), add: {blows: blow}}
winner: highest blows
"""


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "rules.yaml").write_text(RULES)

    def run(text, file="roster.csv"):
        (tmp_path / file).write_text(text)
        result = call("run", "rules.yaml", "--roster", file, "--seed", "1", "--format", "json")
        assert result.exit_code == 0, result.stderr
        entrants = json.loads(result.stdout)["entrants"]
        return {e["name"]: tuple(e["carried"].values()) for e in entrants}, result.stderr

    return run


@pytest.mark.parametrize(
    ("text", "file"),
    [
        ("name,Old Wounds,LAME,Mood (so far)\nAlys,3,x,Grim\nBors,,,\n,3,,\n", "roster.csv"),
        ("- {name: Alys, old_wounds: 3, lame: yes, mood: grim}\n- Bors\n", "roster.yaml"),
    ],
)
def test_a_column_gives_the_start_and_an_empty_cell_the_usual_one(run, text, file):
    assert run(text, file) == ({"Alys": (3, True, "grim"), "Bors": (1, False, "calm")}, "")


def test_notes_under_a_counters_name_are_ignored_with_a_warning(run):
    carried, said = run("name,old wounds,mood\nAlys,a bad knee,grim\nBors,2,jolly\n")
    assert carried == {"Alys": (1, False, "grim"), "Bors": (2, False, "calm")}
    assert "roster.csv:2:6: warning: old_wounds must be a number, not 'a bad knee'" in said
    assert "warning: mood cannot be 'jolly'" in said


def test_none_among_figures_is_nought(run):
    carried, said = run("name,old wounds\nAlys,None\nBors,2\n")
    assert ([values[0] for values in carried.values()], said) == ([0, 2], "")


def roster_with(heading, cells):
    return f"name,{heading}\n" + "".join(f"K{n},{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("heading", "cells"),
    [
        ("old wounds", ["l", ""]),
        ("old wounds", ["2x", "1"]),
        ("old wounds", ["two", "1", "0"]),
        ("old wounds", ["1O", "1", "0", "a bad knee"]),
        ("mood", ["grimm", ""]),
        ("lame", ["yse", "no", "yes"]),
    ],
)
def test_a_typo_among_figures_is_a_located_error(run, tmp_path, heading, cells):
    (tmp_path / "roster.csv").write_text(roster_with(heading, cells))
    result = call("run", "rules.yaml", "--roster", "roster.csv")
    assert result.exit_code
    assert result.stderr.count("error:") == 1
    assert "roster.csv:2:4: error:" in result.stderr


@pytest.mark.parametrize(
    "cells",
    [
        ["knee", ""],
        ["none yet", "2x", "several", "1"],
        ["a bad knee", "1", "1"],
        ["?!", "*"],
    ],
)
def test_a_column_of_notes_still_opens(run, cells):
    carried, said = run(roster_with("old wounds", cells))
    assert {wounds for wounds, *_ in carried.values()} == {1}
    assert "the cell is ignored" in said


def test_a_counter_that_does_not_carry_is_no_column(run):
    assert "no use for 'blows'" in run("name,blows\nAlys,3\nBors,1\n")[1]


def test_a_start_past_the_counters_limit_is_mentioned_once(run):
    carried, said = run("name,stamina,old wounds\nAlys,4,6\nBors,9,-1\nCai,9,6\n")
    assert [values[0] for values in carried.values()] == [4, 0, 6]
    for told in said, call("check", "rules.yaml", "--roster", "roster.csv").stdout:
        assert told.count("warning:") == 2
        assert "Alys is given old_wounds 6" in told
        assert "starts with 4" in told
    assert "starts with 5" in call("bout", "rules.yaml", "A:old_wounds=7", "B").stderr


def test_a_festival_mentions_it_too(run, tmp_path):
    run("name,old wounds\nAlys,6\nBors,\n")
    contests = "contests: {first: {rules: rules.yaml}, second: {rules: rules.yaml}}"
    (tmp_path / "fair.yaml").write_text(f"tourney: 1\n{contests}\n")
    for command in "run", "check":
        told = call(command, "fair.yaml", "--roster", "roster.csv").output
        assert told.count("Alys is given old_wounds 6") == 1
