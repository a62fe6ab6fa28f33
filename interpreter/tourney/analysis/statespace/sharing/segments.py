"""A segment is some instructions in a row, seen apart from the rest of the state.

For `aim: {roll: d20 + skill}` and `hit: {when: aim >= 15, add: {points: 1}}`, it reads `skill`,
writes `aim` and adds to `points`. So it can be run on one row for each skill, and what it writes
can be copied to all the others. `outcomes.py` does the copying.
"""

from collections.abc import Container, Mapping
from dataclasses import dataclass

from tourney.engine.dataflow.additive_abstraction import before_shift
from tourney.engine.dataflow.liveness import Liveness
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.probes import Probes, Seats
from tourney.model.keys import Unset


@dataclass(frozen=True, eq=False)
class Segment:
    start: int
    end: int
    live: Mapping[int, Probes]
    """At each point, the probes that bear on what it writes."""
    written: Mapping[str, Seats]
    """Every column that it changes and that outlasts it, with the seats whose lines can change."""
    shifted: frozenset[str]
    """The counters that it adds to and never reads. It is run with them at 0."""
    in_part: frozenset[str]
    """The other columns, if it leaves some seats' lines as they were."""
    traced: int
    """How many probes were traced to plan it, for the budget."""


def segment_of(
    liveness: Liveness,
    span: range,
    after: Probes,
    needed: frozenset[int],
    spent: Container[str],
    blind: bool = False,
) -> Segment:
    """`after` is what the rest of the bout sees, and `spent` what it will never touch.

    A `blind` segment looks at nothing that its own steps do not read. Where `aim > armour` comes
    later, it keeps every `aim` apart, and so need not be run for each `armour`.
    """
    changed_seats, written = 0, dict[str, Seats]()
    added, given, read = set[str](), set[str](), set[str]()
    for at in filter(needed.__contains__, span):
        for effect in liveness.effects[at]:
            seats = liveness.everyone if effect.spreads else liveness.doers(at)
            changed_seats |= seats
            if effect.shifts:
                added.update(effect.gives, effect.adds)
            else:
                given.update(effect.gives, effect.adds)
            read.update(*(columns(probe) for probe in effect.reads if probe))
            written |= {name: written.get(name, 0) | seats for name in effect.changes}
    shifted = frozenset(added - given - read)
    last = _seen_afterwards(liveness.affected(after, written, changed_seats), liveness, shifted)
    for probe in [p for p in last if blind and not columns(p) <= written.keys()]:
        del last[probe]
        last |= {name: written[name] for name in columns(probe) & written.keys()}
    for probe in list(last):
        if columns(probe) & (added - shifted):
            # Rows with (gold 1, debt 0) and (gold 6, debt 5) agree on `gold - debt`. But the gold
            # of the one that is run gets copied to the other, so their debts must agree too.
            last |= dict.fromkeys(columns(probe) - written.keys(), liveness.everyone)
    kept = {n: seats for n, seats in written.items() if not (isinstance(n, Unset) or n in spent)}
    by_seat = kept.keys() - shifted - liveness.scratch
    in_part = frozenset(name for name in by_seat if kept[name] != liveness.everyone)
    live = liveness.between(span.start, span.stop, last, needed)
    return Segment(span.start, span.stop, live, kept, shifted, in_part, liveness.traced)


def _seen_afterwards(probes: Probes, liveness: Liveness, shifted: frozenset[str]) -> Probes:
    """Replaces each probe that cannot be judged with the shifted counters at 0 by its columns.

    A sum or a difference can be: +1 moves a lead by 1, whatever the points were. But whether +1
    changes `points >= 10` depends on the points, so the amount added must be kept exactly.
    """
    found = dict(probes)
    for probe in probes:
        counters = columns(probe) & shifted
        if counters and (
            isinstance(probe, str)
            or len(counters) > 1
            or before_shift(probe, min(counters), False) != (probe,)
        ):
            del found[probe]
            found |= dict.fromkeys(columns(probe), liveness.everyone)
    return found
