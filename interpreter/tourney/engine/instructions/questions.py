"""A decision's options, and which of them each contestant may take.

For `bid: {choose: 1 to 3, allow: bid <= coins}`, where Ann has 2 coins and Bob 1:

    option   options["bid"]   legal for Ann   legal for Bob
    0        1                yes             yes
    1        2                yes             no
    2        3                no              no
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property

import numpy as np

from tourney.engine.columns.batch import YES, both
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.grouping import TooManyRows
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.instructions.offers import OptionLister, die_in_hand
from tourney.model.actions import Decision
from tourney.model.offers import Entries, Parts, Placing
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen


def hand(step: Step) -> list[str]:
    """The columns of the dice that a step rolls in order to place them, highest first."""
    offer = step.decision.offer if step.decision and step.roll else None
    return list(map(die_in_hand, range(offer.count))) if isinstance(offer, Placing) else []


@frozen(eq=False)
class Question:
    """A request for a decision from everyone in `mask`. Options lie along a leading axis."""

    step: Step
    decision: Decision
    loops: tuple[Column, ...]
    mask: Column
    options: Mapping[str, Column]
    """For each name that the decision makes, its value under each option."""
    legal: Column
    evaluator: Evaluator
    stand_ins: Column | None = None
    """If the batch was reduced, the row of the reduced batch that represents each original cell."""
    best: "Callable[[Question], Column] | None" = None
    """Gives each option's weight, for those who use the tactic `best`."""

    def spread(self, column: Column) -> Column:
        """Expands a column of the reduced batch to the shape of the original batch."""
        if self.stand_ins is None or column.shape[-1] == 1:
            return column
        flat = self.evaluator.batch.full(column).reshape(*column.shape[:-2], -1)
        return flat.take(self._cells, axis=-1)

    def chosen(self, choice: Column) -> dict[str, Column]:
        """Each cell's values under the option that it took."""
        if all(values.shape[1:] == (1, 1) for values in self.options.values()):
            return {name: values[:, 0, 0].take(choice) for name, values in self.options.items()}
        if self.stand_ins is None:
            return {
                name: np.take_along_axis(values, choice[None], axis=0)[0]
                for name, values in self.options.items()
            }
        batch = self.evaluator.batch
        cells = choice * math.prod(batch.shape) + self._cells
        return {name: batch.full(values).take(cells) for name, values in self.options.items()}

    @cached_property
    def _cells(self) -> Column:
        batch = self.evaluator.batch
        assert self.stand_ins is not None
        return np.asarray(self.stand_ins + batch.seats * batch.size)

    @property
    def supposing(self) -> Evaluator:
        """Evaluates an expression for every option at once."""
        return replace(self.evaluator, supposing=self.options)


def ask(
    step: Step,
    decision: Decision,
    loops: tuple[Column, ...],
    mask: Column,
    evaluator: Evaluator,
    most_cells: float = math.inf,
    must_choose: bool = True,
) -> Question:
    """With `must_choose`, it is a fault if anyone in `mask` has no legal option."""
    room = most_cells / math.prod(evaluator.batch.shape) / (len(decision.names) + 3)
    values, offered = OptionLister(step, len(decision.names), mask, evaluator, room).of(
        decision.offer
    )
    if len(values[0]) > room:
        raise TooManyRows
    options = dict(zip(decision.names, values, strict=True))
    legal = both(np.ones((len(values[0]), 1, 1), dtype=bool), both(offered, mask))
    fits = decision.offer.fits if isinstance(decision.offer, Parts) else ()
    for condition in (*fits, decision.allow):
        on_offer = legal
        legal = replace(evaluator, supposing=options).holds(condition, legal)
    may_be_stuck = must_choose and (decision.allow or offered is not YES)
    if may_be_stuck and (stuck := mask & ~legal.any(axis=0)).any():
        place = decision.allow.span.place if decision.allow else step.place
        hint = "skip the step with a 'when', or allow one more option"
        message = "there is nothing left to choose"
        if decision.by_lot:
            message, hint = "there is nobody to draw", "skip the step with a 'when'"
        elif decision.allow and (stuck & on_offer.any(axis=0)).any():
            message = "'allow' rules out every option here"
        elif isinstance(decision.offer, Entries):
            source = decision.offer.source.span.text
            hint = f"skip the step with a 'when' that tests count({source})"
            if decision.offer.sizes:
                message = f"'{source}' does not hold as many as this step must choose"
        hint += "\nfor whoever has no option to skip it, give it  if_able: yes"
        raise Fault("no-choice", message, place, stuck, hint)
    return Question(step, decision, loops, mask, options, legal, evaluator)
