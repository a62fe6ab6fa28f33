"""Lists a folder's contents, and runs commands as if the disk were full."""

import subprocess
from pathlib import Path

import pytest

from support.commands import COMMAND


def contents():
    """The bytes of every file beneath the current folder, including hidden ones."""
    return {str(path): path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def with_room_for(size, *arguments):
    """Runs the command where no file can grow past `size` bytes."""
    resource = pytest.importorskip("resource", reason="needs a limit on the size of files")
    return subprocess.run(
        [COMMAND[0], "-B", *COMMAND[1:], *map(str, arguments)],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (size, size)),
        input="",
        capture_output=True,
        encoding="utf-8",
    )
