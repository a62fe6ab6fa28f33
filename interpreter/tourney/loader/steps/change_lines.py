"""Questions about one line of `set` or `add`: what it changes, whose that is, and what it reads."""

import re

from tourney.loader.expressions.scope import Scope
from tourney.model.actions import AddToValue, SetValue
from tourney.model.expressions import Across, Expr, NamedSeat, Party, Read, Who
from tourney.model.keys import ActorOf, Parameter
from tourney.model.list_actions import AddToList
from tourney.model.values import Kind

Line = SetValue | AddToValue | AddToList


def target_of(line: Line) -> str:
    return line.holder.name if isinstance(line, AddToList) else line.name


def receiver_of(line: Line) -> Expr | None:
    return line.holder.who if isinstance(line, AddToList) else line.who


def amount_of(line: Line) -> Expr:
    return line.entries if isinstance(line, AddToList) else line.value


def is_mine(who: Expr | None) -> bool:
    return who is None or (isinstance(who, Who) and who.party is Party.ME)


def own_reads(line: Line) -> set[str]:
    parts = (part for expr in line.expressions() for part in expr.walk())
    return {part.name for part in parts if isinstance(part, Read) and is_mine(part.who)}


def is_common(line: Line, scope: Scope) -> bool:
    counter = scope.counters.get(target_of(line))
    return counter is not None and counter.shared == "bout"


def reaches_others_at_once(line: Line, scope: Scope) -> bool:
    return not (is_mine(receiver_of(line)) or is_common(line, scope) or scope.one_at_a_time)


def is_passed_on(line: Line, scope: Scope) -> bool:
    return reaches_others_at_once(line, scope) and not is_line_by_line(line, scope)


def is_line_by_line(line: Line, scope: Scope) -> bool:
    """Whether a released rule file could have this line."""
    who = receiver_of(line)
    people = (part for part in (who.walk() if who else ()) if part.type.kind is Kind.CONTESTANT)
    if amount_of(line).type.kind is Kind.MULTISET or any(_is_named(p, scope) for p in people):
        return False
    return isinstance(line, AddToValue) or who is None


def _is_named(who: Expr, scope: Scope) -> bool:
    """Whether it is such as `next`, `actor` or `leader`, and not the foe or one who was picked."""
    if isinstance(who, Read):
        return who.name in scope.counters or isinstance(who.name, ActorOf | Parameter)
    return isinstance(who, Across | NamedSeat)


def is_transfer(one: Line, other: Line) -> bool:
    """Whether one line adds the very amount that the other takes away."""
    if isinstance(one, SetValue) or isinstance(other, SetValue):
        return False
    (takes, amount), (other_takes, other_amount) = _as_written(one), _as_written(other)
    return takes != other_takes and amount == other_amount


def _as_written(line: AddToValue | AddToList) -> tuple[bool, str]:
    """Whether it takes away, and the words of its amount."""
    text = amount_of(line).span.source.text.strip()
    takes = line.takes_away if isinstance(line, AddToList) else text.startswith(("-", "−"))
    return takes, re.sub(r"^[-−+]|[\s()]", "", text)
