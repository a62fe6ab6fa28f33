"""A sample bout, kept as a worked example, passes; and fails once its rules are changed."""

from dataclasses import replace
from random import Random

import pytest

import tourney
from support.builder_edits import add, after, set_
from support.commands import ROOT
from support.random_bouts import made_up_bout
from support.random_card_bouts import made_up_card_bout
from support.random_everyday_bouts import made_up_everyday_bout
from support.random_staged_bouts import made_up_staged_bout, made_up_team_bout
from tourney.analysis.check.examples.kept_example import example_of
from tourney.analysis.check.examples.sample_bout import sample_bout
from tourney.analysis.check.examples.testing import example_runs
from tourney.analysis.check.rule_file import check
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.results import odds, samples

CONTESTS = [
    path
    for path in sorted([*ROOT.glob("rules/*.yaml"), *ROOT.glob("examples/*.yaml")])
    if "\ncontests:" not in path.read_text("utf-8")
]
PLAIN = "tourney: 1\nextends: joust\n"


def playtests(text, **values):
    return odds.playtests(Draft("a.yaml", text), [odds.SeatChoice("", values)], Sheet("", []))


def verdicts(text):
    """Whether each bout that was kept passes."""
    checked = check(Draft("a.yaml", text).source)
    kept = tuple(
        each for each in checked.examples if each.name.startswith(("a_sample", "the_bout"))
    )
    return [not run.problems for run in example_runs(replace(checked, examples=kept))]


@pytest.mark.slow
@pytest.mark.parametrize("path", CONTESTS, ids=lambda path: path.stem)
def test_every_shipped_contests_bouts_can_be_kept(path, monkeypatch):
    monkeypatch.chdir(path.parent)
    text = path.read_text("utf-8")
    usual, by_chance = playtests(text)[-1], playtests(text, tactic="random")[-1]
    edits = [samples.keeping([usual], 0), samples.keeping([by_chance], 1)]
    edits += [samples.keeping_seeded(usual, 2), samples.keeping_seeded(by_chance, 3)]
    assert verdicts(after(text, *edits)) == [True] * 4


@pytest.mark.slow
@pytest.mark.parametrize(
    "author",
    [
        made_up_bout,
        made_up_card_bout,
        made_up_everyday_bout,
        made_up_staged_bout,
        made_up_team_bout,
    ],
)
def test_the_bouts_of_made_up_rules_can_be_kept(author):
    kept = 0
    for seed in range(40):
        if matchup := author(Random(seed))[1]:
            try:
                leg = sample_bout(matchup, seed).leg
            except tourney.TourneyError:
                continue
            kept += bool(example_of(leg)["expect"])
    assert kept >= 10


@pytest.mark.slow
@pytest.mark.parametrize(
    ("contest", "change"),
    [
        ("joust", set_("options/tilts", "1")),
        ("joust-5e", set_("menus/maneuvers/braced/ac", "-20")),
        ("drinking", set_("menus/drinks/ale/measures", "2")),
    ],
)
def test_a_kept_bout_fails_once_its_rule_is_changed(contest, change):
    text = f"tourney: 1\nextends: {contest}\n"
    text = after(text, *(samples.keeping(playtests(text), number) for number in range(4)))
    assert verdicts(text) == [True] * 4
    assert False in verdicts(after(text, change))


def test_the_bout_that_is_kept_is_the_one_that_was_told():
    both = playtests(PLAIN, strength="18")
    example, result = samples.keeping(both, 3)["value"], samples.told(both, 3)["result"]
    assert example["given"]["A"]["strength"] == "18"
    (winner,) = (name for name, own in example["expect"].items() if own.get("won") == "yes")
    assert result.startswith(f"{winner} wins")


def test_a_seeded_bout_is_kept_as_the_command_fights_it():
    points = tourney.load("joust").bout("A", "B", seed=5).render("text").splitlines()[-1]
    expect = samples.keeping_seeded(playtests(PLAIN)[-1], 5)["value"]["expect"]
    scores = sorted((int(own["points"]) for own in expect.values()), reverse=True)
    assert f"{scores[0]} to {scores[1]}" in points


def test_a_sample_is_picked_to_show_a_new_step():
    comet = add("bout", "comet", {"when": "omen == 20", "say": "A comet"})
    text = after(PLAIN, add("bout", "omen", {"roll": "d20"}), comet)
    told = samples.told(playtests(text), 0)
    assert "A comet" in told["html"]
    assert told["why"] == "This bout was picked to show Comet."


@pytest.mark.parametrize("roll", ["2d4!!", "3d6ro1kh2", "2dF"])
def test_dice_are_kept_as_they_were_placed_however_they_fell(roll):
    text = f"tourney: 1\nbout:\n  hand: {{roll: {roll}, assign: [a, b]}}\nwinner: highest a\n"
    both = playtests(text)
    assert verdicts(after(text, *(samples.keeping(both, n) for n in range(3)))) == [True] * 3


def test_an_example_can_say_how_dice_were_placed():
    text = """tourney: 1
bout:
  hand: {roll: 2d6!!, assign: [a, b]}
winner: highest a
examples:
  a_sample:
    given: {Ann: {hand: 6 2 3 as 2 9}, Bob: {hand: 3 1}}
    expect: {Ann: {a: 2, b: 9}, Bob: {won: yes}}
"""
    assert verdicts(text) == [True]
    assert verdicts(text.replace("as 2 9", "as 9 2")) == [False]


def test_a_tactic_is_given_only_if_the_rules_ask_about_it():
    text = """tourney: 1
bout:
  hand: {roll: 2d6, assign: [a, b]}
winner: highest a + (9 if tactic == random else 0)
tactics: {keen: {hand: {prefer: highest a}}}
"""
    both = playtests(text, tactic="random")
    edits = [samples.keeping(both, number) for number in range(3)]
    assert edits[0]["value"]["given"]["A"]["tactic"] == "random"
    assert verdicts(after(text, *edits)) == [True] * 3
    assert (
        "tactic" not in samples.keeping(playtests(PLAIN, tactic="random"), 0)["value"]["given"]["A"]
    )
