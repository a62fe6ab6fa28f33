"""What happened in a bout, one thing at a time."""

from typing import Literal, NamedTuple

from tourney.model.values import Value

EventKind = Literal[
    "turn", "roll", "choice", "set", "add", "say", "reveal", "win", "lose", "out", "leave"
]

RULED = "@ruled"
"""In place of a rule, where the GM's word is the cause."""


class Event(NamedTuple):
    kind: EventKind
    rule: str
    """The step or case that it came from."""
    who: str | None
    """The contestant who acted, or None if it concerns the whole bout."""
    what: str = ""
    """The value or counter concerned."""
    value: Value | None = None
    working: str = ""
    """The arithmetic behind the value; for narration, behind the rule's condition."""
    dice: tuple[int, ...] = ()
    """Every face thrown."""
    text: str = ""
    """The narration, or an ending's reason."""
    to: str | None = None
    """Who received an addition, if not the one who acted."""
    total: Value | None = None
    """What an addition brought the value to."""
    capped: bool = False
    """Whether a counter's min or max held the addition back."""
    depth: int = 0
    """How many loops with headings lie around its rule."""
    secret: str = ""
    """A secret step. Only `who` may see the event until that step's `reveal`."""
    quiet: bool = False
    """The rule asks for it to be left out of a printed account."""
