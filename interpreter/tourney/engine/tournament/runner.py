"""What a format is, and what it is given while its stage runs: bouts, leavers, lots and notes."""

import hashlib
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeVar

from tourney import limits
from tourney.engine.faults_in_play import FaultInPlay
from tourney.engine.tournament.placings import Placings, StageResult
from tourney.engine.tournament.records import (
    Bout,
    Decided,
    Fixture,
    Result,
    SeriesScore,
    StageRecord,
    Standing,
    new_record,
)
from tourney.engine.tournament.series import Series, bouts_of, first_bout, next_bout
from tourney.model.stages import Measure, Stage
from tourney.problems import Problem

T = TypeVar("T")
Playing = Generator[list[Fixture], Sequence[Result | None], T]
"""Yields a round of fixtures, is sent their results, and in the end returns a `T`.

A result of None stops the tournament there, and the `T` then says how far it has come.
`rounds.py` has the loop that drives one.
"""


@dataclass(slots=True)
class StageRunner:
    stage: Stage
    seed: int
    last: bool
    seeds_next: bool
    """Whether the order of those who advance matters to the next stage."""
    fought: int
    """Bouts so far in the whole tournament."""
    out: dict[str, str] = field(default_factory=dict)
    """Who has left during this stage and why, in the order of leaving."""
    notes: list[str] = field(default_factory=list)
    decided: dict[str, Decided] = field(default_factory=dict)
    """Whose rank was fixed by a play-off or by lots."""
    stopped: bool = False
    """Whether a bout was left unfought. The format then sends nobody on, and draws no lots."""
    expected: int = 0
    """How many would have begun the stage if nobody had left the tournament."""
    late: Mapping[str, int] = field(default_factory=dict)
    """The round after which each late entrant came. They are at the end of the field."""
    leaving: Mapping[str, str] = field(default_factory=dict)
    """Who leaves between its last bout and the next stage, and why."""
    unfinished: Sequence[Bout] = ()
    """The bouts of each series that was still going on when the tournament was `stopped`."""
    round: int = 0
    """That of the latest bouts."""
    independent: bool = False
    """Whether no bout can affect another, so that several rounds may be yielded as one."""

    def for_group(self, last: bool) -> "StageRunner":
        """For one pool or heat, which has leavers and notes of its own."""
        return StageRunner(self.stage, self.seed, last, self.seeds_next, 0, leaving=self.leaving)

    def on_time(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.late]

    def before_the_cut(self, names: Sequence[str]) -> None:
        """Called before the cut is made, to take out those of `names` who are `leaving`."""
        if self.leaving and not self.stopped:
            self.out |= {name: why for name, why in self.leaving.items() if name in names}

    def fight(
        self, fixtures: list[Fixture], spare: int = 0, change_seats: bool = True
    ) -> Playing[list[Bout]]:
        """One result for each meeting that is over, be it a bout or a series.

        A series may have `spare` more bouts, to find a winner.
        """
        if self.stage.best_of == 1:
            return self.fight_bouts(fixtures)
        return self._fight_series(fixtures, spare, change_seats)

    def _fight_series(
        self, fixtures: list[Fixture], spare: int, change_seats: bool
    ) -> Playing[list[Bout]]:
        """The series go side by side: all their first bouts, then all their second ones."""
        start = SeriesScore(self.stage.best_of, spare)
        waiting = [first_bout(fixture, start) for fixture in fixtures]
        fought: list[list[Bout]] = [[] for _ in fixtures]
        by_side = {n: own for f, own in zip(fixtures, fought, strict=True) for n in f.contestants}
        while waiting:
            bouts, waiting = (yield from self.fight_bouts(waiting)), []
            for bout in bouts:
                by_side[bout.fixture.contestants[0]].append(bout)
                if following := next_bout(bout, change_seats):
                    waiting.append(following)
        begun = [Series(tuple(own)) for own in fought if own]
        if self.stopped:
            going = (bout for each in begun if not each.is_over for bout in each.bouts)
            self.unfinished = [*self.unfinished, *(bout._replace(counts=False) for bout in going)]
            begun = [each for each in begun if each.is_over]
        return [each.as_one(self.stage.scored) for each in begun]

    def fight_bouts(self, fixtures: list[Fixture]) -> Playing[list[Bout]]:
        """The bouts that were fought: all of them, unless the tournament is `stopped`."""
        if not fixtures or self.stopped:
            return []
        self.fought += len(fixtures)
        if self.fought > limits.BOUTS:
            message = f"deciders take this tournament past the limit of {limits.BOUTS:,} bouts"
            hint = "lower 'deciders', or change the rules so that fewer bouts are drawn"
            raise FaultInPlay(Problem("limit", message, self.stage.place, hint))
        self.round = fixtures[0].round
        results = yield fixtures
        bouts = []
        for fixture, result in zip(fixtures, results, strict=True):
            if result is None:
                self.stopped = True
                continue
            bouts.append(new_record(Bout, (fixture, result, True)))
            if any(result.out):
                self.note_leavers(bouts[-1])
        return bouts

    def note_leavers(self, bout: Bout) -> None:
        seats = zip(bout.fixture.contestants, bout.result.out, strict=True)
        self.out |= {name: reason for name, reason in seats if reason}

    def staying(self, names: Iterable[str]) -> list[str]:
        return [name for name in names if name not in self.out] if self.out else list(names)

    def lots(self, occasion: str, names: Iterable[str]) -> list[str]:
        """`names` in an order fixed by the seed, whatever order they came in."""
        prefix = f"{self.seed}\0{self.stage.name}\0{occasion}\0"

        def lot(name: str) -> bytes:
            return hashlib.sha256((prefix + name).encode(errors="surrogatepass")).digest()

        return sorted(names, key=lot)

    def placings(self, ranks: Mapping[str, int], cut: int) -> Placings:
        """The first `cut` go on, if there is a stage to go on to. The last to leave comes first."""
        advance = 0 if self.last or self.stopped else min(cut, len(ranks))
        out = dict(reversed(self.out.items())) if self.out else {}
        return new_record(Placings, (ranks, advance, out))

    def record(
        self, names: Sequence[str], bouts: Sequence[Bout], standings: Sequence[Standing]
    ) -> StageRecord:
        if self.stage.best_of > 1:
            bouts = [*bouts_of(bouts), *self.unfinished]
        return StageRecord(
            self.stage, tuple(names), self.last, tuple(bouts), tuple(standings), tuple(self.notes)
        )


class Format(NamedTuple):
    name: str
    plan: Callable[[Stage, int, bool], tuple[int, int]]
    """How many bouts there are and how many go on, given the field's size and whether it is last.

    It assumes no draws, no leavers and a single final, and refuses a bad set-up.
    """
    play: Callable[[StageRunner, Sequence[str]], Playing[StageResult]]
    describe: Callable[[Stage, bool], str]
    """For the handout, given whether the stage is the last."""
    settings: tuple[str, ...]
    """What a stage may set, besides `advance` and `deciders`."""
    late: str
    """A phrase to follow a late entrant's name, saying how they join the stage."""
    defaults: Mapping[str, Any] = {}
    """The fields of `Stage` that differ from the usual when a rule file does not set them."""
    seeded: bool = True
    """Whether the order of its field matters."""
    duels: bool = True
    """Whether each of its bouts is between two."""
    defeats: int = 0
    """How many defeats put an entrant out of the stage. 0 means that defeats never do."""
    measures: tuple[Measure, ...] = ()
    """Its default `rank_by` and tie-breaks, where they are not those of a round robin."""
    queued: bool = False
    """Whether it is fought one bout at a time, while all the others wait."""
    solo: bool = False
    """Whether everyone plays alone."""

    @property
    def tabled(self) -> bool:
        """Whether it ranks by `rank_by` and `tie_breaks`."""
        return "rank_by" in self.settings
