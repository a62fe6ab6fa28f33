"""Keeps a game's secrets out of the git repository that its campaign is kept in."""

import os
import re
from pathlib import Path

from tourney.disk.writing import write_whole

_HEADING = b"# Added by tourney, since a save holds secrets. To commit one: git add --force FILE"


def keep_out_of_git(save: Path) -> None:
    """In a repository, lists the save and the files beside it in its folder's .gitignore."""
    # If the save is a link, its keys lie beside the link, and its secrets where that leads.
    for each in {save.parent.resolve() / save.name, save.resolve()}:
        _list(each)


def _list(save: Path) -> None:
    if not any(os.path.lexists(folder / ".git") for folder in save.parents):
        return
    listing = save.with_name(".gitignore")
    if listing.is_symlink():
        raise OSError(0, ".gitignore is a link, which git does not follow")
    old = listing.read_bytes() if listing.exists() else b""
    name = _as_a_pattern(save.name)
    lines = old.splitlines()
    missing = [line for line in (name, name + b".keys", name + b".shown") if line not in lines]
    if not missing:
        return
    added = missing if _HEADING in lines else [_HEADING, *missing]
    newline = b"\r\n" if b"\r\n" in old else b"\n"
    write_whole(listing, b"".join(line + newline for line in (*lines, *added)))


def _as_a_pattern(name: str) -> bytes:
    escaped = re.sub(r"[\\*?\[]| $", r"\\\g<0>", name)
    return os.fsencode("/" + re.sub("[\r\n]", "?", escaped))
