"""The practice bout and the handout, as a player's page is sent them."""

import json
import re
from html import unescape
from random import Random

import pytest

import tourney
from support.commands import ROOT
from support.table_server import any_answer, questions
from tourney import Refused, Viewer
from tourney.api.table import Action, Table, practice

GM, ROOM = Viewer.GM, Viewer.AUDIENCE
FENCING = """tourney: 1
name: Fencing
options:
  passes: {default: 2}
contestant:
  tactic: bold
  skill: {default: 1}
counters:
  points: {start: 0}
  cuts: {carry: yes}
tactics:
  bold: {guard: high}
  sly: {guard: low}
bout:
  pass:
    repeat: passes
    steps:
      guard: {choose: [high, low], secret: yes}
      blow: {roll: d1000 + skill}
      hit: {add: {points: blow, cuts: 1}, say: $name strikes}
winner: [highest points]
tournament:
  first: {format: knockout, advance: 2}
  last: {format: knockout, options: {passes: 7}}
"""
CONTESTS = [
    *("joust", "foot", "joust-5e", "archery", "chariot-race", "drinking", "liars-dice"),
    *("minstrels", "skill-challenge", "twenty-one", "wrestling"),
    *(ROOT / "examples" / f"{name}.yaml" for name in ("melee", "festival")),
]


@pytest.fixture
def fencing(tmp_path):
    def begin(seed=1, text=FENCING, clock=lambda: 0.0, save=None, **foe):
        (file := tmp_path / "fencing.yaml").write_text(text, "utf-8")
        rules = tourney.load(file)
        field = [rules.entrant("Ann", player="Maya"), *map(rules.entrant, ("Bo", "Cy"))]
        field.append(rules.entrant("Di", player="Omar", **foe))
        return Table(rules.play(field, seed=seed, save=save), clock)

    return begin


def rule(table, line):
    reply = table.act(Action(table.screen(GM)["strict"], line), GM)
    assert "refusal" not in reply, reply


def practised(table, seed=7, player="Maya", answer=lambda question: ""):
    """Every reply of a whole practice bout."""
    bout, action, replies = practice.begin(table, player, seed=seed), Action(), []
    while True:
        replies.append(reply := practice.turn(table, bout, action, player)())
        assert "refusal" not in reply, reply
        if not (asked := questions(reply["screen"])):
            return replies
        bout, action = reply["bout"], Action(asked[0]["ticket"], answer(asked[0]))


def card_in(reply):
    (id,) = reply["screen"]["bouts"]
    return reply["screen"][id]


def seats_in(bout):
    return {row["name"]: row for row in json.loads(bout)["setup"]["roster"]}


def test_a_practice_has_the_real_controls_and_changes_nothing(fencing, tmp_path):
    table = fencing(save=tmp_path / "night.save")

    def everything():
        screens = [json.dumps(table.screen(viewer)) for viewer in (GM, ROOM, "Maya", "Omar")]
        return screens, {path: path.read_bytes() for path in tmp_path.iterdir()}

    before, replies = everything(), practised(table)
    assert questions(replies[0]["screen"]) == [
        real | {"ticket": mine["ticket"], "subject": mine["subject"]}
        for real, mine in zip(
            questions(table.screen("Maya")), questions(replies[0]["screen"]), strict=True
        )
    ]
    assert len(replies) == 5
    assert card_in(replies[-1])["verdict"]
    assert everything() == before
    table.game.close()


def test_games_that_differ_in_seed_and_secrets_give_the_same_practice(fencing):
    plain, secret = fencing(seed=1), fencing(seed=2, tactic="sly", orders="low")
    for line in ("set Di skill 50", "set Ann skill 9", "set Di cuts 3"):
        rule(secret, f"secretly {line}")
    assert practised(plain) == practised(secret)
    rule(secret, "set Di skill 50")
    assert practised(plain) != practised(secret)


def test_each_practice_has_dice_of_its_own(fencing):
    table = fencing()
    assert len({json.dumps(card_in(practised(table, None)[-1])) for _ in range(2)}) == 2


def test_it_has_the_stages_options_and_what_is_carried_once_the_room_is_told(fencing):
    now = [0.0]
    table = fencing(clock=lambda: now[0])
    with table.room.watched_by(ROOM):
        rule(table, "pause")
        rule(table, "auto round")
        before = practice.begin(table, "Maya", seed=1)
        assert "7" not in table.act(Action(report="handout"), "Maya")["handout"]["html"][:200]
        assert "7" in table.act(Action(report="handout"), GM)["handout"]["html"][:200]
        now[0] = 100
        after = practice.begin(table, "Maya", seed=1)
    assert [seats_in(each)["Ann"]["cuts"] for each in (before, after)] == ["0", "2"]
    assert len(practised(table)) == 15


def test_the_gms_decisions_take_their_default(fencing):
    asks = "      luck: {choose: [fair, foul], by: gm, default: foul}\n      hit:"
    replies = practised(fencing(text=FENCING.replace("      hit:", asks)))
    assert card_in(replies[-1])["verdict"]
    assert "foul" in json.dumps(card_in(replies[-1])["beats"])


@pytest.mark.parametrize(("viewer", "entrant"), [("Maya", "Di"), (GM, ""), (ROOM, "")])
def test_only_a_player_practises_and_only_as_their_own(fencing, viewer, entrant):
    with pytest.raises(Refused, match="no entrant"):
        practice.begin(fencing(), viewer, entrant)


def test_a_tap_that_was_meant_for_a_practice_is_no_entry_in_a_single_bout(fencing, tmp_path):
    fencing()
    table = Table(tourney.load(tmp_path / "fencing.yaml").play_bout("Ann", "Bo"))
    (question,) = questions(practised(table, player="Ann")[0]["screen"])
    assert "moved on" in table.act(Action(question["ticket"]), "Ann")["refusal"]


def test_a_wrong_answer_is_refused_and_loses_nothing(fencing):
    table = fencing()
    first = practised(table)[0]
    action = Action(questions(first["screen"])[0]["ticket"], "sideways")
    reply = practice.turn(table, first["bout"], action, "Maya")()
    assert reply["refusal"]
    assert reply["bout"] == first["bout"]


def test_a_team_that_is_short_is_made_up(tmp_path):
    (file := tmp_path / "tug.yaml").write_text(
        "tourney: 1\nname: Tug\ncontestant:\n  age: {default: 20}\n"
        "requirements:\n  grown: {need: age > 9, otherwise: is too young}\n"
        "teams: {size: 2, fight: together}\nbout:\n  pull: {roll: d6}\nwinner: [highest pull]\n"
    )
    rules = tourney.load(file)
    field = [
        rules.entrant("Ann", player="Maya", team="Red"),
        rules.entrant("Bo", team="Red", age=5),
    ]
    field += [rules.entrant(name, team="Blue") for name in ("Cy", "Di")]
    sides = card_in(practised(Table(rules.play(field)))[-1])["sides"]
    assert [len(side["seats"]) for side in sides] == [2, 2]


@pytest.mark.slow
@pytest.mark.parametrize("contest", CONTESTS, ids=lambda each: str(each).split("/")[-1])
def test_every_contest_can_be_practised_with_the_handout_open_at_each_step(contest):
    rules, random = tourney.load(contest), Random(1)
    table = Table(rules.play(seed=1, pause=True))
    rule(table, f"set {table.game._view(GM).entrants[0].name} player Maya")
    handout = table.act(Action(report="handout"), "Maya")["handout"]
    assert "For the GM" not in handout["html"]
    items = [unescape(item) for item in re.split('<div class="item', handout["html"])[1:]]

    def answer(question):
        assert question["title"].lower() in items[handout["steps"][question["step"]]].lower()
        return any_answer(question, random)

    replies = practised(table, answer=answer)
    assert card_in(replies[-1])["over"]
    assert len(replies) > 1
