"""Making the same choice as last time, for whoever is being asked."""

from tourney.engine.drivers.orders import ordered, spelt
from tourney.model.orders import as_order
from tourney.play.entries.answers import TypedChoice
from tourney.play.replay.position import Position


def last_choice(position: Position) -> str:
    """Their latest choice at this step, in any bout, written as an order. It may be empty."""
    if not position.paused or not position.paused.wanted.question:
        return ""
    wanted = position.paused.wanted
    if wanted.last:
        return wanted.last
    own = (
        entry.value
        for entry in reversed(position.entries)
        if isinstance(entry, TypedChoice) and entry.value
        if (entry.who, entry.step) == (wanted.blank.who, wanted.blank.step)
    )
    earlier = next(own, "")
    return as_order(earlier, wanted.step) if earlier else ""


def same_choice(position: Position) -> str | None:
    """The option that would repeat it. None if there was none, or it is not allowed now."""
    if not (position.paused and (order := last_choice(position))):
        return None
    question, seat = position.paused.wanted.question, position.paused.wanted.seat
    assert question is not None
    pick = ordered(order, question, seat)
    return None if pick is None else spelt(question, seat)[pick]
