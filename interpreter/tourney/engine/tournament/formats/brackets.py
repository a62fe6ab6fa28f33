"""What the elimination formats share: seeding, matches that somebody must win, and final places.

Six entrants are seeded as [1, None, 4, 5, 2, None, 3, 6]. Neighbours meet, so seeds 1 and 2 have
byes, 4 meets 5, and 3 meets 6.
"""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import NamedTuple

from tourney.engine.tournament.placings import Placings, StageResult
from tourney.engine.tournament.ranking import Ranking, ranked
from tourney.engine.tournament.records import (
    Bout,
    BracketRound,
    Decided,
    Fixture,
    Match,
    StageRecord,
    fixtures_for,
    new_record,
)
from tourney.engine.tournament.runner import Playing, StageRunner
from tourney.engine.tournament.series import bouts_of, meetings_in
from tourney.engine.tournament.wording import several, times
from tourney.model.stages import Measure

Slots = tuple[str | None, ...]
"""Places in a bracket, from top to bottom. Neighbours meet, and None is an empty place."""


class RoundDraw(NamedTuple):
    """The matches of one round that share a title."""

    title: str
    slots: Slots
    final: bool = False
    tree: str = ""

    @property
    def full_title(self) -> str:
        return BracketRound(self.title, (), self.tree).full_title


@lru_cache(maxsize=16)
def seeding(size: int) -> tuple[int | None, ...]:
    """The seeds from the top of the bracket to the bottom; None gives its neighbour a bye."""
    seeds = [1]
    while len(seeds) < size:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return tuple(seed if seed <= size else None for seed in seeds)


@lru_cache(maxsize=256)
def _paired(draw: RoundDraw, stage: str, number: int) -> tuple[list[Slots], list[Fixture]]:
    """The two sides of each match, and a fixture for each that has both."""
    pairs: list[Slots] = list(zip(draw.slots[::2], draw.slots[1::2], strict=True))
    fixture_of = fixtures_for(stage, number, 0, False, draw.full_title, draw.final)
    return pairs, [fixture_of((a, b)) for a, b in pairs if a is not None and b is not None]


class Played(NamedTuple):
    """How the matches of a draw came out."""

    draw: RoundDraw
    winners: Slots
    losers: Slots
    """None for a match that had no loser, or whose loser has left."""
    bouts: list[Bout]
    """Those of the whole round, which may have had other draws."""
    decided: Mapping[Slots, Decided]
    """By their sides, the matches that were not simply won by one who stays."""


class Elimination:
    """The rounds of an elimination stage so far, and the place of everyone knocked out."""

    def __init__(self, runner: StageRunner, field: Sequence[str]) -> None:
        self.runner, self.field = runner, field
        self.next_round = 1
        self.rounds: list[Played] = []
        self.places = dict.fromkeys(field, 1)

    def fight(self, *draws: RoundDraw) -> Playing[list[Played]]:
        """Plays one round. A drawn bout is fought again, and in the end lots are drawn."""
        runner, stage = self.runner, self.runner.stage
        unopposed = Decided.WALKOVER if runner.out else Decided.BYE
        waiting: list[Fixture] = []
        matches: list[tuple[RoundDraw, list[Slots]]] = []
        for draw in draws:
            pairs, fixtures = _paired(draw, stage.name, self.next_round)
            matches.append((draw, pairs))
            waiting += fixtures
        bouts: list[Bout] = []
        latest: dict[Slots, Bout] = {}
        while waiting:
            fought, waiting = (yield from runner.fight(waiting, stage.deciders)), []
            bouts += fought
            for bout in fought:
                latest[bout.fixture.contestants] = bout
                if bout.result.winner is None and self._needs_rematch(bout):
                    waiting.append(_rematch(bout.fixture))
        for draw, pairs in matches:
            self.rounds.append(self._settle(draw, pairs, bouts, latest, unopposed))
        self.next_round += 1
        return self.rounds[-len(draws) :]

    def _needs_rematch(self, bout: Bout) -> bool:
        if bout.fixture.series:
            # It has had its deciders already.
            return False
        drawn = bout.result.places.count(1) != 1 and bout.result.out == (None, None)
        return drawn and bout.fixture.attempt < self.runner.stage.deciders

    def _settle(
        self,
        draw: RoundDraw,
        pairs: list[Slots],
        bouts: list[Bout],
        latest: Mapping[Slots, Bout],
        unopposed: Decided,
    ) -> Played:
        out = self.runner.out
        winners, losers = [], []
        decided: dict[Slots, Decided] = {}
        for sides in pairs:
            bout = latest.get(sides)
            seat = bout.result.winner if bout else None
            if seat is not None and sides[seat] not in out:
                winner, loser = sides[seat], sides[1 - seat]
            elif None in sides:
                winner, loser = sides[1] if sides[0] is None else sides[0], None
                decided[sides] = unopposed
                if winner is not None and unopposed is Decided.WALKOVER:
                    self._note(draw, f"{winner} has no opponent left, and walks over")
            elif bout is None or self._needs_rematch(bout):
                winner, loser, decided[sides] = None, None, Decided.TO_COME
            else:
                winner, decided[sides] = self._without_a_winner(draw, bout)
                loser = sides[1] if sides[0] == winner else sides[0]
            winners.append(winner)
            losers.append(None if loser in out else loser)
        return new_record(Played, (draw, tuple(winners), tuple(losers), bouts, decided))

    def _without_a_winner(self, draw: RoundDraw, last: Bout) -> tuple[str | None, Decided]:
        """Who goes through, if nobody won a match's last bout or its winner has left."""
        runner, sides = self.runner, last.fixture.contestants
        staying = runner.staying(sides)
        if not staying:
            self._note(draw, f"{several(sides)} both leave the tournament")
            return None, Decided.BOUT
        if len(staying) == 1:
            if last.winner is not None:
                left = f"{last.winner} wins but leaves the tournament"
                self._note(draw, f"{left}, so {staying[0]} takes their place")
            return staying[0], Decided.BOUT
        if last.ahead:
            self._note(draw, f"nobody wins, and {last.ahead} goes through for lasting longer")
            return last.ahead, Decided.BOUT
        lucky = runner.lots(f"round {self.next_round}", staying)[0]
        level = f"draw {times(last.fixture.attempt + 1)}"
        if runner.stage.best_of > 1:
            level = f"are level after {len(bouts_of([last]))} bouts"
        self._note(draw, f"{several(staying)} {level}; lots are drawn, and favour {lucky}")
        return lucky, Decided.LOTS

    def _note(self, draw: RoundDraw, note: str) -> None:
        self.runner.notes.append(f"{draw.full_title}: {note}.")

    def award(self, slots: Slots, place: int) -> None:
        for name in slots:
            if name is not None:
                self.places[name] = place

    def result(self, bracket: Sequence[Played], listed: Sequence[Played]) -> StageResult:
        """`bracket` and `listed` are to be shown as in a `StageRecord`.

        A leaver's place stays empty. An unfinished stage is ranked by wins.
        """
        runner, stage, field, places = self.runner, self.runner.stage, self.field, self.places
        runner.before_the_cut(field)
        order = runner.staying(sorted(field, key=places.__getitem__))
        ranks = {name: places[name] for name in order}
        if runner.stopped:
            by_wins = replace(stage, rank_by=Measure("wins"), tie_breaks=())
            ranks = ranked(Ranking(by_wins, field, self._meetings()).rank(order))
        cut = bisect_right(list(ranks.values()), stage.advance or len(field))
        placings = runner.placings(ranks, cut)
        return StageResult(field, placings, partial(self._write_up, bracket, listed))

    def _write_up(
        self, bracket: Sequence[Played], listed: Sequence[Played], placings: Placings
    ) -> StageRecord:
        runner, bouts = self.runner, self._meetings()
        standings = Ranking(runner.stage, self.field, bouts).standings(placings, runner.decided)
        return runner.record(self.field, bouts, standings)._replace(
            bracket=tuple(map(self._shown, bracket)),
            listed=tuple(map(self._shown, listed)),
            beaten={name: place for name, place in self.places.items() if place > 1},
        )

    def _meetings(self) -> Sequence[Bout]:
        matches = [match for played in self.rounds for match in self._shown(played).matches]
        return meetings_in([bout for match in matches for bout in match.bouts], self.runner.stage)

    def _shown(self, played: Played) -> BracketRound:
        draw, matches = played.draw, []
        fought: dict[Slots, list[Bout]] = {}
        for bout in played.bouts:
            fought.setdefault(bout.fixture.contestants, []).append(bout)
        for at, through in enumerate(played.winners):
            sides = draw.slots[2 * at : 2 * at + 2]
            bouts = bouts_of(fought.get(sides, ()))
            decided = played.decided.get(sides, Decided.BOUT)
            if decided is Decided.TO_COME:
                bouts += (b for b in self.runner.unfinished if sides[0] in b.fixture.contestants)
            matches.append(Match(sides, tuple(bouts), through, decided))
        return BracketRound(draw.title, tuple(matches), draw.tree)


@lru_cache(maxsize=1024)
def _rematch(drawn: Fixture) -> Fixture:
    title = drawn.title if drawn.attempt else f"{drawn.title}, fought again"
    return drawn._replace(attempt=drawn.attempt + 1, decider=True, title=title)
