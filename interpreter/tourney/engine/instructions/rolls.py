"""Instructions for `roll`.

`hit: {roll: d20 + d4 + 2}` compiles to three instructions:

    ThrowDice   throws the d20, say 14, which is also kept as natural(hit)
    ThrowDice   throws the d4, say 3
    Total       evaluates 14 + 3 + 2, and stores 19 as hit
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np

from tourney import limits
from tourney.engine.columns.batch import NO, YES, ZERO, Batch, anyone, both, either, select
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.dice import pools
from tourney.engine.dice.scoring import Throw, check_throw, highest_first
from tourney.engine.expressions.evaluator import Evaluator, is_constant
from tourney.engine.expressions.functions import OPERATORS
from tourney.engine.expressions.value_codec import mixed_number
from tourney.engine.instructions.changes import store
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect, Reads
from tourney.engine.instructions.instruction import Asking, Context, Instruction, loop_counts
from tourney.engine.instructions.questions import hand
from tourney.model.actions import Roll
from tourney.model.dice import Term
from tourney.model.expressions import Conditional, Expr, Logic, Thrown, natural, pool_of
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen

Guards = tuple[tuple[Expr, bool], ...]
"""The conditions under which a term is thrown, each with the result that it must have."""

THROWN = "@thrown"
NATURAL = "@natural"
_POOL = "@pool"
_FIRST = "@first"
"""Marks those for whom the term being thrown is the first of the roll."""


def terms(expr: Expr) -> dict[Thrown, Guards]:
    """The dice in an expression, in the order they are needed, and when each is thrown."""
    found: dict[Thrown, Guards] = {}
    for term, guards in _terms(expr, ()):
        found.setdefault(term, guards)
    return found


def _terms(expr: Expr, guards: Guards) -> Iterator[tuple[Thrown, Guards]]:
    match expr:
        case Conditional(condition=condition):
            yield from _terms(condition, guards)
            yield from _terms(expr.then, (*guards, (condition, True)))
            yield from _terms(expr.otherwise, (*guards, (condition, False)))
        case Logic():
            for operand in expr.operands:
                yield from _terms(operand, guards)
                guards = (*guards, (operand, expr.operators[0] == "and"))
        case _:
            for part in expr.parts():
                yield from _terms(part, guards)
            if isinstance(expr, Thrown):
                yield expr, guards


@frozen(eq=False)
class ThrowDice(Asking):
    """Throws one term. Advantage and `natural` belong to the first that a contestant throws."""

    rule: Step
    roll: Roll
    term: Thrown
    index: int
    guards: Guards
    pooled: bool
    """Whether a later step looks at the roll's dice."""
    keeps_natural: bool = True
    """A simulation leaves out the bare dice if no rule reads them."""

    def run(self, batch: Batch, context: Context) -> Batch:
        batch.columns[self.term.column], batch.notes[self.term.column] = context.codec.zero, []
        evaluate = context.evaluator(batch)
        mask = self._throwing(evaluate)
        if not (self.term.stored and context.codec.mixed):
            return self._throw(batch, context, mask, self.term, 0)
        sizes = np.unique(batch.full(evaluate(self.term.sides, mask))[batch.full(mask)])
        batch = self._throw(batch, context, self._throwing(evaluate, -1), self.term, 0)
        for mix in mixed_number(sizes[sizes > limits.SIDES]).tolist():
            for part, term in enumerate(context.codec.mixed[mix]):
                mask = self._throwing(context.evaluator(batch), mix)
                batch = self._throw(
                    batch, context, mask, _as_written(term, self.term), part, term.sign
                )
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        roll, guards = self.roll, [test for test, _ in self.guards]
        manner = roll.advantage, roll.disadvantage, roll.picked
        reads: Reads = [self.mask, THROWN, *guards, *self.term.parts(), *manner]
        writes = [THROWN, NATURAL, _POOL] if self.pooled else [THROWN, NATURAL]
        yield Effect(self.loop_names)
        sizes = (part for part in self.term.parts() if part is not self.term.target)
        if varying := [size for size in sizes if not is_constant(size)]:
            yield Effect([self.mask, *guards, *varying], may_fail=True)
        yield Effect(reads, writes=writes, kills=[self.term.column, _FIRST, *hand(self.rule)])

    def separable(self, assumed: Assumptions) -> bool:
        return not self.rule.shared

    def _throwing(self, evaluate: Evaluator, mix: int | None = None) -> Column:
        """Who throws the term.

        With `mix`, only those who have that mix of dice; -1 is plain dice.
        """
        mask = evaluate.batch.columns[self.mask]
        for condition, answer in self.guards:
            holds = evaluate(condition, mask)
            mask = both(mask, holds if answer else ~holds)
        if mix is None:
            return mask
        return both(mask, np.maximum(mixed_number(evaluate(self.term.sides, mask)), -1) == mix)

    def _throw(
        self, batch: Batch, context: Context, mask: Column, term: Thrown, part: int, sign: str = "+"
    ) -> Batch:
        """Throws plain dice, or one `part` of a mix."""
        earlier = batch.columns.get(THROWN, NO)
        batch.columns |= {_FIRST: both(mask, ~earlier), THROWN: either(mask, earlier)}
        if not anyone(mask):
            return batch
        throw, notes = self._request(context.evaluator(batch), mask, term, part), batch.notes
        batch, handful = context.driver.throw(batch, throw)
        notes.setdefault(self.term.column, []).append((sign, throw, handful))
        columns, total = batch.columns, handful.total
        first = columns.pop(_FIRST)
        if self.keeps_natural:
            columns[NATURAL] = select(first, total, columns.get(NATURAL, ZERO))
        if term is not self.term:
            total = OPERATORS[sign](columns[self.term.column], total)
        columns[self.term.column] = total
        if placed := hand(self.rule):
            for name, die in zip(placed, highest_first(handful, len(placed)), strict=True):
                batch.put(name, die, YES)
        if self.pooled:
            known = context.codec.pools
            old = np.moveaxis(known.cells(columns.get(_POOL, ZERO)), -1, 0)
            dice = (batch.full(cells) for cells in (old, pools.cells_of(handful.pool, throw.index)))
            columns[_POOL] = known.code(np.moveaxis(np.concatenate(list(dice)), 0, -1))
        return batch

    def _request(self, evaluate: Evaluator, mask: Column, term: Thrown, part: int) -> Throw:
        columns, index = evaluate.batch.columns, self.index + part * limits.EXPRESSION_CHARACTERS
        count = _within(evaluate, term.count, mask, "the number of dice", 0, limits.DICE)
        sides = _within(evaluate, term.sides, mask, "the number of sides", 1, limits.SIDES)
        edge, held = None, None
        if self.roll.advantage or self.roll.disadvantage:
            up, down = (
                evaluate.holds(condition, columns[_FIRST]) if condition else NO
                for condition in (self.roll.advantage, self.roll.disadvantage)
            )
            edge = up.astype(np.int64) - down
        if self.roll.picked:
            cells = np.moveaxis(evaluate.codec.pools.cells(evaluate(self.roll.picked, mask)), -1, 0)
            faces = np.where(pools.term_of(cells) == index, pools.faces_of(cells), pools.NO_DIE)
            held = np.where(faces == pools.PICKED_UP, pools.NO_DIE, faces)
            # A term that was not thrown the first time is thrown whole.
            thrown = (faces != pools.NO_DIE).any(axis=0)
            count = np.where(thrown, (faces == pools.PICKED_UP).sum(axis=0), count)
        target = evaluate(term.target, mask) if term.target else None
        loops = loop_counts(evaluate.batch, self.loops)
        numbers = tuple(
            evaluate.whole(m, mask, f"the number after '{m.name}'") for m in term.modifiers
        )
        throw = Throw(
            self.rule,
            term,
            index,
            loops,
            mask,
            count,
            sides,
            edge,
            target,
            numbers,
            held,
            self.pooled,
        )
        check_throw(throw)
        return throw


@lru_cache(maxsize=4096)
def _as_written(term: Term, stored: Thrown) -> Thrown:
    """One term of dice kept as a value, with the modifiers and target that the roll adds."""
    own = Thrown.of(term, stored.span)
    modifiers = own.modifiers + stored.modifiers
    return replace(own, modifiers=modifiers, success=stored.success, target=stored.target)


def _within(
    evaluate: Evaluator, expr: Expr, mask: Column, what: str, low: int, high: int
) -> Column:
    value = evaluate.whole(expr, mask, what)
    if value.size == 1 and low <= value.item() <= high:
        return value
    outside = (value < low) | (value > high)
    if not anyone(outside):
        return value
    if anyone(wanted := mask & outside):
        raise Fault(
            "bad-dice",
            lambda cell: f"{what} must be from {low} to the limit of {high:,}, not {cell(value)}",
            expr.span.place,
            wanted,
        )
    return np.where(outside, low, value)


@frozen(eq=False)
class Total(Instruction):
    """Ends a roll, and stores its total under the step's name, unless the dice are assigned."""

    rule: Step
    roll: Roll
    pooled: bool
    keeps_natural: bool = True

    @cached_property
    def _spent(self) -> tuple[str, ...]:
        return THROWN, _FIRST, _POOL, *(term.column for term in terms(self.roll.total))

    def run(self, batch: Batch, context: Context) -> Batch:
        step, mask = self.rule, batch.columns[self.mask]
        bare = batch.columns.pop(NATURAL, ZERO)
        if step.rolls_a_value:
            store(batch, step, step.rolled, context.evaluator(batch)(self.roll.total, mask), mask)
            if self.keeps_natural:
                store(batch, step, natural(step.rolled), bare, mask)
        if self.pooled:
            store(batch, step, pool_of(step.rolled), batch.columns.get(_POOL, ZERO), mask)
        for column in self._spent:
            batch.columns.pop(column, None)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        if self.rule.rolls_a_value:
            yield Effect([self.mask, self.roll.total], gives=[self.rule.rolled])
            yield Effect([self.mask, NATURAL], gives=[natural(self.rule.rolled)])
        if self.pooled:
            yield Effect([self.mask, _POOL], gives=[pool_of(self.rule.rolled)])
        yield Effect([self.mask], kills=[NATURAL, *self._spent])

    def separable(self, assumed: Assumptions) -> bool:
        return not self.rule.shared


@compile_action.register
def _compile_roll(roll: Roll, site: StepSite) -> Iterator[Instruction]:
    pooled = pool_of(roll.kept_as) in site.pooled
    for index, (term, guards) in enumerate(terms(roll.total).items()):
        yield ThrowDice(site.step, site.acting, roll, term, index, guards, pooled, loops=site.loops)
    yield Total(site.step, site.acting, roll, pooled)
