"""What a bare word or a dotted one stands for: a value, a contestant or a label."""

import re
from collections.abc import Collection
from dataclasses import replace

from tourney.loader.expressions.scope import Company, Role, Scope, Symbol
from tourney.loader.expressions.type_rules import SAID, WORDS, label_in
from tourney.loader.findings import AlreadyReported
from tourney.model.dice import Dice, Term
from tourney.model.expressions import CROWDS, TEAM, Const, Expr, Lookup, Party, Read, Who, own_count
from tourney.model.tables import CONTESTANT, DICE, YES_NO, Type
from tourney.model.values import Kind, as_yes_no
from tourney.problems import Problem, TourneyError, error
from tourney.spelling import closest, fold, suggest
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax

OWNER = CONTESTANT
"""What is hoped for before a dot."""


def label(word: str, span: Span) -> Const:
    return Const(Type(Kind.LABEL, (word,)), span, word)


def no_such_label(word: str, span: Span, type: Type) -> TourneyError:
    hint = suggest(word, map(fold, type.labels))
    return error(
        "unknown-label", f"'{word}' is not one of the labels here", span.place, hint, [word]
    )


def doubt(node: Syntax, scope: Scope) -> int:
    """How much a part's meaning depends on what stands beside it."""
    if isinstance(node, ast.Name) and scope.find(node.word):
        return int(fold(node.word) in scope.labels)
    if isinstance(node, ast.Name):
        return 3 if fold(node.word) in scope.labels else 2
    return 3 * isinstance(node, ast.Text)


def party(node: Syntax, scope: Scope, whole: bool = False) -> Party | None:
    """`team` is its name, unless a `whole` party is wanted."""
    if not isinstance(node, ast.Name):
        return None
    symbol = scope.find(node.word)
    free = not symbol or (whole and symbol.name == TEAM)
    return next((party for party in Party if free and party == node.word), None)


def own_team(node: Syntax, scope: Scope) -> Party | None:
    """For `team.points`."""
    owner = party(node.owner, scope, whole=True) if isinstance(node, ast.Dotted) else None
    return owner if owner is Party.TEAM else None


def bare(node: ast.Name, scope: Scope, like: Type | None, crowds: Collection[Party]) -> Expr:
    word, span = node.word, node.span
    symbol = scope.find(word)
    if like and like.labels:
        known = label_in(word, like)
    else:
        known = scope.labels.get(fold(word)) if not like or like.kind in WORDS else None
    if known and symbol and (not like or symbol.type.kind in WORDS):
        message = f"'{word}' could be the label, or the name of {symbol.role}"
        hint = f'for the label, write "{word}"\nfor its value, write me.{word}'
        plain = symbol.role in (Role.COLUMN, Role.COUNTER) and symbol.type.kind not in WORDS
        raise error("ambiguous", message, span.place, hint if plain else "rename one of them")
    if known:
        return label(known, span)
    if who := party(node, scope, whole=like == OWNER and Party.TEAM in crowds):
        return _who(who, span, scope, crowds)
    if symbol:
        return _read(word, symbol, span, scope)
    if (answer := as_yes_no(word)) is not None:
        return Const(YES_NO, span, answer)
    if word.lower() == "df":
        return Const(DICE, span, Dice.of((Term(1, 3, fate=True),), 0, span.place))
    if word not in scope.findings.doubtful and word not in scope.declared:
        if like and like.labels:
            if fold(word) in scope.labels or closest(word, like.labels):
                raise no_such_label(word, span, like)
        elif known := scope.labels.get(fold(word)):
            return label(known, span)
    wordy = not like or like.kind in WORDS
    labels = like.labels if like and like.labels else scope.labels if wordy else ()
    raise scope.unknown(word, span.place, [*map(fold, labels), *Party])


def _who(who: Party, span: Span, scope: Scope, crowds: Collection[Party]) -> Who:
    if who is not Party.ME and scope.company is Company.ALONE:
        hint = "only the steps under 'bout' and 'afterwards' can read another's values"
        raise error("no-foe", f"'{who}' means nobody outside a bout's steps", span.place, hint)
    if who is Party.FOE and scope.company is Company.SOLO:
        hint = "compare with a number or an option, or write  seats: 2  to give them a foe"
        raise error("no-foe", "there is no 'foe' in a bout of one seat", span.place, hint)
    if who is Party.FOE and scope.company is not Company.DUEL:
        message = "'foe' needs a bout of exactly two seats"
        hint = "pick one in an earlier step, with  choose: foes"
        if span.source.text[span.end :].startswith("."):
            hint += f"\nor go through them all, as in {_gathered('foes', span, scope)}"
        raise error("no-foe", message, span.place, hint)
    if who in CROWDS and who not in crowds:
        raise _several(f"'{who}'", span, scope)
    return Who(CONTESTANT, span, who)


def _several(crowd: str, span: Span, scope: Scope) -> TourneyError:
    hint = (
        f"put it inside sum, count, min, max, any or all, as in {_gathered(span.text, span, scope)}"
    )
    return error("wrong-type", f"{crowd} can be several contestants", span.place, hint)


def _gathered(crowd: str, span: Span, scope: Scope) -> str:
    """One value from a whole crowd, for the name that follows `span` after a dot."""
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
    if symbol.value is not None:
        return Const(symbol.type, span, symbol.value, word)
    mine = who is None or (isinstance(who, Who) and who.party is Party.ME)
    if symbol.role is Role.LOOP and not symbol.shared:
        # Within a loop, even those who have stopped repeating see how far it has come.
        own = not mine or word not in scope.loops
        symbol = replace(symbol, name=own_count(word)) if own else symbol
    if mine or symbol.shared == "bout":
        return Read(symbol.type, span, symbol.name)
    if word in scope.secrets:
        problem = _still_secret(word, who, span, scope)
        if scope.deciding:
            raise TourneyError(problem)
        scope.findings.problems.append(replace(problem, severity="warning"))
    return Read(symbol.type, span, symbol.name, who, scope.step if word in scope.changing else "")


def _still_secret(word: str, who: Expr | None, span: Span, scope: Scope) -> Problem:
    until = scope.secrets[word]
    why = "what comes of it can give it away"
    if isinstance(who, Who) and who.party in (Party.ALLIES, Party.TEAM):
        why = "team-mates cannot share a secret, so it is hidden from them too"
    elif scope.deciding:
        why = "whoever decides can go only by what they may see"
    hint = f"{why}; it is shown after '{until}'"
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
    if isinstance(owner, Read) and owner.name == TEAM:
        raise _several("a team", owner.span, scope)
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
    word, mine = name.word, isinstance(owner, Who) and owner.party is Party.ME
    if word in scope.fresh and not mine:
        if scope.deciding and word in scope.secrets:
            raise TourneyError(_still_secret(word, owner, span, scope))
        message = f"'{span.text}' is read in the same step that gives it its value"
        hint = "split this step in two: everyone takes a step at the same moment"
        if scope.deciding and word not in scope.rolls:
            hint = (
                "everyone chooses at once: put the step in a group with  turns: seat order"
                f"\nkeep the choice in a counter, with  set: {{{word}_taken: {word}}}"
                f"  and read {owner.span.text}.{word}_taken here"
            )
        raise error("same-step", message, span.place, hint)
    if symbol := scope.find(word):
        return _read(word, symbol, span, scope, owner)
    raise scope.unknown(word, name.span.place)


def _menu_data(owner: Expr, node: ast.Dotted, scope: Scope) -> Expr:
    word = node.name.word
    menus = [
        menu
        for menu in scope.menus.values()
        if all(label_in(label, menu.type) for label in owner.type.labels)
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
