"""`tourney new` and `tourney explain`."""

import os
import sys
from contextlib import suppress
from pathlib import Path

import click

from tourney.check.checked import check
from tourney.cli import arguments, output
from tourney.handout.sections import handout
from tourney.loader.files import shipped
from tourney.loader.reading import read
from tourney.problems import Place, TourneyError, error
from tourney.referee.field import generate
from tourney.report import starters
from tourney.report.handout import handout_lines, handout_markdown
from tourney.report.text import safe
from tourney.roster.names import invent_names

_DELIMITERS = {".csv": ",", ".tsv": "\t"}


@click.command(epilog=arguments.RULES_HELP)
@arguments.rules
@click.argument("file", required=False)
def new(source: str, file: str | None) -> None:
    """Start a house rule, or a roster.

    A FILE that ends in .yaml becomes a house rule that extends RULES, and one that ends in .csv
    or .tsv a roster with its columns. With no FILE, the house rule is printed.
    """
    path = Path(file or "house.yaml")
    if path.suffix.lower() not in (".yaml", ".yml", *_DELIMITERS):
        raise click.BadParameter(
            "end it in .yaml for a house rule, or .csv for a roster", param_hint="FILE"
        )
    rules = arguments.load_rules(source, {})
    if delimiter := _DELIMITERS.get(path.suffix.lower()):
        names = invent_names(0, [], rules.npc_name)
        entrants = generate(rules, [next(names) for _ in range(4)], 0)
        # Excel reads UTF-8 only after a byte-order mark.
        _write(path, starters.roster(rules, entrants, delimiter).encode("utf-8-sig"))
        click.echo(safe(f"Wrote {path}. Fill it in, then: tourney run {source} --roster {path}"))
        return
    base = source if source in shipped() else Path(os.path.relpath(source, path.parent)).as_posix()
    text = starters.house_rule(rules, base, str(path))
    if file is None:
        sys.stdout.write(text)
    else:
        _write(path, text.encode(errors="replace"))
        click.echo(safe(f"Wrote {path}. Edit it, then: tourney check {path}"))


def _write(path: Path, data: bytes) -> None:
    try:
        with path.open("xb") as stream:
            stream.write(data)
    except FileExistsError:
        message = "this file exists already, and has been left as it is"
        raise error("cannot-write", message, Place(str(path)), "give another name") from None
    except OSError as fault:
        message = f"this file cannot be written: {(fault.strerror or 'no reason given').lower()}"
        raise error("cannot-write", message, Place(str(path))) from None


@click.command(epilog=arguments.RULES_HELP)
@arguments.rules
@arguments.settings
@arguments.formats("text", "markdown")
def explain(source: str, settings: dict[str, str], format: str) -> None:
    """Print the rules in force as a players' handout.

    Whatever a house rule or --set has changed is marked.
    """
    checked = check(source, settings)
    output.print_problems(checked.rules.warnings)
    root, original = checked.source, None
    while root.parent:
        root = root.parent
    if settings or root is not checked.source:
        # A house rule can supply what the file beneath it lacks; then nothing can be marked.
        with suppress(TourneyError):
            original = read(root)
    sheet = handout(checked.rules, original)
    if format == "markdown":
        sys.stdout.writelines(f"{line}\n" for line in handout_markdown(sheet))
    else:
        output.print_lines(list(handout_lines(sheet, output.width())))
