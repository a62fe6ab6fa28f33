"""Plays practice bouts in a process of their own, so that no tap, hint or odds waits for one."""

import hmac
import secrets
import threading
from collections import Counter
from collections.abc import Callable
from importlib import import_module

from tourney import Refused
from tourney.api.basics import limits
from tourney.web.lanes import Lane, Reply
from tourney.web.table.keys import Who, label

_BUSY = "There is too much practice going on. Try again in a moment."


class PracticeWorker:
    """The page holds its bout under a seal, so only one that began here is ever played."""

    def __init__(self) -> None:
        self._secret = secrets.token_bytes()
        self._lane: Lane | None = None
        self._lock, self._stopped = threading.Lock(), False
        self._under_way = Counter[Who]()

    def sealed(self, bout: str, player: Who) -> str:
        seal = hmac.digest(self._secret, ascii((label(player), bout)).encode(), "sha256")
        return f"{seal.hex()} {bout}"

    def unsealed(self, sent: str, player: Who) -> str:
        bout = sent.partition(" ")[2]
        if not hmac.compare_digest(sent.encode(), self.sealed(bout, player).encode()):
            raise Refused("That practice bout cannot go on. Begin a new one.")
        return bout

    def run(self, work: Callable[[], Reply], player: Who) -> Reply:
        """A request that waits holds one of the server's threads, so only a few may."""
        with self._lock:
            if (
                self._stopped
                or self._under_way[player] >= limits.PRACTICE_EACH
                or self._under_way.total() >= limits.PRACTICE_AT_ONCE
            ):
                return {"refusal": _BUSY}
            lane = self._lane = self._lane or Lane(_prepare)
            self._under_way[player] += 1
        try:
            reply = lane.run(work, limits.PRACTICE_SECONDS)
        finally:
            with self._lock:
                self._under_way[player] -= 1
        return reply | {"bout": self.sealed(reply["bout"], player)} if "bout" in reply else reply

    def stop(self) -> None:
        with self._lock:
            lane, self._lane, self._stopped = self._lane, None, True
        if lane:
            lane.refuse()
            lane.stop()


def _prepare() -> None:
    import_module("tourney.api.table.practice")
