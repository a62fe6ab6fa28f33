"""Rules that read as a challenge but do not say so, and a challenge that cannot be met.

Without `challenge: yes`, each of these runs, and plays the wrong game:

    a party       `win` is taken when `count(everyone where everyone.check >= 11) >= 2`. That holds
                  for all or for none, and rivals who win together have drawn.
    one team      `seats: 1` with `teams`, and no score. There is nothing to rank the teams by.
    one player    `seats: 1`, with `win` at six successes. One who never gets there lasts to the
                  end, and so wins all the same.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from tourney.engine.columns.batch import WON, Batch, anyone, by_row, how_many
from tourney.engine.instructions.endings import End, Judge, by_side
from tourney.engine.instructions.instruction import Instruction
from tourney.loader.blocks import Block
from tourney.model.expressions import VICTOR, Across, Expr, Party, Read, Thrown, Who
from tourney.model.ruleset import Ruleset
from tourney.model.stages import FINISHED, OUTRIGHT_WINS
from tourney.model.steps import Group, Rule, Step, walk
from tourney.problems import Place, Problem, warning


@dataclass
class Wins:
    """Watches trial bouts for how they are won."""

    shared: set[str] = field(default_factory=set)
    """The steps at which rivals won at the same moment."""
    by_lasting: bool = False
    """Whether a bout was won without anyone taking a `win`."""

    def watch(self, instruction: Instruction, after: Batch) -> None:
        if isinstance(instruction, End) and instruction.ending.kind == "win":
            sides = by_side(after, after.columns[instruction.mask], np.logical_or)
            if anyone(how_many(sides) > 1):
                self.shared.add(instruction.rule.name)
        elif isinstance(instruction, Judge):
            self.by_lasting |= bool(anyone(after.columns[VICTOR] & ~by_row(after.columns[WON])))


def cannot_succeed(rules: Ruleset, place: Place) -> Iterator[Problem]:
    if not _wins(rules):
        message = "no step of this challenge has a 'win', so it always fails"
        hint = "give the step that reaches the goal  win: yes"
        hint += "\nif lasting to the end is enough, add a last step:  made_it: {win: yes}"
        yield warning("missing", message, place, hint)


def like_a_challenge(rules: Ruleset, top: Block, seen: Wins) -> Iterator[Problem]:
    wins = _wins(rules)
    if not wins or _is_ranked(rules, top):
        return
    goal, alone = wins[0], rules.seats.high == 1
    if alone and rules.per_side > 1:
        message = f"a team has no rival here, and can only reach '{goal.name}' or fall short"
        hint = "for a party that succeeds or fails, write  challenge: yes"
        hint += f"\nthen take out 'teams', and give its size as  seats: {rules.per_side}"
    elif alone and seen.by_lasting:
        message = f"one who never reaches '{goal.name}' still wins, by lasting to the end"
        hint = "to have them fail, add the line  challenge: yes"
    elif seen.shared and not _has_foes(rules) and set(wins) <= _Alike(rules).taken_by_all:
        goal = next((step for step in wins if step.name in seen.shared), goal)
        message = f"all who are left take '{goal.name}' at once, so it is a draw between them"
        hint = "for a party that succeeds or fails together, add the line  challenge: yes"
    else:
        return
    hint += "\nif they are rivals, and this is meant, add the line  challenge: no"
    yield warning("like-a-challenge", message, goal.place, hint, [goal.name])


def _wins(rules: Ruleset) -> list[Step]:
    steps = (rule for rule in walk(rules.bout) if isinstance(rule, Step))
    return [step for step in steps if step.ending and step.ending.kind == "win"]


def _is_ranked(rules: Ruleset, top: Block) -> bool:
    """Whether the file itself names a score to compare the contestants by."""
    if "winner" in top and rules.winner:
        return True
    if "tournament" not in top or rules.seats.high != 1:
        return False
    measures = (test.of for stage in rules.stages for test in (stage.rank_by, *stage.tie_breaks))
    return any(measure not in (OUTRIGHT_WINS, FINISHED) for measure in measures)


def _has_foes(rules: Ruleset) -> bool:
    """Whether any rule speaks of a foe, so that the contestants are plainly rivals."""
    exprs = (expr for rule in rules.every_rule() for expr in rule.expressions())
    parts = [part for expr in exprs for part in expr.walk()]
    named = {part.party for part in parts if isinstance(part, Who)}
    named |= {part.crowd for part in parts if isinstance(part, Across)}
    offers = (step.decision.offer for step in rules.every_step() if step.decision)
    return not named.isdisjoint([Party.FOE, Party.FOES]) or any(o is Party.FOES for o in offers)


class _Alike:
    """Finds the steps that are taken by everyone who is still in the bout, or else by nobody."""

    def __init__(self, rules: Ruleset) -> None:
        self.taken_by_all: set[Step] = set()
        self._counters = rules.counters
        self._common = {name for name, each in rules.counters.items() if each.shared == "bout"}
        """The names that hold one value for all, at the step that has been reached."""
        self._visit(rules.bout, together=True)

    def _visit(self, rules: Sequence[Rule], together: bool, are_cases: bool = False) -> None:
        for rule in rules:
            reached = together or (isinstance(rule, Step) and rule.everyone)
            by_all = reached and (rule.when is None or self._is_common(rule.when))
            if isinstance(rule, Group):
                self._common.add(rule.name)
                self._visit(rule.steps, by_all and rule.turns is None)
            else:
                self._note(rule, by_all)
                self._visit(rule.cases, by_all, are_cases=True)
            together &= by_all or not are_cases

    def _note(self, step: Step, by_all: bool) -> None:
        if by_all:
            self.taken_by_all.add(step)
        alike = {c.name for c in step.sets if by_all and self._is_common(c.value)}
        alike |= set(step.makes()) if step.shared == "bout" else set()
        self._common -= set(step.changes()) - self._counters.keys()
        self._common |= alike - self._counters.keys()

    def _is_common(self, expr: Expr, in_crowd: bool = False) -> bool:
        match expr:
            case Across():
                inside = (self._is_common(part, in_crowd=True) for part in expr.parts())
                return expr.crowd is Party.EVERYONE and all(inside)
            case Read(who=None):
                return expr.name in self._common
            case Who():
                return in_crowd and expr.party is Party.EVERYONE
            case Thrown():
                return False
        return all(self._is_common(part, in_crowd) for part in expr.parts())
