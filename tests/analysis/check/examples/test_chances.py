"""Examples that state chances. The right figures here are worked out by hand."""

import json
import math
from pathlib import Path

import pytest
from jsonschema import Draft7Validator

import tourney
from support.commands import ROOT, call
from tourney.analysis.chances import judging, sampling
from tourney.analysis.chances.bounds import read_bounds
from tourney.loader.shipped import shipped
from tourney.loader.source.files import read_source
from tourney.problems import Place
from tourney.syntax.yaml.tree import Scalar
from tourney.workbench.drafts import Draft

DUEL = """\
tourney: 1
seats: 2 to 3
options: {mark: 4}
contestant: {might: 0}
counters: {points: 0, lucky: no}
bout:
  swing: {roll: d4 + might}
  boast: {choose: [yes, no], default: no}
  hit: {when: swing >= mark, add: {points: 2}, set: {lucky: yes}}
  shamed: {when: boast and swing == 1, out: shamed}
winner: highest points
tactics: {steady: {}, loud: {boast: yes}}
"""
CLIMB = """\
tourney: 1
challenge: yes
counters: {height: {shared: yes}}
bout:
  pitch:
    repeat: 3
    steps:
      grip: {roll: d2, shared: yes}
      up: {when: grip == 2, who: gm, add: {height: 1}}
      top: {when: height >= 2, win: yes}
"""
TEAMS = (ROOT / "tests/problems/too-close-to-tell.rules").read_text().partition("examples")[0]
CHASE = "tourney: 1\nseats: [hound, hare]\nbout: {run: {roll: d4 if me == hound else 1}}\n"
CHASE += "winner: highest run\n"
TWO, THREE = "Ann: {}, Bob: {}", "Ann: {}, Bob: {}, Cai: {}"
SIDES = "Ann: {team: Red}, Cai: {team: Blue}, Bob: {team: Red}, Dee: {team: Blue}"


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def nothing_fits(monkeypatch):
    monkeypatch.setattr(judging, "WORK", 0)


def save(chances, given=TWO, rules=DUEL, more=""):
    example = f"    given: {{{given}}}\n    chances: {{{chances}}}\n{more}"
    Path("rules.yaml").write_text(text := f"{rules}examples:\n  one:\n{example}", encoding="utf-8")
    return text


def figures():
    report = tourney.run_examples("rules.yaml").data()
    Draft7Validator(json.loads((ROOT / "schemas/test.schema.json").read_text())).validate(report)
    assert not report["files"][0]["problems"]
    return report["files"][0]["examples"][0]["chances"]


@pytest.mark.parametrize(
    ("text", "low", "high"),
    [
        *((text, 0.5, 0.7) for text in ("50% to 70%", "50 to 70%", "50–70 %", "0.5-0.7")),
        *((text, 0.5, 0.7) for text in ("Between 50 and 70 per cent", "60% ± 10%")),
        *((text, 0.495, 0.505) for text in ("50%", "0.5", "1 in 2", "1/2", "evens")),
        *((text, 0.1, math.inf) for text in ("10% or more", "at least 1 in 10", "10%+")),
        ("12,5%", 0.1245, 0.1255),
        ("about 50%", 0.45, 0.55),
        ("about 90%", 0.89, 0.91),
        ("1 in 1,000", 0.00095, 0.00105),
        ("1 in 4 to 1 in 5", 0.2, 0.25),
        ("0.5 to 2%", 0.005, 0.02),
        ("under 5%", -math.inf, 0.05),
        ("never", 0, 0),
        ("100%", 1, 1),
    ],
)
def test_a_chance_is_read_as_it_is_meant(text, low, high):
    bounds = read_bounds(Scalar(text, Place("")), is_chance=True)
    assert (bounds.low, bounds.high) == pytest.approx((low, high))


@pytest.mark.parametrize(
    "text",
    [
        *("50", "1", "40 to 60", "3 to 1", "3:1", "50/50", "40/60", "0.5 to 70%", "often", "yes"),
        *("120%", "-5%", "6 in 1", "1 in 0", "0% or more", "0% to 100%", "under 0%", "over 100%"),
    ],
)
def test_what_is_ambiguous_or_checks_nothing_is_refused(text):
    with pytest.raises(tourney.TourneyError, match="bad-chance"):
        read_bounds(Scalar(text, Place("")), is_chance=True)


KNOWN = [
    (DUEL, TWO, "Ann", {"won": 3 / 16, "lost": 3 / 16, "drawn": 10 / 16, "hit": 1 / 4}),
    (DUEL, TWO, "Ann", {"lucky": 1 / 4, "average points": 0.5, "points >= 2": 1 / 4}),
    (DUEL, TWO, "anyone", {"hit": 7 / 16, "drawn": 10 / 16}),
    (DUEL, "Ann: {might: 1}, Bob: {points: 1}", "Bob", {"won": 5 / 8, "average points": 1.5}),
    (DUEL, "Ann: {tactic: loud}, Bob: {}", "Ann", {"out": 1 / 4, "shamed": 1 / 4}),
    (DUEL, THREE, "Cai", {"won": 9 / 64, "drew": 34 / 64, "lost": 21 / 64, "place > 1": 21 / 64}),
    (CLIMB, TWO, "party", {"success": 1 / 2, "failure": 1 / 2, "average height": 11 / 8}),
    (CLIMB, TWO, "anyone", {"average length": 2.75, "pitch <= 2": 1 / 4}),
    (CLIMB, "Ann: {height: 1}, Bob: {}", "Bob", {"won": 7 / 8}),
    (TEAMS, SIDES, "Blue", {"won": 5 / 16, "drawn": 6 / 16}),
    (CHASE, "Hare: {}, Rex: {}", "hound", {"won": 3 / 4}),
]


@pytest.mark.parametrize("exact", [True, False])
@pytest.mark.parametrize(("rules", "given", "who", "truth"), KNOWN, ids=range(len(KNOWN)))
def test_each_figure_is_found(rules, given, who, truth, exact, request):
    if not exact:
        request.getfixturevalue("nothing_fits")
    lines = ", ".join(f"{name}: {x - 0.1:.4f} to {x + 0.1:.4f}" for name, x in truth.items())
    save(f"{who}: {{{lines}}}", given, rules)
    for each, true in zip(figures(), truth.values(), strict=True):
        assert (each["verdict"], each["exact"]) == ("passed", exact)
        assert each["low"] - 1e-9 <= true <= each["high"] + 1e-9


def test_an_examples_options_apply():
    save("hit: always", more="    options: {mark: 1}\n")
    assert [each["verdict"] for each in figures()] == ["passed"]


def test_the_tactic_best_can_be_given():
    save("Ann: {shamed: never}", "Ann: {tactic: best, might: 1}, Bob: {}")
    assert [each["verdict"] for each in figures()] == ["passed"]


@pytest.mark.parametrize(
    ("stated", "code"), [("25% or less", 0), ("under 25%", 1), ("1 in 4", 0), ("over 1/4", 1)]
)
def test_an_exact_figure_on_its_bound(stated, code):
    save(f"Ann: {{hit: {stated}}}")
    assert call("test", "rules.yaml").exit_code == code


def test_a_failure_gives_the_figure_and_the_line_in_every_format():
    line = len(save("Ann: {won: 18.76% or more}").splitlines())
    words = "the chance that Ann wins is 18.75%, but 18.76% or more was expected"
    assert f"rules.yaml:{line}:26: error: {words}" in call("test", "rules.yaml").stdout
    log = call("test", "rules.yaml", "--format", "github").stdout
    assert f"::error file=rules.yaml,line={line}," in log
    assert words.replace("%", "%25") in log
    (found,) = figures()
    assert (found["found"], found["line"], found["verdict"]) == (3 / 16, line, "failed")


@pytest.mark.usefixtures("nothing_fits")
def test_a_sample_says_so_and_grows_until_it_can_tell():
    save("Ann: {hit: 10% or more}")
    assert "from a seeded sample of 4,000 bouts" in call("test", "rules.yaml").stdout
    save("Ann: {hit: 26% or more}")
    (found,) = figures()
    assert found["verdict"] == "failed"
    assert found["runs"] > 30_000
    assert figures() == [found]


@pytest.mark.usefixtures("nothing_fits")
@pytest.mark.parametrize("stated", ["hit: 25% or more", "hit: under 25%", "shamed: never"])
def test_a_figure_on_its_bound_neither_fails_nor_passes_quietly(stated, monkeypatch):
    monkeypatch.setattr(judging, "_SAMPLING", 0)
    save(f"Ann: {{{stated}}}")
    result = call("test", "rules.yaml")
    assert result.exit_code == 0
    assert result.stdout.endswith("0 examples passed, 1 too close to tell.\n")
    assert "::warning file=rules.yaml" in call("test", "rules.yaml", "--format", "github").stdout


@pytest.mark.usefixtures("nothing_fits")
def test_strict_fails_what_is_too_close_to_tell(monkeypatch):
    monkeypatch.setattr(judging, "_SAMPLING", 0)
    rules = "tourney: 1\nbout: {heads: {when: seat == 1, roll: d2}}\nwinner: highest seat\n"
    for stated, code in (("over 40%", 0), ("always", 1)):
        save(f"Ann: {{heads: {stated}}}", rules=rules.replace("d2", "d2, otherwise: 0"))
        assert call("test", "rules.yaml", "--strict").exit_code == code


@pytest.mark.usefixtures("nothing_fits")
def test_no_seed_fails_a_right_rule(monkeypatch):
    monkeypatch.setattr(judging, "_SAMPLING", 0)
    save("Ann: {hit: 25% or more, won: 18.75% or less}")
    for seed in range(10):
        monkeypatch.setattr(sampling, "_SEED", seed)
        assert {each["verdict"] for each in figures()} == {"undecided"}


@pytest.mark.parametrize(
    ("chances", "given", "words"),
    [
        ("Ann: {hti: 5%}", TWO, "did you mean 'hit'?"),
        ("Anne: {won: 5%}", TWO, "did you mean 'Ann'?"),
        ("Ann: 50%", TWO, "which chance of Ann's"),
        ("won: 50%", TWO, "whose 'won'"),
        ("average points: 1", TWO, "whose 'average points'"),
        ("success: 50%", TWO, "only a challenge"),
        ("Ann: {points: 1 to 2}", TWO, "average points: 3 to 5"),
        ("Ann: {average points: 5%}", TWO, "a plain number"),
        ("Ann: {boast: 5%}", TWO, "a roll or a choice"),
        ("Ann: {won: }", TWO, "needs one figure"),
        ("", TWO, "states nothing"),
        ("drawn: 5%", "Ann: {}", "this example has 1"),
        ("drawn: 5%", "Ann: {swing: 4}, Bob: {}", "'swing' cannot be given"),
    ],
)
def test_check_locates_a_slip(chances, given, words):
    save(chances, given)
    (problem,) = (p for p in tourney.check("rules.yaml").problems if p.severity == "error")
    assert words in f"{problem.message} {problem.hint}"
    assert problem.place.line > len(DUEL.splitlines())


def test_check_works_out_no_odds(monkeypatch):
    monkeypatch.delattr(judging, "judge")
    save("Ann: {won: 90% or more}")
    assert tourney.check("rules.yaml").ok


def test_the_workbench_marks_a_failure_and_shows_the_figures():
    draft = Draft("rules.yaml", save("Ann: {won: 90% or more, hit: 25%}"))
    (failure,) = (p for p in draft.warnings() if p.code == "example-failed")
    assert "18.8%" in failure.message
    assert "25.0%" in draft.examples().render("html")


@pytest.mark.parametrize("name", shipped())
def test_every_shipped_contest_states_its_balance(name):
    assert any("chances" in example for example in read_source(name).top.blocks("examples"))


@pytest.mark.parametrize(
    ("name", "change"),
    [
        ("joust", "unhorse_ratio: 2"),
        ("foot", "blows_to_win: 1"),
        ("skill-challenge", "difficulty: 13"),
        ("drinking", "potency: 8"),
    ],
)
def test_a_shipped_balance_catches_a_house_rule_that_wrecks_it(name, change):
    examples = shipped()[name].read_text(encoding="utf-8").partition("\nexamples:\n")[2]
    house = f"tourney: 1\nextends: {name}\noptions: {{{change}}}\nexamples:\n{examples}"
    Path("house.yaml").write_text(house, encoding="utf-8")
    runs = tourney.run_examples("house.yaml").data()["files"][0]["examples"]
    assert "failed" in {each["verdict"] for run in runs for each in run["chances"]}


def test_new_faces_given_for_the_dice_to_pick_up_get_the_right_hint():
    Path("rules.yaml").write_text(
        "tourney: 1\nseats: 1\nbout:\n  hand: {roll: 3d6}\n"
        "  again: {reroll: any of hand, default: hand < 3}\nexamples:\n"
        "  one: {given: {Ann: {hand: 4 1 5, again: 6 5}}, expect: {Ann: {hand: 15}}}\n"
        "  two: {given: {Ann: {hand: 4 1 5, again: [1, 6]}}, expect: {Ann: {hand: 15}}}\n"
        "  kept: {given: {Ann: {hand: 4 1 5, again: none}}, expect: {Ann: {hand: 10}}}\n"
        "  led: {given: {Ann: {tactic: steady, hand: 4 1 5, again: 6}}, expect: {Ann: {hand: 15}}}"
        "\ntactics: {steady: {}}\n"
    )
    (problem,) = tourney.run_examples("rules.yaml").problems
    assert "their new faces come next" in problem.hint
