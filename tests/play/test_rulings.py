"""The GM's word: each ruling, for someone in the bout, for someone who is not, and afterwards."""

import json

import pytest
from jsonschema import validate

from support.commands import ROOT, data, printed
from support.terminal_game import ONE, TWO, Evening, arguments, piped

FIELD = "name,player\nJob,Ann\nBetyn,\nCol,\nDag,\n"
PLAYERS = "name,player\nJob,Ann\nBetyn,Bo\nCol,Cy\nDag,Di\n"
TOSS = """contestant: {skill: {default: 0, range: 0 to 100}}
counters: {points: 0, scars: {carry: yes}}
bout:
  round:
    repeat: 2
    steps:
      toss: {roll: d20 + skill, add: {points: toss}}
tournament:
  only: {format: %s}
"""
LEAGUE, KNOCKOUT = TOSS % "round robin", TOSS % "knockout"
STANDING = TOSS % "round robin, leavers: results stand, walkover_points: 100"


def points(bout, name):
    return bout.result.points[bout.fixture.contestants.index(name)]


def recorded(evening, line):
    """Gives a ruling, which must be told with its note, and must survive resuming."""
    assert ": the GM says so" in evening.type(f"{line}: the GM says so")
    assert evening.journal.entries[-1].note == "the GM says so"
    shown, live = evening.shown, evening.state()
    evening.resume()
    assert evening.state() == live
    return shown


def test_a_modifier_counts_once():
    evening = Evening(LEAGUE)
    recorded(evening, "modifier +2")
    evening.type("10", "10")
    assert points(evening.position.bouts[0], "Job") == 22


def test_a_modifier_for_the_gms_side():
    plain, ruled = Evening(LEAGUE), Evening(LEAGUE)
    recorded(ruled, "modifier Betyn -3")
    for evening in (plain, ruled):
        evening.type("auto")
    assert points(ruled.position.bouts[0], "Betyn") == points(plain.position.bouts[0], "Betyn") - 3


def test_a_modifier_to_a_placed_die():
    evening = Evening("joust")
    assert "as in: modifier accuracy +2" in evening.refusal("modifier +2")
    recorded(evening, "modifier accuracy +4")
    assert "Job misses" in evening.type("1 1 1")


def test_a_reroll_asks_that_player_again_and_keeps_the_others_dice():
    evening = Evening(LEAGUE, TWO)
    first, second = evening.seated
    evening.type("3", "4")
    recorded(evening, f"reroll {first}")
    assert evening.asked == (first, "roll", "toss")
    evening.type("19")
    assert (evening.rolls(first, "toss"), evening.rolls(second, "toss")) == ([(19,)], [(4,)])


def test_a_reroll_of_the_gms_dice_keeps_the_players_and_asks_for_their_choice_again():
    evening = Evening("joust")
    evening.type("9 2 5", "9 5 2")
    before = evening.rolls("Betyn", "charge")
    recorded(evening, "reroll Betyn")
    assert evening.asked == ("Job", "choice", "charge")
    assert evening.rolls("Betyn", "charge") != before
    assert evening.rolls("Job", "charge") == [(9, 2, 5)]


def test_the_roll_that_ended_a_bout_can_be_made_again():
    evening = Evening(LEAGUE)
    evening.type("10", "auto all")
    recorded(evening, "reroll Job in 1")
    evening.type("20")
    assert points(evening.position.bouts[0], "Job") == 30


def test_points_are_changed_in_a_bout_and_after_it():
    evening = Evening(LEAGUE, FIELD)
    recorded(evening, "set Job points 50")
    recorded(evening, "add Job points -5")
    evening.type("1", "1")
    assert evening.standings()["Job"].points == 47
    recorded(evening, "add Job points +3 in 2")
    assert evening.standings()["Job"].points == 50
    assert "Job beats" not in recorded(evening, "set Job points 0 in 2")
    assert evening.standings()["Job"].losses == 1


def test_a_carried_counter_is_changed_wherever_its_owner_is():
    evening = Evening(LEAGUE, PLAYERS)
    done = evening.seated[0]
    evening.type("auto")
    recorded(evening, f"add {done} scars 1")
    evening.type("auto")
    waiting = evening.position.coming[1].contestants[0]
    recorded(evening, f"add {waiting} scars 10")
    evening.type("auto all")
    scars = {name: own["scars"] for name, own in evening.state()[1].items()}
    assert scars == {name: (name == done) + 10 * (name == waiting) for name in scars}


@pytest.mark.parametrize("seated", [True, False])
def test_a_roster_column_changes_from_now_on(seated):
    evening = Evening(LEAGUE, FIELD)
    evening.type("1")
    who = "Job" if seated else evening.position.bouts[0].fixture.contestants[0]
    recorded(evening, f"set {who} skill 100")
    evening.type("auto all")
    hundreds = [points(bout, who) // 100 for bout in evening.bouts_of(who).values()]
    assert hundreds == [int(seated), 2, 2]


def test_a_winner_is_named_in_a_bout_and_after_it():
    evening = Evening("joust-5e")
    assert "Champion: Job" in recorded(evening, "winner Job")
    assert "Champion: Betyn" in recorded(evening, "winner Betyn in 1")


def test_one_blow_disqualifies_and_reinstating_gives_back_the_missed_bouts():
    evening = Evening(LEAGUE, FIELD)
    evening.type("20")
    recorded(evening, "disqualify Job")
    assert evening.standings()["Job"].out == "disqualified"
    assert len(evening.bouts_of("Job")) == 1
    recorded(evening, "reinstate Job")
    evening.type("auto all")
    assert evening.standings()["Job"].out is None
    assert evening.position.bouts[1].winner != "Job"
    assert len(evening.bouts_of("Job")) == 3


def test_reinstating_forgives_the_foul_that_would_put_them_out_again():
    evening = Evening("joust", FIELD)
    assert "Job: disqualified" in evening.type("1 1 1", "1 1 1")
    recorded(evening, "reinstate Job")
    assert "disqualified" not in evening.type("7 7 7")
    assert "Job" in evening.seated


@pytest.mark.parametrize(("verb", "stands"), [("withdraw", True), ("disqualify", False)])
def test_a_bout_that_is_over_stands_after_a_withdrawal_but_not_a_disqualification(verb, stands):
    evening = Evening(STANDING, FIELD)
    who = evening.position.bouts[0].winner
    recorded(evening, f"{verb} {who}")
    assert (evening.position.bouts[0].winner == who) == stands
    assert evening.standings()[who].out
    assert "already" in evening.refusal(f"{verb} {who}")


@pytest.mark.parametrize("roster", [PLAYERS, PLAYERS + "Eda,Em\n"], ids=["even", "odd"])
@pytest.mark.parametrize("who", ["Job", "Betyn", "Col", "Dag"])
@pytest.mark.parametrize("bouts", [0, 3])
def test_each_later_opponent_of_one_who_withdraws_walks_over(roster, who, bouts):
    evening = Evening(STANDING, roster)
    evening.type(*["auto"] * bouts)
    met = {name for bout in evening.bouts_of(who).values() for name in bout.fixture.contestants}
    evening.type(f"withdraw {who}", "auto all")
    table = evening.standings()
    assert table.pop(who).out == "withdrawn"
    fought = {
        name: sum(
            points(bout, name)
            for bout in evening.bouts_of(name).values()
            if not bout.fixture.decider and (name in met or who not in bout.fixture.contestants)
        )
        for name in table
    }
    assert {n: table[n].points - fought[n] for n in table} == {
        n: 100 * (n not in met) for n in table
    }


def test_one_who_wins_and_then_withdraws_from_a_knockout_gives_a_walkover():
    evening = Evening(KNOCKOUT, FIELD)
    who = evening.position.bouts[0].winner
    recorded(evening, f"withdraw {who}")
    assert "Champion: Job" in evening.type("winner Job")
    assert evening.position.bouts[0].winner == who


def test_a_correction_reopens_only_the_bouts_that_depended_on_it():
    evening = Evening(KNOCKOUT, PLAYERS + "".join(f"{name},Em\n" for name in "EFGH"))
    evening.until(lambda: not evening.position.paused, "auto")
    before = evening.state()[0]
    winner = evening.position.bouts[0].winner
    (loser,) = set(before[0][0].contestants) - {winner}
    recorded(evening, f"winner {loser} in 1")
    assert evening.position.coming[0].title == "Semi-final"
    assert "no bouts left" in evening.refusal(f"withdraw {winner}")
    evening.type(f"winner {loser}")
    assert evening.position.coming[0].title == "Final"
    assert [evening.state()[0][n] for n in (1, 2, 3, 5)] == [before[n] for n in (1, 2, 3, 5)]


def test_redo_asks_for_one_bout_again_even_after_auto_all():
    evening = Evening(LEAGUE, FIELD)
    evening.type("1", "1", "2", "2", "auto all")
    assert "No player was in it" in evening.refusal("redo 1")
    recorded(evening, "redo 2")
    evening.type("20", "20")
    assert [points(bout, "Job") for bout in evening.bouts_of("Job").values()][:2] == [40, 4]
    assert not evening.position.paused


def test_a_ruling_holds_when_a_correction_ends_the_bout_before_its_step():
    rules = "bout:\n  a: {roll: d6}\n  b: {when: a < 6, roll: d6}\n"
    evening = Evening(rules)
    evening.type("1", "disqualify Job", "reroll Job in 1", "6")
    assert evening.position.bouts[0].winner == "Betyn"


@pytest.mark.parametrize("size", [4, 6, 7])
@pytest.mark.parametrize("rival", ["Betyn", "Col"])
def test_two_rivals_are_drawn_together(size, rival):
    evening = Evening(KNOCKOUT, PLAYERS, "--fill", size)
    recorded(evening, f"meet Job against {rival}")
    assert {"Job", rival} in [set(fixture.contestants) for fixture in evening.position.fixtures]


def test_a_ruling_that_would_break_the_rules_is_not_saved():
    rules = "contestant: {skill: 1}\nbout:\n  toss: {roll: d6}\n"
    evening = Evening(rules + "afterwards:\n  told: {say: 'rolled $toss'}\n", ONE)
    assert "toss" in evening.refusal("winner Job")


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("set Job skill 101", "must be 0 to 100"),
        ("set Job pionts 1", "Did you mean 'points'?"),
        ("add Job skill 1", "Use 'set'"),
        ("set Job toss 3", "has no value just now"),
        ("set Job skill 3 in 1", "from now on"),
        ("winner", "Type it as: winner NAME"),
        ("winner Job in 9", "No finished bout has the number 9"),
        ("winner Job in 1", "Job was not in that bout"),
        ("reinstate Job", "has not left"),
        ("reroll", "has made no roll"),
        ("modifier points 2", "not a number that is still to come"),
        ("meet Job against Col", "a round robin has none"),
    ],
)
def test_a_ruling_that_cannot_be_made_says_why(line, why):
    assert why in Evening(LEAGUE, FIELD).refusal(line)


def test_a_bout_keeps_its_winner_when_both_withdraw():
    evening = Evening(STANDING, FIELD)
    bout = evening.position.bouts[0]
    evening.type(*(f"withdraw {name}" for name in bout.fixture.contestants))
    assert f"{bout.winner} beats" in evening.type("bouts")


def test_reinstating_gives_back_a_result_that_a_disqualification_overturned():
    evening = Evening(LEAGUE, FIELD)
    who = evening.position.bouts[0].winner
    for line, wins in ("disqualify", False), ("reinstate", True), ("disqualify", False):
        recorded(evening, f"{line} {who}")
        assert (evening.position.bouts[0].winner == who) == wins


@pytest.mark.parametrize("verb", ["disqualify", "withdraw"])
def test_reinstating_gives_back_a_bout_that_was_forfeited_before_it_began(verb):
    evening = Evening(LEAGUE, PLAYERS)
    who, before = evening.seated[0], evening.state()
    evening.type(f"{verb} {who}", f"reinstate {who}")
    assert evening.state() == before
    assert f"{who}: {verb[:7]}" in evening.type(f"{verb} {who}")


def test_a_ruling_says_what_a_bounded_counter_comes_to():
    assert "points is set to 40 (now 10)" in Evening("joust").type("set Job points 40")


def test_the_record_names_the_bout_of_a_ruling_and_marks_one_that_was_cancelled(tmp_path):
    save = tmp_path / "game"
    piped("winner job\nredo 1\nyield\n", *arguments(tmp_path, KNOCKOUT, ONE), "--save", save)
    shown = printed("show", save)
    assert "Job is named the winner (no longer applies)" in shown
    assert "Job yields (Final, Job against Betyn)" in shown
    report = data("show", save)
    assert [ruling["stands"] for ruling in report["rulings"]] == [False, True, True]
    assert "ruling" in [event["kind"] for event in report["stages"][0]["bouts"][0]["events"]]
    validate(report, json.loads((ROOT / "schemas" / "run.schema.json").read_text("utf-8")))


TOSS = "counters: {points: 0}\nbout: {toss: {roll: d1000, add: {points: toss}}}\n"


def all_players(size):
    return "name,player\n" + "".join(f"{name},Pat\n" for name in "ABCDEFGH"[:size])


def test_a_correction_leaves_the_finished_bouts_of_the_reopened_round():
    evening = Evening(TOSS, all_players(8))
    evening.type(*["auto"] * 7)
    first, *_, other_half, _ = evening.position.bouts
    beaten = next(name for name in first.fixture.contestants if name != first.winner)
    evening.type(f"winner {beaten} in 1")
    assert beaten in evening.seated
    assert evening.position.bouts[-1].result[:3] == other_half.result[:3]
    assert f"{max(other_half.result.points)} ├─ ▸ wins" in evening.type("bracket")


def test_a_bye_is_a_win_in_the_table_so_far():
    evening = Evening(TOSS + "tournament: {s: {format: swiss}}\n", all_players(5))
    evening.type(*["auto"] * 4)
    played = [line.wins + line.draws + line.losses for line in evening.standings().values()]
    assert sorted(played) == [2, 2, 2, 2, 3]
