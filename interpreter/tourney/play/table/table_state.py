"""The bouts that a table's screens show, and the tickets that make each entry count only once.

A ticket is a hash of the question or state that a control was drawn for. Say Ann's screen asks for
her `attack` roll, and she presses the button twice. The first press adds an entry, which changes
the hash, so the second matches no ticket. Tickets come from the journal, and so survive a restart.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from hashlib import blake2b
from typing import NamedTuple

from tourney.engine.referee.arena import Seat
from tourney.engine.referee.bouts import legs_of
from tourney.engine.tournament.records import Bout, Fixture
from tourney.play.entries.answers import Answer, BestChoice
from tourney.play.entries.entry import Entry
from tourney.play.entries.pacing import Orders
from tourney.play.replay.bout_replay import Paused
from tourney.play.replay.position import Position, bouts_in
from tourney.play.replay.repeating import same_choice
from tourney.play.table.snapshots import Snapshot, Snapshots
from tourney.play.visibility.prompts import PromptView
from tourney.play.visibility.secret_steps import as_learnt, whole_steps
from tourney.play.visibility.viewers import Who, may_answer, sees_all

_RECENT = 8
"""How many of the latest bouts stay on show, besides each player's last."""


def fingerprint(*parts: object) -> str:
    return blake2b(repr(parts).encode(errors="replace"), digest_size=8).hexdigest()


@dataclass(frozen=True)
class VisibleBout:
    """A bout or, where teams fight in pairs, one pair's."""

    position: Position
    """The position of the contest that the bout is in."""
    fixture: Fixture
    leg: int
    snapshot: Snapshot
    bout: Bout | None = None
    """Once the whole fixture is over."""

    @cached_property
    def id(self) -> str:
        """An id for screens. It is not made from the bout's key, which would reveal the dice."""
        contest = self.position.contest
        return fingerprint(contest.name if contest else None, self.fixture.key, self.leg)

    @cached_property
    def ended(self) -> Sequence[Seat]:
        return self.position.referee.arena.seats(legs_of(self.bout)[self.leg]) if self.bout else ()


class QuestionView(NamedTuple):
    ticket: str
    prompt: PromptView
    can_repeat: bool
    subject: str
    """Names it until it is answered. No ruling or undo changes that."""


class TableState:
    def __init__(self, position: Position, journal: Sequence[Entry], cache: Snapshots) -> None:
        self.position = position
        self._typed = sum(not isinstance(entry, BestChoice) for entry in journal)
        machine = position.machine
        self.open = [
            VisibleBout(position, fixture, leg, cache.of(machine, name))
            for fixture in sorted(position.open, key=position.numbers.__getitem__)
            for leg, name in enumerate(machine.legs_with(position.open[fixture].bout))
        ]
        self.over = [
            VisibleBout(where, bout.fixture, leg, cache.of(where.machine, name), bout)
            for where, bout in _recent_bouts(position)
            for leg, name in enumerate(bouts_in(bout))
        ]
        """The latest come last."""
        self._answered = Counter(
            (e.bout, e.who) for e in journal if isinstance(e, Answer) and e.begins_bout
        )
        self._answered_at = Counter(
            (e.bout, e.who, e.spot) for e in journal if isinstance(e, Answer) and e.begins_bout
        )
        self.journal = journal
        self._others = [e for e in journal if not isinstance(e, Answer)]
        self._questions: dict[tuple[str, int], tuple[QuestionView, Position]] = {}

    @property
    def snapshots(self) -> list[Snapshot]:
        return [each.snapshot for each in (*self.open, *self.over)]

    def at(self, wanted: Entry) -> Position:
        """The game with the question up that `wanted` would answer."""
        asked = ((each, paused) for each in self.open for paused in each.snapshot.pauses)
        found = (self.position.at(each.fixture, p) for each, p in asked if p.wanted.blank == wanted)
        return next(found, self.position)

    def questions(
        self, staged: VisibleBout, viewer: Who
    ) -> Iterator[tuple[QuestionView, Position]]:
        """Each question that the viewer may answer, and the game asking it."""
        for paused in staged.snapshot.pauses:
            if may_answer(paused, viewer):
                if (key := (staged.id, paused.wanted.seat)) not in self._questions:
                    self._questions[key] = self._question(staged, paused)
                yield self._questions[key]

    def _question(self, staged: VisibleBout, paused: Paused) -> tuple[QuestionView, Position]:
        bout, blank, seat = staged.snapshot, paused.wanted.blank, paused.wanted.seat
        there = self.position.at(staged.fixture, paused)
        asked, unkeyed = bout.prompt(there.machine, paused), replace(blank, bout="")
        if seat not in bout.digests:
            known = as_learnt(whole_steps(bout.events, bout.pauses[0]), frozenset())
            bout.digests[seat] = fingerprint(
                (asked.dice, asked.options, asked.rolled, asked.peeked, asked.stop, asked.question),
                # A quiet step may have read a secret, which could be found by trying each value.
                [event for event in known if not event.quiet],
            )
        answered = self._answered[blank.bout, blank.who]
        answered_here = self._answered_at[blank.bout, blank.who, blank.spot]
        ticket = fingerprint(staged.id, unkeyed, answered, bout.digests[seat])
        subject = fingerprint(staged.id, unkeyed, answered_here)
        return QuestionView(ticket, asked, same_choice(there) is not None, subject), there

    def ticket(self, viewer: Who, staged: VisibleBout | None = None) -> str:
        """The ticket for a ruling in that bout, or in the game. Answers do not change it."""
        made = self._others
        if not sees_all(viewer):
            own = self.position.played_by(viewer)
            made = [e for e in made if e.who in own and (isinstance(e, Orders) or not e.secret)]
        return fingerprint(len(made), staged.id if staged else None)

    def strict_ticket(self, staged: VisibleBout | None = None) -> str:
        """The ticket for an undo or a line that the GM types. Any new entry changes it."""
        return fingerprint("strict", self._typed, staged.id if staged else None)

    def redeem(self, ticket: str, viewer: Who) -> Position | None:
        """The game with the ticket's bout or question up, if the ticket is still good."""
        return next((there for good, there in self._tickets(viewer) if good == ticket), None)

    def _tickets(self, viewer: Who) -> Iterator[tuple[str, Position]]:
        for staged in (None, *(each for each in self.open if each.snapshot.pauses)):
            there = self.position
            if staged:
                yield from ((asked.ticket, at) for asked, at in self.questions(staged, viewer))
                there = there.at(staged.fixture, staged.snapshot.pauses[0])
            yield self.ticket(viewer, staged), there
            if sees_all(viewer):
                yield self.strict_ticket(staged), there


def _recent_bouts(now: Position) -> list[tuple[Position, Bout]]:
    """Finished bouts that the table had a hand in, and finals, in the order that they ended."""
    found: list[tuple[Position, Bout]] = []
    for position in (*now.earlier[-1:], now):
        ended = {entry.bout: at for at, entry in enumerate(position.entries)}
        played, rounds = position.played(), position.rounds
        own = [b for b in position.bouts if b.fixture in played or b.fixture.final]
        own.sort(
            key=lambda b: (rounds[b.fixture], max([-1, *(ended.get(n, -1) for n in bouts_in(b))]))
        )
        found += [(position, bout) for bout in own]
    last = {
        side: at
        for at, (position, bout) in enumerate(found)
        for side in position.game.players.intersection(bout.fixture.contestants)
    }
    return [
        each for at, each in enumerate(found) if at >= len(found) - _RECENT or at in last.values()
    ]
