"""The driver that takes every option that a contestant is free to choose.

A row of weight 0.5 in which a free seat may bet or fold becomes two rows, each still of weight 0.5.
A seat with a fixed tactic splits the weight by that tactic's chances, as it does for exact odds.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from tourney.analysis.solve.phases import is_free
from tourney.analysis.statespace.splitting import Splitter, chances_of, split_by
from tourney.engine.columns.batch import ZERO, Batch
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.tactics import policy
from tourney.engine.instructions.questions import Question
from tourney.model.expressions import TACTIC
from tourney.model.values import Kind

OPTION, USUAL = "@option", "@usual"
"""The columns for the option that each row took, and the one that the default tactic takes."""
_COMPARED = 24
"""With more options than this, duplicates are not removed."""


@dataclass(kw_only=True)
class Brancher(Splitter):
    """Seats in `free` take every option at full weight, and the solver finds the real weights."""

    free: Column
    barred: Collection[str]
    usual: str
    """The tactic that settles a choice between equally good options."""
    in_phase: bool = False

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        if not is_free(question.step) or not self.in_phase:
            return super().decide(batch, question)
        tied = policy(replace(question, mask=question.mask & ~self.free, best=None))
        allowed = question.spread(open_options(question, self.barred))
        choosing = self.free & question.spread(question.mask)
        batch = batch.copy()
        batch.columns[USUAL] = self._usual_pick(question)
        chances = np.where(choosing, allowed, chances_of(tied, len(allowed)))
        split, taken = split_by(batch, batch.full(chances), self.most_rows)
        split.columns[OPTION] = taken
        return split, taken

    def _usual_pick(self, question: Question) -> Column:
        """The option's number, or -1 where the tactic has no one answer."""
        evaluator, batch = question.evaluator, question.evaluator.batch.copy()
        batch.columns[TACTIC] = evaluator.codec.encode([self.usual], Kind.LABEL)[None]
        try:
            plan = policy(replace(question, evaluator=replace(evaluator, batch=batch), best=None))
        except Fault:
            # The tactic only breaks ties here, so a fault in it must not stop the bout.
            return ZERO - 1
        if plan.weights is None:
            return plan.pick
        return np.where(plan.weights.any(axis=0), -1, plan.pick)


def open_options(question: Question, barred: Collection[str]) -> Column:
    """The legal options, without those that are barred or that repeat an earlier one."""
    legal, options = question.legal, list(question.options.values())
    if question.decision.type.kind is Kind.LABEL and barred:
        codes = question.evaluator.codec.encode(list(barred), Kind.LABEL)
        left = legal & ~np.isin(options[0], codes)
        legal = left | (legal & ~left.any(axis=0))
    if len(legal) > _COMPARED:
        return legal
    same = np.logical_and.reduce([values[:, None] == values for values in options])
    earlier = np.tri(len(legal), k=-1, dtype=bool)[..., None, None]
    return np.asarray(legal & ~(same & earlier & legal).any(axis=1))
