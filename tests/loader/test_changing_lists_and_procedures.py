"""House rules, worked examples and the workbench reach lists, parts and procedures."""

import pytest

import tourney
from support.builder_edits import after
from support.card_game import CARD_GAME
from support.unchecked_rules import source_of
from tourney.analysis.check.examples import testing
from tourney.analysis.check.rule_file import check
from tourney.workbench.builder.showing import form, tables
from tourney.workbench.drafts import Draft
from tourney.workbench.editor.completion import offers


@pytest.fixture
def house(tmp_path):
    def load(text):
        (tmp_path / "base.yaml").write_text(CARD_GAME)
        (tmp_path / "house.yaml").write_text(f"tourney: 1\nextends: base.yaml\n{text}\n")
        return check(str(tmp_path / "house.yaml")).rules

    return load


NO_SHOOTING = "bout: {turn: {steps: {answer: {remove: yes}}}, last: {remove: yes}}"


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("formulas: {bonus(n): n * 2}", "changed formula bonus"),
        ("formulas: {bonus: score * 2}", "changed formula bonus"),
        ("procedures: {shoot: {steps: {shot: {roll: d8}}}}", "changed step shot"),
        ("procedures: {shoot: {steps: {cheer: {after: hit, say: Hooray}}}}", "new step cheer"),
        (
            "procedures: {shoot: {steps: {hit: {remove: yes}}}}\nformulas: {remove: bonus}",
            "removed formula bonus; removed step hit",
        ),
        (
            "procedures: {bow: {steps: {low: {say: Hello}}}}\nbout: {z: {after: last, do: bow}}",
            "new procedure bow; new step low; new step z",
        ),
        (
            "formulas: {half(n): n / 2}\nbout: {dice: {set: {h: half(dice)}}}",
            "new formula half; changed step dice",
        ),
        (NO_SHOOTING, "removed step answer; removed step last"),
        (
            f"procedures: {{shoot: {{remove: yes}}}}\n{NO_SHOOTING}",
            "removed procedure shoot; removed step shot; removed step hit; "
            "removed step answer; removed step last",
        ),
        ("counters: {pack: {start: 2 * all}}", "changed counter pack"),
        ("bout: {turn: {steps: {card: {draw: hand}}}}", "changed step card"),
    ],
)
def test_a_house_rule_is_applied_and_listed(house, text, changes):
    rules = house(text)
    assert "; ".join(" ".join(change) for change in rules.origin.amendments) == changes
    assert not rules.warnings


def test_parts_and_copies_are_changed_one_by_one(house):
    rules = house("bout: {bid: {choose: {face: 1 to 8}}}\nmenus: {cards: {ace: {copies: 1}}}")
    bid = next(step for step in rules.every_step() if step.name == "bid").decision
    assert (bid.names, [offer.high.value for offer in bid.offers]) == (("quantity", "face"), [3, 8])
    assert rules.counters["pack"].type.full.count("ace") == 1


def test_a_misspelt_procedure_is_not_taken_for_a_new_one(house):
    with pytest.raises(tourney.TourneyError) as refusal:
        house("procedures: {shot: {steps: {aim: {roll: d8}}}}")
    assert [problem.hint for problem in refusal.value.problems] == ["did you mean 'shoot'?"]


EXAMPLE = """\
examples:
  whole:
    given:
      Ann: {dice: 1 2 6, again: [1 2, 5 5], deal: ace ace king, bid: 2 6, script: lunge parry,
            turn: 2, card: ace, shot: 1}
      Bob: {dice: 3 3 3, deal: king king king, bid: 1 1, script: parry parry,
            turn: 1, card: king, shot: [4, 6]}
    expect:
      Ann: {dice: 16, hand: king ace, face: 6, script: %s, move: parry, leader: Ann, points: 1}
      Bob: {deal: [king, king, king], hit: 2, points: 5}
"""


def run(script):
    text = CARD_GAME + EXAMPLE % script
    return testing.tested("rules.yaml", check(source_of(text.encode(), "rules.yaml")))


def test_an_example_gives_and_expects_each_kind_of_value():
    found = run("[lunge, parry]")
    assert [str(problem) for problem in found.runs[0].problems] == []
    assert found.unreached == ()
    (wrong,) = run("parry lunge").runs[0].problems
    assert "is lunge, parry, but parry, lunge was expected" in wrong.message


def test_a_procedures_steps_are_counted_once():
    unreached = testing.tested("", check(source_of(CARD_GAME.encode(), "rules.yaml"))).unreached
    assert " ".join(unreached) == "dice again deal bid script lunges card shot hit"


@pytest.mark.parametrize(
    ("typed", "word"),
    [
        ("do: sh", "shoot("),
        ("when: bon", "bonus("),
        ("when: quan", "quantity"),
        ("when: sho", "shot"),
        ("who: prev", "previous"),
        ("turns: rev", "reverse of "),
        ("draw: 2 from pa", "pack"),
        ("when: with_h", "with_highest("),
    ],
)
def test_the_workbench_offers_the_words(typed, word):
    found = offers("rules.yaml", f"{CARD_GAME}  extra:\n    {typed}", "")[1]
    assert word in [offer.word for offer in found]


def test_the_workbench_edits_the_copies_in_a_pack(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    draft = Draft("rules.yaml", CARD_GAME, CARD_GAME)
    assert form.controls(draft, draft.warnings())
    (grid,) = tables.grids(draft, [])
    assert grid["columns"] == ["Value", "Copies"]
    text = after(CARD_GAME, {"action": "set", "path": [*grid["rows"][0][-1]["path"]], "value": "6"})
    assert text == CARD_GAME.replace("copies: 4", "copies: 6")
