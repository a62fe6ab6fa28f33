"""What a player is told while they are in no bout, checked against what then happens."""

import re
from itertools import count
from random import Random

import pytest

import tourney
from support.table_server import questions
from tourney import Viewer
from tourney.api.table import Action, Table

GM = Viewer.GM
TOSS = "name: Toss\nbout:\n  toss: {roll: d1000}\nwinner: [highest toss]\n"
NAMES = "Ann", "Bo", "Cy", "Di", "Ed", "Flo", "Gus", "Hal"


def table_of(folder, text, players, **more):
    (file := folder / "house.yaml").write_text(f"tourney: 1\n{text}", "utf-8")
    rules = tourney.load(file)
    return Table(rules.play([rules.entrant(n, player=n) for n in NAMES[:players]], seed=1), **more)


def staged(*stages, seats=2):
    listed = "".join(f"  part{n}: {{{stage}}}\n" for n, stage in enumerate(stages, 1))
    return f"{TOSS}seats: {seats}\ntournament:\n{listed}"


def told(table, player):
    return " ".join(table.screen(player)["why idle"])


def toss(table, **faces):
    for player, face in faces.items():
        ticket = questions(table.screen(player))[0]["ticket"]
        assert "refusal" not in table.act(Action(ticket, str(face)), player)


def rule(table, line):
    reply = table.act(Action(table.screen(GM)["strict"], line), GM)
    assert "refusal" not in reply, reply


def test_a_knockout_from_the_bye_to_the_title(tmp_path):
    table = table_of(tmp_path, staged("format: knockout"), 6)
    assert told(table, "Ann") == (
        "Ann has a bye, and next meets Di or Ed. This round has 2 bouts still to finish."
    )
    assert told(table, "Di") == ""
    toss(table, Di=9, Ed=1)
    assert told(table, "Ed") == "Ed is knocked out, and is placed joint 5th."
    assert told(table, "Di").startswith("Di has won, and next meets Ann. This round has 1 bout ")
    rule(table, "undo")
    assert told(table, "Ed") == ""
    toss(table, Ed=1, Cy=9, Flo=1, Ann=9, Di=1, Bo=9)
    toss(table, Cy=1, Ann=9, Bo=1)
    assert told(table, "Ann") == "The tournament is over. Ann is the champion."
    assert told(table, "Bo") == "The tournament is over. Bo is placed 2nd."


@pytest.mark.parametrize(
    ("verb", "word"), [("disqualify", "disqualified"), ("withdraw", "withdrawn")]
)
def test_one_who_is_ruled_out_between_bouts_is_told_at_once(tmp_path, verb, word):
    table = table_of(tmp_path, staged("format: knockout"), 3)
    rule(table, f"{verb} Ann")
    assert told(table, "Ann") == f"Ann is {word}, and takes no further part in Toss."
    rule(table, "reinstate Ann")
    assert told(table, "Ann").startswith("Ann has a bye")
    rule(table, f"{verb} Ann")
    assert word in told(table, "Ann")


def test_nobody_is_told_ahead_of_the_room(tmp_path):
    now = [0.0]
    table = table_of(tmp_path, staged("format: knockout"), 4, clock=lambda: now[0])
    with table.room.watched_by(Viewer.AUDIENCE):
        toss(table, Ann=9, Di=1)
        early = 0
        while "Ann" not in table.screen("Di")[table.screen("Di")["bouts"][0]]["verdict"]:
            assert told(table, "Di") == told(table, "Ann") == ""
            now[0], early = now[0] + 0.5, early + 1
        assert early
        assert "knocked out" in told(table, "Di")


def test_a_festival_says_what_is_still_to_come(tmp_path):
    for name in ("Morning", "Noon", "Night"):
        text = staged("format: knockout").replace("Toss", name)
        (tmp_path / f"{name}.yaml").write_text(f"tourney: 1\n{text}")
    (tmp_path / "fair.yaml").write_text(
        "tourney: 1\nname: Fair\nplace_points: {1: 3}\ncontests:\n"
        "  morning: {rules: Morning.yaml, entrants: early}\n"
        "  noon: {rules: Noon.yaml, entrants: early}\n  night: {rules: Night.yaml}\n"
    )
    rows = "".join(f"{n},{n},{'no' if n == 'Ed' else 'yes'}\n" for n in NAMES[:5])
    (tmp_path / "all.csv").write_text(f"name,player,early\n{rows}")
    rules = tourney.load(tmp_path / "fair.yaml")
    table = Table(rules.play(rules.roster(tmp_path / "all.csv"), seed=1))
    assert told(table, "Ed") == "Ed is not entered for Morning. Still to come for Ed: Night."
    toss(table, Ann=9, Di=1)
    assert told(table, "Di").endswith("joint 3rd. Still to come for Di: Noon.")
    rule(table, "auto all")
    assert re.fullmatch(r"The festival is over\. Ed is .*(overall|champion)\.", told(table, "Ed"))


def test_no_later_contest_is_promised_to_one_who_has_left_them_all(tmp_path):
    (tmp_path / "duel.yaml").write_text(f"tourney: 1\n{staged('format: knockout')}")
    heats = staged("format: knockout", seats=4).replace("Toss", "Race").replace("knockout", "heats")
    (tmp_path / "race.yaml").write_text(f"tourney: 1\n{heats}")
    (tmp_path / "fair.yaml").write_text(
        "tourney: 1\nname: Fair\nplace_points: {1: 3}\ncontests:\n"
        "  duel: {rules: duel.yaml}\n  race: {rules: race.yaml}\n"
    )
    (tmp_path / "all.csv").write_text("name,player\n" + "".join(f"{n},{n}\n" for n in NAMES[:4]))
    rules = tourney.load(tmp_path / "fair.yaml")
    table = Table(rules.play(rules.roster(tmp_path / "all.csv"), seed=1))
    toss(table, Ann=9, Di=1)
    assert told(table, "Di").endswith("Still to come for Di: Race.")
    rule(table, "withdraw di from all")
    assert told(table, "Di").endswith("Di is in no later contest.")


def test_a_single_bout_has_no_next(tmp_path):
    (file := tmp_path / "toss.yaml").write_text(f"tourney: 1\n{TOSS}")
    table = Table(tourney.load(file).play_bout("Ann", "Bo"))
    toss(table, Ann=9, Bo=1)
    assert told(table, "Bo") == "The bout is over."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "players", "expected"),
    [
        (staged("format: knockout, third_place: yes"), 7, "third place"),
        (staged("format: knockout, best_of: 3"), 4, "again"),
        (staged("format: knockout, advance: 4", "format: knockout"), 7, "out after Part1"),
        (staged("format: knockout", "format: knockout"), 4, "next stage"),
        (staged("format: double elimination"), 8, "losers’ bracket"),
        (staged("format: double elimination"), 5, "bye"),
        (staged("format: double elimination, advance: 4", "format: knockout"), 8, "out after"),
        (staged("format: round robin, advance: 2", "format: knockout"), 5, "bye"),
        (staged("format: swiss, rounds: 2"), 5, "bye"),
        (staged("format: pools, size: 3, advance: 1", "format: knockout"), 6, "no bout"),
        (staged("format: heats, size: 4", seats="2 to 4"), 8, "goes through"),
        (staged("format: winner stays on"), 4, "one at a time"),
    ],
    ids=count(),
)
def test_whatever_a_player_is_told_comes_true(tmp_path, text, players, expected):
    table, random, said = table_of(tmp_path, text, players), Random(2), []
    while not table.game.finished:
        fought = {bout.fixture for bout in table.game._position.bouts}
        said += [(name, told(table, name), fought) for name in NAMES[:players]]
        screen = table.screen(GM)
        card = random.choice([screen[id] for id in screen["bouts"] if not screen[id]["over"]])
        for question in card["questions"]:
            table.act(Action(question["ticket"]), GM)
    end = table.game._position
    places = {place.name: place.rank for place in end.record.outcome.places}
    assert any(expected in words for _, words, _ in said)
    for name, words, fought in said:
        fixtures = (bout.fixture for bout in end.bouts if bout.fixture not in fought)
        later = [each for each in fixtures if name in each.contestants]
        if re.search("knocked out|is out", words):
            assert not later, words
        elif re.search("goes on|goes through|again|next meets|^$", words):
            assert later, words
        if placed := re.search(r"placed (joint )?(\d+)", words):
            assert places[name] == int(placed[2]), words
            assert bool(placed[1]) == ([*places.values()].count(places[name]) > 1), words
        if meets := re.search(r"meets (\w+)(?: or (\w+))?", words):
            assert set(later[0].contestants) & set(meets.groups()), words


@pytest.mark.parametrize("stage", ["final", "finals", "the_final"])
def test_a_stage_that_is_named_for_its_round_is_not_named_twice(tmp_path, stage):
    table = table_of(tmp_path, f"{TOSS}tournament: {{{stage}: {{format: knockout}}}}\n", 2)
    assert table.screen(GM)["head"]["round"] == "Final"


def test_one_who_left_a_festival_is_told_so_while_their_team_plays_on(tmp_path):
    (tmp_path / "one.yaml").write_text(f"tourney: 1\n{TOSS}")
    pairs = TOSS.replace("Toss", "Pairs") + "teams: {size: 2, fight: together}\n"
    (tmp_path / "two.yaml").write_text(f"tourney: 1\n{pairs}")
    table = table_of(tmp_path, "contests: {one: one.yaml, two: two.yaml}\n", 4)
    toss(table, Ann=9, Di=1, Bo=9, Cy=1)
    rule(table, "withdraw Ann from all")
    assert told(table, "Ann") == (
        "Ann is withdrawn, and takes no further part in Pairs. Ann is in no later contest."
    )
