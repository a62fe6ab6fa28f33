"""Turns the entries of an older save into today's, with what they meant spelt out.

A game may go on under a later release, so each ruling records the format that it was given under.
Here that number becomes a set of quirks, and nothing else knows it. For example, the line

    {"kind": "modifier", "what": "attack", "value": "3", "format": 3}

opens as a modifier with `Quirk.LOST_ON_REROLL`, and so replays as it was played.
"""

from dataclasses import replace
from typing import Any

from tourney.play.entries import HIGHER, LOWER, Entry, Quirk

_MENDED_IN = {
    Quirk.COLUMN_ALONE: 3,
    Quirk.FORFEIT_WAITS: 3,
    Quirk.LOST_ON_REROLL: 4,
    Quirk.SPENT_ON_OTHERWISE: 4,
    Quirk.OWN_THROW_ONLY: 4,
    Quirk.ASKS_ONE_THROW: 4,
}
"""The first format whose rulings are without each quirk."""
_KEPT = {"advantage": HIGHER, "disadvantage": LOWER}
"""Before format 4, these did not say which throw they kept."""


def entry_from(saved: dict[str, Any]) -> Entry:
    entry = Entry.of(saved)
    if not entry.is_ruling:
        return entry
    format = saved.get("format", 1)
    quirks = frozenset(quirk for quirk, mended in _MENDED_IN.items() if format < mended)
    return replace(entry, value=entry.value or _KEPT.get(entry.kind, ""), quirks=quirks)
