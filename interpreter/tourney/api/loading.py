"""Opens a rule file, or a saved game."""

import os
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from tourney.api.results import File
from tourney.api.rules import Rules, Setting
from tourney.loader.festivals import is_festival
from tourney.loader.source.files import read_source
from tourney.model.values import typed
from tourney.progress import Listener, reporting

if TYPE_CHECKING:
    from tourney.api.game import Game


def load(
    rules: File, options: Mapping[str, Setting] | None = None, *, barred: Iterable[str] = ()
) -> Rules:
    """Reads and checks a rule file, or a shipped one by name. Raises a TourneyError."""
    overrides = {name: typed(value) for name, value in (options or {}).items()}
    if is_festival(source := read_source(os.fspath(rules))):
        from tourney.api.festivals import Festival

        return Festival(source, overrides, tuple(barred))
    return Rules(source, overrides, tuple(barred))


def resume(path: File, *, read_only: bool = False, progress: Listener | None = None) -> "Game":
    """A saved game. Unless it is `read_only`, no other program can play it until it is closed."""
    from tourney.api.game import resumed

    with reporting(progress, "Replaying the game"):
        return resumed(os.fspath(path), read_only)
