"""Reads `tactics`: for each tactic and each decision, a list of plans to try in order.

    steady: {aim: shield}                              the default tactic, since it is first
    wild:   {aim: {when: points < 5, pick: helm}}

At `aim`, `wild` has two plans: its own, and then that of `steady` for when its `when` fails. If
that had a `when` too, the step's `default` would follow, and last a random choice.
"""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import bind_as
from tourney.loader.expressions.phrases import preference
from tourney.loader.expressions.scope import Scope
from tourney.loader.sections.fields import distinct_labels
from tourney.model.actions import RANDOM, Plan
from tourney.model.expressions import Expr
from tourney.model.fields import Field
from tourney.model.tables import NUMBER, YES_NO
from tourney.model.values import Kind
from tourney.problems import Problem, error
from tourney.spelling import fold, suggest
from tourney.syntax.frozen import frozen
from tourney.syntax.yaml.tree import KeyValue, Node, Scalar


@frozen()
class DecisionContext:
    """What is needed to bind a tactic's plans for one decision."""

    step: Block
    scope: Scope
    scope_with_choice: Scope
    """`scope` plus the names that the decision sets, with which `prefer` scores each option."""
    option: Callable[[Node], Expr]
    """Binds what a `pick` or a `mix` names. See `loader/steps/picks.py`."""


@dataclass
class Tactics:
    blocks: dict[str, Block]
    column: Field
    decisions: list[str] = field(default_factory=list)

    @classmethod
    def read(cls, top: Block, steps: list[Block], scope: Scope) -> "Tactics":
        blocks = {block.name: block for block in top.blocks("tactics")}
        if not blocks and any("default" in step and "by" not in step for step in steps):
            # Otherwise everyone would play at random, and the steps' defaults go unheeded.
            blocks = {"default": Block(Scalar("default", top.place), {})}
        with scope.findings.collecting():
            built_in = Scalar(RANDOM, top.place)
            distinct_labels([built_in, *(block.key for block in blocks.values())], top.place)
        names = (*blocks, RANDOM)
        column = Field("tactic", Kind.LABEL, names[0], top.place, labels=names)
        for block in top.blocks("contestant", "default"):
            if block.name == "tactic" and "default" in block:
                with scope.findings.collecting():
                    default = block.need("default", RANDOM)
                    column = replace(column, default=column.read(default.text, default.place))
        return cls(blocks, column)

    def plans(self, decision: DecisionContext) -> dict[str, tuple[Plan, ...]]:
        """Each tactic's plans: its own, the default tactic's, the step's default, and random."""
        step = decision.step
        step_default = _plans(step.entries.get("default"), decision)
        at_random = (Plan(step.place),)
        if "by" in step or decision.scope.by_gm:
            return dict.fromkeys(self.column.labels, _with_fallbacks(step_default, at_random))
        self.decisions.append(step.name)
        own = {name: _plans(b.entries.get(step.name), decision) for name, b in self.blocks.items()}
        usual = own.get(str(self.column.default), ())
        plans = {
            name: _with_fallbacks(mine, usual, step_default, at_random)
            for name, mine in own.items()
        }
        return plans | {RANDOM: at_random}

    def unknown_decisions(self, scope: Scope) -> list[Problem]:
        """An error for each decision that a tactic names and that does not exist."""
        return [
            Problem(
                "unknown-decision",
                f"'{name}' is not a step at which a tactic chooses or assigns",
                entry.key.place,
                suggest(name, self.decisions),
            )
            for block in self.blocks.values()
            for name, entry in block.entries.items()
            if name not in ("about", *self.decisions, *scope.findings.doubtful)
        ]


def _with_fallbacks(*sources: tuple[Plan, ...]) -> tuple[Plan, ...]:
    """The plans of each source in turn, up to the first source that has a plan with no `when`."""
    plans: tuple[Plan, ...] = ()
    for source in sources:
        plans += tuple(plan for plan in source if plan not in plans)
        if any(plan.when is None for plan in source):
            break
    return plans


def _plans(entry: KeyValue | None, decision: DecisionContext) -> tuple[Plan, ...]:
    if entry is None:
        return ()
    block, findings = Block.of(entry, "pick"), decision.scope.findings
    cases = [block]
    with findings.inside(entry.key):
        if "first" in block:
            findings.attempt(block.one_of, "first", "when", "pick", "prefer", "mix")
            cases = block.blocks("first")
        return tuple(plan for case in cases if (plan := findings.attempt(_plan, case, decision)))


def _plan(block: Block, decision: DecisionContext) -> Plan:
    scope, condition = decision.scope, block.scalar("when")
    plan = Plan(block.place, block.name, bind_as(condition, scope, YES_NO) if condition else None)
    option = decision.option
    match block.one_of("pick", "prefer", "mix"):
        case "prefer" if preferences := block.items("prefer"):
            return replace(
                plan, prefer=tuple(preference(w, decision.scope_with_choice) for w in preferences)
            )
        case "mix" if shares := block.lines("mix"):
            weights = (bind_as(w, scope, NUMBER) for _, w in shares if isinstance(w, Scalar))
            return replace(
                plan, mix=tuple(zip([option(k) for k, _ in shares], weights, strict=True))
            )
        case "pick" if pick := block.node("pick"):
            at_random = fold(block.text("pick")) == RANDOM
            return plan if at_random else replace(plan, pick=option(pick))
    message = f"'{block.name}' does not say what to choose"
    raise error("missing", message, block.place, "give it a 'pick', a 'prefer' or a 'mix'")
