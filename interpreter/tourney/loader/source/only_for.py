"""Leaves out the steps and examples of an add-on that are `for` its other contests.

    for: [joust, foot]
    options: {mud: 1}                                   on the foot, both of these are left out
    bout: {slip: {for: joust, add: {force: -mud}}}

Whatever the add-on declares goes too, if only those steps use it.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tourney.loader.blocks import Block
from tourney.loader.findings import Findings
from tourney.loader.step_paths import SECTIONS, Entries, lines_of
from tourney.loader.steps.procedures import plain_name
from tourney.loader.steps.verbs import every_block
from tourney.problems import error
from tourney.spelling import suggest
from tourney.syntax.yaml.schema import as_plain
from tourney.syntax.yaml.tree import KeyValue, Mapping

_WITH_STEPS = (*SECTIONS, "procedures")
_DECLARING = ("options", "contestant", "counters", "tables", "menus", "formulas", "procedures")


def check_only_for(top: Block, findings: Findings) -> None:
    """Each `for` beneath the top of a file must name a contest that the file is for."""
    known = [name.text for name in top.items("for")]
    steps = every_block([block for section in _WITH_STEPS for block in top.blocks(section)])
    for example in top.blocks("examples"):
        with findings.collecting():
            example.only_with(bool(known), "an add-on, which has 'for' at its top", "for")
    for block in (*steps, *(top.blocks("examples") if known else ())):
        with findings.collecting():
            if "for" in block and not known:
                message = f"'{block.name}' can have a setting called 'for' only in an add-on"
                hint = "to go through a list, use 'repeat'"
                raise error("unknown-key", message, block.at("for"), hint)
            for name in (name for name in block.items("for") if name.text not in known):
                message = f"this add-on is not for '{name.text}'"
                raise error("unknown-name", message, name.place, suggest(name.text, known))


def only_for(contest: str, add_on: Entries, beneath: Block) -> Entries:
    steps = _ContestFilter(contest)
    entries = dict(add_on)
    for section in (section for section in _WITH_STEPS if section in entries):
        entries[section] = steps.sifted(entries[section])
    if "examples" in entries:
        entries["examples"] = _ContestFilter(contest).sifted(entries["examples"], ())
    left_out = steps.left_out
    while spare := list(_spare(entries, _words(left_out), beneath)):
        for section, name in spare:
            lines = dict(lines_of(entries[section]))
            left_out.append(lines.pop(name))
            entries[section] = _holding(entries[section], lines)
    return {
        key: line for key, line in entries.items() if lines_of(line) or not lines_of(add_on[key])
    }


@dataclass
class _ContestFilter:
    contest: str
    left_out: list[KeyValue] = field(default_factory=list)

    def sifted(self, parts: KeyValue, inner: Iterable[str] = ("steps", "first")) -> KeyValue:
        """Those of the `parts` that are for the contest, less their `for`."""
        kept = {}
        for name, part in lines_of(parts).items():
            settings = dict(lines_of(part))
            contests = [each.text for each in Block(part.key, settings).items("for")]
            if contests and self.contest not in contests:
                self.left_out.append(part)
                continue
            settings.pop("for", None)
            settings |= {key: self.sifted(settings[key]) for key in inner if key in settings}
            kept[name] = _holding(part, settings)
        return _holding(parts, kept)


def _spare(entries: Entries, doubted: set[str], beneath: Block) -> Iterator[tuple[str, str]]:
    """The section and key of each new thing among the `doubted` that no other line mentions."""
    lines = {
        (section, key): line
        for section, entry in entries.items()
        if section != "examples"
        for key, line in lines_of(entry).items()
    }
    declared = {plain_name(line.key.text) for each in _DECLARING for line in beneath.lines(each)}
    doubted -= declared
    if not (new := [at for at in lines if at[0] in _DECLARING and plain_name(at[1]) in doubted]):
        return
    words = {at: _words([line]) for at, line in lines.items()}
    rest = _words(entry for entry in entries.values() if not lines_of(entry))
    for at in new:
        if plain_name(at[1]) not in rest.union(*(words[other] for other in lines if other != at)):
            yield at


def _words(lines: Iterable[KeyValue]) -> set[str]:
    return set(re.findall(r"\w+", str([as_plain(line.value) for line in lines])))


def _holding(entry: KeyValue, lines: Entries) -> KeyValue:
    is_mapping = isinstance(entry.value, Mapping)
    return KeyValue(entry.key, Mapping(lines, entry.value.place)) if is_mapping else entry
