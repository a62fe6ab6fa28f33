"""What pools and heats share: dealing a field out, playing level by level, and ranking the whole.

Six seeds are dealt into two groups as [1, 4, 5] and [2, 3, 6]. In the stage's table, the two group
winners share rank 1 and the two runners-up share rank 3.
"""

from collections.abc import Callable, Sequence
from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

from tourney.engine.tournament.formats.brackets import seeding
from tourney.engine.tournament.placings import GroupResult, Placings, StageResult, overall
from tourney.engine.tournament.ranking import total
from tourney.engine.tournament.records import Bout, GroupRecord, StageRecord, Standing
from tourney.engine.tournament.runner import Playing, StageRunner

PlayLevel = Callable[[StageRunner, Sequence[str], int, int], Playing[list[GroupResult]]]
"""Plays one level of groups, given the field and how many rounds and groups went before."""

_Table = tuple[tuple[int, ...], int, tuple[float, ...]]
"""A group's table without its names: the ranks, how many go on, and their form."""
_InGroup = tuple[int, int]
"""An entrant's line, counting through all the groups' tables, and the number of their group."""

# How many places a seed may be moved, to put off meeting someone from their own group.
_REACH = 64


@lru_cache(maxsize=16)
def snake(field: tuple[str, ...], count: int) -> Sequence[Sequence[str]]:
    """Deals the seeds into groups, changing direction with each row: 1 2 3, then 6 5 4."""
    groups: list[list[str]] = [[] for _ in range(count)]
    for seed, name in enumerate(field):
        row, column = divmod(seed, count)
        groups[count - 1 - column if row % 2 else column].append(name)
    return groups


def sizes(entrants: int, count: int) -> list[int]:
    """The sizes of groups that are as even as they can be: 10 in 3 groups is 3, 3 and 4."""
    return [(entrants + extra) // count for extra in range(count)]


class _Level(NamedTuple):
    groups: list[GroupResult]
    placings: Placings


def note_groups(runner: StageRunner, groups: Sequence[GroupResult]) -> None:
    for group in groups:
        for note in group.notes:
            runner.notes.append(f"{group.title}: {note}")


def play_levels(play: PlayLevel, runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    """One level of groups or, in the last stage, as many as it takes to find a champion."""
    levels: list[_Level] = []
    going, groups_before = field, 0
    while going and not runner.stopped:
        groups = yield from play(runner, going, runner.round, groups_before)
        groups_before += len(groups)
        merged = _merge(groups, runner.seeds_next or runner.last)
        levels.append(_Level(groups, merged))
        going = merged.going_on if runner.last else ()
    placings = overall([level.placings for level in levels])
    return StageResult(field, placings, partial(_write_up, runner, field, levels))


def _write_up(
    runner: StageRunner, field: Sequence[str], levels: Sequence[_Level], placings: Placings
) -> StageRecord:
    bouts: list[Bout] = []
    groups: list[GroupRecord] = []
    lines: dict[str, Standing] = {}
    for level in levels:
        played = [group.write_up(group.placings) for group in level.groups]
        bouts += sorted((b for group in played for b in group.bouts), key=lambda b: b.fixture.round)
        groups += played
        for group in played:
            for line in group.standings:
                placed = line._replace(rank=placings.ranks.get(line.name), pool=group.title)
                lines[line.name] = _added(placed, lines.get(line.name))
    standings = [lines[name] for name in (*placings.ranks, *placings.out)]
    return runner.record(field, bouts, standings)._replace(groups=tuple(groups))


def _added(line: Standing, earlier: Standing | None) -> Standing:
    """The line with that entrant's totals from earlier levels added to it."""
    if earlier is None:
        return line
    return line._replace(
        points=total([line.points, earlier.points]),
        wins=line.wins + earlier.wins,
        draws=line.draws + earlier.draws,
        losses=line.losses + earlier.losses,
        tallies={of: total([gain, earlier.tallies[of]]) for of, gain in line.tallies.items()},
    )


def _merge(groups: Sequence[GroupResult], seeded: bool) -> Placings:
    """One table, in which those with the same place in their groups share a rank."""
    if len(groups) == 1 and not groups[0].placings.advance:
        return groups[0].placings
    names: list[str] = []
    tables: list[_Table] = []
    out: dict[str, str] = {}
    going = 0
    for group in groups:
        ranks, advance, leavers = group.placings
        names += ranks
        tables.append((tuple(ranks.values()), advance, group.form))
        out.update(leavers)
        going += advance
    order = _merged_order(tuple(tables), seeded)
    return Placings({names[line]: rank for line, rank in order}, going, out)


@lru_cache(maxsize=256)
def _merged_order(tables: tuple[_Table, ...], seeded: bool) -> list[tuple[int, int]]:
    """Each line of the tables with its new rank, best first. Names play no part in it."""
    tiers: dict[tuple[bool, int], list[tuple[float, _InGroup]]] = {}
    first = 0
    for group, (ranks, advance, form) in enumerate(tables):
        for position, rank in enumerate(ranks):
            advanced = position < advance
            place = position + 1 if seeded and advanced else rank
            entry = (-form[position] if advanced and form else 0, (first + position, group))
            tiers.setdefault((not advanced, place), []).append(entry)
        first += len(ranks)
    going = sum(advance for _, advance, _ in tables)
    spots = {seed: spot for spot, seed in enumerate(seeding(going))}
    order: list[tuple[int, int]] = []
    taken: list[list[int]] = [[] for _ in tables]
    for stopped, place in sorted(tiers):
        tier = [member for _, member in sorted(tiers[stopped, place], key=itemgetter(0))]
        rank = len(order) + 1
        if seeded and not stopped:
            _keep_apart(tier, [spots[rank + at] for at in range(len(tier))], taken)
        order += [(line, rank) for line, _ in tier]
    return order


def _keep_apart(tier: list[_InGroup], spots: list[int], taken: list[list[int]]) -> None:
    """Swaps seeds within `tier` so that members of one group meet as late as possible."""
    if any(taken):
        mates = tuple([tuple(taken[group]) for _, group in tier])
        tier[:] = [tier[seed] for seed in _apart(mates, tuple(spots))]
    for (_, group), spot in zip(tier, spots, strict=True):
        taken[group].append(spot)


@lru_cache(maxsize=256)
def _apart(mates: tuple[tuple[int, ...], ...], spots: tuple[int, ...]) -> tuple[int, ...]:
    """The seed for each of `spots`, given the spots that each seed's group has taken already."""

    @cache
    def risk(seed: int, where: int) -> float:
        # Two spots in a bracket meet in the round of the highest bit in which they differ.
        return sum(0.25 ** (spots[where] ^ mate).bit_length() for mate in mates[seed])

    order, swapped = list(range(len(spots))), True
    while swapped:
        swapped = False
        for gap in range(1, min(len(order), _REACH + 1)):
            for a, b in enumerate(range(gap, len(order))):
                one, other = order[a], order[b]
                if risk(one, b) + risk(other, a) < risk(one, a) + risk(other, b):
                    order[a], order[b], swapped = other, one, True
    return tuple(order)
