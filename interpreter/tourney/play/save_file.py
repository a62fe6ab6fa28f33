"""Keeps a save's bytes on the disk, even if another program replaces or deletes the file."""

import os
import sys
import warnings
from contextlib import ExitStack, suppress
from io import FileIO
from itertools import count
from pathlib import Path

import portalocker

from tourney.problems import Place, TourneyError, TourneyWarning, error, warning
from tourney.spelling import quoted

_TRIES = 5
_LOCKS_BAR_READING = sys.platform == "win32"


class SaveFile:
    """It is locked until it is closed."""

    def __init__(self, name: str, new: bool) -> None:
        self.name, self._path = name, Path(name).absolute()
        self._stream, self._held = _locked(self._path, name, "x+" if new else "r+")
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
        self._held.close()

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
        stream, held = _locked(path := self._path.with_name(Path(name).name), name, mode)
        self.close()
        self._stream, self._held, self._path, self.name = stream, held, path, name

    def _write(self, whole: bytes, start: int) -> None:
        try:
            self._stream.seek(start)
            self._stream.truncate()
            rest = memoryview(whole)[start:]
            while rest:
                rest = rest[self._stream.write(rest) or 0 :]
            _flush(self._stream.fileno())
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


def _flush(handle: int) -> None:
    os.fsync(handle)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the bytes in the drive's cache. Not every kind of disk can do more.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def _locked(path: Path, name: str, mode: str) -> tuple[FileIO, ExitStack]:
    """The open file, and what closes and unlocks it."""
    with ExitStack() as held:
        try:
            stream = guard = held.enter_context(FileIO(path, mode))
            if _LOCKS_BAR_READING:
                # So that the save can be shown during the game, a file beside it takes the lock.
                beside = f"{path.resolve()}.lock"
                held.callback(_discard, beside)
                guard = held.enter_context(FileIO(beside, "a"))
            portalocker.lock(guard, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except FileExistsError:
            message = "this file exists already, and has been left as it is"
            hint = f"to go on with that game, run  {_resuming(name)}"
            raise error("cannot-write", message, Place(name), hint) from None
        except OSError as fault:
            raise _unwritable(name, fault, "the game cannot be saved here") from None
        except portalocker.AlreadyLocked:
            message, hint = "another tourney is playing this game", "quit that one first"
            raise error("cannot-write", message, Place(name), hint) from None
        except portalocker.LockException:
            message, hint = "this disk cannot lock the save", "play it in only one place at a time"
            unlocked = warning("cannot-write", message, Place(name), hint)
            warnings.warn(TourneyWarning(unlocked), stacklevel=1)
        return stream, held.pop_all()


def _discard(lock: str) -> None:
    # Windows refuses while another game has it open, so a lock that is in use stays.
    with suppress(OSError):
        os.remove(lock)


def _resuming(name: str) -> str:
    return f"tourney play --resume {quoted(name)}"


def _unwritable(name: str, fault: OSError, what: str, hint: str = "") -> TourneyError:
    reason = (fault.strerror or "no reason given").lower()
    return error("cannot-write", f"{what}: {reason}", Place(name), hint)
