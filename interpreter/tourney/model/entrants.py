"""Who takes part."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from tourney import limits
from tourney.model.actions import Decision
from tourney.model.fields import Field
from tourney.model.orders import ORDERS
from tourney.model.values import Value
from tourney.problems import Place, error

BUILT_IN_COLUMNS = ("name", "player", "tactic", "team")
UNKNOWN = "?"
"""In a roster's cell, a figure that is still to be given."""


@dataclass(frozen=True)
class UnknownFigure:
    """Why a figure is not known."""

    reason: str
    place: Place
    in_cell: bool = False
    """Whether the roster itself says so, and not a character file."""


@dataclass(frozen=True)
class Entrant:
    name: str
    attributes: Mapping[str, Value]
    """Each known column's value, with defaults filled in.

    An optional column is here only if given.
    """
    tactic: str
    player: str = ""
    team: str = ""
    defaults: Mapping[str, Value] = field(default_factory=dict, compare=False, repr=False)
    """The default that was used for each column that was not given."""
    counters: Mapping[str, Value] = field(default_factory=dict)
    """Their own starting values for counters that carry from bout to bout."""
    orders: tuple[str, ...] = ()
    """Choices given in advance, to be used in order."""
    roster: str = field(default="", compare=False, repr=False)
    """The names of the files that they were read from, if that is known."""
    unknown: Mapping[str, UnknownFigure] = field(default_factory=dict, compare=False, repr=False)
    """The columns that have no value, and take no default."""


@dataclass(frozen=True)
class Columns:
    """What a ruleset asks of a roster."""

    attributes: Mapping[str, Field]
    tactic: Field
    """A label field: its labels are the tactics, its default the default tactic."""
    counters: Mapping[str, Field] = field(default_factory=dict)
    """The counters that carry from bout to bout. A roster may give their starting values."""
    decisions: tuple[Decision, ...] = ()
    """The decisions that an entrant makes, and so may give orders for."""

    @property
    def takes_orders(self) -> bool:
        return bool(self.decisions) and ORDERS not in (*self.attributes, *self.counters)

    @cached_property
    def by_key(self) -> Mapping[str, Field]:
        """The attributes, by the names that expressions read."""
        return {column.key: column for column in self.attributes.values()}


def check_count(entrants: int, file: str) -> None:
    if entrants > limits.ENTRANTS:
        message = f"this roster is past the limit of {limits.ENTRANTS:,} entrants"
        raise error("limit", message, Place(file))


def with_defaults(name: str, columns: Columns) -> Entrant:
    attributes = {
        name: each.default for name, each in columns.attributes.items() if not each.optional
    }
    tactic = str(columns.tactic.default)
    return Entrant(name, attributes, tactic, defaults=attributes | {"tactic": tactic})


def unknown_figures(entrant: Entrant) -> dict[str, UnknownFigure]:
    """The entrant's unknown figures, except those that have since been given a value."""
    known = {*entrant.attributes, *entrant.counters}
    return {column: why for column, why in entrant.unknown.items() if column not in known}


def with_unknown(entrant: Entrant, unknown: Mapping[str, UnknownFigure]) -> Entrant:
    """A copy of the entrant in which these columns have no value and no default."""
    if not unknown:
        return entrant

    def known(values: Mapping[str, Value]) -> dict[str, Value]:
        return {column: value for column, value in values.items() if column not in unknown}

    return replace(
        entrant,
        attributes=known(entrant.attributes),
        defaults=known(entrant.defaults),
        counters=known(entrant.counters),
        unknown={**entrant.unknown, **unknown},
    )


def given(entrant: Entrant) -> dict[str, Value]:
    """The columns that did not take a default."""
    return {name: v for name, v in entrant.attributes.items() if entrant.defaults.get(name) != v}
