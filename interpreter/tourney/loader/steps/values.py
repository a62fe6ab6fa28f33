"""A step's `set` and `add`, and the values that steps make."""

from collections.abc import Iterator
from dataclasses import replace

from tourney.loader.expressions import names
from tourney.loader.expressions.binder import Binder, bind, bind_as, bind_for
from tourney.loader.expressions.scope import Opposition, Role, Scope, Symbol
from tourney.loader.expressions.type_rules import SAID, require, widest
from tourney.loader.sections.counters import fit
from tourney.loader.steps.reading import StepSource
from tourney.model.expressions import CROWDS, Expr, Party
from tourney.model.steps import AddToValue, Decision, Roll, SetValue
from tourney.model.tables import CONTESTANT, NUMBER, Type
from tourney.model.values import Kind
from tourney.problems import Place, TourneyError, error
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import Scalar


def give_value(key: Scalar, type: Type, scope: Scope) -> None:
    """Makes `key` the name of a value. Several steps may give it one, of the same type."""
    symbol = scope.symbols.get(key.text)
    if symbol is None or symbol.role is not Role.VALUE:
        scope.declare(key, Symbol(key.text, Role.VALUE, type, key.place))
    elif symbol.type.kind is not type.kind:
        was, now = SAID[symbol.type.kind], SAID[type.kind]
        message = f"'{key.text}' is {now} here, but {was} at {symbol.place}"
        raise error("wrong-type", message, key.place)
    else:
        wider = widest([symbol.type, type])
        scope.symbols[key.text] = replace(symbol, type=wider)


def read_formulas(source: StepSource) -> Iterator[SetValue]:
    scope = source.scope
    for key, value in source.block.lines("formulas"):
        assert isinstance(value, Scalar)
        with scope.findings.collecting(key.text):
            action = read_set(key, value, scope)
            symbol = scope.symbols[action.name]
            # If another step changes the name too, it has to be kept as an ordinary value.
            if source.changes[action.name] <= 1 and symbol.role is Role.VALUE:
                scope.symbols[action.name] = replace(symbol, formula=value)
                action = replace(action, formula=True)
            yield action


def read_sets(source: StepSource) -> Iterator[SetValue]:
    for key, value in source.block.lines("set"):
        assert isinstance(value, Scalar)
        with source.scope.findings.collecting(key.text):
            yield read_set(key, value, source.scope)


def read_adds(source: StepSource) -> Iterator[AddToValue]:
    for key, value in source.block.lines("add"):
        assert isinstance(value, Scalar)
        with source.scope.findings.collecting():
            yield read_add(key, value, source.scope)


def read_set(key: Scalar, value: Scalar, scope: Scope) -> SetValue:
    if "." in key.text:
        message = f"a step can set only a contestant's own values, not '{key.text}'"
        hint = "use 'add', or let the other contestant set it, under a 'when'"
        raise error("read-only", message, key.place, hint)
    symbol = scope.symbols.get(key.text)
    if symbol:
        _check_changes(key.text, symbol, key.place)
    if symbol and symbol.role is Role.COUNTER:
        return SetValue(key.text, fit(bind_for(value, scope, symbol.type), symbol.type))
    expr = bind_for(value, scope, Type(symbol.type.kind)) if symbol else bind(value, scope)
    if symbol and symbol.type.kind in (Kind.DICE, Kind.TEXT):
        expr = require(expr, symbol.type.kind)
    give_value(key, symbol.type if symbol and symbol.type.kind is Kind.TEXT else expr.type, scope)
    return SetValue(key.text, expr)


def read_otherwise(value: Scalar, step: str, action: Roll | Decision, scope: Scope) -> Expr:
    """What the step's roll or choice comes to for those who skip it."""
    type = action.type if isinstance(action, Decision) else action.total.type
    try:
        return fit(bind_for(value, scope, type), type)
    except TourneyError as refusal:
        hint = f"it stands for a skipped '{step}', so it must be {SAID[type.kind]}"
        raise TourneyError(*(replace(p, hint=p.hint or hint) for p in refusal.problems)) from None


def read_add(key: Scalar, value: Scalar, scope: Scope) -> AddToValue:
    target, who = parse(Span.of(key)), None
    if isinstance(target, ast.Dotted):
        who = _receiver(target, scope)
        target = target.name
    name, place = target.span.text, target.span.place
    if not (symbol := scope.symbols.get(name)):
        raise scope.unknown(name, place)
    _check_changes(name, symbol, place)
    if symbol.type != NUMBER:
        message = f"'{name}' is {SAID[symbol.type.kind]}, and only a number can be added to"
        raise error("wrong-type", message, place, "use 'set'")
    if who and symbol.role is not Role.COUNTER:
        message = f"'{name}' is not a counter, and only a counter can be added to by another"
        raise error("read-only", message, place, "list it under 'counters'")
    scope.used.add(name)
    return AddToValue(name, bind_as(value, scope, NUMBER), who)


def _receiver(target: ast.Dotted, scope: Scope) -> Expr:
    owner, name = target.owner, target.name.word
    party = names.party(owner, scope, whole=True)
    several = party in CROWDS or (party is Party.FOE and scope.company is Opposition.CROWD)
    if several and scope.company in (Opposition.DUEL, Opposition.CROWD):
        message = f"'add' reaches one contestant, and '{party}' can be several"
        hint = f"pick one first, with  target: {{choose: foes}}  and add to target.{name}"
        if party is Party.TEAM:
            hint = f"give the counter  shared: team  and add to plain {name}"
        raise error(
            "no-foe" if party is Party.FOE else "wrong-type", message, owner.span.place, hint
        )
    return require(Binder(scope).bind(owner, CONTESTANT), Kind.CONTESTANT)


def _check_changes(name: str, symbol: Symbol, place: Place) -> None:
    if symbol.role not in (Role.COUNTER, Role.VALUE):
        message = f"'{name}' is {symbol.role}, and no step can change it"
        hint = f"use a counter that starts from it, such as  {name}_now: {{start: {name}}}"
        if symbol.role is Role.FORMULA:
            hint = "for a value that builds up, list it under 'counters' instead"
        raise error(
            "read-only", message, place, hint if symbol.role in (Role.COLUMN, Role.FORMULA) else ""
        )
