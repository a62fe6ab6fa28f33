"""The handout tells of what is passed on before it tells of what that leaves."""

import pytest

import tourney
from support.unchecked_rules import source_of

TOP = "tourney: 1\nseats: 3\ncounters: {coins: 2, hand: {holds: 1 to 3}}\nbout:\n  gift: "


@pytest.mark.parametrize(
    ("step", "words"),
    [
        (
            "{add: {hand: -hand, next.hand: hand}}",
            "Gift: Move everything in your Hand to the next contestant's Hand.",
        ),
        (
            "{add: {coins: -coins, next.coins: coins}}",
            "to the next contestant's Coins; subtract",
        ),
    ],
)
def test_passing_on(step, words):
    rules = tourney.Rules(source_of((TOP + step).encode(), "rules.yaml"), {})
    assert words in rules.explain().text(width=200)
