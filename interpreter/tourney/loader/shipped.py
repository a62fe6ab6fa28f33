"""The contests that come with tourney."""

import os
from functools import cache
from importlib.resources import files
from pathlib import Path


@cache
def shipped() -> dict[str, Path]:
    folder = Path(str(files("tourney.rules")))
    return {path.stem: path for path in sorted(folder.glob("*.yaml"), key=lambda path: path.stem)}


def is_shipped(file: str) -> bool:
    """Whether a message's `file` is one of the contests or examples that come with tourney."""
    if file in shipped():
        return True
    path = Path(os.path.realpath(file))
    folders = (os.path.realpath(str(files(name))) for name in ("tourney.rules", "tourney.examples"))
    return any(path.parent == Path(folder) for folder in folders)
