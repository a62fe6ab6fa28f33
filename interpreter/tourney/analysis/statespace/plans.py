"""The static analysis that exploring needs. It depends on no contestant, so bouts can share it."""

from collections.abc import Container, Mapping
from dataclasses import dataclass

from tourney.analysis.statespace.budget import TRACING
from tourney.analysis.statespace.sharing.segments import Segment, segment_of
from tourney.engine.dataflow.idle_decisions import is_settled
from tourney.engine.dataflow.liveness import Liveness
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.flow import Branch, Turn
from tourney.engine.instructions.instruction import Asking
from tourney.engine.instructions.probes import Probes
from tourney.engine.passes import Pass
from tourney.model.keys import without_mark

_INSTRUCTION = 20_000
"""The work of planning one instruction."""


@dataclass(frozen=True)
class _Spent:
    """The columns whose last use lies before an instruction."""

    last_use: Mapping[str, int]
    at: int

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and self.last_use.get(name, self.at) < self.at


class BoutPlan:
    def __init__(self, liveness: Liveness, at_end: Probes) -> None:
        self.liveness, self.program = liveness, liveness.program
        self.passes = liveness.assumed.passes
        self.live = liveness.live(at_end)
        self.work = _INSTRUCTION * len(self.program.instructions) + TRACING * liveness.traced
        """The cost of planning. A cached plan is charged too, so caching changes no refusal."""
        self.needed = frozenset(liveness.needed)
        placed = list(enumerate(self.program.instructions))
        self.chances = self.needed & {n for n, i in placed if isinstance(i, Asking)}
        self.chances -= {n for n, i in placed if is_settled(i, liveness.assumed)}
        """The instructions that can split a row: rolls, draws and decisions."""
        self.breaks = {at for at, each in placed if isinstance(each, Branch | Turn)}
        self.changing = set[str]().union(*map(liveness.changes, range(len(placed))))
        self.spent = self._spent()
        """At each instruction, the columns that nothing will touch again."""
        self.seen = [frozenset[str]().union(*map(columns, probes)) for probes in self.live]
        """At each instruction, the columns that its probes read."""
        self._segments: dict[object, Segment] = {}

    def _spent(self) -> list[Container[str]]:
        liveness, count = self.liveness, len(self.program.instructions)
        if Pass.DEAD_VALUE_REMOVAL not in self.passes:
            return [frozenset()] * (count + 1)
        loops = [(head, past) for head, past in self.program.targets.items() if head < past]
        last: dict[str, int] = {}
        for at, each in enumerate(self.program.instructions):
            until = max((past for head, past in loops if head <= at < past), default=at)
            probes = (probe for effect in liveness.effects[at] for probe in effect.reads if probe)
            names = liveness.changes(at).union(*map(columns, probes), [each.mask])
            last |= dict.fromkeys((without_mark(name) for name in names), until)
        made = (self.changing & last.keys()).difference(
            liveness.rules.counters, *map(columns, self.live[-1])
        )
        last = {name: last[name] for name in made}
        return [_Spent(last, at) for at in range(count + 1)]

    def segment(self, start: int, end: int, after: Probes, blind: bool = False) -> Segment:
        if (key := (start, end, blind, *after.items())) not in self._segments:
            span, spent = range(start, end), self.spent[end]
            self._segments[key] = segment_of(self.liveness, span, after, self.needed, spent, blind)
        return self._segments[key]
