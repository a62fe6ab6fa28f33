"""A stage's own options, from the rule file to the table."""

import pytest

import tourney
from support.commands import call, data, printed, schema

GAME = """\
tourney: 1
options:
  prize: {default: 1, range: 0 to 99}
  spare: 0
counters: {points: 0}
bout:
  score: {add: {points: prize * seat + spare}}
tournament:
  early: {format: round robin, advance: 2, options: {prize: 5}}
  late: {format: knockout}
"""
# Which door is worth more depends on the stage, and so does best play.
DOORS = """\
tourney: 1
options: {left_pays: 0}
counters: {points: 0}
bout:
  door: {choose: [left, right]}
  luck: {roll: d2}
  score: {add: {points: luck + (left_pays if door == left else 5)}}
tournament:
  early: {format: round robin, options: {left_pays: 9}}
  late: {format: knockout}
"""


@pytest.fixture
def write(tmp_path):
    def write(text, name="rules.yaml"):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def scores(result):
    return [{max(b["points"].values()) for b in stage["bouts"]} for stage in result["stages"]]


def problems(path, *more):
    return " ".join(call("check", path, *more).output.split())


def test_they_hold_for_that_stage_only(write):
    result = data("run", write(GAME), "--fill", 4, "--seed", 1)
    schema("run").validate(result)
    assert scores(result) == [{10}, {2}]
    assert [stage["options"]["prize"] for stage in result["stages"]] == [5, 1]
    assert max(data("bout", write(GAME), "A", "B")["points"].values()) == 2


def test_the_heading_says_which_differ(write):
    text = printed("run", write(GAME), "--fill", 4, "--seed", 1)
    assert "bouts, with prize set to 5\n" in text
    assert "Late: knockout, 1 bout\n" in text


def test_set_holds_in_every_stage(write):
    assert scores(data("run", write(GAME), "--fill", 4, "--set", "prize=3")) == [{6}, {6}]
    assert scores(data("run", write(GAME), "--fill", 4, "--set", "spare=1")) == [{11}, {3}]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ("tournament: {early: {options: {spare: 1}}}", [{11}, {2}]),
        ("tournament: {early: {options: {prize: 7}}}", [{14}, {2}]),
        ("tournament: {early: {options: {remove: prize}}}", [{2}, {2}]),
        ("tournament: {early: {remove: options}}", [{2}, {2}]),
        ("options: {prize: 3}", [{10}, {6}]),
    ],
)
def test_a_house_rule_changes_them_one_by_one(write, change, expected):
    write(GAME)
    house = write(f"tourney: 1\nextends: rules.yaml\n{change}\n", "house.yaml")
    assert scores(data("run", house, "--fill", 4)) == expected


def test_they_reach_the_stages_own_settings_and_no_others(write):
    text = GAME.replace("advance: 2", "advance: prize").replace("ut}", "ut, deciders: 1 - prize}")
    early, _ = data("run", write(text), "--fill", 6)["stages"]
    assert sum(line["advanced"] for line in early["standings"]) == 5


@pytest.mark.parametrize(
    ("setting", "more", "message"),
    [
        ("prise: 5", "", "no option called 'prise'"),
        ("prize: 100", "", "prize must be 0 to 99, not 100"),
        ("prize: [1, 2]", "", "holds one value"),
        ("prize: spare - 1", "", "prize must be 0 to 99, not -1"),
        ("spare: 1", "teams: {size: 2 + spare}", "change the size of a team"),
        ("spare: 1", "contestant: {age: {default: 1, npc: d6 + spare}}", "bears on who enters"),
        ("spare: 1", "requirements: {fit: {need: spare < 9, otherwise: no}}", "who enters"),
        ("spare: 1", "afterwards: {x: {roll: d6 / (1 - spare)}}", "with the options of 'early'"),
    ],
)
def test_a_bad_one_is_an_error_at_the_stage(write, setting, more, message):
    path = write(GAME.replace("prize: 5", setting) + more)
    assert call("check", path).exit_code == call("run", path).exit_code == 1
    assert "rules.yaml:9:" in problems(path)
    assert message in problems(path)


def test_one_can_be_worked_out_from_another_which_set_then_turns(write):
    path = write(GAME.replace("prize: 5", "prize: 5 + spare"))
    assert scores(data("run", path, "--fill", 4, "--set", "spare=1")) == [{13}, {3}]


def test_one_that_only_the_ceremony_reads_is_warned_of(write):
    text = GAME.replace(" + spare", "") + "ceremony: {purse: {roll: d6 + spare}}"
    assert "no problems" in problems(write(text))
    assert "keeps the file's own 'spare'" in problems(write(text.replace("prize: 5", "spare: 5")))


def test_a_step_that_only_one_stage_can_reach_is_not_dead(write):
    text = GAME + "afterwards:\n  luck: {roll: d6}\n  rare: {when: luck + prize > 9, say: hurrah}\n"
    assert "never-happens" not in problems(write(text))
    assert "never-happens" in problems(write(text.replace("prize: 5", "prize: 2")))


CARRIED = """\
tourney: 1
options:
  motto: {default: usual}
  purse: 0
  lasting: yes
counters:
  cry: {start: '"none"', carry: yes}
  coins: {start: purse, carry: lasting}
bout:
  shout: {say: $name cries $cry with $coins, set: {before: cry}}
  learn: {set: {cry: motto}, add: {coins: 1}}
winner: highest seat
tournament:
  one: {format: knockout, options: {motto: onward, purse: 10}}
  two: {format: knockout, options: {motto: hold fast, lasting: no}}
  three: {format: knockout}
"""


@pytest.mark.parametrize("live", [False, True])
def test_counters_carry_from_stage_to_stage(write, live):
    rules = tourney.load(write(CARRIED))
    result = (rules.play if live else rules.run)(["A", "B"], seed=1).data()
    events = [event for stage in result["stages"] for event in stage["bouts"][0]["events"]]
    assert [event["text"] for event in events if event.get("text", "").startswith("A cries")] == [
        "A cries none with 10",
        "A cries onward with 0",
        "A cries hold fast with 11",
    ]
    assert result["entrants"][0]["carried"] == {"cry": "usual", "coins": 12}


def test_best_play_follows_the_stage(write):
    rules = tourney.load(write(DOORS))
    result = rules.run([rules.entrant(name, tactic="best") for name in "AB"], seed=1).data()
    doors = [
        {e["value"] for bout in stage["bouts"] for e in bout["events"] if e.get("what") == "door"}
        for stage in result["stages"]
    ]
    assert doors == [{"left"}, {"right"}]


def test_simulated_tournaments_follow_the_stage(write):
    text = """\
tourney: 1
options: {sign: 1}
contestant: {size: 0}
bout: {luck: {roll: d2}}
winner: [highest sign * size, highest luck]
tournament:
  early: {format: round robin, advance: 2, options: {sign: -1}}
  late: {format: knockout}
"""
    rules = tourney.load(write(text))
    field = [
        rules.entrant(name, size=size) for name, size in zip("ABCD", (1, 2, 3, 9), strict=True)
    ]
    result = rules.simulate(entrants=field, runs=200, seed=1).data()
    assert result["cut"] == {"A": 1, "B": 1, "C": 0, "D": 0}
    assert result["champion"]["B"] == 1


def test_a_live_game_follows_the_stage(write, tmp_path):
    rules, save = tourney.load(write(DOORS)), tmp_path / "game.save"
    with rules.play([rules.entrant("A", player="Pat"), "B"], seed=1, save=save) as game:
        assert "with left pays set to 9" in game.news().text()
        hints = [game.enter("hint").text()]
        game.enter("left")
        assert "A wins" in game.enter("odds").text()
        told = game.enter("2").text()
        assert "+11" in told
        while game.view()["under_way"]["stage"] == "early":
            game.enter("winner A")
        hints.append(game.enter("hint").text())
        assert [hint.index("left") < hint.index("right") for hint in hints] == [True, False]
        game.enter("reroll A in 1")
        game.enter("1")
        played = game.data()
    assert played["stages"][0]["bouts"][0]["points"]["A"] == 10
    with tourney.resume(save) as game:
        assert game.data() == played


def test_the_handout_gives_each_stage_its_own(write):
    text = " ".join(printed("explain", write(GAME)).split())
    assert "Prize is 5" in text[text.index("Early:") : text.index("Late:")]


def test_the_odds_of_a_bout_name_each_stage_that_they_are_not_for(tmp_path):
    stages = "tournament: {lists: {options: {lance_limit: 1}}}"
    (path := tmp_path / "short.yaml").write_text(f"tourney: 1\nextends: joust-5e\n{stages}\n")
    told = "These figures are not for Lists, which is fought with lance limit set to 1."
    assert told in tourney.load(path).odds("A", "B").text()
    assert "not for" not in tourney.load(path, {"lance_limit": 1}).odds("A", "B").text()
