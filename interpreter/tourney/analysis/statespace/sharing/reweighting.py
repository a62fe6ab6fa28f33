"""Works out one seat's draws once, for all the packs that the seats before it may have left.

Ann has drawn from a pack of 2 aces and 2 kings, and now Bob draws until he has a king. His steps
are run on the fullest pack only. For any other, each way that they went just has another chance:

    Bob draws          from 2 aces, 2 kings     from 1 ace, 2 kings
    king               1/2                      2/3
    ace, king          1/3                      1/3
    ace, ace, king     1/6                      0

A way's chance changes by a factor that depends only on what was drawn. If nothing reads the pack
again, ways with the same result are added up, so no row is ever made for a pair of hands.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from tourney import limits
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.sharing.outcomes import Trial
from tourney.analysis.statespace.sharing.segments import Segment
from tourney.analysis.statespace.steps.rows import SOURCE, WEIGHT, cells_of, weights
from tourney.analysis.statespace.steps.stepping import Stepper
from tourney.analysis.statespace.steps.tallying import Gains
from tourney.engine.columns import multisets
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.byte_strings import packed, unpacked
from tourney.engine.columns.grouping import MOST_ROWS, TooManyRows, classes
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.changes import Add
from tourney.engine.instructions.flow import Again, Check, Focus
from tourney.engine.instructions.lists import DrawEntries
from tourney.engine.instructions.probes import Probes

_AT_ONCE = 200_000
_MOST_MISSED = 1e-11
"""A way that was too unlikely to follow with the fullest pack may matter more with another."""
_NEVER = -1e4
"""Stands for the logarithm of 0."""


class CannotReweight(Exception):
    """The run on the fullest pack does not show all that can happen with some other pack."""


class Hand(NamedTuple):
    """A run of instructions that one seat takes alone, or a last turn, with a draw in it."""

    end: int
    pack: str
    """A shared list that it draws from and that nothing reads afterwards, if there is one."""


def hands(plan: BoutPlan) -> Iterator[tuple[int, Hand]]:
    """Each with its start. One that adds to a tally is left out: its gains are not reweighted."""
    instructions, tallies = plan.program.instructions, plan.liveness.assumed.tallies
    for start, end in (*_own_runs(plan), *_unrolled_turns(plan)):
        needed = [at for at in range(start, end) if at in plan.needed]
        inside = [instructions[at] for at in needed]
        if any(isinstance(each, Add) and each.change.name in tallies for each in inside):
            continue
        draws = [each for each in inside if isinstance(each, DrawEntries)]
        spent = (each.pack for each in draws if each.pack and each.pack not in plan.seen[end])
        pack = next((name for name in spent if _is_only_drawn_from(plan, name, needed)), "")
        if pack or (draws and start in plan.program.alone):
            yield start, Hand(end, pack)


def _own_runs(plan: BoutPlan) -> Iterator[tuple[int, int]]:
    instructions = plan.program.instructions
    for start in (at for at, each in enumerate(instructions) if isinstance(each, Focus)):
        end = start + 1
        while end in plan.program.alone and not isinstance(instructions[end], Focus):
            end += 1
        yield start, end


def _unrolled_turns(plan: BoutPlan) -> Iterator[tuple[int, int]]:
    instructions = plan.program.instructions
    for head, past in plan.program.targets.items():
        if isinstance(instructions[head], Check) and not isinstance(instructions[past - 1], Again):
            yield head + 2, past - 1


def _is_only_drawn_from(plan: BoutPlan, pack: str, places: list[int]) -> bool:
    for at in places:
        each = plan.program.instructions[at]
        draw = each.draw if isinstance(each, DrawEntries) and each.pack == pack else None
        for effect in plan.liveness.effects[at]:
            own = (draw.source, pack) if draw else ()
            others = (probe for probe in effect.reads if probe and probe not in own)
            if any(pack in columns(p) for p in others) or (pack in effect.changes and not draw):
                return False
    return True


def reweighted(
    stepper: Stepper, pack: str, afterwards: Probes, trial: Trial, segment: Segment, samples: Batch
) -> tuple[Batch, Gains]:
    """What `trial` would give for the samples, from a trial of only their fullest pack."""
    plan, sorter = stepper.plan, stepper.sorter
    packs = unpacked(cells_of(samples, pack)[0], len(stepper.machine.codec.entries))
    fullest = packs.max(axis=0)
    if fullest.sum() > limits.LIST:
        raise CannotReweight
    samples.columns[pack] = packed(fullest[None, None])
    others = {p: seats for p, seats in segment.live[segment.start].items() if columns(p) != {pack}}
    examples, kinds = sorter.kinds(samples, others)
    after = afterwards | {pack: plan.liveness.everyone}
    ways = trial(plan.segment(segment.start, segment.end, after), samples.take(examples))[0]
    drawn = fullest - unpacked(cells_of(ways, pack)[0], len(fullest))
    if multisets.sizes(drawn).max() > multisets.sizes(packs).min():
        raise CannotReweight
    # Ways from different examples are kept apart, since a probe may also read what they left alone.
    example = cells_of(ways, SOURCE)[0]
    seen = [
        *sorter.seen(ways, segment.live[segment.end]),
        *(ways.columns[n] for n in stepper.fired),
    ]
    results, result = classes(ways.size, [example[None], *seen])
    if np.bincount(example[results])[kinds].sum() > MOST_ROWS:
        raise TooManyRows
    parts = []
    for kind in range(len(examples)):
        rows, own = np.flatnonzero(kinds == kind), np.flatnonzero(example == kind)
        own = own[result[own].argsort(kind="stable")]
        found, starts = np.unique(result[own], return_index=True)
        stepper.budget.spend(2 * len(rows) * len(own), calls=20)
        chances = _summed(packs[rows], fullest, drawn[own], np.log(weights(ways)[own]), starts)
        if np.abs(chances.sum(axis=1) - 1).max() > _MOST_MISSED:
            raise CannotReweight
        row, which = np.nonzero(chances)
        parts.append((rows[row], results[found[which]], chances[row, which]))
    sample, way, chance = map(np.concatenate, zip(*parts, strict=True))
    tried = ways.take(way)
    tried.columns |= {SOURCE: sample[None], WEIGHT: chance[None]}
    return tried, Gains()


def _summed(packs: Column, fullest: Column, drawn: Column, logs: Column, starts: Column) -> Column:
    """For each pack, the chance of each run of ways. `logs` are of their chances with `fullest`.

    The chance of drawing certain entries in a certain order is a product with a factor for each
    entry, over one for the size. So its logarithm is a sum, and all of them are a matrix product.
    """
    terms = [(packs[:, e], fullest[e], drawn[:, e], 1) for e in np.flatnonzero(drawn.any(axis=0))]
    terms.append((multisets.sizes(packs), fullest.sum(), multisets.sizes(drawn), -1))
    of_packs, of_ways = [np.ones(len(packs))], [logs]
    for held, most, taken, sign in terms:
        for earlier in range(int(taken.max())):
            left = (held.astype(float) - earlier) / (int(most) - earlier)
            of_packs.append(sign * np.log(left, out=np.full(len(left), _NEVER), where=left > 0))
            of_ways.append(taken > earlier)
    left, right = np.column_stack(of_packs), np.array(of_ways, float)
    parts = np.array_split(left, 1 + len(packs) * len(logs) // _AT_ONCE)
    return np.vstack([np.add.reduceat(np.exp(part @ right), starts, axis=1) for part in parts])
