"""The places where a rule asks whether a step was taken, after the loop around that step is over.

round:
  repeat: 3
  steps:
    hit: {when: aim >= 15}
gloat: {when: hit}              yes only for those who hit in the last round
"""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from tourney.model.expressions import Expr, Read
from tourney.model.keys import HasTaken
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, taken_by_others
from tourney.problems import Place


class TakenReading(NamedTuple):
    read: Read
    step: Rule
    """The rule that is asked about."""
    loops: tuple[Group, ...]
    """The loops that are over by then, and whose every turn forgot it. The outermost is first."""


def taken_readings(rules: Ruleset) -> Iterator[TakenReading]:
    """Every reading of whether a rule was taken. One in the same turn has no `loops`."""
    # Each use of a procedure has a copy of its steps, and a name means the latest.
    latest: dict[str, tuple[Rule, tuple[Group, ...]]] = {}

    def within(exprs: Iterable[Expr], around: tuple[Group, ...]) -> Iterator[TakenReading]:
        for read in (part for expr in exprs for part in expr.walk() if isinstance(part, Read)):
            if isinstance(read.name, HasTaken) and read.name.source in latest:
                step, loops = latest[read.name.source]
                over = (loop for loop in loops if loop not in around and _forgets(loop, step))
                yield TakenReading(read, step, tuple(over))

    def visit(some: Iterable[Rule], around: tuple[Group, ...]) -> Iterator[TakenReading]:
        for rule in some:
            latest[rule.name] = rule, around
            if isinstance(rule, Group):
                inside = (*around, rule) if rule.loops else around
                yield from within((x for x in rule.expressions() if x is not rule.until), around)
                yield from visit(rule.steps, inside)
                yield from within([rule.until] if rule.until else [], inside)
            else:
                yield from within(rule.expressions(), around)
                yield from visit(rule.cases, around)

    yield from visit(rules.bout, ())
    yield from within((wish.of for wish in rules.winner), ())
    yield from visit((*rules.afterwards, *rules.ceremony), ())


def loops_over_by(rules: Ruleset) -> dict[Place, tuple[str, ...]]:
    """For each reading as it is written, the names of its `loops`.

    One in a formula has only those that all the formula's uses have.
    """
    found: dict[Place, tuple[str, ...]] = {}
    for read, _, loops in taken_readings(rules):
        names = tuple(loop.name for loop in loops)
        found[read.span.place] = tuple(
            name for name in found.get(read.span.place, names) if name in names
        )
    return found


def _forgets(loop: Group, step: Rule) -> bool:
    """Under `turns`, each has one turn, and what they did in it lasts through the others'."""
    return loop.repeats or step in taken_by_others(loop.steps)
