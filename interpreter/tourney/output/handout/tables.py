"""Tables and menus, as rows of text."""

from collections.abc import Collection, Iterable, Iterator, Sequence

from tourney.model.expressions import Const, Expr, Lookup, Named, Read, Thrown
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule
from tourney.model.tables import Menu, Table
from tourney.model.values import Value
from tourney.output.handout.bout.steps import told
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.shapes import figure
from tourney.output.handout.parts import Item, heading
from tourney.output.words import spaced, titled
from tourney.spelling import series


def in_use(
    rules: Ruleset, taken: Collection[Rule], prose: Prose, written: Iterable[Item]
) -> Iterator[Item]:
    """Every menu, and every table but those that the options leave nobody to look up."""
    idle = _idle_tables(rules, taken, prose, " ".join(item.text for item in written))
    uses = [x for rule in rules.every_rule() if rule in taken for x in told(rule)]
    for name, table in rules.tables.items():
        if name not in idle:
            yield _table(table, _looked_up_by(table, uses, prose))
    yield from (menu_item(menu) for menu in rules.menus.values() if not menu.shipped)


def _idle_tables(rules: Ruleset, taken: Collection[Rule], prose: Prose, said: str) -> set[str]:
    idle = _looked_up(x for r in rules.every_rule() if r not in taken for x in r.expressions())
    in_force = list(_in_force(rules, taken))
    # Where an option picks the cell, the figure is filled in and no rule names the table.
    idle |= _looked_up(x for expr in in_force for x in expr.walk() if _is_picked(x))
    idle -= _looked_up(prose.fold(x) if any(map(_is_picked, x.walk())) else x for x in in_force)
    return idle - {name for name in _looked_up(in_force) if titled(name) in said}


def _in_force(rules: Ruleset, taken: Collection[Rule]) -> Iterator[Expr]:
    for rule in taken:
        yield from rule.expressions()
    yield from (wish.of for wish in rules.winner)
    yield from (each.need for each in rules.requirements)
    for counter in rules.counters.values():
        yield from filter(None, (counter.start, counter.least, counter.most))


def _is_picked(expr: Expr) -> bool:
    """Whether it is a cell that an option chooses."""
    keys = (part for key in expr.keys for part in key.walk()) if isinstance(expr, Lookup) else ()
    return any(isinstance(key, Const) and key.option for key in keys)


def _looked_up(expressions: Iterable[Expr]) -> set[str]:
    parts = (part for expr in expressions for part in expr.walk())
    return {part.table.name for part in parts if isinstance(part, Lookup)}


def _looked_up_by(table: Table, uses: Iterable[Expr], prose: Prose) -> str:
    """A heading for its rows, such as "Strength or Dexterity"."""
    parts = (part for expr in uses for part in expr.walk())
    keys = [x.keys[0] for x in parts if isinstance(x, Lookup) and x.table.name == table.name]
    names = dict.fromkeys(_key_name(key, prose) for key in keys if not isinstance(key, Const))
    return series(names, "or") if 0 < len(names) <= 2 and all(names) else "For"


def _key_name(key: Expr, prose: Prose) -> str:
    if isinstance(key, Read | Named):
        return prose.called(key.name)
    return "Roll" if any(isinstance(part, Thrown) for part in key.walk()) else ""


def _table(table: Table, looked_up_by: str) -> Item:
    keys = [list(map(figure, axis.keys)) for axis in table.axes]
    width = len(table.cells) // len(keys[0])
    cells = _signed(table.cells)
    for column in range(width if table.mixed else 0):
        cells[column::width] = _signed(table.cells[column::width])
    cells = [cell or "–" for cell in cells]
    rows = [("", *keys[1]) if keys[1:] else (looked_up_by, titled(table.name))]
    rows += [(key, *cells[row * width : (row + 1) * width]) for row, key in enumerate(keys[0])]
    return Item(table.name, heading(table.name, table.about), "", rows=tuple(rows))


def menu_item(menu: Menu) -> Item:
    columns = [("", [spaced(entry.label) for entry in menu.entries])]
    columns += [("also called", [", ".join(entry.also) for entry in menu.entries])]
    for name, data in menu.data.items():
        # An entry that does not give its `copies` has one, where any other figure would be 0.
        cells = [entry.copies for entry in menu.entries] if name == "copies" else data.cells
        columns.append((spaced(name), _signed(cells)))
    columns += [("about", [entry.about for entry in menu.entries])]
    rows = zip(*((title, *cells) for title, cells in columns if any(cells)), strict=True)
    return Item(menu.name, titled(menu.name), "", rows=tuple(rows))


def _signed(values: Sequence[Value]) -> list[str]:
    """Numbers that go below zero are modifiers, and players expect a sign on those."""
    cells = list(map(figure, values))
    if not any(cell.startswith("−") for cell in cells):
        return cells
    return [f"+{cell}" if cell.isdigit() and cell != "0" else cell for cell in cells]
