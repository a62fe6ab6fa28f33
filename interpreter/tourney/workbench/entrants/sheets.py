"""A roster as it stands in the workbench: rows of text, as in a spreadsheet."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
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
from tourney.output.words import spaced
from tourney.problems import Place, Problem, TourneyError, error, warning
from tourney.roster.delimited import delimiter_of, sheet_text
from tourney.roster.files import Roster, roster_in
from tourney.roster.grid import ROWS_TO_A_HEADER, Row, filled_rows, header_of
from tourney.roster.headings import Headings
from tourney.roster.records import Cell, tidy
from tourney.spelling import closest, counted, series
from tourney.syntax.yaml.reader import check_size
from tourney.workbench import folder
from tourney.workbench.titles import title_of

SUFFIXES = (".csv", ".tsv", ".txt")
LEFT_OUT = "Left out: "
"""Put before a heading, so that it means nothing to any rules."""
_NO_HEADING = "No heading"
_CELLS_TRIED = 20
_NO_COLUMNS = Columns({}, Field("tactic", Kind.LABEL, "", Place("")))
Cells = Sequence[Sequence[str]]


def filled(texts: Sequence[str]) -> list[str]:
    return [text for text in map(tidy, texts) if text]


def column_of(cells: Cells, at: int) -> list[str]:
    return [row[at] if at < len(row) else "" for row in cells]


class Sheet(NamedTuple):
    name: str
    cells: Cells

    def _row(self, at: int, texts: Sequence[str], head: int = 0) -> Row:
        """A problem's line and column are those of its cell. Its words count rows from the head."""
        cells = {
            column: Cell(text, Place(self.name, at + 1, column + 1), in_grid=True)
            for column, text in enumerate(texts)
            if tidy(text)
        }
        return Row(at - head, cells)

    def head(self, columns: Columns) -> int:
        """Which row has the headings, counted from 0."""
        rows = (self._row(at, texts) for at, texts in enumerate(self.cells))
        top = list(islice((row for row in rows if row.cells), ROWS_TO_A_HEADER))
        header = header_of(top, Headings(columns))
        return header.number if header else 0

    def headings(self, columns: Columns) -> list[str]:
        """One for each column, though it may be empty."""
        rows = self.cells[self.head(columns) :] or [[]]
        return [*rows[0], *[""] * (max(map(len, rows)) - len(rows[0]))]

    def counting(self, columns: Columns) -> dict[str, int]:
        """Where each of the rules' columns is read from, if several headings could mean it."""
        matched = Headings(columns).match(self._row(0, self.headings(columns)).cells.values())
        return {name: cells[0].place.column - 1 for name, cells in matched.items()}

    def read(self, columns: Columns) -> Roster:
        head, headings = self.head(columns), Headings(columns)
        numbered = islice(enumerate(self.cells), head + 1, None)
        body = filled_rows(self._row(at, texts, head) for at, texts in numbered)
        if not body:
            return Roster((), ())
        if "name" not in self.counting(columns):
            message, hint = "no column holds the entrants' names", "choose its heading, then Name"
            raise error("bad-roster", message, Place(self.name, head + 1, 1), hint)
        # A column that is left out, or is empty and unknown to these rules, gets no warning.
        used = {at for row in body for at in row.cells}
        texts = [
            (tidy(text) or _NO_HEADING)
            if headings.column(text) or (at in used and not text.startswith(LEFT_OUT))
            else ""
            for at, text in enumerate(self.headings(columns))
        ]
        kept = (
            row._replace(cells={n: c for n, c in row.cells.items() if texts[n]}) for row in body
        )
        return roster_in([self._row(head, texts, head), *filled_rows(kept)], self.name, columns)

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
        """The names, the sheet's other columns in order, then the rules' others, with no `at`.

        `meanings` has all that a column can be said to be. Each column has its `likely` ones.
        """
        columns, headings, known = rules._columns, Headings(rules._columns), _known(rules)
        head, counting, own = self.head(columns), self.counting(columns), self.headings(columns)
        texts = [filled(column_of(self.cells[head + 1 :], at)) for at in range(len(own))]
        meant = [headings.column(heading) or headings.setting(heading) or "" for heading in own]
        vacant = [name for name in known if name not in counting or not texts[counting[name]]]
        shown: list[dict[str, Any]] = []
        for at, (heading, name) in enumerate(zip(own, meant, strict=True)):
            counts = counting.get(name) == at
            if counts and name in known:
                # Beside a rival, only its own heading tells it apart.
                has_rival = meant.count(name) > 1
                column = known[name] | ({"title": _as_typed(heading)} if has_rival else {})
            elif name or texts[at]:
                column = _other_column(heading, name, counts)
            else:
                continue
            likely = [name] if name else _likely(heading, texts[at], vacant, columns)
            place = {"at": at, "heading": heading, "used": bool(texts[at]) or not counts}
            shown.append(column | place | {"likely": [each for each in likely if each in known]})
        shown += [column for name, column in known.items() if name not in counting]
        shown.sort(key=lambda column: column["name"] != "name" or column.get("unused", False))
        meanings = [{"name": name, "title": column["title"]} for name, column in known.items()]
        return {"head": head, "columns": shown, "meanings": meanings}

    def save(self, version: str) -> dict[str, str]:
        check_size(data := self.as_saved(), self.name, limits.ROSTER_BYTES)
        return folder.write(folder.located(self.name, SUFFIXES), data, version)

    def as_saved(self) -> bytes:
        """With the separator that the file has now, and a byte-order mark for Excel."""
        path, lines = folder.located(self.name, SUFFIXES), list[str]()
        with suppress(TourneyError):
            lines = sheet_text(folder.read(path, limits.ROSTER_BYTES)[0], self.name)[0].splitlines()
        delimiter, width = (
            delimiter_of(lines, self.name, Headings(_NO_COLUMNS)),
            max(map(len, self.cells), default=0),
        )
        text = csv_text(([*row, *[""] * (width - len(row))] for row in self.cells), str, delimiter)
        return text.encode("utf-8-sig")


def _as_typed(heading: str) -> str:
    """One in lower case is most likely a name from some rules, and is shown as they would."""
    text = tidy(heading.removeprefix(LEFT_OUT))
    return (title_of(text) if text.islower() else text) or _NO_HEADING


def _other_column(heading: str, name: str, counts: bool) -> dict[str, Any]:
    """One that has no control of its own. It `counts` if it is a counter that carries, say."""
    if heading.startswith(LEFT_OUT):
        about = "Left out"
    elif name:
        about = "" if counts else f"Another column for {title_of(name)}"
    else:
        about = "These rules do not use it"
    title = _as_typed(heading)
    return {"name": heading, "title": title, "about": about, "unused": not counts}


def _likely(
    heading: str, texts: Sequence[str], vacant: Sequence[str], columns: Columns
) -> list[str]:
    """What its heading is like; or else those of the `vacant` columns that its cells would suit."""
    headings, typed = Headings(columns), heading.removeprefix(LEFT_OUT)
    if like := headings.column(typed) or headings.slip_for(typed) or closest(typed, headings.names):
        return ["name", like] if "name" in vacant and like != "name" else [like]

    def suits(name: str) -> bool:
        field = columns.tactic if name == "tactic" else columns.attributes.get(name)
        if not field or field.kind in (Kind.TEXT, Kind.LIST):
            return name == "name" and not texts[0].isdecimal()
        try:
            for text in texts[:_CELLS_TRIED]:
                field.read(text, Place(""))
        except TourneyError:
            return False
        return True

    return list(filter(suits, vacant))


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
        name: {"name": name, "title": title_of(name), "about": about}
        for name, about in plain.items()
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
        "title": title_of(field.name),
        "about": " ".join(field.about.split()) or ("" if choices else allowed(field)),
        "default": "" if field.optional else spaced(show(field.default)),
        "choices": () if field.kind is Kind.LIST else choices,
        "number": field.kind is Kind.NUMBER,
    }
