"""A save is kept from other accounts, and out of git."""

import errno
import os
import shutil
import stat
import subprocess
from pathlib import Path

import pytest

import tourney
from support.commands import call, linked, printed
from support.folders import contents
from tourney.web.table.keys import Keys

posix = pytest.mark.skipif(os.name != "posix", reason="Windows has no such permissions")


@pytest.fixture(autouse=True)
def open_to_all_by_default():
    usual = os.umask(0)
    yield
    os.umask(usual)


def begun(name="g.save"):
    return tourney.load("duel.yaml").play(save=name, pause=True)


def mode(name):
    return stat.S_IMODE(os.stat(name).st_mode)


@posix
def test_a_save_and_what_lies_beside_it_are_private_before_they_have_their_names(monkeypatch):
    modes, rename = {}, os.replace

    def watched(temporary, target):
        modes[Path(target).name] = mode(temporary)
        rename(temporary, target)

    monkeypatch.setattr(os, "replace", watched)
    Path("g.save.keys").write_text("a copy that is open to all")
    begun().close()
    Keys("g.save", "a game").write("g.save")
    printed("show", "g.save", "--new")
    assert modes == dict.fromkeys(["g.save", "g.save.keys", "g.save.shown"], 0o600)
    assert modes == {name: mode(name) for name in modes}


@posix
@pytest.mark.parametrize("left", ["nothing", "a copy", "half a copy"])
def test_a_save_that_is_written_again_is_private_again(left):
    with begun() as game:
        data = Path("g.save").read_bytes()
        os.remove("g.save")
        if left != "nothing":
            Path("g.save").write_bytes(data if left == "a copy" else data[:40])
        game.enter("")
        assert (game.file, mode("g.save")) == ("g.save", 0o600)
    assert tourney.resume("g.save", read_only=True).data() == game.data()


@posix
def test_a_game_that_goes_on_under_another_name_is_private_there():
    with begun() as game:
        os.remove("g.save")
        Path("g.save").write_text("somebody else's")
        with pytest.warns(tourney.TourneyWarning, match="g-2.save"):
            game.enter("")
    assert (mode("g-2.save"), mode("g.save")) == (0o600, 0o666)


@posix
def test_a_deleted_save_comes_back_whole_or_not_at_all(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = contents()
    with begun() as game, monkeypatch.context() as patch:
        os.remove("g.save")
        patch.setattr(os, "fsync", full)
        with pytest.raises(tourney.TourneyError, match="no space left"):
            game.enter("")
        assert contents() == before
    assert not tourney.resume("g.save", read_only=True).finished


@posix
def test_an_open_save_becomes_private_when_it_is_resumed_and_not_when_it_is_shown():
    begun().close()
    os.chmod("g.save", 0o644)
    before = contents()
    printed("show", "g.save")
    assert mode("g.save") == 0o644
    with tourney.resume("g.save"):
        assert (mode("g.save"), contents()) == (0o600, before)


@posix
def test_a_file_that_is_no_save_keeps_its_permissions():
    os.chmod("field.csv", 0o644)
    assert call("play", "--resume", "field.csv").exit_code == 1
    assert mode("field.csv") == 0o644


def test_a_save_that_cannot_be_made_private_is_played_with_one_warning(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    begun().close()
    os.chmod("g.save", 0o666)
    monkeypatch.setattr(Path, "chmod", refuse)
    result = call("play", "--resume", "g.save")
    assert (result.exit_code, result.stderr.count("kept from other accounts")) == (0, 1)


def test_keys_are_not_written_through_a_link(folder):
    (folder / "diary.txt").write_text("mine")
    linked(folder / "g.save.keys", folder / "diary.txt")
    Keys("g.save", "a game").write("g.save")
    assert contents()["diary.txt"] == b"mine"
    assert b"a game" in contents()["g.save.keys"]


def git(*arguments):
    if not shutil.which("git"):
        pytest.skip("git is not installed")
    return subprocess.run(["git", *arguments], capture_output=True, check=True).stdout


def committed():
    git("add", "--all")
    return set(git("ls-files", "-z").decode().split("\0")[:-1])


@pytest.mark.parametrize("name", ["g.save", "nights/first", "#1 [Zoë's] !.json"])
def test_adding_everything_to_git_leaves_out_the_save_and_its_keys(name, folder):
    git("init")
    (folder / "nights").mkdir()
    before = committed()
    begun(name).close()
    Keys(name, "a game").write(name)
    printed("show", name, "--new", "--output", "report.md")
    listing = Path(name).with_name(".gitignore").as_posix()
    assert committed() == before | {listing, "report.md"}


def test_an_older_save_is_listed_once_after_the_gms_own_lines(folder):
    begun().close()
    assert not (folder / ".gitignore").exists()
    git("init")
    (folder / ".gitignore").write_bytes(b"*.json\r\nfield.csv")
    tourney.resume("g.save").close()
    once = contents()[".gitignore"]
    tourney.resume("g.save").close()
    assert contents()[".gitignore"] == once
    assert once.startswith(b"*.json\r\nfield.csv\r\n")
    assert not {"g.save", "field.csv"} & committed()


def test_a_game_goes_on_if_it_cannot_be_listed(folder):
    (folder / ".git").mkdir()
    (folder / ".gitignore").mkdir()
    with pytest.warns(tourney.TourneyWarning, match="could not be listed"), begun() as game:
        game.enter("auto all")
    assert tourney.resume("g.save", read_only=True).finished
