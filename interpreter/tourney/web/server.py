"""Refuses another Host or Origin, and hands each request to a process that can be stopped."""

import logging
import multiprocessing
import os
import signal
import socket
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import Any

import flask
import pebble
from waitress.server import create_server
from werkzeug.exceptions import BadRequest

from tourney import Place
from tourney.api.basics import error, limits, safe
from tourney.api.workbench.odds import STYLES
from tourney.web import jobs
from tourney.web.jobs import Reply
from tourney.web.request import Request

_HOST = "127.0.0.1"
_STOPPING = (signal.SIGINT, signal.SIGTERM)
_POLICY = (
    "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'unsafe-inline'; "
    "img-src data:; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)


class Lane:
    """One worker process. With `latest_only`, a tab's new request cancels its earlier ones."""

    def __init__(self, folder: Path, latest_only: bool) -> None:
        context: Any = multiprocessing.get_context("spawn")
        self._pool: Any = pebble.ProcessPool(
            1, initializer=jobs.move_to, initargs=[folder], context=context
        )
        self._latest_only, self._lock = latest_only, threading.Lock()
        # This starts the process, so that it is ready by the time that the browser is.
        self._pool.schedule(os.getpid)
        self._waiting: dict[Future[Reply], str] = {}
        self._stopped = False

    def run(self, job: jobs.Job, request: Request, seconds: int) -> Reply:
        with self._lock:
            if self._stopped:
                raise CancelledError
            for earlier, tab in self._waiting.items():
                if self._latest_only and tab == request.tab:
                    earlier.cancel()
            future = self._pool.schedule(jobs.attempt, [job, request], {}, seconds)
            self._waiting = {f: tab for f, tab in self._waiting.items() if not f.done()}
            self._waiting[future] = request.tab
        reply: Reply = future.result()
        return reply

    def refuse(self) -> None:
        """Cancels every request, now and from now on."""
        with self._lock:
            self._stopped = True
            for future in self._waiting:
                future.cancel()

    def stop(self) -> None:
        self._pool.stop()
        self._pool.join()


@contextmanager
def serving(folder: Path, port: int) -> Iterator[tuple[str, Callable[[], None]]]:
    """Gives the page's address, and a function that serves it until Ctrl-C."""
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.create_server((_HOST, port)))
        except OSError as fault:
            message = f"port {port} cannot be used: {os.strerror(fault.errno or 0).lower()}"
            hint = "if another workbench is open, stop it; or give  --port 0  for any free port"
            raise error("bad-value", message, Place("--port"), hint) from None
        port = listener.getsockname()[1]
        lanes = {name: Lane(folder, name != "files") for name in ("files", "odds", "pages")}
        for lane in lanes.values():
            stack.callback(lane.stop)
        for number in _STOPPING:
            signal.signal(number, partial(_interrupted, lanes.values()))
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        server = create_server(
            application(folder, port, lanes),
            sockets=[listener],
            threads=16,
            max_request_body_size=limits.REQUEST_BYTES,
            channel_timeout=limits.WORK_SECONDS,
        )
        stack.callback(server.close)
        yield f"http://{_HOST}:{port}/", server.run


def _interrupted(lanes: Iterable[Lane], *_: object) -> None:
    """Cancels the requests, which the server would wait for, and ignores any second Ctrl-C."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    # A worker that starts now would inherit SIG_IGN, and outlive the request to stop it.
    signal.signal(signal.SIGTERM, lambda *_: None)
    for lane in lanes:
        lane.refuse()
    raise KeyboardInterrupt


def application(folder: Path, port: int, lanes: dict[str, Lane]) -> flask.Flask:
    app = flask.Flask(__name__, static_folder=None, template_folder=".")
    app.jinja_env.filters["printable"] = safe
    hosts = {f"{name}:{port}".removesuffix(":80") for name in (_HOST, "localhost")}

    @app.before_request
    def only_its_own_page() -> tuple[str, int] | None:
        """Guards against cross-site requests and DNS rebinding."""
        host, origin = (flask.request.headers.get(name) for name in ("Host", "Origin"))
        if host not in hosts or origin not in (None, f"http://{host}"):
            return f"The workbench answers only its own page, at http://{_HOST}:{port}/", 403
        return None

    @app.after_request
    def guarded(response: flask.Response) -> flask.Response:
        response.headers["Content-Security-Policy"] = _POLICY
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Cache-Control"] = "no-store"
        return response

    @app.get("/")
    def page() -> str:
        return flask.render_template("page.html", folder=folder, styles=STYLES)

    @app.get("/<name>.js")
    def script(name: str) -> flask.Response:
        return flask.send_from_directory(
            Path(__file__).parent, f"{name}.js", mimetype="text/javascript"
        )

    @app.post("/private/<name>")
    def work(name: str) -> Reply:
        if name not in jobs.JOBS:
            flask.abort(404)
        lane, attempts = jobs.JOBS[name]
        try:
            request = Request.of(flask.request.get_json())
        except ValueError as fault:
            raise BadRequest(str(fault)) from None
        for job, seconds in attempts:
            try:
                return lanes[lane].run(job, request, seconds)
            except TimeoutError:
                continue
            except CancelledError:
                return {"refusal": "This gave way to a newer request.", "retry": True}
            except pebble.ProcessExpired:
                return {"refusal": "This was stopped, most likely for want of memory."}
        return {"refusal": f"This was stopped after {seconds} seconds. Try it with less."}

    return app
