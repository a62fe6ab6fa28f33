"""`tourney test`, in every outcome."""

import json
from pathlib import Path

import pytest

from support.commands import ROOT, call, printed

RULES = """\
tourney: 1
options: {mark: 4}
contestant: {might: {default: 0, range: 0 to 3}}
requirements:
  modest: {need: might < 3, otherwise: is too strong}
counters: {points: 0}
bout:
  round:
    repeat: 2
    steps:
      guard: {choose: [high, low]}
      swing: {roll: 2d6 + might}
      hit: {when: swing >= mark and guard != foe.guard, add: {points: 1}}
"""
BOB = "Bob: {guard: [low, low], swing: [1 1, 1 1]}"
ANN = "guard: [high, high], swing: [1 2, 6 6], might: 1"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def save(expect, ann=ANN, more=""):
    example = f"    given: {{Ann: {{{ann}}}, {BOB}}}\n    expect: {{{expect}}}\n"
    Path("rules.yaml").write_text(f"{RULES}examples:\n  first:\n{example}{more}")


def outcome(*arguments):
    result = call("test", *arguments)
    return result.exit_code, result.stdout


def report(*arguments):
    return json.loads(call("test", *arguments, "--format", "json").stdout)


def test_values_counters_rules_requirements_and_results_can_be_expected():
    save("Ann: {swing: 13, guard: HIGH, points: 2, hit: 2, modest: yes, won: yes}, Bob: {hit: no}")
    assert outcome() == (
        0,
        "rules.yaml: 1 of 1 example passed\n  No example reaches modest.\n1 example passed.\n",
    )


@pytest.mark.parametrize(
    ("expect", "words"),
    [
        ("points: 1", "'points' is 2, but 1 was expected"),
        ("guard: low", "'guard' is high, but low was expected"),
        ("hit: no", "'hit' is yes, but no was expected"),
        ("modest: no, points: 2", "'modest' is yes, but no was expected"),
        ("place: 2", "'place' is 1, but 2 was expected"),
    ],
)
def test_a_failure_shows_the_bout_and_both_values(expect, words):
    save(f"Ann: {{{expect}}}")
    status, said = outcome()
    assert status == 1
    assert said.index("FAILED first") < said.index("Swing 13") < said.index(f"for Ann, {words}")


@pytest.mark.parametrize(
    ("ann", "expect", "code"),
    [
        ("guard: high, swing: 1", "points: 0", "bad-example"),
        ("guard: high, swing: 1 2 3", "points: 0", "bad-example"),
        ("guard: high, swing: 1 7", "points: 0", "bad-example"),
        ("guard: high, swing: 1 + 2", "points: 0", "bad-example"),
        ("guard: hihg, swing: 1 2", "points: 0", "bad-example"),
        ("guard: [high, high, high], swing: [1 2, 1 2]", "points: 0", "bad-example"),
        ("guard: high, swing: 1 2", "won: no", "example-failed"),
        ("gaurd: high", "points: 0", "unknown-name"),
        (ANN, "pionts: 2", "unknown-name"),
        (ANN, "points: two", "bad-value"),
        ("might: 4", "points: 0", "bad-value"),
        (ANN, "", "missing"),
    ],
)
def test_a_faulty_example_is_no_pass(ann, expect, code):
    save(f"Ann: {{{expect}}}", ann)
    status, said = outcome()
    assert status == 1
    assert f"[{code}]" in said


def test_an_example_can_set_options():
    save("Ann: {points: 1}", more="    options: {mark: 5}\n")
    assert outcome()[0] == 0


def test_strict_wants_every_rule_reached():
    save("Ann: {points: 2}")
    assert outcome("--strict")[0] == 1
    strong = "  second:\n    given: {Cat: {might: 3}}\n    expect: {Cat: {modest: no}}\n"
    save("Ann: {points: 2}", more=strong)
    assert outcome("--strict")[0] == 0


def test_no_examples_is_no_pass():
    Path("rules.yaml").write_text(RULES)
    assert outcome() == (1, "rules.yaml: no examples to run\nNo example was run.\n")
    assert report()["ok"] is False


def test_a_house_rule_does_not_run_its_parents_examples():
    save("Ann: {points: 2}")
    Path("house.yaml").write_text("tourney: 1\nextends: rules.yaml\noptions: {mark: 9}\n")
    assert [len(file["examples"]) for file in report()["files"]] == [0, 1]
    assert outcome()[0] == 0
    assert outcome("--strict", "house.yaml")[0] == 1


def test_json_and_annotations_locate_a_failure():
    save("Ann: {points: 1}")
    told = report()
    (example,) = told["files"][0]["examples"]
    assert (told["ok"], example["name"], example["passed"]) == (False, "first", False)
    assert [(p["code"], p["line"]) for p in example["problems"]] == [("example-failed", 17)]
    assert outcome("--format", "github")[1].startswith("::error file=rules.yaml,line=17,")


@pytest.mark.slow
def test_the_shipped_files_are_clean():
    assert "no problems" in printed("check", "--strict", ROOT / "rules", ROOT / "examples")
    assert "passed" in printed("test", "--strict", ROOT / "rules")
    assert "passed" in printed("test", ROOT / "examples")
