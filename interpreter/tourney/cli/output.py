"""Results to standard output, problems to standard error."""

import json
import sys
from collections.abc import Iterable
from typing import TextIO

from rich.console import Console
from rich.text import Text

from tourney.problems import Problem
from tourney.report.problems import problem_lines

_PIPED_WIDTH = 80
_WIDEST = 100


def width() -> int:
    console = Console()
    return min(max(console.width, 40), _WIDEST) if sys.stdout.isatty() else _PIPED_WIDTH


def print_lines(lines: Iterable[Text], stream: TextIO | None = None) -> None:
    stream = stream or sys.stdout
    console = Console(file=stream)
    if console.is_terminal:
        for line in lines:
            console.print(line, soft_wrap=True)
    else:
        stream.writelines(f"{line.plain}\n" for line in lines)


def print_json(data: object) -> None:
    sys.stdout.write(json.dumps(data) + "\n")


def print_problems(problems: Iterable[Problem]) -> None:
    print_lines(problem_lines(problems), sys.stderr)
