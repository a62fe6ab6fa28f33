"""Loads rules from a string, and fights bouts with fixed dice or in bulk."""

from textwrap import dedent, indent

import numpy as np
import pytest

import tourney
from support.unchecked_rules import as_rules, load_bytes
from tourney.engine.columns.batch import HOW, OUT, unset
from tourney.engine.dice.scoring import score
from tourney.engine.drivers.sampling import Sampler, keys
from tourney.engine.referee.contest import eligible, hold_among
from tourney.engine.runtime.machine import Machine
from tourney.engine.runtime.program import compile_bout
from tourney.engine.trace.recorder import Recorder
from tourney.loader.reading import read
from tourney.loader.source.files import read_source
from tourney.model.expressions import VICTOR
from tourney.model.values import show

NAMES = ("Ann", "Bob", "Cat", "Dan", "Eve")


def written(text, **options):
    """Loads rules from text. The version line goes last, so line numbers match `text`."""
    data = f"{dedent(text).strip()}\ntourney: 1\n".encode()
    return load_bytes(data, "rules.yaml", {k: show(v) for k, v in options.items()})


def shipped(name, **options):
    return read(read_source(name), {key: show(value) for key, value in options.items()})


def entrants(rules, *sheets):
    """Ann, Bob and so on, with these columns; two plain ones if none are given."""
    make = as_rules(rules).entrant
    return [make(name, **sheet) for name, sheet in zip(NAMES, sheets or ({}, {}), strict=False)]


def hold_tournament(rules, field, seed):
    return hold_among(rules, eligible(rules, field), seed)


def refusal(call, *args, **kwargs):
    """The one error that the call raises."""
    with pytest.raises(tourney.TourneyError) as caught:
        call(*args, **kwargs)
    (problem,) = (problem for problem in caught.value.problems if problem.severity == "error")
    return problem


class Script(Sampler):
    """Supplies fixed dice and choices, listed by step and then by seat. Other steps are random."""

    def __init__(self, dice, choices):
        self.dice = {step: [list(seat) for seat in seats] for step, seats in dice.items()}
        self.choices = {step: [list(seat) for seat in seats] for step, seats in choices.items()}

    def throw(self, batch, throw):
        if throw.step.name not in self.dice:
            return super().throw(batch, throw)

        def draw(number, mask):
            faces = np.ones((len(mask), *batch.shape), dtype=np.int64)
            for die, seat, _ in np.argwhere(batch.full(mask)):
                faces[die, seat] = self.dice[throw.step.name][seat].pop(0)
            assert (~mask | (faces <= throw.sides)).all(), "the die has no such face"
            return faces

        return batch, score(throw, draw)

    def decide(self, batch, question):
        if question.step.name not in self.choices:
            return super().decide(batch, question)
        decode, kind = question.evaluator.codec.decode, question.decision.type.kind
        taken = np.zeros(batch.shape, dtype=np.int64)
        for seat, _ in np.argwhere(batch.full(question.mask)):
            columns = (batch.full(column)[:, seat, 0] for column in question.options.values())
            shown = ([show(decode(cell, kind)) for cell in column.tolist()] for column in columns)
            options = [" ".join(option) for option in zip(*shown, strict=True)]
            taken[seat] = options.index(str(self.choices[question.step.name][seat].pop(0)))
        return batch, taken

    def unused(self):
        return [left for seats in (*self.dice.values(), *self.choices.values()) for left in seats]


class Fought:
    """One finished bout. Indexing it gives a value seat by seat, with None where it is unset."""

    def __init__(self, machine, end, events):
        self._words, self._end, self.events = machine.codec.words, end, events
        self.said = [event.text for event in events if event.kind == "say"]
        self.winner = NAMES[self[VICTOR].index(True)] if any(self[VICTOR]) else None
        self.out, self.how = self.words(OUT), self.words(HOW)

    def __getitem__(self, name):
        end = self._end
        if name not in end.columns:
            return [None] * len(end.sides)
        missing = end.full(end.columns.get(unset(name), np.zeros((1, 1), bool)))[:, 0]
        cells = end.full(end.columns[name])[:, 0].tolist()
        return [None if gone else cell for cell, gone in zip(cells, missing, strict=True)]

    def words(self, name):
        return [None if code is None else self._words[code] for code in self[name]]

    def values(self, what, who):
        """Every value that `who` rolled, chose or set under that name, in order."""
        made = (e for e in self.events if e.kind in ("roll", "choice", "set"))
        return [event.value for event in made if (event.what, event.who) == (what, who)]


def fight(rules, *sheets, dice=None, choices=None, carried=None):
    """One bout, which must use up exactly the dice and choices that it is given."""
    rules = written(rules) if isinstance(rules, str) else rules
    machine = Machine(rules, entrants(rules, *sheets))
    script, recorder = Script(dice or {}, choices or {}), Recorder(machine, 1)
    held = {name: np.array(values)[:, None] for name, values in (carried or {}).items()}
    seats = np.arange(len(machine.entrants))
    sides = tuple((seats // rules.per_side).tolist())
    start = machine.seat(seats[:, None], keys(np.arange(1), 1), held, sides)
    end = machine.run(compile_bout(rules), start, script, recorder)
    assert not any(script.unused())
    return Fought(machine, end, recorder.events(0))


def sample(rules, *sheets, bouts=20_000, first=0, watch=None):
    """Many seeded bouts. The result reads a column as an array of (seats, bouts)."""
    rules = written(rules) if isinstance(rules, str) else rules
    machine = Machine(rules, entrants(rules, *sheets))
    seating = np.arange(len(machine.entrants))[:, None]
    start = machine.seat(seating, keys(np.arange(first, first + bouts), "sample"))
    end = machine.run(compile_bout(rules), start, Sampler(), watch)
    return lambda name: end.full(end.columns[name])


def agrees(observed, expected):
    """Whether the mean of the observations is within four standard errors of `expected`."""
    return abs(observed.mean() - expected) <= 4 * observed.std() / len(observed) ** 0.5 + 1e-9


def worked_out(expression, setting="", steps=""):
    """The value of an expression for the first of two contestants, as an account would print it."""
    text = f"{dedent(setting)}\nbout:\n{indent(dedent(steps), '  ')}\n"
    return fight(f"{text}  tell:\n    say: >\n      ${{{expression}}}\n").said[0]
