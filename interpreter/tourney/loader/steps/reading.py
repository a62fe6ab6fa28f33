"""What a verb's reader is given."""

from collections import Counter
from collections.abc import Callable

from tourney.loader.blocks import Block
from tourney.loader.expressions.scope import Scope
from tourney.loader.sections.tactics import Tactics
from tourney.model.actions import Sharing
from tourney.model.steps import Step
from tourney.syntax.frozen import frozen


@frozen()
class StepSource:
    """A step as it is written, with what is known at that point of the file."""

    block: Block
    scope: Scope
    section: str
    """`bout`, `afterwards` or `ceremony`."""
    tactics: Tactics
    changes: Counter[str]
    """How many of the file's steps change each name."""
    read_case: Callable[[Block, Scope], Step]
    shared: Sharing = ""
    """The step's own `shared`."""
