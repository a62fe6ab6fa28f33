"""What `test` found. `in_log`, for a workflow's log, leaves no problem out."""

from collections.abc import Iterator, Sequence

from tourney.analysis.check.examples.testing import ExampleResults
from tourney.output.analysis.chances import chances_table, methods
from tourney.output.bout.account import account
from tourney.output.document import Block, Gap, InText, Paragraph, Piece, Style, Verbatim, note
from tourney.output.problems import problem_lines
from tourney.spelling import counted, quoted


def example_blocks(
    tested: Sequence[ExampleResults], untried: bool, ok: bool, verbose: bool, in_log: bool
) -> Iterator[Block]:
    """`untried` is whether `--strict` fails because a rule has no example."""
    for file in tested:
        if file.problems:
            yield Verbatim(problem_lines(file.problems, in_log))
        else:
            yield from _file(file, verbose, in_log)
    yield _example_summary(tested, untried, ok)


def _example_summary(tested: Sequence[ExampleResults], untried: bool, ok: bool) -> Block:
    ran = sum(len(file.runs) for file in tested)
    failures = sum(len(file.failures) for file in tested)
    broken = sum(bool(file.problems) for file in tested)
    close = sum(run.undecided for file in tested for run in file.runs)
    passed = ran - failures - close
    summary = f"{counted(passed, 'example')} passed" if ran else "No example was run"
    if failures:
        summary += f", {failures:,} failed"
    if close:
        summary += f", {close:,} too close to tell"
    if broken:
        summary += f"; {counted(broken, 'file')} could not be read"
    in_text = elsewhere = summary
    if untried and ran:
        in_text += "; --strict wants an example for every rule"
        elsewhere += "; not every rule has one"
    style: Style = ("notice" if close else "good") if ok else "bad"
    return InText(
        [Verbatim([Piece(f"{in_text}.", style)])], [Verbatim([Piece(f"{elsewhere}.", style)])]
    )


def _file(file: ExampleResults, verbose: bool, in_log: bool) -> Iterator[Block]:
    passed = sum(not (run.failed or run.undecided) for run in file.runs)
    tally = f"{passed} of {counted(len(file.runs), 'example')} passed"
    tally = tally if file.runs else "no examples to run"
    yield Verbatim([[Piece(file.file, "bold"), Piece(f": {tally}")]])
    yield from methods(file.runs)
    shown = [run for run in file.runs if verbose or run.problems]
    for run in shown:
        result = Piece("FAILED", "bad") if run.failed else Piece("passed", "good")
        result = Piece("TOO CLOSE TO TELL", "notice") if run.undecided else result
        yield from (Gap(), Verbatim([[result, Piece(f" {run.example.name}")]]))
        yield chances_table(run.chances) if run.chances else account(run.events)
        if run.stopped:
            yield note(f"(The bout stops here: {run.stopped}.)")
        yield Verbatim(problem_lines(run.problems, in_log))
    if verbose or shown:
        yield Gap()
    if file.parts:
        together = " --with ".join(map(quoted, file.parts))
        told = "The examples of the files that it mixes were not run, as it may change them."
        yield InText(
            [Paragraph(f"{told} For those: tourney test {together}", 1)], [Paragraph(told, 1)]
        )
    if file.runs and file.unreached and not file.failures:
        yield Paragraph(Piece(f"No example reaches {', '.join(file.unreached)}.", "notice"), 1)
