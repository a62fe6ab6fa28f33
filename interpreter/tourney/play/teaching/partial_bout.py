"""A bout in which some values are unknown, carried on by the real instructions.

An unknown value is wiped and marked as unset, so the evaluator faults on whatever needs it. An
instruction is run for those for whom it does not fault, and what it would have written for the
rest becomes unknown in turn. No die is thrown, and no tactic is asked.

                            Ann            Bob
    aim                     9              unknown
    add: {aim: 1}           10             unknown
    when: aim > 5           takes it       may take it
    when: aim > foe.aim     may take it    may take it

So nothing that comes of it can depend on a secret, and what it calls certain is certain.
"""

from collections.abc import Iterable, Iterator, Mapping
from copy import copy

from tourney.engine.columns.batch import (
    LEFT,
    NO,
    OUT,
    PLAYING,
    WON,
    Batch,
    either,
    only_where,
    unset,
)
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import Sampler
from tourney.engine.instructions.changes import Remember
from tourney.engine.instructions.endings import End, Settle
from tourney.engine.instructions.flow import (
    Again,
    Branch,
    Check,
    Enter,
    Forget,
    Open,
    Turn,
    plan,
    taking,
    waiting,
)
from tourney.engine.instructions.instruction import Asking, Context, Instruction, Mark
from tourney.engine.instructions.memory import Remembering
from tourney.engine.instructions.rolls import Total
from tourney.model.expressions import Expr, own_count
from tourney.model.keys import Unset
from tourney.model.steps import Rule
from tourney.play.replay.bout_replay import SteppedMachine
from tourney.play.teaching.filling import Filler, Supposed, answer_of
from tourney.play.visibility.unseen import NOBODY, Seats, footprint, reads_in, seats_in


class PartialBout:
    def __init__(self, machine: SteppedMachine, batch: Batch, unknown: Mapping[str, Seats]) -> None:
        self.machine, self.batch = machine, Batch(batch.sides, 1, dict(batch.columns))
        self.everyone = frozenset(range(len(batch.sides)))
        rules = machine.rules
        self._context = Context(machine.codec, rules.counters, Sampler(), None, rules.plays_on)
        self._supposed: Supposed = {}
        for name, seats in unknown.items():
            self.hide(name, seats)

    def copy(self) -> "PartialBout":
        twin = copy(self)
        twin.batch = self.batch.copy()
        return twin

    def filler(self, seat: int) -> Filler:
        return Filler(self.machine, self.batch, seat, supposed=self._supposed)

    def marks(self, seats: Iterable[int]) -> Column:
        return self.batch.marked(sum(1 << seat for seat in seats))

    def sure(self, mask: str) -> Seats:
        """Those whom the mask is known to mark."""
        return seats_in(self.batch, mask)

    def unknown(self, name: str) -> Seats:
        return seats_in(self.batch, unset(name))

    def maybe(self, mask: str) -> Seats:
        return self.sure(mask) | self.unknown(mask)

    def hide(self, name: str, seats: Seats) -> None:
        if seats:
            columns, marks = self.batch.columns, self.marks(seats)
            if name in columns:
                columns[name] = only_where(~marks, columns[name])
            columns[unset(name)] = either(columns.get(unset(name), NO), marks)

    def mark(self, mask: str, sure: Seats, unsure: Seats = NOBODY) -> None:
        self.batch.put(mask, self.marks(sure), self.marks(self.everyone))
        self.hide(mask, unsure)

    def cases(self, enter: Enter, seat: int) -> Iterator[tuple[Rule, Expr | None]]:
        """The rules that they may take, in order, each with what is left of its condition."""
        filler = self.filler(seat)
        for rule in enter.rules:
            left = filler.filled(rule.when) if rule.when else None
            answer = answer_of(left) if left else True
            if answer is not False:
                yield rule, None if answer else left
            if answer:
                return

    def suppose(self, enter: Enter, seat: int, taken: Rule) -> None:
        """After `enter`, settles which of its rules that contestant takes."""
        tested = enter.rules[: enter.rules.index(taken) + 1]
        answers = {(seat, x.when.spelling): (x.when, x is taken) for x in tested if x.when}
        self._supposed = {**self._supposed, **answers}
        for rule in enter.rules:
            sure, unsure = self.sure(taking(rule)) - {seat}, self.unknown(taking(rule)) - {seat}
            self.mark(taking(rule), sure | {seat} if rule is taken else sure, unsure)

    def carry_out(self, done: Instruction) -> None:
        """Any instruction but a jump."""
        if isinstance(done, Mark | Branch | Remembering):
            return
        sure, unsure = self.sure(done.mask), self.unknown(done.mask)
        if self._supposed and (sure or unsure or done.always):
            self._forget_supposed(done)
        match done:
            case Enter():
                self._enter(done, sure, unsure)
            case End():
                self.mark(done.column, sure, unsure)
            case Settle():
                self._settle(done)
            case Remember():
                self.batch = done.run(self.batch.copy(), self._context)
            case Turn() if unsure:
                self._unsure_turn(done, sure, unsure)
            case _ if sure or unsure or done.always:
                self._where_able(done, sure, unsure)

    def _forget_supposed(self, done: Instruction) -> None:
        """A condition may have another answer once anything that it reads has changed."""
        touched = footprint(done, self.machine.rules)
        changed = touched.own | touched.spread
        self._supposed = {
            key: (test, answer)
            for key, (test, answer) in self._supposed.items()
            if PLAYING not in changed and changed.isdisjoint(read.column for read in reads_in(test))
        }

    def end_turn(self, again: Again) -> None:
        sure, unsure = set(self.sure(again.mask)), set(self.unknown(again.mask))
        for seat in sure | unsure if again.rule.until else ():
            assert again.rule.until
            is_done = answer_of(self.filler(seat).filled(again.rule.until))
            if is_done is not False:
                sure.discard(seat)
                (unsure.discard if is_done else unsure.add)(seat)
        self.mark(again.mask, frozenset(sure), frozenset(unsure))

    def has_another_turn(self, check: Check) -> bool | None:
        """At the head of a loop. None if that is not known."""
        if not self.maybe(check.mask):
            return False
        loop = check.rule
        if self.unknown(loop.name) or (loop.turns is not None and self.unknown(check.mask)):
            return None
        unsure = self.unknown(check.mask) | (self.unknown(plan(loop)) & self.sure(check.mask))
        self.batch = check.run(self.batch.copy(), self._context)
        self.mark(check.mask, self.sure(check.mask) - unsure, unsure)
        if loop.turns is not None and unsure:
            return None
        return True if self.sure(check.mask) else None if unsure else False

    def skip_loop(self, check: Check, body: Iterable[Instruction]) -> None:
        """Forgets all that any number of further turns could change."""
        going_on, instructions, before = self.maybe(check.mask), list(body), None
        while before != (now := self._all_unknown()):
            before = now
            self.mark(waiting(check.rule), NOBODY, going_on)
            for done in instructions:
                self.carry_out(done)

    def _all_unknown(self) -> dict[str, Seats]:
        marks = (name for name in self.batch.columns if isinstance(name, Unset))
        return {name: seats for name in marks if (seats := seats_in(self.batch, name))}

    def _enter(self, enter: Enter, sure: Seats, unsure: Seats) -> None:
        open_to = {seat: dict(self.cases(enter, seat)) for seat in sure | unsure}
        for rule in enter.rules:
            may = frozenset(seat for seat, cases in open_to.items() if rule in cases)
            must = frozenset(seat for seat in may & sure if open_to[seat] == {rule: None})
            self.mark(taking(rule), must, may - must)

    def _unsure_turn(self, turn: Turn, sure: Seats, unsure: Seats) -> None:
        loop = turn.rule
        if not (sure and loop.turns is None and self._run(turn, sure)):
            self.hide(loop.name, self.everyone)
            unsure |= sure
        for name in (taking(loop), own_count(loop.name), *turn.forgets):
            self.hide(name, unsure)

    def _settle(self, settle: Settle) -> None:
        ends = [end for end in settle.ends if self.maybe(end.column)]
        needs = [end.column for end in ends]
        needs += () if all(end.ending.skips for end in ends) else (LEFT, WON)
        if ends and not any(map(self.unknown, needs)):
            self.batch = settle.run(self.batch.copy(), self._context)
            return
        for end in ends:
            stopped = self.maybe(end.column) if end.ending.kind == "leave" else self.everyone
            for mask in end.masks if end.ending.skips else settle.masks:
                self.hide(mask, self.maybe(mask) & stopped)
            for name in () if end.ending.skips else (LEFT, WON, OUT):
                self.hide(name, self.everyone)

    def _where_able(self, done: Instruction, sure: Seats, unsure: Seats) -> None:
        touched, able = footprint(done, self.machine.rules), NOBODY
        if isinstance(done, Asking | Total):
            pass
        elif not unsure and self._run(done, sure):
            return
        elif not touched.spread and (isinstance(done, Open) or not touched.replaced):
            able = frozenset(seat for seat in sure if self.copy()._run(done, frozenset({seat})))
            able = able if able and self._run(done, able) else NOBODY
        for name in touched.own:
            is_the_count = isinstance(done, Open) and name == done.rule.name
            if not is_the_count:
                self.hide(name, (sure | unsure) - able)
            elif not able:
                self.hide(name, self.everyone)
        for name in touched.spread:
            self.hide(name, self.everyone)

    def _run(self, done: Instruction, seats: Seats) -> bool:
        """Runs it for those seats. False, and nothing changes, if it needs something unknown."""
        touched, mask = footprint(done, self.machine.rules), self.batch.columns.get(done.mask, NO)
        # Only the engine's own columns are read without the evaluator.
        direct = (name for name in touched.columns if name.startswith("@"))
        among = self.everyone if touched.spread else seats
        if seats and any(self.unknown(name) & among for name in direct):
            return False
        batch, narrowed = self.batch.copy(), self.marks(seats)
        batch.columns[done.mask] = narrowed
        for name in () if isinstance(done, Turn | Forget) else touched.replaced:
            batch.columns.pop(unset(name), None)
        try:
            batch = done.run(batch, self._context)
        except Fault:
            return False
        if batch.columns[done.mask] is narrowed and not isinstance(done, Open):
            batch.columns[done.mask] = mask
        self.batch = batch
        return True
