"""What follows from a choice or a roll by the rules, as far as the one who is asked can know.

The bout goes on from the question as a `PartialBout`. Say Ann is about to put 9 on aim and 6 on
power, and Bob's guard is still his secret:

    fact    her shot goes to the head
    fork    if Bob's guard is 2 or less    fact: she floors him
                                           fact: she gains 3 points
            otherwise                      fact: it glances off

A **fact** is certain. A **fork** is a step whose condition is not known. Each of its branches is
the same bout again, supposing that case, and has what is certain then and was not before.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from tourney.engine.columns.batch import PLAYING
from tourney.engine.dataflow.intervals import ANYTHING, Bounder, Interval, hull, of_value
from tourney.engine.dataflow.value_ranges import ValueRanges
from tourney.engine.instructions.changes import Add, Set, bounds_of, store
from tourney.engine.instructions.decisions import UNSEEING, Decide
from tourney.engine.instructions.endings import End, Judge
from tourney.engine.instructions.flow import Again, Check, Enter
from tourney.engine.instructions.instruction import Fire, Instruction
from tourney.engine.instructions.lists import ChangeList
from tourney.engine.instructions.people import CallOthers
from tourney.engine.instructions.rolls import Total
from tourney.engine.instructions.saying import Say
from tourney.model.expressions import (
    PEEKING,
    Comparison,
    Const,
    Expr,
    Lookup,
    Named,
    Read,
    Thrown,
    natural,
    pool_of,
)
from tourney.model.steps import Group, Step, walk
from tourney.model.tables import CONTESTANT, YES_NO
from tourney.model.values import Kind, Number, Value
from tourney.play.entries.rulings import Ruling, ThrowTwice
from tourney.play.replay.bout_replay import Paused, SteppedMachine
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
    Says,
    Sets,
    within,
)
from tourney.play.teaching.filling import Filler, Somebody, answer_of, gist, solved
from tourney.play.teaching.partial_bout import PartialBout
from tourney.play.teaching.reach import reaches
from tourney.play.teaching.unseen import Unseen, footprint

Cells = frozenset[tuple[str, int]]
"""Values, each by its name and its holder's seat."""
OPEN = "?"
"""In a choice of several parts, stands for one that is not settled yet."""
_MOST_BRANCHES = 24


def preview(machine: SteppedMachine, paused: Paused, choice: str = "") -> Preview | None:
    """`paused` is the bout as the players know it, and `choice` the text of an option.

    None if there is no such option, or the question is not one of the rules' to a contestant.
    """
    wanted, asking = paused.wanted, machine.program.instructions[paused.trail[-1][0]]
    if wanted.by_gm or asking.rule is not wanted.step or not (wanted.question or wanted.count):
        return None
    previewer = _Previewer(machine, paused)
    if not (path := previewer.start(asking, choice)):
        return None
    now = path.bout.copy().filler(wanted.seat)
    found = previewer.walk(path, paused.trail[-1][0] + 1, is_main=True)
    if OPEN in choice.split(" "):
        found = [item for item in found if isinstance(item, Fact)]
    items = previewer.grown(found, set(), depth=0)
    standing = dict(_standing(items, now))
    return Preview(wanted.seat, paused.seating.names, items, standing, path.is_judged)


def _standing(items: Sequence[Item], now: Filler) -> Iterator[tuple[str, Value]]:
    forks = (item for item in items if isinstance(item, Fork) and item.seat == now.seat)
    for test in (branch.when for fork in forks for branch in fork.branches if branch.when):
        for side in (side for side in test.parts() if type(side) is Named):
            is_theirs = isinstance(side.who, Somebody) and side.who.value == now.seat
            if is_theirs and (value := now.value(side)) is not None:
                yield side.name, value


@dataclass
class _Path:
    """One way on from the question."""

    bout: PartialBout
    chosen: Cells
    """The values that come from the answer."""
    forked: Cells = frozenset()
    """Those that are unknown only because an earlier fork is. They are told in its branches."""
    is_later: bool = False
    """Whether it has gone on into another's turn."""
    is_judged: bool = False
    """Whether it has come to the end of the bout, with no turn of a loop left out."""
    spans: Mapping[str, Interval] = field(default_factory=dict)
    """For each number that was known until something was added to it: what it can be now."""

    def copy(self) -> "_Path":
        return replace(self, bout=self.bout.copy())


@dataclass
class _Bud:
    """A fork whose branches have not been followed."""

    fork: Fork
    enter: Enter | CallOthers
    path: _Path
    """Just after `enter`."""
    bearing: list[bool] = field(default_factory=list)
    """For each branch, whether its condition reads a value that comes from the answer."""


class _Previewer:
    def __init__(self, machine: SteppedMachine, paused: Paused) -> None:
        self.machine, self.paused, self.seat = machine, paused, paused.wanted.seat
        self.instructions, self.counters = machine.program.instructions, machine.rules.counters
        held = [each.entry for each in paused.held.in_force(paused.trail[-1][1])]
        self._modified = [
            (entry.name, paused.seating.names.index(entry.who))
            for entry in held
            if not isinstance(entry, ThrowTwice)
        ]
        """The values that a ruling of the GM's is waiting to change."""
        self._is_ruled = bool(held) or any(isinstance(e, Ruling) for _, e in paused.rulings)
        self._branches_left = _MOST_BRANCHES

    @cached_property
    def _bound(self) -> Bounder:
        """Bounds from how the bout began, unless that has a secret number in it."""
        start = self.paused.trail[0][1]
        if any(c.secret and c.type.kind is not Kind.MULTISET for c in self.counters.values()):
            return Bounder(lambda *_: ANYTHING, len(start.sides))
        loose = ValueRanges(self.machine.rules, start, self.machine.codec).bound
        return _narrowed(loose, dict(reaches(self.machine.rules, loose)))

    def start(self, asking: Instruction, choice: str) -> _Path | None:
        """The bout just after the instruction that asks."""
        paused, wanted, me = self.paused, self.paused.wanted, frozenset({self.seat})
        unseen = Unseen(self.machine, paused.start.sides, self.seat)
        for _ in unseen.along(paused.trail, wanted.step):
            pass
        unknown = unseen.now()
        if PLAYING in unknown:
            return None
        if isinstance(asking, Decide) and asking.mask == PEEKING:
            for name in (*asking.decision.names, UNSEEING):
                unknown.pop(name, None)
        bout = PartialBout(self.machine, paused.trail[-1][1], unknown)
        fires = (x for x in self.instructions if isinstance(x, Fire) and x.rule is wanted.step)
        if asking.mask == UNSEEING:
            bout.mark(PEEKING, bout.sure(PEEKING), bout.unknown(PEEKING) - me)
        for mask in (asking.mask, next(fires).mask):
            bout.mark(mask, bout.sure(mask) | me, bout.unknown(mask) - me)
        bout.carry_out(asking)
        if wanted.question and not self._choose(bout, choice):
            return None
        holders = bout.everyone if wanted.step.shared else me
        made = (
            *wanted.step.makes(),
            *map(natural, wanted.step.makes()),
            pool_of(wanted.step.rolled),
        )
        path = _Path(bout, frozenset((name, seat) for name in made for seat in holders))
        self._hide_modified(path, asking)
        return path

    def _choose(self, bout: PartialBout, choice: str) -> bool:
        wanted, words = self.paused.wanted, choice.split(" ")
        assert wanted.question
        names = wanted.question.decision.names
        is_open = [word == OPEN for word in words] if len(words) == len(names) else []
        for option in wanted.options:
            pairs = zip(words, option.text.split(" "), strict=False)
            if option.text == choice or (any(is_open) and all(a in (OPEN, b) for a, b in pairs)):
                values = wanted.question.chosen(np.full(bout.batch.shape, option.number))
                for at, name in enumerate(names):
                    if not (is_open and is_open[at]):
                        store(bout.batch, wanted.step, name, values[name], bout.marks([self.seat]))
                return True
        return False

    def walk(self, path: _Path, at: int, is_main: bool = False) -> list[Fact | _Bud]:
        """Goes on until nothing more is certain. Each loop gets no more than its present turn.

        But the main line goes on into the next contestant's turn, which is where a bid is called.
        After a choice it also goes past their own next one, which may be part of the same move.
        """
        found, bout, targets = list[Fact | _Bud](), path.bout, self.machine.program.targets
        came_round, may_go_round, has_skipped = False, is_main, False
        while bout.sure(PLAYING) and not isinstance(done := self.instructions[at], Judge):
            if isinstance(done, Again):
                may_go_round, path.is_later = may_go_round and not path.is_later, False
                bout.end_turn(done)
                at, came_round = targets[at], True
            elif isinstance(done, Check):
                goes_on = bout.has_another_turn(done)
                if goes_on and came_round:
                    goes_on = True if may_go_round and _is_by_turns(done.rule) else None
                    path.is_later = bool(goes_on)
                if goes_on is None:
                    bout.skip_loop(done, self.instructions[at : targets[at]])
                    has_skipped, path.spans = True, {}
                at, came_round = at + 1 if goes_on else targets[at], False
            else:
                if isinstance(done, Decide) and self._asks_them(done, bout):
                    found += [Chooses(at, self.seat, done.rule)] * (not path.is_later)
                    if not (is_main and self.paused.wanted.question):
                        break
                    may_go_round = False
                new = self._carry_out(path, at, done)
                # What is said of a choice that is still to come is left to its own preview.
                found += [x for x in new if may_go_round or not (is_main and _has_blanks(x))]
                at += 1
        path.is_judged = isinstance(self.instructions[at], Judge) and not has_skipped
        return found

    def _asks_them(self, decide: Decide, bout: PartialBout) -> bool:
        is_theirs = not (decide.decision.by_gm or decide.decision.by_lot)
        return is_theirs and self.seat in bout.sure(decide.mask)

    def _carry_out(self, path: _Path, at: int, done: Instruction) -> list[Fact | _Bud]:
        bout = path.bout
        sides = bout.batch.sides
        takers = sorted(
            bout.sure(done.mask), key=lambda n: (n != self.seat, sides[n] == sides[self.seat], n)
        )
        if not (takers or bout.unknown(done.mask) or done.always or isinstance(done, End)):
            return []
        before = bout.copy()
        bout.carry_out(done)
        self._hide_modified(path, done)
        path.spans = self._spans_after(done, before, path.spans)
        if isinstance(done, Enter):
            # One of the others stands for them all.
            few = takers[: 1 + (self.seat in takers)]
            return [bud for seat in few if (bud := self._bud(path, before, at, done, seat))]
        if isinstance(done, CallOthers) and takers:
            return list(self._called(path, before.filler(takers[0]), at, done))
        if isinstance(done, Set | Add | ChangeList | Total | Decide):
            self._trace(path, before, done)
        if path.is_later:
            return []
        facts = (self._fact(at, done, before.filler(seat), bout.filler(seat)) for seat in takers)
        return [fact for fact in facts if fact]

    def _spans_after(
        self, done: Instruction, before: PartialBout, spans: Mapping[str, Interval]
    ) -> Mapping[str, Interval]:
        touched = footprint(done, self.machine.rules)
        kept = {name: spans[name] for name in spans.keys() - touched.own - touched.spread}
        if isinstance(done, Add) and done.change.value.type.kind is Kind.NUMBER:
            name, amount = done.change.name, done.change.value
            if not all(
                x is None or isinstance(x, Const) for x in bounds_of(self.counters.get(name))
            ):
                # A limit that moves can take a counter either way.
                return kept
            read = Read(amount.type, amount.span, name)
            held = [before.filler(seat).value(read) for seat in before.everyone]
            known = [of_value(value) for value in held if isinstance(value, Number)]
            if span := hull(known) if len(known) == len(held) else spans.get(name):
                senders = len(before.maybe(done.mask)) if name in touched.spread else 1
                kept[name] = span.plus(self._bound(amount).summed(senders))
        return kept

    def _hide_modified(self, path: _Path, done: Instruction) -> None:
        for name, seat in self._modified:
            touched = footprint(done, self.machine.rules)
            if name in touched.own | touched.spread:
                path.bout.hide(name, path.bout.everyone if touched.spread else frozenset({seat}))

    def _trace(self, path: _Path, before: PartialBout, done: Instruction) -> None:
        """Notes which of the values that it wrote are `chosen`, and which `forked`."""
        touched, unsure = footprint(done, self.machine.rules), before.unknown(done.mask)
        for seat in before.maybe(done.mask):
            written = {(name, seat) for name in touched.own}
            written |= {(name, other) for name in touched.spread for other in before.everyone}
            if seat in unsure:
                is_a_mark = isinstance(done, Set) and done.change.value.type == YES_NO
                is_told = seat == self.seat or is_a_mark
                path.forked |= {cell for cell in written if is_told or cell[0] in self.counters}
            elif not isinstance(done, Decide):
                filler = before.filler(seat)
                read = {cell for expr in touched.expressions for cell in filler.cells_read(expr)}
                path.chosen |= written if read & path.chosen else set()
                path.forked |= written if read & path.forked else set()

    def _fact(self, at: int, done: Instruction, before: Filler, after: Filler) -> Fact | None:
        if not isinstance(step := done.rule, Step) or step.implied:
            return None
        seat = before.seat
        match done:
            case Say() if not step.quiet:
                return Says(at, seat, step, list(before.words(done.words)))
            case End() if not done.ending.skips or (
                seat == self.seat and not (step.say or step.quiet)
            ):
                return Ends(at, seat, step)
            case Total() if seat == self.seat and step.rolls_a_value:
                if (step.rolled, seat) in self._modified:
                    return None
                return Rolls(at, seat, step, before.filled(done.roll.total))
            case Set(change=change) if seat == self.seat and not step.say:
                value = after.value(Read(change.value.type, change.value.span, change.name))
                is_told = change.value.type.kind in (Kind.NUMBER, Kind.LABEL, Kind.DICE)
                if (
                    value is not None
                    and is_told
                    and not (step.quiet and change.name in self.counters)
                ):
                    return Sets(at, seat, step, change.name, value, [*_keys(change.value, before)])
            case Add(change=change):
                to, amount = (
                    Read(change.value.type, change.value.span, change.name, change.who),
                    before.filled(change.value),
                )
                if not (isinstance(amount, Const) and amount.value == 0):
                    whose = (
                        before.filled(change.who)
                        if change.who
                        else Somebody(CONTESTANT, to.span, seat)
                    )
                    return Adds(at, seat, step, replace(to, who=whose), amount, after.value(to))
        return None

    def _bud(
        self, path: _Path, before: PartialBout, at: int, enter: Enter, seat: int
    ) -> _Bud | None:
        cases, filler = list(before.cases(enter, seat)), before.filler(seat)
        if not any(left for _, left in cases):
            return None
        branches, bearing, said = list[ForkBranch](), list[bool](), set[str]()
        bound = _narrowed(self._bound, path.spans)
        for rule, left in cases:
            when = solved(left, bound, in_range=not self._is_ruled) if left else None
            if left and filler.cells_read(left) & path.forked:
                return None
            if when and (answer_of(when) is False or gist(when) in said):
                continue
            said.update([gist(when)] if when else [])
            branches.append(ForkBranch(rule, when if when and answer_of(when) is None else None))
            tests = [rule.when] if rule.when else [each.when for each, _ in cases if each.when]
            bearing.append(any(filler.cells_read(test) & path.chosen for test in tests))
            if not branches[-1].when:
                break
        wanted = {name for branch in branches if branch.when for name in branch.when.names}
        sets = enter.rule.sets if isinstance(enter.rule, Step) and enter.rule.cases else ()
        meanings = [
            (each.name, filler.filled(_spelt_out(each.value)))
            for each in sets
            if each.name in wanted
        ]
        fork = Fork(at, seat, branches, meanings=meanings)
        return _Bud(fork, enter, path.copy(), bearing) if branches else None

    def _called(self, path: _Path, caller: Filler, at: int, call: CallOthers) -> Iterator[_Bud]:
        """A fork, if the answer bears on whether they are the one whom a `who` names."""
        who, read = call.calling.who, caller.cells_read(call.calling.who)
        is_open = self.seat in path.bout.unknown(call.column) & path.bout.sure(PLAYING)
        if is_open and call.calling.same_for_all and read & path.chosen and not read & path.forked:
            sides = Somebody(CONTESTANT, who.span, self.seat), caller.filled(who)
            branch = ForkBranch(call.rule, Comparison(YES_NO, who.span, ("==",), sides))
            yield _Bud(Fork(at, self.seat, [branch]), call, path.copy(), [True])

    def grown(self, found: Sequence[Fact | _Bud], told: set[object], depth: int) -> list[Item]:
        """The facts that are not `told` already, and then the forks that are worth telling."""
        new = [each for each in found if _key(each) not in told]
        facts = [each for each in new if isinstance(each, Fact) and self._is_news(each, depth)]
        told = told | {_key(each) for each in new}
        items: list[Item] = [*facts]
        for bud in (each for each in new if isinstance(each, _Bud) and depth < 2):
            if fork := self._fork(bud, told, depth):
                items.append(fork)
                told |= {_key(item) for item in within(fork)}
        return items

    def _is_news(self, fact: Fact, depth: int) -> bool:
        """What others do whatever the answer is left out, and so is what is mostly unknown."""
        is_own = fact.seat == self.seat
        match fact:
            case Ends():
                return True
            case Sets() if depth and fact.name in self.counters:
                return False
            case Chooses():
                return not depth and bool(self.paused.wanted.question)
            case Rolls(dice=Thrown()) if fact.step is self.paused.wanted.step:
                return False
            case Adds() if depth and not isinstance(fact.amount, Const):
                return False
            case Adds(to=Read(who=Somebody(value=holder))) if not is_own:
                is_seen = holder == self.seat or not fact.step.quiet
                return bool(depth) and is_seen and fact.to.name in self.counters
        return is_own or bool(depth)

    def _fork(self, bud: _Bud, told: set[object], depth: int) -> Fork | None:
        fork, is_later = bud.fork, bud.path.is_later
        is_called = bool(bud.enter.rule and bud.enter.rule.calling)
        # Whatever comes after a choice may be owed to it. A roll matters only where it is read.
        follows = bool(depth or self.paused.wanted.question) and fork.seat == self.seat
        is_wanted = any(bud.bearing) or (not is_later and (follows or is_called))
        if not (is_wanted or (is_later and not depth)):
            return None
        if fork.seat != self.seat and len(fork.branches) > 2 and any(bud.bearing):
            fork = _gravest(fork, bud.bearing)
        if len(fork.branches) > self._branches_left:
            return None
        self._branches_left -= len(fork.branches)
        branches = [self._followed(bud, branch, told, depth) for branch in fork.branches]
        inner = [item for branch in branches for item in branch.items]
        if not is_wanted:
            inner = [item for item in inner if isinstance(item, Fork)]
        return replace(fork, branches=branches) if inner else None

    def _followed(self, bud: _Bud, branch: ForkBranch, told: set[object], depth: int) -> ForkBranch:
        path = replace(bud.path.copy(), is_later=False)
        if isinstance(bud.enter, CallOthers):
            path.bout.mark(bud.enter.column, frozenset({self.seat}))
        else:
            path.bout.suppose(bud.enter, bud.fork.seat, branch.rule)
        return replace(branch, items=self.grown(self.walk(path, bud.fork.at + 1), told, depth + 1))


def _narrowed(bound: Bounder, closer: Mapping[str, Interval]) -> Bounder:
    return replace(bound, read=lambda name, type: closer.get(name) or bound.read(name, type))


def _keys(expr: Expr, filler: Filler) -> Iterator[tuple[str, Value]]:
    for key in expr.keys if isinstance(expr, Lookup) else ():
        if isinstance(key, Read) and not key.who and (value := filler.value(key)) is not None:
            yield key.name, value


def _has_blanks(item: Fact | _Bud) -> bool:
    return isinstance(item, Says) and not all(isinstance(part, str) for part in item.words)


def _spelt_out(expr: Expr) -> Expr:
    """With what each formula stands for, since the player has not read them."""
    return expr.value if isinstance(expr, Named) else expr.with_parts(_spelt_out)


def _gravest(fork: Fork, bearing: Sequence[bool]) -> Fork:
    """Of another's cases that the answer bears on, the first with an ending, or else the first."""

    def has_no_ending(at: int) -> bool:
        rules = walk([fork.branches[at].rule])
        return not any(isinstance(rule, Step) and rule.ending for rule in rules)

    first = min((at for at, bears in enumerate(bearing) if bears), key=has_no_ending)
    unless = [branch.when for branch in fork.branches[:first] if branch.when]
    return replace(fork, branches=fork.branches[first : first + 1], unless=unless)


def _key(item: Item | _Bud) -> tuple[int, int]:
    item = item.fork if isinstance(item, _Bud) else item
    return item.at, item.seat


def _is_by_turns(loop: Group) -> bool:
    last = loop.steps[-1]
    return loop.turns is not None or (isinstance(last, Group) and last.turns is not None)
