"""What a tactic's `pick` names, for each kind of decision.

aim: helm                             one option
discard: those(hand where …)          a list
script: [attack, defend, feint]       each part in order
bid: {pick: {face: 6}}                parts by name; the rest take their earliest option
again: hand < 4                       the dice to throw again; also `all` and `none`
"""

from tourney.loader.blocks import Block, as_expression
from tourney.loader.expressions import aggregates
from tourney.loader.expressions.binder import Binder, bind_for
from tourney.loader.expressions.scope import Scope
from tourney.loader.sections.counters import fit
from tourney.model.actions import Decision
from tourney.model.expressions import Comparison, Const, Element, Expr, Logic, Read
from tourney.model.lists import EachEntry
from tourney.model.offers import Entries, Parts, Placing
from tourney.model.tables import NUMBER, POOL, YES_NO, Type
from tourney.model.values import EMPTY_WORDS, Kind
from tourney.problems import error
from tourney.spelling import counted, fold, suggest
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import KeyValue, Mapping, Node, Scalar


def read_pick(node: Node, step: Block, decision: Decision, scope: Scope) -> Expr:
    offer = decision.offer
    if isinstance(offer, Parts):
        return _parts(node, step, decision, scope)
    if isinstance(offer, Placing) and len(decision.names) > 1:
        hint = "rank the ways to place them, as in  prefer: [highest a, highest b]"
        message = f"'{step.name}' assigns several values, so there is no one to pick"
        raise error("conflict", message, node.place, hint)
    if isinstance(offer, Entries) and decision.type == POOL and isinstance(node, Scalar):
        return _dice(node, offer.source, scope)
    if isinstance(offer, Entries) and offer.sizes and fold(as_expression(node).text) == "all":
        return offer.source
    return _one(node, step, decision.type, scope)


def _one(node: Node, step: Block, type: Type, scope: Scope) -> Expr:
    if not isinstance(node, Scalar) and (
        isinstance(node, Mapping) or type.kind is not Kind.MULTISET
    ):
        message = f"'{step.name}' is one choice, and this picks several"
        raise error("wrong-type", message, node.place, "to rank the options, use 'prefer'")
    return fit(bind_for(as_expression(node), scope, type), type)


def _parts(node: Node, step: Block, decision: Decision, scope: Scope) -> Expr:
    """A condition that holds for the option whose parts are as picked."""
    types, block = decision.gives(), Block(step.key, {"pick": KeyValue(step.key, node)})
    picks: dict[str, Node] = {key.text: value for key, value in block.lines("pick")}
    for key, _ in block.lines("pick"):
        if key.text not in types:
            message = f"'{step.name}' has no part called '{key.text}'"
            raise error("unknown-name", message, key.place, suggest(key.text, types))
    if not picks:
        listed = block.words("pick")
        if len(listed) != len(types):
            message = (
                f"'{step.name}' has {counted(len(types), 'part')}, and this picks {len(listed)}"
            )
            hint = "list one for each, in square brackets; or rank the options with 'prefer'"
            raise error("wrong-type", message, node.place, hint)
        picks = dict(zip(types, listed, strict=True))
    tests: list[Expr] = []
    for name, pick in picks.items():
        value = _one(pick, step, types[name], scope)
        tests.append(
            Comparison(YES_NO, value.span, ("==",), (Read(types[name], value.span, name), value))
        )
    if len(tests) == 1:
        return tests[0]
    return Logic(YES_NO, tests[0].span, ("and",) * (len(tests) - 1), tuple(tests))


def _dice(text: Scalar, pool: Expr, scope: Scope) -> Expr:
    """In a condition, the roll's name stands for each of its dice, as it does in `reroll`."""
    span, word = Span.of(text), fold(text.text)
    if word in ("all", *EMPTY_WORDS) and not scope.find(word):
        die, test = Element(NUMBER, span), Const(YES_NO, span, word == "all")
        return EachEntry(POOL, span, "those", pool, die, test)
    node, binder = parse(span), Binder(scope)
    if (dice := binder.attempt(node)) and dice.type == POOL:
        return binder.bind(node)
    whole = pool.source if isinstance(pool, EachEntry) else pool
    return aggregates.those_where(parse(whole.span), node, span, binder)
