"""What follows from a choice or a roll by the rules, as far as the one who is asked can know.

The bout goes on from the question as a `PartialBout`. Say Ann is about to put 9 on aim and 6 on
power, and Bob's guard is still his secret:

    fact    her shot goes to the head
    fork    if Bob's guard is 2 or less    fact: she floors him
                                           fact: she gains 3 points
            otherwise                      fact: it glances off

A **fact** is certain. A **fork** is a step whose condition is not known. Each of its branches is
the same bout again, supposing that case, and has what is certain then and was not before.
`look_ahead.py` finds them, and this module picks those that are worth telling.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import compress

from tourney.model.expressions import (
    Expr,
    Named,
    Read,
    Thrown,
)
from tourney.model.steps import Rule, Step, walk
from tourney.model.values import Kind, Value
from tourney.play.replay.bout_replay import Paused, SteppedMachine
from tourney.play.teaching.conditions import rules_out
from tourney.play.teaching.consequences import (
    Adds,
    Chooses,
    Ends,
    Fact,
    Fork,
    ForkBranch,
    Item,
    Preview,
    Rolls,
    Sets,
    amounts_of,
    within,
)
from tourney.play.teaching.filling import Filler, Somebody, is_a_code
from tourney.play.teaching.look_ahead import OPEN, LookAhead, OpenFork

_MOST_BRANCHES = 24
_MOST_OPTIONS = 16


def preview(machine: SteppedMachine, paused: Paused, choice: str = "") -> Preview | None:
    """`paused` is the bout as the players know it, and `choice` the text of an option.

    None if there is no such option, or the question is not one of the rules' to a contestant.
    """
    wanted, asking = paused.wanted, machine.program.instructions[paused.trail[-1][0]]
    if wanted.by_gm or asking.rule is not wanted.step or not (wanted.question or wanted.count):
        return None
    ahead = LookAhead(machine, paused)
    if not (course := ahead.start(asking, choice)):
        return None
    now = course.bout.copy().filler(wanted.seat)
    found = ahead.walk(course, paused.trail[-1][0] + 1, is_main=True)
    if OPEN in choice.split(" "):
        found = [item for item in found if isinstance(item, Fact)]
    items = _Picker(ahead, course.owed).worth_telling(found, set(), depth=0)
    standing = dict(_standing(items, now))
    return Preview(wanted.seat, paused.seating.names, items, standing, course.is_judged)


def preview_of_each(machine: SteppedMachine, paused: Paused) -> dict[str, Preview]:
    """By option."""
    found = {text: preview(machine, paused, text) for text in few_options(paused)}
    return {text: each for text, each in found.items() if each}


def other_previews(machine: SteppedMachine, paused: Paused, choice: str) -> Iterator[Preview]:
    """Those of the options that were not chosen, each made only when it is asked for."""
    others = (text for text in few_options(paused) if text != choice)
    return filter(None, (preview(machine, paused, text) for text in others))


def few_options(paused: Paused) -> list[str]:
    """There are none unless the question is one choice among a few."""
    wanted = paused.wanted
    if not wanted.question or wanted.question.decision.names[1:] or wanted.options[_MOST_OPTIONS:]:
        return []
    return [option.text for option in wanted.options]


def _standing(items: Sequence[Item], now: Filler) -> Iterator[tuple[str, Value]]:
    forks = (item for item in items if isinstance(item, Fork) and item.seat == now.seat)
    for test in (branch.when for fork in forks for branch in fork.branches if branch.when):
        for side in (side for side in test.parts() if type(side) is Named):
            is_theirs = isinstance(side.who, Somebody) and side.who.value == now.seat
            is_plain = side.type.kind in (Kind.NUMBER, Kind.LABEL)
            value = now.value(side) if is_theirs and is_plain else None
            if value is not None and not is_a_code(value):
                yield side.name, value


class _Picker:
    def __init__(self, ahead: LookAhead, owed: frozenset[tuple[Rule, int]]) -> None:
        self._owed = owed
        self._ahead, self.seat, self.counters = ahead, ahead.seat, ahead.counters
        self._wanted = ahead.paused.wanted
        self._branches_left = _MOST_BRANCHES

    def worth_telling(
        self,
        found: Sequence[Fact | OpenFork],
        told: set[object],
        depth: int,
        case: Rule | None = None,
    ) -> list[Item]:
        """The facts that are not `told` already, and then the forks that are worth telling."""
        new = [each for each in found if _key(each) not in told]
        facts = [each for each in new if isinstance(each, Fact) and self._is_news(each, depth)]
        told = told | {_key(each) for each in new}
        later_choices = [fact for fact in facts if isinstance(fact, Chooses)][1:]
        items: list[Item] = [fact for fact in facts if fact not in later_choices]
        for opening in (each for each in new if isinstance(each, OpenFork) and depth < 2):
            if fork := self._fork(opening, told, depth):
                items.append(fork)
                told |= {_key(item) for item in within(fork)}
        return _without_needless(items, self._wanted.question is not None, self._wanted.step, case)

    def _is_news(self, fact: Fact, depth: int) -> bool:
        """What others do whatever the answer is left out, and so is what is mostly unknown."""
        is_own = fact.seat == self.seat
        follows = bool(depth) or (fact.step, fact.seat) in self._owed
        match fact:
            case Ends():
                return True
            case Sets() if depth and fact.name in self.counters:
                return False
            case Sets(copied=Read(name=name)) if name in self._wanted.step.makes():
                return False
            case Chooses():
                return not depth and bool(self._wanted.question)
            case Rolls(dice=Thrown() as dice) if fact.step is self._wanted.step:
                return bool(dice.modifiers or dice.target)
            case Adds() if depth and not amounts_of(fact.amount):
                return False
            case Adds(to=Read(who=Somebody(value=holder))) if not is_own:
                is_seen = holder == self.seat or not fact.step.quiet
                return follows and is_seen and fact.to.name in self.counters
        return is_own or follows

    def _fork(self, opening: OpenFork, told: set[object], depth: int) -> Fork | None:
        fork, is_later = opening.fork, opening.course.is_later
        is_called = bool(opening.enter.rule and opening.enter.rule.calling)
        # Whatever comes after a choice may be owed to it. A roll matters only where it is read.
        follows = bool(depth or self._wanted.question) and fork.seat == self.seat
        follows |= any((branch.rule, fork.seat) in self._owed for branch in fork.branches)
        is_wanted = any(opening.bearing) or (not is_later and (follows or is_called))
        if not (is_wanted or (is_later and not depth)):
            return None
        if fork.seat != self.seat and len(fork.branches) > 2 and any(opening.bearing):
            fork = self._gravest(opening)
        if len(fork.branches) > self._branches_left:
            return None
        self._branches_left -= len(fork.branches)
        branches = [self._followed(opening, branch, told, depth) for branch in fork.branches]
        branches = _without_forks_in_all(branches)
        inner = [item for branch in branches for item in branch.items]
        if not is_wanted:
            inner = [item for item in inner if isinstance(item, Fork)]
        return replace(fork, branches=branches) if inner else None

    def _gravest(self, opening: OpenFork) -> Fork:
        """Of another's cases that the answer bears on: the first with an ending, or the first."""
        branches, spans = opening.fork.branches, opening.course.spans
        bearing = list(compress(branches, opening.bearing))
        told = max(bearing, key=_has_an_ending)

        def is_never_negative(side: Expr) -> bool:
            return not self._ahead.is_ruled and spans(side).low >= 0

        earlier = (each.when for each in branches[: branches.index(told)] if each.when)
        unless = [
            test
            for test in earlier
            if not (told.when and rules_out(told.when, test, is_never_negative))
        ]
        return replace(opening.fork, branches=[told], unless=unless)

    def _followed(
        self, opening: OpenFork, branch: ForkBranch, told: set[object], depth: int
    ) -> ForkBranch:
        found = self._ahead.down(opening, branch)
        found = [x for x in found if isinstance(x, Fact) or not x.course.is_after_more_choices]
        return replace(branch, items=self.worth_telling(found, told, depth + 1, branch.rule))


def _without_needless(
    items: Sequence[Item], is_a_choice: bool, asking: Step, case: Rule | None
) -> list[Item]:
    """Some facts are told only if a condition reads them.

    One is a value that its step has words for. Another is a later roll, when nothing is chosen,
    unless it is the very `case` that a branch is about.
    """
    forks = [item for item in items if isinstance(item, Fork)]
    forks += [item for fork in forks for item in within(fork) if isinstance(item, Fork)]
    tests = (branch.when for fork in forks for branch in fork.branches if branch.when)
    read = {name for test in tests for name in test.names}

    def is_needed(item: Item) -> bool:
        if isinstance(item, Sets) and item.step.say:
            return item.name in read
        if isinstance(item, Rolls) and item.step is not asking and not is_a_choice:
            return item.step.rolled in read or item.step is case
        return True

    return list(filter(is_needed, items))


def _without_forks_in_all(branches: list[ForkBranch]) -> list[ForkBranch]:
    """One that comes whichever branch is taken, and that the answer has no bearing on, can wait."""
    if not branches[1:] or branches[-1].when:
        return branches
    idle = [
        {_key(x) for x in each.items if isinstance(x, Fork) and not x.bears} for each in branches
    ]
    in_all = set.intersection(*idle)
    return [
        replace(each, items=[x for x in each.items if _key(x) not in in_all]) for each in branches
    ]


def _has_an_ending(branch: ForkBranch) -> bool:
    return any(isinstance(rule, Step) and rule.ending for rule in walk([branch.rule]))


def _key(item: Item | OpenFork) -> tuple[int, int]:
    item = item.fork if isinstance(item, OpenFork) else item
    return item.at, item.seat
