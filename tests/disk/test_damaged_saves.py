"""Whatever is in a save, or beside it, gives a message and never a traceback."""

import json
from pathlib import Path

import pytest

import tourney
from support.commands import call, printed
from support.folders import contents
from support.malformed_json import MALFORMED


@pytest.fixture
def lines():
    rules = tourney.load("duel.yaml")
    with rules.play(rules.roster("field.csv"), seed=1, save="g.save", pause=True) as game:
        for line in ("enter Dee", "", ""):
            game.enter(line)
    return Path("g.save").read_bytes().split(b"\n")


def assert_refused(lines):
    Path("g.save").write_bytes(b"\n".join(lines))
    before = contents()
    for command in (("show",), ("play", "--resume")):
        result = call(*command, "g.save")
        assert (result.exit_code, "[bad-save]" in result.stderr, contents()) == (1, True, before)


@pytest.mark.parametrize("kind", MALFORMED)
def test_a_malformed_line_is_refused(kind, lines):
    for at in (0, 1):
        assert_refused([*lines[:at], MALFORMED[kind], *lines[at + 1 :]])


def test_rules_that_are_nested_too_deeply_are_refused(lines):
    deep = b'"bout": ' + b'{"a": ' * 600 + b"1" + b"}" * 600 + b', "was":'
    assert_refused([lines[0].replace(b'"bout":', deep), *lines[1:]])


def test_an_entry_about_nobody_is_refused(lines):
    late = json.loads(lines[1]) | {"who": "Nobody"}
    assert_refused([lines[0], json.dumps(late).encode(), *lines[2:]])


@pytest.mark.parametrize("text", [b"[" * 90_000, b'{"Viewer.AUDIENCE": 1e999}'], ids=range(2))
@pytest.mark.usefixtures("lines")
def test_damaged_bookmarks_start_again(text):
    first = printed("show", "g.save", "--new")
    Path("g.save.shown").write_bytes(text)
    assert printed("show", "g.save", "--new") == first
