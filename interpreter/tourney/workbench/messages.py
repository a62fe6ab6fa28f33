"""Problems as the workbench's page shows them, to somebody who has no command line."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from tourney.model.fields import Field
from tourney.model.values import Kind, Range
from tourney.output.data.problems import problem_data
from tourney.output.problems import MOST
from tourney.problems import Place, Problem


def problems_data(problems: Sequence[Problem]) -> dict[str, Any]:
    listed = [_data(problem) for problem in problems[:MOST]]
    return {"problems": listed, "failed": any(p.severity == "error" for p in problems)}


def _data(problem: Problem) -> dict[str, Any]:
    """As in JSON output, but line 0 stands for the whole file, and it may say where a `rule` is."""
    data = problem_data(_for_page(problem)) | {"line": problem.place.line}
    if rule := problem.rule_place:
        data["rule"] = {"file": rule.file, "line": rule.line, "column": rule.column}
    return data


def _for_page(problem: Problem) -> Problem:
    place = Place("") if _is_an_argument(problem.place) else problem.place
    return replace(problem, hint=problem.hint_for_page(), place=place)


def _is_an_argument(place: Place) -> bool:
    """Whether it is a flag or another argument, which the page does not have, and not a file."""
    return place.file.startswith("--") or place.file in ("command line", "entrants")


def whole_number(what: str, text: str, most: int) -> int | None:
    """The number in one of the page's boxes, or None if it is empty."""
    place = Place("")
    number = Field(what, Kind.NUMBER, 0, place, range=Range(0, most), whole=True)
    return int(str(number.read(text, place))) if text.strip() else None
