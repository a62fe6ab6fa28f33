"""What is wrong with a user's input, and where. Only `output.problems` lays these out."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True, slots=True)
class Place:
    """A spot in a file. Lines and columns count from 1; 0 means "the whole of it"."""

    file: str
    line: int = 0
    column: int = 0
    width: int = 1
    quote: str = ""
    """The line as it was typed, to print above the caret."""

    def __str__(self) -> str:
        return ":".join(str(part) for part in (self.file, self.line, self.column) if part)


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault: what was read and why it cannot work (`message`), and what to type (`hint`)."""

    code: str
    message: str
    place: Place
    hint: str = ""
    severity: Literal["error", "warning"] = "error"
    subjects: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The names in the rule file that it concerns, the most telling first."""

    def __str__(self) -> str:
        return f"{self.place}: {self.severity}: {self.message} [{self.code}]"


class TourneyError(Exception):
    """Input that cannot be used. `problems` holds every fault that was found."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


class Refused(Exception):
    """Says why a live game will not take a line. Nothing has changed."""

    def __init__(self, reason: str = "", advice: str = "") -> None:
        """`advice` is on what to type, so a form shows the `reason` alone."""
        super().__init__(f"{reason} {advice}".strip())
        self.reason = reason


class WrongCall(ValueError):
    """A call that is wrong whatever the rules say."""


class TourneyWarning(UserWarning):
    """Input that can be used, though it may not be what was meant."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


def error(
    code: str, message: str, place: Place, hint: str = "", about: Iterable[str] = ()
) -> TourneyError:
    return TourneyError(Problem(code, message, place, hint, "error", tuple(about)))


def unwritable(file: str, fault: OSError) -> TourneyError:
    message = f"this file cannot be written: {(fault.strerror or 'no reason given').lower()}"
    return error("cannot-write", message, Place(file))


def warning(
    code: str, message: str, place: Place, hint: str = "", about: Iterable[str] = ()
) -> Problem:
    return Problem(code, message, place, hint, "warning", tuple(about))
