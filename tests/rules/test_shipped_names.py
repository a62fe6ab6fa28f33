"""What a shipped name means beside a GM's own files, and the order that the names come in."""

from pathlib import Path

import pytest

import tourney
from support.commands import call, printed
from tourney.loader.shipped import shipped
from tourney.loader.source.files import Sandbox, read_source

MINE = "tourney: 1\nname: Mine\nbout: {toss: {roll: d6}}\nwinner: highest toss\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("camp").mkdir()


def test_the_joust_and_the_foot_come_first():
    names = list(shipped())
    assert names == ["joust", "foot", "joust-5e", *sorted(names[3:])]
    assert "joust, foot, joust-5e, archery" in " ".join(call("run", "zzz").output.split())


@pytest.mark.parametrize("where", [".", "camp"])
@pytest.mark.parametrize("file", ["archery", "archery.yaml"])
def test_a_house_rule_and_a_festival_get_the_file_beside_them(where, file):
    Path(where, file).write_text(MINE)
    Path(where, "house.yaml").write_text(f"tourney: 1\nextends: {file}\n")
    Path(where, "fair.yaml").write_text(f"tourney: 1\ncontests:\n  archery: {file}\n  foot:\n")
    assert tourney.load(Path(where, "house.yaml")).name == "Mine (house)"
    assert "Mine" in printed("run", Path(where, "fair.yaml"), "--fill", 4, "--seed", 1)


def test_a_file_elsewhere_or_a_folder_does_not_hide_a_shipped_contest():
    Path("archery").write_text(MINE)
    Path("camp/archery").mkdir()
    Path("camp/house.yaml").write_text("tourney: 1\nextends: archery\n")
    assert tourney.load("archery").name == "Mine"
    assert tourney.load("camp/house.yaml").name == "Archery (house)"


def test_the_joust_wins_over_a_file():
    Path("joust").write_text(MINE)
    assert tourney.load("joust").name == "The Joust"


def test_a_folder_with_a_shipped_name_is_checked_as_a_folder():
    Path("drinking").mkdir()
    Path("drinking/broken.yaml").write_text(MINE.replace("highest toss", "highest tos"))
    assert "broken.yaml" in call("check", "drinking").output


def test_a_new_house_rule_extends_what_was_asked_for():
    Path("camp/archery").write_text(MINE)
    printed("new", "archery", "camp/house.yaml")
    assert "arrows" in read_source("camp/house.yaml").top.entries["options"].value.entries


def test_a_file_with_a_shipped_name_is_still_kept_to_the_workbenchs_folder():
    Path("archery").write_text(MINE)
    with pytest.raises(tourney.TourneyError, match="outside the workbench"):
        read_source("archery", fence=Sandbox(Path("camp")))


def test_one_who_types_a_shipped_name_is_told_of_their_own_file_of_that_name():
    Path("archery.yaml").write_text(MINE)
    Path("horses.yml").write_text(MINE)
    Path("joust.yaml").write_text(MINE)
    assert "not your archery.yaml" in call("bout", "archery", "A", "B").stderr
    assert call("check", "archery", "--strict").exit_code == 1
    (warned,) = tourney.load("joust", add_ons="horses").warnings
    assert "not your horses.yml" in warned.message
    assert not tourney.load("archery.yaml").warnings


def test_a_shipped_file_is_not_its_own_namesake(monkeypatch):
    monkeypatch.chdir(shipped()["archery"].parent)
    assert not tourney.load("archery").warnings
