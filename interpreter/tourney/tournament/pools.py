"""Small round robins side by side, the best of each going on."""

from collections.abc import Sequence
from string import ascii_uppercase

from tourney.model.stages import Stage
from tourney.tournament.groups import how_many, sift, sizes, snake, together
from tourney.tournament.records import Bout, Group, Plan, StageRecord, Standing
from tourney.tournament.round_robin import RoundRobin
from tourney.tournament.steward import Playing, Steward


def plan(stage: Stage, size: int, last: bool) -> Plan:
    pools = sizes(size, how_many(size, stage.size))
    bouts = sum(each * (each - 1) // 2 for each in pools)
    if last and len(pools) > 1:
        bouts += plan(stage, len(pools), last).bouts
    return Plan(bouts, sum(min(each, stage.advance or each) for each in pools))


def play(steward: Steward, field: Sequence[str]) -> Playing[StageRecord]:
    return sift(steward, field, _level)


def _level(
    steward: Steward, field: Sequence[str], bouts: list[Bout], before: int
) -> Playing[list[Group]]:
    pools = snake(field, how_many(len(field), steward.stage.size))
    final = steward.last and len(pools) == 1
    start = bouts[-1].fixture.round if bouts else 0
    games = []
    for number, names in enumerate(pools, before):
        title = "Final pool" if final else f"Pool {_letters(number)}"
        line = 1 if steward.last else steward.stage.advance
        games.append(_pool(RoundRobin(steward.deputy(final), names, line, title, start)))
    return together(steward, games, bouts)


def _pool(pool: RoundRobin) -> Playing[Group]:
    record, measure = (yield from pool.play()), pool.stage.rank_by

    def form(line: Standing) -> float:
        figure = {"points": line.points, "wins": line.wins, **line.tallies}[measure.of]
        # By the bout, because pools differ in size.
        each = float(figure) / max(line.wins + line.draws + line.losses, 1)
        return -each if measure.fewest else each

    forms = {line.name: form(line) for line in record.standings if line.advanced}
    return Group(pool.pool, record.bouts, record.standings, record.notes, forms)


def _letters(number: int) -> str:
    """A to Z, then AA."""
    more, letter = divmod(number, len(ascii_uppercase))
    return (_letters(more - 1) if more else "") + ascii_uppercase[letter]
