"""A counter's average, from what is added to it along the way.

Each turn of a loop adds a d6 to `gold`, and a bout takes 2.5 turns on average:

    state           visits   gain on leaving it
    the start          1            0
    a turn             2.5          3.5            average: 8.75, beyond its start

No row has to remember its gold for this. If a rule reads the counter, the rows keep it for that
rule's sake, and its gains are noted here just the same.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourney.analysis.statespace.budget import Budget
from tourney.analysis.statespace.steps.rows import SOURCE, cells_of, weights
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.grouping import classes
from tourney.engine.columns.numbers import Column
from tourney.model.actions import AddToValue
from tourney.model.ruleset import Ruleset
from tourney.model.tables import NUMBER

_TAIL = 1e-12
"""The tail of a bout is what is less likely than this. Only some of it is followed."""

Gains = dict[str, Column]
"""For each counter, what each seat can expect to gain: a line for each seat."""


def additive_counters(rules: Ruleset) -> Iterator[str]:
    """The counters that change only by what is added to them."""
    actions = (action for step in rules.every_step() for action in step.actions)
    others = (action for action in actions if not isinstance(action, AddToValue))
    set_anywhere = {name for action in others for name in (*action.gives(), *action.adds_to())}
    for name, counter in rules.counters.items():
        if counter.type == NUMBER and not (counter.least or counter.most or name in set_anywhere):
            yield name


def rests_on_tail(mean: Column, from_tail: Column) -> bool:
    """Whether very unlikely rows give so much of an average that unexplored ones could change it.

    An example is a stake that doubles at each turn, and is lost a little more than half the time.
    """
    return bool(np.any(np.abs(from_tail) > 1e-6 * np.maximum(1, np.abs(mean))))


def has_sure_mean(values: Column, chances: Column) -> bool:
    return not rests_on_tail(values @ chances, values @ (chances * (chances < _TAIL)))


class _Noted(NamedTuple):
    states: Column
    gains: Column
    """What each seat can expect to gain on leaving each of the states."""
    from_tail: Column
    """The part of that which is gained in very unlikely rows."""


class Tallies:
    def __init__(self, budget: Budget, unsure: set[str] | None = None) -> None:
        self.budget = budget
        self.unsure = set() if unsure is None else unsure
        """The counters whose average depends too much on very unlikely rows."""
        self._noted: dict[str, list[_Noted]] = defaultdict(list)

    def apart(self) -> "Tallies":
        """Empty tallies for running a segment on sample rows, which have their own numbering."""
        return Tallies(self.budget, self.unsure)

    def note(self, counter: str, batch: Batch, gain: Column) -> None:
        """Each row of the batch gains this much, on its way from the state that is its source."""
        sources, weight, lines = cells_of(batch, SOURCE), weights(batch), batch.full(gain)
        rows, kinds = classes(batch.size, [sources[:1]])
        gains = _summed(lines * weight, kinds)
        light = weight < _TAIL
        from_tail = _summed(lines * (weight * light), kinds) if light.any() else 0 * gains
        self._noted[counter].append(_Noted(sources[0, rows], gains, from_tail))
        self.budget.keep(8 * len(rows) * (2 * len(gains) + 1))

    def totals(self, visits: Column, groups: Column) -> Gains:
        """The gains over all the visits to each state, summed for each group of states.

        It has every counter that was added to, so no caller can leave one out.
        """
        found, count = Gains(), int(groups.max()) + 1
        for counter, noted in self._noted.items():
            states, gains, from_tail = (np.hstack(parts) for parts in zip(*noted, strict=True))
            often, group = visits[states], groups[states]
            from_tail = np.where(often < _TAIL, gains, from_tail)
            found[counter] = _summed(gains * often, group, count)
            if rests_on_tail(found[counter], _summed(from_tail * often, group, count)):
                self.unsure.add(counter)
        return found


def _summed(lines: Column, groups: Column, count: int = 0) -> Column:
    return np.array([np.bincount(groups, line, count) for line in lines])
