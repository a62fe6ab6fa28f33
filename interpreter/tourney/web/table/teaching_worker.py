"""Works out previews and reasons in a process of their own, so that no tap waits for one.

Every phone asks for them just after a tap, which is when the next tap comes. They do not share the
process of the hints, where one may take a minute.
"""

import threading
from collections.abc import Callable
from importlib import import_module

from tourney.api.basics import limits
from tourney.web.lanes import Lane, Reply


class TeachingWorker:
    """The process is started when it is first wanted."""

    def __init__(self) -> None:
        self._lane: Lane | None = None
        self._lock, self._stopped = threading.Lock(), False

    def run(self, work: Callable[[], Reply]) -> Reply:
        with self._lock:
            if self._stopped:
                return {}
            lane = self._lane = self._lane or Lane(_prepare)
        return lane.run(work, limits.WORK_SECONDS)

    def stop(self) -> None:
        with self._lock:
            lane, self._lane, self._stopped = self._lane, None, True
        if lane:
            lane.refuse()
            lane.stop()


def _prepare() -> None:
    import_module("tourney.api.table.teaching")
