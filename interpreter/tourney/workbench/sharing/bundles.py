"""Files that travel together, in a zip or a link. They keep their paths, which `extends` needs.

A festival goes out as  festival.yaml, festival/joust.yaml, festival/melee.yaml.  Coming in, those
paths are kept if that replaces nothing. If the reader has a different festival/melee.yaml, all
three go into a new folder. The same files, brought in again, are found where they were put.
"""

import io
import os
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import chain, count
from pathlib import Path, PurePosixPath

from tourney import limits
from tourney.disk.writing import write_whole
from tourney.problems import Place, TourneyError, error, unwritable
from tourney.workbench import folder
from tourney.workbench.drafts import Draft
from tourney.workbench.start.opening import needs

Files = Mapping[str, bytes]
"""By path, with / between its parts."""

_PART = r"(?![./])[^/\\\x00-\x1f\ud800-\udfff]+"
PLAIN_PATH = rf"({_PART}/){{0,8}}{_PART}"
"""A path that stays inside its folder, and has no hidden part."""


def plain(file: str) -> str:
    return Path(os.path.relpath(file)).as_posix()


def stem_of(name: str) -> str:
    """For a new file or folder, from a name that a stranger may have chosen."""
    stem = "".join(each for each in Path(name).stem[:60] if each.isalnum() or each in " -_")
    return stem.strip() or "shared"


def numbered(stem: str, suffix: str = "") -> Iterator[str]:
    return chain([stem + suffix], (f"{stem}-{number}{suffix}" for number in count(2)))


def beneath(draft: Draft) -> dict[str, bytes]:
    """The files that it builds on. If it cannot be read, they are those that it mentions."""
    try:
        names = [plain(file) for file in needs(*draft.readings, fence=folder.FENCE)]
    except TourneyError:
        names = _mentioned(draft)
    return {name: Path(name).read_bytes() for name in names}


def _mentioned(draft: Draft) -> list[str]:
    found, others = [(plain(draft.name), draft.text)], folder.listing()[0]
    for name, text in found:
        for other in others:
            written = Path(os.path.relpath(other, Path(name).parent)).as_posix()
            if other not in dict(found) and _mentions(text, written):
                found.append((other, Path(other).read_text("utf-8", "replace")))
    return [name for name, _ in found[1:]]


def _mentions(text: str, path: str) -> bool:
    pattern = rf"(?m)^[^#\n]*(?<![\w./-])(\./)?{re.escape(path)}"
    return bool(re.search(pattern, text.replace("\\", "/")))


def zipped(files: Files) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return packed.getvalue()


def unzipped(name: str, data: bytes) -> dict[str, bytes]:
    """Its sizes are checked before anything is unpacked."""
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            entries = [each for each in archive.infolist() if not each.is_dir()]
            _check_size(name, entries)
            return {each.filename.replace("\\", "/"): _read(archive, each) for each in entries}
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError):
        message = f"'{name}' is damaged, has a password, or is not an ordinary zip"
        raise error("unreadable-file", message, Place(""), "ask for it again") from None


def _check_size(name: str, entries: list[zipfile.ZipInfo]) -> None:
    size = sum(each.file_size for each in entries)
    if len(entries) > limits.ZIP_FILES or size > limits.UNPACKED_ZIP_BYTES:
        most = f"{limits.ZIP_FILES:,} files, and {limits.UNPACKED_ZIP_BYTES // 10**6} MB"
        raise error("limit", f"'{name}' is too large: a zip may hold {most}", Place(""))


def _read(archive: zipfile.ZipFile, entry: zipfile.ZipInfo) -> bytes:
    # Only with these methods, and a size given, does zipfile stop at the size that was declared.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise zipfile.BadZipFile
    with archive.open(entry) as stream:
        return stream.read(entry.file_size + 1)


def without_litter(files: Files) -> dict[str, bytes]:
    """Less the hidden files that a system leaves. Raises a TourneyError for any odd path."""
    kept = {}
    for name, data in files.items():
        path = PurePosixPath(name)
        if any(re.match(r"\.[^.]|__MACOSX$", part) for part in path.parts):
            continue
        if not re.fullmatch(PLAIN_PATH, path.as_posix()) or re.match(r"\w:", name):
            message = f"the path {name!r} leads outside its folder, or is too deep"
            raise error("bad-value", message, Place(""), "nothing has been added")
        kept[path.as_posix()] = data
    return kept


def regrouped(files: Files) -> dict[str, bytes]:
    """Rule files that were picked one by one go back into the folders that the others name."""
    texts = "\n".join(data.decode(errors="replace") for data in files.values())
    placed = {}
    for name, data in files.items():
        paths = set(re.findall(rf"(?<![\w./-])(?:[\w-]+/){{1,8}}{re.escape(name)}", texts))
        placed[paths.pop() if len(paths) == 1 and not _mentions(texts, name) else name] = data
    return placed


def holds(path: Path, data: bytes) -> bool:
    return os.path.isfile(path) and path.read_bytes() == data


def fits(home: Path, files: Files) -> bool:
    """Whether they can be put in `home`, and replace nothing."""
    for name, data in files.items():
        path = home / name
        taken = os.path.lexists(path) and not holds(path, data)
        if taken or any(map(os.path.isfile, path.parents)):
            return False
    return True


def own_folder(stem: str, files: Files) -> Path:
    """The folder of that name which holds just these already, or else a new one."""
    for home in map(Path, numbered(stem)):
        if not os.path.lexists(home) or all(holds(home / n, data) for n, data in files.items()):
            break
    return home


def own_name(home: Path, stem: str, suffix: str, data: bytes) -> str:
    """The file of that name which holds `data` already, or else a name that is free."""
    name = next(name for name in numbered(stem, suffix) if fits(home, {name: data}))
    return (home / name).as_posix()


def put(home: Path, files: Files, folders: tuple[Path, ...] = ()) -> None:
    """All of them, or none. Any `folders` are made too."""
    missing = {home / n: data for n, data in files.items() if not holds(home / n, data)}
    needed = (*(path.parent for path in missing), *(home / each for each in folders))
    new = {each for path in needed for each in (path, *path.parents) if not os.path.lexists(each)}
    try:
        for path in sorted(new):
            path.mkdir()
        for path, data in missing.items():
            write_whole(path, data, new=True)
    except OSError as fault:
        for path in sorted({*new, *missing}, reverse=True):
            with suppress(OSError):
                (os.rmdir if os.path.isdir(path) else os.unlink)(path)
        raise unwritable(home.as_posix(), fault) from None
