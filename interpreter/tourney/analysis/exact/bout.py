"""The exact odds of one bout.

The chance to win is the main figure. The secondary ones are the distribution of points, the length
of the bout, and the chance that each rule happens. First, one exploration tries to get them all.
If that is over budget, each gets an exploration of its own, and a secondary figure that is still
too large is left out. The answer is then checked against a sample of simulated bouts.

For example, in a race to 5 hits that also pays points, knowing who wins needs a state for each pair
of hit counts. Tracking both seats' points too multiplies those states by every pair of scores.
"""

from collections.abc import Collection, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np

from tourney.analysis.bout_odds import AVERAGES, HAPPENS, BoutOdds, Matchup
from tourney.analysis.exact.chains import RESULTS, BoutChain, Bouts, Wanted, program_for, tidy
from tourney.analysis.exact.claims import counter_of, forecast_claims, win_claims
from tourney.analysis.exact.cross_check import Spread, cross_check
from tourney.analysis.exact.plain_sample import PlainBouts
from tourney.analysis.statespace.budget import WORK, Budget
from tourney.analysis.statespace.refusals import if_it_fits
from tourney.analysis.statespace.steps.rows import cells_of
from tourney.analysis.statespace.steps.tallying import additive_counters, has_sure_mean
from tourney.engine.columns.batch import OUT, Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.constant_folding import ConstantFolder
from tourney.engine.instructions.probes import EVERY_SEAT
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.engine.runtime.machine import Machine
from tourney.model.expressions import VICTOR, own_count
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.steps import Group, Step, walk
from tourney.problems import error

_FIRST_TRY = WORK / 20
_SPARE = WORK / 8
"""The budget for a secondary figure, such as the length of the bout."""

Length = tuple[float, list[float]]
"""The mean number of turns, and the chance of each number."""


def exact_odds(matchup: Matchup, passes: Pass = ALL_PASSES, every_rule: bool = False) -> BoutOdds:
    """Raises a TourneyError if they cannot be worked out, or if a sample shows them wrong. With
    `every_rule`, it refuses rather than leave out the chance that any rule happens."""
    start = matchup.start(np.zeros(1, np.uint64))
    bouts = Bouts(matchup.machine, start, matchup.tactics, passes)
    odds, work = _worked_out(matchup, bouts, every_rule)
    if bouts.cut_short and not all(map(_has_sure_mean, odds.points.values())):
        odds = _without_averages(odds, {POINTS})
    plain = PlainBouts(matchup.machine, start, watched=odds.happens, timed=matchup.loop)
    spread_of = cache(partial(_spread, bouts, Budget(_SPARE)))
    doubted = cross_check(plain, partial(forecast_claims, matchup, odds, spread_of), work)
    averages = [(who, counter) for who, own in odds.mean.items() for counter in own]
    return _without_averages(odds, {c for who, c in averages if counter_of(who, c) in doubted})


def chances_from(
    machine: Machine, matchup: Matchup, at: int, batch: Batch, passes: Pass = ALL_PASSES
) -> dict[str, float]:
    """Each side's chance to win from the instruction `at`. Raises as `exact_odds` does."""
    if not ConstantFolder(machine.rules).holds_in(batch):
        passes &= ~(Pass.CONSTANT_FOLDING | Pass.LIKE_ENTRIES)
    bouts = Bouts(machine, batch, matchup.tactics, passes)
    chain = BoutChain(bouts, Wanted(start=at), Budget(WORK / 5))
    win = matchup.by_side(tidy(chain.mean(chain.ends.columns[VICTOR])))
    cross_check(PlainBouts(machine, batch, at), partial(win_claims, matchup, win), chain.work)
    return win


def _worked_out(matchup: Matchup, bouts: Bouts, every_rule: bool) -> tuple[BoutOdds, float]:
    """The odds, and the work spent on the exploration that found who wins."""
    rules, loop, seats = matchup.rules, matchup.loop, len(matchup.names)
    averaged = tuple(additive_counters(rules))
    scored = POINTS in rules.counters and not _unbounded(POINTS, averaged, rules)
    bare = _results_and_averages(averaged, bouts.passes)
    at_end = (*bare.at_end, (POINTS, EVERY_SEAT)) if scored else bare.at_end
    whole = replace(bare, at_end=at_end, watched=tuple(matchup.watched()), timed=loop)
    if whole == bare:
        return _at_once(matchup, BoutChain(bouts, whole, Budget()), averaged, scored)
    alone = _seats_can_loop_alone(bouts, loop)
    costly_points = scored and (POINTS in averaged or seats > 2)
    joint_work = _work_for_joint_try(alone or costly_points, seats)
    if joint_work and Pass.JOINT_FIGURES in bouts.passes:
        with if_it_fits():
            return _at_once(matchup, BoutChain(bouts, whole, Budget(joint_work)), averaged, scored)
    # If they are needed, these go first, so that no more work is lost if they do not fit.
    happens = _every_happening(bouts, whole.watched) if every_rule else None
    return _one_by_one(matchup, bouts, bare, WORK, averaged, scored, alone, happens)


def _results_and_averages(averaged: tuple[str, ...], passes: Pass) -> Wanted:
    if Pass.TALLYING in passes:
        return Wanted(RESULTS, tallies=averaged)
    return Wanted((*RESULTS, *((name, EVERY_SEAT) for name in averaged)))


def _seats_can_loop_alone(bouts: Bouts, loop: Group | None) -> bool:
    """Whether each seat could go through the loop by itself, if its turns were not counted."""
    uncounted = program_for(bouts.setting, None, 0)[0]
    counted = program_for(bouts.setting, loop, 0)[0]
    return len(uncounted.instructions) != len(counted.instructions)


def _work_for_joint_try(cheaper_apart: bool, seats: int) -> float:
    """The budget for trying to get every figure from one exploration."""
    if not cheaper_apart:
        return WORK / 4
    return _FIRST_TRY if seats <= 2 else 0


def _one_by_one(
    matchup: Matchup,
    bouts: Bouts,
    bare: Wanted,
    allowed: float,
    averaged: Sequence[str],
    scored: bool,
    alone: bool,
    happens: dict[str, Column] | None,
) -> tuple[BoutOdds, float]:
    """Explores once for who wins, and again for each other figure, leaving out any too large."""
    rules, loop, watched = matchup.rules, matchup.loop, tuple(matchup.watched())
    main = BoutChain(bouts, bare, Budget(allowed))
    found, work = _forecast(matchup, main, averaged), main.work
    length = main.length(loop) if loop and main.explorer.counts_turns(loop) else None
    del main  # Frees its memory before the next exploration.
    if loop and not length:
        length = _length(bouts, loop, alone and loop in rules.bout)
    points = _points(bouts, rules.counters[POINTS].shared) if scored else []
    happens = _happenings(bouts, watched) if happens is None else happens
    missed = {
        POINTS: scored and not points,
        "length": loop and not length,
        HAPPENS: len(happens) < len(watched),
    }
    found = replace(found, left_out=[*(name for name in missed if missed[name]), *found.left_out])
    return _completed(found, matchup, points, length, happens), work


def _at_once(
    matchup: Matchup, whole: BoutChain, averaged: Sequence[str], scored: bool
) -> tuple[BoutOdds, float]:
    happens = whole.happenings()
    points = [whole.spread(POINTS, seat) for seat in range(len(matchup.names)) if scored]
    length = whole.length(matchup.loop) if matchup.loop else None
    found = _forecast(matchup, whole, averaged)
    return _completed(found, matchup, points, length, happens), whole.work


def _length(bouts: Bouts, loop: Group, alone: bool) -> Length | None:
    with if_it_fits():
        if alone:
            counts = Wanted(((own_count(loop.name), EVERY_SEAT),), faults_known=True)
            return BoutChain(bouts, counts, Budget(2 * _SPARE)).longest(loop)
        turns = Wanted((), timed=loop, faults_known=True)
        return BoutChain(bouts, turns, Budget(_SPARE)).length(loop)
    return None


def _one_counter(bouts: Bouts, budget: Budget, counter: str, seat: int) -> BoutChain:
    return BoutChain(bouts, Wanted(((counter, 1 << seat),), faults_known=True), budget)


def _spread(bouts: Bouts, budget: Budget, counter: str, seat: int) -> Spread | None:
    with if_it_fits():
        spread = _one_counter(bouts, budget, counter, seat).spread(counter, seat)
        return spread if not bouts.cut_short or _has_sure_mean(spread) else None
    return None


def _points(bouts: Bouts, shared: str) -> list[dict[float, float]]:
    """Each seat's distribution of points, or [] if any is too large. One exploration serves all
    the seats that share a points counter, or that start alike."""
    sides, spare, found = bouts.start.sides, Budget(2 * _SPARE), dict[int, dict[float, float]]()
    owners = _counter_owners(sides, shared)
    with if_it_fits():
        for seat in (seat for seat in range(len(sides)) if seat not in found):
            own = _one_counter(bouts, spare, POINTS, seat)
            sharing = (other for other, owner in enumerate(owners) if owner == owners[seat])
            found |= dict.fromkeys([*sharing, *own.alike(seat)], own.spread(POINTS, seat))
    return [found[seat] for seat in range(len(sides))] if len(found) == len(sides) else []


def _counter_owners(sides: Sequence[int], shared: str) -> Sequence[int]:
    """A number for each seat. Seats with the same number share one counter."""
    if shared == "team":
        return sides
    if shared:
        return [0] * len(sides)
    return range(len(sides))


def _happenings(bouts: Bouts, watched: tuple[str, ...]) -> dict[str, Column]:
    """All the rules at once or, failing that, one at a time for as long as the budget lasts."""
    found, spare = dict[str, Column](), Budget(_SPARE)
    with if_it_fits():
        wanted = Wanted((), watched, faults_known=True)
        return BoutChain(bouts, wanted, Budget(2 * _SPARE)).happenings() if watched else found
    with if_it_fits():
        if len(watched) > 1:
            for rule in watched:
                wanted = Wanted((), (rule,), faults_known=True)
                found |= BoutChain(bouts, wanted, spare).happenings()
    return found


def _every_happening(bouts: Bouts, watched: tuple[str, ...]) -> dict[str, Column]:
    if len(found := _happenings(bouts, watched)) < len(watched):
        message = "the bout has too many states for the exact chance that each rule happens"
        raise error("too-many-states", message, bouts.machine.rules.place)
    return found


def _forecast(matchup: Matchup, chain: BoutChain, averaged: Sequence[str]) -> BoutOdds:
    victors, means = cells_of(chain.ends, VICTOR), chain.averages(averaged)
    return BoutOdds(
        contestants=matchup.contestants,
        win=matchup.by_side(tidy(chain.mean(victors))),
        draw=float(tidy(chain.chances[~victors.any(axis=0)].sum())),
        out=matchup.by_seat(tidy(chain.mean(chain.ends.columns[OUT] > 0))),
        mean=matchup.by_contestant(means),
        points={},
        loop="",
        mean_length=0,
        length=[],
        happens={},
        happens_at_all={},
        left_out=[AVERAGES] if len(means) < len(averaged) else [],
        challenge=matchup.rules.challenge,
    )


def _completed(
    found: BoutOdds,
    matchup: Matchup,
    points: list[dict[float, float]],
    length: Length | None,
    happens: dict[str, Column],
) -> BoutOdds:
    if points:
        scores = dict(zip(matchup.names, points, strict=True))
        means = {
            name: {POINTS: sum(score * chance for score, chance in scores[name].items())}
            | {counter: mean for counter, mean in found.mean[name].items() if counter != POINTS}
            for name in scores
        }
        found = replace(found, points=scores, mean=means)
    if length and matchup.loop:
        found = replace(found, loop=matchup.loop.name, mean_length=length[0], length=length[1])
    return replace(
        found,
        happens={rule: matchup.by_seat(chances[:-1]) for rule, chances in happens.items()},
        happens_at_all={rule: float(chances[-1]) for rule, chances in happens.items()},
    )


def _has_sure_mean(spread: Spread) -> bool:
    return has_sure_mean(np.array(list(spread)), np.array(list(spread.values())))


def _without_averages(odds: BoutOdds, counters: Collection[str]) -> BoutOdds:
    if not counters:
        return odds
    means = {
        who: {name: mean for name, mean in own.items() if name not in counters}
        for who, own in odds.mean.items()
    }
    return replace(odds, mean=means, left_out=list(dict.fromkeys([*odds.left_out, AVERAGES])))


def _unbounded(name: str, averaged: Collection[str], rules: Ruleset) -> bool:
    """Whether a loop with no limit on its turns can keep adding to the counter."""
    loops = (r for r in rules.every_rule() if isinstance(r, Group) and r.repeats and not r.times)
    inside = ((loop, step) for loop in loops for step in walk(loop.steps) if isinstance(step, Step))
    steps = (step for loop, step in inside if not step.ending or step.ending.detail != loop.name)
    return name in averaged and any(add.name == name for step in steps for add in step.adds)
