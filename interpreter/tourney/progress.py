"""How long work says how far it has come, without a callback among every function's arguments.

    with progress.reporting(listener, "Simulating"):    # in the library's entry point
        for batch in progress.each(batches):            # however deep inside it
            ...

calls `listener(Progress("Simulating", done, total))` before each batch.
"""

from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, replace
from typing import TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Progress:
    doing: str
    done: int = 0
    total: int | None = None
    """None where the length of the work is not known."""


Listener = Callable[[Progress], object]

_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)
_current: ContextVar[Progress | None] = ContextVar("current", default=None)


@contextmanager
def reporting(listener: Listener | None, doing: str) -> Iterator[None]:
    """Work that is done inside this block reports to `listener`."""
    tokens = _listener.set(listener), _current.set(Progress(doing))
    try:
        tick()
        yield
    finally:
        _listener.reset(tokens[0])
        _current.reset(tokens[1])


def tick(done: int | None = None, total: int | None = None) -> None:
    """With no figures, it only says that the work goes on. The listener may raise, to stop it."""
    listener, now = _listener.get(), _current.get()
    if not listener or now is None:
        return
    if done is not None:
        now = replace(now, done=done, total=total)
        _current.set(now)
    listener(now)


def each(items: Collection[T]) -> Iterator[T]:
    """Goes through `items`, and counts them as the work."""
    for done, item in enumerate(items):
        tick(done, len(items))
        yield item
    tick(len(items), len(items))
