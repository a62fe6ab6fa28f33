"""The files that tourney has read for this command or, as a library, for this program."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field

from tourney.disk.writing import File


@dataclass(frozen=True)
class _Inputs:
    paths: set[str] = field(default_factory=set)
    listener: Callable[[str], None] | None = None


_OF_THE_PROGRAM = _Inputs()
_inputs = ContextVar("inputs", default=_OF_THE_PROGRAM)


def note_input(path: File) -> None:
    """Whatever reads a user's file calls this. No result may then replace that file."""
    if not os.path.isfile(path):
        return
    inputs, real = _inputs.get(), os.path.realpath(path)
    inputs.paths.add(real)
    if inputs.listener:
        inputs.listener(real)


def all_inputs() -> list[str]:
    return list(_inputs.get().paths)


def is_input(path: File) -> bool:
    return any(same_file(path, other) for other in all_inputs())


@contextmanager
def own_inputs(listener: Callable[[str], None] | None = None) -> Iterator[None]:
    """Starts a fresh list for one command. `listener` hears of each file, and may raise."""
    token = _inputs.set(_Inputs(listener=listener))
    try:
        yield
    finally:
        _inputs.reset(token)


def same_file(one: File, other: File) -> bool:
    """By any spelling or link. If neither exists yet, capitals are taken not to matter."""
    with suppress(OSError):
        return os.path.samefile(one, other)
    if os.path.exists(one) or os.path.exists(other):
        return False
    return os.path.realpath(one).casefold() == os.path.realpath(other).casefold()
