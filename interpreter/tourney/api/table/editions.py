"""The screens of one moment of a game, and the same cut back to what the room has been told."""

from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from functools import cached_property
from typing import Any, Self

from tourney.output.screens.screens import Screens
from tourney.output.screens.show import Interlude, StagedBout, interludes
from tourney.play.table.screen_view import ScreenView, ScreenViews
from tourney.play.table.telling import THE_END, Scene, ScriptProgress, ShowScript, Telling
from tourney.play.visibility.viewers import Viewer, Who

Data = dict[str, Any]
ROOM = Viewer.AUDIENCE
MOST_CARDS = 16


class Edition:
    """Every screen after one entry, with nothing held back. Each is drawn when first wanted."""

    def __init__(
        self,
        shown: ScreenViews,
        screens: Screens,
        stopped_at: Callable[[Scene], ScreenViews | None],
    ) -> None:
        self.shown, self._screens, self._stopped_at = shown, screens, stopped_at
        self._drawn: dict[tuple[Who, bool], Data] = {}
        self._cards: dict[tuple[str, Who, bool], Data] = {}
        self._earlier: dict[str, StagedBout] = {}

    def screen(self, viewer: Who, hints: bool = False) -> Data:
        hints = hints and viewer is not ROOM
        if (viewer, hints) not in self._drawn:
            view = self._room if viewer is ROOM else self.shown.of(viewer)
            self._drawn[viewer, hints] = self._screens.of(view, hints)
        return self._drawn[viewer, hints]

    def card(self, id: str, player: Who, hints: bool) -> Data:
        """One bout as the player knows it, without drawing the rest of their screen."""
        if (id, player, hints) not in self._cards:
            bout, view = self.shown.card(id, player), self.shown.views.of(player)
            self._cards[id, player, hints] = self._screens.card(bout, view, hints)
        return self._cards[id, player, hints]

    @cached_property
    def _room(self) -> ScreenView:
        return self.shown.of(ROOM)

    @cached_property
    def bouts(self) -> dict[str, StagedBout]:
        screen, bouts = self.screen(ROOM), {}
        for card in self._room.cards:
            earlier = self._earlier.get(card.id)
            unchanged = earlier and earlier.is_still(card, screen[card.id])
            bouts[card.id] = (
                earlier if earlier and unchanged else StagedBout(card, screen[card.id], earlier)
            )
        return bouts

    def take_over_from(self, earlier: Self) -> None:
        """So that the bouts which an entry has not touched are not drawn again."""
        self._earlier = earlier.bouts

    @cached_property
    def interludes(self) -> dict[str, Interlude]:
        return {each.script.id: each for each in interludes(self._room.view)}

    @cached_property
    def scripts(self) -> list[ShowScript]:
        bouts = [bout.script for bout in self.bouts.values()]
        return bouts + [interlude.script for interlude in self.interludes.values()]

    @cached_property
    def scene(self) -> Scene:
        view = self._room.view
        return THE_END if view.finished else Scene(len(view.earlier), view.rounds[view.coming[0]])

    def before(self, scene: Scene) -> Self | None:
        shown = self._stopped_at(scene)
        edition = shown and type(self)(shown, self._screens, self._stopped_at)
        return edition if edition and edition.scene == scene else None


def room_screen(telling: Telling[Edition]) -> Data:
    latest, screen = telling.latest, _without_bouts(telling.tables.screen(ROOM))
    reached = [id for id in latest.bouts if _is_reached(telling, id)]
    told = {id: latest.bouts[id].card(telling.progress[id].told) for id in reached}
    cards = {id: _with_its_pairs(telling, card) for id, card in told.items()}
    return screen | cards | {"bouts": reached} | show(telling)


def show(telling: Telling[Edition], prefix: str = "") -> Data:
    """The part `show`, and a part for each of its `cards`, whose names begin with `prefix`."""
    latest, on_stage = telling.latest, telling.on_stage
    between = [latest.interludes[p.script.id] for p in on_stage if p.script.scene.after]
    cards = {
        prefix + p.script.id: _with_its_pairs(telling, latest.bouts[p.script.id].scene(p.told))
        for p in ([] if between else _in_view(on_stage, latest))
    }
    interlude = between[0].data() if between else None
    return cards | {"show": {"cards": list(cards), "interlude": interlude}}


def _in_view(
    on_stage: Sequence[ScriptProgress[Edition]], edition: Edition
) -> list[ScriptProgress[Edition]]:
    """Those with the latest news, and nobody twice. One not yet begun gives way."""
    begun = [each for each in on_stage if edition.bouts[each.script.id].begun]
    chosen, seated = [], set[str]()
    for each in sorted(begun or on_stage, key=lambda each: -(each.due or 0)):
        if seated.isdisjoint(names := edition.bouts[each.script.id].names):
            chosen.append(each)
            seated |= names
    return sorted(chosen[:MOST_CARDS], key=lambda each: edition.bouts[each.script.id].number)


def player_screen(telling: Telling[Edition], player: Who, hints: bool) -> Data:
    """Whatever parts it has, they wait with the tables, or with the bout that they are of."""
    latest = telling.latest
    if not telling.is_behind:
        return latest.screen(player, hints)
    then = telling.tables.screen(player, hints)
    # A bout of theirs drops off their screen when later ones end, which may be before it is told.
    own = {*then["bouts"], *latest.shown.on_show(player)}
    reached = (id for id in latest.bouts if id in own and _is_reached(telling, id))
    cards = {id: _card(telling, id, player, hints) for id in reached}
    ticket = latest.shown.floor(player).ticket(player) if telling.round_goes_on else then["ticket"]
    return _without_bouts(then) | cards | {"bouts": list(cards), "ticket": ticket}


def _card(telling: Telling[Edition], id: str, player: Who, hints: bool) -> Data:
    progress = telling.progress[id]
    if progress.done and (told := telling.tables.screen(player, hints).get(id)) and told["over"]:
        return dict(told)
    now = telling.latest.card(id, player, hints)
    if progress.is_whole:
        return _with_its_pairs(telling, _with_told_changes(telling, now, player, hints))
    then = progress.last_whole.card(id, player, hints) if progress.last_whole else {}
    tickets = {question["ticket"] for question in then.get("questions", ())}
    still_asked = [each for each in now.get("questions", ()) if each["ticket"] in tickets]
    whole = telling.latest.screen(ROOM)[id]["beats"]
    heard = max(
        _as_far_as(now["beats"], whole, progress.told), _alike(now["beats"], then.get("beats", ()))
    )
    own = {"beats": now["beats"][:heard], "hands": then.get("hands", []), "questions": still_asked}
    return then | telling.latest.bouts[id].card(progress.told) | own


def _with_told_changes(telling: Telling[Edition], card: Data, player: Who, hints: bool) -> Data:
    """A finished bout lists rulings from all over the game, which may name who has gone through."""
    if not card["over"]:
        return card
    told = telling.tables.screen(player, hints).get(card["id"], {})
    rest = {name: part for name, part in card.items() if name != "changes"}
    return rest | {"changes": told["changes"]} if "changes" in told else rest


def _with_its_pairs(telling: Telling[Edition], card: Data) -> Data:
    """Where teams fight in pairs, verdicts and the series' score wait until every pair is told."""
    if not (card["series"] or card["verdict"]):
        return card
    own = telling.progress[card["id"]].script.scene, card["number"]
    bouts = telling.latest.bouts.items()
    pairs = (id for id, bout in bouts if (bout.script.scene, bout.number) == own)
    if all(telling.progress[id].is_whole for id in pairs):
        return card
    series = card["series"] and card["series"] | {"after": card["series"]["before"]}
    sides = [side | {"seats": list(map(_uncrowned, side["seats"]))} for side in card["sides"]]
    return card | {"series": series, "verdict": "", "sides": sides}


def _uncrowned(seat: Data) -> Data:
    return seat | {"state": ""} if seat["state"] == "won" else seat


def _as_far_as(own: Sequence[Data], public: Sequence[Data], told: int) -> int:
    """How many of a player's lines, which have their secrets too, go with `told` public ones."""
    if own == public:
        return told
    lines = [[beat["html"] for beat in beats] for beats in (public, own)]
    runs = SequenceMatcher(None, lines[0], lines[1], autojunk=False).get_matching_blocks()
    return max([0, *(r.b + min(r.size, told - r.a) for r in runs if r.size and r.a < told)])


def _alike(one: Sequence[Data], other: Sequence[Data]) -> int:
    pairs = enumerate(zip(one, other, strict=False))
    return next((at for at, (a, b) in pairs if a != b), min(len(one), len(other)))


def _is_reached(telling: Telling[Edition], id: str) -> bool:
    return telling.progress[id].script.scene <= telling.scene


def _without_bouts(screen: Data) -> Data:
    return {name: part for name, part in screen.items() if name not in screen["bouts"]}
