"""Problems in the workbench's words, for somebody who has no command line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tourney.model.fields import Field
from tourney.model.values import Kind, Range
from tourney.output.data.problems import problem_data
from tourney.output.problems import MOST
from tourney.problems import Place, Problem

_FOR_A_TERMINAL = re.compile(
    r"(?<![\w-])--[a-z]|tourney (simulate|compare|odds|new|serve|run)|docs/|save these lines"
)
_INSTEAD = {
    "too-few": "add entrants to the roster, or raise 'Fill up to'",
    "bad-teams": "change the number of entrants or their teams, or raise 'Fill up to'",
    "bad-value": "to allow it, change this column under 'contestant' in the rule file",
    "bad-roster": "open it from the roster's own menu",
    "unknown-format": "type the figures into the grid",
    "unreadable-file": "move the file into the folder",
    "endless": "give it a way to end",
    "too-many-states": "the odds and the full comparison still work, by trial bouts",
    "unsolvable": "write each way of playing as a tactic, and the full comparison tries them out",
}


def problems_data(problems: Sequence[Problem]) -> dict[str, Any]:
    """As in JSON output, except that line 0 stands for the whole file."""
    listed = [problem_data(_reworded(p)) | {"line": p.place.line} for p in problems[:MOST]]
    return {"problems": listed, "failed": any(p.severity == "error" for p in problems)}


def _reworded(problem: Problem) -> Problem:
    lines = problem.hint.split("\n")
    if (
        at := next((n for n, line in enumerate(lines) if _FOR_A_TERMINAL.search(line)), None)
    ) is not None:
        lines[at:] = [_INSTEAD.get(problem.code, "")]
    flag = problem.place.file.startswith("--") or problem.place.file in ("command line", "entrants")
    # The grid shows which row it is.
    message = re.sub(r" \([^()]*\brow \d+\)$", "", problem.message)
    message = re.sub(r"(too many|\d) states\b", r"\1 situations", message)
    place = Place("") if flag else problem.place
    hint = re.sub(r"\bat (\S+?):(\d+)(?::\d+)?", r"at line \2 of \1", "\n".join(lines).strip())
    return replace(problem, message=message, hint=hint, place=place)


def whole_number(what: str, text: str, most: int) -> int | None:
    """What is typed in a box that may be left empty."""
    number = Field(what, Kind.NUMBER, 0, place := Place(""), range=Range(0, most), whole=True)
    return int(str(number.read(text, place))) if text.strip() else None
