"""Checks several rule files, each with a roster if there is one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from signal import SIG_IGN, SIGINT, signal
from typing import NamedTuple

from tourney import progress
from tourney.analysis.check.festivals import check_festival
from tourney.analysis.check.rule_file import check
from tourney.analysis.solve.best import with_best
from tourney.disk.inputs import all_inputs, note_input
from tourney.engine.referee import unknowns
from tourney.engine.referee.contest import eligible
from tourney.engine.referee.festivals import begun, lacking, starts_out_of_bounds
from tourney.engine.referee.field import Refusal, out_of_bounds
from tourney.loader.festivals import is_festival
from tourney.loader.findings import Findings
from tourney.loader.source.files import Source, read_source
from tourney.model.entrants import Columns, Entrant
from tourney.problems import Place, Problem
from tourney.roster.files import read_roster
from tourney.roster.picking import file_and_names

_FILES_A_PROCESS = 20
"""Starting a process takes about as long as checking half so many."""
_MOST_PROCESSES = 8


class CheckedFile(NamedTuple):
    file: str
    problems: list[Problem]
    contest: str = ""
    """Its name, if a roster was read for it."""
    admitted: int = 0
    refused: Sequence[Refusal] = ()
    parts: Sequence["CheckedFile"] = ()
    """In a festival, the same for each contest."""
    read: tuple[Sequence[Entrant], Columns] | None = None


def check_files(
    files: Sequence[str], options: Mapping[str, str], roster: Sequence[str], processes: int
) -> list[CheckedFile]:
    # A roster goes unread if the rules have an error, and is an input all the same.
    for typed in roster:
        note_input(file_and_names(typed)[0])
    examine = partial(_examine, options, roster)
    if (workers := min(len(files) // _FILES_A_PROCESS, processes, _MOST_PROCESSES)) < 2:
        return list(map(examine, progress.each(files)))
    from multiprocessing import get_context

    checked = []
    with get_context("spawn").Pool(workers, signal, (SIGINT, SIG_IGN)) as pool:
        found = pool.imap(partial(_with_inputs, examine), files, chunksize=2)
        for _ in progress.each(files):
            one, inputs = next(found)
            checked.append(one)
            for path in set(inputs).difference(all_inputs()):
                note_input(path)
    return checked


def _with_inputs(examine: Callable[[str], CheckedFile], file: str) -> tuple[CheckedFile, list[str]]:
    """What a worker process has read is known only there, so it is sent back too."""
    return examine(file), all_inputs()


def _examine(options: Mapping[str, str], roster: Sequence[str], file: str) -> CheckedFile:
    findings = Findings()
    with findings.noting():
        if is_festival(source := read_source(file)):
            return _festival(source, options, roster, findings, file)
        rules = check(source, options).rules
        findings.problems += rules.warnings
        if roster:
            read = read_roster(roster, with_best(rules).columns)
            findings.problems += read.warnings
            place = Place(", ".join(roster))
            findings.problems += out_of_bounds(rules, read.entrants, place)
            sheets = read.entrants, rules.columns
            if missing := unknowns.lacking(rules, read.entrants):
                findings.attempt(unknowns.ask_for, missing, rules.columns)
                return CheckedFile(file, findings.problems, read=sheets)
            # One character is too few for a tournament, and its figures are wanted all the same.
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
