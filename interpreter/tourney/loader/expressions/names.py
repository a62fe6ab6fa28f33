"""Resolves a bare word or a dotted one to a value, a contestant or a label.

points        a counter or a column       Read("points")
foe           a contestant                Who(FOE)
foe.points    another's value             Read("points", who=Who(FOE))
head          a label                     Const("head")
aim.bonus     a menu's data for a label   Lookup
"""

import re
from collections.abc import Collection
from dataclasses import replace

from tourney.loader.expressions import lists, people
from tourney.loader.expressions.scope import Opposition, Role, Scope, Symbol
from tourney.loader.expressions.type_rules import SAID, WORDS, label_in
from tourney.loader.findings import AlreadyReported
from tourney.model.dice import Dice, Term
from tourney.model.expressions import (
    CROWDS,
    NEIGHBOURS,
    TEAM,
    Const,
    Expr,
    Lookup,
    NamedSeat,
    Party,
    Read,
    Who,
    own_count,
)
from tourney.model.keys import HasTaken
from tourney.model.lists import OnlyEntry, Script
from tourney.model.steps import THE_END
from tourney.model.tables import CONTESTANT, DICE, NO_LABEL, YES_NO, Type
from tourney.model.values import Kind, as_yes_no
from tourney.problems import Problem, TourneyError, error
from tourney.spelling import closest, fold, suggest
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax

OWNER = CONTESTANT
"""The type that is expected before a dot."""


def label(word: str, span: Span) -> Const:
    return Const(Type(Kind.LABEL, (word,)), span, word)


def no_such_label(word: str, span: Span, type: Type) -> TourneyError:
    hint = suggest(word, map(fold, type.labels))
    return error(
        "unknown-label", f"'{word}' is not one of the labels here", span.place, hint, [word]
    )


def ambiguity(node: Syntax, scope: Scope) -> int:
    """How much the meaning of `node` depends on its context, from 0 (not at all) to 3."""
    if isinstance(node, ast.Text):
        return 3
    if not isinstance(node, ast.Name):
        return 0
    is_label = fold(node.word) in scope.labels
    if scope.find(node.word):
        return 1 if is_label else 0
    return 3 if is_label else 2


def party(node: Syntax, scope: Scope, whole: bool = False) -> Party | None:
    """The party that `node` names, such as `foe` or `allies`, unless a value has that name.

    `team` is both. It means the name of one's team, unless `whole` asks for its members.
    """
    if not isinstance(node, ast.Name):
        return None
    symbol = scope.find(node.word)
    free = not symbol or (whole and symbol.name == TEAM)
    if free and fold(node.word) not in scope.labels:
        scope.check_rivals(node.word, node.span.place)
    return next((party for party in Party if free and party == node.word), None)


def own_team(node: Syntax, scope: Scope) -> Party | None:
    """`Party.TEAM`, if `node` is something like `team.points`."""
    owner = party(node.owner, scope, whole=True) if isinstance(node, ast.Dotted) else None
    return owner if owner is Party.TEAM else None


def bare(node: ast.Name, scope: Scope, expected: Type | None, crowds: Collection[Party]) -> Expr:
    """A word with no dot: a label, a party, a declared name or a literal, tried in that order."""
    word, span = node.word, node.span
    symbol = scope.find(word)
    if known := _expected_label(word, scope, expected):
        if symbol and (not expected or symbol.type.kind in WORDS):
            raise _label_or_name(word, symbol, span)
        return label(known, span)
    if who := party(node, scope, whole=expected == OWNER and Party.TEAM in crowds):
        return _who(who, span, scope, crowds)
    wants_a_list = expected and expected.kind is Kind.MULTISET
    if expected and wants_a_list and (listed := lists.list_word(word, span, scope, expected)):
        return listed
    if symbol:
        # Those whom a procedure calls on were given nothing, so they go by what the actor was.
        given_to = scope.actor if symbol.role is Role.PARAMETER and scope.called else None
        return _read(word, symbol, span, scope, given_to)
    is_free = not _is_declared(word, scope) and (
        expected == OWNER or fold(word) not in scope.labels
    )
    if word in people.WORDS and is_free:
        return people.named_by(word, span, scope)
    if _names_a_rule(word, scope) and (expected == YES_NO or fold(word) not in scope.labels):
        return has_taken(word, span, scope, None)
    if (answer := as_yes_no(word)) is not None:
        return Const(YES_NO, span, answer)
    if word.lower() == "df":
        return Const(DICE, span, Dice.of((Term(1, 3, fate=True),), 0, span.place))
    return _unexpected_word(word, span, scope, expected)


def _names_a_rule(word: str, scope: Scope) -> bool:
    """Whether it is an earlier step that has no value, and so stands for having been taken."""
    has_no_value = word in scope.valueless and word not in scope.in_parts
    return word in scope.ended and has_no_value and not _is_declared(word, scope)


def has_taken(rule: str, span: Span, scope: Scope, who: Expr | None) -> Expr:
    # Nothing changes the mark in the step that reads it, even if it changes a value of that name.
    mark = HasTaken(rule)
    secrets = {rule: scope.secrets[mark]} if mark in scope.secrets else {}
    symbol = Symbol(mark, Role.VALUE, YES_NO, unseen=mark in scope.unseen)
    return _read(rule, symbol, span, replace(scope, changing=frozenset(), secrets=secrets), who)


def _is_declared(word: str, scope: Scope) -> bool:
    return word in scope.findings.doubtful or word in scope.declared


def _expected_label(word: str, scope: Scope, expected: Type | None) -> str | None:
    """The label that `word` spells, if the context allows that label."""
    if expected and expected.labels:
        return label_in(word, expected)
    if not expected or expected.kind in WORDS:
        return scope.labels.get(fold(word))
    return None


def _label_or_name(word: str, symbol: Symbol, span: Span) -> TourneyError:
    message = f"'{word}' could be the label, or the name of {symbol.role}"
    hint = "rename one of them"
    if symbol.role in (Role.COLUMN, Role.COUNTER) and symbol.type.kind not in WORDS:
        hint = f'for the label, write "{word}"\nfor its value, write me.{word}'
    return error("ambiguous", message, span.place, hint)


def _unexpected_word(word: str, span: Span, scope: Scope, expected: Type | None) -> Expr:
    """A label where none was expected, which the caller's type check reports. Otherwise raises."""
    is_declared = _is_declared(word, scope)
    candidates: Collection[str] = ()
    if expected and expected.labels:
        if not is_declared and (fold(word) in scope.labels or closest(word, expected.labels)):
            raise no_such_label(word, span, expected)
        candidates = expected.labels
    elif not is_declared and (known := scope.labels.get(fold(word))):
        return label(known, span)
    elif not expected or expected.kind in WORDS:
        candidates = scope.labels
    raise scope.unknown(word, span.place, [*map(fold, candidates), *Party])


def _who(who: Party, span: Span, scope: Scope, crowds: Collection[Party]) -> Who:
    scope.check_rivals(who, span.place)
    if who is not Party.ME and scope.company is Opposition.ALONE:
        hint = "only the steps under 'bout' and 'afterwards' can read another's values"
        raise error("no-foe", f"'{who}' means nobody outside a bout's steps", span.place, hint)
    if who is Party.FOE and scope.company is Opposition.SOLO:
        hint = "compare with a number or an option, or write  seats: 2  to give them a foe"
        raise error("no-foe", "there is no 'foe' in a bout of one seat", span.place, hint)
    if who is Party.FOE and scope.company is not Opposition.DUEL:
        message = "'foe' needs a bout of exactly two seats"
        hint = "pick one in an earlier step, with  choose: foes"
        if scope.two_teams:
            hint = f"with two teams, 'foe' reaches only what has  shared: team\n{hint}"
        if span.source.text[span.end :].startswith("."):
            hint += f"\nor go through them all, as in {_aggregate_example('foes', span, scope)}"
        raise error("no-foe", message, span.place, hint)
    if who in CROWDS and who not in crowds:
        raise _needs_aggregate(f"'{who}'", span, scope)
    return Who(CONTESTANT, span, who)


def _needs_aggregate(crowd: str, span: Span, scope: Scope) -> TourneyError:
    example = _aggregate_example(span.text, span, scope)
    hint = f"put it inside sum, count, min, max, any or all, as in {example}"
    return error("wrong-type", f"{crowd} can be several contestants", span.place, hint)


def _aggregate_example(crowd: str, span: Span, scope: Scope) -> str:
    """For a hint: an aggregate over `crowd` that suits the name after `span`, as `max(foes.hp)`."""
    name = re.match(r"\.(\w+)", span.source.text[span.end :])
    symbol = scope.find(name[1]) if name else None
    if not (name and symbol):
        return f"count({crowd})"
    if symbol.type == YES_NO:
        return f"any({crowd}{name[0]})"
    if symbol.type.labels and symbol.type.kind is Kind.LABEL:
        return f"any({crowd}{name[0]} == {fold(symbol.type.labels[0])})"
    return f"{'sum' if crowd == Party.TEAM else 'max'}({crowd}{name[0]})"


def _read(word: str, symbol: Symbol, span: Span, scope: Scope, who: Expr | None = None) -> Expr:
    scope.used.add(word)
    if symbol.role in (Role.TABLE, Role.MENU):
        hint = f"write {word}(…)" if symbol.role is Role.TABLE else f"write choose: {word}"
        raise error("wrong-type", f"'{word}' is {symbol.role}, not a value", span.place, hint)
    if symbol.value is not None and symbol.role is Role.SEAT:
        return NamedSeat(symbol.type, replace(span, start=span.end - len(word)), symbol.value)
    if symbol.value is not None:
        return Const(symbol.type, span, symbol.value, word)
    if symbol.parts:
        each = (
            replace(symbol, name=part, type=symbol.type.entry, parts=()) for part in symbol.parts
        )
        return Script(symbol.type, span, tuple(_read(word, s, span, scope, who) for s in each))
    mine = who is None or (isinstance(who, Who) and who.party is Party.ME)
    hidden = symbol.secret and (symbol.shared == "bout" or not mine)
    hidden = hidden or (symbol.unseen and (symbol.secret or word in scope.secrets))
    hidden = hidden or (word in scope.unseen and word in scope.secrets)
    if hidden and scope.deciding and not scope.counting:
        raise _never_seen(symbol, span)
    # Inside a loop, its name is the loop's current turn, even for those who have left it.
    # After the loop, or of another contestant, it is how many turns that contestant took.
    if symbol.role is Role.LOOP and not symbol.shared and not (mine and word in scope.loops):
        symbol = replace(symbol, name=own_count(word))
    if mine or symbol.shared == "bout":
        return Read(symbol.type, span, symbol.name)
    if word in scope.secrets and not scope.counting:
        problem = _still_secret(word, who, span, scope)
        if scope.deciding:
            raise TourneyError(problem)
        scope.findings.problems.append(replace(problem, severity="warning"))
    return Read(symbol.type, span, symbol.name, who, scope.step if word in scope.changing else "")


def _never_seen(symbol: Symbol, span: Span) -> TourneyError:
    hint = "whoever decides can go only by what they may see"
    if symbol.type.kind is Kind.MULTISET:
        hint += f", such as count({span.text})"
    hint += "\nto show it, copy it to an open value with 'set' in an earlier step"
    return error("secret", f"'{span.text}' is a secret", span.place, hint)


def _still_secret(word: str, who: Expr | None, span: Span, scope: Scope) -> Problem:
    until = scope.secrets[word]
    why = "what comes of it can give it away"
    if isinstance(who, Who) and who.party in (Party.ALLIES, Party.TEAM):
        why = "it is hidden from team-mates too, who can share only a secret counter"
    elif scope.deciding:
        why = "whoever decides can go only by what they may see"
    hint = f"{why}; it is shown after '{until}'"
    if until == THE_END:
        hint = f"{why}; it is shown when the bout is over\nfor all to see it, write  secret: no"
    if scope.deciding and word in scope.fresh:
        hint += "\nwith 'peek', a tactic can look at the others' choices"
    elif until == scope.step and word not in scope.changing:
        sooner = "yes" if scope.previous == word else f"until {scope.previous}"
        hint += f"\nfor '{until}' to read it, end the secret a step sooner, with  secret: {sooner}"
    return Problem("secret", f"'{span.text}' is still a secret here", span.place, hint)


def dotted(owner: Expr, node: ast.Dotted, scope: Scope) -> Expr:
    span = node.span
    if owner.type.kind is Kind.LABEL:
        return _menu_data(owner, node, scope)
    if owner.type.kind is Kind.MULTISET and not owner.type.of_numbers:
        return _menu_data(OnlyEntry(owner.type.entry, span, owner), node, scope)
    if isinstance(owner, Read) and owner.name == TEAM:
        raise _needs_aggregate("a team", owner.span, scope)
    if owner.type.kind is not Kind.CONTESTANT:
        message = (
            f"'{owner.span.text}' is {SAID[owner.type.kind]}, so nothing can follow it with a dot"
        )
        hint = ""
        if isinstance(owner, Read) and owner.name in scope.rolls:
            dice = owner.span.text
            hint = f"a function looks at its dice, as in highest_die({dice})"
        raise error("wrong-type", message, span.place, hint)
    return value_of(owner, node.name, span, scope)


def value_of(owner: Expr, name: ast.Name, span: Span, scope: Scope) -> Expr:
    """`owner`'s value called `name`, as in `foe.points`."""
    word, mine = name.word, isinstance(owner, Who) and owner.party is Party.ME
    if word in scope.fresh and not mine:
        if scope.deciding and word in scope.secrets:
            raise TourneyError(_still_secret(word, owner, span, scope))
        message = f"'{span.text}' is read in the same step that gives it its value"
        hint = "split this step in two: everyone takes a step at the same moment"
        if scope.deciding and word not in scope.rolls:
            hint = "everyone chooses at once: put the step in a group with  turns: seat order"
            if scope.actor and not scope.called:
                message = f"those whose turn has not come have no '{word}' yet"
                hint = "to compare everyone's, do so in a step after the turns"
            hint += "\nfor each option to go to only one, list a counter such as"
            hint += "  left: {holds: …, start: all, shared: yes}  and write  take: left"
        raise error("same-step", message, span.place, hint)
    if symbol := scope.find(word):
        return _read(word, symbol, span, scope, owner)
    if _names_a_rule(word, scope):
        return has_taken(word, span, scope, owner)
    if word in NEIGHBOURS and not _is_declared(word, scope):
        return people.neighbour(word, owner, span, scope)
    raise scope.unknown(word, name.span.place)


def _menu_data(owner: Expr, node: ast.Dotted, scope: Scope) -> Expr:
    word = node.name.word
    menus = [
        menu
        for menu in scope.menus.values()
        if all(label_in(label, menu.type) or label == NO_LABEL for label in owner.type.labels)
    ]
    # Of menus that share their labels, the one that was chosen from fits exactly.
    for menu in sorted(menus, key=lambda menu: menu.type != owner.type):
        if table := menu.data.get(word):
            scope.used.update((menu.name, table.name))
            return Lookup(table.type, node.span, table, (owner,))
    if word in scope.findings.doubtful:
        raise AlreadyReported
    hint = suggest(word, (name for menu in menus for name in menu.data))
    message = f"no menu gives '{owner.span.text}' anything called '{word}'"
    raise error("unknown-name", message, node.name.span.place, hint)
