"""Checks a rule file against its JSON Schema, and words the errors for a GM.

    bout:
      swing: {rol: d20}        'swing' has no setting called 'rol'; did you mean 'roll'?

Each error is also repaired in the tree: a misspelt key is renamed, and any other faulty part is
removed. The loader can then go on, and report the file's other problems in the same run.
"""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import takewhile
from typing import Any, NamedTuple

from jsonschema import Draft7Validator, ValidationError
from referencing import Registry

from tourney.problems import Problem
from tourney.spelling import closest, suggest
from tourney.syntax.yaml.slips import colon_for_equals
from tourney.syntax.yaml.tree import KeyValue, Mapping, Node, Scalar, Sequence

Path = tuple[str | int, ...]

_IN_A_STEP = {
    **dict.fromkeys(("if", "condition"), "did you mean 'when'?"),
    **dict.fromkeys(("keep", "drop"), "say it after the dice, as in 4d6kh3 or 4d6dl1"),
    **dict.fromkeys(("explode", "exploding"), "put ! after the dice, as in 2d6!"),
    **dict.fromkeys(
        ("draw", "tie", "stop"), "to stop the bout and let 'winner' decide, use  end: bout"
    ),
    "else": "for the value of a skipped roll or choice, use 'otherwise'"
    "\nto do one thing or else another, make them two cases under 'first'",
}
"""Keys that people expect a step to have, each with a hint on what to write instead."""


@dataclass(frozen=True)
class Shaped:
    """A tree that has been repaired to fit the schema, and the problems that it had."""

    root: Mapping
    problems: tuple[Problem, ...]
    dropped: frozenset[str]
    """The words in the parts that were removed, so that they are not reported as missing too."""


class _Repair(NamedTuple):
    """A part of the file that breaks the schema, and what is done about it."""

    path: Path
    problem: Problem
    new_key: str | None
    """The key that was probably meant. If it is None, the part is removed."""


@cache
def _validator() -> Draft7Validator:
    text = files("tourney.schemas").joinpath("rules.schema.json").read_text(encoding="utf-8")
    return Draft7Validator(json.loads(text), registry=Registry())


def shape(root: Mapping) -> Shaped:
    problems: list[Problem] = []
    dropped: set[str] = set()
    # Once a misspelt key is corrected, the next pass checks its value.
    while faults := _schema_errors(root):
        new_keys: dict[Path, str | None] = {}
        for fault in faults:
            for path, problem, meant in _explain(root, fault):
                problems.append(problem)
                new_keys[path] = meant
                if meant is None:
                    dropped |= set(re.findall(r"\w+", f"{path} {as_plain(_at(root, path))}"))
                    dropped.update(problem.subjects)
        repaired = _repaired(root, (), new_keys)
        assert isinstance(repaired, Mapping)
        root = repaired
    return Shaped(root, tuple(problems), frozenset(dropped))


def _schema_errors(root: Mapping) -> list[ValidationError]:
    """All but missing keys, which the loader reports with an example."""
    found = _validator().iter_errors(as_plain(root))
    return [fault for fault in found if fault.validator != "required"]


def as_plain(node: Node) -> Any:
    match node:
        case Mapping():
            return {key: as_plain(entry.value) for key, entry in node.entries.items()}
        case Sequence():
            return [as_plain(item) for item in node.items]
    return node.text if node.text or node.quoted else None


def _at(node: Node, path: Path) -> Node:
    for part in path:
        assert not isinstance(node, Scalar)
        node = (
            node.items[int(part)] if isinstance(node, Sequence) else node.entries[str(part)].value
        )
    return node


def _repaired(node: Node, path: Path, new_keys: dict[Path, str | None]) -> Node:
    """`node`, with the part at each path in `new_keys` renamed, or removed if that gives None."""
    if isinstance(node, Sequence):
        items = [(item, (*path, at)) for at, item in enumerate(node.items)]
        kept = (_repaired(item, at, new_keys) for item, at in items if at not in new_keys)
        return Sequence(tuple(kept), node.place)
    if isinstance(node, Mapping):
        entries = {
            name: KeyValue(replace(key, text=name), _repaired(value, (*path, key.text), new_keys))
            for key, value in node.entries.values()
            if (name := new_keys.get((*path, key.text), key.text)) is not None
        }
        return Mapping(entries, node.place)
    return node


def _explain(root: Mapping, fault: ValidationError) -> Iterator[_Repair]:
    path, schema = tuple(fault.absolute_path), fault.schema
    assert isinstance(schema, dict)
    if fault.validator == "additionalProperties":
        yield from _unknown_keys(root, path, schema)
        return
    node = _at(root, path)
    problem = _wrong_shape(_owner(path), node, schema, in_list=isinstance(path[-1], int))
    if isinstance(node, Scalar) and (above := _owner_above(_at(root, path[:-1]), path, schema)):
        problem = replace(problem, hint=_indent(str(path[-1]), above))
    yield _Repair(path, problem, None)


def _owner(path: Path) -> str:
    """What a message calls the part at `path`."""
    return next((f"'{part}'" for part in reversed(path) if isinstance(part, str)), "a rule file")


def _unknown_keys(root: Mapping, path: Path, schema: dict[str, Any]) -> Iterator[_Repair]:
    """A repair for each key of the mapping at `path` that `schema` does not allow."""
    node, allowed = _at(root, path), schema["properties"]
    assert isinstance(node, Mapping)
    unused = [name for name in allowed if name not in node]
    # The section just above, such as `options`. An unknown key may be one of its lines, unindented.
    section = None
    for entry in node.entries.values():
        key = entry.key
        if key.text in allowed:
            section = entry if _holds_names(allowed[key.text]) else None
            continue
        hint, meant = _guess_key(root, entry, unused, schema)
        if section and section.key.place.column == key.place.column:
            hint, meant = _with_indent_hint(key.text, section, hint, meant)
        if meant:
            section = None
            unused.remove(meant)
        message = f"{_owner(path)} has no setting called '{key.text}'"
        subjects = (section.key.text,) if section and _is_empty(section.value) else ()
        problem = Problem("unknown-key", message, key.place, hint, subjects=subjects)
        yield _Repair((*path, key.text), problem, meant)


def _guess_key(
    root: Mapping, entry: KeyValue, unused: list[str], schema: dict[str, Any]
) -> tuple[str, str | None]:
    """The hint for an unknown key, and the `unused` key that it is a misspelling of, if any."""
    key, allowed = entry.key.text, schema["properties"]
    in_step, in_stage = "roll" in allowed, {"format", "options"} <= allowed.keys()
    if in_step and key in _IN_A_STEP:
        return _IN_A_STEP[key], None
    meant = closest(key, unused)
    hint = suggest(key, unused) if meant else _misplaced_key_hint(key, entry.value, schema)
    if in_stage:
        move = f"move it under the stage's 'options:', as in  options: {{{key}: …}}"
        options = root.get("options")
        if isinstance(options, Mapping) and key in options:
            return f"it is an option: {move}", None
        if "extends" in root and not meant:
            return f"if it is an option, {move}\nif not, {hint}", None
    return hint, meant


def _with_indent_hint(
    key: str, section: KeyValue, hint: str, meant: str | None
) -> tuple[str, str | None]:
    """Revises the result of `_guess_key`, for a key that lines up with the section above it."""
    indent = _indent(key, section.key.text)
    if _is_empty(section.value):
        return (f"{indent}\nif not, {hint}" if meant else indent), None
    if meant:
        return hint, meant
    return f"{indent}\nif not, {hint}", None


def _holds_names(setting: dict[str, Any]) -> bool:
    """Whether the keys beneath a setting are chosen by the writer, as those of `options` are."""
    for part in (setting, *setting.get("allOf", ())):
        if name := part.get("$ref", "").rpartition("/")[2]:
            return _holds_names(_validator().schema["definitions"][name])  # type: ignore[index]
    return isinstance(setting.get("additionalProperties"), dict)


def _owner_above(parent: Node, path: Path, schema: dict[str, Any]) -> str:
    """The key above `path` that it should probably be indented under, or an empty string."""
    entries = list(parent.entries.values()) if isinstance(parent, Mapping) else []
    above = takewhile(lambda entry: entry.key.text != path[-1], entries)
    owners = [e for e in above if _is_empty(e.value) or isinstance(e.value, Mapping)]
    if "object" not in schema["type"] or not owners or len(path) < 2:
        return ""
    fits = _is_empty(owners[-1].value) or path[-1] in schema.get("properties", ())
    return owners[-1].key.text if fits else ""


def _is_empty(node: Node) -> bool:
    return as_plain(node) is None


def _indent(key: str, owner: str) -> str:
    return f"if '{key}' belongs under '{owner}', indent it further than '{owner}'"


def _misplaced_key_hint(key: str, value: Node, schema: dict[str, Any]) -> str:
    """The hint for an unknown key that is not a misspelling of an allowed one."""
    definitions = _validator().schema["definitions"]  # type: ignore[index]
    known, of_step = schema["properties"], definitions["step"]["properties"]
    if "roll" in known and key in of_step:
        return "a case holds no steps or loops: make it a step of its own, with a 'when'"
    if "roll" in known and isinstance(value, Mapping) and set(value.entries) <= set(of_step):
        return f"if '{key}' is a step, put it under 'steps:'; if it is a case, under 'first:'"
    if key in of_step and "bout" in known:
        return "it belongs to a step: indent it under that step's name"
    names = [name for name in known if name not in ("before", "after", "remove")]
    return f"its settings are {', '.join(names)}"


def _wrong_shape(owner: str, node: Node, schema: dict[str, Any], in_list: bool) -> Problem:
    allowed = schema["type"]
    shapes = {"string": "one value", "array": "a [list]", "object": "named lines beneath it"}
    wanted = " or ".join(words for kind, words in shapes.items() if kind in allowed)
    found = {Scalar: "one value", Sequence: "a list", Mapping: "named lines"}[type(node)]
    subject = f"each item of {owner}" if in_list else owner
    hint = schema.get("description", "")
    if owner == "'remove'":
        hint = "put it under the name of what is to go, as in  its_name: {remove: yes}"
    elif (
        isinstance(node, Scalar) and "object" in allowed and (colon := colon_for_equals(node.text))
    ):
        hint = f"{colon}  on a line of its own, indented beneath {owner}"
    elif isinstance(node, Sequence) and "object" in allowed:
        hint = "take out the dashes or brackets, and start each line with a name and a colon"
    elif isinstance(node, Mapping) and next(iter(node.entries), "") == "remove":
        hint = f"to delete it, write  remove: {owner[1:-1]}  in its place"
    elif isinstance(node, Mapping):
        hint = "if it is all one text, put it in quotes; if not, check how far it is indented"
    return Problem("wrong-shape", f"{subject} takes {wanted}, but has {found}", node.place, hint)
