"""What happened in a bout, one thing at a time."""

from typing import Literal, NamedTuple

from tourney.model.values import Value

EventKind = Literal[
    "turn", "roll", "choice", "set", "add", "say", "reveal", "win", "lose", "out", "leave", "end"
]

RULED = "@ruled"
"""In place of a rule, where the GM's word is the cause."""


class Working(NamedTuple):
    """Arithmetic with the numbers filled in: `d20[14]+5`."""

    text: str
    signs: str = ""
    """Those in it that are outside any brackets."""
    brief: str = ""
    """A shorter form, where one says enough beside the result: `d20` for `d20[14]`."""

    def bracketed(self, looser: str) -> "Working":
        """In brackets, if it has any of the `looser` signs."""
        return Working(f"({self.text})") if set(self.signs) & set(looser) else self


class Event(NamedTuple):
    kind: EventKind
    rule: str
    """The step or case that it came from."""
    who: str | None
    """The contestant who acted, or None if it concerns the whole bout."""
    what: str = ""
    """The value or counter concerned."""
    value: Value | None = None
    working: Working | None = None
    """The arithmetic behind the value; for narration or an ending, behind the rule's condition."""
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
    team: str = ""
    """The team for which `who` acted, if it holds for all of its members."""
    quiet: bool = False
    """It is left out of a printed account: the rule asks for that, or it came to nothing."""
    owner: str | None = None
    """Whose counter was changed: a contestant's, a team's or, if empty, the whole bout's."""
    pool: tuple[int, ...] = ()
    """The dice that a roll left on the table, if the rules look at them again."""
    summed: bool = True
    """Whether the roll's total matters, and not just its `pool`."""
    afresh: bool = False
    """A `set` that owes nothing to any secret."""
    forced: bool = False
    """A choice that had only one option."""
    late: bool = False
    """A secret that is told where it is revealed, and not where it happened."""

    @property
    def holder(self) -> str | None:
        """Whose value it concerns."""
        return (self.to or self.who) if self.owner is None else self.owner
