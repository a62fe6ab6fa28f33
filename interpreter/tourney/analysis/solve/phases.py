"""Finds the parts of a bout in which contestants choose, and what each can see as they do."""

from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from tourney.analysis.statespace.budget import MOST_TRACING
from tourney.analysis.statespace.plans import BoutPlan
from tourney.analysis.statespace.refusals import BEST_PLAY, planning
from tourney.engine.columns.batch import PLAYING, Batch, with_marks
from tourney.engine.dataflow.liveness import Liveness
from tourney.engine.dataflow.seat_serialization import serialized
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.decisions import Decide, Peek
from tourney.engine.instructions.effects import Assumptions, Effect
from tourney.engine.instructions.endings import Judge, Settle
from tourney.engine.instructions.flow import Branch, Turn, taking
from tourney.engine.instructions.instruction import Begin, Reveal
from tourney.engine.instructions.probes import Probes
from tourney.engine.instructions.questions import hand
from tourney.engine.instructions.saying import Say
from tourney.engine.passes import ALL_PASSES, Pass
from tourney.engine.runtime.program import Program, compile_bout
from tourney.model.expressions import PEEKING, VICTOR, Expr
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Rule, Step, walk
from tourney.problems import TourneyError, error


class Told(NamedTuple):
    """A `say` that all hear while something is secret: who says it, and what it fills in."""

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
    common: tuple[str, ...]
    peeks: tuple[Peek, ...]
    """The phase's earlier chances to peek."""
    told: tuple["Told", ...]

    def columns(self) -> list[str]:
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
    """The values among them that one who sits the turn out still has from an earlier turn."""
    takers: str = PLAYING
    """The column that marks who takes the turn that it lies in."""

    @property
    def replaced(self) -> set[str]:
        """The columns of which nothing is left from before it began."""
        return self.made.difference(with_marks(self.carried))

    def as_it_began(self, batch: Batch) -> Batch:
        """A batch from one of its decisions, without what has been rolled or chosen in it."""
        batch = batch.without(self.replaced)
        for name in self.carried:
            batch.clear(name, batch.columns[self.takers])
        return batch

    @property
    def end(self) -> int:
        return max(self.views) + 1


def is_free(rule: Rule | None) -> bool:
    """Whether it is a decision of the contestants."""
    return isinstance(rule, Step) and rule.decision is not None and not rule.decision.by_gm


class GamePlan(BoutPlan):
    def __init__(
        self,
        rules: Ruleset,
        tactics: frozenset[str],
        uneven: frozenset[str],
        passes: Pass = ALL_PASSES,
    ) -> None:
        assumed = replace(_assumed(rules, passes), tactics=tactics, uneven=uneven)
        liveness = Liveness(_program(rules, passes), assumed)
        self.phases = find_phases(liveness)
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
    return Assumptions(rules, solving=True, seats=2, passes=passes, most_tracing=MOST_TRACING)


@lru_cache(maxsize=8)
def _program(rules: Ruleset, passes: Pass) -> Program:
    """Outside the phases, each seat's own dice are taken apart."""
    whole, assumed = compile_bout(rules), _assumed(rules, passes)
    phases = find_phases(Liveness(whole, assumed)).values()
    together = {at for phase in phases for at in range(phase.start, phase.end)}
    together |= {at for at, each in enumerate(whole.instructions) if isinstance(each, Reveal)}
    with planning(rules, BEST_PLAY):
        return serialized(whole, assumed, together)


def find_phases(liveness: Liveness) -> dict[int, Phase]:
    """By their first instructions. Raises a TourneyError if secrets outlast a phase."""
    instructions, phases = liveness.program.instructions, dict[int, Phase]()
    secrets = (step for step in liveness.rules.every_step() if step.secret_until)
    hiding = {part: step for step in secrets for part in walk([step])}
    phase, hidden, common = None, dict[Step | None, list[str]](), list[str]()
    told: list[Told] = []
    for at, instruction in enumerate(instructions):
        rule = instruction.rule
        if isinstance(instruction, Reveal) and isinstance(rule, Step):
            common += hidden.pop(rule, [])
        elif isinstance(instruction, Begin | Branch | Judge):
            # A step's values are private to whoever takes it until the step is over.
            common += hidden.pop(None, [])
            if phase and (not hidden or isinstance(instruction, Judge)):
                phases |= {phase.start: phase} if phase.views else {}
                phase, common, told = None, [], []
        if isinstance(instruction, Judge):
            break
        if rule in liveness.assumed.off:
            continue
        if (
            isinstance(instruction, Branch)
            and hidden
            and any(map(is_free, walk([instruction.rule])))
        ):
            raise _kept(hidden, f"while '{instruction.rule.name}' goes round")
        if isinstance(instruction, Begin) and isinstance(rule, Step) and not phase:
            opens = any(is_free(part) or part in hiding for part in walk([rule]))
            phase = Phase(at) if opens else None
        if phase and isinstance(instruction, Decide) and is_free(rule):
            _check_unchanged(liveness, phase.start, at, instruction.rule, hidden)
            own = (*(name for names in hidden.values() for name in names), *hand(instruction.rule))
            peeked = instruction.decision.names * (instruction.mask == PEEKING)
            earlier = (each for each in instructions[phase.start : at] if each.rule is not rule)
            peeks = tuple(each for each in earlier if isinstance(each, Peek))
            public = (*common, *peeked)
            phase.views[at] = Observation(
                instruction.rule, instruction.mask, own, public, peeks, tuple(told)
            )
            phase.made = set().union(*map(liveness.changes, range(phase.start, at + 1)))
        if isinstance(instruction, Say) and hidden.keys() - {None} and rule not in hiding:
            told.append(Told(instruction.mask, tuple(instruction.words.expressions())))
        if phase and rule and (names := liveness.gives(at, or_adds=True)):
            hidden.setdefault(hiding.get(rule), []).extend(names)
    for each in phases.values():
        _note_carried(liveness, each)
    return phases


def _note_carried(liveness: Liveness, phase: Phase) -> None:
    """In turns of bids, the foe's last `bid` is in the state, though the phase makes `bid`."""
    instructions = liveness.program.instructions
    heads = [head for head, past in liveness.program.targets.items() if head < phase.start < past]
    if not heads or not isinstance(turn := instructions[max(heads) + 1], Turn):
        return
    for_all = (step for step in liveness.rules.every_step() if step.everyone or step.shared)
    reaching_all, own = set(walk(for_all)), set[str]()
    for at in range(phase.start, phase.end):
        if instructions[at].rule not in reaching_all:
            own.update(liveness.gives(at))
    phase.carried, phase.takers = own.intersection(turn.forgets), taking(turn.rule)


def _check_unchanged(
    liveness: Liveness, start: int, at: int, decision: Step, hidden: dict[Step | None, list[str]]
) -> None:
    """A phase's decisions must all be made in one public state."""
    earlier = (name for each in range(start) for name in liveness.gives(each, or_adds=True))
    state = {*liveness.rules.counters, *earlier}
    for between in range(start, at):
        instruction = liveness.program.instructions[between]
        rule, changed = instruction.rule, liveness.changes(between) & state
        if rule not in liveness.assumed.off and (
            changed or isinstance(instruction, Branch | Settle)
        ):
            assert rule is not None
            what = f"changes '{min(changed)}'" if changed else "loops or ends"
            message = f"'{rule.name}' {what} before '{decision.name}' is chosen"
            if hidden.keys() - {None}:
                raise _kept(hidden, f"while {message}")
            message = f"best play cannot be worked out: {message}, within one step"
            raise error("unsolvable", message, decision.place, "split that step in two")


def _kept(hidden: dict[Step | None, list[str]], when: str) -> TourneyError:
    secret = next(step for step in hidden if step)
    message = f"best play cannot be worked out, because '{secret.name}' stays secret {when}"
    hint = "a secret must be shown before the state changes; 'tourney odds' works with any tactics"
    page_hint = "write each way of playing as a tactic, and the full comparison tries them out"
    return error("unsolvable", message, secret.place, hint, page_hint=page_hint)
