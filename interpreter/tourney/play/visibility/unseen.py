"""Which values one contestant has not seen, at each point of a bout so far.

    step                                      Ann has not seen
    cup:  {secret: until call, roll: 2d6}     Bob's cup
    odd:  {set: {odd: cup > 7}, quiet: yes}   Bob's cup, and his odd, which comes from it
    call: {choose: [yes, no]}                 his odd, until it is set again or no secret is left

It goes by what each instruction declares that it reads and writes, and never by a secret's value.
In doubt, a value counts as unseen: that only makes a preview say less.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import KEY, Batch
from tourney.engine.drivers.orders import PENDING
from tourney.engine.instructions.changes import Set
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.endings import Settle
from tourney.engine.instructions.flow import Branch, Enter, Open, Turn, plan, taking
from tourney.engine.instructions.instruction import Asking, Fire, Instruction, Mark, Reveal
from tourney.engine.instructions.memory import Remembering
from tourney.engine.instructions.rolls import Total
from tourney.engine.instructions.saying import Say
from tourney.model.expressions import TACTIC, Expr, Read
from tourney.model.keys import ListOfLoop, Unset
from tourney.model.ruleset import Ruleset
from tourney.model.steps import THE_END, Group, Rule, Step, walk
from tourney.model.tables import NUMBER
from tourney.play.replay.bout_replay import SteppedMachine
from tourney.play.replay.derived_values import Trail
from tourney.play.replay.whereabouts import ROOM

Seats = frozenset[int]
NOBODY: Seats = frozenset()


def seats_in(batch: Batch, mask: str) -> Seats:
    if mask not in batch.columns:
        return NOBODY
    return frozenset(np.flatnonzero(batch.full(batch.columns[mask])).tolist())


class Footprint(NamedTuple):
    """The columns that an instruction touches."""

    columns: frozenset[str]
    """Those that it reads directly, and not through an expression."""
    expressions: tuple[Expr, ...]
    own: frozenset[str]
    """Those that it changes for whoever takes it."""
    spread: frozenset[str]
    """Those that it may change for others too."""
    replaced: frozenset[str]


@lru_cache(maxsize=4096)
def footprint(done: Instruction, rules: Ruleset) -> Footprint:
    assumed = Assumptions(rules, as_written=True)
    effects = list(done.effects(assumed))
    reads = [read for effect in effects for read in effect.reads]
    if isinstance(done, Asking | Total):
        for_others = isinstance(done.rule, Step) and bool(done.rule.shared)
    else:
        for_others = not done.separable(assumed)
    changes = [
        (name, for_others or effect.spreads)
        for effect in effects
        for name in effect.changes
        if not isinstance(name, Unset)
    ]
    return Footprint(
        frozenset(read for read in reads if isinstance(read, str)) - {done.mask},
        tuple(read for read in reads if isinstance(read, Expr)),
        frozenset(name for name, spreads in changes if not spreads),
        frozenset(name for name, spreads in changes if spreads),
        frozenset(name for effect in effects for name in effect.kills),
    )


class Unseen:
    """For one seat, or for the `ROOM`. It is kept up to date while `along` is gone through.

    With `lasting_only`, it follows only the steps that are secret until the bout is over.
    """

    def __init__(
        self, machine: SteppedMachine, sides: Sequence[int], seat: int, lasting_only: bool = False
    ) -> None:
        self._machine, self._seat, rules = machine, seat, machine.rules
        self._all = frozenset(range(len(sides)))
        own_side = None if seat == ROOM else sides[seat]
        foes = frozenset(other for other in self._all if sides[other] != own_side)
        keeps_from = {"": self._all - {seat}, "team": foes, "bout": self._all}
        self._hands = {n: keeps_from[c.shared] for n, c in rules.counters.items() if c.secret}
        self._hands |= dict.fromkeys(rules.packs, self._all)
        secrets = [step for step in rules.every_step() if step.secret_until]
        if lasting_only:
            self._hands = dict.fromkeys(self._hands, NOBODY)
            secrets = [step for step in secrets if step.secret_until == THE_END]
        self._hiding = {part: step for step in secrets for part in walk([step])}
        self._unrevealed: dict[Rule, set[str]] = {}
        """For each secret step, the columns that it has written."""
        self._values: dict[str, Seats] = {}

    def __getitem__(self, name: str) -> Seats:
        """The seats whose value in that column is unseen."""
        if name in self._hands:
            return self._hands[name]
        return self._all if name == TACTIC else self._values.get(name, NOBODY)

    def now(self) -> dict[str, Seats]:
        never = dict.fromkeys((TACTIC, KEY, PENDING), self._all)
        return {
            name: seats for name, seats in (self._values | self._hands | never).items() if seats
        }

    def along(self, trail: Trail, unfinished: Step | None) -> Iterator[int]:
        """Each place in the trail, before it is followed.

        What others have done in the `unfinished` step at its end is a secret too.
        """
        instructions = self._machine.program.instructions
        fired = (
            n for n in reversed(range(len(trail))) if isinstance(instructions[trail[n][0]], Fire)
        )
        begins = next(fired, 0) if unfinished else len(trail)
        for number, (at, batch) in enumerate(trail):
            yield number
            if not (unfinished and number == len(trail) - 1):
                done = instructions[at]
                secret = self._hiding.get(done.rule) if done.rule else None
                self._follow(done, batch, secret or (unfinished if number > begins else None))

    def follow_all(self, trail: Trail, unfinished: Step | None) -> None:
        """As `along`, for one who needs only how things stand at the end."""
        for _ in self.along(trail, unfinished):
            pass

    def _follow(self, done: Instruction, batch: Batch, secret: Step | None) -> None:
        if isinstance(done, Reveal) and done.rule:
            self._reveal(done.rule)
        elif isinstance(done, Say) and not secret and self._shows(done.rule):
            for name in _said_aloud(done.rule):
                told = seats_in(batch, done.mask) - self[done.mask]
                self._values[name] = self._values.get(name, NOBODY) - told
        elif isinstance(done, Mark | Branch | Turn | Remembering):
            return
        elif isinstance(done, Enter):
            self._enter(done)
        elif isinstance(done, Open):
            order = self._blind(done.rule.expressions(), self._all)
            for name in (plan(done.rule), ListOfLoop(done.rule.name)):
                self._values[name] = self._all if order else NOBODY
        elif not isinstance(done, Settle) or any(self[end.mask] for end in done.ends):
            self._write(done, batch, secret)

    def _reveal(self, step: Rule) -> None:
        for name in self._unrevealed.pop(step, ()):
            if not any(name in written for written in self._unrevealed.values()):
                self._values.pop(name, None)
        if not (self._unrevealed or self._hands):
            self._values = {}

    def _enter(self, enter: Enter) -> None:
        unsure = self[enter.mask]
        for rule in enter.rules:
            unsure |= self._blind([rule.when] if rule.when else [], self._all)
            self._values[taking(rule)] = NOBODY if self._shows(rule) else unsure

    def _shows(self, rule: Rule) -> bool:
        """Whether all can see who takes it."""
        if isinstance(rule, Group):
            first = rule.steps[0] if rule.steps else None
            return rule.loops or bool(
                first and not (first.when or first.calling) and self._shows(first)
            )
        is_told = rule.ending or (not rule.quiet and (rule.say or rule.roll or rule.decision))
        return bool(is_told) and rule not in self._hiding

    def _write(self, done: Instruction, batch: Batch, secret: Step | None) -> None:
        touched, unsure = footprint(done, self._machine.rules), self[done.mask]
        takers = seats_in(batch, done.mask) | unsure
        if not isinstance(done, Asking | Total):
            blind = self._blind(touched.expressions, takers)
            blind |= takers if any(self[name] for name in touched.columns - touched.own) else NOBODY
        elif secret:
            blind = takers if secret.shared == "bout" else takers - {self._seat}
        else:
            blind = NOBODY
        if secret and takers:
            written = self._unrevealed.setdefault(secret, set())
            written |= touched.own | touched.spread if isinstance(done, Asking | Total) else set()
        blind |= unsure
        is_afresh = isinstance(done, Set | Asking | Total)
        for name in touched.own:
            self._values[name] = self._values.get(name, NOBODY) - (takers if is_afresh else NOBODY)
            self._values[name] |= blind
        for name in touched.spread:
            if blind:
                self._values[name] = self._all
            elif name in touched.replaced:
                self._values.pop(name, None)

    def _blind(self, exprs: Sequence[Expr], seats: Seats) -> Seats:
        """Those of `seats` for whom the expressions read something unseen."""
        blind = NOBODY
        for read in (read for expr in exprs for read in reads_in(expr)):
            if unseen := self[read.column] | self[read.name]:
                blind |= seats if read.who else seats & unseen
        return blind


def _said_aloud(step: Step) -> Iterator[str]:
    """Each value that the step sets to a number which its sentence then gives."""
    if step.quiet or step.cases or not step.say:
        return
    said, changed = step.say.expressions(), step.changes()
    for change in step.sets:
        is_plain = change.value.type == NUMBER and not (change.who or change.formula)
        is_settled = changed.count(change.name) == 1 and not set(changed) & {*change.value.names}
        if is_plain and is_settled and any(x.spelling == change.value.spelling for x in said):
            yield change.name


@lru_cache(maxsize=4096)
def reads_in(expr: Expr) -> tuple[Read, ...]:
    return tuple(part for part in expr.walk() if isinstance(part, Read))
