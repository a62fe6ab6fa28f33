"""What the builder's edits write, in a house rule and in a contest of its own."""

from pathlib import Path

import pytest

from support.builder_edits import add, after, move, outcome, remove, rename, set_
from support.commands import ROOT
from support.random_edits import AWKWARD
from tourney.workbench.builder import whole_rules
from tourney.workbench.builder.editing.edits import edit_of
from tourney.workbench.drafts import Draft

BASE = """tourney: 1
name: Darts
options:
  throws: {default: 2, range: 1 or more}
  prize: 1.5
tables:
  ring: {3 or less: outer, 4 or more: inner}
  worth:
    columns: [near, far]
    outer: [1, 2]
    inner: [3, 4]
menus:
  grips:
    loose: {wobble: 1, reach: 2}
    tight: {wobble: 0, reach: 1}
counters:
  points: 0
  misses: 0
bout:
  leg:
    repeat: throws
    steps:
      grip: {choose: grips}
      # The dart flies.
      dart: {roll: d6}  # one die
      tally:
        set: {a: dart, b: a + grip.wobble + grip.reach}
      score:
        explain: Score by the ring.
        when: b > 1
        add:
          points: worth(ring(dart), near) * prize
          misses: 0
  cheer: {when: points > 9, win: cheered}
winner: highest points
"""
HOUSE = "tourney: 1\nextends: base.yaml\n"
LEG = "bout/leg/steps"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("base.yaml").write_text(BASE)


def rules(text):
    return whole_rules.whole(Draft("a.yaml", text).source)


SMALLEST = {
    "options:\n  throws: 3\n": (
        [set_("options/throws/default", "3")],
        [set_("options/throws", "2.0")],
    ),
    "options:\n  prize: 2.5\n": ([set_("options/prize", "2,5")], [set_("options/prize", "1,5")]),
    "options:\n  throws:\n    remove: [range]\n": (
        [set_("options/throws/range", None)],
        [set_("options/throws/range", "1 or more")],
    ),
    "tables:\n  worth:\n    inner: [3, 2.5]\n": (
        [set_("tables/worth/inner/1", "2,5")],
        [set_("tables/worth/inner/1", "4")],
    ),
    "tables:\n  ring:\n    3 or less: inner\n    4 or more: inner\n": (
        [set_("tables/ring/3 or less", "inner")],
        [set_("tables/ring/3 or less", "outer")],
    ),
    "tables:\n  worth:\n    columns: [far, near]\n    outer: [2, 1]\n    inner: [4, 3]\n": (
        [move("tables/worth/columns/near", "tables/worth/columns")],
        [move("tables/worth/columns/near", "tables/worth/columns", "far")],
    ),
    "menus:\n  grips:\n    loose:\n      spin: 0\n    tight:\n      spin: 0\n": (
        [add("menus/grips/columns", "Spin")],
        [remove("menus/grips/columns/spin")],
    ),
    "menus:\n  grips:\n    low_blow:\n      after: loose\n      reach: 3\n": (
        [add("menus/grips", "Low blow", {"reach": "3"}, "tight")],
        [remove("menus/grips/low_blow")],
    ),
    "bout:\n  dart:\n    roll: d8\n": (
        [set_(f"{LEG}/dart/roll", "d8")],
        [set_(f"{LEG}/dart/roll", "d6")],
    ),
    "bout:\n  dart_2:\n    before: grip\n    remove: no\n": (
        [add(LEG, "dart", None, "grip")],
        [remove(f"{LEG}/dart_2")],
    ),
    "bout:\n  cheer:\n    after: score\n": (
        [move("bout/cheer", LEG)],
        [move(f"{LEG}/cheer", "bout")],
    ),
    "bout:\n  leg:\n    steps:\n      dart:\n        after: cheer\n        roll: d8\n": (
        [move(f"{LEG}/dart", "bout"), set_("bout/dart/roll", "d8")],
        [move("bout/dart", LEG, "tally"), set_(f"{LEG}/dart/roll", "d6")],
    ),
    "bout:\n  cheer:\n    lose: booed\n": (
        [set_("bout/cheer/win", None), set_("bout/cheer/lose", "booed")],
        [set_("bout/cheer/win", "cheered"), set_("bout/cheer/lose", None)],
    ),
    "bout:\n  tally:\n    set:\n      remove: [a]\n      a: dart\n": (
        [move(f"{LEG}/tally/set/a", f"{LEG}/tally/set")],
        [move(f"{LEG}/tally/set/a", f"{LEG}/tally/set", "b")],
    ),
    "bout:\n  dart: {remove: yes}\n": (
        [remove(f"{LEG}/dart")],
        [add(LEG, "dart", {"roll": "d6"}, "tally")],
    ),
    "bout:\n  roar:\n    after: leg\n    when: points > 9\n    win: cheered\n"
    "  cheer: {remove: yes}\n": (
        [rename("bout/cheer", "roar")],
        [rename("bout/roar", "cheer")],
    ),
}


@pytest.mark.parametrize("lines", SMALLEST)
def test_the_smallest_house_rule_is_written_and_taken_out_again(lines):
    there, back = SMALLEST[lines]
    assert after(HOUSE, *there) == HOUSE + lines
    assert after(HOUSE + lines, *back) == HOUSE


BY_HAND = """# Ours
tourney:   1
extends: 'base.yaml'

options: {prize: 1.5}   # as ever
bout:
    leg:
        steps:
            # Longer odds
            dart: {roll:  d8}
    bow: {before: cheer, say: "Bows"}   # manners
"""


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_what_was_written_by_hand_stays(newline):
    edits = set_(f"{LEG}/dart/roll", "d10"), add("bout", "rest", {"say": "Rests"}, "leg")
    wanted = BY_HAND.replace("d8", "d10") + "    rest:\n      before: leg\n      say: Rests\n"
    typed = BY_HAND.rstrip().replace("\n", newline)
    assert after(typed, *edits) == wanted.replace("\n", newline)


def test_comments_go_with_what_is_moved_or_renamed():
    text = after(BASE, move(f"{LEG}/dart", "bout", "leg"), rename("bout/dart", "shot"))
    assert "bout:\n  # The dart flies.\n  shot: {roll: d6}  # one die\n  leg:\n" in text
    assert after(text, rename("bout/shot", "dart"), move("bout/dart", LEG, "tally")) == BASE


def test_only_a_removed_thing_takes_its_comments_with_it():
    assert "#" not in after(BASE, remove(f"{LEG}/dart"))
    starter = HOUSE + "options:\n  # a: 1\n\n  # prize: 1.5\n  throws: 3  # longer\n"
    assert (
        after(starter, set_("options/throws", "2"))
        == HOUSE + "options:\n  # a: 1\n\n  # prize: 1.5\n  # longer\n"
    )


@pytest.mark.parametrize("typed", AWKWARD)
def test_any_text_stays_that_text(typed):
    for text in (BASE, HOUSE):
        assert rules(after(text, set_("bout/cheer/say", typed)))["bout"]["cheer"]["say"] == typed


def test_a_thing_written_short_stays_short_if_it_can():
    assert after(BASE, set_("counters/points/start", "1")) == BASE.replace("points: 0", "points: 1")
    long = "  points:\n    start: 0\n    max: 9\n"
    assert after(BASE, set_("counters/points/max", "9")) == BASE.replace("  points: 0\n", long)


def test_a_house_rule_on_a_house_rule_says_only_its_own_changes():
    Path("ours.yaml").write_text(BY_HAND)
    text = "tourney: 1\nextends: [ours.yaml, base.yaml]\n"
    assert after(text, set_(f"{LEG}/dart/roll", "d8")) == text
    assert after(text, remove("bout/bow")) == text + "bout:\n  bow: {remove: yes}\n"
    assert after(text, set_("extends", ["base.yaml"])) == HOUSE


def test_an_add_on_keeps_what_it_has_for_other_contests():
    Path("other.yaml").write_text(BASE)
    text = "tourney: 1\nfor: [base.yaml, other.yaml]\nbout:\n  dart: {for: other.yaml, roll: d4}\n"
    changed = after(text, set_("name", "Gusts"), set_(f"{LEG}/grip/ask", "How?"))
    assert changed == text.replace("bout:", "name: Gusts\nbout:") + "  grip:\n    ask: How?\n"
    assert rules(changed)["name"] == "Gusts"


def test_a_table_comes_back_when_the_formula_in_its_place_is_removed():
    assert after(HOUSE + "formulas:\n  ring(n): inner\n", remove("formulas/ring(n)")) == HOUSE


def test_a_table_of_ranges_is_not_copied_for_new_words_about_it():
    described = after(HOUSE, set_("tables/ring/about", "Rings"))
    assert after(described, set_("tables/ring/about", "Bands")) == described.replace(
        "Rings", "Bands"
    )
    assert described == HOUSE + "tables:\n  ring:\n    about: Rings\n"


def test_a_dial_put_back_is_taken_out_of_a_festivals_house_rule():
    festival = (
        "tourney: 1\ncontests:\n  one: base.yaml\n  two: {rules: base.yaml, options: {throws: 5}}\n"
    )
    Path("fair.yaml").write_text(festival)
    text, one, two = (
        "tourney: 1\nextends: fair.yaml\n",
        *(f"contests/{n}/options/throws" for n in ("one", "two")),
    )
    changed = after(text, set_(one, "3"), set_(two, "2"))
    assert changed.count("throws") == 2
    assert after(changed, set_(one, "2"), set_(two, "5")) == text


def test_shipped_words_go_when_their_rule_changes_but_never_the_gms():
    missed = "missed:\n    explain: On a miss, score nothing.\n    when: hit == miss"
    joust = f"tourney: 1\nbout:\n  {missed}\n"
    assert "explain" not in after(joust, set_("bout/missed/when", "b"))
    assert "explain" in after(joust, set_("bout/missed/say", "Missed"))
    assert "Score by the ring." in after(BASE, set_(f"{LEG}/score/when", "b > 2"))


@pytest.mark.parametrize(
    ("edit", "why"),
    [
        (set_(f"{LEG}/nothing/when", "a"), "no longer there"),
        (add(LEG, "x", None, "nothing"), "no longer there"),
        (move("bout/leg", LEG), "inside itself"),
        (move("options/prize", "counters"), "does not belong"),
        (add("tables/ring", "4 or more"), "has a row '4 or more' already"),
        (rename("options/prize", "throws"), "already"),
        (set_("bout/cheer/colour", "red"), "no setting called 'colour'"),
        (set_("extends", "nothing.yaml"), "no rule file"),
        (remove("extends"), "cannot become"),
        (remove("tourney"), "rule file"),
    ],
)
def test_an_edit_that_cannot_be_made_changes_nothing_and_says_why(edit, why):
    draft, (refusal,), made = outcome(HOUSE, edit)
    assert (draft.text, made) == (HOUSE, None)
    assert why in refusal.message


def test_unfinished_rules_can_still_be_edited():
    text = HOUSE + "colour: red\nbout:\n  stray: {say: Hm}\n"
    edits = add("counters", "d6"), set_("bout/cheer/when", "1 +"), add("afterwards", "")
    draft, refusals, made = outcome(text, *edits)
    assert (refusals, made) == ([], ("afterwards", "step"))
    assert "colour: red\n" in draft.text
    assert "  stray: {say: Hm}\n" in draft.text
    assert "counter_d6" in rules(draft.text)["counters"]


def test_a_later_change_in_the_text_wins():
    typed = HOUSE + "options: {throws: 7}\n"
    edits = (set_(f"options/{name}", "4") | {"text": HOUSE} for name in ("throws", "prize"))
    assert after(typed, *edits) == HOUSE + "options: {throws: 7, prize: 4}\n"


@pytest.mark.parametrize(
    "data",
    [{}, set_("a", 1), set_("a", [None]), remove("a") | {"path": []}, remove("a") | {"x": ""}],
)
def test_what_the_page_would_not_send_is_no_edit(data):
    with pytest.raises(ValueError, match="edit"):
        edit_of(data)


def test_each_thing_knows_how_it_stands_to_what_is_inherited():
    edits = set_("options/throws", "3"), add("counters", "x"), move("bout/cheer", LEG)
    source = outcome(HOUSE, *edits, remove(f"{LEG}/dart")).draft.source
    paths = "options/throws", "options/prize", "counters/x", f"{LEG}/cheer", f"{LEG}/cheer/when"
    standings = [whole_rules.standing(source, path.split("/")) for path in paths]
    assert standings == ["changed", "inherited", "new", "changed", "inherited"]
    assert whole_rules.removed(source, LEG.split("/")) == {"dart": {"roll": "d6"}}
    assert whole_rules.removed(source, ["bout"]) == {}
    assert whole_rules.node_at(source, ["options", "prize"]).place.file == "base.yaml"


def test_a_contest_is_compared_with_itself_whatever_it_is_now_named():
    draft = Draft("a.yaml", after(BASE, set_("name", "Arrows")), BASE)
    assert draft.unchanged.top.text("name") == "Darts"


def test_a_new_section_goes_in_its_usual_place():
    joust = (ROOT / "rules" / "joust.yaml").read_text("utf-8")
    section = "winner: highest points\n\nafterwards:\n  pay:\n    say: Pays\n"
    wanted = joust.replace("winner: highest points\n", section)
    assert after(joust, add("afterwards", "pay", {"say": "Pays"})) == wanted


def test_a_tactics_plan_goes_with_its_decision():
    text = BASE + "tactics:\n  firm: {about: Grips hard, grip: tight}\n"
    for step in ("bout/leg/steps/grip", "bout/leg"):
        assert after(text, remove(step)).endswith("  firm: {about: Grips hard}\n")
    assert "grip: tight" in after(text, remove("bout/cheer"))
