"""Copies the shared definitions into each output schema that refers to them.

Every schema must work as a single file, so it cannot refer to another. A definition that several
need is therefore written once, in `shared-definitions.json`. After changing that file, or using
one of its definitions in another schema, run

    python schemas/bundle.py

If `test.schema.json` has `{"$ref": "#/definitions/problem"}` anywhere, this copies `problem` into
its `definitions`, with whatever `problem` refers to in turn. The rest of the file is its own.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

FOLDER = Path(__file__).parent
_INPUT_SCHEMAS = ("rules.schema.json", "save.schema.json")


def output_schemas() -> list[Path]:
    return sorted(path for path in FOLDER.glob("*.schema.json") if path.name not in _INPUT_SCHEMAS)


def bundled(text: str) -> str:
    """A schema, with fresh copies of the shared definitions that it needs."""
    shared = json.loads((FOLDER / "shared-definitions.json").read_bytes())["definitions"]
    schema = json.loads(text)
    own = {name: part for name, part in schema.pop("definitions", {}).items() if name not in shared}
    needed: set[str] = set()
    waiting = list(_references([schema, own]))
    while waiting:
        name = waiting.pop()
        if name in shared and name not in needed:
            needed.add(name)
            waiting += _references(shared[name])
    if definitions := own | {name: part for name, part in shared.items() if name in needed}:
        schema["definitions"] = definitions
    return laid_out(schema) + "\n"


def _references(node: Any) -> Iterator[str]:
    if isinstance(node, dict):
        if "$ref" in node:
            yield node["$ref"].removeprefix("#/definitions/")
        yield from _references(list(node.values()))
    elif isinstance(node, list):
        for item in node:
            yield from _references(item)


def laid_out(node: Any, indent: str = "") -> str:
    """Indented JSON, with lists of words and objects of one setting each kept on a line."""
    if _is_short(node):
        return json.dumps(node, ensure_ascii=False)
    inner = indent + "  "
    if isinstance(node, list):
        lines = [inner + laid_out(item, inner) for item in node]
        return "[\n" + ",\n".join(lines) + f"\n{indent}]"
    lines = [f"{inner}{json.dumps(key)}: {laid_out(part, inner)}" for key, part in node.items()]
    return "{\n" + ",\n".join(lines) + f"\n{indent}}}"


def _is_short(node: Any) -> bool:
    if isinstance(node, dict):
        return len(node) <= 1 and all(map(_is_short, node.values()))
    if isinstance(node, list):
        return not any(isinstance(item, dict | list) for item in node)
    return True


if __name__ == "__main__":
    for path in output_schemas():
        path.write_text(bundled(path.read_text("utf-8")), "utf-8", newline="\n")
