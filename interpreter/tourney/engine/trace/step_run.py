"""One of a step's instructions, as a batch has carried it out. Its events are made from this.

They are made field by field for the whole batch. If Ann and Bob take `add: {points: 2}`, then

    run.events(AmountAdded, spots, what="points", value=[2, 2], total=[2, 5])

gives an event for each of them, and fills in the fields that every event has.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.trace.conditions import Conditions
from tourney.engine.trace.event_cache import EventCache, Found, Made
from tourney.engine.trace.reader import Reader, Spot
from tourney.engine.trace.usage import Usage
from tourney.model.events import Event, Working
from tourney.model.expressions import Expr
from tourney.model.steps import Step
from tourney.model.values import Kind, Value

Seen = Iterable[tuple[Spot, Event]]


@dataclass
class StepRun:
    step: Step
    read: Reader
    """The batch before the instruction."""
    after: Batch
    mask: Column
    """Those for whom there are events."""
    usage: Usage
    conditions: Conditions
    event_cache: EventCache
    depth: int
    use: int
    secret: str
    for_team: bool
    for_nobody: bool

    def events(
        self,
        kind: type[Made],
        spots: Sequence[Spot],
        idle: list[bool] | bool = False,
        **own: object,
    ) -> list[tuple[Spot, Made]]:
        """An event for each spot. A list has an item for each, and anything else is for them all.

        An `idle` event had no effect, so it is quiet even if its step is not.
        """
        common = {
            "who": None if self.for_nobody else self.read.names(spots),
            "depth": self.depth,
            "secret": self.secret,
            "team": self.teams(spots) if self.for_team else "",
            "quiet": self.step.quiet or idle,
            "use": self.use,
        }
        events = self.event_cache.events(
            self.step, kind, len(spots), common | own, self.usage.symbols
        )
        return list(zip(spots, events, strict=True))

    def spots(self) -> list[Spot]:
        return self.read.spots(self.mask)

    def teams(self, spots: Sequence[Spot]) -> list[str]:
        return [self.read.entrant(spot).team for spot in spots]

    def new_values(self, name: str, kind: Kind, spots: Sequence[Spot]) -> list[Value]:
        """As they are after the instruction."""
        return self.read.decode_all(self.after.columns[name], kind, spots) if spots else []

    def worked(
        self, expr: Expr, spots: Sequence[Spot], find: Callable[[Spot], Found]
    ) -> list[Found]:
        """`find` for each spot, from the numbers behind `expr`."""
        # A name is not among those numbers: a contestant is only a seat.
        if expr.type.kind is Kind.CONTESTANT:
            return list(map(find, spots))
        return self.event_cache.each((self.step, expr), [self.read], spots, find)

    def workings(self, expr: Expr, spots: Sequence[Spot]) -> list[Working | None]:
        read, usage, step = self.read, self.usage, self.step
        return self.worked(expr, spots, lambda spot: read.working(spot, usage, step).of(expr))

    def is_idle(self, name: str, value: Value) -> bool:
        """Whether the value is zero, no or empty, and is never compared with another value."""
        return not value and name not in self.usage.compared

    def is_pack(self, name: str) -> bool:
        return name in self.read.machine.rules.packs
