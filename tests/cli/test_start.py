"""A command imports only what it needs, and can be stopped while it does."""

import os
import signal
import subprocess
import sys

import pytest

START = "from tourney.__main__ import start\nstart()"


def python(code, *arguments, env=None):
    # A test run in the background inherits an ignored Ctrl-C.
    opening = "import signal, sys\nsignal.signal(signal.SIGINT, signal.default_int_handler)"
    return subprocess.run(
        [sys.executable, "-c", f"{opening}\n{code}", *arguments],
        capture_output=True,
        encoding="utf-8",
        env=env,
    )


@pytest.mark.parametrize(
    ("command", "spared"),
    [
        ("--version", "numpy yaml lark jsonschema rich"),
        ("--help", "numpy yaml lark jsonschema rich"),
        ("run joust", "jinja2 networkx highspy openpyxl flask bs4 pebble"),
        ("run joust", "jsonschema tourney.analysis.check tourney.roster.contents"),
        ("check joust", "tourney.analysis.check.examples.run_example"),
        ("check joust", "tourney.analysis.check.error_recovery tourney.loader.plain_words"),
        ("run joust", "tourney.play tourney.analysis.exact tourney.analysis.statespace"),
    ],
)
def test_what_is_not_needed_is_not_imported(command, spared):
    listing = "import atexit\natexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = python(f"{listing}\n{START}", *command.split()).stderr.split()
    assert "click" in loaded
    assert [name for name in spared.split() if name in loaded] == []


@pytest.mark.parametrize(
    ("code", "own_setting", "expected"),
    [
        (START, None, "20"),
        (START, "26", "26"),
        ("import tourney\ntourney.load('foot')", None, "None"),
    ],
    ids=["the command", "a user's own setting", "the library"],
)
def test_only_the_command_stops_numpys_threads_from_spinning(code, own_setting, expected):
    name = "OPENBLAS_THREAD_TIMEOUT"
    env = {key: value for key, value in os.environ.items() if key != name}
    if own_setting:
        env[name] = own_setting
    at_exit = f"import atexit, os\natexit.register(lambda: print(os.environ.get({name!r})))"
    assert python(f"{at_exit}\n{code}", "--version", env=env).stdout.split()[-1] == expected


@pytest.mark.parametrize("module", ["click", "numpy", "numpy._core._methods", "lark", "rich.text"])
def test_ctrl_c_during_an_import_is_quiet(module):
    interrupt = (
        f"sys.addaudithook(lambda event, given: event == 'import' and given[0] == {module!r}"
        " and signal.raise_signal(signal.SIGINT))"
    )
    done = python(f"{interrupt}\n{START}", "run", "joust")
    # On Windows, a signal that nothing handles ends the process with 3.
    assert done.returncode in (130, 3 if sys.platform == "win32" else -signal.SIGINT)
    assert done.stdout + done.stderr == ""
