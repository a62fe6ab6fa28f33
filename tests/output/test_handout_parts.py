"""A handout opens with what a player needs, and none of it reads as code."""

import pytest

from support.commands import ROOT, data, printed
from support.unchecked_rules import source_of
from tourney.loader.reading import read
from tourney.loader.shipped import shipped
from tourney.output.handout.layout import handout_document
from tourney.output.handout.sections import handout
from tourney.output.writers import text as plain_text

TOSS = """
contestant:
  arm: {default: 2, range: 0 to 5}
  nerve: 3
  sheet_aim: {heading: aim, optional: yes, about: From the sheet}
  gloved: no
tables: {ring: {1 to 3: 1, 4 to 6: 2}}
counters: {points: 0, fouls: 0, throws: {carry: yes}, winded: no}
bout:
  stance: {choose: [near, far]}
  aim: {roll: d6}
  score:
    when: not winded and not gloved and fouls < 2
    add: {points: ring(aim) + arm + sheet_aim, throws: 1}
    set: {winded: yes}
tactics:
  wary: {stance: near}
  moody: {stance: far if nerve > 2 else near}
"""


def parts(text, original=None):
    """The players' part and the GM's, each as lines."""
    rules, before = (
        each and read(source_of(f"tourney: 1\n{each}".encode(), "rules.yaml"))
        for each in (text, original)
    )
    page = "".join(plain_text.write(handout_document(handout(rules, before)), 1000, False))
    lines = [" ".join(line.split()) for line in page.splitlines()]
    at = lines.index("For the GM")
    return lines[:at], lines[at:]


@pytest.mark.parametrize("name", sorted(shipped()))
def test_the_players_part_of_a_shipped_contest_is_short(name):
    lines = printed("explain", name).splitlines()
    assert max(map(len, lines)) <= 80
    assert lines.index("For the GM") - 2 <= 60


def test_the_players_are_told_what_the_rules_look_at_and_the_gm_the_rest():
    players, gm = parts(TOSS)
    at = players.index("Before you start")
    assert players[at + 1 : at + 4] == ["You need: Your Arm.", "Points and Fouls: Start at 0.", ""]
    assert {
        "Arm: 0 to 5. A blank means 2.",
        "Aim: From the sheet. You can leave it blank.",
        "Throws: Start at 0. Kept from bout to bout.",
        "Winded: Yes or no, and at first no.",
        "Wary: Always choose near as your Stance. The default.",
    } <= set(gm)


def test_a_column_goes_by_its_heading_on_the_roster():
    players, gm = parts(TOSS)
    assert "your listed Aim" in " ".join(players)
    assert "Sheet aim" not in " ".join(players + gm)


def test_a_table_is_headed_by_what_is_looked_up_and_what_is_found():
    assert {"Aim 1 to 3 4 to 6", "Ring 1 2"} <= set(parts(TOSS)[0])


def test_a_new_use_of_a_table_does_not_mark_the_table():
    players, _ = parts(TOSS.replace("ring(aim)", "ring(arm + 1)"), TOSS)
    assert [line.split(":")[0] for line in players if line[:1] == "["] == ["[changed] Score"]


def test_what_a_house_rule_changes_shares_no_line():
    house = "extends: joust-5e\nbout: {pass: {steps: {strike: {first: {fumble: {remove: yes}}}}}}"
    assert "Critical: A natural 20 hits." not in parts("extends: joust-5e")[0]
    assert {"[removed] Fumble", "Critical: A natural 20 hits."} <= set(
        parts(house, "extends: joust-5e")[0]
    )
    players, _ = parts(TOSS.replace("fouls: 0", "fouls: 1"), TOSS)
    assert {"Points: Start at 0.", "[changed] Fouls: Start at 1."} <= set(players)


def test_the_data_has_every_item_and_says_whose_part_it_is_in():
    sections = data("explain", "joust-5e")["sections"]
    audiences = [section["for_gm"] for section in sections]
    assert audiences == sorted(audiences)
    assert set(audiences) == {False, True}
    assert {"fumble", "minor_scars"} <= {x["name"] for each in sections for x in each["items"]}


def test_a_festival_has_every_players_page_before_any_of_the_gms():
    lines = printed("explain", ROOT / "examples" / "festival.yaml").splitlines()
    bouts = [at for at, line in enumerate(lines) if line == "The bout"]
    gms = [at for at, line in enumerate(lines) if line.startswith("For the GM")]
    assert len(bouts) == len(gms) > 1
    assert max(bouts) < min(gms)


HEAD = """
contestant: {a: 1, b: 2, big: no}
counters:
  {points: 0, sore: no, eye_lost: no, used_rope: no, key_taken: {start: no, shared: yes}}
bout:
"""


@pytest.mark.parametrize(
    ("steps", "words"),
    [
        (
            "s: {choose: [jab, hook, kick], allow: s == jab or (s == hook and a > 1) or big}",
            "but: hook only if A is more than 1 or you are big; kick only if you are big.",
        ),
        ("s: {choose: [jab, kick], allow: s != kick}", "Choose jab or kick, but never kick."),
        (
            "s: {choose: [jab, hook, kick], allow: s == jab or big, add: {points: 1}}",
            "but hook or kick only if you are big; score 1.",
        ),
        ("s: {choose: 1 to 3, allow: s != a}", "so long as S is not the same as A."),
        (
            "s: {when: big and (a > 1 and b > 1 or a < 0), win: yes}",
            "you are big, and either (A is more than 1 and B is more than 1), or A is less than 0,",
        ),
        (
            "s: {when: eye_lost and not foe.used_rope, win: yes}",
            "If your eye is lost and the foe has not used rope,",
        ),
        ("s: {when: not key_taken, win: yes}", "If the key is not taken, you win"),
        ("s: {set: {sore: sore or a > 1}}", "If A is more than 1, from now on you have “sore”."),
        (
            "s: {set: {sore: sore and a > 1}}",
            "If A is 1 or less, from now on you do not have “sore”.",
        ),
        ("s: {add: {points: a if big else -b}}", "if you are big, and otherwise subtract B."),
        ("s: {choose: [a, b]}\n  t: {roll: d6 + s}", "Roll d6 + the score in your chosen S."),
        (
            "fair: {choose: [yes, no], by: gm, default: no}\n  t: {when: not foe.fair, win: yes}",
            "to rule “fair”. T: If the GM did not rule “fair” for the foe, you win",
        ),
        ("s: {roll: d6, say: $name rolls $s}", "S: Roll d6. Winner"),
        ("give: {choose: [yes, no]}\n  t: {when: give, lose: yes}", "If you chose to give,"),
        ("finish: {choose: [yes, no]}\n  t: {when: finish, win: yes}", "If you chose to finish,"),
        ("s: {who: gm, roll: 2d6}\n  t: {add: {points: highest_die(s)}}", "the S dice"),
        ("s: {draw: '2 from [1, 2, 3]'}\n  t: {add: {points: count(s)}}", "count of the numbers"),
    ],
)
def test_a_rule_reads_as_english(steps, words):
    assert words in " ".join(parts(f"{HEAD}  {steps}")[0])


@pytest.mark.parametrize(
    ("step", "words"),
    [
        ("push: {choose: [yes, no], default: no}", "Never push."),
        ("push: {choose: [yes, no], default: a > 1}", "Push if A is more than 1."),
        ("bid: {choose: 1 to 3, default: {prefer: lowest bid}}", "Choose the lowest Bid allowed."),
        (
            "move: {choose: [jab, hook], default: {prefer: move == hook}}",
            "As your Move, choose hook if you can.",
        ),
        (
            "s: {roll: 2d6, assign: [hit, guard], default: {prefer: highest hit}}",
            "Share out Hit and Guard to make Hit as high as it can be.",
        ),
    ],
)
def test_a_tactic_reads_as_english(step, words):
    assert f"Unless a tactic says otherwise: {words}" in parts(f"{HEAD}  {step}")[1]


def test_a_ruling_is_no_tactic():
    told = parts(f"{HEAD}  cost: {{choose: 1 to 3, by: gm, default: 2}}")[1]
    assert "The GM's rulings, when no GM is asked: Always choose 2 as the Cost." in told
    assert not any("Unless a tactic" in line for line in told)


@pytest.mark.parametrize(
    ("sum_", "gain"),
    [
        ("min(5, foe.purse)", "(now 105)"),
        ("min(stake, foe.purse)", "(lower of 5 and 100, now 105)"),
    ],
)
def test_a_payment_is_not_told_as_a_figure_of_the_one_who_is_paid(sum_, gain, tmp_path):
    (path := tmp_path / "toll.yaml").write_text(
        "tourney: 1\ncontestant: {stake: 5}\ncounters: {purse: 100}\nbout:\n  toll:\n"
        f"    when: seat == 1\n    set:\n      paid: {sum_}\n"
        "    add: {purse: paid, foe.purse: -paid}\n    say: $foe pays $name\n"
    )
    account = " ".join(printed("bout", path, "Ann", "Bo", "--seed", "1").split())
    assert f"Bo pays Ann purse +5 {gain}, Bo's purse −5 (now 95)" in account
    assert "Paid" not in account
