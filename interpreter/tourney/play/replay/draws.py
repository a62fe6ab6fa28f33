"""What the GM changes in a stage's field: who enters late, who leaves, and who meets whom."""

from collections.abc import Sequence

from tourney.engine.tournament.conduct import Draw, conduct
from tourney.engine.tournament.rounds import Rounds
from tourney.engine.tournament.runner import StageRunner
from tourney.play.entries.entry import CUT, Entry
from tourney.play.entries.rulings import DrawnTogether, LateEntry, Leaving, Reinstated


def draw_by(entries: Sequence[Entry]) -> Draw:
    changes = [e for e in entries if isinstance(e, LateEntry | DrawnTogether) or e.step == CUT]

    def draw(runner: StageRunner, field: Sequence[str]) -> Sequence[str]:
        late, leaving, drawn = dict[str, int](), dict[str, str](), list(field)
        stage = runner.stage.name
        for entry in changes:
            match entry:
                case DrawnTogether() if entry.stage == stage:
                    drawn = _meeting(runner, drawn, entry.who, entry.rival)
                case LateEntry() if entry.stage == stage and entry.after_round:
                    late[entry.who] = entry.after_round
                case LateEntry() if entry.stage == stage:
                    drawn.append(entry.who)
                case Reinstated() if entry.stage == stage:
                    leaving.pop(entry.who, None)
                case Leaving() if entry.stage == stage:
                    leaving[entry.who] = entry.reason
        runner.late, runner.leaving = late, leaving
        return [*drawn, *late]

    return draw


def _meeting(runner: StageRunner, field: list[str], one: str, other: str) -> list[str]:
    """The seeding, with the fewest swaps that make the two meet in the first round."""
    if one not in field or other not in field:
        return field
    first_round = Rounds(conduct([runner.stage], field, runner.seed)).fixtures
    bouts = [fixture.contestants for fixture in first_round]
    if not bouts:
        return field
    # They meet in the bout that one of them has already. If both have byes, it is the first bout.
    bout = next((each for name in (one, other) for each in bouts if name in each), bouts[0])
    spare, order = [name for name in bout if name not in (one, other)], list(field)
    for name, place in zip((n for n in (one, other) if n not in bout), spare, strict=False):
        a, b = order.index(name), order.index(place)
        order[a], order[b] = order[b], order[a]
    return order
