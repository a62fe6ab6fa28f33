"""The steps of a bout. A step is a condition and a list of actions, which are taken in order.

    strike:                       Step("strike", when=…, actions=(
      when: mounted
      roll: d20 + 2                   Roll(…, kept_as="strike"),
      add: {points: strike}           AddToValue("points", …),
      say: $name strikes              Saying(…)))

The kinds of action are in `actions.py`. `Cases` is here, since it holds steps of its own.
"""

from collections.abc import Iterable, Iterator, Mapping
from functools import cached_property
from typing import TypeVar

from tourney.model.actions import (
    Action,
    AddToValue,
    Decision,
    Ending,
    Roll,
    Saying,
    SetValue,
    Sharing,
    Swap,
    present,
)
from tourney.model.expressions import Expr, Narration, Preference
from tourney.model.tables import Type
from tourney.problems import Place
from tourney.syntax.frozen import frozen

THE_END = "the bout"
"""In place of a step's name, for a secret that lasts until the bout is over."""


AnAction = TypeVar("AnAction", bound=Action)


@frozen(eq=False)
class Cases(Action):
    """`first`. Each case is a step, which declares its own expressions and values."""

    cases: tuple["Step", ...]

    def expressions(self) -> list[Expr]:
        return []

    def gives(self) -> Mapping[str, Type]:
        return {}


@frozen(eq=False)
class Calling:
    """A rule's `who`: those who come to the rule call on others to take it in their place."""

    who: Expr
    """One contestant, or a crowd, as the caller sees them."""
    actor: Expr
    """Whom `actor` means inside the rule, as the caller sees them."""
    same_for_all: bool = False
    """Whether every caller names the same ones, who then take the rule once."""


@frozen()
class ProcedureCall:
    """Marks a group as one use of a procedure. Each use has its own copy of the steps."""

    name: str
    parameters: tuple[str, ...]
    number: int
    """Which use in the file it is, from 1. It tells apart the dice of the copies."""


@frozen(eq=False)
class Through:
    """The list that a loop goes through."""

    source: Expr
    entry: Expr
    """The entry for the current turn."""
    same_for_all: bool


@frozen(eq=False)
class Step:
    """A step, or a case under a step's `first`."""

    name: str
    place: Place
    when: Expr | None = None
    actions: tuple[Action, ...] = ()
    secret_until: str = ""
    shared: Sharing = ""
    everyone: bool = False
    """Whether everyone still in the bout takes it, even those who are not in its group."""
    stacks: bool = False
    """Whether the GM has said that it adds on top of steps with an easier `when`."""
    quiet: bool = False
    hushed: bool = False
    """Whether it has `moment: no`, so that neither it nor its cases are picked as moments."""
    about: str = ""
    explain: str = ""
    """The GM's own words for the handout, with their figures filled in."""
    calling: Calling | None = None
    implied: bool = False
    """Whether the loader made it: for a procedure's parameters, a loop's entry or a turn order."""
    by_gm: bool = False
    """Whether it has `who: gm`. It is then `shared`, and all that it does is done once."""
    if_able: bool = False
    """Whether those with no option skip it. Its `when` then ends by reading `CanChoose`."""

    def expressions(self) -> list[Expr]:
        """Every expression in the step and in the tactics for it, but not in its cases."""
        found = present(self.calling.who if self.calling else None, self.when)
        for action in self.actions:
            found += action.expressions()
        return found

    def makes(self) -> list[str]:
        """The names that the step gives a new value, not counting its cases."""
        return [name for action in self.actions for name in action.gives()]

    def changes(self) -> list[str]:
        """The names that it gives a new value or adds to."""
        return self.makes() + [name for action in self.actions for name in action.adds_to()]

    def if_skipped(self) -> dict[str, Expr]:
        """The values that it gives to those who fail its `when`."""
        return {name: value for a in self.actions for name, value in a.if_skipped().items()}

    def every(self, kind: type[AnAction]) -> tuple[AnAction, ...]:
        """Its actions of one kind."""
        return tuple(action for action in self.actions if isinstance(action, kind))

    def find(self, kind: type[AnAction]) -> AnAction | None:
        """Its first action of one kind."""
        return next(iter(self.every(kind)), None)

    # The rest are shorthands for the kinds that are asked for most. A new kind needs none.

    @cached_property
    def roll(self) -> Roll | None:
        return self.find(Roll)

    @cached_property
    def decision(self) -> Decision | None:
        return self.find(Decision)

    @cached_property
    def sets(self) -> tuple[SetValue, ...]:
        return *self.every(SetValue), *(half for swap in self.every(Swap) for half in swap.halves)

    @cached_property
    def adds(self) -> tuple[AddToValue, ...]:
        return self.every(AddToValue)

    @cached_property
    def cases(self) -> tuple["Step", ...]:
        return tuple(case for action in self.every(Cases) for case in action.cases)

    @cached_property
    def say(self) -> Narration | None:
        return next((each.words for each in self.actions if type(each) is Saying), None)

    @cached_property
    def ending(self) -> Ending | None:
        return self.find(Ending)

    @property
    def settles_the_bout(self) -> bool:
        """Whether it ends the bout for somebody, and not just a loop."""
        return bool(self.ending and not (self.ending.skips and self.ending.detail))

    @property
    def rolls_a_value(self) -> bool:
        """Whether it has a roll whose result is kept, and not assigned die by die."""
        return bool(self.roll and self.roll.kept_as)

    @property
    def rolled(self) -> str:
        """The name that its roll goes by: for a reroll, that of the earlier step."""
        return self.roll.again if self.roll and self.roll.again else self.name


@frozen(eq=False)
class Group:
    """Steps under one `when`, once, repeated, or taken by each contestant in turn."""

    name: str
    place: Place
    steps: tuple["Step | Group", ...]
    when: Expr | None = None
    repeats: bool = False
    times: Expr | None = None
    until: Expr | None = None
    turns: tuple[Preference, ...] | None = None
    """The turn order; seat order breaks ties."""
    quiet: bool = False
    about: str = ""
    explain: str = ""
    """The GM's own words for the handout, with their figures filled in."""
    calling: Calling | None = None
    through: Through | None = None
    procedure: ProcedureCall | None = None
    of_case: bool = False
    """Whether these are the `steps` of the case with this name, in the step before."""

    @property
    def loops(self) -> bool:
        return self.repeats or self.turns is not None

    def exits(self) -> list[Step]:
        """The steps inside whose endings take a contestant out of this group."""
        inner = {rule.name for rule in walk(self.steps)}
        steps = (step for step in walk(self.steps) if isinstance(step, Step))
        return [
            s for s in steps if s.ending and (not s.ending.skips or s.ending.detail not in inner)
        ]

    def expressions(self) -> list[Expr]:
        order = [preference.of for preference in self.turns or ()]
        who = self.calling.who if self.calling else None
        listed = self.through.source if self.through else None
        return present(who, self.when, self.times, listed, *order, self.until)


Rule = Step | Group


def walk(rules: Iterable[Rule]) -> Iterator[Rule]:
    """Every step, group and case, in the order written."""
    for rule in rules:
        yield rule
        yield from walk(rule.steps if isinstance(rule, Group) else rule.cases)


def taken_by_some(rules: Iterable[Rule]) -> set[Rule]:
    """The rules that not everyone need take: cases, and all under a `when`, `who` or `turns`."""
    marked: list[Rule] = []
    for rule in walk(rules):
        if rule.when or rule.calling or (isinstance(rule, Group) and rule.turns is not None):
            marked.append(rule)
        elif isinstance(rule, Step):
            marked += rule.cases
    return set(walk(marked))


def taken_by_others(rules: Iterable[Rule]) -> set[Rule]:
    """The rules that are taken out of turn, by a `who` or an `everyone` on or above them."""
    marked = (r for r in walk(rules) if r.calling or (isinstance(r, Step) and r.everyone))
    return set(walk(marked))
