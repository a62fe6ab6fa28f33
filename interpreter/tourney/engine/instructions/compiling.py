"""Turns one action into instructions. Each kind's function is beside the instructions it makes.

@compile_action.register
def _compile_add(action: AddToValue, site: StepSite) -> Iterator[Instruction]:
    yield Add(site.step, site.mask, action)
"""

from collections.abc import Callable, Container, Iterator
from functools import singledispatch

from tourney.engine.instructions.instruction import Instruction, Loops
from tourney.model.actions import Action
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen


@frozen(eq=False)
class StepSite:
    """A step, and where it stands in the program."""

    step: Step
    mask: str
    """The column that marks who takes the step."""
    acting: str
    """The column that marks who rolls and decides. In a shared step, one does so for all."""
    loops: Loops
    pooled: Container[str]
    """The keys of the dice pools that any step reads."""
    masks_from: Callable[[str], tuple[str, ...]]
    """Given an enclosing group's name, returns its masks and those of the groups inside it."""
    compile_case: Callable[[Step], Iterator[Instruction]]


@singledispatch
def compile_action(action: Action, site: StepSite) -> Iterator[Instruction]:
    raise NotImplementedError(f"register a compile_action for {type(action).__name__}")
