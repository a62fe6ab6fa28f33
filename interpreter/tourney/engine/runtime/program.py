"""Steps as a flat list of instructions, so that a driver can stop anywhere and go on from there.

    round:                        Begin, Enter, Open        start the loop
      repeat: 3                   Check                     jump past Again once nobody is left
      steps:                      Turn, Fire                count the turn
        aim: {roll: d20}          Begin, Fire, ThrowDice, Total
        hit:                      Begin
          when: aim >= 15         Enter, Fire               mark who takes the step
          add: {points: 1}        Add
                                  Again                     jump back to Check
                                  Judge                     place the contestants

This module lays out groups, loops and conditions. `compile_action` supplies the rest.
"""

from collections.abc import Container, Iterable, Iterator, Mapping
from dataclasses import field, replace

from tourney.engine.columns.batch import PLAYING
from tourney.engine.instructions.changes import Remember, compile_skipping
from tourney.engine.instructions.compiling import StepSite, compile_action
from tourney.engine.instructions.decisions import ACTING, LookForOptions, PickActor
from tourney.engine.instructions.endings import End, Judge, Settle
from tourney.engine.instructions.flow import (
    Again,
    Check,
    Enter,
    Forget,
    Open,
    Turn,
    Widen,
    taking,
    waiting,
)
from tourney.engine.instructions.instruction import Begin, Fire, Instruction, Loops, Reveal
from tourney.engine.instructions.people import CallOthers, DrawLots
from tourney.engine.runtime.lifetimes import local_values, made_by
from tourney.engine.runtime.sightings import with_memory
from tourney.engine.runtime.taken_marks import TakenMarks
from tourney.model.actions import RollOrChoice
from tourney.model.expressions import Logic, Read, own_count
from tourney.model.keys import ActorOf, BeforeAction, LotOf
from tourney.model.ruleset import Ruleset
from tourney.model.steps import THE_END, Group, Rule, Step, walk
from tourney.model.tables import POOL
from tourney.syntax.frozen import frozen


@frozen(eq=False)
class Program:
    instructions: tuple[Instruction, ...]
    targets: Mapping[int, int]
    """Where each branch jumps to."""
    alone: Mapping[int, int] = field(default_factory=dict)
    """For each instruction that only one seat takes, that seat."""


def compile_bout(rules: Ruleset) -> Program:
    everything = (*rules.bout, *rules.afterwards)
    scope = _Scope(
        local_values(everything, rules.counters),
        _secrets(everything),
        _pooled(rules),
        TakenMarks(rules),
        _stray_counts(rules),
    )
    after = replace(scope, in_bout=False).section(rules.afterwards)
    bout = [*scope.section(rules.bout), Judge(None, PLAYING, rules.winner, rules.must_win)]
    return linked([*with_memory(bout, rules), *after])


def compile_alone(steps: tuple[Rule, ...], rules: Ruleset) -> Program:
    """Steps that each entrant takes by themselves, outside any bout."""
    scope = _Scope(
        local_values(steps, rules.counters),
        _secrets(steps),
        _pooled(rules),
        TakenMarks(rules),
        in_bout=False,
    )
    return linked(list(scope.section(steps)))


def linked(instructions: list[Instruction]) -> Program:
    heads, targets = {}, {}
    for at, instruction in enumerate(instructions):
        if isinstance(instruction, Check):
            heads[instruction.rule] = at
        elif isinstance(instruction, Again):
            targets[at], targets[heads[instruction.rule]] = heads[instruction.rule], at + 1
    return Program(tuple(instructions), targets)


def _pooled(rules: Ruleset) -> set[str]:
    """The keys of the dice pools that any expression reads."""
    exprs = [expr for rule in rules.every_rule() for expr in rule.expressions()]
    exprs += [wish.of for wish in rules.winner] + [f.value for f in rules.formulas.values()]
    parts = (part for expr in exprs for part in expr.walk())
    return {part.name for part in parts if isinstance(part, Read) and part.type == POOL}


def _stray_counts(rules: Ruleset) -> set[str]:
    """The nested loops whose turn count is read outside one of the loops around them."""
    found = set[str]()
    for outer in rules.every_rule():
        if isinstance(outer, Group) and outer.loops:
            inside = set(walk([outer]))
            if inner := [r.name for r in inside - {outer} if isinstance(r, Group) and r.loops]:
                exprs = [e for r in rules.every_rule() if r not in inside for e in r.expressions()]
                exprs += [wish.of for wish in rules.winner]
                read = {name for expr in exprs for name in expr.names}
                found.update(name for name in inner if own_count(name) in read)
    return found


def _reads(rule: Rule, name: str) -> bool:
    """Whether the rule, or one inside it, reads that column."""
    inside = list(walk([rule]))
    exprs = [expr for each in inside for expr in each.expressions()]
    exprs += [each.calling.actor for each in inside if each.calling]
    return any(name in expr.names for expr in exprs)


def _earlier_reads(rules: Iterable[Rule]) -> list[Read]:
    """One read of each value that these rules need as it stood at some earlier moment."""
    parts = (part for rule in rules for expr in rule.expressions() for part in expr.walk())
    return [*{p.column: p for p in parts if isinstance(p, Read) and p.before}.values()]


def _secrets(rules: Iterable[Rule]) -> list[Step]:
    return [step for step in walk(rules) if isinstance(step, Step) and step.secret_until]


@frozen(eq=False)
class _Scope:
    forgets: Mapping[Group, tuple[str, ...]]
    secrets: list[Step]
    pooled: set[str]
    marks: TakenMarks
    stray_counts: Container[str] = ()
    in_bout: bool = True
    groups: tuple[Group, ...] = ()

    def masks(self, outermost: str = "") -> tuple[str, ...]:
        """The columns that keep a contestant in each enclosing group, from `outermost` inwards."""
        names = [group.name for group in self.groups]
        groups = self.groups[names.index(outermost) if outermost else 0 :]
        inner = [mask for group in groups for mask in (taking(group), waiting(group))]
        return tuple(dict.fromkeys(inner if outermost else [PLAYING, *inner]))

    @property
    def loops(self) -> Loops:
        around = (group for group in self.groups if group.loops or group.procedure)
        return tuple(group.procedure.number if group.procedure else group.name for group in around)

    def section(self, rules: tuple[Rule, ...]) -> Iterator[Instruction]:
        yield from self.marks.clearing(rules, PLAYING)
        yield from self.rules(rules)
        yield from (
            Reveal(step, PLAYING) for step in _secrets(rules) if step.secret_until == THE_END
        )

    def rules(self, rules: Iterable[Rule]) -> Iterator[Instruction]:
        mask = taking(self.groups[-1]) if self.groups else PLAYING
        for rule in rules:
            yield Begin(rule, mask)
            reached = mask
            if rule.calling:
                yield (
                    call := CallOthers(rule, mask, rule.calling, _reads(rule, ActorOf(rule.name)))
                )
                reached = call.column
            if isinstance(rule, Group):
                yield from self.group(rule, reached)
            else:
                yield from self.whole_step(rule, reached)
            yield from self.reveals(rule)

    def reveals(self, rule: Rule) -> Iterator[Instruction]:
        return (Reveal(step, PLAYING) for step in self.secrets if step.secret_until == rule.name)

    def group(self, group: Group, outer: str) -> Iterator[Instruction]:
        yield Enter(group, outer, (group,))
        if any(LotOf(group.name) in wish.of.names for wish in group.turns or ()):
            yield DrawLots(group, taking(group), loops=self.loops)
        if group.loops:
            yield Open(group, taking(group), outer, group.name in self.stray_counts)
            yield Check(group, waiting(group))
            around = tuple(each for each in self.groups if each.loops)
            yield Turn(group, waiting(group), self.forgets[group], around)
        elif group.procedure and self.forgets[group]:
            yield Forget(group, taking(group), self.forgets[group], for_all=False)
        by_others = set(made_by(rule for rule in walk(group.steps) if rule.calling))
        if theirs := tuple(name for name in self.forgets.get(group, ()) if name in by_others):
            yield Forget(group, taking(group), theirs, for_all=True)
        if group.loops or group.procedure:
            yield from self.marks.clearing(group.steps, taking(group))
        yield Fire(group, taking(group))
        yield from self.marks.marking(group, taking(group))
        yield from replace(self, groups=(*self.groups, group)).rules(group.steps)
        if group.loops:
            yield Again(group, waiting(group))

    def whole_step(self, step: Step, outer: str) -> Iterator[Instruction]:
        if step.everyone:
            passing = {name for group in self.groups for name in self.forgets.get(group, ())}
            yield (widen := Widen(step, outer, tuple(n for n in made_by([step]) if n in passing)))
            outer = widen.column
        earlier = _earlier_reads(walk([step]))
        yield from (Remember(step, outer, r) for r in earlier if type(r.before) is not BeforeAction)
        if step.if_able and step.when and step.decision:
            own = step.when.operands[0] if isinstance(step.when, Logic) else None
            yield LookForOptions(step, outer, step.decision, own)
        if step.when:
            yield Enter(step, outer, (step,))
        mask = taking(step) if step.when else outer
        yield from compile_skipping(step, outer, mask, self.pooled)
        body = list(self.step(step, mask))
        yield from body
        if ends := tuple(end for end in body if isinstance(end, End)):
            yield Settle(step, mask, ends, self.masks(), self.in_bout)

    def step(self, step: Step, mask: str) -> Iterator[Instruction]:
        yield Fire(step, mask)
        # A mark made before the choice would be something for best play to remember.
        yield from () if step.decision else self.marks.marking(step, mask)
        acting = mask
        if step.shared and any(isinstance(action, RollOrChoice) for action in step.actions):
            yield PickActor(step, mask)
            acting = ACTING
        site = StepSite(step, mask, acting, self.loops, self.pooled, self.masks, self.case)
        earlier = _earlier_reads([step])
        for number, action in enumerate(step.actions):
            now = BeforeAction(step.name, number)
            yield from (Remember(step, mask, read) for read in earlier if read.before == now)
            yield from compile_action(action, site)
            yield from self.marks.marking(step, mask) if action is step.decision else ()

    def case(self, case: Step) -> Iterator[Instruction]:
        yield from self.step(case, taking(case))
        yield from self.reveals(case)
