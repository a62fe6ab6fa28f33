"""Carries a bout on from a question, as far as anything is certain for the one who is asked.

`start` makes the answer in a `PartialBout`. `walk` then gives each fact that it passes, and an
`OpenFork` at each step whose condition is not known. `down` goes on along one branch of that.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product

import numpy as np

from tourney.engine.columns.batch import PLAYING
from tourney.engine.instructions.changes import Add, Set, store
from tourney.engine.instructions.decisions import UNSEEING, Decide
from tourney.engine.instructions.endings import End, Judge
from tourney.engine.instructions.flow import Again, Check, Enter
from tourney.engine.instructions.instruction import Fire, Instruction
from tourney.engine.instructions.lists import ChangeList
from tourney.engine.instructions.people import CallOthers
from tourney.engine.instructions.rolls import Total
from tourney.model.expressions import (
    PEEKING,
    Comparison,
    Expr,
    Named,
    Read,
    natural,
    pool_of,
)
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.tables import CONTESTANT, YES_NO
from tourney.play.entries.rulings import Ruling, ThrowTwice
from tourney.play.replay.bout_replay import Paused, SteppedMachine
from tourney.play.teaching.conditions import negated, solved
from tourney.play.teaching.consequences import (
    Chooses,
    Fact,
    Fork,
    ForkBranch,
    Says,
)
from tourney.play.teaching.facts import fact_of
from tourney.play.teaching.filling import Cell, Filler, Somebody, answer_of, gist
from tourney.play.teaching.lookups import Lookups
from tourney.play.teaching.partial_bout import PartialBout
from tourney.play.teaching.reach import bounds_of_bout
from tourney.play.teaching.spans import Spans
from tourney.play.visibility.unseen import Unseen, footprint

OPEN = "?"
"""In a choice of several parts, stands for one that is not settled yet."""


@dataclass
class Course:
    """One way on from the question."""

    bout: PartialBout
    spans: Spans
    chosen: frozenset[Cell]
    """The values that come from the answer."""
    forked: frozenset[Cell] = frozenset()
    """Those that are unknown only because an earlier fork is. They are told in its branches."""
    to_choose: frozenset[Cell] = frozenset()
    """Those that they have yet to choose."""
    owed: frozenset[tuple[Rule, int]] = frozenset()
    """The rules that come into play because of the answer, each with who may take it."""
    lookups: Lookups = field(default_factory=Lookups)
    is_later: bool = False
    """Whether it has gone on into another's turn."""
    is_after_more_choices: bool = False
    """Whether it has left out turns of a loop in which there is something to choose."""
    is_judged: bool = False
    """Whether it has come to the end of the bout, with no turn of a loop left out."""

    def copy(self) -> "Course":
        return replace(self, bout=self.bout.copy())


@dataclass
class OpenFork:
    """A fork whose branches have not been followed."""

    fork: Fork
    enter: Enter | CallOthers
    course: Course
    """Just after `enter`."""
    bearing: list[bool]
    """For each branch, whether its condition reads a value that comes from the answer."""
    spans: Mapping[Rule, Spans] = field(default_factory=dict)
    """As they are in each branch."""


class LookAhead:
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
        self.is_ruled = bool(held) or any(isinstance(e, Ruling) for _, e in paused.rulings)
        """If so, a number may be outside the bounds that the rules give it."""
        bound = bounds_of_bout(machine, paused.trail[0][1])
        self._spans = Spans(bound.read, bound.seats)

    def start(self, asking: Instruction, choice: str) -> Course | None:
        """The bout just after the instruction that asks."""
        paused, wanted, me = self.paused, self.paused.wanted, frozenset({self.seat})
        unseen = Unseen(self.machine, paused.start.sides, self.seat)
        unseen.follow_all(paused.trail, wanted.step)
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
        spans = self._spans.after(asking, bout)
        bout.carry_out(asking)
        if wanted.question and not self._choose(bout, choice):
            return None
        holders = bout.everyone if wanted.step.shared else me
        made = (
            *wanted.step.makes(),
            *map(natural, wanted.step.makes()),
            pool_of(wanted.step.rolled),
        )
        course = Course(bout, spans, frozenset((name, seat) for name in made for seat in holders))
        self._hide_modified(course, asking)
        return course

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

    def walk(self, course: Course, at: int, is_main: bool = False) -> list[Fact | OpenFork]:
        """Goes on until nothing more is certain. Each loop gets no more than its present turn.

        But the main line goes on into the next contestant's turn, which is where a bid is called.
        After a choice it also goes past their own next one, which may be part of the same move.
        """
        found, bout, targets = list[Fact | OpenFork](), course.bout, self.machine.program.targets
        came_round, may_go_round, has_skipped = False, is_main, False
        while bout.sure(PLAYING) and not isinstance(done := self.instructions[at], Judge):
            if isinstance(done, Again):
                may_go_round, course.is_later = may_go_round and not course.is_later, False
                bout.end_turn(done)
                at, came_round = targets[at], True
            elif isinstance(done, Check):
                goes_on = bout.has_another_turn(done)
                if goes_on and came_round:
                    goes_on = True if may_go_round and _is_by_turns(done.rule) else None
                    course.is_later = bool(goes_on)
                if goes_on is None:
                    bout.skip_loop(done, self.instructions[at : targets[at]])
                    course.is_after_more_choices |= _has_choices(done.rule)
                    course.spans, course.lookups = course.spans.forgotten(), Lookups()
                    has_skipped = True
                at, came_round = at + 1 if goes_on else targets[at], False
            elif isinstance(done, Decide) and self._is_settled_for_them(course, at, done):
                at += 1
            else:
                if isinstance(done, Decide) and self._asks_them(done, bout):
                    if not course.is_later:
                        found.append(Chooses(at, self.seat, done.rule))
                    if not (is_main and self.paused.wanted.question):
                        break
                    may_go_round = False
                    course.to_choose |= {(name, self.seat) for name in done.decision.names}
                new = self._carry_out(course, at, done)
                # What is said of a choice that is still to come is left to its own preview.
                found += [x for x in new if may_go_round or not (is_main and _has_blanks(x))]
                at += 1
        course.is_judged = isinstance(self.instructions[at], Judge) and not has_skipped
        return found

    def _asks_them(self, decide: Decide, bout: PartialBout) -> bool:
        is_theirs = not (decide.decision.by_gm or decide.decision.by_lot)
        return is_theirs and self.seat in bout.sure(decide.mask)

    def _is_settled_for_them(self, course: Course, at: int, decide: Decide) -> bool:
        """Makes a choice of theirs that has only one option, such as the only foe for a target."""
        bout = course.bout
        if course.is_later or not self._asks_them(decide, bout):
            return False
        if not (values := bout.only_option(decide, self.seat)):
            return False
        self._carry_out(course, at, decide)
        for name, value in values.items():
            store(bout.batch, decide.rule, name, value, bout.marks([self.seat]))
        return True

    def _carry_out(self, course: Course, at: int, done: Instruction) -> list[Fact | OpenFork]:
        bout = course.bout
        sides = bout.batch.sides
        # They come first, then their foes, then their allies.
        takers = sorted(
            bout.sure(done.mask), key=lambda n: (n != self.seat, sides[n] == sides[self.seat], n)
        )
        if not (takers or bout.unknown(done.mask) or done.always or isinstance(done, End)):
            return []
        before = bout.copy()
        bout.carry_out(done)
        self._hide_modified(course, done)
        course.spans = course.spans.after(done, before)
        if not self.is_ruled:
            course.lookups = course.lookups.after(done, before)
        if isinstance(done, Enter):
            if self.paused.wanted.question and not course.is_later:
                course.owed |= {x for n in takers for x in _owed(done, before, n, course.chosen)}
            return list(self._forks(course, before, at, done, takers))
        if isinstance(done, CallOthers) and takers:
            return list(self._called(course, before.filler(takers[0]), at, done))
        if isinstance(done, Set | Add | ChangeList | Total | Decide):
            self._trace(course, before, done)
        if course.is_later:
            return []
        if isinstance(done, Total) and (done.rule.rolled, self.seat) in self._modified:
            return []
        facts = (fact_of(at, done, before.filler(n), bout.filler(n), self.seat) for n in takers)
        return [fact for fact in facts if fact]

    def _hide_modified(self, course: Course, done: Instruction) -> None:
        for name, seat in self._modified:
            touched = footprint(done, self.machine.rules)
            if name in touched.own | touched.spread:
                course.bout.hide(
                    name, course.bout.everyone if touched.spread else frozenset({seat})
                )

    def _trace(self, course: Course, before: PartialBout, done: Instruction) -> None:
        """Notes which of the values that it wrote are `chosen`, and which `forked`."""
        touched, unsure = footprint(done, self.machine.rules), before.unknown(done.mask)
        for seat in before.maybe(done.mask):
            written = {(name, seat) for name in touched.own}
            written |= {(name, other) for name in touched.spread for other in before.everyone}
            if seat in unsure:
                is_a_mark = isinstance(done, Set) and done.change.value.type == YES_NO
                is_told = seat == self.seat or is_a_mark
                course.forked |= {cell for cell in written if is_told or cell[0] in self.counters}
            elif not isinstance(done, Decide):
                filler = before.filler(seat)
                read = {cell for expr in touched.expressions for cell in filler.cells_read(expr)}
                is_owed = bool(read & course.chosen) or (done.rule, seat) in course.owed
                course.chosen |= written if is_owed else set()
                course.forked |= written if read & course.forked else set()

    def _forks(
        self, course: Course, before: PartialBout, at: int, enter: Enter, takers: Sequence[int]
    ) -> Iterator[OpenFork]:
        """Their own, and one for all the others: the first on which the answer bears."""
        if self.seat in takers and (own := self._fork(course, before, at, enter, self.seat)):
            yield own
        found = (self._fork(course, before, at, enter, n) for n in takers if n != self.seat)
        if others := [fork for fork in found if fork]:
            yield max(others, key=lambda fork: any(fork.bearing))

    def _fork(
        self, course: Course, before: PartialBout, at: int, enter: Enter, seat: int
    ) -> OpenFork | None:
        cases, filler = list(before.cases(enter, seat)), before.filler(seat)
        open_tests = [left for _, left in cases if left]
        if not open_tests or any(filler.cells_read(test) & course.forked for test in open_tests):
            return None
        if seat != self.seat and any(map(_is_about_a_stranger, open_tests)):
            return None
        branches, bearing, spans = list[ForkBranch](), list[bool](), dict[Rule, Spans]()
        so_far, said = course.spans, set[str]()
        for rule, left in cases:
            when = (
                solved(course.lookups.by_label(left, filler), so_far, in_range=not self.is_ruled)
                if left
                else None
            )
            if when and (answer_of(when) is False or gist(when) in said):
                continue
            when = when if when and answer_of(when) is None else None
            branches.append(ForkBranch(rule, when))
            tests = [rule.when] if rule.when else [each.when for each, _ in cases if each.when]
            bearing.append(any(filler.cells_read(test) & course.chosen for test in tests))
            spans[rule] = so_far.supposing(when) if when else so_far
            if not when:
                break
            said.add(gist(when))
            so_far = so_far.supposing(negated(when))
        # What hangs only on a later choice of theirs is left to its own preview.
        is_for_later = any(filler.cells_read(test) & course.to_choose for test in open_tests)
        if not branches or (is_for_later and not any(bearing)):
            return None
        meanings = list(_meanings(enter, branches, filler))
        fork = Fork(at, seat, branches, meanings=meanings, bears=any(bearing))
        return OpenFork(fork, enter, course.copy(), bearing, spans)

    def _called(
        self, course: Course, caller: Filler, at: int, call: CallOthers
    ) -> Iterator[OpenFork]:
        """A fork, if the answer bears on whether they are the one whom a `who` names."""
        who, read = call.calling.who, caller.cells_read(call.calling.who)
        is_open = self.seat in course.bout.unknown(call.column) & course.bout.sure(PLAYING)
        if (
            is_open
            and call.calling.same_for_all
            and read & course.chosen
            and not read & course.forked
        ):
            sides = Somebody(CONTESTANT, who.span, self.seat), caller.filled(who)
            branch = ForkBranch(call.rule, Comparison(YES_NO, who.span, ("==",), sides))
            yield OpenFork(Fork(at, self.seat, [branch]), call, course.copy(), [True])

    def down(self, fork: OpenFork, branch: ForkBranch) -> list[Fact | OpenFork]:
        """Goes on from a fork, supposing that branch."""
        spans = fork.spans.get(branch.rule, fork.course.spans)
        course = replace(fork.course.copy(), is_later=False, spans=spans)
        if isinstance(fork.enter, CallOthers):
            course.bout.mark(fork.enter.column, frozenset({self.seat}))
        else:
            course.bout.suppose(fork.enter, fork.fork.seat, branch.rule)
        return self.walk(course, fork.fork.at + 1)


def _owed(
    enter: Enter, bout: PartialBout, seat: int, chosen: frozenset[Cell]
) -> Iterator[tuple[Rule, int]]:
    """If the answer settles which rule they take: all within it, and whom that calls on."""
    taken, left = next(bout.cases(enter, seat), (None, None))
    if not taken or left:
        return
    tested = enter.rules[: enter.rules.index(taken) + 1]
    if any(bout.filler(seat).cells_read(each.when) & chosen for each in tested if each.when):
        for rule in walk([taken]):
            yield rule, seat
            if rule is not taken and (rule.calling or (isinstance(rule, Step) and rule.everyone)):
                yield from product(walk([rule]), bout.everyone)


def _meanings(
    enter: Enter, branches: Sequence[ForkBranch], filler: Filler
) -> Iterator[tuple[str, Expr]]:
    wanted = {name for branch in branches if branch.when for name in branch.when.names}
    for each in enter.rule.sets if isinstance(enter.rule, Step) and enter.rule.cases else ():
        if each.name in wanted:
            yield each.name, filler.filled(_spelt_out(each.value))


def _is_about_a_stranger(test: Expr) -> bool:
    """Whether it reads the value of somebody who is not known yet, such as a secret target."""
    owners = (part.who for part in test.walk() if isinstance(part, Read | Named))
    return any(isinstance(owner, Read | Named) for owner in owners)


def _has_blanks(item: Fact | OpenFork) -> bool:
    return isinstance(item, Says) and not all(isinstance(part, str) for part in item.words)


def _spelt_out(expr: Expr) -> Expr:
    """With what each formula stands for, since the player has not read them."""
    return expr.value if isinstance(expr, Named) else expr.with_parts(_spelt_out)


def _has_choices(loop: Group) -> bool:
    return any(isinstance(rule, Step) and rule.decision for rule in walk(loop.steps))


def _is_by_turns(loop: Group) -> bool:
    last = loop.steps[-1]
    return loop.turns is not None or (isinstance(last, Group) and last.turns is not None)
