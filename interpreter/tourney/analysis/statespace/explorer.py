"""Finds every state that a bout can be in at the start of a loop's turn, and where each leads.

For "each rolls a d6 until somebody gets a 6", the start leads to one state, a new turn. That leads
back to itself with chance 25/36, and to three ends: Ann wins, Bob wins, or both do.

Rows from different states are never merged, since each edge needs its own source. When many such
rows become alike in mid-turn, the explorer "pauses": it makes a state there, and they continue from
it as one row. States with a tiny chance are not explored, unless together they could matter.
"""

from collections import defaultdict, deque

import numpy as np

from tourney.analysis.statespace.budget import BATCH_BYTES, OverBudget, size_of
from tourney.analysis.statespace.like_teammates import in_order
from tourney.analysis.statespace.markov import Edges, visits
from tourney.analysis.statespace.steps.rows import SOURCE, cells_of, fingerprints, weights
from tourney.analysis.statespace.steps.stepping import Live, Stepper, TooManyStates
from tourney.engine.columns.batch import REPETITIONS, Batch, join
from tourney.engine.columns.grouping import TooManyRows, classes
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.flow import Open, Turn
from tourney.engine.passes import Pass
from tourney.engine.runtime.machine import Queues
from tourney.model.steps import Group, walk

_MOST_LEFT_OUT = 1e-12
"""The greatest chance that a bout comes to any of the states that were not followed up."""
_FEW_KINDS = 10
"""Fewer kinds of row than this make so few states that it pays to pause sooner."""
_WAVE_BYTES, _FEW_STATES, _RECENT_WAVES = BATCH_BYTES / 3, 30, 6
_STATE_BYTES, _EDGE_BYTES = 150, 32


class Explorer:
    """State 0 is the start. Each row holds the state that it last left, and its chance since."""

    least_to_pause: float = 500
    """Rows also become states in mid-turn, if there are this many and that makes far fewer."""

    def __init__(self, stepper: Stepper) -> None:
        self.stepper, self.plan, self.budget = stepper, stepper.plan, stepper.budget
        self.machine, self.liveness = stepper.machine, self.plan.liveness
        self.program, self.end = self.plan.program, len(self.plan.program.instructions)
        self.live: Live = self.plan.live
        turns = (at for at, i in enumerate(self.program.instructions, 1) if isinstance(i, Turn))
        self.rests = {*turns, self.end}
        """The instructions at which rows stop and become states."""
        self.breaks = self.plan.breaks
        """The instructions that end a straight run, such as branches."""
        self.places: list[int] = []
        """The instruction at which each state stands."""
        self.ends: list[Batch] = []
        """The states at the end of the bout, with their numbers in SOURCE."""
        self.firings: dict[bytes, int] = {}
        """A number for each kind of edge, keyed by a bitmap of the rules that each seat took."""
        self.pauses: list[int] = []
        """The states that stand in mid-turn."""
        self.gathering: set[int] = set()
        """The instructions whose states wait until no others do, since they share much work."""
        self.sorts_teammates = False
        """Set by a caller who wants no figure for a single seat. See `like_teammates.py`."""
        self.waves = 0
        self._spread = deque([1.0], maxlen=_RECENT_WAVES)
        """For some recent waves, the bytes of the rows that each state led to."""
        self._edges: list[tuple[Column, ...]] = []
        self._known: dict[int, dict[bytes, int]] = defaultdict(dict)
        self._waiting: Queues = defaultdict(list)
        self._likely = np.zeros(0)
        """For each state, a low estimate of its chance. It is followed up if that is not tiny."""
        self._tiny = 1e-16

    def explore(self, start: Batch, at: int) -> None:
        """Raises TooManyStates, Unsolved, or UnevenLoop if the plan assumed too much."""
        start = self.stepper.setting_out(start.without([REPETITIONS]), np.zeros(start.size, int))
        varied = (name for name, column in start.columns.items() if column.shape[1] > 1)
        self.stepper.sorter.changing.update(varied)
        self.places, self._likely = [at], np.ones(1)
        if at in self.rests and start.size > 1:
            self._connect(start, self.numbered(at, start))
        else:
            self._waiting[at] = [start]
        while ready := self._next_wave():
            self.waves += 1
            for at, batches in self._measured_wave(ready).items():
                batch = join(batches)
                try:
                    self._connect(batch, self.numbered(at, batch))
                except (TooManyRows, OverBudget):
                    raise TooManyStates(at, batch) from None
        self.stepper.cut_short |= any(self._waiting.values())

    def _measured_wave(self, ready: Queues) -> Queues:
        """Takes a wave, and sizes the next by how many rows each state led to in this one."""
        stepper, states = self.stepper, sum(b.size for some in ready.values() for b in some)
        before, stepper.largest = stepper.largest, 0
        arrivals = self.wave(ready)
        self._spread.append(1 + stepper.largest / states)
        stepper.largest = before
        return arrivals

    def _next_wave(self) -> Queues:
        """The states to explore next. It is empty when the exploration is finished."""
        ready = self._ready()
        if not ready and self.underrated():
            ready = self._ready()
        return ready

    def edges(self) -> Edges:
        found = Edges.joined(len(self.places), self._edges)
        # So that they are not held twice over.
        self._edges = [(found.source, found.target, found.chance, found.kind)]
        return found

    def counts_turns(self, loop: Group) -> bool:
        """Whether all the loop's turns were taken together, as states of the bout itself."""
        instructions = self.program.instructions
        opened = {each.rule for each in instructions if isinstance(each, Open)}
        at_once = opened - {each.rule for each in instructions if isinstance(each, Turn)}
        apart = {instructions[at].rule for at in self.program.alone}
        return loop not in apart and loop not in walk(at_once)

    def wave(self, queues: Queues) -> Queues:
        """Advances every row to the next instruction in `rests`."""
        arrivals: Queues = {}
        while queues:
            at = min(queues)
            batch = join(queues.pop(at))
            try:
                parts = self.advanced(at, batch, queues)
            except (TooManyRows, OverBudget):
                raise TooManyStates(at, batch) from None
            for target, part in parts:
                if part.size and self._goes_straight_on(target, part):
                    queues.setdefault(target, []).append(self.liveness.tidied(part))
                elif part.size:
                    waiting = arrivals if target in self.rests else queues
                    waiting.setdefault(target, []).append(part)
        return arrivals

    def _goes_straight_on(self, at: int, batch: Batch) -> bool:
        """Whether these rows skip becoming states as one contestant's turn begins. Rows from one
        source can still be merged later, which they could not be from states of their own."""
        turn = self.program.instructions[at - 1]
        if not isinstance(turn, Turn) or turn.rule.repeats or at in self.gathering:
            return False
        if batch.size < self.least_to_pause or Pass.STATELESS_TURNS not in self.plan.passes:
            return False
        return bool(np.ptp(batch.columns[SOURCE]) == 0)

    def advanced(self, at: int, batch: Batch, queues: Queues) -> list[tuple[int, Batch]]:
        if at in self.plan.breaks:
            return self.stepper.step(at, batch)
        end = min(n for n in (*self.breaks, *self.rests, *queues) if n > at)
        pause = self._pause if Pass.MID_TURN_STATES in self.plan.passes else None
        return [(end, self.stepper.run(at, end, batch, self.live, pause))]

    def numbered(self, at: int, batch: Batch, likely: float = 0) -> Column:
        """The state that each row is in. Those that are new will be followed up."""
        batch, known = self.liveness.tidied(batch), self._known[at]
        if self.sorts_teammates and at < self.end and at not in self.program.alone:
            self.budget.spend(40 * batch.size * len(batch.sides))
            batch = in_order(self.plan, at, batch)
        rows, kinds, keys = fingerprints(batch, self.stepper.sorter.seen(batch, self.live[at]))
        self.budget.spend(300 * len(keys), calls=len(self.live[at]))
        first, before = len(self.places), len(known)
        numbers = np.array([known.setdefault(key, first + len(known) - before) for key in keys])
        if len(known) > before:
            self.budget.keep(_STATE_BYTES * (len(known) - before))
            fresh = self.new_states(
                at, batch.without(self.plan.spent[at]).take(rows[numbers >= first])
            )
            self.budget.keep(size_of(fresh))
            (self.ends if at == self.end else self._waiting[at]).append(fresh)
        self._likely[numbers] += likely
        return np.asarray(numbers[kinds])

    def new_states(self, at: int, batch: Batch) -> Batch:
        first = len(self.places)
        self.places += [at] * batch.size
        if len(self.places) > len(self._likely):
            self._likely = np.pad(self._likely, (0, len(self.places)))
        return self.stepper.setting_out(batch, np.arange(first, len(self.places)))

    def _connect(self, batch: Batch, target: Column) -> None:
        """Records edges from each row's source state to its `target`, summing equal ones."""
        source = cells_of(batch, SOURCE)[0]
        fired = [batch.columns[name] for name in self.stepper.fired]
        examples, firing = classes(batch.size, fired)
        bits = np.stack([batch.full(word)[:, examples] for word in fired]).transpose(2, 0, 1)
        codes = np.array([self.firings.setdefault(b.tobytes(), len(self.firings)) for b in bits])
        rows, same = classes(batch.size, [source[None], target[None], firing[None]])
        self.budget.keep(_EDGE_BYTES * len(rows))
        self.budget.spend(60 * batch.size + 100 * len(examples), calls=10)
        source, target, kind = (
            n.astype(np.int32) for n in (source[rows], target[rows], codes[firing[rows]])
        )
        chances = np.bincount(same, weights(batch))
        self._edges.append((source, target, chances, kind))
        np.add.at(self._likely, target, self._likely[source] * chances)

    def _pause(self, at: int, batch: Batch, kinds: Column) -> Batch:
        """Makes states of rows that differ only in their past, or are too unlikely to follow."""
        if batch.size < self.least_to_pause * min(1, (kinds.max() + 1) / _FEW_KINDS):
            return batch
        unlikely = self._likely[cells_of(batch, SOURCE)[0]] * weights(batch) < self._tiny
        if batch.size < 2 * (kinds.max() + 1) and unlikely.mean() < 0.2:
            return batch
        rows = np.zeros(kinds.max() + 1, int)
        rows[kinds] = np.arange(batch.size)
        states = self.new_states(at, batch.take(rows))
        self.pauses += states.columns[SOURCE][0].tolist()
        self._connect(batch, states.columns[SOURCE][0, kinds])
        likely, unlikely_states = self._parted(states)
        if unlikely_states.size:
            self.budget.keep(size_of(unlikely_states))
            self._waiting[at].append(unlikely_states)
        return likely

    def _parted(self, states: Batch) -> tuple[Batch, Batch]:
        """Those that are likely enough to follow up, and the rest."""
        likely = self._likely[states.columns[SOURCE][0]] >= self._tiny
        if likely.all() or not likely.any():
            nobody = Batch(states.sides, 0, {})
            return (states, nobody) if likely.all() else (nobody, states)
        return states.take(np.flatnonzero(likely)), states.take(np.flatnonzero(~likely))

    def _ready(self) -> Queues:
        """Removes and returns the waiting states that are likely enough to explore, or as many of
        them as memory has room for."""
        ready: Queues = {}
        room = max(_FEW_STATES, _WAVE_BYTES / max(self._spread))
        for at in sorted(self._waiting, key=self.gathering.__contains__):
            if not (batches := self._waiting[at]) or (at in self.gathering and ready) or room < 1:
                continue
            likely, rest = self._parted(join(batches))
            batches[:] = [rest] if rest.size else []
            if likely.size > room:
                batches.append(likely.take(np.arange(int(room), likely.size)))
                likely = likely.take(np.arange(int(room)))
            if likely.size:
                self.budget.keep(-size_of(likely) if self.waves else 0)
                ready[at], room = [likely], room - likely.size
        return ready

    def underrated(self) -> bool:
        """Whether the unexplored states could matter after all. If so, it lowers the threshold
        `_tiny`, so that some of them become ready."""
        waiting = [b.columns[SOURCE][0] for batches in self._waiting.values() for b in batches]
        if not waiting:
            return False
        left, reached = np.concatenate(waiting), visits(edges := self.edges(), self.budget)
        if reached[left].sum() < _MOST_LEFT_OUT:
            return False
        self.budget.work -= 200 * len(edges.source)
        self._likely[: len(reached)] = reached
        self._tiny = min(self._tiny / 1e4, reached[left].max())
        return True
