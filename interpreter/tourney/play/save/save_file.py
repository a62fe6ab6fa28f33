"""Keeps a save's bytes on the disk, even if another program replaces or deletes the file.

A save is made whole, like any other file. After that it is only added to, through the one open
file that holds the lock. It has the seed and the GM's secrets, so only its owner may read it.
"""

import os
import stat
import sys
import warnings
from contextlib import ExitStack, suppress
from io import FileIO
from itertools import count
from pathlib import Path
from typing import Self

import portalocker

from tourney.disk.gitignore import keep_out_of_git
from tourney.disk.writing import OWNER_ONLY, write_whole
from tourney.problems import Place, TourneyError, TourneyWarning, error, warning
from tourney.spelling import quoted

_TRIES = 5
_LOCKS_BAR_READING = sys.platform == "win32"


class SaveFile:
    """An open save, which is locked against other programs until it is closed."""

    def __init__(self, name: str) -> None:
        self.name, self._path = name, Path(name).absolute()
        self._stream, self._held = _locked(self._path, name)
        self.found = self._stream.readall()
        """What the file held when it was last read or written."""
        self.saved = b""
        """The bytes of every complete record that has been saved."""
        self._protected: FileIO | None = None

    @classmethod
    def created(cls, name: str, setup: bytes) -> Self:
        """A new file, which begins with the record `setup`."""
        check_unused(name)
        try:
            write_whole(name, setup, new=True, private=True)
        except OSError as fault:
            raise _unwritable(name, fault, "the game cannot be saved here") from None
        save = cls(name)
        save.found = setup
        with ExitStack() as on_failure:
            on_failure.callback(save.close)
            save.keep(setup)
            save.append()
            on_failure.pop_all()
        return save

    def keep(self, records: bytes) -> None:
        """Accepts the file as a save. `records` is its first bytes, up to the last whole record."""
        self.saved = records
        self._protect()

    def append(self, more: bytes = b"") -> None:
        """Once this returns, the file under `name` holds all that was saved before, and `more`."""
        whole = self.saved + more
        try:
            for _ in range(_TRIES):
                start = self._sound_part(whole)
                self._protect()
                self._write(whole, start)
                if not self._replaced():
                    self.saved = self.found = whole
                    return
            raise OSError(0, "another program keeps replacing the file")
        except OSError as fault:
            hint = f"all before it is safe: make room, then run  {_resuming(self.name)}"
            what = "that entry was not saved" if more else "the game could not be saved again"
            hint = hint if self.saved and more else ""
            raise _unwritable(self.name, fault, what, hint) from None

    def close(self) -> None:
        self._held.close()

    def _replaced(self) -> bool:
        with suppress(FileNotFoundError):
            return not os.path.samestat(self._path.stat(), os.fstat(self._stream.fileno()))
        return True

    def _sound_part(self, whole: bytes) -> int:
        """How much of `whole` is on the disk. A file that holds anything else is left alone."""
        with suppress(TourneyError, FileExistsError):
            if self._replaced():
                if not self._path.exists():
                    self._path.parent.mkdir(parents=True, exist_ok=True)
                    write_whole(self._path, self.saved, new=True, private=True)
                self._reopen(self.name)
            self._stream.seek(0)
            held = self._stream.readall()
            if held == self.found:
                return len(self.saved)
            if whole.startswith(held.rstrip()):
                return len(held.rstrip())
        self._move()
        return len(self.saved)

    def _move(self) -> None:
        old = Path(self.name)
        names = (f"{old.stem}-{number}{old.suffix}" for number in count(2))
        name = next(name for name in names if not os.path.lexists(self._path.with_name(name)))
        write_whole(self._path.with_name(name), self.saved, new=True, private=True)
        self._reopen(str(old.with_name(name)))
        message = f"something else has changed this file, so the game is now saved in {self.name}"
        _warn(str(old), message, "resume that one; this one has been left as it is")

    def _reopen(self, name: str) -> None:
        stream, held = _locked(path := self._path.with_name(Path(name).name), name)
        self.close()
        self._stream, self._held, self._path, self.name = stream, held, path, name

    def _protect(self) -> None:
        """Once for each file that the game is kept in. A copy or an old save may be open to all."""
        if self._protected is self._stream:
            return
        self._protected = self._stream
        try:
            if self._path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO):
                self._path.chmod(OWNER_ONLY)
        except OSError as fault:
            message = f"this save cannot be kept from other accounts: {_reason(fault)}"
            _warn(
                self.name, message, "it holds the game's secrets: copy it to a folder of your own"
            )
        try:
            keep_out_of_git(self._path)
        except OSError as fault:
            message = f"this save could not be listed in .gitignore: {_reason(fault)}"
            _warn(self.name, message, "it holds the game's secrets: do not commit it or its keys")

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


def check_unused(name: str) -> None:
    if os.path.lexists(name):
        message = "this file exists already, and has been left as it is"
        hint = f"give another name or, to go on with a game in it, run  {_resuming(name)}"
        raise error("cannot-write", message, Place(name), hint)


def _flush(handle: int) -> None:
    os.fsync(handle)
    if sys.platform == "darwin":
        import fcntl

        # There, fsync leaves the bytes in the drive's cache. Not every kind of disk can do more.
        with suppress(OSError):
            fcntl.fcntl(handle, fcntl.F_FULLFSYNC)


def _locked(path: Path, name: str) -> tuple[FileIO, ExitStack]:
    """The open file, and what closes and unlocks it."""
    with ExitStack() as held:
        try:
            stream = guard = held.enter_context(FileIO(path, "r+"))
            if _LOCKS_BAR_READING:
                # So that the save can be shown during the game, a file beside it takes the lock.
                beside = f"{path.resolve()}.lock"
                held.callback(_discard, beside)
                guard = held.enter_context(FileIO(beside, "a"))
            portalocker.lock(guard, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except OSError as fault:
            raise _unwritable(name, fault, "the game cannot be saved here") from None
        except portalocker.AlreadyLocked:
            message, hint = "another tourney is playing this game", "quit that one first"
            raise error("cannot-write", message, Place(name), hint) from None
        except portalocker.LockException:
            _warn(name, "this disk cannot lock the save", "play it in only one place at a time")
        return stream, held.pop_all()


def _discard(lock: str) -> None:
    # Windows refuses while another game has it open, so a lock that is in use stays.
    with suppress(OSError):
        os.remove(lock)


def _resuming(name: str) -> str:
    return f"tourney play --resume {quoted(name)}"


def _warn(name: str, message: str, hint: str) -> None:
    warnings.warn(TourneyWarning(warning("cannot-write", message, Place(name), hint)), stacklevel=1)


def _unwritable(name: str, fault: OSError, what: str, hint: str = "") -> TourneyError:
    return error("cannot-write", f"{what}: {_reason(fault)}", Place(name), hint)


def _reason(fault: OSError) -> str:
    return (fault.strerror or "no reason given").lower()
