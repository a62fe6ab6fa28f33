"""The handout has words for every construct, and leaves none of them out."""

import re
from dataclasses import fields
from functools import cache
from typing import get_args

import pytest

from support.unchecked_rules import source_of
from tourney.loader.reading import read
from tourney.model import list_actions
from tourney.model.actions import Action, RollOrChoice
from tourney.model.expressions import Expr, Iteration, Run
from tourney.model.offers import Offer
from tourney.model.steps import Group, Step
from tourney.output.handout.bout.actions import clause
from tourney.output.handout.bout.steps import told
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.sections import handout

HEAD = """
contestant: {arm: 1, wit: 2}
tables: {edge: {0 or less: 0, 1 or more: 1}}
menus:
  runes: {sun: {worth: 3, lit: yes, copies: 2}, moon: {worth: 1}, star: {worth: 2}}
formulas:
  half(score): floor(score / 2)
  fresh: cuts == 0
counters:
  points: 0
  cuts: 0
  prone: no
  mood: {one_of: [calm, cross, wild], start: calm}
  king: {type: contestant, shared: yes}
  bag: {holds: runes, start: all, shared: yes}
  hand: {holds: runes, secret: yes}
"""


@cache
def rules(text):
    return read(source_of(f"tourney: 1\n{text}".encode(), "rules.yaml"))


def items(text, original=None):
    chapters = handout(rules(text), original and rules(original)).chapters
    return [item for chapter in chapters for item in chapter.items]


def words(text, title):
    (found,) = (item.text for item in items(text) if item.title == title)
    return " ".join(found.split())


def in_a_turn(step):
    steps = f"r: {{roll: 3d6}}\n      s: {step}"
    return f"{HEAD}bout:\n  turn:\n    turns: seat order\n    steps:\n      {steps}\n"


STEPS = {
    "{who: gm, roll: d6, add: {cuts: s, king.points: 1}}": (
        "The GM rolls d6; the GM adds the result to your Cuts; the GM adds 1 to the King's Points."
    ),
    "{draw: foes}": "Draw a foe by lot.",
    "{when: mood > foe.mood, win: yes}": (
        "If (the place of Mood in “calm, cross, wild”) is more than "
        "(the place of the foe's Mood in “calm, cross, wild”), you win the bout."
    ),
    "{when: king not in foes, win: yes}": "If the King is not one of the foes, you win the bout.",
    "{swap: [hand, next.hand]}": "Swap your Hand with the next contestant's Hand.",
    "{when: took(r) and next in turn, add: {cuts: hand.worth}}": (
        "If you took the step R and the next contestant has yet to finish Turn, "
        "add the worth of the rune in your Hand to Cuts."
    ),
    "{add: {mood: -1}}": "Move Mood 1 place back along “calm, cross, wild”, stopping at the start.",
    "{when: 'shift(mood, cuts) >= cross', add: {cuts: 1}}": (
        "If (Mood moved Cuts places along “calm, cross, wild”, stopping at either end) "
        "is cross or wild, add 1 to Cuts."
    ),
    "{turns: any order, steps: {t: {roll: d6}}}": (
        "One contestant at a time takes all these steps, in any order that the players like:"
    ),
    "{choose: [yes, no], allow: not s or cuts < 3, ask: More}": (
        "Choose yes or no, but the answer must be no unless Cuts are less than 3. “More.”"
    ),
    "{who: foe, roll: d6 + arm}": "The foe rolls d6 + the foe's Arm.",
    "{who: foe, when: actor.r > arm, add: {points: 1, foe.cuts: 1}}": (
        "If your R is more than the foe's Arm: add 1 to the foe's Points; add 1 to your Cuts."
    ),
    "{who: foe, when: not fresh, lose: yes}": "If the foe is not fresh, the foe loses the bout.",
    "{who: king, choose: [a, b]}": "The King chooses a or b.",
    "{who: others, when: prone, add: {cuts: actor.arm}}": (
        "For each other contestant: if they are prone, add your Arm to their Cuts."
    ),
    "{who: everyone, add: {cuts: 1}}": "For everyone still in: add 1 to their Cuts.",
    "{everyone: yes, when: cuts == 2, lose: yes}": (
        "For everyone still in: if their Cuts are 2, they lose the bout."
    ),
    "{set: {foe.prone: prone}}": (
        "From now on the foe is prone if you are prone, and otherwise not."
    ),
    "{when: king == nobody, set: {king: me}}": "If nobody is the King, you become the King.",
    "{add: {next.cuts: king.previous.arm}}": (
        "Add the Arm of the contestant before the King to the next contestant's Cuts."
    ),
    "{when: me == with_highest(everyone.arm), win: yes}": (
        "If you are the contestant with the highest Arm, you win the bout."
    ),
    "{draw: 2 from bag, add: {hand: s}}": (
        "Without showing anyone, draw 2 runes at random from the Bag; add them to your Hand."
    ),
    "{draw: [x, x, y]}": (
        "Draw an item at random from x × 2 and y, all of which are there again for the next draw."
    ),
    "{take: up to 2 from hand where hand.worth > 1}": (
        "Choose up to 2 runes from among the runes in your Hand whose worth is more than 1; "
        "take them out."
    ),
    "{add: {hand: -moon, bag: arm * sun}}": (
        "Take moon out of your Hand, if there; add (as many copies of sun as Arm) to the Bag."
    ),
    "{set: {bag: bag + hand, hand: none}}": (
        "Replace what is in the Bag with the Bag and your Hand together; empty your Hand."
    ),
    "{when: sun in hand, add: {points: sum(hand.worth)}}": (
        "If your Hand includes sun, score the total worth of the runes in your Hand."
    ),
    "{add: {points: count(everyone.hand where everyone.hand == sun)}}": (
        "Score the number of runes in everyone's Hand that are sun."
    ),
    "{when: count(bag) == 0 or all(hand.lit), end: bout}": (
        "If there is no rune in the Bag or every rune in your Hand has “lit”, "
        "the bout's steps end for all."
    ),
    "{choose: standard pack}": "Choose any card of a standard pack.",
    "{choose: {count: 1 to 9, face: [1, 6], whom: foes}}": (
        "Choose a whole number from 1 to 9 as Count, and 1 or 6 as Face, and a foe as Whom."
    ),
    "{choose: [yes, no], allow: not s or arm > 1}": (
        "Choose yes or no, but the answer must be no unless Arm is more than 1."
    ),
    "{choose: 2 of runes, set: {x: s(arm), y: count(s)}}": (
        "Choose twice, in order and with repeats allowed: each time, sun, moon or star; "
        "X is the choice in your S whose position is Arm; Y is the number of runes in your S."
    ),
    "{reroll: up to 2 of r}": "Choose up to 2 of your R dice; reroll those dice.",
    "{reroll: r == 1}": "Reroll your R dice whose face is 1.",
    "{choose: [arm, wit], set: {x: half(s) if prone else edge(wit)}}": (
        "Choose arm or wit; X is the Half for the score in your chosen S if you are prone, "
        "otherwise the Edge for Wit."
    ),
    "{roll: 2d6kh1}": "Roll 2d6, keeping the highest die.",
    "{repeat: runes, steps: {t: {add: {points: s.worth}}}}": (
        "Take these steps once for each rune in the full set of Runes, in the order listed, "
        "calling it the S:"
    ),
    "{who: others, turns: reverse of turn, steps: {t: {roll: d6}}}": (
        "Each other contestant takes all these steps, one contestant at a time, "
        "in the opposite order to that in Turn:"
    ),
}


@pytest.mark.parametrize("step", STEPS)
def test_a_step_reads_as_english(step):
    assert words(in_a_turn(step), "S") == STEPS[step]


NAMED_SEATS = "seats: [hound, hare]\nbout: {s: {who: hare, roll: d6}}"


def test_a_named_seat_goes_by_its_name():
    assert words(NAMED_SEATS, "S").lower() == "the hare rolls d6."


TWO_TEAMS = """teams: {size: 2}
counters: {goals: {shared: team}, ready: {shared: team, start: no}}
bout: {s: {when: goals > foe.goals and foe.ready, add: {foe.goals: 1}}}"""


def test_foe_among_two_teams_is_the_other_team():
    assert words(TWO_TEAMS, "S") == (
        "If your team's Goals are more than the other team's Goals and the other team is ready, "
        "add 1 to the other team's Goals."
    )


def test_a_cases_steps_are_told_beneath_it():
    text = in_a_turn("{first: {low: {when: r < 9, steps: {t: {roll: d4}}}, high: {win: yes}}}")
    told = [(item.title, item.depth) for item in items(text) if item.depth > 1]
    assert told == [("Low", 2), ("T", 3), ("High", 2)]
    assert words(text, "Low") == "If R is less than 9, take these steps:"


def test_a_formula_that_only_tactics_read_is_with_the_tactics():
    text = in_a_turn("{choose: 1 to 9, default: half(r), when: fresh}")
    for_gm = {x.key: each.for_gm for each in handout(rules(text)).chapters for x in each.items}
    assert (for_gm["half"], for_gm["fresh"]) == (True, False)


def concrete(base, *abstract):
    found = {kind for kind in base.__subclasses__() if kind.__module__.startswith("tourney.model")}
    return (found | {inner for kind in found for inner in concrete(kind)}) - set(abstract)


def test_every_kind_of_expression_action_and_offer_is_among_those_steps():
    every = [rule for step in STEPS for rule in rules(in_a_turn(step)).every_rule()]
    every += [*rules(NAMED_SEATS).every_rule(), *rules(TWO_TEAMS).every_rule()]
    steps = [rule for rule in every if isinstance(rule, Step) and not rule.implied]
    parts = {type(part) for step in steps for expr in told(step) for part in expr.walk()}
    assert concrete(Expr, Run, Iteration) - parts == set()
    offers = (x for s in steps if s.decision for x in (s.decision.offer, *s.decision.offers))
    assert set(map(type, offers)) == set(get_args(Offer))
    for kind in concrete(Action, RollOrChoice, list_actions.ListChange):
        assert clause.dispatch(kind) is not clause.dispatch(object), kind


def test_an_expression_with_no_words_is_not_passed_over():
    ruleset = rules(in_a_turn("{roll: d6}"))
    (known,) = ruleset.every_step()[0].expressions()
    with pytest.raises(NotImplementedError):
        Prose(ruleset).value(Expr(known.type, known.span))


STEP, GROUP = "roll: d6", "steps: {t: {roll: d6}}"
PAIRS = {
    Step: {
        "when": (STEP, f"when: prone, {STEP}"),
        "actions": (STEP, "roll: d8"),
        "secret_until": (STEP, f"secret: until bout, {STEP}"),
        "shared": (STEP, f"shared: yes, {STEP}"),
        "everyone": (STEP, f"everyone: yes, {STEP}"),
        "about": (STEP, f"about: A throw, {STEP}"),
        "explain": (STEP, f"explain: Throw, {STEP}"),
        "by_gm": (f"shared: yes, {STEP}", f"who: gm, {STEP}"),
        "calling": (STEP, f"who: foe, {STEP}"),
        "if_able": ("take: hand", "take: hand, if_able: yes"),
    },
    Group: {
        "steps": (GROUP, GROUP.replace("d6", "d8")),
        "when": (GROUP, f"when: prone, {GROUP}"),
        "repeats": (GROUP, f"repeat: 2, {GROUP}"),
        "times": (f"repeat: 2, {GROUP}", f"repeat: 3, {GROUP}"),
        "until": (f"repeat: 2, {GROUP}", f"repeat: 2, until: prone, {GROUP}"),
        "turns": (f"turns: random, {GROUP}", f"turns: from king, {GROUP}"),
        "about": (GROUP, f"about: Throws, {GROUP}"),
        "explain": (GROUP, f"explain: Throw, {GROUP}"),
        "calling": (GROUP, f"who: king, {GROUP}"),
        "through": (f"repeat: bag, {GROUP}", f"repeat: hand, {GROUP}"),
        "of_case": ("first: {c: {quiet: yes}}", f"first: {{c: {{{GROUP}}}}}"),
        "procedure": ("do: p(1)", "do: p(2)"),
    },
}
NO_RULE = {"hushed", "name", "place", "quiet", "stacks", "implied"}
"""These change nothing that a player does."""


@pytest.mark.parametrize("kind", PAIRS)
def test_every_setting_of_a_step_or_group_shows(kind):
    assert {field.name for field in fields(kind)} - NO_RULE == set(PAIRS[kind])
    procedure = "procedures: {p(n): {steps: {u: {roll: d6 + n}}}}"
    for name, pair in PAIRS[kind].items():
        one, other = (items(f"{in_a_turn(f'{{{each}}}')}{procedure}") for each in pair)
        one, other = ([(x.title, x.text) for x in each if x.depth] for each in (one, other))
        assert one != other, name


SHOOT = """
counters: {points: 0}
procedures:
  shoot(mark):
    steps:
      draw_far: {choose: [near, far], default: far}
      wide: {when: draw_far == far and mark > 9, leave: shoot}
      hit: {add: {actor.points: mark}}
bout:
  turn:
    turns: random
    steps:
      mine: {do: shoot(8)}
      theirs: {who: foe, repeat: 2, do: shoot(12)}
"""


def test_a_procedure_is_told_once_in_words_that_fit_every_use():
    assert words(SHOOT, "Mine") == "Take the steps of Shoot, with 8 as Mark."
    assert words(SHOOT, "Theirs") == "The foe takes the steps of Shoot twice, with 12 as Mark."
    assert "you are done with Shoot," in words(SHOOT, "Wide")
    assert words(SHOOT, "Hit") == "Add Mark to the active contestant's Points."
    assert "whose turn it is" in words(SHOOT, "The active contestant")
    assert words(SHOOT, "Unless a tactic says otherwise") == "Always choose far as your Draw far."
    assert [item.title for item in items(SHOOT) if re.search("given|@|rocedure", item.title)] == []


@pytest.mark.parametrize(
    ("old", "new", "marked"), [("> 9", "> 7", "Wide"), ("shoot(8)", "shoot(7)", "Mine")]
)
def test_a_change_to_a_procedure_or_to_a_use_is_marked_once(old, new, marked):
    assert [item.title for item in items(SHOOT.replace(old, new), SHOOT) if item.mark] == [marked]


def test_a_list_says_what_it_starts_with_and_who_sees_it():
    text = in_a_turn("{draw: bag, add: {hand: s}}")
    assert words(text, "Bag") == (
        "Runes shared by everyone. Start with the full set of Runes. "
        "Nobody may look, but anyone may count them."
    )
    assert words(text, "Hand") == (
        "Runes of your own. Start with none. Only you may look, but anyone may count them."
    )
    (menu,) = (item for item in items(text) if item.title == "Runes")
    assert [row[-1] for row in menu.rows] == ["copies", "2", "1", "1"]


def test_the_standard_pack_is_a_phrase():
    text = (
        "counters: {shoe: {holds: standard pack, start: 2 * all - ace_of_clubs, shared: yes}}\n"
        "bout: {cut: {draw: shoe}}\nwinner: highest cut.ace_high"
    )
    assert "2 standard packs without ace of clubs." in words(text, "Shoe")
    assert words(text, "Ace-high value").endswith("king 13, ace 14.")
    assert not any(item.rows for item in items(text))


@pytest.mark.parametrize(
    ("step", "said"),
    [
        (
            "{reroll: any of r, default: r < 3}",
            "At S, reroll your R dice whose face is less than 3.",
        ),
        ("{reroll: any of r, default: none}", "At S, reroll none of your R dice."),
        ("{choose: 2 of runes, default: [sun, moon]}", "As your S, choose sun, then moon."),
        (
            "{choose: {a: 1 to 3, b: 1 to 3}, default: {pick: {b: 2}}}",
            "Choose 2 as B and the first allowed for the rest.",
        ),
    ],
)
def test_a_tactic_picks_parts_and_dice(step, said):
    assert words(in_a_turn(step), "Unless a tactic says otherwise") == said


def test_own_words_can_count_a_menu():
    step = '{roll: d6, explain: "${count(runes)} runes, worth ${sum(runes.worth)}"}'
    assert words(in_a_turn(step), "S") == "4 runes, worth 9."


def test_a_challenge_has_a_party_and_no_team():
    text = (
        "challenge: yes\nseats: 2 to 4\ncounters: {haul: {shared: team}}\n"
        "bout: {s: {shared: team, roll: d6, add: {haul: s}}, "
        "t: {when: haul > count(team), win: yes}}"
    )
    assert words(text, "S") == "Once for the party, roll d6; add the result to the party's Haul."
    assert [item.text for item in items(text) if "team" in item.text] == []


def test_a_house_rule_that_changes_a_procedure_drops_its_old_words(tmp_path):
    (tmp_path / "base.yaml").write_text(
        "tourney: 1\nprocedures: {p: {steps: {u: {explain: Roll a small die., roll: d4}}}}\n"
        "bout: {s: {do: p}}"
    )
    house = b"tourney: 1\nextends: base.yaml\nprocedures: {p: {steps: {u: {roll: d20}}}}"
    ruleset = read(source_of(house, "house.yaml", tmp_path))
    assert "stale-words" in [problem.code for problem in ruleset.warnings]
    assert "Roll d20." in [item.text for each in handout(ruleset).chapters for item in each.items]


def test_what_is_drawn_for_everyone_is_nobodys_own():
    step = "{draw: bag, shared: yes, add: {points: s.worth}}"
    assert words(in_a_turn(step), "S").endswith("score the S's worth.")
