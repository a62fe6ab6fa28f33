"""Small round robins side by side, the best of each going on."""

from collections.abc import Sequence
from functools import partial
from math import ceil
from string import ascii_uppercase

from tourney.engine.tournament import wording
from tourney.engine.tournament.formats.groups import note_groups, play_levels, sizes, snake
from tourney.engine.tournament.formats.round_robin import TABLE_SETTINGS, RoundRobin
from tourney.engine.tournament.placings import GroupResult, Placings
from tourney.engine.tournament.records import GroupRecord
from tourney.engine.tournament.rounds import Rounds
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.model.stages import Stage


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    pools = sizes(size, ceil(size / stage.size))
    bouts = sum(each * (each - 1) // 2 for each in pools)
    if last and len(pools) > 1:
        bouts += plan(stage, len(pools), last)[0]
    return bouts, sum(min(each, stage.advance or each) for each in pools)


def describe(stage: Stage, last: bool) -> str:
    again = "The winners are pooled again until one pool is left. Its winner is champion"
    return (
        f"pools of at most {stage.size}. Everyone meets the rest of their pool, and is ranked by "
        f"{wording.ranked_by(stage)}. {wording.table_series(stage)}"
        f"{wording.play_offs(stage, last, groups=True)} {wording.leavers(stage)} "
        f"{again if last else wording.best_go_on(stage, ' of each pool')}."
    )


def _level(
    runner: StageRunner, field: Sequence[str], rounds_before: int, pools_before: int
) -> Playing[list[GroupResult]]:
    late = {} if rounds_before else runner.late
    pools = snake(tuple(field), ceil((len(field) - len(late)) / runner.stage.size))
    final = runner.last and len(pools) == 1
    cut = 1 if runner.last else runner.stage.advance
    games = []
    for number, names in enumerate(pools, pools_before):
        title = "Final pool" if final else f"Pool {_letters(number)}"
        own = runner.for_group(final)
        own.late = late
        games.append(_pool(RoundRobin(own, names, cut, title, rounds_before)))
    return _together(runner, games)


def _together(runner: StageRunner, games: list[Playing[GroupResult]]) -> Playing[list[GroupResult]]:
    """Plays `games` in step, one batch to a round. Each has a runner of its own."""
    everyone = [Rounds(game) for game in games]
    while going := [rounds for rounds in everyone if not rounds.over]:
        now = min([rounds.fixtures[0].round for rounds in going])
        due = [rounds for rounds in going if rounds.fixtures[0].round == now]
        fought = yield from runner.fight_bouts([f for each in due for f in each.fixtures])
        results = {bout.fixture.contestants: bout.result for bout in fought}
        for rounds in due:
            rounds.submit([results.get(fixture.contestants) for fixture in rounds.fixtures])
    groups = [rounds.outcome for rounds in everyone]
    note_groups(runner, groups)
    return groups


def _pool(pool: RoundRobin) -> Playing[GroupResult]:
    result, measure = (yield from pool.play()), pool.stage.rank_by

    def write_up(placings: Placings) -> GroupRecord:
        record = result.write_up(placings)
        return GroupRecord(pool.pool, record.bouts, record.standings, record.notes)

    # An average for each bout, because pools differ in size.
    averages = [pool.table.average(measure.of, name) for name in result.placings.going_on]
    form = tuple([-each if measure.fewest else each for each in averages])
    return GroupResult(pool.pool, result.placings, form, pool.runner.notes, write_up)


def _letters(number: int) -> str:
    """A to Z, then AA."""
    more, letter = divmod(number, len(ascii_uppercase))
    return (_letters(more - 1) if more else "") + ascii_uppercase[letter]


_SETTINGS = (*TABLE_SETTINGS, "leavers", "size")
_DEFAULTS = {"advance": 2, "size": 4}
_LATE = "joins one of the smallest pools, and meets everyone in it in extra bouts"
FORMAT = Format("pools", plan, partial(play_levels, _level), describe, _SETTINGS, _LATE, _DEFAULTS)
