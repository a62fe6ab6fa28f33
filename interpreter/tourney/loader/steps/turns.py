"""Who takes a rule, and in what order: `who` and `turns`."""

import re
from collections.abc import Iterable
from dataclasses import replace

from tourney.loader.blocks import Block
from tourney.loader.expressions import names, people
from tourney.loader.expressions.binder import Binder
from tourney.loader.expressions.phrases import preference
from tourney.loader.expressions.scope import Opposition, Scope
from tourney.loader.expressions.type_rules import require
from tourney.model.actions import Decision, Plan
from tourney.model.expressions import (
    CROWDS,
    SEAT,
    Across,
    Apply,
    Comparison,
    Const,
    Expr,
    Narration,
    Party,
    Preference,
    Read,
    Who,
)
from tourney.model.keys import ActorOf, LotOf, PlaceInLine, TurnOrder
from tourney.model.offers import Numbers
from tourney.model.steps import Calling, Group, Step
from tourney.model.tables import CONTESTANT, NUMBER, YES_NO
from tourney.model.values import Kind
from tourney.problems import error
from tourney.spelling import fold, suggest
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import Scalar

_FROM = re.compile(r"(?i)\s*(?:starting |seat order )?from\s+(?=\w)")
LIKE_EARLIER = re.compile(r"(?i)\s*(?:the )?(reverse of|same as)\s+(.+?)\s*")


def is_for_the_gm(block: Block, scope: Scope) -> bool:
    return fold(block.text("who")) in ("gm", "the_gm") and not scope.find(block.text("who"))


def read_who(block: Block, scope: Scope) -> Calling:
    text = block.need("who", "foe")
    block.one_of("who", "everyone")
    span = Span.of(text)
    if scope.company is Opposition.ALONE:
        hint = "only the steps under 'bout' and 'afterwards' can be taken by another"
        raise error("no-foe", "there is nobody else outside a bout's steps", text.place, hint)
    node, binder = parse(span), Binder(scope)
    crowd = names.party(node, scope, whole=True)
    if crowd and crowd in CROWDS:
        binder = binder.among(crowd)
    who = binder.bind(node, CONTESTANT)
    if who.type.kind is not Kind.CONTESTANT:
        hint = "write foe, others, next or the like; a condition goes under 'when'"
        raise error("wrong-type", f"'{span.text}' names no contestant", text.place, hint)
    in_a_turn = scope.called and not set(scope.loops).isdisjoint(scope.in_turns)
    actor = scope.actor if in_a_turn and scope.actor else Who(CONTESTANT, span, Party.ME)
    return Calling(who, actor, people.is_same_for_team(who, scope))


def called_on(block: Block, scope: Scope) -> Scope:
    """The scope inside a rule with `who`."""
    if is_for_the_gm(block, scope):
        return replace(scope, by_gm=True)
    actor = Read(CONTESTANT, Span.of(block.key), ActorOf(block.name))
    is_in_a_turn = not set(scope.loops).isdisjoint(scope.in_turns)
    several = not is_in_a_turn and block.text("who") not in CROWDS
    is_one = scope.one_at_a_time and block.text("who") not in CROWDS
    scope = replace(scope, one_at_a_time=is_one, several_actors=several)
    return replace(scope, actor=actor, called=True, by_gm=False)


def in_a_turn(block: Block, scope: Scope) -> Scope:
    """The scope inside `turns`. Those who were called on to take turns keep their actor."""
    me = Who(CONTESTANT, Span.of(block.key), Party.ME)
    actor = scope.actor if scope.called else me
    scope = replace(scope, one_at_a_time=True, several_actors=False)
    return replace(scope, actor=actor, called=False, by_gm=False)


def read_turns(block: Block, scope: Scope) -> tuple[Preference, ...]:
    earlier = [*scope.in_turns]
    scope.in_turns.append(block.name)
    order = [item for item in block.items("turns") if fold(item.text) != "seat_order"]
    tests = tuple(_test(item, block.name, scope, earlier) for item in order)
    if tests and PlaceInLine(block.name) in tests[-1].of.names:
        # With the later seat first, one who asks for another's place gets it, from either side.
        return *tests, Preference(Read(NUMBER, tests[-1].of.span, SEAT))
    return tests


def _test(item: Scalar, loop: str, scope: Scope, earlier: list[str]) -> Preference:
    span = Span.of(item)
    if fold(item.text) in ("random", "at_random", "random_order") and not scope.find(item.text):
        return Preference(Read(NUMBER, span, LotOf(loop)), lowest=True)
    if fold(item.text) in ("any_order", "in_any_order") and not scope.find(item.text):
        return Preference(Read(NUMBER, span, PlaceInLine(loop)), lowest=True)
    if fold(item.text) in ("reverse_seat_order", "reverse_of_seat_order"):
        return Preference(Read(NUMBER, span, SEAT))
    if like := LIKE_EARLIER.fullmatch(item.text):
        if like[2] not in (*earlier, *scope.findings.doubtful):
            message = f"no earlier step called '{like[2]}' has 'turns'"
            hint = suggest(like[2], earlier) or "for the seats backwards, write reverse seat order"
            raise error("unknown-name", message, item.place_of(*like.span(2)), hint)
        return Preference(Read(NUMBER, span, TurnOrder(like[2])), lowest="same" in like[1].lower())
    if (start := _FROM.match(item.text)) and not scope.find("from"):
        first = _first_to_go(replace(span, start=start.end()), scope)
        me = Who(CONTESTANT, span, Party.ME)
        return Preference(Apply(NUMBER, span, "seats after", (me, first)), lowest=True)
    return preference(item, scope)


def step_to_ask_the_order(loop: Group, tactics: Iterable[str]) -> Step | None:
    """For `turns: any order`: before the turns, each says which place they want."""
    name = PlaceInLine(loop.name)
    asked = next((test.of for test in loop.turns or () if name in test.of.names), None)
    if asked is None:
        return None
    one = Const(NUMBER, asked.span, 1)
    places = Numbers(one, Across(NUMBER, asked.span, "sum", Party.EVERYONE, one, None))
    seat = Read(NUMBER, asked.span, SEAT)
    theirs = replace(seat, who=Who(CONTESTANT, asked.span, Party.EVERYONE))
    up_to_me = Comparison(YES_NO, asked.span, ("<=",), (theirs, seat))
    by_seat = Across(NUMBER, asked.span, "sum", Party.EVERYONE, one, up_to_me)
    plans = dict.fromkeys(tactics, (Plan(loop.place, pick=by_seat),))
    ask = Narration(("Which place do you want in the order? 1 goes first.",), asked.span)
    decision = Decision((name,), NUMBER, places, plans, ask=ask)
    return Step(name, loop.place, loop.when, (decision,), quiet=True, implied=True)


def _first_to_go(span: Span, scope: Scope) -> Expr:
    first = require(Binder(scope).bind(parse(span), CONTESTANT), Kind.CONTESTANT)
    if not people.is_same_for_all(first, scope):
        message = f"'{span.text}' is not the same contestant for everyone"
        hint = "keep who starts in a counter such as  leader: {type: contestant, shared: yes}"
        hint += "\nor name them, as in  from with_highest(everyone.points)"
        raise error("bad-value", message, span.place, hint)
    return first
