"""A progress bar on standard error, for work that turns out to be long."""

import sys
import time
from typing import Any

from tourney import Progress

_PATIENCE = 0.5
_INTERVAL = 0.1


class _Bar:
    """A progress callback. It is drawn until `clear`, or the end of a `with`."""

    _began: float | None = None
    _drawn: Any = None
    _due = 0.0

    def __call__(self, progress: Progress) -> None:
        self._began = self._began or time.monotonic()
        if not self._drawn and time.monotonic() - self._began > _PATIENCE and sys.stderr.isatty():
            import rich.console
            import rich.progress

            console = rich.console.Console(stderr=True)
            self._drawn = rich.progress.Progress(
                console=console, auto_refresh=False, transient=True, redirect_stdout=False
            )
            self._drawn.add_task(progress.doing, total=None)
            self._drawn.start()
        # Rich's automatic refresh starts a thread, and `parallel` will not fork beside one.
        if self._drawn and time.monotonic() > self._due:
            self._drawn.update(0, completed=progress.done, total=progress.total, refresh=True)
            self._due = time.monotonic() + _INTERVAL

    def clear(self, *_: object) -> None:
        if self._drawn:
            self._drawn.stop()
        self._began = self._drawn = None

    __enter__ = __exit__ = clear


BAR = _Bar()
