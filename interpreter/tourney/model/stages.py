"""The stages of a tournament, with every option already worked out."""

from dataclasses import dataclass
from enum import StrEnum

from tourney.model.values import Number
from tourney.problems import Place


class Format(StrEnum):
    ROUND_ROBIN = "round robin"
    KNOCKOUT = "knockout"


@dataclass(frozen=True)
class Measure:
    """One test that ranks a table: `points`, `wins among tied`, `fewest fouls`."""

    of: str
    """`points`, `wins`, or the name of a counter, summed over the bouts that count."""
    fewest: bool = False
    among_tied: bool = False
    """Only bouts between those who are level on the stage's `rank_by` count."""


@dataclass(frozen=True)
class Stage:
    name: str
    format: Format
    place: Place
    rank_by: Measure
    tie_breaks: tuple[Measure, ...]
    advance: int | None
    """How many go on to the next stage; None is everyone."""
    deciders: int
    """How often a play-off or a drawn bout is fought before lots are drawn."""
    leavers_count: bool
    """Whether a leaver's results stand, their later opponents walking over."""
    walkover_points: Number
