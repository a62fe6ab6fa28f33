"""Fights bouts in batches, and keeps what entrants carry from one bout to the next.

A bout is fought first without recording events, which is quick:

    fought = arena.fight(rules, seating, sides, dice, worlds)
    arena.seats(Leg(fought, 0))      # each contestant's place and points in the first bout
    arena.tell([Leg(fought, 0)])     # its events, found by replaying it with the same dice
"""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import HOW, LEFT, OUT, WON, YES, Batch
from tourney.engine.columns.numbers import Column, subtract
from tourney.engine.drivers.orders import PENDING, OrdersDriver
from tourney.engine.drivers.sampling import Sampler, digest, mix
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.expressions.value_codec import CODINGS
from tourney.engine.instructions.endings import JUDGED, MEASURE, lacking, tie_break
from tourney.engine.referee.endless import LoopWatcher
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import compile_alone, compile_bout
from tourney.engine.trace.event_cache import EventCache
from tourney.engine.trace.reader import Reader
from tourney.engine.trace.recorder import Recorder
from tourney.model.entrants import Entrant
from tourney.model.events import Event
from tourney.model.expressions import CHAMPION, PLACE, RANK, VICTOR
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.stages import FINISHED, OUTRIGHT_WINS, score_name
from tourney.model.values import Kind, Value

_TOLD_AT_ONCE = 500


@dataclass(frozen=True, eq=False)
class FoughtBatch:
    """A batch of bouts that have been fought. Each column has a line for each seat."""

    machine: Machine
    """The machine for these bouts' stage. Only its codec can decode these columns."""
    seating: Column
    sides: tuple[int, ...]
    keys: Column
    carried: Mapping[str, Column]
    """The carried counters, and any orders, as the bouts began."""
    results: Mapping[str, Column]
    gains: Mapping[str, Column]
    """What was gained of `points`, and of each counter or score that a stage ranks by."""


class Leg(NamedTuple):
    """One fought bout, as a row of its batch. It is enough to replay the bout for its events."""

    fought: FoughtBatch
    row: int


class Seat(NamedTuple):
    """How a bout came out for one contestant."""

    entrant: Entrant
    side: int
    place: int
    won: bool
    points: Value
    measure: Value | None
    """Their value for the first test of `winner`, or None if that test was not applied to them."""
    ending: str
    out: str
    claimed: bool
    """Whether they took a `win`, even if a rival did so at the same moment."""
    tie_breaks: tuple[Value, ...] = ()
    """Their values for the later tests of `winner`, if they have a `measure`."""


class Closing(NamedTuple):
    """Who takes part in the closing steps of one world."""

    world: int
    seed: int
    ranks: Mapping[int, int]
    """By entrant, in the order in which they are told."""
    champions: Container[int]


class Arena:
    """Fights the bouts of one or more worlds: separate tournaments with their own counters."""

    def __init__(
        self,
        rules: Ruleset,
        entrants: Sequence[Entrant],
        worlds: int = 1,
        machine_for: Callable[[Ruleset], Machine] | None = None,
    ) -> None:
        self.rules, self.entrants = rules, entrants
        versions = dict.fromkeys([*(rules.in_stage(stage.name) for stage in rules.stages), rules])
        usual = partial(Machine, entrants=entrants, short=worlds > 1)
        self._machines = {each: (machine_for or usual)(each) for each in versions}
        self._programs = {each: compile_bout(each) for each in versions}
        # Watching would slow many worlds, and a live game's machine has the GM to step in.
        watched = self._machines if worlds == 1 and machine_for is None else {}
        self._watchers = {each: LoopWatcher(machine) for each, machine in watched.items()}
        self._event_caches = defaultdict[Machine, EventCache](EventCache)
        self.machine = self._machines[rules]
        """The machine with no stage's options applied. Carried counters are stored in its codes."""
        self._starts: dict[str, Column] = {}
        for machine in self._machines.values():
            fresh = machine.alone(np.zeros(len(entrants), np.uint64))
            for name in _carried_in(machine.rules):
                start = self._recoded(name, fresh.full(fresh.columns[name]), machine, self.machine)
                self._starts.setdefault(name, start)
        self._carried = {name: start.repeat(worlds, axis=0) for name, start in self._starts.items()}
        if worlds == 1 and (machine_for or any(entrant.orders for entrant in entrants)):
            orders = [entrant.orders or "" for entrant in entrants]
            self._carried[PENDING] = self.machine.codec.encode(orders, Kind.LIST)[None]
        measures = (m.of for stage in rules.stages for m in (stage.rank_by, *stage.tie_breaks))
        self._tallied = [name for name in dict.fromkeys(measures) if name not in ("wins", POINTS)]

    def bouts_are_independent(self) -> bool:
        """Whether nothing is carried from one bout to the next, and no step puts anyone out."""
        endings = (step.ending for rules in self._machines for step in rules.every_step())
        return not self._carried and not any(each and each.kind == "out" for each in endings)

    def fight(
        self, rules: Ruleset, seating: Column, sides: tuple[int, ...], dice: Column, worlds: Column
    ) -> FoughtBatch:
        """`rules` are those of the bouts' stage.

        Nobody may be in two bouts of one world, unless the `bouts_are_independent`.
        """
        machine = self._machines[rules]
        carried = {
            name: self._recoded(name, self._carried[name][worlds, seating], self.machine, machine)
            for name in (*_carried_in(rules), *self._carried.keys() & {PENDING})
        }
        start = machine.seat(seating, dice, carried, sides)
        if watcher := self._watchers.get(rules):
            end = watcher.run(self._programs[rules], start)
        else:
            end = machine.run(self._programs[rules], start, OrdersDriver())
        self._keep(worlds, seating, end, machine, carried)

        def gain(name: str) -> Column:
            if name not in rules.counters:
                return end.full(end.columns[VICTOR].astype(int))
            # For a counter that does not carry, the gain is its final value.
            carried_in = (
                start.columns[name] if name in carried else np.zeros_like(start.columns[name])
            )
            return end.full(subtract(end.columns[name], carried_in))

        kept = (PLACE, VICTOR, OUT, HOW, MEASURE, JUDGED, WON, *_tie_breaks(rules))
        results = {name: end.full(end.columns[name]) for name in kept}
        gains = {POINTS: gain(POINTS)}
        gains |= {name: gain(name) for name in self._tallied if name in rules.counters}
        if max(sides) == 0:
            gains = _lone_scores(end, machine, self._tallied) | gains
        return FoughtBatch(machine, seating, sides, dice, carried, results, gains)

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """If the block raises an exception, the carried counters go back to what they were."""
        before = dict(self._carried)
        try:
            yield
        except Exception:
            self._carried = before
            raise

    def seats(self, leg: Leg) -> list[Seat]:
        (fought, row), codec = leg, leg.fought.machine.codec
        cells = {name: column[:, row].tolist() for name, column in fought.results.items()}
        numbers, points = fought.seating[:, row].tolist(), fought.gains[POINTS][:, row].tolist()
        later = [cells[name] for name in _tie_breaks(fought.machine.rules)]
        return [
            Seat(
                self.entrants[number],
                fought.sides[seat],
                cells[PLACE][seat],
                cells[VICTOR][seat],
                codec.decode(points[seat], Kind.NUMBER),
                codec.decode(cells[MEASURE][seat], Kind.NUMBER) if cells[JUDGED][seat] else None,
                str(codec.words[cells[HOW][seat]]),
                str(codec.words[cells[OUT][seat]]),
                cells[WON][seat],
                tuple(codec.decode(column[seat], Kind.NUMBER) for column in later),
            )
            for seat, number in enumerate(numbers)
        ]

    def tell(self, legs: Sequence[Leg]) -> dict[Leg, tuple[Event, ...]]:
        """The events of bouts that were fought here, found by replaying them with the same dice."""
        told: dict[Leg, tuple[Event, ...]] = {}
        alike = defaultdict(list)
        for leg in legs:
            alike[leg.fought.machine, leg.fought.sides].append(leg)
        for (machine, sides), group in alike.items():
            for first in range(0, len(group), _TOLD_AT_ONCE):
                some = group[first : first + _TOLD_AT_ONCE]
                carried = {
                    name: np.stack([fought.carried[name][:, row] for fought, row in some], 1)
                    for name in some[0].fought.carried
                }
                seating = np.stack([fought.seating[:, row] for fought, row in some], 1)
                dice = np.array([fought.keys[row] for fought, row in some])
                recorder = Recorder(machine, len(some), self._event_caches[machine])
                start = machine.seat(seating, dice, carried, sides)
                machine.run(self._programs[machine.rules], start, OrdersDriver(), recorder)
                told |= {leg: recorder.events(number) for number, leg in enumerate(some)}
        return told

    def ceremony(self, closings: Sequence[Closing], told: bool) -> tuple[Event, ...]:
        """Takes entrants through the closing steps, in one batch. It has events only if `told`."""
        if not (self.rules.ceremony and any(each.ranks for each in closings)):
            return ()
        sizes = [len(each.ranks) for each in closings]
        worlds = np.repeat([each.world for each in closings], sizes)
        seeds = np.array([digest(each.seed, "ceremony") for each in closings], np.uint64)
        seating = np.array([[number for each in closings for number in each.ranks]])
        carried = {name: column[worlds, seating] for name, column in self._carried.items()}
        start = self.machine.seat(seating, mix(seeds.repeat(sizes), seating[0]), carried)
        start.columns |= {
            RANK: np.array([[rank for each in closings for rank in each.ranks.values()]]),
            CHAMPION: np.array([[n in each.champions for each in closings for n in each.ranks]]),
        }
        recorder = Recorder(self.machine, start.size) if told else None
        program = compile_alone(self.rules.ceremony, self.rules)
        end = self.machine.run(program, start, Sampler(), recorder)
        self._keep(worlds, seating, end, self.machine, carried)
        if recorder is None:
            return ()
        return tuple(event for row in range(start.size) for event in recorder.events(row))

    def bring(self, worlds: Sequence[Mapping[str, Mapping[str, Value]]]) -> None:
        """Sets each entrant's carried counters in each world, as from an earlier contest."""
        for name, start in self._starts.items():
            kind, codec = self.rules.counters[name].type.kind, self.machine.codec
            usual = [codec.decode(cell, kind) for cell in start[0].tolist()]
            pairs = list(zip(self.entrants, usual, strict=True))
            values = [world[e.name].get(name, own) for world in worlds for e, own in pairs]
            self._carried[name] = codec.encode(values, kind).reshape(len(worlds), -1)

    def lasting(self, world: int = 0) -> dict[str, dict[str, Value]]:
        """Each entrant's carried counters."""
        decode, found = self.machine.codec.decode, [dict[str, Value]() for _ in self.entrants]
        for name, column in self._counters().items():
            kind, cells = self.rules.counters[name].type.kind, column[world].tolist()
            values = {cell: decode(cell, kind) for cell in set(cells)}
            for own, cell in zip(found, cells, strict=True):
                own[name] = values[cell]
        return {entrant.name: own for entrant, own in zip(self.entrants, found, strict=True)}

    def reports(self, names: Container[str] | None = None) -> dict[str, list[str]]:
        """For each entrant, the `report` of every carried counter that has changed."""
        read = Reader(self.machine, self._everyone())
        found: dict[int, list[str]] = defaultdict(list)
        for name, column in self._counters().items():
            if (report := self.rules.counters[name].report) and (names is None or name in names):
                changed = YES & (column[:1] != self._starts[name])
                with self.machine.blaming(name, read.batch):
                    for (_, row), words in read.narrate(report, changed, minus="−"):
                        found[row].append(words)
        return {self.entrants[row].name: found[row] for row in sorted(found)}

    def orders(self) -> dict[str, tuple[str, ...]]:
        """The orders that each entrant has left."""
        codes, words = self._carried[PENDING][0].tolist(), self.machine.codec.words
        return {e.name: tuple(words[code]) for e, code in zip(self.entrants, codes, strict=True)}

    def _counters(self) -> dict[str, Column]:
        return {name: self._carried[name] for name in self._starts}

    def _everyone(self) -> Batch:
        blank, carried = np.zeros(len(self.entrants), np.uint64), self._carried
        return self.machine.alone(blank, {name: column[:1] for name, column in carried.items()})

    def _keep(
        self, worlds: Column, seating: Column, end: Batch, machine: Machine, names: Iterable[str]
    ) -> None:
        for name in names:
            old, new = (
                self._carried[name],
                self._recoded(name, end.columns[name], machine, self.machine),
            )
            self._carried[name] = old.astype(np.result_type(old, new))
            self._carried[name][worlds, seating] = new

    def _recoded(self, name: str, column: Column, source: Machine, target: Machine) -> Column:
        """A counter's column in another machine's codes."""
        kind = Kind.LIST if name == PENDING else self.rules.counters[name].type.kind
        if source is target or not CODINGS[kind].own_codes:
            return column
        codes, cells = np.unique(column, return_inverse=True)
        values = [source.codec.decode(code, kind) for code in codes.tolist()]
        return target.codec.encode(values, kind)[cells].reshape(column.shape)


def _tie_breaks(rules: Ruleset) -> list[str]:
    return [tie_break(test) for test in range(1, len(rules.winner))]


def _carried_in(rules: Ruleset) -> list[str]:
    return [name for name, counter in rules.counters.items() if counter.carry]


def _lone_scores(end: Batch, machine: Machine, wanted: Sequence[str]) -> dict[str, Column]:
    """The figures that rank those who played alone. Whoever did not finish has 0."""
    rules, finished = machine.rules, end.full(end.columns[LEFT] == 0)
    # A team's figures are summed, so a score for the whole team goes to its first seat only.
    ended = {OUTRIGHT_WINS: end.full(end.columns[WON]), FINISHED: finished}
    scores = {
        name: (end.seats == 0) * seats.any(axis=0).astype(int) for name, seats in ended.items()
    }
    for test in rules.winner:
        if (name := score_name(test.of.span.text, rules.counters)) in wanted:
            mask = finished & ~lacking(end, test.of)
            mask = mask & end.first_of_each("team", mask) if test.once else mask
            with machine.blaming("winner", end):
                merit = Evaluator(end, machine.codec).merit(test, mask) * mask
            scores[name] = end.full(-merit if test.lowest else merit)
    return {name: score for name, score in scores.items() if name in wanted}
