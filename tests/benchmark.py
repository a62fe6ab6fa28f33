"""Measures tourney as whole processes, on Linux or macOS. See docs/performance.md.

    python tests/benchmark.py [MEASUREMENT ...]

To add a measurement, write a function that yields rows and list it in MEASUREMENTS.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median
from typing import NamedTuple

LARGE = "run joust --seed 1 --set foul_limit=1000 --fill"
DIALS = {"joust": "tilts", "foot": "blows_to_win", "joust-5e": "lance_limit"}


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def once(command):
    arguments = [sys.executable, "-m", "tourney", *shlex.split(command)]
    began = time.perf_counter()
    process = subprocess.Popen(arguments, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    wall = time.perf_counter() - began
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"tourney {command} failed")
    peak = usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Cost(wall, usage.ru_utime + usage.ru_stime, peak / 1e6)


def measure(command, times=3):
    return Cost(*map(median, zip(*(once(command) for _ in range(times)), strict=True)))


def default():
    for rules in ("joust", "foot", "joust-5e"):
        yield f"run {rules}", measure(f"run {rules} --seed 1", 5), "target 1.5 s"


def large():
    for flags in ("", " -v", " --format json"):
        yield f"128 entrants{flags}", measure(f"{LARGE} 128{flags}"), "target 10 s, 500 MB"


def scaling():
    start_up = measure(f"{LARGE} 2").cpu
    for entrants in (32, 64, 128, 256):
        cost, bouts = measure(f"{LARGE} {entrants}"), entrants * (entrants - 1) // 2
        each = (cost.cpu - start_up) / bouts * 1e6
        yield f"{entrants} entrants", cost, f"{bouts:,} bouts, {each:.0f} µs each after start-up"


def checking():
    yield "check three rulesets", measure(f"check {' '.join(DIALS)}", 5), "target 1.2 s"
    with tempfile.TemporaryDirectory() as folder:
        for number in range(100):
            rules, dial = list(DIALS.items())[number % len(DIALS)]
            # No two are alike, so that no result can be reused.
            text = f"tourney: 1\nextends: {rules}\noptions:\n  {dial}: {2 + number // len(DIALS)}\n"
            Path(folder, f"house-{number}.yaml").write_text(text, encoding="utf-8")
        yield "check 100 house rules", measure(f"check {shlex.quote(folder)}"), "target 5 s"


MEASUREMENTS = {function.__name__: function for function in (default, large, scaling, checking)}


def main(names):
    if not set(names) <= set(MEASUREMENTS):
        sys.exit(f"the measurements are: {', '.join(MEASUREMENTS)}")
    with tempfile.TemporaryDirectory() as cache:
        # An installed package has its bytecode ready, whatever this shell's settings are.
        os.environ["PYTHONPYCACHEPREFIX"] = cache
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        once("run joust")
        print(f"{'':28}{'wall s':>8}{'CPU s':>8}{'MB':>6}")
        for name in names or MEASUREMENTS:
            for label, (wall, cpu, megabytes), note in MEASUREMENTS[name]():
                print(f"{label:28}{wall:8.2f}{cpu:8.2f}{megabytes:6.0f}  {note}", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
