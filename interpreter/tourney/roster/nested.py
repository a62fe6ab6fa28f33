"""YAML and JSON rosters as records."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tourney.model.entrants import UNKNOWN, check_count
from tourney.problems import Problem, TourneyError, error
from tourney.roster.headings import Headings
from tourney.roster.records import Cell, Record
from tourney.spelling import fold
from tourney.syntax.yaml.tree import Mapping, Node, Scalar, Sequence

_SHAPE = "start each entrant with a line like '- name: Alys', and line its columns up under 'name'"
_DASHLESS = ("duplicate-key", "bad-indent", "bad-yaml")
_SURROGATE_PAIR = re.compile(r"\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2}", re.IGNORECASE)

_ONLY_IN_JSON = re.compile("[\x7f-\x9f\u2028\u2029\ufffe\uffff]")


def json_as_yaml(data: bytes) -> bytes:
    """JSON is YAML, except for surrogate pairs, and characters that only YAML needs escaped."""
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeDecodeError:
        return data  # The YAML reader says where.
    text = _SURROGATE_PAIR.sub(lambda pair: json.loads(f'"{pair[0]}"'), text)
    return _ONLY_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode()


@contextmanager
def hinting_at_dashes(headings: Headings) -> Iterator[None]:
    """A YAML error on an entrant's `name:` line gets a hint about the missing dash."""

    def hinted(problem: Problem) -> Problem:
        line = problem.place.quote.strip()
        heading = re.match(r"([\w ]+):", line)
        if not (heading and headings.column(heading[1]) == "name" and problem.code in _DASHLESS):
            return problem
        hint = f"each entrant starts with a dash, in line with the others' dashes: - {line}"
        return replace(problem, hint=hint)

    try:
        yield
    except TourneyError as refusal:
        raise TourneyError(*map(hinted, refusal.problems)) from None


def nested_records(root: Node, headings: Headings) -> tuple[list[Record], list[Problem]]:
    listed: list[tuple[Scalar | None, Node]]
    match _unwrapped(root):
        case Sequence(items):
            listed = [_item(item, headings) for item in items]
        case Mapping() as alone if _is_one_entrant(alone, headings):
            listed = [(None, alone)]
        case Mapping(entries):
            listed = list(entries.values())
        case other:
            raise error("bad-roster", "this is not a list of entrants", other.place, _SHAPE)
    check_count(len(listed), root.place.file)
    records, problems = [], []
    for name, node in listed:
        place = (name or node).place
        if isinstance(node, Mapping):
            entries = node.entries
        elif name and ":" in name.text and headings.column(name.text.partition(":")[0]):
            heading, _, value = name.text.partition(":")
            message = f"there is no ordinary space after '{heading}:', so this is read as a name"
            hint = f"write {heading}: {value.strip()}"
            problems.append(Problem("missing-space", message, place, hint))
            continue
        elif name and (node is name or _is_empty(node)):
            entries = {}
        else:
            message = "an entrant is a name, or a name with columns under it, and this is neither"
            problems.append(Problem("bad-roster", message, place, _SHAPE))
            continue
        keys = {Cell(key.text, key.place): value for key, value in entries.values()}
        matched = headings.match(keys)
        cells = headings.cells(matched, {key: _cell(value) for key, value in keys.items()})
        cells = _buried(keys, headings) | cells
        if name:
            cells.setdefault("name", Cell(name.text, name.place))
        records.append(Record(cells, place, f"line {place.line}"))
    return records, problems


def _buried(entries: dict[Cell, Node], headings: Headings) -> dict[str, Cell]:
    """A figure under a key that is no column, as in `stats: {strength: 16}`, is not known."""
    found = {}
    for key, value in entries.items():
        if headings.column(key.text) or headings.setting(key.text):
            continue
        for label in _labels(value):
            if (column := headings.setting(label)) in headings.figures:
                reason = f"it seems to be under '{key.text}', which is not read"
                found[column] = Cell(UNKNOWN, key.place, unknown=reason)
    return found


def _labels(node: Node) -> Iterator[str]:
    """What the values inside `node` are called: by their keys, or as in `{name: ac, is: 15}`."""
    if isinstance(node, Sequence):
        for item in node.items:
            yield from _labels(item)
    elif isinstance(node, Mapping):
        for key, value in node.entries.values():
            yield value.text if key.text == "name" and isinstance(value, Scalar) else key.text
            yield from _labels(value)


def _unwrapped(root: Node) -> Node:
    if not isinstance(root, Mapping):
        return root
    for key, value in root.entries.values():
        if fold(key.text) == "entrants":
            if other := next((each for each, _ in root.entries.values() if each is not key), None):
                message = f"'{other.text}' stands beside '{key.text}', where nothing else is read"
                hint = f"indent it under '{key.text}', or put # before it to keep it as a note"
                raise error("bad-roster", message, other.place, hint)
            return Sequence((), key.place) if _is_empty(value) else value
    return root


def _is_one_entrant(node: Mapping, headings: Headings) -> bool:
    """Whether its keys are columns, and not the names of entrants."""
    return any(
        headings.column(key.text) == "name" and isinstance(value, Scalar) and not _is_empty(value)
        for key, value in node.entries.values()
    )


def _item(item: Node, headings: Headings) -> tuple[Scalar | None, Node]:
    """A list item's name, if it is given outside the columns, and the node with the columns."""
    if isinstance(item, Scalar):
        return (None if _is_empty(item) else item), item
    if isinstance(item, Mapping) and len(item.entries) == 1:
        only = next(iter(item.entries.values()))
        if not headings.column(only.key.text):
            return only
    return None, item


def _is_empty(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.quoted and node.text in ("", "~", "null")


def _cell(node: Node) -> Cell:
    if isinstance(node, Scalar):
        return Cell("" if _is_empty(node) else node.text, node.place)
    if isinstance(node, Sequence):
        items = [_cell(item) for item in node.items if isinstance(item, Scalar)]
        if len(items) == len(node.items):
            return Cell("\n".join(item.text for item in items), node.place, is_list=True)
    fault = "holds further entries, where a value is due", "write the value itself after the colon"
    return Cell("", node.place, fault=fault)
