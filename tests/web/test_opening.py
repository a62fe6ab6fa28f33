"""What the first screen starts a GM off with, and what a tournament says of where it came from."""

import json
from pathlib import Path

import pytest

from tourney.loader.shipped import shipped
from tourney.syntax.yaml.editing import value_at
from tourney.web.workbench import jobs
from tourney.web.workbench.request import Request
from tourney.workbench.drafts import Draft
from tourney.workbench.start import opening


@pytest.fixture(autouse=True)
def _in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize("name", shipped())
def test_a_copy_is_the_whole_contest_less_its_name_and_worked_examples(name):
    copy, whole = opening.opened("copy", name, "Ours"), shipped()[name].read_text("utf-8")
    expected = value_at(whole, []) | {"name": "Ours"}
    del expected["examples"]
    assert value_at(copy.text, []) == expected
    assert Draft(copy.name, copy.text).warnings() == []


@pytest.mark.parametrize(
    ("title", "file"),
    [("../Pie / Mash", "pie-mash"), ("yes", "yes"), ("?!", "my-contest"), ("竞技: 1", "竞技-1")],
)
def test_any_name_is_kept_and_gives_a_file_name(title, file):
    made = opening.opened("new", "contest", title)
    assert (made.name, value_at(made.text, ["name"])) == (f"{file}.yaml", title)


@pytest.mark.parametrize("own", ["melee.yaml", "festival/foot.yaml", "festival"])
def test_an_example_s_files_are_copied_once_and_past_whatever_is_in_the_way(own):
    Path(own).parent.mkdir(exist_ok=True)
    Path(own).write_text("mine")
    first, second = (opening.opened("example", "festival.yaml") for _ in range(2))
    assert first.name == second.name == "festival-2/festival.yaml"
    assert (bool(first.notice), second.notice, Path(own).read_text()) == (True, "", "mine")


def test_a_tournament_names_the_roster_only_if_its_file_holds_it():
    rows = json.dumps([["name"], ["Ann"], ["Bo"]])
    asked = {"name": "a.yaml", "text": "tourney: 1\nextends: archery", "how": "tournament"}
    asked |= {"roster_name": "ours.csv", "roster": rows}
    version = jobs.save_roster(Request(**asked))["version"]
    assert "the roster ours.csv" in jobs.page(Request(**asked, version=version))["html"]
    assert "the same roster" in jobs.page(Request(**asked))["html"]
    Path("ours.csv").write_text("name\nCy\n")
    assert "the same roster" in jobs.page(Request(**asked, version=version))["html"]
