"""A lane is one worker process with a queue. Work in it can be cancelled, or run out of time.

    lane.run(odds, 60, asker=tab)

gives `odds` a minute. After that, Pebble replaces the worker, and the reply is a refusal. If the
same tab asks again meanwhile, this call returns a refusal at once.
"""

import multiprocessing
import os
import threading
from collections.abc import Callable
from concurrent.futures import CancelledError, Future
from functools import partial
from importlib import import_module
from typing import Any

import pebble

Reply = dict[str, Any]


class Lane:
    def __init__(self, prepare: Callable[[], object]) -> None:
        context: Any = multiprocessing.get_context("spawn")
        self._pool: Any = pebble.ProcessPool(1, initializer=prepare, context=context)
        # This starts the process, so that it is ready by the time that the browser is.
        self._pool.schedule(os.getpid)
        self._waiting: dict[Future[Reply], object] = {}
        self._lock, self._stopped = threading.Lock(), False

    def run(self, work: Callable[[], Reply], seconds: int, asker: object = None) -> Reply:
        """Cancels `asker`'s earlier requests."""
        try:
            return self._scheduled(work, seconds, asker).result()
        except TimeoutError:
            return {"refusal": f"This was stopped after {seconds} seconds. Try it with less."}
        except CancelledError:
            return {"refusal": "This gave way to a newer request.", "retry": True}
        except pebble.ProcessExpired:
            return {"refusal": "This was stopped, most likely for want of memory."}

    def _scheduled(self, work: Callable[[], Reply], seconds: int, asker: object) -> Future[Reply]:
        with self._lock:
            if self._stopped:
                raise CancelledError
            for earlier, whose in self._waiting.items():
                if asker is not None and whose == asker:
                    earlier.cancel()
            future: Future[Reply] = self._pool.schedule(work, timeout=seconds)
            self._waiting = {f: whose for f, whose in self._waiting.items() if not f.done()}
            self._waiting[future] = asker
        return future

    def refuse(self) -> None:
        """Cancels every request, now and from now on."""
        with self._lock:
            self._stopped = True
            for future in self._waiting:
                future.cancel()

    def stop(self) -> None:
        self._pool.stop()
        self._pool.join()


class LazyLane:
    """Its process starts with its first work, and imports `module`. Each work has `seconds`."""

    def __init__(self, module: str, seconds: int) -> None:
        self._prepare, self._seconds = partial(import_module, module), seconds
        self._lane: Lane | None = None
        self._lock, self._stopped = threading.Lock(), False

    def run(self, work: Callable[[], Reply]) -> Reply:
        with self._lock:
            if self._stopped:
                return {"refusal": "The table is closed."}
            lane = self._lane = self._lane or Lane(self._prepare)
        return lane.run(work, self._seconds)

    def stop(self) -> None:
        with self._lock:
            lane, self._lane, self._stopped = self._lane, None, True
        if lane:
            lane.refuse()
            lane.stop()
