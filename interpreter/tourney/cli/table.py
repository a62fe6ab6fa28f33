"""The conversation at the table: it shows what has happened, asks, and saves each answer."""

import getpass
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from typing import TYPE_CHECKING

from rich.text import Text

from tourney.cli import output
from tourney.executor.batch import Batch
from tourney.model.events import Event
from tourney.play import reading, rulings
from tourney.play.entries import Entry
from tourney.play.game import Game
from tourney.play.journal import Journal
from tourney.play.reading import Refused
from tourney.play.secrets import visible
from tourney.problems import TourneyError
from tourney.report import progress, prompts
from tourney.report.account import account
from tourney.report.charts import bar, percent, table
from tourney.report.results import heading, tournament_lines
from tourney.report.text import safe, words, wrapped
from tourney.tournament.records import Fixture

if TYPE_CHECKING:
    from tourney.play.aids import Aids


class Table:
    def __init__(self, game: Game, journal: Journal) -> None:
        self.game, self.journal, self.width = game, journal, output.width()
        self.position = game.replay(journal.entries)
        self.announced: dict[Fixture, object] = {}
        """The finished bouts that have been told, each with its result."""
        self.watching: tuple[str, Batch] | None = None
        self.told = Counter[Event]()
        self.round: object = None

    def run(self) -> None:
        if self.journal.entries:
            self.announced = {bout.fixture: bout.result[:-1] for bout in self.position.bouts}
        self._print(progress.opening_lines(self.game, self.position, self.width))
        self._print(self._news())
        while (line := self._ask()) is not None:
            try:
                if not self._obey(line.strip()):
                    break
            except Refused as refusal:
                self._print(wrapped(Text(safe(str(refusal)), "red"), self.width, 2))
        self._print([Text(safe(f"Saved. To go on: tourney play --resume {self.journal.file}"))])

    def _print(self, lines: Iterable[Text]) -> None:
        output.print_lines(list(lines))
        sys.stdout.flush()

    def _ask(self) -> str | None:
        paused = self.position.paused
        hidden, text = bool(paused and prompts.is_hidden(paused)), prompts.prompt(paused)
        lines: list[Text] = []
        if paused:
            blank = paused.wanted.blank
            own = (
                e
                for e in self.position.entries
                if (e.bout, e.spot, e.who) == (blank.bout, blank.spot, blank.who)
            )
            typed_dice = any(entry.kind == "roll" and entry.value for entry in list(own)[-1:])
            lines = list(prompts.question_lines(paused, self.game, typed_dice, self.width))
        self._print(lines)
        with suppress(EOFError, KeyboardInterrupt):
            if not sys.stdin.isatty():
                line = input(text)
                print("" if hidden else safe(line))
                return line
            if not hidden:
                return input(text)
            line = getpass.getpass(text, sys.stdout)
            if lines and sys.stdout.isatty():
                # What only this player was to see is wiped before the next looks.
                print(f"\x1b[{len(lines) + 1}F\x1b[J{text}", flush=True)
            return line
        print()
        return None

    def _obey(self, line: str) -> bool:
        """False if the table is done for now."""
        paused = self.position.paused
        verb, _, rest = " ".join(line.removeprefix("/").split()).partition(" ")
        verb, rest = (verb[:-1], f": {rest}") if verb.endswith(":") else (verb, rest)
        verb = "" if paused and reading.names_an_option(line, paused.wanted) else verb.lower()
        reader = reading.RulingReader(self.game, self.position)
        match verb, rest.lower():
            case ("quit" | "exit", ""):
                return False
            case ("help" | "?", _):
                self._print(prompts.help_lines(self.width))
            case ("standings" | "bracket" | "bouts", _):
                who = reading.picked(rest, self.game.names, "an entrant") if rest else ""
                self._print(
                    progress.overview_lines(verb, who, self.game, self.position, self.width)
                )
            case ("hint" | "odds", ""):
                self._print(self._aid(verb))
            case ("undo", ""):
                if not self.position.entries:
                    raise Refused("There is nothing to undo.")
                self._enter(Entry("undo"))
            case ("auto", "" | "all"):
                here = reader.here(Entry("auto"))
                self._enter(Entry("auto all") if rest else Entry("auto", here.bout))
            case ("yield", _) if rest[:1] in ("", ":"):
                self._enter(reader.here(Entry("yield", note=rest[1:].strip())))
            case _ if verb in reading.USAGE:
                self._enter(reader.read(verb, rest))
            case _ if paused:
                self._enter(reading.answer(line, paused.wanted))
            case _ if line:
                raise Refused("Every bout is over. 'help' lists what can still be done.")
        return True

    def _enter(self, entry: Entry) -> None:
        """An entry is tried first, then saved, and only then answered."""
        try:
            position = self.game.replay([*self.journal.entries, entry])
            wanted = position.paused.wanted if position.paused else None
            if wanted and wanted.refusal and entry.kind == "roll":
                raise Refused(wanted.refusal)
        except (Refused, TourneyError) as refusal:
            self.position = self.game.replay(self.journal.entries)
            raise Refused(_reason(refusal)) from None
        self.journal.append(entry)
        self.position = position
        if entry.kind in ("undo", "reroll", "redo"):
            self.watching = None
        in_account = entry.kind != "modifier" and self.watching and entry.bout == self.watching[0]
        if entry.kind in (*rulings.KINDS, "reroll", "redo", "meet") and not in_account:
            self._print(
                wrapped(Text(safe(f"Recorded: {rulings.describe(entry)}"), "dim"), self.width, 2)
            )
        self._print(self._news())

    def _news(self) -> Iterator[Text]:
        position, paused, machine = self.position, self.position.paused, self.game.machine
        if self.watching and (not paused or paused.wanted.blank.bout != self.watching[0]):
            if self.watching[0] in machine.orders.scripts:
                yield from self._account(machine.events(self.watching[1]))
            self.watching = None
        results = {bout.fixture: bout.result[:-1] for bout in position.bouts}
        for number, bout in enumerate(position.bouts, 1):
            if self.announced.get(bout.fixture) != results[bout.fixture]:
                yield from self._round_heading(bout.fixture)
                yield from prompts.result_lines(number, bout, position.referee, self.width)
        self.announced = dict(results)
        if not paused:
            yield Text()
            yield from tournament_lines(self.game.record(position), self.width, False)
            return
        if not self.watching:
            self.watching, self.told = (paused.wanted.blank.bout, paused.start), Counter()
            yield from self._round_heading(position.coming[0])
            who = [f"{e.name} ({e.player})" if e.player else e.name for e in paused.seated]
            yield from heading(
                safe(prompts.meeting(position.coming[0]._replace(contestants=tuple(who)))),
                self.width,
            )
        events = visible(machine.events(paused.start), paused.seated)
        # The step that is being asked about is told once it is whole.
        while events and events[-1].rule == paused.wanted.step.name:
            events.pop()
        yield from self._account(events)

    def _round_heading(self, fixture: Fixture) -> Iterator[Text]:
        if self.round != (now := (fixture.stage, fixture.title)):
            self.round = now
            yield from heading(safe(f"{words(fixture.stage)}: {fixture.title}"), self.width)

    def _account(self, events: Iterable[Event]) -> list[Text]:
        """Those of the events that have not been told yet."""
        seen, fresh = Counter[Event](), []
        for event in events:
            seen[event] += 1
            fresh += [event] * (seen[event] > self.told[event])
        self.told |= seen
        return account(fresh, self.width)

    @cached_property
    def _aids(self) -> "Aids":
        from tourney.play.aids import Aids

        return Aids(self.game)

    def _aid(self, verb: str) -> Iterator[Text]:
        from tourney.cli.progress import waiting
        from tourney.report.solutions import advice_lines

        paused = self.position.paused
        if not paused or (verb == "hint" and not paused.wanted.question):
            raise Refused(
                "There is nothing to choose just now." if paused else "No bout is being fought."
            )
        try:
            with waiting("Working it out"):
                advice, who = self._aids.hint(paused) if verb == "hint" else (None, "")
                wins, how = self._aids.odds(paused) if verb == "odds" else ({}, "")
        except TourneyError as refusal:
            raise Refused(_reason(refusal)) from None
        except KeyboardInterrupt:
            raise Refused("Stopped.") from None
        if verb == "odds":
            shares = [
                *((f"{name} wins", p) for name, p in wins.items()),
                ("Draw", max(0, 1 - sum(wins.values()))),
            ]
            yield from table(
                [[name, percent(p), bar(p, 24)] for name, p in shares], "<><", self.width
            )
            yield from wrapped(Text(f"If all follow their tactics, {how}.", "dim"), self.width, 2)
        elif advice:
            yield from advice_lines(advice, who, self.width)
        else:
            raise Refused("The rules alone never lead to this point, so there is no hint for it.")


def _reason(refusal: Exception) -> str:
    if isinstance(refusal, TourneyError):
        message = refusal.problems[0].message
        return f"{message[0].upper()}{message[1:]}."
    return str(refusal)
