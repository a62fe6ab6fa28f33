"""The builder's edits as the page sends them, with a path written as `options/tilts`."""

from tourney.workbench.builder.editing.edits import edit_of, edited
from tourney.workbench.drafts import Draft

TUG_OF_WAR = """tourney: 1
name: Tug of war
counters: {points: 0}
bout:
  heave:
    repeat: 3
    steps:
      pull: {roll: d6}
      gain: {when: pull > foe.pull, add: {points: 1}}
  cheer: {say: Hurrah}
"""


def set_(path, value):
    return {"action": "set", "path": path.split("/"), "value": value}


def add(path, name, value=None, before=None):
    return {
        "action": "add",
        "path": path.split("/"),
        "name": name,
        "value": value,
        "before": before,
    }


def remove(path):
    return {"action": "remove", "path": path.split("/")}


def move(path, into, before=None):
    return {"action": "move", "path": path.split("/"), "into": into.split("/"), "before": before}


def rename(path, name):
    return {"action": "rename", "path": path.split("/"), "name": name}


def outcome(text, *edits):
    return edited(Draft("a.yaml", text), [edit_of(edit) for edit in edits])


def after(text, *edits):
    """The text that the edits give, of which none may be refused."""
    draft, refusals, _ = outcome(text, *edits)
    assert refusals == []
    return draft.text
