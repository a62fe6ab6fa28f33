"""A seeded bracket in which the loser of each match goes no further."""

from collections.abc import Sequence

from tourney.engine.tournament import wording
from tourney.engine.tournament.formats.brackets import (
    Elimination,
    Played,
    RoundDraw,
    Slots,
    seeding,
)
from tourney.engine.tournament.placings import StageResult
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.model.stages import Stage
from tourney.problems import error

_TITLES = {2: "Final", 4: "Semi-final", 8: "Quarter-final"}


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    left = left_at_end(stage, last)
    if left < size and left.bit_count() != 1:
        fewer = 2 ** (left.bit_length() - 1)
        message = (
            f"a {stage.format} halves its field each round, so it cannot stop with {left} left"
        )
        raise error("bad-stage", message, stage.place, f"write advance: {fewer} or {2 * fewer}")
    if stage.third_place and not last and (stage.advance or 0) > 4:
        message = (
            f"'{stage.name}' stops with {stage.advance} left, so nobody fights for third place"
        )
        raise error("bad-stage", message, stage.place, "take out 'third_place' or 'advance'")
    third_place_bouts = 1 if stage.third_place and size > 3 else 0
    bouts = max(size - left, 0) + third_place_bouts
    return bouts, min(size, stage.advance or size)


def left_at_end(stage: Stage, last: bool) -> int:
    return 1 if last or stage.third_place else stage.advance or 1


def round_title(slots: int, left: int, number: int) -> str:
    return _TITLES.get(slots, f"Round of {slots}") if left == 1 else f"Round {number}"


def seeded(field: Sequence[str]) -> Slots:
    return tuple([None if seed is None else field[seed - 1] for seed in seeding(len(field))])


def play(runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    slots, left = seeded(field), left_at_end(runner.stage, runner.last)
    brackets = Elimination(runner, field)
    rounds: list[Played] = []
    third: list[Played] = []
    beaten: Slots = ()
    while min(len(field), len(slots)) > left and not runner.stopped:
        title = round_title(len(slots), left, brackets.next_round)
        draws = [RoundDraw(title, slots, runner.last and len(slots) - slots.count(None) == 2)]
        if runner.stage.third_place and len(beaten) == 2 and len(field) > 3:
            draws.insert(0, RoundDraw("Third place", beaten))
        *third, played = yield from brackets.fight(*draws)
        rounds.append(played)
        slots, beaten = played.winners, played.losers
        brackets.award(beaten, len(slots) + 1)
    for played in third:
        brackets.award(played.losers, 4)
    return brackets.result(bracket=rounds, listed=third)


def describe(stage: Stage, last: bool) -> str:
    third = " The beaten semi-finalists fight for third place." if stage.third_place else ""
    return (
        f"a knockout. {wording.BRACKET}{third} "
        f"{wording.rematches(stage)} {wording.going_on(stage, last)}"
    )


LATE = "is the lowest seed, and meets one who had a bye"
FORMAT = Format("knockout", plan, play, describe, ("third_place", "best_of"), LATE, defeats=1)
