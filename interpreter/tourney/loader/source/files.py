"""From a path or a shipped name to one tree, with every `extends` and `for` followed.

    ours.yaml   extends: [three-tilts.yaml, injuries]
    injuries    for: [joust, foot]

First every file that is reached by `extends` is read, once. Only then is it known that `injuries`
is to be laid on the joust. If none of them is a whole contest, there is a *reading* of the files
for each contest that they all fit.
"""

import os
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from pathlib import Path

from tourney import limits
from tourney.loader.blocks import Block, scalars
from tourney.loader.findings import Findings
from tourney.loader.shipped import is_known_sound, shipped, shipped_files
from tourney.loader.source.add_ons import as_house_rule, for_another_contest, nothing_in_common
from tourney.loader.source.added_names import AddedName
from tourney.loader.source.copied_words import without_stale_copied_words
from tourney.loader.source.merge import Merger
from tourney.loader.source.mixing import keys_within, mix, unsettled
from tourney.loader.source.only_for import check_only_for
from tourney.loader.source.paths import Sandbox, existing_path, located, namesakes, rule_bytes
from tourney.loader.source.sources import Source
from tourney.loader.steps.procedures import plain_name
from tourney.model.values import as_number
from tourney.problems import Place, TourneyError, error
from tourney.spelling import series
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.reader import read_bytes
from tourney.syntax.yaml.schema import Shaped, shape

__all__ = ["Sandbox", "Source"]

VERSION = 1
WITH = Place("--with")


def readings(
    rules: str,
    add_ons: Sequence[str] = (),
    within: Path = Path(),
    fence: Sandbox | None = None,
    trusting: bool = False,
) -> list[Source]:
    """`rules`, a shipped name or a path from the folder `within`, with `add_ons` laid on it.

    There is one reading, unless it is an add-on for several contests. With `trusting`, an unedited
    shipped contest is not held against the schema, and is marked as `trusted`.
    """
    file_set = _FileSet(fence, trusting)
    file, extra = file_set.opened(rules, within), file_set.added(add_ons)
    if any("contests" in each.own.top for each in file.family):
        extra = [(name, each) for name, each in extra if file_set.fits(each, file.family)]
    found = file_set.readings([(tree.Scalar(rules, file.own.top.place), file), *extra])
    # In the workbench, which has a fence, files are picked and not typed.
    typed = () if fence else (rules, *add_ons)
    if doubts := [problem for name in typed for problem in namesakes(name, within)]:
        found = [replace(each, problems=(*doubts, *each.problems)) for each in found]
    return [replace(each, add_ons=tuple(add_ons)) if add_ons else each for each in found]


def read_source(rules: str, within: Path = Path(), fence: Sandbox | None = None) -> Source:
    return only_reading(readings(rules, (), within, fence))


def readings_of(data: bytes, file: str, path: Path, fence: Sandbox | None) -> list[Source]:
    """As `readings`, for a text that is to be saved at `path`."""
    file_set = _FileSet(fence)
    found = file_set.parsed(data, file, path, ())
    return file_set.readings([(found.own.top.key, found)])


def named_source(
    names: Sequence[tree.Scalar], purpose: str, fence: Sandbox | None, add_ons: Sequence[str] = ()
) -> Source:
    """The rules that a line of another file names, with those of `add_ons` that fit them."""
    file_set = _FileSet(fence)
    listed = [(n, file_set.named(n, Path(n.place.file).parent, purpose, ())) for n in names]
    plain = only_reading(file_set.readings(listed), names[0].place)
    family = file_set.families([file for _, file in listed])[0]
    if not (extra := [pair for pair in file_set.added(add_ons) if file_set.fits(pair[1], family)]):
        return plain
    laid = file_set.readings([*listed, *extra])[0]
    return replace(laid, add_ons=tuple(name.text for name, _ in extra))


def only_reading(found: Sequence[Source], place: Place | None = None) -> Source:
    if found[1:]:
        raise needs_a_contest(found, place)
    return found[0]


def needs_a_contest(found: Sequence[Source], place: Place | None = None) -> TourneyError:
    file, contests = found[0].file, [each.layers[0].file for each in found]
    message = f"'{file}' is an add-on for {series(contests, 'or')}, and here one contest is needed"
    listing = f"list the contest with it, as in  [{contests[0]}, {file}]"
    hint = listing if place else f"name the contest, as in  {contests[0]} --with {file}"
    return error("wrong-contest", message, place or found[0].top.place, hint, page_hint=listing)


@frozen(eq=False)
class _File:
    """A file as it was written, and those that it `extends`."""

    own: Source
    path: Path
    extends: Sequence["_Listed"]

    @cached_property
    def family(self) -> tuple["_File", ...]:
        """All that it builds on, and itself."""
        return (*dict.fromkeys(each for _, file in self.extends for each in file.family), self)

    @property
    def is_whole(self) -> bool:
        return not self.extends and "for" not in self.own.top


_Listed = tuple[tree.Scalar, _File]
_Family = Sequence[_File]


@dataclass
class _FileSet:
    """The files of one set of rules, by their real paths."""

    fence: Sandbox | None
    trusting: bool = False
    files: dict[str, _File] = field(default_factory=dict)

    def opened(self, rules: str, within: Path, chain: tuple[Path, ...] = ()) -> _File:
        """`chain` is the files that extend this one, for finding cycles."""
        path, shown = located(rules, within)
        data = rule_bytes(rules, within, self.fence)
        return self.files.get(os.path.realpath(path)) or self.parsed(data, shown, path, chain)

    def parsed(self, data: bytes, shown: str, path: Path, chain: tuple[Path, ...]) -> _File:
        trusted = self.trusting and is_known_sound(shown, data)
        own, real = _single_file(data, shown, trusted), os.path.realpath(path)
        names, chain = _names(own.top, "extends"), (*chain, Path(real))
        if _names(own.top, "for") and names:
            hint = "keep 'extends' to build on all that it lists, or 'for' to fit any one of them"
            message = "a file can have 'extends' or 'for', but not both"
            raise error("conflict", message, own.top.at("for"), hint)
        try:
            parents = [(name, self.named(name, path.parent, "to extend", chain)) for name in names]
        except TourneyError as refusal:
            raise TourneyError(*own.problems, *refusal.problems) from None
        self.files[real] = _File(own, path, parents)
        return self.files[real]

    def named(
        self, name: tree.Scalar, folder: Path, purpose: str, chain: tuple[Path, ...]
    ) -> _File:
        path = existing_path(name, folder, purpose, self.fence)
        if path.resolve() in chain:
            raise _cycle([*chain[chain.index(path.resolve()) :], path], name.place)
        if len(chain) >= limits.EXTENDS_FILES:
            message = f"a chain of 'extends' is limited to {limits.EXTENDS_FILES} files"
            raise error("limit", message, name.place)
        if len(self.files) >= limits.MIXED_FILES:
            raise error("limit", f"a mix is limited to {limits.MIXED_FILES} files", name.place)
        return self.opened(name.text.strip(), folder, chain)

    def added(self, add_ons: Sequence[str]) -> list[_Listed]:
        names = [tree.Scalar(name, WITH) for name in add_ons]
        return [(name, self.named(name, Path(), "to add", ())) for name in names]

    def target(self, add_on: _File, family: _Family) -> _Listed | None:
        """The first of the rules that it is `for` which is in the `family`."""
        for name in _names(add_on.own.top, "for"):
            path = existing_path(name, add_on.path.parent, "for this to go with", self.fence)
            if (file := self.files.get(os.path.realpath(path))) and file in family:
                return name, file
        return None

    def fits(self, file: _File, family: _Family) -> bool:
        """Whether `file` can be mixed with rules that are made of the `family`."""
        both = (*family, *file.family)
        return all(
            each in family if each.is_whole else each.extends or self.target(each, both)
            for each in file.family
        )

    def families(self, files: Sequence[_File]) -> list[_Family]:
        """The `files` and all that they build on, for each contest that they could be laid on."""
        family = tuple(dict.fromkeys(each for file in files for each in file.family))
        loose = [f for f in family if "for" in f.own.top and not self.target(f, family)]
        if not loose or any(file.is_whole for file in family):
            return [family]
        names, folder = _names(loose[0].own.top, "for"), loose[0].path.parent
        targets = dict.fromkeys(self.named(n, folder, "for this to go with", ()) for n in names)
        found = [each for target in targets for each in self.families([target, *family])]
        return [each for each in found if all(self.fits(f, each) for f in files)] or found[:1]

    def readings(self, listed: Sequence[_Listed]) -> list[Source]:
        found = []
        for family in self.families([file for _, file in listed]):
            found.append(mixed := _Reading(self, family).mixed(listed, ()))
            if clashes := list(unsettled(mixed, None)):
                raise TourneyError(*mixed.problems, *clashes)
        return found


@dataclass
class _Reading:
    """Lays each file of a family over what it builds on, once."""

    file_set: _FileSet
    family: _Family
    done: dict[_File, Source] = field(default_factory=dict)

    def mixed(self, listed: Sequence[_Listed], chain: tuple[_File, ...]) -> Source:
        parts = [self._laid(name, file, chain) for name, file in listed]
        for (name, _), part in zip(listed, parts, strict=True):
            if part.layers[0] is not parts[0].layers[0]:
                raise nothing_in_common(part, parts, name.place)
        return mix(parts)

    def _laid(self, name: tree.Scalar, file: _File, chain: tuple[_File, ...]) -> Source:
        if file in chain:
            raise _cycle([each.path for each in (*chain[chain.index(file) :], file)], name.place)
        if file not in self.done:
            self.done[file] = file.own if file.is_whole else self._house_rule(name, file, chain)
        return self.done[file]

    def _house_rule(self, name: tree.Scalar, file: _File, chain: tuple[_File, ...]) -> Source:
        own, beneath = file.own, file.extends
        try:
            if not beneath:
                if not (target := self.file_set.target(file, self.family)):
                    contest = next((f for f in self.family if f.is_whole), self.family[0])
                    raise for_another_contest(own, contest.own.file, name.place)
                beneath = [target]
            parent = self.mixed(beneath, (*chain, file))
        except TourneyError as refusal:
            raise TourneyError(*own.problems, *refusal.problems) from None
        own = own if file.extends else as_house_rule(own, beneath[0][0], parent.top)
        joined = merge_sources(parent, own)
        if clashes := list(unsettled(parent, joined)):
            raise TourneyError(*joined.problems, *clashes)
        return joined


def _names(top: Block, key: str) -> list[tree.Scalar]:
    """The files that are named after `extends` or `for`."""
    if (node := top.node(key)) is None:
        return []
    names = scalars(node)
    if not names or not all(name.text.strip() for name in names):
        does = "extends" if key == "extends" else "is for"
        hint = f"name a rule file, or one of {series(shipped(), 'or')}"
        raise error("missing", f"'{key}' does not say what this file {does}", node.place, hint)
    return names


def _cycle(circle: Sequence[Path], place: Place) -> TourneyError:
    names = " extends ".join(link.name for link in circle)
    message = f"these files extend each other in a circle: {names}"
    return error("cycle", message, place, "one of them must hold the whole contest")


@lru_cache(maxsize=32)
def _single_file(data: bytes, file: str, trusted: bool) -> Source:
    document = read_bytes(data, file)
    root = _rule_file(document.root)
    shaped = Shaped(root, (), frozenset()) if trusted else shape(root)
    entries = without_stale_copied_words(shaped.root.entries, file)
    top = Block(tree.Scalar(Path(file).stem, Place(file, 1, 1)), entries)
    findings = Findings([*document.warnings, *shaped.problems], set(shaped.dropped))
    check_only_for(top, findings)
    if {"extends", "for"}.isdisjoint([*top.entries, *shaped.dropped]):
        # With nothing beneath it, a file's own 'before', 'after' and 'remove' still take effect.
        top = Block(top.key, Merger(findings, {}).merged(top))
    return Source(top, tuple(findings.problems), frozenset(findings.doubtful), trusted=trusted)


def merge_sources(parent: Source, own: Source) -> Source:
    findings = Findings([*parent.problems, *own.problems], set(parent.doubtful | own.doubtful))
    # Examples are not inherited, since a house rule may well change their results.
    base = {key: entry for key, entry in parent.top.entries.items() if key != "examples"}
    name = f"{parent.top.text('name') or parent.top.name} ({own.top.name})"
    base["name"] = tree.KeyValue(own.top.key, tree.Scalar(name, own.top.place))
    merger = Merger(findings, base)
    top = Block(own.top.key, merger.merged(own.top))
    newcomers = (*_still_in_doubt(parent, top, merger.touched), *merger.newcomers)
    problems, doubtful = tuple(findings.problems), frozenset(findings.doubtful)
    return Source(top, problems, doubtful, parent, newcomers, merger.touched, own=own)


def _still_in_doubt(parent: Source, top: Block, touched: Collection[str]) -> Iterator[AddedName]:
    """The `parent`'s new names that may be typos: neither a shipped one, nor one now removed."""
    removed = {name.key.text for name in parent.newcomers if name.key.text in touched}
    if removed:
        removed -= {plain_name(key.text) for key in keys_within(top.entries)}
    for name in parent.newcomers:
        if name.key.text not in removed and name.key.place.file not in shipped_files():
            yield name


def _rule_file(root: tree.Node) -> tree.Mapping:
    version = root.get("tourney") if isinstance(root, tree.Mapping) else None
    if not isinstance(root, tree.Mapping) or not isinstance(version, tree.Scalar):
        hint = f"a rule file starts with the line  tourney: {VERSION}"
        raise error("not-rules", "this file does not say that it is a rule file", root.place, hint)
    number = as_number(version.text)
    if number is not None and number >= VERSION + 1:
        message = f"this file is in version {version.text} of the rule language, not {VERSION}"
        raise error("version", message, version.place, "install a newer tourney")
    if number != VERSION:
        message = f"'{version.text}' is not a version of the rule language"
        hint = f"write tourney: {VERSION}, and give the contest's name under 'name'"
        raise error("version", message, version.place, hint)
    return root
