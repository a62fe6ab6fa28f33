"""What the table may see of a bout that is not over."""

from collections.abc import Iterable, Sequence

from tourney.model.events import Event
from tourney.play.bouts import Paused


def _rivals(paused: Paused, seats: Iterable[int]) -> bool:
    """Whether those seats hold players who are on different sides."""
    return len({paused.start.sides[seat] for seat in seats if paused.seated[seat].player}) > 1


def is_hidden(paused: Paused) -> bool:
    """Whether another player at the table must not see what is typed."""
    step, question = paused.wanted.step, paused.wanted.question
    if step.secret_until:
        return _rivals(paused, range(len(paused.seated)))
    if question is None or question.decision.by_gm:
        return False
    # Even an open choice is made by all at once, so none may hear another's first.
    choosing = paused.wanted.batch.full(question.mask)[:, 0]
    return _rivals(paused, choosing.nonzero()[0].tolist())


def visible(events: Sequence[Event], paused: Paused, to_all: bool = False) -> list[Event]:
    """Players who are all on one side see their own secrets, unless this is `to_all`."""
    guarded = to_all or _rivals(paused, range(len(paused.seated)))
    trusted = [entrant.name for entrant in paused.seated if entrant.player and not guarded]
    shown, revealed = [], set[str]()
    for event in reversed(events):
        if event.kind == "reveal":
            revealed.add(event.rule)
        elif not event.secret or event.secret in revealed or event.who in trusted:
            shown.append(event)
    return shown[::-1]
