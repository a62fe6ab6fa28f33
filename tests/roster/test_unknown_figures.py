"""A figure is known or asked for: the rules' default never stands in for one."""

import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import tourney
from support.commands import call, data, printed, schema
from tourney.workbench.entrants import importing
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.results import odds

FIFTH, LETHAL = tourney.load("joust-5e"), tourney.load("joust-5e", {"fall_at_zero_hp": True})
BLOCK = "{}\nMedium humanoid\nArmor Class {}\nHit Points {}\nSTR 12 DEX 10 WIS 14\nChallenge 1\n"
DARTS = "tourney: 1\nname: Darts\nbout:\n  throw: {roll: d6}\nwinner: highest throw\n"


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return name


@pytest.fixture(autouse=True)
def chapel(tmp_path, monkeypatch):
    """The Abbot's armor class is not known, nor the Wisp's hit points."""
    monkeypatch.chdir(tmp_path)
    blocks = [
        ("Abbot", "17 (shield of faith)", 20),
        ("Porter", 12, 9),
        ("Wisp", 13, "5 + 2 a level"),
    ]
    write("chapel.txt", "".join(BLOCK.format(*each) for each in blocks))


def asked(function, *arguments, **named):
    with pytest.raises(tourney.TourneyError) as caught:
        function(*arguments, **named)
    [problem] = caught.value.problems
    assert problem.code == "missing-value"
    return problem


@pytest.mark.parametrize(
    "command",
    [
        "run",
        "play --save night.save",
        "simulate",
        "odds",
        "bout Abbot Porter",
        "odds Porter Abbot",
        "simulate Abbot Porter",
        "solve Abbot Porter",
        "compare --set lance_limit=2 --contestant Abbot",
        "compare --sweep lance_limit=1..2 --contestant Abbot",
    ],
)
def test_a_needed_figure_stops_a_command_with_one_error(command):
    verb, *rest = command.split()
    result = call(verb, "joust-5e", *rest, "--roster", "chapel.txt")
    assert (result.exit_code, result.stdout) == (1, "")
    assert re.findall(r": (error|warning): (\w+ is not known for \w+)?", result.stderr) == [
        ("error", "armor_class is not known for Abbot")
    ]
    assert [path.name for path in Path().iterdir()] == ["chapel.txt"]


def test_what_the_error_says_to_type_works():
    Path("chapel.txt").write_text(Path("chapel.txt").read_text().replace("Wisp", 'Wisp, "Jr"'))
    problem = asked(LETHAL.run, LETHAL.roster("chapel.txt"))
    assert "2 figures" in problem.message
    lines = [line.strip() for line in problem.hint.splitlines() if line.startswith("  ")]
    write("figures.csv", "\n".join(lines).replace("?", "15"))
    entered = LETHAL.run(LETHAL.roster("chapel.txt", "figures.csv"), seed=1).data()["entrants"]
    found = {
        e["name"]: (e["attributes"]["armor_class"], e["attributes"]["hit_points"]) for e in entered
    }
    assert found == {"Abbot": (15, 20), "Porter": (12, 9), 'Wisp, "Jr"': (13, 15)}
    typed = re.search(r'takes  "(.*)"', problem.hint)[1].replace("?", "15")
    assert "armor class 15" in printed(
        "bout", "joust-5e", typed, "Porter", "--roster", "chapel.txt"
    )


@pytest.mark.parametrize(("left_out", "column"), [("Challenge 1", "prof"), ("WIS 14", "wis")])
def test_a_figure_that_is_given_raises_no_new_question(left_out, column):
    block = BLOCK.format("Groom", 12, 9).replace("\nChall", "\nSkills Animal Handling +6\nChall")
    file = write("groom.txt", block.replace(left_out, ""))
    [groom] = FIFTH.pick(f"Groom:{column}=3", roster=file)
    assert (groom.attributes["animal_handling"], groom.unknown) == (6, {})


def test_the_error_stays_short_for_a_long_list():
    write("many.txt", "".join(BLOCK.format(f"Shade {n}", "9 + level", 5) for n in range(40)))
    problem = asked(FIFTH.run, FIFTH.roster("many.txt"))
    assert "32 more" in problem.message
    assert '--roster "many.txt:NAME, NAME"' in problem.hint
    assert len(problem.hint.splitlines()) < 25


def test_one_who_is_not_picked_stops_nothing():
    assert call("bout", "joust-5e", "Porter", "Wisp", "--roster", "chapel.txt").stderr == ""
    assert call("run", "joust-5e", "--roster", "chapel.txt:Porter, Wisp").stderr == ""
    _, porter, wisp = FIFTH.roster("chapel.txt")
    assert FIFTH.bout(porter, wisp, seed=1).winner in ("Porter", "Wisp")


def test_a_figure_is_needed_only_under_the_options_that_read_it():
    pair = FIFTH.roster("chapel.txt:Porter, Wisp")
    assert list(FIFTH.odds(*pair).win) == ["Porter", "Wisp"]
    for refused in (asked(LETHAL.odds, *pair), asked(FIFTH.compare, LETHAL, *pair)):
        assert refused.message == "hit_points is not known for Wisp: it is a formula"
    asked(FIFTH.sweep, "fall_at_zero_hp", [False, True], *pair)


@pytest.mark.parametrize(
    "reading",
    [
        "requirements:\n  stout: {need: ac > 3, otherwise: is too soft}\n",
        "counters:\n  guard: {start: ac}\n",
        "ceremony:\n  boast: {say: $name wore $ac}\n",
        "afterwards:\n  boast: {when: foe.ac > 3, say: well hit}\n",
    ],
)
def test_a_figure_is_needed_wherever_the_rules_read_it(reading):
    darts = DARTS + "contestant: {ac: 18}\n"
    unread, read = (tourney.load(write("r.yaml", darts + more)) for more in ("", reading))
    assert unread.run(unread.roster("chapel.txt"), seed=1).champion
    assert "Abbot" in asked(read.run, read.roster("chapel.txt")).message


def test_a_figure_that_is_not_needed_is_not_made_up_either():
    write("r.yaml", DARTS + "contestant: {ac: 18}\n")
    arguments = "r.yaml", "--roster", "chapel.txt", "--seed", 1
    entered = data("run", *arguments, "--write-roster", "next.csv")["entrants"]
    assert [each["attributes"].get("ac") for each in entered] == [None, 12, 13]
    asked(FIFTH.run, FIFTH.roster("next.csv"))

    rules = tourney.load("r.yaml")
    rules.play(rules.roster("chapel.txt"), seed=1, save="night.save").close()
    with tourney.resume("night.save") as game:
        game.write_roster("after.csv")
    asked(FIFTH.run, FIFTH.roster("after.csv"))


def test_check_shows_them_all_and_fails_for_those_that_are_needed():
    result = call("check", "joust-5e", "--roster", "chapel.txt")
    assert (result.exit_code, result.stdout.count(": error: ")) == (1, 1)
    assert "Armor class is not known: it is not clear" in result.stdout
    assert "Hit points is not known: it is a formula" in result.stdout
    report = data("check", "joust-5e", "--strict", "--roster", "chapel.txt:Porter, Wisp")
    schema("check").validate(report)
    assert report["files"][0]["entrants"][1]["unknown"] == {"hit_points": "it is a formula"}


def test_nobody_is_turned_away_on_a_default():
    write(
        "r.yaml",
        DARTS + "contestant: {ac: 1}\nrequirements:\n  stout: {need: ac > 3, otherwise: is soft}\n",
    )
    for command in (["check", "r.yaml"], ["bout", "r.yaml", "Abbot", "Porter"]):
        said = call(*command, "--roster", "chapel.txt").output
        assert "missing-value" in said
        assert "is soft" not in said


def test_a_festival_asks_only_for_the_contests_that_one_enters():
    write("darts.yaml", DARTS)
    contests = "  darts: {rules: darts.yaml}\n  lists: {rules: joust-5e, entrants: rides}\n"
    fair = tourney.load(write("fair.yaml", f"tourney: 1\nname: Fair\ncontests:\n{contests}"))
    write("riders.csv", "name,rides\nAbbot,no\nPorter,yes\nWisp,yes\n")
    assert fair.run(fair.roster("chapel.txt", "riders.csv"), seed=1).champion
    write("riders.csv", "name,rides\nAbbot,yes\nPorter,yes\nWisp,yes\n")
    for hold in (fair.run, fair.play, lambda field: fair.simulate(entrants=field)):
        assert "Abbot" in asked(hold, fair.roster("chapel.txt", "riders.csv")).message
    [problem] = tourney.check("fair.yaml", roster=["chapel.txt", "riders.csv"]).problems
    assert problem.code == "missing-value"


def test_a_program_may_give_the_figure():
    abbot, porter, _ = FIFTH.roster("chapel.txt")
    assert "armor_class" not in abbot.attributes
    abbot = replace(abbot, attributes={**abbot.attributes, "armor_class": 15})
    assert "armor class 15" in FIFTH.bout(abbot, porter, seed=1).text()


def test_in_a_spreadsheet_an_empty_cell_is_the_default_and_a_question_mark_is_not():
    ann, bo = FIFTH.roster(write("a.csv", "name,ac\nAnn,\nBo,?\n"))
    assert ann.attributes["armor_class"] == 18
    problem = asked(FIFTH.bout, ann, bo)
    assert (problem.place.line, problem.place.column) == (3, 4)
    assert problem.hint.startswith("type the figure in place of ?")
    [cy] = tourney.load("joust").roster(write("b.csv", "name,knight_of\nCy,?\n"))
    assert cy.attributes["knight_of"] == "?"


def test_a_figure_under_a_key_that_is_not_read_is_unknown():
    with pytest.warns(tourney.TourneyWarning, match="no use for 'scores'"):
        [ann] = FIFTH.roster(write("a.yaml", "- {name: Ann, ac: 15, scores: {str: 16, ac: 3}}"))
    assert (ann.attributes["armor_class"], list(ann.unknown)) == (15, ["strength"])


def test_the_workbench_marks_the_cell_and_fights_only_once_it_is_filled():
    added = importing.opened("chapel.txt", Sheet("roster.csv", []), FIFTH)
    assert "Abbot's armor class is not known: it is not clear" in added.notice
    sheet = Sheet("roster.csv", json.loads(added.text))
    at = sheet.cells[0].index("armor_class")
    [problem] = sheet.examined(FIFTH, None)[1]
    assert (sheet.cells[1][at], problem.place.line, problem.place.column) == ("?", 2, at + 1)
    asked(FIFTH.run, sheet.entrants(FIFTH))
    asked(odds.seated, FIFTH, [odds.SeatChoice("Abbot", {})], sheet)
    told, _ = odds.seated(FIFTH, [odds.SeatChoice("Abbot", {"armor_class": "15"})], sheet)
    assert told.attributes["armor_class"] == 15
    sheet.cells[1][at] = "15"
    assert sheet.examined(FIFTH, None)[:2] == ("3 entrants will take part.", [])
