"""Results to standard output, problems to standard error."""

import json
import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TextIO

from rich.console import Console
from rich.segment import Segments
from rich.text import Text

from tourney.problems import Problem
from tourney.report.problems import problem_lines
from tourney.report.results import NARROWEST
from tourney.report.sheets import csv_text

_PIPED_WIDTH = 80
_WIDEST = 100


def width() -> int:
    console = Console()
    return min(max(console.width, NARROWEST), _WIDEST) if sys.stdout.isatty() else _PIPED_WIDTH


def print_lines(lines: Iterable[Text], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    console = Console(file=stream)
    if console.is_terminal:
        # The lines are laid out already, and Rich is slow to find that out for itself.
        whole = Text("\n").join([*lines, Text()])
        console.print(Segments(whole.render(console)), end="", crop=False)
    else:
        stream.write("".join([f"{line.plain}\n" for line in lines]))


def print_json(data: object) -> None:
    print(json.dumps(data, check_circular=False))


def print_as(
    format: str,
    lines: Callable[[int], Iterable[Text]],
    data: object,
    rows: Iterable[Sequence[object]],
) -> None:
    """One result in the format asked for. `lines` is given the width."""
    if format == "json":
        print_json(data)
    elif format == "csv":
        sys.stdout.write(csv_text(rows))
    else:
        print_lines(list(lines(width())))


def print_problems(problems: Iterable[Problem]) -> None:
    print_lines(problem_lines(problems), sys.stderr)
