"""The contests and examples that the first screen offers, each described by its own rule file."""

from functools import cache
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.festivals import contest_blocks, is_festival
from tourney.loader.shipped import shipped
from tourney.loader.source.files import Source, read_source
from tourney.spelling import counted


class Exhibit(NamedTuple):
    how: str
    """With `file`, what to give to `opening.opened`."""
    file: str
    name: str
    about: str
    kind: str


def examples() -> dict[str, Path]:
    return {path.name: path for path in sorted(Path(str(files("tourney.examples"))).glob("*.yaml"))}


@cache
def gallery() -> list[Exhibit]:
    """The shipped contests in their order, then the examples, with the house rules last."""
    contests = [_exhibit("house rule", name, path) for name, path in shipped().items()]
    others = [_exhibit("example", name, path) for name, path in examples().items()]
    return contests + sorted(others, key=lambda each: not each.about)


def _exhibit(how: str, file: str, path: Path) -> Exhibit:
    source = read_source(str(path))
    about = " ".join((source.own or source).top.text("about").split())
    return Exhibit(how, file, source.top.text("name"), about, _kind(source))


def _kind(source: Source) -> str:
    if source.parent:
        return f"A house rule for {source.layers[0].top.text('name')}"
    if is_festival(source):
        return f"A festival of {counted(len(contest_blocks(source)), 'contest')}"
    formats = (stage.text("format") for stage in source.top.blocks("tournament", "format"))
    return " · ".join(filter(None, [_who_meets(source.top), ", then ".join(formats)]))


def _who_meets(top: Block) -> str:
    seats = top.text("seats") or "2"
    if top.flag("challenge"):
        return f"A party of {seats}, together"
    if "teams" in top:
        return "Teams"
    return "One against one" if seats == "2" else f"{seats} at once"
