"""Tournaments whose results are written down, or made up, in place of dice."""

import random

from tourney.engine.tournament.conduct import conduct
from tourney.engine.tournament.records import Result
from tourney.model.stages import LAST_HOLDER, Measure, Stage
from tourney.problems import Place

PLACE = Place("rules.yaml", 7, 3)
USUAL = (Measure("wins", among_tied=True), Measure("wins"))
WITH_FOULS = (*USUAL, Measure("fouls", fewest=True))


def _stage(name, kind, deciders, settings):
    defaults = {
        "rank_by": Measure("points"),
        "tie_breaks": USUAL,
        "advance": None,
        "deciders": deciders,
        "leavers_count": False,
        "walkover": {"points": settings.pop("walkover_points", 0)},
    }
    return Stage(name, kind, PLACE, **defaults | settings)


def round_robin(name="lists", **settings):
    return _stage(name, "round robin", 3, settings)


def knockout(name="finals", **settings):
    return _stage(name, "knockout", 10, settings)


def pools(name="pools", **settings):
    return _stage(name, "pools", 3, {"size": 4, "advance": 2} | settings)


def swiss(name="swiss", **settings):
    usual = {"rank_by": Measure("wins"), "tie_breaks": (Measure("points"),), "leavers_count": True}
    return _stage(name, "swiss", 3, usual | settings)


def winner_stays_on(name="bridge", **settings):
    usual = {"rank_by": Measure("wins"), "tie_breaks": (Measure(LAST_HOLDER), Measure("points"))}
    return _stage(name, "winner stays on", 3, usual | {"leavers_count": True} | settings)


def double_elimination(name="double", **settings):
    return _stage(name, "double elimination", 10, settings)


def heats(name="heats", **settings):
    return _stage(name, "heats", 10, {"size": 4} | settings)


def numbered(size):
    return [str(seed) for seed in range(1, size + 1)]


def result(fixture, points, out=(), fouls=()):
    """More points wins, but whoever is named in `out` loses."""
    names = fixture.contestants
    scores = tuple(points.get(name, 0) for name in names)
    merits = [-1 if name in out else score for name, score in zip(names, scores, strict=True)]
    places = tuple(1 + sum(other > merit for other in merits) for merit in merits)
    winner = places.index(1) if places.count(1) == 1 else None
    return Result(
        places,
        winner,
        scores,
        {"fouls": tuple(int(name in fouls) for name in names)},
        tuple("disqualified" if name in out else None for name in names),
    )


def script(bouts, deciders=()):
    """Results such as `A3 B1`: `!` after a score disqualifies, and `f` is a foul.

    `deciders` holds one script for each attempt. A bout that is not listed is drawn at nothing.
    """
    written = {}
    for attempt, text in enumerate([bouts, *deciders]):
        for bout in filter(None, text.split(",")):
            sides = {side[0]: side[1:] for side in bout.split()}
            written[attempt, frozenset(sides)] = sides

    def referee(fixture):
        sides = written.get((fixture.attempt, frozenset(fixture.contestants)), {})
        return result(
            fixture,
            {name: int(score.rstrip("!f")) for name, score in sides.items()},
            [name for name, score in sides.items() if "!" in score],
            [name for name, score in sides.items() if "f" in score],
        )

    return referee


def favourites(fixture):
    """A referee for `numbered` entrants: each scores 1 for every higher number in the bout."""
    order = sorted(fixture.contestants, key=int, reverse=True)
    return result(fixture, {name: score for score, name in enumerate(order)})


def chance(seed, most=2, leaving=0.05):
    """Made-up results that depend on who meets, and not on the round or the seats."""

    def referee(fixture):
        names = sorted(fixture.contestants)
        dice = random.Random(f"{seed} {fixture.stage} {fixture.attempt} {names}")
        return result(
            fixture,
            {name: dice.randint(0, most) for name in names},
            [name for name in names if dice.random() < leaving],
            [name for name in names if dice.random() < 0.2],
        )

    return referee


def hold(stages, names, referee, seed=1, rounds=None):
    """Runs a tournament and returns its outcome. Each round's results are added to `rounds`."""
    playing, results = conduct(stages, list(names), seed), None
    while True:
        try:
            fixtures = playing.send(results)
        except StopIteration as end:
            return end.value
        results = [referee(fixture) for fixture in fixtures]
        if rounds is not None:
            rounds.append(list(zip(fixtures, results, strict=True)))


def ranks(lines):
    """Standings as text, such as `1A 2B 2C -D`. A dash means no rank."""
    return " ".join(f"{line.rank or '-'}{line.name}" for line in lines)
