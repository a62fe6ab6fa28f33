"""The GM's word, carried out by the same instructions as a rule would be."""

from collections.abc import Iterator, Mapping

from tourney.document.tree import Scalar
from tourney.executor.batch import HOW, LEFT, OUT, PLAYING, WON, YES, Batch
from tourney.executor.changes import Add, Set, within_bounds
from tourney.executor.endings import End, Settle
from tourney.executor.evaluator import Evaluator
from tourney.executor.instruction import Instruction
from tourney.executor.machine import Machine
from tourney.expression.syntax import Span
from tourney.model.expressions import Const
from tourney.model.fields import Field
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Change, Ending, Step
from tourney.model.tables import Type
from tourney.model.values import Kind
from tourney.play.entries import Entry
from tourney.problems import Place

RULED = "@ruled"
PLACE = Place("ruling")
_STEP = Step("ruling", PLACE)
_ENDINGS: Mapping[str, Ending] = {
    "winner": Ending("win", "by the GM's ruling"),
    "yield": Ending("lose", "yielded"),
    "disqualify": Ending("out", "disqualified"),
    "withdraw": Ending("out", "withdrawn"),
}
KINDS = (*_ENDINGS, "set", "add", "modifier", "reinstate")


def holder(rules: Ruleset, name: str) -> Field | None:
    """What reads a value for the roster column, counter or value of that name."""
    type = rules.value_types().get(name)
    if type is None or type.kind is Kind.CONTESTANT:
        return rules.columns.attributes.get(name)
    return Field(name, type.kind, "", PLACE, labels=type.labels)


def describe(entry: Entry) -> str:
    what, value = entry.what.replace("_", " "), entry.value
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
        "reroll": f"{entry.who} rolls {entry.step.replace('_', ' ')} again",
        "redo": f"{what} is fought again",
        "meet": f"{entry.who} is drawn against {value} in {what}",
    }[entry.kind]
    return f"{told}: {entry.note}" if entry.note else told


def carried_out(
    entry: Entry, batch: Batch, seat: int, machine: Machine, fresh: bool
) -> Iterator[Instruction]:
    """Changes `batch`, and gives instructions for the rest. A `fresh` bout has not begun."""
    rules, columns = machine.rules, batch.columns
    ruled = columns[RULED] = batch.seats == seat
    if entry.kind in ("winner", "reinstate"):
        columns[OUT] = columns[OUT] * ~ruled
    if entry.kind == "reinstate":
        batch.put(HOW, machine.lexicon.encode(["put out, and reinstated"], Kind.TEXT)[None], ruled)
    if entry.kind == "winner":
        columns |= {
            LEFT: columns[LEFT] * ~ruled,
            WON: columns[WON] & False,
            HOW: columns[HOW] * (columns[LEFT] > 0),
        }
    if ending := _ENDINGS.get(entry.kind):
        masks = tuple(
            name
            for name in columns
            if name.startswith(("@taking", "@waiting", PLAYING)) and name[-1] != "?"
        )
        yield (end := End(_STEP, RULED, ending, ()))
        yield Settle(_STEP, RULED, (end,), masks, in_bout=True)
    elif (field := holder(rules, entry.what)) and entry.what in rules.columns.attributes:
        given = machine.lexicon.encode([field.read(entry.value, PLACE)], field.kind)[None]
        batch.put(entry.what, given, ruled)
        for name, counter in rules.counters.items() if fresh else ():
            evaluate = Evaluator(batch, machine.lexicon)
            if not counter.carry:
                batch.put(
                    name, within_bounds(evaluate(counter.start, YES), counter, evaluate, YES), YES
                )
    elif field and (entry.kind == "set" or not (batch.missing(entry.what) & ruled).any()):
        amount = Const(
            Type(field.kind), Span.of(Scalar(entry.value, PLACE)), field.read(entry.value, PLACE)
        )
        yield (Set if entry.kind == "set" else Add)(_STEP, RULED, Change(entry.what, amount))
