"""`--with` and `for`, through commands, saves, festivals and links."""

import subprocess
from itertools import combinations
from pathlib import Path

import pytest

import tourney
from support.commands import call, data, printed
from tourney.loader.shipped import add_ons
from tourney.loader.source.files import readings
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.results import odds
from tourney.workbench.sharing import links

FILES = {
    "long.yaml": "extends: joust\noptions: {tilts: 3}",
    "ours.yaml": "extends: [long.yaml, horses, fame.yaml]",
    "fame.yaml": """for: [joust, foot]
counters: {fame: {carry: yes}}
afterwards:
  cheer: {when: won, add: {fame: 2}}
examples:
  a_win:
    for: joust
    given: {A: {fouls: 1, charge: 1 5 5}, B: {charge: 4 5 5}}
    expect: {B: {fame: 2}}""",
    "fair.yaml": "contests: {lists: [joust, long.yaml], ring: foot}",
}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(f"tourney: 1\n{text}\n", "utf-8")


def test_results_and_handouts_say_which_file_each_change_came_from():
    told = printed("bout", "long.yaml", "--with", "horses", "--seed", 1)
    assert "Tilts: 2 → 3, from long.yaml" in told
    assert "New step: Horseflesh, from horses" in told
    assert "Tilts: 2 → 4\n" in printed("bout", "ours.yaml", "--set", "tilts=4")
    items = [item for each in data("explain", "ours.yaml")["sections"] for item in each["items"]]
    credits = {item["name"]: item["from"] for item in items if "from" in item}
    assert credits.items() >= {("tilts", "long.yaml"), ("cheer", "fame.yaml"), ("mount", "horses")}
    assert "[new, from horses] Horseflesh" in printed("explain", "ours.yaml")


def test_a_save_needs_none_of_its_files():
    rules = tourney.load("long.yaml", add_ons=["horses", "fame.yaml"])
    with rules.play(fill=3, seed=2, save="night.save") as game:
        before = game.report(tourney.Viewer.GM).data()
    for name in FILES:
        Path(name).unlink()
    assert tourney.resume("night.save", read_only=True).report(tourney.Viewer.GM).data() == before
    assert "New step: Cheer, from fame.yaml" in printed("show", "night.save")


def test_an_add_on_alone_goes_through_each_of_its_contests():
    assert tourney.check("fame.yaml", strict=True).ok
    tested = printed("test", "fame.yaml")
    assert "fame.yaml, for joust: 1 of 1" in tested
    assert "fame.yaml, for foot: no examples" in tested
    assert printed("explain", "fame.yaml").count("[new] Cheer") == 2
    assert "joust --with fame.yaml" in call("run", "fame.yaml").stderr
    Path("fame.yaml").write_text("tourney: 1\nfor: [joust, foot]\noptions: {tilts: 3}\n", "utf-8")
    (fault,) = tourney.check("fame.yaml").problems
    assert "laid on foot" in fault.hint


def test_add_ons_together_are_for_the_contests_that_they_all_fit():
    assert [each.layers[0].file for each in readings("fame.yaml", ["horses"])] == ["joust"]


def test_with_plays_the_examples_by_the_whole_mix():
    assert tourney.run_examples("long.yaml", add_ons="horses").ok
    Path("firm.yaml").write_text("tourney: 1\nfor: joust\noptions: {unhorse_ratio: 9}\n", "utf-8")
    assert not tourney.run_examples("firm.yaml", add_ons="horses").ok
    assert "tourney test long.yaml --with horses" in " ".join(
        call("test", "ours.yaml").stdout.split()
    )


def test_a_result_is_known_though_another_file_wants_dice_after_the_bout():
    example = """examples:
  a_fall:
    given: {A: {charge: [9 10 5, 4 5 5]}, B: {charge: [4 5 1, 4 5 5]}}
    expect: {A: {won: %s}, B: {place: 2, drew: no}}"""
    for won in ("yes", "no"):
        Path("fall.yaml").write_text(f"tourney: 1\nextends: joust\n{example % won}\n", "utf-8")
        assert tourney.run_examples("fall.yaml", add_ons="injuries").ok == (won == "yes")


def test_a_festival_hands_each_add_on_to_the_contests_that_it_fits():
    Path("even.yaml").write_text("tourney: 1\nextends: fair.yaml\nplace_points: {1: 1}\n", "utf-8")
    rules = tourney.load("fair.yaml", add_ons=["horses", "fame.yaml", "even.yaml"])
    lists, ring = rules._model.contests
    assert lists.rules.settings["tilts"] == 3
    assert ["mount" in each.rules.columns.attributes for each in (lists, ring)] == [True, False]
    assert all("fame" in each.rules.counters for each in (lists, ring))
    assert [points for _, points in ring.place_points] == [1]
    with rules.play(fill=3, seed=1, save="fair.save"):
        pass
    assert "Horseflesh, from horses" in printed("show", "fair.save")
    Path("fair.yaml").write_text("tourney: 1\ncontests: {ring: foot}\n", "utf-8")
    (fault,) = tourney.check("fair.yaml", add_ons="horses").problems
    assert fault.message == "'horses' is for joust or joust-5e, but this festival has foot"


def test_a_file_of_the_gms_own_comes_before_a_shipped_add_on():
    Path("horses").write_text("tourney: 1\nfor: joust\noptions: {tilts: 5}\n", "utf-8")
    assert tourney.load("joust", add_ons="horses")._ruleset.settings["tilts"] == 5


def test_new_starts_the_file_that_joins_them():
    printed("new", "long.yaml", "house.yaml", "--with", "horses")
    assert "extends: [long.yaml, horses]\n" in Path("house.yaml").read_text("utf-8")


def test_a_link_brings_every_file_of_a_mix():
    draft = Draft("ours.yaml", Path("ours.yaml").read_text("utf-8"))
    assert "tilts: 3" in draft.beneath()
    view = {"fill": "", "seed": ""}
    opened = links.opened(links.fragment(draft, Sheet("roster.csv", []), view))["rules"]
    for name in FILES:
        Path(name).unlink()
    rules = Draft(opened["name"], opened["text"]).rules._ruleset
    assert (rules.settings["tilts"], "fame" in rules.counters) == (3, True)


SETS = [some for size in (1, 2, len(add_ons())) for some in combinations(add_ons(), size)]
PAIRS = [some for some in SETS if len(some) == 2]
SOME_PAIRS = [("favour", "injuries"), ("ransoms", "unhorsing-ends")]


@pytest.mark.slow
@pytest.mark.parametrize(
    "names",
    [
        pytest.param(s, marks=[pytest.mark.slow] if s in PAIRS and s not in SOME_PAIRS else [])
        for s in SETS
    ],
    ids="+".join,
)
def test_the_shipped_add_ons_pass_alone_in_pairs_and_all_together(names):
    """Each is checked and tested on every contest that they all fit."""
    assert tourney.check(names[0], add_ons=names[1:], strict=True).problems == ()
    assert tourney.run_examples(names[0], add_ons=names[1:], strict=True).ok


@pytest.mark.slow
@pytest.mark.parametrize(
    ("contest", "names"),
    [
        ("foot", "favour injuries ransoms standard-bonuses"),
        ("joust-5e", "favour horses injuries ransoms"),
    ],
)
def test_all_that_fit_another_contest_pass_together(contest, names):
    assert tourney.check(contest, add_ons=names.split(), strict=True).problems == ()
    assert tourney.run_examples(contest, add_ons=names.split(), strict=True).ok


MUD = """tourney: 1
for: [joust, foot]
options: {mud: 1, depth: 2, realm: Fenland}
formulas: {drag: mud * depth}
bout:
  slip: {for: joust, after: bonuses, when: knight_of != realm, add: {force: -drag}}
  wade: {for: foot, after: speed, add: {speed: -depth}}
"""


def test_a_step_for_one_contest_is_left_out_of_another_with_what_it_alone_uses():
    Path("mud.yaml").write_text(MUD, "utf-8")
    assert tourney.check("mud.yaml", strict=True).problems == ()
    joust, foot = (tourney.load(each, add_ons="mud.yaml")._ruleset for each in ("joust", "foot"))
    steps = [{step.name for step in each.every_step()} & {"slip", "wade"} for each in (joust, foot)]
    assert steps == [{"slip"}, {"wade"}]
    assert ("mud" in joust.settings, "mud" in foot.settings) == (True, False)
    assert (foot.settings["depth"], foot.settings["realm"]) == (2, "Fenland")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("for: foot", "for: fot", "this add-on is not for 'fot'"),
        ("{mud: 1,", "{mud: 1, tilt: 3,", "have no option called 'tilt'"),
        ("for: [joust, foot]", "extends: joust", "called 'for' only in an add-on"),
    ],
)
def test_a_slip_in_an_add_on_is_not_left_out(old, new, message):
    Path("mud.yaml").write_text(MUD.replace(old, new), "utf-8")
    assert any(message in each.message for each in tourney.check("mud.yaml").problems)


@pytest.mark.parametrize(
    "text",
    [
        "extends: [joust, injuries]\nafterwards: {fall: {remove: yes}}",
        "extends: ours.yaml\nremove: [afterwards]\ncounters: {fame: {remove: yes}}",
    ],
)
def test_a_house_rule_can_take_away_what_an_add_on_has_added(text):
    Path("less.yaml").write_text(f"tourney: 1\n{text}\n", "utf-8")
    assert tourney.check("less.yaml").problems == ()


@pytest.mark.slow
def test_compare_sets_the_rules_with_an_add_on_against_those_without():
    told = printed(
        "compare", "joust", "--with", "long.yaml", "--set", "tilts=1", "--set", "finalists=4"
    )
    assert "Before: The Joust\n" in told
    assert "After:  The Joust (long)" in told


@pytest.mark.slow
def test_a_new_add_on_in_git_is_compared_on_each_of_its_contests():
    who = ["-c", "user.name=GM", "-c", "user.email=gm@example.org", "-c", "commit.gpgsign=false"]
    for words in ("init -q -b main", "commit -q --allow-empty -m Start"):
        subprocess.run(["git", *who, *words.split()], check=True)
    (file,) = data("compare", "--changed", "fame.yaml", "--base", "main")["files"]
    assert [each["contest"] for each in file["contests"]] == ["joust", "foot"]


def test_the_workbench_shows_a_mix_and_what_it_changes():
    draft = Draft("ours.yaml", Path("ours.yaml").read_text("utf-8"))
    assert draft.warnings() == []
    before, after = odds.playtests(draft, [], Sheet("roster.csv", []))
    assert [each.rules.settings["tilts"] for each in (before, after)] == [2, 3]
