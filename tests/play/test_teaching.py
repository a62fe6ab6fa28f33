"""What a phone tells a player who has never read the rules, beyond the preview's own promises."""

import pytest

from support.checked_previews import check_previews
from support.phones import Phone, loaded
from tourney.output.teaching.briefing import briefing


@pytest.fixture
def phone_for(tmp_path):
    return lambda text, **more: Phone(loaded(tmp_path, f"tourney: 1\n{text}"), **more)


TUG = """about: Pull the rope.
options: {slips: {default: no}}
counters: {ground: 0, burns: 0}
bout:
  heave:
    repeat: %s
    steps:
      pull: {roll: d6, add: {ground: pull}}
      burn: {when: pull == 1, add: {burns: 1}}
      over: {when: ground >= 15, win: yes}
      raw: {when: burns == 2, lose: burnt}
      slip: {when: slips and pull == 2, lose: slipped}
winner: highest ground
"""
ENDINGS = [
    "You win the bout if your Ground is 15 or more.",
    "You lose the bout if your Burns are 2.",
]


@pytest.mark.parametrize(
    ("length", "judging"),
    [("4", ["After Heave 4, whoever has the highest Ground wins."]), ("forever", [])],
)
def test_the_briefing_has_only_the_ways_in_which_a_bout_can_end(tmp_path, length, judging):
    rules = loaded(tmp_path, f"tourney: 1\n{TUG % length}")._ruleset
    assert briefing(rules) == {"about": "Pull the rope.", "aims": [*judging, *ENDINGS]}


def test_each_place_says_what_it_is_for(phone_for):
    phone = phone_for("""tables: {zone: {3 or less: wide, 4 or more: home}}
counters: {wind: 9}
bout:
  bout_of_fists:
    repeat: 2
    steps:
      hand: {secret: yes, roll: 4d6, assign: [line, jab, block, heft]}
      look: {set: {spot: zone(line)}}
      land: {when: spot == home and jab > foe.block, add: {foe.wind: -heft}}
winner: highest wind
""")
    phone.answer("1 2 3 4")
    assert phone.question()["purposes"] == [
        "gives your Spot: wide on 3 or less, home on 4 or more",
        "is set against the foe's Block",
        "is set against a foe's Jab",
        "is taken from the foe's Wind",
    ]


@pytest.mark.slow
def test_each_card_says_what_sets_it_apart():
    glances = Phone("skill-challenge", ann={"strength": 16, "charisma": 7}).glances()["glances"]
    assert glances["force"] == "Check +3, against\xa010."
    assert glances["charm"] == "Check −2, against\xa010."


def test_the_last_failure_is_told_beforehand_and_explained_to_all(phone_for):
    phone = phone_for(
        """challenge: yes
seats: 2
counters: {noise: {shared: yes}}
bout:
  turn:
    turns: seat order
    steps:
      way: {choose: [creep, run]}
      step: {when: way == run, add: {noise: 2}}
      woken: {when: noise >= 2, say: The dog wakes, end: bout}
  through: {win: yes}
""",
        player="Bob",
    )
    assert phone.preview("run")[0] == "The dog wakes. The party fails."
    assert phone.glances()["glances"] == {"run": "The party fails. Noise +2."}
    phone.answer("creep")
    phone.answer("run", who="Bob")
    assert phone.why()["why"][0]["reasons"] == [
        {"what": "The dog wakes", "because": "because Noise reached 2."}
    ]


BLOW = """contestant: {might: 0}
bout:
  swing: {secret: yes, roll: 2d6, assign: [blow, ward]}
  muscle: {add: {blow: might}}
  strike:
    first:
      felled: {when: blow > 2 * foe.ward, say: $name fells $foe}
      bruised: {when: blow > foe.ward, say: $name bruises $foe}
      warded: {say: $foe wards it off}
winner: highest blow
"""


@pytest.mark.parametrize(("might", "may_fell"), [(0, False), (1, True)])
def test_a_foes_reach_goes_by_their_own_bonus(phone_for, might, may_fell):
    (phone := phone_for(BLOW, ann={"might": 5}, might=might)).answer("4 3")
    assert any("Bob fells Ann" in line for line in phone.preview("4 3")) == may_fell


def test_a_case_that_earlier_ones_leave_no_room_for_is_left_out(phone_for):
    phone = phone_for("""contestant: {low: 4}
bout:
  cast: {roll: d6}
  see:
    first:
      poor: {when: cast <= low, say: Poor}
      fair: {when: cast <= 3, say: Fair}
      fine: {when: cast >= 5, say: Fine}
      odd: {say: Odd}
winner: highest cast
""")
    assert phone.preview()[:2] == ["If your Cast is 4 or less: Poor.", "Otherwise: Fine."]


def test_a_table_is_told_by_the_foes_choice(tmp_path):
    rules = loaded(
        tmp_path,
        """tourney: 1
tables:
  meets:
    columns: [high, low, wide]
    high: [even, won, lost]
    low: [lost, even, won]
    wide: [won, lost, even]
counters: {points: 0}
bout:
  cut: {secret: yes, choose: [high, low, wide]}
  meet: {quiet: yes, set: {result: "meets(cut, foe.cut)"}}
  touch: {when: result == won, add: {points: 1}, say: $name touches}
""",
    )
    assert Phone(rules).preview("high")[:2] == [
        "If Bob's Cut is low: Ann touches. Points +1.",
        "If Bob's Cut is wide: Bob touches. Bob's Points +1.",
    ]
    assert check_previews(rules.play_bout("Ann", "Bob", seed=1), 1)["Fork"] > 0


def test_a_case_that_the_foes_case_completes_is_one_line():
    (phone := Phone("foot")).answer("d12 d10 d8", "12", "muscle")
    lines = phone.preview()
    assert len(lines) == 4
    assert lines[2].startswith("Or else, if Bob's Effort is less than half of yours: Ann forces")


@pytest.mark.slow
def test_a_sentence_has_what_the_condition_tells_of_its_blank():
    (phone := Phone("liars-dice")).answer("2 3 3")
    assert any(
        line.startswith("If Found is 2 or more: The cups hold 2 or more, so Ann spoke true.")
        for line in phone.preview("2 3")
    )


@pytest.mark.slow
def test_a_blow_between_others_is_not_told():
    (phone := Phone("melee")).answer("6 3 1")
    lines = phone.preview("6 3 1")
    assert [line.partition(":")[0] for line in lines[1:]] == [
        "If your Swing is more than your Target's Guard",
        "Otherwise",
    ]
    assert "Ann clubs your Target for 3." in lines[1]


def test_dice_of_several_kinds_keep_their_names(phone_for):
    phone = phone_for("""contestant: {weapon: d8+d6+1}
bout:
  go: {choose: [on, off]}
  hurt: {when: go == on, roll: weapon, otherwise: 0}
winner: highest hurt
""")
    assert phone.preview("on")[0] == "Hurt: roll (d8+d6) + 1."


def test_the_words_of_a_moment_are_for_the_room(phone_for):
    phone = phone_for("""bout:
  cast: {roll: d6}
  six: {when: cast == 6, say: $name casts a six, moment: What a cast}
winner: highest cast
""")
    assert phone.preview()[0] == "If your Cast is 6: Ann casts a six."


SHOW = """bout:
  cup: {secret: until last, roll: d6}
  show: {set: {worth: cup * 2}, say: "$name shows %s", quiet: %s}
  best: {when: worth > foe.worth, say: $name leads}
  wait: {repeat: 1, steps: {last: {choose: [on, off]}}}
winner: highest worth
"""


@pytest.mark.parametrize(
    ("said", "quiet", "figure"),
    [("${cup * 2}", "no", " 12"), ("${cup * 2}", "yes", ""), ("a cup", "no", "")],
)
def test_a_value_from_a_secret_is_given_only_if_it_was_said_aloud(phone_for, said, quiet, figure):
    (phone := phone_for(SHOW % (said, quiet), player="Bob")).answer("1")
    phone.answer("6", who="Bob")
    (reason,) = phone.why()["why"][0]["reasons"]
    assert reason["because"] == f"because Bob's Worth{figure} is more than your Worth 2."


def test_the_dice_of_a_ruling_are_headed_by_what_they_do(phone_for):
    phone = phone_for("bout: {cast: {roll: d20}}\nwinner: highest cast\n")
    phone.rule("/modifier Ann cast +d4")
    phone.answer("7")
    assert phone.question()["title"] == "+d4 to cast"


def test_what_is_the_same_for_every_option_is_not_told(phone_for):
    phone = phone_for("""bout:
  opener: {choose: [jab, hook]}
  closer: {choose: [jab, hook]}
  blows:
    repeat: 2
    steps:
      pick: {set: {blow: opener if blows == 1 else closer}}
      swing: {when: blow == hook, say: $name swings wide}
winner: highest seat
""")
    assert phone.preview("hook") == ["Ann swings wide.", "Next you choose: Closer."]
    phone.answer("hook")
    assert phone.preview("jab") == []


REPLY = """counters: {points: 0}
bout:
  turn:
    turns: highest seat
    steps:
      reply: {who: foe, choose: [duck, stand]}
      swing:
        when: foe.reply == stand
        roll: d6
        first:
          hit: {when: swing >= 3, add: {points: 1}, say: $name lands it}
          miss: {say: $name misses}
      air: {when: foe.reply == duck, say: $name hits the air}
"""


def test_an_answer_in_anothers_turn_tells_what_it_makes_them_do(phone_for):
    phone = phone_for(REPLY)
    assert phone.preview("duck")[0] == "Bob hits the air."
    assert phone.preview("stand")[:2] == [
        "If Bob's Swing is 3 or more: Bob lands it. Bob's Points +1.",
        "Otherwise: Bob misses.",
    ]


def test_a_later_choice_with_one_option_is_taken_as_made(phone_for):
    phone = phone_for("""counters: {hurt: 0}
bout:
  turn:
    turns: seat order
    steps:
      move: {choose: [rest, shove]}
      mark: {when: move == shove, choose: foes, add: {mark.hurt: 1}}
winner: lowest hurt
""")
    assert phone.preview("shove")[0] == "Bob's Hurt +1."


def test_a_number_that_only_ranks_is_never_shown(phone_for):
    phone = phone_for(
        """formulas: {worth: 100000 * high + low}
bout:
  turn:
    turns: highest seat
    steps:
      high: {roll: d6}
      low: {roll: d6}
  best: {when: worth > foe.worth, say: $name leads}
winner: highest worth
""",
        player="Bob",
    )
    phone.answer("3", "3", who="Bob")
    phone.answer("3")
    assert phone.preview()[0] == "If your Worth is more than Bob's Worth: Ann leads."
    phone.answer("4")
    (reason,) = phone.why()["why"][0]["reasons"]
    assert reason["because"] == "because your Worth is more than Bob's Worth."


BLAST = """contestant: {hide: 1}
bout:
  turn:
    turns: seat order
    steps:
      blast: {roll: "max(d8!, d6!)"}
      lands:
        when: blast > foe.hide and blast != 7
        steps:
          singed: {everyone: yes, when: hide < 2, say: $name is singed}
      rest: {choose: [on, off]}
winner: highest hide
"""


def test_a_long_roll_is_told_once_and_briefly(phone_for):
    phone = phone_for(BLAST)
    assert phone.question()["about"] == []
    assert phone.preview()[0] == "Blast: roll the higher of exploding d8 and exploding d6."


def test_what_befalls_others_is_put_down_to_its_cause(phone_for):
    (phone := phone_for(BLAST, ann={"hide": 3})).answer("5", "2")
    (reason,) = phone.why()["why"][0]["reasons"]
    assert reason["what"] == "Bob is singed"
    assert reason["because"] == "because your Blast 5 is more than Bob's Hide 1."


def test_a_roll_says_that_it_sets_the_order(phone_for):
    phone = phone_for("""bout:
  nerve: {roll: d6}
  turn: {turns: lowest nerve, steps: {leap: {roll: d6}}}
winner: highest leap
""")
    assert phone.question()["about"] == ["Roll d6.", "Whoever has the lowest Nerve goes first."]


@pytest.mark.slow
def test_a_hand_that_is_not_known_yet_is_left_out_of_a_sentence():
    (phone := Phone("twenty-one")).answer("10h 8c")
    assert "If your Total is 22 or more: Ann is bust." in phone.preview("yes")
    assert "Shown: 18 (your Total)." in phone.preview("no")
