"""Builds the tree of `tree.py` from PyYAML's events, and enforces the limits on size and depth.

    tilts: 3    gives    Mapping({"tilts": KeyValue(Scalar("tilts"), Scalar("3"))})

Each node has its line and column, and "3" stays text. On the way, `slips.py` looks for text that
is valid YAML but not what was meant. If the parser fails, `errors.py` says why.
"""

import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

import yaml

from tourney import limits
from tourney.problems import Place, Problem, TourneyError, error, warning
from tourney.spelling import plural, series
from tourney.syntax.yaml import errors, slips
from tourney.syntax.yaml.loaders import LOADER
from tourney.syntax.yaml.quoting import needs_quotes
from tourney.syntax.yaml.text import FileText
from tourney.syntax.yaml.tree import KeyValue, Mapping, Node, Scalar, Sequence

_ANCHOR = re.compile(r"&[\w-]+(?:\s|#.*)*")


class YamlFile(NamedTuple):
    root: Node
    warnings: tuple[Problem, ...]


class _Anchored(NamedTuple):
    """A node marked with `&name`, and the size and depth that each `*name` copy adds."""

    node: Node
    size: int
    height: int


def build(source: FileText, limit: int) -> YamlFile:
    """`limit` bounds the size with every alias written out."""
    builder = _Builder(source, limit)
    try:
        root = builder.document()
    except (yaml.YAMLError, ValueError, OverflowError) as fault:
        # The parser's error is usually caused by a slip that has been reported already.
        if not builder.slips:
            builder.report(errors.explain(source, fault, builder.open, builder.last))
        raise TourneyError(*builder.errors()) from None
    if fatal := builder.errors():
        raise TourneyError(*fatal)
    return YamlFile(root, (*builder.warnings, *builder.unused_anchors.values()))


class _Builder:
    def __init__(self, source: FileText, limit: int) -> None:
        self.source = source
        self.limit = limit
        # Reading events is safe on deep nesting: only the C loader's composer recurses.
        self.events: Iterator[Any] = yaml.parse(source.text, LOADER)
        self.open: list[errors.Opening] = []
        self.last = range(0)
        """The offsets in the file of the last scalar read."""
        self.size = 0
        self.deepest = 0
        self.anchors: dict[str, _Anchored] = {}
        self.unused_anchors: dict[str, Problem] = {}
        self.slips: dict[int, Problem] = {}
        """By line number. Only the first typing mistake on each line is reported."""
        self.duplicates: list[Problem] = []
        self.warnings: list[Problem] = []

    def errors(self) -> list[Problem]:
        found = [*self.slips.values(), *self.duplicates]
        return sorted(found, key=lambda problem: (problem.place.line, problem.place.column))

    def report(self, problem: Problem | None) -> None:
        if problem:
            self.slips.setdefault(problem.place.line, problem)

    def document(self) -> Node:
        next(self.events)
        root = None
        if isinstance(next(self.events), yaml.DocumentStartEvent):
            root = self.node(next(self.events))
            next(self.events)
            if isinstance(event := next(self.events), yaml.DocumentStartEvent):
                place = self.source.place(_offsets(event).start, _offsets(event).stop)
                message = "'---' starts a second document, and a file can hold only one"
                hint = "delete this line, or put # before it to keep it as a divider"
                self.report(Problem("bad-yaml", message, place, hint))
        if root is None or (_is_blank(root) and not self.slips):
            message = "this file is empty, or holds only comments"
            hint = "check that it was saved"
            raise error("empty-file", message, Place(self.source.file), hint)
        return root

    def node(self, event: Any, key: Scalar | None = None) -> Node:
        start = event.start_mark.index
        if isinstance(event, yaml.AliasEvent):
            return self.alias(event)
        if event.tag:
            self.report_needs_quotes(start)
        size, deepest = self.size, self.deepest
        self.deepest = len(self.open)
        self.size += 1
        if isinstance(event, yaml.ScalarEvent):
            node: Node = self.scalar(event, key)
        else:
            node = self.collection(event)
        if event.anchor:
            height = self.deepest - len(self.open)
            self.anchors[event.anchor] = _Anchored(node, self.size - size, height)
            if isinstance(node, Scalar):
                message = f"'&{event.anchor}' is read as a bookmark, and is left out of the text"
                place = self.source.place(start, start + len(event.anchor) + 1)
                hint = "if it is part of the text, put the whole text in quotes"
                self.unused_anchors[event.anchor] = warning("needs-quotes", message, place, hint)
        self.deepest = max(deepest, self.deepest)
        return node

    def alias(self, event: Any) -> Node:
        place = self.source.place(event.start_mark.index, event.end_mark.index)
        if event.anchor not in self.anchors:
            self.report_needs_quotes(event.start_mark.index)
            return Scalar(f"*{event.anchor}", place)
        self.unused_anchors.pop(event.anchor, None)
        node, size, height = self.anchors[event.anchor]
        self.size += size
        if self.size > self.limit:
            limit = f"{self.limit / 1000:,g} KB"
            message = f"with every * copy written out, this file is past the limit of {limit}"
            raise error("limit", message, place)
        self.check_depth(len(self.open) + height, place)
        return node

    def scalar(self, event: Any, key: Scalar | None) -> Scalar:
        text, style, typed = event.value, event.style or "", _offsets(event)
        if event.anchor and (anchor := _ANCHOR.match(self.source.text, typed.start, typed.stop)):
            typed = range(anchor.end(), typed.stop)
        self.last = typed
        self.size += len(text)
        if not self.line_has_slip(typed.start):
            self.report(slips.in_scalar(self.source, typed, style, self.open))
        if not style and (cut := slips.cut_at_hash(self.source, typed)):
            self.warnings.append(cut)
        if key and not text and not style:
            return Scalar("", key.place)
        locate = partial(self.source.locate, text, style, typed)
        return Scalar(text, self.source.place(typed.start, typed.stop), style in ("'", '"'), locate)

    def collection(self, event: Any) -> Node:
        is_list = isinstance(event, yaml.SequenceStartEvent)
        start = event.end_mark.index
        # Step back onto the opening bracket, or onto the dash of a list that is not indented.
        if event.flow_style or self.source.text[start - 1 : start + 1] in ("- ", "-\n"):
            start = max(event.start_mark.index, start - 1)
        place = self.source.place(start)
        self.check_depth(len(self.open) + 1, place)
        self.open.append(errors.Opening(start, place.column - 1, is_list, bool(event.flow_style)))
        items: list[Node] = []
        entries: dict[str, KeyValue] = {}
        while not isinstance(inner := next(self.events), yaml.CollectionEndEvent):
            if is_list:
                items.append(self.node(inner))
            else:
                self.entry(inner, entries)
        if self.open.pop().in_brackets:
            place = self.source.place(start, _offsets(inner).stop)
        elif entries:
            place = next(iter(entries.values())).key.place
        return Sequence(tuple(items), place) if is_list else Mapping(entries, place)

    def entry(self, event: Any, entries: dict[str, KeyValue]) -> None:
        before, typed = self.last, _offsets(event)
        key = self.node(event)
        if not isinstance(key, Scalar) or _is_blank(key):
            self.report(slips.key_is_no_text(self.source, typed.start))
            self.node(next(self.events))
            return
        value = self.node(next(self.events), key)
        if self.open[-1].in_brackets and _is_blank(value) and not self.line_has_slip(typed.start):
            self.report(slips.key_without_colon(self.source, typed, before, self.open[-1]))
        if key.text == "<<" and not key.quoted:
            message = "'<<' asks for a YAML merge, which is not supported"
            self.report(Problem("bad-yaml", message, key.place, "write the lines out in full here"))
        if first := entries.get(key.text):
            lines = sorted({first.key.place.line, key.place.line})
            noun = "line" if len(lines) == 1 else plural("line")
            where = f"{noun} {series(map(str, lines))}"
            message = f"'{key.text}' is given twice, on {where}, and only one can count"
            hint = "delete or rename one of them, or join the two"
            self.duplicates.append(Problem("duplicate-key", message, key.place, hint))
        else:
            entries[key.text] = KeyValue(key, value)

    def report_needs_quotes(self, start: int) -> None:
        if not self.line_has_slip(start):
            in_brackets = bool(self.open) and self.open[-1].in_brackets
            self.report(needs_quotes(self.source, start, in_brackets))

    def line_has_slip(self, offset: int) -> bool:
        return bool(self.slips) and self.source.line_at(offset).number in self.slips

    def check_depth(self, depth: int, place: Place) -> None:
        if depth > limits.NESTING:
            raise TourneyError(errors.too_deep(place))
        self.deepest = max(self.deepest, depth)


def _offsets(event: Any) -> range:
    return range(event.start_mark.index, event.end_mark.index)


def _is_blank(node: Node) -> bool:
    return isinstance(node, Scalar) and not node.text and not node.quoted
