"""What is said when the odds cannot show a change, and what an option is worth."""

import json

import pytest

import tourney
from support.builder_edits import add, after, set_
from tourney.web.workbench import jobs
from tourney.web.workbench.request import Request

GAME = """tourney: 1
name: Toss
options: {prize: 1, storm: no}
contestant: {luck: 0}
menus:
  grips: {firm: {edge: 0}, loose: {edge: 1}}
counters: {points: 0}
bout:
  grip: {choose: grips}
  toss: {roll: d2 + grip.edge}
  score: {add: {points: toss}}
  gust: {when: storm and luck > 0, add: {points: 1}}
tactics:
  plain: {grip: firm}
  easy: {grip: loose}
tournament:
  pool: {format: round robin}
ceremony:
  purse: {say: $name takes $prize}
"""
SLY = add("menus/grips", "sly", {"edge": "2"})
MISSED = "so these odds do not show what it is worth."


def ask(job, text, opened=GAME, **more):
    sent = json.loads(json.dumps({"name": "a.yaml", "text": text, "opened": opened} | more))
    return jobs.JOBS[job][1](Request.of(sent))


def notes(text, opened=GAME, **more):
    how = ask("odds", text, opened, **more)["advice"]
    return ask("advice", text, opened, how=how, **more)["notes"] if how else []


def said(*edits, **more):
    return [note["words"] for note in notes(after(GAME, *edits), **more)]


def worth(text, opened=GAME, **more):
    options = notes(text, opened, **more)[0]["options"]
    reply = ask("worth", text, opened, paths=options, **more)
    return {row["title"]: row for row in reply["rows"]}


def following(tactic):
    return [{"who": "", "values": {"tactic": tactic}}]


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        ([SLY], f"No tactic picks Sly for Grip, {MISSED}"),
        (
            [set_("menus/grips/loose/edge", "3")],
            f"Nobody in this bout picks Loose for Grip, {MISSED} The tactic Easy does.",
        ),
        (
            [SLY, set_("bout/grip/allow", "grip != sly or luck > 0")],
            f"Nobody was allowed Sly for Grip in 500 trial bouts, {MISSED}",
        ),
        (
            [SLY, set_("tactics/easy/grip", {"prefer": "highest grip.edge"})],
            f"Nobody in this bout picks Sly for Grip, {MISSED} The tactic Easy does.",
        ),
        (
            [SLY, set_("tactics/easy/grip", {"prefer": "lowest grip.edge"})],
            f"No tactic picked Sly for Grip in trial bouts, {MISSED}",
        ),
        (
            [add("bout", "call", {"choose": ["heads", "tails"]})],
            "No tactic says what to pick for Call, so all pick at random.",
        ),
        (
            [add("bout", "stake", {"choose": "0 to 1", "default": "0"})],
            f"No tactic picks 1 for Stake, {MISSED}",
        ),
        (
            [add("bout", "fluke", {"when": "luck > 3", "add": {"points": "1"}})],
            "Nobody took the step Fluke in 500 trial bouts.",
        ),
        (
            [set_("bout/gust/add/points", "2")],
            "The step Gust is switched off by the setting of Storm.",
        ),
        (
            [set_("options/storm", "yes")],
            "Storm bears only on Gust, which nobody took in 500 trial bouts.",
        ),
        (
            [set_("bout/toss/roll", "d2 + grip.edge + luck")],
            "Everybody in this bout has the default Luck. Try other figures.",
        ),
        (
            [set_("options/prize", "5")],
            "Prize bears only on the tournament, and not on a single bout.",
        ),
        (
            [add("counters", "cheers", "0"), add("bout", "cheer", {"add": {"cheers": "1"}})],
            "No rule reads Cheers yet, so the step Cheer cannot change who wins.",
        ),
        ([add("bout", "bow", {"say": "A bow"})], "The step Bow adds only words to the account."),
        ([add("tactics", "odd", {"grip": "loose"})], "Nobody in this bout follows the tactic Odd."),
    ],
)
def test_a_change_that_the_odds_cannot_show_is_explained(edits, words):
    assert said(*edits)[0] == words


def test_nothing_is_said_of_a_change_that_the_odds_show():
    assert said(set_("menus/grips/firm/edge", "2")) == []
    assert said(set_("menus/grips/loose/edge", "3"), seats=following("easy")) == []


def test_an_option_that_is_picked_very_rarely_is_still_picked():
    rarely = set_("tactics/plain/grip", {"mix": {"firm": "100000", "sly": "1"}})
    assert said(SLY, rarely) == []


def test_each_option_is_measured_against_one_who_plays_as_now():
    figures = {title: row["figures"] for title, row in worth(after(GAME, SLY)).items()}
    assert figures == {
        "As now": ["25.0%", "25.0%"],
        "Sly": ["100%", "0%"],
        "Loose": ["75.0%", "0%"],
        "Firm": ["25.0%", "25.0%"],
    }


@pytest.mark.parametrize(
    ("step", "gain"),
    [
        ({"choose": "0 to 1", "default": "0"}, "extra"),
        ({"choose": ["yes", "no"], "default": "no"}, "1 if extra else 0"),
        ({"choose": ["0", "5"], "default": "0"}, "extra / 5"),
        ({"choose": ["low", "high"], "default": "low"}, "1 if extra == high else 0"),
        ({"choose": {"up": "0 to 1", "on": "0 to 0"}, "default": ["0", "0"]}, "up"),
        ({"choose": "2 of [low, high]", "default": ["low", "low"]}, "1 if high in extra else 0"),
        (
            {"choose": "2 from [low, mid, high]", "default": {"prefer": "high not in extra"}},
            "1 if high in extra else 0",
        ),
    ],
)
@pytest.mark.slow
def test_the_tactic_that_is_added_wins_as_often_as_was_shown(step, gain):
    text = after(GAME, add("bout", "extra", step), add("bout", "pay", {"add": {"points": gain}}))
    (row,) = (row for row in worth(text).values() if row.get("asked"))
    assert row["figures"] == ["75.0%", "0%"]
    reply = ask("odds", after(text, row["tactic"]["edit"]), seats=following(row["tactic"]["name"]))
    assert reply["results"][0] == {"title": "A wins", "now": "75.0%", "was": "25.0%"}


def test_where_the_option_is_not_allowed_the_contestant_plays_as_now():
    coin = add("bout", "coin", {"roll": "d2"}, before="grip")
    text = after(GAME, SLY, coin, set_("bout/grip/allow", "grip != sly or coin == 2"))
    # Half the time Sly always wins, and otherwise Loose wins three times in four.
    assert worth(text, seats=following("easy"))["Sly"]["figures"][0] == "87.5%"


def test_a_first_tactic_does_not_become_everybodys():
    opened = "tourney: 1\nbout:\n  pick: {choose: 1 to 2, default: 1}\nwinner: highest pick\n"
    text = opened.replace("1 to 2", "1 to 3")
    tactic = worth(text, opened)["3"]["tactic"]
    reply = ask("odds", after(text, tactic["edit"]), opened, seats=following(tactic["name"]))
    assert reply["results"][0] == {"title": "A wins", "now": "100%", "was": "0%"}


def test_a_seat_does_without_a_tactic_that_has_been_removed():
    assert ask("odds", GAME, seats=following("gone"))["results"][0]["now"] == "25.0%"


@pytest.mark.parametrize(
    ("head", "figure"), [("seats: 1", "3.50"), ("seats: 1\nchallenge: yes", "50.0%")]
)
def test_without_a_rival_an_option_is_worth_points_or_success(head, figure):
    opened = GAME[: GAME.index("tournament:")].replace("prize: 1, ", "") + head + "\n"
    if "challenge" in head:
        opened = after(opened, add("bout", "done", {"when": "points >= 4 - luck", "win": "yes"}))
    assert worth(after(opened, SLY), opened)["Sly"]["figures"] == [figure]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edge", "words"),
    [("2", "best play takes “Sly” 100% of the time."), ("-1", "Best play never takes “Sly”")],
)
def test_best_play_says_whether_it_has_a_use_for_an_option(edge, words):
    text = after(GAME, add("menus/grips", "sly", {"edge": edge}))
    assert words in ask("best-use", text, paths=notes(text)[0]["options"])["words"]


def test_a_comparison_says_the_same(tmp_path):
    (tmp_path / "a.yaml").write_text(GAME)
    (tmp_path / "b.yaml").write_text(after(GAME, SLY))
    found = tourney.load(tmp_path / "a.yaml").compare(tmp_path / "b.yaml", runs=20)
    assert said(SLY)[0] in " ".join(found.render("text").split())


def test_a_choice_that_is_left_to_chance_is_named_beside_the_odds():
    unguided = GAME.replace("tactics:\n  plain: {grip: firm}\n  easy: {grip: loose}\n", "")
    assert "'grip' is chosen at random" in ask("odds", unguided, unguided)["detail"]
    assert "'grip' is chosen at random" in ask("odds", unguided)["detail"]
    assert "at random" not in ask("odds", GAME)["detail"]
