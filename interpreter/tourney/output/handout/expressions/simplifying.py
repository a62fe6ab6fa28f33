"""Puts a figure in place of whatever the options settle, so that a player need not work it out.

With the option `bonus: 0`, `d20 + bonus` becomes `d20`. With `bonus: 2`, `bonus * 5` becomes `10`.
"""

from contextlib import suppress
from dataclasses import replace

from tourney.engine.columns.faults import Fault
from tourney.engine.expressions.constant_folding import ConstantFolder
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr
from tourney.model.keys import HasTaken
from tourney.model.last_turns import loops_over_by
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Step
from tourney.model.tables import RANKING
from tourney.model.values import as_number, show


class Simplifier(ConstantFolder):
    def __init__(self, rules: Ruleset) -> None:
        self.fixed: dict[str, Const] = {}
        """The constant value of each roll or choice whose result the options fix."""
        self.last_turns = loops_over_by(rules)
        super().__init__(rules)
        steps = rules.every_step()
        self.changing |= {name for s in steps for action in s.actions for name in action.adds_to()}
        for step in steps:
            self._settle(step)

    def _settle(self, step: Step) -> None:
        off = step.when is not None and self.answer(step.when) is False
        skipped = list(step.if_skipped().values())
        result = self.fold(skipped[0]) if skipped else None
        if not off and step.roll and step.rolls_a_value:
            rolled = self.fold(step.roll.total)
            same = isinstance(rolled, Const) and (
                result is None or (isinstance(result, Const) and result.value == rolled.value)
            )
            result = rolled if same else None
        elif not off:
            result = None
        if isinstance(result, Const):
            made = step.decision.names if step.decision else [step.rolled]
            self.fixed |= {name: result for name in made if name not in self.changing}
        for change in step.sets:
            if change.name not in self.changing and (said := self.answer(change.value)) is not None:
                self.settled[change.name] = said

    def fold(self, expr: Expr) -> Expr:
        is_a_mark = isinstance(expr, e.Read) and isinstance(expr.name, HasTaken)
        if is_a_mark and self.last_turns.get(expr.span.place):
            # Folding would make it one with the same words inside the loop, and lose its place.
            return expr.with_parts(self.fold)
        expr = super().fold(expr)
        if is_constant(expr) and not _kept_as_written(expr):
            with suppress(Fault):
                return Const(expr.type, expr.span, constant(expr))
        match expr:
            case e.Read(name=name) if name in self.fixed:
                return self.fixed[name]
            case e.Arithmetic():
                return _without_idle_terms(expr)
        return expr


class OptionsByName(Simplifier):
    """Settles no option, so that a rule which they switch off can still be put into words."""

    def __init__(self, rules: Ruleset) -> None:
        self._options = rules.options
        super().__init__(rules)

    def fold(self, expr: Expr) -> Expr:
        if isinstance(expr, Const) and expr.option in self._options:
            return e.Read(expr.type, expr.span, expr.option)
        return super().fold(expr)


def _kept_as_written(expr: Expr) -> bool:
    """Whether to leave a constant as it is written, as for 1 / 3, which has no exact decimal."""
    if isinstance(expr, e.Arithmetic) and "/" in expr.operators:
        with suppress(Fault):
            value = constant(expr)
            return as_number(show(value)) != value
    return isinstance(expr, Const | e.Modifier) or expr.type == RANKING


def _without_idle_terms(run: e.Arithmetic) -> Expr:
    """The expression without terms that add 0 or multiply by 1."""
    idle, plain = (0, "+") if run.operators[0] in "+-" else (1, "*")
    terms = list(zip((plain, *run.operators), run.operands, strict=True))
    kept = [(sign, x) for sign, x in terms if not (isinstance(x, Const) and x.value == idle)]
    if not kept or kept[0][0] != plain:
        kept.insert(0, terms[0])
    signs, operands = zip(*kept, strict=True)
    return replace(run, operators=signs[1:], operands=operands) if kept[1:] else operands[0]
