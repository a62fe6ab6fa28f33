"""Problems as text: where, what, the line with a caret under the fault, and the likely fix."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from tourney.problems import Place, Problem
from tourney.report.text import safe

_QUOTE = 100
_MESSAGE = 400
MOST = 100


def problem_lines(problems: Iterable[Problem]) -> Iterator[Text]:
    listed = list(problems)
    for problem in listed[:MOST]:
        colour = "red" if problem.severity == "error" else "yellow"
        yield Text.assemble(
            (f"{safe(str(problem.place))}: ", "bold"),
            (f"{problem.severity}: ", f"bold {colour}"),
            _shortened(problem.message),
            (f" [{problem.code}]", "dim"),
        )
        yield from _quoted(problem.place, colour)
        yield from (Text(f"      {_shortened(line)}", "cyan") for line in problem.hint.splitlines())
    if len(listed) > MOST:
        yield Text(f"… and {len(listed) - MOST:,} more")


def _shortened(text: str) -> str:
    half = _MESSAGE // 2
    return safe(text if len(text) <= _MESSAGE else f"{text[:half]}…{text[-half:]}")


def _quoted(place: Place, colour: str) -> Iterator[Text]:
    if not place.quote.strip():
        return
    line, at = place.quote.replace("\t", " "), max(place.column - 1, 0)
    start = max(0, at - _QUOTE // 2) if len(line) > _QUOTE else 0
    before = "…" * (start > 0) + safe(line[start:at])
    rest = line[at : start + _QUOTE]
    yield Text.assemble(
        (f"{place.line:>5} | ", "dim"), before, safe(rest), "…" * (len(line) > start + _QUOTE)
    )
    if place.column:
        carets = "^" * max(1, cell_len(safe(rest[: place.width])))
        yield Text.assemble(
            (f"{'':>5} | ", "dim"), " " * cell_len(before), (carets, f"bold {colour}")
        )
