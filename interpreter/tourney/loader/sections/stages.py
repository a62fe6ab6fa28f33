"""The stages of the tournament."""

import re
from fractions import Fraction

from tourney import limits
from tourney.engine.tournament.formats import single_bout
from tourney.engine.tournament.formats.registry import FORMATS, NAMED
from tourney.engine.tournament.runner import Format
from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import settled
from tourney.loader.expressions.scope import Scope
from tourney.loader.sections.measures import finishers_first, number_counters, read_measures
from tourney.loader.sections.walkovers import read_walkover
from tourney.model.fields import Field
from tourney.model.ruleset import POINTS
from tourney.model.stages import Measure, Stage
from tourney.model.tables import NUMBER, YES_NO
from tourney.model.values import Kind, Number, Range
from tourney.problems import error, warning
from tourney.spelling import series, suggest
from tourney.syntax.yaml.tree import Scalar

_LEAVERS = ("struck out", "results stand")
MOST_DECIDERS = 100


def read_stages(
    top: Block, scope: Scope, seats: Range, solo_measures: tuple[Measure, ...]
) -> tuple[Stage, ...]:
    """The stages, or one default stage. `solo_measures` rank a solo stage by default."""
    if scope.challenge:
        unnamed = Block(Scalar("", top.at("challenge")), {})
        return (_stage(unnamed, single_bout.FORMAT, scope, seats, solo_measures, teams=False),)
    blocks, teams = top.blocks("tournament"), "teams" in top
    if not blocks:
        format = _usual_format(seats)
        place = top.at("seats") if not format.duels and "seats" in top else top.place
        return (
            _stage(
                Block(Scalar(format.name, place), {}), format, scope, seats, solo_measures, teams
            ),
        )
    stages = []
    for block in blocks:
        with scope.findings.collecting():
            format = FORMATS[_word(block, "format", NAMED)]
            _check_fit(block, format, seats)
            stages.append(_stage(block, format, scope, seats, solo_measures, teams))
            if block is not blocks[-1]:
                _check_cut(block, stages[-1], scope)
    return tuple(stages)


def _check_cut(block: Block, stage: Stage, scope: Scope) -> None:
    """A group's `advance` is easily taken for the number who go on in all."""
    group = {"heats": "heat", "pools": "pool"}.get(stage.format)
    if group and "advance" in block and stage.advance and stage.advance >= stage.size:
        message = (
            f"everyone goes on from '{stage.name}': it sends {stage.advance} from each {group}, "
            f"and a {group} has at most {stage.size}"
        )
        hint = f"give how many go on from one {group}, not from them all"
        scope.findings.problems.append(warning("bad-stage", message, block.at("advance"), hint))


def _usual_format(seats: Range) -> Format:
    if seats.high == 1:
        return FORMATS["solo"]
    return FORMATS["knockout" if seats.high == 2 else "heats"]


def _check_fit(block: Block, format: Format, seats: Range) -> None:
    if format.duels:
        fits, way = 2 in seats, "pairs entrants off"
    elif format.solo:
        fits, way = 1 in seats, "has each entrant play alone"
    else:
        fits, way = seats.high != 1, "puts several entrants in one bout"
    if not fits:
        message = f"'{block.name}' {way}, but a bout takes {seats}"
        hint = f"write  format: {_usual_format(seats).name}"
        raise error("bad-stage", message, block.at("format"), hint)
    for key in block.entries:
        takers = [name for name, other in FORMATS.items() if key in other.settings]
        if takers and format.name not in takers:
            message = (
                f"'{key}' goes with {series(takers, 'or')}, "
                f"and the format of '{block.name}' is {format.name}"
            )
            raise error("bad-stage", message, block.at(key), "take it out, or change the format")


def _stage(
    block: Block,
    format: Format,
    scope: Scope,
    seats: Range,
    solo_measures: tuple[Measure, ...],
    teams: bool,
) -> Stage:
    def number(key: str, allowed: Range, whole: bool = True) -> Number | None:
        if not (scalar := block.scalar(key)):
            return None
        value = settled(scalar, scope, NUMBER)
        assert isinstance(value, int | Fraction)
        field = Field(f"'{key}'", Kind.NUMBER, 0, block.place, range=allowed, whole=whole)
        return field.admit(value, scalar.place)

    def count(key: str, allowed: Range) -> int | None:
        value = number(key, allowed)
        return None if value is None else int(value)

    def flag(key: str, default: bool) -> bool:
        scalar = block.scalar(key)
        return bool(settled(scalar, scope, YES_NO)) if scalar else default

    usual, fewest_in_heat = format.defaults, max(seats.low or 2, 2)
    deciders = count("deciders", Range(0, MOST_DECIDERS))
    measures = read_measures(block, format, scope, solo_measures)
    if flag("finishers_first", True) and format.solo:
        measures = finishers_first(measures, solo_measures)
    rank_by, *tie_breaks = measures
    stand = "leavers" in block and _word(block, "leavers", _LEAVERS) == _LEAVERS[1]
    walkover = {}
    if "walkover_points" in format.settings:
        amount = number("walkover_points", Range(None, None), whole=False)
        walkover = read_walkover(block, amount, (rank_by, *tie_breaks), scope, teams)
    advance = count("advance", Range(1, None)) or usual.get("advance")
    sizes = Range(2, None) if format.duels else Range(fewest_in_heat, seats.high)
    size = count("size", sizes) or usual.get("size") or int(seats.high or 2)
    if deciders is None:
        deciders = 3 if format.tabled else 10
    return Stage(
        name=block.name,
        format=format.name,
        place=block.place,
        rank_by=rank_by,
        tie_breaks=tuple(tie_breaks),
        advance=advance,
        deciders=deciders,
        leavers_count=stand or usual.get("leavers_count", False),
        walkover=walkover,
        size=size,
        fewest=int(seats.low or 2),
        rounds=count("rounds", Range(1, None)),
        best_of=count("best_of", Range(1, limits.BEST_OF)) or 1,
        scored=POINTS in number_counters(scope),
        third_place=flag("third_place", False),
        reset=flag("reset", True),
    )


def _word(block: Block, key: str, choices: tuple[str, ...]) -> str:
    scalar = block.need(key, choices[0])
    for choice in choices:
        if re.sub(r"[\s_-]", "", scalar.text.lower()) == choice.replace(" ", ""):
            return choice
    hint = suggest(scalar.text, choices)
    raise error("bad-value", f"'{key}' cannot be '{scalar.text}'", scalar.place, hint)
