"""Which file a name means, and whether it may be read."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import field
from pathlib import Path

from tourney import limits
from tourney.loader.shipped import RESERVED, add_ons, shipped, shipped_files, shipped_path
from tourney.problems import Place, Problem, TourneyError, error, warning
from tourney.spelling import closest, series
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.reader import file_bytes
from tourney.syntax.yaml.tree import Scalar


@frozen(eq=False)
class Sandbox:
    """No file outside this folder is read, apart from the shipped ones."""

    folder: Path
    unsaved: Mapping[Path, bytes] = field(default_factory=dict)
    """By its real path, what to read in place of a file."""


def rule_bytes(rules: str, within: Path, fence: Sandbox | None) -> bytes:
    """`rules` is a shipped name, or a path from the folder `within`."""
    path, file = located(rules, within)
    if fence and file not in shipped_files():
        confine(path, fence.folder, Place(file))
    unsaved = fence.unsaved.get(path.resolve()) if fence else None
    return unsaved or file_bytes(path, file, limits.FILE_BYTES, _shipped_hint(rules))


def existing_path(named: Scalar, folder: Path, purpose: str, fence: Sandbox | None) -> Path:
    path, shown = located(name := named.text.strip(), folder)
    if fence and shown not in shipped_files():
        confine(path, fence.folder, named.place)
    if not os.path.isfile(path):
        try:
            rule_bytes(name, folder, None)
        except TourneyError as refusal:
            message = f"there is no rule file '{shown}' {purpose}"
            raise error("missing-file", message, named.place, refusal.problems[0].hint) from None
    return path


def is_inside(path: Path, folder: Path) -> bool:
    """Whether `path` is inside `folder`, once every symbolic link is followed."""
    reached = (Path(os.path.realpath(each)) for each in (path, path.parent))
    return "\0" not in str(path) and all(each.is_relative_to(folder.resolve()) for each in reached)


def confine(path: Path, fence: Path, place: Place) -> None:
    if not is_inside(path, fence):
        message = "this leads outside the workbench's folder"
        hint = "move the file into the folder, or run  tourney serve  on one that holds both"
        page_hint = "move the file into the folder"
        raise error("unreadable-file", message, place, hint, page_hint=page_hint)


def located(rules: str, within: Path) -> tuple[Path, str]:
    """A file, and what messages call it. Only a shipped file is called by a shipped name."""
    if path := shipped_path(rules, within):
        return path, rules
    # A backslash separates folders on every system, unless a file really has one in its name.
    if not os.path.lexists(within / rules):
        rules = rules.replace("\\", "/")
    shown = rules if within == Path() else os.path.normpath(within / rules)
    return within / rules, f"./{shown}" if shown in shipped_files() else shown


def namesakes(name: str, within: Path) -> Iterator[Problem]:
    """Warns one who types `archery`, and gets the shipped contest, that they have an archery.yaml.

    Released scripts use the `RESERVED` names beside such files, and may run with --strict.
    """
    if name in RESERVED or not (ours := shipped_path(name, within)):
        return
    for own in (within / f"{name}.yaml", within / f"{name}.yml"):
        if own.is_file() and not own.samefile(ours):
            message = f"this is the '{name}' that comes with tourney, and not your {own.name}"
            hint = f"for yours, type {own.name} in full; to tell them apart, rename it"
            yield warning("ambiguous", message, Place(name), hint)


def _shipped_hint(rules: str) -> str:
    if meant := closest(Path(rules).stem, shipped_files()):
        return f"did you mean '{meant}'?"
    contests = f"give the path of a rule file, or one of the names {series(shipped(), 'or')}"
    return f"{contests}\nto go with those, there is {series(add_ons(), 'or')}"
