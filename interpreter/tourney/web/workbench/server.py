"""Hands each of the workbench's requests to a process that can be stopped."""

import secrets
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import flask
from flask.json.provider import DefaultJSONProvider
from werkzeug.exceptions import BadRequest

from tourney.api.basics import limits
from tourney.web import serving
from tourney.web.lanes import Lane, Reply
from tourney.web.table.network import Reach
from tourney.web.table.server import Tables
from tourney.web.workbench import jobs
from tourney.web.workbench.request import Request
from tourney.workbench import manual
from tourney.workbench.results.odds import STYLES
from tourney.workbench.start.gallery import gallery

PORT = 8750


@contextmanager
def workbench(folder: Path, port: int, reach: Reach) -> Iterator[str]:
    """Gives the page's link. `reach` is for the tables that are opened from it, and not itself.

    The link holds a key, since every account on this machine can reach the port.
    """
    key = secrets.token_urlsafe(16)
    with ExitStack() as stack:
        listener = stack.enter_context(serving.listening(port))
        port = listener.getsockname()[1]
        lanes = {name: Lane(partial(jobs.move_to, folder)) for name in ("files", "odds", "pages")}
        for lane in lanes.values():
            stack.callback(lane.stop)
        tables = Tables(folder, reach)
        stack.callback(tables.close)
        stack.enter_context(
            serving.in_the_background(
                application(folder, port, key, lanes, tables),
                listener,
                threads=16,
                max_request_body_size=limits.REQUEST_BYTES,
                channel_timeout=limits.WORK_SECONDS,
            )
        )
        for lane in lanes.values():
            stack.callback(lane.refuse)
        yield f"http://{serving.LOOPBACK}:{port}/?key={key}"


def application(
    folder: Path, port: int, key: str, lanes: dict[str, Lane], tables: Tables
) -> flask.Flask:
    app = serving.application("workbench", port, folder=folder, styles=STYLES)
    app.context_processor(lambda: {"gallery": gallery()})
    # Order is part of the rules: a kept example seats its contestants as they are listed.
    assert isinstance(app.json, DefaultJSONProvider)
    app.json.sort_keys = False

    @app.get("/manual.json")
    def manual_pages() -> flask.Response:
        return flask.jsonify(manual.pages())

    @app.post("/private/<name>")
    def work(name: str) -> Reply:
        if name not in jobs.JOBS:
            flask.abort(404)
        lane, job, seconds = jobs.JOBS[name]
        try:
            request = Request.of(serving.sent_json())
        except ValueError as fault:
            raise BadRequest(str(fault)) from None
        if not secrets.compare_digest(serving.sent_key().encode(), key.encode()):
            flask.abort(403)
        work = partial(jobs.attempt, job, request)
        reply = lanes[lane].run(work, seconds, None if lane == "files" else (request.tab, name))
        if save := reply.get("save"):
            if name != "resume-game":
                # An older game may still be in play under that name, if its file was deleted.
                tables.close((folder / save).resolve())
            return jobs.attempt(lambda _: {"link": tables.open(save)}, request)
        return reply

    return app
