"""A step's `set` and `add`, and the values that steps make."""

from collections.abc import Iterator
from dataclasses import replace

from tourney.loader.blocks import Block, as_expression
from tourney.loader.expressions import lists, names, people
from tourney.loader.expressions.binder import Binder, bind, bind_as, bind_for
from tourney.loader.expressions.scope import Opposition, Role, Scope, Symbol
from tourney.loader.expressions.type_rules import SAID, label_in, require, widest
from tourney.loader.sections.counters import fit
from tourney.loader.steps.reading import StepSource
from tourney.model.actions import AddToValue, Decision, Roll, SetValue, Sharing, Swap
from tourney.model.expressions import CROWDS, Apply, Conditional, Const, Expr, Party, Read, Who
from tourney.model.list_actions import AddToList, Draw, Holder
from tourney.model.lists import Copies, ListOf, Shifted
from tourney.model.offers import Parts
from tourney.model.sharing import once_for
from tourney.model.tables import CONTESTANT, NUMBER, Type
from tourney.model.values import Kind
from tourney.problems import Place, TourneyError, error
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import Node, Scalar


def give_value(key: Scalar, type: Type, scope: Scope, parts: tuple[str, ...] = ()) -> None:
    """Makes `key` the name of a value. Several steps may give it one, of the same type."""
    symbol = scope.symbols.get(key.text)
    if symbol is None or symbol.role is not Role.VALUE:
        scope.declare(key, Symbol(key.text, Role.VALUE, type, key.place, parts=parts))
    elif symbol.parts != parts:
        message = f"'{key.text}' is a script, so no other step can give it a value"
        raise error("read-only", message, key.place, "give one of them another name")
    elif symbol.type.kind is not type.kind:
        was, now = SAID[symbol.type.kind], SAID[type.kind]
        message = f"'{key.text}' is {now} here, but {was} at {symbol.place}"
        raise error("wrong-type", message, key.place)
    else:
        wider = widest([symbol.type, type])
        # If this step shares it too, that is marked again when the step has been read.
        scope.symbols[key.text] = replace(symbol, type=wider, shared="", same_for_all=False)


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
        with source.scope.findings.collecting(key.text):
            _check_no_swap(key, value, source.block, source.scope)
            action = read_set(key, as_expression(value), source.scope)
            symbol = source.scope.symbols[action.name]
            is_made_here = symbol.role is Role.VALUE and source.changes[action.name] == 1
            if is_made_here and people.is_same_for_all(action.value, source.scope):
                source.scope.symbols[action.name] = replace(symbol, same_for_all=True)
            yield action


def _check_no_swap(key: Scalar, value: Node, block: Block, scope: Scope) -> None:
    """Refuses `set: {hand: next.hand, next.hand: hand}`, whose second line reads the new `hand`."""
    lines = {name.text: as_expression(given).text.strip() for name, given in block.lines("set")}
    other = as_expression(value).text.strip()
    is_second = other in lines and [*lines].index(other) < [*lines].index(key.text)
    counters = [scope.counters.get(name) for name in (other, key.text)]
    are_lists = all(each and each.type.kind is Kind.MULTISET for each in counters)
    if is_second and lines[other] == key.text and (are_lists or "." in other + key.text):
        message = f"'{other}' has been changed by now, so this would copy it and not swap it"
        raise error("conflict", message, key.place, f"write  swap: [{other}, {key.text}]")


def read_swap(source: StepSource) -> Iterator[Swap]:
    block, scope = source.block, source.scope
    keys = block.words("swap")
    if len(keys) != 2:
        hint = "write it like  swap: [hand, next.hand]"
        raise error("bad-value", "'swap' takes two counters", block.at("swap"), hint)
    sides = [read_target(key, "set", scope) for key in keys]
    halves = []
    for (symbol, who), (other, whose), key in zip(sides, sides[::-1], keys[::-1], strict=True):
        if other.role is not Role.COUNTER:
            message = f"'{other.name}' is not a counter, and only counters can be swapped"
            raise error("read-only", message, key.place, "list it under 'counters'")
        scope.used.add(other.name)
        held = Read(other.type, Span.of(key), other.name, whose)
        halves.append(SetValue(symbol.name, fit(held, symbol.type), who=who))
    reaches_others = any(who or symbol.shared for symbol, who in sides)
    # The GM swaps once, so two counters that are the same ones for everybody cannot be mixed up.
    is_one_swap = scope.by_gm and all(people.is_same_for_all(h.value, scope) for h in halves)
    yield Swap((halves[0], halves[1]), reaches_others and not is_one_swap)


def read_adds(source: StepSource) -> Iterator[AddToValue | AddToList | SetValue]:
    for key, value in source.block.lines("add"):
        with source.scope.findings.collecting():
            yield read_add(key, as_expression(value), source.scope, source.shared)


def read_set(key: Scalar, value: Scalar, scope: Scope) -> SetValue:
    if "." in key.text:
        theirs, who = read_target(key, "set", scope)
        if who is None:
            return read_set(Scalar(theirs.name, key.place), value, scope)
        return SetValue(theirs.name, fit(bind_for(value, scope, theirs.type), theirs.type), who=who)
    symbol = scope.symbols.get(key.text)
    if symbol:
        _check_changes(key.text, symbol, key.place)
    if symbol and symbol.parts:
        give_value(key, symbol.type, scope)
    if symbol and (symbol.role is Role.COUNTER or symbol.type.kind is Kind.MULTISET):
        expr = fit(bind_for(value, scope, symbol.type), symbol.type)
        return SetValue(key.text, expr, shared=symbol.shared)
    if symbol:
        expr = bind_for(value, scope, Type(symbol.type.kind))
    else:
        expr = bind(value, scope, Type(Kind.MULTISET) if value.text.startswith("[") else None)
    if symbol and symbol.type.kind in (Kind.DICE, Kind.TEXT):
        expr = require(expr, symbol.type.kind)
    give_value(key, symbol.type if symbol and symbol.type.kind is Kind.TEXT else expr.type, scope)
    return SetValue(key.text, expr)


def read_otherwise(value: Scalar, step: str, action: Roll | Decision | Draw, scope: Scope) -> Expr:
    """What the step's roll or choice comes to for those who skip it."""
    type = action.total.type if isinstance(action, Roll) else action.type
    if isinstance(action, Decision) and isinstance(action.offer, Parts):
        hint = "read its parts only under the same 'when'"
        raise error(
            "conflict", f"'{step}' has several parts, so it has no 'otherwise'", value.place, hint
        )
    try:
        return fit(bind_for(value, scope, type), type)
    except TourneyError as refusal:
        hint = f"it stands for a skipped '{step}', so it must be {SAID[type.kind]}"
        raise TourneyError(*(replace(p, hint=p.hint or hint) for p in refusal.problems)) from None


def read_add(
    key: Scalar, value: Scalar, scope: Scope, shared: Sharing = ""
) -> AddToValue | AddToList | SetValue:
    """`shared` is the step's own setting."""
    symbol, who = read_target(key, "add", scope)
    name = symbol.name
    scope.used.add(name)
    if symbol.type.kind is Kind.MULTISET and not symbol.parts:
        return _add_to_list(symbol, who, value, scope, shared)
    if symbol.type.kind is Kind.LABEL and symbol.role is Role.COUNTER:
        return _move_along(key, symbol, who, value, scope)
    if symbol.type != NUMBER:
        message = f"'{name}' is {SAID[symbol.type.kind]}, and only a number can be added to"
        hint = "use 'set'"
        if symbol.type.kind in lists.LISTS:
            message = f"'{name}' is a list that cannot grow"
            hint = "use a counter that says what it can hold, as in  holds: [rope, torch]"
        raise error("wrong-type", message, key.place, hint)
    is_the_gms = scope.by_gm and symbol.role is Role.VALUE and symbol.unseen
    return AddToValue(name, bind_as(value, scope, NUMBER), who, "bout" if is_the_gms else "")


def _move_along(
    key: Scalar, symbol: Symbol, who: Expr | None, value: Scalar, scope: Scope
) -> SetValue:
    """`add: {state: 1}` moves a counter of labels one place along its `one_of`."""
    is_foe = isinstance(who, Who) and who.party is Party.FOE
    if (symbol.shared or (who and not is_foe)) and not (scope.by_gm or scope.one_at_a_time):
        message = f"several contestants might move '{symbol.name}' at once"
        hint = "put the step in a group with  turns: seat order  or give it  who: gm"
        raise error("conflict", message, key.place, hint)
    now = Read(symbol.type, Span.of(key), symbol.name, who)
    moved = Shifted(symbol.type, Span.of(value), now, bind_as(value, scope, NUMBER))
    return SetValue(symbol.name, moved, who=who)


def _add_to_list(
    symbol: Symbol, who: Expr | None, value: Scalar, scope: Scope, shared: Sharing
) -> AddToList:
    """A minus sign before it all takes the entries away."""
    text = value.text.lstrip()
    away = text.startswith(("-", "−")) and not label_in(text, symbol.type)
    if away:
        value = replace(value, text=value.text.replace(text[0], " ", 1))
    entries = fit(bind(value, scope, symbol.type), symbol.type)
    _check_signs(symbol, value, entries, away)
    source = shared or _sharing_of(entries, scope)
    goes_to_one_list = bool(source and who and people.is_same_for_all(who, scope, source))
    is_once = symbol.shared or goes_to_one_list or (scope.by_gm and who)
    once = once_for(source, symbol.shared, who) if is_once else ""
    return AddToList(Holder(symbol.name, who, symbol.shared), entries, away, once)


def _check_signs(symbol: Symbol, value: Scalar, entries: Expr, away: bool) -> None:
    """Refuses `-old + new` and `new - old`, which look as if they put one in and take one out."""
    node, name = parse(Span.of(value)), symbol.name
    if not (isinstance(node, ast.Operation) and node.operators[0] in ("+", "-")):
        return
    hint = f'to take away several, write  {name}: "-[one, other]"'
    hint += f"\nto exchange them, write  set: {{{name}: {name} - old + new}}"
    if away:
        message = "it is unclear whether the minus sign is for all of this, or for its first part"
        raise error("ambiguous", message, value.place, hint)
    if isinstance(entries, Apply) and entries.function == "without":
        whole = entries.arguments[0]
        is_one = isinstance(whole, ListOf) and [p.type.kind for p in whole.items] == [Kind.LABEL]
        is_named = isinstance(whole, Const) and label_in(whole.span.text, symbol.type)
        if is_one or is_named:
            message = f"this would add '{whole.span.text}', but take nothing out of '{name}'"
            raise error("ambiguous", message, value.place, hint)


def _sharing_of(entries: Expr, scope: Scope) -> Sharing:
    """Who shares these very entries. Those that are written out are each contestant's own."""
    if _is_written_out(entries):
        return ""
    if people.is_same_for_all(entries, scope):
        return "bout"
    return "team" if people.is_same_for_all(entries, scope, "team") else ""


def _is_written_out(entries: Expr) -> bool:
    """Whether the entries are named in the rule, as in `ante * coin`, and not read from a value."""
    match entries:
        case Copies():
            return _is_written_out(entries.source)
        case Conditional():
            return _is_written_out(entries.then) and _is_written_out(entries.otherwise)
        case Read():
            return False
    return all(map(_is_written_out, entries.parts()))


def read_target(key: Scalar, verb: str, scope: Scope) -> tuple[Symbol, Expr | None]:
    """What a line of `set` or `add` changes, and whose it is if not one's own."""
    target, who = parse(Span.of(key)), None
    if isinstance(target, ast.Dotted):
        who = _receiver(target, verb, scope)
        target = target.name
    name, place = target.span.text, target.span.place
    if not (symbol := scope.symbols.get(name)):
        raise scope.unknown(name, place)
    _check_changes(name, symbol, place)
    if verb == "set" and isinstance(who, Who) and who.party is Party.ME:
        return symbol, None
    if who and symbol.role is not Role.COUNTER:
        done = "set" if verb == "set" else "added to"
        message = f"'{name}' is not a counter, and only a counter can be {done} by another"
        raise error("read-only", message, place, "list it under 'counters'")
    return symbol, who


def _receiver(target: ast.Dotted, verb: str, scope: Scope) -> Expr:
    owner, name = target.owner, target.name.word
    if team := people.other_team(owner, name, scope):
        return team
    party = names.party(owner, scope, whole=True)
    several = party in CROWDS or (party is Party.FOE and scope.company is Opposition.CROWD)
    if several and scope.company in (Opposition.DUEL, Opposition.CROWD):
        message = f"'{verb}' reaches one contestant, and '{party}' can be several"
        hint = f"pick one first, with  target: {{choose: foes}}  and write target.{name}"
        if party in CROWDS:
            hint += f"\nfor all of them, give the step  who: {party}  and write plain {name}"
        if party is Party.TEAM:
            hint = f"give the counter  shared: team  and write plain {name}"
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
        elif symbol.role in (Role.PARAMETER, Role.ENTRY):
            hint = f"change a copy of it, made with  set: {{{name}_now: {name}}}"
        elif symbol.role is not Role.COLUMN:
            hint = ""
        raise error("read-only", message, place, hint)
