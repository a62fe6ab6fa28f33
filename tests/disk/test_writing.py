"""Every file is written whole or not at all, by one module."""

import ast
import errno
import os
import re
import stat
import subprocess
from pathlib import Path

import pytest

import tourney
from support.commands import COMMAND, call, linked, printed
from support.folders import contents, with_room_for
from support.source_trees import TREES
from tourney.disk.writing import write_file
from tourney.workbench import folder as workbench_folder

posix = pytest.mark.skipif(os.name != "posix", reason="needs permissions, pipes and devices")
RUN = "run", "duel.yaml", "--seed", "1"

OPENERS = {"open", "fdopen", "open_file", "FileIO", "ZipFile", "GzipFile", "TarFile", "LazyFile"}
WRITERS = {
    *("write_text", "write_bytes", "touch", "rename", "tofile", "savetxt", "savez", "dump"),
    *("copyfile", "copy2", "copytree", "make_archive", "unpack_archive", "extractall"),
    *("mkstemp", "NamedTemporaryFile", "TemporaryFile", "SpooledTemporaryFile", "FileHandler"),
}
QUALIFIED_WRITERS = {"os.replace", "os.link", "shutil.copy", "shutil.move", "np.save"}
ALLOWED = {
    "cli/command.py": ["os.open(os.devnull, os.O_WRONLY)"],
    # This one has no name, and is gone when the command ends.
    "disk/spooling.py": ["SpooledTemporaryFile(IN_MEMORY)"],
    # A save that has been made is added to under a lock, which on Windows is an empty file.
    "play/save/save_file.py": ["FileIO(beside, 'a')", "FileIO(path, 'r+')"],
    # These are in memory.
    "web/site/building.py": ["zipfile.ZipFile(packed, 'w')"],
    "workbench/sharing/bundles.py": ["zipfile.ZipFile(packed, 'w', zipfile.ZIP_DEFLATED)"],
}


def writes(tree):
    """The calls in a module that could write a file."""
    for node in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
        function = ast.unparse(node.func)
        name = function.rpartition(".")[2]
        arguments = [*node.args, *(keyword.value for keyword in node.keywords)]
        has_a_mode_to_write = any(
            re.fullmatch(r"'[rbt]*[wax+][bt+]*'|.*\bmode\b.*|.*O_(WRONLY|RDWR|CREAT).*", text)
            for text in map(ast.unparse, arguments)
        )
        always = name in WRITERS or function in QUALIFIED_WRITERS or function.startswith("safer.")
        if always or (name in OPENERS and has_a_mode_to_write):
            yield ast.unparse(node)


def test_no_other_module_opens_a_file_for_writing():
    found = {path.as_posix(): sorted(writes(tree)) for path, tree in TREES.items()}
    assert found.pop("disk/writing.py")
    assert {path: calls for path, calls in found.items() if calls} == ALLOWED


@pytest.mark.parametrize(
    "line",
    [
        "open(p, 'w')",
        "p.open(mode='ab')",
        "open(p, mode)",
        "p.write_text(t)",
        "os.open(p, os.O_CREAT | os.O_WRONLY)",
        "shutil.copy(a, b)",
        "click.open_file(p, 'w', atomic=True)",
    ],
)
def test_each_usual_way_of_writing_would_be_noticed(line):
    assert list(writes(ast.parse(line)))


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize(
    "arguments",
    [
        (*RUN, "--output", "earlier.txt"),
        (*RUN, "--output", "fresh.html"),
        (*RUN, "--fill", "80", "--write-roster", "next.csv"),
        ("new", "joust", "mine.yaml"),
        ("play", "duel.yaml", "--save", "night.save"),
    ],
    ids=lambda arguments: arguments[-1],
)
def test_a_full_disk_leaves_things_as_they_were_and_does_not_block_a_retry(arguments, folder):
    (folder / "earlier.txt").write_text("last week's result")
    before = contents()
    failed = with_room_for(300, *arguments)
    assert failed.returncode == 1
    assert re.search(f"{arguments[-1]}: error: .*file too large", failed.stderr)
    assert contents() == before
    assert call(*arguments).exit_code == 0
    assert len(contents()[arguments[-1]]) > 300


def test_a_roster_is_taken_back_if_the_result_has_no_room():
    before = contents()
    failed = with_room_for(1000, *RUN, "--write-roster", "next.csv", "--output", "page.html")
    assert "page.html: error" in failed.stderr
    assert contents() == before


def test_a_bookmark_with_no_room_keeps_its_place():
    tourney.load("duel.yaml").play(save="g.save", pause=True).close()
    printed("show", "g.save", "--new")
    before = contents()
    assert with_room_for(5, "show", "g.save", "--new", "--as", "gm").returncode == 1
    assert contents() == before


@pytest.mark.parametrize("fault", [KeyboardInterrupt, MemoryError])
@pytest.mark.parametrize("name", ["field.csv", "fresh.txt"])
def test_an_interruption_midway_changes_nothing(fault, name, monkeypatch):
    def interrupt(_):
        raise fault

    before = contents()
    monkeypatch.setattr(os, "fsync", interrupt)
    with pytest.raises(fault):
        write_file(name, b"other")
    assert contents() == before


def test_the_workbench_keeps_a_file_whole_on_a_full_disk(monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before, version = contents(), workbench_folder.version_of("duel.yaml")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(tourney.TourneyError, match="no space left"):
        workbench_folder.write(Path("duel.yaml"), b"other", version)
    assert contents() == before


def test_a_new_file_does_not_replace_one_that_appears_meanwhile(folder, monkeypatch):
    expected = contents() | {"next.csv": b"theirs"}
    monkeypatch.setattr(os, "fsync", lambda _: (folder / "next.csv").write_bytes(b"theirs"))
    with pytest.raises(tourney.TourneyError, match="exists already"):
        write_file("next.csv", b"ours", new=True)
    assert contents() == expected


def test_a_disk_needs_no_hard_links(monkeypatch):
    def refuse(*_, **__):
        raise OSError(errno.EPERM, "Operation not permitted")

    before = contents()
    monkeypatch.setattr(os, "link", refuse)
    printed(*RUN, "--write-roster", "next.csv", "--output", "a.txt")
    tourney.load("duel.yaml").play(save="g.save").close()
    assert contents().keys() - before.keys() == {"next.csv", "a.txt", "g.save"}


def test_a_link_is_followed_and_kept(folder):
    (folder / "site").mkdir()
    linked(folder / "latest.txt", folder / "site" / "result.txt")
    for seed in (1, 2):
        printed(*RUN, "--seed", seed, "--output", "latest.txt")
        assert f"seed {seed}" in (folder / "site" / "result.txt").read_text("utf-8")
    assert (folder / "latest.txt").is_symlink()


def test_a_name_may_be_as_long_as_the_disk_allows(folder):
    name = "a" * (250 if os.name == "posix" else 100) + ".txt"
    printed(*RUN, "--output", name)
    assert contents()[name].decode() == printed(*RUN)


@posix
def test_a_new_file_has_the_usual_permissions_and_a_replaced_one_keeps_its_own(folder):
    printed(*RUN, "--output", "a.txt")
    assert os.stat("a.txt").st_mode == os.stat("duel.yaml").st_mode
    os.chmod("a.txt", 0o660)
    printed(*RUN, "--output", "a.txt")
    assert stat.S_IMODE(os.stat("a.txt").st_mode) == 0o660


@pytest.mark.parametrize(("name", "said"), [("kept.txt", "read-only"), ("old.txt", "a folder")])
def test_what_cannot_be_written_is_refused_before_the_work(name, said, folder, monkeypatch):
    (folder / "kept.txt").write_text("framed")
    (folder / "kept.txt").chmod(0o444)
    (folder / "old.txt").mkdir()
    before = contents()
    monkeypatch.delattr(tourney.Rules, "run")
    result = call(*RUN, "--output", name)
    assert (result.exit_code, said in result.stderr, contents()) == (1, True, before)


@posix
def test_a_pipe_is_written_into_and_stays_a_pipe():
    os.mkfifo("pipe")
    reader = os.open("pipe", os.O_RDONLY | os.O_NONBLOCK)
    try:
        printed(*RUN, "--fill", 2, "--output", "pipe")
        assert os.read(reader, 65536).decode() == printed(*RUN, "--fill", 2)
    finally:
        os.close(reader)
    assert Path("pipe").is_fifo()


@posix
def test_standard_output_by_its_name_adds_to_a_log(folder):
    (folder / "log").write_text("before\n")
    with open("log", "ab") as log:
        subprocess.run([*COMMAND, *RUN, "--output", "/dev/fd/1"], stdout=log, check=True)
        log.write(b"after\n")
    assert contents()["log"].decode() == f"before\n{printed(*RUN)}after\n"
