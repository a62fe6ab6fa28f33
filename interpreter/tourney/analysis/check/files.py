"""Checks several rule files, each with a roster if there is one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tourney import parallel, progress
from tourney.analysis.check.festivals import check_festival
from tourney.analysis.check.lints.hand_built import stand_ins
from tourney.analysis.check.rule_file import check
from tourney.analysis.solve.best import with_best
from tourney.disk.inputs import all_inputs, note_input, own_inputs
from tourney.engine.referee import unknowns
from tourney.engine.referee.contest import eligible
from tourney.engine.referee.festivals import begun, lacking, starts_out_of_bounds
from tourney.engine.referee.field import Refusal, out_of_bounds
from tourney.loader.festivals import is_festival
from tourney.loader.findings import Findings
from tourney.loader.source.files import Source, readings
from tourney.model.entrants import Columns, Entrant
from tourney.problems import Place, Problem, TourneyError
from tourney.roster.files import read_roster
from tourney.roster.picking import file_and_names

_FILES_A_PROCESS = 20
"""Spawning a process takes about as long as checking ten files."""


class CheckedFile(NamedTuple):
    file: str
    problems: list[Problem]
    contest: str = ""
    """The contest's name, if a roster was read for it."""
    admitted: int = 0
    refused: Sequence[Refusal] = ()
    parts: Sequence["CheckedFile"] = ()
    """In a festival, the same for each contest."""
    read: tuple[Sequence[Entrant], Columns] | None = None


def check_files(
    files: Sequence[str],
    options: Mapping[str, str],
    roster: Sequence[str],
    processes: int,
    add_ons: Sequence[str] = (),
) -> list[CheckedFile]:
    # The roster is not read if the rules have an error. The result still must not replace it.
    for typed in roster:
        note_input(file_and_names(typed)[0])
    examine = partial(_examine, options, roster, add_ons)
    workers = min(len(files) // _FILES_A_PROCESS, processes)
    if workers < 2:
        return list(map(examine, progress.each(files)))
    checked = []
    tasks = [partial(_with_inputs, examine, file) for file in files]
    with parallel.in_workers(tasks, workers) as found:
        for _ in progress.each(files):
            one, inputs = next(found)
            checked.append(one)
            for path in set(inputs).difference(all_inputs()):
                note_input(path)
    return checked


def _with_inputs(examine: Callable[[str], CheckedFile], file: str) -> tuple[CheckedFile, list[str]]:
    """Also returns the files that the worker read, so that the main process can protect them."""
    with own_inputs():
        return examine(file), all_inputs()


def _examine(
    options: Mapping[str, str], roster: Sequence[str], add_ons: Sequence[str], file: str
) -> CheckedFile:
    """An add-on is checked on each contest that it is for."""
    try:
        sources = readings(file, add_ons)
    except TourneyError as refusal:
        return CheckedFile(file, list(refusal.problems))
    found = [_one_reading(source, options, roster, file) for source in sources]
    problems = []
    for source, checked in zip(sources, found, strict=True):
        for problem in checked.problems:
            is_common = all(problem in other.problems for other in found)
            where = f"this is when it is laid on {source.layers[0].file}"
            problems.append(problem if is_common else problem.with_first_hint(where))
    return found[0]._replace(problems=problems)


def _one_reading(
    source: Source, options: Mapping[str, str], roster: Sequence[str], file: str
) -> CheckedFile:
    findings = Findings()
    with findings.collecting():
        if is_festival(source):
            return _festival(source, options, roster, findings, file)
        rules = check(source, options).rules
        findings.problems += (*rules.warnings, *stand_ins(rules))
        if roster:
            read = read_roster(roster, with_best(rules).columns)
            findings.problems += read.warnings
            place = Place(", ".join(roster))
            findings.problems += out_of_bounds(rules, read.entrants, place)
            sheets = read.entrants, rules.columns
            if missing := unknowns.lacking(rules, read.entrants):
                findings.attempt(unknowns.ask_for, missing, rules.columns)
                return CheckedFile(file, findings.problems, read=sheets)
            # A single character is too few for a tournament, but its figures are still printed.
            if not (admitted := findings.attempt(eligible, rules, read.entrants, place)):
                return CheckedFile(file, findings.problems, read=sheets)
            field, refused = admitted
            checked = CheckedFile(file, findings.problems, rules.name, len(field), refused)
            return checked._replace(read=sheets)
    return CheckedFile(file, findings.problems)


def _festival(
    source: Source, options: Mapping[str, str], roster: Sequence[str], findings: Findings, file: str
) -> CheckedFile:
    festival, parts = check_festival(source, options).festival, []
    findings.problems += festival.warnings
    if roster:
        read = read_roster(roster, festival.columns)
        findings.problems += read.warnings
        place = Place(", ".join(roster))
        findings.problems += starts_out_of_bounds(festival, read.entrants, place)
        sheets = read.entrants, festival.columns
        if missing := lacking(festival, read.entrants):
            findings.attempt(unknowns.ask_for, missing, festival.columns)
            return CheckedFile(file, findings.problems, read=sheets)
        record = begun(festival, read.entrants, 0)
        for contest in festival.contests:
            field, refused = eligible(contest.rules, record.entering(contest))
            parts.append(CheckedFile(file, [], contest.rules.name, len(field), refused))
        return CheckedFile(file, findings.problems, parts=parts, read=sheets)
    return CheckedFile(file, findings.problems)
