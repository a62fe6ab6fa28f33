"""Everyone plays alone, and the scores are compared."""

from collections.abc import Sequence

from tourney.engine.tournament import wording
from tourney.engine.tournament.formats.round_robin import Meetings, RoundRobin
from tourney.engine.tournament.placings import StageResult
from tourney.engine.tournament.records import Fixture
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.model.stages import Stage


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    return (stage.rounds or 1) * size, min(size, stage.advance or size)


def play(runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    return _Solo(runner, field, runner.stage.advance).play()


def describe(stage: Stage, last: bool) -> str:
    rounds = stage.rounds or 1
    often = f" {wording.times(rounds)}, adding up their scores" if rounds > 1 else ""
    return (
        f"everyone plays alone{often}, and is ranked by {wording.ranked_by(stage)}. "
        f"{wording.play_offs(stage, last)} {wording.going_on(stage, last)}"
    )


FORMAT = Format(
    "solo",
    plan,
    play,
    describe,
    ("rank_by", "tie_breaks", "rounds", "finishers_first"),
    "plays in every round to come, and makes up the others at the end",
    {"leavers_count": True},
    seeded=False,
    duels=False,
    solo=True,
)


class _Solo(RoundRobin):
    def meet(self, names: Sequence[str], play_off: str = "") -> Playing[Meetings]:
        runner, stage, meetings = self.runner, self.stage, Meetings(names, [], [])
        first, late = self.round + 1, {} if play_off else runner.late
        self.round += 1 if play_off else stage.rounds or 1
        rounds = [
            (number, [name for name in names if late.get(name, 0) < number])
            for number in range(first, self.round + 1)
        ]
        rounds += [(n + 1, [name]) for name, came in late.items() for n in range(came)]
        for number, playing in rounds:
            title = play_off or f"Round {number}"
            fixtures = [
                Fixture(stage.name, number, (name,), self.play_offs, bool(play_off), title)
                for name in runner.staying(playing)
            ]
            meetings.bouts.extend((yield from runner.fight(fixtures)))
            if runner.stopped:
                break
        return meetings
