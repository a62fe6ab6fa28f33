"""Only a step's roll throws dice, so dice that are given as an amount become its roll.

leak: {add: {water: 1d6}}        →    leak: {roll: 1d6, add: {water: leak}}
hex: {add: {effort: -d4}}        →    hex: {roll: d4, add: {effort: -hex}}

A step that has a result already, such as a roll, gets a step ahead of it to throw them.
"""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

from tourney.problems import Place, TourneyError
from tourney.syntax.expression import ast
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.editing import value_in
from tourney.syntax.yaml.tree import Scalar
from tourney.workbench.builder.editing.actions import AddEdit, Edit
from tourney.workbench.builder.editing.changes import WholeChange, with_member
from tourney.workbench.builder.editing.new_names import free_name
from tourney.workbench.builder.whole_rules import STEP_KINDS, Path, Whole, level_at
from tourney.workbench.builder.writing.steps import StepIndex
from tourney.workbench.drafts import Draft

_WITH_A_RESULT = ("roll", "choose", "draw", "take", "reroll", "repeat", "turns")
_WITH_VALUES = ("options", "contestant", "counters", "tables", "menus", "formulas")
_WHO_AND_WHEN = ("who", "everyone", "when", "shared", "secret")


class _Amount(NamedTuple):
    sign: str
    dice: str


@dataclass(frozen=True, kw_only=True)
class RollEdit(Edit):
    """For a field that the GM has finished typing in. Unless it holds dice, nothing changes."""

    def change(self, draft: Draft, rules: Whole) -> WholeChange:
        if not can_be_rolled(rules, self.path):
            return WholeChange(rules)
        at, (verb, target) = self.path[:-2], self.path[-2:]
        step = value_in(rules, at)
        if _can_take_the_roll(rules, at):
            _roll_in(step, at[-1], verb, target)
            return WholeChange(rules)
        sign, dice = _split(step[verb][target])
        name = free_name(draft, rules, at[:-1], f"{target.rpartition('.')[2]}_roll")
        roll = {key: step[key] for key in _WHO_AND_WHEN if key in step} | {"roll": dice}
        AddEdit(path=at[:-1], name=name, value=roll, before=at[-1]).change(draft, rules)
        step[verb][target] = sign + name
        return WholeChange(rules)


def can_be_rolled(rules: Whole, field: Path) -> bool:
    """Whether it is an amount with dice, which mean the same if they are thrown beforehand."""
    at, amount = field[:-2], value_in(rules, field)
    is_an_amount = level_at(at).kind in STEP_KINDS and field[-2] in ("add", "set")
    if not (is_an_amount and isinstance(amount, str) and _has_dice(amount)):
        return False
    step = value_in(rules, at)
    if _made_ahead_of(field, step) & set(re.findall(r"\w+", amount)):
        return False
    return level_at(at).kind == "step" or _can_take_the_roll(rules, at)


def with_amounts_rolled(steps: Whole) -> Whole:
    """For a pattern's steps, whose names are free."""
    return {name: _rolled(name, step) for name, step in steps.items()}


def _rolled(name: str, step: Any) -> Any:
    if not isinstance(step, dict):
        return step
    step = step | {key: with_amounts_rolled(step[key]) for key in ("steps", "first") if key in step}
    if len(step.get("add", ())) == 1 and step.keys().isdisjoint(_WITH_A_RESULT):
        ((target, amount),) = step["add"].items()
        if _has_dice(amount):
            _roll_in(step, name, "add", target)
    return step


def _roll_in(step: Whole, name: str, verb: str, target: str) -> None:
    sign, dice = _split(step[verb][target])
    with_member(step, "roll", dice, next(key for key in step if key in ("set", "add")))
    step[verb] = step[verb] | {target: sign + name}


def _can_take_the_roll(rules: Whole, path: Path) -> bool:
    """A roll has its step's name, which must then mean nothing else."""
    taken = {name for section in _WITH_VALUES for name in rules.get(section) or ()}
    taken |= {name for step in StepIndex(rules).at.values() for name in step.get("set") or ()}
    return path[-1] not in taken and value_in(rules, path).keys().isdisjoint(_WITH_A_RESULT)


def _made_ahead_of(field: Path, step: Whole) -> set[str]:
    """The values that the step itself gives before it comes to that field."""
    lines = list(step.get("set") or ())
    earlier = lines[: lines.index(field[-1])] if field[-2] == "set" else lines
    own = [*earlier, *(step.get("formulas") or ()), step.get("assign", "")]
    return {field[-3], *re.findall(r"\w+", str(own))}


def _parsed(amount: str) -> ast.Syntax:
    return parse(ast.Span.of(Scalar(amount, Place(""))))


def _has_dice(amount: str) -> bool:
    with suppress(TourneyError):
        return any(isinstance(part, ast.DiceTerm) for part in _parsed(amount).walk())
    return False


def _split(amount: str) -> _Amount:
    """A loss of -d4 is a roll of d4, which is taken away."""
    node = _parsed(amount)
    if isinstance(node, ast.Prefix) and node.operator == "-":
        return _Amount("-", amount.strip()[1:].strip())
    return _Amount("", amount)
