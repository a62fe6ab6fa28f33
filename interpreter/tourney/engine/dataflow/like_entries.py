"""Finds the entries of lists that nothing in a bout can tell apart.

All entries start in one class, and each use of an entry splits the classes as far as it must:

    use                            keeps together
    sum(min(hand.value, 10))       those with the same result: tens and court cards, of any suit
    count(hand), add: {pack: hand} all, since it only counts them or passes them on
    repeat: hand                   neighbours in the menu, since that is the order of the turns
    card == foe.card               none

A use that is not known here keeps none together. So a new construct may be slow, but not wrong.
"""

from collections.abc import Collection, Hashable, Iterable, Iterator, Sequence
from functools import lru_cache
from itertools import groupby

import numpy as np

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.faults import Fault
from tourney.engine.expressions.evaluator import Evaluator, is_constant
from tourney.engine.expressions.value_codec import ValueCodec
from tourney.model.actions import Action, Decision, RollOrChoice, Saying, SetValue, Swap, present
from tourney.model.expressions import (
    SINGLING_OUT,
    Across,
    Conditional,
    Element,
    Expr,
    Iteration,
    Named,
    Read,
    Thrown,
    Who,
)
from tourney.model.list_actions import AddToList, Draw, TakeOut
from tourney.model.lists import Copies, EachEntry, ListOf, Nth
from tourney.model.offers import Entries
from tourney.model.ruleset import Ruleset
from tourney.model.sharing import shared_by
from tourney.model.steps import Group, Step, taken_by_others, walk
from tourney.model.tables import Type
from tourney.model.values import Kind
from tourney.spelling import fold

_ENTRY = "@entry"


@lru_cache(maxsize=8)
def like_entries(rules: Ruleset, tactics: frozenset[str]) -> dict[str, str]:
    """For each entry that an earlier one can stand for, that one. Both are folded."""
    if rules.best and rules.best.name in tactics:
        # Best play sees which entry is which, and may mix its options by that.
        return {}
    draws = [draw for step in rules.every_step() for draw in step.every(Draw)]
    types = [draw.source.type for draw in draws]
    entries = [fold(label) for type in types if not type.of_numbers for label in type.labels]
    return _EntryPartition(rules, tactics, entries).stand_ins() if entries else {}


class _EntryPartition:
    def __init__(self, rules: Ruleset, tactics: Collection[str], entries: Iterable[str]) -> None:
        self.rules, self.tactics, self.codec = rules, tactics, ValueCodec(rules.labels)
        self.classes = dict.fromkeys(entries, 0)
        """The number of each entry's class."""
        self.orders: list[list[str]] = []
        """Sequences in which the earliest entry is picked, so a class must be unbroken in each."""
        self.types: set[Type] = set()
        self.made = {name for step in rules.every_step() for name in step.changes()}
        in_turns = (r for r in rules.every_rule() if isinstance(r, Group) and r.turns is not None)
        self.alone = set(walk(in_turns)) - taken_by_others(rules.sections)
        """The rules that only one contestant takes at a time."""

    def stand_ins(self) -> dict[str, str]:
        rules = self.rules
        for rule in walk((*rules.bout, *rules.afterwards)):
            if isinstance(rule, Group):
                listed = rule.through.source if rule.through else None
                self._uses(rule.expressions(), passed_on=[listed])
            else:
                self._uses(present(rule.when, rule.calling.who if rule.calling else None))
                for action in rule.actions:
                    self._action(action, rule)
        self._uses(wish.of for wish in rules.winner)
        for counter in rules.counters.values():
            self.types.add(counter.type)
            self._uses(present(counter.least, counter.most))
        for type in self.types:
            # A stand-in must be something that the same lists and values can hold.
            self._split((label, type.of_numbers and label) for label in map(fold, type.labels))
        self._keep_orders()
        first: dict[int, str] = {}
        found = {entry: first.setdefault(number, entry) for entry, number in self.classes.items()}
        return {entry: stand_in for entry, stand_in in found.items() if entry != stand_in}

    def _action(self, action: Action, step: Step) -> None:
        moved: list[Expr | None] = []
        shown: list[Expr] = []
        if isinstance(action, RollOrChoice):
            moved.append(action.otherwise)
            shown = action.ask.expressions() if action.ask else []
        match action:
            case Saying():
                shown = action.expressions()
            case Draw():
                moved.append(action.source)
            case AddToList(takes_away=False):
                moved.append(action.entries)
            case TakeOut(holder=holder) if step in self.alone or not (holder.shared or holder.who):
                moved.append(action.entries)
            case SetValue() if not self._may_clash(action, step):
                moved.append(action.value)
            case Swap(halves=halves):
                moved += [half.value for half in halves]
            case Decision(offer=Entries(source=source, sizes=None)) if self._by_merit(action):
                moved.append(source)
        self._uses(action.expressions(), moved, shown)

    def _may_clash(self, change: SetValue, step: Step) -> bool:
        """Whether several may give one value at once, which is a fault if their entries differ."""
        counters = self.rules.counters
        shared = step.shared or shared_by(change, counters.get(change.name))
        if step in self.alone or step.implied or not (shared or change.who):
            return False
        common = {name for name, counter in counters.items() if counter.shared == "bout"}
        parts = change.value.walk()
        return any(
            isinstance(p, Who) or (isinstance(p, Read) and p.name not in common) for p in parts
        )

    def _by_merit(self, decision: Decision) -> bool:
        """Whether every tactic chooses by `prefer`. If so, it notes which entries can tie.

        A random choice is even among different entries, so it depends on which are alike.
        """
        plans = [decision.plans.get(tactic, ()) for tactic in self.tactics]
        if not all(own and not own[-1].when and all(p.prefer for p in own) for own in plans):
            return False
        for plan in (plan for own in plans for plan in own):
            merits = (wish.of for wish in plan.prefer)
            self._order(decision.type, (m for m in merits if _reads_only(m, decision.names[0])))
        return True

    def _uses(
        self,
        exprs: Iterable[Expr],
        passed_on: Collection[Expr | None] = (),
        shown: Collection[Expr] = (),
    ) -> None:
        for expr in exprs:
            entry = _sole_entry(expr)
            if entry and expr in shown:
                # What is said changes no figure, unless it faults.
                self._split(self._results(expr, entry, faults_only=True))
                self._use(entry, passed_on=True)
            else:
                self._use(expr, expr in passed_on or expr in shown)

    def _use(self, expr: Expr, passed_on: bool) -> None:
        """With `passed_on`, any entries in its value may be replaced by their stand-ins."""
        self.types.add(expr.type)
        # Even a list that is written out will hold stand-ins. A single label stays as it is.
        if is_constant(expr) and not any(p.type.kind is Kind.MULTISET for p in expr.walk()):
            return
        carried = _carried(expr)
        entry = _sole_entry(expr)
        if entry and entry is not expr and not (passed_on and carried):
            self._split(self._results(expr, entry))
            self._use(entry, passed_on=True)
            return
        if not passed_on:
            self._split((label, label) for label in self._may_hold(expr))
        if isinstance(expr, Nth):
            self._order(expr.source.type, ())
        elif isinstance(expr, EachEntry) and expr.function in SINGLING_OUT:
            own = _reads_only(expr.value, expr.variable)
            self._order(expr.source.type, [expr.value] if own else [])
        for part in expr.parts():
            self._use(part, part in carried)

    def _may_hold(self, expr: Expr) -> Iterable[str]:
        if expr.type.kind not in (Kind.LABEL, Kind.MULTISET, Kind.TEXT):
            return ()
        if expr.type.labels:
            return map(fold, expr.type.labels)
        made = (isinstance(p, Read) and p.name in self.made for p in expr.walk())
        may = any(made) or any(isinstance(part, Element) for part in expr.walk())
        return list(self.classes) if may else ()

    def _results(
        self, expr: Expr, entry: Expr, faults_only: bool = False
    ) -> Iterator[tuple[str, Hashable]]:
        """What `expr` comes to for each label that `entry`, a part of it, can be."""
        labels = entry.type.labels
        codes = self.codec.encode(labels, Kind.LABEL)[None]
        evaluate = Evaluator(Batch((0,), len(labels), {}), self.codec, items={_ENTRY: codes})
        of_entry, sound = _with_item(expr), np.ones(codes.shape, bool)
        while True:
            try:
                values = np.broadcast_to(evaluate(of_entry, sound), codes.shape)[0].tolist()
                break
            except Fault as fault:
                sound = sound & ~fault.where
        for label, value, is_sound in zip(map(fold, labels), values, sound[0], strict=True):
            yield label, (faults_only or value) if is_sound else label

    def _order(self, type: Type, merits: Iterable[Expr]) -> None:
        """Notes that the earliest entry is picked, among those that are level on the `merits`."""
        known = [dict(self._results(m, entry)) for m in merits if (entry := _sole_entry(m))]
        level: dict[Hashable, list[str]] = {}
        for label in map(fold, type.labels):
            level.setdefault(tuple(merit.get(label) for merit in known), []).append(label)
        self.orders += level.values()

    def _keep_orders(self) -> None:
        count = 0
        while count < (count := len(set(self.classes.values()))):
            for order in self.orders:
                runs = groupby(order, self.classes.get)
                self._split([(label, n) for n, (_, run) in enumerate(runs) for label in run])

    def _split(self, marks: Iterable[tuple[str, Hashable]]) -> None:
        """Entries stay in one class only if they have the same mark, or both have none."""
        mark, numbers = dict(marks), dict[Hashable, int]()
        self.classes = {
            entry: numbers.setdefault((number, mark.get(entry)), len(numbers))
            for entry, number in self.classes.items()
        }


def _carried(expr: Expr) -> Sequence[Expr]:
    """The parts whose entries it counts or hands on, without asking which they are."""
    match expr:
        case Named():
            return [expr.value]
        case Conditional():
            return expr.then, expr.otherwise
        case ListOf():
            return expr.items
        case EachEntry(function="count" | "those"):
            return expr.source, expr.value
        case EachEntry() | Copies() | Nth():
            return [expr.source]
    return ()


def _is_input(expr: Expr) -> bool:
    varies = isinstance(expr, Read | Element | Who | Thrown | Across | Iteration | Nth)
    return varies or expr.type.kind is Kind.MULTISET


def _inputs(expr: Expr) -> list[Expr]:
    return [expr] if _is_input(expr) else [each for p in expr.parts() for each in _inputs(p)]


def _sole_entry(expr: Expr) -> Expr | None:
    """The one label that its value depends on, if it depends on nothing else."""
    inputs = {each.spelling: each for each in _inputs(expr)}
    entry = inputs.popitem()[1] if len(inputs) == 1 else None
    return entry if entry and entry.type.kind is Kind.LABEL and entry.type.labels else None


def _reads_only(expr: Expr, name: str) -> bool:
    """Whether it depends only on the contestant's own value, or the item, of that name."""
    match _sole_entry(expr):
        case Read(name=found, who=None, before="") | Element(variable=found):
            return found == name
    return False


def _with_item(expr: Expr) -> Expr:
    return Element(expr.type, expr.span, _ENTRY) if _is_input(expr) else expr.with_parts(_with_item)
