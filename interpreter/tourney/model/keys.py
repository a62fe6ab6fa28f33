"""Keys for the columns that the rules do not name themselves.

    key = PoolOf("hand")      # the dice that the roll `hand` left on the table
    key.source                # "hand"

To learn what a key is about, test its class and read its `source`. Never take its text apart.
A key is a string, so that it is as quick as one to hash and to sort. Its text cannot be a name in
a rule file. Saves and the order of states depend on that text, so it must not change.
"""

from typing import ClassVar, Self


class Key(str):
    pattern: ClassVar[str]
    source: str
    """The name that it is made from."""

    def __new__(cls, source: str) -> Self:
        key = super().__new__(cls, cls.pattern.format(source))
        key.source = source
        return key

    def __getnewargs__(self) -> tuple[str]:
        return (self.source,)


class BuiltIn(Key):
    """A value that every rule file has, such as `seat`."""

    pattern = "@{}"


class Unset(Key):
    """Marks where a column has no value."""

    pattern = "{}?"


class NaturalOf(Key):
    """A roll's dice, before anything is added."""

    pattern = "natural({})"


class PoolOf(Key):
    """The dice that a roll left on the table."""

    pattern = "@pool of {}"


class IsGiven(Key):
    """Whether an optional roster column has a value."""

    pattern = "@given {}"


class OwnCount(Key):
    """How many times each contestant has gone round a loop."""

    pattern = "@times round {}"


class ActorOf(Key):
    """For those whom a rule's `who` names: the contestant whose turn it is."""

    pattern = "@actor of {}"


class TurnOrder(Key):
    """A loop's length, or each contestant's place in its turn order, counted from 0."""

    pattern = "@plan {}"


class LotOf(Key):
    """The place that each contestant drew in a loop with `turns: random`."""

    pattern = "@lot of {}"


class ListOfLoop(Key):
    """The list that a loop goes through, as it stood when the loop began."""

    pattern = "@list of {}"


class EntryOf(Key):
    """The entry that a loop through a list has come to."""

    pattern = "@entry of {}"


class HasTaken(Key):
    """Whether a contestant took a step, a case or a group, this time round."""

    pattern = "@has taken {}"


class CanChoose(Key):
    """Whether a step with `if_able` has any option for a contestant who meets its own `when`."""

    pattern = "@can choose {}"


class PlaceInLine(Key):
    """The place that each contestant asked for, in a loop with `turns: any order`."""

    pattern = "{} order"


class Parameter(Key):
    """A value that is given to a procedure. Its `source` is the parameter's name."""

    procedure: str

    def __new__(cls, source: str, procedure: str) -> Self:
        key = str.__new__(cls, f"@{source} of {procedure}")
        key.source, key.procedure = source, procedure
        return key

    def __getnewargs__(self) -> tuple[str, str]:  # type: ignore[override]
        return self.source, self.procedure


class BeforeAction(Key):
    """The moment before one of a step's actions, counted from 0. Its `source` is the step."""

    number: int

    def __new__(cls, source: str, number: int) -> Self:
        key = str.__new__(cls, f"action {number} of {source}")
        key.source, key.number = source, number
        return key

    def __getnewargs__(self) -> tuple[str, int]:  # type: ignore[override]
        return self.source, self.number


class RuleMask(Key):
    """Marks who takes a rule. Whoever leaves the bout is cleared from every such mask."""


class Taking(RuleMask):
    pattern = "@taking {}"


class WaitingFor(RuleMask):
    pattern = "@waiting {}"


class Widened(RuleMask):
    pattern = "@everyone {}"


def source_of_key(name: str) -> str:
    """The name behind a key. Any other name is left as it is."""
    return name.source if isinstance(name, Key) else name


def without_mark(name: str) -> str:
    """For an `Unset`, the column that it marks. Any other name is left as it is."""
    return name.source if isinstance(name, Unset) else name
