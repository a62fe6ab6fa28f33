"""A condition on a table's answer, put as one on the unknown choice that is looked up.

    meet: {set: {result: beats(throw, foe.throw)}}
    take: {when: result == won, add: {points: 1}}

Ann has chosen rock. She is told "if Bob's Throw is scissors", and not "if your Result is won".
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from tourney.engine.instructions.changes import Set
from tourney.engine.instructions.instruction import Instruction
from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr
from tourney.model.tables import YES_NO
from tourney.model.values import Kind
from tourney.play.teaching.filling import Cell, Filler, Somebody, all_of, any_of, cell_of, gist
from tourney.play.teaching.partial_bout import PartialBout
from tourney.play.visibility.unseen import footprint

_MOST_LABELS = 10


@dataclass(frozen=True)
class Lookups:
    """The unknown values that were set from a table, for as long as nothing in them changes."""

    cells: Mapping[Cell, Expr] = field(default_factory=dict)

    def after(self, done: Instruction, before: PartialBout) -> "Lookups":
        rules = before.machine.rules
        changed = footprint(done, rules).own | footprint(done, rules).spread
        cells = {cell: value for cell, value in self.cells.items() if cell[0] not in changed}
        if isinstance(done, Set) and done.change.name not in rules.counters:
            for seat in before.sure(done.mask) if _has_a_table(done.change.value) else ():
                cells[done.change.name, seat] = before.filler(seat).filled(done.change.value)
        return Lookups({cell: x for cell, x in cells.items() if changed.isdisjoint(x.names)})

    def by_label(self, condition: Expr, filler: Filler) -> Expr:
        """`condition` is filled. It is given back as it is, unless one label settles it."""
        whole = self._spelt_out(condition)
        unknown = {gist(x): x for x in whole.walk() if isinstance(x, e.Read | e.Named)}
        if len(unknown) != 1 or not _has_a_table(whole):
            return condition
        (read,) = unknown.values()
        is_a_label = read.type.kind is Kind.LABEL and isinstance(read.who, Somebody)
        if not (is_a_label and 0 < len(read.type.labels) <= _MOST_LABELS):
            return condition
        labels = [Const(read.type, read.span, label) for label in read.type.labels]
        answers = {label: filler.value(_with_in_place(label, whole)) for label in labels}
        if None in answers.values():
            return condition

        def tests(sign: str, answer: bool) -> list[Expr]:
            such = (label for label in labels if answers[label] == answer)
            return [e.Comparison(YES_NO, condition.span, (sign,), (read, x)) for x in such]

        meeting, failing = tests("==", True), tests("!=", False)
        if not (meeting and failing):
            return Const(YES_NO, condition.span, bool(meeting))
        return all_of(failing) if 2 * len(failing) < len(meeting) else any_of(meeting)

    def _spelt_out(self, expr: Expr) -> Expr:
        cell = cell_of(expr)
        return self.cells[cell] if cell and cell in self.cells else expr.with_parts(self._spelt_out)


def _has_a_table(expr: Expr) -> bool:
    return any(isinstance(part, e.Lookup) for part in expr.walk())


def _with_in_place(label: Const, expr: Expr) -> Expr:
    if isinstance(expr, e.Read | e.Named):
        return label
    return expr.with_parts(lambda part: _with_in_place(label, part))
