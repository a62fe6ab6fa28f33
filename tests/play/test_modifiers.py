"""Advantage, extra dice and changed columns, on rolls of any kind."""

import re

import pytest

from support.terminal_game import Evening

SHEET = """contestant: {skill: 0, armour: 10}
counters: {points: 0, stamina: skill}
bout:
  sheet: {set: {bonus: skill * 2}}
  round:
    repeat: 3
    steps:
      guard: {set: {AC: armour + bonus}}
      toss: {roll: d20 + bonus}
      margin: {set: {over: toss - foe.AC}}
      follow: {roll: d6, add: {points: over}}
"""


def rolling(roll):
    return Evening(
        f"bout:\n  throw:\n    roll: {roll}\n  toss: {{roll: d6}}\n  last: {{roll: d6}}\n"
    )


def values(evening, who, what):
    return [
        e.value
        for e in evening.events()
        if e.kind in ("roll", "choice", "set") and (e.who, e.what) == (who, what)
    ]


@pytest.mark.parametrize(
    ("roll", "lines", "total"),
    [
        ("d20 + 1", ["advantage", "4 17"], 18),
        ("d20 + d4", ["disadvantage on throw", "4 17", "3"], 7),
        ("2d6", ["advantage job", "6 1 4 4"], 8),
        ("d6!", ["advantage", "5", "6", "1"], 7),
        ("d20", ["advantage", "advantage", "4 17"], 17),
        ("d20", ["advantage", "disadvantage", "4"], 4),
        ("d20\n    disadvantage: yes", ["advantage", "4"], 4),
        ("d20\n    disadvantage: yes\n    advantage: yes", ["advantage", "4"], 4),
    ],
)
def test_advantage_counts_once_and_cancels_as_in_the_rules(roll, lines, total):
    evening = rolling(roll)
    assert evening.type(*lines).endswith("Job, toss: roll d6 >")
    assert values(evening, "Job", "throw") == [total]


def test_advantage_waits_for_the_roll_that_is_named_and_is_theirs_alone():
    evening, plain = rolling("d20"), rolling("d20")
    assert "toss: roll d6 twice" in evening.type("advantage toss", "5")
    evening.type("2 5")
    plain.type("5", "5")
    assert [e for e in evening.events() if e.who == "Betyn"] == [
        e for e in plain.events() if e.who == "Betyn"
    ]


@pytest.mark.parametrize(
    ("amount", "dice", "total"),
    [
        ("+d4", ["3"], 13),
        ("-d4", ["3"], 7),
        ("1d4", ["3"], 13),
        ("job +d4 to throw", ["3"], 13),
        ("+ 2d6-1", ["2 6"], 17),
    ],
)
def test_a_player_rolls_the_dice_of_a_modifier(amount, dice, total):
    evening = rolling("d20")
    assert " to throw): roll" in evening.type(f"modifier {amount}: bless", "10")
    assert "cannot show 7" in evening.refusal(dice[0][:-1] + "7")
    evening.type(*dice)
    assert f"Job Throw {total} (d20[10]" in " ".join(evening.game.text().split())


def test_each_modifier_has_dice_of_its_own_which_a_replay_repeats():
    evening = rolling("d20")
    evening.type(*["modifier betyn +d1000"] * 3, "")
    added = [event.value for event in evening.events() if event.kind == "add"]
    evening.resume()
    assert len(set(added)) == 3
    assert [event.value for event in evening.events() if event.kind == "add"] == added


def test_what_was_worked_out_from_a_column_follows_it_from_the_next_roll():
    evening = Evening(SHEET)
    evening.type("10", "set job skill 5", "set betyn armour 0", "1", "set betyn armour 3", "10")
    assert values(evening, "Job", "toss") == [10, 20]
    assert values(evening, "Job", "over") == [0, 17]
    assert evening.position.paused.wanted.batch.columns["points"][0, 0] == 0


@pytest.mark.parametrize(("before", "stamina"), [([], 5), (["10"], 0)])
def test_a_counter_starts_from_a_changed_column_only_if_the_bout_has_not_begun(before, stamina):
    evening = Evening(SHEET)
    evening.type(*before, "set job skill 5")
    assert evening.position.paused.wanted.batch.columns["stamina"][0, 0] == stamina


def test_armor_class_is_the_column_and_not_one_passs_value():
    evening = Evening("joust-5e")
    evening.type("normal", "set job strength 20", "set job ac 25")
    assert "Job Attack 17 " in evening.type("10")
    evening.until(lambda: evening.asked[1] == "choice")
    assert "Job Maneuver normal AC 27" in evening.type("normal")


def scoring(steps, more=""):
    """Job is asked for `test`, and the bout then waits at `last`."""
    steps = "".join(f"  {step}\n" for step in (*steps, "last: {roll: d2}"))
    return Evening(f"counters: {{points: 0}}\nbout:\n{steps}{more}")


def hit_if(condition):
    return f"hit: {{when: {condition}, add: {{points: 1}}}}"


UNDER = ["test: {roll: d20}", hit_if("test <= 10")]
REROLLED = ["test: {roll: d20}", "again: {when: test < 10, reroll: test}", hit_if("test >= 12")]


def latest(evening, what="test"):
    events = [e for e in evening.events() if (e.who, getattr(e, "what", "")) == ("Job", what)]
    return events[-1].total if events[-1].kind == "add" else events[-1].value


@pytest.mark.parametrize(
    ("steps", "more", "why"),
    [
        (UNDER, "", "favour a low roll"),
        (["test: {roll: 20 - d20}", hit_if("test > 10")], "", "favour a low roll"),
        (["test: {roll: d20, add: {points: test}}"], "winner: lowest points", "favour a low roll"),
        (["test: {roll: d20, add: {foe.points: test}}"], "", "favour a low roll"),
        (["test: {roll: d20}", hit_if("8 <= test <= 13")], "", "do not plainly"),
        (["test: {roll: d20}", hit_if("5 <= test <= 19")], "", "do not plainly"),
    ],
)
@pytest.mark.parametrize("verb", ["advantage", "disadvantage"])
def test_the_gm_is_asked_which_way_unless_a_high_roll_is_plainly_better(steps, more, why, verb):
    refusal = scoring(steps, more).refusal(verb)
    assert why in refusal
    assert "'keep lower'" in refusal


@pytest.mark.parametrize(
    ("line", "kept"),
    [
        ("advantage keep lower", 3),
        ("advantage job test, keeping the lower: a blessing", 3),
        ("adv low", 3),
        ("disadvantage keep higher", 18),
    ],
)
def test_where_low_is_good_the_ruling_keeps_its_name(line, kept):
    evening, word = scoring(UNDER), "disadvantage" if line.startswith("dis") else "advantage"
    assert evening.type(line).endswith(f"d20 twice, for {word} >")
    assert f", {word}])" in evening.type("3 18")
    evening.resume()
    assert latest(evening) == kept


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("rules", "lines"),
    [
        ("joust", ["advantage"]),
        ("joust-5e", ["advantage", "disadvantage betyn damage", "advantage brace"]),
        ("foot", ["", "", "advantage"]),
    ],
)
def test_the_shipped_contests_favour_a_high_roll(rules, lines):
    evening = Evening(rules)
    evening.until(lambda: rules != "foot" or evening.asked[2] == "effort")
    for line in filter(None, lines):
        assert "Recorded" in evening.type(line)


@pytest.mark.parametrize(
    ("lines", "total"),
    [
        (["modifier test +3", "2", "10"], 13),
        (["modifier test +d4", "2", "3", "10"], 13),
        (["modifier test +3", "modifier test +3", "2", "10"], 16),
        (["2", "modifier test +3", "10"], 13),
        (["2", "add job test +3", "10"], 13),
        (["advantage keep higher", "2 5", "11 4"], 11),
        (["2", "advantage test", "11 4"], 11),
        (["modifier test +3", "9"], 12),
    ],
)
def test_a_ruling_stays_on_a_roll_that_the_rules_reroll(lines, total):
    evening = scoring(REROLLED)
    assert evening.type(*lines).endswith("last: roll d2 >")
    assert latest(evening) == total


def test_a_modifier_is_told_once_for_a_roll_and_once_for_its_reroll():
    evening = scoring(REROLLED)
    evening.type("modifier test +3", "2", "10")
    added = [e.total for e in evening.events() if e.kind == "add" and e.what == "test"]
    assert added == [5, 13]


def test_a_ruling_is_spent_once_the_roll_is_made_afresh():
    steps = ["round:", "  repeat: 2", "  steps:", *(f"    {step}" for step in REROLLED)]
    evening = scoring(steps)
    evening.type("modifier test +3", "advantage keep higher", "2 1", "10 1", "2", "10")
    assert latest(evening) == 10


def test_a_modifier_waits_for_a_roll_that_has_an_otherwise():
    evening = scoring(["aim: {roll: d6}", "test: {when: aim > 3, roll: d20, otherwise: 0}"])
    evening.type("modifier test +3", "6", "10")
    assert latest(evening) == 13


def test_a_ruling_reaches_a_roll_that_another_throws_for_the_team():
    rules = "teams: {size: 2}\ncounters: {points: 0}\nbout:\n"
    rules += "  test: {roll: d20, shared: team}\n  score: {add: {points: test}}\n"
    roster = "name,player,team\nJob,Ann,Owls\nIvo,,Owls\nCai,,Bats\nDag,,Bats\n"
    evening = Evening(rules + "  last: {roll: d2}\n", roster)
    evening.type("modifier ivo test +3", "advantage ivo", "2 10")
    scored = {e.who: e.total for e in evening.events() if e.rule == "score"}
    assert (scored["Job"], scored["Ivo"]) == (13, 13)


def test_a_modifier_that_could_change_nothing_is_refused():
    pool = scoring(["test: {roll: 5d6}", hit_if("successes(test >= 5) > 1")])
    assert "never at their total" in pool.refusal("modifier test +3")
    last_round = Evening(SHEET)
    last_round.type("1", "1", "1", "1", "1")
    assert "still to come" in last_round.refusal("modifier toss +3")


@pytest.mark.parametrize(
    ("lines", "which"),
    [
        (["modifier attack +d4"], "Job's next attack, in pass 1 at the earliest:"),
        (["normal", "modifier attack +d4"], "Job's attack in pass 1:"),
        (
            ["normal", "20", "modifier attack +d4"],
            "Job's next attack, in pass 2 at the earliest (that of pass 1 is over):",
        ),
        (["normal", "20", "advantage"], "Job's damage in pass 1:"),
        (["advantage"], "Job's next attack, in pass 1 at the earliest:"),
        (["normal", "20", "advantage betyn"], "whichever roll Betyn makes next in this bout:"),
    ],
)
def test_the_receipt_says_which_roll_it_will_go_on(lines, which):
    assert f"Recorded, for {which}" in Evening("joust-5e").type(*lines)


@pytest.mark.parametrize(
    ("lines", "chance"),
    [
        ([], 0.4),
        (["modifier test +4"], 0.6),
        (["modifier test +d4"], 0.525),
        (["advantage"], 0.64),
        (["secretly modifier test +4"], 0.4),
    ],
)
def test_the_odds_count_the_open_rulings_that_are_still_to_come(lines, chance):
    steps = ["test: {when: is_player, roll: d20, otherwise: 0}", hit_if("test > 12")]
    evening = scoring(steps)
    evening.type(*lines)
    found = re.search(r"Job wins ([\d.]+)%", evening.type("odds"))
    assert float(found[1]) / 100 == pytest.approx(chance, abs=0.012)


def test_the_odds_count_a_ruling_that_was_given_while_something_was_secret():
    steps = ["hand: {roll: d6, secret: until last}", "test: {roll: d20}", hit_if("test > 12")]
    evening = scoring(steps)
    assert "Job wins 100" in evening.type("3", "add job points 5", "odds")


@pytest.mark.parametrize("ruling", ["modifier job run +50", "set job skill 50", "advantage job"])
def test_the_odds_put_no_ruling_on_a_roll_that_was_made_before_it(ruling):
    evening = Evening("""contestant: {skill: 0}
counters: {points: 0}
bout:
  hand: {roll: d6, secret: until last}
  lap:
    repeat: 2
    steps:
      run: {roll: d6 + skill}
      score: {when: lap == 1, add: {points: run}}
  last: {roll: d2}
""")
    assert "Recorded" in evening.type("1", "1", ruling) or "Ruling" in evening.shown
    found = re.search(r"Job wins ([\d.]+)%", evening.type("odds"))
    assert float(found[1]) / 100 == pytest.approx(15 / 36, abs=0.012)


def test_a_reroll_in_an_earlier_turn_is_told_again():
    steps = "pace: {choose: [fast, slow]}, run: {roll: d1000, add: {points: run}}"
    evening = scoring([f"round: {{repeat: 3, steps: {{{steps}}}}}"])
    evening.type("fast", "5", "reroll betyn")
    ((again,),) = evening.rolls("Betyn", "run")
    assert "Round 1" in evening.shown
    assert f"Run {again} " in evening.shown
