"""Short forms for the entries of lists, so that a hand fits on a line: `Q♥ 10♠`."""

import unicodedata
from collections.abc import Iterator

from tourney.model.list_actions import Draw
from tourney.model.offers import Entries
from tourney.model.ruleset import Ruleset
from tourney.model.tables import Menu


def symbols_of(rules: Ruleset) -> dict[str, str]:
    """For each entry that has one, the first of its other spellings with a symbol in it."""
    return {
        entry.label: spelling
        for menu in dict.fromkeys(_menus_of_lists(rules))
        if menu
        for entry in menu.entries
        for spelling in reversed(entry.also)
        if any(unicodedata.category(letter) == "So" for letter in spelling)
    }


def _menus_of_lists(rules: Ruleset) -> Iterator[Menu | None]:
    yield from (counter.menu for counter in rules.counters.values())
    for step in rules.every_step():
        yield from (draw.menu for draw in step.every(Draw))
        offers = step.decision.offers if step.decision else ()
        yield from (offer.menu for offer in offers if isinstance(offer, Entries))
