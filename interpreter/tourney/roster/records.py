"""One entrant as it was typed, in whatever format, and the entrant that it stands for."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple
from unicodedata import normalize

from tourney.model.entrants import (
    UNKNOWN,
    Columns,
    Entrant,
    UnknownFigure,
    with_defaults,
    with_unknown,
)
from tourney.model.fields import Field
from tourney.model.orders import ORDERS, read_orders
from tourney.model.values import Kind, Value
from tourney.problems import Place, Problem, TourneyError, error, warning
from tourney.roster.characters.notes import with_note_read
from tourney.roster.characters.queries import NotKnown
from tourney.spelling import closest, fold, one_slip

# As `fold` spells them: a run of hyphens becomes one underscore.
_NOTHING = ("_", "–", "—", "−", "n/a", "n.a.")
_NO_PLAYER = ("dm", "gm", "npc", "none", "nobody", "dungeon_master", "game_master", "gamemaster")
_NEVER_A_DASH = (Kind.NUMBER, Kind.DICE, Kind.LABEL)


@dataclass(frozen=True, slots=True)
class Cell:
    text: str
    place: Place
    where: str = ""
    """`row 3, column B`, in a format that has rows and columns."""
    fault: tuple[str, str] | None = None
    """A message and a hint, if it holds no value. They are reported only if the cell is read."""
    is_list: bool = False
    heading: str = ""
    """As it was typed, since a note in it may bear on the figure."""
    unknown: str = ""
    """Why a character file gives no value here."""
    in_grid: bool = False
    """Whether it is in the workbench's grid, which shows for itself where a problem is."""


class Record(NamedTuple):
    cells: Mapping[str, Cell]
    """By the column's real name."""
    place: Place
    where: str
    """`row 3` or `line 3`."""


class UnreadCell(NamedTuple):
    """One that gives no value to a counter, an optional column or orders. It may be a note."""

    column: str
    cell: Cell
    problems: Sequence[Problem]


def tidy(text: str) -> str:
    """One line with single spaces, less the invisible marks that copying leaves behind."""
    # Names seed the dice, so an accented letter must be encoded the same way in every file.
    return " ".join(normalize("NFC", text).replace("\u200b", "").replace("\ufeff", "").split())


def from_record(
    name: str, record: Record, columns: Columns
) -> tuple[Entrant, list[Problem], list[UnreadCell]]:
    """The entrant in a roster's row, what is wrong with it, and the cells that may be notes."""
    unknown = unknown_in(record.cells, columns)
    entrant = with_unknown(with_defaults(name, columns), unknown)
    cells = {
        column: cell
        for column, cell in record.cells.items()
        if column not in unknown and not is_blank(column, cell, columns)
    }
    problems = list(misspelt_items(name, cells, columns))
    optional = [field.name for field in columns.attributes.values() if field.optional]
    if columns.takes_orders:
        optional.append(ORDERS)
    unread = []
    for column in [column for column in (*optional, *columns.counters) if column in cells]:
        cell = cells.pop(column)
        try:
            entrant = filled_in(entrant, {column: cell}, columns)
        except TourneyError as refusal:
            unread.append(UnreadCell(column, cell, refusal.problems))
    try:
        return filled_in(entrant, cells, columns), problems, unread
    except TourneyError as refusal:
        return entrant, [*problems, *refusal.problems], unread


def unknown_in(cells: Mapping[str, Cell], columns: Columns) -> dict[str, UnknownFigure]:
    """What a character file leaves unknown, and each `?` that stands where no text could."""
    found = {}
    for column, cell in cells.items():
        field = columns.attributes.get(column) or columns.counters.get(column)
        if cell.unknown:
            found[column] = UnknownFigure(cell.unknown, cell.place)
        elif field and cell.text.strip() == UNKNOWN and not _may_hold_any_text(field):
            found[column] = UnknownFigure(
                f"the roster has {UNKNOWN} for it", cell.place, in_cell=True
            )
    return found


def _may_hold_any_text(field: Field) -> bool:
    return field.kind in (Kind.TEXT, Kind.LIST) or UNKNOWN in field.labels


def says_nothing(cell: Cell) -> bool:
    return not cell.fault and fold(tidy(cell.text)).strip("()[]") in ("", *_NOTHING)


def without_repeated_hints(problems: Iterable[Problem]) -> Iterator[Problem]:
    """A hint that runs to several lines is given only the first time."""
    seen: set[str] = set()
    for problem in problems:
        repeated = problem.hint in seen and problem.hint.count("\n") > 2
        yield replace(problem, hint="") if repeated else problem
        seen.add(problem.hint)


def names_no_player(text: str) -> bool:
    word = fold(tidy(text)).strip("()[]")
    return all(part.strip("_") in _NO_PLAYER for part in re.split("[/(]", word)) or word in _NOTHING


def is_blank(column: str, cell: Cell, columns: Columns) -> bool:
    """Whether the cell only says that there is nothing to put in it."""
    word, field = fold(tidy(cell.text)).strip("()[]"), _field(column, columns)
    if column == "player":
        return names_no_player(cell.text)
    if word not in _NOTHING:
        return False
    if field is None:
        return column in ("team", ORDERS)
    # In a yes/no column a dash may well mean no, and a text column may hold anything.
    return field.kind in _NEVER_A_DASH and word not in map(fold, field.labels)


def misspelt_items(name: str, cells: Mapping[str, Cell], columns: Columns) -> Iterator[Problem]:
    """A list may hold things that the rules never mention, but a near miss is likely a slip."""
    for column, cell in cells.items():
        field = columns.attributes.get(column)
        if not field or field.kind is not Kind.LIST:
            continue
        items = field.items(cell.text)
        lacking = tuple(label for label in field.labels if label not in items)
        for item in (item for item in items if item not in field.labels):
            if meant := _near(item, lacking):
                message = f"the rules know no '{item}' under {column}, so it counts for nothing"
                message += _whose(name, cell)
                yield warning("bad-value", message, cell.place, f"did you mean '{meant}'?")


@lru_cache(maxsize=1024)
def _near(item: str, labels: tuple[str, ...]) -> str | None:
    slips = (label for label in labels if len(label) > 3 and one_slip(fold(item), fold(label)))
    # With a lower likeness, 'half plate' would count as a misspelling of 'full plate'.
    return next(slips, None) or closest(item, labels, likeness=0.82)


def _whose(name: str, cell: Cell) -> str:
    """The end of a message about a cell: ` (Alys, row 3, column B)`."""
    parts = [part for part in (name, cell.where) if part]
    return f" ({', '.join(parts)})" if parts and not cell.in_grid else ""


def _values(name: str, cells: Mapping[str, Cell], columns: Columns) -> dict[str, Value]:
    """Raises a TourneyError with every faulty cell."""
    values: dict[str, Value] = {}
    problems: list[Problem] = []
    for column, cell in cells.items():
        try:
            values[column] = _value(column, cell, columns)
        except TourneyError as refusal:
            whose = _whose(name, cell)
            problems += (replace(p, message=p.message + whose) for p in refusal.problems)
    if problems:
        raise TourneyError(*problems)
    return values


def _attributes(
    values: Mapping[str, Value], emptied: Collection[str], columns: Columns
) -> dict[str, Value]:
    """The columns among `values`, in the rules' order, less optional ones that were emptied."""
    return {
        name: values[name]
        for name, field in columns.attributes.items()
        if name in values and not (field.optional and name in emptied)
    }


def filled_in(entrant: Entrant, cells: Mapping[str, Cell], columns: Columns) -> Entrant:
    """`entrant` with the values in `cells`. Raises a TourneyError with every faulty cell."""
    cells = {name: c for name, c in cells.items() if tidy(c.text) or name not in columns.counters}
    values = _values(entrant.name, cells, columns)
    given = {column for column, cell in cells.items() if cell.is_list or tidy(cell.text)}
    orders = values.get(ORDERS)
    return Entrant(
        entrant.name,
        _attributes({**entrant.attributes, **values}, cells.keys() - given, columns),
        str(values.get("tactic", entrant.tactic)),
        str(values.get("player", entrant.player)),
        str(values.get("team", entrant.team)),
        {column: value for column, value in entrant.defaults.items() if column not in given},
        {**entrant.counters, **{name: values[name] for name in columns.counters if name in values}},
        orders if columns.takes_orders and isinstance(orders, tuple) else entrant.orders,
        unknown={column: why for column, why in entrant.unknown.items() if column not in values},
    )


def _field(column: str, columns: Columns) -> Field | None:
    field = columns.tactic if column == "tactic" else columns.attributes.get(column)
    return field or columns.counters.get(column)


def _value(column: str, cell: Cell, columns: Columns) -> Value:
    field = _field(column, columns)
    if cell.fault:
        raise error("bad-value", f"{column} {cell.fault[0]}", cell.place, cell.fault[1])
    if column == ORDERS and not field:
        lines = "\n".join(map(tidy, cell.text.splitlines()))
        return read_orders(lines, columns.decisions, cell.place)
    if field and field.kind is Kind.LIST and (cell.is_list or tidy(cell.text)):
        return field.read("\n".join(map(tidy, cell.text.splitlines())), cell.place)
    if cell.is_list:
        hint = "write one value, with no brackets or dashes"
        raise error("bad-value", f"{column} must be one value, not a list", cell.place, hint)
    text = tidy(cell.text)
    if field and field.kind is Kind.NUMBER and column in columns.counters and fold(text) == "none":
        text = "0"
    if field and field.kind is Kind.NUMBER and column in columns.attributes:
        try:
            text = with_note_read(text, cell.heading, column, columns)
        except NotKnown as reason:
            under = f" under '{tidy(cell.heading)}'" if cell.heading else ""
            message = f"{column} is '{text}'{under}, and {reason}"
            hint = f"write the figure alone, with no note in brackets\n{field.about}".strip()
            raise error("bad-value", message, cell.place, hint) from None
    if field:
        return field.read(text, cell.place) if text else field.default
    return text
