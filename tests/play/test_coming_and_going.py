"""Leaving a festival or joining it late, and how long the rest of a game will take."""

import re

import pytest

import tourney
from support.screens import GM, answer, command, do, submit, table_for

CONTEST = """tourney: 1
name: {name}
contestant:
  might: 1
counters:
  points: 0
bout:
  throw: {{roll: d100}}
  again: {{roll: d100}}
  score: {{add: {{points: throw * 100 + again}}}}
tournament:
  final: {{format: knockout}}
"""
FOUR = {"Ann": "Maya", "Bo": "Tom", "Cy": "Priya", "Di": "Jonas"}


@pytest.fixture
def folder(tmp_path):
    more = {
        "Ring": "",
        "Stone": "requirements: {light: {need: might < 5, otherwise: is too strong}}\n",
        "Rope": "teams: {size: 2, fight: in pairs}\n",
    }
    for name, text in more.items():
        (tmp_path / f"{name}.yaml").write_text(CONTEST.format(name=name) + text, "utf-8")
    listed = "".join(f"  {name.lower()}: {{rules: {name}.yaml}}\n" for name in more)
    (tmp_path / "fair.yaml").write_text(f"tourney: 1\nname: Fair\ncontests:\n{listed}", "utf-8")
    return tmp_path


@pytest.fixture
def fair(folder):
    return table_for(folder / "fair.yaml", FOUR)


def asked_in(table):
    """Plays to the end. For each contest, who was asked for anything."""
    found = {}
    while paused := table.game._position.paused:
        found.setdefault(table.game._position.contest.name, set()).add(paused.wanted.blank.who)
        answer(table, FOUR.get(paused.wanted.blank.who, "Lee"))
    return found


def test_the_gm_is_asked_which_contests_and_nothing_is_entered_until_then(fair):
    question = "Withdraw Ann from this contest only, or from Stone and Rope too?"
    assert submit(fair, "withdraw", who="Ann") == {"refusal": question}
    assert not fair.game._journal.entries


def test_a_typed_line_need_not_say_which_contests_and_its_receipt_does(fair):
    assert "Rope" in command(fair, 'enter "Eve:player=Lee"')["said"]
    assert not fair.game._journal.entries[-1].one_contest
    assert "Ann is still in Stone and Rope." in command(fair, "withdraw ann")["said"]


@pytest.mark.parametrize(
    ("which", "said", "later"),
    [("this", "Ann is still in Stone and Rope.", True), ("all", "out of Stone and Rope.", False)],
)
def test_no_later_contest_waits_for_one_who_has_left_them_all(fair, which, said, later):
    assert said in submit(fair, "withdraw", who="Ann", which=which)["said"]
    found = asked_in(fair)
    assert ["Ann" in found[name] for name in ("ring", "stone", "rope")] == [False, later, later]
    assert len(found["rope"]) == (4 if later else 2)


def test_one_who_is_beaten_can_go_home_keeps_their_place_and_can_come_back(fair, folder):
    command(fair, "auto round")
    beaten = min(FOUR.keys() - set(fair.game._position.paused.seating.names))
    assert "out of Stone and Rope" in command(fair, f"withdraw {beaten} from all: tired")["said"]
    command(fair, "auto round")
    position = fair.game._position
    assert beaten not in position.game.names
    assert next(iter(position.whole.places.values()))[beaten] == 3
    for line in ("undo", f"reinstate {beaten}", "auto round"):
        assert "refusal" not in command(fair, line)
    assert beaten in fair.game._position.game.names


def test_they_keep_their_place_even_if_their_round_is_still_going_on(fair):
    for line in ("winner ann", "withdraw di from all", "auto round", "auto round"):
        assert "refusal" not in command(fair, line)
    position = fair.game._position
    assert "Di" not in position.game.names
    assert next(iter(position.whole.places.values()))["Di"] == 3


@pytest.mark.slow
def test_it_is_saved(folder):
    rules, save = tourney.load(folder / "fair.yaml"), folder / "fair.save"
    with rules.play([rules.entrant(n, player=p) for n, p in FOUR.items()], save=save) as game:
        for line in ('enter "Eve:player=Lee" for this: late', "withdraw ann from all", "auto all"):
            game.enter(line)
        played = game.data()
        assert game._position.earlier[1].game.names == ["Bo", "Cy", "Di"]
    with tourney.resume(save) as again:
        assert again.data() == played


@pytest.mark.parametrize(
    ("more", "which", "stone", "rope"),
    [
        ("", "all", "Eve is in Stone too.", "Eve is not in Rope: with them, "),
        (
            "might=9",
            "all",
            "Eve is not in Stone: Eve is too strong.",
            "Eve is not in Rope: with them, ",
        ),
        ("", "this", "Eve is not in Stone: they entered this contest only.", "not in Rope: they"),
    ],
)
def test_a_latecomers_receipt_has_each_contest_and_why(fair, more, which, stone, rope):
    said = submit(fair, "enter", name0="Eve", player0="Lee", more0=more, which=which)["said"]
    assert (stone in said, rope in said) == (True, True), said
    command(fair, "auto all")
    ring, second = fair.game._position.earlier
    assert ("Eve" in ring.game.names, "Eve" in second.game.names) == (True, "is in" in stone)


def test_a_lone_contest_asks_no_such_thing(folder):
    table = table_for(folder / "Ring.yaml", FOUR)
    form = next(form for form in table.screen(GM)["forms"] if form["name"] == "withdraw")
    assert [blank["name"] for blank in form["blanks"]] == ["who", "note"]
    assert "said" in submit(table, "withdraw", who="Ann")


def left(table):
    told = do(table, report="length")["html"]
    return tuple(map(int, re.search(r"(\d+) bouts? to go.* (\d+) more answer", told).groups()))


def test_the_time_left_counts_only_what_is_still_to_be_asked(folder):
    table = table_for(folder / "Ring.yaml", FOUR)
    assert left(table) == (3, 12)
    command(table, "auto round")
    assert (left(table), table.screen(GM)["head"]["round"]) == ((1, 4), "Final")
    one, other = table.game._position.paused.seating.names
    answer(table, FOUR[one])
    answer(table, FOUR[other])
    assert left(table) == (1, 2)
    command(table, f"auto {one}")
    assert left(table) == (1, 1)
    assert "About 1 bout to go. Expect about 1 more answer" in table.game.enter("time").text()
    command(table, "auto all")
    assert "Every bout is over." in table.game.enter("time").text()


def test_it_counts_a_festivals_later_contests(fair):
    assert left(fair) == (7, 32)
    command(fair, "auto round")
    command(fair, "auto round")
    assert left(fair) == (4, 20)
