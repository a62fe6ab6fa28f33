"""The options of a decision in words, and the driver that takes them from entrants' orders."""

import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import permutations
from typing import NamedTuple

import numpy as np

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.sampling import Sampler
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.instructions.questions import Question, ask, hand
from tourney.model.actions import Decision
from tourney.model.expressions import NAME, TACTIC
from tourney.model.orders import TARGET, is_for, ranks, targets
from tourney.model.typed_choices import (
    Unreadable,
    Way,
    is_same,
    is_several,
    menu_of,
    read_way,
    vocabularies_of,
)
from tourney.model.values import Kind, show
from tourney.spelling import fold

PENDING = "@orders"
"""The orders that each contestant has left, as a list. Without this column, nobody has any."""


class Option(NamedTuple):
    number: int
    text: str
    also: tuple[str, ...] = ()
    way: Way = ()


def _ways(question: Question, seat: int, row: int) -> list[Way]:
    batch, decode = question.evaluator.batch, question.evaluator.codec.decode

    def words(name: str, kind: Kind) -> Iterator[tuple[str, ...]]:
        for cell in batch.full(question.options[name])[:, seat, row].tolist():
            if kind is Kind.CONTESTANT:
                yield (str(decode(batch.full(batch.columns[NAME])[int(cell), row], Kind.TEXT)),)
            else:
                yield value if isinstance(value := decode(cell, kind), tuple) else (show(value),)

    parts = (words(name, type.kind) for name, type in question.decision.gives().items())
    return list(zip(*parts, strict=True))


def _text(way: Way, decision: Decision) -> str:
    """Where there are several lists, each is named, since it may be of any length."""
    parts = [" ".join(part) or "none" for part in way]
    if sum(type.kind is Kind.MULTISET for type in decision.gives().values()) > 1:
        parts = [f"{name} {part}" for name, part in zip(decision.names, parts, strict=True)]
    return " ".join(parts)


def spelt(question: Question, seat: int, row: int = 0) -> list[str]:
    """The text of every option, legal or not."""
    return [_text(way, question.decision) for way in _ways(question, seat, row)]


def legal_options(question: Question, seat: int, row: int = 0) -> list[Option]:
    """The legal options. Of several with the same text, only the first is listed."""
    menu, legal = menu_of(question.decision.offer), question.evaluator.batch.full(question.legal)
    others = {entry.label: entry.also for entry in menu.entries} if menu else {}
    found: dict[str, Option] = {}
    for number, way in enumerate(_ways(question, seat, row)):
        if legal[number, seat, row]:
            text = _text(way, question.decision)
            found.setdefault(text, Option(number, text, others.get(text, ()), way))
    return list(found.values())


def obeyed(batch: Batch, question: Question, picks: Column, seat: int, row: int = 0) -> bool:
    """If a contestant's next order fits this decision, uses it up and sets their pick from it."""
    codec, pending = question.evaluator.codec, batch.full(batch.columns[PENDING]).copy()
    orders = codec.words[pending[seat, row]]
    if not orders or question.decision.by_gm or not is_for(orders[0], question.decision):
        return False
    if (pick := ordered(orders[0], question, seat, row)) is not None:
        picks[seat, row] = pick
    elif len(legal_options(question, seat, row)) == 1:
        # There was nothing to decide, so the order is meant for a later choice.
        return False
    pending[seat, row] = codec.code(tuple(orders[1:]))
    batch.columns[PENDING] = pending
    return True


def ordered(order: str, question: Question, seat: int, row: int = 0) -> int | None:
    """The number of the legal option that an order asks for, if there is one."""
    options, key = legal_options(question, seat, row), fold(order)
    if is_several(question.decision):
        with suppress(Unreadable):
            parts = vocabularies_of(question.decision, [option.way for option in options])
            way = read_way(order.removeprefix(TARGET), parts)
            return next((option.number for option in options if is_same(option.way, way)), None)
    if dice := ranks(order, question.decision):
        ways = list(permutations(range(len(hand(question.step))), len(dice)))
        key = fold(spelt(question, seat, row)[ways.index(dice)])
    name = fold(order.removeprefix(TARGET)) if order.startswith(TARGET) else "\0"
    # Dice to place may go by their sides alone, and a contestant by any word of their name.
    tests: list[Callable[[str], bool]] = [
        lambda word: fold(word) in (key, name) or key == fold(re.sub(r"\bd(?=\d)", "", word)),
        partial(targets, order),
    ]
    for test in tests:
        if found := [o.number for o in options if any(map(test, (o.text, *o.also)))]:
            return found[0]
    tactic = next((each for each in question.decision.plans if fold(each) == key), None)
    if tactic is None or len(options) == 1:
        return None
    batch, codec = question.evaluator.batch.copy(), question.evaluator.codec
    batch.columns[TACTIC] = codec.encode([tactic], Kind.LABEL)[None]
    alone = (batch.seats == seat) & (np.arange(batch.size) == row)
    asked = replace(question, mask=alone, evaluator=Evaluator(batch, codec), best=None)
    return int(batch.full(Sampler().decide(batch, asked)[1])[seat, row])


class OrdersDriver(Sampler):
    """Takes a contestant's orders before their tactic."""

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        _, picks = super().decide(batch, question)
        if PENDING not in batch.columns:
            return batch, picks
        if question.stand_ins is not None:
            whole, mask = (
                Evaluator(batch, question.evaluator.codec),
                question.spread(question.mask),
            )
            question = ask(question.step, question.decision, question.loops, mask, whole)
        picks = batch.full(picks).copy()
        for seat, row in np.argwhere(batch.full(question.mask & (batch.columns[PENDING] > 0))):
            obeyed(batch, question, picks, seat, row)
        return batch, picks
