"""Runs all of a file's worked examples, and sees which rules they leave untried."""

from collections.abc import Iterator
from dataclasses import dataclass

from tourney.check.checked import Checked, check
from tourney.check.rehearsal import Rehearsal, rehearse
from tourney.loader.reading import read
from tourney.problems import Problem, TourneyError


@dataclass(frozen=True)
class Tested:
    file: str
    problems: tuple[Problem, ...] = ()
    """What kept the examples from being run at all."""
    rehearsals: tuple[Rehearsal, ...] = ()
    unreached: tuple[str, ...] = ()
    """Of the steps, cases and requirements that this file itself writes or changes."""

    @property
    def failures(self) -> list[Rehearsal]:
        return [rehearsal for rehearsal in self.rehearsals if rehearsal.problems]


def rehearsed(checked: Checked) -> Iterator[Rehearsal]:
    for example in checked.examples:
        try:
            rules = read(checked.source, example.options) if example.options else checked.rules
            yield rehearse(example, rules)
        except TourneyError as refusal:
            yield Rehearsal(example, refusal.problems, (), "", frozenset())


def run_examples(file: str) -> Tested:
    try:
        checked = check(file)
    except TourneyError as refusal:
        return Tested(file, refusal.problems)
    rehearsals = list(rehearsed(checked))
    reached = {name for rehearsal in rehearsals for name in rehearsal.reached}
    source = checked.source
    steps = [step.name for step in checked.rules.every_step()]
    names = [*(requirement.name for requirement in checked.rules.requirements), *steps]
    own = (name for name in names if not source.parent or name in source.touched)
    return Tested(file, (), tuple(rehearsals), tuple(name for name in own if name not in reached))
