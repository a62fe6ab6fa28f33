"""What a decision offers, in words.

take: up to 3 from hand                 choose up to 3 cards from your Hand
choose: {suit: [a, b], face: [1, 6]}    choose a or b as Suit, and 1 or 6 as Face
"""

from typing import assert_never

from tourney import limits
from tourney.model.actions import Decision
from tourney.model.expressions import Const, Expr, Party
from tourney.model.lists import EachEntry
from tourney.model.offers import Entries, Numbers, Offer, Parts, Placing
from tourney.model.tables import YES_NO, Menu
from tourney.model.values import Kind
from tourney.output.handout.expressions.claims import operand
from tourney.output.handout.expressions.english import deed
from tourney.output.handout.expressions.lists import pack_name, run_of
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.viewpoint import YOU, possessive
from tourney.output.words import spaced, titled
from tourney.spelling import series


def offered(decision: Decision, prose: Prose) -> str:
    offer, names = decision.offer, decision.names
    if decision.by_lot:
        drawn = "a contestant" if offer is Party.EVERYONE else _options(offer, names, prose)
        return f"{prose.view.does('draw')} {drawn} by lot"
    verb = "the GM chooses" if decision.by_gm else prose.view.does("choose")
    if _is_yes_or_no(decision):
        if decision.by_gm:
            return f"the GM decides whether to rule “{spaced(names[0])}”"
        act = "" if decision.ask else deed(names[0])
        return f"{verb} whether to {act}" if act else f"{verb} yes or no"
    if isinstance(offer, Placing) and (names[1:] or not offer.items):
        listed = [prose.enclosed(prose.fold(item)) for item in offer.items]
        what = f"one of {series(listed)}" if listed else "one of the dice"
        give = "the GM gives" if decision.by_gm else prose.view.does("give")
        to = series(map(titled, names))
        return f"{give} {what} to {f'each of {to}, using none twice' if names[1:] else to}"
    named = f" as {titled(names[0])}" if isinstance(offer, Placing) else ""
    return f"{verb} {_options(offer, names, prose)}{named}"


def _is_yes_or_no(decision: Decision) -> bool:
    offer = decision.offer
    listed = offer.items if isinstance(offer, Placing) and len(decision.names) == 1 else ()
    answers = {item.value for item in listed if isinstance(item, Const)}
    return decision.type == YES_NO and answers == {True, False}


def _options(offer: Offer, names: tuple[str, ...], prose: Prose) -> str:
    match offer:
        case Menu(shipped=True):
            return f"any card of {pack_name(offer)}"
        case Menu(entries=entries):
            return series((spaced(entry.label) for entry in entries), "or")
        case Numbers(low, high):
            low_end, high_end = (operand(prose.fold(end), prose) for end in (low, high))
            return f"a whole number from {low_end} to {high_end}"
        case Placing(items=items):
            return series((prose.enclosed(prose.fold(item)) for item in items), "or")
        case Party():
            return _contestant(offer, prose)
        case Entries(source=source, sizes=None) if one := _one_of_a_few(offer, prose):
            return one
        case Entries(source=source, sizes=sizes):
            return some_of(prose.fold(source), sizes, prose)
        case Parts(offers=offers, script=True):
            one = _options(offers[0], (), prose)
            times = "twice" if len(offers) == 2 else f"{len(offers)} times"
            again = "" if offer.fits else " and with repeats allowed"
            return f"{times}, in order{again}: each time, {one}"
        case Parts(offers=offers):
            parts = zip(offers, names, strict=True)
            return ", and ".join(f"{_options(o, (), prose)} as {titled(n)}" for o, n in parts)
    assert_never(offer)


def _contestant(crowd: Party, prose: Prose) -> str:
    me = prose.view.me
    if crowd in (Party.FOES, Party.ALLIES) and me != YOU:
        return f"one of {possessive(me)} {crowd}"
    articles = {Party.ALLIES: "an ", Party.OTHERS: "an", Party.EVERYONE: "any "}
    return articles.get(crowd, "a ") + prose.crowd(crowd).one


def _one_of_a_few(offer: Entries, prose: Prose) -> str:
    """`high or low`, for a list that never changes."""
    source = prose.fold(offer.source)
    if not (isinstance(source, Const) and isinstance(source.value, tuple)):
        return ""
    if offer.menu and offer.menu.shipped:
        return ""
    labels = dict.fromkeys(source.value)
    run = run_of(labels, source.type)
    return f"one of {run}" if run else series(map(spaced, labels), "or")


def some_of(source: Expr, sizes: Numbers | None, prose: Prose, how: str = "") -> str:
    """`2 cards from the Pack`. `how` goes before the "from". With no `sizes`, it is just one."""
    noun = prose.noun(source.type)
    one, many = noun.a, f" {noun.many}"
    if source.type.kind is Kind.POOL:
        one, many, where = "one", "", f"of {prose.value(source)}"
    elif isinstance(source, EachEntry):
        where = f"from among {prose.value(source)}"
    else:
        where = f"from {prose.enclosed(source)}"
    if sizes is None:
        return f"{one}{how} {where}"
    low, high = prose.fold(sizes.low), prose.fold(sizes.high)
    match low, high:
        case Const(value=1), Const(value=1):
            return f"{one}{how} {where}"
        case Const(value=0), Const(value=limits.LIST):
            return f"any number{many and ' of'}{many} {where}, or none"
        case Const(value=0), Const(value=1):
            return f"{one} {where}, or none"
        case Const(value=0), Const(value=most):
            return f"up to {most}{many} {where}"
        case Const(value=least), Const(value=most):
            return f"{least if least == most else f'{least} to {most}'}{many}{how} {where}"
        case _ if sizes.low is sizes.high or low.spelling == high.spelling:
            return f"as many{many} as {operand(low, prose)}{many and ','}{how} {where}"
        case Const(value=0), _:
            return f"up to as many{many} as {operand(high, prose)}{many and ','} {where}"
    return f"between {prose.enclosed(low)} and {prose.enclosed(high)}{many} {where}"
