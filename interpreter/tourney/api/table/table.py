"""Gives each viewer their screen, and makes an entry or an answer of what its controls send."""

import json
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from functools import lru_cache, partial
from pathlib import Path
from typing import Any

from tourney.api.game import Game, reason_for, vet
from tourney.api.table.actions import Action
from tourney.api.table.editions import Edition
from tourney.api.table.room import Room
from tourney.api.table.room_odds import worked_out
from tourney.output.document import Block, Document, Title
from tourney.output.live.receipts import receipt
from tourney.output.screens import forms, results
from tourney.output.screens.screens import Screens, emblems_of
from tourney.output.words import safe
from tourney.output.writers import html
from tourney.play.commands.answering import GiveAnswer
from tourney.play.commands.command import Query
from tourney.play.commands.locator import Locator
from tourney.play.commands.queries import Hint, Quit, TimeLeft
from tourney.play.commands.reading import read_form, read_line
from tourney.play.entries.entry import Entry
from tourney.play.entries.pacing import LookBack, SideBySide
from tourney.play.save.journal import Journal
from tourney.play.table.screen_view import ScreenViews
from tourney.play.table.snapshots import Snapshots
from tourney.play.table.table_state import fingerprint
from tourney.play.table.telling import Clock, Scene
from tourney.play.visibility.view import Views
from tourney.play.visibility.viewers import Viewer, Who, sees_all
from tourney.problems import Refused, TourneyError, WrongCall

Data = dict[str, Any]
Digests = dict[str, tuple[object, str]]
"""By name, a part of a screen and its digest."""
STYLES = html.styles("page")
_STALE = "That was entered already, or the game has moved on. Nothing more was entered."
_NOT_YET = (
    "That was entered already, the game has moved on, or it must wait for the room. "
    "Nothing more was entered."
)
"""It does not say which, since that could give away a result."""
_NOT_FROM_HERE = "That cannot be done from this screen."
_LESSONS: dict[str, Data] = {"preview": {"lines": []}, "why": {}}
"""Each with its reply when there is nothing to tell."""
OPEN_REPORTS = ("handout", *_LESSONS)
"""Every other report is refused to all but the GM. The twin-game tests ask for each of these."""


class Table:
    """It takes the game over, and has all the bouts of a round go on side by side."""

    def __init__(self, game: Game, clock: Clock = time.monotonic) -> None:
        self.game, self._snapshots, self._screens = game, Snapshots(), Screens()
        self.room = Room(clock)
        game._pace = [*game._pace, SideBySide()]
        self._follow(game._journal.entries)

    @property
    def _shown(self) -> ScreenViews:
        return self.room.latest.shown

    @property
    def identity(self) -> str:
        """Tells this game from another that is later saved under its name. It is for the GM."""
        return fingerprint(self.game._journal.setup)

    def screen(self, viewer: Who, hints: bool = False, with_show: bool = False) -> Data:
        """All that the viewer may see and do, by part. `hints` lets a player ask for one.

        While the room is watched, only the GM's is ahead of it. A player's can come `with_show`.
        """
        return self.room.screen(viewer, hints, with_show)

    def odds_to_find(self) -> tuple[Callable[[], Data], Callable[[Data], None]] | None:
        """If the room lacks odds: a function for another process, and one that takes its result."""
        if not (wanted := self.room.odds.wanted(self.room.latest) if self.room.odds.of else {}):
            return None
        return self._apart(_find_odds, [*wanted]), partial(self.room.odds.take, wanted)

    def lesson_to_find(self, action: Action, by: Who, hints: bool) -> Callable[[], Data] | None:
        """For a preview or a `why`: a function by which another process can answer as `act` would.

        None if it is neither, or if `act` has nothing to work out for it.
        """
        is_wanted = action.report in _LESSONS and by is not Viewer.AUDIENCE
        if is_wanted and self.room.lets_through(action, by, hints):
            return self._apart(_consult, action, by)
        return None

    def _apart(self, work: Callable[..., Data], *arguments: object) -> Callable[[], Data]:
        saved = self.game._journal
        return partial(work, json.dumps(saved.setup), saved.file, [*saved.entries], *arguments)

    def act(self, action: Action, by: Who, hints: bool = False) -> Data | Callable[[], Data]:
        """An entry is saved before this returns.

        A query may be slow, so for one this gives a function that another process can call.
        Anyone may ask for the report `handout`.
        """
        try:
            if action.report in OPEN_REPORTS:
                return self._open_report(action, by, hints)
            if by is Viewer.AUDIENCE or (action.report and not sees_all(by)):
                raise Refused(_NOT_FROM_HERE)
            if action.form in Room.FORMS and sees_all(by):
                return self.room.direct(action.form, action.values)
            if not self.room.lets_through(action, by, hints):
                raise Refused(_NOT_YET)
            if action.report or isinstance(entry := self._read(action, by)[0], Query):
                if not sees_all(by) and not (hints and isinstance(entry, Hint)):
                    raise Refused("Ask the GM for that.")
                return self._apart(_consult, action, by)
            return self._enter(entry, by)
        except (Refused, TourneyError) as fault:
            return _refusal(fault, action)

    def _open_report(self, action: Action, by: Who, hints: bool) -> Data:
        if action.report == "handout":
            from tourney.output.screens.handout import handout_now

            return {"handout": handout_now(self.room.as_told(by))}
        if by is Viewer.AUDIENCE:
            raise Refused(_NOT_FROM_HERE)
        if not self.room.lets_through(action, by, hints):
            return _LESSONS[action.report]
        return _teach(self._shown, action, by)

    def _read(self, action: Action, by: Who) -> tuple[Entry | Query, Views]:
        if not (there := self._shown.redeem(action.ticket, by)):
            raise Refused(_STALE)
        game = Locator(there, by, self.game._after)
        if action.form:
            return read_form(action.form, forms.as_named(action.values, there.of(by)), game), there
        if action.is_an_answer and not sees_all(by):
            # Typed into a box for dice, `odds 3` would be read as a question about another bout.
            return GiveAnswer(text=action.line.strip()).validate(game), there
        return read_line(action.command or action.line, game), there

    def _enter(self, entry: Entry, by: Who) -> Data:
        game = self.game
        # Replay and narrate first, so that an entry that fails is never saved.
        after = game._tried(entry, by)
        said = receipt(
            entry, game._view(by), game._position.latest, typed=False, after=after.of(by)
        )
        with game._discreetly(entry, by):
            shown = ScreenViews(after, self._snapshots)
            for staged in shown.floor(Viewer.GM).open:
                for paused in staged.snapshot.pauses:
                    if paused.wanted.refusal:
                        vet(entry, after.truth.at(staged.fixture, paused))
                    staged.snapshot.prompt(after.truth.machine, paused)
        try:
            game._keep(entry, after)
        finally:
            if game._views is after:
                self.room.follow(Edition(shown, self._screens, self._stopped_at))
        return {"said": safe(said)}

    def _follow(self, entries: Sequence[Entry]) -> None:
        game = self.game
        game._journal.entries, game._views = list(entries), game._seen(entries)
        game._save()
        self._redraw()

    def _redraw(self) -> None:
        shown = ScreenViews(self.game._views, self._snapshots)
        self.room.follow(Edition(shown, self._screens, self._stopped_at))

    def _stopped_at(self, scene: Scene) -> ScreenViews | None:
        """The game as it would stand if the GM had stopped it before that round."""
        truth = self.game._views.truth
        reached = [*truth.earlier, truth]
        if scene.contest >= len(reached):
            return None
        contest = reached[int(scene.contest)].contest
        stop = LookBack(from_round=scene.round, contest=contest.name if contest else "")
        return ScreenViews(self.game._seen([*self.game._journal.entries, stop]), Snapshots())

    def _answer(self, action: Action, by: Who) -> Data:
        game = self.game
        blocks: Iterable[Block]
        if action.report in _LESSONS:
            return _teach(self._shown, action, by)
        if action.report == "page":
            name = Path(game._journal.file).with_suffix(".html").name
            return {"download": game.report().render("html"), "file": name}
        if action.report == "length":
            if game.single_bout:
                raise Refused("That needs a tournament, and this game is a single bout.")
            blocks = game._queries.answer(TimeLeft(), game._views, by)
        elif action.report:
            number = (
                int(action.report) if action.report.isdecimal() and len(action.report) < 10 else 0
            )
            told = game.report(by, bout=number)._content(False)
            assert isinstance(told, Document)
            blocks = [block for block in told.blocks if not isinstance(block, Title)]
        else:
            query, there = self._read(action, by)
            assert isinstance(query, Query)
            if isinstance(query, Quit):
                return {"said": "Every entry is saved already, so you can leave at any time."}
            blocks = game._queries.answer(query, there, by)
        return {"html": results.fragment(blocks, emblems_of(game._view(by)))}


def changes(screen: Data, have: Collection[str], last: Digests | None = None) -> Data:
    """Each part's digest, and the parts whose digests the page does not `have`.

    `last` is kept from one call to the next for a viewer, so that only new parts are hashed.
    """
    last = {} if last is None else last
    for name in last.keys() - screen.keys():
        del last[name]
    for name, part in screen.items():
        if name not in last or (last[name][0] is not part and last[name][0] != part):
            last[name] = part, fingerprint(name, part)
    digests = {name: last[name][1] for name in screen}
    parts = {name: screen[name] for name, digest in digests.items() if digest not in have}
    return {"digests": digests, "parts": parts}


def _teach(shown: ScreenViews, action: Action, by: Who) -> Data:
    """It is no advice, so it does not need the GM's leave."""
    from tourney.api.table import teaching

    if action.report == "preview":
        return teaching.what_follows(shown, action.ticket, action.line, by)
    return teaching.why(shown, action.line, by)


def _refusal(fault: Refused | TourneyError, action: Action) -> Data:
    if isinstance(fault, TourneyError) and fault.problems[0].code == "cannot-write":
        # The problem's place and hint are left out, since they name the GM's files.
        return {"refusal": f"This could not be entered: {fault.problems[0].message}."}
    reason = reason_for(fault)
    if not action.command and isinstance(fault, Refused):
        see_examples = " See the examples." if action.form else ""
        reason = fault.reason or f"That could not be read.{see_examples}"
    return {"refusal": safe(reason)}


@lru_cache(1)
def _copy_of(setup: str, file: str) -> Table:
    """A table with no save. It is cached, so that the duels solved for hints are kept."""
    return Table(Game(Journal(file, json.loads(setup))))


def _copy_after(setup: str, file: str, entries: Sequence[Entry]) -> Table:
    if (table := _copy_of(setup, file))._shown.views.journal != tuple(entries):
        table._follow(entries)
    return table


def _find_odds(setup: str, file: str, entries: Sequence[Entry], names: Sequence[str]) -> Data:
    return worked_out(_copy_after(setup, file, entries)._shown, names)


def _consult(setup: str, file: str, entries: Sequence[Entry], action: Action, by: Who) -> Data:
    try:
        return _copy_after(setup, file, entries)._answer(action, by)
    except (Refused, TourneyError) as fault:
        return _refusal(fault, action)
    except WrongCall as fault:
        return _refusal(Refused(str(fault)), action)
