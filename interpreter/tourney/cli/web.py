"""Runs the workbench or the table until it is stopped."""

from collections.abc import Callable
from pathlib import Path
from urllib.parse import urlsplit

import click

from tourney import Game, Viewer
from tourney.api.basics import quoted, safe
from tourney.web import serving
from tourney.web.public_url import PublicUrl
from tourney.web.table.network import Reach
from tourney.web.table.server import PORT as TABLE_PORT
from tourney.web.table.server import table
from tourney.web.workbench.server import PORT, workbench


def reach_of(lan: bool, public_url: str | None) -> Reach:
    if public_url is None:
        return Reach(lan)
    if lan:
        raise click.UsageError(
            "leave out --lan: with --public-url, phones in the room use that address too"
        )
    try:
        return Reach(public=PublicUrl.read(public_url))
    except ValueError as fault:
        raise click.BadParameter(str(fault), param_hint="'--public-url'") from None


def open_workbench(
    folder: Path, port: int | None, reach: Reach, browser: bool, part: str = ""
) -> None:
    if reach.public and port == TABLE_PORT:
        raise click.UsageError(
            f"--port is the workbench's here, and its games need {TABLE_PORT}: leave it out"
        )
    serving.collect_garbage_in_small_steps()
    stop = serving.Stop()
    with workbench(folder, PORT if port is None else port, reach) as address:
        click.echo(safe(f"The workbench for {folder} is at {address}{part}"))
        if reach.public:
            click.echo("It is for this machine alone. A game that you start from it is not.")
            click.echo(_who_can_reach(reach, TABLE_PORT))
        click.echo("Press Ctrl-C to stop it.")
        if browser:
            click.launch(serving.for_one_use(address + part))
        stop.block()


def open_table(opened: Callable[[], Game], port: int | None, reach: Reach, browser: bool) -> None:
    with table(opened, port, reach, lambda: stop.set()) as host:
        serving.collect_garbage_in_small_steps()
        stop, link = serving.Stop(), host.link(Viewer.GM)
        port = urlsplit(link).port or 0
        click.echo(f"The GM's screen is at {link}")
        click.echo("Keep that link to yourself. The room's and the players' are on that screen.")
        click.echo(_who_can_reach(reach, port))
        click.echo("Press Ctrl-C to stop it.")
        if browser:
            click.launch(serving.for_one_use(link))
        stop.block()
    again = f"tourney play --resume {quoted(host.save)} --web{_flags(reach, port)}"
    click.echo(safe(f"Saved. To go on: {again}"))


def _who_can_reach(reach: Reach, port: int) -> str:
    if reach.public:
        return (
            f"Point your proxy or tunnel at http://{serving.LOOPBACK}:{port}\n"
            f"Anyone who has a player's link can then play, at {reach.public}"
        )
    if not reach.lan:
        return "Only this machine can reach it. For phones, start it with --lan."
    if found := reach.addresses():
        return f"Phones on the same network can reach it at {found[0]}, by plain HTTP."
    return "This machine is on no network, so phones cannot reach it yet."


def _flags(reach: Reach, port: int) -> str:
    if not reach.public:
        return " --lan" if reach.lan else ""
    unusual_port = "" if port == TABLE_PORT else f" --port {port}"
    return f" --public-url {quoted(str(reach.public))}{unusual_port}"
