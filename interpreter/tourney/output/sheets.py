"""What was read from a roster for each entrant, and what took a default."""

from collections.abc import Iterator, Mapping, Sequence

from tourney.model.entrants import Columns, Entrant, unknown_figures
from tourney.model.orders import ORDERS, told
from tourney.model.values import Value, show
from tourney.output.document import Block, Paragraph, Section, note
from tourney.output.introductions import named
from tourney.output.words import spaced, titled
from tourney.spelling import series

_MOST = 100


def as_read(entrants: Sequence[Entrant], columns: Columns, shared: bool = False) -> Iterator[Block]:
    """On a `shared` screen, tactics and orders are left out, since they give choices away."""
    if entrants:
        yield Section("Read from the roster", list(_lines(entrants, columns, shared)))


def _lines(entrants: Sequence[Entrant], columns: Columns, shared: bool) -> Iterator[Block]:
    sheets = [_sheet(entrant, columns, shared) for entrant in entrants]
    first = sheets[0][1]
    common = {n: v for n, v in first.items() if all(usual.get(n) == v for _, usual in sheets)}
    for entrant, (given, usual) in zip(entrants[:_MOST], sheets, strict=False):
        whose = f"played by {entrant.player}" if entrant.player else "no player"
        yield named(entrant.name, ", ".join(filter(None, (whose, _listed(given)))))
        if own := {name: value for name, value in usual.items() if name not in common}:
            yield note(f"By default: {_listed(own)}", 2)
        for column, why in unknown_figures(entrant).items():
            yield note(f"{titled(column)} is not known: {why.reason}.", 2)
    if len(entrants) > _MOST:
        yield Paragraph(f"… and {len(entrants) - _MOST:,} more", 1)
    if common:
        yield Paragraph(f"By default, for everyone: {_listed(common)}.", 1)
    yield from _about_columns(entrants, columns)


def _about_columns(entrants: Sequence[Entrant], columns: Columns) -> Iterator[Block]:
    """Which columns nobody has, and what the rules say of the others."""
    fields = columns.attributes.values()
    present = {name for entrant in entrants for name in (*entrant.attributes, *entrant.unknown)}
    if absent := [spaced(field.name) for field in fields if field.name not in present]:
        yield Paragraph(f"Not given for anyone: {series(absent)}.", 1)
    filled = {name for e in entrants for name, value in e.attributes.items() if value != ""}
    for field in (field for field in fields if field.about and field.name in filled):
        yield note(f"{titled(field.name)}: {field.about.strip().rstrip('.')}.", 1)


def _sheet(
    entrant: Entrant, columns: Columns, shared: bool
) -> tuple[dict[str, Value], dict[str, Value]]:
    """The values that were given, and those that were not."""
    values = {"team": entrant.team} if entrant.team else dict[str, Value]()
    values |= {**entrant.attributes, **entrant.counters}
    if len(columns.tactic.labels) > 1 and not shared:
        values["tactic"] = spaced(entrant.tactic)
    if entrant.orders:
        values[ORDERS] = "given" if shared else (told(entrant.orders),)
    given = {name: value for name, value in values.items() if name not in entrant.defaults}
    return given, {name: value for name, value in values.items() if name not in given}


def _listed(values: Mapping[str, Value]) -> str:
    return ", ".join(f"{spaced(name)} {_shown(value)}" for name, value in values.items())


def _shown(value: Value) -> str:
    return f"({show(value) or 'none'})" if isinstance(value, tuple) or value == "" else show(value)
