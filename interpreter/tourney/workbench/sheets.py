"""A roster as it stands in the workbench: rows of text, as in a spreadsheet."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, NamedTuple

from tourney import limits
from tourney.api.entrants import listed_in
from tourney.api.festivals import Festival
from tourney.api.rules import Rules
from tourney.engine.referee.contest import eligible
from tourney.engine.referee.festivals import begun
from tourney.engine.referee.field import Refusal
from tourney.model.entrants import Columns, Entrant
from tourney.model.fields import Field
from tourney.model.orders import ORDERS
from tourney.model.values import Kind, show
from tourney.output.data.sheets import csv_text
from tourney.output.starters import allowed
from tourney.output.words import spaced, titled
from tourney.problems import Place, Problem, TourneyError, warning
from tourney.roster.delimited import delimiter_of, sheet_text
from tourney.roster.files import Roster, roster_in
from tourney.roster.grid import Row, filled_rows, header_of
from tourney.roster.headings import Headings
from tourney.roster.records import Cell, tidy
from tourney.spelling import counted, series
from tourney.syntax.yaml.reader import check_size
from tourney.workbench import folder

SUFFIXES = (".csv", ".tsv", ".txt")
_NO_COLUMNS = Columns({}, Field("tactic", Kind.LABEL, "", Place("")))
Cells = Sequence[Sequence[str]]


class Sheet(NamedTuple):
    name: str
    cells: Cells

    def rows(self) -> list[Row]:
        """A problem's line and column are those of its cell."""

        def row(number: int, texts: Sequence[str]) -> Row:
            cells = {
                at: Cell(text, Place(self.name, number, at + 1), in_grid=True)
                for at, text in enumerate(texts)
                if tidy(text)
            }
            return Row(number, cells)

        return filled_rows(row(number, texts) for number, texts in enumerate(self.cells, 1))

    def head(self, columns: Columns) -> int:
        """Which row has the headings, counted from 0."""
        header = header_of(self.rows(), Headings(columns))
        return header.number - 1 if header else 0

    def read(self, columns: Columns) -> Roster:
        head, headings = self.head(columns), Headings(columns)
        rows = [row for row in self.rows() if row.number > head]
        if len(rows) < 2:
            return Roster((), ())
        # An empty column that these rules do not know is dropped, so that it gets no warning.
        used = {at for row in rows[1:] for at in row.cells}
        kept = {at: c for at, c in rows[0].cells.items() if at in used or headings.column(c.text)}
        return roster_in([rows[0]._replace(cells=kept), *rows[1:]], self.name, columns)

    def entrants(self, rules: Rules) -> Sequence[Entrant] | None:
        return listed_in([self.name], self.read(rules._columns).entrants) or None

    def examined(self, rules: Rules, fill: int | None) -> tuple[str, list[Problem], list[str]]:
        """How many would take part, what would keep any from it, and the names on the sheet."""
        roster, place, refused = self.read(rules._columns), Place(self.name), list[Refusal]()
        problems, names = list(roster.warnings), [entrant.name for entrant in roster.entrants]
        try:
            field = rules._field(roster.entrants or None, fill, 0)
            if isinstance(rules, Festival):
                begun(rules._festival, field, 0)
            else:
                refused = eligible(rules._ruleset, field, place)[1]
        except TourneyError as refusal:
            return (
                f"{counted(len(names), 'entrant')} so far.",
                [*problems, *refusal.problems],
                names,
            )
        problems += (warning("ineligible", f"{r.name} {series(r.reasons)}", place) for r in refused)
        made_up = f", {len(field) - len(names):,} of them made up" if names else ", all made up"
        told = f"{counted(len(field) - len(refused), 'entrant')} will take part"
        if len(field) > len(names):
            told += made_up
        return f"{told}.", problems, names

    def layout(self, rules: Rules) -> dict[str, Any]:
        """The sheet's own columns in their order, then the rules' others, which have no `at`."""
        columns, headings = rules._columns, Headings(rules._columns)
        head, known, shown = self.head(columns), _known(rules), []
        body = self.cells[head + 1 :]
        for at in range(max(map(len, self.cells[head:]), default=0)):
            heading = "".join(self.cells[head][at : at + 1])
            name = headings.column(heading) or headings.setting(heading) or ""
            if name in known:
                shown.append(known.pop(name) | {"at": at, "heading": heading})
            elif name or any(tidy(text) for row in body for text in row[at : at + 1]):
                about = "" if name else "These rules do not use it"
                shown.append(
                    {"name": heading, "title": heading or "No heading", "about": about}
                    | {"at": at, "heading": heading}
                )
        return {"head": head, "columns": [*shown, *known.values()]}

    def save(self, version: str) -> dict[str, str]:
        """With the separator that the file has now, and a byte-order mark for Excel."""
        path, lines = folder.located(self.name, SUFFIXES), list[str]()
        with suppress(TourneyError):
            lines = sheet_text(folder.read(path, limits.ROSTER_BYTES)[0], self.name)[0].splitlines()
        delimiter, width = (
            delimiter_of(lines, self.name, Headings(_NO_COLUMNS)),
            max(map(len, self.cells), default=0),
        )
        text = csv_text(([*row, *[""] * (width - len(row))] for row in self.cells), str, delimiter)
        check_size(data := text.encode("utf-8-sig"), self.name, limits.ROSTER_BYTES)
        return folder.write(path, data, version)


def _known(rules: Rules) -> dict[str, dict[str, Any]]:
    columns = rules._columns
    contests = (
        [c.rules for c in rules._festival.contests]
        if isinstance(rules, Festival)
        else [rules._ruleset]
    )
    plain = {"name": "", "player": "Leave it empty for your own entrants"}
    plain |= {"team": "Leave it empty to have teams made"} if any(r.teams for r in contests) else {}
    known = {
        name: {"name": name, "title": titled(name), "about": about} for name, about in plain.items()
    }
    known |= {field.name: control_for(field) for field in settings(columns)}
    if columns.takes_orders:
        known[ORDERS] = {"name": ORDERS, "title": "Orders", "about": "Their first choices, in turn"}
    return known


def settings(columns: Columns) -> list[Field]:
    """The columns that bear on how an entrant does."""
    fields = list(columns.attributes.values())
    return [*fields, columns.tactic] if columns.decisions else fields


def control_for(field: Field) -> dict[str, Any]:
    choices = ("yes", "no") if field.kind is Kind.YES_NO else field.labels
    return {
        "name": field.name,
        "title": titled(field.name),
        "about": " ".join(field.about.split()) or ("" if choices else allowed(field)),
        "default": "" if field.optional else spaced(show(field.default)),
        "choices": () if field.kind is Kind.LIST else choices,
        "number": field.kind is Kind.NUMBER,
    }
