"""A seeded bracket in which the loser of each match goes no further."""

from collections.abc import Sequence

from tourney.model.stages import Stage
from tourney.problems import error
from tourney.tournament.records import Bout, BracketRound, Decided, Fixture, Match, StageRecord
from tourney.tournament.steward import Playing, Steward
from tourney.tournament.table import Table
from tourney.tournament.wording import several, times

_TITLES = {2: "Final", 4: "Semi-final", 8: "Quarter-final"}


def count_bouts(stage: Stage, size: int, last: bool) -> int:
    left = _left_at_end(stage, last)
    if left < size and left.bit_count() != 1:
        fewer = 1 << left.bit_length() - 1
        message = f"a knockout halves its field each round, so it cannot stop with {left} left"
        raise error("bad-stage", message, stage.place, f"write advance: {fewer} or {2 * fewer}")
    return max(size - left, 0)


def _left_at_end(stage: Stage, last: bool) -> int:
    return 1 if last else stage.advance or 1


def seeding(size: int) -> list[int | None]:
    """The seeds from the top of the bracket to its foot; None gives its neighbour a bye."""
    seeds = [1]
    while len(seeds) < size:
        seeds = [each for seed in seeds for each in (seed, 2 * len(seeds) + 1 - seed)]
    return [seed if seed <= size else None for seed in seeds]


def play(steward: Steward, field: Sequence[str]) -> Playing[StageRecord]:
    stage, left = steward.stage, _left_at_end(steward.stage, steward.last)
    slots = [None if seed is None else field[seed - 1] for seed in seeding(len(field))]
    places = dict.fromkeys(field, 1)
    rounds: list[BracketRound] = []
    while min(len(field), len(slots)) > left:
        number = len(rounds) + 1
        title = _TITLES.get(len(slots), f"Round of {len(slots)}")
        title = title if left == 1 else f"Round {number}"
        matches = yield from _round(steward, slots, number, title)
        rounds.append(BracketRound(title, matches))
        slots = [match.through for match in matches]
        for match in matches:
            for name in match.sides:
                if name is not None and name != match.through:
                    places[name] = len(slots) + 1
    bouts = tuple([bout for each in rounds for match in each.matches for bout in match.bouts])
    order = sorted(field, key=places.__getitem__)
    ranks = {name: places[name] for name in order if name not in steward.out}
    if steward.last:
        advance = 0
    else:
        advance = len(field) if stage.advance is None else len(slots) - slots.count(None)
    standings = Table(stage, field, bouts).standings(ranks, steward.out, advance)
    notes = tuple(steward.notes)
    return StageRecord(
        stage, tuple(field), steward.last, bouts, tuple(standings), notes, tuple(rounds)
    )


def _round(
    steward: Steward, slots: list[str | None], number: int, title: str
) -> Playing[tuple[Match, ...]]:
    stage = steward.stage
    sides = list(zip(slots[::2], slots[1::2], strict=True))
    final = steward.last and len(slots) - slots.count(None) == 2
    waiting: list[tuple[str, ...]] = [(a, b) for a, b in sides if a is not None and b is not None]
    fought: dict[tuple[str | None, ...], list[Bout]] = {pair: [] for pair in sides}
    attempt = 0
    while waiting and attempt <= stage.deciders:
        heading = f"{title}, fought again" if attempt else title
        bouts = yield from steward.fight(
            [
                Fixture(stage.name, number, pair, attempt, attempt > 0, heading, final)
                for pair in waiting
            ]
        )
        for bout in bouts:
            fought[bout.fixture.contestants].append(bout)
        waiting = [
            fixture.contestants
            for fixture, result, _ in bouts
            if result.winner is None and result.out == (None, None)
        ]
        attempt += 1
    return tuple([_decide(steward, pair, fought[pair], number, title) for pair in sides])


def _decide(
    steward: Steward, sides: tuple[str | None, ...], bouts: list[Bout], number: int, title: str
) -> Match:
    staying = [name for name in sides if name is not None and name not in steward.out]
    through, decided, note = staying[0] if staying else None, Decided.BOUT, ""
    if not bouts:
        decided = Decided.BYE if number == 1 else Decided.WALKOVER
        if through is not None and number > 1:
            note = f"{through} has no opponent left, and walks over"
    elif not staying:
        note = f"{several(bouts[0].fixture.contestants)} both leave the tournament"
    elif len(staying) == 1:
        if (winner := bouts[-1].winner) not in (None, through):
            note = f"{winner} wins but leaves the tournament, so {through} takes their place"
    elif (winner := bouts[-1].winner) is not None:
        through = winner
    else:
        through, decided = steward.lots(f"round {number}", staying)[0], Decided.LOTS
        note = f"{several(staying)} draw {times(len(bouts))}; lots are drawn, and favour {through}"
    if note:
        steward.notes.append(f"{title}: {note}.")
    return Match(sides, tuple(bouts), through, decided)
