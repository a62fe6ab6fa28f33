"""The controls for a draft's options and tables. Each has the path that its edit is to set."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from tourney.loader.blocks import Block, scalars
from tourney.loader.festivals import contest_blocks, contest_source
from tourney.model.fields import Field
from tourney.model.values import Kind, as_number, show
from tourney.output.starters import allowed
from tourney.output.words import titled
from tourney.problems import Problem, TourneyError
from tourney.syntax.yaml import tree
from tourney.syntax.yaml.editing import value_in
from tourney.workbench import folder
from tourney.workbench.builder.editing.typed_values import meaning, option_fields, spelt
from tourney.workbench.builder.showing import tables
from tourney.workbench.builder.whole_rules import inherited
from tourney.workbench.drafts import Draft


class _Option(NamedTuple):
    path: tuple[str, ...]
    field: Field
    block: Block
    given: tree.Node | None
    """Its value as it is written, wherever that is."""
    usual: Field | None
    """As it is in the unchanged rules."""


def _options(draft: Draft) -> Iterator[_Option]:
    source = draft.source
    path: tuple[str, ...]
    own, usual = option_fields(source), option_fields(draft.unchanged)
    for block in source.top.blocks("options", "default"):
        if field := own.get(block.name) or usual.get(block.name):
            path, given = ("options", block.name, "default"), block.node("default")
            yield _Option(path, field, block, given, usual.get(block.name))
    beneath = inherited(source)
    for contest in contest_blocks(source):
        with suppress(TourneyError):
            rules = contest_source(contest, folder.FENCE)
            fields, set_here = (
                option_fields(rules),
                {k.text: v for k, v in contest.lines("options")},
            )
            for block in (b for b in rules.top.blocks("options", "default") if b.name in fields):
                path, field = ("contests", contest.name, "options", block.name), fields[block.name]
                given = set_here.get(block.name) or block.node("default")
                yield _Option(path, field, block, given, _as_set(field, value_in(beneath, path)))


def _as_set(field: Field, written: str | list[str] | None) -> Field:
    """A contest's option, with the value that the festival beneath a house rule gives it."""
    meant = meaning(field, written)
    return field if meant is None else replace(field, default=meant)


def controls(draft: Draft, problems: Sequence[Problem]) -> dict[str, Any]:
    """The options and tables in the text. It need only be valid YAML, and may have errors."""
    options = [_control(option, problems) for option in _options(draft)]
    return {"options": options, "tables": list(tables.grids(draft, problems))}


def _step(option: _Option, value: str) -> str:
    """The `step` of the option's number box. It is empty for any other kind of control."""
    field = option.field
    if field.kind is not Kind.NUMBER or field.labels or "/" in value:
        return ""
    if field.whole or not ("fractions" in option.block or "." in value):
        return "1"
    in_halves = (as_number(value) or 0) * 2 % 1 == 0
    return "0.5" if in_halves else "any"


def _control(option: _Option, problems: Sequence[Problem]) -> dict[str, Any]:
    field, given = option.field, option.given
    value = ", ".join(each.text for each in scalars(given)) if given else ""
    with suppress(TourneyError):
        value = spelt(field.read(value, field.place))
    ends = (field.range.low, field.range.high) if field.whole and field.range else (None, None)
    was = spelt(option.usual.default) if option.usual else value
    return {
        "id": json.dumps(option.path),
        "path": option.path,
        "group": titled(option.path[1]) if option.path[0] == "contests" else "",
        "title": titled(field.name),
        "about": " ".join(field.about.split()) or allowed(field),
        "kind": str(Kind.LABEL if field.labels and field.kind is Kind.NUMBER else field.kind),
        "value": value,
        "was": None if was == value else was,
        "choices": field.labels,
        "step": _step(option, value),
        "range": ["" if end is None else show(end) for end in ends],
        "problem": tables.problem_at(given, problems),
    }
