"""A step's `draw`."""

from dataclasses import replace

from tourney.engine.expressions.evaluator import is_constant
from tourney.loader.blocks import Block
from tourney.loader.expressions import names
from tourney.loader.expressions.binder import Binder
from tourney.loader.expressions.phrases import narration
from tourney.loader.expressions.scope import Scope
from tourney.loader.sections.list_types import type_of_words
from tourney.loader.sections.tactics import Tactics
from tourney.loader.steps.sources import ListSource, Phrase, is_just_one, read_sizes, read_source
from tourney.loader.steps.values import give_value
from tourney.model.actions import Decision, Plan
from tourney.model.expressions import CROWDS, NEIGHBOURS, Across, Const, Expr, Party, Read, Who
from tourney.model.list_actions import Draw
from tourney.model.tables import CONTESTANT
from tourney.problems import error
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse


def read_draw(block: Block, scope: Scope, tactics: Tactics) -> Draw | Decision:
    block.one_of("draw", "roll", "reroll", "choose", "take", "assign")
    count, text = None, block.scalar("draw")
    if text and (someone := _draw_someone(block, Phrase.of(text, scope), scope, tactics)):
        return someone
    if text is None:
        type = type_of_words(block.items("draw"), block, scope)
        source = ListSource(Const(type, Span.of(block.expression("draw") or block.key), type.full))
    else:
        phrase = Phrase.of(text, scope)
        source = read_source(phrase, block, scope)
        if phrase.how_many:
            sizes = read_sizes(phrase.how_many, scope)
            if sizes.low is not sizes.high:
                hint = "to decide how many, give an earlier step a 'choose', and use its name here"
                message = f"'{phrase.how_many.text}' does not say how many are drawn"
                raise error("bad-value", message, phrase.how_many.place, hint)
            if isinstance(sizes.low, Const) and not sizes.low.option and "-" in sizes.low.span.text:
                hint = "to put entries back, use 'add'"
                raise error(
                    "bad-value", "a draw cannot be of less than 0", sizes.low.span.place, hint
                )
            count = None if is_just_one(sizes) else sizes.low
    _check_it_runs_down(source)
    words = block.scalar("ask")
    ask = scope.findings.attempt(narration, words, scope) if words else None
    draw = Draw(block.name, source.entries, count, source.holder, source.menu, ask=ask)
    give_value(block.key, draw.type, scope)
    scope.symbols[block.name] = replace(scope.symbols[block.name], menu=source.menu)
    return draw


def _draw_someone(block: Block, phrase: Phrase, scope: Scope, tactics: Tactics) -> Decision | None:
    """`draw: foes`: a decision that nobody is asked for, and that every tactic makes at random."""
    listed, test = phrase.parts
    crowd = names.party(parse(listed), scope, whole=True) if listed.text in CROWDS else None
    if crowd is None:
        return None
    if phrase.how_many and not is_just_one(read_sizes(phrase.how_many, scope)):
        hint = "for another, add a step such as  draw: others where others != first_one"
        raise error("bad-value", "a step draws only one contestant", phrase.how_many.place, hint)
    binder = Binder(scope).among(crowd)
    binder.bind(parse(listed), CONTESTANT)
    allow = _about_the_one_drawn(binder.condition(parse(test)), crowd, block.name) if test else None
    give_value(block.key, CONTESTANT, scope)
    plans = dict.fromkeys(tactics.column.labels, (Plan(block.place),))
    return Decision((block.name,), CONTESTANT, crowd, plans, allow, by_gm=True, by_lot=True)


def _about_the_one_drawn(test: Expr, crowd: Party, name: str) -> Expr:
    """In `foes where foes.health > 0`, puts the option in place of each `foes`."""
    if isinstance(test, Who) and test.party is crowd:
        return Read(CONTESTANT, test.span, name)
    if isinstance(test, Across) and test.crowd is crowd and test.function not in NEIGHBOURS:
        return test
    return test.with_parts(lambda part: _about_the_one_drawn(part, crowd, name))


def _check_it_runs_down(source: ListSource) -> None:
    """Refuses `draw: pack + discards`, which would leave the entry where it was."""
    if source.holder or is_constant(source.entries):
        return
    reads = (part for part in source.entries.walk() if isinstance(part, Read))
    if kept := [read for read in reads if read.type.kind is source.entries.type.kind]:
        span = source.entries.span
        message = f"'{span.text}' is not one list, so what is drawn could not leave it"
        hint = f"draw from '{kept[0].span.text}' itself; 'where' narrows it, and 'set' can fill it"
        if kept[0] is source.entries:
            message = f"no step can change '{span.text}', so what is drawn could not leave it"
            hint = "draw from a counter that holds the list"
        raise error("wrong-type", message, span.place, hint)
