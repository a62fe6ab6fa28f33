"""Turns that run, but play another game than the one that was meant.

One blow twice      A step with `everyone` reads `foe.damage`. In the foe's turn the blow lands. In
                    my turn the foe still has that value, and it lands again.
An opposed roll     `roll: d20 + 4 > d20 + 2` asks one player for both contestants' dice.
A reversed order    `highest initiative` and then `lowest initiative` both let the earlier seat go
                    first on a tie.
"""

from collections.abc import Iterator
from itertools import combinations, pairwise

from tourney.engine.columns.batch import Batch, anyone
from tourney.engine.instructions.flow import taking
from tourney.engine.instructions.instruction import Fire, Instruction
from tourney.model.expressions import (
    Arithmetic,
    Comparison,
    Const,
    Expr,
    Party,
    Read,
    Thrown,
    Who,
)
from tourney.model.keys import Key
from tourney.model.list_actions import Draw, TakeOut
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, taken_by_others, walk
from tourney.problems import Problem, warning


def groups_in_turns(rules: Ruleset) -> list[Group]:
    return [r for r in rules.every_rule() if isinstance(r, Group) and r.turns is not None]


def _is_anothers(expr: Expr) -> bool:
    if not isinstance(expr, Read) or expr.who is None:
        return False
    return not (isinstance(expr.who, Who) and expr.who.party is Party.ME)


class RepeatedBlows:
    """Watches trial bouts for a step that acts on one value in its owner's turn, and after it."""

    def __init__(self, rules: Ruleset) -> None:
        self._suspects = {
            step: (turns, read)
            for turns in groups_in_turns(rules)
            for step, read in _reading_old_values(turns, rules)
        }
        self._in_turn: set[Rule] = set()
        self._out_of_turn: set[Rule] = set()

    def watch(self, instruction: Instruction, after: Batch) -> None:
        step = instruction.rule
        if isinstance(instruction, Fire) and isinstance(step, Step) and step in self._suspects:
            takers = after.columns[instruction.mask]
            actor = after.columns[taking(self._suspects[step][0])]
            if anyone(takers & actor):
                self._in_turn.add(step)
            if anyone(takers & ~actor):
                self._out_of_turn.add(step)

    def problems(self) -> Iterator[Problem]:
        for step, (_, read) in self._suspects.items():
            if step in self._in_turn & self._out_of_turn:
                message = (
                    f"'{read.span.text}' outlasts its owner's turn, so '{step.name}' acts on it "
                    "again in the next"
                )
                hint = "for only the one who is hit to take the step, give it  who: foe  or the"
                hint += f" like, in place of everyone\nthen read actor.{read.name}"
                yield warning("lands-twice", message, read.span.place, hint, [step.name])


def _reading_old_values(turns: Group, rules: Ruleset) -> Iterator[tuple[Step, Read]]:
    """The steps that have an effect, and go by what others made in their own turns alone."""
    called = taken_by_others(turns.steps)
    steps = [step for step in walk(turns.steps) if isinstance(step, Step)]
    conditions = {
        inner: [outer.when for outer in walk(called) if outer.when and inner in walk([outer])]
        for inner in steps
        if inner in called and (inner.adds or inner.roll)
    }
    for step, whens in conditions.items():
        at = steps.index(step)
        made = {name for each in steps[:at] if each not in called for name in each.makes()}
        made -= {*rules.counters, *(name for later in steps[at:] for name in later.changes())}
        parts = (part for expr in (*whens, *step.expressions()) for part in expr.walk())
        reads = [part for part in parts if isinstance(part, Read) and part.name in made]
        if reads and all(_is_a_rivals(read) for read in reads):
            yield step, reads[0]


def _is_a_rivals(read: Read) -> bool:
    return isinstance(read.who, Who) and read.who.party not in (Party.ME, Party.EVERYONE)


def opposed_rolls(rules: Ruleset) -> Iterator[Problem]:
    """A roll with an `ask` has said whose dice they are."""
    if rules.challenge or rules.seats.high == 1:
        return
    for step in dict.fromkeys(walk(groups_in_turns(rules))):
        if isinstance(step, Step) and step.roll:
            if step.roll.ask or step.shared:
                continue
            if theirs := next(_rivals_dice(step.roll.total), None):
                message = f"'{step.name}' asks one player for the dice of both sides"
                hint = f"roll {theirs.span.text} in a step of its own with  who: foe  or the like,"
                hint += " and compare in the next"
                hint += "\nif one player does throw them all, say so in the step's 'ask'"
                yield warning("opposed-roll", message, theirs.span.place, hint, [step.name])


def _rivals_dice(total: Expr) -> Iterator[Expr]:
    for part in total.walk():
        is_compared = isinstance(part, Comparison)
        if isinstance(part, Comparison | Arithmetic) and (is_compared or part.operators == ("-",)):
            for mine, theirs in pairwise(part.operands):
                if not (_dice(mine) and _dice(theirs)):
                    continue
                if owned := [s for s in (theirs, mine) if any(map(_is_anothers, s.walk()))]:
                    yield from owned[: 1 if _dice(mine) == _dice(theirs) else 0]
                elif is_compared and _dice(mine) == _dice(theirs) and not theirs.names:
                    # Bare dice on one side, as in `d6 > d6`, may well stand for the world.
                    yield from [theirs] if isinstance(theirs, Arithmetic) else []


def _dice(expr: Expr) -> list[object]:
    """The sides of each term of dice in it, where they are fixed."""
    thrown = (part.sides for part in expr.walk() if isinstance(part, Thrown))
    return [sides.value if isinstance(sides, Const) else None for sides in thrown]


def reversed_orders(rules: Ruleset) -> Iterator[Problem]:
    for first, second in combinations(groups_in_turns(rules), 2):
        one, other = first.turns or (), second.turns or ()
        forwards = [(test.of.span.text, test.lowest) for test in one]
        if not one or forwards != [(test.of.span.text, not test.lowest) for test in other]:
            continue
        if _are_settled_and_can_tie({name for test in one for name in test.of.names}, rules):
            message = f"on a tie, the same one goes first in '{first.name}' and in '{second.name}'"
            hint = f"for exactly the opposite order, write  turns: reverse of {first.name}"
            hint += "\nif the earlier seat is meant to go first, add lowest seat to its [list]"
            yield warning("tied-order", message, other[0].of.span.place, hint, [second.name])


def _are_settled_and_can_tie(names: set[str], rules: Ruleset) -> bool:
    """Seats, lots and what is dealt from one list may tell everyone apart."""
    if any(isinstance(name, Key) or name in rules.counters for name in names):
        return False
    makers = [step for step in rules.every_step() if names.intersection(step.changes())]
    return not any(step.find(Draw) or step.find(TakeOut) or step.adds for step in makers)
