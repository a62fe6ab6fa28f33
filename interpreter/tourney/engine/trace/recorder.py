"""Watches a batch and writes down each bout's events. The rules never know it is there.

The machine shows it each instruction, with the batch before and after. A step's instructions come
one after another for all seats, so the events are sorted afterwards:

    as they come       Ann rolls, Bob rolls, Ann adds, Bob adds
    as they are told   Ann rolls, Ann adds, Bob rolls, Bob adds
"""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from operator import itemgetter

import numpy as np

from tourney.engine.columns.batch import ROW, Batch, by_row
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.changes import Add, Remember
from tourney.engine.instructions.decisions import ACTING
from tourney.engine.instructions.endings import End, Settle
from tourney.engine.instructions.flow import Enter, Forget, Turn, taking
from tourney.engine.instructions.instruction import Begin, Fire, Instruction, Reveal
from tourney.engine.instructions.lists import ChangeList
from tourney.engine.instructions.people import CallOthers, DrawLots
from tourney.engine.instructions.rolls import ThrowDice
from tourney.engine.runtime.machine import Machine
from tourney.engine.trace.conditions import Conditions
from tourney.engine.trace.event_cache import EventCache, Made
from tourney.engine.trace.reader import Reader, Spot
from tourney.engine.trace.step_events import step_events
from tourney.engine.trace.step_run import Seen, StepRun
from tourney.engine.trace.usage import usage_of
from tourney.model.events import (
    DiceRolled,
    EndingTaken,
    Event,
    LotsDrawn,
    Revealed,
    TurnBegan,
    ValueChanged,
)
from tourney.model.keys import EntryOf, LotOf
from tourney.model.list_actions import Draw
from tourney.model.sharing import added_once_for
from tourney.model.steps import THE_END, Group, Rule, Step, walk

_BEAT = 1 << 16
"""More than any bout has seats."""
_OPEN_A_BEAT = (Begin, Turn, Reveal)
_UNTOLD = (Begin, Fire, ThrowDice, Remember, Settle, CallOthers, Forget)


class Recorder:
    def __init__(self, machine: Machine, bouts: int, event_cache: EventCache | None = None) -> None:
        """Recorders for one machine are quicker if they share an `event_cache`."""
        self.machine, self._event_cache = machine, event_cache or EventCache()
        self._entries: list[list[tuple[int, Event]]] = [[] for _ in range(bouts)]
        """For each bout, its events, each with its place in the order: the beat plus the seat."""
        self._beat = 0
        """It goes up by a `_BEAT` at each step, turn and reveal."""
        rules = machine.rules
        self._usage = usage_of(rules)
        self._conditions = Conditions(machine, self._usage, self._event_cache)
        secrets = [step for step in rules.every_step() if step.secret_until]
        self._hiding = {part: step.name for step in reversed(secrets) for part in walk([step])}
        """For each step or case that is secret, the outermost step that makes it so."""
        groups = [g for g in rules.every_rule() if isinstance(g, Group) and g.loops and not g.quiet]
        self._depths = Counter(rule for group in groups for rule in walk(group.steps))
        self._by_name = {rule.name: rule for rule in rules.every_rule()}
        uses = (g for g in rules.every_rule() if isinstance(g, Group))
        self._uses = {r: g.procedure.number for g in uses if g.procedure for r in walk([g])}
        """For each rule in a procedure, the number of the innermost use."""

    def events(self, bout: int) -> tuple[Event, ...]:
        """Step by step and, within a step, seat by seat."""
        return tuple(map(itemgetter(1), sorted(self._entries[bout], key=itemgetter(0))))

    def note(self, batch: Batch, event: Event, beside: str) -> None:
        """Adds an event that no rule made to a batch of one bout, at the depth of a step."""
        event = replace(event, depth=self._depth_of(beside))
        self._entries[batch.columns[ROW].item()].append((self._beat + _BEAT, event))
        self._beat += 2 * _BEAT

    def _depth_of(self, name: str) -> int:
        return self._depths[self._by_name[name]] if name in self._by_name else 0

    def restate_roll(
        self, batch: Batch, seat: int, change: Callable[[DiceRolled], DiceRolled]
    ) -> None:
        """Changes the account of a seat's latest roll, in a batch of one bout."""
        entries = self._entries[batch.columns[ROW].item()]
        for at in reversed(range(len(entries))):
            place, event = entries[at]
            if place % _BEAT == seat and isinstance(event, DiceRolled):
                entries[at] = place, change(event)
                return

    def __call__(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        if isinstance(instruction, _OPEN_A_BEAT):
            self._beat += _BEAT
        if isinstance(instruction, Enter):
            self._conditions.note(instruction, before, after)
        elif not isinstance(instruction, _UNTOLD):
            seen = self._see(instruction, Reader(self.machine, before), after)
            bouts, entries, beat = before.columns[ROW][0].tolist(), self._entries, self._beat
            for (seat, row), event in seen:
                entries[bouts[row]].append((beat + seat, event))

    def _see(self, done: Instruction, read: Reader, after: Batch) -> Seen:
        mask = read.batch.columns[done.mask]
        match done:
            case Turn():
                return self._turns(done.rule, read, after)
            case DrawLots():
                return self._lots(done.rule, mask, read, after)
            case Reveal(rule=Step() as step):
                rows = np.flatnonzero(read.batch.full(mask).any(axis=0)).tolist()
                depth = self._depth_of(step.secret_until)
                return self._marks(Revealed, step, [(0, row) for row in rows], depth=depth)
            case Instruction(rule=Step() as step) if not (step.implied and step.quiet):
                ruling = step.by_gm or bool(step.decision and step.decision.by_gm)
                for_all = step.shared == "bout" and done.mask == ACTING
                for_team = self._for_team(step, done)
                if step.shared == "bout" and isinstance(done, Add):
                    counter = self.machine.rules.counters.get(done.change.name)
                    mask = done.adders(read.batch, counter)
                    for_all = (
                        added_once_for(step, done.change, counter) == "bout" and not step.by_gm
                    )
                run = StepRun(
                    step,
                    read,
                    after,
                    read.batch.first_of_each("team", mask) if for_team else mask,
                    self._usage,
                    self._conditions,
                    self._event_cache,
                    depth=self._depths[step],
                    use=self._uses.get(step, 0),
                    secret=self._hiding.get(step, ""),
                    for_team=for_team,
                    # The first seat rolls for everyone, so the event names no contestant.
                    for_nobody=for_all and (ruling or not step.when or _is_face_down(step)),
                )
                seen = step_events(done, run)
                return _as_the_gms(seen) if step.by_gm else seen
        return ()

    def _marks(self, kind: type[Made], rule: Rule, spots: list[Spot], **own: object) -> Seen:
        """Events of the bout's course, which nobody's step made. `own` is as for a `StepRun`."""
        common = {"depth": self._depths[rule], "use": self._uses.get(rule, 0)}
        events = self._event_cache.events(rule, kind, len(spots), common | own, self._usage.symbols)
        return zip(spots, events, strict=True)

    def _turns(self, loop: Group, read: Reader, after: Batch) -> Seen:
        """One for the contestant whose turn it is or, in a repeat, one for the whole bout."""
        mask, in_turn = after.columns[taking(loop)], loop.turns is not None
        entry = loop.through.entry if loop.through and loop.through.same_for_all else None
        if entry and self._usage.is_secret(EntryOf(loop.name), loop.steps[0]):
            entry = None
        now = Reader(self.machine, after)
        if entry:
            now.work_out(entry, mask)
        spots = read.spots(mask if in_turn else by_row(mask) & (read.batch.seats == 0))
        return self._marks(
            TurnBegan,
            loop,
            spots,
            who=read.names(spots) if in_turn else None,
            quiet=loop.quiet,
            number=read.cells(after.columns[loop.name], spots),
            entry=now.values(entry, spots) if entry else None,
        )

    def _lots(self, loop: Group, mask: Column, read: Reader, after: Batch) -> Seen:
        places, drawing = after.full(after.columns[LotOf(loop.name)]), after.full(mask)
        breaks_ties = bool(loop.turns and LotOf(loop.name) not in loop.turns[0].of.names)
        spots, orders = [], []
        for row in np.flatnonzero(drawing.sum(axis=0) > 1).tolist():
            seats = [seat for seat in places[:, row].argsort().tolist() if drawing[seat, row]]
            spots.append((0, row))
            orders.append(tuple(read.name((seat, row)) for seat in seats))
        return self._marks(
            LotsDrawn, loop, spots, quiet=loop.quiet, order=orders, breaks_ties=breaks_ties
        )

    def _for_team(self, step: Step, done: Instruction) -> bool:
        """Whether it is done once for all the members of a team."""
        if isinstance(done, Add) and not step.by_gm:
            counter = self.machine.rules.counters.get(done.change.name)
            return added_once_for(step, done.change, counter) == "team"
        return step.shared == "team" and not isinstance(done, End | ChangeList)


def _as_the_gms(seen: Seen) -> Seen:
    """What the GM's step does is told once, as nobody's. What it does to each is told after."""
    told: set[tuple[int, Event]] = set()
    for (seat, row), event in seen:
        is_own = isinstance(event, ValueChanged) and event.owner == event.who and not event.to
        if not (is_own or (isinstance(event, EndingTaken) and event.how != "end")):
            event = replace(event, who=None)
        elif isinstance(event, ValueChanged) and event.secret not in ("", event.what):
            # Unless it is their secret counter, they see it no sooner than anyone else.
            event = replace(event, who=None, to=event.who)
        if (row, event) not in told:
            told.add((row, event))
            yield (seat + 1 if event.who else seat, row), event


def _is_face_down(step: Step) -> bool:
    """Whether, if it is shared, even the seat that acts for everyone may not see the result."""
    hidden = step.secret_until == THE_END or (step.secret_until and step.find(Draw))
    return bool(hidden and not step.decision)
