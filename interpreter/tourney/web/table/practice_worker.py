"""Plays practice bouts in a process of their own, so that no tap, hint or odds waits for one."""

import hmac
import secrets
import threading
from collections import Counter
from collections.abc import Callable

from tourney import Refused
from tourney.api.basics import limits
from tourney.web.lanes import LazyLane, Reply
from tourney.web.table.keys import Who, label

_BUSY = "There is too much practice going on. Try again in a moment."


class PracticeWorker:
    """The page holds its bout under a seal, so only one that began here is ever played."""

    def __init__(self) -> None:
        self._secret = secrets.token_bytes()
        self._lane = LazyLane("tourney.api.table.practice", limits.PRACTICE_SECONDS)
        self._lock = threading.Lock()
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
                self._under_way[player] >= limits.PRACTICE_EACH
                or self._under_way.total() >= limits.PRACTICE_AT_ONCE
            ):
                return {"refusal": _BUSY}
            self._under_way[player] += 1
        try:
            reply = self._lane.run(work)
        finally:
            with self._lock:
                self._under_way[player] -= 1
        return reply | {"bout": self.sealed(reply["bout"], player)} if "bout" in reply else reply

    def stop(self) -> None:
        self._lane.stop()
