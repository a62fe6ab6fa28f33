"""A live game, with no terminal in it."""

import weakref
from collections.abc import Callable, Iterable, Sequence
from contextlib import ExitStack
from copy import copy
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from tourney.api.entrants import warn
from tourney.api.results import File, Result, write_roster
from tourney.model.entrants import Columns, Entrant
from tourney.model.events import Event
from tourney.output import game as blocks
from tourney.output import prompts
from tourney.output.commentary import Commentary, results
from tourney.output.data.bouts import standings_rows, tournament_data
from tourney.output.data.festivals import festival_data, ranking_rows
from tourney.output.data.games import prompt_data, saved_data, view_data
from tourney.output.document import Block, Document, Paragraph, Piece, reusable
from tourney.output.festivals import festival_document
from tourney.output.sheets import as_read
from tourney.output.tournament import tournament_document
from tourney.play import journal, views
from tourney.play.commands import Query, read_line
from tourney.play.replay import Position
from tourney.play.ruling_reader import sentences
from tourney.play.setup import replayer_for
from tourney.play.views import Viewer, Who
from tourney.problems import Place, Refused, TourneyError, WrongCall, error
from tourney.progress import Listener, reporting

if TYPE_CHECKING:
    from tourney.play.hints import Hints

T = TypeVar("T")
__all__ = ["Game", "Prompt", "Reply", "Viewer", "refusal_result", "resumed", "started"]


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
        super().__init__(self._report, self._report_data, self._standings)
        self._replayer, self._journal = replayer_for(saved.setup, saved.file), saved
        self._position = self._replayer.replay(saved.entries)
        self._read: tuple[Sequence[Entrant], Columns] | None = None
        self._told: dict[Who, Commentary] = {}
        self._hints_by_rules: dict[object, Hints] = {}
        self._files, self._open = ExitStack(), True
        weakref.finalize(self, self._files.close)
        self.players = list(dict.fromkeys(e.player for e in self._replayer.field if e.player))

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
            opening += blocks.opening_blocks(position, views.seed(position, viewer), sheets)
        self._told[viewer] = told = self._commentary(viewer)
        return self._reply([*opening, *told.news(position, self._journal.entries)], viewer)

    def enter(self, line: str, by: Who = Viewer.GM, *, progress: Listener | None = None) -> Reply:
        """Takes a line as typed at the table. An entry is saved before this returns.

        Raises Refused for a line that will not do, and TourneyError if the save cannot be written.
        """
        try:
            with reporting(progress, "Working it out"):
                entry = read_line(line, self._known(by), self._position.game, self._position)
                if isinstance(entry, Query):
                    try:
                        return self._answer(entry, by)
                    except KeyboardInterrupt:
                        raise Refused("Stopped.") from None
                if not self._open:
                    raise Refused("This game is closed, or was opened only to be read.")
                contest = self._position.contest
                untagged, entry = entry, replace(entry, contest=contest.name if contest else "")
                # Replay and narrate first, so that an entry that fails is never saved.
                entries, told = [*self._journal.entries, entry], copy(self._commentary(by))
                position = self._replayer.replay(entries)
                wanted = position.paused and position.paused.wanted
                if wanted and wanted.refusal and wanted.blank == replace(untagged, value=""):
                    raise Refused(wanted.refusal)
                news = reusable(
                    [*told.receipt(entry, self._position), *told.news(position, entries)]
                )
        except TourneyError as fault:
            raise Refused(sentences(fault.problems[0].message)) from None
        self._journal.append(entry)
        self._position, self._told[by] = position, told
        self._save()
        return self._reply(news, by)

    def write_roster(self, path: File) -> None:
        """A new roster for the next tournament, with what each entrant carries into it."""
        position = self._position
        if not self.finished:
            hint = "play it to its end first; 'auto all' will do that"
            raise error("conflict", "this game is not finished", Place(self._journal.file), hint)
        write_roster(path, position.festival or position.record, position.game.roster)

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
        said: Iterable[Block] = ()
        match query.verb, self._position.paused:
            case "help", _:
                said = prompts.help_blocks()
            case "odds", paused if paused:
                said = blocks.chance_blocks(*self._hints.odds(paused))
            case "hint", paused if paused:
                from tourney.output.solutions import advice_section

                if not (advice := self._hints.hint(paused)):
                    raise Refused(
                        "Best play has nothing to say about this choice, so there is no hint."
                    )
                said = [advice_section(advice, paused.wanted.blank.who)]
            case "standings" | "bracket" | "bouts", _:
                said = blocks.overview_blocks(*query, self._position)
        reply = self._reply(said, by)
        reply.aside, reply.quit = query.verb in ("hint", "odds"), query.verb == "quit"
        return reply

    @property
    def _hints(self) -> "Hints":
        from tourney.play.hints import Hints

        machine = self._position.machine
        return self._hints_by_rules.setdefault(machine.rules, Hints(machine))

    def _report(self, verbose: bool) -> Document:
        more = self._of_each(blocks.saved_blocks)
        if record := self._position.festival:
            return festival_document(record, verbose, more)
        return tournament_document(self._position.record, verbose, more[""])

    def _report_data(self) -> dict[str, Any]:
        more = self._of_each(saved_data)
        if record := self._position.festival:
            return festival_data(record, more)
        return tournament_data(self._position.record) | more[""]

    def _of_each(self, report: Callable[[Position, Sequence[Event]], T]) -> dict[str, T]:
        """By the contest's name, which is empty outside a festival."""
        return {
            p.contest.name if p.contest else "": report(p, views.events(p, Viewer.AUDIENCE))
            for p in (*self._position.earlier, self._position)
        }

    def _standings(self) -> Iterable[Sequence[object]]:
        record = self._position.festival
        return ranking_rows(record) if record else standings_rows(self._position.record)
