"""Words that a handout explains once, if its rules need them."""

import re
from collections.abc import Collection, Iterable, Iterator

from tourney.model import expressions as e
from tourney.model.expressions import Expr
from tourney.model.keys import NaturalOf, source_of_key
from tourney.model.modifiers import MODIFIERS
from tourney.model.ruleset import Ruleset
from tourney.model.values import Kind
from tourney.output.handout.expressions.lists import ACE_HIGH
from tourney.output.handout.expressions.viewpoint import ACTIVE
from tourney.output.handout.parts import Item
from tourney.output.words import spaced, titled

_TESTED = "Test it after each time through. Whoever meets it stops, and waits for the rest."
_ALWAYS = {
    "at the same moment": "In each step, everyone sees the others as they stood before it.",
    "names": "A name with a capital is your own figure, unless it says whose. A roll or a choice "
    "goes by the name of its step.",
}
TERMS = {
    "in secret": "Hide it until everyone has taken the step, then all show at once.",
    "in secret until": "Hide it until the step that is named is over. Then all show at once.",
    "once for everyone": "Make just one roll, draw or choice. Its result, and any value that the "
    "step gives, holds for all. Anything that the step adds is still added by each who takes it, "
    "except that a draw adds to a shared count once.",
    "steps for the GM": "No contestant takes them. The GM does, once, and the result holds for "
    "all.",
    "once for each team": "The first member who takes the step rolls or chooses, and the whole "
    "team has the result. Add to a shared count once, and to your own counts as usual.",
    "once for the party": "The first member who takes the step rolls or chooses, and the whole "
    "party has the result. Add to a shared count once, and to your own counts as usual.",
    "steps for someone else": "They roll their own dice and make their own choices, if they are "
    "still in. Nobody else takes the step.",
    ACTIVE: "Whoever had you take the step: in a turn, the one whose turn it is.",
    "next and previous": "Round the table in seat order, passing over anyone who is out.",
    "the one with the highest or lowest": "Of contestants who are level, it is the earliest seat.",
    "draw": "What is drawn leaves the place it came from. Those who draw at once go in seat order.",
    "standard pack": "The usual 52 playing cards, with no jokers.",
    "standard pack with jokers": "The usual 52 playing cards and two jokers, whose suit is jokers.",
    "a card's value": "Ace 1, two to ten as marked, jack 11, queen 12, king 13.",
    ACE_HIGH: "Two to ten as marked, jack 11, queen 12, king 13, ace 14.",
    "seat": "1 for the first contestant in the bout, 2 for the second, and so on.",
    "place": "1 for the winner, then those still in, then those who dropped out, latest first. "
    "Those who tie share a place.",
    "until": _TESTED,
    "stopping": _TESTED,
    "advantage and disadvantage": "Throw twice, and use the higher with advantage or the lower "
    "with disadvantage. With both, throw once.",
    "natural": "What the dice show, before anything is added.",
    "mixed dice": "In a roll such as d20 + d4, only the dice named first are thrown twice for "
    "advantage or disadvantage, or count as the natural roll.",
    "exploding into an extra die": "Throw one more die, which can explode too. It is a die of its "
    "own, to be kept, dropped or counted like the rest.",
    "exploding on the same die": "Throw the die again and add, for as long as the new throw "
    "explodes too. It is still one die when you keep, drop or count them.",
    "Fate dice": "Each shows −1, 0 or +1, with equal chances.",
    "a roll's dice": "Leave them on the table, even any that were dropped. Looking at them "
    "throws nothing, and adds no bonus.",
    "set": "Those that are alike. Of two sets that are as large, the higher counts.",
    "run": "Figures that follow one another, such as 3, 4, 5.",
    "reroll": "Throw those dice again and work the roll out afresh. The new result stands.",
    "the others": "In a bout, a rule about several contestants counts only those who are still in.",
    "fractions": "Keep them, unless a rule says to round.",
}
_OF_FUNCTIONS = {"largest_set": "set", "set_face": "set", "sets": "set", "longest_run": "run"}
_OF_FUNCTIONS |= {"by_sets": "set"}
_OF_CARDS = {"value": "a card's value", "ace_high": ACE_HIGH}
_JOKERS = {"a card's value": 0, ACE_HIGH: 15}
_FINER_POINTS = (
    *_ALWAYS,
    *("in secret", "in secret until", "once for everyone", "until", "stopping", "mixed dice"),
    *("a roll's dice", "reroll", "the others", "fractions", "steps for someone else", "draw"),
    "steps for the GM",
)
"""These mean what a player would expect, and only settle arguments."""
_OF_ONE_WORD = ("seat", "place", "natural", "set", "run")
"""A GM's own words may put these another way."""


def glossary(needed: Collection[str], texts: Iterable[str]) -> Iterator[Item]:
    """The `needed` terms, for a handout whose rules are worded as `texts`."""
    said = " ".join(texts).lower()
    words = {word.removesuffix("s") for word in re.findall(r"\w+", said)}
    needed = {*needed, *([ACTIVE] if ACTIVE in said else [])}
    unsaid = {term for term in _OF_ONE_WORD if term not in words}
    used = {term: text for term, text in TERMS.items() if term in needed and term not in unsaid}
    for term, text in (_ALWAYS | used).items():
        if term in _JOKERS and "standard pack with jokers" in needed:
            text = text.replace(".", f", joker {_JOKERS[term]}.")
        yield Item(term, titled(term), text, for_gm=term in _FINER_POINTS)


def names_in(expressions: Iterable[Expr]) -> set[str]:
    """The values that they read."""
    return {part.name for expr in expressions for part in expr.walk() if isinstance(part, e.Read)}


def terms_of_packs(rules: Ruleset, expressions: Iterable[Expr]) -> Iterator[str]:
    """A shipped menu is told in a phrase, with those of its figures that the rules read."""
    parts = (part for expr in expressions for part in expr.walk())
    tables = {part.table.name for part in parts if isinstance(part, e.Lookup)}
    for menu in (menu for menu in rules.menus.values() if menu.shipped):
        yield spaced(menu.name)
        yield from (term for name, term in _OF_CARDS.items() if menu.data[name].name in tables)


def terms_in(expressions: Iterable[Expr]) -> Iterator[str]:
    parts = [part for expr in expressions for part in expr.walk()]
    calls = (part for part in parts if isinstance(part, e.Apply))
    rounded = [call.arguments[0] for call in calls if call.function in ("floor", "ceil", "round")]
    for part in parts:
        match part:
            case e.Read() if part.type.kind is Kind.POOL:
                yield "a roll's dice"
            case e.Read(name=NaturalOf()):
                yield "natural"
            case e.Read(name=e.SEAT | e.PLACE as name):
                yield source_of_key(name)
            case e.Modifier(name="!" | "!!" as name):
                same = MODIFIERS[name].compounds
                yield f"exploding {'on the same' if same else 'into an extra'} die"
            case e.OtherTeam():
                pass
            case e.Across(function=name) if name in e.NEIGHBOURS:
                yield "next and previous"
            case e.Across(function=name) if name in e.SINGLING_OUT:
                yield from ("the one with the highest or lowest", "the others")
            case e.Across():
                yield "the others"
            case e.Thrown(fate=True):
                yield "Fate dice"
            case e.Apply(function=name) if name in _OF_FUNCTIONS:
                yield _OF_FUNCTIONS[name]
            case e.Arithmetic(operators=signs) if "/" in signs and part not in rounded:
                yield "fractions"
