"""What `draw`, `take` and `choose` pick from, and how many.

pack                          one entry
2 from pack                   a list of two; also `0 to 2`, `up to 2` and `any`
3 of actions                  three choices in order, which may repeat
hand where hand.suit == led   only some of a list
"""

import re
from dataclasses import replace

from tourney import limits
from tourney.loader.blocks import Block
from tourney.loader.expressions import aggregates, lists
from tourney.loader.expressions.binder import Binder
from tourney.loader.expressions.scope import Role, Scope
from tourney.loader.sections.list_types import menu_named, numbers_between, type_of_words
from tourney.model.expressions import Const, Expr, Read
from tourney.model.list_actions import Holder
from tourney.model.offers import Numbers
from tourney.model.tables import NUMBER, Menu, Type
from tourney.model.values import Kind
from tourney.problems import error
from tourney.syntax.expression.ast import Span
from tourney.syntax.expression.parser import parse
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import Scalar

_HOW_MANY = re.compile(r"(?i)\s(from|of)\s")
_WHERE = re.compile(r"(?i)\swhere\s(?![^(]*\))")


@frozen()
class Phrase:
    how_many: Span | None
    in_order: bool
    """Whether it says `of`, and not `from`."""
    what: Span

    @classmethod
    def of(cls, text: Scalar, scope: Scope | None = None) -> "Phrase":
        found, whole = _HOW_MANY.search(text.text), Span.of(text)
        where = _WHERE.search(text.text)
        if (
            not found
            or (where and where.start() < found.start())
            or (scope and scope.find(found[1]))
        ):
            return cls(None, False, whole)
        how_many, what = replace(whole, end=found.start()), replace(whole, start=found.end())
        return cls(how_many, found[1].lower() == "of", what)

    @property
    def parts(self) -> tuple[Span, Span | None]:
        """What comes before its `where`, and what comes after."""
        what = self.what
        where = _WHERE.search(what.source.text, what.start, what.end)
        if not where:
            return what, None
        return replace(what, end=where.start()), replace(what, start=where.end())

    @property
    def list_name(self) -> str:
        """The name of the list that it is about, without its owner or its `where`."""
        return self.parts[0].text.rpartition(".")[2].strip()

    @property
    def words(self) -> list[Scalar]:
        """What is listed, in `3 of [high, low]`."""
        listed = re.fullmatch(r"\[(.*)\]", self.what.text)
        words = listed[1].split(",") if listed else []
        return [Scalar(word.strip(), self.what.place) for word in words]


@frozen()
class ListSource:
    entries: Expr
    holder: Holder | None = None
    """Where the list is kept, if a step can take things out of it."""
    menu: Menu | None = None


def read_source(phrase: Phrase, step: Block, scope: Scope) -> ListSource:
    what = phrase.what
    if menu := menu_named(what.text, scope):
        return ListSource(lists.whole_menu(menu, what, scope), menu=menu)
    if phrase.words:
        return _fixed(type_of_words(phrase.words, step, scope), what)
    if re.search(r"\sto\s", what.text):
        return _fixed(numbers_between(Scalar(what.text, what.place), scope), what)
    # It is the list as it stands now that is picked from, and whoever picks from it may look.
    binder = Binder(replace(scope, changing=frozenset(), secrets={}, counting=True))
    listed, where = phrase.parts
    node = parse(listed)
    whole = aggregates.bind_source(node, binder)
    if whole.type.kind is Kind.POOL and not (
        "choose" in step and phrase.how_many and not phrase.in_order
    ):
        message = f"'{node.span.text}' is a roll, and not a list"
        hint = f"to pick some of its dice to throw again, write  reroll: any of {node.span.text}"
        hint += f"\nto pick some for any other use, write  choose: any from {node.span.text}"
        raise error("wrong-type", message, node.span.place, hint)
    entries = whole
    if where:
        test = parse(where)
        entries = aggregates.those_where(
            node, test, what, Binder(replace(scope, changing=frozenset()))
        )
    symbol = scope.symbols.get(whole.name) if isinstance(whole, Read) else None
    if not (isinstance(whole, Read) and symbol):
        return ListSource(entries, menu=scope.menus.get(node.span.text))
    changeable = symbol.role in (Role.COUNTER, Role.VALUE)
    holder = Holder(whole.name, whole.who, symbol.shared) if changeable else None
    return ListSource(entries, holder, symbol.menu)


def _fixed(type: Type, span: Span) -> ListSource:
    return ListSource(Const(type, span, type.full))


def read_sizes(how_many: Span, scope: Scope) -> Numbers:
    """`2`, `1 to 3`, `up to 3` or `any`."""

    def number(start: int, end: int) -> Expr:
        return Binder(scope).number(parse(Span(how_many.source, start, end)))

    text, zero = how_many.source.text[: how_many.end], Const(NUMBER, how_many, 0)
    if how_many.text.lower() in ("any", "any number", "some") and not scope.find(how_many.text):
        return Numbers(zero, Const(NUMBER, how_many, limits.LIST))
    if up_to := re.match(r"(?i)\s*up\s+to\s", text):
        return Numbers(zero, number(up_to.end(), how_many.end))
    if to := re.search(r"\sto\s", text):
        return Numbers(number(0, to.start()), number(to.end(), how_many.end))
    exactly = number(0, how_many.end)
    return Numbers(exactly, exactly)


def is_just_one(sizes: Numbers) -> bool:
    """`1 from pack` gives the entry itself, as `pack` does."""
    low = sizes.low
    return low is sizes.high and isinstance(low, Const) and low.value == 1 and not low.option
