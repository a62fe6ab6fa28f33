"""A live game of one bout, with no tournament."""

import csv
import json
import re

import pytest

import tourney
from support.commands import ROOT, ROSTERS, call, data, is_excerpt, printed, schema
from support.table_server import questions
from support.terminal_game import piped
from tourney import Refused, Viewer
from tourney.api.table import Action, Table
from tourney.roster.typed import typed_entrant
from tourney.web.workbench import jobs
from tourney.web.workbench.request import Request

EXAMPLES = ROOT / "examples"
ARM_WRESTLING = """tourney: 1
name: Arm wrestling
options:
  sides: 6
contestant:
  might: 0
requirements:
  strong: {need: might > 5, otherwise: is too weak}
counters:
  points: 0
bout:
  heave: {roll: d(sides) + might, add: {points: heave}}
winner: highest points
ceremony:
  prize: {say: $name takes a bow}
tournament:
  final: {format: knockout, options: {sides: 100}}
"""
GATE = """tourney: 1
name: The Gate
challenge: yes
contestant:
  age: 20
requirements:
  grown: {need: age >= 14, otherwise: is too young}
counters:
  raised: {start: 0, shared: yes}
bout:
  heave: {roll: d4, add: {raised: heave}}
  open: {when: raised >= 6, win: it opens}
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "arms.yaml").write_text(ARM_WRESTLING, "utf-8")
    (tmp_path / "gate.yaml").write_text(GATE, "utf-8")
    return tmp_path


@pytest.fixture
def game():
    return tourney.load("arms.yaml").play_bout("Ann", "Bob", seed=1)


def entered(game, *lines):
    return [game.enter(line).text() for line in lines][-1]


@pytest.mark.parametrize(
    "given",
    [
        ("joust", "Ann:str=13", "Bob"),
        ("foot", "Ann"),
        ("joust-5e", "Ann", "Bob"),
        ("arms.yaml", "Ann", "Bob"),
        ("gate.yaml", "Ann", "Bob", "Cy"),
        (EXAMPLES / "race.yaml", "Ann", "Bob", "Cy", "Di"),
        (EXAMPLES / "melee.yaml", "Ann:team=Owls", "Bob:team=Larks"),
    ],
)
def test_left_to_itself_it_falls_out_as_bout_does(given):
    told = piped("auto all\n", *given, "--seed", 5)
    verdict = printed("bout", *given, "--seed", 5).splitlines()[-1]
    assert f"{verdict}\nThe bout is over." in told
    assert printed("show", "bout.save").splitlines()[-1] == verdict
    alone, shown = data("bout", *given, "--seed", 5), data("show", "bout.save")
    schema("run").validate(shown)
    ((played,),) = (stage["bouts"] for stage in shown["stages"])
    assert (played["events"], shown["winner"]) == (alone["events"], alone["winner"])


def test_the_manuals_bout_goes_as_it_is_shown():
    page = (ROOT / "docs" / "game-night.md").read_text("utf-8").partition("## A single bout")[2]
    command, shown = re.search(r"\$ tourney play (.*?)\n(.*?)```", page, re.S).groups()
    typed = "".join(re.findall(r"(?m)^Job, .* > (.*\n)", shown))
    assert is_excerpt(shown, piped(typed, *command.split()))


def test_a_draw_stays_a_draw_and_nothing_of_the_tournament_is_held():
    told = piped("4\n4\n", "arms.yaml", "Ann", "Bob")
    assert "roll d6" in told
    assert "A draw, 4 to 4.\nThe bout is over." in told
    reports = [printed("show", "bout.save", "--format", each) for each in ("markdown", "html")]
    reports += [printed("show", "bout.save", *part) for part in (["--new"], ["--bout", 1])]
    for report in (told, *reports):
        assert "A draw, 4 to 4" in report
        words = report.rpartition("</style>")[2].lower()
        assert not [w for w in ("champion", "takes a bow", "expect", "standings") if w in words]
    shown = data("show", "bout.save")
    assert (shown["winner"], shown["champion"], shown["ranking"]) == (None, None, [])
    rows = list(csv.reader(printed("show", "bout.save", "--format", "csv").splitlines()))
    assert rows[1:] == [["Ann", "1", "4", "no", ""], ["Bob", "1", "4", "no", ""]]


@pytest.mark.parametrize(
    ("texts", "roster", "players"),
    [
        (["Ann:might=2", "Bob"], "", ["Ann", "Bob"]),
        (["Ann:player=Maya", "Ogre:might=3,player=gm"], "", ["Maya", ""]),
        (["ann", "Bob:might=1"], "name\nAnn\nBob\n", ["Ann", "Bob"]),
        (["Ann", "Bob", "Ogre:"], "name,player\nAnn,Maya\nBob,\n", ["Maya", "", ""]),
        (["Ann:player=none", "Bob:player=Tom"], "name,player\nAnn,Maya\nBob,\n", ["", "Tom"]),
    ],
)
@pytest.mark.filterwarnings("ignore::tourney.TourneyWarning")
def test_who_is_at_the_table(folder, texts, roster, players):
    (folder / "r.csv").write_text(roster, "utf-8")
    found = tourney.load("arms.yaml").pick(*texts, roster="r.csv" if roster else None, playing=True)
    assert [entrant.player for entrant in found] == players


def test_a_bout_with_no_player_is_told_whole_or_waits_for_the_gm():
    given = "joust", "Ann:player=gm", "Bob:player=gm", "--seed", 2
    account = printed("bout", *given).partition("Tilt 1")[2]
    assert account in piped("", *given)
    waiting = piped("", *given, "--pause")
    assert "Enter begins it (or odds, watch)" in waiting
    assert account not in waiting


def test_teams_are_picked_from_a_roster_by_name():
    roster = ROSTERS / "melee-teams.csv"
    rules = tourney.load(EXAMPLES / "melee.yaml")
    teams = list(dict.fromkeys(entrant.team for entrant in rules.roster(roster)))[:2]
    piped("auto all\n", EXAMPLES / "melee.yaml", *teams, "--roster", roster)
    assert data("show", "bout.save")["stages"][0]["bouts"][0]["contestants"] == teams


def test_each_bout_gets_a_save_of_its_own_and_can_be_resumed():
    assert "--resume bout.save" in piped("6\n", "arms.yaml", "Ann", "Bob")
    assert "--resume bout-2.save" in piped("", "arms.yaml", "Cy", "Di")
    assert data("show", "bout.save")["seed"] is None
    assert "Ann wins, 6 to 2." in piped("2\n", "--resume", "bout.save")


@pytest.mark.parametrize(
    ("given", "words"),
    [
        (["arms.yaml", "Ann", "Bob", "Cy"], "takes 2 contestants, not 3"),
        (["arms.yaml", "Ann", "ann"], "entered twice"),
        (["arms.yaml", "Ann", "--fill", 4], "--fill is for a tournament"),
        ([EXAMPLES / "festival.yaml", "Ann", "Bob"], "festival"),
    ],
)
def test_a_bout_that_cannot_be_held_leaves_no_save(folder, given, words):
    result = call("play", *given)
    assert result.exit_code
    assert words in result.stderr
    assert not list(folder.glob("*.save"))


@pytest.mark.parametrize(
    "line",
    [
        *("enter Cy", "meet ann against bob", "withdraw ann", "secretly withdraw ann", "next ann"),
        *("pause", "standings", "bracket", "odds title", "odds round", "auto round"),
    ],
)
def test_what_needs_a_tournament_is_refused(game, line):
    with pytest.raises(Refused, match="needs a tournament, and this game is a single bout"):
        game.enter(line)


def test_help_lists_only_what_can_be_done(game):
    told = entered(game, "help")
    assert "disqualify" in told
    assert "withdraw" not in told


def test_the_result_is_corrected_without_the_bouts_number(game):
    assert entered(game, "5", "3").endswith("Ann wins, 5 to 3.\n")
    assert (game.winner, game.champion) == ("Ann", None)
    assert entered(game, "add bob points 2").endswith("A draw, 5 to 5.\n")
    entered(game, "winner bob")
    assert game.winner == "Bob"
    entered(game, "undo", "undo", "reroll bob", "6")
    assert game.winner == "Bob"
    entered(game, "redo")
    assert (game.finished, game.winner) == (False, None)
    assert entered(game, "2", "1").endswith("Ann wins, 2 to 1.\n")
    entered(game, "disqualify ann")
    assert game.winner == "Bob"


def test_odds_and_hints(game):
    assert "41.7%" in entered(game, "odds")
    duel = tourney.load(EXAMPLES / "matrix-joust.yaml").play_bout("Ann", "Bob", seed=1)
    assert "%" in entered(duel, "hint")


def test_a_secret_ruling_is_kept_from_the_players(game):
    entered(game, "secretly add bob points 10: a rigged table", "5", "3")
    assert game.report(Viewer.GM).text().endswith("Bob wins, 13 to 5.\n")
    assert game.report().text().endswith("Bob wins.\n")
    table = Table(game)
    shown = [game.render(each) for each in ("text", "json", "csv")]
    shown += [json.dumps(table.screen(viewer)["head"]) for viewer in ("Ann", Viewer.AUDIENCE)]
    assert not [each for each in shown if "rigged" in each or "13" in each]


def test_the_three_screens(game):
    table = Table(game)
    forms = {form["name"] for form in table.screen(Viewer.GM)["forms"]}
    assert "winner" in forms
    assert forms.isdisjoint({"enter", "meet", "withdraw", "pause", "odds title"})
    for player, face in (("Bob", "6"), ("Ann", "1")):
        (asked,) = questions(table.screen(player))
        assert "refusal" not in table.act(Action(asked["ticket"], face), player)
    for viewer in (Viewer.GM, Viewer.AUDIENCE, "Ann"):
        assert table.screen(viewer)["head"]["verdict"] == "Bob wins, 6 to 1."


def test_the_workbench_starts_one_between_those_who_are_picked():
    seats = [{"who": "Cy", "values": {}}, {"who": "Ann", "values": {"might": "2"}}]
    roster = json.dumps([["name"], ["Ann"], ["Bob"], ["Cy"]])
    page = Request(name="a.yaml", text=ARM_WRESTLING, roster=roster, seats=seats, file="duel")
    with tourney.resume(jobs.new_bout(page)["save"]) as game:
        assert game.players == ["Cy", "Ann"]
        assert entered(game, "1", "1").endswith("Ann wins, 3 to 1.\n")


@pytest.mark.parametrize("party", [("Ann", "Bob"), ("--roster", "party.csv")])
@pytest.mark.parametrize(
    ("dice", "verdict"), [("2\n4\n", "succeeds: it opens"), ("2\n3\n", "fails")]
)
def test_a_challenge_is_one_bout_of_the_whole_party(folder, party, dice, verdict):
    (folder / "party.csv").write_text("name,age\nAnn,30\nTim,9\nBob,40\n", "utf-8")
    told = piped(f"odds\n{dice}", "gate.yaml", *party)
    assert re.search(r"The party succeeds +37.5%", told)
    assert f"The party {verdict}.\nThe bout is over." in told
    assert not re.search("Ann against|Tim|wins", told)
    shown = data("show", "bout.save")
    schema("run").validate(shown)
    assert (shown["success"], shown["winner"]) == (verdict != "fails", None)


def test_rulings_and_screens_in_a_challenge():
    game = tourney.load("gate.yaml").play(["Ann", "Bob"], seed=1)
    assert re.search(r"The party succeeds +100%", entered(game, "modifier ann heave +4", "odds"))
    entered(game, "undo", "advantage ann", "1 1")
    assert game.success is None
    entered(game, "secretly add bob raised 4", "1")
    assert (game.success, game.view(Viewer.AUDIENCE)["success"]) == (True, True)
    entered(game, "undo", "undo", "1")
    assert game.success is False
    entered(game, "winner bob")
    screen = Table(game).screen(Viewer.AUDIENCE)
    assert screen["head"]["verdict"].startswith("The party succeeds")
    assert [side["name"] for side in screen[screen["bouts"][0]]["sides"]] == ["The party"]


def test_an_entrant_typed_with_the_gm_as_player_has_none():
    columns = tourney.load("arms.yaml")._ruleset.columns
    assert [typed_entrant(f"Ann:player={p}", columns, ()).player for p in ("GM", "Jo")] == [
        "",
        "Jo",
    ]


def test_one_who_is_put_out_of_a_bout_that_goes_on_is_not_said_to_be_in_it():
    game = tourney.load("skill-challenge").play_bout("Ann", "Bob", seed=1)
    game.enter("disqualify bob")
    with pytest.raises(tourney.Refused, match="Bob is out of a bout that is still going on"):
        game.enter("reinstate bob")
