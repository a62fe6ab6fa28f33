"""Twin games that differ only in a result. Until the room is told it, no reply tells them apart.

In both, Job and Ivo choose, they charge, and their dice are rolled. In the second game a secret
modifier makes Job's blow end the bout.
"""

from contextlib import suppress

import pytest

import tourney
from support.screens import GM, answer, asked, card_of, command, do, submit
from support.twin_games import WatchedTable
from tourney import Refused, Viewer
from tourney.api.table import OPEN_REPORTS, Action, practice

DUEL = """tourney: 1
counters: {points: 0}
bout:
  pass:
    repeat: 4
    steps:
      stance: {choose: [high, low], default: high}
      charge: {say: $name charges}
      blow: {roll: d6}
      fell: {when: blow > 6, say: $name strikes home, win: knockout}
winner: [highest points, highest blow]
"""
PLAYERS = {"Job": "Maya", "Ivo": "Tom", "Cai": "Priya", "Dag": "Jonas"}
LINES = ("low", "", "odds 1", "odds Job", "/odds 1", "/odds title", "/hint", "/skip", "yield")
FORMS = {"yield": {}, "orders": {"value": "low"}, "ask": {"how": "choices"}}


def begun(tmp_path, entrants, text=DUEL, **setup):
    (file := tmp_path / "duel.yaml").write_text(text, "utf-8")
    rules = tourney.load(file)
    field = [rules.entrant(name, player=PLAYERS[name]) for name in list(PLAYERS)[:entrants]]
    night = WatchedTable(rules.play(field, seed=3, **setup))
    assert "said" in command(night.table, "auto dice all")
    return night


def catch_up(night):
    list(night.all_that_is_sent([Viewer.AUDIENCE], odds=()))


def twins(tmp_path, entrants, orders=""):
    """Each just after the tap, with the tickets that Maya's screen had before it."""
    for ends in (False, True):
        night = begun(tmp_path, entrants)
        table, card = night.table, card_of(night.table, "Job")
        if ends:
            assert "said" in command(table, "secretly modifier job blow +9")
        rival = next(side["name"] for side in card["sides"] if side["name"] != "Job")
        for name in (side["name"] for side in card["sides"]):
            catch_up(night)
            if name == "Job":
                old = asked(table, "Maya")["ticket"]
            if name == "Job" and orders:
                assert "said" in submit(table, "orders", by="Maya", who="Job", value=orders)
            else:
                assert "said" in answer(table, PLAYERS[name], "high")
        assert table.screen(GM)[card["id"]]["over"] == ends
        yield night, old, PLAYERS[rival]


def replies(table, player, old_ticket):
    """To all that a page could send, with every ticket that it has had."""
    screen = table.screen(player, hints=True)
    yield screen
    tickets = old_ticket, screen["ticket"], *(screen[id].get("ticket") for id in screen["bouts"])
    who = {"who": screen["viewer"]["entrants"][0]["name"]}
    for ticket in filter(None, tickets):
        actions = [Action(ticket, line) for line in LINES]
        actions += [Action(ticket, command=line) for line in LINES]
        actions += [Action(ticket, form=form, values=who | more) for form, more in FORMS.items()]
        actions += [Action(ticket, id, report=r) for r in OPEN_REPORTS for id in screen["bouts"]]
        for action in actions:
            reply = table.act(action, player, hints=True)
            yield action, reply() if callable(reply) else reply
    with suppress(Refused):
        yield practice.begin(table, player, seed=1)
    yield table.screen(player, hints=True)


@pytest.mark.parametrize("entrants", [2, pytest.param(4, marks=pytest.mark.slow)])
def test_no_reply_tells_whether_the_bout_is_over(tmp_path, entrants):
    one, other = (
        [list(replies(night.table, player, old)) for player in ("Maya", rival)]
        for night, old, rival in twins(tmp_path, entrants)
    )
    assert one == other


def test_the_orders_that_are_left_do_not_tell_how_long_the_bout_went_on(tmp_path):
    one, other = (night.table.screen("Maya") for night, *_ in twins(tmp_path, 2, "low, low, low"))
    assert one == other


def test_orders_wait_only_while_the_round_may_be_over_and_a_yield_until_its_bout_is_told(tmp_path):
    for entrants, is_taken in ((2, False), (4, True)):
        night, *_ = next(twins(tmp_path, entrants))
        reply = submit(night.table, "orders", by="Maya", who="Job", value="none")
        assert ("said" in reply) == is_taken
        assert "wait" in submit(night.table, "yield", "Job", "Maya", who="Job")["refusal"]
        catch_up(night)
        assert "said" in submit(night.table, "orders", by="Maya", who="Job", value="none")
        assert "said" in submit(night.table, "yield", "Job", "Maya", who="Job")


def test_a_bout_keeps_its_secrets_and_its_reasons_when_her_next_is_fought_at_once(tmp_path):
    """Whether a later bout has taken its place on her screen would say that she won it."""
    text = DUEL.replace("default: high}", "default: high, secret: until bout}")
    night = begun(tmp_path, 1, text, fill=4)
    table, id = night.table, card_of(night.table, "Job")["id"]
    for line in ("modifier job blow +9", "auto all"):
        assert "said" in command(table, line)
    assert id not in table.room.latest.screen("Maya")["bouts"]
    while not (card := table.screen("Maya")[id])["over"]:
        assert do(table, "Maya", report="why", line=id) == {}
        night.now += table.room.seconds_to_next() + 1e-6
    assert card["beats"] != table.screen(Viewer.AUDIENCE)[id]["beats"]
    assert do(table, "Maya", report="why", line=id)["why"]
