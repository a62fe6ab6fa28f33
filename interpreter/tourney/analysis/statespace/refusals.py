"""Explores a bout or, if it cannot be done, says which value or loop is to blame.

If a batch outgrows its budget with 4,000 values of `gold` and 3 of `stance`, the error names only
`gold`. To find that out, it counts the distinct values of each live probe in the batch.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

import numpy as np

from tourney.analysis.statespace.budget import OverBudget
from tourney.analysis.statespace.explorer import Explorer
from tourney.analysis.statespace.markov import Unsolved
from tourney.analysis.statespace.steps.rows import observe
from tourney.analysis.statespace.steps.stepping import TooManyStates, UnevenLoop
from tourney.engine.columns.batch import Batch
from tourney.engine.columns.grouping import TooManyRows, classes
from tourney.engine.dataflow.transfer_functions import columns
from tourney.engine.instructions.flow import Turn
from tourney.model.keys import LotOf, OwnCount, PoolOf
from tourney.model.list_actions import Draw
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.values import Kind
from tourney.problems import TourneyError, error
from tourney.spelling import series

E = TypeVar("E", bound=Explorer)
_LONG = 100
"""If the budget runs out after this many turns, the cause is taken to be a growing value."""
_SAMPLE = 50_000
_ON_PAGE = "the odds and the full comparison still work, by trial bouts"


class Purpose(NamedTuple):
    name: str
    instead: str
    """The hint for a refusal, which names a command that can still give an answer."""


EXACT_ODDS = Purpose("exact odds", "leave out --exact for an estimate from many trial bouts")
BEST_PLAY = Purpose(
    "best play",
    "write each way of playing as a tactic, and try them out:"
    " tourney simulate RULES A:tactic=ONE B:tactic=OTHER",
)


def explored(
    explorer_for: Callable[[frozenset[str]], E],
    start: Batch,
    purpose: Purpose,
    uneven: set[str],
    at: int = 0,
) -> E:
    """Explores the bout. A plan assumes that every seat takes every turn of a loop. When that
    proves false, the loop is added to `uneven` and exploring restarts with a new plan."""
    while True:
        explorer = explorer_for(frozenset(uneven))
        try:
            with refusing(explorer, purpose):
                explorer.explore(start, at)
            return explorer
        except UnevenLoop as found:
            uneven.add(str(found))


def is_refusal(problem: TourneyError) -> bool:
    return problem.problems[0].code == "too-many-states"


@contextmanager
def if_it_fits() -> Iterator[None]:
    """Suppresses a too-many-states error, so that the code after the `with` block runs instead."""
    try:
        yield
    except TourneyError as refusal:
        if not is_refusal(refusal):
            raise


@contextmanager
def planning(rules: Ruleset, purpose: Purpose) -> Iterator[None]:
    try:
        yield
    except TooManyRows:
        message = f"the bout keeps too many values through too many steps for {purpose.name}"
        raise error(
            "too-many-states", message, rules.place, purpose.instead, page_hint=_ON_PAGE
        ) from None


@contextmanager
def refusing(explorer: Explorer, purpose: Purpose) -> Iterator[None]:
    try:
        yield
    except TooManyStates as crowd:
        raise _crowded(explorer, crowd, purpose) from None
    except (Unsolved, OverBudget) as failure:
        stuck = failure if isinstance(failure, Unsolved) else Unsolved([0], endless=False)
        # A cycle's earliest place is in the loop that goes round. The rest may be in inner loops.
        at = min(explorer.places[state] for state in stuck.states)
        if stuck.endless and (loop := _loop_around(explorer, at, unbounded=True)):
            raise _endless(loop, explorer, purpose) from None
        loop = _loop_around(explorer, at) or _loop_around(explorer, explorer.places[-1])
        what = f"'{loop.name}'" if loop else "the bout"
        message = f"{what} can go round too many states for {purpose.name}"
        place = (loop or explorer.liveness.rules).place
        raise error(
            "too-many-states", message, place, purpose.instead, page_hint=_ON_PAGE
        ) from None


def _endless(loop: Group, explorer: Explorer, purpose: Purpose) -> TourneyError:
    message = f"'{loop.name}' can go on for ever between these contestants"
    advice = "give it a way to end"
    if purpose is EXACT_ODDS and (habits := list(dict.fromkeys(_habits(loop, explorer)))):
        advice = f"{series(habits, 'or')} may never choose what ends it: change that, or {advice}"
    hint = f"{advice}; 'tourney simulate' shows whether that is rare"
    return error("endless", message, loop.place, hint, page_hint=advice)


def _habits(loop: Group, explorer: Explorer) -> Iterator[str]:
    """What makes the loop's choices for these contestants, where that rules out some options."""
    rules = explorer.liveness.rules
    usual = str(rules.columns.tactic.default)
    for step in walk(loop.steps):
        plans = step.decision.plans if isinstance(step, Step) and step.decision else {}
        for tactic in (each.tactic for each in explorer.machine.entrants):
            if not any(plan.pick or plan.prefer or plan.mix for plan in plans.get(tactic, ())):
                continue
            heeded = (name for name in (tactic, usual) if name in rules.tactics)
            own = [name for name in heeded if step.name in rules.tactics[name].decisions]
            chooser = f"the tactic '{own[0]}' at" if own else "the 'default' of"
            yield f"{chooser} '{step.name}'"


def _loop_around(explorer: Explorer, at: int, unbounded: bool = False) -> Group | None:
    """The innermost. With `unbounded`, only one that has no set number of turns will do."""
    heads = [head for head, past in explorer.program.targets.items() if head < at < past]
    for head in sorted(heads, reverse=True):
        loop = explorer.program.instructions[head].rule
        if isinstance(loop, Group) and (not unbounded or (loop.repeats and not loop.times)):
            return loop
    return None


def _crowded(explorer: Explorer, crowd: TooManyStates, purpose: Purpose) -> TourneyError:
    instructions = explorer.program.instructions
    growing = _loop_around(explorer, crowd.at) if explorer.waves > _LONG else None
    follows_turn = isinstance(instructions[crowd.at - 1], Turn)
    last = crowd.at - 1 if follows_turn else crowd.at
    earlier = (each.rule for each in instructions[last::-1])
    named = (rule for rule in earlier if rule and not (isinstance(rule, Step) and rule.implied))
    rule = growing or next(named)
    types, culprits = (
        explorer.liveness.rules.value_types(),
        _culprits(explorer, crowd, bool(growing)),
    )
    lists = [name for name in culprits if name in types and types[name].kind is Kind.MULTISET]
    numbers = [name for name in culprits if name not in lists]
    why = _reason(rule, numbers, lists, len(crowd.batch.sides))
    message = f"'{rule.name}' has too many states for {purpose.name}: {why}"
    return error("too-many-states", message, rule.place, purpose.instead, page_hint=_ON_PAGE)


def _reason(rule: Rule, values: list[str], lists: list[str], seats: int) -> str:
    if values or lists:
        faults = {"can take too many values": values, "can be made up in too many ways": lists}
        quoted = {
            fault: series([f"'{n}'" for n in names]) for fault, names in faults.items() if names
        }
        why = ", and ".join(f"{names} {fault}" for fault, names in quoted.items())
        if len(values + lists) > 1 or seats > 2:
            why += f", between {seats} contestants"
        return why
    if isinstance(rule, Group) and any(LotOf(rule.name) in t.of.names for t in rule.turns or ()):
        return f"{seats} contestants can take their turns in too many orders"
    if isinstance(rule, Step):
        if draw := rule.find(Draw):
            return f"what it draws from '{draw.source.span.text}' can fall in too many ways"
        if rule.roll and rule.decision:
            return "its dice can fall and be placed in too many ways"
        if rule.roll:
            return "its dice can fall in too many ways"
        if rule.decision:
            return "it can be chosen in too many ways"
    return f"{seats} contestants can roll and choose in too many ways"


def _culprits(explorer: Explorer, crowd: TooManyStates, growing: bool) -> list[str]:
    """The names in the rule file that take the most values or, if `growing`, the largest."""
    rules, batch = explorer.liveness.rules, crowd.batch
    batch = batch.take(np.arange(0, batch.size, 1 + batch.size // _SAMPLE))
    loops = (rule.name for rule in rules.every_rule() if isinstance(rule, Group))
    own = {*rules.value_types(), *loops} - rules.columns.by_key.keys()
    spread: dict[str, float] = {}
    for probe, seats in explorer.live[crowd.at].items():
        seen = list(observe(batch, {probe: seats}, explorer.machine.codec))
        # A count that grows a little each turn has few values at a time, but large ones.
        size = np.abs(seen[0] * 1.0).max() if growing else len(classes(batch.size, seen)[0])
        for column in columns(probe):
            name = column.source if isinstance(column, PoolOf | OwnCount) else column
            if name in own:
                spread[name] = max(size, spread.get(name, 0))
    least = max(3, max(spread.values(), default=0) / (2 if growing else 10))
    worst = sorted((name for name in spread if spread[name] > least), key=lambda n: (-spread[n], n))
    return worst[:6]
