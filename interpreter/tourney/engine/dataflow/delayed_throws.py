"""Puts off a roll or a choice until it is read, so that no loop has to carry it.

Past a loop that never looks at it. The bidding is then explored once, not for each pair of cups:

    cup = 5d6                            loop: bid at random
    loop: bid at random          ->      cup = 5d6
    count the cups                       count the cups

Into a loop that reads it in just one turn. It is made afresh in every turn, and only that turn's
counts, so nothing is remembered from one turn to the next:

    first = choice; second = choice      loop, twice:
    loop, twice:                 ->          first = choice; second = choice
        play first, or second                play first, or second

Neither changes a chance, so long as nothing on the way changes what the roll or choice reads.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from tourney.engine.columns.batch import PLAYING
from tourney.engine.columns.faults import Fault
from tourney.engine.dataflow.accesses import Accesses
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.expressions.evaluator import constant, is_constant
from tourney.engine.instructions.changes import Set
from tourney.engine.instructions.decisions import Decide
from tourney.engine.instructions.effects import Assumptions
from tourney.engine.instructions.endings import Judge
from tourney.engine.instructions.flow import Again, Check, Forget, Open, Turn, taking
from tourney.engine.instructions.instruction import Begin, Instruction
from tourney.engine.instructions.probes import Probe
from tourney.engine.instructions.questions import hand
from tourney.engine.instructions.rolls import ThrowDice, Total
from tourney.engine.instructions.saying import Say
from tourney.engine.runtime.program import Program, linked
from tourney.model.expressions import Conditional, Const, Expr, Read
from tourney.model.keys import without_mark
from tourney.model.lists import Nth, Script
from tourney.model.offers import Parts
from tourney.model.steps import Group, taken_by_others

_MOST_TURNS = 20


def with_delayed_throws(program: Program, assumed: Assumptions) -> Program:
    if not program.targets:
        return program
    code, accesses = list(program.instructions), Accesses(assumed)
    # The last first, so that a throw can follow a later one that reads it.
    for start in reversed(range(max(program.targets))):
        if block := _block_at(code, start, accesses):
            throw = _Throw(block, accesses)
            code = throw.into_loop(code, start) or throw.past_loops(code, start) or code
    return linked(code) if tuple(code) != program.instructions else program


def _block_at(code: Sequence[Instruction], start: int, accesses: Accesses) -> list[Instruction]:
    """The roll or choice that begins here, with what its step goes on to set or say from it."""
    first = code[start]
    if not isinstance(first, ThrowDice | Decide) or hand(first.rule) or first.rule.shared:
        return []
    if isinstance(first, Decide):
        end = start if first.decision.peek else start + 1
    elif first.index == 0:
        end = next(at for at in range(start, len(code)) if isinstance(code[at], Total)) + 1
    else:
        return []
    made = {name for each in code[start:end] for name in accesses[each].changes}
    while end > start and isinstance(code[end], Set | Say) and code[end].rule is first.rule:
        if made.isdisjoint(accesses[code[end]].reads):
            break
        made |= accesses[code[end]].changes
        end += 1
    return list(code[start:end])


class _Throw:
    def __init__(self, block: list[Instruction], accesses: Accesses) -> None:
        self.block, self.accesses = block, accesses
        effects = [effect for each in block for effect in accesses[each].effects]
        self.made = frozenset(name for effect in effects for name in effect.gives)
        scratch = {name for each in block for name in accesses[each].changes}
        self.needs = frozenset(name for each in block for name in accesses[each].reads) - scratch

    def past_loops(self, code: list[Instruction], start: int) -> list[Instruction] | None:
        """The code with the throw as late as it can be, if that is beyond some loop."""
        after = start + len(self.block)
        depth, passed, place = 0, False, 0
        for at, each in enumerate(code[after:], after):
            if passed and not depth and isinstance(each, Begin | Again | Judge):
                place = at
            access = self.accesses[each]
            if access.changes & (self.needs | self.made) or access.reads & self.made:
                break
            depth += isinstance(each, Check) - isinstance(each, Again)
            passed |= isinstance(each, Again)
            if depth < 0 or isinstance(each, Judge):
                break
        return [*code[:start], *code[after:place], *self.block, *code[place:]] if place else None

    def into_loop(self, code: list[Instruction], start: int) -> list[Instruction] | None:
        """The code with a copy of the throw in the loop that reads it, if each turn can have its
        own. The first throw stays where it is, in case it faults, but is never used."""
        after, mask = start + len(self.block), self.block[0].mask
        if not isinstance(self.block[-1], Total | Decide) or self._builds_on_itself():
            return None
        readers = [
            at
            for at, each in enumerate(code)
            if self.accesses[each].reads & self.made
            and not (start <= at < after or _opens_script(each))
        ]
        for opening, end in _loops_after(code, after) if readers else ():
            head = code[opening]
            assert isinstance(head, Open)
            if not (opening + 2 < readers[0] and readers[-1] <= end and head.reached == mask):
                continue
            changed = {name for each in code[after:end] for name in self.accesses[each].changes}
            if changed & (self._inputs() | self.made):
                return None
            if not self._is_read_once(head.rule, [code[at] for at in readers]):
                return None
            loop, top = head.rule, opening + 3
            assert isinstance(code[top - 1], Turn)
            first_step = next(at for at in range(top, end) if isinstance(code[at], Begin))
            forget = Forget(loop, taking(loop), tuple(sorted(self.made)), for_all=True)
            copy = [replace(each, mask=taking(loop)) for each in self.block]
            return [*code[:top], forget, *code[top:first_step], *copy, *code[first_step:]]
        return None

    def _probes(self, instructions: list[Instruction]) -> list[Probe]:
        effects = (effect for each in instructions for effect in self.accesses[each].effects)
        return [probe for effect in effects for probe in effect.reads if probe]

    def _read_in_expressions(self) -> set[str]:
        exprs = (probe for probe in self._probes(self.block) if isinstance(probe, Expr))
        return {name for expr in exprs for name in columns(expr)}

    def _builds_on_itself(self) -> bool:
        """Whether it reads an earlier value of what it makes, which a copy would not find."""
        first = self.block[0]
        if isinstance(first, Decide):
            return bool(first.decision.rereads)
        is_reroll = isinstance(first, ThrowDice) and bool(first.roll.again)
        return is_reroll or not self.made.isdisjoint(self._read_in_expressions())

    def _inputs(self) -> frozenset[str]:
        """What it needs, apart from who takes it."""
        return self.needs - ({self.block[0].mask, PLAYING} - self._read_in_expressions())

    def _is_read_once(self, loop: Group, readers: list[Instruction]) -> bool:
        """Whether each independent part of it is read in one turn only, and by its own maker."""
        times = loop.times.value if isinstance(loop.times, Const) else None
        if not (isinstance(times, int) and 1 < times <= _MOST_TURNS):
            return False
        by_others = taken_by_others(self.accesses.assumed.rules.sections)
        if any(each.rule in by_others for each in readers):
            return False
        probes = self._probes(readers)
        if any(isinstance(probe, str) and without_mark(probe) in self.made for probe in probes):
            return False
        return self._has_one_turn_each([p for p in probes if isinstance(p, Expr)], loop, times)

    def _has_one_turn_each(self, exprs: list[Expr], loop: Group, times: int) -> bool:
        first, turn_of = self.block[0], dict[str, int]()
        apart = isinstance(first, Decide) and _has_independent_parts(first)
        for turn in range(1, times + 1):
            reads = (read for expr in exprs for read in _reads_in_turn(expr, loop, turn))
            for read in (read for read in reads if read.name in self.made):
                if read.who or turn_of.setdefault(read.name if apart else "", turn) != turn:
                    return False
        return True


def _opens_script(instruction: Instruction) -> bool:
    """Such a loop copies the whole script as it opens, but its turns never read the copy."""
    through = instruction.rule.through if isinstance(instruction, Open) else None
    return bool(through and isinstance(through.source, Script))


def _loops_after(code: Sequence[Instruction], start: int) -> Iterator[tuple[int, int]]:
    """The `Open` and the `Again` of each later loop at the same depth."""
    depth = opening = 0
    for at, each in enumerate(code[start:], start):
        if isinstance(each, Check):
            opening, depth = opening if depth else at - 1, depth + 1
        elif isinstance(each, Again):
            if not depth:
                return
            if not (depth := depth - 1):
                yield opening, at


def _has_independent_parts(decide: Decide) -> bool:
    decision = decide.decision
    mixes = any(plan.mix for plans in decision.plans.values() for plan in plans)
    offer = decision.offer
    return isinstance(offer, Parts) and not (offer.fits or decision.allow or mixes)


def _reads_in_turn(expr: Expr, loop: Group, turn: int) -> Iterator[Read]:
    """The values that can bear on `expr` in that turn of the loop."""
    parts = expr.parts()
    match expr:
        case Read():
            yield expr
        case Conditional() if (answer := _in_turn(expr.condition, loop, turn)) is not None:
            parts = (expr.then if answer else expr.otherwise,)
        case Nth(source=Script(items=items)):
            place = _in_turn(expr.position, loop, turn)
            if isinstance(place, int) and 1 <= place <= len(items):
                parts = (items[place - 1],)
    for part in parts:
        yield from _reads_in_turn(part, loop, turn)


def _in_turn(expr: Expr, loop: Group, turn: int) -> object:
    """Its value, if that depends on nothing but the loop's count."""

    def counted(part: Expr) -> Expr:
        is_count = isinstance(part, Read) and part.column == loop.name
        return Const(part.type, part.span, turn) if is_count else part.with_parts(counted)

    try:
        return constant(known) if is_constant(known := counted(expr)) else None
    except Fault:
        return None
