"""Compares exact odds, simulation and best play with plain enumeration, for one made-up bout.

Each comparison either fails an assertion or returns AGREES, FAULTS, UNLISTED or REFUSED, so that a
test can count the bouts whose figures really were compared.
"""

import math
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from unittest.mock import patch

import numpy as np

import tourney
from support.brute_force_odds import blank_columns, differences, figures_of, flat, listed, watcher
from tourney.analysis.bout_odds import Matchup
from tourney.analysis.exact.bout import chances_from, exact_odds
from tourney.analysis.exact.winners import exact_chances
from tourney.analysis.simulate.bouts import sampled_odds
from tourney.analysis.solve.best import with_best
from tourney.analysis.solve.solution import solve
from tourney.engine.columns.grouping import TooManyRows
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.passes import ALL_PASSES, NO_PASSES, Pass
from tourney.engine.runtime.program import compile_bout
from tourney.model.expressions import VICTOR
from tourney.model.steps import Group

AGREES, FAULTS, UNLISTED, REFUSED = "agrees", "both fault", "too many to list", "refused"
SWITCHES = [ALL_PASSES, *(ALL_PASSES & ~each for each in Pass), NO_PASSES]
_ALWAYS_AVERAGED = "gold", "cheer"
_SMALL_LIMITS = {
    "analysis.statespace.explorer.Explorer.least_to_pause": 2,
    "analysis.statespace.budget.COMFORTABLE_BYTES": 2e4,
    "analysis.statespace.sharing.segment_sharing._FEW_KINDS": 1,
    "analysis.statespace.sharing.segment_sharing._MANY_ROWS": 2,
    "analysis.statespace.sharing.segment_sharing._HARD_WORK": 0,
    "analysis.statespace.sharing.long_segments._SHARING": 1.5,
    "analysis.statespace.steps.tabulation.MANY_ROWS": 3,
    "analysis.statespace.steps.row_merging._FEW_PROBES": 0,
    "analysis.statespace.explorer._WAVE_BYTES": 1,
    "analysis.statespace.markov._MANY_EDGES": 0,
    "analysis.statespace.markov._FEW_STATES": 0,
    "engine.instructions.decisions.MANY": 4,
    "analysis.statespace.sharing.loop_nesting._FEW_PACKS": 1,
    "engine.expressions.list_values._MANY_ENTRIES": 1,
}


@contextmanager
def small_limits(random):
    """Lowers some thresholds at random, so that small bouts run the code meant for large ones."""
    with ExitStack() as stack:
        for name, value in _SMALL_LIMITS.items():
            if random.random() < 0.4:
                stack.enter_context(patch(f"tourney.{name}", value))
        yield


def outcome(work, *arguments):
    """Calls `work`, and returns its result or the code of its error."""
    try:
        return work(*arguments)
    except tourney.TourneyError as stop:
        return stop.problems[0].code
    except TooManyRows:
        return UNLISTED


class NeedlessRefusal(AssertionError):
    """Exact odds refused a bout that plain enumeration could list in full."""


def _without_figures(listing, found):
    """The verdict if either side failed, or else None. Only an open-ended bout may be refused."""
    assert found != "own-fault"
    if isinstance(listing, str):
        # A bout can have several faults, and the two need not come upon the same one first.
        assert isinstance(found, str), f"the fault {listing} was missed"
        return REFUSED if found == "too-many-states" else FAULTS
    if found == "too-many-states":
        if not listing.open_ended:
            raise NeedlessRefusal
        return REFUSED
    assert not isinstance(found, str), f"a false {found}"
    return None


def compare_odds(bout, listing, passes=ALL_PASSES):
    """Compares every figure of the exact odds with the enumerated one."""
    odds = outcome(exact_odds, bout, passes)
    if odds == "too-many-states" and passes != ALL_PASSES:
        return REFUSED
    if verdict := _without_figures(listing, odds):
        return verdict
    if odds.left_out:
        _assert_same_wins(listing, odds.win)
        return REFUSED
    loops = (rule for rule in bout.rules.every_rule() if isinstance(rule, Group) and rule.repeats)
    assert odds.points or not all(loop.times for loop in loops)
    figures, counters = flat(odds), bout.rules.counters
    given = set(odds.mean[bout.names[0]])
    assert given >= counters.keys() & _ALWAYS_AVERAGED
    expected = {
        key: value
        for key, value in listing.figures.items()
        if not (key[0] == "points" and not odds.points)
        if not (key[0] == "mean" and key[1] != "length" and key[2] not in given)
    }
    assert not (wrong := differences(expected, figures, listing.allowed)), wrong
    return AGREES


def compare_lineups(bout, passes=ALL_PASSES):
    """Compares the chances to win of several seatings, worked out together as `pairings` does."""
    seated = bout.contestants
    lineups = [seated, [replace(e, tactic="random") for e in seated], seated]
    lineups += [
        [replace(a, attributes=b.attributes) for a, b in zip(seated, seated[::-1], strict=True)]
    ]
    listings = [outcome(listed, Matchup(bout.rules, lineup)) for lineup in lineups]
    if any(isinstance(listing, str) for listing in listings):
        return UNLISTED
    found = outcome(exact_chances, bout, lineups, passes)
    if verdict := _without_figures(max(listings, key=lambda each: each.lost), found):
        return verdict
    for listing, chances in zip(listings, found, strict=True):
        _assert_same_wins(listing, dict(zip(bout.side_names, chances.win, strict=True)))
    return AGREES


def compare_midway(bout, random, passes=ALL_PASSES):
    """Compares the chances to win from a random point in a bout, as a live game asks for them."""
    program, machine = compile_bout(bout.rules), bout.machine
    trail = [(0, bout.start(keys(np.array([random.getrandbits(32)]), "midway")))]
    try:
        while trail[-1][0] < len(program.instructions):
            trail += machine.advance(program, *trail[-1], machine.context(Sampler()), None)
    except tourney.TourneyError:
        return UNLISTED
    at, batch = random.choice([point for point in trail if VICTOR not in point[1].columns])
    if (listing := outcome(listed, bout, at, batch)) == UNLISTED:
        return UNLISTED
    found = outcome(chances_from, machine, bout, at, batch, passes)
    if verdict := _without_figures(listing, found):
        return verdict
    _assert_same_wins(listing, found)
    return AGREES


def _assert_same_wins(listing, win, slack=0):
    for side, chance in win.items():
        expected = listing.figures["win", side]
        assert abs(chance - expected) <= listing.allowed("win", 1) + slack, (side, chance, expected)


def compare_simulation(bout, runs=200):
    """The optimised program gets the same dice as the full one, so their figures must be equal."""
    start = bout.start(keys(np.arange(runs), 1, "simulate"))
    start.columns |= blank_columns(bout, 1 / runs)
    whole = outcome(bout.machine.run, compile_bout(bout.rules), start, Sampler(), watcher(bout))
    lean = outcome(lambda: list(sampled_odds(bout, runs, 1))[-1])
    if isinstance(whole, str):
        assert isinstance(lean, str), f"the fault {whole} was missed"
        return FAULTS
    assert not isinstance(lean, str), f"a false {lean}"
    assert not (wrong := differences(figures_of(bout, whole), flat(lean))), wrong
    return AGREES


def compare_solving(bout, passes=ALL_PASSES):
    """Checks that enumerating the solved strategies gives their value, and no tactic beats it."""
    rules = with_best(bout.rules)
    free = [replace(entrant, tactic="best") for entrant in bout.contestants]
    at_random = [replace(entrant, tactic="random") for entrant in bout.contestants]
    if isinstance(anything := outcome(listed, Matchup(rules, at_random)), str):
        return UNLISTED
    for seated in (free, [free[0], bout.contestants[1]], bout.contestants):
        solution = outcome(solve, rules, seated, passes)
        may_not_fit = anything.open_ended or passes != ALL_PASSES
        if solution == "unsolvable" or (solution == "too-many-states" and may_not_fit):
            return REFUSED
        if isinstance(solution, str) and seated is not free:
            # A tactic can have a fault of its own.
            assert solution != "own-fault"
            assert isinstance(outcome(listed, Matchup(rules, [at_random[0], seated[1]])), str) or (
                isinstance(outcome(listed, Matchup(rules, seated)), str)
            ), f"a false {solution}"
            continue
        assert not isinstance(solution, str), f"a false {solution}"
        _check_solution(rules, solution, passes)
    return AGREES


def _check_solution(rules, solution, passes):
    matchup, book = solution.matchup, solution.playbook()
    best = partial(book.weights, matchup.machine)
    played = listed(matchup, best=best)
    if not played.abandoned:
        _assert_same_wins(played, dict(zip(matchup.names, solution.win, strict=True)), 1e-6)
        assert math.isclose(_score(played, matchup), solution.value, abs_tol=1e-6)
    assert solution.exploitability < 1e-4
    if passes != ALL_PASSES:
        assert math.isclose(solution.value, solve(rules, matchup.contestants).value, abs_tol=1e-6)
    elif all(solution.free):
        # The tactic `best` solves each state as it is met, so it is an independent check.
        assert math.isclose(_score(listed(matchup), matchup), solution.value, abs_tol=1e-5)
        for seat, tactic in ((0, "random"), (1, rules.columns.tactic.default)):
            seated = list(matchup.contestants)
            seated[seat] = replace(seated[seat], tactic=tactic)
            if not isinstance(rival := outcome(listed, other := Matchup(rules, seated)), str):
                assert (_score(rival, matchup) - solution.value) * (1 - 2 * seat) < 1e-5
                odds = outcome(exact_odds, other)
                if not _without_figures(rival, odds):
                    _assert_same_wins(rival, odds.win)


def _score(listing, matchup):
    return listing.figures["win", matchup.names[0]] + listing.figures[("draw",)] / 2
