"""What the table may see of a bout that is not over."""

from collections.abc import Sequence

from tourney.model.entrants import Entrant
from tourney.model.events import Event


def visible(
    events: Sequence[Event], seated: Sequence[Entrant], to_all: bool = False
) -> list[Event]:
    """A lone player sees their own secrets, unless this is `to_all`."""
    players = [entrant.name for entrant in seated if entrant.player]
    trusted = players[0] if len(players) == 1 and not to_all else ""
    shown, revealed = [], set[str]()
    for event in reversed(events):
        if event.kind == "reveal":
            revealed.add(event.rule)
        elif not event.secret or event.secret in revealed or event.who == trusted:
            shown.append(event)
    return shown[::-1]
