"""No result replaces what was read, a rule file, a roster or a save."""

import json
import os
from pathlib import Path

import pytest
import yaml
from openpyxl import Workbook

import tourney
from support.commands import call, linked, printed
from support.folders import contents
from tourney.web.table.keys import Keys
from tourney.workbench import folder as workbench_folder

RUN = "run", "duel.yaml", "--seed", "1"


def refused(*arguments, output):
    """What was said. Nothing has been printed or changed."""
    before = contents()
    result = call(*arguments, "--format", "text", "--output", output)
    assert (result.exit_code, result.stdout, contents()) == (2, "", before), result.stderr
    assert "give another name" in result.stderr
    return result.stderr


@pytest.fixture
def no_long_work(monkeypatch):
    for name in ("run", "bout", "odds", "pairings", "simulate", "solve", "compare"):
        monkeypatch.setattr(tourney.Rules, name, lambda *_, **__: pytest.fail("work was begun"))


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("run duel.yaml --roster field.csv:Ada,Ben", "field.csv"),
        ("run duel.yaml --roster field.json:Ada,Ben", "field.json"),
        ("run duel.yaml --roster club.yaml --roster club.json", "club.json"),
        ("run duel.yaml --roster club.yaml --roster club.json", "club.yaml"),
        ("run house.yaml", "duel.yaml"),
        ("run fair.yaml", "house.yaml"),
        ("bout duel.yaml Ada Ben --roster field.json", "field.json"),
        ("odds duel.yaml Ada Ben --roster field.json", "field.json"),
        ("simulate duel.yaml --roster field.json", "field.json"),
        ("solve duel.yaml Ada Ben --roster field.json", "field.json"),
        ("compare joust house.yaml", "duel.yaml"),
        ("explain house.yaml", "duel.yaml"),
        ("check .", "duel.yaml"),
        ("test .", "duel.yaml"),
        ("check duel.yaml --roster field.json:Ada", "field.json"),
    ],
)
@pytest.mark.usefixtures("no_long_work")
def test_no_command_writes_over_its_input(command, output):
    refused(*command.split(), output=output)


@pytest.mark.parametrize("way", ["whole path", "round about", "link", "hard link", "capitals"])
def test_an_input_is_known_by_any_name(way, folder):
    (folder / "deep").mkdir()
    other = {
        "whole path": folder / "field.json",
        "round about": "deep/../field.json",
        "capitals": "FIELD.JSON",
    }.get(way, "other.json")
    if way == "link":
        linked(folder / other, folder / "field.json")
    elif way == "hard link":
        os.link("field.json", other)
    elif not os.path.exists(other):
        pytest.skip("capitals matter on this disk")
    refused(*RUN, "--roster", "field.json", output=other)
    refused(*RUN, "--roster", other, output="field.json")


def test_check_keeps_a_roster_that_it_never_got_as_far_as_reading(folder):
    (folder / "bad.yaml").write_text("tourney: 1\nbout: {toss: {roll: nothing}}\n")
    refused("check", "bad.yaml", "--roster", "field.json:Ada", output="field.json")


def test_check_keeps_a_file_that_it_looked_at_and_passed_over(folder):
    (folder / "people.yaml").write_text("- Ada\n- Ben\n")
    refused("check", output="people.yaml")


def test_check_keeps_what_only_its_workers_read(folder, monkeypatch):
    (folder / "base.txt").write_text("name: Not begun\n")
    for number in range(4):
        (folder / f"{number}.yaml").write_text("tourney: 1\nextends: base.txt\n")
    monkeypatch.setattr("tourney.analysis.check.files._FILES_A_PROCESS", 2)
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    refused("check", output="base.txt")


def rule_files(text):
    data = yaml.safe_load(text)
    return {
        "plain.yaml": text.encode(),
        "any name": text.encode(),
        "notepad.txt": text.replace("\n", "\r\n").encode("utf-16"),
        "marked.txt": text.encode("utf-8-sig"),
        "remarks.md": f"# {'x' * 90_000}\n{text}".replace(": 1\n", ": '1'  # ours\n").encode(),
        "sorted.json": json.dumps(data, sort_keys=True).encode(),
        "indented.json": json.dumps(data, indent=2).encode(),
        "braces.txt": b"{tourney: 1, extends: joust}",
        "faulty.yaml": f"{text}\t[[".encode(),
        "no version.yml": b"extends: joust\n",
    }


def test_a_rule_file_that_was_not_read_is_kept_however_it_is_written(folder):
    for name, data in rule_files((folder / "duel.yaml").read_text()).items():
        (folder / name).write_bytes(data)
        assert "a rule file" in refused(*RUN, output=name), name


def test_a_spreadsheet_of_entrants_that_was_not_read_is_kept(folder):
    (folder / "titled.csv").write_text("Our knights;\n\nPlayer;Name\nPia;Ada\n", "utf-16")
    (folder / "league.csv").write_text("Rank,Name,Points\n1,Ada,9\n")
    Workbook().save("field.xlsx")
    printed(*RUN, "--write-roster", "next.csv")
    for name in ("field.csv", "titled.csv", "league.csv", "field.xlsx", "next.csv"):
        assert "a roster" in refused(*RUN, output=name), name


def test_a_roster_in_yaml_or_plain_text_that_was_not_read_is_kept(folder):
    (folder / "listed.yaml").write_text("- Ada\n- Ben\n")
    (folder / "named.yml").write_text("Ada: {might: 2}\n")
    (folder / "exported.txt").write_text("Name\tPlayer\nAda\tPia\n", "utf-16")
    for name in ("listed.yaml", "named.yml", "exported.txt"):
        assert "a roster" in refused(*RUN, output=name), name


@pytest.mark.parametrize("name", ["night.save", "night.json", "night"])
def test_a_save_and_the_files_beside_it_are_kept(name):
    tourney.load("duel.yaml").play(save=name, pause=True).close()
    Keys(name, "a game").write(name)
    for output in (name, f"{name}.keys", f"{name}.shown"):
        assert "a saved game" in refused(*RUN, output=output)
        refused("show", name, "--new", output=output)
    os.rename(f"{name}.keys", "spare.txt")
    assert "keys" in refused(*RUN, output="spare.txt")


def test_a_damaged_save_is_kept():
    tourney.load("duel.yaml").play(save="g.save").close()
    Path("g.save").write_bytes(b"\xef\xbb\xbf" + Path("g.save").read_bytes()[:50])
    refused(*RUN, output="g.save")


def test_nothing_else_that_is_written_replaces_a_save():
    for name in ("g", "g.keys", "g.shown", "g.txt"):
        tourney.load("duel.yaml").play(save=name, pause=True).close()
    before = contents()
    assert call("show", "g", "--new").exit_code == 1
    with pytest.raises(tourney.TourneyError, match="a saved game"):
        Keys("g", "a game").write("g")
    with pytest.raises(tourney.TourneyError, match="a saved game"):
        workbench_folder.write(Path("g.txt"), b"name\n", workbench_folder.version_of("g.txt"))
    assert contents() == before


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    "command",
    [
        "run duel.yaml --fill 3",
        "run fair.yaml --fill 3",
        "bout duel.yaml Name Character",
        "odds duel.yaml",
        "odds duel.yaml --roster names.csv",
        "simulate duel.yaml --runs 5",
        "simulate duel.yaml Name --runs 5",
        "simulate fair.yaml --runs 5",
        "compare duel.yaml --sweep might=1..2",
        "explain house.yaml",
        "check .",
    ],
)
def test_an_earlier_result_is_replaced(command, folder):
    """Even where its words are those of a rule file or a roster."""
    with open("duel.yaml", "a") as rules:
        rules.write("name: tourney\noptions: {tourney: 1}\n")
    (folder / "names.csv").write_text("name\nName\nCharacter\n")
    has_rows = command.split()[0] in ("run", "odds", "simulate", "compare")
    for name in ("r.txt", "r.md", "r.html", "r.json", *(["r.csv"] if has_rows else [])):
        for _ in range(2):
            printed(*command.split(), "--output", name)
    printed(*RUN, "--output", "r.txt")
    assert contents()["r.txt"].decode() == printed(*RUN)


def test_what_one_command_read_is_nothing_to_the_next():
    printed(*RUN, "--roster", "field.json")
    printed(*RUN, "--output", "field.json")
    assert json.loads(contents()["field.json"])["seed"] == 1


@pytest.mark.parametrize("name", ["field.json", "duel.yaml", "fair.yaml", "g.save"])
def test_the_library_refuses_the_same(name, folder):
    rules = tourney.load("house.yaml")
    result = rules.run(rules.roster("field.json:Ada,Ben"))
    rules.play(save="g.save").close()
    before = contents()
    os.chdir(folder.parent)
    with pytest.raises(tourney.TourneyError, match="left as it is") as refusal:
        result.write(folder / name, "text")
    os.chdir(folder)
    assert (refusal.value.problems[0].code, contents()) == ("cannot-write", before)


@pytest.mark.parametrize(
    ("flags", "status", "said"),
    [
        ("--write-roster next.csv --output next.csv", 2, "one file"),
        ("--write-roster ./Next.csv --output next.csv", 2, "one file"),
        ("--write-roster field.csv --output a.txt", 1, "exists already"),
        ("--write-roster next.txt --output a.txt", 2, ".csv"),
        ("--write-roster absent/next.csv", 1, "no such folder"),
    ],
)
@pytest.mark.usefixtures("no_long_work")
def test_a_next_roster_that_will_not_do_is_refused_before_the_work(flags, status, said):
    tourney.load("duel.yaml").play(save="g.save").close()
    before = contents()
    for command in (RUN, ("show", "g.save")):
        result = call(*command, *flags.split())
        assert (result.exit_code, said in result.stderr, contents()) == (status, True, before)


def test_an_unfinished_game_writes_neither_its_roster_nor_its_report():
    tourney.load("duel.yaml").play(save="g.save", pause=True).close()
    before = contents()
    result = call("show", "g.save", "--new", "--output", "a.txt", "--write-roster", "next.csv")
    assert (result.exit_code, contents()) == (1, before)
