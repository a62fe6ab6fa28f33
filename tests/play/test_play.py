"""`tourney play` with piped input: dice, choices, commands and undo."""

import re
import shlex

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)

from support.commands import EXAMPLE_CONTESTS, ROOT, data, is_excerpt
from support.terminal_game import ONE, TWO, Evening, arguments, piped

COOKBOOK = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
RECIPES = {
    part.split("\n")[0]: re.search(r"```yaml\ntourney: 1\n(.*?)```", part, re.DOTALL)[1]
    for part in COOKBOOK.split("\n## ")[1:]
}
EXAMPLES = {path.stem: path for path in EXAMPLE_CONTESTS}
PAIRS = "extends: joust\nteams: {size: 2, fight: in pairs}\n"
CONTESTS = {name: name for name in ("joust", "foot", "joust-5e")} | EXAMPLES | RECIPES
CONTESTS["in pairs"] = PAIRS
LONG = ("joust-5e", "joust-5e-deadly", "race", "foot-next-round", "A reroll once a tournament")
THREE = RECIPES["To choose a target"].replace("2 to 6", "3")
FOUR = "name,player\nJob,Ann\nBetyn,Bo\nCol,\nDag,\n"


@pytest.mark.sweep(every=6)
@pytest.mark.parametrize(
    "name", [pytest.param(n, marks=pytest.mark.slow) if n in LONG else n for n in CONTESTS]
)
def test_enter_throughout_and_auto_all_give_the_bouts_of_run(name, tmp_path):
    size = {"melee": 6, "race": 12}.get(name, 4)
    given = arguments(tmp_path, CONTESTS[name], TWO, "--fill", size)
    expected = data("run", *given)
    for save, lines in (("enter", "\n" * 5000), ("auto", "\nauto all\n")):
        assert " is over" in piped(lines, *given, "--save", tmp_path / save)
        shown = data("show", tmp_path / save)
        assert {key: shown[key] for key in expected} == expected


@pytest.mark.parametrize("line", ["high in saddle", "High_In_Saddle", "5", "hi", "king", "sad"])
def test_a_choice_by_name_number_prefix_or_card(line):
    assert "Job Maneuver high in saddle" in Evening("joust-5e").type(line)


def test_dice_are_placed_by_face_by_size_or_by_number():
    for line in ("5,9,2", "3"):
        assert "Accuracy 5 Force 9 Horsemanship 2" in Evening("joust").type("9 2 5", line)
    for line in ("d12 d8 d10", "D12, d8, d10", "12 8 10"):
        evening = Evening("foot")
        assert "roll d12 >" in evening.type(line)


@pytest.mark.parametrize(("line", "chosen"), [("-1", -1), ("1", 1), ("+2", 2), ("0", 0)])
def test_a_number_is_chosen_as_itself(line, chosen):
    evening = Evening("bout:\n  bid: {choose: -2 to 2}\n  toss: {roll: d6}\n")
    assert "Choose from -2 to 2" in evening.opening
    assert "not one of the numbers" in evening.refusal("3")
    evening.type(line)
    assert [e.value for e in evening.events() if e.who == "Job"] == [chosen]


def test_a_target_is_chosen_by_name():
    evening = Evening(THREE, "name,player\nJob,Ann\nSer Betyn,\nSer Col,\n")
    assert "not one of the options" in evening.refusal("Job")
    assert "Job Target Ser Betyn" in evening.type("bet")


def test_the_gm_is_asked_to_rule_for_each_side_by_name():
    evening = Evening(RECIPES["A ruling from the GM"])
    asked = evening.opening + evening.type("3")
    assert all(f"GM, for {name}, boast [1] >" in asked for name in ("Job", "Betyn"))
    assert "Job Applause 9" in evening.type("3", "6")


def test_an_option_that_is_also_a_command_wins_unless_a_slash_comes_first():
    evening = Evening("bout:\n  act: {choose: [fight, undo]}\n  toss: {roll: d6}\n")
    assert "nothing to undo" in evening.refusal("/undo")
    assert "Job Act undo" in evening.type("undo")


@pytest.mark.parametrize(
    ("roll", "lines", "last_asked", "total"),
    [
        ("d20\n    advantage: yes", ["4 17"], "d20 twice, for advantage", 17),
        ("d20\n    disadvantage: yes", ["4", "17"], "d20 a second time, for disadvantage", 4),
        ("2d6!", ["6 6", "6 1", "2"], "d6 again", 21),
        ("2d6 + d4 - 1", ["3 5", "4"], "d4", 11),
        ("4d6kh3", ["1 6 2 5"], "4d6", 13),
    ],
)
def test_a_roll_asks_for_just_the_dice_that_it_needs(roll, lines, last_asked, total):
    evening = Evening(f"bout:\n  throw:\n    roll: {roll}\n  toss: {{roll: d6}}\n")
    assert f"roll {last_asked} >" in evening.type(*lines[:-1])
    assert f"Job Throw {total} " in evening.type(lines[-1])


@pytest.mark.parametrize(
    ("rules", "before", "line", "why"),
    [
        ("joust", [], "9 2", "That is 2 dice, and the roll takes 3."),
        ("joust", [], "9 2 11", "A d10 cannot show 11."),
        ("joust", [], "0 2 5", "If that is its highest face, it counts as 10."),
        ("joust", [], "9 -2 5", "Give the faces alone"),
        ("joust", [], ",", "Give the faces alone"),
        ("joust", [], "hint", "nothing to choose"),
        ("joust", ["9 2 5"], "9 9 2", "one each for accuracy, force and horsemanship"),
        ("joust", ["9 2 5"], "7", "numbered from 1 to 6"),
        ("joust-5e", [], "agresive", "Did you mean 'aggressive'?"),
        ("joust-5e", [], "t", "could be Ten or Two"),
        ("joust-5e", [], "bouts Jobb", "Did you mean 'Job'?"),
    ],
)
def test_a_wrong_entry_says_why_and_asks_again(rules, before, line, why):
    evening = Evening(rules)
    prompt = evening.type(*before)[-20:]
    assert why in evening.refusal(line)
    assert evening.shown.endswith(prompt)


def test_undo_goes_back_through_every_bout():
    evening, states = Evening("joust", ONE, "--fill", 3), []
    while evening.position.paused:
        states.append(evening.state())
        evening.type("")
    assert len(evening.bouts_of("Job")) > 1
    for state in reversed(states):
        assert "Undone: Job's" in evening.type("undo")
        assert evening.state() == state
    assert "nothing to undo" in evening.refusal("undo")


def test_undo_never_rerolls_the_other_side():
    evening = Evening("joust")
    evening.type("9 2 5", "")
    theirs = evening.rolls("Betyn", "charge")
    evening.type("undo", "undo", "6 7 8", "")
    assert evening.rolls("Job", "charge") == [(6, 7, 8)]
    assert evening.rolls("Betyn", "charge") == theirs


GUESS = """bout:
  look: {roll: d2, secret: until hand, when: is_player}
  hand: {secret: yes, choose: [left, right], peek: is_player and look == 2}
winner: (hand == foe.hand) == is_player
"""


@pytest.mark.parametrize("roster", [ONE, "name,player\nBetyn,\nJob,Ann\n"])
def test_a_hint_in_either_seat_uses_a_read_and_only_a_read(roster):
    evening = Evening(f"{GUESS}tournament:\n  final: {{format: knockout}}\n", roster)
    assert re.search(r"left 50.0%.*right 50.0%|right 50.0%.*left 50.0%", evening.type("1", "hint"))
    seen = re.search(r"Betyn has chosen (\w+)", evening.type("undo", "2"))[1]
    assert f"Take it {seen} 100%" in evening.type("hint")


@pytest.mark.parametrize(
    "rules",
    [
        "joust-5e",
        "bout:\n  idle: {set: {unused: 3}}\n  hand: {choose: [low, high]}\nwinner: hand == high\n",
    ],
)
def test_a_hint_is_given_where_the_bout_holds_values_that_the_solver_has_no_use_for(rules):
    assert "Take it" in Evening(rules).type("hint")


def test_a_hint_says_when_the_rules_cannot_be_solved():
    evening = Evening(THREE, ONE, "--fill", 3)
    assert "two" in evening.refusal("hint")


def test_odds_begin_as_those_of_the_command_and_follow_the_bout():
    evening = Evening("joust")
    chance = data("odds", "joust", "Job:str=10", "Betyn:str=10")["win"]["Job"]
    assert f"Job wins {chance:.1%}" in evening.type("odds")
    assert "Job wins 0%" not in evening.type("odds")
    evening = Evening("counters: {points: 0}\nbout:\n  toss: {roll: d2, add: {points: toss}}\n")
    assert "Job wins 25.0%" in evening.type("odds")
    assert "Job wins 75.0%" in evening.type("add Job points 1", "odds")


def test_standings_bouts_and_the_bracket_of_a_round():
    evening = Evening("joust", ONE, "--fill", 4)
    evening.type("set Job points 7", "winner Job")
    assert re.search(r"\d Job 7 1-0-0", evening.type("standings"))
    assert re.match(r"2 Job beats .* 4 now, Round 2: ", evening.type("bouts job"))
    assert "Round 1" in evening.type("bouts")
    assert "Round 1" not in evening.type("bracket")


def test_unfinished_pools_each_have_their_table():
    evening = Evening(EXAMPLES["joust-one-evening"], ONE, "--fill", 7)
    assert re.search("Pool A.*Pool B", evening.type("standings"))
    early = {name: line.pool for name, line in evening.standings().items()}
    evening.type("auto all")
    assert early == {name: line.pool for name, line in evening.standings().items()}


def test_an_unfinished_knockout_is_drawn():
    evening = Evening("joust-5e", ONE, "--fill", 7)
    assert evening.position.coming[0].title == "Semi-final"
    drawn = evening.type("bracket")
    assert (drawn.count("Quarter-final"), drawn.count("Semi-final")) == (3, 2)
    assert re.search(r"1 Job bye.*│ 1 Job │", drawn)


@pytest.mark.parametrize("before", [[], ["20", "1"]], ids=["at a roll", "after a read"])
def test_yielding_ends_the_bout_at_once(before):
    evening = Evening("joust-5e", ONE, "--set", "reading=yes")
    assert "Betyn beats Job (Job: yielded)" in evening.type(*before, "yield: enough")


def test_auto_plays_one_bout_and_auto_all_keeps_the_bouts_numbers():
    evening = Evening("joust", FOUR, "--fill", 6)
    evening.type("auto")
    assert evening.position.paused
    assert len({**evening.bouts_of("Job"), **evening.bouts_of("Betyn")}) == 1
    evening.type("auto", "auto")
    so_far = evening.state()[0]
    evening.type("auto all")
    assert evening.state()[0][: len(so_far)] == so_far


def test_the_manuals_sample_is_what_is_printed(tmp_path, monkeypatch):
    page = (ROOT / "docs" / "game-night.md").read_text(encoding="utf-8")
    command, shown = re.search(r"```console\n\$ tourney play (.*?)\n(.*?)```", page, re.S).groups()
    typed = re.findall(r"^\S[^>\n]* >(?: (.*))?$", shown, re.MULTILINE)
    (tmp_path / "knights.csv").write_text(re.search(r"```csv\n(.*?)```", page, re.S)[1])
    monkeypatch.chdir(tmp_path)
    printed = piped("\n".join(typed) + "\n", *shlex.split(command))
    assert is_excerpt(shown, printed), printed


NAMES = st.sampled_from(["Job", "Betyn", "Col", "Dag"])
WHERE = st.sampled_from(["", "", " in 1", " in 2", " in 4"])
THINGS = st.sampled_from(["points", "fouls", "str", "force", "ac", "attack", "left_eye_lost"])
AMOUNTS = st.sampled_from(
    ["1", "-3", "18", "0", "1/3", "yes", "999999999999", "1e400", "+d4", "-2d6"]
)
VERBS = st.sampled_from(["winner", "disqualify", "withdraw", "reinstate", "reroll", "yield"])
ANSWERS = st.sampled_from(["", "", "", "1", "2", "20", "9 2 5", "1 1 1", "4 17", "auto"])
RULINGS = st.one_of(
    st.builds("{} {}{}: why".format, VERBS, NAMES, WHERE),
    st.builds(
        "{} {} {} {}{}".format, st.sampled_from(["set", "add"]), NAMES, THINGS, AMOUNTS, WHERE
    ),
    st.builds("modifier {} {}".format, st.just("") | THINGS | NAMES, AMOUNTS),
    st.builds("meet {} against {}".format, NAMES, NAMES),
    st.sampled_from(["redo 1", "redo 2", "redo 3", "reroll", "yield", "auto all"]),
    st.builds("{} {}".format, st.sampled_from(["advantage", "disadvantage"]), NAMES),
    st.builds(
        "set {} {}".format, NAMES, st.sampled_from(["player Cy", "player none", "tactic random"])
    ),
    st.sampled_from(["enter Late", 'enter "Eda:player=Em"', 'enter "U:team=X" "V:team=X"']),
)
STAGING = st.one_of(
    st.builds(
        "{} {}".format, st.sampled_from(["pause", "next", "ask", "auto", "auto dice"]), NAMES
    ),
    st.builds("orders {} {}".format, NAMES, st.sampled_from(["random, random", "braced", "none"])),
    st.sampled_from(
        ["pause", "pause off", "watch", "skip", "again", "auto round", "auto dice all"]
    ),
)
WORDS = st.sampled_from(
    [
        "set",
        "add",
        "modifier",
        "meet",
        "redo",
        "in",
        "against",
        "Job",
        "points",
        ":",
        "1",
        "²",
        "/",
        "-",
        "#",
    ]
)
NOISE = st.one_of(
    st.text(max_size=8),
    st.lists(WORDS | VERBS, max_size=5).map(" ".join),
    st.sampled_from(["bracket", "standings", "bouts", "help", "9" * 5000]),
)
ONE_STAGE = "extends: joust\nremove: [tournament]\ntournament:\n  only: {format: %s}\n"
GAMES = [
    ("joust", FOUR),
    ("foot", FOUR),
    ("joust-5e", FOUR, "--fill", 6, "--set", "reading=yes"),
    (PAIRS, FOUR, "--fill", 6),
    (EXAMPLES["melee"], FOUR, "--fill", 6),
    (EXAMPLES["race"], FOUR, "--fill", 12),
    (EXAMPLES["joust-aftermath"], FOUR),
    (EXAMPLES["joust-one-evening"], FOUR, "--fill", 7),
    (ONE_STAGE % "swiss", FOUR, "--fill", 5),
    (ONE_STAGE % "winner stays on", FOUR, "--pause"),
    (EXAMPLES["joust-one-evening"], FOUR, "--fill", 6, "--pause"),
    (ROOT / "examples" / "festival.yaml", FOUR, "--fill", 6),
    (ONE_STAGE % "double elimination", FOUR, "--fill", 5),
]


class GameNight(RuleBasedStateMachine):
    @initialize(game=st.sampled_from(GAMES))
    def begin(self, game):
        self.evening, self.earlier = Evening(*game), []

    @rule(
        lines=st.lists(
            ANSWERS | RULINGS | RULINGS.map("secretly {}".format) | STAGING | NOISE,
            min_size=1,
            max_size=4,
        )
    )
    def type(self, lines):
        for line in lines:
            before, count = self.evening.state(), len(self.evening.journal.entries)
            self.evening.type(line)
            if len(self.evening.journal.entries) > count:
                self.earlier.append(before)
            else:
                assert self.evening.state() == before

    @rule(line=STAGING.filter(lambda line: not line.startswith("orders")))
    def staging_changes_no_finished_bout(self, line):
        before = self.evening.results() if not self.evening.position.festival else {}
        self.type([line])
        assert before.items() <= self.evening.results().items()

    @rule()
    def report(self):
        assert "why" not in self.evening.game.report().text() or any(
            entry.note and not entry.secret for entry in self.evening.journal.entries
        )

    @precondition(lambda self: self.earlier)
    @rule()
    def undo(self):
        self.evening.type("undo")
        assert self.evening.state() == self.earlier.pop()

    @rule()
    def resume(self):
        live = self.evening.state()
        self.evening.resume()
        assert self.evening.state() == live


@pytest.mark.parametrize("games", [2, pytest.param(25, marks=pytest.mark.slow)])
def test_any_game_night(games):
    run_state_machine_as_test(
        GameNight, settings=settings(max_examples=games, stateful_step_count=12)
    )
