"""Fights a batch of trial bouts, and reports each fault with the values that caused it.

Every entrant, die and choice in a trial is one that the rules allow, so no alarm is false. A
fault that needs a long run of rare dice can be missed; it is then reported if it ever happens.

Say a step works out `10 / margin`, and `margin` is a d6 less 1. Some trial rolls a 1, so the
division is reported with the hint "it happens when margin is 0". The other trials go on.
"""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from tourney import limits
from tourney.analysis.check.lints.challenges import Wins
from tourney.analysis.check.lints.endings import Departures
from tourney.analysis.check.lints.turns import RepeatedBlows, groups_in_turns
from tourney.analysis.check.trials import trial_inputs
from tourney.analysis.check.trials.last_turns import ForgottenSteps
from tourney.analysis.check.trials.risks import can_fault
from tourney.analysis.check.trials.sharing import MultipliedAdditions
from tourney.analysis.check.trials.unfilled_lists import picked_from, running_down
from tourney.engine.columns.batch import OUT, Batch, join
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import keys
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.instruction import Fire, Instruction
from tourney.engine.instructions.saying import Say
from tourney.engine.referee.field import admit
from tourney.engine.referee.teams import seat_sides
from tourney.engine.runtime.machine import ENTRANT, Machine
from tourney.engine.runtime.program import Program, compile_alone, compile_bout
from tourney.model.expressions import CHAMPION, RANK, VICTOR, Expr, Read
from tourney.model.keys import Key, NaturalOf
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step, walk
from tourney.model.values import Kind, show
from tourney.problems import Place, Problem, TourneyError
from tourney.spelling import series

BOUTS = 1000
_TURNS = 4
"""About how many turns of a loop are followed, once few bouts are left in it."""
_MOST_INSTRUCTIONS = 3000
"""After so many instructions, no loop goes round again."""
_CELLS_PER_INSTRUCTION = 2000
"""This many dice thrown, or options weighed, count as one more instruction."""
_LATER_BOUTS = 3
_RETRIES = 8
_A_FULL_TABLE = 10
"""The seats at which lists are tried, if the rules set no most."""
_LONGER = 4
"""A list that is never refilled must run out or be let be, so trials follow it so much longer."""


@dataclass
class Trial:
    rules: Ruleset
    departures: Departures
    blows: RepeatedBlows
    additions: MultipliedAdditions
    forgotten: ForgottenSteps
    problems: dict[tuple[str, Place], Problem] = field(default_factory=dict)
    fired: set[str] = field(default_factory=set)
    """The steps and cases that someone took."""
    wins: Wins = field(default_factory=Wins)


def fight_trials(rules: Ruleset) -> Trial:
    watchers = RepeatedBlows(rules), MultipliedAdditions(rules), ForgottenSteps(rules)
    trial = Trial(rules, Departures(rules), *watchers)
    _TrialRun(trial, unbounded=False).run()
    columns = rules.columns.attributes.values()
    if can_fault(rules, [field.key for field in columns if trial_inputs.has_open_end(field)]):
        _TrialRun(trial, unbounded=True).run()
    return trial


class _TrialRun:
    def __init__(self, trial: Trial, unbounded: bool) -> None:
        self.trial, self.rules, self.unbounded = trial, trial.rules, unbounded
        self.doubt = ""
        """Why a fault found now may never happen in play. If set, faults are only warnings."""
        if unbounded:
            self.doubt = "if no entrant has such a number, give its column a 'range'"
        self.carried = [name for name, counter in self.rules.counters.items() if counter.carry]
        self.dice = trial_inputs.LoadedDice()
        self.runs_down = bool(running_down(self.rules))

    def run(self) -> None:
        rules = self.rules
        try:
            entrants, _ = admit(rules, trial_inputs.entrants(rules, self.unbounded))
            if len(entrants) > 1:
                self.machine = Machine(rules, entrants)
                self.context = self.machine.context(self.dice)
                self.program = compile_bout(rules)
                low, high = int(rules.seats.low or 2), int(rules.seats.high or 2)
                ends = [self._first_bouts(n) for n in sorted({low, min(low + 2, high)})]
                if picked_from(rules):
                    self._fullest_bouts(tried=min(low + 2, high))
                if ends[0] and can_fault(rules, self.carried):
                    self._later_bouts(ends[0])
        except TourneyError as refusal:
            # Report the underlying fault, since the error's message names a made-up entrant.
            fault = refusal.__cause__
            for problem in [fault.problem] if isinstance(fault, Fault) else refusal.problems:
                self._report(problem)

    def _first_bouts(self, seats: int) -> Batch | None:
        seats *= self.rules.per_side
        # A bout's cost grows with the square of its seats, so larger bouts get fewer trials.
        bouts, field = np.arange(max(BOUTS * 4 // seats**2, 2)), len(self.machine.entrants)
        gaps = [keys(bouts, seat) % max(field // seats, 1) + 1 for seat in range(seats)]
        seating = (keys(bouts, "first") % field + np.cumsum(gaps, axis=0)) % field
        return self._fight(self._seat(seating.astype(np.int64), keys(bouts, "trial"), {}))

    def _fullest_bouts(self, tried: int) -> None:
        """A pack that is enough for four may run out with eight."""
        most, doubt = self.rules.seats.high, self.doubt
        if most is None or (most + 1) * self.rules.per_side > limits.SEATS:
            most = _A_FULL_TABLE
            self.doubt = doubt or "if no bout has so many, give 'seats' an upper end"
        seats = min(int(most), len(self.machine.entrants) // self.rules.per_side)
        if seats > tried:
            self._first_bouts(seats)
        self.doubt = doubt

    def _later_bouts(self, end: Batch | None) -> None:
        """Fights more bouts between the winners, who keep their carried counters."""
        self.doubt = self.doubt or "it needs a counter that is carried over from an earlier bout"
        for number in range(_LATER_BOUTS):
            if not end:
                return
            winners = np.flatnonzero(_flat(end, VICTOR) & (_flat(end, OUT) == 0))
            if len(winners) == 0:
                return
            bouts = np.arange(end.size)
            draw = [keys(bouts, number, seat) % len(winners) for seat in range(end.shape[0])]
            end = self._fight(self._seated(end, np.take(winners, np.array(draw, int)), number))

    def _seated(self, end: Batch, who: Column, purpose: object) -> Batch:
        """A new batch of the contestants at the flat indexes `who` of a finished one."""
        carried = {name: _flat(end, name)[who] for name in self.carried}
        dice = keys(np.arange(who.shape[1]), purpose)
        return self._seat(_flat(end, ENTRANT)[who], dice, carried)

    def _seat(self, seating: Column, dice: Column, carried: dict[str, Column]) -> Batch:
        return self.machine.seat(seating, dice, carried, seat_sides(self.rules, len(seating)))

    def _fight(self, start: Batch) -> Batch | None:
        end = self._carry_out(self.program, start)
        if end and self.rules.ceremony and len(who := np.flatnonzero(_flat(end, OUT) == 0)):
            last, won = self._seated(end, who[None], "ceremony"), _flat(end, VICTOR)[who][None]
            last.columns |= {RANK: np.where(won, 1, 2 + who % 3), CHAMPION: won}
            self._carry_out(compile_alone(self.rules.ceremony, self.rules), last)
        return end

    def _carry_out(self, program: Program, batch: Batch) -> Batch | None:
        """The bouts that reached the end, if any did."""
        queues, length, few = {0: [batch]}, len(program.instructions), batch.size // 4
        visits, spent = [0] * length, -self.dice.cells // _CELLS_PER_INSTRUCTION
        while queues and (at := min(queues)) < length:
            batch = join(queues.pop(at))
            visits[at] += 1
            spent += 1
            work = spent + self.dice.cells // _CELLS_PER_INSTRUCTION
            if visits[at] > 1 and work > _MOST_INSTRUCTIONS * (_LONGER if self.runs_down else 1):
                continue
            # A long loop that most bouts are still in is followed, to get at what comes after it.
            if self.runs_down or batch.size > few or visits[at] <= _TURNS * _depth(program, at):
                for target, part in self._advance(program, at, batch):
                    queues.setdefault(target, []).append(part)
        return join(queues[length]) if queues else None

    def _advance(self, program: Program, at: int, batch: Batch) -> list[tuple[int, Batch]]:
        """Carries out one instruction. Bouts in which it faults are reported, and dropped."""
        for _ in range(_RETRIES):
            try:
                return self.machine.step(program, at, batch, self.context, self._watch)
            except trial_inputs.BatchTooLarge as crowded:
                batch = batch.take(np.arange(max(batch.size // crowded.times, 1)))
            except Fault as fault:
                self._report(self._problem(fault, program.instructions[at], batch))
                faulted = fault.where.reshape(-1, fault.where.shape[-1]).any(axis=0)
                if faulted.all():
                    break
                batch = batch.take(np.flatnonzero(~faulted))
        return []

    def _watch(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        rule, trial = instruction.rule, self.trial
        trial.departures.watch(instruction, before, after)
        for watcher in (trial.wins, trial.blows, trial.additions, trial.forgotten):
            watcher.watch(instruction, after)
        if isinstance(instruction, Fire) and rule:
            trial.fired.add(rule.name)
        elif isinstance(instruction, Say):
            for expr in instruction.words.expressions():
                self.context.evaluator(before)(expr, before.columns[instruction.mask])

    def _problem(self, fault: Fault, instruction: Instruction, batch: Batch) -> Problem:
        """The fault, with the values that its rule was reading at the time."""
        advice, message = fault.hint, fault.in_all or fault.message
        if fault.code == "unset" and self._is_before_their_turn(fault, instruction):
            exprs, name = [], fault.about[0]
            message = f"this reads the '{name}' of someone whose turn has not come yet"
            advice = (
                f"for another to answer in my turn, give the step  who: foe  and read actor.{name}"
            )
            advice += "\nto compare everyone's, do so in a step after the turns"
        elif fault.code == "unset":
            name = fault.about[0]
            makers = [step for step in self.rules.every_step() if name in step.makes()]
            exprs = [step.when for step in makers if step.when]
            advice += _advise_otherwise(name, makers)
        else:
            exprs = self._expressions_at(fault, instruction)
        values = self._values_read(exprs, fault, batch)
        sides, ran_out = len(set(batch.sides)), fault.code in ("empty-list", "no-choice")
        if ran_out and picked_from(self.rules) and sides > (self.rules.seats.low or 1):
            values = {"the number of seats": str(sides), **values}
        cause = series(f"{name} is {value}" for name, value in values.items())
        lines = [f"it happens when {cause}" if cause else "", advice]
        hint = "\n".join(line for line in lines if line)
        subjects = (*fault.about, *(name for expr in exprs for name in expr.names))
        return Problem(fault.code, message, fault.place, hint, "error", subjects)

    def _is_before_their_turn(self, fault: Fault, instruction: Instruction) -> bool:
        """Whether another's value is read in the turns in which everyone comes to make it."""
        name, exprs = fault.about[0], self._expressions_at(fault, instruction)
        reads = (part for expr in exprs for part in expr.walk() if isinstance(part, Read))
        if not any(read.who and read.span.place == fault.place for read in reads):
            return False
        return any(
            isinstance(step, Step) and name in step.makes() and (not step.when or step.if_skipped())
            for turns in groups_in_turns(self.rules)
            if instruction.rule in set(walk([turns]))
            for step in turns.steps
            if not step.calling
        )

    def _expressions_at(self, fault: Fault, instruction: Instruction) -> list[Expr]:
        """The expressions that contain the fault. For a decision with none, what it offers."""
        rules = walk([instruction.rule] if instruction.rule else [])
        exprs = [expr for rule in rules for expr in rule.expressions()]
        exprs += [preference.of for preference in self.rules.winner]
        exprs = [e for e in exprs if any(part.span.place == fault.place for part in e.walk())]
        if isinstance(instruction, Decide) and not exprs:
            return instruction.decision.offered()
        return exprs

    def _values_read(self, exprs: list[Expr], fault: Fault, batch: Batch) -> dict[str, str]:
        """What each name in `exprs` holds in the bout that faulted, such as {"foe.speed": "0"}."""
        values = {}
        for read in (part for expr in exprs for part in expr.walk() if isinstance(part, Read)):
            as_written = isinstance(read.name, NaturalOf) or not isinstance(read.name, Key)
            if as_written and read.type.kind is not Kind.CONTESTANT:
                with suppress(Fault, KeyError):
                    cell = fault.cell(self.context.evaluator(batch)(read, fault.spot))
                    value = self.machine.codec.decode(cell, read.type.kind)
                    is_long = read.type.kind is Kind.MULTISET and len(show(value)) > 60
                    if not is_long and (fault.code, read.span.place) != ("empty-list", fault.place):
                        values[read.span.text] = show(value)
        return values

    def _report(self, problem: Problem) -> None:
        if self.doubt:
            hint = f"{problem.hint}\n{self.doubt}".lstrip()
            problem = replace(problem, severity="warning", hint=hint)
        self.trial.problems.setdefault((problem.code, problem.place), problem)


def _advise_otherwise(name: str, makers: list[Step]) -> str:
    """An extra line for the hint, if `name` is a step that can be skipped and leave no value."""
    return "".join(
        f"\nor give '{step.name}' an 'otherwise': its value for those who skip it"
        for step in makers
        if step.when and step.name == name and not step.if_skipped()
    )


def _flat(batch: Batch, name: str) -> Column:
    return batch.full(batch.columns[name]).ravel()


def _depth(program: Program, at: int) -> int:
    """1 outside any loop, and more for each loop around the instruction."""
    return 1 + sum(start <= at < end for start, end in program.targets.items())
