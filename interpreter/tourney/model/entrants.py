"""Who takes part."""

from collections.abc import Mapping
from dataclasses import dataclass

from tourney.model.fields import Field
from tourney.model.values import Value

BUILT_IN_COLUMNS = ("name", "player", "tactic", "team")


@dataclass(frozen=True)
class Entrant:
    name: str
    attributes: Mapping[str, Value]
    """Every column that the rule file declares, defaults filled in."""
    tactic: str
    player: str = ""
    team: str = ""


@dataclass(frozen=True)
class Columns:
    """What a ruleset asks of a roster."""

    attributes: Mapping[str, Field]
    tactic: Field
    """A label field: its labels are the tactics, its default the default tactic."""
