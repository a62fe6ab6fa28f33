"""Bounds every value and counter of a bout, from how it starts and what the steps can do to it.

    round:
      repeat: 5
      steps:
        gather: {set: {pack: all, hand: none}}
        twist:
          repeat: forever
          steps: {card: {draw: pack, add: {hand: card, points: 2}}}

A value is at most the largest that it is given, plus each addition as often as that can be made.
So `points` gains 2 for each turn that a bout is allowed. But `hand` is emptied in each round, and
within one it can get no more cards than the 52 of the pack. Conditions are ignored.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import NamedTuple

from tourney import limits
from tourney.engine.columns import multisets
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.byte_strings import is_bytes, unpacked
from tourney.engine.columns.numbers import Column
from tourney.engine.dataflow.intervals import (
    ANYTHING,
    MEASURED,
    NOTHING,
    ONE,
    Bounder,
    Interval,
    hull,
    of_value,
)
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.model import expressions as e
from tourney.model.actions import Action, AddToValue, Decision, Roll, SetValue, Swap, present
from tourney.model.keys import BuiltIn, ListOfLoop, LotOf, PlaceInLine
from tourney.model.list_actions import AddToList, Draw, ListChange
from tourney.model.lists import ListOf
from tourney.model.offers import Entries, Numbers, Offer, Placing
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.tables import Type
from tourney.model.values import Kind

_MOST_CHANGES = 4
"""An interval that has grown this often is taken to grow without end."""

Path = tuple[Rule, ...]
"""A step, after all the rules around it."""


class Addition(NamedTuple):
    action: AddToValue | AddToList | SetValue
    path: Path
    name: str
    who: e.Expr | None

    @property
    def is_passed(self) -> bool:
        """Whether it can carry an amount from one seat to another. A `set` may read `foe.x`."""
        return bool(self.who) or isinstance(self.action, SetValue)


class ValueRanges:
    def __init__(self, rules: Ruleset, start: Batch, codec: ValueCodec) -> None:
        """`start` holds bouts that are about to begin, or under way."""
        self.rules, self.start, self.codec, self.seats = rules, start, codec, len(start.sides)
        self.bound = Bounder(self.of, self.seats)
        self.additions = defaultdict[str, list[Addition]](list)
        self._givers = defaultdict[str, list[Callable[[], Interval]]](list)
        self._types: dict[str, Type] = {}
        """Of each name that a step changes, in the order of their last changes."""
        self._started: dict[str, list[Interval]] = {}
        self._known: dict[str, Interval] = {}
        self._readers = defaultdict[str, set[str]](set)
        self._working_on = ""
        loops = [rule.name for rule in rules.every_rule() if isinstance(rule, Group)]
        self._counts = {*loops, *map(e.own_count, loops)}
        self._visit((*rules.bout, *rules.afterwards), ())
        self._settle()

    def of(self, name: str, type: Type) -> Interval:
        self._readers[name].add(self._working_on)
        if name not in self._known:
            started = self._at_start(name, type)
            if name in self._types:
                return hull(started or [ONE])
            self._known[name] = self._unchanged(name, started)
        return self._known[name]

    def feeding_back(self) -> list[str]:
        """The numbers that no bound was found for, and whose new values depend on their old."""
        numbers = (name for name, type in self._types.items() if type.kind is Kind.NUMBER)
        unbounded = (name for name in numbers if self._known[name].size >= limits.NUMBER)
        return [name for name in unbounded if name in self._dependents(name)]

    def presume(self, names: Iterable[str], size: float) -> None:
        """Works the others out again, given that these are never changed to anything larger."""
        presumed = {}
        for name in names:
            most = Interval(-size, size, self._known[name].whole)
            presumed[name] = hull([most, *self._at_start(name, self._types.pop(name))])
        self._known = presumed
        self._settle()

    def _dependents(self, name: str) -> set[str]:
        found, waiting = set[str](), [name]
        while waiting:
            new = self._readers[waiting.pop()] - found
            found |= new
            waiting += new
        return found

    def amount(self, addition: Addition) -> Interval:
        """What reaches one holder each time that the step is taken."""
        action, bound = addition.action, self.bound
        if isinstance(action, SetValue):
            bound = Bounder(partial(self._apart_from, action.name), self.seats)
        value = action.entries if isinstance(action, AddToList) else action.value
        return bound(value).summed(self._senders(addition))

    def _visit(self, rules: Iterable[Rule], around: Path) -> None:
        for rule in rules:
            path = (*around, rule)
            if isinstance(rule, Group):
                if rule.through:
                    self._given(ListOfLoop(rule.name), rule.through.source)
                self._visit(rule.steps, path)
                continue
            for action in rule.actions:
                self._note(action, rule, path)
                for name, value in action.if_skipped().items():
                    self._given(name, value)
            self._visit(rule.cases, path)

    def _note(self, action: Action, step: Step, path: Path) -> None:
        match action:
            case SetValue() if _is_addition(action):
                self._added(action.value.type, Addition(action, path, action.name, action.who))
            case SetValue():
                self._given(action.name, action.value)
            case Swap():
                for half in action.halves:
                    self._given(half.name, half.value)
            case AddToValue():
                self._added(action.value.type, Addition(action, path, action.name, action.who))
            case AddToList(takes_away=False, holder=holder):
                self._added(action.entries.type, Addition(action, path, holder.name, holder.who))
            case ListChange():
                pass
            case Roll():
                if action.kept_as:
                    self._given(action.kept_as, action.total)
                for name in (e.natural(step.rolled), e.pool_of(step.rolled)):
                    self._gives(name, action.total.type, partial(self._dice, step))
            case Draw():
                self._gives(action.kept_as, action.type, partial(self._drawn, action))
            case Decision():
                for name, type in action.gives().items():
                    self._gives(name, type, partial(self._chosen, step, action))
            case _:
                changed = dict.fromkeys(action.adds_to(), Type(Kind.NUMBER)) | {**action.gives()}
                for name, type in changed.items():
                    self._gives(name, type, lambda: ANYTHING)

    def _given(self, name: str, value: e.Expr) -> None:
        self._gives(name, value.type, partial(self.bound, value))

    def _gives(self, name: str, type: Type, bound: Callable[[], Interval]) -> None:
        if type.kind in MEASURED:
            self._types[name] = self._types.pop(name, type)
            self._givers[name].append(bound)

    def _added(self, type: Type, addition: Addition) -> None:
        self._types[addition.name] = self._types.pop(addition.name, type)
        self.additions[addition.name].append(addition)

    def _settle(self) -> None:
        """Widens the intervals until no step can take a value outside its own."""
        stale, changes = set(self._types), Counter[str]()
        while stale:
            for name in filter(stale.__contains__, self._types):
                stale.remove(name)
                self._working_on, old = name, self._known.get(name)
                new = hull([self._worked_out(name), *([old] if old else [])])
                if old and changes[name] >= _MOST_CHANGES:
                    low = -math.inf if new.low < old.low else old.low
                    new = Interval(low, math.inf if new.high > old.high else old.high, new.whole)
                if new != old:
                    self._known[name] = new
                    changes[name] += 1
                    stale |= self._readers[name] & self._types.keys()
        if max(changes.values(), default=0) > _MOST_CHANGES:
            # One more look gives back the bounds that a `min` or a `max` sets.
            for name in self._types:
                self._working_on = name
                self._known[name] = self._worked_out(name)
        self._working_on = ""

    def _worked_out(self, name: str) -> Interval:
        counter = self.rules.counters.get(name)
        least, most = (counter.least, counter.most) if counter else (None, None)
        given = [*self._at_start(name, self._types[name]), *(g() for g in self._givers[name])]
        found = hull([*given, *map(self.bound, present(least, most))] or [NOTHING])
        for addition in self.additions[name]:
            if isinstance(addition.action, SetValue):
                found = hull([found, NOTHING])
            found = found.plus(self._in_all(addition))
        low = min(self.bound(each).low for each in present(least, most)) if least else found.low
        return Interval(low, self.bound(most).high if most else found.high, found.whole)

    def _in_all(self, addition: Addition) -> Interval:
        """All that one addition can have put into a value since that was last set."""
        path = _since_set(addition)
        found = self.amount(addition).summed(self._times(path, len(path)))
        if not (draw := _draw_of(addition)) or not draw.holder:
            return found
        # The loops inside the last that can fill the pack again share one packful.
        pack, depth = draw.holder.name, len(path)
        while depth and not _fills(path[depth - 1], pack):
            depth -= 1
        # Another's pack may be a different one each time.
        takers = self.seats if draw.holder.who else 1
        packs = self._times(path, depth) * self._senders(addition) * takers
        return Interval(0, min(found.high, self.of(pack, draw.source.type).high * packs))

    def _times(self, path: Path, depth: int) -> float:
        """The turns that one contestant can take of the first `depth` rules, all multiplied."""
        times = 1.0
        for at, rule in enumerate(path[:depth]):
            if isinstance(rule, Group) and rule.repeats:
                times *= self.bound(rule.times).size if rule.times else limits.REPETITIONS
            if isinstance(rule, Group) and rule.turns is not None:
                times *= self.seats if any(map(_is_for_others, path[at + 1 :])) else 1
        return min(times, limits.REPETITIONS)

    def _senders(self, addition: Addition) -> int:
        counter, step = self.rules.counters.get(addition.name), addition.path[-1]
        shared = (counter and counter.shared) or (isinstance(step, Step) and step.shared)
        return self.seats if shared or addition.is_passed else 1

    def _apart_from(self, zero: str, name: str, type: Type) -> Interval:
        return NOTHING if name == zero else self.of(name, type)

    def _dice(self, step: Step) -> Interval:
        """Bounds the step's natural roll, each of its dice, and how many there are."""
        parts = step.roll.total.walk() if step.roll else ()
        size = sum(self.bound.dice(part).size for part in parts if isinstance(part, e.Thrown))
        return Interval(-size, size)

    def _drawn(self, draw: Draw) -> Interval:
        if not draw.count:
            return self.bound.entry(draw.source)
        return Interval(0, min(self.bound(draw.count).size, self.bound(draw.source).high))

    def _chosen(self, step: Step, decision: Decision) -> Interval:
        return hull(each for offer in decision.offers for each in self._offered(step, offer))

    def _offered(self, step: Step, offer: Offer) -> Iterator[Interval]:
        match offer:
            case Numbers():
                low = self.bound(offer.low).low
                yield Interval(low, max(low, self.bound(offer.high).high))
            case Placing(items=items):
                yield from map(self.bound, items) if items else [self._dice(step)]
            case Entries(source=source, sizes=None):
                yield self.bound.entry(source)
            case Entries(source=source, sizes=Numbers(high=most)):
                is_list = source.type.kind is Kind.MULTISET
                yield Interval(0, self.bound(most if is_list else source).size)
            case _:
                yield NOTHING

    def _at_start(self, name: str, type: Type) -> list[Interval]:
        if name not in self._started:
            column = self.start.columns.get(name)
            self._started[name] = [] if column is None else [self._of_column(column, type)]
        return self._started[name]

    def _of_column(self, column: Column, type: Type) -> Interval:
        if is_bytes(column):
            return Interval(0, float(multisets.sizes(unpacked(column)).max()))
        cells = set(column.ravel().tolist())
        return hull(of_value(self.codec.decode(cell, type.kind)) for cell in cells)

    def _unchanged(self, name: str, started: list[Interval]) -> Interval:
        """A name that no step changes: a roster's column, or a count that the engine keeps."""
        if name in self._counts:
            return Interval(0, limits.REPETITIONS)
        if isinstance(name, BuiltIn | LotOf | PlaceInLine):
            return hull([*started, Interval(0, self.seats)])
        return hull(started) if started else NOTHING


def _is_addition(change: SetValue) -> bool:
    """Whether it moves a number as `add` would, as in `set: {streak: streak + 1 if hit else 0}`."""
    is_number = change.value.type.kind is Kind.NUMBER
    return is_number and _reads(change.value, change.name) and _follows(change.value, change.name)


def _reads(expr: e.Expr, name: str) -> bool:
    return any(isinstance(part, e.Read) and part.name == name for part in expr.walk())


def _follows(expr: e.Expr, name: str) -> bool:
    """Whether it goes the same way as the value of that name, and no further, or not at all."""
    match expr:
        case e.Conditional():
            return _follows(expr.then, name) and _follows(expr.otherwise, name)
        case e.Named() | e.Apply(function="min" | "max" | "clamp"):
            return all(_follows(part, name) for part in expr.parts())
        case e.Arithmetic() if _reads(expr, name):
            signed = zip(("+", *expr.operators), expr.operands, strict=True)
            (sign, part), *more = (each for each in signed if _reads(each[1], name))
            return expr.operators[0] in "+-" and sign == "+" and not more and _follows(part, name)
    return isinstance(expr, e.Read) or not _reads(expr, name)


def _is_for_others(rule: Rule) -> bool:
    return bool(rule.calling or (isinstance(rule, Step) and rule.everyone))


def _since_set(addition: Addition) -> Path:
    """The rules on its path that lie inside the last group which is sure to have set the value."""
    path = addition.path
    for at in reversed(range(0 if addition.is_passed else len(path) - 1)):
        group, inner = path[at], path[at + 1]
        if _is_for_others(inner):
            break
        earlier = group.steps[: group.steps.index(inner)] if isinstance(group, Group) else ()
        if any(_always_sets(rule, addition.name) for rule in earlier):
            return path[at + 1 :]
    return path


def _always_sets(rule: Rule, name: str) -> bool:
    if not isinstance(rule, Step) or rule.when or rule.calling:
        return False
    own = (change for change in rule.every(SetValue) if not change.who)
    return any(change.name == name and not _is_addition(change) for change in own)


def _draw_of(addition: Addition) -> Draw | None:
    """The step's own draw, if what it adds to a list is just what it drew."""
    action, step = addition.action, addition.path[-1]
    if not (isinstance(action, AddToList) and isinstance(step, Step)) or step.shared:
        return None
    added, draw = action.entries, step.find(Draw)
    if isinstance(added, ListOf) and len(added.items) == 1:
        added = added.items[0]
    if not (draw and isinstance(added, e.Read) and not added.who):
        return None
    return draw if added.column == draw.kept_as and step.changes().count(added.name) == 1 else None


def _fills(rule: Rule, pack: str) -> bool:
    """Whether anything in the rule can put entries into the list."""
    actions = (a for each in walk([rule]) if isinstance(each, Step) for a in each.actions)
    return any(
        pack in action.gives()
        or (isinstance(action, AddToList) and not action.takes_away and pack in action.adds_to())
        for action in actions
    )
