"""Plays a worked example, and compares what happens with what it expects."""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

import numpy as np

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.chances.figures import Measured, StepTaken
from tourney.analysis.check.examples.example_driver import ExampleDriver, Unscripted
from tourney.analysis.check.examples.read_examples import Example, Expected, Part
from tourney.analysis.solve.best import with_best
from tourney.engine.columns.batch import NO, OUT, YES, Batch, unset
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.instruction import Fire, Instruction
from tourney.engine.referee.teams import seat_sides
from tourney.engine.runtime.machine import ENTRANT, Machine
from tourney.engine.runtime.program import compile_alone, compile_bout
from tourney.engine.trace.reader import Reader
from tourney.engine.trace.recorder import Recorder
from tourney.model.events import Event
from tourney.model.expressions import CHAMPION, DREW, PLACE, RANK, VICTOR, own_count
from tourney.model.keys import EntryOf
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group
from tourney.model.tables import CONTESTANT
from tourney.model.values import NOBODY, Value, show
from tourney.problems import Problem, TourneyError, error
from tourney.spelling import fold

_KEY = np.zeros(1, np.uint64)
_OUTCOMES = {"won": VICTOR, "success": VICTOR, "drew": DREW, "place": PLACE, "out": OUT}


@dataclass(frozen=True)
class ExampleRun:
    example: Example
    problems: tuple[Problem, ...]
    events: tuple[Event, ...]
    stopped: str
    """Why the bout stopped before its end, if it did."""
    reached: frozenset[str]
    """The steps and cases that were taken, and the requirements that someone failed."""
    chances: tuple[Measured, ...] = ()

    @property
    def failed(self) -> bool:
        return any(problem.severity == "error" for problem in self.problems)

    @property
    def undecided(self) -> bool:
        """Whether it has not failed, but states a figure that is too close to tell."""
        return not self.failed and any(each.verdict == "undecided" for each in self.chances)


class _Mismatch(NamedTuple):
    """An expectation that the bout did not meet."""

    who: str
    expected: Expected
    found: Value | None
    """None if the contestant never had this value."""


def run_chances(example: Example, rules: Ruleset, glance: bool) -> ExampleRun:
    """For an example that states chances. It reaches only the steps that it names."""
    from tourney.analysis.chances.judging import judge

    entrants = [part.entrant for part in example.parts]
    if any(entrant.tactic not in rules.columns.tactic.labels for entrant in entrants):
        rules = with_best(rules)
    matchup = Matchup(rules, entrants)
    found, problems = judge(example.chances, matchup, partial(_seated, example), glance)
    possible = (each.stated.figure for each in found if each.found > 0)
    reached = frozenset(figure.step for figure in possible if isinstance(figure, StepTaken))
    return ExampleRun(example, problems, (), "", reached, found)


def run_example(example: Example, rules: Ruleset) -> ExampleRun:
    """`rules` must have the example's options in force."""
    bout = _ExampleBout(example, rules)
    try:
        bout.enter()
        if any(e.about != "requirement" for part in example.parts for e in part.expected):
            bout.fight()
    except Unscripted as stop:
        bout.stopped = str(stop)
    except TourneyError as refusal:
        return ExampleRun(example, refusal.problems, bout.recorder.events(0), "", frozenset())
    mismatches = [
        mismatch
        for seat, part in enumerate(example.parts)
        for expected in part.expected
        if (mismatch := bout.compare(seat, part, expected))
    ]
    if bout.stopped and bout.driver.unused():
        # Unused inputs show that the bout was meant to go on. The missing input may be the cause
        # of every mismatch, so it is the only problem reported.
        message, hint = f"the bout stops early: {bout.stopped}", "add it under 'given'"
        hint += ", or take out what is given for later steps"
        code = "example-failed" if mismatches else "bad-example"
        problems = [Problem(code, message, example.place, hint)]
    else:
        problems = bout.report(mismatches) + bout.driver.unused()
    problems += bout.driver.spare_dice()
    reached = frozenset(name for _, name in (*bout.taken, *bout.failed))
    return ExampleRun(example, tuple(problems), bout.recorder.events(0), bout.stopped, reached)


def _seated(example: Example, machine: Machine, keys: Column) -> Batch:
    """A bout about to start for each of `keys`, with the counters that the example gives."""
    seating = np.arange(len(example.parts))[:, None]
    sides = seat_sides(machine.rules, len(example.parts))
    start = machine.seat(seating, keys, None, sides)
    for seat, part in enumerate(example.parts):
        for name, value in part.counters.items():
            counter = machine.rules.counters[name]
            if counter.type == CONTESTANT:
                value = _seat_of(str(value), example)
            given = machine.codec.encode([value], counter.type.kind)[None]
            own = np.array(sides)[:, None] == sides[seat] if counter.shared else seating == seat
            start.put(name, given, YES if counter.shared == "bout" else own)
    return start


def _seat_of(name: str, example: Example) -> int:
    names = [fold(part.entrant.name) for part in example.parts]
    if fold(name) not in (*names, "nobody"):
        message = f"nobody called '{name}' is listed under 'given'"
        raise error("unknown-entrant", message, example.place)
    return names.index(fold(name)) if fold(name) in names else NOBODY


class _ExampleBout:
    def __init__(self, example: Example, rules: Ruleset) -> None:
        self.example, self.parts, self.rules = example, example.parts, rules
        self.machine = Machine(rules, [part.entrant for part in example.parts])
        self.driver, self.recorder = ExampleDriver(example.parts), Recorder(self.machine, 1)
        self.taken: Counter[tuple[int, str]] = Counter()
        self.failed: set[tuple[int, str]] = set()
        self.latest: dict[tuple[int, str], Value] = {}
        """Values are forgotten at a loop's next turn, but an example may still ask about them."""
        loops = (rule for rule in rules.every_rule() if isinstance(rule, Group))
        self.loops_through = {loop.name for loop in loops if loop.through}
        self.end: Batch | None = None
        self.decided: Batch | None = None
        """The bout once its result is known, in case the dice run out in the steps afterwards."""
        self.stopped = ""

    def enter(self) -> None:
        read = Reader(self.machine, self.machine.alone(_KEY.repeat(len(self.parts))))
        for requirement in self.rules.requirements:
            with self.machine.blaming(requirement.name, read.batch):
                short = read.spots(~read.work_out(requirement.need, YES))
            self.failed |= {(row, requirement.name) for _, row in short}

    def fight(self) -> None:
        machine, rules = self.machine, self.rules
        start = _seated(self.example, machine, _KEY)
        self._note(start)
        end = self.end = machine.run(compile_bout(rules), start, self.driver, self._watch)
        if rules.ceremony:
            self._hold_ceremony(end)

    def _hold_ceremony(self, end: Batch) -> None:
        """Runs the ceremony for each contestant who is not out, ranked by place in the bout."""
        machine, rules = self.machine, self.rules
        for seat in range(len(self.parts)):
            own = {name: end.full(column)[seat : seat + 1] for name, column in end.columns.items()}
            if not own[OUT].any():
                carried = {name: own[name] for name, c in rules.counters.items() if c.carry}
                last = machine.seat(own[ENTRANT], _KEY, carried)
                last.columns |= {RANK: own[PLACE], CHAMPION: own[VICTOR]}
                self.driver.seats = [seat]
                machine.run(compile_alone(rules.ceremony, rules), last, self.driver, self._watch)

    def _watch(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        self.recorder(instruction, before, after)
        if isinstance(instruction, Fire) and instruction.rule:
            seats = np.flatnonzero(after.full(after.columns[instruction.mask]))
            self.taken.update((self.driver.seats[seat], instruction.rule.name) for seat in seats)
        if self.decided is None and DREW in after.columns:
            self.decided = after
        self._note(after)

    def _note(self, batch: Batch) -> None:
        read, in_ceremony = Reader(self.machine, batch), RANK in batch.columns
        for at, seat in enumerate(self.driver.seats):
            for expected in self.parts[seat].expected:
                name, counter = expected.name, self.rules.counters.get(expected.name)
                if expected.about != "value" or (in_ceremony and counter and not counter.carry):
                    continue
                columns = (self._column(part, read, at) for part in expected.parts or [name])
                found = [read.decode(c, expected.kind, (at, 0)) for c in columns if c is not None]
                if found:
                    whole = ", ".join(map(show, found)) if expected.parts else found[0]
                    self.latest[seat, name] = whole

    def _column(self, name: str, read: Reader, at: int) -> Column | None:
        """Where a value is to be read, if the contestant in seat `at` has one just now."""
        columns = read.batch.columns
        if formula := self.rules.formulas.get(name):
            with suppress(Fault, KeyError):
                return read.work_out(formula.value, read.batch.seats == at)
        if name in self.loops_through:
            name = EntryOf(name)
        missing = read.cell(columns.get(unset(name), NO), (at, 0))
        return None if missing else columns.get(own_count(name), columns.get(name))

    def report(self, mismatches: list[_Mismatch]) -> list[Problem]:
        """If the bout stopped early, only the first of the missing values is reported."""
        if self.stopped:
            missing = [mismatch for mismatch in mismatches if mismatch.found is None]
            mismatches = [mismatch for mismatch in mismatches if mismatch not in missing[1:]]
        return [self._problem(mismatch) for mismatch in mismatches]

    def compare(self, seat: int, part: Part, expected: Expected) -> _Mismatch | None:
        name, wanted = expected.name, expected.value
        found: Value | None = self.latest.get((seat, name))
        if expected.about == "rule":
            found = (
                self.taken[seat, name] > 0 if isinstance(wanted, bool) else self.taken[seat, name]
            )
        elif expected.about == "requirement":
            found = (seat, name) not in self.failed
        elif expected.about == "outcome" and (
            end := self.end or (self.decided if name != "out" else None)
        ):
            cell = int(end.full(end.columns[_OUTCOMES[name]])[seat, 0])
            found = cell > 0 if isinstance(wanted, bool) else cell
        if found is not None and _comparable(found) == _comparable(wanted):
            return None
        return _Mismatch(part.entrant.name, expected, found)

    def _problem(self, mismatch: _Mismatch) -> Problem:
        who, expected, found = mismatch
        actual = "has no value" if found is None else f"is {show(found)}"
        message = f"for {who}, '{expected.name}' {actual}, but {show(expected.value)} was expected"
        hint = f"the bout stopped early: {self.stopped}" if self.stopped else ""
        return Problem("example-failed", message, expected.place, hint)


def _comparable(value: Value) -> object:
    if isinstance(value, tuple):
        return sorted(map(fold, value))
    return fold(value) if isinstance(value, str) else show(value)
