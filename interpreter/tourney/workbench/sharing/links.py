"""A rule file and a roster as the fragment of a link. Posted links must always go on opening."""

import base64
import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

from tourney import limits
from tourney.json_input import parse_json
from tourney.problems import Place, error
from tourney.spelling import series
from tourney.syntax.yaml.reader import decode
from tourney.workbench import folder
from tourney.workbench.drafts import Draft
from tourney.workbench.entrants.sheets import Sheet
from tourney.workbench.sharing import bundles
from tourney.workbench.start.opening import needs

SHARED_FILE = "tourney-share1.json"
"""In the zip that stands in for a link: the paths of its `rules` and `roster`, and the `view`."""
_START = "share1."
"""What follows is JSON, compressed by zlib, in the base 64 of URLs with no padding."""
_MOST_UNPACKED = 3 * limits.FILE_BYTES
_INSTEAD = "send a file in its place"
_TEXT = {"type": "string"}
_PARTS: dict[str, Any] = dict.fromkeys(("name", "rules", "roster_name", "fill", "seed"), _TEXT)
_PARTS["roster"] = {"type": "array", "items": {"type": "array", "items": _TEXT}}
_PATH = {"type": "string", "pattern": rf"(?i)^{bundles.PLAIN_PATH}\.ya?ml\Z"}
_SEATS = {
    "type": "array",
    "maxItems": limits.ENTRANTS,
    "items": {
        "type": "object",
        "properties": {"who": _TEXT, "values": {"type": "object", "additionalProperties": _TEXT}},
        "required": ["who", "values"],
        "additionalProperties": False,
    },
}
_VIEW = {
    "type": "object",
    "properties": {"fill": _TEXT, "seed": _TEXT, "seats": _SEATS},
    "additionalProperties": False,
}
_SHARED_FILE = Draft7Validator(
    {
        "type": "object",
        "properties": {
            "rules": _PATH,
            "roster": {"type": "string", "pattern": rf"^({bundles.PLAIN_PATH})?\Z"},
            "view": _VIEW,
        },
        "required": ["rules", "roster", "view"],
    }
)
_NEEDS = {
    "type": "object",
    "propertyNames": _PATH,
    "additionalProperties": _TEXT,
    "maxProperties": limits.LINK_FILES,
}
_SHAPE = Draft7Validator(
    {
        "type": "object",
        "properties": _PARTS | {"needs": _NEEDS, "seats": _SEATS},
        "required": list(_PARTS),
        "dependencies": {"needs": {"properties": {"name": _PATH}}},
    }
)


def view_of(fill: str, seed: str, seats: list[dict[str, Any]]) -> dict[str, Any]:
    """How the page stands. Links that were posted before `seats` went in them have none."""
    return {"fill": fill, "seed": seed} | ({"seats": seats} if seats else {})


def fragment(draft: Draft, sheet: Sheet, view: dict[str, Any]) -> str:
    folder.located(draft.name, folder.RULES)
    parts: dict[str, Any] = {"name": bundles.plain(draft.name), "rules": draft.text}
    parts |= {"roster_name": sheet.name, "roster": sheet.cells} | view
    needed = needs(*draft.readings, fence=folder.FENCE)
    if others := {bundles.plain(file): text_of(file) for file in needed}:
        parts["needs"] = others
    whole = json.dumps(parts).encode()
    text = _START + base64.urlsafe_b64encode(zlib.compress(whole, 9)).decode().rstrip("=")
    if len(text) > limits.LINK_CHARACTERS or len(whole) > _MOST_UNPACKED:
        message = f"this is too much for a link, which may be {limits.LINK_CHARACTERS:,} characters"
        raise error("limit", message, Place(""), _INSTEAD)
    if not _SHAPE.is_valid(parts):
        message = f"a link may hold {limits.LINK_FILES} other rule files, in up to 8 nested folders"
        raise error("limit", message, Place(""), _INSTEAD)
    return text


def text_of(file: str) -> str:
    return decode(folder.read(Path(file), limits.FILE_BYTES)[0], file).text


def opened(text: str) -> dict[str, Any]:
    """Only the files that the rules build on are written. Nothing of the reader's is replaced.

    If the reader has saved the rules or the roster as they came, that file is opened.
    """
    parts: Any = _unpacked(text.removeprefix(_START)) if text.startswith(_START) else None
    if not _SHAPE.is_valid(parts):
        message = "this link is cut short, too large, or from a newer tourney"
        raise error("bad-value", message, Place(""), "ask for it again, or for the files")
    reply: dict[str, Any] = {"view": view_of(parts["fill"], parts["seed"], parts.get("seats", []))}
    path = Path(f"{bundles.stem_of(parts['name'])}.yaml")
    if others := {name: _bytes(text) for name, text in parts.get("needs", {}).items()}:
        home = bundles.own_folder(path.stem, others)
        bundles.put(home, others, (Path(parts["name"]).parent,))
        path = home / parts["name"]
        reply["notice"] = f"It came with {series(others)}, now in the folder {home}."
        reply["copied"] = [(home / name).as_posix() for name in others]
    rows = [[_bytes(cell).decode() for cell in row] for row in parts["roster"]]
    sheet = Sheet(f"{bundles.stem_of(parts['roster_name'])}.csv", rows)
    cells = json.dumps(sheet.cells, ensure_ascii=False, separators=(",", ":"))
    return reply | {
        "rules": _as_a_draft(path, parts["rules"], _bytes(parts["rules"])),
        "roster": _as_a_draft(Path(sheet.name), cells, sheet.as_saved()),
    }


def _bytes(text: str) -> bytes:
    return text.encode(errors="replace")


def _as_a_draft(path: Path, text: str, saved: bytes) -> dict[str, str]:
    name = bundles.own_name(path.parent, path.stem, path.suffix, saved)
    version = folder.version_of(name)
    return {"name": name, "text": text} | ({"version": version} if version else {})


def read_shared_file(data: bytes) -> dict[str, Any]:
    with suppress(ValueError):
        if _SHARED_FILE.is_valid(parts := parse_json(data)):
            return dict(parts)
    message = f"{SHARED_FILE} cannot be read, though the other files have been added"
    raise error("bad-value", message, Place(""), "open them one by one")


def _unpacked(text: str) -> Any:
    with suppress(ValueError, zlib.error):
        if len(text) <= limits.LINK_CHARACTERS:
            stream = zlib.decompressobj()
            whole = stream.decompress(base64.urlsafe_b64decode(text + "=="), _MOST_UNPACKED + 1)
            if stream.eof:
                return parse_json(whole)
    return None
