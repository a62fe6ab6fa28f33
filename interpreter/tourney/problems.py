"""What is wrong with a user's input, and where. Only `output.problems` lays these out."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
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

    def in_words(self) -> str:
        return f"line {self.line} of {self.file}"


@dataclass(frozen=True, slots=True)
class Problem:
    """One fault: what was read and why it cannot work (`message`), and what to type (`hint`)."""

    code: str
    message: str
    place: Place
    hint: str = ""
    severity: Literal["error", "warning", "note"] = "error"
    """A note offers a plainer way to write a rule. Only `check` gives one, and it fails nothing."""
    subjects: tuple[str, ...] = field(default=(), compare=False, repr=False)
    """The names in the rule file that it concerns, the most relevant first."""
    page_hint: str | None = field(default=None, compare=False, repr=False)
    """What the workbench shows instead, if `hint` speaks of a flag or a command."""
    rule_place: Place | None = field(default=None, compare=False, repr=False)
    """Where the broken rule is, if `place` is that of the change which broke it."""

    def hint_for_page(self) -> str:
        return self.hint if self.page_hint is None else self.page_hint

    def with_first_hint(self, line: str, page_line: str | None = None) -> "Problem":
        """Adds a line above both hints. The workbench's is `page_line`, if that is given."""
        page_line = line if page_line is None else page_line
        return replace(
            self,
            hint=f"{line}\n{self.hint}".strip(),
            page_hint=f"{page_line}\n{self.hint_for_page()}".strip(),
        )

    def quoting_its_rule(self) -> "Problem":
        """Names its own line in the hint, before it is moved to the change that caused it."""
        place, rule = self.place, self.place.quote.strip()
        return replace(self, rule_place=place).with_first_hint(
            f"the rule is at {place.file}:{place.line}:  {rule}",
            f"the rule is at {place.in_words()}:  {rule}",
        )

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
        """`advice` says what to type at a terminal. A control shows only the `reason`."""
        super().__init__(f"{reason} {advice}".strip())
        self.reason, self.advice = reason, advice


class WrongCall(ValueError):
    """A library call whose arguments are wrong, whichever rules are loaded."""


class TourneyWarning(UserWarning):
    """Input that can be used, though it may not be what was meant."""

    def __init__(self, problem: Problem) -> None:
        super().__init__(str(problem))
        self.problem = problem


def error(
    code: str,
    message: str,
    place: Place,
    hint: str = "",
    about: Iterable[str] = (),
    *,
    page_hint: str | None = None,
) -> TourneyError:
    return TourneyError(Problem(code, message, place, hint, "error", tuple(about), page_hint))


def unwritable(file: str, fault: OSError) -> TourneyError:
    message = f"this file cannot be written: {(fault.strerror or 'no reason given').lower()}"
    return error("cannot-write", message, Place(file))


def warning(
    code: str,
    message: str,
    place: Place,
    hint: str = "",
    about: Iterable[str] = (),
    *,
    page_hint: str | None = None,
) -> Problem:
    return Problem(code, message, place, hint, "warning", tuple(about), page_hint)
