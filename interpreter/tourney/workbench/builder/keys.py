"""What schemas/rules.schema.json says of each key, for the builder.

    key_at(["bout", "gain", "when"]).title      Only when
    key_at(["bout", "gain", "when"]).control    Control.CONDITION

| Annotation | Says |
|---|---|
| `title` | What a GM calls it. For a named thing, such as a step, what one is called |
| `x-about` | What the builder says of it, where its `description` speaks of the text |
| `x-control` | A member of `Control`. Without one, it follows from the key's type |
| `x-common` | That it is offered ahead of the rest |
| `x-start` | What it holds as soon as it is added |
| `x-brings` | A holder that goes with it, as `steps` does with `repeat` |
| `x-declares` | The section that gains a line's name if it is new: `counters`, for `add` |
| `x-part` | For a section, the part of the builder that it is in |
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from importlib.resources import files
from typing import Any

from tourney.workbench.titles import title_of

Schema = dict[str, Any]


class Control(StrEnum):
    CONDITION = "condition"
    AMOUNT = "amount"
    DICE = "dice"
    SENTENCE = "sentence"
    WORDS = "words"
    YES_NO = "yes/no"
    ONE_OF = "one of"
    """One of the key's `examples`, and nothing else."""
    CHOICE = "choice"
    """One thing, which is picked or typed."""
    FILE = "file"
    """A choice that is of no use until it is whole."""
    LIST = "list"
    LINES = "lines"
    """Values under names of the GM's own."""
    GROUP = "group"
    """Settings of its own."""
    CARDS = "cards"
    GRID = "grid"
    NONE = "none"
    """The builder writes it as it is needed."""


@dataclass(frozen=True)
class SchemaKey:
    name: str
    schema: Schema
    definitions: Schema

    @property
    def title(self) -> str:
        return str(self.schema.get("title") or title_of(self.name))

    @property
    def about(self) -> str:
        """Its description, less the brackets and braces that only the text needs."""
        words = self.schema.get("x-about") or self.schema.get("description", "")
        words = re.sub(r", such as \{.*\}", "", words)
        return re.sub(r"[\[\]]", "", words)

    @property
    def examples(self) -> list[str]:
        return [str(each) for each in self.schema.get("examples", ())]

    @property
    def is_common(self) -> bool:
        return bool(self.schema.get("x-common"))

    @property
    def start(self) -> str:
        return str(self.schema.get("x-start", "yes" if self.control is Control.YES_NO else ""))

    @property
    def part(self) -> str:
        return str(self.schema.get("x-part", "About"))

    @property
    def brings(self) -> str:
        return str(self.schema.get("x-brings", ""))

    @property
    def declares(self) -> str:
        return str(self.schema.get("x-declares", ""))

    def holders(self, values: Schema) -> list["SchemaKey"]:
        """Its settings that hold cards, and that these values have or call for."""
        brought = {key.brings for name, key in self.settings.items() if name in values}
        holding = (key for key in self.settings.values() if key.control is Control.CARDS)
        return [key for key in holding if key.name in values or key.name in brought]

    def in_titles(self, words: str, but: Sequence[str] = ()) -> str:
        """Words about its settings, with each named as it is in the builder."""

        def title(quoted: re.Match[str]) -> str:
            key = None if quoted[1] in but else self.settings.get(quoted[1])
            return f"“{key.title}”" if key else quoted[0]

        return re.sub(r"'(\w+)'", title, words)

    def may_be(self, json_type: str) -> bool:
        return json_type in self.schema.get("type", ("string",))

    @property
    def control(self) -> Control:
        if "x-control" in self.schema:
            return Control(self.schema["x-control"])
        if not self.may_be("string") and self.may_be("object"):
            return Control.LINES if self.member else Control.GROUP
        if self.examples == ["yes", "no"]:
            return Control.YES_NO
        return Control.LIST if self.may_be("array") else Control.CHOICE

    @cached_property
    def settings(self) -> dict[str, "SchemaKey"]:
        """The keys beneath it that the language names, and that a GM sets."""
        keys = (self._beneath(*each) for each in self.schema.get("properties", {}).items())
        return {key.name: key for key in keys if key.control is not Control.NONE}

    @cached_property
    def member(self) -> "SchemaKey | None":
        """What lies beneath it under any name of the GM's own."""
        schema = self.schema.get("additionalProperties")
        return self._beneath("line", schema) if isinstance(schema, dict) else None

    def _beneath(self, name: str, schema: Schema) -> "SchemaKey":
        shared = self.definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
        return SchemaKey(name, shared | schema, self.definitions)


def file_key(schema: Schema) -> SchemaKey:
    return SchemaKey("", schema, schema["definitions"])


@cache
def rule_file() -> SchemaKey:
    text = files("tourney.schemas").joinpath("rules.schema.json").read_text(encoding="utf-8")
    return file_key(json.loads(text))


def step_key() -> SchemaKey:
    return keys_along(("bout", ""))[-1]


def keys_along(path: Sequence[str]) -> list[SchemaKey]:
    """A key for each name in `path`, as far as the schema goes."""
    keys = [rule_file()]
    for name in path:
        if not (key := keys[-1].settings.get(name) or keys[-1].member):
            break
        keys.append(key)
    return keys[1:]


def key_at(path: Sequence[str]) -> SchemaKey | None:
    keys = keys_along(path)
    return keys[-1] if keys and len(keys) == len(path) else None
