"""Drops each `about` of a shipped file that a house rule may have made untrue.

    shield_proficient: {about: A shield adds 2 to Armor Class}

This is true only while the line that reads `shield_proficient` stays as it was shipped.
"""

import re
from collections.abc import Iterator

from tourney.loader.blocks import Block
from tourney.loader.sections.own_words import PRESENTATION, spelling
from tourney.loader.shipped import is_shipped
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.schema import as_plain
from tourney.syntax.yaml.tree import KeyValue

Entries = dict[str, KeyValue]
Path = tuple[str, ...]
_RULES = ("seats", "teams", "formulas", "bout", "winner", "afterwards", "ceremony", "tournament")
_DESCRIBED = ("contestant", "counters", "tables", "menus")


def without_stale_descriptions(old: Entries, new: Entries) -> Entries:
    before, after = _rule_lines(old), _rule_lines(new)
    changed = {
        path: line
        for path, line in before.items()
        if after.get(path) is not line and spelling(after.get(path)) != spelling(line)
    }
    if not changed:
        return new
    # Every word in the lines as they were shipped, and the steps that those lines belong to.
    read = set(re.findall(r"\w+", str([as_plain(line.value) for line in changed.values()])))
    steps = {path[-2] for path in changed if path[1:]}
    entries = _without_shipped_about(new)
    for section in (section for section in _DESCRIBED if section in new):
        entries[section] = _undescribed(new[section], read)
    if "tactics" in new:
        tactics = Block.of(new["tactics"]).entries
        affected = {name for name, line in tactics.items() if steps & {*Block.of(line).entries}}
        entries["tactics"] = _undescribed(new["tactics"], affected)
    return entries


def _rule_lines(file: Entries) -> dict[Path, KeyValue]:
    return dict(_lines({section: file[section] for section in _RULES if section in file}))


def _lines(entries: Entries, above: Path = ()) -> Iterator[tuple[Path, KeyValue]]:
    """Each line that bears on play, with the keys that lead to it."""
    for key, line in entries.items():
        if isinstance(line.value, tree.Mapping):
            yield from _lines(line.value.entries, (*above, key))
        elif key not in PRESENTATION:
            yield (*above, key), line


def _undescribed(entry: KeyValue, names: set[str]) -> KeyValue:
    """`entry`, without the shipped `about` of anything in it that has one of these `names`."""
    key, value = entry
    if not isinstance(value, tree.Mapping):
        return entry
    lines = {name: _undescribed(line, names) for name, line in value.entries.items()}
    lines = _without_shipped_about(lines) if key.text in names else lines
    return KeyValue(key, tree.Mapping(lines, value.place))


def _without_shipped_about(entries: Entries) -> Entries:
    return {
        key: line
        for key, line in entries.items()
        if key != "about" or not is_shipped(line.key.place.file)
    }
