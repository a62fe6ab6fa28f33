"""What a `choose` or a `take` offers.

choose: guards                          Menu
choose: 1 to purse                      Numbers
take: hand                              Entries
take: 2 from hand                       Entries, with sizes
choose: 3 of actions                    Parts, named "script 1" to "script 3"
choose: {quantity: 1 to 9, face: 1 to 6}    Parts
"""

import math
import re
from collections import defaultdict

from tourney import limits
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.loader.blocks import Block, scalars
from tourney.loader.expressions import lists
from tourney.loader.expressions.binder import Binder, bind
from tourney.loader.expressions.scope import Opposition, Role, Scope
from tourney.loader.expressions.type_rules import unify
from tourney.loader.findings import AlreadyReported
from tourney.loader.sections.fields import distinct_labels, kind_of
from tourney.loader.sections.list_types import menu_named
from tourney.loader.steps.sources import ListSource, Phrase, is_just_one, read_sizes, read_source
from tourney.model.expressions import CROWDS, Apply, Const, Expr, Party, Read
from tourney.model.list_actions import TakeOut
from tourney.model.offers import Entries, Numbers, Offer, Parts, Placing
from tourney.model.tables import CONTESTANT, NUMBER, YES_NO, Menu, MenuEntry, Type
from tourney.model.values import Kind, as_range
from tourney.problems import Place, TourneyError, error
from tourney.spelling import closest
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import KeyValue, Scalar, Sequence

CHOOSING = ("choose", "take")


@frozen()
class Choice:
    """One value that is chosen."""

    name: str
    type: Type
    offer: Offer
    source: ListSource | None = None
    """The list that it is chosen from, if it is one."""


@frozen()
class Offered:
    choices: tuple[Choice, ...]
    offer: Offer
    taken: tuple[TakeOut, ...] = ()
    script: Type | None = None
    """For a script, the type of all its choices as a list."""


def chosen_names(step: Block) -> list[Scalar]:
    keys = [key for key in CHOOSING if key in step]
    parts = [line.key for key in keys for line in step.lines(key)]
    return [step.key] if keys and not parts else parts


def listed_labels(step: Block) -> list[str]:
    """The labels that a step declares by offering them."""
    words: list[Scalar] = []
    for key in (key for key in (*CHOOSING, "draw") if key in step):
        for _, node in step.lines(key) or [step.entries[key]]:
            if isinstance(node, Scalar):
                words += Phrase.of(node).words
            elif isinstance(node, Sequence):
                words += [item for item in node.items if isinstance(item, Scalar)]
    return [word.text for word in words if kind_of(word) is Kind.TEXT]


def read_offer(step: Block, key: str, scope: Scope) -> Offered:
    """`key` is `choose` or `take`."""
    text, script = step.scalar(key), None
    if lines := step.lines(key):
        choices = [_choice(line.key, line, step, scope) for line in lines]
    elif text and (found := _script(step, Phrase.of(text, scope), scope)):
        script, choices = found
    else:
        choices = [_choice(step.key, step.entries[key], step, scope)]
    taken = _taken(choices, step) if key == "take" else []
    if not (lines or script):
        return Offered(tuple(choices), choices[0].offer, tuple(taken))
    if math.prod(_known_size(choice.offer) for choice in choices) > limits.OPTIONS_IN_A_DECISION:
        raise too_many(step.at(key))
    fits = tuple(_is_held(each) for each in taken)
    offers, types = tuple(c.offer for c in choices), tuple(c.type for c in choices)
    return Offered(tuple(choices), Parts(offers, types, bool(script), fits), tuple(taken), script)


def too_many(place: Place) -> TourneyError:
    message = f"a decision is limited to {limits.OPTIONS_IN_A_DECISION:,} options"
    return error("limit", message, place, "split it into two steps")


def _known_size(offer: Offer) -> int:
    """How many options there are, or 1 if that is known only in a bout."""
    match offer:
        case Menu(entries=entries):
            return len(entries)
        case Numbers(Const(value=int(low)), Const(value=int(high))):
            return high - low + 1
        case Placing(count):
            return count
        case Entries(Const(value=tuple(entries)), None):
            return len(set(entries))
    return 1


def _script(step: Block, phrase: Phrase, scope: Scope) -> tuple[Type, list[Choice]] | None:
    if not (phrase.how_many and phrase.in_order):
        return None
    sizes = read_sizes(phrase.how_many, scope)
    if sizes.low is not sizes.high or is_just_one(sizes):
        return None
    length = constant(sizes.low) if is_constant(sizes.low) else None
    if not (isinstance(length, int) and 1 <= length <= limits.NESTING):
        message = f"a script needs a fixed number of choices, from 1 to {limits.NESTING}"
        hint = (
            f"if their order does not matter, write {phrase.how_many.text} from {phrase.what.text}"
        )
        raise error("bad-value", message, phrase.how_many.place, hint)
    source = read_source(phrase, step, scope)
    type, offer = source.entries.type, Entries(source.entries, None, source.menu)
    names = (f"{step.name} {number}" for number in range(1, length + 1))
    return type, [Choice(name, type.entry, offer, source) for name in names]


def _choice(key: Scalar, line: KeyValue, step: Block, scope: Scope) -> Choice:
    """`key` is the name of the value, and `line` says what is offered for it."""
    name, text = key.text, line.value
    is_empty = not isinstance(text, Scalar) and not scalars(text)
    if is_empty and step.name in scope.findings.doubtful:
        raise AlreadyReported
    if not isinstance(text, Scalar):
        return Choice(name, *_listed(Block(key, {"choose": line}), scope))
    phrase = Phrase.of(text, scope)
    if not phrase.how_many and (found := _plain(text, scope)):
        return Choice(name, *found)
    source = read_source(phrase, step, scope)
    sizes = read_sizes(phrase.how_many, scope) if phrase.how_many else None
    if sizes is None or (is_just_one(sizes) and source.entries.type.kind is not Kind.POOL):
        return Choice(
            name, source.entries.type.entry, Entries(source.entries, None, source.menu), source
        )
    return Choice(name, source.entries.type, Entries(source.entries, sizes, source.menu), source)


def _plain(source: Scalar, scope: Scope) -> tuple[Type, Offer] | None:
    """A menu, a crowd or a range. None if it should be a list."""
    text = source.text.strip()
    if menu := menu_named(text, scope):
        return menu.type, menu
    if text in CROWDS and scope.company is not Opposition.ALONE:
        scope.check_rivals(text, source.place)
        return CONTESTANT, Party(text)
    if (span := as_range(text, source.place)) and span.low is not None and span.high is not None:
        whole = Span.of(source)
        return NUMBER, Numbers(Const(NUMBER, whole, span.low), Const(NUMBER, whole, span.high))
    if to := re.search(r"\sto\s", source.text):
        ends = (Span(source, 0, to.start()), Span(source, to.end(), len(source.text)))
        return NUMBER, Numbers(*(Binder(scope).number(parse(end)) for end in ends))
    if text in scope.findings.doubtful:
        raise AlreadyReported
    named = (scope.find(word) for word in re.findall(r"\w+", text))
    if any(
        s and (s.type.kind in lists.LISTS or s.role in (Role.FORMULA, Role.MENU)) for s in named
    ):
        return None
    hint = "write a menu's name, a list's name, a [list], a range such as 1 to 6, or foes"
    listed = [name for name, symbol in scope.symbols.items() if symbol.type.kind in lists.LISTS]
    if meant := closest(text, [*scope.menus, *listed, *CROWDS]):
        hint = f"did you mean '{meant}'?"
    raise error("unknown-name", f"'{text}' is nothing to choose from", source.place, hint)


def _listed(part: Block, scope: Scope) -> tuple[Type, Offer]:
    words = part.items("choose")
    labels = distinct_labels(words, part.at("choose"))
    if len(labels) > limits.OPTIONS_IN_A_DECISION:
        raise too_many(part.at("choose"))
    if listed_labels(part):
        menu = Menu(part.name, part.place, tuple(map(MenuEntry, labels)), {})
        return menu.type, menu
    type, items = unify([bind(word, scope) for word in words])
    return type, Placing(len(items), tuple(items))


def _taken(choices: list[Choice], step: Block) -> list[TakeOut]:
    """For each list that is taken from, the removal of all that is chosen from it."""
    by_list: dict[str, list[Choice]] = defaultdict(list)
    for choice in choices:
        if choice.source and (holder := choice.source.holder):
            by_list[f"{holder.who.span.text if holder.who else ''}.{holder.name}"].append(choice)
    if not by_list:
        message = "'take' needs a counter that holds a list, for the choice to leave"
        hint = "to leave it there, write 'choose'"
        hint += (
            "\nfor options that get used up, list a counter such as  left: {holds: …, start: all}"
        )
        raise error("wrong-type", message, step.at("take"), hint)
    return [_removal(same) for same in by_list.values()]


def _removal(choices: list[Choice]) -> TakeOut:
    source = choices[0].source
    assert source is not None
    assert source.holder is not None
    span, type = source.entries.span, source.entries.type
    chosen = [lists.as_list(Read(choice.type, span, choice.name), type) for choice in choices]
    return TakeOut(source.holder, lists.joined(chosen, span))


def _is_held(taken: TakeOut) -> Expr:
    holder = taken.holder
    whole = Read(taken.entries.type, taken.entries.span, holder.name, holder.who)
    return Apply(YES_NO, whole.span, "holds all", (whole, taken.entries))
