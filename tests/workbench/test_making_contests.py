"""Whole house rules and contests, made as a GM makes them, and the words met on the way."""

import re

import pytest

from support.builder_edits import after, remove, rename, set_
from tourney.web.workbench.builder_jobs import preview
from tourney.web.workbench.request import Request
from tourney.workbench.builder.editing.shown_names import respelt
from tourney.workbench.builder.keys import rule_file
from tourney.workbench.builder.showing.cards import Cards
from tourney.workbench.builder.showing.faults import placed
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.results import odds
from tourney.workbench.start.opening import opened

GAME = """tourney: 1
contestant: {skill: 0}
counters: {points: 0}
bout:
  round:
    repeat: 2
    steps:
      first_try: {roll: d2, add: {points: first_try}}
winner: highest points
"""
ROUND = "bout/round/steps"


def pattern(path, name, **blanks):
    return {"action": "pattern", "path": path.split("/"), "pattern": name, "blanks": blanks}


def rules_of(text):
    return Draft("a.yaml", text).rules


def test_a_name_is_written_one_way_however_it_was_typed():
    edits = rename("contestant/skill", "Brawn"), set_(f"{ROUND}/first_try/roll", "2d6 + Brawn")
    text = after(GAME, *edits)
    assert "2d6 + brawn" in text
    assert "Brawn" not in text


def test_only_names_are_respelt():
    rules = {"counters": {"hit": {}, "hit_points": {}, "Luck": {}, "luck": {}}}
    assert respelt("Hit points + Hit + Luck + Hits", rules) == "hit_points + hit + Luck + Hits"
    assert respelt("name == 'Hit'", rules) == "name == 'Hit'"


def test_a_setting_that_says_nothing_is_left_out():
    text = after(GAME, pattern(ROUND, "change_counter", test=""), pattern("tournament", "knockout"))
    assert not re.search("when|best_of|third_place", text)
    assert "best_of: 3" in after(GAME, pattern("tournament", "knockout", bouts="3"))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("edit", "ann_wins"),
    [
        (
            pattern(ROUND, "saving_throw", test="seat == 2 and round == 1", mark="10"),
            1 / 2 + 5 / 32,
        ),
        (pattern(ROUND, "lead_by", lead="1"), 3 / 8),
    ],
)
def test_the_odds_of_an_ending(edit, ann_wins):
    assert rules_of(after(GAME, edit)).odds("Ann", "Bob").win["Ann"] == pytest.approx(ann_wins)


@pytest.mark.slow
def test_one_round_is_doubled():
    text = after(GAME, pattern(ROUND, "double_once"))
    found = odds.playtest(Draft("a.yaml", text), [], Sheet("", [])).odds
    assert found.mean["A"]["points"] == pytest.approx(3 * 1.5)


@pytest.mark.slow
def test_four_successes_before_three_failures():
    party = set_("challenge", "yes"), set_("seats", "1 to 5"), remove("winner")
    text = after(GAME, *party, pattern("bout", "successes_before_failures", mark="11"))
    assert rules_of(text).odds("Ann", "Bob").success == pytest.approx(22 / 64)


def test_a_pattern_is_put_in_words_before_it_is_added():
    def shown(test):
        edits = [pattern(ROUND, "lose_when", test=test)]
        return preview(Request(name="a.yaml", text=GAME, edits=edits))

    ((title, words),) = shown("First try > 1")["cards"]
    assert (title, "First try is more than 1" in words) == ("Undone", True)
    assert "only a “Roll” throws dice" in shown("d20 > 1")["faults"][0]
    assert shown("1 )")["faults"][0].startswith("in “When”")


@pytest.mark.slow
def test_a_renamed_step_is_not_shown_as_removed():
    def gone(edit):
        fields = Cards(Draft("a.yaml", after("tourney: 1\nextends: joust\n", edit))).part(
            "The bout"
        )
        (tilt,) = next(each for each in fields if each["path"] == ("bout",))["cards"]
        return [each["title"] for each in tilt["holders"][0]["removed"]]

    assert gone(rename("bout/tilt/steps/marshal", "Judge")) == []
    assert gone(remove("bout/tilt/steps/marshal")) == ["Marshal"]


def test_a_problem_names_things_as_their_card_does():
    problem = {"file": "a.yaml", "line": 8, "column": 7, "code": "", "severity": "warning"}
    words = {"message": "'first_try' has no 'when'", "hint": "give it a 'say'"}
    card = placed(Draft("a.yaml", GAME), [problem | words])[0]["card"]
    assert (card["message"], card["hint"]) == ("“First try” has no “Only when”", "give it a “Say”")


def test_no_field_is_described_in_the_words_of_the_file():
    def abouts(owner, depth):
        for key in (*owner.settings.values(), *filter(None, [owner.member])):
            yield owner.in_titles(key.about)
            yield from abouts(key, depth - 1) if depth else ()

    assert {words for words in abouts(rule_file(), 4) if re.search(r"'\w+'|\$", words)} == set()


@pytest.mark.parametrize(
    ("seats", "asked", "seated"),
    [("1 to 8", 0, 2), ("1 to 8", 1, 1), ("3 to 6", 0, 3), ("3 to 6", 9, 6), ("1", 0, 1)],
)
def test_the_odds_seat_rivals_or_as_many_as_are_asked_for(seats, asked, seated):
    choices = [odds.SeatChoice("", {})] * asked
    assert len(odds.seated(rules_of(f"{GAME}seats: {seats}\n"), choices, Sheet("", []))) == seated


@pytest.mark.parametrize("blank", ["contest", "free-for-all", "challenge"])
def test_a_blank_contest_has_no_problem_and_no_foregone_result(blank):
    rules = rules_of(opened("new", blank, "Mine").text)
    found = rules.odds("A", "B")
    assert (rules.name, rules.warnings) == ("Mine", ())
    assert 0.1 < (found.success if blank == "challenge" else found.win["A"]) < 0.9


def test_a_blank_contests_parts_go_with_the_last_step_that_uses_them():
    text = after(opened("new", "contest").text, set_("options/rounds", "5"))
    assert "skill" in after(text, remove(f"{ROUND}/gain"))
    bare = after(text, remove("bout/round"))
    assert [word for word in ("rounds", "skill", "dial", "points") if word in bare] == ["points"]
    assert "skill" in after(text, set_("contestant/skill/range", "0 to 9"), remove("bout/round"))


@pytest.mark.parametrize(("advance", "is_warned"), [(3, False), (4, True)])
def test_heats_that_send_everyone_on_get_a_warning(advance, is_warned):
    stages = f"races: {{format: heats, size: 4, advance: {advance}}}, final: {{format: heats}}"
    warnings = rules_of(f"{GAME}seats: 2 to 4\ntournament: {{{stages}}}\n").warnings
    assert any("everyone goes on" in each.message for each in warnings) == is_warned
