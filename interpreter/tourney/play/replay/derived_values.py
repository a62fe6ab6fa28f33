"""Recomputes the values that depend on a roster column, when the GM changes it during a bout.

Say a step has set `guard: skill + 10`, and the GM then raises `skill` from 2 to 4. `guard` goes
from 12 to 14. A roll of `d20 + skill` that has already been made stays as it was.
"""

from collections.abc import Iterable, Sequence

from tourney.engine.columns.batch import Batch, with_marks
from tourney.engine.instructions.changes import Add, Set
from tourney.engine.instructions.instruction import Context
from tourney.engine.runtime.program import Program
from tourney.model.actions import AddToValue, SetValue
from tourney.model.expressions import Expr, Read, given, natural, pool_of
from tourney.model.ruleset import Ruleset

Trail = Sequence[tuple[int, Batch]]
"""The bout as it stood before each instruction so far."""


def _reads(exprs: Iterable[Expr], names: set[str]) -> bool:
    return any(isinstance(p, Read) and p.name in names for expr in exprs for p in expr.walk())


def _spreading(rules: Ruleset, names: set[str], barred: set[str]) -> set[str]:
    """`names`, and every value that is set from one of them, or added to by one."""
    actions = (action for step in rules.every_step() for action in step.actions)
    changes = [action for action in actions if isinstance(action, SetValue | AddToValue)]
    while more := {c.name for c in changes if _reads([c.value], names)} - names - barred:
        names = names | more
    return names


def derived(rules: Ruleset, column: str) -> set[str]:
    """The column, and the values made from it. Counters and results of dice are left out."""
    rolling = [step for step in rules.every_step() if step.roll]
    rolled = {name for s in rolling for name in (s.decision.names if s.decision else [s.rolled])}
    rolled |= {form(name) for name in rolled for form in (natural, pool_of)}
    counters = set(rules.counters)
    history = _spreading(rules, rolled, counters) | counters
    return _spreading(rules, {column, given(column)}, history)


def rework(
    batch: Batch, column: str, trail: Trail, program: Program, rules: Ruleset, context: Context
) -> None:
    """Works each derived value out again where it was made, as if the column had been as now."""
    names, marked = derived(rules, column), with_marks([column, given(column)])
    fresh = {name: batch.columns[name] for name in marked if name in batch.columns}
    for at, then in trail:
        instruction = program.instructions[at]
        if not isinstance(instruction, Set | Add) or (name := instruction.change.name) not in names:
            continue
        if then.columns[instruction.mask].any():
            again = then.copy()
            # A loop forgets its values at each turn.
            again.columns |= {n: cells for n, cells in fresh.items() if n in then.columns}
            fresh[name] = instruction.run(again, context).columns[name]
    batch.columns |= {name: cells for name, cells in fresh.items() if name in batch.columns}
