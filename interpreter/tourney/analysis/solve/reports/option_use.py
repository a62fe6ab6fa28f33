"""Whether best play has any use for some options, in a duel that can be solved quickly."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from tourney.analysis.compare.figures import Playtest
from tourney.analysis.compare.usage import DecisionOption, slots_of
from tourney.analysis.solve.reports.situations import DecisionPoint, decision_points
from tourney.analysis.solve.solution import solve
from tourney.analysis.statespace.budget import WORK
from tourney.engine.columns.numbers import Column
from tourney.model.values import Value, typed
from tourney.problems import TourneyError

_QUICKLY = WORK / 4
_AS_GOOD = 1e-5
_NEVER = 1e-7


class BestUse(NamedTuple):
    share: float | None
    """How often best play takes it, of the times that it may and that the choice matters."""
    is_as_good: bool
    """Whether it is ever as good as the best. The solver's pick among equals is arbitrary."""


def is_a_duel(playtest: Playtest) -> bool:
    return len(playtest.contestants) == 2 and not playtest.rules.challenge


def best_play_uses(
    playtest: Playtest, options: Sequence[DecisionOption]
) -> dict[DecisionOption, BestUse] | None:
    """When both sides play their best. None if that cannot be worked out quickly."""
    rules = playtest.rules
    assert rules.best
    pair = [replace(entrant, tactic=rules.best.name) for entrant in playtest.contestants]
    try:
        points = list(decision_points(solve(rules, pair, briefly=True, work=_QUICKLY)))
    except TourneyError as refusal:
        if refusal.problems[0].code not in ("too-many-states", "endless", "unsolvable"):
            raise
        return None
    return {option: _use(option, points) for option in options}


def _use(option: DecisionOption, points: Sequence[DecisionPoint]) -> BestUse:
    allowed = taken = as_good = 0.0
    for point in (each for each in points if each.level.view.step.name == option.step):
        has_it, level = _having(option, point), point.level
        best, worst = point.over_options(np.maximum), point.over_options(np.minimum)
        met = point.met * (best > worst + _AS_GOOD)
        may_have_it = np.bincount(level.infosets, has_it)[level.infosets] > 0
        allowed += (met * point.taken) @ may_have_it
        taken += (met * point.taken) @ has_it
        as_good += met @ (has_it & (point.score > best - _AS_GOOD))
    if allowed < _NEVER:
        return BestUse(None, is_as_good=False)
    return BestUse(float(taken / allowed) if taken > _NEVER else 0, bool(as_good > _NEVER))


def _having(option: DecisionOption, point: DecisionPoint) -> Column:
    """For each of the point's sequences, whether it takes the option."""
    step = point.level.view.step
    assert step.decision
    at = [step.decision.names.index(s.name) for s in slots_of(step) if s.part == option.part]

    def holds(value: Value) -> bool:
        return option.value in (value if isinstance(value, tuple) else [typed(value)])

    return np.array([any(holds(values[n]) for n in at) for values in point.level.values], bool)
