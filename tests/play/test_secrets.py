"""No secret value, note, order or seed reaches anyone but the GM, in any format."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import tourney
from support.commands import data, printed
from support.evening import ONE, Evening, arguments, piped
from tourney import Refused, Viewer

SEED = 918273645
RULES = """tourney: 1
contestant: {skill: 0, motto: {type: text}}
counters: {points: 0}
bout:
  sheet: {set: {bonus: skill + 1}}
  round:
    repeat: 2
    steps:
      bid: {choose: 500100 to 500999, secret: until toss, default: 500100}
      toss: {roll: d6 + bonus - skill}
      score: {when: toss + skill > foe.toss + foe.skill, add: {points: 1}, say: $name scores}
tactics: {plain: {bid: 500100}, xyzzy: {bid: 500100}}
tournament: {all: {format: round robin, deciders: 0}}
"""
NAMES = st.sampled_from(["Job", "Cai", "Dag", "Eda"])
RULINGS = st.sampled_from(
    [
        "modifier {} toss +70707",
        "modifier {} toss +7d97",
        "advantage {}",
        "set {} skill 60606",
        "set {} motto plugh",
        "set {} tactic xyzzy",
        "add {} points 1",
        "winner {}",
        "winner {} in 1",
        "disqualify {}",
        "withdraw {}",
        "reinstate {}",
        "reroll {}",
        "redo 1",
        "enter Late",
    ]
)
SECRETS = (
    "70707",
    "7d97",
    "60606",
    "60607",
    "plugh",
    "xyzzy",
    "bribed",
    "advantage",
    "uling",
)
LINES = st.one_of(
    st.builds(lambda ruling, name: f"secretly {ruling.format(name)}: bribed", RULINGS, NAMES),
    NAMES.map(lambda name: f"orders {name} {'500100, ' * 9}xyzzy"),
    st.sampled_from(["", "", "auto", "undo", "skip", "next Dag", "watch"]),
)


@pytest.fixture(scope="module")
def rules(tmp_path_factory):
    (path := tmp_path_factory.mktemp("secrets") / "rules.yaml").write_text(RULES)
    return tourney.load(path)


def told(game, viewer):
    """All that can be had at any moment."""
    results = [game.news(viewer), game.prompt(viewer)]
    return [json.dumps(game.view(viewer)), *(result.text() for result in results if result)]


def reported(game, viewer):
    results = [game.report(viewer, **part) for part in ({}, {"bout": 1}, {"round": "last"})]
    for line in ("bouts", "standings", "odds"):
        with suppress(Refused):
            results.append(game.enter(line, viewer))
    formats = [(result, format) for result in results for format in result.formats]
    return [*(r.render(f, verbose=True) for r, f in formats), results[0].text(aloud=True)]


def leaks(texts, game):
    # JSON has the key "rulings" in any case.
    whole = " ".join(texts).replace('"rulings": []', "")
    return [
        word
        for word in (*SECRETS, str(SEED))
        if word in whole and not (game.finished and word == str(SEED))
    ]


@settings(max_examples=30)
@given(lines=st.lists(LINES, min_size=3, max_size=10), pause=st.booleans())
def test_nothing_secret_reaches_a_player_or_the_audience(rules, lines, pause):
    field = [rules.entrant("Job", player="Ann"), rules.entrant("Ivo", player="Bo"), "Cai", "Dag"]
    game = rules.play([*field, "Eda"], seed=SEED, pause=pause)
    for line in lines:
        with suppress(Refused):
            assert (
                leaks([game.enter(line, Viewer.TABLE).text().replace("secret ruling", "")], game)
                == []
            )
        assert leaks([text for v in (Viewer.AUDIENCE, "Bo") for text in told(game, v)], game) == []
    shown = [game.render(format, verbose=True) for format in game.formats if format != "json"]
    assert leaks([*shown, *reported(game, Viewer.AUDIENCE), *reported(game, "Bo")], game) == []
    assert leaks([game.render("json")], game) in ([], [str(SEED)])


def test_the_gm_sees_all_that_the_property_looks_for(rules):
    game = rules.play([rules.entrant("Job", player="Ann"), "Cai"], seed=SEED)
    secrets = ("modifier cai toss +70707", "modifier cai toss +7d97", "advantage cai")
    for line in (*secrets, "set cai skill 60606", "set cai motto plugh", "set cai tactic xyzzy"):
        game.enter(f"secretly {line}: bribed")
    for line in ("orders cai 500100, 500100, xyzzy", "", ""):
        game.enter(line)
    assert leaks(reported(game, Viewer.GM), game) == [*SECRETS, str(SEED)]


def test_a_secret_modifier_is_in_the_players_figure_and_adds_up_for_the_gm(tmp_path):
    rules = "counters: {points: 0}\nbout: {toss: {roll: d6 + 1}, gain: {add: {points: toss}}}\n"
    save, lines = tmp_path / "game", "secretly modifier job toss +50: rigged\n3\n"
    assert "rigged" not in piped(lines, *arguments(tmp_path, rules, ONE), "--save", save)
    public, candid = (
        " ".join(printed("show", save, *flags).split()) for flags in ((), ("--as", "gm"))
    )
    assert "Job Toss 54 Points +54" in public
    assert "Job Toss 54 (d6[3]+1+50)" in candid
    assert "Secret ruling: Job gets +50 to toss: rigged" in candid
    assert data("show", save)["rulings"] == []
    assert data("show", save, "--as", "gm")["rulings"][0]["secret"]


def test_a_player_is_not_asked_for_the_dice_of_a_secret():
    evening = Evening("bout: {toss: {roll: d20}, last: {roll: d6}}\n")
    assert evening.type("secretly advantage", "secretly modifier +d4").endswith("roll d20 >")
    assert evening.type("1").endswith("last: roll d6 >")
    assert len(evening.rolls("Job", "toss")[0]) == 2


@pytest.mark.parametrize("before", [[], ["normal"]], ids=["before the bout", "under way"])
def test_the_players_odds_do_not_move_with_a_secret_column(before):
    evening = Evening("joust-5e")
    evening.type(*before)
    game = evening.game

    def odds(viewer):
        return [game.enter(line, viewer).text() for line in ("odds", "odds title")]

    usual = odds("Ann")
    for line in ("set betyn ac 40", "set betyn strength 30", "set betyn tactic eyes fixed"):
        game.enter(f"secretly {line}")
    assert odds("Ann") == usual
    assert all(ours != theirs for ours, theirs in zip(odds(Viewer.GM), usual, strict=True))


def test_only_the_gm_rules_in_secret():
    evening = Evening("joust")
    assert "Put a ruling after it" in evening.refusal("secretly auto")
    with pytest.raises(Refused, match="Only the GM"):
        evening.game.enter("secretly modifier force +9", "Ann")


def test_a_secret_column_shows_in_no_bonus_and_no_default():
    evening = Evening("joust")
    evening.type("secretly set betyn strength 18", "9 2 5", "")
    assert re.search(r"Betyn rolls [\d ]+Accuracy \d+ Force \d+ Horsemanship", evening.shown)
    assert not [
        e for e in evening.game.view("Ann")["under_way"]["events"] if e["rule"] == "bonuses"
    ]
    assert "+2)" in evening.game.report(Viewer.GM).text()
    assert Evening("joust-5e").type("secretly set betyn strength 30").endswith("[by tactic] >")


def test_a_shared_screen_is_not_told_the_figures_of_a_secret_that_is_refused():
    assert "3 to 18, not …" in Evening("joust").refusal("secretly set betyn strength 25")
