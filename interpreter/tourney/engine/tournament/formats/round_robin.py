"""Everyone meets everyone else once; play-offs and then lots settle a tie that matters.

Say that two go on, and the table ranks [[Ann], [Bob, Cy], [Di]]. Bob and Cy are level across the
cut, so they play off. If that leaves them level, they play again, up to the stage's `deciders`, and
then lots are drawn. A tie that is wholly above or below the cut is left as a shared rank.
"""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from tourney.engine.tournament import wording
from tourney.engine.tournament.placings import Placings, StageResult
from tourney.engine.tournament.ranking import Ranking, ranked, total
from tourney.engine.tournament.records import Bout, Decided, Fixture, StageRecord, fixtures_for
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.engine.tournament.ties import across_cut, play_off_or_lots, prize
from tourney.engine.tournament.wording import ordinal, several
from tourney.model.stages import Stage


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    return size * (size - 1) // 2, min(size, stage.advance or size)


def play(runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    return RoundRobin(runner, field, runner.stage.advance).play()


def describe(stage: Stage, last: bool) -> str:
    return (
        f"everyone meets everyone else, and is ranked by {wording.ranked_by(stage)}. "
        f"{wording.table_series(stage)}{wording.play_offs(stage, last)} {wording.leavers(stage)} "
        f"{wording.going_on(stage, last)}"
    )


TABLE_SETTINGS = ("rank_by", "tie_breaks", "walkover_points", "walkover_adds_to", "best_of")
_LATE = "meets everyone in extra bouts, one after each round and the rest at the end"
FORMAT = Format(
    "round robin", plan, play, describe, (*TABLE_SETTINGS, "leavers"), _LATE, seeded=False
)


def pairings(names: Sequence[str]) -> Iterator[list[tuple[str, str]]]:
    """Rounds by the circle method, with the first seat shared out as evenly as it can be."""
    for pairs in _circle(len(names)):
        yield [(names[first], names[second]) for first, second in pairs]


@lru_cache(maxsize=16)
def _circle(entrants: int) -> list[list[tuple[int, int]]]:
    """The `pairings` by place in the list, which are the same for every field of this size."""
    size = entrants - 1 + entrants % 2
    circle, rounds = [*range(size)] * 2, []
    for turn in range(size if entrants > 1 else 0):
        pairs = [(circle[turn + step], circle[turn - step]) for step in range(1, size // 2 + 1)]
        if size < entrants:
            pairs.append((size, turn) if turn % 2 else (turn, size))
        rounds.append(pairs)
    return rounds


class Meetings(NamedTuple):
    """One all-play-all: the stage itself, or a play-off."""

    names: Sequence[str]
    bouts: list[Bout]
    walkovers: list[str]


class RoundRobin:
    table: Ranking
    """It is set once the bouts that count in it have been played."""

    def __init__(
        self,
        runner: StageRunner,
        field: Sequence[str],
        advance: int | None,
        pool: str = "",
        rounds_before: int = 0,
    ) -> None:
        self.runner, self.stage, self.field, self.pool = runner, runner.stage, field, pool
        self.out = runner.out
        self.cut = 1 if runner.last else advance or len(field)
        self.round, self.play_offs = rounds_before, 0
        self.deciders: list[Bout] = []

    def main(self) -> Playing[Meetings]:
        """Plays the bouts that count in the table. A Swiss has its own way of pairing them."""
        return self.meet(self.field)

    def play(self) -> Playing[StageResult]:
        runner = self.runner
        main = yield from self.main()
        runner.before_the_cut(self.field)
        while True:
            self.table = self.tabulate(main)
            groups = self.table.rank(runner.staying(self.field))
            if runner.stopped:
                break
            settled = yield from self.settle(groups)
            if settled:
                break
        if runner.seeds_next and not runner.stopped:
            self.seed_by_lots(groups)
        runner.notes[:0] = self.absence_notes(main)
        placings = runner.placings(ranked(groups), self.cut)
        return StageResult(self.field, placings, partial(self.write_up, main))

    def write_up(self, main: Meetings, placings: Placings) -> StageRecord:
        runner, bouts = self.runner, main.bouts
        if self.struck_out():
            bouts = [bout if self.stands(bout) else bout._replace(counts=False) for bout in bouts]
        bouts = [*bouts, *(bout._replace(counts=False) for bout in self.deciders)]
        return runner.record(self.field, bouts, self.table.standings(placings, runner.decided))

    def meet(self, names: Sequence[str], play_off: str = "") -> Playing[Meetings]:
        """Each of `names` meets every other. `play_off` is its title, if it is a play-off."""
        meetings, out, left = Meetings(names, [], []), self.out, len(self.out)
        stage, attempt, decider = self.stage.name, self.play_offs, bool(play_off)
        final = self.runner.last and (decider or len(names) == 2)
        at_once = self.runner.independent and self.stage.best_of == 1
        saved_up: list[Fixture] = []
        for pairs, remark in self.schedule(names, {} if play_off else self.runner.late):
            if out:
                if self.stage.leavers_count:
                    short = [self.runner.staying(pair) for pair in pairs]
                    meetings.walkovers.extend(pair[0] for pair in short if len(pair) == 1)
                elif play_off and len(out) > left:
                    break
                pairs = [pair for pair in pairs if pair[0] not in out and pair[1] not in out]
            title = play_off or f"Round {self.round}{remark}"
            title = f"{self.pool}, {title.lower()}" if self.pool else title
            fixture_of = fixtures_for(stage, self.round, attempt, decider, title, final, self.pool)
            if at_once:
                saved_up += map(fixture_of, pairs)
                continue
            meetings.bouts.extend((yield from self.runner.fight(list(map(fixture_of, pairs)))))
            if self.runner.stopped:
                break
        if saved_up:
            meetings.bouts.extend((yield from self.runner.fight(saved_up)))
        return meetings

    def schedule(
        self, names: Sequence[str], late: Mapping[str, int]
    ) -> Iterator[tuple[list[tuple[str, str]], str]]:
        """Each round's pairs, with what to add to its title. It keeps count of the rounds."""
        # It can matter who meets a leaver before they leave, so lots set the order of play.
        order = self.runner.lots(f"order {self.play_offs}", (n for n in names if n not in late))
        everyone = order + [name for name in names if name in late]
        owed = {
            name: [(name, foe) if n % 2 else (foe, name) for n, foe in enumerate(everyone[:at])]
            for at, name in enumerate(everyone[len(order) :], len(order))
        }
        for pairs in pairings(order):
            self.round += 1
            yield pairs, ""
            for name in owed:
                if late[name] < self.round:
                    yield [owed[name].pop(0)], ", late entry"
        yield from (([pair], ", late entry") for pairs in owed.values() for pair in pairs)

    def struck_out(self) -> bool:
        """Whether there are leavers whose bouts count for nobody."""
        return bool(self.out) and not self.stage.leavers_count

    def stands(self, bout: Bout) -> bool:
        first, second = bout.fixture.contestants
        return first not in self.out and second not in self.out

    def tabulate(self, meetings: Meetings) -> Ranking:
        bouts = list(filter(self.stands, meetings.bouts)) if self.struck_out() else meetings.bouts
        return Ranking(self.stage, meetings.names, bouts, meetings.walkovers)

    def settle(self, groups: list[list[str]]) -> Playing[bool]:
        """Breaks ties until no group spans the cut. False if the table must be ranked again."""
        runner, notes, tries = self.runner, self.runner.notes, 0
        while (index := across_cut(groups, self.cut)) is not None:
            tied, left = groups[index], len(self.out)
            if tied[0] not in runner.decided:
                # Leavers can move the cut down to a group that has yet to play off.
                tries = 0
            if play_off_or_lots(runner, groups, index, self.cut, tries, "tie") is Decided.LOTS:
                break
            tries += 1
            self.play_offs += 1
            meetings = yield from self.meet(tied, f"Play-off for {prize(runner, self.cut)}")
            self.deciders += meetings.bouts
            if runner.stopped:
                groups[index] = runner.staying(tied)
                break
            if len(self.out) > left and not self.stage.leavers_count:
                gone = several([name for name in tied if name in self.out])
                notes.append(f"With {gone} gone, the play-off is void and the table ranked afresh.")
                runner.decided.clear()
                return False
            notes += self.walkover_notes(meetings, " in the play-off")
            groups[index : index + 1] = self.tabulate(meetings).rank(runner.staying(tied))
            runner.decided |= dict.fromkeys(tied, Decided.PLAY_OFF)
        return True

    def seed_by_lots(self, groups: list[list[str]]) -> None:
        """Draws lots for the seeding of those who go on with the same rank."""
        rank = 1
        for group in groups:
            if len(group) > 1 and rank <= self.cut:
                group[:] = self.runner.lots("seeding", group)
                self.runner.notes.append(
                    f"{several(group)} share {ordinal(rank)} place: lots seed them in that order."
                )
            rank += len(group)

    def absence_notes(self, main: Meetings) -> list[str]:
        if self.struck_out():
            return [f"The bouts of {several(list(self.out))} stay on record but count for nobody."]
        return self.walkover_notes(main, "")

    def walkover_notes(self, meetings: Meetings, where: str) -> list[str]:
        if not meetings.walkovers:
            return []
        given = several(sorted(set(meetings.walkovers)))
        return [f"Walkovers{where}, each {self.walkover_words(meetings)}, go to {given}."]

    def walkover_words(self, meetings: Meetings) -> str:
        table = self.tabulate(meetings)
        worth = {of: total([table.walkover_worth(of)]) for of in self.stage.walkover}
        return wording.walkover(self.stage, worth)
