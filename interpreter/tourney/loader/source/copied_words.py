"""Leaves out words that were copied from a shipped file, once their rule is no longer as shipped.

    missed:
      explain: On a miss, score nothing.      # the joust's words
      when: hit == miss
      add: {points: -1}                       # but not the joust's rule

The merge does this for the words that a house rule inherits. A copy does not say where it came
from, so its words are known by their text. Once the GM has reworded them, they are the GM's own.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache
from importlib.resources import files
from pathlib import Path as FilePath
from typing import NamedTuple

from tourney.loader.findings import Findings
from tourney.loader.sections.own_words import spelling, without_stale_words
from tourney.loader.shipped import is_shipped, shipped_files
from tourney.loader.source.descriptions import without_stale_descriptions
from tourney.loader.step_paths import Entries, Path, lines_at, lines_of, step_paths, with_lines_at
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.reader import read_bytes

_EXPLAINED = ("requirements", "formulas", "procedures")
"""Steps and cases have an `explain` too."""
_DESCRIBED = ("contestant", "counters", "tables", "menus", "tactics")
_FIGURE = re.compile(r"\$\{[^}]*\}|\$\w+(\.\w+)*")


class _Words(NamedTuple):
    """An `explain` or an `about`."""

    path: Path
    wording: str
    """Its text, less the figures that are filled in, whose names a rename may have changed."""

    @property
    def owner(self) -> Path:
        return self.path[:-1]

    @property
    def is_about(self) -> bool:
        return self.path[-1] == "about"


def without_stale_copied_words(entries: Entries, file: str) -> Entries:
    """`entries` are those of one file, as it is written."""
    for path in () if is_shipped(file) else stale_copied_words(entries):
        lines = dict(lines_at(entries, path[:-1]))
        key = lines.pop(path[-1]).key
        entries = with_lines_at(entries, path[:-1], lines, key)
    return entries


def stale_copied_words(entries: Entries) -> list[Path]:
    """Several shipped rules may have the same words, which then hold if the copy is like any."""
    own = list(_words_in(entries))
    copied, true = set[_Words](), set[_Words]()
    for original in _likely_originals(own):
        shipped = list(_words_in(original))
        abouts = [words for words in own if words.is_about and words in shipped]
        copied.update(abouts)
        true.update(_still_describing(abouts, entries, original))
        for words in own:
            for source in (each for each in shipped if _is_same_explanation(each, words)):
                copied.add(words)
                if _still_explains(words, entries, source, original):
                    true.add(words)
    return [words.path for words in own if words in copied - true]


def _is_same_explanation(one: _Words, other: _Words) -> bool:
    """Its rule may have been renamed or moved."""
    return one.wording == other.wording and not (one.is_about or other.is_about)


def _words_in(entries: Entries) -> Iterator[_Words]:
    rules = [(section, name) for section in _EXPLAINED for name in lines_at(entries, (section,))]
    paths = [(*rule, "explain") for rule in (*rules, *step_paths(entries))] + [("about",)]
    for section in _DESCRIBED:
        for name, thing in lines_at(entries, (section,)).items():
            paths.append((section, name, "about"))
            if section == "menus":
                paths += ((section, name, entry, "about") for entry in lines_of(thing))
    for path in paths:
        line = lines_at(entries, path[:-1]).get(path[-1])
        if line and isinstance(line.value, tree.Scalar):
            yield _Words(path, " ".join(_FIGURE.sub("$", line.value.text).split()))


def _still_explains(words: _Words, entries: Entries, source: _Words, original: Entries) -> bool:
    """Whether a house rule that turned the shipped rule into this one would keep the words."""
    shipped = lines_at(original, source.owner)
    own = lines_at(entries, words.owner) | {"explain": shipped["explain"]}
    place = ("requirements" if words.path[0] == "requirements" else "bout", "rule")

    def with_its_tables(rule: Entries, file: Entries) -> Entries:
        tables = {key: line for key, line in file.items() if key == "tables"}
        settings = {key: line for key, line in rule.items() if key not in ("before", "after")}
        return with_lines_at(tables, place, settings, rule["explain"].key)

    before, after = with_its_tables(shipped, original), with_its_tables(own, entries)
    return "explain" in lines_at(without_stale_words(before, after, Findings()), place)


def _still_describing(
    abouts: Sequence[_Words], entries: Entries, original: Entries
) -> Iterator[_Words]:
    """Those that a house rule with the same changes would keep, less any of a changed tactic."""
    if not abouts:
        return
    inheriting = entries
    for words in abouts:
        shipped = lines_at(original, words.owner)["about"]
        lines = lines_at(inheriting, words.owner) | {"about": shipped}
        inheriting = with_lines_at(inheriting, words.owner, lines, shipped.key)
    kept = without_stale_descriptions(original, inheriting)
    for words in abouts:
        is_changed_tactic = words.path[0] == "tactics" and (
            _plans(entries, words.owner) != _plans(original, words.owner)
        )
        if "about" in lines_at(kept, words.owner) and not is_changed_tactic:
            yield words


def _plans(entries: Entries, tactic: Path) -> dict[str, str]:
    return {
        key: spelling(line) for key, line in lines_at(entries, tactic).items() if key != "about"
    }


def _likely_originals(own: Sequence[_Words]) -> Iterator[Entries]:
    """Parsing is slow, so it is done only for a file that seems to have one of `own`."""
    for name, text in _shipped_texts().items() if own else ():
        if any(_seems_to_be_in(text, words) for words in own):
            yield _parsed(name)


def _seems_to_be_in(text: str, words: _Words) -> bool:
    """Whether the text has all its words, and has them in order as far as its first figure."""
    if not all(word in text for word in re.findall(r"\w+", words.wording)):
        return False
    opening = re.findall(r"\w+", words.wording.partition("$")[0])
    return bool(re.search(r"\W+".join([words.path[-1], *opening]), text))


@cache
def _shipped_texts() -> dict[str, str]:
    examples = sorted(FilePath(str(files("tourney.examples"))).glob("*.yaml"))
    paths = shipped_files() | {str(path): path for path in examples}
    return {name: path.read_text("utf-8") for name, path in paths.items()}


@cache
def _parsed(name: str) -> Entries:
    root = read_bytes(_shipped_texts()[name].encode(), name).root
    return root.entries if isinstance(root, tree.Mapping) else {}
