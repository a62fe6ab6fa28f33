"""Entrants and dice that reach the rules' edge cases sooner than real ones would."""

import math
from dataclasses import replace

import numpy as np

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Throw
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.instructions.questions import Question
from tourney.model.entrants import Entrant, with_defaults
from tourney.model.expressions import given
from tourney.model.fields import Field
from tourney.model.ruleset import Ruleset
from tourney.model.values import KINDS, Kind, Range, Value

ENTRANTS = 200
_BEYOND = 20
"""How far from its default a column is tried, on a side where its range is open."""
_CELLS = 100_000
"""The most dice or options in one instruction, over all the bouts of a batch."""


class BatchTooLarge(Exception):
    """The batch should be `times` times smaller, for so many dice or options."""

    def __init__(self, times: int) -> None:
        self.times = times


class LoadedDice(Sampler):
    """Half of all dice show their lowest or their highest face."""

    cells = 0
    """How many dice have been thrown, and options weighed."""

    def _count(self, batch: Batch, each: int) -> None:
        cells = each * math.prod(batch.shape)
        if cells > _CELLS and batch.size > 1:
            raise BatchTooLarge(math.ceil(cells / _CELLS))
        self.cells += cells

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        self._count(batch, len(question.legal))
        return super().decide(batch, question)

    def draw(self, batch: Batch, throw: Throw, number: int, mask: Column) -> Column:
        self._count(batch, len(mask))
        faces = super().draw(batch, replace(throw, sides=4 * throw.sides), number, mask) - 1
        quarter, face = faces % 4, faces // 4 + 1
        return np.where(quarter == 0, 1, np.where(quarter == 1, throw.sides, face))


def entrants(rules: Ruleset, unbounded: bool) -> list[Entrant]:
    """Entrants that a roster could hold. `unbounded` also tries numbers past an open end."""
    blank, tactics = with_defaults("", rules.columns), rules.columns.tactic.labels
    numbers, sheets = np.arange(ENTRANTS), {}
    for name, field in rules.columns.attributes.items():
        ends, others = _values(field, unbounded)
        draws = [(ends if n % 2 else others, n // 2) for n in keys(numbers, name).tolist()]
        sheets[name] = [values[n % len(values)] for values, n in draws]
    left_out = {
        name: keys(numbers, given(name)) % 2 == 0
        for name, field in rules.columns.attributes.items()
        if field.optional
    }
    return [
        replace(
            blank,
            name=f"entrant {number}",
            attributes={
                name: values[number]
                for name, values in sheets.items()
                if not (name in left_out and left_out[name][number])
            },
            tactic=tactics[n // 4 % len(tactics)] if n % 4 else tactics[-1],
            player="a player" if number % 2 else "",
        )
        for number, n in enumerate(keys(numbers, "@tactic").tolist())
    ]


def has_open_end(field: Field) -> bool:
    bounds = field.range or Range(None, None)
    return field.kind is Kind.NUMBER and not field.labels and None in (bounds.low, bounds.high)


def _values(field: Field, unbounded: bool) -> tuple[list[Value], list[Value]]:
    """A column's boundary values, and a spread of the rest."""
    if field.kind is not Kind.NUMBER or isinstance(default := field.default, str | tuple):
        domain = KINDS[field.kind].domain
        choices = list(domain(field.labels)) if domain else [field.default]
        return choices, choices
    if field.labels:
        choices = [field.read(label, field.place) for label in field.labels]
        return choices, choices
    bounds, usual = field.range or Range(None, None), float(default)  # type: ignore[arg-type]
    margin = _BEYOND if unbounded else 0
    low = math.ceil(usual - margin if bounds.low is None else bounds.low)
    high = math.floor(usual + margin if bounds.high is None else bounds.high)
    ends: list[Value] = [end for end in (bounds.low, bounds.high) if end is not None]
    ends.append(default)
    if low <= 0 <= high:
        ends.append(0)
    return ends, [default, *range(low, high + 1, max(1, (high - low) // ENTRANTS))]
