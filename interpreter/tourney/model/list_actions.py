"""The actions that change a list: `draw`, `add`, and the second half of `take`.

`lead: {take: hand}` is a `Decision` among the entries of `hand`, and then a `TakeOut`.
"""

from collections.abc import Mapping

from tourney.model.actions import Action, RollOrChoice, Sharing, present
from tourney.model.expressions import Expr
from tourney.model.tables import Menu, Type
from tourney.syntax.frozen import frozen


@frozen()
class Holder:
    """The counter or value that a list is kept in."""

    name: str
    who: Expr | None = None
    """Whose it is, if not that of the one who takes the step."""
    shared: Sharing = ""


@frozen(eq=False)
class Draw(RollOrChoice):
    """`draw`: entries picked at random. Those who draw at once do so in seat order."""

    kept_as: str
    source: Expr
    count: Expr | None
    """If None, one is drawn, and the result is that entry and not a list."""
    holder: Holder | None
    """The list that they leave. A menu has none, and is whole for every draw."""
    menu: Menu | None = None
    """The menu of the entries, if they have one."""

    @property
    def type(self) -> Type:
        return self.source.type if self.count else self.source.type.entry

    def terms(self) -> list[Expr]:
        return present(self.source, self.count, self.holder.who if self.holder else None)

    def gives(self) -> Mapping[str, Type]:
        return {self.kept_as: self.type}

    def adds_to(self) -> tuple[str, ...]:
        return (self.holder.name,) if self.holder else ()


@frozen(eq=False)
class ListChange(Action):
    holder: Holder
    entries: Expr

    def expressions(self) -> list[Expr]:
        return present(self.entries, self.holder.who)

    def gives(self) -> Mapping[str, Type]:
        return {}

    def adds_to(self) -> tuple[str, ...]:
        return (self.holder.name,)


@frozen(eq=False)
class AddToList(ListChange):
    """One line of `add`, for a list."""

    takes_away: bool = False
    """Whether it has a minus sign. Entries that the list lacks are then ignored."""
    once: Sharing = ""
    """If the entries are shared, the group that adds them once. See `sharing.py`."""
    moves: bool = False
    """Whether another line takes away what this one adds, or adds what it takes away."""


class TakeOut(ListChange):
    """Removes the entries that were chosen. It is a fault if two take the last one at once."""
