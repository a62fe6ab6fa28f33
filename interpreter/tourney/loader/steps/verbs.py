"""The verbs that a step can have, in the order in which they take effect.

A new verb is a row of `VERBS`, with a function that reads it into actions.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.expressions.phrases import narration
from tourney.loader.steps.decisions import decided_names, read_decision
from tourney.loader.steps.endings import ENDINGS, read_ending
from tourney.loader.steps.reading import StepSource
from tourney.loader.steps.rolls import read_roll
from tourney.loader.steps.values import read_adds, read_formulas, read_otherwise, read_sets
from tourney.model.steps import Action, Cases, Decision, Roll, Saying
from tourney.syntax.yaml.tree import Scalar


class SmallKeys(NamedTuple):
    """Keys that qualify a verb. They are an error in a step that has none of `needs`."""

    keys: tuple[str, ...]
    needs: tuple[str, ...]
    needs_in_words: str


@dataclass(frozen=True)
class Verb:
    keys: tuple[str, ...]
    read: Callable[[StepSource], Iterable[Action]]
    """Called for a step that has any of the keys or small keys. It may raise an error."""
    gives: Callable[[Block], list[Scalar]] = lambda step: []
    """The names that it gives a value to. They are needed before any step has been read."""
    alters: Callable[[Block], list[str]] = lambda step: []
    """The names that have a value already, and that it may change."""
    small_keys: tuple[SmallKeys, ...] = ()

    def is_in(self, step: Block) -> bool:
        small = (key for each in self.small_keys for key in each.keys)
        return any(key in step for key in (*self.keys, *small))


def _read_roll_and_choice(source: StepSource) -> list[Roll | Decision]:
    """They are read together, because `assign` shares out the dice of the step's roll."""
    block, scope = source.block, source.scope
    before = replace(scope, symbols=dict(scope.symbols)) if "otherwise" in block else scope
    actions: list[Roll | Decision] = []
    with scope.findings.collecting(block.name, *(name.text for name in decided_names(block))):
        roll = read_roll(block, scope)
        if roll:
            actions.append(roll)
        if "choose" in block or "assign" in block:
            actions.append(read_decision(block, roll, scope, source.tactics))
    text = block.scalar("otherwise")
    if text and actions:
        value = scope.findings.attempt(read_otherwise, text, block.name, actions[-1], before)
        actions[-1] = replace(actions[-1], otherwise=value)
    return actions


def _rolled_or_chosen(step: Block) -> list[Scalar]:
    return [step.key] if "roll" in step and "assign" not in step else decided_names(step)


def _maybe_rerolled(step: Block) -> list[str]:
    return re.findall(r"[^\W\d]\w*", step.text("reroll"))


def _read_cases(source: StepSource) -> Iterator[Cases]:
    if blocks := source.block.blocks("first"):
        yield Cases(tuple(source.read_case(block, source.scope) for block in blocks))


def _read_saying(source: StepSource) -> Iterator[Saying]:
    if words := source.block.scalar("say"):
        yield Saying(narration(words, source.scope))


def _lines_of(step: Block, key: str) -> list[Scalar]:
    return [line.key for line in step.lines(key)]


def _added_to(step: Block) -> list[str]:
    return [name.text.split(".")[-1] for name in _lines_of(step, "add")]


_ROLLS, _CHOICES = ("roll", "reroll"), ("choose", "assign")
VERBS = (
    Verb(
        (*_ROLLS, *_CHOICES),
        _read_roll_and_choice,
        gives=_rolled_or_chosen,
        alters=_maybe_rerolled,
        small_keys=(
            SmallKeys(("advantage", "disadvantage"), _ROLLS, "a 'roll'"),
            SmallKeys(("up_to",), ("reroll",), "'reroll'"),
            SmallKeys(("otherwise",), ("when",), "a 'when'"),
            SmallKeys(("otherwise",), ("roll", *_CHOICES), "a 'roll', 'choose' or 'assign'"),
            SmallKeys(("from",), ("assign",), "'assign'"),
            SmallKeys(("allow", "peek", "by", "default"), _CHOICES, "'choose' or 'assign'"),
            SmallKeys(("ask",), (*_ROLLS, *_CHOICES), "a 'roll', 'choose' or 'assign'"),
        ),
    ),
    Verb(("formulas",), read_formulas, gives=lambda step: _lines_of(step, "formulas")),
    Verb(("set",), read_sets, gives=lambda step: _lines_of(step, "set")),
    Verb(("add",), read_adds, alters=_added_to),
    Verb(("first",), _read_cases),
    Verb(("say",), _read_saying),
    Verb(ENDINGS, read_ending),
)
