"""Writes the hint for a roster value that is outside its column's range.

If `skill` has the range `1 to 20` and picks the row of a table, a skill of 22 needs both to be
widened. The hint is a whole house rule that does so: it has `range: 1 or more`, and repeats the
table with its last row, say `16 to 20`, as `16 or more`.
"""

from collections.abc import Iterator
from dataclasses import replace

from tourney.model.expressions import Lookup, Read
from tourney.model.fields import Field
from tourney.model.ruleset import Ruleset
from tourney.model.tables import Table
from tourney.model.values import Range, Value, show
from tourney.syntax.yaml.quoting import quote


def with_range_hints(rules: Ruleset) -> Ruleset:
    """The rules, with a hint on each column whose range is there for the sake of a table."""
    tables = _tables_by_column(rules) if rules.tables else {}
    attributes = dict(rules.columns.attributes)
    for name, field in attributes.items():
        if field.range and (found := tables.get(field.key)):
            lower, higher = ("\n".join(_hint(rules, field, found, up)) for up in (False, True))
            attributes[name] = replace(field, if_lower=lower, if_higher=higher)
    return replace(rules, columns=replace(rules.columns, attributes=attributes))


def _tables_by_column(rules: Ruleset) -> dict[str, dict[str, Table]]:
    """For each name, the tables with numbered rows that it is used to look up."""
    exprs = [expr for rule in rules.every_rule() for expr in rule.expressions()]
    exprs += (counter.start for counter in rules.counters.values())
    found: dict[str, dict[str, Table]] = {}
    for part in (part for expr in exprs for part in expr.walk()):
        if isinstance(part, Lookup) and (table := rules.tables.get(part.table.name)):
            if table.axes[0].type.labels:
                continue
            for read in part.keys[0].walk():
                if isinstance(read, Read):
                    found.setdefault(read.name, {})[table.name] = table
    return found


def _hint(rules: Ruleset, field: Field, tables: dict[str, Table], up: bool) -> Iterator[str]:
    assert field.range is not None
    file = rules.place.file
    yield f"to allow it, save these lines as house.yaml, and use that in place of {file}:"
    yield "  tourney: 1"
    yield f"  extends: {file if file.replace('-', '').replace('.', '').isalnum() else quote(file)}"
    yield "  contestant:"
    yield f"    {field.key}: {{range: {_opened(field.range, up)}}}"
    yield "  tables:"
    for table in tables.values():
        yield from _widened_table(table, up)


def _widened_table(table: Table, up: bool) -> Iterator[str]:
    """The lines of `table`, with its highest row (if `up`) or its lowest left open-ended."""
    rows = [key for key in table.axes[0].keys if isinstance(key, Range)]
    ends = [row.high if up else row.low for row in rows]
    closed = [end for end in ends if end is not None]
    outermost = max if up else min
    last = outermost(closed) if len(closed) == len(ends) else None
    width = len(table.cells) // len(rows)
    yield f"    {table.name}:"
    if table.axes[1:]:
        yield f"      columns: [{', '.join(map(str, table.axes[1].keys))}]"
    for number, (row, end) in enumerate(zip(rows, ends, strict=True)):
        cells = ", ".join(map(_cell, table.cells[number * width : (number + 1) * width]))
        heading = _opened(row, up) if last is not None and end == last else row
        yield f"      {heading}: {f'[{cells}]' if table.axes[1:] else cells}"


def _cell(value: Value) -> str:
    plain = not isinstance(value, str) or value.isidentifier()
    return show(value) if plain else quote(str(value))


def _opened(bounds: Range, up: bool) -> Range:
    return Range(bounds.low, None) if up else Range(None, bounds.high)
