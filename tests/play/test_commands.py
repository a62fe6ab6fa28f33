"""The classes of commands and entries, and what is made from them."""

import json

import pytest

import tourney
from support.commands import ROOT
from tourney.play.commands.reading import COMMANDS, forms, listed_in_help
from tourney.play.save.migrations import ENTRY_CLASSES, entry_from

SAVES = sorted((ROOT / "tests").rglob("*.save"))


def test_the_schema_has_every_kind_of_entry():
    schema = json.loads((ROOT / "schemas" / "save.schema.json").read_text("utf-8"))
    assert set(schema["definitions"]["entry"]["properties"]["kind"]["enum"]) == set(ENTRY_CLASSES)


def test_every_entry_of_a_released_save_is_written_back_as_it_was():
    saves = [save for save in SAVES if "released" in save.parts]
    lines = [json.loads(line) for save in saves for line in save.read_bytes().splitlines()[1:]]
    for saved in lines:
        assert entry_from(saved).data() | {"format": 0} == saved | {"format": 0}
    assert len({saved["kind"] for saved in lines}) == 28


def test_no_two_commands_share_a_word_or_a_form():
    verbs = [each.verb for each in COMMANDS if "verb" in vars(each)]
    names = [form.name for _, form, _ in forms(tourney.load("joust")._ruleset)]
    assert (len(set(verbs)), len(set(names))) == (len(verbs), len(names))


@pytest.mark.parametrize("command", [each for each in listed_in_help() if each.verb])
def test_the_manual_has_every_command(command):
    pages = (ROOT / "docs" / name for name in ("game-night.md", "by-post.md"))
    assert any(f"`{command.verb}" in page.read_text("utf-8") for page in pages)
