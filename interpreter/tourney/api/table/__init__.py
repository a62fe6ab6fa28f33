"""A live game on several screens at once. It knows nothing of the network between them."""

from tourney.api.table.actions import Action
from tourney.api.table.table import OPEN_REPORTS, STYLES, Digests, Table, changes

__all__ = ["OPEN_REPORTS", "STYLES", "Action", "Digests", "Table", "changes"]
