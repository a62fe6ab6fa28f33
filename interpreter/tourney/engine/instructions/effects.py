"""How an instruction declares what it reads and writes. `liveness` draws the conclusions.

set: {hit: aim >= 15}      Effect(reads=[mask, aim >= 15], gives=["hit"])
add: {points: 1}           Effect(reads=[mask, 1], adds=["points"], shifts="up")
"""

import math
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from tourney import limits
from tourney.engine.expressions.constant_folding import ConstantFolder
from tourney.engine.instructions.probes import Probe
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, walk

Reads = Collection[Probe | None]


@dataclass(frozen=True)
class Effect:
    """One thing that an instruction does. Its `reads` matter only if what it changes does."""

    reads: Reads = ()
    gives: Collection[str] = ()
    """The rule file's values that get a new value, for those who take the instruction."""
    adds: Collection[str] = ()
    """Those that it adds to."""
    writes: Collection[str] = ()
    """Any other column that it changes for some contestants."""
    kills: Collection[str] = ()
    """Columns that it replaces for all."""
    supplies: Collection[str] = ()
    """Columns that it puts its own values in place of, while it works out an expression."""
    vital: bool = False
    """Whether its `reads` matter even if nothing looks at what it changes."""
    shifts: Literal["", "up", "either way"] = ""
    """Whether all it does is add an amount that is settled by its `reads`."""
    spreads: bool = False
    """Whether one contestant's change can land on another."""
    may_fail: bool = False
    """Whether the instruction itself faults on some values of its `reads`."""

    @cached_property
    def changes(self) -> frozenset[str]:
        return frozenset({*self.gives, *self.adds, *self.writes, *self.kills})


@dataclass(frozen=True, eq=False)
class Assumptions:
    """What is known of the bouts that a program will run, and what is wanted from them."""

    rules: Ruleset
    tactics: Collection[str] = ()
    """Those that a contestant may have."""
    watched: Collection[str] = ()
    """The rules whose firing is reported."""
    tallies: Collection[str] = ()
    """The counters whose additions are summed as they happen, and need not be kept."""
    uneven: Collection[str] = ()
    """The loops in which some contestants take a turn while others do not."""
    solving: bool = False
    """Whether every decision matters, even one that changes nothing."""
    as_written: bool = False
    """Whether everything is worked out, even what options settle or what nothing looks at."""
    seats: int = limits.SEATS
    faults_known: bool = False
    """Whether no bout can fault, so that steps which bear on nothing may be passed over."""
    passes: Pass = ALL_PASSES
    most_tracing: float = math.inf
    """To trace more probes than this at one go, over all instructions, raises TooManyRows."""

    @property
    def folds(self) -> bool:
        """Whether what the options settle is taken as known."""
        return not self.as_written and Pass.CONSTANT_FOLDING in self.passes

    def is_even(self, loop: Group) -> bool:
        """Whether everyone is assumed to take every turn of the loop."""
        return loop.name not in self.uneven and Pass.STALE_VALUE_REMOVAL in self.passes

    @cached_property
    def folder(self) -> ConstantFolder:
        return ConstantFolder(self.rules)

    @cached_property
    def off(self) -> set[Rule]:
        """The rules that the options switch off."""
        rules = self.rules.every_rule() if self.folds else []
        return set(walk(r for r in rules if r.when and self.folder.answer(r.when) is False))
