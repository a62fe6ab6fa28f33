"""A tournament from its first stage to its champion."""

from collections.abc import Callable, Sequence

from tourney import limits
from tourney.engine.tournament.formats.registry import FORMATS
from tourney.engine.tournament.placings import BriefOutcome, Placings, StageResult, overall
from tourney.engine.tournament.records import Outcome
from tourney.engine.tournament.runner import Playing, StageRunner
from tourney.model.stages import Stage
from tourney.problems import error

Draw = Callable[[StageRunner, Sequence[str]], Sequence[str]]
"""Called with each stage's runner and field as it begins; returns the field in seeded order."""


def count_bouts(stages: Sequence[Stage], entrants: int) -> int:
    """How many bouts there are if none is a decider and nobody leaves; refuses too many.

    A series counts as midway between its shortest and its longest.
    """
    return _plan(stages, entrants)[0]


def _plan(stages: Sequence[Stage], entrants: int) -> tuple[int, list[int]]:
    """The number of bouts, and the size of each stage's field."""
    sizes, bouts, most = [entrants], 0, 0
    for number, stage in enumerate(stages, 1):
        last = number == len(stages)
        if stage.advance is not None and stage.advance < 1:
            message = f"'{stage.name}' would send nobody on"
            raise error("bad-stage", message, stage.place, "make 'advance' 1 or more")
        more, size = FORMATS[stage.format].plan(stage, sizes[-1], last)
        sizes.append(size)
        bouts += more * (stage.best_of // 2 + 1 + stage.best_of) // 2
        most += more * stage.best_of
        if most > limits.BOUTS:
            made = f"up to {most:,}" if most > bouts else f"{most:,}"
            message = (
                f"{entrants:,} entrants make {made} bouts by the end of '{stage.name}', "
                f"past the limit of {limits.BOUTS:,}"
            )
            way = "lower 'best_of'" if stage.best_of > 1 else "begin with a knockout"
            raise error("limit", message, stage.place, f"enter fewer, or {way}")
    return bouts, sizes


def conduct(
    stages: Sequence[Stage], names: Sequence[str], seed: int, draw: Draw | None = None
) -> Playing[Outcome]:
    """Yield each round's fixtures, to be sent their results in the same order.

    A round is never empty and has nobody in it twice. The order of `names` seeds the first stage.
    """
    brief = yield from conduct_briefly(stages, names, seed, draw)
    return brief.write_up()


def conduct_briefly(
    stages: Sequence[Stage],
    names: Sequence[str],
    seed: int,
    draw: Draw | None = None,
    independent: bool = False,
) -> Playing[BriefOutcome]:
    """As `conduct`, but it makes no tables or brackets unless they are asked for.

    If the bouts are `independent`, a format may yield all the rounds that it has drawn at once.
    """
    _, sizes = _plan(stages, len(names))
    results: list[StageResult] = []
    field, fought = names, 0
    for number, stage in enumerate(stages, 1):
        last = number == len(stages)
        seeds_next = not last and FORMATS[stages[number].format].seeded
        runner = StageRunner(stage, seed, last, seeds_next, fought, expected=sizes[number - 1])
        runner.independent = independent
        field = draw(runner, field) if draw else field
        result = yield from FORMATS[stage.format].play(runner, field)
        results.append(result)
        if runner.stopped:
            return BriefOutcome(results, Placings({}, 0, {}), runner.fought, False)
        field, fought = result.placings.going_on, runner.fought
    return BriefOutcome(results, overall([result.placings for result in results]), fought, True)
