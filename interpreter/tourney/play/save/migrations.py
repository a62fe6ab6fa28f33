"""Turns an older save into today's form as it is opened, with what it meant spelt out.

A game may go on under a later release, so each ruling records the format that it was given under.
Here that number becomes a set of quirks, and nothing else knows it. For example, the line

    {"kind": "modifier", "what": "attack", "value": "3", "format": 3}

opens as a modifier with `Quirk.LOST_ON_REROLL`, and so replays as it was played.
"""

from dataclasses import replace
from typing import Any

from tourney.play.entries import answers, pacing, rulings
from tourney.play.entries.entry import Entry
from tourney.play.entries.rulings import Quirk, Ruling
from tourney.spelling import fold

COMMON_LOOP_COUNTS = "common_loop_counts"
"""In a set-up: a loop's count is the same for everyone, even for one who has left the loop."""
ENTRY_CLASSES: dict[str, type[Entry]] = {
    each.kind: each
    for module in (answers, pacing, rulings)
    for each in vars(module).values()
    if isinstance(each, type) and issubclass(each, Entry) and "kind" in vars(each)
}
_MENDED_IN = {
    Quirk.COLUMN_ALONE: 3,
    Quirk.FORFEIT_WAITS: 3,
    Quirk.LOST_ON_REROLL: 4,
    Quirk.SPENT_ON_OTHERWISE: 4,
    Quirk.OWN_THROW_ONLY: 4,
    Quirk.ASKS_ONE_THROW: 4,
    Quirk.REROLL_ASKS_ALL: 4,
}
"""For each quirk, the first save format that no longer has it."""
_BYE_IN_POINTS = {"walkover_points": "0", "walkover_adds_to": "points"}
_STAGES_BEFORE_4 = {
    **dict.fromkeys(("swiss", "roundrobin", "pools"), _BYE_IN_POINTS),
    "solo": {"finishers_first": "no"},
}
"""By a stage's format, the settings whose defaults have changed since."""


def setup_from(saved: dict[str, Any]) -> dict[str, Any]:
    """A saved set-up in today's form. The file is not changed."""
    if saved["tourney_save"] >= 4:
        return saved
    if saved["tourney_save"] == 1:
        saved = saved | {COMMON_LOOP_COUNTS: True}
    if "contests" not in saved:
        return _with_stages_spelt_out(saved)
    contests = {name: _with_stages_spelt_out(kept) for name, kept in saved["contests"].items()}
    return saved | {"contests": contests}


def _with_stages_spelt_out(kept: dict[str, Any]) -> dict[str, Any]:
    stages = kept["rules"].get("tournament")
    if not isinstance(stages, dict):
        return kept
    spelt_out = dict(stages)
    for name, stage in stages.items():
        if isinstance(stage, dict):
            format = fold(str(stage.get("format", ""))).replace("_", "")
            spelt_out[name] = _STAGES_BEFORE_4.get(format, {}) | stage
    return kept | {"rules": kept["rules"] | {"tournament": spelt_out}}


def entry_from(saved: dict[str, Any]) -> Entry:
    entry = ENTRY_CLASSES[saved["kind"]].of(saved)
    if not isinstance(entry, Ruling):
        return entry
    format = saved.get("format", 1)
    quirks = frozenset(quirk for quirk, mended in _MENDED_IN.items() if format < mended)
    return replace(entry, quirks=quirks)
