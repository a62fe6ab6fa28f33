"""Instructions for `when`, `first` and loops: they settle who takes which step.

A mask is a yes/no column that marks who takes a rule. For a step with `when: aim >= 15`:

            aim   the outer mask   the step's mask, made by `Enter`
    Ann     17    yes              yes
    Bob     9     yes              no

`program.py` shows the order of a loop's instructions.
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache

import numpy as np

from tourney import limits
from tourney.engine.columns.batch import (
    NO,
    PLAYING,
    REPETITIONS,
    YES,
    ZERO,
    Batch,
    anyone,
    both,
    by_row,
    everyone,
    how_many,
    select,
    simplest,
    with_marks,
)
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column, roomy
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.instruction import Context, Instruction
from tourney.engine.instructions.probes import Ranks
from tourney.model.expressions import own_count
from tourney.model.keys import ListOfLoop, Taking, TurnOrder, WaitingFor, Widened
from tourney.model.steps import Cases, Group, Rule, Step, walk
from tourney.model.tables import NUMBER
from tourney.syntax.frozen import frozen

FOCUS = "@focus"
_taking = lru_cache(maxsize=4096)(Taking)
_plan = lru_cache(maxsize=4096)(TurnOrder)


def taking(rule: Rule) -> str:
    """The column that marks who takes a rule."""
    return _taking(rule.name)


def waiting(loop: Group) -> str:
    """The column that marks who has another turn of a loop to come, or is in one."""
    return WaitingFor(loop.name) if loop.turns is not None else taking(loop)


def plan(loop: Group) -> str:
    """The column that holds a loop's length, or each contestant's place in its turn order."""
    return _plan(loop.name)


def ahead(keys: Iterable[Column]) -> Column:
    """For each seat, how many seats come before it: highest key first, ties by the next key.

    The counts are in 8 bits, so widen them before the rules can read them.
    """
    better, level = NO[None], YES
    for key in (key for key in keys if len(key) > 1):
        above = both(level, key[:, None] > key)
        better = above if better.size == 1 else better | above
        level = both(level, key[:, None] == key)
    return np.asarray(how_many(better)[0])


@frozen(eq=False)
class Enter(Instruction):
    """Sends each contestant to the first of `rules` whose `when` holds for them."""

    rules: tuple[Rule, ...]

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        evaluate, left = context.evaluator(batch), batch.columns[self.mask]
        for rule in self.rules:
            try:
                taken = simplest(evaluate.holds(rule.when, left)) if anyone(left) else NO
            except Fault as fault:
                fault.rule = rule.name
                raise
            batch.columns[taking(rule)], left = taken, left if taken is NO else both(left, ~taken)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        for number, rule in reversed(list(enumerate(self.rules, 1))):
            tests = [self.mask, *(earlier.when for earlier in self.rules[:number])]
            # Nobody takes a rule that is switched off, but its `when` is still worked out.
            reads = [self.mask, rule.when] if rule in assumed.off else tests
            yield Effect(reads, kills=[taking(rule)])

    def separable(self, assumed: Assumptions) -> bool:
        return True


@frozen(eq=False)
class Widen(Instruction):
    """For an `everyone` step: marks all who are still in, in each bout where anyone reached it."""

    rule: Rule
    forgets: tuple[str, ...]

    always = True

    @property
    def column(self) -> str:
        return Widened(self.rule.name)

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.columns[self.mask]
        widened = batch.columns[self.column] = both(batch.columns[PLAYING], by_row(mask))
        for name in self.forgets:
            batch.clear(name, both(widened, ~mask))
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask, PLAYING], writes=with_marks(self.forgets), kills=[self.column])


@frozen(eq=False)
class Forget(Instruction):
    """Clears the values that were left by a procedure's last use, or by the last turn's `who`."""

    names: tuple[str, ...]
    for_all: bool
    """Whether they are cleared for every seat, and not only for those in the mask."""

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.columns[self.mask]
        for name in self.names:
            batch.clear(name, by_row(mask) if self.for_all else mask)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        names = with_marks(self.names)
        # A turn is begun only in bouts where somebody takes it.
        in_every_bout = self.for_all and isinstance(self.rule, Group) and self.rule.loops
        yield Effect([self.mask], writes=names, kills=names if in_every_bout else ())

    def separable(self, assumed: Assumptions) -> bool:
        return not self.for_all


@frozen(eq=False)
class Focus(Instruction):
    """Marks one seat, in the column FOCUS, for steps that the seats take one after another.

    It is not separable: taken by a seat in focus, it would replace the mask that it reads.
    """

    seat: int
    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        batch.columns[FOCUS] = both(batch.columns[self.mask], batch.seats == self.seat)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask], kills=[FOCUS])


@frozen(eq=False)
class Open(Instruction):
    """Starts a loop. Its length and its turn order are computed here, once."""

    rule: Group
    reached: str
    """The column that marks who has come to the loop, whether or not they meet its `when`."""
    may_lack_count: bool = False
    """Whether its count is read after an outer loop, which may have had no turns. The count is
    then unset for all, unless someone has reached this loop."""

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        loop, evaluate, mask = self.rule, context.evaluator(batch), batch.columns[self.mask]
        batch.put(loop.name, ZERO, YES)
        own = batch.columns.get(own_count(loop.name), ZERO)
        batch.put(own_count(loop.name), select(batch.columns[self.reached], ZERO, own), YES)
        batch.columns[waiting(loop)] = mask
        if loop.through:
            batch.put(ListOfLoop(loop.name), evaluate(loop.through.source, mask), YES)
        if loop.times:
            batch.columns[plan(loop)] = evaluate.whole(loop.times, mask, "'repeat'")
        elif loop.turns is not None:
            merits = [evaluate.merit(preference, mask) for preference in loop.turns]
            batch.put(plan(loop), ahead([mask, *merits, -batch.seats]) + ZERO, YES)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        loop = self.rule
        tests = (wish.of for wish in loop.turns or ())
        order = (Ranks(NUMBER, of.span, of) if of.type == NUMBER else of for of in tests)
        yield Effect([self.mask, loop.times, *order], kills=[loop.name, waiting(loop), plan(loop)])
        if loop.through:
            yield Effect([self.mask, loop.through.source], kills=[ListOfLoop(loop.name)])
        yield Effect([self.reached], writes=[own_count(loop.name)])
        if self.may_lack_count:
            yield Effect([self.reached], gives=[own_count(loop.name)])

    def separable(self, assumed: Assumptions) -> bool:
        return self.rule.turns is None and not self.may_lack_count


@frozen(eq=False)
class Branch(Instruction):
    """An instruction after which some bouts jump to another place in the program."""

    rule: Group

    always = True

    def jumps(self, batch: Batch) -> Column:
        return YES

    def going_on(self, batch: Batch) -> Batch:
        """The batch, with only the columns that are needed by the bouts that do not jump."""
        return batch

    def jumping(self, batch: Batch) -> Batch:
        """The batch, with only the columns that are needed by the bouts that jump."""
        return batch

    def separable(self, assumed: Assumptions) -> bool:
        return self.rule.turns is None


@frozen(eq=False)
class Check(Branch):
    """The head of a loop. A bout jumps past the loop once nobody has a turn to come."""

    spent: frozenset[str] = frozenset()
    """Columns from the last turn that nothing will read, and that are dropped here."""
    stale: frozenset[str] = frozenset()
    """Values that the next turn clears, and that bouts in which all take it need not carry."""
    finished: frozenset[str] = frozenset()
    """Columns that nothing uses once the loop is over."""

    def run(self, batch: Batch, context: Context) -> Batch:
        batch = batch.without(self.spent) if self.spent else batch
        loop, columns = self.rule, batch.columns
        if loop.times or loop.turns is not None:
            turns = columns[plan(loop)]
            if loop.turns is not None:
                # The plan is a place in the turn order, counted from 0.
                turns = turns + 1
            columns[self.mask] = both(columns[self.mask], columns[loop.name] < turns)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        loop = self.rule
        counted = [plan(loop), loop.name] if loop.times or loop.turns is not None else []
        yield Effect([self.mask, *counted], writes=[self.mask], vital=True)

    def jumps(self, batch: Batch) -> Column:
        return ~by_row(batch.columns[self.mask])

    def going_on(self, batch: Batch) -> Batch:
        mask = batch.columns[self.mask]
        return batch.without(self.stale) if self.stale and everyone(mask == mask[0]) else batch

    def jumping(self, batch: Batch) -> Batch:
        return batch.without(self.finished) if self.finished else batch


@frozen(eq=False)
class Turn(Instruction):
    """Starts one turn of a loop, and clears the previous turn's values for those who take it."""

    rule: Group
    forgets: tuple[str, ...]
    around: tuple[Group, ...] = ()
    """The loops that it lies in."""

    def run(self, batch: Batch, context: Context) -> Batch:
        loop, columns = self.rule, batch.columns
        columns |= {mask: simplest(columns[mask]) for mask in (self.mask, PLAYING)}
        if loop.turns is not None:
            columns[taking(loop)] = both(
                columns[self.mask], columns[plan(loop)] == columns[loop.name]
            )
        columns[loop.name] = columns[loop.name] + 1
        # The column is absent if it was dropped because nothing reads it.
        if (own := own_count(loop.name)) in columns:
            columns[own] = columns[own] + columns[taking(loop)]
        for name in self.forgets:
            batch.clear(name, columns[taking(loop)])
        if REPETITIONS in columns:
            columns[REPETITIONS] = roomy(columns[REPETITIONS], limits.REPETITIONS) + 1
            if (endless := columns[REPETITIONS] > limits.REPETITIONS).any():
                raise self._endless(batch, endless & columns[self.mask])
        return batch

    def _endless(self, batch: Batch, where: Column) -> Fault:
        """The loop that is blamed is the one that has gone round most often."""
        loops = (self.rule, *self.around)
        loop = max(loops, key=lambda each: (batch.columns.get(each.name, ZERO) * where).max())
        message = f"the bout is still going after the limit of {limits.REPETITIONS:,} repetitions"
        hint = "make sure that a 'win', 'lose', 'leave' or 'until' can end it"
        steps = (rule for rule in walk(loop.steps) if isinstance(rule, Step))
        if any(step.decision and not step.decision.by_lot for step in steps):
            hint += ", and that the tactics make the choices that lead there"
        fault = Fault("endless", message, loop.place, where, hint)
        fault.rule = loop.name
        return fault

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        loop = self.rule
        yield Effect([self.mask, PLAYING, loop.name])
        if loop.turns is not None:
            yield Effect([self.mask, plan(loop), loop.name], kills=[taking(loop)])
        yield Effect(writes=[loop.name], shifts="up")
        yield Effect([taking(loop)], writes=[own_count(loop.name)], shifts="up")
        forgets = with_marks(self.forgets)
        for_all = forgets if assumed.is_even(loop) else ()
        yield Effect([taking(loop)], writes=forgets, kills=for_all)

    def separable(self, assumed: Assumptions) -> bool:
        return self.rule.turns is None


class Again(Branch):
    """The end of a loop: those for whom `until` holds are done, and the bout jumps to `Check`."""

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.columns[self.mask]
        if self.rule.until and anyone(mask):
            done = context.evaluator(batch)(self.rule.until, mask)
            batch.columns[self.mask] = both(mask, ~done)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask, self.rule.until], writes=[self.mask])


@compile_action.register
def _compile_cases(first: Cases, site: StepSite) -> Iterator[Instruction]:
    yield Enter(site.step, site.mask, first.cases)
    for case in first.cases:
        yield from site.compile_case(case)
