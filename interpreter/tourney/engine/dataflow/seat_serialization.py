"""Rewrites a program so that contestants take their own segments of it one after another.

    all: aim = d20                        Ann: aim = d20
    all: if aim >= 15, add a point   ->   Ann: if aim >= 15, add a point
                                          Bob: aim = d20
                                          Bob: if aim >= 15, add a point

Ann's 20 rows are merged into 2 before Bob's die is multiplied in, so there are at most 40 in place
of 400. No result changes, since in such a segment nobody reads what another writes.
"""

from collections.abc import Container
from dataclasses import replace
from functools import lru_cache

from tourney.engine.columns.batch import PLAYING
from tourney.engine.dataflow.liveness import Liveness, values_read
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.endings import Settle
from tourney.engine.instructions.flow import FOCUS, Branch, Focus, Open, Turn, waiting
from tourney.engine.instructions.instruction import Begin, Instruction, Reveal
from tourney.engine.instructions.rolls import ThrowDice, Total
from tourney.engine.passes import Pass
from tourney.engine.runtime.program import Program, linked


def serialized(program: Program, assumed: Assumptions, together: Container[int] = ()) -> Program:
    """The instructions in `together` stay as they are, and so do the loops around them."""
    if Pass.SEAT_SERIALIZATION not in assumed.passes:
        return program
    liveness, wanted = _as_written(program, assumed)
    old, new, alone, at = program.instructions, list[Instruction](), dict[int, int](), 0
    while at < len(old):
        ends = _ends(liveness, wanted, at, together) if assumed.seats > 1 else []
        end = _narrowest(liveness, at, ends) if ends else at
        if end == at:
            new.append(old[at])
            at += 1
            continue
        copy = [_focused(each, old[at].mask) for each in old[at:end]]
        for seat in range(assumed.seats):
            alone |= dict.fromkeys(range(len(new), len(new) + len(copy) + 1), seat)
            new += [Focus(old[at].rule, old[at].mask, seat), *copy]
        at = end
    return replace(linked(new), alone=alone)


def taken_alone(
    program: Program, assumed: Assumptions, start: int, end: int
) -> tuple[int, Program]:
    """How far from `start` seats can go by themselves, and the program for the one in FOCUS."""
    stop, old = (
        max([start, *_ends(*_as_written(program, assumed), start, [end])]),
        program.instructions,
    )
    own = (_focused(each, old[start].mask) for each in old[start:stop])
    return stop, replace(program, instructions=(*old[:start], *own, *old[stop:]))


@lru_cache(maxsize=8)
def _as_written(program: Program, assumed: Assumptions) -> tuple[Liveness, list[frozenset[str]]]:
    """With the columns that anything reads from each instruction on."""
    liveness = Liveness(program, replace(assumed, as_written=True))
    return liveness, [
        frozenset[str]().union(*map(columns, each)) for each in liveness.live([PLAYING])
    ]


def _focused(instruction: Instruction, mask: str) -> Instruction:
    if isinstance(instruction, Open) and instruction.reached == mask:
        instruction = replace(instruction, reached=FOCUS)
    return replace(instruction, mask=FOCUS) if instruction.mask == mask else instruction


def _ends(
    liveness: Liveness, wanted: list[frozenset[str]], start: int, together: Container[int]
) -> list[int]:
    """Where such a segment from `start` can end, with dice or choices in it."""
    instructions, ends, by_chance = liveness.program.instructions, list[int](), False
    first = instructions[start]
    if isinstance(first, Total | Reveal) or (isinstance(first, ThrowDice) and first.index):
        return []
    own, others, read, written, spread, made = (set[str]() for _ in range(6))
    for at, each in enumerate(instructions[start:], start):
        if at > start and isinstance(each, Begin) and each.mask == first.mask and not by_chance:
            break
        inner = [waiting(each.rule)] if isinstance(each, Branch | Turn) else []
        inner += [m for left in each.ends for m in left.masks] if isinstance(each, Settle) else []
        masks = {each.mask, each.reached if isinstance(each, Open) else each.mask}
        inner += () if isinstance(each, Reveal) else masks - {instructions[start].mask}
        if at in together or not each.separable(liveness.assumed) or not made.issuperset(inner):
            break
        for effect in liveness.effects[at]:
            read.update(value.column for value in values_read(effect))
            others.update(value.column for value in values_read(effect) if value.who)
            (spread if effect.spreads else own).update(effect.changes)
            written.update(() if effect.shifts else effect.changes)
            made.update(() if isinstance(each, Total | Turn) else effect.kills)
        if others & own or spread & (read | written):
            break
        by_chance |= isinstance(each, ThrowDice | Decide) and each.rule not in liveness.assumed.off
        # A column such as a mask is replaced for all at once, so each seat must be done with it.
        if (
            by_chance
            and not isinstance(each, Begin | ThrowDice)
            and made.isdisjoint(wanted[at + 1])
        ):
            ends.append(at + 1)
    return ends


def _narrowest(liveness: Liveness, start: int, ends: list[int]) -> int:
    """The first end, before more dice, after which the segment has no use for what it has made.

    The other seats then catch up, which can let the next dice be reduced at once. Among many
    seats, it is better to finish adding to one's counters.
    """
    instructions, effects = liveness.program.instructions, liveness.effects
    chances = [n for n in range(start, ends[-1]) if isinstance(instructions[n], ThrowDice | Decide)]
    for following in chances:
        if not (end := max((n for n in ends if n <= following), default=0)):
            continue
        made = {name for at in range(start, end) for name in liveness.gives(at, or_adds=True)}
        later = [effect for at in range(end, ends[-1]) for effect in effects[at] if effect.changes]
        used = {read.name for effect in later for read in values_read(effect)}
        used.update(n for e in later if liveness.assumed.seats > 2 or not e.shifts for n in e.adds)
        if made.isdisjoint(used):
            return end
        # Once the foe's values have been used up, what they came to is less to keep than they are.
        looked = (
            read.who for at in range(start, end) for e in effects[at] for read in values_read(e)
        )
        looks = (read.who for effect in later for read in values_read(effect))
        if liveness.assumed.seats == 2 and any(looked) and not any(looks):
            return end
    return ends[-1]
