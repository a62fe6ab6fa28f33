"""One holds the field against each challenger in turn, and whoever beats them holds it next."""

from collections.abc import Sequence

from tourney.engine.tournament import wording
from tourney.engine.tournament.formats.round_robin import Meetings, RoundRobin
from tourney.engine.tournament.placings import StageResult
from tourney.engine.tournament.ranking import Ranking
from tourney.engine.tournament.records import Bout, Fixture
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.model.stages import LAST_HOLDER, Measure, Stage


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    return (stage.rounds or 1) * max(size - 1, 0), min(size, stage.advance or size)


def play(runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    return _Challenges(runner, field).play()


def describe(stage: Stage, last: bool) -> str:
    rounds = stage.rounds or 1
    again = f" The beaten go to the back of the line, which comes round {wording.times(rounds)}."
    return (
        "the winner stays on. The first in the list holds the field, and the rest challenge in "
        "turn. A challenger who wins becomes the holder; after a draw the holder stays."
        f"{again if rounds > 1 else ''} Everyone is ranked by {wording.ranked_by(stage)}. "
        f"{wording.table_series(stage, change_seats=False)}"
        f"{wording.play_offs(stage, last)} {wording.going_on(stage, last)}"
    )


FORMAT = Format(
    "winner stays on",
    plan,
    play,
    describe,
    ("rank_by", "tie_breaks", "rounds", "best_of"),
    "joins the end of the line",
    {"leavers_count": True},
    measures=(Measure("wins"), Measure(LAST_HOLDER), Measure("points")),
    queued=True,
)


class _Challenges(RoundRobin):
    def __init__(self, runner: StageRunner, field: Sequence[str]) -> None:
        super().__init__(runner, field, runner.stage.advance)
        self.held: dict[str, int] = {}

    def main(self) -> Playing[Meetings]:
        runner, meetings, rounds = self.runner, Meetings(self.field, [], []), self.stage.rounds or 1
        holder: str | None = None
        line = runner.on_time(self.field)
        for lap in range(1, rounds + 1):
            waiting, line = line, []
            for challenger in waiting:
                if holder is None:
                    holder = challenger
                else:
                    final = runner.last and lap == rounds and challenger == waiting[-1]
                    if not (bouts := (yield from self.challenge(holder, challenger, final))):
                        return meetings
                    # A forfeit is not a win, since that would favour the holder.
                    meetings.bouts.append(bouts[0]._replace(counts=not bouts[0].result.forfeited))
                    pair, holder = (holder, challenger), bouts[0].holder
                    line += [name for name in runner.staying(pair) if name != holder]
                    waiting += [name for name, came in runner.late.items() if came == self.round]
                if holder is not None:
                    self.held[holder] = self.round
        if holder is not None and meetings.bouts:
            runner.notes.append(f"{holder} holds the field at the end.")
        return meetings

    def challenge(self, holder: str, challenger: str, final: bool) -> Playing[list[Bout]]:
        self.round += 1
        pair, title = (holder, challenger), f"Challenge {self.round}"
        fixture = Fixture(self.stage.name, self.round, pair, 0, False, title, final)
        return self.runner.fight([fixture], change_seats=False)

    def tabulate(self, meetings: Meetings) -> Ranking:
        table = super().tabulate(meetings._replace(bouts=[b for b in meetings.bouts if b.counts]))
        table.held = self.held
        return table
