"""A copy of a shipped file never explains a rule in words that its changes have made untrue."""

import pytest

import tourney
from support.commands import ROOT
from support.unchecked_rules import source_of
from tourney.loader.source.copied_words import stale_copied_words
from tourney.syntax.yaml.reader import read_bytes

JOUST = (ROOT / "rules" / "joust.yaml").read_text("utf-8").partition("\nexamples:")[0]
STRIKE = ("bout", "tilt", "steps", "strike", "first")


def stale(text):
    return stale_copied_words(read_bytes(text.encode(), "ours.yaml").root.entries)


def changed(*pairs):
    text = JOUST
    for old, new in zip(pairs[::2], pairs[1::2], strict=True):
        assert old in text
        text = text.replace(old, new)
    return text


@pytest.mark.slow
def test_an_untouched_copy_keeps_all_its_words():
    paths = [
        *ROOT.glob("rules/*.yaml"),
        *ROOT.glob("rules/add-ons/*"),
        *ROOT.glob("examples/*.yaml"),
    ]
    assert len(paths) > 20
    assert {path.name: found for path in paths if (found := stale(path.read_text("utf-8")))} == {}


@pytest.mark.slow
def test_the_handout_tells_the_rule_as_it_is_now(tmp_path):
    path = tmp_path / "ours.yaml"
    path.write_text(changed("roll: 3d10", "roll: 3d12"), "utf-8")
    rules = tourney.load(path)
    handout = " ".join(rules.explain().render("text").split())
    assert "3d12" in handout
    assert "3d10" not in handout
    assert "ten-sided" not in handout
    assert "On a miss, score nothing." in handout
    assert not rules.warnings


@pytest.mark.parametrize(
    ("changes", "paths"),
    [
        (("default: 2", "default: 5", "$name misses", "$name goes wide"), []),
        (("need: full_plate", "need: mail"), [("requirements", "armour", "explain")]),
        (("need: full_plate", "need: mail", "Wear full plate.", "Wear mail."), []),
        (
            ("missed:", "wide:", "when: hit == miss", "when: hit != body"),
            [(*STRIKE, "wide", "explain"), ("about",)],
        ),
        (
            ("highest force, highest accuracy", "lowest force"),
            [("tactics", "reckless", "about")],
        ),
        (
            ("    whole:     [1, 1]", "    whole:     [1, 1]\n    bent:      [0, 0]"),
            [(*STRIKE, f"lance_{how}", "explain") for how in ("shattered", "broken", "whole")],
        ),
    ],
)
def test_only_the_words_of_what_is_changed_are_stale(changes, paths):
    assert stale(changed(*changes)) == paths


@pytest.mark.parametrize(("setting", "is_kept"), [("say: Wide", True), ("when: force > 3", False)])
def test_words_that_are_pasted_into_a_house_rule(setting, is_kept):
    line = f"missed:\n    explain: On a miss, score nothing.\n    {setting}"
    source = source_of(f"tourney: 1\nextends: joust\nbout:\n  {line}\n".encode(), "ours.yaml")
    node = source.top.node(STRIKE[0])
    for key in (*STRIKE[1:], "missed"):
        node = node.get(key)
    assert ("explain" in node) == is_kept
