"""Endings that probably stop too few contestants, or that stop the last one too soon.

There are two warnings:

    goes-on-alone   A loop has `until: foe.hp <= 0`. That stops only the contestant for whom it
                    holds, so the beaten foe stays in the loop and strikes again.
    survivor-wins   In a race of three or more, runners lose by falling and win at
                    `distance >= 10`. If all the others fall, the last wins short of the line.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from tourney.engine.columns.batch import NO, ROW, Batch, by_row, how_many
from tourney.engine.columns.numbers import Column
from tourney.engine.instructions.endings import Settle, by_side
from tourney.engine.instructions.flow import Again, waiting
from tourney.engine.instructions.instruction import Begin, Fire, Instruction
from tourney.model.actions import AddToValue, SetValue
from tourney.model.expressions import Const, Expr, Party, Read, Who, natural, pool_of
from tourney.model.ruleset import POINTS, Ruleset
from tourney.model.steps import Group, Rule, Step, walk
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
        """The bouts in which somebody has taken the exit, since the group last began."""
        self._matters: dict[Rule, list[_Exit]] = defaultdict(list)
        """For each step that wins, scores or affects a rival, the exits of groups around it."""
        scores = {POINTS, *(name for preference in rules.winner for name in preference.of.names)}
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
    if rules.challenge:
        return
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
    """Whether the conditions depend on a rival's value that changes inside the group."""
    # With three or more, it is normal to leave because of one's own counter. In a duel that
    # leaves the foe alone, so number counters are traced back to what changes them.
    duel = group.repeats and rules.seats.high == 2 and rules.per_side == 1
    counted = {n for n, counter in rules.counters.items() if duel and counter.type == NUMBER}
    inflicted = {change.name for step, _ in steps for change in step.adds if _to_another(change)}
    changing = _changed(step for step, _ in steps)
    if not group.repeats:
        # It is normal to skip the rest of an exchange after the foe's parry, so outside a loop
        # only counters are considered.
        changing &= rules.counters.keys()
    reads, followed = list(_reads(conditions)), set[str]()
    while reads:
        read = reads.pop()
        if (read.who and read.name in changing) or (duel and read.name in inflicted):
            return True
        if read.name in followed or read.name in rules.counters.keys() - counted:
            continue
        followed.add(read.name)
        reads += _reads(_sources_of(read.name, steps))
    return False


def _sources_of(name: str, steps: list[_Guarded]) -> Iterator[Expr]:
    """The expressions that give `name` its value, and the conditions of the steps that do so."""
    for step, conditions in steps:
        sources = [change.value for change in _changes(step) if change.name == name]
        if step.roll and step.rolled == name:
            sources.append(step.roll.total)
        if sources:
            yield from sources
            yield from conditions


def survivor_wins(rules: Ruleset, taken: Container[str]) -> Iterator[Problem]:
    """Finds a goal that the last one left need not reach. `taken` are the steps seen to happen."""
    if rules.must_win or (rules.seats.high or 2) <= 2:
        return
    loops = (rule for rule in walk(rules.bout) if isinstance(rule, Group) and rule.repeats)
    for loop in loops:
        steps = list(_guarded(loop.steps))
        losses = [(step, tests) for step, tests in steps if _loses(step) and step.name in taken]
        if not losses:
            continue
        progress = _progress_counters(rules, steps, losses)
        for goal, counters in _goals(rules, loop, steps, taken):
            if not progress.isdisjoint(counters):
                first_loss, _ = losses[0]
                yield _wins_without(goal, first_loss, loop)
                return


def _loses(step: Step) -> bool:
    return step.ending is not None and step.ending.kind in ("lose", "out")


def _progress_counters(rules: Ruleset, steps: list[_Guarded], losses: list[_Guarded]) -> set[str]:
    """The counters that contestants add to for themselves, and that no loss depends on."""
    added_to = {change.name for step, _ in steps for change in step.adds if not _to_another(change)}
    own = {name for name, counter in rules.counters.items() if counter.shared != "bout"}
    cause_losses = {read.name for _, conditions in losses for read in _reads(conditions)}
    return (added_to & own) - cause_losses


def _goals(
    rules: Ruleset, loop: Group, steps: list[_Guarded], taken: Container[str]
) -> Iterator[tuple[Expr, set[str]]]:
    """Each condition that ends the loop, with those of its names that decide who wins."""
    goals = [loop.until] if loop.until else []
    wins = []
    for step, conditions in steps:
        if not (step.ending and step.when):
            continue
        if step.name not in taken and any(map(_has_switch, conditions)):
            continue
        if step.ending.kind == "win":
            wins.append(step.when)
            goals.append(step.when)
        elif (step.ending.kind, step.ending.detail) in _ends_of(loop):
            goals.append(step.when)
    scores = {name for preference in rules.winner for name in preference.of.names}
    for goal in goals:
        yield goal, set(goal.names) if goal in wins else scores.intersection(goal.names)


def _wins_without(goal: Expr, loss: Step, loop: Group) -> Problem:
    message = (
        f"once '{loss.name}' has taken all the others, the last one wins at once,"
        f" without '{goal.span.text}'"
    )
    hint = "to make them play on, add the line  survivor: plays on"
    hint += "\nif that is meant, add the line  survivor: wins"
    return warning("survivor-wins", message, goal.span.place, hint, [loss.name, loop.name])


def _has_switch(condition: Expr) -> bool:
    """Whether the condition reads an option that is not a number, and so may be switched off."""
    return any(isinstance(p, Const) and p.option and p.type != NUMBER for p in condition.walk())


def _ends_of(loop: Group) -> list[tuple[str, str]]:
    return [("end", loop.name), ("end", "")]


def _guarded(
    rules: Sequence[Rule], around: Sequence[Expr] = (), rivals: bool = False
) -> Iterator[_Guarded]:
    """Every step and case. With `rivals`, each also depends on the conditions of those above it."""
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
