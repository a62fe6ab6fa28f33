"""Keeps a house rule's stage whole when its format changes.

An inherited setting that the new format cannot take is removed, and comes back with a format that
can. One that the GM wrote stays, and shows its own problem.
"""

from tourney.engine.tournament.formats.registry import FORMATS
from tourney.workbench.builder.whole_rules import Whole


def refit(stage: Whole, original: Whole, new_format: str) -> None:
    """Call it while `stage` has its old format. `original` is the stage as it is inherited."""
    if new_format not in FORMATS:
        return
    old = FORMATS.get(str(stage.get("format")))
    particular = {key for each in FORMATS.values() for key in each.settings}
    for key in (key for key in original if key in particular):
        if key not in FORMATS[new_format].settings:
            if stage.get(key) == original[key]:
                del stage[key]
        elif old and key not in old.settings:
            stage.setdefault(key, original[key])
