"""Keeps the room's odds up to date, in a process of their own, so that no tap or hint waits."""

import threading

from tourney.api.basics import limits
from tourney.api.table import Table
from tourney.web.lanes import LazyLane


class OddsWorker:
    """`changed` guards the table. The process is started only when the GM first wants odds."""

    def __init__(self, table: Table, changed: threading.Condition) -> None:
        self._table, self._changed = table, changed
        self._lane = LazyLane("tourney.api.table", limits.WORK_SECONDS)
        self._busy = self._stopped = False

    def nudge(self) -> None:
        """Call it with the lock held, whenever the game or the GM's wish has changed."""
        if self._table.room.odds.of and not (self._busy or self._stopped):
            self._busy = True
            threading.Thread(target=self._work, daemon=True).start()

    def _work(self) -> None:
        while True:
            with self._changed:
                if self._stopped or not (job := self._table.odds_to_find()):
                    self._busy = False
                    return
            work, take = job
            found = {}
            try:
                found = self._lane.run(work)
            finally:
                with self._changed:
                    take(found)
                    self._changed.notify_all()

    def stop(self) -> None:
        with self._changed:
            self._stopped = True
        self._lane.stop()
