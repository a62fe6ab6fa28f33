"""The GM's rulings, carried out by the same instructions as a rule would be."""

from collections.abc import Iterable, Iterator, Mapping

from tourney.engine.executor.batch import HOW, LEFT, NO, OUT, PLAYING, WON, YES, Batch
from tourney.engine.executor.changes import Add, Set, within_bounds
from tourney.engine.executor.endings import End, Settle
from tourney.engine.executor.evaluator import Evaluator
from tourney.engine.executor.instruction import Instruction
from tourney.engine.executor.machine import Machine
from tourney.engine.executor.numbers import Column
from tourney.engine.executor.orders import PENDING
from tourney.model import orders
from tourney.model.events import RULED
from tourney.model.expressions import IS_PLAYER, PLAYER, TACTIC, Const, Read, given, overruled
from tourney.model.fields import Field
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Change, Ending, Step
from tourney.model.tables import Type
from tourney.model.values import Kind
from tourney.play.entries.entry import Entry
from tourney.problems import Place
from tourney.syntax.expression.ast import Span
from tourney.syntax.yaml.tree import Scalar

PLACE = Place("ruling")
_STEP = Step("ruling", PLACE)
_ENDINGS: Mapping[str, Ending] = {
    "winner": Ending("win", "by the GM's ruling"),
    "yield": Ending("lose", "yielded"),
    "disqualify": Ending("out", "disqualified"),
    "withdraw": Ending("out", "withdrawn"),
}
EDGES = ("advantage", "disadvantage")
KINDS = (*_ENDINGS, "set", "add", "modifier", *EDGES, "reinstate", "orders")
"""Those that are carried out inside a bout."""
RECORDED = (*KINDS, "reroll", "redo", "meet", "enter")
LEAVING = ("disqualify", "withdraw")
LAST = "last"
"""Marks a withdrawal that leaves nobody to go through from a bout, which then has no winner."""
_MASKS = ("@taking", "@waiting", "@everyone", PLAYING)


def holder(rules: Ruleset, name: str) -> Field | None:
    """The field that parses values for the roster column, counter or value of that name."""
    if name in (PLAYER, TACTIC):
        return rules.columns.tactic if name == TACTIC else Field("player", Kind.TEXT, "", PLACE)
    type = rules.value_types().get(name)
    if type is None or type.kind is Kind.CONTESTANT:
        return rules.columns.by_key.get(name)
    return Field(name, type.kind, "", PLACE, labels=type.labels)


def lasts(entry: Entry, rules: Ruleset) -> bool:
    """Whether it holds for every later bout."""
    of_sheet = entry.what in (PLAYER, TACTIC) or entry.what in rules.columns.by_key
    return entry.kind == "ask" or (entry.kind == "set" and of_sheet)


def changes_a_figure(entry: Entry) -> bool:
    """Whether it only changes a number, a column or a tactic, and settles no result by itself."""
    return entry.kind in ("set", "add", "modifier", *EDGES) and entry.what != PLAYER


def reason(entry: Entry) -> str:
    """Why one who leaves by this ruling is said to have left."""
    return _ENDINGS[entry.kind].detail


def describe(entry: Entry) -> str:
    what, value = entry.what.replace("_", " ").lstrip("@"), entry.value
    signed = value if value.startswith("-") else f"+{value}"
    told = {
        "winner": f"{entry.who} is named the winner",
        "yield": f"{entry.who} yields",
        "disqualify": f"{entry.who} is disqualified",
        "withdraw": f"{entry.who} withdraws",
        "reinstate": f"{entry.who} is reinstated",
        "set": f"{entry.who}'s {what} is set to {value}",
        "add": f"{entry.who} gets {signed} {what}",
        "modifier": f"{entry.who} gets {signed} to {what}",
        **dict.fromkeys(EDGES, f"{entry.who} has {entry.kind} on {what or 'their next roll'}"),
        "orders": f"{entry.who}'s orders are {orders.told(entry.orders)}"
        if value
        else f"{entry.who} has no orders",
        "enter": f"{entry.who} enters late, in {what}",
        "reroll": f"{entry.who} rolls {entry.step.replace('_', ' ')} again",
        "redo": f"{what} is fought again",
        "meet": f"{entry.who} is drawn against {value} in {what}",
    }[entry.kind]
    told += f", keeping the {value}" if entry.favours_low else ""
    told = f"{entry.who} is played by {value or 'the GM'}" if entry.what == PLAYER else told
    return f"{told}: {entry.note}" if entry.note else told


def _grounds(rules: Ruleset) -> set[str]:
    """The carried counters that can put someone out."""
    tests = (s.when for s in rules.every_step() if s.when and s.ending and s.ending.kind == "out")
    read = {part.name for test in tests for part in test.walk() if isinstance(part, Read)}
    return {name for name, counter in rules.counters.items() if counter.carry and name in read}


def pardons(entries: Iterable[Entry]) -> list[tuple[Entry, Entry]]:
    """Each ruling that put someone out of one bout, with the reinstatement that followed it."""
    gone, found = dict[str, list[Entry]](), []
    for entry in entries:
        if entry.kind in LEAVING:
            gone.setdefault(entry.who, []).append(entry)
        elif entry.kind == "reinstate" and gone.get(entry.who):
            found.append((gone[entry.who].pop(0), entry))
    return found


def carried_out(
    entry: Entry, batch: Batch, ruled: Column, machine: Machine, start: Batch | None, stands: bool
) -> Iterator[Instruction]:
    """Applies a ruling to those in `ruled`, yielding any instructions to run.

    With no `start`, the bout has not begun. With `stands`, one who leaves keeps its result.
    """
    rules, columns = machine.rules, batch.columns
    columns[RULED] = ruled

    def note(column: str, text: str) -> None:
        batch.put(column, machine.lexicon.encode([text], Kind.TEXT)[None], ruled)

    if stands:
        for column in (OUT, HOW):
            note(column, reason(entry))
        return
    if entry.kind in ("winner", "reinstate"):
        if start and (columns[OUT] * ruled).any():
            # Otherwise the same rule would put them out again in their next bout.
            for name in _grounds(rules):
                batch.put(name, start.columns[name], ruled)
        columns[OUT] = columns[OUT] * ~ruled
    if entry.kind == "reinstate":
        note(HOW, "put out, and reinstated")
    if entry.kind == "winner":
        columns |= {
            LEFT: columns[LEFT] * ~ruled,
            WON: columns[WON] & False,
            HOW: columns[HOW] * (columns[LEFT] > 0),
        }
    if ending := _ENDINGS.get(entry.kind):
        masks = tuple(name for name in columns if name.startswith(_MASKS) and name[-1] != "?")
        if entry.secret and entry.kind == "winner":
            ending = Ending("win")
        yield (end := End(_STEP, RULED, ending, ()))
        yield Settle(_STEP, RULED, (end,), masks, in_bout=True)
    elif entry.kind == "orders":
        batch.put(PENDING, machine.lexicon.encode([entry.orders], Kind.LIST)[None], ruled)
    elif (field := holder(rules, entry.what)) and lasts(entry, rules):
        new = machine.lexicon.encode([field.read(entry.value, PLACE)], field.kind)[None]
        batch.put(entry.what, new, ruled)
        if field.optional:
            batch.put(given(entry.what), YES, ruled)
        if entry.what == PLAYER:
            batch.put(IS_PLAYER, YES if entry.value else NO, ruled)
        for name, counter in () if start else rules.counters.items():
            evaluate = Evaluator(batch, machine.lexicon)
            if not counter.carry:
                first = within_bounds(evaluate(counter.start, YES), counter, evaluate, YES)
                batch.put(name, first, YES)
    elif field and (entry.kind == "set" or not (batch.missing(entry.what) & ruled).any()):
        span, value = Span.of(Scalar(entry.value, PLACE)), field.read(entry.value, PLACE)
        amount = Const(Type(field.kind), span, value)
        yield (Set if entry.kind == "set" else Add)(_STEP, RULED, Change(entry.what, amount))
        if any(c.formula and c.name == entry.what for s in rules.every_step() for c in s.sets):
            held, whose = overruled(entry.what)
            yield Set(_STEP, RULED, Change(held, Read(amount.type, span, entry.what)))
            columns[whose] = columns.get(whose, NO) | ruled
