"""`tourney check`."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from signal import SIG_IGN, SIGINT, signal

import click
from rich.text import Text

from tourney.check.checked import check as check_rules
from tourney.check.folders import rule_files
from tourney.cli import arguments, output
from tourney.loader.findings import Findings
from tourney.model.ruleset import Ruleset
from tourney.problems import Place, Problem, error
from tourney.referee.contest import eligible
from tourney.report.annotations import annotation, problem_data
from tourney.report.problems import problem_lines
from tourney.report.text import counted, safe
from tourney.roster.files import read_roster
from tourney.solve.best import with_best
from tourney.spelling import series

_FILES_A_PROCESS = 20
"""Starting a process takes about as long as checking half so many."""
_MOST_PROCESSES = 8
_Found = tuple[list[Problem], list[str]]

paths = click.argument("paths", nargs=-1, metavar="[PATH ...]")


def files_in(typed: Sequence[str]) -> list[str]:
    if files := rule_files(typed or ["."]):
        return files
    hint = "a rule file ends in .yaml, and starts with the line  tourney: 1"
    raise error("missing-file", "there is no rule file here", Place(", ".join(typed) or "."), hint)


@click.command()
@paths
@click.option("--roster", metavar="FILE", help="Check this roster against the rules too.")
@click.option("--strict", is_flag=True, help="Fail on warnings as well as errors.")
@arguments.settings
@arguments.formats("text", "json", "github")
def check(
    paths: tuple[str, ...], roster: str | None, strict: bool, settings: dict[str, str], format: str
) -> None:
    """Find every problem in rule files.

    A PATH is a file, or a folder to search for them. Without one, this folder is searched.
    """
    findings, notes = Findings(), list[str]()
    files = findings.attempt(files_in, paths) or []
    for found, said in _each(partial(_examine, settings, roster), files):
        findings.problems += found
        notes += said
    problems = findings.in_order()
    errors = sum(problem.severity == "error" for problem in problems)
    tally = [
        counted(n, word)
        for n, word in ((errors, "error"), (len(problems) - errors, "warning"))
        if n
    ]
    summary = f"{counted(len(files), 'file')} checked: {series(tally) or 'no problems'}."
    if format == "json":
        output.print_json({"files": files, "problems": list(map(problem_data, problems))})
    else:
        told = (
            map(Text, map(annotation, problems)) if format == "github" else problem_lines(problems)
        )
        colour = "red" if errors else "yellow" if problems else "green"
        output.print_lines([*told, *(Text(safe(note)) for note in notes), Text(summary, colour)])
    if errors or (strict and problems):
        raise SystemExit(1)


def _each(examine: Callable[[str], _Found], files: Sequence[str]) -> list[_Found]:
    workers = min(len(files) // _FILES_A_PROCESS, os.cpu_count() or 1, _MOST_PROCESSES)
    if workers < 2:
        return list(map(examine, files))
    from multiprocessing import get_context

    with get_context("spawn").Pool(workers, signal, (SIGINT, SIG_IGN)) as pool:
        return pool.map(examine, files, chunksize=2)


def _examine(settings: dict[str, str], roster: str | None, file: str) -> _Found:
    findings, notes = Findings(), []
    with findings.noting():
        rules = check_rules(file, settings).rules
        findings.problems += rules.warnings
        notes = _try_roster(roster, rules, findings) if roster else []
    return findings.problems, notes


def _try_roster(path: str, rules: Ruleset, findings: Findings) -> list[str]:
    roster = read_roster(Path(path), with_best(rules).columns)
    findings.problems += roster.warnings
    field, refused = eligible(rules, roster.entrants, Place(path))
    turned = [f"  Turned away: {refusal.name} {series(refusal.reasons)}." for refusal in refused]
    return [f"Roster {path}: {counted(len(field), 'entrant')} may enter {rules.name}.", *turned]
