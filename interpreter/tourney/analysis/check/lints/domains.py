"""Lists the values that an expression can take. The list may be too long, but never too short.

If `a` is rolled on a d4 and `b` on a d2, then `a + 2 * b` is evaluated for all 8 pairs, which
gives 3 to 8. Conditions on the steps are ignored, so some listed values may never come up in play.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from tourney import limits
from tourney.engine.columns import numbers
from tourney.engine.columns.batch import YES, Batch
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import how_many_kept
from tourney.engine.expressions.evaluator import Evaluator, constant, is_constant
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.model.actions import AddToValue, Decision, Roll, SetValue
from tourney.model.expressions import (
    Across,
    Arithmetic,
    Expr,
    Iteration,
    Lookup,
    Read,
    Thrown,
    Who,
    natural,
)
from tourney.model.lists import Nth
from tourney.model.modifiers import MODIFIERS
from tourney.model.offers import Numbers, Placing
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step
from tourney.model.values import KINDS, Kind, Number

LARGEST_GRID = 100_000
BOTH = np.array([False, True])


class Unknown(Exception):
    """The values cannot be listed."""


def variables(expr: Expr) -> Iterator[Expr]:
    """The inputs of an expression: in `a + 2 * d6`, they are `a` and `d6`."""
    if isinstance(expr, Read | Who | Thrown | Across | Iteration | Nth):
        yield expr
    else:
        for part in expr.parts():
            yield from variables(part)


def key(variable: Expr) -> str:
    """Equal for two variables only if they are sure to be equal."""
    if isinstance(variable, Read):
        return f"{variable.who.span.text if variable.who else ''}.{variable.column}"
    return variable.span.text if isinstance(variable, Who) else f"@{id(variable)}"


def rewritten(expr: Expr, parts: dict[Expr, Expr]) -> Expr:
    return parts.get(expr) or expr.with_parts(lambda part: rewritten(part, parts))


@dataclass
class Domains:
    rules: Ruleset
    codec: ValueCodec = field(default_factory=ValueCodec)
    _known: dict[str, Column | None] = field(default_factory=dict)

    def on_grid(self, exprs: Sequence[Expr], axes: dict[str, Column]) -> list[Column]:
        """The expressions under every combination of their variables' values."""
        size = math.prod(map(len, axes.values()))
        if not 0 < size <= LARGEST_GRID:
            raise Unknown
        columns, stride = {}, 1
        for name, values in axes.items():
            columns[name] = values[np.arange(size) // stride % len(values)][None]
            stride *= len(values)
        batch = Batch((0,), size, columns)
        flat = {v: Read(v.type, v.span, key(v)) for expr in exprs for v in variables(expr)}
        try:
            found = [Evaluator(batch, self.codec)(rewritten(e, dict(flat)), YES) for e in exprs]
        except Fault:
            raise Unknown from None
        return [batch.full(column)[0] for column in found]

    def of(self, expr: Expr) -> Column:
        """Raises Unknown."""
        if is_constant(expr) or expr not in variables(expr):
            try:
                axes = {key(variable): self.of(variable) for variable in variables(expr)}
                return _distinct(self.on_grid([expr], axes))
            except Unknown:
                if isinstance(expr, Lookup):
                    return _distinct([self.codec.cells(expr.table)])
                if not KINDS[expr.type.kind].domain:
                    raise
        if domain := KINDS[expr.type.kind].domain:
            return self.codec.encode(domain(expr.type.labels), expr.type.kind)
        if isinstance(expr, Thrown):
            return self._total(expr)
        if not isinstance(expr, Read) or expr.type.kind in (Kind.POOL, Kind.MULTISET, Kind.RANKING):
            raise Unknown
        if expr.name not in self._known:
            # If the value depends on itself, the recursive call finds this None and raises Unknown.
            self._known[expr.name] = None
            self._known[expr.name] = self._named(expr.name)
        if (values := self._known[expr.name]) is None:
            raise Unknown
        return values

    def _total(self, dice: Thrown) -> Column:
        counts = how_many_kept(dice, self.of(dice.count))
        if counts is None:
            raise Unknown
        if dice.success:
            return _between(0, counts.max())
        faces = self._faces(dice)
        ends = [count * face for count in (counts.min(), counts.max()) for face in faces[[0, -1]]]
        return _between(min(ends), max(ends))

    def _faces(self, dice: Thrown) -> Column:
        """What one of the dice can count as."""
        faces = _between(1, self.of(dice.sides).max())
        if dice.fate:
            faces = faces - 2
        if faces[-1] > limits.SIDES:
            raise Unknown
        for modifier in dice.modifiers:
            row = MODIFIERS[modifier.name]
            if row.compounds:
                raise Unknown
            if row.becomes:
                faces = np.unique(row.becomes(faces[:, None], self.of(modifier.number)))
        return faces

    def _named(self, name: str) -> Column:
        if column := self.rules.columns.by_key.get(name):
            if column.optional or not (column.whole and column.range):
                raise Unknown
            return _between(column.range.low, column.range.high)
        if name in self.rules.counters:
            raise Unknown
        steps = list(_steps(self.rules.sections, None))
        values = _distinct(found for step, _ in steps for found in self._given(name, step))
        loops = {loop for step, loop in steps if name in step.makes()}
        for step, loop in steps:
            for amount in (self.of(change.value) for change in step.adds if change.name == name):
                if loops != {loop} or len(values) * len(amount) > LARGEST_GRID:
                    raise Unknown
                values = _distinct([values, numbers.add(values[:, None], amount[None])])
        return values

    def _given(self, name: str, step: Step) -> Iterator[Column]:
        """The values that a step can give to the name, not counting what `add` adds."""
        for action in step.actions:
            if skipped := action.if_skipped().get(name):
                yield self.of(skipped)
            match action:
                case Roll() if name == natural(step.rolled):
                    yield from self._natural(action)
                case _ if name not in (*action.gives(), *action.adds_to()):
                    pass
                case AddToValue():
                    pass
                case SetValue(value=value) | Roll(total=value):
                    yield self.of(value)
                case Decision():
                    yield from self._options(action, step.roll)
                case _:
                    raise Unknown

    def _natural(self, roll: Roll) -> Iterator[Column]:
        """What the dice alone can come to. That is 0 for a contestant who throws none."""
        thrown = [part for part in roll.total.walk() if isinstance(part, Thrown)]
        yield from map(self.of, thrown)
        if roll.otherwise or len(thrown) > 1 or thrown[0] not in _always_thrown(roll.total):
            yield np.zeros(1, int)

    def _options(self, decision: Decision, roll: Roll | None) -> Iterator[Column]:
        match decision.offer:
            case Numbers(low, high):
                yield _between(self.of(low).min(), self.of(high).max())
            case Placing() if roll and isinstance(roll.total, Thrown):
                yield self._faces(roll.total)
            case Placing(items=items):
                yield from map(self.of, items)
            case _:
                raise Unknown

    def bounds(self, variable: Expr) -> tuple[float, float]:
        """For a number whose values cannot be listed, a lower and an upper bound."""
        name = variable.name if isinstance(variable, Read) else ""
        ends: Sequence[object] = (None, None)
        if (column := self.rules.columns.by_key.get(name)) and column.range and not column.optional:
            ends = column.range.low, column.range.high
        elif counter := self.rules.counters.get(name):
            held = counter.least, counter.most
            ends = [constant(end) if end and is_constant(end) else None for end in held]
        low, high = ends
        return (
            -math.inf if low is None else float(low),  # type: ignore[arg-type]
            math.inf if high is None else float(high),  # type: ignore[arg-type]
        )


def _always_thrown(total: Expr) -> list[Expr]:
    """The parts of a roll that are always thrown."""
    return [total, *total.parts()] if isinstance(total, Arithmetic) else [total]


def _steps(rules: Iterable[Rule], loop: Group | None) -> Iterator[tuple[Step, Group | None]]:
    """Every step and case, with the innermost loop around it."""
    for rule in rules:
        if isinstance(rule, Group):
            yield from _steps(rule.steps, rule if rule.loops else loop)
        else:
            yield rule, loop
            yield from _steps(rule.cases, loop)


def _between(low: Number | float | None, high: Number | float | None) -> Column:
    if low is None or high is None or high - low > LARGEST_GRID:
        raise Unknown
    return np.arange(math.floor(low), math.ceil(high) + 1)


def _distinct(columns: Iterable[Column]) -> Column:
    parts = [column.ravel() for column in columns]
    if not parts:
        raise Unknown
    return np.unique(np.concatenate(parts))
