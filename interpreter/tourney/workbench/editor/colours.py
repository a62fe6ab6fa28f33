"""The colours of a rule file's text, from its own YAML tokens.

    roll: d20  # to hit        [("key", 0, 4), ("mark", 4, 5), ("comment", 11, 19)]

A key of the language is a "key", and one of the GM's own a "name". Values have the text's colour.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

import yaml

from tourney.workbench.builder.keys import SchemaKey, rule_file

Span = tuple[str, int, int]
_OPENERS = (yaml.BlockMappingStartToken, yaml.FlowMappingStartToken)
_LISTS = (yaml.BlockSequenceStartToken, yaml.FlowSequenceStartToken)
_CLOSERS = (yaml.BlockEndToken, yaml.FlowMappingEndToken, yaml.FlowSequenceEndToken)
_COMMENT = re.compile("#.*")


def colours(text: str) -> list[list[Span]]:
    """The spans in each line. What follows a fault in the YAML has none."""
    lines: list[list[Span]] = [[] for _ in text.split("\n")]
    line = start = 0
    for kind, low, high in _spans(text):
        while 0 <= (end := text.find("\n", start)) < low:
            line, start = line + 1, end + 1
        lines[line].append((kind, low - start, (min(high, end) if end >= 0 else high) - start))
    return lines


def _spans(text: str) -> Iterator[Span]:
    owners: list[SchemaKey | None] = []
    latest: SchemaKey | None = rule_file()
    done, is_key = 0, False
    with suppress(yaml.YAMLError):
        for token in yaml.scan(text, yaml.BaseLoader):
            assert token.start_mark
            assert token.end_mark
            low, high = token.start_mark.index, token.end_mark.index
            yield from (("comment", *each.span()) for each in _COMMENT.finditer(text, done, low))
            done = max(done, high)
            if isinstance(token, (*_OPENERS, *_LISTS)):
                owners.append(latest)
            elif isinstance(token, _CLOSERS) and owners:
                owners.pop()
            if not isinstance(token, yaml.ScalarToken):
                yield from [("mark", low, high)] if high > low else []
            elif is_key:
                owner = owners[-1] if owners else None
                latest = owner and (owner.settings.get(token.value) or owner.member)
                is_of_language = owner and token.value in owner.schema.get("properties", ())
                yield "key" if is_of_language else "name", low, high
            is_key = isinstance(token, yaml.KeyToken)
