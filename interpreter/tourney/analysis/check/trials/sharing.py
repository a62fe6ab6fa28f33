"""Finds a shared roll or choice that reaches a shared counter once for each contestant.

    gust: {shared: yes, roll: d6, add: {wind: gust}}

One die is thrown, but everyone takes the step, so with three seats a 4 adds 12 to `wind`.
"""

from collections.abc import Iterator

from tourney.engine.columns.batch import Batch, anyone, how_many
from tourney.engine.instructions.changes import Add
from tourney.engine.instructions.instruction import Instruction
from tourney.model.actions import AddToValue
from tourney.model.ruleset import Ruleset
from tourney.model.sharing import added_once_for
from tourney.model.steps import Step, walk
from tourney.problems import Problem, warning


class MultipliedAdditions:
    """Watches trial bouts for several contestants making one such addition together."""

    def __init__(self, rules: Ruleset) -> None:
        self._counters = rules.counters
        common = {name for name, counter in rules.counters.items() if counter.shared == "bout"}
        self._suspects = {
            add: step
            for step in rules.every_step()
            if step.shared == "bout"
            for part in walk([step])
            # Those who also pay from a counter of their own each put in a stake.
            if isinstance(part, Step) and all(add.name in common for add in part.adds)
            for add in part.adds
            if step.name in add.value.names or not (step.roll or step.decision)
        }
        self._in_team_cases = {
            add: step
            for step in rules.every_step()
            if step.shared == "team"
            for add in _made_alike_by_members(step, rules)
        }
        self._suspects |= self._in_team_cases
        self._seen: dict[AddToValue, Step] = {}

    def watch(self, instruction: Instruction, after: Batch) -> None:
        if not (isinstance(instruction, Add) and instruction.change in self._suspects):
            return
        add, takers = instruction.change, after.full(after.columns[instruction.mask])
        once = added_once_for(instruction.rule, add, self._counters[add.name])
        if not once and anyone(how_many(takers) > 1):
            self._seen[add] = self._suspects[add]

    def problems(self) -> Iterator[Problem]:
        for add, step in self._seen.items():
            if add in self._in_team_cases:
                message = f"each team has one '{step.name}', but each member adds to '{add.name}'"
                hint = "to add it once, give the case  shared: team  too"
                yield warning("added-for-each", message, add.value.span.place, hint, [step.name])
                continue
            message = f"there is one '{step.name}', but each contestant adds it to '{add.name}'"
            if not (step.roll or step.decision):
                message = f"'{step.name}' is shared, but each contestant adds to '{add.name}'"
            hint = "to add it once, write  who: gm  in place of  shared: yes"
            if step.decision and not step.decision.by_gm:
                hint = f"to add it once, write  set: {{{add.name}: {add.name} + {_term(add)}}}"
            hint += "\nif each is meant to add it, move the 'add' to a step of its own"
            yield warning("added-for-each", message, add.value.span.place, hint, [step.name])


def _made_alike_by_members(step: Step, rules: Ruleset) -> Iterator[AddToValue]:
    """The additions to shared counters in those cases of a team's step that all members take."""
    shared = {name for name, counter in rules.counters.items() if counter.shared}
    alike = {*step.makes(), *shared}
    for case in step.cases:
        if case.when and not alike.issuperset(case.when.names):
            return
        if all(add.name in shared for add in case.adds):
            yield from (add for add in case.adds if alike.issuperset(add.value.names))


def _term(add: AddToValue) -> str:
    text = add.value.span.text
    return text if text.isidentifier() else f"({text})"
