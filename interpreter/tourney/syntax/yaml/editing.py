"""Changes one thing in a rule file's text, and leaves every other character where it was.

    with_value("options:\\n  tilts: 3  # usual\\n", ["options", "tilts"], "5")
    gives      "options:\\n  tilts: 5  # usual\\n"

Each edit is made twice: to the text, and to the data parsed from it. If the edited text does not
parse to the edited data, or has lost a comment, `CannotEdit` is raised.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import yaml

from tourney.syntax.yaml.loaders import LOADER

KeyPath = Sequence[str | int]
"""Keys from the top of the file down. The last may be an index into a list."""


class CannotEdit(Exception):
    """The change would alter something else as well, or lose a comment."""


def value_at(text: str, path: KeyPath) -> Any:
    """As text, lists and dicts. None if it is not there, or the text is not YAML."""
    return value_in(_loaded(text), path)


def value_in(data: Any, path: KeyPath) -> Any:
    """The value at `path` in nested dicts and lists, or None if there is none."""
    for key in path:
        if isinstance(data, dict):
            data = data.get(key)
        elif isinstance(data, list) and isinstance(key, int) and 0 <= key < len(data):
            data = data[key]
        else:
            return None
    return data


def written(value: Any) -> str:
    """Text, or a list or dict of it, as YAML that is safe both inside brackets and outside."""
    if isinstance(value, list):
        return f"[{', '.join(map(written, value))}]"
    if isinstance(value, dict):
        return f"{{{', '.join(f'{written(k)}: {written(v)}' for k, v in value.items())}}}"
    alone = _loaded(f"[{value}]") == [value] and _loaded(f"{value}: {value}") == {value: value}
    # Some parsers take a question mark in brackets for the start of a key.
    if alone and "?" not in str(value):
        return str(value)
    return yaml.safe_dump([value], default_flow_style=True, allow_unicode=True, width=10**9)[1:-2]


def with_value(text: str, path: KeyPath, value: Any) -> str:
    """`text` is valid YAML. A `value` of None takes the key out."""
    if not text.endswith("\n"):
        text += "\n"
    holder = wanted = yaml.load(text, LOADER)
    if value is None and value_in(wanted, path) is None:
        return text
    for key, inner in pairwise(path):
        holder[key] = holder.get(key) or {}
        holder = holder[key]
        if not isinstance(holder, list if isinstance(inner, int) else dict):
            raise CannotEdit
    if value is None:
        del holder[path[-1]]
        return _checked(text, _drop(text, path), wanted)
    holder[path[-1]] = value
    return _checked(text, _put(text, yaml.compose(text, LOADER), path, written(value)), wanted)


def with_key(text: str, path: KeyPath, name: str) -> str:
    """Renames a key, which keeps its place."""
    wanted, node = yaml.load(text, LOADER), yaml.compose(text, LOADER)
    for each in path:
        key, node = _entry(node, each) or (None, None)
    holder = value_in(wanted, path[:-1])
    holder[name] = holder.pop(path[-1])
    assert key is not None
    edited = text[: key.start_mark.index] + written(name) + text[key.end_mark.index :]
    return _checked(text, edited, wanted)


def _checked(text: str, edited: str, wanted: Any) -> str:
    """`edited`, if it parses to `wanted` and keeps every comment of `text`."""
    if _pruned(_loaded(edited)) != _pruned(wanted) or _comments(text) - _comments(edited):
        raise CannotEdit
    return edited


def _comments(text: str) -> Counter[str]:
    scalars: list[Any] = [t for t in yaml.scan(text, LOADER) if isinstance(t, yaml.ScalarToken)]
    ends = [0, *(mark.index for s in scalars for mark in (s.start_mark, s.end_mark)), len(text)]
    between = (text[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True))
    return Counter(found.strip() for part in between for found in re.findall("#.*", part))


def _loaded(text: str) -> Any:
    try:
        return yaml.load(text, LOADER)
    except yaml.YAMLError:
        return None


def _pruned(data: Any) -> Any:
    """`data` without the keys that have nothing under them."""
    if not isinstance(data, dict):
        return data
    return {key: kept for key, value in data.items() if (kept := _pruned(value)) not in ("", {})}


def _entry(mapping: Any, key: str | int) -> tuple[Any, Any] | None:
    return next((pair for pair in mapping.value if pair[0].value == key), None)


def _end(node: Any) -> int:
    """Where a node's own text stops. A block's end mark would include the comments after it."""
    if isinstance(node, yaml.ScalarNode) or node.flow_style:
        end = int(node.end_mark.index)
        includes_newline = getattr(node, "style", "") in ("|", ">")
        return end - 1 if includes_newline else end
    return _end(node.value[-1][1] if isinstance(node, yaml.MappingNode) else node.value[-1])


def _put(text: str, mapping: Any, path: KeyPath, value: str) -> str:
    """`text` with `value`, which is YAML already, at `path` beneath the node `mapping`."""
    key, *rest = path
    if isinstance(key, int):
        item = mapping.value[key]
        return text[: item.start_mark.index] + value + text[_end(item) :]
    found = _entry(mapping, key)
    if found and rest and not isinstance(found[1], yaml.ScalarNode):
        return _put(text, found[1], rest, value)
    indent = " " * mapping.start_mark.column
    key = written(key)
    # Wrap the value in the keys that do not exist yet, from the innermost outward.
    for depth, inner in reversed(list(enumerate(map(written, rest), 1))):
        block = f"\n{indent}{'  ' * depth}{inner}: {value}"
        value = f"{{{inner}: {value}}}" if mapping.flow_style else block
    on_same_line = value[0] != "\n"
    gap = " " if on_same_line else ""
    if found:
        after = text.index(":", found[0].end_mark.index) + 1
        if on_same_line:
            start, end = after, max(_end(found[1]), after)
        else:
            start = end = text.index("\n", after)
        return f"{text[:start]}{gap}{value}{text[end:]}"
    if mapping.flow_style:
        at = mapping.start_mark.index + 1
        comma = ", " if mapping.value else ""
        return f"{text[:at]}{key}: {value}{comma}{text[at:]}"
    at = text.index("\n", _end(mapping))
    return f"{text[:at]}\n{indent}{key}:{gap}{value}{text[at:]}"


def _drop(text: str, path: KeyPath, only_if_empty: bool = False) -> str:
    """Removes a key, and then each key above it that has nothing left, not even a comment."""
    node: Any = yaml.compose(text, LOADER)
    for name in path:
        mapping, found = node, _entry(node, name)
        assert found is not None
        key, node = found
    start, end = key.start_mark.index, max(_end(node), text.index(":", key.end_mark.index) + 1)
    if only_if_empty and (node.value or re.match(r" *#|\s*\n +#", text[end:])):
        return text
    line_end = text.index("\n", end)
    if mapping.flow_style:
        text = text[:start] + re.sub(r"^ *,? *", "", text[end:])
    elif comment := text[end:line_end].strip():
        text = text[:start] + comment + text[line_end:]
    else:
        text = text[: start - key.start_mark.column] + text[line_end + 1 :]
    return _drop(text, path[:-1], only_if_empty=True) if path[1:] else text
