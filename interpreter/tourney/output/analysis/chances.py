"""What `test` found of the chances that examples state."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

from tourney.analysis.chances.figures import Measured, is_chance
from tourney.analysis.check.examples.run_example import ExampleRun
from tourney.output.document import Block, Cell, Grid, Paragraph, Piece, Style
from tourney.spelling import counted

_VERDICTS: dict[str, tuple[str, Style]] = {
    "passed": ("ok", "good"),
    "failed": ("FAILED", "bad"),
    "undecided": ("too close", "notice"),
}


def chances_table(chances: Sequence[Measured]) -> Block:
    rows: list[list[Cell]] = [["", "Stated", "Found", "From", ""]]
    for each in chances:
        name = f"{each.stated.who}: {each.stated.name}".removeprefix(": ")
        method = counted(each.runs, "bout") if each.runs else "exact odds"
        verdict = Piece(*_VERDICTS[each.verdict])
        rows.append([name, each.stated.typed.text, each.shown(), method, verdict])
    return Grid(rows, "<<><<", headed=True)


def methods(runs: Sequence[ExampleRun]) -> Iterator[Block]:
    """How a file's stated figures were found. Each example that needed a sample is named."""
    if exact := sum(not each.runs for run in runs for each in run.chances):
        yield Paragraph(f"{counted(exact, 'stated figure')} worked out exactly.", 1)
    for run in runs:
        if sizes := [each.runs for each in run.chances if each.runs]:
            sample = f"a seeded sample of {counted(sizes[0], 'bout')}"
            told = f"{counted(len(sizes), 'figure')} from {sample}, as exact odds do not fit"
            yield Paragraph(f"{run.example.name}: {told}.", 1)


def chance_data(each: Measured) -> dict[str, Any]:
    stated = each.stated
    return {
        "who": stated.who or None,
        "name": stated.name,
        "kind": "chance" if is_chance(stated.figure) else "average",
        "line": stated.typed.place.line,
        "stated": stated.typed.text,
        "least": _finite(stated.bounds.low),
        "most": _finite(stated.bounds.high),
        "found": each.found,
        "exact": each.runs is None,
        "runs": each.runs,
        "low": _finite(each.low),
        "high": _finite(each.high),
        "verdict": each.verdict,
    }


def _finite(bound: float) -> float | None:
    return round(bound, 15) if math.isfinite(bound) else None
