"""A live game with no terminal, and what each viewer may see and do."""

import json

import pytest

import tourney
from support.commands import data, printed
from tourney import Refused, Viewer

RULES = """tourney: 1
name: Bluff
counters: {points: 0}
bout:
  hand: {roll: d1000, secret: until call}
  call: {choose: [hold, fold], secret: yes}
  score: {when: hand > foe.hand, add: {points: 1}}
tournament: {all: {format: round robin}}
"""
EVERYONE = (*Viewer, "Ann", "Bo")


@pytest.fixture
def rules(tmp_path):
    (tmp_path / "bluff.yaml").write_text(RULES)
    return tourney.load(tmp_path / "bluff.yaml")


@pytest.fixture
def game(rules):
    return rules.play(
        [rules.entrant("Job", player="Ann"), rules.entrant("Cai", player="Bo")], seed=918273
    )


def asked(game):
    """The player whose turn it is, and the other."""
    return ("Ann", "Bo") if game.view()["waiting_for"] == "Job" else ("Bo", "Ann")


def all_that_is_given(game, viewer):
    results = filter(None, [game.news(viewer), game.prompt(viewer), game.enter("bouts", viewer)])
    told = [result.render(format) for result in results for format in result.formats]
    return " ".join([json.dumps(game.view(viewer)), *told])


def test_a_secret_reaches_its_owner_and_the_gm_and_nobody_else(game):
    first, second = asked(game)
    game.enter("777", first)
    game.enter("555", second)
    seen = {viewer: all_that_is_given(game, viewer) for viewer in EVERYONE}
    assert {viewer for viewer in EVERYONE if "[777]" in seen[viewer]} == {Viewer.GM, first}
    assert {viewer for viewer in EVERYONE if "[555]" in seen[viewer]} == {Viewer.GM, second}
    assert {viewer for viewer in EVERYONE if "918273" in seen[viewer]} == {Viewer.GM}
    for format in ("text", "markdown", "html"):
        assert not any(secret in game.render(format) for secret in ("777", "555", "918273"))
    for player in (first, second):
        game.enter("hold", player)
    assert all(word in game.news(Viewer.AUDIENCE).text() for word in ("777", "555", "918273"))


def test_only_those_who_may_answer_get_the_prompt(game):
    first, _ = asked(game)
    prompts = {viewer: game.prompt(viewer) for viewer in EVERYONE}
    assert {viewer for viewer in EVERYONE if prompts[viewer]} == {Viewer.GM, Viewer.TABLE, first}
    assert [viewer for viewer, prompt in prompts.items() if prompt and prompt.private] == [
        Viewer.TABLE
    ]
    assert prompts[first].line.endswith("hand: roll d1000")
    assert game.view(first)["prompt"] == prompts[first].data()


@pytest.mark.parametrize(
    "line", ["5", "", "hint", "undo", "auto", "winner job", "set job points 9"]
)
def test_nobody_enters_what_is_not_theirs(line, game):
    before = game.view()
    for viewer in (asked(game)[1], Viewer.AUDIENCE):
        with pytest.raises(Refused):
            game.enter(line, viewer)
    assert game.view() == before


def test_a_player_yields_only_for_their_own(game):
    with pytest.raises(Refused, match="their own"):
        game.enter("yield job", "Bo")
    game.enter("yield cai", "Bo")
    assert (game.finished, game.champion) == (True, "Job")


def test_a_stranger_is_no_viewer(game):
    with pytest.raises(ValueError, match="Ann"):
        game.view("gm")


def test_a_reply_stays_as_it_was_given(game):
    game.enter("auto all")
    reply = game.enter("standings")
    said = reply.text(), reply.data()
    game.enter("undo")
    assert (reply.text(), reply.data()) == said
    assert (said[1]["finished"], game.finished) == (True, False)


def test_a_game_is_saved_resumed_and_shown_as_by_the_commands(rules, tmp_path):
    field, save = [rules.entrant("Job", player="Ann"), "Cai", "Dag"], tmp_path / "night.save"
    with rules.play(field, seed=4, save=save) as game:
        game.enter("12", "Ann")
        with pytest.raises(tourney.TourneyError, match="another tourney"):
            tourney.resume(save)
        onlooker = tourney.resume(save, read_only=True)
        assert (onlooker.text(), onlooker.data()) == (printed("show", save), data("show", save))
    for closed in (game, onlooker):
        with pytest.raises(Refused, match="closed"):
            closed.enter("")
    with tourney.resume(save) as again:
        assert again.view() == game.view()
        again.enter("undo")
        while not again.finished:
            again.enter("")
    assert again.text() == rules.run(field, seed=4).text()
