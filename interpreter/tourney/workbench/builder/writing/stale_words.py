"""Drops an `explain` that was copied from a shipped file, once an edit may have made it untrue.

The merge does this for words that are inherited. Here the words are in the file itself, and are
known for shipped ones only by their text. Words that the GM wrote are never dropped.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from functools import cache
from importlib.resources import files
from pathlib import Path as FilePath
from typing import Any

from tourney.loader.findings import Findings
from tourney.loader.sections.own_words import without_stale_words
from tourney.loader.shipped import shipped_files
from tourney.loader.source.files import Source
from tourney.problems import Place
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import value_at, value_in
from tourney.syntax.yaml.schema import as_plain
from tourney.workbench.builder.editing.changes import WholeChange
from tourney.workbench.builder.whole_rules import Path, Whole, node_at

_NOWHERE = Place("")


def without_stale_shipped_words(source: Source, old: Whole, change: WholeChange) -> Whole:
    wanted = change.wanted
    own = {
        path: words
        for path, words in _explanations(wanted)
        if (node := node_at(source, (*path, "explain"))) and node.place.file == source.file
    }
    if not own:
        return wanted
    texts: dict[str, tree.Scalar] = {}
    before, after = _entries(old, texts), _entries(wanted, texts)
    kept = as_plain(tree.Mapping(without_stale_words(before, after, Findings()), _NOWHERE))
    stale = [
        p
        for p, words in own.items()
        if value_in(kept, (*p, "explain")) is None and _is_shipped(words)
    ]
    wanted = deepcopy(wanted) if stale else wanted
    for path in stale:
        del value_in(wanted, path)["explain"]
    return wanted


def _explanations(data: Any, path: Path = ()) -> Iterator[tuple[Path, str]]:
    for key, value in data.items() if isinstance(data, dict) else ():
        if key == "explain" and isinstance(value, str):
            yield path, value
        yield from _explanations(value, (*path, key))


def _entries(data: Whole, texts: dict[str, tree.Scalar]) -> dict[str, tree.KeyValue]:
    """The same text is the same node, which is how the merge tells that words are unchanged."""

    def node(value: Any) -> tree.Node:
        if isinstance(value, dict):
            return tree.Mapping(_entries(value, texts), _NOWHERE)
        if isinstance(value, list):
            return tree.Sequence(tuple(map(node, value)), _NOWHERE)
        return scalar(value)

    def scalar(text: str) -> tree.Scalar:
        return texts.get(text) or texts.setdefault(text, tree.Scalar(text, _NOWHERE))

    return {key: tree.KeyValue(scalar(key), node(value)) for key, value in data.items()}


def _is_shipped(words: str) -> bool:
    """Only a file that has the longest of the words is parsed."""
    longest = max(re.findall(r"\w+", _wording(words)), key=len, default="")
    texts = (text for text in _shipped_texts() if longest in text)
    return any(_wording(words) in _wordings_in(text) for text in texts)


def _wording(words: str) -> str:
    """Less the figures that are filled in, whose names a rename may have changed."""
    return " ".join(re.sub(r"\$\{[^}]*\}|\$\w+(\.\w+)*", "$", words).split())


@cache
def _shipped_texts() -> list[str]:
    examples = FilePath(str(files("tourney.examples"))).glob("*.yaml")
    return [path.read_text("utf-8") for path in (*shipped_files().values(), *examples)]


@cache
def _wordings_in(text: str) -> set[str]:
    return {_wording(words) for _, words in _explanations(value_at(text, []))}
