"""How far a value can reach, more closely than `ValueRanges` needs to know it.

    charge:  {roll: 3d10, assign: [aim, force, seat]}
    bonuses: {add: {force: bonus(strength)}}

`force` is one die and then one bonus of −2 to +2, however often the two steps are repeated. So a
preview need not say what would happen if it were 25.
"""

from collections.abc import Iterator, Sequence

from tourney.engine.columns.batch import Batch
from tourney.engine.dataflow.intervals import ANYTHING, Bounder, Interval
from tourney.engine.dataflow.value_ranges import ValueRanges
from tourney.engine.runtime.machine import Machine
from tourney.model.expressions import Thrown
from tourney.model.offers import Placing
from tourney.model.ruleset import Ruleset
from tourney.model.steps import Group, Rule, Step, walk
from tourney.model.values import Kind


def bounds_of_bout(machine: Machine, start: Batch) -> Bounder:
    """From how the bout began, unless that has a secret number in it."""
    rules = machine.rules
    if any(each.secret and each.type.kind is not Kind.MULTISET for each in rules.counters.values()):
        return Bounder(lambda *_: ANYTHING, len(start.sides))
    loose = ValueRanges(rules, start, machine.codec).bound
    closer = dict(_reaches(rules, loose))
    return Bounder(lambda name, type: closer.get(name) or loose.read(name, type), loose.seats)


def _reaches(rules: Ruleset, bound: Bounder) -> Iterator[tuple[str, Interval]]:
    """Each value that one step rolls afresh, and that only the steps after it add to."""
    groups = (rule.steps for rule in rules.every_rule() if isinstance(rule, Group))
    for steps in (rules.bout, *groups):
        for at, step in enumerate(steps):
            if not (isinstance(step, Step) and _is_own(step)) or step.when:
                continue
            for name, reach in _rolled(step, bound):
                changing = [each for each in rules.every_step() if name in each.changes()]
                later = _taken_once(steps[at + 1 :])
                if name in rules.counters or step.changes().count(name) > 1:
                    continue
                if all(x is step or (x in later and _only_adds(x, name)) for x in changing):
                    amounts = (add.value for x in changing for add in x.adds if add.name == name)
                    for amount in amounts:
                        reach = reach.plus(bound(amount).summed(1))
                    yield name, reach


def _rolled(step: Step, bound: Bounder) -> Iterator[tuple[str, Interval]]:
    if not step.roll or step.roll.again or step.if_skipped():
        return
    if step.roll.kept_as:
        yield step.roll.kept_as, bound(step.roll.total)
    yield from placed_dice(step, bound)


def placed_dice(step: Step, bound: Bounder) -> Iterator[tuple[str, Interval]]:
    """Each place to which the step gives one of its own plain dice."""
    decision, dice = step.decision, step.roll.total if step.roll else None
    if decision and isinstance(decision.offer, Placing) and not decision.offer.items:
        match dice:
            case Thrown() if not (dice.modifiers or dice.stored or dice.success or dice.fate):
                yield from ((name, Interval(1, bound(dice.sides).high)) for name in decision.names)


def _is_own(step: Step) -> bool:
    return not (step.calling or step.everyone or step.shared)


def _taken_once(rules: Sequence[Rule]) -> set[Rule]:
    """The steps and cases that are in no further loop, and that each takes only for themselves."""
    steps = (rule for rule in rules if isinstance(rule, Step))
    plain = (s for s in steps if all(isinstance(x, Step) and _is_own(x) for x in walk([s])))
    return set(walk(plain))


def _only_adds(step: Step, name: str) -> bool:
    own = [add for add in step.adds if add.name == name and not add.who]
    return len(own) == step.changes().count(name)
