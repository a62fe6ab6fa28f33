"""Finds steps that are for the contestant in a counter, when that can only be nobody.

    trick:
      who: leader                   `leader` starts as nobody, so nobody takes `trick`,
      set: {leader: foe}            and so this never sets it

It goes through the rules in order, and notes which counters may have been set by then.
"""

from collections.abc import Iterator, Sequence

from tourney.model.expressions import Comparison, Const, Expr, Logic, Party, Read, Who
from tourney.model.ruleset import Counter, Ruleset
from tourney.model.steps import Group, Rule
from tourney.model.tables import CONTESTANT
from tourney.problems import Problem, warning


def for_nobody(rules: Ruleset) -> Iterator[Problem]:
    unset = {name for name, counter in rules.counters.items() if _starts_as_nobody(counter)}
    skipped: dict[Rule, Read] = {}

    def visit(some: Sequence[Rule]) -> None:
        for rule in some:
            if empty := [read for read in _must_be_somebody(rule) if read.name in unset]:
                skipped[rule] = empty[0]
                continue
            skipped.pop(rule, None)
            if isinstance(rule, Group):
                visit_group(rule)
            else:
                unset.difference_update(rule.changes())
                visit(rule.cases)

    def visit_group(group: Group) -> None:
        before = len(unset)
        visit(group.steps)
        if group.loops and len(unset) < before:
            # What one turn sets is there for the next.
            visit_group(group)

    visit(rules.sections if unset else ())
    # A procedure's step may be skipped in one use, and taken in another.
    taken = {rule.name for rule in rules.every_rule() if rule not in skipped}
    for rule, read in skipped.items():
        if rule.name not in taken:
            yield _never_happens(rule, read, rules.counters[read.name])


def _starts_as_nobody(counter: Counter) -> bool:
    return counter.type == CONTESTANT and type(counter.start) is Const and not counter.carry


def _must_be_somebody(rule: Rule) -> Iterator[Read]:
    """The `leader` of `who: leader`, or of `when: leader == me`."""
    if rule.calling and isinstance(rule.calling.who, Read):
        yield rule.calling.who
    for test in _all_of(rule.when) if rule.when else ():
        is_equality = isinstance(test, Comparison) and test.operators == ("==",)
        sides = test.parts() if is_equality else ()
        if any(isinstance(side, Who) and side.party is Party.ME for side in sides):
            yield from (side for side in sides if isinstance(side, Read))


def _all_of(condition: Expr) -> Sequence[Expr]:
    if isinstance(condition, Logic) and set(condition.operators) == {"and"}:
        return condition.operands
    return [condition]


def _never_happens(rule: Rule, read: Read, counter: Counter) -> Problem:
    name, first = counter.name, f"first_{counter.name}"
    message = f"'{rule.name}' can never happen: '{name}' is still nobody whenever it is reached"
    lot = "who: gm, draw: everyone" if counter.shared == "bout" else "draw: everyone"
    hint = (
        f"'{name}' starts as nobody, so set it in an earlier step. To do that by lot:"
        f"\n{first}: {{{lot}, set: {{{name}: {first}}}}}"
    )
    return warning("never-happens", message, read.span.place, hint, [rule.name, name])
