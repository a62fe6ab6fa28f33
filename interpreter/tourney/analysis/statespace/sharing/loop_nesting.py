"""Works out a loop by itself, where it sees little of the rest of the bout.

Say each round, a contestant rolls until a 6 comes, and scores if that took at most three tries.
With 50 possible scores, each state of the inner loop would be found 50 times over. But the loop
reads no score, so it is solved once, as a chain of its own. It is then a segment with a few
outcomes, which are paired with the rows as any segment's are.
"""

from functools import partial

import numpy as np

from tourney.analysis.statespace.explorer import Explorer
from tourney.analysis.statespace.markov import Unsolved, visits
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.sharing.outcomes import OutcomeCache, Trial
from tourney.analysis.statespace.sharing.reweighting import CannotReweight, Hand, hands, reweighted
from tourney.analysis.statespace.sharing.round_sharing import rounds
from tourney.analysis.statespace.sharing.segments import Segment
from tourney.analysis.statespace.steps.rows import SOURCE, WEIGHT, cells_of, fingerprints
from tourney.analysis.statespace.steps.stepping import Stepper, TooManyStates
from tourney.analysis.statespace.steps.tallying import Gains
from tourney.engine.columns.batch import Batch, join
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.instruction import Fire
from tourney.engine.instructions.probes import EVERY_SEAT
from tourney.engine.passes import Pass
from tourney.engine.runtime.machine import Queues
from tourney.model.steps import Group
from tourney.problems import TourneyError

_FEW_STARTS = 8
_FEW_PACKS = 4
_MOST_REPORTS = 4
"""Each step that is reported on can double the states of a loop that is worked out by itself."""


def _nestable(plan: BoutPlan) -> dict[int, int]:
    """Where each loop opens, and where it ends, if it could be worked out by itself."""
    instructions, found = plan.program.instructions, {}
    for head, past in plan.program.targets.items():
        loop, inside = instructions[head].rule, range(head, past)
        reports = sum(
            plan.liveness.doers(at).bit_count()
            for at in plan.needed.intersection(inside)
            if isinstance(instructions[at], Fire)
        )
        by_chance = not plan.chances.isdisjoint(inside)
        if by_chance and isinstance(loop, Group) and loop.repeats and reports <= _MOST_REPORTS:
            found[head - 1] = past
    return found


class NestingExplorer(Explorer):
    def __init__(self, stepper: Stepper, timed: Group | None) -> None:
        """The turns of the loop `timed` are states of the bout itself, so they can be counted."""
        super().__init__(stepper)
        passes = self.plan.passes

        def untimed(start: int, end: int) -> bool:
            inside = self.program.instructions[start:end]
            return not timed or all(each.rule is not timed for each in inside)

        self.loops = {at: past for at, past in _nestable(self.plan).items() if untimed(at, past)}
        found = hands(self.plan) if Pass.DRAW_REWEIGHTING in passes else ()
        self.hands = {at: hand for at, hand in found if untimed(at, hand.end)}
        alike = rounds(self.plan) if Pass.ROUND_SHARING in passes else ()
        self.rounds = {at: end for at, end in alike if untimed(at, end)}
        self.breaks = self.breaks.union(self.loops, self.hands, self.rounds)
        self.gathering = {at for at, hand in self.hands.items() if hand.pack}
        self.outcomes = OutcomeCache(stepper)
        self._starts: dict[int, set[bytes]] = {}
        self._apart: set[range] = set()
        """The instructions that have been worked out by themselves."""

    def counts_turns(self, loop: Group) -> bool:
        places = [at for at, each in enumerate(self.program.instructions) if each.rule is loop]
        nested = (at in span for span in self._apart for at in places)
        return super().counts_turns(loop) and not any(nested)

    def advanced(self, at: int, batch: Batch, queues: Queues) -> list[tuple[int, Batch]]:
        if at in self.rounds and (parts := self._round(at, self.rounds[at], batch)):
            return parts
        if at in self.hands and (parts := self._dealt(at, self.hands[at], batch)):
            return parts
        if (past := self.loops.get(at)) is None:
            return super().advanced(at, batch, queues)
        segment = self.plan.segment(at, past, self.live[past])
        found = self.outcomes.kinds_for(segment, batch)
        changed = set[str]().union(*map(self.liveness.changes, range(at, past)))
        own = {p: seats for p, seats in segment.live[at].items() if columns(p) & changed}
        samples = found.blank.take(found.rows)
        keys = fingerprints(samples, self.stepper.sorter.seen(samples, own))[2]
        known = self._starts.get(at, set())
        starts = known.union(keys)
        # The loop is explored once for each way of entering it, which may find the same states
        # many times. That pays only if there are few ways, or many rows share each.
        wasted = (len(starts) - len(known)) * len(starts) > max(_FEW_STARTS**2, 4 * batch.size)
        enclosed = any(head < at < foot for head, foot in self.program.targets.items())
        gains = enclosed or at in self.program.alone or samples.size < batch.size
        unshared = samples.size > max(_FEW_STARTS**2, batch.size / 2)
        if not gains or wasted or unshared:
            return super().advanced(at, batch, queues)
        self._starts[at] = starts
        split = self.outcomes.pairing(found, batch, self._tried)
        return [self.stepper.taken(split, batch, past, self.live)]

    def _round(self, at: int, end: int, batch: Batch) -> list[tuple[int, Batch]]:
        """Takes a round as one segment. Empty once rounds have begun in too many ways for that."""
        found = self.outcomes.kinds_for(self.plan.segment(at, end, self.live[end]), batch)
        starts = self._starts.setdefault(at, set())
        starts.update(self.outcomes.keys(found))
        if len(starts) > _FEW_STARTS:
            del self.rounds[at]
            return []
        split = self.outcomes.pairing(found, batch, self._tried)
        return [self.stepper.taken(split, batch, end, self.live)]

    def _dealt(self, at: int, hand: Hand, batch: Batch) -> list[tuple[int, Batch]]:
        """Takes a seat's whole hand as one segment. Empty if that cannot be done, or is no use."""
        segment = self.plan.segment(at, hand.end, self.live[hand.end])
        found = self.outcomes.kinds_for(segment, batch)
        trial: Trial = self._tried
        if len(found.rows) > _FEW_PACKS:
            if not hand.pack:
                return []
            trial = partial(reweighted, self.stepper, hand.pack, self.live[hand.end], self._tried)
        tallies = self.stepper.tallies
        try:
            split = self.outcomes.pairing(found, batch, trial)
        except (CannotReweight, TourneyError, Unsolved):
            # The fullest pack can lead to a fault that no true one does. The long way will tell.
            self.stepper.tallies = tallies
            del self.hands[at]
            return []
        return [self.stepper.taken(split, batch, hand.end, self.live)]

    def _tried(self, segment: Segment, samples: Batch) -> tuple[Batch, Gains]:
        self._apart.add(range(segment.start, segment.end))
        inner = _LoopExplorer(self, segment)
        try:
            return inner.tried(samples)
        except Unsolved as stuck:
            # The refusal names the loop by the place of a state.
            self.places.append(min(inner.places[state] for state in stuck.states))
            raise Unsolved([len(self.places) - 1], stuck.endless) from None
        except TooManyStates:
            self.waves += inner.waves
            raise


class _LoopExplorer(NestingExplorer):
    """Explores one inner loop. Each state also holds the sample row that it came from, and the
    rules taken since."""

    def __init__(self, outer: NestingExplorer, segment: Segment) -> None:
        super().__init__(stepper := outer.stepper, None)
        self.outcomes = outer.outcomes
        self.segment, self.end, self.origin = segment, segment.end, f"@origin {segment.start}"
        self.loops = {at: past for at, past in self.loops.items() if at > segment.start}
        self.hands = {
            at: hand
            for at, hand in self.hands.items()
            if at > segment.start or (at == segment.start and hand.end < segment.end)
        }
        self.rounds = {at: end for at, end in self.rounds.items() if at > segment.start}
        # Each sample becomes a state at once, so that what it gains is put down to it alone.
        self.rests |= {segment.start, self.end}
        carried = dict.fromkeys([self.origin, *stepper.fired], EVERY_SEAT)
        stepper.sorter.changing.update(carried)
        self.live = {at: probes | carried for at, probes in segment.live.items()}
        self._origins = [np.zeros(1, int)]

    def new_states(self, at: int, batch: Batch) -> Batch:
        fired = {name: batch.columns[name] for name in self.stepper.fired}
        self._origins.append(cells_of(batch, self.origin)[0])
        batch = super().new_states(at, batch)
        batch.columns |= fired
        return batch

    def tried(self, samples: Batch) -> tuple[Batch, Gains]:
        samples.columns[self.origin] = np.arange(samples.size)[None]
        self.explore(samples, self.segment.start)
        reached, origins = visits(self.edges(), self.budget), np.concatenate(self._origins)
        ends = join(self.ends)
        ends.columns[WEIGHT] = reached[cells_of(ends, SOURCE)[:1]]
        ends.columns[SOURCE] = cells_of(ends, self.origin)[:1]
        return ends, self.stepper.tallies.totals(reached, origins)
