"""What a table keeps from one tap to the next is what it would work out afresh."""

from random import Random

import pytest

from support.screens import GM, command, do, table_for
from support.table_server import any_answer, questions
from tourney import Viewer
from tourney.api.table import changes
from tourney.output.screens.screens import Screens
from tourney.play.replay.whereabouts import CardTracker, Whereabouts
from tourney.play.table.screen_view import ScreenViews
from tourney.play.table.snapshots import Snapshots

FOUR = {"Job": "Maya", "Ivo": "Tom", "Cai": "Priya", "Dag": "Maya"}
LINES = [
    *("undo", "undo", "auto", "add job points 1", "secretly add ivo points 1", "withdraw dag"),
    *("set cai strength 17", "set ivo player Priya", "orders cai random", "pause"),
]
DRAWS = """tourney: 1
counters:
  pack: {holds: 1 to 14, start: all, shared: yes}
  hand: {holds: 1 to 14, secret: yes}
bout:
  round:
    repeat: 6
    steps:
      deal: {draw: pack, add: {hand: deal}}
winner: highest sum(hand)
"""


@pytest.mark.slow
@pytest.mark.parametrize("rules", ["joust", "joust-5e"])
def test_a_screen_is_the_same_as_one_drawn_afresh(rules):
    table, random = table_for(rules, FOUR, fill=6), Random(rules)
    last = {viewer: {} for viewer in (GM, Viewer.AUDIENCE, *FOUR.values())}
    for _ in range(30):
        if (asked := questions(table.screen(GM))) and random.random() < 0.6:
            question = random.choice(asked)
            do(table, ticket=question["ticket"], line=any_answer(question, random))
        else:
            command(table, random.choice(LINES))
        afresh, hints = ScreenViews(table.game._views, Snapshots()), random.random() < 0.2
        for viewer, digests in last.items():
            kept = table.room.latest.screen(viewer, hints)
            assert kept == Screens().of(afresh.of(viewer), hints)
            assert changes(kept, (), digests) == changes(kept, ())


def test_a_tap_draws_no_other_bout_again():
    table = table_for(players={"Job": "Maya", "Ivo": "Tom", "Cai": "Priya", "Dag": "Jonas"})
    before = {player: table.screen(player) for player in table.game.players}
    do(table, "Maya", ticket=questions(before["Maya"])[0]["ticket"])
    others = [name for name, screen in before.items() if screen["bouts"] != before["Maya"]["bouts"]]
    assert len(others) == 2
    for player in others:
        for part in (*before[player]["bouts"], "forms", "stage"):
            assert table.screen(player)[part] is before[player][part]


@pytest.mark.slow
def test_cards_that_are_followed_bit_by_bit_are_where_the_whole_trail_puts_them(
    monkeypatch, tmp_path
):
    after, swapped = CardTracker.after, []

    def state(cards):
        held = {place: [c.entry for c in own] for place, own in cards._held.items() if own}
        return held, {e: [vars(c) for c in own] for e, own in cards._cards.items() if own}

    def checked(tracker, machine, program, trail, swaps):
        whole = Whereabouts(machine, program, trail[0][1], tracker.typed)
        whole.go_along(trail, swaps)
        for swap in (swap for swap in swaps if swap.moment == len(trail) - 1):
            whole.swap(swap)
        swapped.extend(swaps)
        found = after(tracker, machine, program, trail, swaps)
        assert state(found) == state(whole)
        return found

    monkeypatch.setattr(CardTracker, "after", checked)
    (file := tmp_path / "draws.yaml").write_text(DRAWS)
    table, random = table_for(file, {"Job": "Maya"}, fill=2), Random(1)
    while asked := questions(table.screen(GM)):
        left = [card["word"] for suit in asked[0]["groups"] for card in suit if card["left"]]
        assert "said" in do(table, ticket=asked[0]["ticket"], line=random.choice(left))
    assert len(set(swapped)) > 1
