"""What every instruction is, and the driver that supplies its dice and decisions."""

import math
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Protocol

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.numbers import Column
from tourney.engine.dice.scoring import Handful, Throw
from tourney.engine.expressions.evaluator import Evaluator
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.questions import Question
from tourney.model.ruleset import Counter
from tourney.model.steps import Rule, Step


class Driver(Protocol):
    """Where chance and choice come from. A driver may answer with a batch of split rows."""

    def throw(self, batch: Batch, throw: Throw) -> tuple[Batch, Handful]: ...

    def decide(self, batch: Batch, question: Question) -> tuple[Batch, Column]:
        """The number of the option that each contestant takes."""
        ...


@dataclass(frozen=True)
class Context:
    codec: ValueCodec
    counters: Mapping[str, Counter]
    driver: Driver
    best: "Callable[[Instruction, Question], Column] | None" = None
    """Given if any entrant has the tactic that is worked out."""
    plays_on: bool = False
    most_cells: float = math.inf
    """A question that would need more raises TooManyRows."""
    narrates: bool = False
    """Whether a `say`'s values are worked out, for their faults, though nobody is listening."""

    def evaluator(self, batch: Batch) -> Evaluator:
        return Evaluator(batch, self.codec)


@dataclass(frozen=True, eq=False)
class Instruction:
    """One small part of a rule, done at once by everyone whom the column `mask` marks."""

    rule: Rule | None
    mask: str

    always = False
    """Whether it must run even when its mask marks nobody."""

    def run(self, batch: Batch, context: Context) -> Batch:
        """Carry it out. `batch` is the instruction's own to change."""
        return batch

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        """Everything that `run` reads and writes, in order. Exact odds are only as true as this."""
        raise NotImplementedError(f"{type(self).__name__} does not declare its effects")

    def separable(self, assumed: Assumptions) -> bool:
        """Whether seats could take it one after another, if none reads what another writes."""
        return False

    def __init_subclass__(cls) -> None:
        if "run" in vars(cls) and "effects" not in vars(cls):
            raise TypeError(f"{cls.__name__} has a `run` of its own, so it needs `effects` too")


@dataclass(frozen=True, eq=False)
class Mark(Instruction):
    """Changes nothing: it is there for whoever watches the bout."""

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        yield Effect([self.mask])

    def separable(self, assumed: Assumptions) -> bool:
        return True


class Begin(Mark):
    """A step starts, with its cases."""


class Fire(Mark):
    """A rule applies to those in the mask."""

    def effects(self, assumed: Assumptions) -> Iterator[Effect]:
        watched = isinstance(self.rule, Step) and self.rule.name in assumed.watched
        yield Effect([self.mask], vital=watched)


class Reveal(Mark):
    """A secret step's values become known to all."""
