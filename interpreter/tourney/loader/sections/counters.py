"""Reads `counters`: the values, such as points or wounds, that the steps of a bout change."""

import re
from dataclasses import replace

from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import bind, bind_as, settled
from tourney.loader.expressions.lists import fit_list
from tourney.loader.expressions.names import no_such_label
from tourney.loader.expressions.phrases import narration
from tourney.loader.expressions.scope import Role, Scope, Symbol
from tourney.loader.expressions.type_rules import label_in, require
from tourney.loader.sections.fields import distinct_labels
from tourney.loader.sections.list_types import menu_named, read_holds
from tourney.model.actions import Sharing
from tourney.model.expressions import Const, Expr, Party
from tourney.model.ruleset import POINTS, Counter
from tourney.model.tables import CONTESTANT, NO_LABEL, NUMBER, YES_NO, Menu, Type
from tourney.model.values import NOBODY, Kind, as_yes_no, show
from tourney.problems import Problem, TourneyError, error
from tourney.spelling import fold, suggest
from tourney.syntax.expression.ast import Span
from tourney.syntax.yaml.quoting import quote
from tourney.syntax.yaml.tree import Scalar


def read_counters(top: Block, scope: Scope) -> dict[str, Counter]:
    counters = {}
    blocks = top.blocks("counters", "start")
    for block in blocks:
        with scope.findings.collecting(block.name):
            try:
                counter = _counter(block, scope)
            except TourneyError as refusal:
                raise TourneyError(
                    *(_with_seating_hint(p, block) for p in refusal.problems)
                ) from None
            symbol = Symbol(
                block.name, Role.COUNTER, counter.type, block.place, shared=counter.shared
            )
            scope.declare(block.key, replace(symbol, secret=counter.secret, menu=counter.menu))
            counters[block.name] = scope.counters[block.name] = counter
            if counter.secret:
                scope.secret_counters.add(block.name)
    for block in blocks:
        if block.name in counters and (words := block.scalar("report")):
            report = scope.findings.attempt(narration, words, scope)
            counters[block.name] = replace(counters[block.name], report=report)
    return counters


def _with_seating_hint(problem: Problem, counter: Block) -> Problem:
    """Explains an error about `foe` or `seat`: counters are set up before anyone is seated."""
    reads_seat = problem.code == "unknown-name" and "seat" in problem.subjects
    if problem.code != "no-foe" and not reads_seat:
        return problem
    if _start_is_at_fault(counter):
        setting, name, start = "a counter's 'start'", counter.name, counter.text("start")
        value = quote(start) if "," in start else start
        hint = "start it at a plain value, and make this the first step of the bout:"
        hint += f"  start_{name}: {{set: {{{name}: {value}}}}}"
    else:
        setting = "a counter's min or max"
        hint = "leave this limit out, and keep to it with min(…) or max(…) in a step's 'set'"
    if not reads_seat:
        return replace(problem, hint=hint)
    message = f"{setting} cannot read 'seat': it is worked out before anyone is seated"
    return replace(problem, message=message, hint=hint)


def _start_is_at_fault(counter: Block) -> bool:
    """Whether it is `start`, and not `min` or `max`, that reads a seat or another contestant."""
    start = counter.scalar("start")
    if start is None:
        return False
    words = "|".join({*Party, "seat"} - {Party.ME})
    has_limits = "min" in counter or "max" in counter
    return not has_limits or bool(re.search(rf"\b({words})\b", start.text))


def read_sharing(block: Block, scope: Scope) -> Sharing:
    typed = block.scalar("shared")
    if typed and as_yes_no(typed.text) is None and fold(typed.text) != "team":
        hint = suggest(typed.text, ["yes", "no", "team"])
        raise error("bad-value", f"'shared' cannot be '{typed.text}'", typed.place, hint)
    if fold(block.text("shared")) != "team":
        return "bout" if block.flag("shared") else ""
    if not scope.teams:
        message = "this is shared by a team, but no teams fight together in these rules"
        raise error("conflict", message, block.at("shared"), "add a line such as  teams: {size: 3}")
    return "team"


def fit(expr: Expr, type: Type) -> Expr:
    """`expr`, if a counter of this type can hold whatever it gives."""
    if type.kind is Kind.MULTISET:
        return fit_list(expr, type)
    fitted = require(expr, type.kind)
    if type.kind is Kind.LABEL:
        for label in fitted.type.labels:
            if not label_in(label, type):
                raise no_such_label(label, expr.span, type)
    return fitted


def _counter(block: Block, scope: Scope) -> Counter:
    type, start, menu = _type_and_start(block, scope)
    least, most = _limits(block, type, scope)
    typed_carry, shared = block.scalar("carry"), read_sharing(block, scope)
    carry = bool(settled(typed_carry, scope, YES_NO)) if typed_carry else False
    if shared:
        all_constant = all(is_constant(part) for part in (start, least, most) if part)
        _check_shared(block, shared, carry, all_constant)
    block.only_with(typed_carry is not None, "'carry'", "report")
    counter = Counter(block.name, block.place, type, start, least, most, carry, shared)
    counter = replace(counter, about=block.text("about"), secret=block.flag("secret"), menu=menu)
    _check_seen(counter, block)
    return counter


def _check_seen(counter: Counter, block: Block) -> None:
    """What lasts beyond a bout is seen by all, and cannot be a seat in it."""
    if counter.carry and counter.type == CONTESTANT:
        message = f"'{block.name}' holds one of a bout's contestants, so it cannot carry"
        raise error("conflict", message, block.at("carry"))
    if counter.secret and (counter.carry or counter.name == POINTS):
        why = "carry" if counter.carry else "be the score"
        message = f"a secret lasts only as long as its bout, so '{block.name}' cannot {why}"
        hint = "keep the secret in another counter, and add that to this one in the last step"
        raise error("conflict", message, block.at("secret"), hint)


def _type_and_start(block: Block, scope: Scope) -> tuple[Type, Expr, Menu | None]:
    typed, menu = block.expression("start"), None
    match block.one_of("holds", "one_of", "type"):
        case "holds":
            type, menu = read_holds(block, scope)
            usual: Expr = Const(type, Span.of(Scalar("none", block.place)), ())
            start = fit(bind(typed, scope, type), type) if typed else usual
        case "one_of":
            type = Type(Kind.LABEL, _labels(block, scope))
            scope.add_labels(type.labels)
            start = fit(bind(typed or Scalar(type.labels[0], block.place), scope, type), type)
        case "type":
            type = _stated_type(block)
            usual = Const(type, Span.of(Scalar("nobody", block.place)), NOBODY)
            start = bind_as(typed, scope, type) if typed else usual
        case _ if typed and not block.scalar("start"):
            hint = "say what it can hold, as in  holds: [rock, paper, scissors]"
            raise error(
                "missing", f"'{block.name}' is a list, and has no 'holds'", typed.place, hint
            )
        case _:
            start = bind(typed or Scalar("0", block.place), scope)
            type = start.type
    if block.name == POINTS:
        require(start, Kind.NUMBER)
    return type, start, menu


def _labels(block: Block, scope: Scope) -> tuple[str, ...]:
    """Those of a menu or a list, and `none` before them if that is what it starts as."""
    menu = menu_named(block.text("one_of"), scope)
    labels = (
        menu.type.labels if menu else distinct_labels(block.words("one_of"), block.at("one_of"))
    )
    is_empty = block.text("start") == NO_LABEL and NO_LABEL not in map(fold, labels)
    return (NO_LABEL, *labels) if is_empty and not scope.find(NO_LABEL) else labels


def _stated_type(block: Block) -> Type:
    typed = block.need("type", "contestant")
    if fold(typed.text) != Kind.CONTESTANT:
        hint = "a counter's 'start' settles any other type: a number, yes or no, or dice"
        hint += "\nfor a list, say what it can hold, as in  holds: [rock, paper, scissors]"
        message = f"a counter's 'type' can only be contestant, not '{typed.text}'"
        raise error("bad-value", message, typed.place, hint)
    return CONTESTANT


def _limits(block: Block, type: Type, scope: Scope) -> tuple[Expr | None, Expr | None]:
    block.only_with(type == NUMBER, "a number", "min", "max")
    least, most = (
        bind_as(s, scope, NUMBER) if s else None for s in map(block.scalar, ("min", "max"))
    )
    if least and most and is_constant(least) and is_constant(most):
        low, high = constant(least), constant(most)
        if low > high:  # type: ignore[operator]
            message = f"the min of '{block.name}', {show(low)}, is above its max, {show(high)}"
            raise error("bad-range", message, block.at("min"))
    return least, most


def _check_shared(block: Block, shared: Sharing, carry: bool, all_constant: bool) -> None:
    """A shared counter cannot depend on one contestant, and only a team's can outlast a bout."""
    if shared == "team" and not all_constant:
        message = f"'{block.name}' is shared by a team, so it belongs to no one member"
        hint = "its start, min and max can use only numbers and options"
        raise error("conflict", message, block.at("shared"), hint)
    if shared == "bout" and (carry or not all_constant):
        message = f"'{block.name}' is shared, so it belongs to one bout and to no one contestant"
        hint = "it cannot carry, and its start, min and max can use only numbers and options"
        raise error("conflict", message, block.at("shared"), hint)
