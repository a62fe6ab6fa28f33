"""The arguments that several commands share, and what they load."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from tourney.cli.output import print_problems
from tourney.loader.files import load
from tourney.model.entrants import Entrant
from tourney.model.ruleset import Ruleset
from tourney.referee.contest import draw_seed
from tourney.roster.files import read_roster

Command = TypeVar("Command", bound=Callable[..., Any])


def _settings(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    pairs = [text.partition("=") for text in typed]
    for name, equals, _value in pairs:
        if not equals:
            raise click.BadParameter(f"write OPTION=VALUE, as in --set {name or 'name'}=3")
    return {name.strip(): value for name, _equals, value in pairs}


rules = click.argument("source", metavar="RULES")
roster = click.option(
    "--roster", metavar="FILE", help="The entrants: CSV, TSV, xlsx, YAML or JSON."
)
seed = click.option(
    "--seed",
    type=click.IntRange(0, 2**53),
    default=draw_seed,
    metavar="N",
    help="Repeat an earlier run exactly. Without it, a seed is drawn and printed.",
)
settings = click.option(
    "--set",
    "settings",
    multiple=True,
    metavar="OPTION=VALUE",
    callback=_settings,
    help="Change one of the rule file's options. Give it once for each.",
)


def formats(*names: str) -> Callable[[Command], Command]:
    choice = click.Choice(names, case_sensitive=False)
    return click.option("--format", type=choice, default=names[0], help="How to print the result.")


def load_rules(source: str, overrides: dict[str, str]) -> Ruleset:
    ruleset = load(source, overrides)
    print_problems(ruleset.warnings)
    return ruleset


def load_roster(path: str | None, ruleset: Ruleset) -> list[Entrant]:
    if path is None:
        return []
    read = read_roster(Path(path), ruleset.columns)
    print_problems(read.warnings)
    return list(read.entrants)
