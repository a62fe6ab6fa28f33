"""Runs `tourney` as a user does: in this process for speed, or in one of its own."""

import json
import os
import re
import subprocess
import sys
import tempfile
from contextlib import suppress
from functools import partial
from pathlib import Path

import pytest
from click.testing import CliRunner
from jsonschema import Draft7Validator
from rich.cells import cell_len

from tourney.cli import main

ROOT = Path(__file__).parents[2]
ROSTERS = ROOT / "examples" / "rosters"
EXAMPLE_CONTESTS = sorted(
    path for path in (ROOT / "examples").glob("*.yaml") if path.stem != "festival"
)
"""The examples that are one contest each."""
COMMAND = [sys.executable, "-m", "tourney"]
_TERMINAL_SETTINGS = ("NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLUMNS", "PYTHONUNBUFFERED")
_UNTIL_REMOVED = """
import os, signal, sys, threading, time
from tourney.__main__ import start
def watch(folder):
    while os.path.exists(folder):
        time.sleep(0.05)
    signal.raise_signal(signal.SIGTERM)
threading.Thread(target=watch, args=[sys.argv.pop(1)], daemon=True).start()
start()
"""


def call(*arguments):
    plain = dict.fromkeys(_TERMINAL_SETTINGS)
    return CliRunner(env=plain).invoke(main, list(map(str, arguments)), catch_exceptions=False)


def printed(*arguments):
    result = call(*arguments)
    assert result.exit_code == 0, result.stderr
    return result.stdout


def data(*arguments):
    return json.loads(printed(*arguments, "--format", "json"))


def is_excerpt(shown, output):
    """In what the manual shows, a line of three dots stands for any number of lines left out."""
    pattern = r"(?:.*\n)*?".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
    return re.fullmatch(pattern, output) is not None


def start(*arguments, stdout=subprocess.PIPE, command=COMMAND, **environment):
    inherited = {key: value for key, value in os.environ.items() if key not in _TERMINAL_SETTINGS}
    return subprocess.Popen(
        [*command, *map(str, arguments)],
        stdout=stdout,
        stderr=subprocess.PIPE,
        env=inherited | environment,
    )


def start_server(*arguments, python=sys.executable):
    """Starts a server that `terminate` shuts down cleanly.

    On Windows, `terminate` would kill it. There it removes a folder instead, and the server sends
    itself SIGTERM once that folder has gone.
    """
    if sys.platform != "win32":
        return start(*arguments, command=[python, "-m", "tourney"])
    watched = tempfile.mkdtemp()
    server = start(*arguments, command=[python, "-c", _UNTIL_REMOVED, watched])
    server.terminate = partial(os.rmdir, watched)
    return server


def linked(link, target):
    """Makes a symbolic link, or skips the test where that cannot be done."""
    with suppress(OSError):
        link.symlink_to(target)
    if not link.is_symlink():
        pytest.skip("symbolic links cannot be made here")


def widest(text):
    return max(map(cell_len, text.splitlines()))


def schema(name):
    """A validator for a published schema, made stricter: it rejects any undescribed key."""

    def closed(node):
        return node | {"additionalProperties": False} if "properties" in node else node

    loaded = json.loads((ROOT / "schemas" / f"{name}.schema.json").read_text(), object_hook=closed)
    Draft7Validator.check_schema(loaded)
    return Draft7Validator(loaded)
