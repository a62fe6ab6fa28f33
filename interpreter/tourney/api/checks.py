"""Checking rule files, and running their worked examples. Neither raises for a faulty file."""

import os
from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain

from tourney.analysis.check.files import check_files
from tourney.api.results import File, Result
from tourney.api.rules import Setting
from tourney.loader.findings import Findings
from tourney.loader.source.folders import rule_files
from tourney.model.values import typed
from tourney.output import github
from tourney.output.analysis.checks import check_blocks
from tourney.output.data.bouts import read_data, refused_data
from tourney.output.data.problems import problem_data
from tourney.problems import Problem
from tourney.progress import Listener, each, reporting
from tourney.roster.files import Files, file_names


class Checked(Result):
    ok: bool
    problems: Sequence[Problem]


def check(
    *paths: File,
    options: Mapping[str, Setting] | None = None,
    add_ons: Files | None = None,
    roster: Files | None = None,
    strict: bool = False,
    processes: int = 1,
    progress: Listener | None = None,
) -> Checked:
    """Every problem in some files or folders. A large folder is shared among `processes`."""
    findings, rosters = Findings(), file_names(roster)
    sheet = ", ".join(rosters)
    names = findings.attempt(rule_files, [os.fspath(path) for path in paths]) or []
    overrides = {name: typed(value) for name, value in (options or {}).items()}
    with reporting(progress, "Checking"):
        files = check_files(names, overrides, rosters, processes, file_names(add_ons))
    findings.problems += (problem for file in files for problem in file.problems)
    problems = findings.in_order()
    ok = not (findings.failed or (strict and any(p.severity != "note" for p in problems)))
    listed = [
        {"file": f.file, "refused": refused_data([r for one in (f, *f.parts) for r in one.refused])}
        | ({"entrants": list(map(read_data, f.read[0]))} if f.read else {})
        for f in files
    ]
    result = Checked(
        lambda _: check_blocks(files, problems, sheet, in_log=False),
        lambda: {"ok": ok, "files": listed, "problems": list(map(problem_data, problems))},
        for_github=lambda _: github.log(problems, check_blocks(files, problems, sheet, True)),
    )
    result.ok, result.problems = ok, tuple(problems)
    return result


def run_examples(
    *paths: File,
    add_ons: Files | None = None,
    strict: bool = False,
    progress: Listener | None = None,
) -> Checked:
    """With `strict`, every file needs an example, and every rule one that reaches it. A stated
    chance that is too close to tell then fails too."""
    from tourney.analysis.check.examples import testing
    from tourney.output.analysis.examples import example_blocks
    from tourney.output.data.examples import tested_data

    with reporting(progress, "Running the examples"):
        files = rule_files([os.fspath(path) for path in paths])
        found = (
            one for file in each(files) for one in testing.examples_of(file, file_names(add_ons))
        )
        tested = list({os.path.realpath(one.file): one for one in found}.values())
    problems = [
        p for file in tested for p in chain(file.problems, *(r.problems for r in file.runs))
    ]
    untried = strict and any(file.unreached or not file.runs for file in tested)
    failed = any(file.problems or file.failures for file in tested) or (strict and bool(problems))
    ok = any(file.runs for file in tested) and not (failed or untried)
    blocks = partial(example_blocks, tested, untried, ok)
    result = Checked(
        partial(blocks, in_log=False),
        lambda: {"ok": ok, "files": list(map(tested_data, tested))},
        for_github=lambda verbose: github.log(problems, blocks(verbose, in_log=True)),
    )
    result.ok, result.problems = ok, tuple(problems)
    return result
