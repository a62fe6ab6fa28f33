"""Finds the lines of `set` and `add` that would lose or copy what they are meant to move."""

from collections.abc import Iterator, Sequence

from tourney.loader.expressions.people import is_same_for_all
from tourney.loader.expressions.scope import Scope
from tourney.loader.steps.change_lines import (
    Line,
    amount_of,
    is_common,
    is_line_by_line,
    is_mine,
    is_passed_on,
    is_transfer,
    own_reads,
    reaches_others_at_once,
    receiver_of,
    target_of,
)
from tourney.model.actions import Action, AddToValue, SetValue
from tourney.model.expressions import Const, Expr, Read
from tourney.model.list_actions import AddToList, Draw, TakeOut
from tourney.model.steps import Step, walk
from tourney.model.values import Kind
from tourney.problems import Problem, error, warning

_SPLIT = "split this step in two: everyone takes a step at the same moment"


def check_what_it_reads(line: Line, earlier: Sequence[Action], scope: Scope) -> None:
    """Refuses a line that reads a counter whose old value is gone by then."""
    amount = amount_of(line)
    for name in sorted(own_reads(line)):
        changes = [each for each in earlier if name in (*each.gives(), *each.adds_to())]
        if not changes or not isinstance(last := changes[-1], Line):
            continue
        sets_theirs = isinstance(last, SetValue) and reaches_others_at_once(last, scope)
        if sets_theirs and not isinstance(line, SetValue):
            message = f"'{name}' is read in the same step in which another may set it"
            raise error("same-step", message, amount.span.place, _SPLIT)
        is_handed_over = _is_whole(amount, name) and not is_line_by_line(line, scope)
        is_list = amount_of(last).type.kind is Kind.MULTISET
        if _empties(last) and (is_list or is_handed_over) and not is_transfer(last, line):
            message = f"'{name}' has been emptied by the time that this reads it"
            hint = "empty it afterwards, in a later line of 'add' or in the next step"
            raise error("conflict", message, amount.span.place, hint)


def _is_whole(amount: Expr, name: str) -> bool:
    return isinstance(amount, Read) and amount.name == name and is_mine(amount.who)


def _empties(line: Line) -> bool:
    if not is_mine(receiver_of(line)):
        return False
    if isinstance(line, AddToList):
        return line.takes_away and _is_whole(line.entries, target_of(line))
    return isinstance(line, SetValue) and isinstance(line.value, Const) and not line.value.value


def check_no_change_is_lost(lines: Sequence[Line], scope: Scope) -> None:
    """Refuses `set: {next.coins: next.coins + 1, coins: coins - 1}`. One would undo the other."""
    own = {target_of(line) for line in lines if is_mine(receiver_of(line))}
    for line in lines:
        if not (isinstance(line, SetValue) and line.name in own and is_passed_on(line, scope)):
            continue
        if any(isinstance(p, Read) and p.before and p.name == line.name for p in line.value.walk()):
            message = f"one contestant's '{line.name}' may be set twice at once, losing a change"
            hint = "use 'add', with a minus sign for what is taken away"
            raise error("conflict", message, line.value.span.place, hint)


def check_nothing_is_copied(step: Step, scope: Scope) -> None:
    """Refuses `take: hand` with `set: {hand: next.hand}`, which would pass on the card taken."""
    actions = [each for rule in walk([step]) if isinstance(rule, Step) for each in rule.actions]
    shrunk = set[str]()
    for each in actions:
        if isinstance(each, Draw | TakeOut) and each.holder:
            if each.holder.who or not scope.one_at_a_time:
                shrunk.add(each.holder.name)
        elif isinstance(each, AddToList) and each.takes_away and not _empties(each):
            shrunk.update(() if each.holder.who or scope.one_at_a_time else [each.holder.name])
    for line in (each for each in actions if isinstance(each, Line)):
        takes_away = isinstance(line, AddToList) and line.takes_away
        for source in () if takes_away else _lists_in(amount_of(line)):
            if not is_mine(source.who) and source.name in shrunk:
                message = f"'{source.span.text}' would still hold what this step takes out of it"
                raise error("same-step", message, source.span.place, _SPLIT)


def _lists_in(expr: Expr) -> Iterator[Read]:
    """The kept lists that its entries come from."""
    if expr.type.kind is not Kind.MULTISET:
        return
    if isinstance(expr, Read):
        yield expr
    for part in expr.parts():
        yield from _lists_in(part)


def changed_meanwhile(lines: list[Line], step: Step, scope: Scope) -> Iterator[Problem]:
    """Warns if the last of these lines would not come to the same amount as the first."""
    *earlier, last = lines
    for line in earlier:
        # With a `when`, it is most often just one who pays another.
        arrives = reaches_others_at_once(line, scope) and not (
            step.when or scope.called or scope.by_gm
        )
        if target_of(line) in own_reads(last) and (arrives or is_mine(receiver_of(line))):
            message = f"'{target_of(line)}' has been changed by now, so the two amounts may differ"
            hint = (
                f"work it out first, with  set: {{amount: {amount_of(line).span.text.lstrip('-')}}}"
            )
            hint += "  and write 'amount' in both lines"
            yield warning("step-order", message, amount_of(last).span.place, hint)
            return


def uneven(one: Line, other: Line, step: Step, scope: Scope) -> Iterator[Problem]:
    """Warns of a number that is given more often than it is taken away, or the reverse."""
    if not (isinstance(one, AddToValue) and isinstance(other, AddToValue)):
        return
    for common, own in ((one, other), (other, one)):
        if scope.one_at_a_time or step.when or not is_common(common, scope):
            continue
        if step.by_gm and not (own.who or is_common(own, scope)):
            message = f"this changes every contestant's '{own.name}', but '{common.name}' only once"
            hint = "if each should pay or be paid, take out  who: gm"
            yield warning("whose-value", message, common.value.span.place, hint)
        to_one = own.who and not is_line_by_line(own, scope) and is_same_for_all(own.who, scope)
        if to_one and not (step.by_gm or scope.called) and common.name in own_reads(common):
            message = f"every contestant takes this step, so each of them moves '{common.name}'"
            hint = "to move it once, give the step  who: gm"
            yield warning("whose-value", message, common.value.span.place, hint)


def dealt_to_all(step: Step, scope: Scope) -> Iterator[Problem]:
    """Warns of a deal by the GM that would put the one card into every hand."""
    draw = step.find(Draw)
    if not (step.by_gm and draw and draw.holder) or step.when or scope.one_at_a_time:
        return
    for line in step.every(AddToList):
        if line.takes_away or line.holder.who or line.holder.shared == "bout":
            continue
        if draw.kept_as in line.entries.names:
            message = f"the GM draws once, so every '{line.holder.name}' would get the very same"
            hint = "to deal each their own, take out  who: gm"
            hint += "\nif all should get the same, write  shared: yes  in its place"
            yield warning("whose-value", message, line.entries.span.place, hint)
