"""A game on several screens, with no network between them."""

import json
import re
from random import Random

import pytest

import tourney
from support.commands import ROOT, ROSTERS
from support.table_server import any_answer, in_the_terminal, questions
from tourney import Viewer
from tourney.api.table import Action, Table, changes

GM, ROOM, SEED = Viewer.GM, Viewer.AUDIENCE, 8_675_309_123
PLAYERS = {"Ser Job": "Maya", "Ser Betyn": "Tom", "Ser Cai": "Priya", "Ser Dara": "Jonas"}
EXAMPLES = ROOT / "examples"
KNOCKOUT = "tournament:\n  remove: [lists]\n"


@pytest.fixture
def start(tmp_path):
    games = []

    def started(text="extends: joust\n", players=PLAYERS, fill=None, roster=None, **more):
        (file := tmp_path / "house.yaml").write_text(f"tourney: 1\n{text}", "utf-8")
        rules = tourney.load(file)
        field = [rules.entrant(name, player=player) for name, player in players.items()]
        field = rules.roster(roster) if roster else field
        save = tmp_path / f"{len(games)}.save"
        games.append(rules.play(field, fill=fill, seed=SEED, save=save, **more))
        return games[-1]

    yield started
    for game in games:
        game.close()


def example(name):
    return f"extends: {json.dumps((EXAMPLES / f'{name}.yaml').as_posix())}\n"


def do(table, by, hints=False, **action):
    reply = table.act(Action(**action), by, hints)
    return reply() if callable(reply) else reply


def asked(table, by):
    (question,) = questions(table.screen(by))
    return question


def answer(table, by, *lines):
    for line in lines:
        assert "refusal" not in (
            reply := do(table, by, ticket=asked(table, by)["ticket"], line=line)
        ), reply


def bout_of(table, name, by=GM):
    screen = table.screen(by)
    cards = (screen[id] for id in reversed(screen["bouts"]))
    return next(
        c for c in cards if name in (s["name"] for side in c["sides"] for s in side["seats"])
    )


def rule(table, form, by=GM, within=None, **values):
    ticket = (bout_of(table, within, by) if within else table.screen(by))["ticket"]
    return do(table, by, ticket=ticket, form=form, values=values)


def journal(game):
    with open(game.file, encoding="utf-8") as save:
        return list(map(json.loads, save))[1:]


DUEL = {"Ser Job": "Maya", "Ser Betyn": "Tom"}
CONTESTS = {
    "joust": {"text": "extends: joust\noptions: {finalists: 2}\n", "fill": 5},
    "foot": {"text": "extends: foot\n", "players": DUEL, "fill": 3},
    "reading": {"text": "extends: joust-5e\noptions: {reading: yes, lance_limit: 2}\n", "fill": 6},
    "melee": {"text": example("melee") + "options: {full_balance: 5}\n", "fill": 6},
    "bones": {"text": example("bones")},
    "race": {"text": example("race"), "players": DUEL, "fill": 4},
    "pairs": {"text": "extends: joust\nteams: {size: 2, fight: in pairs}\n" + KNOCKOUT, "fill": 6},
    "paused": {"text": "extends: joust\n" + KNOCKOUT, "players": DUEL, "fill": 6, "pause": True},
}


@pytest.mark.sweep(every=4)
@pytest.mark.parametrize("contest", CONTESTS)
def test_in_any_order_the_bouts_are_those_of_the_terminal(start, contest):
    table, random = Table(start(**CONTESTS[contest])), Random(contest)
    viewers, most = [GM, *table.game.players], 0
    while not table.game.finished:
        waiting = [(by, each) for by in viewers for each in questions(table.screen(by))]
        most, (by, question) = max(most, len(questions(table.screen(GM)))), random.choice(waiting)
        reply = do(table, by, ticket=question["ticket"], line=any_answer(question, random))
        assert reply == {"said": ""}
        seen = json.dumps([table.screen(each) for each in (ROOM, *viewers[1:])])
        assert not any(key in seen for key in (str(SEED), journal(table.game)[-1]["bout"]))
    assert most > 1

    typed = in_the_terminal(start(**CONTESTS[contest]), table.game.file)
    assert typed.data() == table.game.data()
    assert table.screen(ROOM)["head"]["champion"]["name"] == (typed.champion or "")


def test_every_bout_of_a_round_and_both_sides_are_asked_at_once(start):
    table = Table(start())
    assert [asked(table, player)["who"] for player in PLAYERS.values()] == list(PLAYERS)
    assert len(questions(table.screen(GM))) == 4
    assert questions(table.screen(ROOM)) == []


def test_so_is_every_pair_of_two_teams(start):
    table = Table(start(**CONTESTS["pairs"] | {"fill": None}))
    assert len(table.screen(GM)["bouts"]) == 2
    for player in reversed(PLAYERS.values()):
        answer(table, player, "")
    late = table.screen(GM)["bouts"][-1]
    who = table.screen(GM)[late]["sides"][0]["seats"][0]["name"]
    assert "said" in rule(table, "add", within=who, who=who, what="points", amount="2")
    assert bout_of(table, who)["sides"][0]["seats"][0]["points"] == "2"
    assert [each["stands"] for each in table.game.view()["rulings"]] == [True]


@pytest.mark.parametrize("first", ["Maya", "Tom"])
def test_secret_dice_are_placed_without_waiting_and_shown_together(start, first):
    table, second = Table(start(players=DUEL)), "Tom" if first == "Maya" else "Maya"
    answer(table, first, "9 2 5")
    assert asked(table, first)["things"] == ["9", "5", "2"]
    answer(table, first, "2 9 5")
    own, gms, other = (bout_of(table, "Ser Job", by) for by in (first, GM, second))
    assert "9 2 5" in own["settled"]
    assert (gms["settled"], other["settled"]) == (own["settled"], "")
    assert (own["waiting"], own["questions"]) == (f"Waiting for {second}", [])
    answer(table, second, "3 4 7", "7 4 3")
    assert re.search(
        "9 2 5.*3 4 7|3 4 7.*9 2 5", bout_of(table, "Ser Job", ROOM)["beats"][1]["html"]
    )


OPEN_DICE = """name: Open
counters: {points: 0}
bout:
  hand: {roll: 2d6, assign: [high, low]}
  score: {add: {points: high}}
winner: highest points
"""


def test_open_dice_are_not_placed_until_all_have_rolled(start):
    table = Table(start(OPEN_DICE, DUEL))
    answer(table, "Tom", "1 2")
    assert questions(table.screen("Tom")) == []
    answer(table, "Maya", "3 4")
    assert [each["kind"] for each in questions(table.screen(GM))] == ["place", "place"]


PEEK = """name: Peek
bout:
  sign: {secret: yes, choose: [rock, paper], peek: seat == 2}
  same: {when: sign == foe.sign and seat == 2, win: yes}
"""


def test_one_who_peeks_waits_for_the_real_choice(start):
    table = Table(start(PEEK, DUEL))
    (first,) = (player for player in DUEL.values() if questions(table.screen(player)))
    answer(table, first, "paper")
    (peeked,) = asked(table, ({*DUEL.values()} - {first}).pop())["peeked"]
    assert peeked.endswith("has chosen paper.")


@pytest.mark.parametrize(
    ("setup", "one", "other"),
    [
        ({"players": DUEL}, ["9 2 5", "2 9 5"], ["1 10 7", "10 7 1"]),
        ({"text": "extends: joust-5e\n", "players": DUEL}, ["braced"], ["aggressive"]),
        (
            {"text": CONTESTS["reading"]["text"], "players": {"Ser Job": "Maya"}, "fill": 2},
            ["20", "1"],
            ["1", "20"],
        ),
        (
            CONTESTS["melee"] | {"players": {"Ser Job": "Maya"}},
            ["6 5 4", "4 5 6"],
            ["1 2 3", "3 2 1"],
        ),
    ],
)
def test_nobody_elses_screen_depends_on_a_secret(start, setup, one, other):
    tables = Table(start(**setup)), Table(start(**setup))
    for lines in zip(one, other, strict=True):
        for table, line in zip(tables, lines, strict=True):
            answer(table, "Maya", line)
        assert tables[0].screen("Maya") != tables[1].screen("Maya")
        for viewer in {ROOM, *tables[0].game.players} - {"Maya"}:
            assert changes(tables[0].screen(viewer), ()) == changes(tables[1].screen(viewer), ())


@pytest.mark.parametrize(
    ("form", "values"),
    [
        ("modifier", {"what": "force", "amount": "+5"}),
        ("advantage", {}),
        ("column", {"what": "strength", "value": "18"}),
        ("tactic", {"value": "marksman"}),
        ("orders", {"value": "marksman"}),
    ],
)
def test_a_secret_ruling_changes_no_screen_but_the_gms(start, form, values):
    table = Table(start(players={"Ser Job": "Maya"}, fill=2))
    foe = ({s["name"] for s in bout_of(table, "Ser Job")["sides"]} - {"Ser Job"}).pop()
    before = [table.screen(viewer) for viewer in (ROOM, "Maya", GM)]
    secret = {} if form == "orders" else {"secretly": "on", "note": "a bribe"}
    assert "said" in rule(table, form, within="Ser Job", who=foe, **values, **secret)
    assert [table.screen(viewer) for viewer in (ROOM, "Maya")] == before[:2]
    assert table.screen(GM) != before[2]


def test_a_ticket_is_good_once_and_for_its_own_question(start):
    table = Table(start(players=DUEL))
    first = asked(table, "Maya")["ticket"]
    answer(table, "Tom", "1 2 3")
    assert asked(table, "Maya")["ticket"] == first
    assert do(table, GM, ticket=first, line="4 5 6") == {"said": ""}
    assert "already" in do(table, "Maya", ticket=first, line="")["refusal"]
    undo = {"ticket": table.screen(GM)["strict"], "line": "/undo"}
    assert do(table, GM, **undo) == {"said": "Undone: Ser Job's roll at charge."}
    assert "already" in do(table, GM, **undo)["refusal"]
    # The same question is back, but what was sent for it before must not answer it.
    assert "already" in do(table, "Maya", ticket=first, line="")["refusal"]
    assert [entry["kind"] for entry in journal(table.game)] == ["roll", "roll", "undo"]


def test_an_undo_is_refused_if_another_entry_came_first(start):
    table = Table(start())
    answer(table, "Maya", "")
    ticket = table.screen(GM)["strict"]
    answer(table, "Tom", "")
    assert "moved on" in do(table, GM, ticket=ticket, line="/undo")["refusal"]


def test_a_ruling_outlasts_answers_but_not_itself_or_its_bout(start):
    table = Table(start())
    values = {"who": "Ser Job", "what": "points", "amount": "+1"}
    ruling = {"ticket": bout_of(table, "Ser Job")["ticket"], "form": "add", "values": values}
    answer(table, "Maya", "")
    assert do(table, GM, **ruling) == {"said": "Recorded: Ser Job gets +1 points"}
    assert "already" in do(table, GM, **ruling)["refusal"]
    ruling["ticket"] = (bout := bout_of(table, "Ser Job"))["ticket"]
    while waiting := table.screen(GM)[bout["id"]].get("questions"):
        do(table, GM, ticket=waiting[0]["ticket"])
    assert "moved on" in do(table, GM, **ruling)["refusal"]


def test_a_choice_made_on_dice_that_have_since_changed_is_refused(start):
    table = Table(start("extends: joust-5e\n", DUEL))
    answer(table, "Maya", "normal")
    answer(table, "Tom", "normal")
    ticket = asked(table, "Maya")["ticket"]
    do(table, GM, ticket=table.screen(GM)["strict"], line="undo")
    answer(table, "Tom", "defensive")
    assert "moved on" in do(table, "Maya", ticket=ticket, line="12")["refusal"]


def test_screens_and_tickets_are_the_same_after_a_restart_and_a_turn_in_the_terminal(start):
    table = Table(start())
    answer(table, "Jonas", "7 7 1", "7 1 7")
    before = [table.screen(viewer) for viewer in (GM, ROOM, "Maya", "Jonas")]
    table.game.close()
    with tourney.resume(table.game.file) as game:
        assert [Table(game).screen(viewer) for viewer in (GM, ROOM, "Maya", "Jonas")] == before
    with tourney.resume(table.game.file) as game:
        who = game.view()["prompt"]["who"]
        game.enter("8 6 4")
    with tourney.resume(table.game.file) as game:
        assert asked(Table(game), PLAYERS[who])["things"] == ["8", "6", "4"]


def test_impossible_dice_are_refused_whoever_is_first(start):
    table = Table(start(players=DUEL))
    for player in DUEL.values():
        reply = do(table, player, ticket=asked(table, player)["ticket"], line="3 8 11")
        assert reply == {"refusal": "A d10 cannot show 11."}
    assert journal(table.game) == []


def test_a_reroll_is_of_the_dice_that_the_gm_can_see(start):
    table = Table(start(players=DUEL))
    later = questions(table.screen(GM))[1]["who"]
    answer(table, DUEL[later], "1 2 3")
    assert "said" in rule(table, "reroll", within=later, who=later)
    assert asked(table, DUEL[later])["kind"] == "roll"


def test_a_player_acts_only_for_their_own(start):
    table = Table(start())
    toms, own = asked(table, "Tom")["ticket"], asked(table, "Maya")["ticket"]
    assert "refusal" in do(table, "Maya", ticket=toms, line="1 1 1")
    tickets = [own, table.screen("Maya")["ticket"], table.screen(GM)["strict"]]
    lines = ["undo", "yield betyn", "orders betyn marksman", "auto betyn", "auto all", "auto"]
    lines += ["winner job", "set job strength 18", "odds title", "orders", "hint", "pause"]
    for ticket in tickets:
        assert [
            line for line in lines if "refusal" not in do(table, "Maya", ticket=ticket, line=line)
        ] == []
        assert "refusal" in do(table, ROOM, ticket=ticket)
    assert "refusal" in rule(table, "disqualify", "Maya", who="Ser Betyn")
    assert "refusal" in rule(table, "ask", "Maya", who="Ser Betyn", how="nothing")
    assert "refusal" in do(table, "Maya", report="1")
    assert journal(table.game) == []
    assert "rolled for them" in rule(table, "ask", "Maya", who="Ser Job", how="choices")["said"]
    assert asked(table, "Maya")["kind"] == "place"


@pytest.mark.slow
def test_cards_say_what_each_option_does_and_a_hint_needs_the_gms_leave(start):
    table = Table(start("extends: joust-5e\n", DUEL))
    question = asked(table, "Tom")
    braced = question["cards"][3]
    assert (braced["label"], braced["also"]) == ("Braced", "Four")
    assert braced["facts"] == ["attack\xa0−5", "brace\xa0+5"]
    assert "Hint" not in str(question["shortcuts"])
    assert "Hint" in str(questions(table.screen("Tom", hints=True))[0]["shortcuts"])
    hint = {"ticket": question["ticket"], "line": "/hint"}
    assert "refusal" in do(table, "Tom", **hint)
    before = do(table, "Tom", hints=True, **hint)
    answer(table, "Maya", "eyes_fixed")
    assert "braced" in before["html"].lower()
    assert do(table, "Tom", hints=True, **hint) == before


AWKWARD = ["all", "Job: the Bold, in 4", 'Ser "Dice" <b>and</b> 7', "+2"]
FORMS = [
    ("modifier", {"what": "force", "amount": "-d4"}, {"kind": "modifier", "what": "force"}),
    ("advantage", {"what": "charge"}, {"kind": "advantage", "what": "charge"}),
    ("disadvantage", {"note": "mud: in 3"}, {"kind": "disadvantage", "note": "mud: in 3"}),
    ("add", {"what": "points", "amount": "2"}, {"kind": "add", "value": "2"}),
    ("set", {"what": "fouls", "value": "1", "secretly": "on"}, {"kind": "set", "secret": True}),
    ("winner", {}, {"kind": "winner"}),
    ("yield", {}, {"kind": "yield"}),
    ("column", {"what": "knight_of", "value": "The North"}, {"value": "The North"}),
    ("carried", {"what": "fouls", "value": "1"}, {"kind": "set", "what": "fouls"}),
    ("player", {"value": "Zoë"}, {"value": "Zoë"}),
    ("tactic", {"value": "marksman"}, {"value": "marksman"}),
    ("disqualify", {}, {"kind": "disqualify"}),
    ("withdraw", {}, {"kind": "withdraw"}),
    ("meet", {"other": "Ser Job"}, {"kind": "meet", "value": "Ser Job"}),
    ("ask", {"how": "nothing"}, {"kind": "ask", "value": "nothing"}),
    ("ask", {"how": "choices"}, {"kind": "ask", "value": "choices"}),
    ("orders", {"value": "marksman, steady"}, {"kind": "orders", "value": "marksman, steady"}),
    ("pause", {}, {"kind": "pause"}),
]


@pytest.mark.sweep(every=2)
@pytest.mark.parametrize("who", AWKWARD)
def test_each_form_makes_its_entry_whatever_the_name(start, who):
    table = Table(start(players={who: "Maya", "Ser Job": "Tom"}))
    assert "<b>and" not in json.dumps([table.screen(GM)[part] for part in ("stage", "own")])
    for form, values, entry in FORMS:
        assert "said" in (reply := rule(table, form, within=who, who=who, **values)), (form, reply)
        assert journal(table.game)[-1].items() >= (entry | {"who": who}).items()
        do(table, GM, ticket=table.screen(GM)["strict"], line="/undo")


@pytest.mark.slow
def test_the_other_forms_and_the_reports(start):
    table = Table(start(players=DUEL, fill=4))
    assert "minutes" in do(table, GM, report="length")["html"]
    for form in ("odds round", "odds title", "odds"):
        assert "%" in rule(table, form, who="Ser Job", other="Ser Betyn")["html"]
    late = {"name0": "Ser Late", "player0": "Zoë", "more0": "str=13, dex=9"}
    assert "Ser Late enters" in rule(table, "enter", **late)["said"]
    assert "Ser Idle enters" in rule(table, "enter", name0="Ser Idle")["said"]
    assert "strength 13, dexterity 9" in table.screen("Zoë")["own"]
    assert "said" in rule(table, "auto round")
    number = str(
        next(b["number"] for b in table.game.view()["bouts"] if "Ser Job" in b["contestants"])
    )
    assert "Tilt 1" in do(table, GM, report=number)["html"]
    assert "no bout 99" in do(table, GM, report="99")["refusal"]
    assert "Ser Job" in rule(table, "bouts")["html"]
    done = {"odds round", "odds title", "odds", "enter", "auto round", "bouts", "reroll"}
    for form in (
        "overturn",
        "correct",
        "late reroll",
        "redo",
        "late disqualify",
        "reinstate",
        "take over",
        "auto dice",
        "pause off",
        "auto all",
    ):
        done.add(form)
        assert "said" in rule(table, form, bout=number, who="Ser Job", what="points", value="3")
        if form in ("late reroll", "redo"):
            do(table, GM, ticket=table.screen(GM)["strict"], line="/undo")
    assert {form["name"] for form in table.screen(GM)["forms"]} == done | {f[0] for f in FORMS}
    assert do(table, GM, report="page")["download"] == table.game.report().render("html")
    assert rule(table, "overturn", who="Ser Job") == {"refusal": "Fill in “Number of the bout”."}


def test_a_team_enters_late(start):
    table = Table(
        start(**CONTESTS["pairs"] | {"text": "extends: joust\nteams: {size: 2, fight: in pairs}\n"})
    )
    reply = rule(table, "enter", team="The Owls", name0="Ann", name1="Bo", player1="Zoë")
    assert reply["said"].startswith("The Owls enters")


def test_a_winner_moves_up_the_bracket_before_the_round_is_over(start):
    table = Table(start("extends: joust\n" + KNOCKOUT))
    assert table.screen(ROOM)["latest"].count("Ser Job") == 1
    rule(table, "winner", within="Ser Job", who="Ser Job")
    assert "Ser Job" in table.screen(ROOM)["latest"].partition("<h4>Final</h4>")[2]
    assert bout_of(table, "Ser Job", "Maya")["verdict"].startswith("Ser Job wins")


@pytest.mark.slow
def test_a_festival_goes_from_one_contest_to_the_next():
    rules = tourney.load(EXAMPLES / "festival.yaml")
    table, rounds = Table(rules.play(rules.roster(ROSTERS / "knights.csv"), seed=1)), set()
    while not table.game.finished:
        rounds.add(table.screen(ROOM)["head"]["round"].split(" · ")[0])
        assert all(table.screen(player)["viewer"]["entrants"] for player in table.game.players)
        rule(table, "auto round")
    assert len(rounds) == 3
    assert table.game.champion == rules.run(rules.roster(ROSTERS / "knights.csv"), seed=1).champion
    assert table.game.champion in table.screen(ROOM)["festival"]


def test_an_entry_that_cannot_be_saved_is_not_made(start, monkeypatch):
    table = Table(start())
    before = table.screen("Maya")

    def full(_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patched:
        patched.setattr("os.fsync", full)
        reply = do(table, "Maya", ticket=asked(table, "Maya")["ticket"])
    assert "no space left" in reply["refusal"]
    assert ".save" not in reply["refusal"]
    assert (table.screen("Maya"), journal(table.game)) == (before, [])


AUCTION = """name: Auction
counters: {points: 0, purse: 9, debt: 0, stash: 0}
bout:
  bid: {secret: until last, choose: 1 to 3, add: {stash: bid}}
  owe: {quiet: yes, add: {debt: bid}}
  fee: {add: {purse: -9}}
  luck: {roll: d1000}
  last: {roll: d6, ask: "for ${1 / (luck + foe.luck - 2000)}"}
winner: highest stash
"""


def test_a_card_has_the_counters_that_all_may_know(start):
    table = Table(start(AUCTION, DUEL))
    for player in DUEL.values():
        answer(table, player, "2")
    assert bout_of(table, "Ser Job", ROOM)["sides"][0]["seats"][0]["notes"] == ["Purse 0"]
    rule(table, "auto all")
    notes = bout_of(table, "Ser Job", ROOM)["sides"][0]["seats"][0]["notes"]
    assert notes == ["Purse 0", "Debt 2", "Stash 2"]


@pytest.mark.parametrize(
    ("steps", "shown"),
    [
        ("clear: {quiet: yes, set: {debt: 4}}", ["Debt 5"]),
        ("clear: {quiet: yes, when: bid > 1, set: {debt: 4}}", []),
        ("half: {quiet: yes, set: {part: bid}}\n  clear: {quiet: yes, set: {debt: part}}", []),
        ("go: {quiet: yes, when: bid > 2, lose: yes}\n  clear: {quiet: yes, set: {debt: 4}}", []),
    ],
)
def test_a_quiet_change_is_held_back_only_if_a_secret_could_bear_on_it(start, steps, shown):
    text = "counters: {debt: 0}\nbout:\n  bid: {secret: until last, choose: 1 to 3}\n"
    text += f"  {steps}\n  fee: {{add: {{debt: 1}}}}\n  last: {{roll: d6}}\nwinner: highest last\n"
    table = Table(start(text, DUEL))
    for player in DUEL.values():
        answer(table, player, "2")
    assert bout_of(table, "Ser Job", ROOM)["sides"][0]["seats"][0]["notes"] == shown


FEAST = """name: Feast
counters:
  points: 0
  drugged: no
  debt: {start: 0, carry: yes}
  noise: {start: 0, shared: yes}
bout:
  toast: {roll: d6, add: {points: toast}}
winner: highest points
tournament: {lists: {format: round robin}}
"""


def notes_to_the_end(table):
    """What each viewer finds on the cards, with the name that it stands under."""
    seen = {by: set() for by in (GM, ROOM, *table.game.players)}
    while waiting := questions(table.screen(GM)):
        for by, notes in seen.items():
            screen = table.screen(by)
            for card in map(screen.get, screen["bouts"]):
                seats = (seat for side in card["sides"] for seat in side["seats"])
                notes |= {(e.get("name"), note) for e in (card, *seats) for note in e["notes"]}
        assert "said" in do(table, GM, ticket=waiting[0]["ticket"], line="")
    return seen


@pytest.mark.parametrize(
    ("form", "values", "note"),
    [
        ("set", {"what": "drugged", "value": "yes"}, "Drugged"),
        ("add", {"what": "debt", "amount": "7"}, "Debt 7"),
        ("carried", {"what": "debt", "value": "7"}, "Debt 7"),
        ("add", {"what": "noise", "amount": "3"}, "Noise 3"),
    ],
)
@pytest.mark.parametrize("secretly", ["on", ""])
def test_a_counter_that_was_changed_in_secret_is_on_the_gms_cards_alone(
    start, form, values, note, secretly
):
    table = Table(start(FEAST))
    assert "said" in rule(table, form, within="Ser Job", who="Ser Job", secretly=secretly, **values)
    seen = notes_to_the_end(table)
    assert seen.pop(GM) == (shown := {(None if values["what"] == "noise" else "Ser Job", note)})
    assert set().union(*seen.values()) == (set() if secretly else shown)


@pytest.mark.parametrize("secretly", ["on", ""])
def test_a_teams_counter_that_was_changed_in_secret_is_off_every_members_card(start, secretly):
    teams = FEAST.replace("shared: yes", "shared: team") + "teams: {size: 2, fight: together}\n"
    table = Table(start(teams))
    sides = bout_of(table, "Ser Job")["sides"]
    ours, theirs = sorted(
        ([seat["name"] for seat in side["seats"]] for side in sides),
        key=lambda names: "Ser Job" not in names,
    )
    noise = {"within": "Ser Job", "what": "noise"}
    assert "said" in rule(table, "add", who="Ser Job", amount="3", secretly=secretly, **noise)
    assert "said" in rule(table, "add", who=theirs[0], amount="1", **noise)
    seen = notes_to_the_end(table)
    hidden, known = {(n, "Noise 3") for n in ours}, {(n, "Noise 1") for n in theirs}
    assert seen.pop(GM) == hidden | known
    assert set().union(*seen.values()) == (known if secretly else hidden | known)


@pytest.mark.parametrize("secretly", ["on", ""])
def test_a_counter_that_was_changed_in_secret_stays_hidden_in_later_contests(
    start, tmp_path, secretly
):
    (tmp_path / "feast.yaml").write_text(f"tourney: 1\n{FEAST}", "utf-8")
    table = Table(start("name: Fair\ncontests: {noon: feast.yaml, night: feast.yaml}\n", DUEL))
    job = {"within": "Ser Job", "who": "Ser Job"}
    assert "said" in rule(table, "add", what="debt", amount="7", secretly=secretly, **job)
    assert "said" in rule(table, "auto round")

    def notes(by):
        card = bout_of(table, "Ser Job", by)
        assert not card["over"]
        return [note for side in card["sides"] for seat in side["seats"] for note in seat["notes"]]

    assert notes(GM) == ["Debt 7"]
    assert notes(ROOM) == notes("Maya") == ([] if secretly else ["Debt 7"])
    assert "said" in rule(table, "set", what="debt", value="5", **job)
    assert notes(ROOM) == ["Debt 5"]


def test_an_entry_that_leads_to_a_question_with_a_fault_is_refused(start):
    typed, table = start(AUCTION, DUEL), Table(start(AUCTION, DUEL))
    for line in ("2", "2", "1000"):
        typed.enter(line)
        do(table, GM, ticket=questions(table.screen(GM))[0]["ticket"], line=line)
    with pytest.raises(tourney.Refused, match="divides by zero"):
        typed.enter("1000")
    reply = do(table, GM, ticket=asked(table, GM)["ticket"], line="1000")
    assert "divides by zero" in reply["refusal"]
    assert journal(typed) == journal(table.game)


def test_a_form_is_answered_in_its_own_terms(start):
    table = Table(start())
    who = table.screen(GM)[table.screen(GM)["bouts"][-1]]["sides"][0]["seats"][0]["name"]
    said = rule(table, "column", who=who, what="strength", value="15")["said"]
    assert said == f"Recorded: {who}'s strength is set to 15"
    refusals = [
        rule(table, "modifier", within=who, who=who, what="force", amount="banana"),
        rule(table, "reroll", within=who, who=who),
        rule(table, "overturn", who=who, bout="9"),
        rule(table, "player", who=who, value=" "),
    ]
    assert [reply["refusal"] for reply in refusals] == [
        "That could not be read. See the examples.",
        f"{who} has made no roll in that bout.",
        "No finished bout has the number 9.",
        "Fill in “Player”.",
    ]


def test_a_receipt_is_whole_and_has_no_advice_on_typing(start):
    table, note = Table(start()), "he cheats; 'twas seen"
    said = rule(
        table, "modifier", within="Ser Job", who="Ser Job", what="force", amount="1", note=note
    )["said"]
    assert said.endswith(note)
    said = rule(table, "ask", "Maya", who="Ser Job", how="choices")["said"]
    assert said == "Ser Job's dice are rolled for them from now on."


def test_a_player_who_is_spelt_in_two_ways_has_one_phone(start):
    table = Table(start(players={"Ser Job": "Maya", "Ser Betyn": "maya"}))
    assert (table.game.players, len(questions(table.screen("Maya")))) == (["Maya"], 2)


@pytest.mark.parametrize("text", ["Sam Orders", "Sam in 4", "Ann, Bo", 'Nina: the "new"', "all"])
def test_what_is_typed_in_a_form_stays_text(start, text):
    table = Table(start())
    assert "said" in rule(table, "player", who="Ser Job", value=text)
    assert "said" in rule(table, "enter", name0=f"Ser {text}", player0=f"{text} too")
    assert {text, f"{text} too"} <= set(table.game.players)
    assert f"Ser {text}" in table.game._position.game.names


def test_a_players_button_yields_whatever_the_name(start):
    table = Table(start(players={"all": "Maya", "Ser Betyn": "Tom"}))
    card = bout_of(table, "all", "Maya")
    (tool,) = card["tools"]
    assert "said" in do(
        table, "Maya", ticket=card["ticket"], form=tool["form"], values=tool["values"]
    )
    assert journal(table.game)[-1]["kind"] == "yield"
