"""Settles what each line of a step reads, so that what is passed on is neither lost nor copied.

Everyone takes  add: {next.hand: hand, hand: -hand}  at once. Line by line, each would get a
neighbour's hand and then throw both away. So it is carried out as

    hand: -hand           my own lines come first
    next.hand: hand       then those for others, which read `hand` as it stood at their own line

An amount that is both given and taken away is a transfer. It is worked out once, at its first line.

Numbers that are added to my own counter, the foe's or a chosen target's are the exception. Released
rule files rely on their being added strictly line by line, so they only get a warning.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations

from tourney.loader.expressions.scope import Scope
from tourney.loader.steps import lost_changes
from tourney.loader.steps.change_lines import (
    Line,
    is_line_by_line,
    is_mine,
    is_passed_on,
    is_transfer,
    own_reads,
    receiver_of,
    target_of,
)
from tourney.model.actions import Action, SetValue, Sharing, Swap
from tourney.model.expressions import Expr, Read
from tourney.model.keys import BeforeAction
from tourney.model.list_actions import AddToList
from tourney.model.steps import Step

_NARROWEST_FIRST: tuple[Sharing, ...] = ("", "team", "bout")


def settled(step: Step, verbs: Sequence[Sequence[Action]], scope: Scope) -> Step:
    """The step with its actions, which are given verb by verb, in the order to carry them out."""
    actions: list[Action] = []
    for own in verbs:
        lines = [each for each in own if isinstance(each, Line) and not _is_formula(each)]
        for at, line in enumerate(lines):
            lost_changes.check_what_it_reads(line, [*actions, *lines[:at]], scope)
        lost_changes.check_no_change_is_lost(lines, scope)
        if lines and len(lines) == len(own):
            actions += _in_order(lines, step, len(actions), scope)
        else:
            actions += [_as_one_swap(each, BeforeAction(step.name, len(actions))) for each in own]
    step = replace(step, actions=tuple(actions))
    lost_changes.check_nothing_is_copied(step, scope)
    scope.findings.problems += lost_changes.dealt_to_all(step, scope)
    return step


def _is_formula(line: Line) -> bool:
    return isinstance(line, SetValue) and line.formula


def _as_one_swap(action: Action, moment: BeforeAction) -> Action:
    """Both halves of a swap read the counters as they stand when it begins."""
    if not isinstance(action, Swap):
        return action

    def pinned(expr: Expr) -> Expr:
        return replace(expr, before=moment) if isinstance(expr, Read) else expr.with_parts(pinned)

    one, other = (replace(half, value=pinned(half.value)) for half in action.halves)
    return replace(action, halves=(one, other))


def _in_order(lines: list[Line], step: Step, start: int, scope: Scope) -> Iterator[Line]:
    """The lines of one `set` or `add`. `start` is how many of the step's actions come earlier."""
    read_at = list(range(len(lines)))
    for first, second in combinations(range(len(lines)), 2):
        if not is_transfer(lines[first], lines[second]):
            continue
        scope.findings.problems += lost_changes.uneven(lines[first], lines[second], step, scope)
        if is_line_by_line(lines[first], scope) and is_line_by_line(lines[second], scope):
            scope.findings.problems += lost_changes.changed_meanwhile(
                lines[first : second + 1], step, scope
            )
        else:
            read_at[second] = read_at[first]
            lines[first], lines[second] = _as_one_move(lines[first], lines[second], step)
    passed = [is_passed_on(line, scope) for line in lines]
    order = list(range(len(lines)))
    if any(
        passed[one] and not passed[other] and target_of(lines[one]) in _uses(lines[other])
        for one, other in combinations(order, 2)
    ):
        order.sort(key=passed.__getitem__)
    for place, at in enumerate(order):
        moments: dict[str, str] = {}
        for number, done in enumerate(order[:place], start):
            if passed[done] or done >= read_at[at]:
                moments.setdefault(target_of(lines[done]), BeforeAction(step.name, number))
        yield _reading(lines[at], moments)


def _reading(line: Line, moments: dict[str, str]) -> Line:
    """The line, with each of these values of one's own read as it stood at that moment."""
    if moments.keys().isdisjoint(own_reads(line)):
        return line

    def pinned(expr: Expr) -> Expr:
        if isinstance(expr, Read) and is_mine(expr.who) and expr.name in moments:
            return replace(expr, before=moments[expr.name])
        return expr.with_parts(pinned) if expr.parts() else expr

    who = receiver_of(line)
    who = pinned(who) if who else None
    if isinstance(line, AddToList):
        return replace(line, entries=pinned(line.entries), holder=replace(line.holder, who=who))
    return replace(line, value=pinned(line.value), who=who)


def _as_one_move(one: Line, other: Line, step: Step) -> tuple[Line, Line]:
    """As many entries must leave the one list as reach the other."""
    if not (isinstance(one, AddToList) and isinstance(other, AddToList)):
        return one, other
    taker = one if one.takes_away else other
    once = min(one.once, other.once, key=_NARROWEST_FIRST.index)
    is_known_to_hold = target_of(taker) in (
        *own_reads(taker),
        *(step.when.names if step.when else ()),
    )
    if taker.once == once and one.once != other.once and not is_known_to_hold:
        # As in bingo: one ball goes into the tray, and whoever has its number crosses it off.
        return one, other
    return replace(one, once=once, moves=True), replace(other, once=once, moves=True)


def _uses(line: Line) -> set[str]:
    return {target_of(line), *own_reads(line)}
