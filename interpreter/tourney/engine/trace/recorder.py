"""Watches a batch and writes down each bout's events. The rules never know it is there."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from operator import itemgetter
from typing import Any, TypeVar

import numpy as np

from tourney.engine.columns.batch import NO, ROW, Batch, by_row
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.pools import NO_DIE, PICKED_UP
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.instructions.changes import Add, Otherwise, Set
from tourney.engine.instructions.decisions import ACTING, Decide
from tourney.engine.instructions.endings import End
from tourney.engine.instructions.flow import Enter, Turn, taking
from tourney.engine.instructions.instruction import Begin, Fire, Instruction, Reveal
from tourney.engine.instructions.questions import ask
from tourney.engine.instructions.rolls import ThrowDice, Total, terms
from tourney.engine.instructions.saying import Say
from tourney.engine.runtime.machine import ENTRANT, Machine
from tourney.engine.trace.faces import thrown
from tourney.engine.trace.reasons import Reason, deciding
from tourney.engine.trace.usage import Usage
from tourney.engine.trace.workings import Workings
from tourney.model.entrants import Entrant
from tourney.model.events import Event, EventKind, Working
from tourney.model.expressions import EachDie, Expr, Narration, Party, Thrown, pool_of
from tourney.model.steps import Decision, Group, Numbers, Placing, Roll, Rule, SetValue, Step, walk
from tourney.model.values import Kind, Number, Value, show

Spot = tuple[int, int]
"""A seat and a row."""
Found = TypeVar("Found")
_Seen = tuple[Spot, EventKind, dict[str, Any]]
_ROUNDING = 1e-9


@dataclass
class Reader:
    """Reads single cells of a batch as plain values."""

    machine: Machine
    batch: Batch
    trace: dict[Expr, Column] = field(default_factory=dict)
    _lists: dict[int, tuple[Column, list[Any]]] = field(default_factory=dict)
    _uncounted: dict[Expr, Column] = field(default_factory=dict)

    def work_out(self, expr: Expr, mask: Column) -> Column:
        return Evaluator(self.batch, self.machine.codec, trace=self.trace)(expr, mask)

    def spots(self, mask: Column) -> list[Spot]:
        seats, rows = self.batch.full(mask).nonzero()
        return list(zip(seats.tolist(), rows.tolist(), strict=True))

    def cell(self, column: Column, spot: Spot) -> Any:
        """The cell's number or, for a column of several dice, the list of them."""
        if (known := self._lists.get(id(column))) is None:
            by_cell = column if column.ndim == 2 else column.transpose(1, 2, 0)
            known = self._lists[id(column)] = column, by_cell.tolist()
        line = known[1][spot[0] % len(known[1])]
        return line[spot[1] % len(line)]

    def entrant(self, spot: Spot) -> Entrant:
        number: int = self.cell(self.batch.columns[ENTRANT], spot)
        return self.machine.entrants[number]

    def name(self, spot: Spot) -> str:
        return self.entrant(spot).name

    def decode(self, column: Column, kind: Kind, spot: Spot) -> Value:
        cell = self.cell(column, spot)
        if kind is Kind.NUMBER and isinstance(cell, int):
            return cell
        if kind is Kind.CONTESTANT:
            return self.name((cell, spot[1]))
        return self.machine.codec.decode(cell, kind)

    def value(self, expr: Expr, spot: Spot) -> Value:
        return self.decode(self.trace[expr], expr.type.kind, spot)

    def narrate(self, narration: Narration, mask: Column) -> Iterator[tuple[Spot, str]]:
        def word(part: str | Expr, spot: Spot) -> str:
            if isinstance(part, str):
                return part
            text = show(self.value(part, spot))
            return text.replace("_", " ") if part.type.kind is Kind.LABEL else text

        for expr in narration.expressions():
            self.work_out(expr, mask)
        for spot in self.spots(mask):
            yield spot, "".join(word(part, spot) for part in narration.parts)

    def dice(self, term: Thrown, spot: Spot) -> list[int]:
        """Each face that was thrown."""
        handfuls = (handful for _, _, handful in self.batch.notes.get(term.column, ()))
        pairs = (
            zip(self.cell(h.faces, spot), self.cell(h.drawn, spot), strict=True) for h in handfuls
        )
        return [face for pair in pairs for face, drawn in pair if drawn]

    def faces(self, pools: Column, spot: Spot) -> list[int]:
        faces = self.machine.codec.pools.faces(np.array(self.cell(pools, spot)))
        return [face for face in faces.tolist() if face not in (NO_DIE, PICKED_UP)]

    def pool(self, expr: Expr, spot: Spot) -> list[int]:
        """A pool's faces or, for a count among them, those that were counted."""
        if not isinstance(expr, EachDie):
            return self.faces(self.trace[expr], spot)
        if expr not in self._uncounted:
            self._uncounted[expr] = self.work_out(replace(expr, function="pick up"), NO)
        uncounted = Counter(self.faces(self._uncounted[expr], spot))
        return list((Counter(self.pool(expr.pool, spot)) - uncounted).elements())

    def working(self, spot: Spot, usage: Usage, step: Step, placed: bool = False) -> Workings:
        """Dice that are `placed` need only their faces beside them."""

        def faces(term: Thrown) -> Working:
            notes = self.batch.notes.get(term.column, ())
            return thrown(notes, lambda column: self.cell(column, spot), placed)

        value, pool = partial(self.value, spot=spot), partial(self.pool, spot=spot)
        return Workings(value, faces, pool, usage, step)

    def once(self, expr: Expr, find: Callable[[Spot], Found]) -> Callable[[Spot], Found]:
        """`find`, asked only once for all the spots where `expr` has the same numbers in it."""
        if self.batch.size == 1 or any(isinstance(part, EachDie) for part in expr.walk()):
            return find
        columns = [self.batch.full(self.trace[part]) for part in expr.walk() if part in self.trace]
        by_seat = zip(*(column.tolist() for column in columns), strict=True)
        keys = [list(zip(*cells, strict=True)) for cells in by_seat]
        found: dict[tuple[Any, ...], Found] = {}

        def recall(spot: Spot) -> Found:
            if (key := keys[spot[0]][spot[1]]) not in found:
                found[key] = find(spot)
            return found[key]

        return recall


class Recorder:
    def __init__(self, machine: Machine, bouts: int) -> None:
        self.machine = machine
        self._entries: list[list[tuple[int, int, Event]]] = [[] for _ in range(bouts)]
        self._beat = 0
        self._conditions: dict[Rule, Reader] = {}
        rules = machine.rules
        steps, self._usage = rules.every_step(), Usage(rules)
        # A sentence gives its own condition, and those of the silent steps that it is a case of.
        self._grounds: dict[Step, list[Step]] = {step: [step] for step in steps}
        for step in steps:
            for case in step.cases if not step.say else ():
                self._grounds[case][:0] = self._grounds[step]
        self._explaining = {
            rule for step in steps if step.say or step.ending for rule in self._grounds[step]
        }
        # A case with no condition is explained by the failure of the one before it.
        self._failed: dict[Rule, Expr] = {
            case: before.when
            for step in steps
            for before, case in pairwise(step.cases)
            if before.when and not case.when
        }
        self._hiding = {p: s.name for s in reversed(steps) if s.secret_until for p in walk([s])}
        groups = [g for g in rules.every_rule() if isinstance(g, Group) and g.loops and not g.quiet]
        self._depths = Counter(rule.name for group in groups for rule in walk(group.steps))

    def events(self, bout: int) -> tuple[Event, ...]:
        """Step by step and, within a step, seat by seat."""
        return tuple(entry[2] for entry in sorted(self._entries[bout], key=itemgetter(0, 1)))

    def note(self, batch: Batch, event: Event, beside: str) -> None:
        """Adds an event that no rule made to a batch of one bout, at the depth of a step."""
        event = event._replace(depth=self._depths[beside])
        self._entries[batch.columns[ROW].item()].append((self._beat + 1, 0, event))
        self._beat += 2

    def restate_roll(self, batch: Batch, seat: int, change: Callable[[Event], Event]) -> None:
        """Changes the account of a seat's latest roll, in a batch of one bout."""
        entries = self._entries[batch.columns[ROW].item()]
        for at in reversed(range(len(entries))):
            beat, whose, event = entries[at]
            if whose == seat and event.kind == "roll":
                entries[at] = beat, whose, change(event)
                return

    def __call__(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        self._beat += isinstance(instruction, Begin | Turn | Reveal)
        if isinstance(instruction, Begin | Fire | ThrowDice):
            return
        read = Reader(self.machine, before)
        bouts = before.columns[ROW][0].tolist()
        for (seat, row), event in self._see(instruction, read, after):
            self._entries[bouts[row]].append((self._beat, seat, event))

    def _see(self, done: Instruction, read: Reader, after: Batch) -> Iterator[tuple[Spot, Event]]:
        mask = read.batch.columns[done.mask]
        match done:
            case Enter():
                for rule in done.rules:
                    if rule in self._explaining and (test := rule.when or self._failed.get(rule)):
                        self._conditions[rule] = own = Reader(self.machine, read.batch)
                        own.work_out(test, after.columns[taking(rule)])
            case Turn(rule=loop):
                mask = after.columns[taking(loop)]
                depth = self._depths[loop.name]
                turn = Event("turn", loop.name, None, loop.name, depth=depth, quiet=loop.quiet)
                for spot in read.spots(mask if loop.turns is not None else by_row(mask)):
                    if loop.turns is not None or spot[0] == 0:
                        who = read.name(spot) if loop.turns is not None else None
                        yield (
                            spot,
                            turn._replace(who=who, value=read.cell(after.columns[loop.name], spot)),
                        )
            case Reveal(rule=Step(name=name, secret_until=until)):
                for row in np.flatnonzero(read.batch.full(mask).any(axis=0)).tolist():
                    yield (0, row), Event("reveal", name, None, depth=self._depths[until])
            case Total() | Decide() | Otherwise() | Set() | Add() | Say() | End():
                step = done.rule
                assert isinstance(step, Step)
                manner: dict[str, Any] = {"secret": self._hiding.get(step, "")}
                manner["depth"] = self._depths[step.name]
                ruling = bool(step.decision and step.decision.by_gm)
                # The first seat rolls and rules for all, but it is no more theirs than another's.
                common = step.shared == "bout" and done.mask == ACTING and (ruling or not step.when)
                for_team = step.shared == "team" and self._for_team(done)
                mask = read.batch.first_of_each("team", mask) if for_team else mask
                for spot, kind, details in self._details(done, step, read, mask, after):
                    who = None if common else read.name(spot)
                    details["quiet"] = step.quiet or details.get("quiet", False)
                    manner["team"] = read.entrant(spot).team if for_team else ""
                    yield spot, Event(kind, step.name, who, **(manner | details))

    def _for_team(self, done: Instruction) -> bool:
        """Whether, in a team's step, it is done once for all the members."""
        if isinstance(done, Add):
            return done.once(self.machine.rules.counters.get(done.change.name))
        return not isinstance(done, End)

    def _details(
        self, done: Instruction, step: Step, read: Reader, mask: Column, after: Batch
    ) -> Iterator[_Seen]:
        match done:
            case Total(roll=roll):
                yield from self._rolled(roll, step, read, mask, after)
            case Decide(decision=decision):
                forced = self._forced(decision, step, read, mask)
                for spot in read.spots(mask):
                    for name in decision.names:
                        value = read.decode(after.columns[name], decision.type.kind, spot)
                        idle = self._idle(name, value) and not isinstance(decision.offer, Placing)
                        details = {"what": name, "value": value, "quiet": idle}
                        yield spot, "choice", details | {"forced": read.cell(forced, spot)}
            case Otherwise(value=expr) if expr.type.kind is not Kind.LABEL:
                for spot in read.spots(mask & ~read.batch.columns[done.taken]):
                    for name in done.names:
                        if value := read.decode(after.columns[name], expr.type.kind, spot):
                            given = Working(show(value).replace("-", "−"), brief="skipped")
                            yield spot, "set", {"what": name, "value": value, "working": given}
            case Set(change=change):
                yield from self._set(change, step, read, mask, after)
            case Add():
                yield from self._added(done, step, read, mask, after)
            case Say() if step.say:
                why = self._why(step)
                for spot, text in read.narrate(step.say, mask):
                    yield spot, "say", {"text": text, "working": why(spot)}
            case End(ending=ending):
                why = self._why(step)
                for spot in read.spots(mask):
                    working = None if step.say else why(spot)
                    yield spot, ending.kind, {"text": ending.detail, "working": working}

    def _forced(self, decision: Decision, step: Step, read: Reader, mask: Column) -> Column:
        """Who had only one option, where saying so gives no secret away."""
        varies = decision.allow or isinstance(decision.offer, Party | Numbers)
        telling = any(self._usage.betrays(expr, step) for expr in decision.offered())
        if not (varies and mask.any()) or telling or step in self._hiding:
            return NO
        question = ask(step, decision, (), mask, Evaluator(read.batch, self.machine.codec))
        return np.asarray(question.legal.sum(axis=0) == 1)

    def _why(self, step: Step) -> Callable[[Spot], Working | None]:
        grounds = [why for rule in self._grounds[step] if (why := self._because(rule, step))]

        def told(spot: Spot) -> Working | None:
            text = deciding([reason for why in grounds for reason in why(spot)])
            return Working(text) if text else None

        return told

    def _because(self, rule: Rule, step: Step) -> Callable[[Spot], list[Reason]] | None:
        if not (test := rule.when or self._failed.get(rule)) or self._usage.betrays(test, step):
            return None
        read, answer = self._conditions[rule], test is rule.when
        if test not in read.trace:
            return None

        def reasons(spot: Spot) -> list[Reason]:
            # The figures that players know may not bear out what a secret ruling brought about.
            if read.value(test, spot) != answer:
                return []
            return read.working(spot, self._usage, step).because(test, answer)

        return read.once(test, reasons)

    def _idle(self, name: str, value: Value) -> bool:
        """Whether it came to nothing, and is not set against another value."""
        return not value and name not in self._usage.compared

    def _owner(self, name: str, read: Reader, spot: Spot) -> str | None:
        if not (counter := self.machine.rules.counters.get(name)):
            return None
        if counter.shared == "team" and self.machine.rules.per_side > 1:
            return read.entrant(spot).team
        return "" if counter.shared == "bout" else read.name(spot)

    def _rolled(
        self, roll: Roll, step: Step, read: Reader, mask: Column, after: Batch
    ) -> Iterator[_Seen]:
        read.work_out(roll.total, mask)
        name, valued, dice = step.rolled, step.rolls_a_value, terms(roll.total)
        for spot in read.spots(mask):
            value = read.value(roll.total, spot) if valued else None
            working = read.working(spot, self._usage, step, not valued).of(roll.total)
            faces = tuple([face for term in dice for face in read.dice(term, spot)])
            idle = value is not None and not working and self._idle(name, value)
            details: dict[str, Any] = {"what": name, "value": value, "working": working}
            details["dice"] = faces
            # A reroll that found no die to pick up is not told.
            details["quiet"] = idle or (name != step.name and not faces)
            if valued and self._usage.is_read(pool_of(name)):
                details["summed"] = self._usage.is_read(name)
                details["pool"] = tuple(read.faces(after.columns[pool_of(name)], spot))
            yield spot, "roll", details

    def _set(
        self, change: SetValue, step: Step, read: Reader, mask: Column, after: Batch
    ) -> Iterator[_Seen]:
        name, expr = change.name, change.value
        read.work_out(expr, mask)
        worked = read.once(expr, lambda at: read.working(at, self._usage, step).of(expr))
        before, unset = read.batch.columns.get(name), read.batch.missing(name)
        afresh = step not in self._hiding and not self._usage.betrays(expr, step)
        # To leave it out for having changed nothing would give away what it was.
        before = None if self._usage.is_secret(name, step) else before
        for spot in read.spots(mask):
            value, working = read.decode(after.columns[name], expr.type.kind, spot), worked(spot)
            owner = self._owner(name, read, spot)
            details: dict[str, Any] = {"what": name, "value": value, "owner": owner}
            details["afresh"] = afresh
            if isinstance(value, Number) and value != (meant := read.value(expr, spot)):
                working, details["capped"] = working or Working(show(meant)), True
            if before is None or read.cell(unset, spot):
                idle = self._idle(name, value)
            else:
                same = read.cell(before, spot) == read.cell(after.columns[name], spot)
                idle = same and (owner is not None or self._idle(name, value))
            yield spot, "set", details | {"working": working, "quiet": idle and not working}

    def _added(
        self, add: Add, step: Step, read: Reader, mask: Column, after: Batch
    ) -> Iterator[_Seen]:
        change, expr = add.change, add.change.value
        amounts = read.work_out(expr, mask)
        totals, counter = after.columns[change.name], self.machine.rules.counters.get(change.name)
        receivers = read.work_out(change.who, mask) if change.who else read.batch.seats
        capped = NO
        if counter and (counter.least or counter.most):
            # Several may add to one counter at once, so it is their sum that a bound holds back.
            arrived = read.batch.full(amounts * mask)
            if change.who:
                arrived = (arrived * (receivers == read.batch.seats[..., None])).sum(axis=1)
            if counter.shared:
                circles = read.batch.circles(counter.shared)
                arrived = np.asarray(sum((arrived * c).sum(axis=0) * c for c in circles))
            capped = abs(totals - read.batch.columns[change.name] - arrived) > _ROUNDING
        amount = read.once(
            expr, lambda at: (read.value(expr, at), read.working(at, self._usage, step).of(expr))
        )
        for spot in read.spots(mask):
            at = read.cell(receivers, spot), spot[1]
            value, working = amount(spot)
            details = {
                "what": change.name,
                "value": value,
                "working": working,
                "to": read.name(at) if change.who else None,
                "total": read.decode(totals, Kind.NUMBER, at),
                "capped": read.cell(capped, at),
                "owner": self._owner(change.name, read, at),
            }
            yield spot, "add", details
