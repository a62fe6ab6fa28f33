"""Counters."""

import re
from dataclasses import replace

from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import bind, bind_as, settled
from tourney.loader.expressions.names import no_such_label
from tourney.loader.expressions.phrases import narration
from tourney.loader.expressions.scope import Role, Scope, Symbol
from tourney.loader.expressions.type_rules import label_in, require
from tourney.loader.sections.fields import distinct_labels
from tourney.model.expressions import Expr, Party
from tourney.model.ruleset import POINTS, Counter
from tourney.model.steps import Sharing
from tourney.model.tables import NUMBER, YES_NO, Type
from tourney.model.values import Kind, as_yes_no, show
from tourney.problems import Problem, TourneyError, error
from tourney.spelling import fold, suggest
from tourney.syntax.yaml.quoting import quote
from tourney.syntax.yaml.tree import Scalar


def read_counters(top: Block, scope: Scope) -> dict[str, Counter]:
    counters = {}
    blocks = top.blocks("counters", "start")
    for block in blocks:
        with scope.findings.noting(block.name):
            try:
                counter = _counter(block, scope)
            except TourneyError as refusal:
                raise TourneyError(*(_way_out(p, block) for p in refusal.problems)) from None
            symbol = Symbol(
                block.name, Role.COUNTER, counter.type, block.place, shared=counter.shared
            )
            scope.declare(block.key, symbol)
            counters[block.name] = counter
    for block in blocks:
        if block.name in counters and (words := block.scalar("report")):
            report = scope.findings.attempt(narration, words, scope)
            counters[block.name] = replace(counters[block.name], report=report)
    return counters


def _way_out(problem: Problem, counter: Block) -> Problem:
    """A counter is set up before anyone has a foe or a seat."""
    start, name = counter.scalar("start"), counter.name
    seat = problem.code == "unknown-name" and "seat" in problem.subjects
    if problem.code != "no-foe" and not seat:
        return problem
    hint = "leave this limit out, and keep to it with min(…) or max(…) in a step's 'set'"
    words, key = "|".join({*Party, "seat"} - {Party.ME}), "a counter's min or max"
    if start and (
        re.search(rf"\b({words})\b", start.text) or not {"min", "max"} & {*counter.entries}
    ):
        key = "a counter's 'start'"
        value = quote(text) if "," in (text := counter.text("start")) else text
        hint = "start it at a plain value, and make this the first step of the bout:"
        hint += f"  start_{name}: {{set: {{{name}: {value}}}}}"
    message = f"{key} cannot read 'seat': it is worked out before anyone is seated"
    return replace(problem, message=message if seat else problem.message, hint=hint)


def read_sharing(block: Block, scope: Scope) -> Sharing:
    if (
        (typed := block.scalar("shared"))
        and as_yes_no(typed.text) is None
        and fold(typed.text) != "team"
    ):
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
    for label in require(expr, type.kind).type.labels if type.kind is Kind.LABEL else ():
        if not label_in(label, type):
            raise no_such_label(label, expr.span, type)
    return require(expr, type.kind)


def _counter(block: Block, scope: Scope) -> Counter:
    if "one_of" in block:
        type = Type(Kind.LABEL, distinct_labels(block.words("one_of"), block.at("one_of")))
        scope.add_labels(type.labels)
        first = block.scalar("start") or Scalar(type.labels[0], block.place)
        start = fit(bind(first, scope, type), type)
    else:
        start = bind(block.scalar("start") or Scalar("0", block.place), scope)
        type = start.type
    if block.name == POINTS:
        require(start, Kind.NUMBER)
    if type.kind is Kind.CONTESTANT:
        raise error("wrong-type", "a counter cannot hold a contestant", start.span.place)
    block.only_with(type == NUMBER, "a number", "min", "max")
    least, most = (
        bind_as(s, scope, NUMBER) if s else None for s in map(block.scalar, ("min", "max"))
    )
    if least and most and is_constant(least) and is_constant(most):
        low, high = constant(least), constant(most)
        if low > high:  # type: ignore[operator]
            message = f"the min of '{block.name}', {show(low)}, is above its max, {show(high)}"
            raise error("bad-range", message, block.at("min"))
    lasting, shared = block.scalar("carry"), read_sharing(block, scope)
    carry = bool(lasting and settled(lasting, scope, YES_NO))
    if shared and (
        (carry and shared != "team")
        or not all(is_constant(part) for part in (start, least, most) if part)
    ):
        message = f"'{block.name}' is shared, so it belongs to one bout and to no one contestant"
        hint = "it cannot carry, and its start, min and max can use only numbers and options"
        if shared == "team":
            message = f"'{block.name}' is shared by a team, so it belongs to no one member"
            hint = "its start, min and max can use only numbers and options"
        raise error("conflict", message, block.at("shared"), hint)
    block.only_with(lasting is not None, "'carry'", "report")
    about = block.text("about")
    return Counter(block.name, block.place, type, start, least, most, carry, shared, None, about)
