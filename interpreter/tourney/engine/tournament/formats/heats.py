"""Bouts of many seats, the best of each going on."""

from collections.abc import Sequence
from functools import lru_cache, partial
from itertools import groupby
from math import ceil

from tourney import limits
from tourney.engine.tournament import wording
from tourney.engine.tournament.formats.groups import note_groups, play_levels, sizes, snake
from tourney.engine.tournament.placings import GroupResult, Placings
from tourney.engine.tournament.ranking import Ranking, ranked
from tourney.engine.tournament.records import (
    Bout,
    Decided,
    Fixture,
    GroupRecord,
    Standing,
    fixtures_for,
)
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
) -> Playing[list[GroupResult]]:
    stage, last, number = runner.stage, runner.last, rounds_before + 1
    if last and len(field) <= stage.size:
        return (yield from _run(runner, [_Heat(runner.for_group(True), field, 1, "Final", number)]))
    count, byes = _split(stage, len(field))
    heat = f"Round {number}, heat" if last else "Heat"
    heats = [
        _Heat(runner.for_group(False), names, _cut(stage, len(names), last), f"{heat} {at}", number)
        for at, names in enumerate(snake(tuple(field[byes:]), count) if count else (), 1)
    ]
    groups = yield from _run(runner, heats)
    for name in field[:byes]:
        groups.append(_bye(f"Round {number}, byes" if last else "Byes", name))
    return _fill_final(runner, groups) if last and not runner.stopped else groups


class _Heat:
    """One bout, and then any play-offs among those who are level across its cut."""

    def __init__(
        self, runner: StageRunner, names: Sequence[str], cut: int, title: str, number: int
    ) -> None:
        self.runner, self.names, self.cut = runner, names, cut
        self.title, self.number = title, number
        self.bouts: list[Bout] = []
        self.groups = [list(names)]
        """The ranking so far, in which those who are level share a group."""
        # The heat is run even if all in it will go on, since it seeds them.
        is_run = len(names) > 1 or (runner.stage.fewest == 1 and not runner.last)
        self.tied = 0
        """Which of the groups is to be parted next."""
        self.fixture = self._next_bout() if is_run else None
        """The bout that it is waiting for."""

    def _next_bout(self) -> Fixture | None:
        runner, groups, number = self.runner, self.groups, self.number
        tied, fought = groups[self.tied], len(self.bouts)
        if fought or len(tied) < runner.stage.fewest:
            tries, occasion = max(fought - 1, 0), f"round {number}"
            how = play_off_or_lots(runner, groups, self.tied, self.cut, tries, occasion)
            if how is Decided.LOTS:
                return None
            runner.decided |= dict.fromkeys(tied, Decided.PLAY_OFF)
        title = f"{self.title}, play-off" if fought else self.title
        fixture_of = fixtures_for(
            runner.stage.name, number, fought, fought > 0, title, runner.last, self.title
        )
        return fixture_of(tuple(tied))

    def take(self, bout: Bout | None) -> None:
        """Takes in the bout that it was waiting for. None is one that was left unfought."""
        runner, self.fixture = self.runner, None
        if bout is None:
            runner.stopped = True
            return
        self.bouts.append(Bout(bout.fixture, bout.result, False) if self.bouts else bout)
        if any(bout.result.out):
            runner.note_leavers(bout)
        runner.before_the_cut(self.names)
        order = _by_place(bout.fixture.contestants, bout.result.places)
        if runner.out:
            order = [group for group in map(runner.staying, order) if group]
        self.groups[self.tied : self.tied + 1] = order
        if (tied := across_cut(self.groups, self.cut)) is not None:
            self.tied = tied
            self.fixture = self._next_bout()

    def result(self) -> GroupResult:
        placings = self.runner.placings(ranked(self.groups), self.cut)
        return GroupResult(self.title, placings, (), self.runner.notes, self._write_up)

    def _write_up(self, placings: Placings) -> GroupRecord:
        runner = self.runner
        lines = Ranking(runner.stage, self.names, self.bouts[:1]).standings(
            placings, runner.decided
        )
        return GroupRecord(self.title, tuple(self.bouts), tuple(lines), tuple(runner.notes))


@lru_cache(maxsize=4096)
def _by_place(names: tuple[str, ...], places: tuple[int, ...]) -> list[list[str]]:
    """Those who share each place, best first."""
    place = dict(zip(names, places, strict=True)).__getitem__
    return [list(group) for _, group in groupby(sorted(names, key=place), place)]


def _run(runner: StageRunner, heats: list[_Heat]) -> Playing[list[GroupResult]]:
    """All the heats are fought as one batch, then all their first play-offs, and so on."""
    while waiting := {heat.fixture.contestants: heat for heat in heats if heat.fixture}:
        fixtures = [heat.fixture for heat in heats if heat.fixture]
        for bout in (yield from runner.fight_bouts(fixtures)):
            waiting.pop(bout.fixture.contestants).take(bout)
        for heat in waiting.values():
            heat.take(None)
    groups = [heat.result() for heat in heats]
    note_groups(runner, groups)
    return groups


def _bye(title: str, name: str) -> GroupResult:
    line = Standing(1, name, 0, 0, 0, 0, {}, advanced=True, decided=Decided.BYE)
    record = GroupRecord(title, (), (line,), ())
    return GroupResult(title, Placings({name: 1}, 1, {}), (), (), lambda _: record)


def _fill_final(runner: StageRunner, groups: list[GroupResult]) -> list[GroupResult]:
    """If too few go on to make a bout, the best placed of the rest join them."""
    going = sum([group.placings.advance for group in groups])
    if not 2 <= going < runner.stage.fewest:
        return groups
    rest = {
        name: rank
        for ranks, advance, _ in (group.placings for group in groups)
        for name, rank in list(ranks.items())[advance:]
    }
    short = runner.stage.fewest - going
    if short > len(rest):
        return groups
    order = sorted(runner.lots("final", rest), key=rest.__getitem__)
    lucky = order[:short]
    by_lot = short < len(order) and rest[order[short]] == rest[lucky[-1]]
    how = "lots are drawn, and favour " if by_lot else ""
    runner.notes.append(
        f"The final needs {runner.stage.fewest}, so it takes the best placed of the rest: "
        f"{how}{wording.several(lucky)}."
    )

    def promoted(group: GroupResult) -> GroupResult:
        ranks, _, out = group.placings
        through = [name for name in ranks if name in lucky or name not in rest]
        reordered = {name: ranks[name] for name in (*through, *ranks)}
        return group._replace(placings=Placings(reordered, len(through), out))

    return list(map(promoted, groups))


_LATE = "is dealt to a heat with a free seat"
FORMAT = Format(
    "heats", plan, partial(play_levels, _level), describe, ("size",), _LATE, duels=False
)
