"""Up to a thousand bouts between equals, noting who took each step and what they had gained.

They depend on the rules alone. The entrants are generated from a fixed seed, and play the rules'
default tactic. Each meets copies of themselves, so that whoever wins owes it to what happened.
"""

from collections import defaultdict
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import LEFT, ROW, Batch, join
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Throw
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.instructions.endings import Judge
from tourney.engine.instructions.flow import Enter, Turn, taking
from tourney.engine.instructions.instruction import Begin, Fire, Instruction
from tourney.engine.instructions.questions import Question
from tourney.engine.instructions.rolls import Total
from tourney.engine.referee.field import generate, usual_size
from tourney.engine.referee.teams import seat_sides
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import compile_bout
from tourney.model.actions import RANDOM
from tourney.model.entrants import Entrant
from tourney.model.expressions import VICTOR
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Step, walk
from tourney.model.tables import NUMBER
from tourney.problems import TourneyError

_CONTESTANTS = 2000
"""Over all the trials."""
_ENTRANTS = 24
_MOST_WORK = 2500
"""In instructions. After so many, no loop goes round again. Work is counted, never timed."""
_CELLS_PER_INSTRUCTION = 20_000
"""This many dice thrown, or options weighed, count as one more instruction."""
_STRAGGLERS = 1 / 50
"""A turn costs as much for a few bouts as for all, so this share is left unfinished."""


class Rolled(NamedTuple):
    """One making of a roll, in some of the trials. The rest have a line for each seat."""

    trials: Column
    rolling: Column
    totals: Column


class Test(NamedTuple):
    """One testing of a step's condition."""

    trials: Column
    reached: Column
    taken: Column


class TrialState(NamedTuple):
    """Some of the trials, between two steps."""

    trials: Column
    rounds: Column
    gains: Column
    """By counter, seat and trial."""
    still_in: Column


def scoring_counters(rules: Ruleset) -> list[str]:
    """The open numbers that are only ever added to, so that events tell all that they gain."""
    steps = [step for step in walk(rules.bout) if isinstance(step, Step)]
    added = {line.name for step in steps for line in step.adds}
    added -= {line.name for step in steps for line in step.sets}
    counters = rules.counters.values()
    return [c.name for c in counters if c.name in added and c.type == NUMBER and not c.secret]


def main_loop(rules: Ruleset) -> Group | None:
    """The loop whose turns are the bout's rounds."""
    groups = (rule for rule in walk(rules.bout) if isinstance(rule, Group))
    return next((group for group in groups if group.repeats), None)


class _CountingSampler(Sampler):
    cells = 0

    def draw(self, batch: Batch, throw: Throw, number: int, mask: Column) -> Column:
        self.cells += len(mask) * len(batch.sides) * batch.size
        return super().draw(batch, throw, number, mask)

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        self.cells += len(question.legal) * len(batch.sides) * batch.size
        return super().decide(batch, question)


class TrialBouts:
    """Making it fights them. A fault in the rules ends them early, and is not reported here."""

    def __init__(self, rules: Ruleset) -> None:
        self.rules, self.sides = rules, seat_sides(rules, _usual_seats(rules))
        count = max(_CONTESTANTS // len(self.sides), 1)
        self.won = np.zeros((len(self.sides), count), bool)
        self.finished = np.zeros(count, bool)
        self.tests = defaultdict[str, list[Test]](list)
        self.rolls = defaultdict[str, list[Rolled]](list)
        self.standings: list[TrialState] = []
        self.told = 0
        """How often anyone took a step that an account would tell."""
        self._counters, self._loop = scoring_counters(rules), main_loop(rules)
        self.rounds = np.zeros(count, int)
        self.gains = np.zeros((len(self._counters), len(self.sides), count))
        """By counter, seat and trial. Like `rounds`, it is as each trial last stood."""
        with suppress(TourneyError):
            machine, numbers = Machine(rules, _entrants(rules)), np.arange(count)
            seating = np.tile(numbers % _ENTRANTS, (len(self.sides), 1))
            start = machine.seat(seating, keys(numbers, "moments"), None, self.sides)
            self._start = self._held(start)
            self._fight(machine, start)

    def _fight(self, machine: Machine, start: Batch) -> None:
        program, dice = compile_bout(self.rules), _CountingSampler()
        context, queues, done = machine.context(dice), {0: [start]}, 0
        while queues and (at := min(queues)) < len(program.instructions):
            batch, instruction = join(queues.pop(at)), program.instructions[at]
            done += 1
            is_spent = done + dice.cells // _CELLS_PER_INSTRUCTION > _MOST_WORK
            if isinstance(instruction, Turn) and instruction.rule.repeats:
                is_straggling = batch.size < start.size * _STRAGGLERS
                if is_spent or (is_straggling and instruction.rule is self._loop):
                    continue
            for target, part in machine.advance(program, at, batch, context, self._watch):
                queues.setdefault(target, []).append(part)

    def _watch(self, done: Instruction, before: Batch, after: Batch) -> None:
        trials, rule = after.columns[ROW][0], done.rule

        def cells(name: str) -> Column:
            return after.full(after.columns[name])

        match done:
            case Enter():
                for step in (each for each in done.rules if isinstance(each, Step)):
                    self.tests[step.name].append(
                        Test(trials, cells(done.mask), cells(taking(step)))
                    )
            case Fire(rule=Step(quiet=False) as step) if len(step.actions) > bool(step.cases):
                self.told += int(np.count_nonzero(cells(done.mask)))
            case Total(roll=roll) if roll.kept_as and roll.total.type == NUMBER and rule:
                self.rolls[rule.name].append(Rolled(trials, cells(done.mask), cells(roll.kept_as)))
            case Turn() if rule is self._loop:
                self.rounds[trials] += 1
                self._note_standing(after, afresh=True)
            case Begin():
                self._note_standing(after)
            case Judge():
                self._note_standing(after)
                self.won[:, trials], self.finished[trials] = cells(VICTOR), True

    def _held(self, batch: Batch) -> Column:
        held = [batch.full(batch.columns[name]) for name in self._counters]
        return np.array(held, float).reshape(-1, *batch.shape)

    def _note_standing(self, batch: Batch, afresh: bool = False) -> None:
        """For the trials that begin a round, or in which a counter has changed."""
        if not self._counters:
            return
        trials = batch.columns[ROW][0]
        gains = self._held(batch) - self._start[..., trials]
        new = (gains != self.gains[..., trials]).any(axis=(0, 1)) | afresh
        if new.any():
            trials, gains = trials[new], gains[..., new]
            self.gains[..., trials] = gains
            still_in = batch.full(batch.columns[LEFT] == 0)[:, new]
            self.standings.append(TrialState(trials, self.rounds[trials], gains, still_in))


def _usual_seats(rules: Ruleset) -> int:
    if rules.challenge:
        return usual_size(rules)
    sides = max(rules.seats.low or 2, 2)
    return int(min(sides, rules.seats.high or sides)) * rules.per_side


def _entrants(rules: Ruleset) -> list[Entrant]:
    """Half have a player, since some steps are only for those. Nobody waits for best play."""
    made = generate(rules, [f"entrant {number}" for number in range(_ENTRANTS)], 0)
    best = rules.best.name if rules.best else None
    return [
        replace(
            entrant,
            player="a player" if number % 2 else "",
            tactic=RANDOM if entrant.tactic == best else entrant.tactic,
        )
        for number, entrant in enumerate(made)
    ]
