"""Where this machine can be reached, and how often one asker may ask."""

import threading
import time
from ipaddress import IPv4Address

import ifaddr

from tourney.api.basics import limits

_MOST_ASKERS = 1_000


def addresses() -> list[str]:
    """This machine's addresses, home networks' first. No other host is contacted."""
    own = (ip.ip for adapter in ifaddr.get_adapters() for ip in adapter.ips if ip.is_IPv4)
    usable = [a for a in map(IPv4Address, own) if not (a.is_loopback or a.is_link_local)]
    first = ("192.168.", "10.")
    listed = dict.fromkeys(map(str, sorted(usable, key=lambda each: not each.is_private)))
    return sorted(listed, key=lambda text: [not text.startswith(start) for start in first])


class RateLimit:
    """A token bucket for each asker."""

    def __init__(self) -> None:
        self._buckets: dict[object, tuple[float, float]] = {}
        self._lock = threading.Lock()

    def allows(self, asker: object) -> bool:
        with self._lock:
            now = time.monotonic()
            tokens, then = self._buckets.pop(asker, (limits.REQUEST_BURST, now))
            tokens = min(limits.REQUEST_BURST, tokens + (now - then) * limits.REQUEST_RATE)
            allowed = tokens >= 1
            self._buckets[asker] = (tokens - 1 if allowed else tokens), now
            if len(self._buckets) > _MOST_ASKERS:
                del self._buckets[next(iter(self._buckets))]
            return allowed
