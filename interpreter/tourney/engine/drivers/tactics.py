"""What each contestant's tactic does with a decision."""

from dataclasses import dataclass

import numpy as np

from tourney.engine.columns.batch import ZERO, anyone, both, first_yes, select
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.questions import Question
from tourney.model.actions import Plan
from tourney.model.expressions import TACTIC, Expr
from tourney.model.offers import Parts


@dataclass(frozen=True)
class Policy:
    """For each cell, `weights` over the options or, where those are all 0, a single `pick`."""

    pick: Column
    weights: Column | None


def policy(question: Question) -> Policy:
    codec, tactics = question.evaluator.codec, question.evaluator.batch.columns[TACTIC]
    pick, weights = ZERO, question.best(question) if question.best else None
    for tactic, plans in question.decision.plans.items():
        undecided = both(question.mask, tactics == codec.label(tactic))
        for plan in plans:
            if not anyone(undecided):
                break
            fitting = _fitting(plan, question, question.evaluator.holds(plan.when, undecided))
            decided = np.asarray(fitting.any(axis=0))
            if plan.pick or plan.prefer:
                pick = select(decided, first_yes(fitting), pick)
            else:
                weights = fitting * 1.0 if weights is None else weights + fitting
            undecided = both(undecided, ~decided)
        if not anyone(undecided):
            continue
        # With one option left there is nothing to decide, whatever the tactic wanted.
        pick = select(undecided, first_yes(question.legal), pick)
        if (undecided := undecided & (question.legal.sum(axis=0) > 1)).any():
            chooser = "the default" if question.decision.by_gm else f"the tactic '{tactic}'"
            message = f"{chooser} picks nothing that is allowed here"
            hint = "end it with a case that always fits, such as one that picks random"
            raise Fault("no-choice", message, plans[-1].place, undecided, hint)
    if question.stand_ins is not None:
        pick = _unanimous(pick, question.mask)
    return Policy(question.spread(pick), None if weights is None else question.spread(weights))


def _unanimous(pick: Column, mask: Column) -> Column:
    """One value, if all who decide pick the same. Later steps then need not read it row by row."""
    common = np.asarray((pick * mask).max(keepdims=True))
    return pick if anyone(both(mask, pick != common)) else common


def _fitting(plan: Plan, question: Question, mask: Column) -> Column:
    """The legal options that the plan would take, or for a mixture their weights."""
    evaluate, options = question.evaluator, question.options[question.decision.names[0]]
    fitting = both(question.legal, mask)

    def meant_by(pick: Expr) -> Column:
        if isinstance(question.decision.offer, Parts):
            return question.supposing(pick, fitting)
        return np.asarray(options == evaluate(pick, mask))

    if plan.pick:
        return both(fitting, meant_by(plan.pick))
    if plan.mix:
        shares = (
            meant_by(option) * np.maximum(evaluate(weight, mask), 0.0)
            for option, weight in plan.mix
        )
        return np.asarray(sum(shares) * fitting)
    for preference in plan.prefer:
        merit = np.where(fitting, question.supposing.merit(preference, fitting), -np.inf)
        fitting = fitting & (merit == merit.max(axis=0))
    return fitting
