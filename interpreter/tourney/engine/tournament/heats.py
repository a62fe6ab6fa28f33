"""Bouts of many seats, the best of each going on."""

from collections.abc import Sequence
from functools import partial
from itertools import groupby
from math import ceil

from tourney import limits
from tourney.engine.tournament import wording
from tourney.engine.tournament.groups import play_levels, sizes, snake, together
from tourney.engine.tournament.ranking import Ranking, ranked
from tourney.engine.tournament.records import Bout, Decided, Fixture, GroupRecord, Standing
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.engine.tournament.ties import across_cut, play_off_or_lots
from tourney.model.stages import Stage
from tourney.problems import error


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    if size > 1 and _split(stage, size)[1]:
        seats = f"{stage.fewest} to {stage.size}" if stage.fewest < stage.size else str(stage.size)
        message = f"'{stage.name}' cannot split the {size:,} who come to it into heats of {seats}"
        full = size // stage.size
        fits = " or ".join(f"{n:,}" for n in (full * stage.size, (full + 1) * stage.fewest) if n)
        hint = f"{fits} would do: change the entrants, or an earlier 'advance'"
        if stage.fewest > 2:
            hint += f"\nor let a bout take fewer, with  seats: 2 to {stage.size}"
        raise error("bad-stage", message, stage.place, hint)
    bouts = 0
    while True:
        count, byes = _split(stage, size)
        bouts += count
        going = byes + sum(_cut(stage, each, last) for each in sizes(size - byes, count))
        if not last or size <= stage.size:
            return bouts, going
        size = max(going, stage.fewest)


def _split(stage: Stage, entrants: int) -> tuple[int, int]:
    """How many heats there are, and how many entrants no heat can seat."""
    count = ceil(entrants / stage.size)
    if entrants >= count * stage.fewest:
        return count, 0
    return divmod(entrants, stage.size)


def _cut(stage: Stage, seats: int, last: bool) -> int:
    """How many go on from a heat."""
    # In the last stage a heat must drop somebody, or the field would never shrink to a final.
    most = seats - 1 if last else seats
    return max(min(stage.advance or seats // 2, most), 1)


def describe(stage: Stage, last: bool) -> str:
    until = ", until one final heat is left. Its winner is champion" if last else ""
    if stage.size == limits.SEATS:
        result = wording.going_on(stage, last) if last else f"{wording.best_go_on(stage)}."
        ties = wording.play_offs(stage, last, groups=not last)
        return f"one bout for everyone, unless there are over {stage.size}. {ties} {result}"
    return (
        f"heats of at most {stage.size}, each a single bout. "
        f"{wording.play_offs(stage, last, groups=True)} "
        f"{wording.best_go_on(stage, ' of each heat')}{until}."
    )


def _level(
    runner: StageRunner, field: Sequence[str], rounds_before: int, heats_before: int
) -> Playing[list[GroupRecord]]:
    stage, last, number = runner.stage, runner.last, rounds_before + 1
    if last and len(field) <= stage.size:
        final = _heat(runner.for_group(True), field, 1, "Final", number)
        return (yield from together(runner, [final]))
    count, byes = _split(stage, len(field))
    heat = f"Round {number}, heat" if last else "Heat"
    games = [
        _heat(runner.for_group(False), names, _cut(stage, len(names), last), f"{heat} {at}", number)
        for at, names in enumerate(snake(field[byes:], count) if count else (), 1)
    ]
    groups = yield from together(runner, games)
    title = f"Round {number}, byes" if last else "Byes"
    for name in field[:byes]:
        line = Standing(1, name, 0, 0, 0, 0, {}, advanced=True, decided=Decided.BYE)
        groups.append(GroupRecord(title, (), (line,), (), {}))
    return _fill_final(runner, groups) if last and not runner.stopped else groups


def _heat(
    runner: StageRunner, names: Sequence[str], cut: int, title: str, number: int
) -> Playing[GroupRecord]:
    stage, groups = runner.stage, [list(names)]
    bouts: list[Bout] = []
    # The heat is run even if all in it will go on, since it seeds them.
    alone = stage.fewest == 1 and not runner.last
    index: int | None = 0 if len(names) > 1 or alone else None
    while index is not None:
        tied, again = groups[index], bool(bouts)
        if again or len(tied) < stage.fewest:
            how = play_off_or_lots(runner, groups, index, cut, len(bouts[1:]), f"round {number}")
            if how is Decided.LOTS:
                break
            runner.decided |= dict.fromkeys(tied, Decided.PLAY_OFF)
        heading = f"{title}, play-off" if again else title
        fixture = Fixture(
            stage.name, number, tuple(tied), len(bouts), again, heading, runner.last, title
        )
        fought = yield from runner.fight([fixture])
        if not fought:
            break
        result = fought[0].result
        bouts.append(Bout(fixture, result, counts=not again))
        runner.before_the_cut(names)
        place = dict(zip(tied, result.places, strict=True)).__getitem__
        order = sorted(runner.staying(tied), key=place)
        groups[index : index + 1] = [list(group) for _, group in groupby(order, place)]
        index = across_cut(groups, cut)
    lines = Ranking(stage, names, bouts[:1]).standings(runner, ranked(groups), cut)
    return GroupRecord(title, tuple(bouts), tuple(lines), tuple(runner.notes), {})


def _fill_final(runner: StageRunner, groups: list[GroupRecord]) -> list[GroupRecord]:
    """If too few go on to make a bout, the best placed of the rest join them."""
    lines = [line for group in groups for line in group.standings]
    going = sum(line.advanced for line in lines)
    rest = {line.name: line.rank for line in lines if line.rank and not line.advanced}
    short = runner.stage.fewest - going
    if going < 2 or not 0 < short <= len(rest):
        return groups
    order = sorted(runner.lots("final", rest), key=rest.__getitem__)
    lucky = order[:short]
    by_lot = short < len(order) and rest[order[short]] == rest[lucky[-1]]
    how = "lots are drawn, and favour " if by_lot else ""
    runner.notes.append(
        f"The final needs {runner.stage.fewest}, so it takes the best placed of the rest: "
        f"{how}{wording.several(lucky)}."
    )

    def promoted(group: GroupRecord) -> GroupRecord:
        lines = [x._replace(advanced=True) if x.name in lucky else x for x in group.standings]
        return group._replace(standings=tuple(sorted(lines, key=lambda line: not line.advanced)))

    return list(map(promoted, groups))


_LATE = "is dealt to a heat with a free seat"
FORMAT = Format(
    "heats", plan, partial(play_levels, _level), describe, ("size",), _LATE, duels=False
)
