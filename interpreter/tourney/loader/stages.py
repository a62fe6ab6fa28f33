"""The stages of the tournament."""

import re
from collections.abc import Mapping
from fractions import Fraction

from tourney.document.tree import Scalar
from tourney.loader.binder import settled
from tourney.loader.blocks import Block
from tourney.loader.findings import AlreadyReported
from tourney.loader.phrases import direction
from tourney.loader.scope import Role, Scope
from tourney.model.fields import Field
from tourney.model.stages import Format, Measure, Stage
from tourney.model.tables import NUMBER
from tourney.model.values import Kind, Number, Range
from tourney.problems import error
from tourney.spelling import suggest

_TIE_BREAKS = (Measure("wins", among_tied=True), Measure("wins"))
_LEAVERS = ("struck out", "results stand")
_OF_TABLES = ("rank_by", "tie_breaks", "leavers", "walkover_points")
_DECIDERS: Mapping[Format, int] = {Format.ROUND_ROBIN: 3, Format.KNOCKOUT: 10}
MOST_DECIDERS = 100


def read_stages(top: Block, scope: Scope, seats: Range) -> tuple[Stage, ...]:
    blocks = top.blocks("tournament")
    if not blocks:
        return (_stage(Block(Scalar("knockout", top.place), {}), Format.KNOCKOUT, scope),)
    stages = []
    for block in blocks:
        with scope.findings.noting():
            stages.append(_stage(block, Format(_word(block, "format", tuple(Format))), scope))
    return tuple(stages)


def _stage(block: Block, format: Format, scope: Scope) -> Stage:
    block.only_with(format is not Format.KNOCKOUT, "a table of standings", *_OF_TABLES)

    def number(key: str, allowed: Range, whole: bool = True) -> Number | None:
        if not (scalar := block.scalar(key)):
            return None
        value = settled(scalar, scope, NUMBER)
        assert isinstance(value, int | Fraction)
        field = Field(f"'{key}'", Kind.NUMBER, 0, block.place, range=allowed, whole=whole)
        return field.admit(value, scalar.place)

    advance, deciders = (
        number("advance", Range(1, None)),
        number("deciders", Range(0, MOST_DECIDERS)),
    )
    rank_by = block.scalar("rank_by")
    tie_breaks = tuple(_measure(word, scope) for word in block.words("tie_breaks"))
    return Stage(
        block.name,
        format,
        block.place,
        _measure(rank_by, scope, ties=False) if rank_by else Measure("points"),
        tie_breaks if "tie_breaks" in block else _TIE_BREAKS,
        None if advance is None else int(advance),
        _DECIDERS[format] if deciders is None else int(deciders),
        "leavers" in block and _word(block, "leavers", _LEAVERS) == _LEAVERS[1],
        number("walkover_points", Range(None, None), whole=False) or 0,
    )


def _word(block: Block, key: str, choices: tuple[str, ...]) -> str:
    scalar = block.need(key, choices[0])
    for choice in choices:
        if re.sub(r"[\s_-]", "", scalar.text.lower()) == choice.replace(" ", ""):
            return choice
    hint = suggest(scalar.text, choices)
    raise error("bad-value", f"'{key}' cannot be '{scalar.text}'", scalar.place, hint)


def _measure(scalar: Scalar, scope: Scope, ties: bool = True) -> Measure:
    fewest, start = direction(scalar.text)
    name, among_tied = scalar.text[start:].strip(), False
    if ties and (found := re.fullmatch(r"(.*?)\s+among (?:those )?tied", name)):
        name, among_tied = found[1], True
    counters = [n for n, s in scope.symbols.items() if s.role is Role.COUNTER and s.type == NUMBER]
    known = ["points", "wins", *counters]
    if name not in known:
        if name in scope.findings.doubtful:
            raise AlreadyReported
        message = f"'{name}' is not points, wins or a counter of numbers"
        raise error("unknown-name", message, scalar.place, suggest(name, known))
    scope.used.add(name)
    return Measure(name, fewest, among_tied)
