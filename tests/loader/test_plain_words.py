"""Lists, people and procedures in plain English get one message, which says what to type."""

import pytest

from support.card_game import CARD_GAME
from support.rule_problems import problems, problems_of, told


def with_step(lines):
    return CARD_GAME + "  extra:\n" + "".join(f"    {line}\n" for line in lines.split(" | "))


RETYPED = {
    "draw: 2 cards from the pack": "draw: 2 from pack",
    "reroll: one die of dice": "reroll: 1 of dice",
    "draw: two from pack": "draw: 2 from pack",
    "draw: a card from pack": "draw: pack",
    "draw 2 from pack": "draw: 2 from pack",
    "take: up to 2 cards from hand": "take: up to 2 from hand",
    "take: all from hand": "take: count(hand) from hand",
    "take: highest from hand": "take: hand where hand.value == max(hand.value)",
    "choose: three of cards": "choose: 3 of cards",
    "choose: 2 of high, low": "choose: 2 of [high, low]",
    "reroll: any 2 of dice": "reroll: 2 of dice",
    "who: the opponent | roll: d6": "who: foe",
    "who: everyone else | roll: d6": "who: others",
    "who: highest points | roll: d6": "who: with_highest(everyone.points)",
    "turns: clockwise | do: shoot(1, 1)": "turns: seat order",
    "turns: after leader | do: shoot(1, 1)": "turns: from leader.next",
    "repeat: each card in hand | do: shoot(1, 1)": "repeat: hand",
    "do: shoot with 1 and 2": "do: shoot(1, 2)",
    "add: card to hand": "add: {hand: card}",
}


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(("typed", "meant"), RETYPED.items())
def test_the_line_that_is_offered_works(typed, meant):
    (problem,) = problems_of(with_step(typed))
    assert f"write  {meant}" in problem.hint
    assert not problems_of(with_step(" | ".join([meant, *typed.split(" | ")[1:]])))


@pytest.mark.sweep(every=3)
@pytest.mark.parametrize(
    ("typed", "words"),
    [
        ("draw: pack into hand", "add: {hand: extra}"),
        ("draw: -1 from pack", "less than 0"),
        ("draw: {pack: 2}", "draw: 2 from pack"),
        ("draw: deck", "holds: cards"),
        ("deal: 2 from pack", "draw: 2 from pack"),
        ("shuffle: pack", "set: {pack: all}"),
        ("remove: {hand: card}", "add: {hand: -card}"),
        ("do: [shoot, shoot]", "give each a step"),
        ("do: bonus(1)", "it is a formula"),
        ("first: {one: {who: foe}}", "give the step the 'who'"),
        ("by: foe | roll: d6", "'who'"),
        ("when: len(hand) > 1", "write count(hand)"),
        ("when: total(hand.value) > 1", "write sum(hand.value)"),
        ("when: hand.size > 1", "write count(hand)"),
        ("when: hand contains ace", "write ace in hand"),
        ("when: count(hand where value > 2) > 1", "write hand.value"),
        ("when: card > foe.card", "card.value"),
        ("when: left.points > 1", "'next'"),
        ("set: {leader: seat}", "write me"),
    ],
)
def test_a_slip_gets_one_message(typed, words):
    (problem,) = problems_of(with_step(typed))
    assert words in told(problem)


@pytest.mark.parametrize(
    ("top", "words"),
    [
        ("counters: {x: {holds: 52}}", "1 to 52"),
        ("counters: {x: {holds: standard deck}}", "holds: standard pack"),
        ("formulas: | " + "  x(a b): a + b", "write x(a, b)"),
        ("procedures: {x: {roll: d6}}", "steps:"),
    ],
)
def test_a_slip_in_a_definition_gets_one_message(top, words):
    (problem,) = problems("a: {roll: d6}", top)
    assert words in told(problem)


def test_an_error_elsewhere_does_not_make_a_procedures_work_look_undone():
    top = "counters: {bag: {holds: [a, b]}} | procedures: {fill: {steps: {f: {set: {bag: %s}}}}}"
    steps = "one: {do: fill} | two: {draw: bag} | three: {roll: d6 + slip}"
    assert [p.code for p in problems(steps, top % "all")] == ["unknown-name"]
    assert [p.code for p in problems(steps, top % "alll")] == ["unknown-name"] * 2
    assert [p.code for p in problems(steps, top % "none")] == ["empty-list", "unknown-name"]


NEW_WORDS = "actor next previous nobody all none random from of those different ranking copies"
OWN_NAMES = {
    "column": ("contestant: {W: 3}", "a: {roll: d6 + W + foe.W} | b: {choose: 0 to abs(W)}"),
    "counter": ("counters: {W: 2}", "a: {choose: 0 to W + 1, add: {W: a, foe.W: 1}}"),
    "step": ("name: x", "W: {roll: 2d6} | a: {reroll: W} | t: {turns: highest W, steps: {b: {}}}"),
    "table": ("tables: {W: {1 to 6: 2}}", "a: {roll: W(d6)}"),
    "label": ("name: x", "a: {choose: [W, other]} | b: {when: a == W, set: {c: W}}"),
    "menu": ("menus: {W: {x: {v: 1}, y: {v: 2}}}", "a: {choose: W} | b: {roll: d6 + a.v}"),
    "datum": ("menus: {m: {x: {W: 1.5}, y: {W: 2}}}", "a: {choose: m} | b: {roll: d6 + a.W}"),
    "menu and datum": (
        "menus: {W: {x: {W: 2}}}",
        "a: {choose: W} | b: {repeat: a.W, steps: {c: {}}}",
    ),
    "formula": ("formulas: {W: 2 + seat}", "a: {repeat: W, steps: {b: {roll: d6 + foe.W}}}"),
}


@pytest.mark.sweep(every=15)
@pytest.mark.parametrize("word", [*NEW_WORDS.split(), "standard_pack", "bout"])
@pytest.mark.parametrize("kind", OWN_NAMES)
def test_a_files_own_name_wins_over_a_word_of_the_language(kind, word):
    top, steps = (text.replace("W", word) for text in OWN_NAMES[kind])
    assert not problems(steps, top)
