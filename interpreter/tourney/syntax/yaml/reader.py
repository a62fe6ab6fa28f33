"""From a file's bytes to its located tree."""

import json
import re
from contextlib import suppress
from pathlib import Path

from yaml.reader import Reader

from tourney import limits
from tourney.disk.inputs import note_input
from tourney.problems import Place, TourneyError, error
from tourney.spelling import closest
from tourney.syntax.yaml.builder import YamlFile, build
from tourney.syntax.yaml.slips import odd_indent
from tourney.syntax.yaml.text import FileText

_CHECK_NAME = "check the spelling of its name and of its folder"
_SAVE_AS = "in your editor, choose Save As, then plain text with the encoding UTF-8"


def read_bytes(data: bytes, file: str, limit: int = limits.FILE_BYTES) -> YamlFile:
    """The tree of the one YAML document in `data`. Raises a TourneyError."""
    check_size(data, file, limit)
    source = decode(data, file)
    if source.text.startswith("{\\rtf"):
        raise error("bad-encoding", "this file was saved as rich text", Place(file), _SAVE_AS)
    if found := Reader.NON_PRINTABLE.search(source.text):
        message = f"there is an invisible control character (U+{ord(found[0]):04X}) here"
        hint = "delete it, or type the line afresh"
        raise error("bad-character", message, source.place(found.start()), hint)
    if problem := odd_indent(source):
        raise TourneyError(problem)
    return build(source, limit)


def file_bytes(path: Path, file: str, limit: int, hint: str = _CHECK_NAME) -> bytes:
    """The content of `path`, which messages call `file`. `hint` is for when it is missing."""
    try:
        if path.is_dir():
            hint = "name one of the files in it"
            raise error("unreadable-file", "this is a folder, not a file", Place(file), hint)
        with path.open("rb") as stream:
            data = stream.read(limit + 1)
    except (FileNotFoundError, NotADirectoryError, ValueError):
        hint = _nearby(path) or hint
        raise error("missing-file", "there is no such file", Place(file), hint) from None
    except OSError as fault:
        message = f"this file cannot be read: {(fault.strerror or 'no reason given').lower()}"
        hint = "check that you may open it, and close any program that has it open"
        raise error("unreadable-file", message, Place(file), hint) from None
    note_input(path)
    check_size(data, file, limit)
    return data


def _nearby(path: Path) -> str:
    with suppress(OSError, ValueError):
        if meant := closest(path.name, sorted(other.name for other in path.parent.iterdir())):
            return f"did you mean '{path.with_name(meant)}'?"
    return ""


def check_size(data: bytes, file: str, limit: int) -> None:
    if len(data) > limit:
        raise error("limit", f"this file is past the limit of {limit / 1000:,g} KB", Place(file))


def decode(data: bytes, file: str) -> FileText:
    # YAML allows the same encodings as JSON, and tells them apart in the same way.
    encoding = json.detect_encoding(data)
    try:
        return FileText(file, _tidy(data.decode(encoding)))
    except UnicodeDecodeError:
        source = FileText(file, _tidy(data.decode(encoding, "replace")))
    offset = source.text.find("\N{REPLACEMENT CHARACTER}")
    message = "this character cannot be read, because the file was not saved as UTF-8"
    raise error("bad-encoding", message, source.place(offset), _SAVE_AS)


def _tidy(text: str) -> str:
    text = re.sub("\r\n|[\r\x85\u2028\u2029]", "\n", text)
    # YAML refuses a tab even on an empty line, where nobody can see it.
    return re.sub("(?m)^[ \t\xa0]+$", "", text)
