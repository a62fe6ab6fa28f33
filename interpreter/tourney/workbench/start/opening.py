"""What can be opened, and the text that each choice starts with."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from importlib.resources import files
from itertools import chain, count
from pathlib import Path

from tourney import limits
from tourney.loader.festivals import contest_blocks, contest_source
from tourney.loader.shipped import RESERVED, add_ons, shipped, shipped_files
from tourney.loader.source.files import VERSION, Sandbox, Source, read_source, readings
from tourney.loader.source.origins import origin
from tourney.output.starters import as_seen_from
from tourney.output.words import safe
from tourney.problems import Place, TourneyError, error, unwritable
from tourney.spelling import series
from tourney.syntax.yaml.editing import value_at, written
from tourney.syntax.yaml.reader import decode
from tourney.workbench import folder
from tourney.workbench.folder import Opened
from tourney.workbench.start.gallery import examples, gallery

_LATEST = 6
_LONGEST_STEM = 50
_NAME = re.compile("^name: .*", re.MULTILINE)
_WORKED_EXAMPLES = re.compile(r"^(#.*\n)*examples:.*\n(( .*)?\n)*", re.MULTILINE)
"""The section, with the comment above it."""
BLANKS = {
    "contest": "A new contest",
    "free-for-all": "A new free-for-all",
    "challenge": "A new challenge",
}
"""The files in blanks/, and what the picker calls each."""


def choices() -> dict[str, list[dict[str, str]]]:
    """In groups: each choice's `label`, and the `how` and `file` to give to `opened`."""

    def listed(how: str, labels: dict[str, str]) -> list[dict[str, str]]:
        return [{"how": how, "file": file, "label": label} for file, label in labels.items()]

    def titles(how: str) -> dict[str, str]:
        return {each.file: each.name for each in gallery() if each.how == how}

    own = {name: name for name in folder.listing()[0]}
    added = {name: f"{_name_in(path)} (an add-on)" for name, path in add_ons().items()}
    return {
        "Your files": listed("file", own),
        "A new house rule for": listed("house rule", titles("house rule") | added | own),
        "From nothing": listed("new", BLANKS | {"festival": "A new festival"}),
        "A copy of an example": listed("example", titles("example")),
    }


def latest() -> list[dict[str, str]]:
    """The folder's rule files that were changed last, each with its `title`."""
    names = sorted(folder.listing()[0], key=os.path.getmtime, reverse=True)[:_LATEST]
    return [{"file": name, "title": _title_in(name)} for name in names]


def title_of(source: Source) -> str:
    return origin(source).title


def _title_in(name: str) -> str:
    with suppress(TourneyError):
        return title_of(readings(name, fence=folder.FENCE)[0])
    return Path(name).stem


def _name_in(path: Path) -> str:
    return str(value_at(path.read_text(encoding="utf-8"), ["name"]))


def opened(how: str, file: str, title: str = "") -> Opened:
    """`title` is the name that was chosen for a new contest or festival, or for a copy."""
    opening = f"tourney: {VERSION}\n"
    if how == "house rule":
        readings(file, fence=folder.FENCE)
        text = f"{opening}extends: {written(as_seen_from(folder.HERE, file))}\n"
        return Opened(folder.unused(f"{Path(file).stem}-house", ".yaml"), text)
    if how == "new" and file == "festival":
        contests = "".join(f"  {name.replace('-', '_')}: {{rules: {name}}}\n" for name in RESERVED)
        return _named(f"{opening}name: Our festival\n\ncontests:\n{contests}", title)
    if how == "new":
        return _named(blank(file), title)
    if how == "copy":
        return _named(_copy(file), title)
    if how == "example":
        return _example(file)
    data, version = folder.read(folder.located(file, folder.RULES), limits.FILE_BYTES)
    return Opened(file, decode(data, file).text, version)


def _named(text: str, title: str) -> Opened:
    """The rules under that title, with a file name that is made from it."""
    title = " ".join(safe(title).split()) or value_at(text, ["name"])
    stem = "-".join(re.findall(r"\w+", re.sub("['’]", "", title.lower())))[:_LONGEST_STEM]
    renamed = _NAME.sub(lambda _: f"name: {written(title)}", text, count=1)
    return Opened(folder.unused(stem or "my-contest", ".yaml"), renamed)


def blank(name: str) -> str:
    if name not in BLANKS:
        raise error("missing-file", "there is no such blank contest", Place(name))
    return files("tourney.workbench.start").joinpath("blanks", f"{name}.yaml").read_text("utf-8")


def _copy(name: str) -> str:
    """Without its worked examples, which would fail as soon as it became another contest."""
    if not (path := shipped().get(name)):
        raise error("missing-file", "there is no such contest", Place(name))
    return _WORKED_EXAMPLES.sub("", path.read_text("utf-8")).rstrip() + "\n"


def _example(file: str) -> Opened:
    """Any other files that it needs are copied to where none of the GM's own is in their way."""
    if not (path := examples().get(file)):
        raise error("missing-file", "there is no such example", Place(file))
    needed = {
        Path(each).resolve().relative_to(path.resolve().parent): Path(each).read_bytes()
        for each in needs(read_source(str(path)))
    }
    others = (Path(f"{path.stem}-{number}") for number in count(2))
    home = next(each for each in chain([folder.HERE], others) if _has_room(each, needed))
    missing = {home / name: data for name, data in needed.items() if not (home / name).exists()}
    for name, data in missing.items():
        try:
            name.parent.mkdir(parents=True, exist_ok=True)
        except OSError as fault:
            raise unwritable(name.as_posix(), fault) from None
        folder.write(folder.located(str(name), folder.RULES), data, "")
    copied = series(name.as_posix() for name in missing)
    notice = f"It needs {copied}, now copied to your files." if missing else ""
    name_of_copy = folder.unused((home / path.stem).as_posix(), ".yaml")
    return Opened(name_of_copy, path.read_text("utf-8"), notice=notice)


def _has_room(home: Path, needed: dict[Path, bytes]) -> bool:
    """Whether each file is there already, just as it is, or can be put there."""
    for name, data in needed.items():
        path = home / name
        if any(each.is_symlink() or each.is_file() for each in path.parents):
            return False
        if os.path.lexists(path) and not folder.holds(path.as_posix(), data):
            return False
    return True


def needs(*sources: Source, fence: Sandbox | None = None) -> Iterator[str]:
    """The other files that one file's readings build on, less those that are shipped."""
    for source in sources:
        contests = [contest_source(block, fence) for block in contest_blocks(source)]
        layers = (layer for each in (*contests, source) for layer in each.layers)
        for layer in layers:
            if layer is not source and layer.file not in shipped_files():
                yield layer.file
                yield from _other_contests(layer, fence)


def _other_contests(layer: Source, fence: Sandbox | None) -> Iterator[str]:
    """An add-on does not open without every file that it is `for`, even those not in use."""
    if layer.own and layer.own.top.entries["extends"].key.text == "for":
        yield from needs(*readings(layer.file, fence=fence), fence=fence)
