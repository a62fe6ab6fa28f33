"""What may be typed next in a rule file: the schema's keys, and the names in scope.

    bout:
      tilt:
        rep|        offers `repeat: `, a key that the schema allows at the path bout, tilt
        when: po|   offers `points`, a name that is in scope there, as the builder would

A file that is being typed is seldom valid, so the path is found from the indentation alone.
"""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple

from tourney.loader.shipped import shipped_files
from tourney.loader.source.files import named_source
from tourney.loader.step_paths import SECTIONS
from tourney.problems import Place, TourneyError
from tourney.syntax.yaml.editing import value_at, value_in
from tourney.syntax.yaml.schema import as_plain
from tourney.syntax.yaml.tree import Scalar
from tourney.workbench import folder
from tourney.workbench.drafts import Draft

_MOST = 8
_KEY = re.compile(r"( *)(?:- +)?([^\s#:{\[][^#:{\[]*): *(?:#.*)?")
_ORDERS = ("from ", "reverse of ", "same as ")


class Offer(NamedTuple):
    word: str
    about: str = ""


@cache
def _schema() -> Any:
    return json.loads(files("tourney.schemas").joinpath("rules.schema.json").read_bytes())


def offers(name: str, before: str, after: str) -> tuple[str, list[Offer]]:
    """The part of a word that stands before the cursor, and each whole word that it may start."""
    above, _, line = before.rpartition("\n")
    start, typed = re.split(r"(\w*)$", line)[:2]
    path, rest = _path(above, len(line) - len(line.lstrip())), after.partition("\n")[2]
    if not typed or typed[0].isdigit() or re.search(r"(^|\s)#", line) or re.match(r"\w", after):
        return typed, []
    # The line being typed is left out. If the rest is still not YAML, the lines above it may be.
    own = value_at(f"{above}\n{rest}", []) or value_at(above, [])
    base = _beneath(name, before + after)
    # Within brackets, the keys that were opened on this line come after those above it.
    inner = re.sub(r"[\w ]+: *\{[^{}]*\}", "", start)
    path += re.findall(r"(\w+): *\{", inner)
    item = re.split("[{,]", inner)[-1] if "{" in re.sub(r"\$\{", "", inner) else inner
    draft = _readable(name, (before + after, f"{above}\n{rest}", above))
    if setting := re.match(r" *([\w.]+): ", item):
        path = [*path, setting[1]]
        found = [
            *_values(path, start, own, base),
            *(_in_scope(draft, path, start) if draft else ()),
        ]
    else:
        found = list(_keys(path, own, base))
        if draft and (path[-1:] in (["set"], ["add"]) or path[-2:-1] == ["tactics"]):
            found += (Offer(f"{word}: ", about) for word, about in _in_scope(draft, path, start))
    fitting = {o.word: o for o in found if o.word.startswith(typed) and o.word != typed}
    return typed, list(fitting.values())[:_MOST]


def _path(above: str, indent: int) -> list[str]:
    """The keys, outermost first, that enclose a line with this indentation."""
    path: list[str] = []
    for line in reversed(above.split("\n")):
        if (found := _KEY.fullmatch(line)) and len(found[1]) < indent:
            path, indent = [found[2].strip(), *path], len(found[1])
    return path


def _beneath(name: str, text: str) -> Any:
    """The rules that `text` extends, as plain data. None if they cannot be read."""
    with suppress(TourneyError):
        if found := re.search(r"(?m)^(extends|for):.*(\n *- .*)*", text):
            named = value_at(found[0], [found[1]])
            names = named if isinstance(named, list) else [named]
            listed = [Scalar(str(each), Place(name)) for each in names]
            top = named_source(listed[:1] if found[1] == "for" else listed, "", folder.FENCE).top
            return {key: as_plain(entry.value) for key, entry in top.entries.items()}
    return None


def _part(path: list[str]) -> Any:
    """The part of the schema that describes what is at `path`."""
    part = _schema()
    for key in path:
        part = _resolved(part.get("properties", {}).get(key) or part.get("additionalProperties"))
    return part


def _resolved(part: Any) -> Any:
    if not isinstance(part, dict):
        return {}
    if "$ref" not in part:
        return part
    name = part["$ref"].rpartition("/")[2]
    return _schema()["definitions"][name] | part


def _steps(document: Any, above: tuple[str, ...] = ()) -> Iterator[list[str]]:
    """The path of each step and case."""
    for key in ("steps", "first") if above else (*SECTIONS, "procedures"):
        items = value_in(document, [*above, key])
        for name in items if isinstance(items, dict) else ():
            if key != "procedures" and name != "remove":
                yield [*above, key, name]
            yield from _steps(document, (*above, key, name))


def _long_form(path: list[str], base: Any) -> list[str]:
    """Where `base` has what a house rule reaches at `path`, by a step's name alone."""
    if path[1:] and path[0] in SECTIONS:
        for step in (step for step in _steps(base) if step[-1] == path[1]):
            return step + path[2:]
    return path


def _keys(path: list[str], own: Any, base: Any) -> Iterator[Offer]:
    there, inherited = value_in(own, path), value_in(base, _long_form(path, base))
    given, settings = there if isinstance(there, dict) else {}, _part(path).get("properties", {})
    for key in inherited if isinstance(inherited, dict) else ():
        if key not in given and key not in settings:
            yield Offer(f"{key}: ", str(value_in(inherited, [key, "about"]) or ""))
    if len(path) == 1 and path[0] in SECTIONS:
        steps = (step for step in _steps(base) if path[0] in ("bout", step[0]))
        for step in (step for step in steps if step[-1] not in given):
            yield Offer(f"{step[-1]}: ", str(value_in(base, [*step, "about"]) or "A step"))
    for key, part in settings.items():
        if key not in given:
            yield Offer(f"{key}: ", _resolved(part).get("description", ""))


def _values(path: list[str], start: str, own: Any, base: Any) -> Iterator[Offer]:
    """The words that no scope settles."""
    if path[-1] in ("extends", "for", "rules"):
        yield from map(Offer, (*shipped_files(), *folder.listing()[0]))
    elif path[-1] in ("before", "after") and path[0] in (*SECTIONS, "procedures"):
        names = (step[-1] for document in (own, base) for step in _steps(document))
        yield from (Offer(name, "A step") for name in names if name != path[-2])
    elif start.endswith(": "):
        yield from map(Offer, map(str, _part(path).get("examples", ())))
        yield from map(Offer, _ORDERS if path[-1] == "turns" else ())


def _readable(name: str, texts: Iterable[str]) -> Draft | None:
    for text in texts:
        with suppress(TourneyError):
            draft = Draft(name, text)
            if draft.source.top.entries:
                return draft
    return None


def _in_scope(draft: Draft, path: list[str], start: str) -> Iterator[Offer]:
    """What the builder would offer for this field, less what is typed ahead of the last word."""
    from tourney.workbench.builder.picking.names import in_scope

    rules = {key: as_plain(entry.value) for key, entry in draft.source.top.entries.items()}
    path = _long_form(path, rules)
    picks = [pick for group in in_scope(draft, path) for pick in group.picks]
    if any(pick.text.startswith("$") for pick in picks):
        if not re.search(r"\$(\{[^}]*|[\w.]*)$", start):
            return
        picks = [p._replace(text=p.text[1:]) for p in picks if not p.text.startswith("${")]
    owner = re.split(r"([\w.]*)$", start)[1]
    # A crowd's values are not listed one by one: they are the same as one's own.
    theirs = [p._replace(text=p.text[len(owner) :]) for p in picks if p.text.startswith(owner)]
    for _, text, about in theirs or picks:
        if re.fullmatch(r"[\w ]+(\(\))?", text):
            yield Offer(text.removesuffix(")"), about)
