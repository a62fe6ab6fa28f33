"""A label stands for the column that it names, and a refusal names the way out that works."""

import pytest

import tourney
from support.commands import call
from support.rule_problems import problems, problems_of, told

NAMING = """\
tourney: 1
contestant: {strength: 2, wits: 4}
counters: {points: 0}
tables: {worth: {0 to 3: 10, 4 or more: 20}}
bout:
  approach: {choose: [strength, wits], default: {prefer: highest approach}}
  %s
examples:
  it:
    given: {Ann: {strength: 5, wits: 1}, Bob: {strength: 1, wits: 3}}
    expect: {Ann: {approach: strength, %s}, Bob: {approach: wits}}
"""


@pytest.mark.parametrize(
    ("steps", "expected"),
    [
        ("x: {add: {points: approach}}", "points: 5"),
        ("x: {add: {points: worth(approach)}}", "points: 20"),
        ("x: {add: {points: approach if seat == 1 else 0}}", "points: 5"),
        ("x: {repeat: approach, steps: {y: {add: {points: 1}}}}", "points: 5"),
        ("x: {turns: lowest approach, steps: {y: {add: {points: foe.points + 1}}}}", "points: 2"),
        ("x: {say: Hm}\nwinner: lowest approach", "won: no, place: 2"),
        ("x: {set: {y: 0}}\n  z: {set: {y: approach}}", "y: 5"),
        ("x: {when: seat > 2, roll: d6, otherwise: approach}", "x: 5"),
        ("x: {choose: 0 to 9, default: approach}", "x: 5"),
        ("x: {assign: [a, b], from: [approach, 2], default: {prefer: highest b}}", "b: 5"),
        ("x: {roll: (approach)d6 if seat > 2 else approach}", "x: 5"),
    ],
)
def test_a_label_stands_for_its_column(steps, expected, tmp_path):
    text = NAMING % (steps, expected)
    if "worth(" not in steps:
        text = text.replace("tables:", "#")
    (path := tmp_path / "rules.yaml").write_text(text, encoding="utf-8")
    for command in ("test", "explain", "odds"):
        result = call(command, path)
        assert result.exit_code == 0, result.output


TEAMS = "teams: {size: 2}"
ROLL = "a: {roll: d6}"
STAGE = "options: {limit: 2} | tournament: |   cup: {format: knockout, %s}"


@pytest.mark.parametrize(
    ("steps", "top", "said"),
    [
        ("b: {roll: d6 if a else 0} | a: {say: Hi}", "", "a or took(a)"),
        ("a: {roll: 2d6, assign: [x, y]} | b: {roll: a}", "", "x or y"),
        (ROLL, "counters: {c: {start: 1 if seat == 1 else 0}}", "'start' cannot read 'seat'"),
        (ROLL, "counters: {c: {start: seat}}", "start_c: {set: {c: seat}}"),
        (ROLL, "counters: {c: {max: seat}}", "min or max cannot read 'seat'"),
        ("a: {roll: d6} | b: {when: a > foe.a, win: yes}", "seats: 1", "bout of one seat"),
        ("a: {add: {foe.points: 1}}", "seats: 1 | counters: {points: 0}", "bout of one seat"),
        ("a: {roll: d(limit)}", STAGE % "options: {limit=1}", "write limit: 1"),
        ("a: {roll: d(limit)}", STAGE % "options: limit=1", "write limit: 1"),
        ("a: {roll: d(limit)}", STAGE % "limit: 1", "move it under the stage's 'options:'"),
        ("slot: {choose: 1 to 2, allow: not any(allies.slot == slot)}", TEAMS, "turns: seat order"),
        (
            "a: {secret: until c, roll: d6} | b: {roll: d6 + sum(allies.a)} | c: {say: Hi}",
            TEAMS,
            "hidden from team-mates too",
        ),
        (
            "a: {secret: until c, roll: d6} | b: {say: Hi} | c: {roll: d6 + foe.a}",
            "",
            "secret: until b",
        ),
        ("a: {secret: until c, roll: d6} | c: {roll: d6 + foe.a}", "", "secret: yes"),
    ],
)
def test_the_way_out_is_named(steps, top, said):
    (problem,) = problems(steps, top)
    assert said in told(problem)


@pytest.mark.parametrize(
    ("steps", "top"),
    [
        ("a: {say: Hi} | b: {roll: d6 if a or took(a) else 0}", ""),
        ("a: {secret: until b, roll: d6} | b: {say: Hi} | c: {roll: d6 + foe.a}", ""),
        (
            "t: |   turns: seat order |   steps: |     slot: |       choose: 1 to 2"
            " |       allow: not any(allies.slot_taken == slot) |       set: {slot_taken: slot}",
            f"{TEAMS} | counters: {{slot_taken: 0}}",
        ),
    ],
)
def test_the_way_out_works(steps, top):
    assert not problems(steps, top)


def test_an_option_of_the_extended_rules_is_sent_under_options():
    text = "tourney: 1\nextends: joust\ntournament:\n  finals: {lance_limit: 1}"
    assert "under the stage's 'options:'" in problems_of(text)[0].hint


EXAMPLE = """\
tourney: 1
teams: {size: 2}
bout:
  cheer: {say: $name cheers for $team}
  side: {choose: [left, right]}
  pull: {roll: d6}
winner: highest pull
examples:
  it:
    given:
      Ann: {side: left, pull: 1}
      Bea: {pull: 2}
      Cal: {side: left, pull: 3}
      Dan: {side: left, pull: 4, team: Elm}
    expect: {Ann: {won: no}, Dan: {won: yes}}
"""


@pytest.fixture
def tested(tmp_path):
    (path := tmp_path / "rules.yaml").write_text(EXAMPLE, encoding="utf-8")
    assert not tourney.load(path).warnings
    return call("test", path).output


def test_teams_have_names_in_an_example(tested):
    assert "Bea cheers for Team Ann" in tested
    assert "Cal cheers for Elm" in tested


def test_one_missing_choice_is_one_error(tested):
    assert tested.count("error:") == 1
    assert "stops early: Bea has no choice for 'side'" in tested
