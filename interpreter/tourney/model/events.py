"""What happened in a bout, one thing at a time.

    blow: {roll: d6, add: {foe.wounds: blow}, say: $name strikes}

gives, for Ann: `DiceRolled` (blow, 4), `AmountAdded` (wounds, 4, to Bob), `Said` ("Ann strikes").

Events are hashed, and bouts share those that are alike. So never change one: use `replace`.
"""

from collections.abc import Mapping
from dataclasses import field
from typing import Literal, NamedTuple

from tourney.model.actions import EndingKind
from tourney.model.values import Value
from tourney.syntax.frozen import frozen

ChoiceForm = Literal["", "part", "script", "taken", "dice"]
"""One of several parts; a script, in order; entries taken from a list; or dice to throw again."""


class Working(NamedTuple):
    """Arithmetic with the numbers filled in: `d20[14]+5`."""

    text: str
    signs: str = ""
    """The operators in `text` that are outside any brackets."""
    brief: str = ""
    """A shorter form, where one says enough beside the result: `d20` for `d20[14]`."""

    def bracketed(self, looser: str) -> "Working":
        """In brackets, if it has any of the `looser` signs."""
        return Working(f"({self.text})") if set(self.signs) & set(looser) else self


@frozen(kw_only=True)
class Event:
    rule: str
    """The step or case that it came from."""
    who: str | None = None
    """The contestant who acted, or None if it concerns the whole bout."""
    depth: int = 0
    """How many loops with headings lie around its rule."""
    secret: str = ""
    """A secret step. Only `who` may see the event until that step is `Revealed`.

    It can also be a secret counter, which is revealed only when the bout is over. `who` is then
    the counter's owner, whoever changed it, or None if the whole bout shares it.
    """
    team: str = ""
    """The team for which `who` acted, if it holds for all of its members."""
    quiet: bool = False
    """Whether a printed account leaves it out, because the rule is `quiet` or had no effect."""
    late: bool = False
    """Whether it was secret, and has been moved to the place where it is revealed."""
    use: int = 0
    """In a procedure, which use of it. The uses have the same `rule`."""
    symbols: Mapping[str, str] | None = field(default=None, compare=False, repr=False)
    """The short forms of entries that have one: `Q♥` for `queen_of_hearts`."""

    as_json = ""
    """Its JSON, kept once it has been made. This is not a field, so `replace` does not copy it."""

    @property
    def kind(self) -> str:
        """Its name in JSON."""
        raise NotImplementedError(f"{type(self).__name__} has no kind")


@frozen(kw_only=True)
class TurnBegan(Event):
    """Its `rule` is the loop."""

    kind = "turn"
    number: int
    entry: Value | None = None
    """The entry that it has come to, if the loop goes through the same list for everyone."""


@frozen(kw_only=True)
class LotsDrawn(Event):
    """Its `rule` is the loop whose turns they order."""

    kind = "lots"
    order: tuple[str, ...]
    breaks_ties: bool = False
    """Whether they settle only what the loop's other tests leave level."""


@frozen(kw_only=True)
class Revealed(Event):
    """Its `rule` is a secret step, whose values all can see from now on."""

    kind = "reveal"


@frozen(kw_only=True)
class ValueEvent(Event):
    what: str
    """The name of the value or counter."""
    value: Value | None
    working: Working | None = None
    """The arithmetic behind the value."""

    @property
    def holder(self) -> str | None:
        """Whose value it is."""
        return self.who


@frozen(kw_only=True)
class DiceRolled(ValueEvent):
    """It has no `value` if the dice are to be assigned one by one."""

    kind = "roll"
    dice: tuple[int, ...] = ()
    """Every face thrown."""
    pool: tuple[int, ...] = ()
    """The dice that it left on the table, if the rules look at them again."""
    summed: bool = True
    """Whether its total matters, and not just its `pool`."""

    @property
    def is_reroll(self) -> bool:
        return self.what != self.rule


@frozen(kw_only=True)
class EntriesDrawn(ValueEvent):
    """Its `value` is one entry, or a list."""

    kind = "draw"


@frozen(kw_only=True)
class ChoiceMade(ValueEvent):
    kind = "choice"
    forced: bool = False
    """Whether there was only one option."""
    form: ChoiceForm = ""


@frozen(kw_only=True)
class ValueChanged(ValueEvent):
    owner: str | None = None
    """For a counter, whose it is: a contestant's, a team's or, if empty, the whole bout's."""
    capped: bool = False
    """Whether the counter's `min` or `max` limited the change."""
    to: str | None = None
    """Whose value it is, if not that of the one who acted."""
    size: int | None = None
    """For a pack, how many entries it now holds. What they are is not told."""

    @property
    def holder(self) -> str | None:
        return self.receiver if self.owner is None else self.owner

    @property
    def receiver(self) -> str | None:
        """The contestant whose value or shared counter was changed."""
        return self.to or self.who


@frozen(kw_only=True)
class ValueGiven(ValueChanged):
    kind = "set"
    afresh: bool = False
    """Whether the new value depends on no secret."""


@frozen(kw_only=True)
class AmountAdded(ValueChanged):
    """Its `value` is the amount."""

    kind = "add"
    total: Value | None = None
    """What it brought the value to."""
    dice: tuple[int, ...] = ()
    """The faces, if the amount is a modifier that the GM gave as dice."""


@frozen(kw_only=True)
class EntriesMoved(ValueChanged):
    """Its `value` is the entries that were put into a list, or taken away from it.

    It has none if they are secret and the list is a pack, or if they come out of a pack unseen.
    """

    away: bool = False
    chosen: bool = False
    """Whether the step's own `take` or `draw` moved them, so that they have been told already."""
    total: Value | None = None
    """What the list now holds, unless it is a pack or that would reveal a secret."""

    @property
    def kind(self) -> str:
        return "remove" if self.away else "put"


@frozen(kw_only=True)
class Said(Event):
    kind = "say"
    text: str
    working: Working | None = None
    """The arithmetic behind the rule's condition."""
    needs_capital: bool = False
    """Whether it opens with a label, and not with the GM's own words or a name."""
    face_down: int = 0
    """If it stands for a draw that the viewer cannot see, how many were drawn."""


@frozen(kw_only=True)
class RulingAnnounced(Said):
    """The GM's ruling, which comes from no rule."""

    kind = "ruling"
    rule: str = ""


@frozen(kw_only=True)
class MomentMarked(Event):
    """The words of a rule's `moment`."""

    kind = "moment"
    text: str


@frozen(kw_only=True)
class EndingTaken(Event):
    how: EndingKind
    text: str = ""
    """The reason, or the loop that is left or ended."""
    working: Working | None = None
    """The arithmetic behind the rule's condition, unless a `Said` has it."""
    in_challenge: bool = False

    @property
    def kind(self) -> str:
        return self.how
