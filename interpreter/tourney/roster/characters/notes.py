"""A figure with a note, such as `16 (mail, shield)`, read as rules/characters/cells.yaml says."""

import re
from functools import lru_cache

from tourney.model.entrants import Columns
from tourney.roster.characters.formats import shipped_format
from tourney.roster.characters.queries import QueryRunner
from tourney.spelling import fold

_FIGURE = re.compile(r"\+?(\d{1,9})(?:[.,]0+)? ?(?:[(\[]([^()\[\]]+)[)\]])?")
_NOTE = re.compile(r"[(\[]([^()\[\]]+)[)\]]")


def with_note_read(text: str, heading: str, column: str, columns: Columns) -> str:
    """The text of a number's cell. Raises NotKnown if a note leaves the figure in doubt."""
    figure, above = _FIGURE.fullmatch(text), _NOTE.search(heading)
    if not figure or not (figure[2] or above):
        return text
    fields = columns.attributes
    spellings = tuple(map(fold, (column, *fields[column].also)))
    notes = figure[2] or "", above[1] if above else ""
    return _figure(int(figure[1]), *notes, spellings, tuple(map(fold, fields)))


@lru_cache(maxsize=1024)
def _figure(
    figure: int, note: str, heading: str, spellings: tuple[str, ...], columns: tuple[str, ...]
) -> str:
    described = shipped_format("cells")
    if described.contains and not described.contains.search(f"{note} {heading}"):
        return str(figure)
    for names, query in described.columns.items():
        if not set(names).isdisjoint(spellings):
            cell = {"figure": figure, "note": note, "heading": heading}
            return str(QueryRunner(cell, described.let, columns=list(columns)).answer(query))
    return str(figure)
