"""Detects a bout that repeats a state, long before the limit on repetitions would stop it.

Two players who always pass are, at each turn of the loop, just where they were a turn before. No
die was thrown in between, so the same must happen again, for ever.

This is Brent's method. The bouts are saved at the 32nd turn of a loop, the 64th, the 128th and so
on, and each later turn is compared with that checkpoint. Anything left to chance discards it.
"""

from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from tourney.engine.columns.batch import KEY, REPETITIONS, Batch
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.drivers.tactics import policy
from tourney.engine.instructions.questions import Question
from tourney.model.expressions import own_count
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group
from tourney.model.values import Kind
from tourney.spelling import series

_FIRST_CHECKPOINT = 32
_MOST_BOUTS = 1_000
"""Larger batches are not watched. They shrink as their bouts end."""
_FEW = 8
"""A choice among more labels than this is left out of the hint."""


@dataclass
class _Checkpoint:
    loop: Group
    turn: int
    bouts: Batch
    chosen: dict[int, dict[str, set[str]]] = field(
        default_factory=lambda: defaultdict(lambda: defaultdict(set))
    )
    """By a bout's key and a choice's name: the answers that have been given since."""


class CycleDetector:
    """`tallies` are columns that only count what has happened, and that no rule reads."""

    def __init__(self, rules: Ruleset, tallies: tuple[str, ...]) -> None:
        exprs = [expr for rule in rules.every_rule() for expr in rule.expressions()]
        exprs += [x for each in rules.counters.values() for x in (each.least, each.most) if x]
        read = {name for expr in exprs for name in expr.names}
        # A loop whose turns are counted is never where it was before.
        self._loops = {
            rule
            for rule in rules.every_rule()
            if isinstance(rule, Group) and rule.repeats and not rule.times and rule.turns is None
            if not {rule.name, own_count(rule.name)} & read
        }
        self._ignored = {REPETITIONS, *tallies}
        self._checkpoint: _Checkpoint | None = None

    @property
    def is_possible(self) -> bool:
        """Whether these rules have a loop that could repeat a state."""
        return bool(self._loops)

    def left_to_chance(self) -> None:
        self._checkpoint = None

    def asked(self, batch: Batch, question: Question) -> None:
        if not self._checkpoint:
            return
        plan = policy(question)
        pick = plan.pick
        if plan.weights is not None:
            options = (plan.weights > 0).sum(axis=0)
            if question.best or (options > 1).any():
                self.left_to_chance()
                return
            pick = np.where(options > 0, plan.weights.argmax(axis=0), pick)
        # A batch as large as this is asked in a reduced form.
        if question.stand_ins is not None:
            return
        codec, made = question.evaluator.codec, question.chosen(batch.full(pick))
        for name, type in question.decision.gives().items():
            answers: dict[str, object] = {}
            if type.kind is Kind.YES_NO:
                answers = {"yes": True, "no": False}
            elif type.kind is Kind.LABEL and len(type.labels) <= _FEW:
                answers = {label: codec.label(label) for label in type.labels}
            for answer, code in answers.items() if name in made else ():
                gave = batch.full((made[name] == code) & question.mask).any(axis=0)
                for key in _keys(batch)[gave].tolist():
                    self._checkpoint.chosen[key][name].add(answer)

    def turned(self, loop: Group, batch: Batch) -> None:
        """Raises a Fault if any of these bouts, at the start of a turn, can never end."""
        if loop not in self._loops or batch.size > _MOST_BOUTS:
            return
        turn, checkpoint = int(batch.columns[loop.name].max()), self._checkpoint
        if (
            checkpoint
            and checkpoint.loop is loop
            and (stuck := self._as_before(checkpoint, batch)).any()
        ):
            raise _endless(checkpoint, turn, int(_keys(batch)[stuck.argmax()]), stuck)
        if turn >= _FIRST_CHECKPOINT and turn.bit_count() == 1:
            self._checkpoint = _Checkpoint(loop, turn, batch.copy())

    def _as_before(self, checkpoint: _Checkpoint, batch: Batch) -> Column:
        """For each bout, whether it is a later turn with nothing else changed."""
        same, loop = np.zeros(batch.size, bool), checkpoint.loop.name
        if checkpoint.bouts.columns.keys() != batch.columns.keys():
            return same
        _, old, new = np.intersect1d(_keys(checkpoint.bouts), _keys(batch), return_indices=True)
        then, now = checkpoint.bouts.take(old), batch.take(new)
        alike = np.ones(len(new), bool)
        for name in now.columns.keys() - self._ignored - {loop, own_count(loop)}:
            alike &= (then.columns[name] == now.columns[name]).all(axis=0)
        same[new] = alike & (now.columns[loop] > then.columns[loop]).any(axis=0)
        return same


def _keys(batch: Batch) -> Column:
    return np.broadcast_to(batch.columns[KEY][0], batch.size)


def _endless(checkpoint: _Checkpoint, turn: int, key: int, stuck: Column) -> Fault:
    turns = turn - checkpoint.turn
    often = "every time" if turns == 1 else f"every {turns} times"
    message = (
        f"a bout would go on for ever: {often} through this loop, it is back where it was, "
        "with nothing left to chance"
    )
    habits = [
        f"{series(sorted(answers), 'or')} for '{name}'"
        for name, answers in checkpoint.chosen[key].items()
    ]
    hint = "make sure that a 'win', 'lose', 'leave' or 'until' can end it"
    if habits:
        hint = (
            f"by then the tactics only ever choose {series(habits)}; "
            "change a tactic or a 'default', or give the loop another way to end"
        )
    return Fault("endless", message, checkpoint.loop.place, stuck[None], hint)
