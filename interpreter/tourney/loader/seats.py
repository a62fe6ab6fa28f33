"""How many a bout takes, and whether they come in teams."""

from tourney import limits
from tourney.loader.binder import settled
from tourney.loader.blocks import Block
from tourney.loader.scope import Scope
from tourney.model.ruleset import Teams
from tourney.model.tables import NUMBER
from tourney.model.values import Range, read_range, show
from tourney.problems import error
from tourney.spelling import fold, suggest

_WAYS = ("together", "in pairs")


def read_teams(top: Block, scope: Scope) -> Teams | None:
    if "teams" not in top:
        return None
    block = Block.of(top.entries["teams"], "size")
    typed, way = block.need("size", "3"), block.scalar("fight")
    size, most = settled(typed, scope, NUMBER), limits.SEATS // 2
    if not (isinstance(size, int) and 2 <= size <= most):
        message = f"a team's size must be a whole number from 2 to {most}, not {show(size)}"
        raise error("bad-value", message, typed.place)
    if way and fold(way.text) not in map(fold, _WAYS):
        raise error(
            "bad-value", f"'fight' cannot be '{way.text}'", way.place, suggest(way.text, _WAYS)
        )
    return Teams(size, not way or fold(way.text) == _WAYS[0], typed.place)


def read_seats(top: Block, teams: Teams | None) -> Range:
    if not (typed := top.scalar("seats")):
        return Range(2, 2)
    span, most = read_range(typed.text, typed.place), limits.SEATS // (teams.size if teams else 1)
    low = 2 if span.low is None else span.low
    high = max(most, low) if span.high is None else span.high
    if not (isinstance(low, int) and isinstance(high, int) and 2 <= low <= high):
        raise error("bad-value", "a bout needs a whole number of seats, 2 or more", typed.place)
    if high > most:
        raise error("limit", f"a bout is limited to {limits.SEATS} seats", typed.place)
    if teams and not teams.together and low > 2:
        message = f"teams fight in pairs, but a bout takes {span}"
        raise error("conflict", message, typed.place, "write  fight: together")
    return Range(2, 2) if teams and not teams.together else Range(low, high)
