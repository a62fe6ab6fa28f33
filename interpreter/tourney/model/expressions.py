"""Expressions whose every name is resolved and every type known.

`d20 + foe.cover` becomes:

    Arithmetic(operators=("+",), operands=(
        Thrown(count=Const(1), sides=Const(20)),
        Read("cover", who=Who(Party.FOE))))

Every node also has a `type`, and a `span` that locates it in the rule file.
"""

from collections.abc import Callable
from dataclasses import field, fields, replace
from enum import StrEnum
from functools import cached_property, lru_cache
from typing import Any, Literal

from tourney.model.dice import Term
from tourney.model.keys import BuiltIn, IsGiven, NaturalOf, OwnCount, PoolOf
from tourney.model.tables import NUMBER, Table, Type
from tourney.model.values import Value
from tourney.syntax.expression.ast import Span
from tourney.syntax.frozen import frozen

# Column keys for the built-in names. They cannot clash with a name that a file declares.
NAME = BuiltIn("name")
PLAYER = BuiltIn("player")
TEAM = BuiltIn("team")
TACTIC = BuiltIn("tactic")
IS_PLAYER = BuiltIn("is_player")
SEAT = BuiltIn("seat")
PEEKING = BuiltIn("peeking")
PLACE = BuiltIn("place")
VICTOR = BuiltIn("victor")
DREW = BuiltIn("drew")
RANK = BuiltIn("rank")
CHAMPION = BuiltIn("champion")


@frozen(eq=False)
class Expr:
    type: Type
    span: Span

    def parts(self) -> tuple["Expr", ...]:
        """The expressions directly inside this one."""
        return self._parts

    @cached_property
    def _parts(self) -> tuple["Expr", ...]:
        values = (getattr(self, each.name) for each in fields(self)[2:])
        flat = (
            part for value in values for part in (value if isinstance(value, tuple) else [value])
        )
        return tuple(part for part in flat if isinstance(part, Expr))

    @cached_property
    def effort(self) -> int:
        """A rough count of the operations needed to evaluate it. A part used twice counts twice."""
        times = 20 if isinstance(self, Across | Iteration) else 1
        inner = (each for part in self.parts() for each in part.walk())
        if isinstance(self, Iteration) and not any(isinstance(each, Iteration) for each in inner):
            # One list is gone through all at once. Only lists inside lists multiply.
            times = 2
        return 1 + times * sum(part.effort for part in self.parts())

    @cached_property
    def spelling(self) -> str:
        """A text form of the expression, to sort by. It is the same in every process."""
        own = (getattr(self, each.name) for each in fields(self)[2:])
        plain = (str(value) for value in own if isinstance(value, str | int | float))
        parts = (part.spelling for part in self.parts())
        return f"{type(self).__name__}({self.span.text} {' '.join([*plain, *parts])})"

    def with_parts(self, change: Callable[["Expr"], "Expr"]) -> "Expr":
        """A copy in which each expression directly inside has been put through `change`."""

        def changed(value: Any) -> Any:
            if isinstance(value, tuple):
                return tuple(map(changed, value))
            return change(value) if isinstance(value, Expr) else value

        return replace(self, **{f.name: changed(getattr(self, f.name)) for f in fields(self)[2:]})

    def walk(self) -> tuple["Expr", ...]:
        """This expression and every one inside it, each before its own parts."""
        return self._whole

    @property
    def names(self) -> list[str]:
        """The values, options and tables that it uses."""
        found = []
        for part in self.walk():
            match part:
                case Lookup(table=Table(name=name)) | Read(name=name) | Named(name=name):
                    found.append(name)
                case Const(option=name) if name:
                    found.append(name)
        return found

    @cached_property
    def _whole(self) -> tuple["Expr", ...]:
        return self, *(inner for part in self.parts() for inner in part._whole)


@frozen(eq=False)
class Const(Expr):
    value: Value
    option: str = ""
    """The option that it stands for, if any."""


class NamedSeat(Const):
    """Whoever sits in a seat that the file has named. Its value counts the seats from 0."""


@frozen(eq=False)
class Read(Expr):
    """An attribute, counter or value: the contestant's own, or that of `who`."""

    name: str
    who: Expr | None = None
    before: str = ""
    """A step that changes it, or a `BeforeAction`. It is then read as it stood before that."""

    @property
    def column(self) -> str:
        return f"{self.name} before {self.before}" if self.before else self.name


class Party(StrEnum):
    ME = "me"
    FOE = "foe"
    FOES = "foes"
    ALLIES = "allies"
    OTHERS = "others"
    EVERYONE = "everyone"
    TEAM = "team"


CROWDS = (Party.FOES, Party.ALLIES, Party.OTHERS, Party.EVERYONE, Party.TEAM)


@frozen(eq=False)
class Who(Expr):
    """A contestant. A crowd stands for each of its members in turn, inside an `Across`."""

    party: Party


@frozen(eq=False)
class Apply(Expr):
    """A function, or an operator with one operand."""

    function: str
    arguments: tuple[Expr, ...]


@frozen(eq=False)
class Run(Expr):
    operators: tuple[str, ...]
    operands: tuple[Expr, ...]


class Arithmetic(Run):
    """`a + b - c`, or `a * b / c`."""


class Comparison(Run):
    """`a < b <= c`."""


class Logic(Run):
    """`a and b`, or `a or b`; it stops as soon as the answer is known."""


@frozen(eq=False)
class Conditional(Expr):
    condition: Expr
    then: Expr
    otherwise: Expr


@frozen(eq=False)
class Lookup(Expr):
    table: Table
    keys: tuple[Expr, ...]


NEIGHBOURS = ("next", "previous")
SINGLING_OUT = ("with_highest", "with_lowest")
EXTREMES = ("min", "max", *SINGLING_OUT)
"""The aggregates that have no answer when there is nothing to look at."""


@frozen(eq=False)
class Across(Expr):
    """`sum(foes.x where …)`: one figure or contestant from those who are still in the bout.

    `function` is sum, min, max, any, all, with_highest or with_lowest. It can also be one of
    `NEIGHBOURS`, and `value` is then the contestant whose neighbour is meant.
    """

    function: str
    crowd: Party
    value: Expr
    where: Expr | None


class OtherTeam(Across):
    """Where two teams meet: a member of the other one, through whom its shared values are read."""


class InCrowd(Across):
    """`holder in team`. Its `value` compares each of the crowd with that contestant."""


@frozen(eq=False)
class Named(Expr):
    """A use of a formula, with its expression inlined. With `who`, it reads their values."""

    name: str
    value: Expr
    who: Expr | None = None


@frozen()
class Arguments:
    """What a formula was given, for the handout. They are inlined, so they are not `parts`."""

    values: tuple[Expr, ...] = field(compare=False)


@frozen(eq=False, kw_only=True)
class NamedWith(Named):
    """A use of a formula that has parameters: `bonus(might)`."""

    arguments: Arguments


@frozen(eq=False)
class Indirect(Expr):
    """The value that a label names. `values` has an expression for each possible label."""

    label: Expr
    values: tuple[Expr, ...]


@frozen(eq=False, kw_only=True)
class Iteration(Expr):
    """Goes through the dice of a pool or the entries of a list."""

    variable: str = ""
    """Links it to the `Element`s inside it, since one iteration can lie inside another."""


@frozen(eq=False)
class Element(Expr):
    """Inside the `Iteration` with this `variable`, each die or entry in turn."""

    variable: str = ""


class Die(Element):
    """Inside an `EachDie`, the face of each die in turn."""


@frozen(eq=False)
class EachDie(Iteration):
    """How many dice of a pool meet a condition; or the pool, with those dice picked up."""

    function: Literal["count", "pick up"]
    pool: Expr
    condition: Expr
    most: Expr | None = None
    """The most dice to pick up. The lowest are picked up first."""


@frozen(eq=False)
class Modifier(Expr):
    """The `kh1` of `2d20kh1`. Its value is that of its number."""

    name: str
    number: Expr
    test: str = "=="


@frozen(eq=False)
class Thrown(Expr):
    """Dice in a `roll`. The step throws them first; the expression only reads the result."""

    count: Expr
    sides: Expr
    modifiers: tuple[Modifier, ...] = ()
    success: str = ""
    """A comparison: the result is then how many dice pass it against `target`."""
    target: Expr | None = None
    fate: bool = False
    """Whether the faces start at −1, and not at 1."""
    stored: bool = False
    """Whether `count` and `sides` come from dice kept as a value, which may be mixed."""
    site: str = ""
    """Distinguishes dice that share a span, as when a roll reads one formula twice."""

    @property
    def column(self) -> str:
        return f"@dice {self.site}{self.span.start} {self.span.end}"

    @classmethod
    def of(cls, term: Term, span: Span) -> "Thrown":
        def fixed(number: int | None) -> Expr:
            return Const(NUMBER, span, number or 0)

        modifiers = (
            Modifier(NUMBER, span, m.name, fixed(m.number), m.test) for m in term.modifiers
        )
        return cls(
            NUMBER, span, fixed(term.count), fixed(term.sides), tuple(modifiers), fate=term.fate
        )


@frozen()
class Narration:
    parts: tuple[str | Expr, ...]
    span: Span

    def expressions(self) -> list[Expr]:
        return [part for part in self.parts if isinstance(part, Expr)]


@frozen()
class Preference:
    """`highest points`, `lowest time`."""

    of: Expr
    lowest: bool = False
    once: bool = False
    """Whether it is one value for a whole team, and so is not added up over the members."""


@lru_cache(maxsize=4096)
def natural(roll: str) -> str:
    """The name under which a roll's bare dice are kept."""
    return NaturalOf(roll)


def given(column: str) -> str:
    """The key of the column that says whether an optional roster column has a value."""
    return IsGiven(column)


@lru_cache(maxsize=4096)
def pool_of(roll: str) -> str:
    """The name under which the dice that a roll left on the table are kept."""
    return PoolOf(roll)


@lru_cache(maxsize=4096)
def own_count(loop: str) -> str:
    """The key of the column that counts each contestant's turns of a loop."""
    return OwnCount(loop)


def overruled(formula: str) -> tuple[str, str]:
    """Two column keys: for the GM's value for a formula, and for who has been given one."""
    return f"@ruled value of {formula}", f"@ruled on {formula}"
