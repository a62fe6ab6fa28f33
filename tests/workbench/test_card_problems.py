"""A problem shows on the card that it is about, and says what to press."""

import pytest

from tourney.problems import TourneyError
from tourney.workbench.builder.showing.faults import placed
from tourney.workbench.drafts import Draft
from tourney.workbench.messages import problems_data

BOAT = """tourney: 1
options: {hours: 2}
counters: {points: 0}
bout:
  hour:
    repeat: hours
    steps:
      bail: {add: {points: 1}}
tournament:
  league:
    format: round robin
    rank_by: points
"""


def card_of(text):
    draft = Draft("a.yaml", text)
    with pytest.raises(TourneyError) as refusal:
        draft.warnings()
    return placed(draft, problems_data(refusal.value.problems)["problems"])[0]["card"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("change", "path"),
    [
        ("tournament: {league: {format: knockout}}", ("tournament", "league", "rank_by")),
        ("name: Brief\noptions: {hours: {remove: yes}}", ("bout", "hour", "repeat")),
    ],
)
def test_a_broken_inherited_rule_has_the_problem(change, path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "boat.yaml").write_text(BOAT)
    assert card_of(f"tourney: 1\nextends: boat.yaml\n{change}\n")["path"] == path


@pytest.mark.parametrize(
    "step", ["when: d6 > 3, add: {points: 1}", "roll: d4, add: {points: 1d6 + bail}"]
)
def test_dice_that_cannot_become_a_roll_say_what_to_press(step):
    hint = card_of(BOAT.replace("add: {points: 1}", step))["hint"]
    assert hint.startswith("press “Add one above…”")


def test_dice_in_an_amount_are_only_unfinished():
    card = card_of(BOAT.replace("points: 1", "points: 1d6"))
    assert card["is_unfinished"]
    assert card["message"].startswith("press Enter")
