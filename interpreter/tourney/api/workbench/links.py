"""A rule file and a roster as the fragment of a link. Posted links must always go on opening."""

import base64
import json
import zlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from jsonschema import Draft7Validator

from tourney import limits
from tourney.api.workbench import folder
from tourney.api.workbench.drafts import Draft
from tourney.api.workbench.opening import needs
from tourney.api.workbench.sheets import Sheet
from tourney.problems import Place, error
from tourney.spelling import series

_START = "share1."
"""What follows is JSON, compressed by zlib, in the base 64 of URLs with no padding."""
_MOST_UNPACKED = 3 * limits.FILE_BYTES
_INSTEAD = "save them, download them from Files…, and send those"
_TEXT = {"type": "string"}
_PARTS: dict[str, Any] = dict.fromkeys(("name", "rules", "roster_name", "fill", "seed"), _TEXT)
_PARTS["roster"] = {"type": "array", "items": {"type": "array", "items": _TEXT}}
_SHAPE = Draft7Validator({"type": "object", "properties": _PARTS, "required": list(_PARTS)})


def fragment(draft: Draft, sheet: Sheet, fill: str, seed: str) -> str:
    if others := list(dict.fromkeys(needs(draft.source))):
        message = f"a link holds one rule file, and this one needs {series(others)} too"
        raise error("limit", message, Place(""), _INSTEAD)
    parts = {"name": draft.name, "rules": draft.text, "fill": fill, "seed": seed}
    whole = json.dumps(parts | {"roster_name": sheet.name, "roster": sheet.cells}).encode()
    text = _START + base64.urlsafe_b64encode(zlib.compress(whole, 9)).decode().rstrip("=")
    if len(text) > limits.LINK_CHARACTERS or len(whole) > _MOST_UNPACKED:
        message = f"this is too much for a link, which may be {limits.LINK_CHARACTERS:,} characters"
        raise error("limit", message, Place(""), _INSTEAD)
    return text


def opened(text: str) -> dict[str, Any]:
    """Nothing is written, and each file is given a name that is free."""
    parts: Any = _unpacked(text.removeprefix(_START)) if text.startswith(_START) else None
    if not _SHAPE.is_valid(parts):
        message = "this link is cut short, too large, or from a newer tourney"
        raise error("bad-value", message, Place(""), "ask for it again, or for the files")
    roster = json.dumps(parts["roster"], ensure_ascii=False, separators=(",", ":"))
    return {
        "rules": {"name": _free(parts["name"], ".yaml"), "text": parts["rules"]},
        "roster": {"name": _free(parts["roster_name"], ".csv"), "text": roster},
        "view": {"fill": parts["fill"], "seed": parts["seed"]},
    }


def _unpacked(text: str) -> Any:
    with suppress(ValueError, RecursionError, zlib.error):
        if len(text) <= limits.LINK_CHARACTERS:
            stream = zlib.decompressobj()
            whole = stream.decompress(base64.urlsafe_b64decode(text + "=="), _MOST_UNPACKED + 1)
            return json.loads(whole) if stream.eof else None
    return None


def _free(name: str, suffix: str) -> str:
    stem = "".join(each for each in Path(name).stem[:60] if each.isalnum() or each in " -_")
    return folder.unused(stem.strip() or "shared", suffix)
