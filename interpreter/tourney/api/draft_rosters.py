"""A roster as it stands in an editor, where it is always text."""

from pathlib import Path
from typing import NamedTuple

from tourney import limits
from tourney.api import folder
from tourney.api.drafts import Draft, Opened
from tourney.api.rules import Rules
from tourney.engine.referee.field import admit
from tourney.model.entrants import Columns
from tourney.output import starters
from tourney.output.data.sheets import csv_text
from tourney.output.words import counted
from tourney.play.locating import sentences
from tourney.problems import Place, Problem, TourneyError, warning
from tourney.roster.contents import NESTED, is_workbook
from tourney.roster.delimited import first_accented, guessed_accents, sheet_text
from tourney.roster.files import Roster, roster_of
from tourney.roster.headings import Headings
from tourney.roster.workbook import workbook_rows
from tourney.spelling import series
from tourney.syntax.yaml.reader import check_size, decode


class DraftRoster(NamedTuple):
    name: str
    text: str

    def read(self, rules: Rules) -> Roster:
        if not self.text.strip():
            return Roster((), ())
        check_size(data := self.text.encode(), self.name, limits.ROSTER_BYTES)
        return roster_of(data, self.name, rules._ruleset.columns)

    def examined(self, rules: Rules) -> tuple[str, list[Problem]]:
        """How many may take part, and the warnings."""
        roster = self.read(rules)
        fit, refused = admit(rules._ruleset, roster.entrants)
        told = (f"{refusal.name} {series(refusal.reasons)}" for refusal in refused)
        problems = [*roster.warnings, *(warning("ineligible", m, Place(self.name)) for m in told)]
        return f"{counted(len(fit), 'entrant')} may take part." if roster.entrants else "", problems

    def save(self, version: str) -> dict[str, str]:
        # Excel reads UTF-8 only after a byte-order mark.
        data = self.text.encode("utf-8" if self.name.lower().endswith(NESTED) else "utf-8-sig")
        return folder.write(folder.located(self.name, folder.ROSTERS), data, version)


def new_roster(rules: Rules) -> Opened:
    return Opened("roster.csv", starters.roster(rules._ruleset))


def open_roster(name: str, data: bytes, draft: Draft) -> Opened:
    """From the folder, unless its `data` is given. A workbook is copied as CSV."""
    version = ""
    check_size(data, name, limits.ROSTER_BYTES)
    if not data:
        path = folder.located(name, (*folder.ROSTERS, ".xlsx"))
        data, version = folder.read(path, limits.ROSTER_BYTES)
    if is_workbook(data, name):
        return _as_csv(data, name, draft.rules._ruleset.columns)
    if name.lower().endswith(NESTED):
        return Opened(name, decode(data, name).text, version)
    text, guessed = sheet_text(data, name)
    doubt = guessed_accents(first_accented(text), Place(name)) if guessed else None
    return Opened(name, text, version, notice=sentences(doubt.message, doubt.hint) if doubt else "")


def _as_csv(data: bytes, name: str, columns: Columns) -> Opened:
    rows, warnings = workbook_rows(data, name, Headings(columns))
    try:
        roster_of(data, name, columns)
    except TourneyError as refusal:
        # A number that was turned into a date, say, would pass for text in the editor.
        spoilt = {cell.place for row in rows for cell in row.cells.values() if cell.fault}
        if any(problem.place in spoilt for problem in refusal.problems):
            raise
    width = max((max(row.cells) + 1 for row in rows), default=0)
    cells = ([row.cells[n].text if n in row.cells else "" for n in range(width)] for row in rows)
    text = csv_text(cells, printable=str)
    notice = "; ".join([f"This is a copy of {name}, as CSV", *(w.message for w in warnings)])
    copy = Path(name).with_suffix(".csv").as_posix()
    return Opened(copy, text, notice=f"{notice}.")
