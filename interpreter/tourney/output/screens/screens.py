"""One viewer's whole screen, in named parts, so that only those that change need be sent."""

from collections.abc import Iterator
from weakref import WeakKeyDictionary

from tourney.output.data.bouts import Data
from tourney.output.document import Block
from tourney.output.receipts import in_brief
from tourney.output.screens import bouts, results
from tourney.output.screens.forms import forms_data, one_word
from tourney.output.screens.questions import question
from tourney.output.words import safe
from tourney.output.writers import html
from tourney.play import views
from tourney.play.floor import Floor, Staged
from tourney.play.position import Position
from tourney.play.position import results as results_of
from tourney.play.snapshots import Snapshot
from tourney.play.views import Viewer, Who


def emblems_of(position: Position) -> dict[str, str]:
    roster = position.festival.roster if position.festival else position.game.field
    return html.emblems([*(entrant.name for entrant in roster), *position.game.names])


class Screens:
    """Remembers what it has laid out, since an entry changes little of it."""

    def __init__(self) -> None:
        self._told = WeakKeyDictionary[Snapshot, dict[Who, Data]]()
        self._public: tuple[object, Data] = None, {}
        self._position: Position | None = None
        self._private: dict[Who, tuple[list[Block], str]] = {}
        self._emblems: dict[str, str] = {}

    def of(self, floor: Floor, viewer: Who, hints: bool) -> Data:
        position, public = floor.position, self._common(floor.position)
        cards = {each.id: self._card(floor, each, viewer, hints) for each in _shown(floor, viewer)}
        screen = public | cards | {"bouts": list(cards)}
        if viewer is Viewer.AUDIENCE:
            return _without(screen, "stage", "story") | {"viewer": {"role": "room"}}
        blocks = results.private(position, viewer)
        if viewer not in self._private or self._private[viewer][0] != blocks:
            self._private[viewer] = blocks, results.fragment(blocks, self._emblems)
        screen |= forms_data(position, viewer) | {"own": self._private[viewer][1]}
        screen["ticket"] = floor.ticket(viewer)
        if isinstance(viewer, str):
            own = [
                {"name": safe(n), "emblem": self._emblems[n]}
                for n in views.played_by(position, viewer)
            ]
            screen["viewer"] = {"role": "player", "name": safe(viewer), "entrants": own}
        else:
            latest = position.latest and safe(in_brief(position.latest, viewer).rstrip("."))
            screen |= {"viewer": {"role": "gm"}, "undo": latest, "strict": floor.strict_ticket()}
        return _without(screen, "latest")

    def _common(self, position: Position) -> Data:
        if position is self._position:
            return self._public[1]
        self._position, field = position, (position.game, position.contest)
        key = field, results_of(position), position.fixtures, position.referee.arena.lasting()
        if key != self._public[0]:
            self._emblems = emblems_of(position)
            self._public = key, results.public(position, self._emblems)
        return self._public[1]

    def _card(self, floor: Floor, staged: Staged, viewer: Who, hints: bool) -> Data:
        bout, told = staged.snapshot, self._told.setdefault(staged.snapshot, {})
        if viewer not in told:
            told[viewer] = bouts.told(bout, viewer)
        emblems = (
            self._emblems if staged.position is floor.position else emblems_of(staged.position)
        )
        card = bouts.card(staged, emblems, viewer) | told[viewer]
        if viewer is Viewer.AUDIENCE or not bout.pauses:
            return card
        may_hint = hints or views.sees_all(viewer)
        asked = [
            question(there, viewer, may_hint, emblems) | {"ticket": ticket}
            for ticket, there in floor.questions(staged, viewer)
        ]
        card |= {"questions": asked, "ticket": floor.ticket(viewer, staged)}
        if views.sees_all(viewer):
            return card | {"tools": _TOOLS, "strict": floor.strict_ticket(staged)}
        own = (
            e.name
            for e, left in zip(bout.seated, bout.left, strict=True)
            if e.player == viewer and not left
        )
        return card | {"tools": list(map(_yielding, own))}


_TOOLS = [
    {"label": "Odds", "line": "/odds", "asks": True},
    {"label": "A step at a time", "line": "/watch"},
    {"label": "Play it out", "line": "/auto"},
]


def _yielding(name: str) -> Data:
    sure = safe(f"{name} gives up this bout. Are you sure?")
    return {"label": safe(f"{name} yields"), "line": f"/yield {one_word(name)}", "sure": sure}


def _shown(floor: Floor, viewer: Who) -> Iterator[Staged]:
    """A player has their own bouts, and the last of them that is over."""
    if isinstance(viewer, Viewer):
        yield from (*floor.over, *floor.open)
        return
    over, under_way = (
        [each for each in listed if any(e.player == viewer for e in each.snapshot.seated)]
        for listed in (floor.over, floor.open)
    )
    yield from (*over[-len(views.played_by(floor.position, viewer)) :], *under_way)


def _without(screen: Data, *names: str) -> Data:
    return {name: part for name, part in screen.items() if name not in names}
