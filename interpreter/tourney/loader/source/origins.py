"""What a file's house rules have changed in the rules beneath them."""

import re
from collections import Counter, defaultdict
from functools import cache, lru_cache
from pathlib import PurePath

from tourney.loader.blocks import Block
from tourney.loader.expressions.scope import Scope
from tourney.loader.findings import Findings
from tourney.loader.sections.fields import read_options
from tourney.loader.source.files import Source
from tourney.loader.source.item_kinds import HOLDS, SHORTHAND, WITH_PARAMETERS, with_type
from tourney.loader.steps.procedures import plain_name
from tourney.model.origins import Origin, Outline, amendments
from tourney.model.values import show
from tourney.spelling import series
from tourney.syntax.yaml import tree

_SETTINGS = ("challenge", "seats", "teams", "winner", "survivor", "place_points")
_INNER = ("steps", "first")
_WORDS = ("about", "explain")


def origin(source: Source) -> Origin:
    if source.origin:
        return source.origin
    root = source
    while root.parent:
        root = root.parent
    file = PurePath(source.file).name
    if source.add_ons:
        file += f", with {series(PurePath(name).name for name in source.add_ons)}"
    elif source.parts:
        file = series(PurePath(part.file).name for part in source.parts)
    if root is source:
        return Origin(file, _title(source))
    changed = tuple(amendments(outline(root.top), outline(source.top)))
    authors = _authors(source) if source.is_mixed else {}
    return Origin(file, _title(source), _title(root), _options(root), changed, authors)


def _authors(source: Source) -> dict[tuple[str, str], str]:
    """A step is credited to all that changed it, and an option to those that gave its value."""
    known = cache(lambda each: (outline(each.top), _options(each)))
    names = Counter(PurePath(layer.file).name for layer in source.layers)
    files: dict[tuple[str, str], set[str]] = defaultdict(set)
    final = known(source)[1]
    for layer in (layer for layer in source.layers if layer.parent):
        name = PurePath(layer.file).name
        name = name if names[name] == 1 else PurePath(*PurePath(layer.file).parts[-2:]).as_posix()
        (before, old), (after, new) = known(layer.parent), known(layer)
        for _, *part in amendments(before, after):
            files[part[0], part[1]].add(name)
        for option in old | new:
            is_changed = old.get(option) != new.get(option)
            # A file that settles a clash may take the value that the mix has for now.
            settles = layer.parent and layer.parent.clashes and option in layer.touched
            if settles:
                files["option", option].clear()
            if (is_changed or settles) and new.get(option) == final.get(option):
                files["option", option].add(name)
    return {part: series(sorted(some)) for part, some in files.items() if some}


def _title(source: Source) -> str:
    top, parent = source.top, source.parent
    # The name that is made up for a house rule with none has the file's own key as its key.
    if not parent or "name" not in top or top.entries["name"].key is not top.key:
        return top.text("name") or top.name
    same = _options(source) == _options(parent)
    if same and not any(amendments(outline(parent.top), outline(top))):
        return _title(parent)
    return f"{_title(parent)} ({top.name})"


def _options(source: Source) -> dict[str, str]:
    return dict(pair for line in source.top.lines("options") for pair in _option(line))


@lru_cache(maxsize=256)
def _option(line: tree.KeyValue) -> tuple[tuple[str, str], ...]:
    """Its name and value, unless it is faulty. The files of a mix share most of their lines."""
    section = tree.KeyValue(line.key, tree.Mapping({line.key.text: line}, line.key.place))
    settings = read_options(Block(line.key, {"options": section}), {}, Scope(Findings()))[1]
    return tuple((name, show(value)) for name, value in settings.items())


def outline(top: Block) -> Outline:
    """The settings of each named part of a file, by its kind and name."""
    found = {("rule", key): _normalized(top.entries[key].value) for key in _SETTINGS if key in top}
    for section, kind in HOLDS["file"].items():
        for line in top.lines(section) if kind != "option" else ():
            found.update(_parts(kind, line, section))
    return found


@lru_cache(maxsize=1024)
def _parts(kind: str, line: tree.KeyValue, within: str) -> Outline:
    """The outline of one part, and of the steps inside it."""
    block = Block.of(line, SHORTHAND.get(kind, ""))
    inner = _INNER if kind in ("step", "procedure") else ()
    entries = with_type(block) if kind == "column" else block.entries
    own = {key: _normalized(e.value) for key, e in entries.items() if key not in (*inner, *_WORDS)}
    name = plain_name(block.name) if kind in WITH_PARAMETERS else block.name
    if name != block.name:
        own["parameters"] = re.findall(r"\w+", block.name)[1:]
    if kind == "step":
        # A step that leaves a loop is changed by that, even if it keeps its place in the order.
        own["within"] = within
    found: dict[tuple[str, str], object] = {(kind, name): own}
    for step in (step for key in inner for step in block.lines(key)):
        found.update(_parts("step", step, name))
    return found


def _normalized(node: tree.Node) -> object:
    """Plain data for comparing, in which `a`, `[a]` and `{pick: a}` are all equal."""
    if isinstance(node, tree.Scalar):
        return " ".join(node.text.split())
    if isinstance(node, tree.Sequence):
        items = list(map(_normalized, node.items))
        return items[0] if len(items) == 1 else items
    lines = {
        key: _normalized(entry.value) for key, entry in node.entries.items() if key not in _WORDS
    }
    return lines["pick"] if [*lines] == ["pick"] else lines
