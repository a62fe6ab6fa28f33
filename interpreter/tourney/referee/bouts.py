"""Fights fixtures in batches, and keeps what entrants carry from one bout to the next."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tourney.executor.batch import HOW, OUT, YES, Batch
from tourney.executor.machine import Machine
from tourney.executor.numbers import Column, subtract
from tourney.executor.program import compile_alone, compile_bout
from tourney.executor.recorder import Reader, Recorder
from tourney.executor.sampling import Sampler, digest, keys
from tourney.model.entrants import Entrant
from tourney.model.events import Event
from tourney.model.expressions import CHAMPION, PLACE, RANK, VICTOR
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.values import Value
from tourney.tournament.records import Bout, Fixture, Outcome, Result

_TOLD_AT_ONCE = 500


class Sheet(NamedTuple):
    """All that is needed to fight a bout over again, and so to tell it."""

    carried: Mapping[str, Sequence[Any]]
    """The carried counters as the bout began, seat by seat."""
    how: tuple[str, ...]
    """The reason that each seat's ending gave, if any."""


class Referee:
    def __init__(self, rules: Ruleset, entrants: Sequence[Entrant], seed: int) -> None:
        self.rules, self.seed = rules, seed
        self.machine = Machine(rules, entrants)
        self.program = compile_bout(rules)
        self._numbers = {entrant.name: number for number, entrant in enumerate(entrants)}
        fresh = self._everyone({})
        self._starts = {
            name: fresh.full(fresh.columns[name])[0]
            for name, counter in rules.counters.items()
            if counter.carry
        }
        self.carried = dict(self._starts)
        measures = (m.of for stage in rules.stages for m in (stage.rank_by, *stage.tie_breaks))
        self._tallied = [name for name in dict.fromkeys(measures) if name not in ("wins", POINTS)]

    def fight(self, fixtures: Sequence[Fixture]) -> list[Result]:
        """Nobody may be in two of the fixtures."""
        results: dict[int, Result] = {}
        for rows in _alike(fixtures):
            group = [fixtures[row] for row in rows]
            seating = self._seating(group)
            carried = {name: column[seating] for name, column in self.carried.items()}
            start = self._seat(group, carried)
            end = self.machine.run(self.program, start, Sampler())
            self._keep(seating, end)
            results |= dict(zip(rows, self._results(start, end), strict=True))
        return [results[row] for row in range(len(fixtures))]

    def tell(self, bouts: Sequence[Bout]) -> list[tuple[Event, ...]]:
        """The events of bouts that this referee has fought. Each falls out just as it did."""
        told: dict[int, tuple[Event, ...]] = {}
        for alike in _alike([bout.fixture for bout in bouts]):
            for first in range(0, len(alike), _TOLD_AT_ONCE):
                rows = alike[first : first + _TOLD_AT_ONCE]
                sheets = [sheet_of(bouts[row]).carried for row in rows]
                carried = {name: np.array([s[name] for s in sheets]).T for name in self.carried}
                start = self._seat([bouts[row].fixture for row in rows], carried)
                recorder = Recorder(self.machine, len(rows))
                self.machine.run(self.program, start, Sampler(), recorder)
                told |= {row: recorder.events(number) for number, row in enumerate(rows)}
        return [told[row] for row in range(len(bouts))]

    def ceremony(self, outcome: Outcome) -> tuple[Event, ...]:
        """Takes everyone who did not leave through the closing steps, the champion first."""
        ranked = [place for place in outcome.places if place.rank is not None]
        if not (ranked and self.rules.ceremony):
            return ()
        seating = np.array([[self._numbers[place.name] for place in ranked]])
        carried = {name: column[seating] for name, column in self.carried.items()}
        start = self.machine.seat(seating, keys(seating[0], self.seed, "ceremony"), carried)
        start.columns[RANK] = np.array([[place.rank for place in ranked]])
        start.columns[CHAMPION] = np.array([[place.name == outcome.champion for place in ranked]])
        recorder = Recorder(self.machine, len(ranked))
        program = compile_alone(self.rules.ceremony, self.rules)
        self._keep(seating, self.machine.run(program, start, Sampler(), recorder))
        return tuple(event for row in range(len(ranked)) for event in recorder.events(row))

    def lasting(self) -> dict[str, dict[str, Value]]:
        """Each entrant's carried counters."""
        decode, counters = self.machine.lexicon.decode, self.rules.counters
        return {
            entrant: {
                name: decode(column[number].item(), counters[name].type.kind)
                for name, column in self.carried.items()
            }
            for entrant, number in self._numbers.items()
        }

    def reports(self) -> dict[str, list[str]]:
        """For each entrant, the `report` of every carried counter that has changed."""
        read = Reader(self.machine, self._everyone(self.carried))
        found: dict[int, list[str]] = defaultdict(list)
        for name, column in self.carried.items():
            if report := self.rules.counters[name].report:
                with self.machine.blaming(name, read.batch):
                    for (_, row), words in read.narrate(
                        report, YES & (column != self._starts[name])
                    ):
                        found[row].append(words)
        return {self.machine.entrants[row].name: found[row] for row in sorted(found)}

    def _everyone(self, carried: Mapping[str, Column]) -> Batch:
        blank = np.zeros(len(self._numbers), np.uint64)
        return self.machine.alone(blank, {name: column[None] for name, column in carried.items()})

    def _seating(self, fixtures: Sequence[Fixture]) -> Column:
        return np.array([[self._numbers[name] for name in f.contestants] for f in fixtures]).T

    def _seat(self, fixtures: Sequence[Fixture], carried: Mapping[str, Column]) -> Batch:
        dice = [digest(self.seed, f.stage, f.round, f.attempt, *f.contestants) for f in fixtures]
        return self.machine.seat(self._seating(fixtures), np.array(dice, np.uint64), carried)

    def _keep(self, seating: Column, end: Batch) -> None:
        for name, column in self.carried.items():
            self.carried[name] = column.astype(np.result_type(column, end.columns[name]))
            self.carried[name][seating] = end.columns[name]

    def _results(self, start: Batch, end: Batch) -> Iterator[Result]:
        def rows(column: Column) -> list[tuple[Any, ...]]:
            return list(map(tuple, end.full(column).T.tolist()))

        def gain(name: str) -> Column:
            # A counter that starts afresh counts for what it ends on.
            return subtract(end.columns[name], start.columns[name] * (name in self.carried))

        words = self.machine.lexicon.words
        victors = end.columns[VICTOR]
        points = rows(gain(POINTS) if POINTS in self.rules.counters else victors.astype(int))
        tallies = {name: rows(gain(name)) for name in self._tallied}
        carried = {name: rows(start.columns[name]) for name in self.carried}
        columns = (rows(end.columns[name]) for name in (PLACE, VICTOR, OUT, HOW))
        for row, (places, won, out, how) in enumerate(zip(*columns, strict=True)):
            yield Result(
                places,
                won.index(True) if True in won else None,
                points[row],
                {name: column[row] for name, column in tallies.items()},
                tuple(str(words[code]) or None for code in out),
                Sheet(
                    {name: column[row] for name, column in carried.items()},
                    tuple(str(words[code]) for code in how),
                ),
            )


def sheet_of(bout: Bout) -> Sheet:
    assert isinstance(bout.result.account, Sheet)
    return bout.result.account


def _alike(fixtures: Sequence[Fixture]) -> list[list[int]]:
    """The fixtures' positions, in groups that can share a batch."""
    groups = defaultdict(list)
    for position, fixture in enumerate(fixtures):
        groups[len(fixture.contestants)].append(position)
    return list(groups.values())
