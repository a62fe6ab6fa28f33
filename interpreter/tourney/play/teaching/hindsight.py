"""Why the latest turn of a bout fell out as it did, for one contestant.

    hit: {when: power > 2 * foe.guard, say: $name floors $foe}

gives the sentence that was said, and its condition with each value beside its name:
`Ann.power (6) > 2 * Bob.guard (2)`. A value that they have not seen keeps only its name.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from tourney.engine.columns.batch import PLAYING
from tourney.engine.instructions.changes import Set
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.flow import Check, Enter, Turn
from tourney.engine.instructions.instruction import Begin, Fire
from tourney.engine.instructions.lists import DrawEntries
from tourney.engine.instructions.rolls import Total
from tourney.engine.instructions.saying import Say
from tourney.engine.trace.reader import Reader
from tourney.model import expressions as e
from tourney.model.actions import Ending
from tourney.model.expressions import Const, Expr
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.tables import NUMBER, YES_NO
from tourney.model.values import Kind, Number, Value
from tourney.play.replay.bout_replay import SteppedMachine
from tourney.play.replay.derived_values import Trail
from tourney.play.teaching.conditions import conjuncts, without_the_weaker
from tourney.play.teaching.filling import Filler, Somebody, all_of, is_a_code
from tourney.play.teaching.partial_bout import PartialBout
from tourney.play.visibility.unseen import NOBODY, Seats, Unseen, seats_in
from tourney.syntax.frozen import frozen


@frozen(eq=False, kw_only=True)
class NamedNumber(e.Read):
    """A name, with the number that it stood for."""

    number: Value


@dataclass(frozen=True)
class Explanation:
    seat: int
    step: Step
    because: Expr
    words: str
    """What the step said, if anything."""


@dataclass(frozen=True)
class OwnValue:
    """Something that they rolled, drew, chose or placed."""

    name: str
    value: Value
    dice: Value | None = None
    """What the dice showed, if something was added to them."""


@dataclass(frozen=True)
class Hindsight:
    seat: int
    names: Sequence[str]
    own: Sequence[OwnValue]
    reasons: Sequence[Explanation]


def hindsight(
    machine: SteppedMachine, trail: Trail, names: Sequence[str], seat: int, asking: Step | None
) -> Hindsight | None:
    """`trail` is the bout as the players know it. Unless it is over, it ends in `asking`."""
    past = _Past(machine, trail, seat, asking)
    heads = [n for n, done in enumerate(past.done) if isinstance(done, Check)]
    stretches = pairwise([0, *heads, len(trail) - 1])
    theirs = [each for each in stretches if seat in seats_in(trail[each[0]][1], PLAYING)]
    for start, stop in reversed(theirs[-_FURTHEST_BACK:]):
        if reasons := past.reasons(start, stop):
            return Hindsight(seat, names, past.own_values(stop), reasons)
    return None


_FURTHEST_BACK = 24
"""In turns of any loop. Each of a large party may have had one since this contestant's."""


class _Past:
    def __init__(
        self, machine: SteppedMachine, trail: Trail, seat: int, asking: Step | None
    ) -> None:
        self.machine, self.trail, self.seat = machine, trail, seat
        self.done = [machine.program.instructions[at] for at, _ in trail]
        unseen = Unseen(machine, trail[0][1].sides, seat)
        self._unknown: dict[int, dict[str, Seats]] = {
            number: unseen.now()
            for number in unseen.along(trail, asking)
            if isinstance(self.done[number], Enter | Fire | Set)
        }
        secrets = (step for step in machine.rules.every_step() if step.secret_until)
        self._secret = set(walk(secrets))
        groups = (rule for rule in machine.rules.every_rule() if isinstance(rule, Group))
        self._opened_by = {each.steps[0]: each for each in groups if each.when and not each.loops}
        """A step that opens a group is taken because of the group's condition."""
        ladders = (step.cases for step in machine.rules.every_step())
        told = (cases for cases in ladders if any(case.say for case in cases))
        self._outcomes = {
            case for cases in told for case in cases if case.actions and not case.cases
        }

    def _bout(self, number: int) -> PartialBout:
        return PartialBout(self.machine, self.trail[number][1], self._unknown[number])

    def reasons(self, start: int, stop: int) -> list[Explanation]:
        """Their own come first."""
        found: list[Explanation] = []
        for number in range(start, stop):
            done = self.done[number]
            if isinstance(done, Fire) and isinstance(step := done.rule, Step):
                for seat in self._seen_taking(number, step):
                    if because := self._because(step, seat, range(number, start, -1)):
                        found.append(
                            Explanation(seat, step, because, self._said(number, step, seat))
                        )
        return sorted(found, key=lambda reason: reason.seat != self.seat)

    def _seen_taking(self, number: int, step: Step) -> list[int]:
        """Who is known to have taken it, if it is told or is the silent case among told ones."""
        if not (step.settles_the_bout or (step.say and not step.quiet) or step in self._outcomes):
            return []
        mask = self.done[number].mask
        takers = seats_in(self.trail[number][1], mask) - self._unknown[number].get(mask, NOBODY)
        return sorted(takers & {self.seat} if step in self._secret else takers)

    def _said(self, fired: int, step: Step, seat: int) -> str:
        """All have heard it, whatever secrets it tells."""
        for done, (_, batch) in zip(self.done[fired:], self.trail[fired:], strict=True):
            if isinstance(done, Say) and done.words is step.say and not step.quiet:
                told = Reader(self.machine, batch).narrate(done.words, batch.seats == seat, "−")
                return dict(told)[seat, 0]
            if isinstance(done, Begin):
                break
        return ""

    def _because(self, step: Rule, seat: int, earlier: range) -> Expr | None:
        """Its condition or, if that has no number in it, that of the case which it lies in."""
        if not step.when and (group := self._opened_by.get(step)):
            return self._because(group, seat, earlier)
        # Its own condition only picks whom it befalls. The cause is in the turn that led to it.
        if isinstance(step, Step) and step.everyone and (group := self._opened_by.get(step)):
            return self._cause(group, earlier)
        for number in earlier:
            if isinstance(enter := self.done[number], Enter) and step in enter.rules:
                own = self._own_condition(step, seat, enter, number)
                if (own and _has(own, NamedNumber)) or enter.rule is step or not enter.rule:
                    return own
                return self._because(enter.rule, seat, range(number, earlier.stop, -1)) or own
        return None

    def _cause(self, group: Group, earlier: range) -> Expr | None:
        """The group's condition, if just one contestant is known to have met it."""
        for number in earlier:
            if isinstance(enter := self.done[number], Enter) and group in enter.rules:
                bout = self._bout(number)
                known = (
                    n
                    for n in bout.sure(enter.mask)
                    if group.when and bout.filler(n).value(group.when)
                )
                if len(seats := list(known)) == 1:
                    return self._own_condition(group, seats[0], enter, number)
                break
        return None

    def _own_condition(self, step: Rule, seat: int, enter: Enter, number: int) -> Expr | None:
        test = step.when or _negated(enter.rules[enter.rules.index(step) - 1].when)
        bout = self._bout(number)
        # After a secret ruling, the numbers that the players know may give another answer.
        if not test or (filler := bout.filler(seat)).value(test) is False:
            return None
        because = self._with_figures(test, filler, number, holds=True)
        because = _without_what_is_not_so(without_the_weaker(because, _is_not_negative))
        named = (part.value for part in because.walk() if isinstance(part, Somebody))
        is_about_them = seat == self.seat or self.seat in named
        concerns_them = is_about_them or _ends_the_bout(step) or (enter.rule and enter.rule.calling)
        is_a_search = any(isinstance(x, e.Across) and x.type == YES_NO for x in because.walk())
        return (
            because if concerns_them and _has(because, e.Comparison) and not is_a_search else None
        )

    def _with_figures(self, expr: Expr, filler: Filler, number: int, holds: bool) -> Expr:
        """Of a condition that came out as `holds`, only the parts that made it so."""
        match expr:
            case e.Apply(function="not", arguments=(inner,)):
                return replace(
                    expr, arguments=(self._with_figures(inner, filler, number, not holds),)
                )
            case e.Logic(operators=(word, *_)) if (word == "or") == holds:
                deciding = [part for part in expr.operands if filler.value(part) == holds]
                if deciding:
                    return self._with_figures(deciding[0], filler, number, holds)
            case e.Named() if expr.type == YES_NO:
                return self._with_figures(expr.value, filler, number, holds)
            case e.Comparison(operators=("==",), operands=(e.Read() as read, Const())) if holds:
                if read.type == NUMBER:
                    return replace(expr, operands=(filler.owned(read), expr.operands[1]))
            case e.Read(who=None) if expr.type.kind is Kind.LABEL:
                return self._looked_up(expr, filler, number)
            case e.Read() | e.Named():
                owned, value = filler.owned(expr), filler.value(expr)
                if expr.type != NUMBER or value is None or self._is_a_code(expr, value):
                    return owned
                return NamedNumber(NUMBER, expr.span, expr.name, owned.who, number=value)
            case e.Lookup() if expr.type == NUMBER:
                return filler.filled(expr)
            case e.Across() if alone := filler.of_the_only_member(expr):
                return self._with_figures(expr.value, alone, number, holds)
            case e.Who():
                return filler.filled(expr)
        return expr.with_parts(lambda part: self._with_figures(part, filler, number, holds))

    def _is_a_code(self, read: e.Read | e.Named, value: Value) -> bool:
        return is_a_code(value) and read.name not in self.machine.rules.counters

    def _looked_up(self, label: e.Read, filler: Filler, number: int) -> Expr:
        """A label that was found in a table is told by what was looked up."""
        for earlier in range(number, 0, -1):
            done, batch = self.done[earlier], self.trail[earlier][1]
            if isinstance(done, Set) and done.change.name == label.name:
                then = self._bout(earlier).filler(filler.seat)
                is_theirs = filler.seat in seats_in(batch, done.mask) and not done.rule.when
                is_lookup = isinstance(done.change.value, e.Lookup) and is_theirs
                if is_lookup and then.value(done.change.value) == filler.value(label):
                    return self._with_figures(done.change.value, then, earlier, holds=True)
                break
        return filler.owned(label)

    def own_values(self, stop: int) -> list[OwnValue]:
        """The latest from each step, of those that still stood at that place in the trail."""
        found, spot = dict[str, OwnValue](), (self.seat, 0)
        then = Reader(self.machine, self.trail[stop][1])
        for number, done in enumerate(self.done[:stop]):
            if not isinstance(done, Total | Decide | DrawEntries | Turn):
                continue
            if self.seat not in seats_in(self.trail[number][1], done.mask):
                continue
            if isinstance(done, Turn):
                found = {name: own for name, own in found.items() if name not in done.forgets}
            elif not (done.rule.by_gm or (done.rule.secret_until and done.rule.shared)):
                read = Reader(self.machine, self.trail[number + 1][1])
                found |= {own.name: own for own in _made(done, read, self.seat)}
        return [own for name, own in found.items() if not then.cell(then.batch.missing(name), spot)]


def _made(done: Total | Decide | DrawEntries, read: Reader, seat: int) -> Iterator[OwnValue]:
    def value(name: str, kind: Kind) -> Value:
        return read.decode(read.batch.columns[name], kind, (seat, 0))

    if not isinstance(done, Total):
        made = (done.decision if isinstance(done, Decide) else done.draw).gives()
        yield from (OwnValue(name, value(name, type.kind)) for name, type in made.items())
    elif done.rule.rolls_a_value:
        name = done.rule.rolled
        if done.pooled:
            yield OwnValue(name, value(e.pool_of(name), Kind.POOL))
        else:
            total, dice = (
                value(name, done.roll.total.type.kind),
                value(e.natural(name), Kind.NUMBER),
            )
            yield OwnValue(name, total, None if dice == total else dice)


def _without_what_is_not_so(because: Expr) -> Expr:
    """Of `score > foe.score and not folded and die != 1`, the first part is reason enough."""
    rest = [test for test in conjuncts(because) if not _is_an_exception(test)]
    return all_of(rest) if any(_has(test, NamedNumber) for test in rest) else because


def _is_an_exception(test: Expr) -> bool:
    match test:
        case e.Apply(function="not"):
            return not _has(test, e.Comparison)
        case e.Comparison(operators=("!=",), operands=(_, Const())):
            return True
    return False


def _ends_the_bout(rule: Rule) -> bool:
    ending = rule.ending if isinstance(rule, Step) else None
    return bool(ending and (ending.kind == "win" or ending == Ending("end")))


def _is_not_negative(side: Expr) -> bool:
    return isinstance(side, NamedNumber) and isinstance(side.number, Number) and side.number >= 0


def _has(expr: Expr, kind: type) -> bool:
    return any(isinstance(part, kind) for part in expr.walk())


def _negated(condition: Expr | None) -> Expr | None:
    return e.Apply(YES_NO, condition.span, "not", (condition,)) if condition else None
