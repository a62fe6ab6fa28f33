"""The roster follows a label that is renamed in the rules."""

import json

import pytest

from support.builder_edits import after, rename
from tourney.web.workbench.jobs import check_roster
from tourney.web.workbench.request import Request

RULES = """tourney: 1
menus:
  mounts: {cob: {pace: 1}, courser: {pace: 2}}
  moves: {rush: {lift: 2}, wait: {lift: 0}}
contestant:
  mount: {one_of: mounts, default: cob}
  kit: {one_of: [cob, war spur], default: [cob]}
  motto: {type: text}
counters: {points: 0}
bout:
  move: {choose: moves}
  run: {roll: d2, add: {points: run + move.lift + mount.pace}}
tactics:
  hasty: {move: rush}
"""
HEADINGS = ["name", "mount", "kit", "motto", "tactic", "orders"]
ROW = ["Courser", "Courser", "cob,  War Spur", "courser", "hasty", "rush x2, then wait"]


def followed(text, renames, row=ROW, seats=()):
    roster = json.dumps([HEADINGS, row])
    sent = {"name": "a.yaml", "text": text, "roster_name": "r.csv", "roster": roster}
    reply = check_roster(Request.of(sent | {"renames": renames, "seats": [*seats], "fill": "4"}))
    assert not reply["failed"]
    return reply["relabelled"]


@pytest.mark.parametrize(
    ("path", "name", "column", "cell"),
    [
        ("tactics/hasty", "Hot head", "tactic", "Hot head"),
        ("menus/mounts/courser", "destrier", "mount", "destrier"),
        ("menus/moves/rush", "dash", "orders", "dash x2, then wait"),
        ("contestant/kit/one_of/war spur", "rowel", "kit", "cob,  rowel"),
    ],
)
def test_only_the_cells_that_hold_that_label_change(path, name, column, cell):
    found = followed(after(RULES, rename(path, name)), [[path.split("/")[-1], name]])
    row = dict(zip(HEADINGS, ROW, strict=True)) | {column: cell}
    assert found["cells"] == [HEADINGS, list(row.values())]


def test_renames_that_are_undone_are_followed_back():
    row = [*ROW[:4], "wild", ""]
    seat = {"who": "", "values": {"tactic": "wild"}}
    found = followed(RULES, [["hasty", "bold"], ["bold", "wild"]], row, [seat])
    assert found["cells"][1][4] == "hasty"
    assert found["figures"] == [{"tactic": "hasty"}]


def test_a_rename_that_was_refused_changes_nothing():
    found = followed(RULES, [["courser", "cob"]])
    assert (found["cells"], found["notice"]) == ([HEADINGS, ROW], "")
