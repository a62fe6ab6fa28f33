"""Finds steps that look like the tiers of one result, but are all taken.

    fair: {when: effort > 9, add: {points: 1}}
    good: {when: effort > 14, add: {points: 2}}

An effort of 15 scores 3, where 2 was nearly always meant. Each condition is brought to the form
"these terms are above that mark", so `effort > foe.effort + 5` and `14 < effort` are found too.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import NamedTuple

from tourney.engine.columns.faults import Fault
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.model.actions import AddToValue
from tourney.model.expressions import Arithmetic, Comparison, Expr, Logic
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.values import Number
from tourney.problems import Problem, warning
from tourney.spelling import series


class _Ladder(NamedTuple):
    """What the tiers of one result have in common."""

    terms: frozenset[tuple[int, str]]
    """What is measured: each term, with its sign."""
    provided: frozenset[str]
    """The other parts of the condition."""
    counter: str


class _Tier(NamedTuple):
    step: Step
    mark: Number
    add: AddToValue


def stacked_tiers(rules: Ruleset) -> Iterator[Problem]:
    groups = (rule.steps for rule in walk(rules.sections) if isinstance(rule, Group))
    for steps in (rules.sections, *groups):
        found = (_problem(tiers) for tiers in _ladders(steps) if _looks_exclusive(tiers))
        yield from {problem.place: problem for problem in found}.values()


def _ladders(rules: Sequence[Rule]) -> Iterator[list[_Tier]]:
    """Each run of tiers. A change to what they test ends a run, as does a way out of the steps."""
    runs: dict[_Ladder, list[_Tier]] = defaultdict(list)
    for rule in rules:
        if isinstance(rule, Step):
            for ladder, tier in _tiers(rule):
                runs[ladder].append(tier)
        steps = [step for step in walk([rule]) if isinstance(step, Step)]
        changed = {name for step in steps for name in step.changes()}
        ends = any(step.ending for step in steps)
        for ladder, (first, *_) in list(runs.items()):
            if ends or (first.step.when and changed.intersection(first.step.when.names)):
                yield runs.pop(ladder)
    yield from runs.values()


def _tiers(step: Step) -> Iterator[tuple[_Ladder, _Tier]]:
    if not step.when or step.stacks:
        return
    joined = isinstance(step.when, Logic) and step.when.operators[0] == "and"
    tests = step.when.parts() if joined else (step.when,)
    for test in tests:
        if not isinstance(test, Comparison) or test.operators not in _ONE_SIDED:
            continue
        up = 1 if test.operators[0].startswith(">") else -1
        left, right = test.operands
        signed = [*_signed(left, up), *_signed(right, -up)]
        terms = frozenset((sign, e.span.text) for sign, e in signed if _number(e) is None)
        mark = -sum(sign * (_number(term) or 0) for sign, term in signed)
        provided = frozenset(other.span.text for other in tests if other is not test)
        for add in step.adds if terms else ():
            counter = f"{add.who.span.text}.{add.name}" if add.who else add.name
            yield _Ladder(terms, provided, counter), _Tier(step, mark, add)


_ONE_SIDED = [(sign,) for sign in ("<", "<=", ">", ">=")]


def _signed(expr: Expr, sign: int) -> Iterator[tuple[int, Expr]]:
    if isinstance(expr, Arithmetic) and expr.operators[0] in "+-":
        for operator, term in zip(("+", *expr.operators), expr.operands, strict=True):
            yield from _signed(term, sign if operator == "+" else -sign)
    else:
        yield sign, expr


def _number(expr: Expr) -> Number | None:
    with suppress(Fault):
        if is_constant(expr) and isinstance(value := constant(expr), Number):
            return value
    return None


def _looks_exclusive(tiers: list[_Tier]) -> bool:
    """Equal amounts are a tally, and a second step that adds less than the first is a bonus."""
    if len({tier.mark for tier in tiers}) < 2 or len({t.add.value.span.text for t in tiers}) < 2:
        return False
    if len(tiers) > 2:
        return True
    easy, hard = (_number(tier.add.value) for tier in sorted(tiers, key=lambda tier: tier.mark))
    return easy is not None and hard is not None and 0 < easy * easy < easy * hard


def _problem(tiers: list[_Tier]) -> Problem:
    names = [tier.step.name for tier in sorted(tiers, key=lambda tier: tier.mark)]
    hardest = max(tiers, key=lambda tier: tier.mark)
    top, counter, order = hardest.step.name, hardest.add.name, ", ".join(reversed(names))
    easier = series(f"'{name}'" for name in names if name != top)
    message = f"whoever takes '{top}' takes {easier} too, and each adds to '{counter}'"
    hint = f"for just one, make them cases under a step's 'first', in the order {order}"
    marked = series(f"'{name}'" for name in names[1:])
    hint += f"\nif they are meant to add up, give {marked} the line  stacks: yes"
    return warning("stacked-steps", message, hardest.step.place, hint, names)
