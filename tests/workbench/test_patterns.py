"""Patterns: where they are offered, what they put in, and that the rules work afterwards."""

import re

import pytest

from support.commands import ROOT
from tourney.loader.shipped import shipped
from tourney.problems import TourneyError
from tourney.syntax.yaml.editing import value_in
from tourney.workbench.builder.editing.edits import edit_of, edited
from tourney.workbench.builder.keys import Control
from tourney.workbench.builder.patterns.brackets import bracketed
from tourney.workbench.builder.patterns.pattern_files import patterns
from tourney.workbench.builder.patterns.patterns import applied, offered
from tourney.workbench.builder.picking.names import in_scope
from tourney.workbench.builder.whole_rules import whole
from tourney.workbench.builder.writing.steps import StepIndex
from tourney.workbench.drafts import Draft
from tourney.workbench.manual import _anchor
from tourney.workbench.start.opening import opened

BOUT, ROUND = ("bout",), ("bout", "round", "steps")
SECTIONS = (
    *("afterwards", "ceremony", "options", "contestant", "requirements", "counters", "formulas"),
    *("tables", "menus", "procedures", "tactics", "tournament", "examples"),
)
UNUSUAL = {
    "solo": "seats: 1\nbout: {round: {repeat: 2, steps: {hit: {roll: 2d6}}}}\nwinner: highest hit",
    "teams": "teams: {size: 2}\nbout: {round: {repeat: 2, steps: {row: {roll: d6}}}}",
    "turns": """
counters: {points: 0, toil: {carry: yes}}
procedures: {spare: {steps: {hop: {roll: d4}}}}
tactics: {wary: {lunge: {first: {late: {when: round > 1, pick: yes}}}}}
bout:
  round:
    repeat: 2
    steps:
      go:
        turns: seat order
        steps:
          lunge: {choose: [yes, no]}
          reach: {choose: 1 to 3}
          cut: {roll: d8, first: {deep: {when: cut > 5 and lunge, add: {points: 1, toil: 1}}}}
""",
}
WITHOUT_A_PATTERN = {
    "a-bid-of-two-parts": "It is a whole game, and liars-dice is there to start from",
    "a-script-of-moves": "What the moves do to each other is most of it",
    "to-compare-poker-hands": "It is a way to write `winner`, and no step",
    "to-set-dice-aside": "It is a whole game",
    "a-dealers-hand": "It is a whole game",
    "teams": "It is a setting of the contest",
    "an-opposite-number-in-a-team-bout": "It is one `allow` on “Choose an opponent”",
    "one-to-speak-for-the-party": "It changes who takes steps that are there already",
    "a-roll-off": "“Sudden death” does its usual job",
    "to-pass-a-card": "It is one `swap`",
    "a-round-of-betting": "It is a whole game",
}


def own(text):
    return Draft("a.yaml", f"tourney: 1\n{text}\n")


def start(name):
    if name in ("contest", "festival"):
        return Draft("a.yaml", opened("new", name).text)
    return own(UNUSUAL.get(name) or f"extends: {name}")


def edit(draft, action, path, **rest):
    return edited(draft, [edit_of({"action": action, "path": list(path), **rest})])


def after(draft, action, path, **rest):
    result = edit(draft, action, path, **rest)
    assert not result.refusals
    return result.draft


def put(draft, path, pattern, before=None, **blanks):
    return after(draft, "pattern", path, pattern=pattern, before=before, blanks=blanks)


def names(draft, path, before=None):
    return {each.name for each in offered(draft, path, before)}


def places(rules):
    """The start and the end of the bout, of a loop and of a turn, and one of every other holder."""
    if "contests" in rules:
        return [(("contests",), None)]
    steps = StepIndex(rules).at

    def first_with(*keys):
        return [(*path, keys[-1]) for path, step in steps.items() if {*keys} <= {*step}][:1]

    ordered = [BOUT, *first_with("repeat", "steps"), *first_with("turns", "steps")]
    others = [*first_with("first"), *((section,) for section in SECTIONS)]
    others += [(key, name) for key in ("tables", "menus", "tactics") for name in rules.get(key, ())]
    for tactic, plans in list(rules.get("tactics", {}).items())[:1]:
        others += [("tactics", tactic, x, "first") for x in plans if value_in(plans, [x, "first"])]
    starts = [(path, next(iter(value_in(rules, path)))) for path in ordered]
    return [*((path, None) for path in (*ordered, *others)), *starts]


def faults_of_all(draft, path, before, is_run=False, share=slice(None)):
    faults = []
    for each in list(offered(draft, path, before))[share]:
        # The page sends each blank back as it was offered.
        changed = put(draft, path, each.name, before, **{x.name: x.value for x in each.blanks})
        assert changed.text != draft.text, each.name
        try:
            changed.warnings()
            if is_run:
                changed.rules.run(fill=8, seed=1)
        except TourneyError as fault:
            faults.append(f"{each.name} at {path}, before {before}: {fault.problems[0].message}")
    return faults


@pytest.mark.slow
@pytest.mark.parametrize("name", ["contest", "festival", *UNUSUAL, *shipped()])
def test_every_pattern_that_is_offered_leaves_no_error(name):
    draft = start(name)
    is_run = name in ("contest", *UNUSUAL)
    # Checking a shipped contest takes long, so each place in one gets a different share.
    every = 8 if name in shipped() else 1
    found = (
        faults_of_all(draft, *place, is_run, slice((number + len(name)) % every, None, every))
        for number, place in enumerate(places(whole(draft.source)))
    )
    assert "\n".join(fault for faults in found for fault in faults) == ""


@pytest.mark.sweep(every=4)
@pytest.mark.parametrize("section", SECTIONS)
def test_a_new_contest_takes_each_pattern_for_a_section(section):
    assert faults_of_all(start("contest"), (section,), None) == []


@pytest.mark.slow
def test_every_pattern_is_offered_somewhere():
    found = set()
    for draft in map(
        start, ("contest", "festival", "archery", "skill-challenge", "joust", *UNUSUAL)
    ):
        for path, before in places(whole(draft.source)):
            found |= {name.split()[0] for name in names(draft, path, before)}
    assert sorted(found) == sorted(each.name for each in patterns())


def test_each_blank_is_used_and_has_a_control_of_the_builders():
    for pattern in patterns():
        for name, blank in pattern.blanks.items():
            assert f"<{name}>" in str(pattern.parts), pattern.name
            assert "from" in blank or blank["control"] in ("name", *Control), pattern.name


def test_each_recipe_has_a_pattern_or_a_reason():
    cookbook = (ROOT / "docs" / "cookbook.md").read_text(encoding="utf-8")
    recipes = set(map(_anchor, re.findall("(?m)^## (.+)", cookbook)))
    named = {recipe for each in patterns() for recipe in each.recipes}
    assert named <= recipes
    assert recipes - named == set(WITHOUT_A_PATTERN)


def test_an_offer_links_to_its_recipe_and_takes_its_defaults_from_the_rules():
    draft = start("contest")
    offers = {each.name: each for each in offered(draft, ROUND)}
    assert offers["pool"].link == "#manual/cookbook/a-pool-of-dice"
    assert [x.value for x in offers["higher_scores"].blanks] == ["effort_2", "d20 + skill", "1"]
    assert [x.value for x in offers["critical"].blanks] == ["effort", "20", "1"]
    dice = offers["higher_scores"].blanks[1]
    assert "skill" in [x.text for group in in_scope(draft, dice.path) for x in group.picks]


def test_only_what_can_work_there_is_offered():
    duel, solo = start("contest"), start("solo")
    assert {"higher_scores", "reroll_once", "critical"} <= names(duel, ROUND)
    assert names(duel, ROUND, "effort").isdisjoint({"reroll_once", "critical", "opposed_roll"})
    assert names(solo, ROUND).isdisjoint({"higher_scores", "hit_points", "secret_move"})
    assert names(solo, ("tournament",)) == {"solo"}
    assert "critical" not in names(own("bout: {a: {when: seat == 1, roll: d6}}"), BOUT)


def test_patterns_are_offered_while_the_rules_have_a_fault():
    assert "critical" in names(own("bout: {a: {roll: d6}, b: {when: nonsense, win: yes}}"), BOUT)
    assert names(own("bout: [unclosed"), BOUT) == set()


def test_taken_names_get_free_ones_and_what_fits_is_used_again():
    once = put(start("contest"), ROUND, "hit_points")
    rules = whole(put(once, ROUND, "hit_points").source)
    assert list(rules["counters"]) == ["points", "health"]
    assert value_in(rules, (*ROUND, "harm_2", "add")) == {"foe.health": "-harm_2"}
    (again,) = (each for each in offered(once, ROUND) if each.name == "hit_points")
    assert [blank.name for blank in again.blanks] == ["dice", "test"]


def test_a_thing_of_the_same_name_and_another_sort_is_left_alone():
    draft = own("counters: {health: no}\nbout: {a: {set: {health: yes}}}")
    rules = applied(draft, whole(draft.source), BOUT, None, "hit_points", {})
    assert list(rules["counters"]) == ["health", "health_2"]
    assert rules["bout"]["felled"]["when"] == "health_2 <= 0"


def test_typed_names_become_free_words():
    draft = put(
        start("contest"), ROUND, "secret_move", one="Low blow", two="low blow", three="gain"
    )
    assert list(whole(draft.source)["menus"]["moves"]) == ["low_blow", "low_blow_2", "gain_2"]


def test_typed_words_stay_as_they_were_typed():
    words = "<points>: a #1 hit, {so} they say"
    result = edit(start("contest"), "pattern", BOUT, pattern="narration", blanks={"words": words})
    assert value_in(whole(result.draft.source), result.made) == {"say": words}


@pytest.mark.parametrize(
    ("blanks", "why"),
    [
        ({"face": "19) or (1"}, "in “What the dice must show at least”"),
        ({"thrown": "gain"}, "“Which roll” cannot be 'gain' there"),
        ({"colour": "red"}, "no blank called 'colour'"),
    ],
)
def test_a_blank_that_cannot_be_used_changes_nothing(blanks, why):
    draft = start("contest")
    result = edit(draft, "pattern", ROUND, pattern="critical", blanks=blanks)
    assert result.draft.text == draft.text
    assert why in result.refusals[0].message


@pytest.mark.parametrize(
    ("template", "text", "expected"),
    [
        ("d20 + _", "a - 1", "a - 1"),
        ("d20 - _", "a - 1", "(a - 1)"),
        ("-_", "-2", "(-2)"),
        ("_ * 2", "a + 1", "(a + 1)"),
        ("x >= _", "a + 1", "a + 1"),
        ("x >= _", "1 if a else 2", "(1 if a else 2)"),
        ("_ if a else 0", "1 if b else 2", "(1 if b else 2)"),
        ("a and _", "b OR c", "(b OR c)"),
        ("max(0, _)", "1 if a else 2", "1 if a else 2"),
        ("_d6", "3", "3"),
        ("_d6", "skill", "(skill)"),
        ("4d6kh_", "a + 1", "(a + 1)"),
        ("_!", "d8", "d8"),
        ("_!", "weapon", "(weapon)"),
    ],
)
def test_brackets_go_only_where_they_are_needed(template, text, expected):
    before, following = template.split("_")
    assert bracketed(before, text, following) == expected


def test_a_new_row_takes_its_numbers_from_its_neighbours():
    draft = own("tables: {t: {9 or less: 0, 10+: 1}}\nbout: {a: {roll: t(d20)}}")
    rules = whole(put(draft, ("tables", "t"), "copied_row", called="15").source)
    rows = [("9 or less", "0"), ("10 to 14", "1"), ("15", "1"), ("16 or more", "1")]
    assert list(rules["tables"]["t"].items()) == rows
    blanks = {"called": "5 or more"}
    (refusal,) = edit(
        draft, "pattern", ("tables", "t"), pattern="copied_row", blanks=blanks
    ).refusals
    assert "nothing of its row '10+'" in refusal.message


def test_a_new_menu_entry_is_copied_in_the_tables_that_it_is_looked_up_in():
    draft = own("""
menus: {cuts: {high: {also: [head]}, low: {}}}
tables: {clash: {columns: [high, low], high: [0, 1], low: [2, 3]}}
bout: {cut: {choose: cuts}}
winner: highest clash(cut, foe.cut)""")
    draft = put(draft, ("menus", "cuts"), "copied_entry", called="wide", model="high")
    assert whole(draft.source)["tables"]["clash"]["wide"] == ["0", "1", "0"]
    assert draft.warnings() == []


def test_a_case_goes_ahead_of_the_one_for_whoever_is_left():
    draft = own("bout: {a: {roll: d6, first: {b: {when: a == 1, say: x}, c: {say: y}}}}")
    rules = whole(put(draft, (*BOUT, "a", "first"), "critical_case").source)
    assert list(rules["bout"]["a"]["first"]) == ["critical", "b", "c"]
    assert "anything_else" not in names(draft, (*BOUT, "a", "first"))


def test_an_offer_says_when_its_points_would_decide_nothing():
    for name, is_idle in (("solo", True), ("contest", False)):
        (pool,) = (each for each in offered(start(name), BOUT) if each.name == "pool")
        assert ("Points do not decide" in pool.about) == is_idle


def test_a_new_dial_in_a_house_rule_waits_for_its_use_but_a_slip_is_still_an_error():
    draft = put(start("archery"), ("options",), "number_dial", called="fog")
    assert [each.code for each in draft.warnings()] == ["unused"]
    with pytest.raises(TourneyError, match="no option called 'arows'"):
        put(start("archery"), ("options",), "number_dial", called="arows").warnings()


BARE = "counters: {points: 0}\nbout: {a: {roll: d6}}\nwinner: highest points"
CAPPED = "counters: {points: {max: 1}}\nbout: {a: {add: {points: 1}}}"
DUEL = "counters: {points: 0}\nbout: {a: {roll: d2}, b: {add: {points: a}}}"


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("text", "before", "pattern", "blanks", "first_wins", "draw"),
    [
        (BARE, None, "higher_scores", {"dice": "d6"}, 15 / 36, 1 / 6),
        (BARE, None, "target_number", {"mark": "16"}, 3 / 16, 10 / 16),
        (BARE, None, "critical", {}, 5 / 36, 26 / 36),
        (BARE, None, "secret_move", {}, 1 / 3, 1 / 3),
        (BARE, None, "sudden_death", {}, 1 / 2, 0),
        (CAPPED, None, "sudden_death", {}, 1 / 2, 0),
        (BARE, None, "hit_points", {"health_at_first": "5"}, 2 / 9, 5 / 9),
        (BARE, None, "pool", {"many": "2 - 1", "mark": "4"}, 1 / 4, 1 / 2),
        (DUEL, "b", "modifier", {"test": "seat == 1", "amount": "1"}, 3 / 4, 1 / 4),
        (DUEL, "b", "reroll_once", {}, 3 / 16, 10 / 16),
    ],
)
def test_the_odds_are_as_the_pattern_says(text, before, pattern, blanks, first_wins, draw):
    odds = put(own(text), BOUT, pattern, before, **blanks).rules.odds("Ann", "Bob")
    assert (odds.win["Ann"], odds.draw) == pytest.approx((first_wins, draw), abs=1e-6)


def test_a_house_rule_is_made_from_patterns_and_stays_small():
    draft = put(start("joust"), ("bout", "tilt", "steps"), "lose_when", test="foe.unhorsed")
    step = "undone:\n    after: marshal\n    when: foe.unhorsed\n    lose: a bad slip\n"
    assert draft.text.endswith(f"extends: joust\nbout:\n  {step}")
