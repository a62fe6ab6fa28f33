"""The one telling of a table, on a clock that the test moves."""

import json
from contextlib import ExitStack
from math import inf
from random import Random

import pytest

import tourney
from support.commands import ROOT, ROSTERS
from support.table_server import questions
from tourney import Viewer
from tourney.api.table import Action, Table
from tourney.api.table.room import GRACE
from tourney.play.table import telling

GM, ROOM = Viewer.GM, Viewer.AUDIENCE
SWORDS = """name: Swords
counters: {points: {max: 9}}
bout:
  pass:
    repeat: 2
    steps:
      blow: {roll: d6}
      hit: {add: {points: blow}, say: $name strikes}
winner: [highest points, highest blow]
tournament:
  cup: {format: knockout}
"""


class Evening:
    def __init__(self, game, watched=True):
        self.now, self.watching = 0.0, ExitStack()
        self.table = Table(game, lambda: self.now)
        self.screen = self.table.screen
        if watched:
            self.watch()

    def watch(self, viewer=ROOM, with_show=False):
        self.watching.enter_context(self.table.room.watched_by(viewer, with_show))

    def do(self, by=GM, **action):
        reply = self.table.act(Action(**action), by)
        assert "refusal" not in reply, reply

    def type(self, line):
        self.do(line=line, ticket=self.screen(GM)["strict"])

    def answer(self, by, line=""):
        self.do(by, ticket=questions(self.screen(by))[0]["ticket"], line=line)

    def tick(self):
        """Goes on to the next beat. False if there is none."""
        self.screen(ROOM)
        if (seconds := self.table.room.seconds_to_next()) < inf:
            self.now += seconds + 1e-6
        return seconds < inf

    def beats(self):
        """Yields now, and at each beat until all is told."""
        yield
        while self.tick():
            yield

    def catch_up(self):
        list(self.beats())

    def on_stage(self):
        room = self.screen(ROOM)
        return [room[id] for id in room["show"]["cards"]]

    def cards(self, viewer):
        screen = self.screen(viewer)
        return [screen[id] for id in screen["bouts"]]

    def odds(self, of=None):
        if of is not None:
            self.do(form="odds for the room", values={"of": of})
        if job := self.table.odds_to_find():
            job[1](job[0]())
        return self.screen(ROOM)["odds"]


@pytest.fixture
def evening(tmp_path):
    def begin(text=SWORDS, players=("Maya",), fill=4, watched=True, seed=3):
        (file := tmp_path / "house.yaml").write_text(f"tourney: 1\n{text}", "utf-8")
        rules = tourney.load(file)
        field = [rules.entrant(f"Ser {name}", player=name) for name in players]
        return Evening(rules.play(field, fill=fill, seed=seed), watched)

    return begin


def seats(card):
    return [seat for side in card["sides"] for seat in side["seats"]]


def points(card):
    return [seat["points"] for seat in seats(card)]


def lose(night):
    night.answer("Maya", "1")
    night.catch_up()
    night.answer("Maya", "1")


def test_the_last_player_loses_a_semi_final_and_nothing_is_given_away(evening):
    lose(night := evening())
    champion, order = night.screen(GM)["head"]["champion"]["name"], []
    assert champion
    for _ in night.beats():
        room, phone, cards = night.screen(ROOM), night.screen("Maya"), night.on_stage()
        assert (phone["head"], phone["results"]) == (room["head"], room["results"])
        assert len(cards) <= 1
        (own,) = night.cards("Maya")
        assert (own["verdict"], points(own)) == (
            room[own["id"]]["verdict"],
            points(room[own["id"]]),
        )
        told = [(card["number"], bool(card["verdict"])) for card in cards]
        order.append((room["head"]["round"][-5:], *told, len(room["results"])))
        assert room["head"]["finished"] == (champion in json.dumps(phone["head"])) == (not cards)
    assert list(dict.fromkeys(order)) == [
        ("final", (2, False), 1),
        ("final", (2, True), 1),
        ("Final", (3, False), 2),
        ("Final", (3, True), 2),
        ("", 3),
    ]


def test_after_playing_everything_out_the_final_still_has_its_own_bracket(evening):
    (night := evening()).type("auto all")
    while night.on_stage()[0]["number"] != 3:
        night.tick()
    room = night.screen(ROOM)
    assert (room["head"]["round"][-5:], len(room["results"])) == ("Final", 2)


def test_a_moment_is_shown_with_its_line_and_stands_longer(evening):
    text = SWORDS.replace(
        "      hit:",
        "      six: {when: blow == 6, say: $name hits home, win: knockout}\n      hit:",
    )
    night = evening(text, ("Maya", "Tom"), None)
    night.answer("Maya", "6")
    night.answer("Tom", "2")
    seen = [(night.now, card) for _ in night.beats() for card in night.on_stage()]
    ((began, card),) = [(now, card) for now, card in seen if card["moment"]]
    assert (card["moment"]["kind"], card["moment"]["words"]) == ("decisive", "Knockout!")
    assert "Maya hits home" in card["beats"][-1]["html"]
    assert min(now for now, _ in seen if now > began) - began > 2.5


def test_the_dice_come_at_once_each_score_with_its_line_and_then_the_question(evening):
    night = evening(players=("Maya", "Tom"), fill=None)
    first, second = (seat["player"] for seat in seats(night.on_stage()[0]))
    night.answer(first, "4")
    night.answer(second, "2")
    (card,) = night.on_stage()
    assert [seat["tokens"][0]["dice"] for seat in seats(card)] == [["4"], ["2"]]
    seen = [
        (points(night.cards(first)[0]), len(questions(night.screen(first)))) for _ in night.beats()
    ]
    assert seen == [(["0", "0"], 0), (["4", "0"], 0), (["4", "2"], 0), (["4", "2"], 1)]
    assert night.now <= telling.LONGEST_TURN


def test_a_gain_at_a_cap_says_so(evening):
    night = evening(SWORDS.replace("max: 9", "max: 4"), watched=False)
    for face in "41":
        night.answer("Maya", face)
    last = [b["html"] for b in night.cards(ROOM)[0]["beats"] if "Maya strikes" in b["html"]][-1]
    assert '<span class="notice">capped at 4</span>' in last
    assert 'class="good"' not in last


def test_nothing_is_held_back_unless_a_screen_shows_the_telling(evening):
    for viewer, with_show, held in [
        (GM, True, False),
        ("Maya", False, False),
        ("Maya", True, True),
    ]:
        night = evening(watched=False)
        night.watch(viewer, with_show)
        lose(night)
        assert night.screen("Maya")["head"]["finished"] != held


def test_a_room_that_drops_out_lets_go_and_one_that_joins_late_retells_nothing(evening):
    lose(night := evening())
    night.watching.close()
    night.now += GRACE - 0.5
    assert not night.screen("Maya")["head"]["finished"]
    assert night.table.room.seconds_to_next() <= 0.5
    night.now += 0.5
    assert night.screen("Maya")["head"]["finished"]
    night.watch()
    assert (night.on_stage(), night.screen(ROOM)["head"]["finished"]) == ([], True)


def test_a_restart_begins_with_all_told(evening):
    lose(night := evening())
    assert Evening(night.table.game).screen("Maya")["head"]["finished"]


def test_what_is_undone_is_taken_back_at_once_and_can_be_told_again(evening):
    for wait in (0, 5, 9, 99):
        night = evening()
        night.answer("Maya", "1")
        night.catch_up()
        before = [night.screen(viewer) for viewer in (ROOM, "Maya")]
        night.answer("Maya", "1")
        night.now += wait
        night.type("undo")
        assert night.screen(ROOM) == before[0]
        assert questions(night.screen("Maya"))
        night.answer("Maya", "2")
        assert [card["verdict"] for card in night.on_stage()] == [""]


def test_only_the_gm_can_hurry_and_each_press_goes_a_scene_on(evening):
    lose(night := evening())
    for other in ("Maya", ROOM):
        assert "refusal" in night.table.act(Action(form="hurry the room"), other)
    seen, began = [], night.now
    while night.table.room.controls()["hurry"]["behind"]:
        night.do(form="hurry the room")
        seen.append([(card["number"], bool(card["verdict"])) for card in night.on_stage()])
    assert (seen, night.now) == ([[(2, True)], [(3, False)], [(3, True)], []], began)


def test_a_long_turn_is_told_faster(evening):
    night = evening(SWORDS.replace("repeat: 2", "repeat: 30").replace("max: 9", "max: 999"), fill=2)
    night.do(line="/auto", ticket=night.cards(GM)[0]["ticket"])
    while not night.on_stage()[0]["verdict"]:
        night.tick()
    assert len(night.on_stage()[0]["beats"]) > 100
    assert night.now == pytest.approx(telling.LONGEST_FINALE, abs=0.3)


def test_a_stages_last_table_comes_before_the_next_stage(evening):
    text = SWORDS.replace("  cup:", "  lists: {format: round robin, advance: 2}\n  cup:")
    night = evening(text, fill=3)
    while "Cup" not in night.screen(GM)["head"]["round"]:
        night.catch_up()
        night.answer("Maya", "6")
    seen = []
    for _ in night.beats():
        room = night.screen(ROOM)
        seen.append((room["show"]["interlude"] or {"title": room["head"]["round"][:3]})["title"])
        assert bool(questions(night.screen("Maya"))) == (seen[-1] == "Cup")
    assert list(dict.fromkeys(seen)) == ["Lis", "Lists: how it ended", "Cup"]


@pytest.mark.slow
def test_each_contest_of_a_festival_crowns_its_winner():
    rules = tourney.load(ROOT / "examples" / "festival.yaml")
    night, crowned = Evening(rules.play(rules.roster(ROSTERS / "knights.csv"), seed=1)), {}
    while not night.table.game.finished:
        night.type("auto round")
        for _ in night.beats():
            room = night.screen(ROOM)
            if crown := (room["show"]["interlude"] or {}).get("crowned"):
                crowned[crown["label"]] = crown["champion"]["name"]
                assert not room["head"]["finished"]
    contests = night.table.game.data()["contests"]
    assert list(crowned.values()) == [contest["champion"] for contest in contests]


@pytest.mark.slow
def test_sixteen_bouts_are_told_side_by_side(evening):
    night = evening(players=[f"P{n}" for n in range(32)], fill=None)
    for _ in range(2):
        night.catch_up()
        began = night.now
        for asked in questions(night.screen(GM)):
            night.do(ticket=asked["ticket"])
    assert len(night.on_stage()) == 16
    while not questions(night.screen(night.cards(GM)[-1]["sides"][0]["seats"][0]["player"])):
        names = [seat["name"] for card in night.on_stage() for seat in seats(card)]
        assert len(names) == len(set(names))
        assert night.tick()
    assert night.now - began < 10


CONTESTS = ["joust", "joust-5e", "skill-challenge", "twenty-one", "liars-dice", "chariot-race"]
CONTESTS += ["wrestling", "drinking", ROOT / "examples" / "melee.yaml"]


@pytest.mark.slow
@pytest.mark.parametrize("contest", CONTESTS, ids=lambda each: getattr(each, "stem", each))
def test_no_phone_is_ever_ahead_of_the_room(contest):
    rules, random, players = tourney.load(contest), Random(1), ("Maya", "Tom")
    field = [rules.entrant(f"Ser {name}", player=name) for name in players]
    night, held = Evening(rules.play(field, fill=6 if "melee" in str(contest) else 4, seed=2)), 0
    for turn in range(24):
        if asked := questions(night.screen(GM)):
            night.do(ticket=random.choice(asked)["ticket"])
        if turn == 20 and not night.table.game.finished:
            night.type("auto all")
        for _ in range(random.choice([1, 3, 30])):
            room = night.screen(ROOM)
            for player in players:
                phone = night.screen(player)
                held += phone != night.table.room.latest.screen(player)
                assert all(phone[part] == room[part] for part in ("head", "results", "festival"))
                for card in night.cards(player):
                    told = room[card["id"]]
                    assert (card["verdict"], card["over"]) == (told["verdict"], told["over"])
                    untold = night.table.room.latest.screen(ROOM)[card["id"]]["beats"]
                    for beat in untold[len(told["beats"]) :]:
                        heard = [each["html"] for each in told["beats"]].count(beat["html"])
                        assert card["beats"].count(beat) <= heard or beat["kind"] == "figures"
            night.tick()
    night.catch_up()
    assert held
    assert night.screen("Maya") == night.table.room.latest.screen("Maya")


@pytest.mark.slow
def test_cards_lie_face_down_until_they_are_named(evening):
    night = evening("extends: twenty-one\n", ("Maya", "Tom"), None)

    def hand():
        return next(t["cards"] for t in seats(night.on_stage()[0])[0]["tokens"] if t["cards"])

    for player in ("Maya", "Tom"):
        night.answer(player)
    night.catch_up()
    assert hand() == ["", ""]
    (own,) = night.cards(seats(night.on_stage()[0])[0]["player"])[0]["hands"]
    for player in ("Maya", "Tom"):
        night.answer(player, "no")
    night.catch_up()
    assert len(hand()) == len(own["things"]) == len(set(hand()) - {""})


@pytest.mark.slow
@pytest.mark.parametrize("secret", ["modifier {} force +5", "set {} tactic marksman"])
def test_a_secret_changes_neither_the_telling_nor_the_odds(evening, secret):
    nights, seen = [evening("extends: joust\n", ("Maya", "Tom"), None) for _ in range(2)], []
    for night in nights:
        night.answer("Maya", "9 2 5")
        if night is nights[1]:
            night.type("secretly " + secret.format("Tom"))
        seen.append([night.odds("bouts"), night.odds("title"), night.screen("Maya", False, True)])
        assert all(seen[-1])
    assert seen[0] == seen[1]


@pytest.mark.slow
@pytest.mark.parametrize("of", ["bouts", "title"])
def test_the_odds_wait_for_the_telling_and_go_back_with_an_undo(evening, of):
    night = evening(players=("Maya", "Tom"), fill=None)

    def mayas():
        (odds,) = night.odds().values()
        return next(each["percent"] for each in odds["shares"] if each["name"] == "Ser Maya")

    before = night.odds(of)
    assert 40 < mayas() < 55
    night.answer("Maya", "6")
    night.answer("Tom", "1")
    assert night.odds() == before
    night.catch_up()
    # Tom wins only with a 6 against her 1, on the tie-break.
    assert mayas() == pytest.approx(100 * 35 / 36, abs=1.5)
    night.type("undo")
    assert night.odds() == before
    assert night.odds("") == {}
