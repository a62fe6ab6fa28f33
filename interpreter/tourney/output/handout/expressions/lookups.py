"""A cell of a table, or a menu's figure for one of its entries, in words."""

from tourney.model import expressions as e
from tourney.model.expressions import Const, Expr
from tourney.model.values import Kind
from tourney.output.handout.expressions import lists
from tourney.output.handout.expressions.claims import OF_NOBODY, ProseProtocol, operand, origin_of
from tourney.output.handout.expressions.english import is_plural
from tourney.output.handout.expressions.shapes import (
    figure,
    spelt_out,
)
from tourney.output.words import spaced, titled
from tourney.spelling import series


def looked_up(lookup: e.Lookup, words: ProseProtocol) -> str:
    table, keys = lookup.table, lookup.keys
    if "." in table.name:
        return _of_entry(lookup, keys[0], words)
    if not (row := spelt_out(lookup)):
        if isinstance(column := keys[-1], Const) and keys[1:] and isinstance(column.value, str):
            return f"the {titled(table.name)} {spaced(column.value)} for {words.enclosed(keys[0])}"
        return f"the {titled(table.name)} for {' against '.join(map(words.enclosed, keys))}"
    (key,) = (key for key in keys if not isinstance(key, Const))
    cases = (f"{figure(cell) or 'nothing'} for {figure(heading)}" for heading, cell in row)
    return f"{series(cases, 'or')}, according to {operand(key, words)}"


def _of_entry(lookup: e.Lookup, entry: Expr, words: ProseProtocol) -> str:
    """`stance.bonus` as "your Stance's bonus"."""
    chosen, datum = words.enclosed(entry), lists.datum(lookup.table.name, words.menus)
    if lookup.type.kind in (Kind.LIST, Kind.MULTISET) and not is_plural(datum):
        datum = f"“{datum}” list"
    if not isinstance(entry, e.Read | e.Named | e.Element | Const) or " of " in chosen:
        return f"the {datum} of {chosen}"
    is_own = (
        isinstance(entry, e.Read) and not entry.who and origin_of(entry, words) not in OF_NOBODY
    )
    return f"{'your ' if is_own and chosen[:1].isupper() else ''}{chosen}'s {datum}"
