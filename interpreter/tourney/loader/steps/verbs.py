"""The verbs that a step can have, in the order in which they take effect.

A new verb is a row of `VERBS`, with a function that reads it into actions.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from tourney.loader.blocks import Block
from tourney.loader.expressions.phrases import narration
from tourney.loader.steps.decisions import decided_names, read_decision
from tourney.loader.steps.draws import read_draw
from tourney.loader.steps.endings import ENDINGS, read_ending
from tourney.loader.steps.reading import StepSource
from tourney.loader.steps.rolls import picks_dice, read_roll
from tourney.loader.steps.sources import Phrase
from tourney.loader.steps.values import (
    read_adds,
    read_formulas,
    read_otherwise,
    read_sets,
    read_swap,
)
from tourney.model.actions import Action, Decision, Marking, Roll, Saying, exclamation
from tourney.model.expressions import Narration
from tourney.model.list_actions import Draw
from tourney.model.steps import Cases
from tourney.model.values import as_yes_no
from tourney.problems import error
from tourney.syntax.expression.ast import Span
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import Scalar


class SmallKeys(NamedTuple):
    """Keys that qualify a verb. They are an error in a step that has none of `needs`."""

    keys: tuple[str, ...]
    needs: tuple[str, ...]
    needs_in_words: str
    or_else: Callable[[Block], bool] = lambda step: False
    """Another way for a step to have what they need."""


@frozen()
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


def _read_roll_or_choice(source: StepSource) -> list[Action]:
    """They are read together, because `assign` shares out the dice of the step's roll."""
    block, scope = source.block, source.scope
    before = replace(scope, symbols=dict(scope.symbols)) if "otherwise" in block else scope
    actions: list[Action] = []
    with scope.findings.collecting(block.name, *(name.text for name in decided_names(block))):
        if "draw" in block:
            actions.append(read_draw(block, scope, source.tactics))
        elif roll := read_roll(block, scope):
            actions.append(roll)
        if "draw" not in block and (any(key in block for key in _CHOICES) or picks_dice(block)):
            decision = read_decision(block, roll, scope, source.tactics)
            # The dice to throw again are chosen before they are thrown.
            actions = [*decision, *actions] if picks_dice(block) else [*actions, *decision]
    text = block.scalar("otherwise")
    results = [action for action in actions if isinstance(action, Roll | Decision | Draw)]
    if text and results:
        value = scope.findings.attempt(read_otherwise, text, block.name, results[-1], before)
        actions[actions.index(results[-1])] = replace(results[-1], otherwise=value)
    return actions


def rolled_or_chosen(step: Block) -> list[Scalar]:
    by_chance = "draw" in step or ("roll" in step and "assign" not in step)
    return [step.key] if by_chance else decided_names(step)


def _rerolled_or_emptied(step: Block) -> list[str]:
    sources = (
        value
        for key in ("draw", "take")
        if key in step
        for _, value in step.lines(key) or [step.entries[key]]
    )
    emptied = [Phrase.of(text).list_name for text in sources if isinstance(text, Scalar)]
    return re.findall(r"[^\W\d]\w*", step.text("reroll")) + emptied


def _read_cases(source: StepSource) -> Iterator[Cases]:
    cases = []
    for block in source.block.blocks("first"):
        with source.scope.findings.inside(block.key):
            cases.append(source.read_case(block, source.scope))
    if cases:
        yield Cases(tuple(cases))


def _read_saying(source: StepSource) -> Iterator[Saying]:
    if words := source.block.scalar("say"):
        yield Saying(narration(words, source.scope))


def _read_moment(source: StepSource) -> Iterator[Marking]:
    block = source.block
    if not (words := block.scalar("moment")) or is_hushed(block):
        return
    if block.flag("quiet"):
        message = f"'{block.name}' is quiet, so nobody would see its moment"
        raise error("conflict", message, block.at("moment"), "take out 'quiet' or 'moment'")
    if as_yes_no(words.text):
        yield Marking(Narration((exclamation(block.name),), Span.of(words)))
    else:
        yield Marking(narration(words, source.scope))


def is_hushed(step: Block) -> bool:
    return as_yes_no(step.text("moment")) is False


def _lines_of(step: Block, key: str) -> list[Scalar]:
    return [line.key for line in step.lines(key)]


def _set_for_oneself(step: Block) -> list[Scalar]:
    return [name for name in _lines_of(step, "set") if "." not in name.text]


def _set_for_another(step: Block) -> list[str]:
    return [name.text.split(".")[-1] for name in _lines_of(step, "set") if "." in name.text]


def _swapped(step: Block) -> list[str]:
    return [name.text.split(".")[-1] for name in step.words("swap")]


def _added_to(step: Block) -> list[str]:
    return [name.text.split(".")[-1] for name in _lines_of(step, "add")]


_ROLLS, _CHOICES = ("roll", "reroll"), ("choose", "take", "assign")
VERBS = (
    Verb(
        (*_ROLLS, "draw", *_CHOICES),
        _read_roll_or_choice,
        gives=rolled_or_chosen,
        alters=_rerolled_or_emptied,
        small_keys=(
            SmallKeys(("advantage", "disadvantage"), _ROLLS, "a 'roll'"),
            SmallKeys(("up_to",), ("reroll",), "'reroll'"),
            SmallKeys(("otherwise",), ("when", "if_able"), "a 'when'"),
            SmallKeys(
                ("otherwise",), ("roll", "draw", *_CHOICES), "a 'roll', 'choose' or 'assign'"
            ),
            SmallKeys(("from",), ("assign",), "'assign'"),
            SmallKeys(("if_able",), ("choose", "take", "draw"), "'choose' or 'take'"),
            SmallKeys(
                ("allow", "peek", "by", "default"), _CHOICES, "'choose' or 'assign'", picks_dice
            ),
            SmallKeys(("ask",), (*_ROLLS, "draw", *_CHOICES), "a 'roll', 'choose' or 'assign'"),
        ),
    ),
    Verb(("formulas",), read_formulas, gives=lambda step: _lines_of(step, "formulas")),
    Verb(("set",), read_sets, gives=_set_for_oneself, alters=_set_for_another),
    Verb(("swap",), read_swap, alters=_swapped),
    Verb(("add",), read_adds, alters=_added_to),
    Verb(("first",), _read_cases),
    Verb(("say",), _read_saying),
    Verb(("moment",), _read_moment),
    Verb(ENDINGS, read_ending),
)


def every_block(blocks: list[Block]) -> Iterator[Block]:
    for block in blocks:
        yield block
        yield from every_block(block.blocks("steps") + block.blocks("first"))


def with_its_cases(step: Block) -> Iterator[Block]:
    yield step
    for case in step.blocks("first"):
        yield from with_its_cases(case)


def given_names(step: Block) -> list[Scalar]:
    """The names that a step itself gives a value to."""
    return [name for verb in VERBS for name in verb.gives(step)]


def changed_names(step: Block) -> list[str]:
    """The names that a step itself gives a value to, adds to, takes from, or may reroll."""
    altered = [name for verb in VERBS for name in verb.alters(step)]
    return [name.text for name in given_names(step)] + altered
