"""Tactics: what each does at each decision."""

from dataclasses import dataclass, field, replace

from tourney.loader.blocks import Block
from tourney.loader.expressions.binder import bind_as, bind_for
from tourney.loader.expressions.phrases import preference
from tourney.loader.expressions.scope import Scope
from tourney.loader.sections.counters import fit
from tourney.loader.sections.fields import distinct_labels
from tourney.model.expressions import Expr
from tourney.model.fields import Field
from tourney.model.steps import RANDOM, Plan
from tourney.model.tables import NUMBER, YES_NO, Type
from tourney.model.values import Kind
from tourney.problems import Problem, error
from tourney.spelling import fold, suggest
from tourney.syntax.yaml.tree import KeyValue, Scalar


@dataclass(frozen=True)
class Asked:
    """A decision, as a tactic meets it."""

    step: Block
    type: Type
    scope: Scope
    supposing: Scope
    """The same, with the decision's own names standing for each option in turn."""
    placing: bool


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
        with scope.findings.noting():
            built_in = Scalar(RANDOM, top.place)
            distinct_labels([built_in, *(block.key for block in blocks.values())], top.place)
        names = (*blocks, RANDOM)
        column = Field("tactic", Kind.LABEL, names[0], top.place, labels=names)
        for block in top.blocks("contestant", "default"):
            if block.name == "tactic" and "default" in block:
                with scope.findings.noting():
                    default = block.need("default", RANDOM)
                    column = replace(column, default=column.read(default.text, default.place))
        return cls(blocks, column)

    def plans(self, asked: Asked) -> dict[str, tuple[Plan, ...]]:
        """Where a tactic has nothing to say, the default tactic speaks, then the step's default."""
        step = asked.step
        last = (*_plans(step.entries.get("default"), asked), Plan(step.place))
        if "by" in step:
            return dict.fromkeys(self.column.labels, _up_to_certainty(last))
        self.decisions.append(step.name)
        own = {name: _plans(b.entries.get(step.name), asked) for name, b in self.blocks.items()}
        usual = own.get(str(self.column.default), ())
        plans = {
            name: _up_to_certainty(mine, usual, last[:-1], last[-1:]) for name, mine in own.items()
        }
        return plans | {RANDOM: last[-1:]}

    def strays(self, scope: Scope) -> list[Problem]:
        """What the tactics say about decisions that do not exist."""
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


def _up_to_certainty(*sources: tuple[Plan, ...]) -> tuple[Plan, ...]:
    """The plans of each source in turn, as far as the first source that always has its say."""
    if len(sources) == 1:
        sources = (sources[0][:-1], sources[0][-1:])
    plans: tuple[Plan, ...] = ()
    for source in sources:
        plans += tuple(plan for plan in source if plan not in plans)
        if any(plan.when is None for plan in source):
            break
    return plans


def _plans(entry: KeyValue | None, asked: Asked) -> tuple[Plan, ...]:
    if entry is None:
        return ()
    block, findings = Block.of(entry, "pick"), asked.scope.findings
    cases = [block]
    if "first" in block:
        findings.attempt(block.one_of, "first", "when", "pick", "prefer", "mix")
        cases = block.blocks("first")
    return tuple(plan for case in cases if (plan := findings.attempt(_plan, case, asked)))


def _plan(block: Block, asked: Asked) -> Plan:
    scope, condition = asked.scope, block.scalar("when")
    plan = Plan(block.place, block.name, bind_as(condition, scope, YES_NO) if condition else None)

    def option(scalar: Scalar) -> Expr:
        if asked.placing:
            hint = "rank the ways to place them, as in  prefer: [highest a, highest b]"
            message = f"'{asked.step.name}' assigns several values, so there is no one to pick"
            raise error("conflict", message, scalar.place, hint)
        return fit(bind_for(scalar, scope, asked.type), asked.type)

    match block.one_of("pick", "prefer", "mix"):
        case "prefer" if wishes := block.items("prefer"):
            return replace(plan, prefer=tuple(preference(w, asked.supposing) for w in wishes))
        case "mix" if shares := block.lines("mix"):
            weights = (bind_as(w, scope, NUMBER) for _, w in shares if isinstance(w, Scalar))
            return replace(
                plan, mix=tuple(zip([option(k) for k, _ in shares], weights, strict=True))
            )
        case "pick" if pick := block.scalar("pick"):
            return plan if fold(pick.text) == RANDOM else replace(plan, pick=option(pick))
    message = f"'{block.name}' does not say what to choose"
    raise error("missing", message, block.place, "give it a 'pick', a 'prefer' or a 'mix'")
