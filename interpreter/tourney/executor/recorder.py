"""Watches a batch and writes down each bout's events. The rules never know it is there."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from tourney.executor import numbers
from tourney.executor.batch import ROW, Batch, by_row
from tourney.executor.changes import Add, Set
from tourney.executor.decisions import Decide
from tourney.executor.dice import Handful
from tourney.executor.endings import End
from tourney.executor.evaluator import Evaluator
from tourney.executor.flow import Enter, Turn, taking
from tourney.executor.instruction import Begin, Instruction, Reveal, Say
from tourney.executor.machine import ENTRANT, Machine
from tourney.executor.numbers import Column
from tourney.executor.rolls import Total, terms
from tourney.executor.workings import Working
from tourney.model.events import Event
from tourney.model.expressions import Expr, Narration, Thrown
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.values import Kind, Value, show

Spot = tuple[int, int]
"""A seat and a row."""


@dataclass
class Reader:
    """Reads single cells of a batch as plain values."""

    machine: Machine
    batch: Batch
    trace: dict[Expr, Column] = field(default_factory=dict)
    _lists: dict[int, tuple[Column, list[Any]]] = field(default_factory=dict)

    def work_out(self, expr: Expr, mask: Column) -> Column:
        return Evaluator(self.batch, self.machine.lexicon, trace=self.trace)(expr, mask)

    def spots(self, mask: Column) -> list[Spot]:
        seats, rows = np.nonzero(self.batch.full(mask))
        return list(zip(seats.tolist(), rows.tolist(), strict=True))

    def cell(self, column: Column, spot: Spot) -> Any:
        """The cell's number or, for a column of several dice, the list of them."""
        if id(column) not in self._lists:
            by_cell = np.moveaxis(self.batch.full(column), (-2, -1), (0, 1))
            self._lists[id(column)] = column, by_cell.tolist()
        return self._lists[id(column)][1][spot[0]][spot[1]]

    def name(self, spot: Spot) -> str:
        number: int = self.cell(self.batch.columns[ENTRANT], spot)
        return self.machine.entrants[number].name

    def decode(self, column: Column, kind: Kind, spot: Spot) -> Value:
        if kind is Kind.CONTESTANT:
            return self.name((self.cell(column, spot), spot[1]))
        return self.machine.lexicon.decode(self.cell(column, spot), kind)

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

    def dice(self, term: Thrown, spot: Spot) -> list[tuple[int, bool]]:
        """Each face thrown, and whether it was kept."""
        handful: Handful | None = self.batch.notes.get(term.column)
        if handful is None:
            return []
        parts = (self.cell(part, spot) for part in (handful.faces, handful.drawn, handful.kept))
        return [(face, kept) for face, drawn, kept in zip(*parts, strict=True) if drawn]

    def working(self, spot: Spot) -> Working:
        def faces(term: Thrown) -> str:
            if not (dice := self.dice(term, spot)):
                return "0"
            count, sides = (show(self.value(part, spot)) for part in (term.count, term.sides))
            shown = " ".join(str(face) if kept else f"({face})" for face, kept in dice)
            test = f" {term.success} {show(self.value(term.target, spot))}" if term.target else ""
            return f"{'' if count == '1' else count}d{sides}[{shown}]{test}"

        return Working(lambda expr: self.value(expr, spot), faces)


class Recorder:
    def __init__(self, machine: Machine, bouts: int) -> None:
        self.machine = machine
        self._entries: list[list[tuple[int, int, Event]]] = [[] for _ in range(bouts)]
        self._beat = 0
        self._conditions: dict[Rule, Reader] = {}
        rules = machine.rules
        everything = list(walk(rules.bout + rules.afterwards + rules.ceremony))
        steps = [step for step in everything if isinstance(step, Step)]
        # A sentence gives its own condition, and those of the silent steps that it is a case of.
        self._grounds: dict[Step, list[Step]] = {step: [step] for step in steps}
        for step in steps:
            for case in step.cases if not step.say else ():
                self._grounds[case][:0] = self._grounds[step]
        self._explaining = {rule for step in steps if step.say for rule in self._grounds[step]}
        groups = list(filter(_headed, everything))
        self._depths = {g.name: sum(g in walk([outer]) for outer in groups) - 1 for g in groups}

    def events(self, bout: int) -> tuple[Event, ...]:
        """Step by step and, within a step, seat by seat."""
        return tuple(entry[2] for entry in sorted(self._entries[bout], key=lambda e: e[:2]))

    def __call__(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        self._beat += isinstance(instruction, Begin | Turn | Reveal)
        read = Reader(self.machine, before)
        for spot, event in self._see(instruction, read, after):
            self._entries[read.cell(before.columns[ROW], spot)].append((self._beat, spot[0], event))

    def _see(self, done: Instruction, read: Reader, after: Batch) -> Iterator[tuple[Spot, Event]]:
        mask = read.batch.columns[done.mask]
        match done:
            case Enter():
                for rule in done.rules:
                    if rule.when and rule in self._explaining:
                        self._conditions[rule] = read
                        read.work_out(rule.when, after.columns[taking(rule)])
            case Turn(rule=loop):
                mask = after.columns[taking(loop)]
                depth = self._depths.get(loop.name, 0)
                turn = Event("turn", loop.name, None, loop.name, depth=depth, quiet=loop.quiet)
                for spot in read.spots(mask if loop.turns is not None else by_row(mask)):
                    if loop.turns is not None or spot[0] == 0:
                        who = read.name(spot) if loop.turns is not None else None
                        yield (
                            spot,
                            turn._replace(who=who, value=read.cell(after.columns[loop.name], spot)),
                        )
            case Reveal(rule=Step(name=name)):
                for row in np.flatnonzero(read.batch.full(mask).any(axis=0)).tolist():
                    yield (0, row), Event("reveal", name, None)
            case Total() | Decide() | Set() | Add() | Say() | End():
                step = done.rule
                assert isinstance(step, Step)
                for spot, kind, details in self._details(done, step, read, mask, after):
                    details |= {"secret": bool(step.secret_until), "quiet": step.quiet}
                    yield spot, Event(kind, step.name, read.name(spot), **details)

    def _details(
        self, done: Instruction, step: Step, read: Reader, mask: Column, after: Batch
    ) -> Iterator[tuple[Spot, Any, dict[str, Any]]]:
        match done:
            case Total(roll=roll):
                thrown = list(terms(roll.total))
                for expr in (roll.total, *(part for term in thrown for part in term.parts())):
                    read.work_out(expr, mask if expr is roll.total else mask & False)
                for spot in read.spots(mask):
                    faces = tuple(face for term in thrown for face, _ in read.dice(term, spot))
                    value = read.value(roll.total, spot) if step.rolls_a_value else None
                    working = read.working(spot).of(roll.total)
                    yield (
                        spot,
                        "roll",
                        {"what": step.name, "value": value, "working": working, "dice": faces},
                    )
            case Decide(decision=decision):
                for spot in read.spots(mask):
                    for name in decision.names:
                        value = read.decode(after.columns[name], decision.type.kind, spot)
                        yield spot, "choice", {"what": name, "value": value}
            case Set(change=change):
                read.work_out(change.value, mask)
                for spot in read.spots(mask):
                    value = read.decode(after.columns[change.name], change.value.type.kind, spot)
                    working = read.working(spot).of(change.value)
                    yield spot, "set", {"what": change.name, "value": value, "working": working}
            case Add():
                yield from ((spot, "add", found) for spot, found in self._added(done, read, after))
            case Say() if step.say:
                for spot, text in read.narrate(step.say, mask):
                    why = [
                        reason
                        for rule in self._grounds[step]
                        if rule.when
                        for reason in self._conditions[rule].working(spot).because(rule.when)
                    ]
                    yield spot, "say", {"text": text, "working": ", ".join(why)}
            case End(ending=ending):
                yield from (
                    (spot, ending.kind, {"text": ending.detail}) for spot in read.spots(mask)
                )

    def _added(self, add: Add, read: Reader, after: Batch) -> Iterator[tuple[Spot, dict[str, Any]]]:
        change, mask = add.change, read.batch.columns[add.mask]
        amounts = read.work_out(change.value, mask)
        totals, counter = after.columns[change.name], self.machine.rules.counters.get(change.name)
        capped = numbers.subtract(totals, read.batch.columns[change.name]) != amounts
        receivers = read.work_out(change.who, mask) if change.who else read.batch.seats
        alone = bool(counter and not counter.shared and not change.who)
        for spot in read.spots(mask):
            at = read.cell(receivers, spot), spot[1]
            yield (
                spot,
                {
                    "what": change.name,
                    "value": read.value(change.value, spot),
                    "working": read.working(spot).of(change.value),
                    "to": read.name(at) if change.who else None,
                    "total": read.decode(totals, Kind.NUMBER, at),
                    "capped": alone and read.cell(capped, spot),
                },
            )


def _headed(rule: Rule) -> bool:
    return isinstance(rule, Group) and rule.loops and not rule.quiet
