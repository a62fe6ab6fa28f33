"""What a quiet step works out from a secret reaches no screen before the secret does."""

import pytest

import tourney
from support.screens import answer, card_of
from support.twin_games import WatchedTable
from tourney import Viewer

RULES = """tourney: 1
counters: {debt: 0}
bout:
  bid: {secret: until UNTIL, choose: 1 to 3}
  STEPS
  fee: {add: {debt: 1}}
  swing: {roll: d20}
  clear: {when: swing > debt, say: $name clears it}
  last: {roll: d6}
winner: highest last
"""


def played(folder, until, steps, bid):
    """The table at the last roll, and all that the room and Ann have been sent."""
    (file := folder / "bids.yaml").write_text(RULES.replace("UNTIL", until).replace("STEPS", steps))
    rules = tourney.load(file)
    field = [rules.entrant(name, player=name) for name in ("Bo", "Ann")]
    watched, sent = WatchedTable(rules.play(field, seed=1)), []
    for player, line in [("Bo", bid), ("Ann", "1"), ("Bo", "20"), ("Ann", "20")]:
        assert "refusal" not in answer(watched.table, player, line)
        sent += watched.all_that_is_sent((Viewer.AUDIENCE, "Ann"), odds=())
    return watched.table, [*sent, watched.table.game.report("Ann").render("json")]


@pytest.mark.slow
@pytest.mark.parametrize("until", ["last", "bout"])
@pytest.mark.parametrize(
    "steps",
    [
        "pay: {quiet: yes, add: {debt: bid}}",
        "twice: {quiet: yes, set: {cost: bid * 2}}\n  pay: {quiet: yes, set: {debt: cost}}",
        "pay: {quiet: yes, when: bid > 2, add: {foe.debt: 4}}",
        "bold: {when: bid > 2, steps: {pay: {quiet: yes, add: {debt: 4}}}}",
    ],
)
def test_screens_and_reports_are_the_same_whatever_was_bid(tmp_path, until, steps):
    one, other = (played(tmp_path, until, steps, bid)[1] for bid in "13")
    assert one == other


@pytest.mark.slow
def test_a_counter_is_shown_again_once_it_is_set_afresh(tmp_path):
    steps = "pay: {quiet: yes, add: {debt: bid}}\n  pardon: {quiet: yes, set: {debt: 7}}"
    card = card_of(played(tmp_path, "bout", steps, "3")[0], "Bo", Viewer.AUDIENCE)
    assert card["sides"][0]["seats"][0]["notes"] == ["Debt 8"]
