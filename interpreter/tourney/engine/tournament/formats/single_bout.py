"""One bout among the whole field, with no tournament around it.

It is a format, so that whatever replays a tournament can replay it. It ranks nobody, so a draw
stays a draw and there is no champion. No rule file can name it.
"""

from collections.abc import Sequence
from dataclasses import replace

from tourney.engine.tournament.placings import Placings, StageResult
from tourney.engine.tournament.records import Fixture
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.model.ruleset import Ruleset
from tourney.model.stages import Measure, Stage


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    return 1, 0


def play(runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    # Round 1 of a stage with no name has the same dice as `tourney bout`.
    bouts = yield from runner.fight([Fixture(runner.stage.name, 1, tuple(field), title="The bout")])
    return StageResult(field, Placings({}, 0, {}), lambda _: runner.record(field, bouts, ()))


def describe(stage: Stage, last: bool) -> str:
    return "everyone meets in one bout."


FORMAT = Format("single bout", plan, play, describe, (), late="", seeded=False, duels=False)


def as_single_bout(rules: Ruleset, name: str = "") -> Ruleset:
    """The rules without all that belongs to their tournament. `name` is that of the one stage."""
    stage = Stage(
        name=name,
        format=FORMAT.name,
        place=rules.place,
        rank_by=Measure("wins"),
        tie_breaks=(),
        advance=None,
        deciders=0,
        leavers_count=True,
        walkover={},
    )
    teams = rules.teams if rules.per_side > 1 else None
    return replace(rules, stages=(stage,), by_stage={}, requirements=(), ceremony=(), teams=teams)


def is_single_bout(rules: Ruleset) -> bool:
    return rules.stages[0].format == FORMAT.name
