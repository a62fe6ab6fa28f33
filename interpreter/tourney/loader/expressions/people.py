"""The words that name a contestant by where they stand: `actor`, `next`, `previous`, `nobody`.

A rule file's own name or label wins over any of them.
"""

from dataclasses import replace

from tourney.loader.expressions.scope import Opposition, Scope
from tourney.model.actions import Sharing
from tourney.model.expressions import (
    NEIGHBOURS,
    Across,
    Comparison,
    Const,
    Expr,
    InCrowd,
    OtherTeam,
    Party,
    Read,
    Thrown,
    Who,
)
from tourney.model.keys import ActorOf, EntryOf, Taking, WaitingFor
from tourney.model.tables import CONTESTANT, NUMBER, YES_NO
from tourney.model.values import NOBODY
from tourney.problems import error
from tourney.syntax.expression.ast import Name, Span, Syntax

WORDS = ("actor", "nobody", *NEIGHBOURS)


def named_by(word: str, span: Span, scope: Scope) -> Expr:
    if word == "nobody":
        return Const(CONTESTANT, span, NOBODY)
    if word in NEIGHBOURS:
        return neighbour(word, Who(CONTESTANT, span, Party.ME), span, scope)
    if scope.actor is None:
        message = "'actor' is the one whose turn it is, and can be read only in a turn"
        hint = "use it in a step with 'who'; in place of  everyone: yes  write  who: everyone"
        raise error("no-foe", message, span.place, hint)
    return replace(scope.actor, span=span)


def neighbour(direction: str, of: Expr, span: Span, scope: Scope) -> Expr:
    if scope.company is Opposition.ALONE:
        hint = "only the steps under 'bout' and 'afterwards' can read another's values"
        raise error(
            "no-foe", f"'{direction}' means nobody outside a bout's steps", span.place, hint
        )
    return Across(CONTESTANT, span, direction, Party.EVERYONE, of, None)


def still_in(group: str, who: Expr, span: Span, scope: Scope) -> Expr:
    """`me in round`, inside that group. In `turns`, it is whether their turn is not yet over."""
    mask = WaitingFor(group) if group in scope.in_turns else Taking(group)
    is_me = isinstance(who, Who) and who.party is Party.ME
    return Read(YES_NO, span, mask, None if is_me else who)


def in_crowd(who: Expr, crowd: Who, span: Span) -> Expr:
    """`holder in team`."""
    is_them = Comparison(YES_NO, span, ("==",), (crowd, who))
    return InCrowd(YES_NO, span, "any", crowd.party, is_them, None)


def other_team(owner: Syntax, name: str, scope: Scope) -> Expr | None:
    """The `foe` of `foe.goals`, if two teams meet and each shares that value."""
    symbol = scope.find(name)
    is_foe = isinstance(owner, Name) and owner.word == Party.FOE and not scope.find(owner.word)
    if not (is_foe and scope.two_teams and symbol and symbol.shared == "team"):
        return None
    any_one = Const(NUMBER, owner.span, 0)
    return OtherTeam(CONTESTANT, owner.span, "with_lowest", Party.FOES, any_one, None)


def is_same_for_team(expr: Expr, scope: Scope) -> bool:
    symbol = scope.symbols.get(expr.name) if isinstance(expr, Read) and not expr.who else None
    return bool(symbol and symbol.shared == "team") or is_same_for_all(expr, scope)


def is_same_for_all(expr: Expr, scope: Scope, within: Sharing = "bout") -> bool:
    """Whether all in the bout, or in a team, who work it out at one moment get the same answer."""
    match expr:
        case Who(party=party):
            return party is Party.EVERYONE
        case Thrown():
            return False
        case OtherTeam():
            return within == "team"
        case Across(crowd=crowd) if crowd is not Party.EVERYONE:
            return False
        case Read(who=None, name=ActorOf()):
            return not scope.several_actors
        case Read(who=None, name=name):
            symbol = scope.symbols.get(name.source if isinstance(name, EntryOf) else name)
            in_loop = name in scope.loops and symbol and symbol.name == name
            is_one_team = scope.challenge or within == "team"
            shared = symbol and (symbol.shared == "bout" or (symbol.shared and is_one_team))
            return bool(symbol and (symbol.same_for_all or shared or in_loop))
    return all(is_same_for_all(part, scope, within) for part in expr.parts())
