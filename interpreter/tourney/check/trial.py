"""Fights a batch of trial bouts, and reports each fault with the values that caused it.

Every entrant, die and choice in a trial is one that the rules allow, so no alarm is false. A
fault that needs a long run of rare dice can be missed; it is then reported if it ever happens.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from tourney.check import sparring
from tourney.executor.batch import KEY, Batch, join
from tourney.executor.faults import Fault
from tourney.executor.instruction import Context, Fire, Instruction, Say
from tourney.executor.machine import ENTRANT, Machine
from tourney.executor.program import Program, compile_alone, compile_bout
from tourney.executor.sampling import keys
from tourney.model.expressions import CHAMPION, RANK, Expr, Read
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step, walk
from tourney.model.values import Kind, show
from tourney.problems import Place, Problem, TourneyError
from tourney.referee.field import admit
from tourney.spelling import series

BOUTS = 1000
_TURNS = 4
"""About how many times each instruction is carried out before the trial is called off."""
_RETRIES = 8


@dataclass
class Trial:
    rules: Ruleset
    problems: dict[tuple[str, Place], Problem] = field(default_factory=dict)
    fired: set[str] = field(default_factory=set)
    """The steps and cases that someone took."""


def try_out(rules: Ruleset) -> Trial:
    trial = Trial(rules)
    _Sparring(trial, unbounded=False).run()
    if _reads_open_ends(rules):
        _Sparring(trial, unbounded=True).run()
    return trial


def _expressions(rules: Ruleset) -> Iterator[Expr]:
    for rule in rules.every_rule():
        yield from (part for expr in rule.expressions() for part in expr.walk())


def _reads_open_ends(rules: Ruleset) -> bool:
    columns = rules.columns.attributes
    read = {expr.name for expr in _expressions(rules) if isinstance(expr, Read)}
    return any(sparring.has_open_end(columns[name]) for name in read & columns.keys())


class _Sparring:
    def __init__(self, trial: Trial, unbounded: bool) -> None:
        self.trial, self.rules, self.unbounded = trial, trial.rules, unbounded

    def run(self) -> None:
        rules = self.rules
        try:
            entrants, _ = admit(rules, sparring.partners(rules, self.unbounded))
            if len(entrants) > 1:
                self.machine = Machine(rules, entrants)
                self.context = Context(self.machine.lexicon, rules.counters, sparring.LoadedDice())
                low, high = int(rules.seats.low or 2), int(rules.seats.high or 2)
                for seats in {low, min(low + 2, high)}:
                    self._fight(seats)
        except TourneyError as refusal:
            for problem in refusal.problems:
                self._report(replace(problem, message=problem.message.rpartition(" (in '")[0]))

    def _fight(self, seats: int) -> None:
        rules, machine = self.rules, self.machine
        bouts = np.arange(max(BOUTS * 2 // seats, 50))
        seating = np.stack([keys(bouts, seat) for seat in range(seats)]) % len(machine.entrants)
        start = machine.seat(seating.astype(np.int64), keys(bouts, "trial"))
        end = self._carry_out(compile_bout(rules), start)
        if end and rules.ceremony:
            carried = {
                n: end.full(end.columns[n])[:1] for n, c in rules.counters.items() if c.carry
            }
            last = machine.seat(end.columns[ENTRANT][:1], end.columns[KEY][0], carried)
            ranks = np.arange(last.size)[None] % 4 + 1
            last.columns |= {RANK: ranks, CHAMPION: ranks == 1}
            self._carry_out(compile_alone(rules.ceremony, rules), last)

    def _carry_out(self, program: Program, batch: Batch) -> Batch | None:
        """The bouts that reached the end, if any did."""
        queues, length = {0: [batch]}, len(program.instructions)
        visits = [0] * length
        while queues and (at := min(queues)) < length:
            batch = join(queues.pop(at))
            visits[at] += 1
            if visits[at] <= _TURNS * _depth(program, at):
                for target, part in self._advance(program, at, batch):
                    queues.setdefault(target, []).append(part)
        return join(queues[length]) if queues else None

    def _advance(self, program: Program, at: int, batch: Batch) -> list[tuple[int, Batch]]:
        """Carries out one instruction. Bouts in which it faults are reported, and dropped."""
        for _ in range(_RETRIES):
            try:
                return self.machine.step(program, at, batch, self.context, self._watch)
            except Fault as fault:
                self._report(self._problem(fault, program.instructions[at], batch))
                struck = fault.where.reshape(-1, fault.where.shape[-1]).any(axis=0)
                if struck.all():
                    break
                batch = batch.take(np.flatnonzero(~struck))
        return []

    def _watch(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        rule = instruction.rule
        if isinstance(instruction, Fire) and rule:
            self.trial.fired.add(rule.name)
        elif isinstance(instruction, Say) and isinstance(rule, Step) and rule.say:
            for expr in rule.say.expressions():
                self.context.evaluator(before)(expr, before.columns[instruction.mask])

    def _problem(self, fault: Fault, instruction: Instruction, batch: Batch) -> Problem:
        """The fault, with the values that its rule was reading at the time."""
        rules = walk([instruction.rule] if instruction.rule else [])
        exprs = [e for rule in rules for e in rule.expressions()]
        exprs = [e for e in exprs if any(part.span.place == fault.place for part in e.walk())]
        if fault.code == "unset":
            name = fault.place.quote[fault.place.column - 1 :][: fault.place.width].split(".")[-1]
            makers = [step for step in self.rules.every_step() if name in step.makes()]
            exprs = [step.when for step in makers if step.when]
        values = {}
        for read in (part for e in exprs for part in e.walk() if isinstance(part, Read)):
            with suppress(Fault, KeyError):
                if read.type.kind is not Kind.CONTESTANT and not read.name.startswith("@"):
                    cell = fault.cell(self.context.evaluator(batch)(read, fault.spot))
                    values[read.span.text] = show(self.machine.lexicon.decode(cell, read.type.kind))
        cause = series(f"{name} is {value}" for name, value in values.items())
        hint = "\n".join(filter(None, [cause and f"it happens when {cause}", fault.hint]))
        return Problem(fault.code, fault.in_all or fault.message, fault.place, hint)

    def _report(self, problem: Problem) -> None:
        if self.unbounded:
            hint = f"{problem.hint}\nif no entrant has such a number, give its column a 'range'"
            problem = replace(problem, severity="warning", hint=hint.lstrip())
        self.trial.problems.setdefault((problem.code, problem.place), problem)


def _depth(program: Program, at: int) -> int:
    """1 outside any loop, and more for each loop around the instruction."""
    return 1 + sum(start <= at < end for start, end in program.targets.items())
