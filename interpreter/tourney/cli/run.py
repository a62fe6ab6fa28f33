"""The commands that hold a contest: `run`, `bout`, `play` and `show`."""

from typing import Any

import click

import tourney
from tourney.cli import arguments
from tourney.cli.command import Command
from tourney.cli.output import Show, aloud_flag, printed
from tourney.cli.progress import BAR

_next_roster = click.option(
    "--write-roster",
    metavar="FILE",
    help="Also write a new .csv roster for the next one, with what each entrant carries.",
)


@arguments.rules_command
@_next_roster
@arguments.roster
@arguments.fill
@arguments.seed
@arguments.settings
@arguments.bar
@printed("csv", verbose="Tell every bout, not only the final.", aloud=True)
def run(
    show: Show,
    write_roster: str | None,
    roster: tuple[str, ...],
    fill: int | None,
    seed: int | None,
    **rule_file: Any,
) -> None:
    """Run a whole tournament, or a festival."""
    rules = arguments.load(**rule_file)
    show(held := rules.run(arguments.listed(rules, roster), fill=fill, seed=seed, progress=BAR))
    if write_roster is not None:
        held.write_roster(write_roster)


@arguments.rules_command
@arguments.names
@arguments.roster
@arguments.seed
@arguments.settings
@arguments.bar
@printed(aloud=True)
def bout(
    show: Show, names: tuple[str, ...], roster: tuple[str, ...], seed: int | None, **rule_file: Any
) -> None:
    """Fight one bout, showing every die.

    A and B are names from the roster, or typed in place, as in "Alys:COLUMN=VALUE,...".
    Generated entrants take any seats that must still be filled.
    """
    rules = arguments.load(**rule_file)
    show(rules.bout(*arguments.picked(rules, names, roster), seed=seed, fill=True, progress=BAR))


@click.command(cls=Command, epilog=arguments.RULES_HELP)
@click.argument("source", metavar="[RULES]", required=False)
@click.option("--save", metavar="FILE", help="A new file to keep the game in.")
@click.option("--resume", metavar="FILE", help="Go on with a saved game. It needs nothing else.")
@arguments.roster
@arguments.fill
@arguments.seed
@arguments.settings
@arguments.bar
@aloud_flag
@click.pass_context
def play(
    context: click.Context,
    source: str | None,
    save: str | None,
    resume: str | None,
    roster: tuple[str, ...],
    fill: int | None,
    seed: int | None,
    settings: dict[str, str],
    barred: tuple[str, ...],
    aloud: bool,
) -> None:
    """Referee a tournament at the table, with real dice.

    It stops for each entrant whose roster row names a player. Every entry is saved as it is
    typed.
    """
    from tourney.cli.terminal import converse

    if resume is not None:
        sources = map(context.get_parameter_source, context.params.keys() - {"resume", "aloud"})
        if click.core.ParameterSource.COMMANDLINE in sources:
            raise click.UsageError(
                "a saved game holds its own rules and roster: give only --resume"
            )
        game = tourney.resume(resume, progress=BAR)
    elif source is None or save is None:
        raise click.UsageError("give RULES and --save FILE for a new game, or --resume FILE")
    else:
        rules = arguments.load(source, settings, barred)
        field = arguments.listed(rules, roster)
        game = rules.play(field, fill=fill, seed=seed, save=save, progress=BAR)
    with game:
        converse(game, aloud)


@click.command(cls=Command)
@click.argument("file")
@_next_roster
@printed("csv", verbose="Tell every bout, not only the final.", aloud=True)
def show(print_result: Show, file: str, write_roster: str | None) -> None:
    """Report on a saved game, finished or not. Secrets that are not yet revealed are left out."""
    print_result(game := tourney.resume(file, read_only=True, progress=BAR))
    if write_roster is not None:
        game.write_roster(write_roster)
