"""The odds of one bout, from many trials.

Each trial is one row of a batch. Its dice are seeded by its number, so batching does not change
them. A request for 100,000 runs yields figures after the first 16, and then after larger batches.
"""

import math
from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from tourney.analysis.bout_odds import BoutOdds, Matchup
from tourney.analysis.statespace.lean_program import compile_lean
from tourney.engine.columns.batch import HOW, OUT, ROW, Batch, by_row, gathered
from tourney.engine.columns.byte_strings import is_bytes
from tourney.engine.columns.numbers import SHORT, Column
from tourney.engine.dice.pools import Pools
from tourney.engine.dice.scoring import Throw
from tourney.engine.drivers.sampling import TotalsSampler, keys
from tourney.engine.instructions.flow import Turn
from tourney.engine.instructions.instruction import Deal, Fire, Instruction
from tourney.engine.instructions.questions import Question
from tourney.engine.runtime.cycle_detection import CycleDetector
from tourney.engine.runtime.machine import Machine, Queues
from tourney.model.expressions import VICTOR
from tourney.model.ruleset import POINTS
from tourney.model.tables import NUMBER

_FIRST = 16
"""A few bouts go first, so that one which never ends is refused as quickly as in `run`."""
_CELLS = 786_432
_WIDE = 8
"""With more dice or options than this, a batch holds fewer bouts in proportion."""
_BATCHES = 8
"""The batches between one report and the next, after the first. Their stragglers make one more."""
_MOST_POOLS = 300_000
"""The most different hands of dice to remember at once."""
_MOST_SCORES = 10_000
_FEW_SCORES = 16
_TURNS = "@turns"


def interval(share: float, runs: int) -> tuple[float, float]:
    """Wilson's 95% confidence interval."""
    z = 1.959964
    scale = 1 + z * z / runs
    middle = (share + z * z / (2 * runs)) / scale
    half = z * math.sqrt(max(share * (1 - share), 0) / runs + (z / (2 * runs)) ** 2) / scale
    return max(0.0, middle - half), min(1.0, middle + half)


def sampled_odds(matchup: Matchup, runs: int, seed: int) -> Iterator[BoutOdds]:
    """Yields the running figures until `runs` bouts have been fought."""
    # Freeing one large block raises glibc's mmap threshold. It then reuses freed columns, which
    # is faster than asking the system for fresh pages each time.
    np.empty(30_000_000, np.uint8)
    program, tally = compile_lean(matchup.rules, matchup.tactics), _Tally(matchup)
    machine = Machine(matchup.rules, matchup.contestants, short=True)
    cycles = CycleDetector(matchup.rules, tuple(tally.blank))
    driver, end = _MeasuringSampler(cycles), len(program.instructions)

    def watch(instruction: Instruction, before: Batch, after: Batch) -> None:
        tally.watch(instruction, before, after)
        if isinstance(instruction, Turn):
            cycles.turned(instruction.rule, after)

    drain = partial(machine.drain, program, driver=driver, watch=watch)
    # Only best play remembers why a contestant left.
    most, unread = _FIRST, {ROW} if machine.perfect else {ROW, HOW}
    while tally.runs < runs:
        at_once = max(1, _CELLS // len(matchup.names) // math.ceil(driver.widest / _WIDE))
        size = min(most, at_once * (_BATCHES if tally.runs > _FIRST else 1))
        numbers, stragglers = range(tally.runs, min(runs, tally.runs + size)), Queues()
        for first in numbers[::at_once]:
            rows = np.arange(first, min(numbers.stop, first + at_once))
            start = matchup.start(keys(rows, seed, "simulate"), machine).without(unread)
            start.columns |= tally.blank
            # A turn costs nearly as much for a few bouts as for thousands, so the last few
            # of each batch are set aside and finished together.
            for at, batches in drain({0: [start]}, few=len(rows) // _BATCHES).items():
                if at == end:
                    tally.add(batches)
                else:
                    stragglers.setdefault(at, []).extend(batches)
        if stragglers:
            tally.add(drain(stragglers)[end])
        most = max(_FIRST, _MOST_POOLS * len(numbers) // len(machine.codec.pools))
        if not machine.perfect:
            machine.codec.pools = Pools()
        yield tally.forecast()


class _MeasuringSampler(TotalsSampler):
    """A sampler that also measures its widest roll or choice, which sets the batch size."""

    widest = 1
    """The most dice, entries or options that one contestant has had. A list counts as several."""

    def __init__(self, cycles: CycleDetector) -> None:
        self.cycles = cycles

    def draw(self, batch: Batch, throw: Throw, number: int, mask: Column) -> Column:
        self.cycles.left_to_chance()
        self.widest = max(self.widest, len(mask))
        return super().draw(batch, throw, number, mask)

    def deal(self, batch: Batch, deal: Deal) -> tuple[Batch, Column]:
        self.cycles.left_to_chance()
        self.widest = max(self.widest, deal.held.shape[1])
        return super().deal(batch, deal)

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        self.cycles.asked(batch, question)
        each = max(
            values.itemsize // 2 if is_bytes(values) else 1 for values in question.options.values()
        )
        self.widest = max(self.widest, len(question.legal) * max(1, each))
        return super().decide(batch, question)


class _Tally:
    def __init__(self, matchup: Matchup) -> None:
        self.matchup, self.runs = matchup, 0
        self.bits = {
            rule: (f"@took {n // 8}", np.uint8(1 << n % 8))
            for n, rule in enumerate(matchup.watched())
        }
        self.blank = {name: np.zeros((1, 1), np.uint8) for name, _ in self.bits.values()}
        self.blank[_TURNS] = np.zeros((1, 1), SHORT)
        self.counters = [n for n, c in matchup.rules.counters.items() if c.type == NUMBER]
        self.sums: dict[tuple[str, str], Column] = {}
        self.points: list[Counter[float]] = []
        if POINTS in self.counters:
            self.points = [Counter() for _ in matchup.names]
        self.lengths = Counter[float]()

    def watch(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        """Each bout carries its own count of turns, and a bit for each rule that anyone took."""
        rule, columns = instruction.rule, after.columns
        if isinstance(instruction, Turn) and rule is self.matchup.loop:
            columns[_TURNS] = columns[_TURNS] + 1
        elif isinstance(instruction, Fire) and rule and rule.name in self.bits:
            name, bit = self.bits[rule.name]
            columns[name] = columns[name] | columns[instruction.mask].view(np.uint8) * bit

    def add(self, finished: list[Batch]) -> None:
        for batch in gathered(finished):
            self._count(batch)

    def _count(self, end: Batch) -> None:
        victors = end.columns[VICTOR]
        found = {("win", ""): victors, ("decided", ""): by_row(victors)}
        found |= {("out", ""): end.columns[OUT] > 0}
        found |= {("mean", name): end.columns[name] for name in self.counters}
        for rule, (name, bit) in self.bits.items():
            took = found["took", rule] = (end.columns[name] & bit) > 0
            found["anyone", rule] = by_row(took)
        for key, column in found.items():
            sums = [
                np.count_nonzero(line) if line.dtype == bool else line.sum(dtype=float)
                for line in column
            ]
            # A value that all the bouts share is stored once, and counts for each of them.
            times = np.full(len(end.sides), end.size // column.shape[1])
            self.sums[key] = self.sums.get(key, 0) + times * sums
        self.lengths.update(_counted(end.columns[_TURNS][0], end.size))
        self.runs += end.size
        for seat, counts in enumerate(self.points):
            counts.update(_counted(end.full(end.columns[POINTS])[seat], end.size))
        if any(len(counts) > _MOST_SCORES for counts in self.points):
            self.points = []

    def forecast(self) -> BoutOdds:
        matchup, runs, loop = self.matchup, self.runs, self.matchup.loop
        share = {key: total / runs for key, total in self.sums.items()}
        turns = range(int(max(self.lengths)) + 1 if loop else 0)
        return BoutOdds(
            contestants=matchup.contestants,
            win=matchup.by_side(share["win", ""]),
            draw=(runs - int(self.sums["decided", ""][0])) / runs,
            out=matchup.by_seat(share["out", ""]),
            mean=matchup.by_contestant({name: share["mean", name] for name in self.counters}),
            points={
                who: {score: counts[score] / runs for score in sorted(counts)}
                for who, counts in zip(matchup.names, self.points, strict=False)
            },
            loop=loop.name if loop else "",
            mean_length=sum(n * count for n, count in self.lengths.items()) / runs,
            length=[self.lengths[n] / runs for n in turns],
            happens={rule: matchup.by_seat(share["took", rule]) for rule in self.bits},
            happens_at_all={rule: float(share["anyone", rule][0]) for rule in self.bits},
            runs=runs,
            challenge=matchup.rules.challenge,
        )


def _counted(line: Column, bouts: int) -> dict[float, int]:
    """In how many bouts each value occurs. A line of one cell stands for them all."""
    if len(line) == 1:
        return {line.item(): bouts}
    # Integers in a small range need no sorting.
    if line.dtype.kind == "i":
        low = int(line.min())
        if (span := int(line.max()) - low) < _MOST_SCORES:
            if span < _FEW_SCORES:
                counts = [int(np.count_nonzero(line == low + n)) for n in range(span + 1)]
            else:
                counts = np.bincount(line - low).tolist()
            return {value: count for value, count in enumerate(counts, low) if count}
    values, times = np.unique(line, return_counts=True)
    return dict(zip(values.tolist(), times.tolist(), strict=True))
