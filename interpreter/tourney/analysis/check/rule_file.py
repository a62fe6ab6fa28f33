"""Runs every check on a rule file.

It loads the file, fights trial bouts, looks for unreachable steps and reads the worked examples.
If loading fails, the parts without errors are still checked (`error_recovery`). If a house rule
clashes with an optional extra of its contest, the check is repeated without that extra (`fitting`).
Those two, and the reader of examples, are imported only for a file that needs them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import TYPE_CHECKING

from tourney.analysis.check.blame import blamed
from tourney.analysis.check.lints.challenges import cannot_succeed, like_a_challenge
from tourney.analysis.check.lints.endings import survivor_wins
from tourney.analysis.check.lints.gm_steps import unowned_reads
from tourney.analysis.check.lints.moments import telling_moments
from tourney.analysis.check.lints.nobody import for_nobody
from tourney.analysis.check.lints.tiers import stacked_tiers
from tourney.analysis.check.lints.turns import opposed_rolls, reversed_orders
from tourney.analysis.check.lints.unreachable import unreachable
from tourney.analysis.check.stages import in_every_stage
from tourney.analysis.check.trials.trial_bouts import fight_trials
from tourney.analysis.check.trials.unfilled_lists import never_filled
from tourney.loader.findings import Findings
from tourney.loader.reading import read
from tourney.loader.source.files import Source, read_source
from tourney.loader.source.mixing import uppermost
from tourney.model.ruleset import Ruleset
from tourney.problems import Place, Problem, TourneyError
from tourney.spelling import fold, series

if TYPE_CHECKING:
    from tourney.analysis.check.examples.read_examples import Example

_RUNNING_OUT = ("empty-list", "no-choice")


@dataclass(frozen=True)
class CheckedRules:
    source: Source
    """What the rules were read from, less any extras that do not fit with a house rule."""
    rules: Ruleset
    """Its `warnings` are those of every check."""
    examples: tuple["Example", ...]


def check(rules: str | Source, overrides: Mapping[str, str] | None = None) -> CheckedRules:
    """Raises a TourneyError with every problem, if any of them is an error."""
    source = read_source(rules) if isinstance(rules, str) else rules
    checked, problems = _check_and_fit(source, overrides or {})
    findings = Findings(_blame_changes(problems, source, overrides or {}))
    if checked is None or findings.failed:
        raise TourneyError(*findings.in_order())
    return replace(checked, rules=replace(checked.rules, warnings=tuple(findings.in_order())))


def _check_and_fit(
    source: Source, overrides: Mapping[str, str]
) -> tuple[CheckedRules | None, list[Problem]]:
    checked, problems = _check_with_all_extras(source, overrides)
    if not source.parent or not _errors(problems):
        return checked, problems
    from tourney.analysis.check.fitting import fitted

    errors = _errors_of(source) if overrides else _errors(problems)
    if not errors or not (smaller := fitted(source, errors, _errors_of)):
        return checked, problems
    lost = _options(source) - _options(smaller)
    if lost.intersection(map(fold, overrides)):
        # --set names an option of an extra that does not fit, so the GM is told why it does not.
        return checked, problems
    return _check_with_all_extras(smaller, overrides)


def _errors(problems: Sequence[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def _errors_of(source: Source) -> list[Problem]:
    return _errors(_check_with_all_extras(source, {})[1])


def _options(source: Source) -> set[str]:
    return {fold(line.key.text) for line in source.top.lines("options")}


def _check_with_all_extras(
    source: Source, overrides: Mapping[str, str]
) -> tuple[CheckedRules | None, list[Problem]]:
    try:
        rules = read(source, overrides)
    except TourneyError as refusal:
        return None, [*refusal.problems, *_in_sound_parts(source, overrides, refusal.problems)]
    findings = Findings(
        [*rules.warnings, *in_every_stage(rules, partial(_problems_in_play, source))]
    )
    if "examples" not in source.top:
        return CheckedRules(source, rules, ()), findings.problems
    from tourney.analysis.check.examples.read_examples import read_examples

    examples = read_examples(source.top, rules, findings)
    return CheckedRules(source, rules, tuple(examples)), findings.problems


def _in_sound_parts(
    source: Source, overrides: Mapping[str, str], faults: Sequence[Problem]
) -> Iterator[Problem]:
    """The problems in the rest of the file, which will remain once the `faults` are mended."""
    from tourney.analysis.check.error_recovery import sound_parts

    if rules := sound_parts(source, overrides, faults, guarded=True)[0]:
        trial = fight_trials(rules)
        yield from (*trial.problems.values(), *trial.departures.problems.values())
    rules, endless = sound_parts(source, overrides, faults, guarded=False)
    yield from endless
    if rules:
        yield from unreachable(rules, ())


def _problems_in_play(source: Source, rules: Ruleset) -> list[Problem]:
    trial = fight_trials(rules)
    problems = [*trial.problems.values(), *unreachable(rules, trial.fired)]
    problems += trial.departures.problems.values()
    problems += (*trial.blows.problems(), *trial.additions.problems(), *trial.forgotten.problems())
    problems += (*stacked_tiers(rules), *opposed_rolls(rules), *reversed_orders(rules))
    problems += (*telling_moments(rules), *unowned_reads(rules), *for_nobody(rules))
    problems = _with_unfilled_lists(problems, rules)
    if "survivor" not in source.top:
        problems += survivor_wins(rules, trial.fired)
    if "challenge" not in source.top:
        problems += like_a_challenge(rules, source.top, trial.wins)
    elif rules.challenge:
        problems += cannot_succeed(rules, source.top.at("challenge"))
    return problems


def _with_unfilled_lists(problems: list[Problem], rules: Ruleset) -> list[Problem]:
    """A list that is never filled is told once: as the cause of an error, if it causes one."""
    for unfilled in never_filled(rules):
        (name,) = unfilled.subjects
        effects = [p for p in problems if p.code in _RUNNING_OUT and name in p.subjects]
        hint = f"'{name}' starts empty, and nothing fills it\n{unfilled.hint}"
        problems = [replace(p, hint=hint) if p in effects else p for p in problems]
        problems += [] if effects else [unfilled]
    return problems


def _blame_changes(
    problems: list[Problem], source: Source, overrides: Mapping[str, str]
) -> list[Problem]:
    """Moves each problem to the latest change that brought it about.

    If a house rule sets `rounds: 0` and a step in the parent file then fails, the problem is shown
    at the house rule's line, since that is what the GM can mend.
    """
    base, touched, otherwise = source.parent, source.touched, source.top.place
    if overrides:
        base, otherwise = source, Place("--set")
        touched = dict.fromkeys(overrides, otherwise)
    elif source.parts:
        return _blame_parts(problems, source)
    elif extends := source.top.node("extends"):
        otherwise = extends.place
    if base is None or all(problem.place.file == otherwise.file for problem in problems):
        return problems
    before = _check_and_fit(base, {})[1]
    same = {(problem.code, problem.place) for problem in before}
    old = [problem for problem in problems if (problem.code, problem.place) in same]
    new = [problem for problem in problems if problem not in old]
    typed = [problem for problem in new if problem.place.file == otherwise.file]
    reported = {problem.place for problem in typed}
    moved: dict[object, Problem] = {}
    for problem in sorted((p for p in new if p not in typed), key=lambda p: p.place.line):
        problem = blamed(problem, touched, otherwise)
        # One gap in a table shows at every rule that looks the table up.
        fault = "" if problem.code == "no-row" else problem.message
        if problem.place not in reported:
            moved.setdefault((problem.code, problem.place, fault), problem)
    return [*_blame_changes(old, base, {}), *typed, *moved.values()]


def _blame_parts(problems: list[Problem], mixed: Source) -> list[Problem]:
    """In a mix, a problem is one part's own, or else comes of another's change to what it needs."""
    parts, found = uppermost(mixed.parts), list[Problem]()
    for part in parts:
        if problems:
            same = {(problem.code, problem.place) for problem in _check_and_fit(part, {})[1]}
            own = [problem for problem in problems if (problem.code, problem.place) in same]
            problems = [problem for problem in problems if problem not in own]
            found += _blame_changes(own, part, {})
    together = f"this comes of mixing {series(part.file for part in parts)}"
    for problem in problems:
        houses = [layer for layer in mixed.layers[1:] if layer.file != problem.place.file]
        changes = {name: place for house in houses for name, place in house.touched.items()}
        moved = blamed(problem, changes, problem.place)
        found.append((problem if moved.place == problem.place else moved).with_first_hint(together))
    return found
