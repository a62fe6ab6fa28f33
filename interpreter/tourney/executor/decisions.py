"""Instructions for `choose` and `assign`."""

from dataclasses import dataclass

from tourney.executor.batch import NO, YES, Batch, by_row
from tourney.executor.changes import store
from tourney.executor.faults import Fault
from tourney.executor.instruction import Context, Instruction
from tourney.executor.questions import Question, ask, chosen
from tourney.model.expressions import PEEKING, Expr
from tourney.model.steps import Decision, Step

UNSEEING = "@unseeing"
ACTING = "@acting"


@dataclass(frozen=True, eq=False)
class Single(Instruction):
    """Picks the one contestant who rolls or decides in a shared step."""

    rule: Step

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.full(batch.columns[self.mask])
        first = batch.columns[ACTING] = mask & (batch.seats == mask.argmax(axis=0))
        decision = self.rule.decision
        if decision and not decision.by_gm and (second := mask & ~first).any():
            message = "this decision is shared, but more than one contestant would make it"
            hint = "give it a 'when' that holds for just one of them"
            raise Fault("shared-clash", message, self.rule.place, second, hint)
        return batch


@dataclass(frozen=True, eq=False)
class Peek(Instruction):
    """Settles who waits to see the others' choices. If all would wait, nobody does."""

    condition: Expr

    always = True

    def run(self, batch: Batch, context: Context) -> Batch:
        mask = batch.columns[self.mask]
        waits = context.evaluator(batch).holds(self.condition, mask) if mask.any() else NO
        waits = waits & by_row(mask & ~waits)
        batch.put(PEEKING, waits, YES)
        batch.columns[UNSEEING] = mask & ~waits
        return batch


@dataclass(frozen=True, eq=False)
class Decide(Instruction):
    rule: Step
    decision: Decision
    loops: tuple[str, ...]

    def run(self, batch: Batch, context: Context) -> Batch:
        question = self.question(batch, context)
        answered, choice = context.driver.decide(batch, question)
        if answered is not batch:
            question = self.question(answered, context)
        for name, options in question.options.items():
            store(answered, self.rule, name, chosen(options, choice), question.mask)
        return answered

    def question(self, batch: Batch, context: Context) -> Question:
        loops = tuple(batch.columns[loop] for loop in self.loops)
        mask = batch.columns[self.mask]
        return ask(self.rule, self.decision, loops, mask, context.evaluator(batch))
