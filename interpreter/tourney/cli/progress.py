"""A progress bar on standard error, for work that turns out to be long."""

import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TextColumn, TimeElapsedColumn

T = TypeVar("T")
_PATIENCE = 0.5
_CONSOLE = Console(stderr=True)


@contextmanager
def progress(doing: str, total: int) -> Iterator[Callable[[int], None]]:
    """Gives a function to call with how much is done."""
    console, began = _CONSOLE, time.monotonic()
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


@contextmanager
def waiting(doing: str) -> Iterator[None]:
    """A moving bar, for work whose length is not known."""
    if not _CONSOLE.is_terminal:
        yield
        return
    columns = TextColumn(doing), BarColumn(), TimeElapsedColumn()
    with Progress(*columns, console=_CONSOLE, transient=True, redirect_stdout=False) as bar:
        bar.add_task(doing, total=None)
        yield
