"""Problems as text: where, what, the line with a caret under the fault, and the likely fix."""

from collections.abc import Iterable, Iterator

from rich.cells import cell_len
from rich.text import Text

from tourney.problems import Place, Problem
from tourney.report.text import safe

_QUOTE = 70
"""Cells of the faulty line to show: with its number and two ellipses, it fits in 80."""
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
    line, at = place.quote.replace("\t", " ").rstrip(), max(place.column - 1, 0)
    before, rest = line[:at].ljust(at), line[at:]
    lead = _fitting(before[::-1], max(_QUOTE // 2, _QUOTE - cell_len(safe(rest))))[::-1]
    tail = _fitting(rest, _QUOTE - cell_len(safe(lead)))
    before = "…" * (lead != before) + safe(lead)
    quote = f"{before}{safe(tail)}{'…' * (tail != rest)}".rstrip()
    yield Text.assemble((f"{place.line:>5} | ", "dim"), quote)
    if place.column:
        carets = "^" * max(1, cell_len(safe(tail[: place.width])))
        yield Text.assemble(
            (f"{'':>5} | ", "dim"), " " * cell_len(before), (carets, f"bold {colour}")
        )


def _fitting(text: str, cells: int) -> str:
    """As much of the start of `text` as takes no more than `cells` once it is made safe."""
    for number, letter in enumerate(text):
        if (cells := cells - cell_len(safe(letter))) < 0:
            return text[:number]
    return text
