"""Keeps the marks that let a rule ask whether an earlier one was taken.

    round:
      repeat: 3                         as each turn begins: has taken hit = no
      steps:
        hit: {when: aim >= 15}          for those who take it: has taken hit = yes
        gloat: {when: hit}              reads the mark

A mark lasts as long as a value that the step had made would. It is kept only if it is read.
"""

from collections.abc import Iterable, Iterator

from tourney.engine.columns.batch import PLAYING
from tourney.engine.instructions.changes import Set
from tourney.engine.instructions.instruction import Instruction
from tourney.model.actions import SetValue
from tourney.model.expressions import Const, Expr, Read
from tourney.model.keys import HasTaken
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule, Step, taken_by_others, walk


class TakenMarks:
    def __init__(self, rules: Ruleset) -> None:
        exprs: list[Expr] = [expr for rule in rules.every_rule() for expr in rule.expressions()]
        exprs += [wish.of for wish in rules.winner]
        reads = (part for expr in exprs for part in expr.walk() if isinstance(part, Read))
        self._read = {read.name.source: read for read in reads if isinstance(read.name, HasTaken)}

    def marking(self, rule: Rule, mask: str) -> Iterator[Instruction]:
        if rule.name in self._read:
            yield self._set(rule, mask, taken=True)

    def clearing(self, rules: Iterable[Rule], mask: str) -> Iterator[Instruction]:
        """Clears the marks of these rules and all inside them, for those in `mask`.

        A rule that is taken out of turn is cleared for everyone.
        """
        marked = {rule.name: rule for rule in walk(rules) if rule.name in self._read}
        out_of_turn = taken_by_others(rules) if marked else set()
        for rule in marked.values():
            yield self._set(rule, PLAYING if rule in out_of_turn else mask, taken=False)

    def _set(self, rule: Rule, mask: str, taken: bool) -> Instruction:
        read = self._read[rule.name]
        change = SetValue(read.name, Const(read.type, read.span, taken))
        return Set(
            Step(rule.name, rule.place, None, (change,), quiet=True, implied=True), mask, change
        )
