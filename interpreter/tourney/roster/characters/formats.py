"""Format files, which say where the values lie in one kind of character file."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from pathlib import Path

from tourney.problems import TourneyError, error
from tourney.roster.characters.queries import compiled
from tourney.spelling import fold, suggest
from tourney.syntax.yaml.reader import read_bytes
from tourney.syntax.yaml.tree import Mapping, Node, Scalar

_TITLE = "character_format"
_SETTINGS = (_TITLE, "extends", "reads", "contains", "characters", "let", "columns")
_READS = ("data", "text")
# Without its NUL bytes, UTF-16 matches too.
_DECLARES = re.compile(rb"(?m)^[^\w\s#]{0,3}character[_ -]format *:")


@dataclass(frozen=True)
class CharacterFormat:
    title: str = ""
    reads: str = "data"
    contains: re.Pattern[str] | None = None
    """What such a file must have in it. It spares other rosters the cost of a query."""
    characters: Scalar | None = None
    let: dict[str, Scalar] = field(default_factory=dict)
    columns: dict[tuple[str, ...], Scalar] = field(default_factory=dict)
    """By the headings that a contest may know the value under."""


def is_format(data: bytes, file: str) -> bool:
    is_yaml = file.lower().endswith((".yaml", ".yml"))
    return is_yaml and bool(_DECLARES.search(data.replace(b"\0", b"")))


def own_format(data: bytes, file: str) -> CharacterFormat:
    """A GM's format, checked in full. Raises a TourneyError."""
    root = read_bytes(data, file).root
    found = _described(root)
    if not found.characters or not any("name" in headings for headings in found.columns):
        message = "a format needs 'characters', and a 'name' under 'columns'"
        hint = "for a file that is one character, write  characters: $  and  columns: {name: name}"
        raise error("bad-format", message, root.place, hint)
    for query in (found.characters, *found.let.values(), *found.columns.values()):
        compiled(query)
    return found


def shipped_formats() -> list[CharacterFormat]:
    return [found for found in map(shipped_format, _shipped_paths()) if found.characters]


@cache
def _shipped_paths() -> dict[str, Path]:
    folder = Path(str(files("tourney.rules")), "characters")
    return {path.stem: path for path in sorted(folder.glob("*.yaml"))}


@cache
def shipped_format(name: str) -> CharacterFormat:
    path = _shipped_paths()[name]
    return _described(read_bytes(path.read_bytes(), str(path)).root)


def _described(root: Node) -> CharacterFormat:
    settings = {_one_of(key, _SETTINGS, "setting"): value for key, value in _entries(root)}
    single = {name: _text(v) for name, v in settings.items() if name not in ("let", "columns")}
    base = CharacterFormat()
    if "extends" in single:
        base = shipped_format(_one_of(single["extends"], list(_shipped_paths()), "shipped format"))
    let = {key.text.lstrip("$"): _text(value) for key, value in _entries(settings.get("let"))}
    columns = {
        tuple(fold(heading) for heading in key.text.split(",")): _text(value)
        for key, value in _entries(settings.get("columns"))
    }
    replaced = {heading for headings in columns for heading in headings}
    return CharacterFormat(
        single[_TITLE].text if _TITLE in single else base.title,
        _one_of(single["reads"], _READS, "way to read") if "reads" in single else base.reads,
        _pattern(single["contains"]) if "contains" in single else base.contains,
        single.get("characters", base.characters),
        base.let | let,
        {key: query for key, query in base.columns.items() if replaced.isdisjoint(key)} | columns,
    )


def _entries(node: Node | None) -> Sequence[tuple[Scalar, Node]]:
    if node is None or isinstance(node, Mapping):
        return list(node.entries.values()) if node else []
    raise _misshapen("named lines are due here", node, "start each with a name and a colon")


def _text(node: Node) -> Scalar:
    if isinstance(node, Scalar) and node.text:
        return node
    raise _misshapen("one text is due here", node, "put one that starts with [ or { in 'quotes'")


def _misshapen(message: str, node: Node, hint: str) -> TourneyError:
    return error("bad-format", message, node.place, hint)


def _one_of(typed: Scalar, known: Sequence[str], what: str) -> str:
    for name in known:
        if fold(name) == fold(typed.text):
            return name
    raise _misshapen(f"there is no {what} called '{typed.text}'", typed, suggest(typed.text, known))


def _pattern(typed: Scalar) -> re.Pattern[str]:
    try:
        return re.compile(typed.text)
    except re.error as fault:
        hint = "put \\ before a bracket or other sign that stands for itself"
        raise _misshapen(f"this is no regular expression: {fault.msg}", typed, hint) from None
