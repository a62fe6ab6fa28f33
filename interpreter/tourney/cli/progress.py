"""A progress bar on standard error, for work that turns out to be long."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import Progress

T = TypeVar("T")
_PATIENCE = 0.5


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with how much is done."""
    console, began = Console(stderr=True), time.monotonic()
    bar = Progress(console=console, transient=True, redirect_stdout=False)
    task = bar.add_task(doing, total=total)

    def update(done: int) -> None:
        bar.update(task, completed=done)
        if console.is_terminal and time.monotonic() - began > _PATIENCE:
            bar.start()

    try:
        yield update
    finally:
        if bar.live.is_started:
            bar.stop()


def tracked(items: Sequence[T]) -> Iterable[T]:
    with progress("Working out the odds", len(items)) as update:
        for done, item in enumerate(items):
            update(done)
            yield item
