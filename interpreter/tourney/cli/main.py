"""The commands, and what becomes of a fault in the user's files."""

import gc
import io
import os
import sys
from typing import Any

import click

from tourney.cli.check import check
from tourney.cli.compare import compare
from tourney.cli.new import explain, new
from tourney.cli.odds import odds, simulate
from tourney.cli.output import print_problems
from tourney.cli.play import play, show
from tourney.cli.run import bout, run
from tourney.cli.serve import serve
from tourney.cli.solve import solve
from tourney.cli.test import test
from tourney.problems import TourneyError


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        if sys.stdout is None:
            raise click.ClickException("standard output is closed")
        # A pipe gets UTF-8 whatever the system's code page; the account is full of × and ─.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # A large tournament makes millions of objects and frees few; sweeping them is wasted time.
        gc.set_threshold(100_000)
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()
            return result
        except TourneyError as refusal:
            print_problems(refusal.problems)
            ctx.exit(1)
        except OSError as failure:
            if sys.stdout is sys.__stdout__:
                # Otherwise Python tries to write the rest at exit, and complains.
                os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
            if isinstance(failure, BrokenPipeError):
                ctx.exit(0)
            raise click.ClickException(str(failure)) from None

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


@click.group(
    "tourney",
    cls=_Commands,
    commands=[
        *(run, bout, play, show),
        *(new, check, test, explain, serve),
        *(odds, simulate, compare, solve),
    ],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="tourney")
def main() -> None:
    """Run tabletop contests from rule files.

    To see one, type: tourney run joust
    """
