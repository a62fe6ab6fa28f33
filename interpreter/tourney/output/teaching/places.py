"""What each place is for, when dice are given out between several.

    aim:   {set: {hit: location(accuracy)}}         Accuracy gives your Hit: foul on 2 or less, …
    break: {when: force > foe.seat, …}              Force is set against the foe's Seat
                                                    Seat is set against a foe's Force

Each is told by the first rule that makes something of it.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import permutations

from tourney.model import expressions as e
from tourney.model.actions import AddToValue, Roll, SetValue
from tourney.model.expressions import Const, Expr
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule, Step
from tourney.model.tables import Table
from tourney.model.values import Kind, Range
from tourney.output.handout.expressions.shapes import figure
from tourney.output.teaching.player_words import PlayerWords
from tourney.output.words import safe

_MOST_ROWS = 5


@lru_cache(64)
def purposes(step: Step, rules: Ruleset) -> list[str]:
    """One for each of its places. It is empty where there is nothing short to say."""
    assert step.decision
    words, every = PlayerWords(rules, [""], seat=0), rules.every_rule()
    later = every[every.index(step) + 1 :] if step in every else []
    found = []
    for place in step.decision.names:
        uses = (use for rule in later for use in _uses(place, rule, words))
        use = next(uses, "")
        found.append("" if words.asides() else safe(use))
    return found


def _uses(place: str, rule: Rule, words: PlayerWords) -> Iterator[str]:
    if rule.when and words.answer(rule.when) is False:
        return
    if rule.when:
        yield from _comparisons(place, rule.when, words)
    for action in rule.actions if isinstance(rule, Step) else ():
        match action:
            case SetValue(value=e.Lookup(keys=(key,)) as lookup) if _is(key, place):
                yield f"gives your {words.called(action.name)}{_rows(lookup.table)}"
            case Roll() if action.kept_as and _reads(action.total, place):
                yield _in_a_roll(place, action, words)
            case AddToValue() if action.name != place and _reads(action.value, place):
                to = words.value(
                    e.Read(action.value.type, action.value.span, action.name, action.who)
                )
                match action.value:
                    case e.Apply(function="-", arguments=(loss,)) if _is(loss, place):
                        yield f"is taken from {to}"
                    case amount:
                        yield f"is added to {to}" if _is(amount, place) else f"changes {to}"
            case SetValue() if action.name != place and _reads(action.value, place):
                yield f"goes into your {words.called(action.name)}"


def _comparisons(place: str, condition: Expr, words: PlayerWords) -> Iterator[str]:
    for test in words.fold(condition).walk():
        if not (isinstance(test, e.Comparison) and len(test.operands) == 2):
            continue
        for side, other in permutations(test.operands):
            rivals = [
                part
                for part in other.walk()
                if isinstance(part, e.Read) and part.type == other.type
            ]
            if _reads(side, place) and (len(rivals) == 1 or isinstance(other, Const)):
                yield f"is set against {words.value(rivals[0] if rivals else other)}"
            elif _reads(side, place, anothers=True) and len(rivals) == 1 and not rivals[0].who:
                yield f"is set against a foe's {words.called(rivals[0].name)}"


def _in_a_roll(place: str, roll: Roll, words: PlayerWords) -> str:
    is_dice = any(_is(part, place) and part.type.kind is Kind.DICE for part in roll.total.walk())
    text = f"{'is rolled for' if is_dice else 'goes into'} your {words.called(roll.kept_as)}"
    for choice in roll.total.walk():
        if isinstance(choice, e.Conditional):
            holds = _reads(choice.then, place)
            if holds != _reads(choice.otherwise, place):
                return f"{text} if {words.condition(words.fold(choice.condition), holds)}"
    return text


def _rows(table: Table) -> str:
    if len(table.cells) > _MOST_ROWS:
        return ""
    keys: Sequence[Range | str] = table.axes[0].keys
    rows = zip(keys, table.cells, strict=True)
    return ": " + ", ".join(f"{figure(cell)} on {figure(key)}" for key, cell in rows)


def _is(expr: Expr, place: str) -> bool:
    return isinstance(expr, e.Read) and expr.name == place and not expr.who


def _reads(expr: Expr, place: str, anothers: bool = False) -> bool:
    reads = (part for part in expr.walk() if isinstance(part, e.Read))
    return any(read.name == place and bool(read.who) == anothers for read in reads)
