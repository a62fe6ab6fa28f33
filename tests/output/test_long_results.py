"""A result is told a batch at a time and held back until whole. Neither changes a byte of it."""

import errno
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest

import tourney
from support.commands import ROOT, call, printed, start
from support.folders import contents, with_room_for
from tourney import parallel
from tourney.disk import spooling
from tourney.engine.referee.arena import Arena
from tourney.engine.trace import event_cache
from tourney.output import batched

DICE = """
tourney: 1
counters: {points: 0}
bout:
  plain: {roll: 2d3}
  bursting: {roll: 2d3!}
  best: {roll: 3d3kh2 + plain}
  ahead: {when: best > foe.best, add: {points: bursting + 1}, say: $name is ahead of $foe}
tournament:
  lists: {format: round robin}
"""
# The sentence is worked out only when a bout is told. It faults if neither has any luck.
LATE_FAULT = """
tourney: 1
contestant: {luck: 1}
counters: {points: 0}
bout:
  throw: {roll: d6, add: {points: throw}, say: "$name has ${6 / (luck + foe.luck)}"}
tournament:
  lists: {format: round robin}
"""
WAYS = [("json",), ("html",), ("html", "--aloud"), ("markdown", "-v"), ("text", "-v")]
ways = pytest.mark.parametrize("way", WAYS, ids=" ".join)
RUN = "run", "dice.yaml", "--seed", 1, "--fill"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("dice.yaml").write_text(DICE, "utf-8")


@pytest.fixture
def in_small_batches(monkeypatch):
    def begin():
        monkeypatch.setattr(batched, "AT_ONCE", 4)
        monkeypatch.setattr(spooling, "IN_MEMORY", 100)
        # Some reads now end in the middle of a character.
        monkeypatch.setattr(spooling, "_READ_AT_ONCE", 101)

    return begin


@pytest.fixture
def told(monkeypatch):
    """How many bouts were replayed at each go."""
    counts, tell = [], Arena.tell

    def counting(arena, legs):
        counts.append(len(legs))
        return tell(arena, legs)

    monkeypatch.setattr(Arena, "tell", counting)
    return counts


@ways
def test_batches_and_the_spool_change_nothing(way, in_small_batches, told):
    whole = printed(*RUN, 6, "--format", *way)
    assert max(told) >= 15
    in_small_batches()
    told.clear()
    assert printed(*RUN, 6, "--format", *way) == whole
    assert max(told) == 4
    printed(*RUN, 6, "--format", *way, "--output", "result")
    assert Path("result").read_bytes() == whole.encode()


def test_a_festival_s_json_is_its_data(in_small_batches):
    in_small_batches()
    held = tourney.load(ROOT / "examples" / "festival.yaml").run(fill=6, seed=1)
    assert held.render("json") == json.dumps(held.data()) + "\n"
    assert len(held.data()["contests"][0]["stages"][0]["bouts"]) > 4


@pytest.mark.parametrize("kept", [0, 20_000])
def test_a_shared_working_is_the_one_that_the_bout_alone_gives(kept, monkeypatch):
    """Equal totals come from different faces, and a die's further throws lie differently."""
    monkeypatch.setattr(event_cache, "_MOST_KEPT", kept)
    held = tourney.load("dice.yaml").run(fill=12, seed=1)
    monkeypatch.setattr(batched, "AT_ONCE", 20)
    shared = held.data()
    monkeypatch.setattr(batched, "AT_ONCE", 1)
    monkeypatch.setattr(event_cache, "_MOST_KEPT", 0)
    assert shared == held.data()


@ways
def test_a_fault_in_a_late_bout_leaves_no_half_of_a_result(way, in_small_batches, told):
    in_small_batches()
    Path("late.yaml").write_text(LATE_FAULT, "utf-8")
    Path("six.csv").write_text("name,luck\nA,1\nB,1\nC,1\nD,1\nE,1\nF,1\n", "utf-8")
    run = "run", "late.yaml", "--roster", "six.csv", "--seed", 1, "--format"
    last = json.loads(printed(*run, "json"))["stages"][0]["bouts"][12]["contestants"]
    luck = "".join(f"{name},{int(name not in last)}\n" for name in "ABCDEF")
    Path("six.csv").write_text(f"name,luck\n{luck}", "utf-8")
    Path("result").write_text("as it was", "utf-8")
    before = contents()
    for where in ((), ("--output", "result")):
        told.clear()
        result = call(*run, *way, *where)
        assert (result.exit_code, result.stdout, contents()) == (1, "", before)
        assert "zero" in result.stderr
        assert len(told) == 4


def test_no_room_for_the_spool_is_a_clear_error(in_small_batches, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    in_small_batches()
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    result = call(*RUN, 6, "-v")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "no space left on device [cannot-write]" in result.stderr
    assert "TMPDIR" in result.stderr


@pytest.mark.skipif(os.name != "posix", reason="Windows names the file, and deletes it on closing")
def test_the_spool_has_no_name_by_which_to_read_it(in_small_batches, monkeypatch):
    in_small_batches()
    monkeypatch.setattr(tempfile, "tempdir", os.getcwd())
    before = contents()
    with spooling.spooled([b"secret" * 100]) as data:
        assert contents() == before
        assert b"".join(data) == b"secret" * 100


@pytest.mark.slow
@ways
def test_workers_write_the_same(way, in_small_batches, monkeypatch):
    whole = printed(*RUN, 12, "--format", *way)
    in_small_batches()
    monkeypatch.setattr(parallel, "_WORTHWHILE_SECONDS", 0)
    assert printed(*RUN, 12, "--format", *way) == whole


@pytest.mark.slow
def test_a_disk_that_fills_while_workers_are_busy():
    done = with_room_for(5_000_000, *RUN, 200, "--format", "json")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("the temporary folder: error:")
    assert "Traceback" not in done.stderr


@pytest.mark.slow
def test_a_pipe_that_closes_early_is_no_fault():
    with start(*RUN, 100, "--format", "json") as process:
        process.stdout.read(10)
        process.stdout.close()
        assert (process.stderr.read(), process.wait()) == (b"", 0)


@pytest.mark.slow
@pytest.mark.skipif(sys.platform != "linux", reason="the tasks are forked")
def test_workers_run_only_a_little_ahead():
    program = """
import time
from functools import partial
from pathlib import Path
from tourney import parallel
tasks = [partial(Path(f"began-{n}").touch) for n in range(30)]
with parallel.in_workers(tasks, 2, ahead=3) as found:
    next(found)
    time.sleep(0.3)
    print(len(list(Path().glob("began-*"))) <= 3, len(list(found)))
"""
    assert subprocess.check_output([sys.executable, "-c", program]).split() == [b"True", b"29"]
