"""Finds where a procedure's second use makes the values from its first use dead for every seat.

    throw: {do: struggle}             makes `effort`
    hold:
      when: effort > 10
      steps:
        pin: {do: struggle}           makes it again, but only for those who take `hold`
        pinned: {when: effort > 10}

The others keep their old `effort`. But only those who have taken `pin` will read one, so nobody
sees an old one once `hold` is settled. That would not be so if a step after `hold` read it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.effects import Effect
from tourney.engine.instructions.flow import Forget
from tourney.engine.instructions.memory import Remembering
from tourney.engine.instructions.probes import Summary
from tourney.engine.runtime.program import Program
from tourney.model.expressions import Expr, Read
from tourney.model.keys import without_mark
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, walk


class _Uses(NamedTuple):
    """The uses of procedures that are sure to have begun by the time that a rule is taken."""

    own: frozenset[Rule] = frozenset()
    """By whoever takes the rule."""
    anyones: frozenset[Rule] = frozenset()
    """By somebody in that bout."""

    def clears(self, forget: Forget, is_own: bool) -> bool:
        """Whether `forget` is sure to have cleared a value: the reader's own, or else anybody's."""
        if forget.for_all:
            return forget.rule in self.anyones
        return is_own and forget.rule in self.own

    def then(self, use: Rule) -> "_Uses":
        return _Uses(self.own | {use}, self.anyones | {use})


def replaced_for_all(
    program: Program, effects: Sequence[Sequence[Effect]], rules: Ruleset
) -> Iterator[tuple[int, str]]:
    """Each instruction that begins a use, with each value that nobody sees an old one of."""
    clearing = defaultdict[str, list[tuple[int, Forget]]](list)
    for at, each in enumerate(program.instructions):
        if isinstance(each, Forget) and _is_use(each.rule):
            for name in each.names:
                clearing[name].append((at, each))
    if not clearing:
        return
    outlived = set(_outlived(program, effects, rules, clearing))
    for name, places in clearing.items():
        yield from ((at, name) for at, forget in places if (name, forget.rule) not in outlived)


def _outlived(
    program: Program,
    effects: Sequence[Sequence[Effect]],
    rules: Ruleset,
    clearing: Mapping[str, list[tuple[int, Forget]]],
) -> Iterator[tuple[str, Rule | None]]:
    """Each value and use for which a later read may still see the value from before that use."""
    uses = dict(_uses_before(rules.bout, _Uses())) | dict(_uses_before(rules.afterwards, _Uses()))
    loops = [(head, past) for head, past in program.targets.items() if head < past]
    for at, each in enumerate(program.instructions):
        # What a seat has seen is noted for all of them, whoever took the step.
        sure = uses[each.rule] if each.rule and not isinstance(each, Remembering) else _Uses()
        for name, own in _names_read(effects[at]):
            places = clearing.get(name, ())
            fresh = (place for place, forget in places if place < at and sure.clears(forget, own))
            since = max(fresh, default=-1)
            until = max((past for head, past in loops if since < head <= at < past), default=at)
            yield from ((name, forget.rule) for place, forget in places if since < place < until)


def _is_use(rule: Rule | None) -> bool:
    return isinstance(rule, Group) and bool(rule.procedure) and not rule.loops


def _uses_before(rules: Iterable[Rule], sure: _Uses) -> Iterator[tuple[Rule, _Uses]]:
    for rule in rules:
        by_others = rule.calling or (isinstance(rule, Step) and rule.everyone)
        here = sure._replace(own=frozenset()) if by_others else sure
        yield rule, here
        inside = rule.steps if isinstance(rule, Group) else rule.cases
        yield from _uses_before(inside, here.then(rule) if _is_use(rule) else here)
        for use in _sure_to_begin(rule):
            sure = sure.then(use)


def _sure_to_begin(rule: Rule) -> Iterator[Rule]:
    """The uses in a rule that nobody who comes to it can skip."""
    if isinstance(rule, Step) or rule.when or rule.calling or rule.loops:
        return
    yield from [rule] if _is_use(rule) else ()
    for inner in rule.steps:
        yield from _sure_to_begin(inner)
        if any(isinstance(each, Step) and each.ending for each in walk([inner])):
            return


def _names_read(effects: Iterable[Effect]) -> Iterator[tuple[str, bool]]:
    """Each with whether it is only the value of whoever takes the instruction."""
    for effect in effects:
        yield from ((name, not effect.spreads) for name in effect.adds)
        for probe in filter(None, effect.reads):
            own = isinstance(probe, Expr) and not isinstance(probe, Summary)
            parts = probe.walk() if isinstance(probe, Expr) else ()
            theirs = {part.column for part in parts if isinstance(part, Read) and part.who}
            yield from ((without_mark(n), own and n not in theirs) for n in columns(probe))
