"""Entrants as a save keeps them: a row of text for each."""

from collections.abc import Iterable, Mapping

from tourney.model.entrants import (
    UNKNOWN,
    Columns,
    Entrant,
    given,
    unknown_figures,
    with_defaults,
    with_unknown,
)
from tourney.model.orders import ORDERS
from tourney.model.values import typed
from tourney.problems import Place
from tourney.roster.records import Cell, filled_in, unknown_in


def row_of(e: Entrant, whole: bool = True) -> dict[str, str]:
    """Unless it is `whole`, whatever took a default is left out."""
    tactic = e.tactic if whole or "tactic" not in e.defaults else ""
    row = {"name": e.name, "player": e.player, "team": e.team, "tactic": tactic}
    row |= {ORDERS: typed(e.orders)} if e.orders else {}
    row |= dict.fromkeys(unknown_figures(e), UNKNOWN)
    columns = {**(e.attributes if whole else given(e)), **e.counters}
    return row | {name: typed(value) for name, value in columns.items()}


def entrants_of(rows: Iterable[Mapping[str, str]], columns: Columns, place: Place) -> list[Entrant]:
    known = {"player", "team", "tactic", ORDERS, *columns.attributes, *columns.counters}
    entrants = []
    for row in rows:
        cells = {name: Cell(text, place) for name, text in row.items() if name in known}
        unknown = unknown_in(cells, columns)
        entrant = with_unknown(with_defaults(row["name"], columns), unknown)
        filled = {name: cell for name, cell in cells.items() if name not in unknown}
        entrants.append(filled_in(entrant, filled, columns))
    return entrants
