"""Runs all of a file's worked examples, and sees which rules they leave untried."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tourney.analysis.check.examples.example_sources import example_sources, untested_parts
from tourney.analysis.check.examples.run_example import ExampleRun, run_chances, run_example
from tourney.analysis.check.rule_file import CheckedRules, check
from tourney.loader.reading import read
from tourney.problems import Problem, TourneyError


@dataclass(frozen=True)
class ExampleResults:
    file: str
    problems: tuple[Problem, ...] = ()
    """What kept the examples from being run at all."""
    runs: tuple[ExampleRun, ...] = ()
    unreached: tuple[str, ...] = ()
    """The steps, cases and requirements that this file writes or changes, and no example tries."""
    parts: tuple[str, ...] = ()
    """The files that this one joins, whose own examples were not run."""

    @property
    def failures(self) -> list[ExampleRun]:
        return [run for run in self.runs if run.failed]


def example_runs(checked: CheckedRules, glance: bool = False) -> Iterator[ExampleRun]:
    """At a `glance`, stated chances get only a moment's work, and fail only if that settles it."""
    for example in checked.examples:
        try:
            rules = read(checked.source, example.options) if example.options else checked.rules
            if example.chances:
                yield run_chances(example, rules, glance)
            else:
                yield run_example(example, rules)
        except TourneyError as refusal:
            yield ExampleRun(example, refusal.problems, (), "", frozenset())


def examples_of(file: str, add_ons: Sequence[str] = ()) -> list[ExampleResults]:
    """Runs a file's worked examples. For a festival, runs those of each contest."""
    try:
        return [tested(name, check(source)) for name, source in example_sources(file, add_ons)]
    except TourneyError as refusal:
        return [ExampleResults(file, refusal.problems)]


def tested(file: str, checked: CheckedRules) -> ExampleResults:
    runs = list(example_runs(checked))
    reached = {name for run in runs for name in run.reached}
    source = checked.source
    steps = dict.fromkeys(step.name for step in checked.rules.every_step() if not step.implied)
    names = [*(requirement.name for requirement in checked.rules.requirements), *steps]
    own = (name for name in names if not source.parent or name in source.touched)
    unreached = tuple(name for name in own if name not in reached)
    return ExampleResults(file, (), tuple(runs), unreached, untested_parts(source))
