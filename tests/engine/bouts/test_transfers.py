"""What one step moves from one counter to another is neither lost nor copied."""

import pytest

from support.bouts import fight, refusal, written
from support.rule_problems import problems_of

TOP = """
seats: 3
menus: {tools: {axe: {}, saw: {}, awl: {}}}
counters:
  coins: {min: 0, max: 4}
  idol: no
  pot: {shared: yes}
  chief: {type: contestant, shared: yes}
  hand: {holds: 1 to 9}
  kept: {holds: 1 to 9}
  pack: {holds: 1 to 9, shared: yes, start: [7, 8]}
  kit: {holds: tools, start: all}
  mood: {one_of: [calm, cross]}
procedures:
  tease: {steps: {jibe: {add: {next.mood: 1}}}}
bout:
  deal: {set: {chief: with_highest(everyone.seat), idol: seat < 3}, add: {coins: seat}}
  fill: {add: {hand: "[seat, seat + 3]"}}
"""
FIRST_TURN = "t: {{turns: seat order, steps: {{a: {{when: seat == 1, {}}}}}}}"
PASSED = "3, 6/1, 4/2, 5"


def text(step, seats=3):
    return f"{TOP}  {step}\n".replace("seats: 3", f"seats: {seats}")


def told(step, name, seats=3):
    bout = fight(text(step, seats) + f"  tell:\n    say: ${name}\n", *[{}] * seats)
    return "/".join(bout.said).replace(" and ", ", ")


@pytest.mark.parametrize(
    ("step", "name", "expected"),
    [
        ("a: {add: {next.hand: hand, hand: -hand}}", "hand", PASSED),
        ("a: {add: {hand: -hand, next.hand: hand}}", "hand", PASSED),
        ("a: {who: gm, add: {next.hand: hand, hand: -hand}}", "hand", PASSED),
        ("a: {set: {next.hand: hand, hand: none}}", "hand", PASSED),
        ("a: {add: {next.coins: coins, coins: -coins}}", "coins", "3/1/2"),
        ("a: {add: {coins: -coins, next.coins: coins}}", "coins", "3/1/2"),
        ("a: {add: {hand: -max(hand), next.hand: max(hand)}}", "hand", "1, 6/2, 4/3, 5"),
        ("a: {add: {hand: -hand, kept: hand}}", "kept", "1, 4/2, 5/3, 6"),
        ("a: {take: hand where hand > 3, add: {next.hand: hand, hand: -hand}}", "hand", "3/1/2"),
        ("a: {when: idol, set: {next.idol: yes, idol: no}}", "idol", "no/yes/yes"),
        ("a: {add: {next.hand: 9, coins: count(hand) - seat}}", "coins", "2/2/2"),
        ('a: {add: {kit: "-[axe, saw]"}}', "kit", "awl/awl/awl"),
        # Nothing is lost to the counter's `max` on the way.
        ("a: {when: seat > 1, add: {next.coins: 2, coins: -2}}", "coins", "3/0/3"),
        (FIRST_TURN.format("set: {coins: 4}, swap: [coins, next.coins]"), "coins", "2/4/3"),
        (
            FIRST_TURN.format("take: hand where hand > 3, swap: [hand, next.hand]"),
            "hand",
            "2, 5/1/3, 6",
        ),
    ],
)
def test_what_each_ends_with(step, name, expected):
    assert told(step, name) == expected


@pytest.mark.parametrize(("when", "sizes"), [("when: b in hand, ", "5/5/5"), ("", "3/3/3")])
def test_a_called_entry_arrives_once_unless_each_is_known_to_give_one_up(when, sizes):
    steps = "a: {add: {hand: 7}}\n  b: {who: gm, draw: [7]}\n"
    steps += f"  c: {{{when}add: {{hand: -b, pack: b}}}}"
    assert told(steps, "{count(pack)}") == sizes


def test_numbers_for_the_foe_are_added_line_by_line():
    assert told("a: {add: {foe.coins: coins, coins: -coins}}", "coins", seats=2) == "0/0"


@pytest.mark.parametrize(
    ("step", "code"),
    [
        ("a: {take: hand, set: {hand: next.hand}}", "same-step"),
        ("a: {choose: hand, set: {hand: next.hand}, add: {hand: -a}}", "same-step"),
        ("a: {draw: hand, first: {b: {add: {kept: next.hand}}}}", "same-step"),
        ("a: {set: {next.hand: hand}, add: {hand: -hand}}", "same-step"),
        ("a: {set: {hand: none, next.hand: hand}}", "conflict"),
        ("a: {set: {coins: 0}, add: {next.coins: coins}}", "conflict"),
        ("a: {add: {hand: -hand, coins: count(hand)}}", "conflict"),
        ("a: {set: {next.coins: next.coins + 1, coins: coins - 1}}", "conflict"),
        ("a: {set: {kept: hand, hand: kept}}", "conflict"),
        ("t: {turns: seat order, steps: {a: {who: others, do: tease}}}", "conflict"),
        ("a: {add: {kit: -axe - saw}}", "ambiguous"),
        ("a: {add: {kit: -axe + saw}}", "ambiguous"),
        ("a: {choose: kit, add: {kit: a - saw}}", "ambiguous"),
    ],
)
def test_what_would_be_lost_or_copied_is_refused(step, code):
    assert refusal(written, text(step)).code == code


@pytest.mark.parametrize(
    "step",
    [
        "a: {add: {hand: pack, pack: -pack}}",
        "a: {choose: pack, add: {pack: -a, hand: a}}",
        "a: {when: seat < 3, add: {hand: chief.hand, chief.hand: -chief.hand}}",
    ],
)
def test_two_cannot_move_the_same_entry(step):
    assert refusal(fight, text(step), {}, {}, {}).code == "shared-clash"


@pytest.mark.parametrize(
    ("step", "codes"),
    [
        ("a: {add: {foe.coins: coins, coins: -coins}}", ["step-order"]),
        ("a: {add: {coins: -coins, pot: coins}}", ["step-order"]),
        ("a: {add: {pot: coins, coins: -coins}}", []),
        (FIRST_TURN.format("add: {foe.coins: coins, coins: -coins}"), []),
        ("a: {who: gm, add: {coins: -1, pot: 1}}", ["whose-value"]),
        ("a: {add: {chief.coins: pot, pot: -pot}}", ["whose-value"]),
        ("a: {who: gm, add: {chief.coins: pot, pot: -pot}}", []),
        ("a: {who: gm, draw: pack, add: {hand: a}}", ["whose-value"]),
        ("a: {shared: yes, draw: pack, add: {hand: a}}", []),
    ],
)
def test_warnings(step, codes):
    found = [problem.code for problem in problems_of("tourney: 1" + text(step, seats=2))]
    assert [code for code in found if code in ("step-order", "whose-value")] == codes
