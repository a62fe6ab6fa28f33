"""Entrants as a save keeps them: a row of text for each."""

from collections.abc import Iterable, Mapping

from tourney.model.entrants import Columns, Entrant, given, with_defaults
from tourney.model.orders import ORDERS
from tourney.model.values import typed
from tourney.problems import Place
from tourney.roster.records import Cell, filled_in


def row_of(e: Entrant, whole: bool = True) -> dict[str, str]:
    """Unless it is `whole`, whatever took a default is left out."""
    tactic = e.tactic if whole or "tactic" not in e.defaults else ""
    row = {"name": e.name, "player": e.player, "team": e.team, "tactic": tactic}
    row |= {ORDERS: typed(e.orders)} if e.orders else {}
    columns = {**(e.attributes if whole else given(e)), **e.counters}
    return row | {name: typed(value) for name, value in columns.items()}


def entrants_of(rows: Iterable[Mapping[str, str]], columns: Columns, place: Place) -> list[Entrant]:
    known = {"player", "team", "tactic", ORDERS, *columns.attributes, *columns.counters}
    return [
        filled_in(
            with_defaults(row["name"], columns),
            {name: Cell(text, place) for name, text in row.items() if name in known},
            columns,
        )
        for row in rows
    ]
