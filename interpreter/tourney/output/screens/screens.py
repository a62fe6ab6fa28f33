"""One viewer's whole screen, in named parts, so that only those that change need be sent."""

from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tourney.output.data.bouts import Data
from tourney.output.document import Block
from tourney.output.live.receipts import change_told, in_brief
from tourney.output.screens import bouts, results
from tourney.output.screens.forms import forms_data
from tourney.output.screens.questions import question
from tourney.output.screens.waiting import why_idle
from tourney.output.teaching.briefing import briefing
from tourney.output.words import safe
from tourney.output.writers import html
from tourney.play.table.screen_view import CardView, ScreenView, StoryView
from tourney.play.visibility.view import View
from tourney.play.visibility.viewers import Viewer, Who


def emblems_of(view: View) -> dict[str, str]:
    everyone = [entrant.name for entrant in view.festival.roster] if view.festival else view.sides
    return _emblems((*everyone, *view.names))


_emblems = lru_cache(8)(html.emblems)


class _Drawn(NamedTuple):
    """Parts, and what they were drawn from. The tables stand for the field and all its results."""

    tables: Data
    source: object
    parts: Data

    def is_of(self, tables: Data, source: object) -> bool:
        return self.tables is tables and self.source == source


class Screens:
    """Builds screens, and caches their parts, since one entry changes few of them."""

    def __init__(self) -> None:
        self._told = WeakKeyDictionary[StoryView, Data]()
        self._aloud = WeakKeyDictionary[StoryView, str]()
        self._public: list[tuple[object, Data]] = []
        """The tables as the GM and as the players know them. Usually they are the same."""
        self._cards: dict[Who, dict[str, _Drawn]] = {}
        self._private: dict[Who, _Drawn] = {}
        self._own: dict[Who, tuple[list[Block], str]] = {}

    def of(self, shown: ScreenView, hints: bool) -> Data:
        view, viewer, emblems = shown.view, shown.view.viewer, emblems_of(shown.view)
        tables = self._tables(view, emblems)
        cards = self._cards_of(shown, hints, tables)
        screen = tables | cards | {"bouts": list(cards)}
        if viewer is Viewer.AUDIENCE:
            return _without(screen, "stage", "story") | {"viewer": {"role": "room"}}
        source, private = (view.rulings, view.orders), self._private.get(viewer)
        if not (private and private.is_of(tables, source)):
            private = self._private[viewer] = _Drawn(tables, source, self._theirs(view, emblems))
        screen |= private.parts | {"ticket": shown.ticket}
        if not isinstance(viewer, str):
            latest = safe(in_brief(view.latest, viewer).rstrip(".")) if view.latest else None
            screen |= {"undo": latest, "strict": shown.strict_ticket}
        return _without(screen, "latest")

    def _theirs(self, view: View, emblems: dict[str, str]) -> Data:
        """The parts that are the GM's alone, or one player's."""
        viewer, blocks = view.viewer, results.private(view)
        if viewer not in self._own or self._own[viewer][0] != blocks:
            self._own[viewer] = blocks, results.fragment(blocks, emblems)
        parts = forms_data(view) | {"own": self._own[viewer][1]}
        if not isinstance(viewer, str):
            return parts | {"viewer": {"role": "gm"}}
        own = [{"name": safe(name), "emblem": emblems[name]} for name in view.own]
        player = {"role": "player", "name": safe(viewer), "entrants": own}
        return parts | {
            "viewer": player,
            "why idle": why_idle(view),
            "briefing": briefing(view.stage_rules),
        }

    def _cards_of(self, shown: ScreenView, hints: bool, tables: Data) -> Data:
        view, cards = shown.view, {}
        for bout in shown.cards:
            cards[bout.id] = self._kept_card(bout, view, hints, tables)
            if view.sees_all and bout.waiting_for:
                cards[bout.id] = cards[bout.id] | {"strict": bout.strict_ticket}
        self._cards[view.viewer] = {id: self._cards[view.viewer][id] for id in cards}
        return cards

    def card(self, bout: CardView, view: View, hints: bool) -> Data:
        return self._kept_card(bout, view, hints, self._tables(view, emblems_of(view)))

    def _kept_card(self, bout: CardView, view: View, hints: bool, tables: Data) -> Data:
        kept = self._cards.setdefault(view.viewer, {})
        if not (bout.id in kept and kept[bout.id].is_of(tables, (bout, hints))):
            kept[bout.id] = _Drawn(tables, (bout, hints), self._card(bout, view, hints))
        return kept[bout.id].parts

    def _tables(self, view: View, emblems: dict[str, str]) -> Data:
        standing = view.standing
        tables = next((tables for known, tables in self._public if known == standing), None)
        if tables is None:
            tables = results.public(view, emblems)
            self._public = [*self._public[-1:], (standing, tables)]
        return tables

    def _card(self, bout: CardView, view: View, hints: bool) -> Data:
        if bout.story not in self._told:
            self._told[bout.story] = bouts.told(bout.story)
        emblems = emblems_of(bout.contest)
        card = bouts.card(bout, emblems) | self._told[bout.story]
        if bout.to_read_aloud:
            if bout.to_read_aloud not in self._aloud:
                self._aloud[bout.to_read_aloud] = bouts.aloud(bout.to_read_aloud)
            card["aloud"] = self._aloud[bout.to_read_aloud]
        if bout.changes:
            card["changes"] = [safe(change_told(*each)) for each in bout.changes]
        if view.viewer is Viewer.AUDIENCE or not bout.waiting_for:
            return card
        asked = [
            question(each, bout.contest.stage_rules, hints or view.sees_all, emblems)
            | {"ticket": each.ticket, "subject": each.subject}
            for each in bout.questions
        ]
        card |= {"questions": asked, "ticket": bout.ticket}
        if view.sees_all:
            return card | {"tools": _TOOLS}
        own = (seat.name for seat in bout.seats if seat.player == view.viewer and not seat.left)
        return card | {"tools": list(map(_yielding, own))}


_TOOLS = [
    {"label": "Odds", "line": "/odds", "asks": True},
    {"label": "A step at a time", "line": "/watch"},
    {"label": "Play it out", "line": "/auto"},
]


def _yielding(name: str) -> Data:
    sure = safe(f"{name} gives up this bout. Are you sure?")
    return {
        "label": safe(f"Yield as {name}…"),
        "form": "yield",
        "values": {"who": safe(name)},
        "sure": sure,
    }


def _without(screen: Data, *names: str) -> Data:
    return {name: part for name, part in screen.items() if name not in names}
