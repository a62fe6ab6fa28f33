"""Instructions for `choose`, `take` and `assign`."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from tourney.engine.columns.batch import MANY, NO, PLAYING, YES, Batch, anyone, by_row, with_marks
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.grouping import TooManyRows
from tourney.engine.instructions.changes import store
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.effects import Assumptions, Effect, Reads
from tourney.engine.instructions.instruction import Asking, Context, Instruction, loop_counts
from tourney.engine.instructions.questions import Question, ask, hand
from tourney.engine.instructions.situations import (
    ColumnsRead,
    one_of_each_situation,
    read_by_tactic,
)
from tourney.model.actions import Decision
from tourney.model.expressions import PEEKING, TACTIC, Expr
from tourney.model.keys import CanChoose
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen

UNSEEING = "@unseeing"
"""Marks those who choose first, without peeking."""
ACTING = "@acting"
"""Marks the one who rolls or decides for all in a shared step."""


@frozen(eq=False)
class PickActor(Instruction):
    """Picks the one contestant, or one of each team, who rolls or decides in a shared step."""

    rule: Step

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.full(batch.columns[self.mask])
        first = batch.columns[ACTING] = batch.first_of_each(self.rule.shared, mask)
        decision = self.rule.decision
        contested = decision and not decision.by_gm and self.rule.shared == "bout"
        if contested and (second := mask & ~first).any():
            message = "this decision is shared, but more than one contestant would make it"
            hint = "give it a 'when' that holds for just one of them"
            raise Fault("shared-clash", message, self.rule.place, second, hint)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask], kills=[ACTING], may_fail=True)


@frozen(eq=False)
class Peek(Instruction):
    """Marks who waits to see the others' choices. If everyone would wait, nobody does."""

    condition: Expr

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.columns[self.mask]
        waits = context.evaluator(batch).holds(self.condition, mask) if mask.any() else NO
        waits = waits & by_row(mask & ~waits)
        batch.put(PEEKING, waits, YES)
        batch.columns[UNSEEING] = mask & ~waits
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask, self.condition], kills=[PEEKING, UNSEEING])


@frozen(eq=False)
class LookForOptions(Instruction):
    """For `if_able`: marks those who meet `when` and have a legal option."""

    rule: Step
    decision: Decision
    when: Expr | None

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        evaluator, mask = context.evaluator(batch), batch.columns[self.mask]
        if anyone(mask) and anyone(mask := evaluator.holds(self.when, mask)):
            most = context.most_cells
            question = ask(self.rule, self.decision, (), mask, evaluator, most, must_choose=False)
            mask = np.asarray(question.legal.any(axis=0))
        batch.put(CanChoose(self.rule.name), mask, YES)
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        earlier = with_marks(self.decision.rereads)
        reads: Reads = [self.mask, self.when, PLAYING, *self.decision.offered(), *earlier]
        marks, names = [CanChoose(self.rule.name)], self.decision.names
        yield Effect(reads, kills=marks, supplies=names, may_fail=True)


@frozen(eq=False)
class Decide(Asking):
    rule: Step
    decision: Decision

    def run(self, batch: Batch, context: Context) -> Batch:
        try:
            return self._answered(batch, context, briefly=batch.size >= MANY)
        except Fault:
            if batch.size < MANY:
                raise
        # The fault arose in the reduced batch. Repeat on the full one, to learn whose it is.
        return self._answered(batch, context, briefly=False)

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        decision, best = self.decision, assumed.rules.best
        plans = {plan for tactic in assumed.tactics for plan in decision.plans.get(tactic, ())}
        exprs = [*decision.offered(), *(e for plan in plans for e in plan.expressions())]
        own = [*(decision.names if decision.peek else ()), *with_marks(decision.rereads)]
        uses_best = best and best.name in assumed.tactics and not assumed.solving
        known = best.sees(self.rule.name) if best and uses_best else ()
        # Best play is the same whatever the foe's tactic.
        tactic = None if assumed.solving else TACTIC
        reads: Reads = [self.mask, tactic, PLAYING, *hand(self.rule), *exprs, *own, *known]
        asked = decision.ask.expressions() if decision.ask else ()
        yield Effect([TACTIC, *self.loop_names, *asked])
        names = decision.names
        yield Effect(reads, gives=names, supplies=names, vital=assumed.solving, may_fail=True)

    def separable(self, assumed: Assumptions) -> bool:
        best, decision = assumed.rules.best, self.decision
        sees_others = decision.peek or decision.names_a_contestant
        return not (self.rule.shared or sees_others or (best and best.name in assumed.tactics))

    def _answered(self, batch: Batch, context: Context, briefly: bool) -> Batch:
        question = self._question(batch, context, briefly)
        if 3 * len(question.legal) * math.prod(batch.shape) > context.most_cells:
            raise TooManyRows
        answered, choice = context.driver.decide(batch, question)
        if answered is not batch:
            question = self._question(answered, context, answered.size >= MANY)
        for name, value in question.chosen(choice).items():
            store(answered, self.rule, name, value, answered.columns[self.mask])
        return answered

    def _question(self, batch: Batch, context: Context, briefly: bool) -> Question:
        loops = loop_counts(batch, self.loops)
        stand_ins = None
        if briefly and not context.best:
            batch, stand_ins = one_of_each_situation(
                batch, self.mask, self._columns_read, context.codec
            )
        mask, evaluator = batch.columns[self.mask], context.evaluator(batch)
        question = ask(self.rule, self.decision, loops, mask, evaluator, context.most_cells)
        return replace(
            question,
            stand_ins=stand_ins,
            best=partial(context.best, self) if context.best else None,
        )

    @cached_property
    def _columns_read(self) -> dict[str, ColumnsRead]:
        return read_by_tactic(self.rule, self.decision)


@compile_action.register
def _compile_decision(decision: Decision, site: StepSite) -> Iterator[Instruction]:
    if decision.peek:
        yield Peek(site.step, site.acting, decision.peek)
        yield Decide(site.step, UNSEEING, decision, loops=site.loops)
        yield Decide(site.step, PEEKING, decision, loops=site.loops)
    else:
        yield Decide(site.step, site.acting, decision, loops=site.loops)
