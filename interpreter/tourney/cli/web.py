"""Runs the workbench or the table until it is stopped."""

from collections.abc import Callable
from pathlib import Path

import click

from tourney import Game, Viewer
from tourney.api.basics import quoted, safe
from tourney.web import serving
from tourney.web.table import network
from tourney.web.table.server import table
from tourney.web.workbench.server import PORT, workbench


def open_workbench(
    folder: Path, port: int | None, lan: bool, browser: bool, part: str = ""
) -> None:
    stop = serving.Stop()
    with workbench(folder, PORT if port is None else port, lan) as address:
        click.echo(safe(f"The workbench for {folder} is at {address}{part}"))
        click.echo("Press Ctrl-C to stop it.")
        if browser:
            click.launch(serving.for_one_use(address + part))
        stop.block()


def open_table(opened: Callable[[], Game], port: int | None, lan: bool, browser: bool) -> None:
    with table(opened, port, lan, lambda: stop.set()) as host:
        stop = serving.Stop()
        click.echo(f"The GM's screen is at {host.link(Viewer.GM)}")
        click.echo("Keep that link to yourself. The room's and the players' are on that screen.")
        if not lan:
            click.echo("Only this machine can reach it. For phones, start it with --lan.")
        elif found := network.addresses():
            click.echo(f"Phones on the same network can reach it at {found[0]}, by plain HTTP.")
        else:
            click.echo("This machine is on no network, so phones cannot reach it yet.")
        click.echo("Press Ctrl-C to stop it.")
        if browser:
            click.launch(serving.for_one_use(host.link(Viewer.GM)))
        stop.block()
    flags = " --lan" if lan else ""
    click.echo(safe(f"Saved. To go on: tourney play --resume {quoted(host.save)} --web{flags}"))
