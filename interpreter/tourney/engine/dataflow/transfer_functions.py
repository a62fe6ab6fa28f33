"""Traces a probe back through one effect: what must be known before it, to know the probe after.

    afterwards                          before `aim: {roll: d20}`
    aim >= 10 + foe.cover               10 + foe.cover
    wounds > 2 and aim == 20            wounds > 2
    wounds > 2                          wounds > 2

What the effect writes drops out, and the largest parts that do not read it remain.
"""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import lru_cache

from tourney.engine.columns.batch import PLAYING
from tourney.engine.dataflow.additive_abstraction import before_shift
from tourney.engine.instructions.effects import Effect
from tourney.engine.instructions.probes import (
    EVERY_SEAT,
    Among,
    Fails,
    Probe,
    Ranks,
    Seats,
    Summary,
)
from tourney.model.actions import present
from tourney.model.expressions import (
    NEIGHBOURS,
    SINGLING_OUT,
    Across,
    Expr,
    Iteration,
    Party,
    Read,
    Thrown,
    Who,
)
from tourney.model.lists import EachEntry

Seen = tuple[Probe, Seats]
Piece = tuple[Probe, Seats, Seats]
"""A probe, the seats for which it matters, and the seats whose changed columns it reads."""

_cached = lru_cache(maxsize=16384)


@_cached
def columns(probe: Probe) -> frozenset[str]:
    if isinstance(probe, str):
        return frozenset([probe])
    names = {part.column for part in probe.walk() if isinstance(part, Read | Thrown)}
    return frozenset(names | {PLAYING for part in probe.walk() if isinstance(part, Across)})


def around(expr: Expr, seats: Seats, changed: Collection[str]) -> Iterator[Seen]:
    """The largest parts of `expr` that read nothing in `changed`."""
    if columns(expr).isdisjoint(changed):
        if columns(expr):
            yield expr, seats
    elif isinstance(expr, Across | Iteration) or (
        isinstance(expr, Read) and expr.column not in changed
    ):
        own = isinstance(expr, Iteration) and party_read(expr) is Party.ME
        yield from ((n, seats if own else EVERY_SEAT) for n in columns(expr).difference(changed))
    elif not isinstance(expr, Thrown):
        for part in expr.parts():
            yield from around(part, EVERY_SEAT if isinstance(expr, Read) else seats, changed)


def pieces(
    probe: Probe, seats: Seats, effect: Effect, landing: Seats, all_seats: Seats
) -> Iterator[Piece]:
    """Splits a probe into what an effect on the seats in `landing` can change, and the rest."""
    changed = effect.changes & columns(probe)
    if not changed:
        yield probe, seats, 0
    elif (whose := _whose(probe, changed)) is Party.ME:
        yield from ((probe, seats & ~landing, 0), (probe, seats & landing, seats & landing))
    elif whose is Party.FOE and all_seats == 0b11:
        hit = seats & _swapped(landing)
        yield from ((probe, seats & ~hit, 0), (probe, hit, _swapped(hit)))
    else:
        assert isinstance(probe, Expr)
        yield from _mixed_pieces(probe, seats, effect, landing, all_seats)


def _mixed_pieces(
    expr: Expr, seats: Seats, effect: Effect, landing: Seats, all_seats: Seats
) -> Iterator[Piece]:
    changed = effect.changes & columns(expr)
    summary = Among(expr.type, expr.span, expr) if isinstance(expr, Across) else expr
    members = summary.among & all_seats if isinstance(summary, Summary) else 0
    divisible = isinstance(summary, Summary) and _is_divisible(summary, changed)
    if divisible and not members & landing:
        yield expr, seats, 0
    elif effect.shifts and before_shift(expr, min(changed), effect.shifts == "up"):
        yield expr, seats, landing
    elif isinstance(summary, Summary) and divisible and members & ~landing:
        yield replace(summary, among=members & ~landing), seats, 0
        yield replace(summary, among=members & landing), seats, members & landing
    elif landing == all_seats or divisible:
        yield expr, seats, members & landing if divisible else landing
    else:
        whole = isinstance(expr, Summary | Across | Iteration | Read)
        for part in columns(expr) if whole else filter(columns, expr.parts()):
            yield from pieces(part, all_seats if whole else seats, effect, landing, all_seats)


def survivors(piece: Piece, effect: Effect) -> Iterator[Seen]:
    """The probes needed before the effect that, with the new values, determine the piece."""
    probe, seats, sources = piece
    kept = columns(probe) & effect.changes.difference(effect.kills)
    if isinstance(probe, str):
        yield from ((name, sources) for name in kept)
        return
    if effect.shifts:
        yield from _unshifted(probe, seats, sources, min(kept), effect.shifts == "up")
        return
    if effect.extends:
        yield from _unextended(probe, seats, min(kept))
        return
    own = isinstance(probe, Summary) and not isinstance(probe, Among)
    yield from around(
        probe, probe.among if isinstance(probe, Summary) and own else seats, effect.changes
    )
    # A seat that is not written to keeps its old result, unless the probe also reads other seats.
    if kept and _whose(probe, kept) and columns(probe) & effect.changes == {min(kept)}:
        yield probe, seats
    else:
        yield from ((name, sources) for name in kept)


def _unshifted(
    expr: Expr, seats: Seats, sources: Seats, column: str, rises: bool
) -> Iterator[Seen]:
    if column not in columns(expr):
        yield from around(expr, seats, ())
    elif wholes := before_shift(expr, column, rises):
        yield from ((whole, seats) for whole in wholes)
    elif isinstance(expr, Read | Across | Iteration | Thrown | Summary):
        own = isinstance(expr, Read) and not expr.who
        for name in columns(expr):
            if name != column:
                yield name, EVERY_SEAT
            else:
                yield name, sources & (seats if own else EVERY_SEAT)
    else:
        for part in expr.parts():
            yield from _unshifted(part, seats, sources, column, rises)


def _unextended(expr: Expr, seats: Seats, column: str) -> Iterator[Seen]:
    """A total over a list moves by an amount that depends only on the entries that are put in."""
    if column not in columns(expr):
        yield from around(expr, seats, ())
    elif _is_total(expr.value if isinstance(expr, Fails) else expr, column):
        yield expr, seats
        yield from ((name, EVERY_SEAT) for name in columns(expr) - {column})
    elif isinstance(expr, Read | Across | Iteration | Thrown):
        own = isinstance(expr, Read | Iteration) and _whose(expr, frozenset([column])) is Party.ME
        yield from ((n, seats if own and n == column else EVERY_SEAT) for n in columns(expr))
    else:
        for part in expr.parts():
            yield from _unextended(part, EVERY_SEAT if isinstance(expr, Summary) else seats, column)


def _is_total(expr: Expr, column: str) -> bool:
    if not (isinstance(expr, EachEntry) and expr.function in ("sum", "count", "any", "all")):
        return False
    source, inside = expr.source, present(expr.value, expr.where)
    is_plain = isinstance(source, Read) and isinstance(source.who, Who | None)
    return is_plain and not any(column in columns(part) for part in inside)


@_cached
def party_read(expr: Expr) -> Party | None:
    """Whether it reads only the contestant's own values, or only the foe's."""
    if any(isinstance(part, Across) for part in expr.walk()):
        return None
    return _whose(expr, columns(expr))


def _swapped(seats: Seats) -> Seats:
    return (seats & 1) << 1 | seats >> 1 & 1


@_cached
def _whose(probe: Probe, names: frozenset[str]) -> Party | None:
    """The one party whose values of `names` it reads, if there is only one."""
    if isinstance(probe, str):
        return Party.ME
    found: set[Party | None] = set()
    for part in probe.walk():
        if isinstance(part, Summary) or (isinstance(part, Across) and PLAYING in names):
            return None
        if isinstance(part, Read | Thrown) and part.column in names:
            who = part.who if isinstance(part, Read) else None
            if isinstance(who, Who):
                found.add(who.party)
            else:
                found.add(None if who else Party.ME)
    return found.pop() if found in ({Party.ME}, {Party.FOE}) else None


@_cached
def _is_divisible(summary: Summary, names: frozenset[str]) -> bool:
    """Whether each member's part of the summary reads only their own values of `names`."""
    if isinstance(summary, Ranks):
        return False
    if not isinstance(summary, Among):
        return all(_whose(p, names) is Party.ME for p in summary.parts() if names & columns(p))
    across = summary.value
    if across.function in (*NEIGHBOURS, *SINGLING_OUT):
        # Knowing who leads among some of the seats does not say whether another will pass them.
        return False
    return PLAYING not in names and not any(
        isinstance(part, Across)
        or (
            isinstance(part, Read | Thrown)
            and part.column in names
            and getattr(getattr(part, "who", None), "party", None) is not across.crowd
        )
        for part in across.walk()[1:]
    )
