"""A bout's counters as the room sees them, and what each contestant holds in secret.

counter                     the room sees    its owner sees
points                      4                4
hand, a secret list         its size, 2      ace, king
pack, which is drawn from   its size, 48     its size, 48
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, partial

from tourney.engine.columns.batch import LEFT, Batch
from tourney.engine.trace.reader import Reader
from tourney.engine.trace.usage import usage_of
from tourney.model.events import EndingTaken, Event, Revealed, ValueChanged, ValueGiven
from tourney.model.expressions import pool_of
from tourney.model.list_actions import Draw
from tourney.model.steps import THE_END, Step
from tourney.model.values import Kind, Value
from tourney.play.replay.bout_replay import Paused, SteppedMachine
from tourney.play.replay.whereabouts import ROOM
from tourney.play.visibility.secret_steps import last_in_the_open, learnt, unrevealed
from tourney.play.visibility.unseen import Unseen


@dataclass(frozen=True)
class Size:
    """Stands for a list whose entries are not shown."""

    entries: int


def in_the_open(read: Reader, seat: int, over: bool) -> dict[str, Value | Size]:
    rules, found = read.machine.rules, dict[str, Value | Size]()
    for name, counter in rules.counters.items():
        value = read.decode(read.batch.columns[name], counter.type.kind, (seat, 0))
        if not (name in rules.packs or (counter.secret and not over)):
            found[name] = value
        elif isinstance(value, tuple):
            found[name] = Size(len(value))
    return found


def nobodys_secrets(machine: SteppedMachine, paused: Paused) -> dict[str, Value]:
    read = Reader(machine, paused.trail[-1][1])
    return {
        name: read.decode(read.batch.columns[name], counter.type.kind, (0, 0))
        for name, counter in machine.rules.counters.items()
        if counter.secret and counter.shared == "bout"
    }


def own_secrets(machine: SteppedMachine, paused: Paused, seat: int) -> dict[str, Value]:
    """Their secret counters, and what they have rolled, drawn or chosen for good in secret."""
    read, spot = Reader(machine, paused.trail[-1][1]), (seat, 0)
    columns = read.batch.columns
    found = {
        name: read.decode(columns[name], counter.type.kind, spot)
        for name, counter in machine.rules.counters.items()
        if counter.secret and counter.shared != "bout"
    }
    for step in unrevealed(paused, machine.program):
        name, kind = _result_of(step)
        in_a_counter = not found.keys().isdisjoint(step.changes())
        if step.shared or in_a_counter or step is paused.wanted.step or name not in columns:
            continue
        if not read.cell(read.batch.missing(name), spot):
            column, kind = (pool_of(name), Kind.POOL) if pool_of(name) in columns else (name, kind)
            found[name] = read.decode(columns[column], kind, spot)
    return found


def _result_of(step: Step) -> tuple[str, Kind]:
    if draw := step.find(Draw):
        return draw.kept_as, draw.type.kind
    if step.decision and step.secret_until == THE_END and not step.decision.names[1:]:
        return step.decision.names[0], step.decision.type.kind
    return (step.roll.kept_as, step.roll.total.type.kind) if step.roll else ("", Kind.NUMBER)


def as_last_seen(events: Sequence[Event], paused: Paused, machine: SteppedMachine) -> Batch:
    """The bout, with each open counter that was changed in secret put back as it was last seen."""
    now, rules = paused.trail[-1][1].copy(), machine.rules
    hidden_since = unrevealed(paused, machine.program)
    lasting = {s.name: n for s, n in reversed(hidden_since.items()) if s.secret_until == THE_END}
    _, _, then = last_in_the_open(paused, machine.program, passing_only=True)
    known = {at for at, _ in learnt(events, frozenset())}
    plain = {n for n, c in rules.counters.items() if not (c.secret or n in rules.packs)}
    set_in_the_open = {
        event.what: at
        for at, event in enumerate(events)
        if at in known and isinstance(event, ValueGiven) and event.afresh
    }
    passing, kept_back = False, dict[str, Batch]()
    owing_to_a_secret = cache(partial(_owing_to_a_secret, paused, machine))
    for at, event in enumerate(events):
        is_hidden = at not in known and not isinstance(event, Revealed)
        passing |= is_hidden and event.secret not in ("", *lasting, *rules.counters)
        changed = event.what if isinstance(event, ValueChanged) and event.what in plain else ""
        if is_hidden and event.secret in lasting:
            if changed and at > set_in_the_open.get(changed, -1):
                kept_back.setdefault(changed, paused.trail[lasting[event.secret]][1])
        elif passing and (event.quiet or is_hidden):
            if isinstance(event, EndingTaken) and event.how in ("win", "lose", "out"):
                kept_back[LEFT] = then
            elif changed and (is_hidden or changed in owing_to_a_secret()):
                kept_back.setdefault(changed, then)
    # These are held back even if the step was not taken, or that would show.
    derived = plain & usage_of(rules).from_secrets
    if passing and derived:
        kept_back = dict.fromkeys(derived & owing_to_a_secret(), then) | kept_back
    if lasting and derived:
        kept_back |= _before_a_lasting_secret(derived, paused, machine)
    now.columns |= {name: batch.columns[name] for name, batch in kept_back.items()}
    return now


def _before_a_lasting_secret(
    counters: set[str], paused: Paused, machine: SteppedMachine
) -> dict[str, Batch]:
    """For each of the counters that now owes something to one, the bout when it last did not."""
    unseen = Unseen(machine, paused.trail[0][1].sides, ROOM, lasting_only=True)
    last_seen: dict[str, Batch] = {}
    for number in unseen.along(paused.trail, paused.wanted.step):
        last_seen |= {name: paused.trail[number][1] for name in counters if not unseen[name]}
    return {name: batch for name, batch in last_seen.items() if unseen[name]}


def _owing_to_a_secret(paused: Paused, machine: SteppedMachine) -> set[str]:
    """The counters that the room could not work out. Any may be, if one can drop out quietly."""
    rules = machine.rules
    if any(step.quiet and step.ending for step in rules.every_step()):
        return set(rules.counters)
    unseen = Unseen(machine, paused.trail[0][1].sides, ROOM)
    unseen.follow_all(paused.trail, paused.wanted.step)
    return {name for name in rules.counters if unseen[name]}
