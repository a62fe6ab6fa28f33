"""What `tourney new` writes is ready to use."""

import re
from pathlib import Path

import pytest

import tourney
from support.commands import EXAMPLE_CONTESTS, ROOT, call, linked, printed
from support.unchecked_rules import as_rules
from tourney.loader.reading import read
from tourney.loader.shipped import shipped
from tourney.loader.source.files import read_source

SOURCES = [*shipped(), *sorted(map(str, EXAMPLE_CONTESTS))]
AWKWARD = """tourney: 1
name: "No: #1"
options:
  motto: "yes: #1 'tis"
  mood: {default: "no", one_of: ["no", "on"]}
  kit: [rope, long axe]
  none: []
  blank: {type: text}
  share: 0.125
  die: 2d6-1
contestant:
  edge: {default: -1, about: "Edge (if any), in full"}
bout:
  throw:
    roll: die + share + edge
    say: $motto $mood $kit $none $blank
winner: highest throw
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("house rules").mkdir()
    Path("awkward.yaml").write_text(AWKWARD)


@pytest.mark.sweep(every=4)
@pytest.mark.parametrize("source", [*SOURCES, "awkward.yaml"], ids=lambda s: Path(s).stem)
def test_a_house_rule_and_a_roster_are_clean_as_they_stand(source):
    house, opened = Path("house rules/ours.yaml"), Path("house rules/opened.yaml")
    printed("new", source, house)
    printed("new", source, "field.csv")
    text, count = re.subn(r"(?m)^  # (?=\w+:)", "  ", house.read_text(encoding="utf-8"))
    opened.write_text(text, encoding="utf-8")
    printed("check", "--strict", house, opened)
    rules, original = read(read_source(str(opened))), read(read_source(source))
    assert rules.settings == original.settings
    assert count == len(original.settings)
    assert len(as_rules(rules).roster("field.csv")) >= 4


def test_a_roster_holds_the_same_entrants_with_commas_or_tabs():
    for name in ("field.csv", "field.tsv"):
        printed("new", "joust", name)
    rules = tourney.load("joust")
    entrants = rules.roster("field.csv")
    assert entrants == rules.roster("field.tsv")
    assert len({entrant.attributes["strength"] for entrant in entrants}) > 1
    assert "4 entrants may enter" in printed("check", "joust", "--roster", "field.csv")


@pytest.mark.parametrize("name", ["house.yaml", "field.csv", "rules.schema.json"])
def test_nothing_is_overwritten(name):
    Path(name).write_text("mine")
    result = call("new", "joust", name)
    assert (result.exit_code, Path(name).read_text()) == (1, "mine")
    assert "exists already" in result.stderr


@pytest.mark.parametrize(("name", "code"), [("notes.txt", 2), ("nowhere/house.yaml", 1)])
def test_a_file_that_cannot_be_made_is_refused(name, code):
    assert call("new", "joust", name).exit_code == code
    assert not Path(name).exists()


def test_without_a_file_the_house_rule_is_printed():
    text = printed("new", "foot")
    printed("new", "foot", "house.yaml")
    assert text == Path("house.yaml").read_text(encoding="utf-8")


def test_a_file_with_a_shipped_name_is_not_taken_for_the_shipped_rules():
    Path("joust").write_text(AWKWARD)
    printed("new", "./joust", "house.yaml")
    assert "motto" in tourney.load("house.yaml")._ruleset.options


def test_a_house_rule_in_a_linked_folder_finds_its_parent():
    Path("house rules/deep").mkdir()
    linked(Path("link"), Path("house rules/deep"))
    printed("new", "awkward.yaml", "link/house.yaml")
    printed("check", "link/house.yaml")


def test_a_house_rule_points_to_the_schema_beside_it():
    assert "$schema" not in printed("new", "joust")
    printed("new", "joust", "house rules/rules.schema.json")
    printed("new", "joust", "house rules/ours.yaml")
    first = Path("house rules/ours.yaml").read_text(encoding="utf-8").splitlines()[0]
    copy = Path("house rules", first.removeprefix("# yaml-language-server: $schema="))
    assert copy.read_bytes() == (ROOT / "schemas" / "rules.schema.json").read_bytes()
    assert "1 file checked" in printed("check", "--strict", "house rules")
