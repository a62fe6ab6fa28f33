"""Who wins each of many bouts under one ruleset. They are explored together, and share work."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain

import numpy as np

from tourney import parallel, progress
from tourney.analysis.bout_odds import Chances, Lineup, Matchup, seating_of
from tourney.analysis.exact.chains import BoutChain, Bouts, Wanted, plan_for, tidy
from tourney.analysis.exact.cross_check import Chance, cross_check
from tourney.analysis.exact.plain_sample import PlainBouts, Sample
from tourney.analysis.statespace.budget import WORK, Budget, stretch
from tourney.analysis.statespace.refusals import if_it_fits
from tourney.analysis.statespace.steps.rows import cells_of, observe
from tourney.engine.columns.batch import ROW
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.probes import EVERY_SEAT
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.engine.runtime.machine import Machine
from tourney.model.expressions import VICTOR
from tourney.model.steps import Group

_BOUT = "@bout"
_WANTED = Wanted(((VICTOR, EVERY_SEAT), (_BOUT, EVERY_SEAT)))
_AT_ONCE, _PARTS_AT_ONCE = 16, 4
_FIRST_SHARE = 1 / 2
"""A bout that needs more of a shared allowance than this would leave the others too little."""
_LEAST_TRY = WORK / 50


def exact_chances(
    like: Matchup, lineups: Sequence[Lineup], passes: Pass = ALL_PASSES
) -> list[Chances]:
    """Each lineup has the sides of `like`, and an allowance to itself. Raises a TourneyError if
    any cannot be worked out, or if a sample shows any to be wrong."""
    plain = _seated(like, lineups)
    every = Bouts(plain.machine, plain.start, _tactics(lineups), passes)
    rows, kinds = _distinct(every)
    # Explore one bout first. Its cost sets the size of the parts, and workers reuse its plan.
    budget = Budget()
    found = _together(every, rows[:1], budget)
    each = WORK - budget.work
    tasks = [partial(_part, every, some) for some in _in_parts(rows[1:], each)]
    if stretch() > 1:
        # One at a time, since each may take gigabytes.
        parts = [task() for task in progress.each(tasks)]
    else:
        parts = parallel.counted(tasks, first_here=False)
    found += chain.from_iterable(parts)
    chances = [found[kind] for kind in kinds]
    cross_check(plain, partial(_claims, chances), _shared(each, len(rows)))
    return chances


def chances_that_fit(
    like: Matchup, lineups: Sequence[Lineup], briefly: bool = False
) -> list[Chances | int]:
    """As `exact_chances`, but they all share one allowance. `briefly` is as for `cross_check`.

    In place of chances that do not fit is the index of a lineup that has the same ones. Lineups
    that the rules cannot tell apart get the same index, so one estimate can serve them all.
    """
    plain = _seated(like, lineups)
    every = Bouts(plain.machine, plain.start, _tactics(lineups))
    rows = kinds = np.arange(len(lineups))
    with if_it_fits():
        rows, kinds = _distinct(every)
    found, each = _within_allowance(every, rows)
    alike: list[int] = rows[kinds].tolist()
    if exact := {at: found[row] for at, row in enumerate(alike) if row in found}:
        checked = replace(plain, start=plain.start.take(np.array(list(exact))))
        claims = partial(_claims, list(exact.values()))
        cross_check(checked, claims, _shared(each, len(found)), briefly)
    return [found.get(row, row) for row in alike]


def _within_allowance(bouts: Bouts, rows: Column) -> tuple[dict[int, Chances], float]:
    """The chances of as many rows as fit, and the work of the first.

    The first shows what a bout costs, and the rest are then explored several together. Any that
    remain are tried alone with what is left, since a field may mix cheap bouts with dear ones.
    """
    left, found = Budget(), dict[int, Chances]()

    def attempt(parts: Sequence[Column], share: float) -> None:
        """Each part may spend that share of what is left, whichever core it runs on."""
        work, solving = left.work * share, left.solving * share
        tasks = [partial(_tried, bouts, part, Budget(work, solving=solving)) for part in parts]
        for chances, unspent in parallel.results(tasks, first_here=False):
            found.update(chances)
            left.work -= work - unspent.work
            left.solving -= solving - max(0, unspent.solving)
            progress.tick(len(found), len(rows))

    attempt([rows[:1]], 1 if len(rows) == 1 else _FIRST_SHARE)
    each = WORK - left.work
    parts = _in_parts(rows[1:], each) if found else []
    while parts and left.work > each:
        some = parts[: min(_PARTS_AT_ONCE, math.ceil(left.work / (WORK / 4)))]
        attempt(some, 1 / len(some))
        parts = parts[len(some) :]
    waiting = [row for row in rows[1:].tolist() if row not in found]
    while waiting and left.work > _LEAST_TRY:
        attempt([np.array(waiting[:1])], max(1 / len(waiting), _LEAST_TRY / left.work))
        waiting = waiting[1:]
    return found, each


def _tried(bouts: Bouts, rows: Column, budget: Budget) -> tuple[dict[int, Chances], Budget]:
    """The rows' chances, or none if they do not fit, and what remains of the budget."""
    with if_it_fits():
        return dict(zip(rows.tolist(), _together(bouts, rows, budget), strict=True)), budget
    # Running out of memory takes time that is not counted, so a failure costs its whole share.
    return {}, Budget(0, solving=budget.solving)


def _seated(like: Matchup, lineups: Sequence[Lineup]) -> PlainBouts:
    entrants, seating = seating_of(lineups)
    machine = Machine(like.rules, entrants)
    start = machine.seat(seating, np.zeros(len(lineups), np.uint64), None, like.sides)
    return PlainBouts(machine, start)


def _tactics(lineups: Sequence[Lineup]) -> frozenset[str]:
    return frozenset(entrant.tactic for lineup in lineups for entrant in lineup)


def _in_parts(rows: Column, each: float) -> list[Column]:
    """Groups to be explored together, if one bout alone takes `each`."""
    size = int(np.clip(WORK / 4 / (each + 1), 1, _AT_ONCE))
    return np.array_split(rows, math.ceil(len(rows) / size)) if len(rows) else []


def _shared(each: float, bouts: int) -> float:
    """Bouts that are explored together share most of their work, and the parts share the cores."""
    return each * (1 + bouts / 8)


def _claims(chances: Sequence[Chances], sample: Sample) -> Iterator[Chance]:
    """Each lineup has few bouts in the sample, so they are also taken all together."""
    victors, which, sides = sample.cells(VICTOR), sample.cells(ROW)[0], sample.ends.sides
    finished = np.bincount(which, minlength=len(chances))
    exact = np.array([(*each.win, each.draw) for each in chances])
    results = {f"a win for side {n + 1}": victors[sides.index(n)] for n in sorted(set(sides))}
    results["a draw"] = ~victors.any(axis=0)
    runs, all_runs = sample.each, sample.each * len(chances)
    for (result, happened), own in zip(results.items(), exact.T, strict=True):
        what, hits = f"the chance of {result}", np.bincount(which, happened, len(chances))
        yield Chance(f"{what} in one of the bouts", own, hits, finished, runs)
        yield Chance(f"{what} over all the bouts", own.mean(), hits.sum(), len(which), all_runs)


def _distinct(bouts: Bouts) -> tuple[Column, Column]:
    """One bout of each kind that the rules can tell apart, and the kind of every bout."""
    rules, start = bouts.machine.rules, bouts.start
    if Pass.LIKE_CONTESTANTS not in bouts.passes:
        return np.arange(start.size), np.arange(start.size)
    loops = frozenset(rule.name for rule in rules.every_rule() if isinstance(rule, Group))
    probes = plan_for(bouts.setting, _WANTED, loops).live[0]
    return classes(start.size, observe(start, probes, bouts.machine.codec))


def _part(bouts: Bouts, rows: Column) -> list[Chances]:
    with if_it_fits():
        return _together(bouts, rows, Budget())
    return [chances for row in rows for chances in _together(bouts, np.array([row]), Budget())]


def _together(bouts: Bouts, rows: Column, budget: Budget) -> list[Chances]:
    start = bouts.start.take(rows)
    start.columns[_BOUT] = np.arange(len(rows))[None]
    found = BoutChain(replace(bouts, start=start), _WANTED, budget)
    victors, which = cells_of(found.ends, VICTOR), cells_of(found.ends, _BOUT)[0]
    firsts = np.unique(start.sides, return_index=True)[1]
    lines = (*victors[firsts], ~victors.any(axis=0))
    table = tidy(np.array([np.bincount(which, line * found.chances, len(rows)) for line in lines]))
    return [Chances(tuple(wins), draw) for *wins, draw in table.T.tolist()]
