"""A name with brackets after it: a table, or one of the functions."""

import re
from dataclasses import replace
from fractions import Fraction

from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.engine.expressions.functions import FUNCTIONS
from tourney.loader.expressions import names, pools
from tourney.loader.expressions.dice_hints import check_call_on_dice
from tourney.loader.expressions.scope import Binding, Scope
from tourney.loader.expressions.type_rules import label_in, require
from tourney.loader.findings import AlreadyReported
from tourney.model.expressions import (
    CROWDS,
    Across,
    Apply,
    Const,
    Expr,
    Lookup,
    Party,
    Read,
    given,
    natural,
)
from tourney.model.tables import NUMBER, YES_NO, Table, Type
from tourney.model.values import Kind, show
from tourney.problems import TourneyError, error
from tourney.spelling import fold, suggest
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax

EXAMPLES = {name: function.example for name, function in FUNCTIONS.items() if function.example} | {
    # These take a crowd or a roll, and not plain values.
    "sum": "sum(allies.points)",
    "count": "count(foes where foes.points > points)",
    "any": "any(foes.points > points)",
    "all": "all(foes.points < points)",
    "natural": "natural(attack), where attack is a step with a roll",
    "given": "given(luck), where luck is a roster column with  optional: yes",
    "successes": "successes(hand >= 5), where hand is a step with a roll",
}
_ELSEWHERE = {
    **dict.fromkeys(("int", "trunc", "rounddown"), "did you mean 'floor'?"),
    **dict.fromkeys(("roundup", "ceiling"), "did you mean 'ceil'?"),
    **dict.fromkeys(("pairs", "doubles", "matches"), "did you mean 'sets'?"),
    **dict.fromkeys(
        ("advantage", "disadvantage"), "give the step a line  advantage: yes  or  disadvantage: yes"
    ),
    "mod": "did you mean 'remainder'?",
    "roll": "dice need no function: a step's 'roll' throws them",
    "explode": "put ! after the dice, as in 2d6!",
    "reroll": "reroll a face at once, as in 2d6ro1, or give a later step a 'reroll'",
}
"""Functions of other languages, and what serves here."""


def bind_call(call: ast.Call, binder: Binding, like: Type | None) -> Expr:
    word, arguments, scope = call.function.word, call.arguments, binder.scope
    if word in scope.tables and not call.where:
        return _look_up(call, scope.tables[word], binder, None if binder.rolling else like)
    if call.owner:
        hint = suggest(word, scope.tables)
        if word in EXAMPLES:
            hint = f"write {_without_owner(call, call.owner, scope)}"
        refusal = error("bad-call", f"'{word}' is not a table", call.function.span.place, hint)
        raise AlreadyReported if word in scope.findings.doubtful else refusal
    if (word in EXAMPLES or not scope.find(word)) and not _crowds(call, scope):
        check_call_on_dice(call, binder)
    if word not in EXAMPLES or word in scope.findings.doubtful & scope.declared.keys():
        if symbol := scope.find(word):
            message = f"'{word}' is {symbol.role}, and cannot be used in this way"
            hint = "only a table or a function takes brackets; to multiply, write *"
            raise error("wrong-type", message, call.function.span.place, hint)
        if (hint := _ELSEWHERE.get(word.lower(), "")) and word not in scope.findings.doubtful:
            raise error(
                "unknown-name", f"nothing here is called '{word}'", call.function.span.place, hint
            )
        raise scope.unknown(word, call.function.span.place, only=[*scope.tables, *EXAMPLES])
    if word in ("sum", "count", "any", "all", "min", "max") and len(arguments) == 1:
        return _across(call, binder)
    if call.where:
        raise _misused(call)
    if function := FUNCTIONS.get(word):
        kinds = function.takes or (Kind.NUMBER,) * len(arguments)
        if function.usual and len(arguments) == len(kinds) - 1:
            arguments += (ast.Number(call.span, Fraction(function.usual)),)
        if len(kinds) == len(arguments):
            bound = (_argument(*each, binder) for each in zip(arguments, kinds, strict=True))
            return Apply(Type(function.gives), call.span, word, tuple(bound))
    match word, arguments:
        case "natural", [node]:
            read = binder.for_each_die("").bind(node, NUMBER)
            if isinstance(read, Read) and pools.roll_named(node, scope):
                return replace(read, type=NUMBER, span=call.span, name=natural(read.name))
        case "given", [node]:
            read = binder.unthrown(node, NUMBER)
            if isinstance(read, Read) and (held := scope.symbols.get(read.name)) and held.optional:
                return replace(read, type=YES_NO, span=call.span, name=given(read.name))
        case "successes", [_]:
            return pools.successes(call, binder)
    raise _misused(call)


def _without_owner(call: ast.Call, owner: Syntax, scope: Scope) -> str:
    """`foe.sets(hand)` is written `sets(foe.hand)`."""
    text = Span(call.span.source, call.function.span.start, call.span.end).text
    if not names.party(owner, scope):
        return text
    return re.sub(
        r"(?<![\w.])\w+(?![\w(])",
        lambda word: f"{owner.span.text}.{word[0]}" if word[0] in scope.symbols else word[0],
        text,
    )


def _argument(node: Syntax, kind: Kind, binder: Binding) -> Expr:
    if kind is Kind.DICE:
        return binder.kept_dice(node)
    return pools.pool(node, binder) if kind is Kind.POOL else binder.number(node)


def _misused(call: ast.Call) -> TourneyError:
    word = call.function.word
    hint = f"write it like {EXAMPLES[word]}"
    return error("bad-call", f"'{word}' cannot be used like this", call.span.place, hint)


def _look_up(call: ast.Call, table: Table, binder: Binding, like: Type | None) -> Expr:
    binder.scope.used.add(table.name)
    if len(call.arguments) != len(table.axes):
        needs = "a row and a column" if table.axes[1:] else "one value"
        message = f"the table '{table.name}' is looked up by {needs}"
        raise error("bad-call", message, call.span.place)
    keys = []
    for node, axis in zip(call.arguments, table.axes, strict=True):
        labelled = axis.type.labels
        key = require(binder.bind(node, axis.type), Kind.TEXT) if labelled else binder.number(node)
        typed = isinstance(key, Const) and not key.option and isinstance(key.value, str)
        if typed and isinstance(key, Const) and not label_in(str(key.value), axis.type):
            raise names.no_such_label(str(key.value), key.span, axis.type)
        reached = key.type.labels or axis.type.labels
        binder.scope.used.update(f"{table.name}.{fold(label)}" for label in reached)
        keys.append(key)
    found = _cell(call, table, keys, like)
    if call.owner is None:
        return found
    whose = require(binder.bind(call.owner, names.OWNER), Kind.CONTESTANT)
    return binder.standing_for(found, None, whose)


def _cell(call: ast.Call, table: Table, keys: list[Expr], like: Type | None) -> Expr:
    """A column that is named outright keeps its own type, where the table's would not do."""
    heading = keys[-1]
    column = table.columns.get(fold(show(constant(heading)))) if is_constant(heading) else None
    if column and (table.mixed or (like and like.kind is column.type.kind)):
        table = column
    elif table.mixed:
        message = f"the columns of '{table.name}' are of different types, so this must name one"
        hint = suggest("", map(str, table.axes[1].keys))
        raise error("wrong-type", message, heading.span.place, hint)
    return Lookup(table.type, call.span, table, tuple(keys))


def _crowds(node: Syntax, scope: Scope) -> list[Party]:
    named = (names.party(part, scope) or names.own_team(part, scope) for part in node.walk())
    return [party for party in named if party and party in CROWDS]


def _across(call: ast.Call, binder: Binding) -> Expr:
    word, (argument,) = call.function.word, call.arguments
    scope = binder.scope
    counted = names.party(argument, scope, whole=True) if word == "count" else None
    crowds = [party for party in (counted, *_crowds(argument, scope)) if party in CROWDS]
    crowd = next((party for party in crowds if party not in binder.crowds), None)
    if crowd is None and not crowds:
        raise _misused(call)
    crowd = crowd or crowds[0]
    assert crowd is not None
    inner = binder.among(crowd)
    where = inner.condition(call.where) if call.where else None
    if word == "count":
        if counted is not crowd:
            inner.bind(argument)
            raise _misused(call)
        inner.bind(argument, names.OWNER)
        return Across(NUMBER, call.span, "sum", crowd, Const(NUMBER, call.span, 1), where)
    if word in ("any", "all"):
        return Across(YES_NO, call.span, word, crowd, inner.condition(argument), where)
    return Across(NUMBER, call.span, word, crowd, inner.number(argument), where)
