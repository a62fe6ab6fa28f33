"""The saved game: a line of JSON for its set-up, then one for each entry, never rewritten."""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator
from jsonschema.exceptions import best_match

from tourney.json_input import parse_json
from tourney.play.entries.entry import FORMAT, Entry
from tourney.play.save.migrations import entry_from, setup_from
from tourney.play.save.save_file import SaveFile
from tourney.problems import Place, Problem, error, warning
from tourney.syntax.yaml.reader import file_bytes

_MOST_BYTES = 100_000_000


@dataclass
class Journal:
    file: str
    setup: dict[str, Any]
    entries: list[Entry] = field(default_factory=list)
    notices: list[Problem] = field(default_factory=list)
    disk: SaveFile | None = None

    def append(self, *entries: Entry) -> None:
        """Once this returns, the whole journal is on its `disk`, if it has one."""
        if self.disk:
            # The newline goes before each record, so the file never ends with one.
            self.disk.append("".join(f"\n{json.dumps(e.data())}" for e in entries).encode())
            self.file = self.disk.name
        self.entries += entries


@contextmanager
def started(file: str, setup: dict[str, Any]) -> Iterator[Journal]:
    setup = {"tourney_save": FORMAT, **setup}
    with closing(SaveFile.created(file, json.dumps(setup).encode())) as disk:
        yield Journal(disk.name, setup, disk=disk)


@contextmanager
def resumed(file: str) -> Iterator[Journal]:
    # Read once before locking, for the usual errors about a missing or oversized file.
    file_bytes(Path(file), file, _MOST_BYTES)
    with closing(SaveFile(file)) as disk:
        journal, size = _parsed(disk.found, file)
        journal.disk = disk
        disk.keep(disk.found[:size])
        yield journal


def read_journal(file: str) -> Journal:
    return _parsed(file_bytes(Path(file), file, _MOST_BYTES), file)[0]


@cache
def _validator(part: str) -> Draft7Validator:
    text = files("tourney.schemas").joinpath("save.schema.json").read_text(encoding="utf-8")
    definitions = json.loads(text)["definitions"]
    return Draft7Validator(definitions[part] | {"definitions": definitions})


def _parsed(data: bytes, file: str) -> tuple[Journal, int]:
    """Also gives how many of the bytes are whole records."""
    lines = data.rstrip().split(b"\n")
    setup = _record(lines[0])
    version = setup.get("tourney_save") if isinstance(setup, dict) else None
    if not isinstance(version, int):
        hint = "a saved game is made by  tourney play RULES --save FILE"
        raise error("bad-save", "this file is not a saved game", Place(file), hint)
    if version > FORMAT:
        message = f"this game is saved in format {version}, and this tourney reads format {FORMAT}"
        raise error("version", message, Place(file, 1), "install a newer tourney")
    journal, size = (
        Journal(file, setup_from(_checked(setup, "setup", Place(file, 1)))),
        len(lines[0]),
    )
    for number, line in enumerate(lines[1:], 2):
        record = _record(line)
        if record is None and number == len(lines):
            message = "the last entry was only partly saved, and has been dropped"
            journal.notices.append(
                warning("torn-save", message, Place(file, number), "type it again")
            )
            break
        if line.strip():
            journal.entries.append(entry_from(_checked(record, "entry", Place(file, number))))
        size += 1 + len(line)
    return journal, size


def _record(line: bytes) -> Any:
    with suppress(ValueError):
        return parse_json(line)
    return None


def _checked(record: Any, part: str, place: Place) -> Any:
    if fault := best_match(_validator(part).iter_errors(record)):
        why = "it cannot be read" if record is None else fault.message[:200]
        hint = "restore a copy of the file, or delete this line and all after it"
        raise error("bad-save", f"this line of the saved game is damaged: {why}", place, hint)
    return record
