"""Orders: choices that are given in advance, and taken in turn.

`charge x2, then guard` is read as the orders ("charge", "charge", "guard"). Each is used up by the
next decision that it fits.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from tourney import limits
from tourney.model.actions import Decision
from tourney.model.dice import as_dice
from tourney.model.offers import Entries, Placing
from tourney.model.steps import Step
from tourney.model.tables import Menu
from tourney.model.typed_choices import Unreadable, is_several, menu_of, read_way, vocabularies_of
from tourney.model.values import Kind, as_number, show
from tourney.problems import Place, error
from tourney.spelling import fold, series, suggest

ORDERS = "orders"
"""The roster column, unless a rule file has one of its own by that name."""
TARGET = "@"
"""Marks an order that names a contestant."""
_BETWEEN = r"(?i)[,;\n→>]|(?<!\S)(?:then|/|\d+[.)])(?= +\S)"


def read_orders(text: str, decisions: Sequence[Decision], place: Place) -> tuple[str, ...]:
    """Raises a TourneyError for an order that none of the decisions could take."""
    listed: list[str] = []
    for item in re.split(_BETWEEN, text):
        if found := re.fullmatch(
            r"(?i)(?:(?:and|then) )*(.+?)(?: ?[x×*] ?(\d{1,4}))?", item.strip(" .\"'“”")
        ):
            whole = any(is_for(found[0], decision) for decision in decisions)
            listed += [found[0]] if whole else [found[1]] * int(found[2] or 1)
    if len(listed) > limits.ORDERS:
        raise error("limit", f"orders are limited to {limits.ORDERS:,} at a time", place)
    return tuple(_order(item, decisions, place) for item in listed)


def told(orders: Iterable[str]) -> str:
    return ", ".join(order.removeprefix(TARGET).replace("_", " ") for order in orders)


def targets(order: str, name: str) -> bool:
    """Whether the order names this contestant, in full or by the start of a word of the name."""
    return order.startswith(TARGET) and f"_{fold(order.removeprefix(TARGET))}" in f"_{fold(name)}"


def _order(item: str, decisions: Sequence[Decision], place: Place) -> str:
    if any(is_for(item, decision) for decision in decisions):
        return show(number) if (number := as_number(item)) is not None else item
    kinds, offers = {d.type.kind for d in decisions}, [decision.offer for decision in decisions]
    if Kind.YES_NO in kinds and (answer := {"y": True, "n": False}.get(fold(item))) is not None:
        return show(answer)
    menus = [offer.entries for offer in offers if isinstance(offer, Menu)]
    if len(menus) == 1 and item in map(str, range(1, len(menus[0]) + 1)):
        return menus[0][int(item) - 1].label
    if any(decision.names_a_contestant for decision in decisions):
        return TARGET + item
    return _completed(item, decisions, place)


def _completed(item: str, decisions: Sequence[Decision], place: Place) -> str:
    """The one choice or tactic whose name begins with `item`."""
    known = list(dict.fromkeys(word for decision in decisions for word in _words(decision)))
    if any(decision.type.kind is Kind.YES_NO for decision in decisions):
        known += ["yes", "no"]
    begun = [word for word in known if fold(word).startswith(fold(item))]
    if len(begun) == 1:
        return begun[0]
    hint = f"it could be {series(begun, 'or')}" if begun else suggest(item, known)
    message = f"the order '{item}' is no choice or tactic of these rules"
    raise error("bad-value", message, place, hint or "put a comma between one order and the next")


def is_for(order: str, decision: Decision) -> bool:
    """Whether the order fits this decision, even if that option is not allowed at the moment."""
    if fold(order) in map(fold, _words(decision)) or ranks(order, decision):
        return True
    if is_several(decision):
        return _is_several_for(order, decision)
    words, count = order.split(), len(decision.names)
    match decision.type.kind:
        case Kind.CONTESTANT:
            return order.startswith(TARGET)
        case Kind.NUMBER | Kind.DICE:
            figures = (as_number(word) is not None or as_dice(word, Place("")) for word in words)
            return len(words) == count and all(figures)
        case Kind.YES_NO:
            return len(words) == count and all(fold(word) in ("yes", "no") for word in words)
    label = "|".join(re.escape(fold(label)) for label in decision.type.labels)
    return bool(re.fullmatch("_".join([f"(?:{label})"] * count), fold(order)))


def _is_several_for(order: str, decision: Decision) -> bool:
    """Who will be there to choose is not known yet, so a contestant's part takes any name."""
    if decision.names_a_contestant:
        return order.startswith(TARGET)
    try:
        read_way(order, vocabularies_of(decision))
    except Unreadable:
        return False
    return True


def as_order(choice: str, step: Step) -> str:
    """The order that would make the same choice again, whatever dice it has to place."""
    assert step.decision is not None
    if step.decision.names_a_contestant:
        return TARGET + choice
    if not step.roll or is_several(step.decision):
        return choice
    faces = dict(zip(step.decision.names, map(int, choice.split()), strict=True))
    return " ".join(sorted(faces, key=lambda name: -faces[name]))


def ranks(order: str, decision: Decision) -> tuple[int, ...]:
    """For an order that lists where rolled dice go, highest first: which die each name gets."""
    offer, text = decision.offer, f"_{fold(order)}_"
    if not isinstance(offer, Placing) or offer.items:
        return ()
    names = sorted(decision.names, key=lambda name: text.find(f"_{fold(name)}_"))
    return tuple(map(names.index, decision.names)) if fold(" ".join(names)) == fold(order) else ()


def _words(decision: Decision) -> Iterator[str]:
    if menu := menu_of(decision.offer):
        for entry in menu.entries:
            yield from (entry.label, *entry.also)
    elif isinstance(decision.offer, Entries) and decision.type.kind is Kind.LABEL:
        yield from decision.type.labels
    yield from decision.plans
