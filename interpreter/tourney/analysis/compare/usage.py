"""Which steps are taken, and which options are offered and picked, in a few trial bouts.

An option is one value of one part of a decision. `bid: {choose: {count: 1 to 3, face: 1 to 6}}` has
nine, such as `DecisionOption("bid", "face", "6")`. Where several entries are chosen at once, each
is an option. Contestants and the placing of dice are not, since no rule file lists them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import cycle
from typing import NamedTuple

import numpy as np

from tourney.analysis.bout_odds import Lineup, Matchup, seating_of
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.drivers.tactics import policy
from tourney.engine.instructions.instruction import Fire, Instruction
from tourney.engine.instructions.questions import Question
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import compile_bout
from tourney.model.actions import Decision
from tourney.model.expressions import Const
from tourney.model.offers import Offer, Parts, Placing
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.steps import Step
from tourney.model.tables import Menu, Type
from tourney.model.values import Kind, typed

BOUTS = 500
_LISTED = (Kind.LABEL, Kind.NUMBER, Kind.YES_NO, Kind.MULTISET)


class DecisionOption(NamedTuple):
    step: str
    part: str
    """The step's own name, unless it has several parts. A script counts as one."""
    value: str


class DecisionSlot(NamedTuple):
    """One of the values that a decision makes."""

    name: str
    part: str
    type: Type
    offer: Offer


def is_for_points(rules: Ruleset, sides: int) -> bool:
    """Whether there is nobody to beat and no way to fail, so that only the score tells anything."""
    return sides == 1 and POINTS in rules.counters and not (rules.challenge or rules.must_win)


def is_script(decision: Decision) -> bool:
    return isinstance(decision.offer, Parts) and decision.offer.script


def listed_in(offer: Offer) -> list[str]:
    """The options that are written out: a menu's, or values as in `choose: [1, 3, 5]`."""
    if isinstance(offer, Menu):
        return [entry.label for entry in offer.entries]
    items = offer.items if isinstance(offer, Placing) else ()
    return [typed(item.value) for item in items if isinstance(item, Const)]


def slots_of(step: Step) -> Iterator[DecisionSlot]:
    """Those that have options, and that a tactic decides."""
    decision = step.decision
    if decision is None or decision.by_gm or decision.by_lot or step.by_gm:
        return
    if isinstance(decision.offer, Placing) and decision.names[1:]:
        return
    for (name, type), offer in zip(decision.gives().items(), cycle(decision.offers), strict=False):
        if type.kind in _LISTED and (listed_in(offer) or not isinstance(offer, Placing)):
            yield DecisionSlot(name, step.name if is_script(decision) else name, type, offer)


class BoutUsage(Sampler):
    """The driver that takes note. Making one fights `bouts` bouts of each lineup."""

    def __init__(self, like: Matchup, lineups: Sequence[Lineup] = (), bouts: int = BOUTS) -> None:
        self.taken: set[str] = set()
        self.offered: Counter[DecisionOption] = Counter()
        """How often each was allowed."""
        self.picked: set[DecisionOption] = set()
        """Those that a tactic picked, or might have by chance."""
        entrants, seating = seating_of(lineups or [like.contestants])
        which, trials = np.divmod(np.arange(bouts * seating.shape[1]), bouts)
        machine = Machine(like.rules, entrants)
        start = machine.seat(seating[:, which], keys(trials, 0, "simulate"), None, like.sides)
        machine.run(compile_bout(like.rules), start, self, self._watch)

    def _watch(self, instruction: Instruction, _: Batch, after: Batch) -> None:
        is_taken = isinstance(instruction, Fire) and after.columns[instruction.mask].any()
        if is_taken and instruction.rule:
            self.taken.add(instruction.rule.name)

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        if slots := list(slots_of(question.step)):
            legal = batch.full(question.spread(question.legal))
            wanted = legal & _wanted(question, len(legal))
            for slot in slots:
                values = batch.full(question.spread(question.options[slot.name]))
                self.offered += _counted(question, slot, values[legal])
                self.picked.update(_counted(question, slot, values[wanted]))
        return super().decide(batch, question)


def _wanted(question: Question, options: int) -> Column:
    """For each option, those whose tactic gives it any chance."""
    plan = policy(question)
    picked = np.asarray(np.arange(options)[:, None, None] == plan.pick)
    if plan.weights is None:
        return picked
    return np.where(plan.weights.any(axis=0), plan.weights > 0, picked)


def _counted(question: Question, slot: DecisionSlot, cells: Column) -> Counter[DecisionOption]:
    codec, found = question.evaluator.codec, Counter[DecisionOption]()
    codes, counts = np.unique(cells, return_counts=True)
    for code, count in zip(codes.tolist(), counts.tolist(), strict=True):
        value = codec.decode(code, slot.type.kind)
        for each in dict.fromkeys(value) if isinstance(value, tuple) else [typed(value)]:
            found[DecisionOption(question.step.name, slot.part, each)] += count
    return found
