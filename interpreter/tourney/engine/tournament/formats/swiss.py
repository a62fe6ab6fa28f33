"""A few rounds in which those with like records meet, ranked as a round robin is.

Eight entrants have three rounds. After the first, the four with a win pair off among themselves, as
do the four without. After the third, one is left unbeaten. `matching.py` chooses the pairs.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain, groupby

from tourney import limits
from tourney.engine.tournament import wording
from tourney.engine.tournament.formats.matching import Pair, pair_off
from tourney.engine.tournament.formats.round_robin import (
    TABLE_SETTINGS,
    Meetings,
    RoundRobin,
    pairings,
)
from tourney.engine.tournament.placings import StageResult
from tourney.engine.tournament.records import fixtures_for
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.engine.tournament.wording import several
from tourney.model.stages import Measure, Stage
from tourney.problems import error
from tourney.spelling import counted


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    rounds = _rounds(stage, size)
    most = size - 1 + size % 2
    if rounds > most and size > 1:
        message = (
            f"'{stage.name}' has {counted(rounds, 'round')}, but in a field of {size:,} "
            f"each has only {counted(size - 1, 'opponent')}"
            f"{' and one bye' if size % 2 else ''}"
        )
        hint = (
            f"write rounds: {most} or fewer, or make the field {rounds + 1 - rounds % 2:,} or more"
        )
        raise error("bad-stage", message, stage.place, hint)
    if rounds > limits.SWISS_ROUNDS:
        message = f"'{stage.name}' has {rounds:,} rounds, past the limit of {limits.SWISS_ROUNDS}"
        raise error("limit", message, stage.place, "write fewer, or  format: round robin")
    return rounds * (size // 2), min(size, stage.advance or size)


def _rounds(stage: Stage, size: int) -> int:
    return stage.rounds or (size - 1).bit_length()


def play(runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    return _Swiss(runner, field, runner.stage.advance).play()


def describe(stage: Stage, last: bool) -> str:
    rounds = (
        counted(stage.rounds, "round") if stage.rounds else "enough rounds to leave one unbeaten"
    )
    return (
        f"a Swiss of {rounds}. "
        "Everyone meets an opponent with a like record, a new one if that can be done, "
        f"and is ranked by {wording.ranked_by(stage)}. "
        f"{wording.table_series(stage)}{wording.play_offs(stage, last)} "
        f"A bye is {wording.walkover(stage, stage.walkover)}. "
        f"If someone leaves, their results stand. {wording.going_on(stage, last)}"
    )


FORMAT = Format(
    "swiss",
    plan,
    play,
    describe,
    (*TABLE_SETTINGS, "rounds"),
    "is paired from the next round on, with nothing for the rounds that were missed",
    {"leavers_count": True},
    measures=(Measure("wins"), Measure("points")),
)


def _with_bye(pairs: Sequence[tuple[str, str]], levels: Mapping[str, int]) -> list[Pair]:
    """A round of an all-play-all, with the better placed of each pair first, and then the bye."""
    order = list(levels)
    (resting,) = levels.keys() - chain(*pairs)
    ranked = sorted(sorted(map(order.index, pair)) for pair in pairs)
    return [*((order[a], order[b]) for a, b in ranked), (resting, None)]


class _Swiss(RoundRobin):
    def main(self) -> Playing[Meetings]:
        runner, starters = self.runner, self.runner.on_time(self.field)
        rounds = _rounds(self.stage, len(starters))
        self.field = [name for name in self.field if runner.late.get(name, -1) < rounds]
        meetings = Meetings(self.field, [], [])
        met: Counter[Pair] = Counter()
        firsts = dict.fromkeys(self.field, 0)
        # With as many rounds as entrants, pairing by record would soon force a second bye.
        everyone_meets = rounds == len(starters) == runner.expected
        schedule = pairings(starters[::-1])
        while self.round < rounds and len(levels := self.levels(meetings)) > 1:
            self.round += 1
            title, fixtures = f"Round {self.round}", []
            closing = runner.last and self.round == rounds
            fixed = everyone_meets and not runner.out and len(levels) == len(starters)
            for a, b in _with_bye(next(schedule), levels) if fixed else pair_off(levels, met):
                assert a is not None
                if times := met.get((a, b), 0):
                    again = f"{a} has another bye" if b is None else f"{a} and {b} meet again"
                    runner.notes.append(f"{title}: {again}, as no pairing has fewer repeats.")
                met[a, b] = met[b, a] = times + 1
                if b is None:
                    meetings.walkovers.append(a)
                    continue
                pair = (b, a) if firsts[a] > firsts[b] else (a, b)
                firsts[pair[0]] += 1
                final = closing and levels[a] == 0
                fixture_of = fixtures_for(self.stage.name, self.round, 0, False, title, final)
                fixtures.append(fixture_of(pair))
            meetings.bouts.extend((yield from runner.fight(fixtures)))
            if runner.stopped:
                break
        return meetings

    def levels(self, meetings: Meetings) -> dict[str, int]:
        """Each name's score group, 0 the best. Within one, high and low seeds alternate."""
        measure = self.stage.rank_by
        figure = self.tabulate(meetings).totals(measure.of).__getitem__
        present = (name for name in self.field if self.runner.late.get(name, 0) <= self.round)
        order = sorted(self.runner.staying(present), key=figure, reverse=not measure.fewest)
        levels = {}
        for level, (_, group) in enumerate(groupby(order, figure)):
            names = list(group)
            half = len(names) // 2
            for at in range(half):
                levels[names[at]] = levels[names[half + at]] = level
            levels[names[-1]] = level
        return levels

    def absence_notes(self, main: Meetings) -> list[str]:
        if not main.walkovers:
            return []
        given = several(list(dict.fromkeys(main.walkovers)))
        return [f"Byes, each {self.walkover_words(main)}, go to {given}."]
