"""Only a step's roll throws dice, so dice that are given as an amount become its roll.

leak: {add: {water: 1d6}}        →    leak: {roll: 1d6, add: {water: leak}}
hex: {add: {effort: -d4}}        →    hex: {roll: d4, add: {effort: -hex}}
"""

from typing import Any

from tourney.problems import Place
from tourney.syntax.expression import ast
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import Scalar
from tourney.workbench.builder.whole_rules import Whole

_WITH_A_RESULT = ("roll", "choose", "draw", "take", "reroll", "repeat", "turns")


def with_amounts_rolled(steps: Whole) -> Whole:
    return {name: _rolled(name, step) for name, step in steps.items()}


def can_take_a_roll(step: Whole) -> bool:
    return step.keys().isdisjoint(_WITH_A_RESULT)


def _rolled(name: str, step: Any) -> Any:
    if not isinstance(step, dict):
        return step
    step = step | {key: with_amounts_rolled(step[key]) for key in ("steps", "first") if key in step}
    if len(step.get("add", ())) != 1 or not can_take_a_roll(step):
        return step
    ((target, amount),) = step["add"].items()
    node = parse(ast.Span.of(Scalar(amount, Place(""))))
    if not any(isinstance(part, ast.DiceTerm) for part in node.walk()):
        return step
    sign = "-" if isinstance(node, ast.Prefix) and node.operator == "-" else ""
    lines = list(step.items())
    at = list(step).index("add")
    lines[at : at + 1] = [("roll", amount.removeprefix(sign)), ("add", {target: sign + name})]
    return dict(lines)
