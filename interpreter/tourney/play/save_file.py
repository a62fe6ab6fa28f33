"""Keeps a save's bytes on the disk, even if another program replaces or deletes the file."""

import os
import warnings
from contextlib import suppress
from io import FileIO
from itertools import count
from pathlib import Path

import portalocker

from tourney.problems import Place, TourneyError, TourneyWarning, error, warning
from tourney.spelling import quoted

_TRIES = 5


class SaveFile:
    """It is locked until it is closed."""

    def __init__(self, name: str, new: bool) -> None:
        self.name, self._path = name, Path(name).absolute()
        self._stream = _locked(self._path, name, "x+" if new else "r+")
        self.found = self._stream.readall()
        """What the file held when it was last read or written."""
        self.saved = b""
        """Every whole record."""

    def append(self, more: bytes = b"") -> None:
        """Once this returns, the file under `name` holds all that was saved before, and `more`."""
        whole = self.saved + more
        try:
            for _ in range(_TRIES):
                self._write(whole, self._sound_part(whole))
                if not self._replaced():
                    self.saved = self.found = whole
                    return
            raise OSError(0, "another program keeps replacing the file")
        except OSError as fault:
            hint = f"all before it is safe: make room, then run  {_resuming(self.name)}"
            what = "that entry was not saved" if more else "the game could not be saved again"
            raise _unwritable(self.name, fault, what, hint * bool(self.saved and more)) from None

    def close(self) -> None:
        self._stream.close()

    def _replaced(self) -> bool:
        with suppress(FileNotFoundError):
            return not os.path.samestat(self._path.stat(), os.fstat(self._stream.fileno()))
        return True

    def _sound_part(self, whole: bytes) -> int:
        """How much of `whole` is on the disk. A file that holds anything else is left alone."""
        with suppress(TourneyError):
            if self._replaced():
                self._path.parent.mkdir(parents=True, exist_ok=True)
                self._reopen(self.name, "r+" if self._path.exists() else "x+")
            self._stream.seek(0)
            held = self._stream.readall()
            if held == self.found:
                return len(self.saved)
            if whole.startswith(held.rstrip()):
                return len(held.rstrip())
        self._move()
        return 0

    def _move(self) -> None:
        old = Path(self.name)
        names = (f"{old.stem}-{number}{old.suffix}" for number in count(2))
        name = next(name for name in names if not self._path.with_name(name).exists())
        self._reopen(str(old.with_name(name)), "x+")
        message = f"something else has changed this file, so the game is now saved in {self.name}"
        hint = "resume that one; this one has been left as it is"
        moved = warning("cannot-write", message, Place(str(old)), hint)
        warnings.warn(TourneyWarning(moved), stacklevel=1)

    def _reopen(self, name: str, mode: str) -> None:
        stream = _locked(path := self._path.with_name(Path(name).name), name, mode)
        self._stream.close()
        self._stream, self._path, self.name = stream, path, name

    def _write(self, whole: bytes, start: int) -> None:
        try:
            self._stream.seek(start)
            self._stream.truncate()
            rest = memoryview(whole)[start:]
            while rest:
                rest = rest[self._stream.write(rest) or 0 :]
            os.fsync(self._stream.fileno())
        except OSError:
            with suppress(OSError):
                self._stream.truncate(start)
            raise
        # Not every system can fsync a directory.
        with suppress(OSError):
            if not start:
                folder = os.open(self._path.parent, os.O_RDONLY)
                os.fsync(folder)
                os.close(folder)


def _locked(path: Path, name: str, mode: str) -> FileIO:
    try:
        stream = FileIO(path, mode)
    except FileExistsError:
        message = "this file exists already, and has been left as it is"
        hint = f"to go on with that game, run  {_resuming(name)}"
        raise error("cannot-write", message, Place(name), hint) from None
    except OSError as fault:
        raise _unwritable(name, fault, "the game cannot be saved here") from None
    try:
        portalocker.lock(stream, portalocker.LOCK_EX | portalocker.LOCK_NB)
    except portalocker.LockException:
        stream.close()
        message, hint = "another tourney is playing this game", "quit that one first"
        raise error("cannot-write", message, Place(name), hint) from None
    return stream


def _resuming(name: str) -> str:
    return f"tourney play --resume {quoted(name)}"


def _unwritable(name: str, fault: OSError, what: str, hint: str = "") -> TourneyError:
    reason = (fault.strerror or "no reason given").lower()
    return error("cannot-write", f"{what}: {reason}", Place(name), hint)
