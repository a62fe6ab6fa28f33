"""A fault that arose during a bout, reported with the seed that reproduces it."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from tourney.problems import TourneyError


class FaultInPlay(TourneyError):
    """The rules failed while they were being carried out, and might not with other dice."""


@contextmanager
def giving_the_seed(seed: int, given: int | None) -> Iterator[None]:
    """Adds `seed` to the hint of a fault in play, unless the user has `given` it themselves."""
    try:
        yield
    except FaultInPlay as fault:
        if given is not None:
            raise
        hint = f"to see it happen again, add  --seed {seed}"
        on_page = f"to see it happen again, use the seed {seed}"
        problems = (
            replace(
                problem,
                hint=f"{problem.hint}\n{hint}".strip(),
                page_hint=f"{problem.hint_for_page()}\n{on_page}".strip(),
            )
            for problem in fault.problems
        )
        raise TourneyError(*problems) from fault
