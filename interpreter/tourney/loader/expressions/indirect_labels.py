"""A label that names a value stands for that value, where a label would not do."""

from collections.abc import Callable

from tourney.loader.expressions.scope import Role, Scope
from tourney.loader.expressions.type_rules import unify
from tourney.model.dice import as_dice
from tourney.model.expressions import Const, Expr, Indirect, Lookup, Named, Read
from tourney.model.tables import DICE, NUMBER
from tourney.model.values import Kind, as_number
from tourney.spelling import fold
from tourney.syntax.expression import ast

_NAMEABLE = (Role.COLUMN, Role.COUNTER, Role.FORMULA, Role.VALUE, Role.OPTION)


def owner_of(label: Expr) -> Expr | None:
    """The foe's choice of `strength` means the foe's strength."""
    if isinstance(label, Lookup) and "." in label.table.name:
        return owner_of(label.keys[0])
    return label.who if isinstance(label, Read | Named) else None


def values_named(
    label: Expr, kind: Kind | None, scope: Scope, read: Callable[[ast.Name], Expr]
) -> Expr:
    """`label` itself, unless all its labels are numbers, dice, or names of that kind."""
    known = {fold(name): name for name, symbol in scope.symbols.items() if symbol.role in _NAMEABLE}
    span, values = label.span, list[Expr]()
    for word in label.type.labels:
        if (number := as_number(word)) is not None:
            values.append(Const(NUMBER, span, number))
        elif dice := as_dice(word, span.place):
            values.append(Const(DICE, span, dice))
        elif fold(word) in known:
            values.append(read(ast.Name(span, known[fold(word)])))
        else:
            return label
    kinds = {value.type.kind for value in values}
    if not (kinds == {Kind.YES_NO} or (kinds and kinds <= {Kind.NUMBER, Kind.DICE})):
        return label
    if kind and (kind is Kind.YES_NO) != (Kind.YES_NO in kinds):
        return label
    type, values = unify(values)
    return Indirect(type, span, label, tuple(values))
