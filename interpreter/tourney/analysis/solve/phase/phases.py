"""Finds the parts of a bout in which contestants choose, and what each can see as they do.

A phase is a run of steps that is solved as one game of hidden information. In this bout:

    stance   each chooses high or low, kept secret until `guard` is over
    guard    each chooses high or low
    blow     each rolls a d6

`stance` and `guard` are one phase, since at `guard` each knows their own stance and not the foe's.
If `stance` were not secret, each would be a phase of its own. `blow` has no choice, so is in none.

A secret can also last while loops go round and counters change, as a hand of cards does. That whole
stretch is one phase, in which each goes by their memory: see `engine/runtime/long_secrets.py`.
"""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from tourney.analysis.statespace.budget import MOST_TRACING
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.refusals import BEST_PLAY, planning
from tourney.engine.columns.batch import PLAYING, Batch, with_marks
from tourney.engine.dataflow.liveness import Liveness
from tourney.engine.dataflow.overflows import NO_OVERFLOWS, Overflows
from tourney.engine.dataflow.seat_serialization import serialized
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.decisions import Decide, Peek
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.endings import Judge
from tourney.engine.instructions.flow import Branch, Turn, taking
from tourney.engine.instructions.instruction import Begin, Instruction, Reveal
from tourney.engine.instructions.memory import SEEN, NoticeOptions, StartRemembering
from tourney.engine.instructions.probes import Probes
from tourney.engine.instructions.questions import hand
from tourney.engine.instructions.saying import Say
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.engine.runtime.program import Program, compile_bout
from tourney.model.expressions import PEEKING, VICTOR, Expr
from tourney.model.ruleset import Ruleset
from tourney.model.steps import THE_END, Rule, Step, walk
from tourney.problems import error


class PublicSentence(NamedTuple):
    """A public `say` made while something is secret. The values that it prints become known."""

    mask: str
    values: tuple[Expr, ...]

    def columns(self) -> set[str]:
        return {self.mask}.union(*map(columns, self.values))


@dataclass(frozen=True, eq=False)
class Observation:
    """What a contestant knows at a decision, beyond how things stood when the phase began."""

    step: Step
    mask: str
    own: tuple[str, ...]
    """The columns in which they see only their own seat's value."""
    common: tuple[str, ...]
    """The columns in which they see both seats' values."""
    peeks: tuple[Peek, ...]
    """The phase's earlier chances to peek."""
    told: tuple["PublicSentence", ...]
    remembers: bool = False
    """Whether they go by the digest SEEN. Then `own` and `common` only describe the situation."""

    def columns(self) -> list[str]:
        if self.remembers:
            return [SEEN]
        tests = (name for p in self.peeks for name in (p.mask, *columns(p.condition)))
        return [*self.own, *self.common, *tests, *(n for told in self.told for n in told.columns())]


@dataclass(eq=False)
class Phase:
    """From the first secret or decision to the last decision made before all is shown."""

    start: int
    views: dict[int, Observation] = field(default_factory=dict)
    made: set[str] = field(default_factory=set)
    """The columns that it writes."""
    carried: set[str] = field(default_factory=set)
    """Those of `made` that a contestant who skips this turn still holds from an earlier one."""
    takers: str = PLAYING
    """The mask column of the seats that take the turn containing this phase."""
    reused: set[str] = field(default_factory=set)
    """The last decision's names, if an earlier use of its procedure gave them values."""
    memory: StartRemembering | None = None
    """Its first instruction, if the contestants go by their memory."""

    @property
    def replaced(self) -> set[str]:
        """The columns that the phase overwrites for every seat, and whose old values are lost."""
        if self.memory:
            return set()
        return self.made.difference(with_marks(self.carried | self.reused))

    def as_it_began(self, batch: Batch) -> Batch:
        """A batch from one of its decisions, without what has been rolled or chosen in it."""
        if self.memory:
            return self.memory.as_it_began(batch)
        batch = batch.without(self.replaced)
        for name in self.carried:
            batch.clear(name, batch.columns[self.takers])
        return batch

    @property
    def end(self) -> int:
        return self.start + self.memory.length if self.memory else max(self.views) + 1


def is_free(rule: Rule | None) -> bool:
    """Whether the rule is a decision made by the contestants, not by the GM."""
    return isinstance(rule, Step) and rule.decision is not None and not rule.decision.by_gm


class GamePlan(BoutPlan):
    def __init__(
        self,
        rules: Ruleset,
        tactics: frozenset[str],
        uneven: frozenset[str],
        passes: Pass = ALL_PASSES,
        overflows: Overflows = NO_OVERFLOWS,
    ) -> None:
        assumed = replace(_assumed(rules, passes), tactics=tactics, uneven=uneven)
        liveness = Liveness(_program(rules, passes), overflows.added_to(assumed))
        self.phases = find_phases(liveness)
        if self.phases:
            _check_no_secret_is_carried(rules)
        # Strategies are keyed by all that a contestant sees, so that is kept live.
        for phase in self.phases.values():
            for at, view in phase.views.items():
                liveness.effects[at].insert(0, Effect(view.columns(), vital=True))
        with planning(rules, BEST_PLAY):
            super().__init__(liveness, {VICTOR: liveness.everyone})

    def public(self, phase: Phase) -> Probes:
        """The probes that tell a phase's states apart, and that the phase leaves as they are."""
        live, replaced = self.live[phase.start].items(), phase.replaced
        return {probe: seats for probe, seats in live if replaced.isdisjoint(columns(probe))}


game_plan = lru_cache(maxsize=32)(GamePlan)


def _assumed(rules: Ruleset, passes: Pass) -> Assumptions:
    # A long segment keeps more outcomes apart, and here each is paired with every pair of options.
    # With them, `solve joust-5e A:str=18 B:str=14` passes the allowance and is refused.
    passes &= ~Pass.LONG_SEGMENTS
    return Assumptions(rules, solving=True, seats=2, passes=passes, most_tracing=MOST_TRACING)


@lru_cache(maxsize=8)
def _program(rules: Ruleset, passes: Pass) -> Program:
    """The bout's program, rewritten so that outside the phases the seats roll one at a time."""
    whole, assumed = compile_bout(rules), _assumed(rules, passes)
    phases = find_phases(Liveness(whole, assumed)).values()
    together = {at for phase in phases for at in range(phase.start, phase.end)}
    together |= {at for at, each in enumerate(whole.instructions) if isinstance(each, Reveal)}
    with planning(rules, BEST_PLAY):
        return serialized(whole, assumed, together)


def find_phases(liveness: Liveness) -> dict[int, Phase]:
    """The phases, keyed by first instruction."""
    finder, off, past = _PhaseFinder(liveness), Assumptions(liveness.rules).off, 0
    for at, instruction in enumerate(liveness.program.instructions):
        if at < past:
            continue
        finder.publish_values(instruction)
        if isinstance(instruction, Judge):
            break
        if isinstance(instruction, StartRemembering):
            past = finder.add_remembered(at, instruction).end
        elif instruction.rule not in off:
            finder.visit(at, instruction)
    for phase in finder.phases.values():
        if not phase.memory:
            _note_carried(liveness, phase)
    return finder.phases


class _PhaseFinder:
    """Goes through the instructions in order, tracking which values are private or public."""

    def __init__(self, liveness: Liveness) -> None:
        self.liveness = liveness
        secrets = (step for step in liveness.rules.every_step() if step.secret_until)
        self.secret_of = {part: step for step in secrets for part in walk([step])}
        """Maps each secret step, and each of its cases, to that secret step."""
        self.phases: dict[int, Phase] = {}
        self.current: Phase | None = None
        self.hidden: dict[Step | None, list[str]] = {}
        """Private values, by the secret step that made them. The key None holds the values of an
        ordinary step, which are private only until that step is over."""
        self.common: list[str] = []
        """The values made in the current phase that both contestants have seen."""
        self.told: list[PublicSentence] = []

    def publish_values(self, instruction: Instruction) -> None:
        """Makes public what the instruction reveals, and ends the phase if no secret is left."""
        if isinstance(instruction, Reveal) and isinstance(instruction.rule, Step):
            self.common += self.hidden.pop(instruction.rule, [])
        elif isinstance(instruction, Begin | Branch | Judge):
            # The previous step is over.
            self.common += self.hidden.pop(None, [])
            if not self.hidden or isinstance(instruction, Judge):
                self._end_phase()

    def visit(self, at: int, instruction: Instruction) -> None:
        rule = instruction.rule
        if isinstance(instruction, Begin) and isinstance(rule, Step):
            self._start_phase_if_needed(at, rule)
        elif isinstance(instruction, Decide) and is_free(rule):
            self._add_decision(at, instruction)
        elif isinstance(instruction, Say):
            self._note_said(instruction)
        if self.current and rule:
            self._hide_new_values(at, rule)

    def add_remembered(self, start: int, memory: StartRemembering) -> Phase:
        self.current, self.hidden, self.common, self.told = None, {}, [], []
        phase = self.phases[start] = Phase(start, made=set(memory.changing), memory=memory)
        for at in range(start, phase.end):
            if isinstance(each := self.liveness.program.instructions[at], NoticeOptions):
                view = Observation(
                    each.rule, each.mask, each.own, each.common, (), (), remembers=True
                )
                phase.views[at + 1] = view
        return phase

    def _start_phase_if_needed(self, at: int, step: Step) -> None:
        if self.current:
            return
        if any(is_free(part) or part in self.secret_of for part in walk([step])):
            self.current = Phase(at)

    def _end_phase(self) -> None:
        if not self.current:
            return
        if self.current.views:
            self.phases[self.current.start] = self.current
        self.current, self.common, self.told = None, [], []

    def _note_said(self, say: Say) -> None:
        if _has_secret(self.hidden) and say.rule not in self.secret_of:
            self.told.append(PublicSentence(say.mask, tuple(say.words.expressions())))

    def _hide_new_values(self, at: int, rule: Rule) -> None:
        if names := self.liveness.gives(at, or_adds=True):
            self.hidden.setdefault(self.secret_of.get(rule), []).extend(names)

    def _add_decision(self, at: int, decide: Decide) -> None:
        """Records what a contestant can see when they make this decision."""
        phase, step = self.current, decide.rule
        if not phase:
            return
        private = [name for names in self.hidden.values() for name in names]
        # A contestant who peeks chooses second, having seen the foe's choice at this step.
        peeked = decide.decision.names if decide.mask == PEEKING else ()
        earlier = self.liveness.program.instructions[phase.start : at]
        peeks = [each for each in earlier if isinstance(each, Peek) and each.rule is not step]
        phase.views[at] = Observation(
            step=step,
            mask=decide.mask,
            own=(*private, *hand(step)),
            common=(*self.common, *peeked),
            peeks=tuple(peeks),
            told=tuple(self.told),
        )
        phase.made = set().union(*map(self.liveness.changes, range(phase.start, at + 1)))


def _has_secret(hidden: dict[Step | None, list[str]]) -> bool:
    return any(step is not None for step in hidden)


def _note_carried(liveness: Liveness, phase: Phase) -> None:
    """Fills in `phase.carried`. For example, when contestants take turns to bid, the phase writes
    `bid`, but the foe's previous `bid` is still part of the state."""
    instructions = liveness.program.instructions
    earlier = {name for at in range(phase.start) for name in liveness.gives(at)}
    phase.reused = earlier.intersection(liveness.gives(phase.end - 1))
    heads = [head for head, past in liveness.program.targets.items() if head < phase.start < past]
    if not heads or not isinstance(turn := instructions[max(heads) + 1], Turn):
        return
    for_all = (step for step in liveness.rules.every_step() if step.everyone or step.shared)
    reaching_all, own = set(walk(for_all)), set[str]()
    for at in range(phase.start, phase.end):
        if instructions[at].rule not in reaching_all:
            own.update(liveness.gives(at))
    phase.carried, phase.takers = own.intersection(turn.forgets) - phase.reused, taking(turn.rule)


def _check_no_secret_is_carried(rules: Ruleset) -> None:
    """A bout is solved from a start that both know, and what is left of a pack is not that."""
    lasting = walk(step for step in rules.every_step() if step.secret_until == THE_END)
    filled = {name for step in lasting if isinstance(step, Step) for name in step.changes()}
    for name, counter in rules.counters.items():
        if counter.carry and name in filled & rules.packs:
            message = f"best play cannot be worked out, because '{name}' is hidden"
            message += " and is carried from one bout to the next"
            hint = f"start it afresh in each bout\nor else {BEST_PLAY.instead}"
            page_hint = "start it afresh in each bout, or write each way of playing as a tactic"
            raise error("unsolvable", message, counter.place, hint, page_hint=page_hint)
