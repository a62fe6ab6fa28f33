"""Measures each figure that an example states, exactly or else by a sample, and words a miss."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from tourney.analysis.bout_odds import Matchup
from tourney.analysis.chances.exact_figures import exactly
from tourney.analysis.chances.figures import Measured, Stated, is_chance
from tourney.analysis.chances.sampling import Seating, sampled
from tourney.analysis.exact.cross_check import own_fault_in
from tourney.analysis.statespace.budget import WORK
from tourney.problems import Problem, TourneyError

_SAMPLING = 3_000_000_000
"""The work after which a sample is not doubled again. This much takes about ten seconds."""
_GLANCE = 1 / 50


def judge(
    stated: Sequence[Stated], matchup: Matchup, seating: Seating, glance: bool
) -> tuple[tuple[Measured, ...], tuple[Problem, ...]]:
    """A `glance` is quick enough for an editor, and reports only the failures that it is sure of.

    Raises a TourneyError if some bout between these contestants cannot be finished.
    """
    start, problems = seating(matchup.machine, np.zeros(1, np.uint64)), list[Problem]()
    try:
        found = exactly(stated, matchup, start, WORK * _GLANCE if glance else WORK)
    except TourneyError as refusal:
        if not own_fault_in(refusal):
            raise
        found, problems = [], [replace(refusal.problems[0], severity="warning")]
    exact = {each.stated for each in found}
    if rest := [line for line in stated if line not in exact]:
        found += sampled(rest, matchup, seating, 0 if glance else _SAMPLING)
    found.sort(key=lambda each: stated.index(each.stated))
    problems += _misses([each for each in found if not glance or each.verdict == "failed"])
    return tuple(found), tuple(problems)


def _misses(found: Sequence[Measured]) -> Iterator[Problem]:
    for each in found:
        words, place, bounds = each.stated.words, each.stated.typed.place, each.stated.bounds
        figure = f"{each.shown()} in {each.runs:,} sampled bouts" if each.runs else each.shown()
        surely = f"allowing for luck, it is {each.margin()}"
        if each.verdict == "failed":
            message = f"{words} is {figure}, but {each.allowed()} was expected"
            hint = f"{surely}, so this is not bad luck" if each.runs else "this figure is exact"
            yield Problem("example-failed", message, place, hint)
        elif each.verdict == "undecided":
            message = f"{words} is {figure}, too close to tell whether it is {each.allowed()}"
            hint = f"exact odds do not fit, and {surely}\nwiden the range, or move it clear of that"
            if is_chance(each.stated.figure) and (bounds.high == 0 or bounds.low == 1):
                hint = "no sample can show 'never' or 'always': write  under 0.1%  or  over 99.9%"
            elif each.high == np.inf:
                hint = "these bouts are too long to sample enough of them: state a chance instead"
            yield Problem("too-close-to-tell", message, place, hint, "warning")
