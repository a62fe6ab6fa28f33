"""Checks exact figures against a sample from the plain executor, before any is shown.

Say Ann's exact chance is 0%, and she wins 130 of 500 bouts. That is suspicious, so a much larger
sample is drawn. If she wins 10,400 of its 40,000, no luck can explain it, and tourney is at fault.

A share q of n bouts strays that far from a true chance p with a chance below 2·exp(-n·KL(q, p)).
This is Chernoff's bound, which holds for every n and p. It is summed over all that is compared.
A bout that was not fought to its end counts on whichever side favours the exact figure.

No such bound holds for an average, since a prize too rare to be sampled can be most of it. So a
sample only casts doubt on an average. The chance of each value then settles it: those chances
must come to that average, and must agree with the sample as any others do.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from tourney.analysis.exact.plain_sample import PlainBouts, Sample
from tourney.engine.columns.numbers import Column
from tourney.problems import Place, TourneyError, error

_SUSPICIOUS, _IMPOSSIBLE = 1e-3, 1e-12
"""The greatest chance that correct figures trigger a second sample, and that they then fail it."""
_ROUNDING = 1e-6
"""The rounding error allowed in a correct figure. The solver's are the least precise."""
_SAME_AVERAGE = 1e-3
"""The relative tolerance between two exact averages, which may drop different unlikely states."""
_LARGEST_UNLISTED = 1e6
"""The values that are too unlikely to be listed are taken to be no larger than this."""

_FEWEST_RUNS, _MOST_RUNS, _SECOND_RUNS = 500, 20_000, 40_000
_BRIEF_STEPS, _FEWEST_STEPS, _SECOND_STEPS = 300, 1_000, 10_000
_WORK_PER_CELL, _WORK_PER_STEP = 400, 200_000
"""The first sample grows with the work of the exact answer: one more seat-instruction for each
_WORK_PER_CELL, and one more instruction for each _WORK_PER_STEP. That keeps it below a tenth of the
time. The smallest sample takes about 30 ms, less than a tenth of the command's start-up."""

Spread = Mapping[float, float]
"""The chance of each value."""


class Chance(NamedTuple):
    """One or more exact chances, with the counts for each from a sample."""

    what: str
    exact: float | Column
    hits: float | Column
    """In how many bouts it came about. A draw may count as half of one."""
    finished: int | Column
    runs: int


class Average(NamedTuple):
    what: str
    exact: float
    values: Column
    """One for each bout that finished."""
    runs: int
    spread: Callable[[], Spread | None]
    """Works out the chance of each value, if that fits."""


Claims = Callable[[Sample], Iterable[Chance | Average]]


def cross_check(bouts: PlainBouts, claims: Claims, work: float, briefly: bool = False) -> list[str]:
    """Raises a TourneyError if a figure is wrong. `work` is what went into finding them.

    With `briefly`, it uses fewer bouts and steps, which suits one of many minor figures.
    Returns the names of the averages that the sample puts in doubt and that could not be verified.
    """
    place = bouts.machine.rules.place
    cells = len(bouts.program.instructions) * len(bouts.start.sides)
    work = work / 4 if briefly else work
    runs = int(np.clip(work / _WORK_PER_CELL / cells, _FEWEST_RUNS, _MOST_RUNS))
    steps = max(_BRIEF_STEPS if briefly else _FEWEST_STEPS, int(work / _WORK_PER_STEP))
    chances, unsettled = _as_chances(claims(bouts.sample(runs, steps, seed=1)), place)
    if not (unsettled or _beyond_luck(chances, _SUSPICIOUS)):
        return []
    larger = bouts.sample(max(_SECOND_RUNS, 200 * bouts.start.size), _SECOND_STEPS, seed=2)
    chances, unsettled = _as_chances(claims(larger), place)
    if disagreement := _beyond_luck(chances, _IMPOSSIBLE):
        raise _own_fault(disagreement, place)
    return unsettled


def own_fault_in(refusal: TourneyError) -> str:
    """What went wrong, if it is tourney's own fault: for a caller that goes on with an estimate."""
    problem = refusal.problems[0]
    return problem.message if problem.code == "own-fault" else ""


def share(what: str, exact: float, happened: Column, sample: Sample) -> Chance:
    """`happened` has an entry for each bout that finished."""
    return Chance(what, exact, happened.sum(), len(happened), sample.each)


def spread_claim(what: str, spread: Spread, values: Column, runs: int) -> Chance:
    """The chance of being at most each value. Any chance that is not listed lies above them."""
    listed = np.array(sorted(spread), float)
    at_most = np.concatenate([[0], np.cumsum([spread[value] for value in listed])])
    marks = np.array(sorted({*spread, *values.tolist()}), float)
    if at_most[-1] < 1 - _ROUNDING:
        marks = marks[marks <= listed.max(initial=-np.inf)]
    # A sum of awkward fractions can differ in its last digit with the order of adding.
    marks = marks + 1e-12 * np.maximum(1, np.abs(marks))
    exact = at_most[np.searchsorted(listed, marks, "right")]
    hits = np.searchsorted(np.sort(values), marks, "right")
    return Chance(f"a chance in the spread of {what}", exact, hits, len(values), runs)


def _as_chances(claims: Iterable[Chance | Average], place: Place) -> tuple[list[Chance], list[str]]:
    """The claims as chances to test, and the names of doubtful averages with no distribution."""
    chances, unsettled = list[Chance](), list[str]()
    for claim in claims:
        if isinstance(claim, Chance):
            chances.append(claim)
        elif _in_doubt(claim):
            if (spread := claim.spread()) is None:
                unsettled.append(claim.what)
            else:
                _check_average(claim, spread, place)
                chances.append(spread_claim(claim.what, spread, claim.values, claim.runs))
    return chances, unsettled


def _in_doubt(average: Average) -> bool:
    values, unfinished = average.values, average.runs - len(average.values)
    if unfinished > average.runs / 10:
        return False
    # A few bouts more or less of the rarest kind could move it by this much.
    rare = (12 + 2 * unfinished) * max(1, np.ptp(values)) / len(values)
    luck = 5 * values.std() / math.sqrt(len(values)) + rare + _ROUNDING * abs(average.exact)
    return not abs(values.mean() - average.exact) <= luck


def _check_average(average: Average, spread: Spread, place: Place) -> None:
    implied = sum(value * chance for value, chance in spread.items())
    unlisted = abs(1 - sum(spread.values()))
    allowed = _SAME_AVERAGE * max(1, abs(implied)) + _LARGEST_UNLISTED * unlisted
    if not abs(implied - average.exact) <= allowed:
        found = f"{average.values.mean():.2f} in {len(average.values):,} trial bouts"
        claimed = f"the average of {average.what} as {average.exact:.2f}"
        raise _own_fault(f"{claimed}, but it was {found}", place)


def _beyond_luck(claims: list[Chance], luck: float) -> str:
    """Describes the worst disagreement. It is empty unless that is less likely than `luck`."""
    exact, hits, finished, runs = _columns(claims)
    # Give the exact figure the benefit of the doubt, both on unfinished bouts and on rounding.
    seen = np.clip(exact, hits / runs, (hits + runs - finished) / runs)
    nearest = np.clip(seen, exact - _ROUNDING, exact + _ROUNDING).clip(1e-15, 1 - 1e-15)
    seen = seen.clip(1e-15, 1 - 1e-15)
    divergence = seen * np.log(seen / nearest) + (1 - seen) * np.log((1 - seen) / (1 - nearest))
    surprise = np.nan_to_num(runs * divergence, nan=np.inf)
    if surprise.max(initial=0) < math.log(2 * max(1, len(surprise)) / luck):
        return ""
    worst = int(surprise.argmax())
    names = [claim.what for claim in claims for _ in range(np.size(claim.exact))]
    found = f"{seen[worst]:.1%} in {runs[worst]:,.0f} trial bouts"
    return f"{names[worst]} as {exact[worst]:.1%}, but it was {found}"


def _columns(claims: list[Chance]) -> Column:
    """A line for each number of a `Chance`, with an entry for every chance in them all."""
    sizes = [np.size(claim.exact) for claim in claims]
    table, top = np.zeros((4, sum(sizes))), 0
    for claim, size in zip(claims, sizes, strict=True):
        for line, numbers in zip(table, claim[1:], strict=True):
            line[top : top + size] = numbers
        top += size
    return table


def _own_fault(disagreement: str, place: Place) -> TourneyError:
    message = f"tourney is at fault, and not these rules: it worked out {disagreement}"
    hint = "'tourney simulate' estimates the odds in another way; please report this, with the file"
    return error("own-fault", message, Place(place.file), hint, page_hint="please report this")
