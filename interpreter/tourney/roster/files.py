"""Roster files, in any of their formats, as entrants."""

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from tourney import limits
from tourney.model.entrants import Columns, Entrant, check_count
from tourney.model.orders import ORDERS, TARGET, targets, told
from tourney.problems import Place, Problem, TourneyError, error, warning
from tourney.roster.characters.formats import is_format, own_format
from tourney.roster.characters.reading import Listed
from tourney.roster.grid import Row, grid_records
from tourney.roster.headings import Headings
from tourney.roster.joining import joined
from tourney.roster.picking import file_and_names, picked
from tourney.roster.records import Record, UnreadCell, from_record, tidy, without_repeated_hints
from tourney.roster.unread_cells import problems_of
from tourney.spelling import fold, suggest
from tourney.syntax.yaml.reader import file_bytes

Files = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]
"""One file, or several."""


@dataclass(frozen=True)
class Roster:
    entrants: tuple[Entrant, ...]
    warnings: tuple[Problem, ...]


def file_names(paths: Files | None) -> list[str]:
    listed = [paths] if isinstance(paths, str | os.PathLike) else paths or ()
    return [os.fspath(path) for path in listed]


def read_roster(paths: Files, columns: Columns, typed: Sequence[str] = ()) -> Roster:
    """The entrants of all the files, in order. Raises a TourneyError with every fault in them.

    With contestants `typed` on a command line, only their character files' figures are read.
    """
    from tourney.roster.contents import contents

    asked = [file_and_names(path) for path in dict.fromkeys(file_names(paths))]
    problems: list[Problem] = []
    formats, rosters = [], []
    for file, names in asked:
        try:
            data = file_bytes(Path(file), file, limits.ROSTER_BYTES)
            if is_format(data, file):
                formats.append(own_format(data, file))
            else:
                rosters.append((data, file, names))
        except TourneyError as refusal:
            problems += refusal.problems
    if formats and len(formats) == len(asked):
        message = "this describes a kind of character file, and holds no entrants"
        hint = "add the file with another --roster"
        page_hint = "open it from the roster's own menu"
        raise error("bad-roster", message, Place(asked[0][0]), hint, page_hint=page_hint)
    if any(problem.code == "bad-format" for problem in problems):
        raise TourneyError(*problems)
    listed: list[Listed] = []
    for data, file, names in rosters:
        try:
            found, faults = contents(data, file, columns, formats)
            listed += picked(found, names, file) if names else found
            problems += faults
        except TourneyError as refusal:
            problems += refusal.problems
        check_count(len(listed), file)
    return _roster(listed, problems, [file for file, _ in asked], columns, typed)


def roster_of(data: bytes, file: str, columns: Columns) -> Roster:
    from tourney.roster.contents import contents

    return _roster(*contents(data, file, columns), [file], columns)


def roster_in(rows: Sequence[Row], file: str, columns: Columns) -> Roster:
    records, problems = grid_records(rows, file, headings := Headings(columns))
    problems += [*headings.problems, *headings.warnings()]
    return _roster([(record, None) for record in records], problems, [file], columns)


def _roster(
    listed: list[Listed],
    problems: list[Problem],
    files: list[str],
    columns: Columns,
    typed: Sequence[str] = (),
) -> Roster:
    records, gaps = joined(listed, columns, typed)
    entrants, faults = _entrants(records, columns)
    from_characters = {character.place for _, character in listed if character}
    faults = [_with_way_out(p) if p.place in from_characters else p for p in faults]
    order = {file: number for number, file in enumerate(files)}
    problems = sorted(
        [*problems, *gaps, *faults],
        key=lambda p: (order.get(p.place.file, 0), p.place.line, p.place.column),
    )
    if errors := [problem for problem in problems if problem.severity == "error"]:
        raise TourneyError(*without_repeated_hints(errors))
    return Roster(tuple(entrants), tuple(problems))


def _with_way_out(problem: Problem) -> Problem:
    """Advice for a fault in a character file, which the GM cannot be expected to edit."""
    option = f'--roster "{problem.place.file}:'
    if problem.code in ("duplicate-name", "missing-name"):
        hint = f'pick and name those you want: {option}#1 as Alys, #2"'
        return replace(problem, hint=hint, page_hint="")
    hint = "give another value in a spreadsheet's row of the same name, "
    hint += f'or take only some: {option}NAME, NAME"'
    return replace(
        problem, hint=f"{problem.hint}\n{hint}".lstrip(), page_hint=problem.hint_for_page()
    )


def _entrants(records: Sequence[Record], columns: Columns) -> tuple[list[Entrant], list[Problem]]:
    entrants: list[Entrant] = []
    problems: list[Problem] = []
    unread: list[UnreadCell] = []
    seen: dict[str, Record] = {}
    for record in records:
        cell = record.cells.get("name")
        name = tidy(cell.text) if cell else ""
        if cell is None or not (name or cell.fault):
            message = f"the entrant in {record.where} has no name"
            hint = "give it one under 'name', or delete it"
            problems.append(Problem("missing-name", message, record.place, hint))
        elif (first := seen.setdefault(fold(name), record)) is not record:
            message = f"'{name}' is entered twice, in {_both(first, record)}"
            hint = "delete one of them, or give them names that tell them apart"
            problems.append(Problem("duplicate-name", message, cell.place, hint))
        entrant, faults, cells = from_record(name, record, columns)
        entrants.append(entrant)
        problems += faults
        unread += cells
    problems += problems_of(unread, records, columns)
    return entrants, [*problems, *_strangers(entrants, records)]


def _strangers(entrants: Sequence[Entrant], records: Sequence[Record]) -> Iterator[Problem]:
    """Warns of each order that was read as the name of a target, but names no entrant."""
    names = [entrant.name for entrant in entrants]
    for entrant, record in zip(entrants, records, strict=True):
        for order in dict.fromkeys(o for o in entrant.orders if o.startswith(TARGET)):
            if not any(targets(order, name) for name in names):
                message = (
                    f"the order '{told([order])}' is no choice, and names nobody on the roster"
                )
                hint = suggest(told([order]), names)
                yield warning(
                    "bad-value", f"{message} ({entrant.name})", record.cells[ORDERS].place, hint
                )


def _both(first: Record, second: Record) -> str:
    if first.place.file == second.place.file:
        return f"{first.where} and {second.where}"
    return f"{first.where} of {first.place.file} and {second.where} of {second.place.file}"
