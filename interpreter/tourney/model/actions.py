"""The things that a step can do. Those that change a list are in `list_actions.py`.

Each action declares what it reads and changes, so most code need not know which kinds there are.
`loader/steps/verbs.py` reads actions, `engine/instructions/` compiles them, and
`output/handout/bout/actions.py` puts them into words.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from functools import cached_property
from typing import Literal

from tourney.model.expressions import Expr, Narration, Party, Preference
from tourney.model.offers import Offer, Parts, terms_of
from tourney.model.tables import Type
from tourney.problems import Place
from tourney.syntax.frozen import frozen

RANDOM = "random"
Sharing = Literal["", "bout", "team"]
"""Who shares one value: nobody (""), everyone in the bout, or the members of a team."""
EndingKind = Literal["win", "lose", "out", "leave", "end"]


class Action(ABC):
    """One thing that a step does."""

    @abstractmethod
    def expressions(self) -> list[Expr]:
        """Every expression in it."""

    @abstractmethod
    def gives(self) -> Mapping[str, Type]:
        """The values and counters that it gives a new value, each with that value's type."""

    def adds_to(self) -> tuple[str, ...]:
        """The values and counters that it adds to."""
        return ()

    def if_skipped(self) -> Mapping[str, Expr]:
        """The values that it gives to those who fail the step's `when`."""
        return {}


@frozen(eq=False, kw_only=True)
class RollOrChoice(Action):
    """An action that needs dice or an answer from a player."""

    ask: Narration | None = None
    """What the player is asked, or told that they are rolling for."""
    otherwise: Expr | None = None
    """The value given to those who fail the step's `when`."""

    @abstractmethod
    def terms(self) -> list[Expr]:
        """The expressions that determine its possible results."""

    def expressions(self) -> list[Expr]:
        asked = self.ask.expressions() if self.ask else []
        return [*present(self.otherwise), *self.terms(), *asked]

    def if_skipped(self) -> Mapping[str, Expr]:
        return dict.fromkeys(self.gives(), self.otherwise) if self.otherwise else {}


@frozen(eq=False)
class Roll(RollOrChoice):
    """`roll` or `reroll`."""

    total: Expr
    kept_as: str
    """The name of the result. Empty if the step's decision assigns the dice one by one."""
    advantage: Expr | None = None
    disadvantage: Expr | None = None
    again: str = ""
    """For a reroll, the earlier step whose roll this is."""
    picked: Expr | None = None
    """If only some dice are rerolled: that step's pool, with those picked up."""

    def terms(self) -> list[Expr]:
        return present(self.total, self.advantage, self.disadvantage, self.picked)

    def gives(self) -> Mapping[str, Type]:
        return {self.kept_as: self.total.type} if self.kept_as else {}


@frozen(eq=False)
class Plan:
    """One case of a tactic. With none of `pick`, `prefer` and `mix`, it chooses at random."""

    place: Place
    name: str = ""
    when: Expr | None = None
    pick: Expr | None = None
    """The option. For a decision in `Parts`, a condition that the option meets."""
    prefer: tuple[Preference, ...] = ()
    mix: tuple[tuple[Expr, Expr], ...] = ()
    """Options, each in the form of `pick`, with their weights."""

    def expressions(self) -> list[Expr]:
        mixed = [part for pair in self.mix for part in pair]
        return present(self.when, self.pick, *(wish.of for wish in self.prefer), *mixed)


@frozen(eq=False)
class Decision(RollOrChoice):
    """`choose`, `take` or `assign`, or which dice to throw again."""

    names: tuple[str, ...]
    """The values that it makes: the step's own name, those under `assign`, or its parts'."""
    type: Type
    """That of its first name. `gives` has them all."""
    offer: Offer
    plans: Mapping[str, tuple[Plan, ...]]
    """For every tactic, its cases in order."""
    allow: Expr | None = None
    peek: Expr | None = None
    by_gm: bool = False
    by_lot: bool = False
    """Whether nobody is asked, and an option is picked at random: `draw: foes`."""

    def offered(self) -> list[Expr]:
        """The expressions that settle what may be chosen."""
        return present(self.allow, *terms_of(self.offer))

    @cached_property
    def rereads(self) -> tuple[str, ...]:
        """Those of its own names whose earlier value it reads, as `bid: {choose: bid to 6}` does.

        In `allow` and `prefer`, and in the `pick` of several parts, they stand for the option.
        """
        offers = (term for offer in self.offers for term in terms_of(offer))
        plans = [plan for plans in self.plans.values() for plan in plans]
        exprs = [*offers, *present(*(plan.when for plan in plans))]
        exprs += [weight for plan in plans for _, weight in plan.mix]
        if not isinstance(self.offer, Parts):
            exprs += present(*(plan.pick for plan in plans))
            exprs += [option for plan in plans for option, _ in plan.mix]
        read = {name for expr in exprs for name in expr.names}
        return tuple(name for name in self.names if name in read)

    @property
    def offers(self) -> tuple[Offer, ...]:
        """The offer of each of its parts, or else its one offer."""
        return self.offer.offers if isinstance(self.offer, Parts) else (self.offer,)

    @property
    def names_a_contestant(self) -> bool:
        return any(isinstance(offer, Party) for offer in self.offers)

    def terms(self) -> list[Expr]:
        return present(self.peek, *self.offered())

    def expressions(self) -> list[Expr]:
        plans = dict.fromkeys(plan for plans in self.plans.values() for plan in plans)
        return super().expressions() + [expr for plan in plans for expr in plan.expressions()]

    def gives(self) -> Mapping[str, Type]:
        if isinstance(self.offer, Parts):
            return dict(zip(self.names, self.offer.types, strict=True))
        return dict.fromkeys(self.names, self.type)


@frozen(eq=False)
class SetValue(Action):
    """One line of `set` or `formulas`."""

    name: str
    value: Expr
    formula: bool = False
    """Whether later steps evaluate the expression again, and do not read a stored value."""
    who: Expr | None = None
    """Whose counter it is, if not that of the one who takes the step."""
    shared: Sharing = ""
    """Who shares the value, if it is a list that a shared step made."""

    def expressions(self) -> list[Expr]:
        return present(self.value, self.who)

    def gives(self) -> Mapping[str, Type]:
        return {self.name: self.value.type}


@frozen(eq=False)
class AddToValue(Action):
    """One line of `add`."""

    name: str
    value: Expr
    who: Expr | None = None
    """Who receives it, if not the one who takes the step."""
    shared: Sharing = ""
    """Who shares the value: everyone, if the GM adds to one that the GM made."""

    def expressions(self) -> list[Expr]:
        return present(self.value, self.who)

    def gives(self) -> Mapping[str, Type]:
        return {}

    def adds_to(self) -> tuple[str, ...]:
        return (self.name,)


@frozen(eq=False)
class Swap(Action):
    """`swap`. Each half gives one counter what the other held before."""

    halves: tuple[SetValue, SetValue]
    alone: bool
    """Whether it reaches another's counter or a shared one, so only one may take it at once."""

    def expressions(self) -> list[Expr]:
        return [expr for half in self.halves for expr in half.expressions()]

    def gives(self) -> Mapping[str, Type]:
        return {half.name: half.value.type for half in self.halves}


@frozen(eq=False)
class Saying(Action):
    """`say`."""

    words: Narration

    def expressions(self) -> list[Expr]:
        return self.words.expressions()

    def gives(self) -> Mapping[str, Type]:
        return {}


@frozen(eq=False)
class Marking(Saying):
    """`moment`. Its words are worked out as a sentence's are, but are not the step's `say`."""


def exclamation(words: str) -> str:
    """`lance_broken` gives "Lance broken!"."""
    words = words.replace("_", " ").strip().rstrip(".!")
    return f"{words[:1].upper()}{words[1:]}!"


@frozen()
class Ending(Action):
    """`win`, `lose`, `out`, `leave` or `end`."""

    kind: EndingKind
    detail: str = ""
    """The reason given, or the loop that is left or ended. With no loop, `end` ends the bout."""

    @property
    def skips(self) -> bool:
        """Whether it only skips steps, and does not make anyone win or lose."""
        return self.kind in ("leave", "end")

    def expressions(self) -> list[Expr]:
        return []

    def gives(self) -> Mapping[str, Type]:
        return {}


def present(*exprs: Expr | None) -> list[Expr]:
    return [expr for expr in exprs if expr]
