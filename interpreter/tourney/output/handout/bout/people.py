"""Contestants in words: who is meant, who takes a rule, and in what order."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from tourney.model import expressions as e
from tourney.model.expressions import Expr, Party, Preference
from tourney.model.keys import ActorOf, LotOf, PlaceInLine, TurnOrder
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.values import Kind
from tourney.output.handout.expressions.conditions import narrowing
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.viewpoint import THE_FOE, THEM, YOU, Viewpoint, doing
from tourney.output.words import titled

_EVERYONE = "everyone still in"
_VERBS = {"roll", "reroll", "make", "choose", "give", "draw", "take", "repeat", "win", "lose"}
_VERBS |= {"swap"}
_BY_LOT = "in an order drawn by lot each time"


@contextmanager
def taking(rule: Rule, prose: Prose) -> Iterator[str]:
    """Words the rule as its `who` sees it. Yields who that is, unless the words will show it."""
    called, view = _called(rule, prose)
    with prose.seen_from(view):
        yield called


def _called(rule: Rule, prose: Prose) -> tuple[str, Viewpoint]:
    view = prose.view
    if not rule.calling:
        if not (isinstance(rule, Step) and rule.everyone):
            return "", view
        return _EVERYONE, view.calling("that contestant", view.actor)
    who = prose.fold(rule.calling.who)
    actor = prose.enclosed(rule.calling.actor)
    if isinstance(who, e.Who) and who.party in e.CROWDS:
        crowd = prose.crowd(who.party)
        if who.party is Party.EVERYONE and view.me == YOU and not reads_actor([rule]):
            return _EVERYONE, view.calling(crowd.that, actor)
        whose = "" if view.me == YOU or who.party is Party.EVERYONE else f", as seen by {view.me},"
        you_too = ", you included," if who.party is Party.EVERYONE else whose
        return f"each {crowd.one}{you_too}", view.calling(crowd.that, actor)
    called = prose.enclosed(who)
    if isinstance(who, e.NamedSeat):
        return "", Viewpoint(called, actor, view.noun)
    inside = view.calling(called, actor)
    if inside.me == THEM and rule.calling.same_for_all and not reads_actor([rule]):
        inside = inside._replace(needs_you=False)
    return "" if called in (YOU, THEM, THE_FOE) else called, inside


def reads_actor(rules: Iterable[Rule], outside: bool = False) -> bool:
    """With `outside`, only the actor of a `who` that is not among these rules counts."""
    every = list(walk(rules))
    own = {rule.name for rule in every} if outside else set()
    parts = (part for rule in every for expr in rule.expressions() for part in expr.walk())
    keys = (part.name for part in parts if isinstance(part, e.Read))
    return any(isinstance(key, ActorOf) and key.source not in own for key in keys)


def introduced(called: str, text: str) -> str:
    """A rule's text, opening with who takes it."""
    if not called:
        return text
    they, _, rest = text.partition(" ")
    verb, space, rest = rest.partition(" ")
    if they == "they" and verb in _VERBS:
        return f"{doing(called, verb)}{space}{rest}"
    return f"for {called.rstrip(',')}: {text}"


def whose_crowds(expressions: Iterable[Expr], prose: Prose) -> str:
    """A note for a rule that another takes, if "the foes" could be taken for the reader's."""
    parts = (part for expr in expressions for part in expr.walk())
    crowds = {part.crowd for part in parts if isinstance(part, e.Across)}
    words = sorted(f"“{prose.crowd(c).one}”" for c in crowds - {Party.EVERYONE, Party.TEAM})
    if prose.view.me == YOU or not words:
        return ""
    return f" Here {' or '.join(words)} is as seen by {prose.view.me}."


def turn_order(group: Group, prose: Prose) -> str:
    """To follow "one at a time"."""
    tests = list(group.turns or ())
    # An order that leaves nobody level is the last that matters.
    last = next((n for n, test in enumerate(tests) if _whole_order(test, prose)), len(tests))
    settled = _whole_order(tests[last], prose) if tests[last:] else "in seat order"
    if not last:
        return settled
    settled = "by lot" if settled == _BY_LOT else settled
    return f"starting with {_who_is_first(tuple(tests[:last]), prose)}, and {settled} if level"


def _whole_order(test: Preference, prose: Prose) -> str:
    match test.of:
        case e.Read(name=LotOf()):
            return _BY_LOT
        case e.Read(name=PlaceInLine()):
            return "in any order that the players like"
        case e.Read(name=e.SEAT, who=None):
            return "in seat order" if test.lowest else "in reverse seat order"
        case e.Read(name=TurnOrder(source=earlier)):
            way = "the same order as" if test.lowest else "the opposite order to that"
            return f"in {way} in {titled(earlier)}"
        case e.Apply(function="seats after", arguments=(_, first)):
            start = f"round the table, starting with {prose.value(prose.fold(first))}"
            may_be_nobody = isinstance(first, e.Read) and not isinstance(first.name, ActorOf)
            return f"{start} or, if there is none, the first seat" if may_be_nobody else start
    return ""


def _who_is_first(tests: tuple[Preference, ...], prose: Prose) -> str:
    with prose.seen_from(Viewpoint()):
        first, rest = prose.fold(tests[0].of), tests[1:]
        if first.type.kind is not Kind.YES_NO:
            return prose.ranking(tests)
        anyone = prose.crowd(Party.EVERYONE)
        with prose.seen_from(Viewpoint(anyone.that)):
            those = (
                f"any {anyone.one} {narrowing(first, prose, anyone, False, not tests[0].lowest)}"
            )
        return f"{those}, with ties broken by {prose.ranking(rest)}" if rest else those
