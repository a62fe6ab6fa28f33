"""What a file's house rules have changed in the rules beneath them."""

from collections.abc import Iterator
from pathlib import PurePath

from tourney.loader.blocks import Block
from tourney.loader.expressions.scope import Scope
from tourney.loader.findings import Findings
from tourney.loader.sections.fields import read_options
from tourney.loader.source.files import Source
from tourney.loader.source.merge import HOLDS, SHORTHAND, with_type
from tourney.model.origins import Origin, Outline, amendments
from tourney.model.values import show
from tourney.syntax.yaml import tree

_SETTINGS = ("seats", "teams", "winner", "survivor", "place_points")
_INNER = ("steps", "first")
_WORDS = ("about", "explain")


def origin(source: Source) -> Origin:
    if source.origin:
        return source.origin
    root = source
    while root.parent:
        root = root.parent
    file = PurePath(source.file).name
    if root is source:
        return Origin(file, _title(source))
    changed = tuple(amendments(outline(root.top), outline(source.top)))
    return Origin(file, _title(source), _title(root), _options(root), changed)


def _title(source: Source) -> str:
    top, parent = source.top, source.parent
    # A house rule that has no name is given one, at the place of the file itself.
    if not parent or "name" not in top or top.entries["name"].key is not top.key:
        return top.text("name") or top.name
    same = _options(source) == _options(parent)
    if same and not any(amendments(outline(parent.top), outline(top))):
        return _title(parent)
    return f"{_title(parent)} ({top.name})"


def _options(source: Source) -> dict[str, str]:
    settings = read_options(source.top, {}, Scope(Findings()))[1]
    return {name: show(value) for name, value in settings.items()}


def outline(top: Block) -> Outline:
    found = {("rule", key): _said(top.entries[key].value) for key in _SETTINGS if key in top}
    for section, kind in HOLDS["file"].items():
        if kind != "option":
            found |= dict(_parts(kind, top.blocks(section, SHORTHAND.get(kind, ""))))
    return found


def _parts(kind: str, blocks: list[Block]) -> Iterator[tuple[tuple[str, str], object]]:
    inner = _INNER if kind == "step" else ()
    for block in blocks:
        entries = with_type(block) if kind == "column" else block.entries
        own = {key: _said(e.value) for key, e in entries.items() if key not in (*inner, *_WORDS)}
        yield (kind, block.name), own
        for key in inner:
            yield from _parts(kind, block.blocks(key))


def _said(node: tree.Node) -> object:
    """The same for two ways of writing one thing, as with `a`, `[a]` and `{pick: a}`."""
    if isinstance(node, tree.Scalar):
        return " ".join(node.text.split())
    if isinstance(node, tree.Sequence):
        items = list(map(_said, node.items))
        return items[0] if len(items) == 1 else items
    lines = {key: _said(entry.value) for key, entry in node.entries.items() if key not in _WORDS}
    return lines["pick"] if [*lines] == ["pick"] else lines
