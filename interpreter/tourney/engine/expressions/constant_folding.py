"""Works out whatever the options settle, so that rules which are switched off drop out.

With the option `lethal: no`, the condition `lethal and wounds > 3` folds to `no`.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import fields, replace

from tourney.engine.columns.batch import NO, Batch, anyone
from tourney.engine.columns.faults import Fault
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.model.expressions import (
    Comparison,
    Conditional,
    Const,
    Expr,
    Logic,
    Lookup,
    Read,
    Thrown,
    overruled,
)
from tourney.model.ruleset import Ruleset
from tourney.model.tables import YES_NO


class ConstantFolder:
    def __init__(self, rules: Ruleset) -> None:
        self.settled: dict[str, bool] = {}
        """Values that the options make always yes, or always no."""
        self._known: dict[object, Expr] = {}
        steps = rules.every_step()
        self._formulas = [*rules.formulas, *(c.name for s in steps for c in s.sets if c.formula)]
        makers = Counter(name for step in steps for name in step.makes())
        self.changing = {name for name in makers if makers[name] > 1} | rules.counters.keys()
        for change in (change for step in steps for change in step.sets):
            if (
                change.name not in self.changing
                and (answer := self.answer(change.value)) is not None
            ):
                self.settled[change.name] = answer

    def holds_in(self, batch: Batch) -> bool:
        """Whether the `settled` values still hold in a live bout, despite any rulings."""
        for name, answer in self.settled.items():
            if anyone(~batch.missing(name) & (batch.columns.get(name, NO) != answer)):
                return False
        return not any(overruled(name)[0] in batch.columns for name in self._formulas)

    def answer(self, condition: Expr) -> bool | None:
        folded = self.fold(condition)
        return (
            folded.value if isinstance(folded, Const) and isinstance(folded.value, bool) else None
        )

    def fold(self, expr: Expr) -> Expr:
        return self._interned(self._folded(expr.with_parts(self.fold)))

    def unfolded(self, expr: Expr) -> Expr:
        return self._interned(expr.with_parts(self.unfolded))

    def _interned(self, expr: Expr) -> Expr:
        """Returns one shared object for all equal expressions, wherever they were written."""
        settings = (getattr(expr, field.name) for field in fields(expr)[2:])
        where = expr.column if isinstance(expr, Thrown) else None
        return self._known.setdefault((type(expr), expr.type, where, *settings), expr)

    def _folded(self, expr: Expr) -> Expr:
        if expr.type == YES_NO and is_constant(expr) and not isinstance(expr, Lookup):
            with suppress(Fault):
                return Const(YES_NO, expr.span, constant(expr))
        match expr:
            case Read(name=name) if name in self.settled:
                return Const(YES_NO, expr.span, self.settled[name])
            case Conditional(condition=Const(value=answer)):
                return expr.then if answer else expr.otherwise
            case Logic(operators=(word, *_)):
                decisive = word == "or"
                if any(
                    isinstance(part, Const) and part.value == decisive for part in expr.operands
                ):
                    return Const(YES_NO, expr.span, decisive)
                rest = tuple(part for part in expr.operands if not isinstance(part, Const))
                return (
                    replace(expr, operators=(word,) * (len(rest) - 1), operands=rest)
                    if rest[1:]
                    else rest[0]
                )
            case Comparison(operators=(_, _, *_)):
                pairs = zip(expr.operators, expr.operands, expr.operands[1:], strict=False)
                tests = tuple(Comparison(YES_NO, expr.span, (op,), (a, b)) for op, a, b in pairs)
                return self.fold(Logic(YES_NO, expr.span, ("and",) * (len(tests) - 1), tests))
        return expr
