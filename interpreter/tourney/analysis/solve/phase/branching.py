"""The driver that takes every option that a contestant is free to choose.

A row of weight 0.5 in which a free seat may bet or fold becomes two rows, each still of weight 0.5.
A seat with a fixed tactic splits the weight by that tactic's chances, as it does for exact odds.
"""

from collections.abc import Collection
from dataclasses import dataclass, replace

import numpy as np

from tourney.analysis.solve.phase.barring import is_barred
from tourney.analysis.solve.phase.phases import is_free
from tourney.analysis.statespace.steps.splitting import Splitter, chances_of, split_by
from tourney.engine.columns.batch import ZERO, Batch
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.tactics import policy
from tourney.engine.instructions.questions import Question
from tourney.model.expressions import TACTIC
from tourney.model.offers import Placing
from tourney.model.values import Kind

OPTION, USUAL = "@option", "@usual"
"""The columns for the option that each row took, and the one that the default tactic takes. Each
holds its place among the open options, so states that differ only in the rest can share a tree."""
_ORIGIN = "@origin"
_COMPARED = 24
"""With more options than this, duplicates are sought only among placings."""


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
        batch, places = batch.copy(), batch.full(places_among(allowed))
        usual, rows = usual_pick(question, self.usual), np.arange(batch.size)[None]
        batch.columns[USUAL] = np.where(usual < 0, -1, places[usual, batch.seats, rows])
        batch.columns[_ORIGIN] = rows
        chances = np.where(choosing, allowed, chances_of(tied, len(allowed)))
        split, taken = split_by(batch, batch.full(chances), self.most_rows)
        split.columns[OPTION] = places[taken, split.seats, split.columns.pop(_ORIGIN)]
        return split, taken


def places_among(allowed: Column) -> Column:
    """For each option, how many of the `allowed` come before it, or -1 if it is not one of them."""
    return np.where(allowed, allowed.cumsum(axis=0, dtype=np.int32) - 1, -1)


def usual_pick(question: Question, tactic: str) -> Column:
    """The number of the option that a tactic takes, or -1 where it has no one answer."""
    evaluator, batch = question.evaluator, question.evaluator.batch.copy()
    batch.columns[TACTIC] = evaluator.codec.encode([tactic], Kind.LABEL)[None]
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
    if barred:
        left = legal & ~is_barred(question, barred)
        legal = left | (legal & ~left.any(axis=0))
    if not isinstance(question.decision.offer, Placing) and len(legal) > _COMPARED:
        return legal
    if len(legal) > _COMPARED:
        return _first_of_each(legal, options)
    same = np.logical_and.reduce(np.broadcast_arrays(*(each[:, None] == each for each in options)))
    earlier = np.tri(len(legal), k=-1, dtype=bool)[..., None, None]
    return np.asarray(legal & ~(same & earlier & legal).any(axis=1))


def _first_of_each(legal: Column, options: list[Column]) -> Column:
    """As the end of `open_options`, by sorting, which is quicker where there are many."""
    legal, *options = np.broadcast_arrays(legal, *options)
    order = np.lexsort([*options, legal], axis=0)
    ranked = [np.take_along_axis(each, order, axis=0) for each in (legal, *options)]
    repeats = np.zeros(legal.shape, bool)
    same = np.logical_and.reduce([each[1:] == each[:-1] for each in ranked])
    np.put_along_axis(repeats, order[1:], same, axis=0)
    return np.asarray(legal & ~repeats)
