"""Turns an expression's syntax tree into a typed `Expr`: resolves its names, and checks its types.

With a roster column `skill`, the text `d6 + foe.skill` in a `roll` becomes

    Arithmetic(NUMBER, "+", Thrown(1, 6), Read("skill", who=Who(FOE)))

Outside a `roll`, `d6` is a constant of type DICE, and the same text is refused.

Many methods take `expected`, the type that the context expects. It is not enforced. It decides what
an ambiguous word means: in `aim == head`, the type of `aim` makes `head` one of its labels.

`Binder.bind_unthrown` hands each kind of node to the module that knows it.
"""

import re
from collections.abc import Mapping
from dataclasses import field, replace
from functools import partial

from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.loader.expressions import (
    calls,
    comparisons,
    formulas,
    indirect_labels,
    lists,
    names,
    operators,
    people,
    pools,
    ranges,
)
from tourney.loader.expressions.arguments import Given
from tourney.loader.expressions.dice import (
    bind_dice,
    bind_modified,
    thrown,
)
from tourney.loader.expressions.dice_hints import check_counting
from tourney.loader.expressions.scope import Role, Scope, Symbol
from tourney.loader.expressions.type_rules import WORDS, label_in, require
from tourney.model.expressions import (
    Arguments,
    Const,
    Die,
    Element,
    Expr,
    Lookup,
    NamedWith,
    Party,
    Read,
    Who,
)
from tourney.model.lists import OnlyEntry
from tourney.model.tables import CONTESTANT, DICE, NUMBER, TEXT, YES_NO, Type
from tourney.model.values import Kind, Value, as_number, check_size, whole_if_possible
from tourney.problems import TourneyError, error
from tourney.spelling import counted, fold
from tourney.syntax.expression import ast
from tourney.syntax.expression.ast import Span, Syntax
from tourney.syntax.expression.mistakes import RespellingError
from tourney.syntax.expression.parser import parse
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import Scalar

_MOST_EFFORT = 10_000
"""The most work that evaluating one expression may take, as `Expr.effort` counts it."""


def bind(scalar: Scalar, scope: Scope, expected: Type | None = None, rolling: bool = False) -> Expr:
    """The expression in `scalar`, which may be of any type."""
    return Binder(scope, rolling).whole(scalar, expected)


def bind_for(scalar: Scalar, scope: Scope, type: Type) -> Expr:
    """As `bind`, but a label is replaced by the value that it names, if `type` needs that."""
    return Binder(scope).resolve_label(bind(scalar, scope, type), type.kind)


def bind_as(scalar: Scalar, scope: Scope, type: Type) -> Expr:
    """As `bind_for`, but an expression of any other kind is refused."""
    return require(bind_for(scalar, scope, type), type.kind)


def settled(scalar: Scalar, scope: Scope, type: Type) -> Value:
    """The value of an expression that must be known before any bout starts."""
    expr = bind_as(scalar, scope, type)
    if not is_constant(expr):
        message = f"'{expr.span.text}' can differ from one contestant to the next"
        raise error("bad-value", message, scalar.place, "use only plain values and options here")
    return constant(expr)


@frozen()
class Binder:
    scope: Scope
    rolling: bool = False
    """Whether dice are thrown, and not kept as values."""
    crowds: frozenset[Party] = frozenset()
    """The groups, such as `foes`, that an enclosing `sum`, `count` or the like iterates over."""
    die: str = ""
    """The name of a roll, where it stands for each of its dice in turn."""
    formulas: tuple[Span, ...] = ()
    """Where each formula that is being expanded was named, the outermost first."""
    owner: Expr | None = None
    """While `foe.some_formula` is expanded, the `foe` whose values its names refer to."""
    items: Mapping[str, Element] = field(default_factory=dict)
    """The lists that an enclosing aggregate goes through, by their text. Each is then one entry."""

    @property
    def die_variable(self) -> str:
        """A formula has its own, so that it can be given one die while it looks at others."""
        return f"die {len(self.formulas)}"

    @property
    def variable(self) -> str:
        """The variable for a list that is gone through here."""
        return f"entry {len(self.formulas)} {len(self.items)}"

    @property
    def site(self) -> str:
        """Tells apart the dice of a formula that is named twice, so that each is thrown anew."""
        return "".join(f"{span.start} " for span in self.formulas)

    def bind(self, node: Syntax, expected: Type | None = None) -> Expr:
        expr = self.bind_unthrown(node, expected)
        if expr.effort > _MOST_EFFORT:
            message = "this expression is nested past the limit of what can be worked out at once"
            raise error("limit", message, node.span.place, "work it out in parts, with 'set'")
        return thrown(expr, self.site) if self.rolling and expr.type.kind is Kind.DICE else expr

    def number(self, node: Syntax) -> Expr:
        return require(operators.numeric(node, self), Kind.NUMBER)

    def condition(self, node: Syntax) -> Expr:
        return require(self.resolve_label(self.bind(node, YES_NO), Kind.YES_NO), Kind.YES_NO)

    def dice_value(self, node: Syntax) -> Expr:
        dice = replace(self, rolling=False).bind(node, DICE)
        return require(self.resolve_label(dice, Kind.DICE), Kind.DICE)

    def attempt(self, node: Syntax) -> Expr | None:
        """What `node` would be bound to, or None if it is refused. Nothing is recorded."""
        try:
            found = replace(self, scope=self._scratch()).bind_unthrown(node, NUMBER)
        except TourneyError:
            return None
        # Whoever asks is looking for lists, and `hand.value` is to be read as going through one.
        return None if isinstance(found, Lookup) and isinstance(found.keys[0], OnlyEntry) else found

    def _scratch(self) -> Scope:
        return replace(self.scope.scratch(), deciding=False)

    def in_scope(self, scope: Scope) -> "Binder":
        return replace(self, scope=scope)

    def for_each_entry(self, text: str, item: Element) -> "Binder":
        return replace(self, items={**self.items, text: item}, rolling=False)

    def outside_lists(self) -> "Binder":
        """A binder for which the name of a list means all of it again."""
        return replace(self, items={f"{text} ": item for text, item in self.items.items()})

    def equals(self, span: Span, left: Expr, right: Expr) -> Expr:
        return comparisons.equals(span, left, right, self)

    def for_each_die(self, roll: str) -> "Binder":
        return replace(self, die=roll, rolling=False)

    def resolve_label(self, expr: Expr, kind: Kind | None, whose: Expr | None = None) -> Expr:
        """Where a label will not do, the value that it names. See `indirect_labels.py`.

        Any other expression is returned as it is. `kind` is what the context needs.
        """
        if (expr.type, kind) == (YES_NO, Kind.NUMBER):
            check_counting(expr, self.scope)
        if expr.type.kind is not Kind.LABEL or kind in WORDS:
            return expr
        kept = replace(self, rolling=False)
        whose = whose or indirect_labels.owner_of(expr)
        return indirect_labels.values_named(
            expr, kind, self.scope, lambda name: kept._name(name, whose)
        )

    def _name(self, name: ast.Name, whose: Expr | None) -> Expr:
        me = Who(CONTESTANT, name.span, Party.ME)
        found = names.value_of(whose or self.owner or me, name, name.span, self.scope)
        return self._expanded(found, None)

    def _bare(self, node: ast.Name, expected: Type | None) -> Expr:
        found = names.bare(node, self.scope, expected, self.crowds)
        if self.owner and isinstance(found, Read):
            found = names.value_of(self.owner, node, node.span, self.scope)
        elif self.owner and isinstance(found, Who):
            found = formulas.as_seen_by(self.owner, found, self.formulas[0])
        return self._expanded(found, expected)

    def _expanded(self, found: Expr, expected: Type | None) -> Expr:
        """If `found` reads a formula, the formula's own expression; otherwise `found`."""
        symbol = self.scope.symbols.get(found.name) if isinstance(found, Read) else None
        if not (isinstance(found, Read) and symbol and symbol.formula):
            return found
        if symbol.parameters:
            raise _wrong_arguments(symbol, found.span)
        rolling = self.rolling and symbol.role is Role.FORMULA
        scope = replace(self.scope, arguments={}) if self.scope.arguments else self.scope
        inner = Binder(scope, rolling, formulas=(*self.formulas, found.span), owner=found.who)
        text = symbol.formula
        expected = expected if symbol.role is Role.FORMULA else Type(symbol.type.kind)
        return formulas.named(
            found, inner.formulas, self.scope, lambda: inner.whole(text, expected)
        )

    def _call(self, call: ast.Call, expected: Type | None) -> Expr:
        symbol = self.scope.symbols.get(call.function.word)
        if not (symbol and symbol.formula and symbol.parameters):
            return calls.bind_call(call, self, expected)
        if call.where or len(call.arguments) != len(symbol.parameters):
            raise _wrong_arguments(symbol, call.span)
        self.scope.used.add(symbol.name)
        text, site = symbol.formula, call.function.span
        owner = self.owner
        if call.owner:
            owner = require(self.bind(call.owner, names.OWNER), Kind.CONTESTANT)
        given = {
            name: Given(node, self, node.span.text in (self.die, *self.items))
            for name, node in zip(symbol.parameters, call.arguments, strict=True)
        }
        scope = replace(self.scope, arguments={name: g.argument for name, g in given.items()})
        inner = Binder(scope, self.rolling, formulas=(*self.formulas, site), owner=owner)
        read = Read(NUMBER, site, symbol.name, owner)
        found = formulas.named(read, inner.formulas, scope, lambda: inner.whole(text, expected))
        (value,) = found.parts()[:1]
        if symbol.name not in scope.formulas:
            told = replace(inner._scratch(), arguments={n: g.placeholder for n, g in given.items()})
            scope.formulas[symbol.name] = value
            with told.findings.collecting():
                scope.formulas[symbol.name] = Binder(told, self.rolling).whole(text, expected)
        arguments = Arguments(tuple(each.value for each in given.values()))
        return NamedWith(value.type, call.span, symbol.name, value, owner, arguments=arguments)

    def whole(self, scalar: Scalar, expected: Type | None) -> Expr:
        """Parses and binds all the text of `scalar`."""
        span = Span.of(scalar)
        # A label may have spaces or dashes in it, where it stands alone.
        may_be_label = as_number(scalar.text) is None
        if expected:
            may_be_label = expected.kind in WORDS or bool(
                expected.labels and not expected.of_numbers
            )
        if may_be_label and not scalar.text.isidentifier():
            known = expected.spellings if expected and expected.labels else self.scope.labels
            if label := known.get(fold(scalar.text)):
                return names.label(label, span)
        ranges.check_one_value(scalar, self.scope, expected, self.rolling)
        try:
            node = parse(span)
        except RespellingError as offers:
            raise offers.first(partial(self._accepts, scalar, expected)) from None
        return self.scope.noted(scalar, self.bind(node, expected))

    def _accepts(self, typed: Scalar, expected: Type | None, mended: str, excused: str) -> bool:
        """Whether the suggestion `mended` binds, ignoring bad names that are in `excused`."""
        scope = self.scope.scratch()
        with scope.findings.collecting():
            replace(self, scope=scope).bind(parse(Span.of(Scalar(mended, typed.place))), expected)
        words = set(re.findall(r"\w+", excused))
        errors = (problem for problem in scope.findings.problems if problem.severity == "error")
        return all(p.code == "no-foe" or words.intersection(p.subjects) for p in errors)

    def among(self, crowd: Party) -> "Binder":
        """A binder for the inside of a `sum`, `count` or the like over `crowd`."""
        return replace(self, crowds=self.crowds | {crowd}, rolling=False)

    def bind_unthrown(
        self, node: Syntax, expected: Type | None = None, watched: bool = True
    ) -> Expr:
        """As `bind`, but dice stay a value even in a `roll`. Only a watcher passes `watched`."""
        if watched and (watcher := self.scope.watcher):
            return watcher.bind(node, self, expected)
        if self.items and (item := self.items.get(node.span.text)):
            return replace(item, span=node.span)
        if expected and lists.is_built_of_lists(node, self, expected):
            return lists.bind_built(node, self, expected)
        if expected and expected.of_numbers and pools.has_several_dice(node, self.scope):
            return pools.pool(node, self)
        match node:
            case ast.Number() | ast.Text():
                return _literal(node, expected)
            case ast.Name() | ast.Dotted():
                return self._reference(node, expected)
            case ast.Brackets():
                return self.bind_unthrown(node.inner, expected)
            case ast.DiceTerm():
                return bind_dice(node, self)
            case ast.Modified():
                return bind_modified(node, self)
            case ast.Call():
                return self._call(node, expected)
            case ast.Prefix():
                return operators.bind_prefix(node, self)
            case ast.Operation():
                return operators.bind_operation(node, self)
            case ast.IfElse():
                return operators.bind_if_else(node, self, expected)
            case ast.Within():
                return comparisons.bind_in(node, self)
        raise _misplaced_list(node.span)

    def _reference(self, node: ast.Name | ast.Dotted, expected: Type | None) -> Expr:
        if node.span.text == self.die:
            return Die(NUMBER, node.span, self.die_variable)
        if isinstance(node, ast.Dotted):
            team = people.other_team(node.owner, node.name.word, self.scope)
            found = names.dotted(team or self.bind(node.owner, names.OWNER), node, self.scope)
            return self._expanded(found, expected)
        if node.word in self.scope.arguments:
            return self.scope.arguments[node.word].bind(node, self, expected)
        return self._bare(node, expected)


def _literal(node: ast.Number | ast.Text, expected: Type | None) -> Expr:
    span = node.span
    if isinstance(node, ast.Number):
        return Const(NUMBER, span, check_size(whole_if_possible(node.value), span.place))
    known = label_in(node.value, expected) if expected else None
    return names.label(known, span) if known else Const(TEXT, span, node.value)


def _misplaced_list(span: Span) -> TourneyError:
    hint = "a [list] can stand only after 'in', as in hit in [body, shield]"
    if re.fullmatch(r"\[\[[^\[\],]*\]\]", span.text):
        hint = f"a roll needs no square brackets: write ({span.text[2:-2].strip()})"
    return error("wrong-type", f"'{span.text}' is a list", span.place, hint)


def _wrong_arguments(formula: Symbol, span: Span) -> TourneyError:
    message = f"the formula '{formula.name}' takes {counted(len(formula.parameters), 'value')}"
    hint = f"write it like {formula.name}({', '.join(formula.parameters)})"
    return error("bad-call", message, span.place, hint)
