"""Who wins each of many bouts under one ruleset. They are explored together, and share work."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from tourney import parallel
from tourney.analysis.bout_odds import Matchup, score_of
from tourney.analysis.exact.chains import BoutChain, Bouts, Wanted, plan_for, tidy
from tourney.analysis.exact.cross_check import Chance, cross_check
from tourney.analysis.exact.plain_sample import PlainBouts, Sample
from tourney.analysis.statespace.budget import WORK, Budget
from tourney.analysis.statespace.refusals import if_it_fits
from tourney.analysis.statespace.rows import cells_of, observe
from tourney.engine.columns.batch import ROW
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.probes import EVERY_SEAT
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.engine.runtime.machine import Machine
from tourney.model.entrants import Entrant
from tourney.model.expressions import VICTOR
from tourney.model.steps import Group

_BOUT = "@bout"
_WANTED = Wanted(((VICTOR, EVERY_SEAT), (_BOUT, EVERY_SEAT)))
_AT_ONCE = 16


class Chances(NamedTuple):
    win: tuple[float, ...]
    """By side."""
    draw: float

    @property
    def score(self) -> float:
        return score_of(self.win, self.draw)


def exact_chances(
    like: Matchup,
    lineups: Sequence[Sequence[Entrant]],
    passes: Pass = ALL_PASSES,
    briefly: bool = False,
) -> list[Chances]:
    """Each lineup has the sides of `like`. Raises a TourneyError if any cannot be worked out, or
    if a sample shows any to be wrong. `briefly` is as for `cross_check`."""
    entrants = list({id(entrant): entrant for lineup in lineups for entrant in lineup}.values())
    numbers = {id(entrant): number for number, entrant in enumerate(entrants)}
    seating = np.array([[numbers[id(entrant)] for entrant in lineup] for lineup in lineups]).T
    machine = Machine(like.rules, entrants)
    start = machine.seat(seating, np.zeros(len(lineups), np.uint64), None, like.sides)
    every = Bouts(machine, start, frozenset(entrant.tactic for entrant in entrants), passes)
    rows, kinds = _distinct(every)
    # Explore one bout first. Its cost sets the size of the parts, and workers reuse its plan.
    budget = Budget()
    found = _together(every, rows[:1], budget)
    each = WORK - budget.work
    size = int(np.clip(WORK / 4 / (each + 1), 1, _AT_ONCE))
    parts = np.array_split(rows[1:], math.ceil(len(rows[1:]) / size)) if len(rows) > 1 else []
    for part in parallel.counted([partial(_part, every, some) for some in parts], first_here=False):
        found += part
    chances = [found[kind] for kind in kinds]
    # Bouts that are explored together share most of their work, and the parts share the cores.
    work = each * (1 + len(rows) / 8)
    cross_check(PlainBouts(machine, start), partial(_claims, chances), work, briefly)
    return chances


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
