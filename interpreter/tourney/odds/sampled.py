"""The odds of one bout, from many trials."""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from tourney.executor.batch import OUT, ROW, Batch, by_row, join
from tourney.executor.flow import Turn
from tourney.executor.instruction import Fire, Instruction
from tourney.executor.machine import Queues
from tourney.executor.numbers import Column
from tourney.executor.program import compile_lean
from tourney.executor.sampling import Sampler, keys
from tourney.model.expressions import VICTOR
from tourney.model.ruleset import POINTS
from tourney.model.tables import NUMBER
from tourney.odds.forecast import Forecast, Matchup

_FIRST = 16
"""A few bouts go first, so that one which never ends is refused as quickly as in `run`."""
_CELLS = 131_072
_BATCHES = 8
"""The most between one report and the next. Early reports come sooner."""
_MOST_SCORES = 10_000


def interval(share: float, runs: int) -> tuple[float, float]:
    """Wilson's 95% confidence interval."""
    z = 1.959964
    middle = (share + z * z / (2 * runs)) / (1 + z * z / runs)
    half = (
        z
        * math.sqrt(max(share * (1 - share), 0) / runs + (z / (2 * runs)) ** 2)
        / (1 + z * z / runs)
    )
    return max(0.0, middle - half), min(1.0, middle + half)


def sampled_odds(matchup: Matchup, runs: int, seed: int) -> Iterator[Forecast]:
    """The figures so far, again and again until there have been `runs` bouts."""
    # Once glibc has been given back a block this large, it keeps freed columns for reuse, in
    # place of asking the system for fresh pages each time.
    np.empty(30_000_000, np.uint8)
    program, tally = compile_lean(matchup.rules), _Tally(matchup)
    drain, end = partial(matchup.machine.drain, program), len(program.instructions)
    at_once = max(1, _CELLS // len(matchup.names))
    while tally.runs < runs:
        size = min(at_once * _BATCHES, max(at_once, tally.runs)) if tally.runs else _FIRST
        size = min(size, runs - tally.runs)
        watch, stragglers = _Watch(matchup, tally.watched, size), Queues()
        for first in range(0, size, at_once):
            rows = np.arange(first, min(size, first + at_once))
            start = matchup.start(keys(rows + tally.runs, seed, "simulate"))
            watch.follow(start, rows)
            # A turn costs nearly as much for a few bouts as for thousands, so the last few wait.
            for at, batches in drain({0: [start]}, Sampler(), watch, len(rows) // 8).items():
                if at == end:
                    tally.add_ends(join(batches))
                else:
                    stragglers.setdefault(at, []).extend(batches)
        if stragglers:
            tally.add_ends(join(drain(stragglers, Sampler(), watch)[end]))
        tally.add_watch(watch)
        yield tally.forecast()


class _Watch:
    """Which rules each contestant has taken, and how many turns each bout has had."""

    def __init__(self, matchup: Matchup, watched: list[str], size: int) -> None:
        self.loop = matchup.loop
        self.took = {rule: np.zeros((len(matchup.names), size), bool) for rule in watched}
        self.turns = np.zeros(size, np.int64)

    def follow(self, start: Batch, rows: Column) -> None:
        self.unbroken = start.columns[ROW] = rows[None]
        self.span = slice(rows[0], rows[-1] + 1)

    def __call__(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        rows, rule = before.columns[ROW], instruction.rule
        if isinstance(instruction, Turn) and rule is self.loop:
            self.turns[self.span if rows is self.unbroken else rows[0]] += 1
        elif isinstance(instruction, Fire) and rule and rule.name in self.took:
            took, mask = self.took[rule.name], before.columns[instruction.mask]
            if rows is self.unbroken:
                took[:, self.span] |= mask
            else:
                for line, taking in zip(took, before.full(mask), strict=True):
                    line[rows[0].take(taking.nonzero()[0])] = True


class _Tally:
    def __init__(self, matchup: Matchup) -> None:
        self.matchup, self.watched, self.runs = matchup, matchup.watched(), 0
        self.counters = [
            n for n, counter in matchup.rules.counters.items() if counter.type == NUMBER
        ]
        self.sums: dict[tuple[str, str], Column] = {}
        self.points = [Counter[float]() for _ in matchup.names] * (POINTS in self.counters)
        self.lengths = Counter[float]()

    def add_ends(self, end: Batch) -> None:
        victors = end.columns[VICTOR]
        found = {("win", ""): victors, ("decided", ""): by_row(victors)}
        found |= {("out", ""): end.columns[OUT] > 0}
        found |= {("mean", name): end.columns[name] for name in self.counters}
        self._sum(found, end.size)
        for counts, line in zip(
            self.points, end.full(end.columns.get(POINTS, victors)), strict=False
        ):
            counts.update(_counted(line))
        if any(len(counts) > _MOST_SCORES for counts in self.points):
            self.points = []

    def add_watch(self, watch: _Watch) -> None:
        found = {("took", rule): took for rule, took in watch.took.items()}
        found |= {("anyone", rule): by_row(took) for rule, took in watch.took.items()}
        self._sum(found, len(watch.turns))
        self.lengths.update(_counted(watch.turns))
        self.runs += len(watch.turns)

    def _sum(self, found: dict[tuple[str, str], Column], size: int) -> None:
        for key, column in found.items():
            sums = [
                np.count_nonzero(line) if line.dtype == bool else line.sum(dtype=float)
                for line in np.broadcast_to(column, (len(column), size))
            ]
            self.sums[key] = self.sums.get(key, 0) + np.broadcast_to(sums, len(self.matchup.names))

    def forecast(self) -> Forecast:
        matchup, runs, loop = self.matchup, self.runs, self.matchup.loop
        share = {key: total / runs for key, total in self.sums.items()}
        means = {name: matchup.by_seat(share["mean", name]) for name in self.counters}
        return Forecast(
            contestants=matchup.contestants,
            win=matchup.by_side(share["win", ""].tolist()),
            draw=(runs - int(self.sums["decided", ""][0])) / runs,
            out=matchup.by_seat(share["out", ""]),
            mean={who: {name: means[name][who] for name in means} for who in matchup.names},
            points={
                who: {score: counts[score] / runs for score in sorted(counts)}
                for who, counts in zip(matchup.names, self.points, strict=False)
            },
            loop=loop.name if loop else "",
            mean_length=sum(turns * count for turns, count in self.lengths.items()) / runs,
            length=[self.lengths[n] / runs for n in range(int(max(self.lengths)) + 1)]
            if loop
            else [],
            happens={rule: matchup.by_seat(share["took", rule]) for rule in self.watched},
            happens_at_all={rule: float(share["anyone", rule][0]) for rule in self.watched},
            runs=runs,
        )


def _counted(line: Column) -> dict[float, int]:
    if line.dtype.kind == "i" and line.max() - (low := int(line.min())) < _MOST_SCORES:
        return {n: count for n, count in enumerate(np.bincount(line - low).tolist(), low) if count}
    return dict(zip(*(part.tolist() for part in np.unique(line, return_counts=True)), strict=True))
