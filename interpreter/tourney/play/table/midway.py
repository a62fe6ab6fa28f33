"""A bout's seats as they stood part of the way through its story.

Say that Ann has 5 points now, and the story's events add 1 and then 4. After the first she had
the total that it gives, 1. Before it she had that total less the amount, 0.
"""

from collections.abc import Sequence

from tourney.engine.trace.usage import usage_of
from tourney.model.events import (
    AmountAdded,
    EndingTaken,
    EntriesMoved,
    Event,
    ValueChanged,
)
from tourney.model.expressions import Const
from tourney.model.values import Number, Value
from tourney.play.table.screen_view import CardView, SeatView
from tourney.play.visibility.counters import Size


def seats_after(bout: CardView, events: int) -> list[SeatView]:
    """A counter is left out if what it held cannot be told from those events."""
    told, untold = bout.story.events[:events], bout.story.events[events:]
    gone = {e.who for e in told if isinstance(e, EndingTaken) and e.how in ("out", "lose")}
    seats, from_secrets = [], usage_of(bout.contest.stage_rules).from_secrets
    for seat in bout.seats:
        counters = {}
        for name, now in seat.counters.items():
            counter = bout.contest.rules.counters[name]
            earlier, later = _changes(told, name, seat), _changes(untold, name, seat)
            if counter.secret or name in from_secrets:
                # Its changes are not all told, so only how it stands at the end is known.
                value = None
            elif not later:
                value = now
            elif earlier:
                value = _after(earlier[-1])
            elif (value := _before(later[0])) is None and not counter.carry:
                value = counter.start.value if isinstance(counter.start, Const) else None
            if value is not None:
                counters[name] = value
        left = seat.left and seat.name in gone
        seats.append(seat._replace(counters=counters, left=left, asked=False))
    return seats


def _changes(events: Sequence[Event], name: str, seat: SeatView) -> list[ValueChanged]:
    owners = (seat.name, seat.team, "")
    return [
        e for e in events if isinstance(e, ValueChanged) and e.what == name and e.owner in owners
    ]


def _after(change: ValueChanged) -> Value | Size | None:
    if change.size is not None:
        return Size(change.size)
    return change.total if isinstance(change, AmountAdded | EntriesMoved) else change.value


def _before(change: ValueChanged) -> Value | None:
    if not isinstance(change, AmountAdded) or change.capped:
        return None
    total, amount = change.total, change.value
    return total - amount if isinstance(total, Number) and isinstance(amount, Number) else None
