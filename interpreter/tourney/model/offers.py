"""What a decision offers.

choose: stances                      Menu
choose: 1 to 6                       Numbers
choose: foes                         Party
assign: [aim, force]                 Placing
take: 2 from hand                    Entries
choose: {bid: 1 to 5, suit: suits}   Parts
"""

from tourney.model.expressions import Expr, Party
from tourney.model.tables import Menu, Type
from tourney.syntax.frozen import frozen


@frozen()
class Numbers:
    low: Expr
    high: Expr


@frozen()
class Placing:
    """An offer to assign one item to each of a decision's names.

    With no `items`, the step's dice are assigned.
    """

    count: int
    items: tuple[Expr, ...] = ()


@frozen()
class Entries:
    """An offer of what a list holds, or of the dice in a pool."""

    source: Expr
    sizes: Numbers | None = None
    """How many are chosen, as a list. If None, the choice is a single entry."""
    menu: Menu | None = None
    """The menu of the entries, if they have one."""


@frozen()
class Parts:
    """Several choices in one question: an offer and a type for each of the decision's names."""

    offers: tuple["Offer", ...]
    types: tuple[Type, ...]
    script: bool = False
    """Whether the parts are the same choice made several times over, in order."""
    fits: tuple[Expr, ...] = ()
    """Conditions that each list holds all that is taken from it."""


Offer = Menu | Numbers | Party | Placing | Entries | Parts


def terms_of(offer: Offer) -> list[Expr]:
    """The expressions that settle what is offered."""
    match offer:
        case Numbers(low, high):
            return [low, high]
        case Placing(_, items):
            return list(items)
        case Entries(source, sizes):
            return [source, *(terms_of(sizes) if sizes else ())]
        case Parts(offers):
            return [*(term for each in offers for term in terms_of(each)), *offer.fits]
    return []
