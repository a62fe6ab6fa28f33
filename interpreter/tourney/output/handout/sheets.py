"""What a contestant brings to a bout and keeps count of: the roster's columns, and the counters."""

from collections.abc import Collection, Iterator

from tourney.model.expressions import Const, Expr
from tourney.model.fields import Field
from tourney.model.keys import BuiltIn
from tourney.model.ruleset import POINTS, Counter, Ruleset
from tourney.model.tables import CONTESTANT, NUMBER, YES_NO
from tourney.model.values import Kind
from tourney.output.handout.expressions.lists import run_of
from tourney.output.handout.expressions.prose import Prose
from tourney.output.handout.expressions.shapes import figure
from tourney.output.handout.expressions.viewpoint import YOU
from tourney.output.handout.parts import Item, heading, sentence
from tourney.output.words import spaced, titled
from tourney.spelling import series


def needed(rules: Ruleset, read: Collection[str]) -> Iterator[Item]:
    """What to look up on a character sheet. A rule that asks about a yes or no says so itself."""
    columns = (each for each in rules.columns.attributes.values() if each.key in read)
    figures = (each for each in columns if each.kind is not Kind.YES_NO and not each.optional)
    if names := [heading(each.name, each.about) for each in figures]:
        yield Item(BuiltIn("needed"), "You need", f"Your {series(names)}.")


def column(field: Field) -> Item:
    """A column, under the heading that it has on a roster."""
    facts = " ".join(filter(None, (sentence(_allowed(field)), _if_blank(field))))
    text = f"{sentence(field.about)} {facts}".lstrip()
    return Item(field.key, titled(field.name), text, gist=facts)


def _allowed(field: Field) -> str:
    if field.labels and field.kind is not Kind.LIST:
        return series(map(spaced, field.labels), "or")
    return figure(field.range) if field.range else ""


def _if_blank(field: Field) -> str:
    if field.optional or field.default in ("", ()):
        return "You can leave it blank."
    listed = field.default if isinstance(field.default, tuple) else ()
    return f"A blank means {series(map(spaced, listed)) or figure(field.default)}."


def counter(counter: Counter, read: Collection[str], rules: Ruleset, prose: Prose) -> Item:
    """It is left to the GM if no rule reads it, or if it is a condition that nobody starts in."""
    start = prose.fold(counter.start)
    off = isinstance(start, Const) and start.value is False
    bounds = (("below", counter.least), ("above", counter.most))
    limits = [f"{way} {prose.value(prose.fold(bound))}" for way, bound in bounds if bound]
    facts = [_start(counter, prose) + (f", and never go {' or '.join(limits)}." if limits else ".")]
    if counter.type.kind is Kind.MULTISET:
        facts = [_of_a_list(counter, start, prose)]
    elif counter.shared:
        facts.append(f"Shared by {_sharers(counter, prose)}.")
    facts += filter(None, [_seen_by(counter, rules, prose)])
    facts += ["Kept from bout to bout."] if counter.carry else []
    matters = counter.name in read or counter.name == POINTS or counter.secret
    return Item(
        counter.name,
        heading(counter.name, counter.about),
        sentence(" ".join(facts)) + prose.asides(),
        for_gm=not matters or (off and not (counter.carry or counter.shared)),
        joins="alike",
    )


def _sharers(counter: Counter, prose: Prose) -> str:
    return "everyone" if counter.shared == "bout" else prose.team_of(YOU)


def _of_a_list(counter: Counter, start: Expr, prose: Prose) -> str:
    """Whose it is, what it starts with and, unless that shows it, what it can hold."""
    type, noun = counter.type, prose.noun(counter.type)
    whose = f"shared by {_sharers(counter, prose)}" if counter.shared else "of your own"
    held = start.value if isinstance(start, Const) and isinstance(start.value, tuple) else None
    holds = ""
    if counter.menu and noun.many == "items":
        holds = f", from {titled(counter.menu.name)}"
    elif not counter.menu and set(held or ()) != set(type.labels):
        holds = f", from among {run_of(type.labels, type) or series(map(spaced, type.labels))}"
    return f"{noun.many} {whose}{holds}. Start with {'none' if held == () else prose.value(start)}."


def _seen_by(counter: Counter, rules: Ruleset, prose: Prose) -> str:
    is_list = counter.type.kind is Kind.MULTISET
    if not (counter.secret or counter.name in rules.packs):
        return ""
    lookers = f"Only {prose.team_of(YOU) if counter.shared else YOU}"
    if counter.shared == "bout" or not counter.secret:
        lookers = "Nobody"
    return f"{lookers} may look{', but anyone may count them' if is_list else ''}."


def _start(counter: Counter, prose: Prose) -> str:
    start = prose.fold(counter.start)
    if counter.type == CONTESTANT:
        return f"a contestant or nobody, and at first {prose.value(start)}"
    if counter.type != YES_NO:
        return f"{'start at' if counter.type == NUMBER else 'begin with'} {prose.value(start)}"
    if isinstance(start, Const):
        return f"yes or no, and at first {'yes' if start.value else 'no'}"
    return f"yes or no, and at first yes if {prose.condition(start)}"
