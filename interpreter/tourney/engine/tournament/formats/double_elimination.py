"""Two brackets: a first defeat drops a contestant to the second, and another puts them out.

With four entrants:

    round 1   winners' bracket: A beats D, B beats C
    round 2   winners' bracket: A beats B            losers' bracket: C beats D, who is out
    round 3   losers' bracket: B, who has just dropped, beats C
    final     A against B, and with `reset` a second final if B wins
"""

from collections.abc import Sequence

from tourney.engine.tournament import wording
from tourney.engine.tournament.formats import knockout
from tourney.engine.tournament.formats.brackets import Elimination, RoundDraw, Slots
from tourney.engine.tournament.placings import StageResult
from tourney.engine.tournament.runner import Format, Playing, StageRunner
from tourney.model.stages import Stage


def plan(stage: Stage, size: int, last: bool) -> tuple[int, int]:
    eliminated, going_on = knockout.plan(stage, size, last)
    if not eliminated:
        return 0, going_on
    # Each bout is one defeat, and half of those who are left at the end have had one.
    return 2 * eliminated + knockout.left_at_end(stage, last) // 2, going_on


def play(runner: StageRunner, field: Sequence[str]) -> Playing[StageResult]:
    brackets = Elimination(runner, field)
    left = knockout.left_at_end(runner.stage, runner.last)
    if len(field) > left:
        yield from _play_rounds(brackets, left)
    return brackets.result(bracket=(), listed=brackets.rounds)


def describe(stage: Stage, last: bool) -> str:
    second = "If the unbeaten finalist loses the final, there is a second."
    return (
        f"a double elimination. {wording.BRACKET} "
        "A first defeat sends a contestant to the losers' bracket, and a "
        "defeat there puts them out. The winners of the two brackets meet in the final. "
        f"{second if stage.reset else 'There is no second final.'} "
        f"{wording.rematches(stage)} {wording.going_on(stage, last)}"
    )


_SETTINGS = ("reset", "best_of")
FORMAT = Format("double elimination", plan, play, describe, _SETTINGS, knockout.LATE, defeats=2)


def _play_rounds(brackets: Elimination, left: int) -> Playing[None]:
    """Plays until `left` remain, or the tournament is stopped."""
    runner, upper = brackets.runner, knockout.seeded(brackets.field)

    def upper_draw() -> RoundDraw:
        return RoundDraw(f"Round {brackets.next_round}", upper, tree="winners' bracket")

    def lower_draw(slots: Slots) -> RoundDraw:
        deserted = upper.count(None) == len(upper)
        final = runner.last and deserted and len(slots) - slots.count(None) == 2
        return RoundDraw(f"Round {brackets.next_round}", slots, final, "losers' bracket")

    (above,) = yield from brackets.fight(upper_draw())
    upper, lower = above.winners, above.losers
    while 2 * len(upper) > max(left, 2) and not runner.stopped:
        above, below = yield from brackets.fight(upper_draw(), lower_draw(lower))
        upper, dropped = above.winners, above.losers
        brackets.award(below.losers, 3 * len(upper) + 1)
        if runner.stopped:
            return
        (below,) = yield from brackets.fight(lower_draw(_cross(brackets, dropped, below.winners)))
        lower = below.winners
        brackets.award(below.losers, 2 * len(upper) + 1)
    if runner.stopped:
        return
    if left > 1:
        brackets.award(lower, len(upper) + 1)
    else:
        (final,) = yield from brackets.fight(RoundDraw("Final", upper + lower, runner.last))
        if runner.stage.reset and None not in upper and final.losers == upper:
            second = RoundDraw("Second final", upper + lower, runner.last)
            (final,) = yield from brackets.fight(second)
        brackets.award(final.losers, 2)


def _cross(brackets: Elimination, dropped: Slots, lower: Slots) -> Slots:
    """Pairs `dropped` with `lower`, in whichever usual order repeats the fewest meetings."""
    if len(lower) == 1:
        return dropped + lower
    met: set[Slots] = {bout.fixture.contestants for each in brackets.rounds for bout in each.bouts}
    met |= {pair[::-1] for pair in met}
    whole, half = len(dropped) - 1, len(dropped) // 2
    # XOR with these masks reorders the positions: all reversed, each half reversed, the halves
    # swapped, and unchanged.
    orders = [whole, whole // 2, half, 0]
    turn = (brackets.next_round - 3) // 2 % len(orders)
    choices = [
        [(dropped[at ^ mask], name) for at, name in enumerate(lower)]
        for mask in orders[turn:] + orders[:turn]
    ]
    best = min(choices, key=lambda pairs: len(met.intersection(pairs)))
    return tuple([name for pair in best for name in pair])
