"""Endings that probably stop too few contestants, or that stop the last one too soon."""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tourney.engine.columns.batch import NO, ROW, Batch, by_row, how_many
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.endings import Settle, by_side
from tourney.engine.instructions.flow import Again, waiting
from tourney.engine.instructions.instruction import Begin, Fire, Instruction
from tourney.model.expressions import Const, Expr, Party, Read, Who, natural, pool_of
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.steps import AddToValue, Group, Rule, SetValue, Step, walk
from tourney.model.tables import NUMBER
from tourney.problems import Problem, warning

_Guarded = tuple[Step, list[Expr]]
"""A step or case, and the conditions that settle who takes it."""


@dataclass(frozen=True)
class _Exit:
    group: Group
    by: Rule
    """The step with the `leave` or, for an `until`, the loop itself."""


class Departures:
    """Watches trial bouts for one who leaves a group because of a rival, who then plays on."""

    def __init__(self, rules: Ruleset) -> None:
        self.problems: dict[_Exit, Problem] = {}
        self._exits = {exit.by: exit for exit in _exits_about_others(rules)}
        self._bouts: dict[_Exit, set[int]] = defaultdict(set)
        """Those in which somebody has taken the exit, since the group last began."""
        self._matters: dict[Rule, list[_Exit]] = defaultdict(list)
        scores = {POINTS, *(name for wish in rules.winner for name in wish.of.names)}
        for exit in self._exits.values():
            others = set(exit.group.exits()) - {exit.by}
            for step, _ in _guarded(exit.group.steps):
                wins = step.ending and step.ending.kind == "win"
                acts = any(map(_to_another, step.adds)) or scores & _changed([step])
                if not step.everyone and (wins or (acts and step not in others)):
                    self._matters[step].append(exit)

    def watch(self, instruction: Instruction, before: Batch, after: Batch) -> None:
        match instruction:
            case Begin(rule=Group() as group):
                for exit in self._exits.values():
                    if exit.group is group:
                        self._bouts[exit] -= _bouts_of(before, before.columns[instruction.mask])
            case Again() if instruction.rule in self._exits:
                left = before.columns[instruction.mask] & ~after.columns[instruction.mask]
                self._bouts[self._exits[instruction.rule]] |= _bouts_of(before, left)
            case Settle():
                for end in (end for end in instruction.ends if end.rule in self._exits):
                    left = before.columns.get(end.column, NO)
                    self._bouts[self._exits[end.rule]] |= _bouts_of(before, left)
            case Fire() if instruction.rule in self._matters:
                for exit in self._matters[instruction.rule]:
                    sides = by_side(before, before.columns[waiting(exit.group)], np.logical_or)
                    alone = before.columns[instruction.mask] & (how_many(sides) == 1)
                    if self._bouts[exit] & _bouts_of(before, alone):
                        self.problems.setdefault(exit, _goes_on_alone(exit, instruction.rule))


def _bouts_of(batch: Batch, who: Column) -> set[int]:
    return set(batch.full(batch.columns[ROW])[0][batch.full(by_row(who))[0]].tolist())


def _goes_on_alone(exit: _Exit, step: Rule) -> Problem:
    name, until = exit.group.name, exit.group.until
    if until and exit.by is exit.group:
        who, place = "meets this 'until' stops", until.span.place
        hint = "to stop everyone, put a last step in its place:"
        hint += f"  {name}_over: {{when: {until.span.text}, end: {name}}}"
    else:
        who, place = f"takes '{exit.by.name}' leaves", exit.by.place
        hint = f"to stop everyone, change its 'leave' to  end: {name}"
    message = f"only whoever {who}: a rival goes on alone in '{name}', and takes '{step.name}'"
    hint += "\nif that is meant, set a yes-or-no counter first, and let that be the condition"
    return warning("goes-on-alone", message, place, hint, [exit.by.name, name, step.name])


def _exits_about_others(rules: Ruleset) -> Iterator[_Exit]:
    for group in (rule for rule in walk(rules.bout) if isinstance(rule, Group)):
        steps = list(_guarded(group.steps))
        exits: list[tuple[Rule, list[Expr]]] = [(group, [group.until])] if group.until else []
        for step, conditions in steps:
            if step.ending and (step.ending.kind, step.ending.detail) == ("leave", group.name):
                exits.append((step, conditions))
        for rule, conditions in exits:
            if _about_others(conditions, group, steps, rules):
                yield _Exit(group, rule)


def _about_others(
    conditions: list[Expr], group: Group, steps: list[_Guarded], rules: Ruleset
) -> bool:
    """Whether the conditions turn on what the others do in the group, or on what befalls them."""
    # Among several, dropping out by one's own score is usual. Between two, it ends the contest.
    duel = group.repeats and rules.seats.high == 2 and rules.per_side == 1
    counted = {n for n, counter in rules.counters.items() if duel and counter.type == NUMBER}
    inflicted = {change.name for step, _ in steps for change in step.adds if _to_another(change)}
    changing = _changed(step for step, _ in steps)
    if not group.repeats:
        # Skipping the rest of an exchange because of the foe's parry is usual too.
        changing &= rules.counters.keys()
    reads, followed = list(_reads(conditions)), set[str]()
    while reads:
        read = reads.pop()
        if (read.who and read.name in changing) or (duel and read.name in inflicted):
            return True
        if read.name in followed or read.name in rules.counters.keys() - counted:
            continue
        followed.add(read.name)
        for step, guards in steps:
            sources = [c.value for c in _changes(step) if c.name == read.name]
            sources += [step.roll.total] if step.roll and step.rolled == read.name else []
            reads += _reads([*sources, *guards] if sources else [])
    return False


def survivor_wins(rules: Ruleset, taken: Container[str]) -> Iterator[Problem]:
    """Finds a goal that the last one left need not reach. `taken` are the steps seen to happen."""
    if rules.must_win or (rules.seats.high or 2) <= 2:
        return
    for loop in (rule for rule in walk(rules.bout) if isinstance(rule, Group) and rule.repeats):
        steps = list(_guarded(loop.steps))
        ending = [
            (step, step.ending, tests)
            for step, tests in steps
            if step.ending and (step.name in taken or not any(map(_has_switch, tests)))
        ]
        losses = [
            (step, tests)
            for step, end, tests in ending
            if end.kind in ("lose", "out") and step.name in taken
        ]
        goals = [loop.until] if loop.until else []
        goals += [
            step.when
            for step, end, _ in ending
            if step.when and (end.kind == "win" or (end.kind, end.detail) in _ends_of(loop))
        ]
        progress = {c.name for step, _ in steps for c in step.adds if not _to_another(c)}
        progress &= {name for name, counter in rules.counters.items() if counter.shared != "bout"}
        progress -= {read.name for _, tests in losses for read in _reads(tests)}
        scores = {name for wish in rules.winner for name in wish.of.names}
        wins = [step.when for step, end, _ in ending if end.kind == "win"]
        for goal in goals if losses else ():
            if any(name in progress and (goal in wins or name in scores) for name in goal.names):
                loss = losses[0][0].name
                message = (
                    f"once '{loss}' has taken all the others, the last one wins at once,"
                    f" without '{goal.span.text}'"
                )
                hint = "to make them play on, add the line  survivor: plays on"
                hint += "\nif that is meant, add the line  survivor: wins"
                yield warning("survivor-wins", message, goal.span.place, hint, [loss, loop.name])
                return


def _has_switch(condition: Expr) -> bool:
    """Whether an option may be what keeps it from holding."""
    return any(isinstance(p, Const) and p.option and p.type != NUMBER for p in condition.walk())


def _ends_of(loop: Group) -> list[tuple[str, str]]:
    return [("end", loop.name), ("end", "")]


def _guarded(
    rules: Sequence[Rule], around: Sequence[Expr] = (), rivals: bool = False
) -> Iterator[_Guarded]:
    for rule in rules:
        conditions = [*around, *([rule.when] if rule.when else [])]
        if isinstance(rule, Group):
            yield from _guarded(rule.steps, conditions)
        else:
            yield rule, conditions
            yield from _guarded(rule.cases, conditions, rivals=True)
        around = conditions if rivals else around


def _changes(step: Step) -> list[SetValue | AddToValue]:
    return [*step.sets, *step.adds]


def _changed(steps: Iterable[Step]) -> set[str]:
    names = {name for step in steps for name in step.changes()}
    return {form for name in names for form in (name, natural(name), pool_of(name))}


def _to_another(change: AddToValue) -> bool:
    who = change.who
    return who is not None and not (isinstance(who, Who) and who.party is Party.ME)


def _reads(exprs: Iterable[Expr]) -> Iterator[Read]:
    return (part for expr in exprs for part in expr.walk() if isinstance(part, Read))
