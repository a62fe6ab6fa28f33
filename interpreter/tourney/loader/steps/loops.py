"""A group's `repeat`: a number of times, `forever`, or once through a list."""

from contextlib import suppress
from dataclasses import replace

from tourney import limits
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.loader.blocks import Block
from tourney.loader.expressions import lists, people
from tourney.loader.expressions.binder import Binder, bind_as
from tourney.loader.expressions.scope import Role, Scope, Symbol
from tourney.loader.sections.list_types import menu_named
from tourney.loader.steps.sources import Phrase, read_source
from tourney.model.actions import SetValue, present
from tourney.model.expressions import Const, Element, Expr, Read
from tourney.model.keys import EntryOf, ListOfLoop
from tourney.model.lists import EachEntry, Nth, Script
from tourney.model.steps import Group, Step, Through, walk
from tourney.model.tables import NUMBER
from tourney.model.values import show
from tourney.problems import TourneyError, error
from tourney.spelling import fold
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.yaml.tree import Scalar


def read_repeat(repeat: Scalar, group: Group, block: Block, scope: Scope) -> Group:
    if fold(repeat.text) == "forever":
        return replace(group, repeats=True)
    if _names_a_list(repeat, scope):
        source = read_source(Phrase(None, False, Span.of(repeat)), block, scope).entries
        return _through(source, group, scope)
    times = bind_as(repeat, scope, NUMBER)
    if is_constant(times):
        count = constant(times)
        if not isinstance(count, int):
            message = f"'repeat' must be a whole number, but it is {show(count)}"
            raise error("not-whole", message, repeat.place)
        if count > limits.REPETITIONS:
            message = f"{count:,} is past the limit of {limits.REPETITIONS:,} repetitions"
            raise error("limit", message, repeat.place)
    return replace(group, repeats=True, times=times)


def _names_a_list(repeat: Scalar, scope: Scope) -> bool:
    phrase = Phrase(None, False, Span.of(repeat))
    if phrase.words or menu_named(phrase.parts[0].text, scope):
        return True
    symbol = scope.find(phrase.parts[0].text)
    if symbol and symbol.type.kind in lists.LISTS:
        return True
    with suppress(TourneyError):
        found = Binder(scope).attempt(parse(phrase.parts[0]))
        return bool(found and found.type.kind in lists.LISTS)
    return False


def _through(source: Expr, group: Group, scope: Scope) -> Group:
    span, type = source.span, source.type
    count = Read(NUMBER, span, group.name)
    if isinstance(source, Script):
        times: Expr = Const(NUMBER, span, len(source.items))
        entry = Nth(type.entry, span, source, count)
    else:
        times = EachEntry(NUMBER, span, "count", source, Element(type.entry, span))
        entry = Nth(type.entry, span, Read(type, span, ListOfLoop(group.name)), count)
    through = Through(source, entry, people.is_same_for_all(source, scope))
    return replace(group, repeats=True, times=times, through=through)


def symbol_of(loop: Group, scope: Scope) -> Symbol:
    """What a loop's name means: its count so far, or the entry that it has come to."""
    if through := loop.through:
        name, type = EntryOf(loop.name), through.entry.type
        return Symbol(name, Role.ENTRY, type, loop.place, same_for_all=through.same_for_all)
    common = loop.turns is not None or scope.common_loop_counts
    return Symbol(loop.name, Role.LOOP, NUMBER, loop.place, shared="bout" if common else "")


def mark_values_as_own(loop: Group, scope: Scope) -> None:
    """Once a loop is over, what each last `set` in it may differ, if their last turns did."""
    if not loop.loops or _all_stop_together(loop, scope):
        return
    steps = (rule for rule in walk(loop.steps) if isinstance(rule, Step) and not rule.shared)
    for name in (change.name for step in steps for change in step.sets):
        if symbol := scope.symbols.get(name):
            scope.symbols[name] = replace(symbol, same_for_all=False)


def _all_stop_together(loop: Group, scope: Scope) -> bool:
    if loop.turns is not None or any(s.ending and s.ending.kind == "leave" for s in loop.exits()):
        return False
    return all(people.is_same_for_all(expr, scope) for expr in present(loop.times, loop.until))


def step_to_next_entry(loop: Group, through: Through) -> Step:
    """Opens each turn of a loop through a list. If all have one entry, its heading names that."""
    step = Step(f"next {loop.name}", loop.place, implied=True, quiet=through.same_for_all)
    actions = (SetValue(EntryOf(loop.name), through.entry),)
    return replace(step, actions=actions, shared="bout" if through.same_for_all else "")
