"""A live game, with no terminal in it."""

import re
import weakref
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import copy
from dataclasses import replace
from functools import partial
from typing import Any, Self

from tourney.api.entrants import warn
from tourney.api.game_queries import Queries, pace
from tourney.api.game_reports import Bookmarks, report, standings
from tourney.api.results import File, Result, write_roster
from tourney.model.entrants import Columns, Entrant, with_defaults
from tourney.model.expressions import PLAYER
from tourney.output import game as blocks
from tourney.output import prompts
from tourney.output.commentary import Commentary
from tourney.output.data.games import prompt_data, view_data
from tourney.output.document import Block, Paragraph, Piece, note, reusable
from tourney.output.receipts import receipt
from tourney.output.sheets import as_read
from tourney.play import excerpts, journal, views
from tourney.play.commands import SECRETLY, Query, is_secret, read_line
from tourney.play.entries import Entry
from tourney.play.locating import picked, sentences
from tourney.play.position import Position, results
from tourney.play.setup import replayer_for, rules_of
from tourney.play.views import Viewer, Who
from tourney.problems import Place, Refused, TourneyError, WrongCall, error
from tourney.progress import Listener, reporting

__all__ = [
    "SECRETLY",
    "Game",
    "Prompt",
    "Reply",
    "Viewer",
    "is_secret",
    "refusal_result",
    "resumed",
    "started",
]


class Prompt(Result):
    """A roll or a choice that is wanted. Its `text` comes before its `line`."""

    line: str
    private: bool
    """Whether others at the same screen must not see its text, or what is typed."""


class Reply(Result):
    """What a line brought about. Its `data` is the view, afterwards, of whoever typed it."""

    aside = False
    """Whether it is for the one who is being asked, and as private as their prompt."""
    quit = False


def refusal_result(refusal: Refused) -> Result:
    said = Paragraph(Piece(str(refusal), "bad"), depth=1)
    return Result(lambda _: [said], lambda: {"refused": str(refusal)})


def started(
    setup: dict[str, Any], file: str | None, read: tuple[Sequence[Entrant], Columns]
) -> "Game":
    """`read` is the entrants who were not generated, and the columns that they were read for."""
    # Nothing is written for a game that cannot begin.
    game = Game(journal.Journal(file or "game", setup))
    game._read = read
    if file is not None:
        game._journal = game._files.enter_context(journal.started(file, setup))
    game._save()
    return game


def resumed(file: str, read_only: bool) -> "Game":
    with ExitStack() as files:
        if read_only:
            saved = journal.read_journal(file)
        else:
            saved = files.enter_context(journal.resumed(file))
        warn(saved.notices)
        game = Game(saved)
        game._save()
        game._open = not read_only
        game._files.push(files.pop_all())
    return game


class Game(Result):
    """As a result, it is the game so far, without the secrets that are still kept."""

    def __init__(self, saved: journal.Journal) -> None:
        def whole() -> Result:
            return report(self._position, Viewer.AUDIENCE, seeded=True)

        super().__init__(
            lambda verbose: whole()._content(verbose),
            lambda: whole().data(),
            lambda: standings(self._position),
        )
        self._replayer, self._journal = replayer_for(saved.setup, saved.file), saved
        self._pace = [Entry("pause", from_round=0)] if saved.setup.get("pause") else []
        self._position = self._replayed(saved.entries)
        self._read: tuple[Sequence[Entrant], Columns] | None = None
        self._told: dict[Who, Commentary] = {}
        self._queries, self._files, self._open = Queries(), ExitStack(), True
        weakref.finalize(self, self._files.close)

    @property
    def players(self) -> list[str]:
        """Everyone who plays, or has played, any entrant."""
        position = self._position
        roster = position.festival.roster if position.festival else position.game.field
        handed = (
            e.value for p in (*position.earlier, position) for e in p.entries if e.what == PLAYER
        )
        return list(filter(None, dict.fromkeys([*(entrant.player for entrant in roster), *handed])))

    @property
    def file(self) -> str | None:
        """Where it is saved. That changes if something else writes another game there."""
        return self._journal.file if self._journal.setup.get("tourney_save") else None

    @property
    def finished(self) -> bool:
        return not self._position.paused

    @property
    def champion(self) -> str | None:
        return (self._position.festival or self._position.record.outcome).champion

    def view(self, viewer: Who = Viewer.GM) -> dict[str, Any]:
        """How the game stands, as far as the viewer may see it."""
        return view_data(self._position, self._known(viewer))

    def prompt(self, viewer: Who = Viewer.GM) -> Prompt | None:
        """What the game is waiting for, if the viewer may answer it."""
        if not (asked := views.asking(self._position, self._known(viewer))):
            return None
        prompt = Prompt(lambda _: prompts.question_blocks(asked), lambda: prompt_data(asked))
        prompt.line, prompt.private = prompts.prompt_line(asked), asked.private
        return prompt

    def news(self, viewer: Who = Viewer.GM) -> Reply:
        """What has happened since the viewer was last told anything."""
        position, opening = self._position, list[Block]()
        if self._known(viewer) not in self._told:
            read = self._read if views.runs_the_game(viewer) else None
            sheets = as_read(*read, shared=viewer is Viewer.TABLE) if read else ()
            estimate = pace(position, partial(rules_of, self._journal.setup, self._journal.file))
            opening += blocks.opening_blocks(
                position, views.seed(position, viewer), sheets, estimate
            )
        self._told[viewer] = told = self._commentary(viewer)
        return self._reply([*opening, *told.news(position, self._journal.entries)], viewer)

    def enter(self, line: str, by: Who = Viewer.GM, *, progress: Listener | None = None) -> Reply:
        """Takes a line as typed at the table. An entry is saved before this returns.

        Raises Refused for a line that will not do, and TourneyError if the save cannot be written.
        """
        try:
            with reporting(progress, "Working it out"):
                entry = read_line(line, self._known(by), self._position, self._after)
                if isinstance(entry, Query):
                    try:
                        return self._answer(entry, by)
                    except KeyboardInterrupt:
                        raise Refused("Stopped.") from None
                # Replay and narrate first, so that an entry that fails is never saved.
                position, told = self._after(entry), copy(self._commentary(by))
                vet(entry, position)
                said = receipt(entry, self._position, by)
                news: list[Block] = [note(said, 1)] if said else []
                news += reusable(told.news(position, [*self._journal.entries, entry]))
        except (TourneyError, Refused) as fault:
            raise Refused(reason_for(fault, line, shared=by is Viewer.TABLE)) from None
        self._keep(entry, position)
        self._told[by] = told
        return self._reply(news, by)

    def viewer(self, name: str) -> Who:
        """`gm`, `table`, `audience` or a player, as somebody might type them."""
        known: dict[str, Who] = {each.value: each for each in Viewer} | {p: p for p in self.players}
        with _as_a_call():
            return known[picked(name, known, "a player of this game")]

    def report(
        self,
        viewer: Who = Viewer.AUDIENCE,
        *,
        bout: int | None = None,
        round: int | str | None = None,
        contest: str | None = None,
    ) -> Result:
        """The game so far, or one part of it. In no format has it more than the viewer may see."""
        if bout is not None and round is not None:
            raise WrongCall("give a bout or a round, and not both")
        self._known(viewer)
        with _as_a_call():
            position = excerpts.in_contest(self._position, contest)
            if bout is not None:
                return report(self._position, viewer, [excerpts.one_bout(position, bout, viewer)])
            if round is not None:
                return report(self._position, viewer, [excerpts.one_round(position, round, viewer)])
        return report(
            self._position, viewer, [excerpts.whole(position, viewer)] if contest else None
        )

    @contextmanager
    def unseen(self, viewer: Who = Viewer.AUDIENCE) -> Iterator[Result]:
        """A report of what is new since the last such block ended well, in this or any program."""
        if not self.file:
            raise WrongCall("only a game that is saved can remember what has been shown")
        marks, entries = Bookmarks(self.file), list(self._journal.entries)
        mark = marks.get(self._known(viewer))
        then = None if mark is None or mark > len(entries) else self._replayed(entries[:mark])
        yield report(self._position, viewer, excerpts.since(self._position, then, viewer))
        marks.set(viewer, len(entries))

    def write_roster(self, path: File) -> None:
        """A new roster for the next tournament, with what each entrant carries into it."""
        position = self._position
        if not self.finished:
            hint = "play it to its end first; 'auto all' will do that"
            raise error("conflict", "this game is not finished", Place(self._journal.file), hint)
        # A save of one contest has every column filled in, so the defaults are found again.
        usual = with_defaults("", position.game.rules.columns).defaults
        roster = [
            replace(e, defaults={n: v for n, v in usual.items() if n != "tactic" or v == e.tactic})
            for e in views.roster(position, secrets=True)
        ]
        write_roster(path, views.festival(position, Viewer.GM) or position.record, roster)

    def close(self) -> None:
        """Puts the save right, if something has replaced it since the last entry."""
        with self._files:
            if self._open:
                self._open = False
                self._journal.append()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _known(self, viewer: Who) -> Who:
        if not isinstance(viewer, Viewer) and viewer not in self.players:
            raise WrongCall(f"{viewer!r} is neither a Viewer nor one of the players {self.players}")
        return viewer

    def _replayed(self, entries: Sequence[Entry]) -> Position:
        return self._replayer.replay(entries, self._pace)

    def _tagged(self, entry: Entry) -> Entry:
        contest = self._position.contest
        return replace(entry, contest=contest.name if contest else "")

    def _after(self, entry: Entry) -> Position:
        return self._replayed([*self._journal.entries, self._tagged(entry)])

    def _keep(self, entry: Entry, after: Position) -> None:
        if not self._open:
            raise Refused("This game is closed, or was opened only to be read.")
        self._journal.append(self._tagged(entry))
        self._position = after
        self._save()

    def _commentary(self, viewer: Who) -> Commentary:
        position = self._position
        heard = (results(position), len(position.earlier)) if position.latest else ({}, 0)
        return self._told.get(viewer) or Commentary(viewer, len(self._journal.entries), *heard)

    def _save(self) -> None:
        """Journals the choices of `best`, since another solver may break ties differently."""
        if self._position.solved:
            self._journal.append(*self._position.solved)

    def _reply(self, said: Iterable[Block], viewer: Who) -> Reply:
        position, kept = self._position, reusable(said)
        return Reply(lambda _: kept, lambda: view_data(position, viewer))

    def _answer(self, query: Query, by: Who) -> Reply:
        reply = self._reply(self._queries.answer(query, self._position, by), by)
        reply.aside, reply.quit = query.verb == "hint", query.verb == "quit"
        return reply


def vet(entry: Entry, after: Position) -> None:
    """Raises if the entry was not taken as an answer, or the next question cannot be worded."""
    wanted = after.paused and after.paused.wanted
    if wanted and wanted.refusal and wanted.blank == replace(entry, value=""):
        raise Refused(wanted.refusal)
    views.asking(after, Viewer.GM)


def reason_for(fault: TourneyError | Refused, line: str, shared: bool) -> str:
    reason = str(fault)
    if isinstance(fault, TourneyError):
        # A longer hint is about editing files.
        message, hint = fault.problems[0].message, fault.problems[0].hint
        reason = sentences(message, "" if "\n" in hint else hint)
    if shared and is_secret(line):
        typed = set(re.findall(r"\d+", line))
        return re.sub(r"\d+", lambda figure: "…" if figure[0] in typed else figure[0], reason)
    return reason


@contextmanager
def _as_a_call() -> Iterator[None]:
    """What would be a mistyped line at the table is here a wrong argument."""
    try:
        yield
    except Refused as refusal:
        raise WrongCall(str(refusal)) from None
