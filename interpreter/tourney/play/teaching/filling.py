"""An expression with all that is known put in, for one contestant in a `PartialBout`.

expression                   known                   what is left
d20 + skill + move.attack    skill 2, attack 5       d20 + 7
power > 3 * foe.guard        power 7                 7 > 3 * Bob.guard
ready and foe.ready          ready is no             no
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace

import numpy as np

from tourney.engine.columns.batch import Batch
from tourney.engine.columns.faults import Fault
from tourney.engine.columns.numbers import Column
from tourney.engine.expressions.evaluator import Evaluator, members
from tourney.engine.runtime.machine import Machine
from tourney.engine.trace.reader import Reader
from tourney.model import expressions as e
from tourney.model.dice import Dice
from tourney.model.expressions import Const, Expr, Narration, Party
from tourney.model.tables import CONTESTANT, DICE, NUMBER, YES_NO
from tourney.model.values import NOBODY, Kind, Number, Value
from tourney.syntax.frozen import frozen

_PLAIN = Kind.NUMBER, Kind.YES_NO, Kind.LABEL, Kind.TEXT, Kind.DICE
"""The kinds of value that are put in. A list or a handful of dice keeps its name."""
Cell = tuple[str, int]
"""A value, by its name and its holder's seat."""
Supposed = Mapping[tuple[int, str], tuple[Expr, bool]]
"""Conditions that are taken to have an answer, by whose they are and how they are spelt."""


@frozen(eq=False)
class Somebody(e.NamedSeat):
    """A contestant who is known. Its value is their seat."""


def is_a_code(value: Value) -> bool:
    """A worked-out number this long is made to be compared, and tells a player nothing.

    `10000 * pairs + 100 * highest + next` ranks a hand of dice.
    """
    return isinstance(value, Number) and not -10_000 < value < 10_000


def cell_of(expr: Expr) -> Cell | None:
    """If a filled expression is just somebody's value."""
    match expr:
        case e.Read(who=Somebody(value=int(seat)), before=""):
            return expr.name, seat
    return None


def answer_of(condition: Expr) -> bool | None:
    return bool(condition.value) if isinstance(condition, Const) else None


@dataclass(frozen=True)
class Filler:
    machine: Machine
    batch: Batch
    seat: int
    crowds: Mapping[Party, Column] = field(default_factory=dict)
    """Each crowd that has only one member, while that one stands for it."""
    supposed: Supposed = field(default_factory=dict)

    def value(self, expr: Expr) -> Value | None:
        """None if it is not known. A contestant's is their seat."""
        if isinstance(expr, Const):
            return None if expr.type == CONTESTANT and expr.value == NOBODY else expr.value
        if not self._stands_alone(expr, frozenset(self.crowds)):
            return None
        evaluate = Evaluator(self.batch, self.machine.codec, crowds=self.crowds)
        try:
            column = evaluate(expr, self.batch.seats == self.seat)
        except Fault:
            return None
        read, spot = Reader(self.machine, self.batch), (self.seat, 0)
        if expr.type == CONTESTANT:
            return int(read.cell(column, spot))
        return read.decode(column, expr.type.kind, spot)

    def _stands_alone(self, expr: Expr, bound: frozenset[object]) -> bool:
        """Whether it has no dice, and no member or entry of something that lies outside it."""
        match expr:
            case e.Thrown():
                return False
            case e.Who(party=party) if party in e.CROWDS:
                return party in bound
            case e.Element():
                return expr.variable in bound
            case e.Across():
                bound |= {expr.crowd}
            case e.Iteration():
                bound |= {expr.variable}
        return all(self._stands_alone(part, bound) for part in expr.parts())

    def words(self, narration: Narration) -> Iterator[str | Expr]:
        """Its text, with each value that is not known left as it is."""
        read, mask = Reader(self.machine, self.batch), self.batch.seats == self.seat
        for part in narration.parts:
            try:
                ((_, text),) = read.narrate(replace(narration, parts=(part,)), mask, "−")
                yield text
            except Fault:
                yield part

    def cells_read(self, expr: Expr) -> set[Cell]:
        """Each value that it may read."""
        match expr:
            case e.Read():
                found = {(expr.name, seat) for seat in self._holders(expr.who)}
                return found | self.cells_read(expr.who) if expr.who else found
            case e.Named(who=Expr() as who):
                theirs = (replace(self, seat=n).cells_read(expr.value) for n in self._holders(who))
                return self.cells_read(who).union(*theirs)
        return set[Cell]().union(*map(self.cells_read, expr.parts()))

    def _holders(self, who: Expr | None) -> Iterable[int]:
        whose = self.value(who) if who else self.seat
        return [whose] if isinstance(whose, int) else range(len(self.batch.sides))

    def filled(self, expr: Expr) -> Expr:
        is_plain = expr.type.kind in _PLAIN or expr.type == CONTESTANT
        if isinstance(expr, Const):
            return expr
        if (
            is_plain
            and not isinstance(expr, e.Modifier)
            and (value := self.value(expr)) is not None
        ):
            if isinstance(expr, e.Named) and is_a_code(value):
                return self.owned(expr)
            is_somebody = expr.type == CONTESTANT and value != NOBODY
            return (Somebody if is_somebody else Const)(expr.type, expr.span, value)
        if self.supposed and (known := self.supposed.get((self.seat, expr.spelling))):
            return Const(YES_NO, expr.span, known[1])
        match expr:
            case e.Named(type=kind) if kind == YES_NO and not self._is_ruled(expr):
                return self.filled(expr.value)
            case e.Read() | e.Named():
                return self.owned(expr)
            case e.Thrown(count=e.Apply(function="dice count") as count):
                if isinstance(kept := self.value(count.arguments[0]), Dice):
                    return _as_thrown(kept, expr.with_parts(self.filled), count)
            case e.Logic():
                return joined(expr, [self.filled(part) for part in expr.operands])
            case e.Conditional() if (answer := answer_of(self.filled(expr.condition))) is not None:
                return self.filled(expr.then if answer else expr.otherwise)
            case e.Across() if alone := self.of_the_only_member(expr):
                return alone.filled(expr.value)
            case e.Arithmetic(operators=("+" | "-", *_)):
                return _summed(expr, [self.filled(part) for part in expr.operands])
            case e.Apply(function="not", arguments=(inner,)):
                answer = answer_of(inner := self.filled(inner))
                unsettled = replace(expr, arguments=(inner,))
                return unsettled if answer is None else Const(YES_NO, expr.span, not answer)
            case e.Indirect() if (label := self.value(expr.label)) in expr.label.type.labels:
                return self.filled(expr.values[expr.label.type.labels.index(str(label))])
        return expr.with_parts(self.filled)

    def owned(self, read: e.Read | e.Named) -> e.Read | e.Named:
        """With whose it is spelt out, if that is known."""
        if isinstance(read.who, e.OtherTeam):
            return read
        who = self.filled(read.who) if read.who else Somebody(CONTESTANT, read.span, self.seat)
        if isinstance(read, e.Named) and self.crowds:
            read = replace(read, value=self._with_members(read.value))
        return replace(read, who=who)

    def _with_members(self, expr: Expr) -> Expr:
        """So that it can be evaluated outside the aggregate that it came from."""
        if isinstance(expr, e.Across) and expr.crowd in self.crowds:
            return expr
        is_a_member = isinstance(expr, e.Who) and expr.party in self.crowds
        return self.filled(expr) if is_a_member else expr.with_parts(self._with_members)

    def of_the_only_member(self, across: e.Across) -> "Filler | None":
        """For `max(others.score)` where there is just one other."""
        if across.where or across.function not in ("min", "max", "sum", "any", "all"):
            return None
        seats = self.batch.seats[:, :, None]
        among = np.broadcast_to(
            members(self.batch, across.crowd, seats), (len(seats), len(seats), 1)
        )
        found = np.flatnonzero(among[:, self.seat])
        if len(found) != 1 or isinstance(across, e.OtherTeam):
            return None
        return replace(self, crowds={**self.crowds, across.crowd: found[None]})

    def _is_ruled(self, formula: e.Named) -> bool:
        return e.overruled(formula.name)[0] in self.batch.columns


def _as_thrown(kept: Dice, thrown: Expr, count: e.Apply) -> Expr:
    """Dice that were kept as a value. Those of several kinds have no one count."""
    assert isinstance(thrown, e.Thrown)
    if kept.count:
        return replace(thrown, stored=False)
    if not kept.mixed:
        return Const(NUMBER, thrown.span, 0)
    dice = (Const(DICE, thrown.span, replace(kept, bonus=0)),)
    sides = replace(count, function="dice sides", arguments=dice)
    return replace(thrown, count=replace(count, arguments=dice), sides=sides)


def gist(expr: Expr) -> str:
    """The same for expressions that are the same, wherever they were written."""
    match expr:
        case Const():
            return repr(expr.value)
        case e.Thrown():
            return expr.column
        case e.Lookup():
            return repr([expr.table.name, *map(gist, expr.keys)])
        case e.Read():
            return f"{gist(expr.who) if expr.who else ''}.{expr.column}"
    settings = (getattr(expr, each.name) for each in fields(expr)[2:])
    words = [setting for setting in settings if isinstance(setting, str)]
    signs = expr.operators if isinstance(expr, e.Run) else ()
    return f"{type(expr).__name__}({' '.join([*words, *signs, *map(gist, expr.parts())])})"


def all_of(tests: Sequence[Expr]) -> Expr:
    return _run_of("and", tests)


def any_of(tests: Sequence[Expr]) -> Expr:
    return _run_of("or", tests)


def _run_of(word: str, tests: Sequence[Expr]) -> Expr:
    operators = (word,) * (len(tests) - 1)
    return e.Logic(YES_NO, tests[0].span, operators, tuple(tests)) if operators else tests[0]


def joined(logic: e.Logic, parts: list[Expr]) -> Expr:
    decisive = logic.operators[0] == "or"
    rest = list({gist(part): part for part in parts if answer_of(part) is None}.values())
    if decisive in map(answer_of, parts):
        return Const(YES_NO, logic.span, decisive)
    if len(rest) < 2:
        return rest[0] if rest else Const(YES_NO, logic.span, not decisive)
    return replace(logic, operators=logic.operators[: len(rest) - 1], operands=tuple(rest))


def _summed(run: e.Arithmetic, parts: list[Expr]) -> Expr:
    """With its whole numbers added up, and put last."""
    total, rest = 0, list[tuple[str, Expr]]()
    for sign, part in _terms(run, parts):
        if isinstance(part, Const) and isinstance(part.value, int):
            total += part.value if sign == "+" else -part.value
        else:
            rest.append((sign, part))
    if not rest or rest[0][0] == "-":
        rest.insert(0, ("+", Const(NUMBER, run.span, total)))
    elif total:
        rest.append(("+" if total > 0 else "-", Const(NUMBER, run.span, abs(total))))
    signs, operands = zip(*rest, strict=True)
    return replace(run, operators=signs[1:], operands=operands) if rest[1:] else rest[0][1]


def _terms(run: e.Arithmetic, parts: list[Expr]) -> Iterator[tuple[str, Expr]]:
    for sign, part in zip(("+", *run.operators), parts, strict=True):
        if sign == "+" and isinstance(part, e.Arithmetic) and part.operators[0] in "+-":
            yield from _terms(part, list(part.operands))
        else:
            yield sign, part
