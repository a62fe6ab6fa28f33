"""`tourney run` and `tourney bout`."""

import click

from tourney.cli import arguments, output
from tourney.problems import Place, warning
from tourney.referee import field
from tourney.referee.contest import hold_bout, hold_tournament
from tourney.report.data import bout_data, tournament_data
from tourney.report.results import bout_lines, tournament_lines
from tourney.roster.typed import typed_entrant
from tourney.spelling import series


@click.command(epilog=arguments.RULES_HELP)
@arguments.rules
@arguments.roster
@click.option(
    "--fill",
    type=arguments.whole_number,
    metavar="N",
    help=f"Add generated entrants until N are eligible. With no roster, it is {field.USUAL_SIZE}.",
)
@arguments.seed
@arguments.settings
@arguments.formats("text", "json")
@click.option("-v", "--verbose", is_flag=True, help="Tell every bout, not only the final.")
def run(
    source: str,
    roster: str | None,
    fill: int | None,
    seed: int,
    settings: dict[str, str],
    format: str,
    verbose: bool,
) -> None:
    """Run a whole tournament."""
    rules = arguments.load_rules(source, settings)
    size = field.USUAL_SIZE if fill is None and roster is None else fill or 0
    entrants = field.fill(rules, arguments.load_roster(roster, rules), size, seed)
    record = hold_tournament(rules, entrants, seed)
    if format == "json":
        output.print_json(tournament_data(record))
    else:
        output.print_lines(list(tournament_lines(record, output.width(), verbose)))


@click.command(epilog=arguments.RULES_HELP)
@arguments.rules
@click.argument("names", nargs=-1, metavar="[A B ...]")
@arguments.roster
@arguments.seed
@arguments.settings
@arguments.formats("text", "json")
def bout(
    source: str,
    names: tuple[str, ...],
    roster: str | None,
    seed: int,
    settings: dict[str, str],
    format: str,
) -> None:
    """Fight one bout, showing every die.

    A and B are names from the roster, or typed in place, as in "Alys:COLUMN=VALUE,...".
    Generated entrants take any seats that must still be filled.
    """
    if roster is not None and not names:
        raise click.UsageError("name the contestants to take from the roster")
    rules = arguments.load_rules(source, settings)
    listed = arguments.load_roster(roster, rules)
    contestants = [typed_entrant(name, rules.columns, listed) for name in names]
    fit, refused = field.admit(rules, contestants)
    for refusal in refused:
        message = f"a tournament would turn {refusal.name} away, who {series(refusal.reasons)}"
        output.print_problems([warning("ineligible", message, Place(roster or "command line"))])
    empty = int(rules.seats.low or 0) - len(contestants)
    record = hold_bout(rules, field.fill(rules, contestants, len(fit) + empty, seed), seed)
    if format == "json":
        output.print_json(bout_data(record))
    else:
        output.print_lines(list(bout_lines(record, output.width())))
