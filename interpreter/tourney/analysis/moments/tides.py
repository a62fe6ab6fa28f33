"""Follows the sides' rough chances through a bout's events, to see it turn round."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from tourney.analysis.moments.lore import lore_of
from tourney.model.events import AmountAdded, EndingTaken, Event, TurnBegan
from tourney.model.ruleset import Ruleset
from tourney.model.values import Number

_BEHIND, _AHEAD = 0.3, 0.7
"""A step turns a bout round if it takes a side's chance from below the one to above the other."""


class Contestant(NamedTuple):
    name: str
    team: str = ""


class Tide:
    def __init__(self, rules: Ruleset, seated: Sequence[Contestant]) -> None:
        self._lore, self._seated = lore_of(rules), seated
        together = rules.challenge or rules.per_side > 1
        labels = [each.team if together else each.name for each in seated]
        self._sides = tuple(map(list(dict.fromkeys(labels)).index, labels))
        self._side_of = {each.name: side for each, side in zip(seated, self._sides, strict=True)}
        self._gains = np.zeros((len(self._lore.counters), len(seated)))
        self._totals: dict[tuple[str, str], Number] = {}
        self._still_in, self.round = np.ones(len(seated), bool), 0

    @property
    def is_on_the_brink(self) -> bool:
        """Whether a party can afford nothing more."""
        return self._lore.brinks.is_reached(self._gains, self.round)

    def follow(self, events: Sequence[Event]) -> AmountAdded | None:
        """Takes in one step's events. If a side turns the bout round, gives its greatest gain."""
        gains = []
        for event in events:
            if isinstance(event, TurnBegan) and event.rule == self._lore.loop:
                self.round += 1
            elif isinstance(event, EndingTaken) and event.how in ("lose", "out"):
                self._still_in &= [each.name != event.who for each in self._seated]
            elif isinstance(event, AmountAdded) and event.what in self._lore.counters:
                gains.append(event)
        if not gains:
            return None
        course = [self._chances()]
        for gain in gains:
            self._add(gain)
            course.append(self._chances())
        for side, chances in enumerate(zip(*course, strict=True)):
            if chances[0] < _BEHIND and chances[-1] > _AHEAD:
                gain = gains[int(np.diff(chances).argmax())]
                # A stake that is paid into a pot only looks like a blow to the one who pays.
                return gain if self._side_of.get(gain.who or "", side) == side else None
        return None

    def _chances(self) -> list[float]:
        return self._lore.chances.of(self.round, self._gains, self._still_in, self._sides)

    def _add(self, gain: AmountAdded) -> None:
        amount, total, owner = gain.value, gain.total, gain.owner or ""
        if not isinstance(amount, Number):
            return
        if isinstance(total, Number):
            # The total allows for the counter's limits, and for others' additions in this step.
            amount = total - self._totals.get((owner, gain.what), total - amount)
            self._totals[owner, gain.what] = total
        owners = [owner in ("", each.name, each.team) for each in self._seated]
        self._gains[self._lore.counters.index(gain.what), owners] += float(amount)
